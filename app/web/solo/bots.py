"""Every decision that no person makes: the bots', standing orders and forced moves. Also hints."""

import threading
import time
from contextlib import suppress
from functools import lru_cache

from wargym.envs.core.agent import Agent
from wargym.envs.core.seeds import mixed
from wargym.envs.core.table import Table
from wargym.web.history import Order
from wargym.web.levels import is_own_bot, load_level
from wargym.web.solo.prompt import is_forced
from wargym.web.solo.saved_game import BOT, RULES, SavedGame, is_concealed, take_step
from wargym.web.speech import speaking_of
from wargym.web.store import StaleError, Store

ADVISER, HINTER = "normal", "champion"
HASTY = "scripted"  # plays for a level that has used up its time

# Seconds for one decision, and for all that come between two of a person's, which can be 50 in squad.
THINKING = {"easy": (0.05, 2.5), "normal": (0.05, 2.5), "hard": (0.15, 6.0), "champion": (0.25, 15.0)}

_QUICK = ("easy", "normal", HASTY)
_searching = threading.Lock()  # the other levels think one at a time, which leaves a core for requests

_SAVE_SECONDS = 0.5  # so that the page can show the first moves while the rest are thought over


def is_persons_turn(saved: SavedGame, table: Table) -> bool:
    return not table.over and _instruction(saved, table) == "ask"


def _instruction(saved: SavedGame, table: Table) -> str:
    """A level, a standing order, or "forced"."""
    seat = saved.plan.seats[table.to_move[0]]
    if seat.player != "person":
        return seat.player
    if is_forced(saved.host, table):
        return "forced"
    return seat.standing.get(saved.host.topic(table) or "", "ask")


def play_on(store: Store, saved: SavedGame) -> None:
    """Play toward a person's next decision for a short while, and store it as one revision."""
    table, steps, began = saved.table(), [], time.monotonic()
    since = saved.steps[max(saved.decisions, default=0) :]
    spent = sum(float(step.notes.get("seconds", 0)) for step in since)
    with speaking_of(table.game):
        while not table.over and (instruction := _instruction(saved, table)) != "ask":
            started = time.monotonic()
            action = _action(saved, table, instruction, spent + started - began)
            step = take_step(
                table,
                Order.of(table.offers()[action]),
                BOT if instruction in THINKING or is_own_bot(instruction) else RULES,
            )
            step.notes["seconds"] = round(time.monotonic() - started, 3)
            steps.append(step)
            if time.monotonic() - began > _SAVE_SECONDS and not is_concealed(step):
                break
    if steps:
        with suppress(StaleError):  # a person has undone a move, or changed a standing order
            saved.save(store, *steps)


def _action(saved: SavedGame, table: Table, instruction: str, spent: float) -> int:
    offers = table.offers()
    if len(offers) == 1 or instruction == "never":
        return min(offers)
    if is_own_bot(instruction):
        return choose(saved, table, instruction)
    if instruction in THINKING:
        has_time = spent < THINKING[instruction][1]
        stand_in = HASTY if instruction in _QUICK else ADVISER
        return choose(saved, table, instruction if has_time else stand_in)
    advised = choose(saved, table, ADVISER)
    return saved.host.utmost(table, advised) if instruction == "always" else advised


def choose(saved: SavedGame, table: Table, level: str) -> int:
    """A level's action. It is shown a copy without the others' secrets."""
    seed = mixed(saved.plan.bot_seed, [table.position.decisions])
    seen = table.sample(table.to_move, seed)
    seen.renumber(seed)
    agent, lock = _agent(saved.store, saved.document.id, table.game.name, level)
    with lock if level in _QUICK or is_own_bot(level) else _searching:
        return int(agent.act(seen)[0])


@lru_cache(maxsize=16)
def _agent(store: Store, _document: str, game: str, level: str) -> tuple[Agent, threading.Lock]:
    """Kept for each stored game, since a solver remembers its work."""
    return load_level(store, game, level, THINKING.get(level, THINKING[ADVISER])[0]), threading.Lock()


def hint(saved: SavedGame) -> Order:
    table = saved.table()
    while (advised := table.offers()[choose(saved, table, HINTER)]).kind in saved.host.preliminary:
        table.play(advised)
    return saved.host.adopt(Order.of(advised))
