"""Setting a game up: what may be chosen, checking what was, and compiling the rules."""

from functools import partial

from wargym.agents.loading import load_agent
from wargym.envs.core.errors import InputError
from wargym.envs.core.language import say
from wargym.envs.core.table import Table
from wargym.web.compiling import compile_game
from wargym.web.history import Order
from wargym.web.jobs import Progress
from wargym.web.solo.games import host_of
from wargym.web.solo.host import Choices, Host
from wargym.web.solo.plan import Plan, Seat
from wargym.web.solo.prompt import Touch, prompt
from wargym.web.speech import speaking_of
from wargym.web.store import Json

_REHEARSED_DECISIONS, _REHEARSED_SECONDS = 250, 0.01

_prepared: set[str] = set()


def choices(host: Host) -> Json:
    """All that the form offers, as lists of keys and labels."""
    seats = [
        {
            "name": host.seat_name(seat),
            "colour": host.seat_colour(seat),
            "forces": [*host.forces(seat).items()],
        }
        for seat in range(host.seats[-1])
    ]
    settings = [{**vars(setting), "choices": [*setting.choices.items()]} for setting in host.settings()]
    usual = completed(Plan(game=host.name)).model_dump(exclude={"bot_seed"})
    return {
        "title": host.title(),
        "settings": settings,
        "seats": seats,
        "fewest": host.seats[0],
        "plan": usual,
    }


def completed(plan: Plan) -> Plan:
    """With a default for whatever it leaves out. Anything that is not on offer is refused."""
    host = host_of(plan.game)
    usual = [Seat(player="person" if seat == host.own_seat else "normal") for seat in range(host.usual_seats)]
    seats, settings = plan.seats or usual, host.settings()
    if len(seats) not in host.seats:
        raise InputError(say("This game cannot be played with {n} seats.", n=len(seats)))
    for key in plan.settings:
        _chosen(key, {setting.key: "" for setting in settings})
    for topic in (topic for seat in seats for topic in seat.standing):
        _chosen(topic, {**host.topics(), **host.chores()})
    for key in plan.house_rules:
        _chosen(key, host.house_rules())
    filled = {
        "game_version": host.game.version,
        "settings": {each.key: _chosen(plan.settings.get(each.key, ""), each.choices) for each in settings},
        "seats": [
            seat.model_copy(update={"force": _chosen(seat.force, host.forces(number))})
            for number, seat in enumerate(seats)
        ],
    }
    return plan.model_copy(update=filled)


def _chosen(key: str, among: Choices) -> str:
    if key and key not in among:
        raise InputError(say("“{key}” is not one of the choices.", key=key))
    return key or next(iter(among), "")


def config_of(plan: Plan) -> Json:
    return host_of(plan.game, exact=plan.exact).config(plan) | plan.house_rules | {"rules": plan.rules}


def deal(plan: Plan) -> Table:
    return Table(host_of(plan.game).game, config_of(plan), plan.deal)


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
