"""Setting a game up: what may be chosen, checking what was, and compiling the rules."""

import subprocess
from collections.abc import Mapping
from functools import partial
from typing import Any

from wargym.agents.loading import load_agent
from wargym.envs.core.errors import InputError
from wargym.envs.core.language import say
from wargym.envs.core.table import Table
from wargym.web.compiling import TIME_LIMIT, compile_game
from wargym.web.history import Order
from wargym.web.jobs import Job, Jobs, Progress
from wargym.web.levels import is_own_bot, own_bots
from wargym.web.process import worker
from wargym.web.shelves import Slot, shelf_for
from wargym.web.solo.games import MODULES, host_of
from wargym.web.solo.host import Choices, Host
from wargym.web.solo.plan import Plan, Seat
from wargym.web.solo.prompt import Touch, prompt
from wargym.web.speech import speaking_of
from wargym.web.store import Json, Store

_REHEARSED_DECISIONS, _REHEARSED_SECONDS = 250, 0.01

_prepared: set[str] = set()


def choices(host: Host, store: Store | None = None) -> Json:
    """All that the form offers, as lists of keys and labels: what is shipped, then what the library has."""

    def offered(slot: Slot, shipped: Choices) -> list[tuple[str, str]]:
        shelf = shelf_for(host.name, slot)
        return [*shipped.items(), *(shelf.names(store) if store and shelf else {}).items()]

    seats = [
        {
            "name": host.seat_name(seat),
            "colour": host.seat_colour(seat),
            "forces": offered(seat, host.forces(seat)),
            "bots": [*own_bots(store, host.name, seat).items()] if store else [],
        }
        for seat in range(host.seats[-1])
    ]
    return {
        "title": host.title(),
        "settings": [{**vars(each), "choices": offered(each.key, each.choices)} for each in host.settings()],
        "seats": seats,
        "fewest": host.seats[0],
        "judged_by_eye": host.judged_by_eye,
        "plan": completed(Plan(game=host.name)).model_dump(exclude={"bot_seed"}),
    }


def _slots(plan: Plan) -> dict[Slot, str]:
    return {**plan.settings, **{number: seat.force for number, seat in enumerate(plan.seats)}}  # type: ignore[dict-item]


def from_library(store: Store, plan: Plan) -> Plan:
    """A complete plan, with copies of the files that it names, so that editing them changes no game."""
    files = {}
    for slot, key in _slots(plan).items():
        if (shelf := shelf_for(plan.game, slot)) and key in shelf.names(store):
            files[key] = store.get(key).body["file"]
        elif key in plan.files:  # a game that is played again
            files[key] = plan.files[key]
    for number, seat in enumerate(plan.seats):
        if is_own_bot(seat.player) and store.revision(seat.player):
            _chosen(seat.player, own_bots(store, plan.game, number))
    return completed(plan.model_copy(update={"files": files}))


def completed(plan: Plan) -> Plan:
    """With a default for whatever it leaves out. Anything that is not on offer is refused."""
    host = host_of(plan.game)

    def chosen(slot: Slot, key: str, shipped: Choices) -> str:
        if key in plan.files and (shelf := shelf_for(plan.game, slot)):
            shelf.refuse_paths(plan.files[key])
            return key
        return _chosen(key, shipped)

    usual = [Seat(player="person" if seat == host.own_seat else "normal") for seat in range(host.usual_seats)]
    seats, settings = plan.seats or usual, {setting.key: setting.choices for setting in host.settings()}
    if len(seats) not in host.seats:
        raise InputError(say("This game cannot be played with {n} seats.", n=len(seats)))
    keys: Any
    for keys, among in (
        (plan.settings, settings),
        (plan.house_rules, host.house_rules()),
        *((seat.standing, {**host.topics(), **host.chores()}) for seat in seats),
    ):
        for key in keys:
            _chosen(key, among)
    filled = {
        "game_version": host.game.version,
        "settings": {key: chosen(key, plan.settings.get(key, ""), among) for key, among in settings.items()},
        "seats": [
            seat.model_copy(update={"force": chosen(number, seat.force, host.forces(number))})
            for number, seat in enumerate(seats)
        ],
    }
    return plan.model_copy(update=filled)


def _chosen(key: str, among: Mapping[str, object]) -> str:
    if key and key not in among:
        raise InputError(say("“{key}” is not one of the choices.", key=key))
    return key or next(iter(among), "")


def table_name(plan: Plan) -> str:
    """Of its track, map, mission or procedure."""
    where = host_of(plan.game).settings()[0]
    key = plan.settings[where.key]
    return str(plan.files[key].get("name", "")) if key in plan.files else where.choices[key]


def config_of(plan: Plan) -> Json:
    def with_files(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [with_files(item) for item in value]
        return plan.files.get(value, value) if isinstance(value, str) else value

    keys = host_of(plan.game, exact=plan.exact).config(plan)
    return {key: with_files(value) for key, value in keys.items()} | plan.house_rules | {"rules": plan.rules}


def deal(plan: Plan) -> Table:
    return Table(host_of(plan.game).game, config_of(plan), plan.deal)


def preparing(jobs: Jobs, game: str) -> Job:
    return jobs.start(("solo", game), partial(prepare, host_of(game)), TIME_LIMIT)


def prepare_all(store: Store, jobs: Jobs) -> None:
    """Compile each game in turn, the last played first.

    A worker fills the disk's cache, since Numba compiles one thing at a time in a process: a game that is
    asked for meanwhile is compiled here at once, and ahead of the worker.
    """

    def work(game: str, progress: Progress) -> None:
        with worker(f"{__name__}:_fill_cache", game, stdout=subprocess.PIPE) as process:
            for share in process.stdout or ():
                progress(float(share))
        prepare(host_of(game), lambda _: None)

    for game in dict.fromkeys([*(document.body["game"] for document in store.all("solo")), *MODULES]):
        if game not in _prepared:
            jobs.start(("solo", game), partial(work, game), TIME_LIMIT).finished.wait()


def _fill_cache(games: list[str]) -> None:
    prepare(host_of(*games), print)


def prepare(host: Host, progress: Progress) -> None:
    if host.name not in _prepared:
        with speaking_of(host.game):
            usual = config_of(completed(Plan(game=host.name, deal=0)))
            compile_game(host.game, progress, partial(_rehearse, host), config=usual)
        _prepared.add(host.name)


def _rehearse(host: Host, table: Table) -> None:
    """Show each kind of order once, and ask for a hint, so that little is left to compile in mid-game."""
    seen, last_choice = set(), table
    for _ in range(_REHEARSED_DECISIONS):
        if table.over:
            break
        offers = table.offers()
        last_choice = table.copy() if len(offers) > 1 else last_choice
        for command in offers.values():
            if command.kind not in seen:
                seen.add(command.kind)
                table.describe(command)
                prompt(host, table, host.scene(table), Touch(order=Order.of(command)))
        table.narrate(table.play(offers[table.bot_actions(1, 0)[0]]))
    load_agent(host.game, "champion", seconds=_REHEARSED_SECONDS).act(last_choice)
