"""The draft in words."""

from typing import Any

import numpy as np

from wargym.envs.core.events import Event
from wargym.envs.core.menu import Command
from wargym.envs.pairing.armies import members
from wargym.envs.pairing.sheet import BATTLE_POINTS
from wargym.envs.pairing.state import KEPT, Battle, Happening, Order, Procedure, Setup, State

TEAMS = ("Red", "Blue")


def army_name(setup: Any, side: int, army: int) -> str:
    return _decoded(setup.names[side, army]) or f"{TEAMS[side]} {army + 1}"


def scenario_name(setup: Any, scenario: int) -> str:
    return _decoded(setup.scenario_names[scenario])


def _decoded(name: Any) -> str:
    return np.asarray(name).tobytes().rstrip(b"\0").decode(errors="ignore")


def cell_scores(match: Any, scenario: int, ours: int, theirs: int) -> Any:
    """A cell's best, worst and middle scores, for Python code."""
    return match.cells["scores"][
        int(scenario) * int(match.grid_size) + int(ours) * int(match.players) + int(theirs)
    ]


def battle_score(match: Any, battle: Battle) -> float:
    return float(cell_scores(match, battle.scenario, battle.ours, battle.theirs)[min(battle.place, KEPT)])


def describe(state: State, setup: Setup, command: Command) -> str:
    side = int(state.to_move)
    if command.kind == Order.PASS:
        return "Bar no more armies"
    if command.kind == Order.BAR:
        return f"Bar {army_name(setup, 1 - side, command.actor)} from {scenario_name(setup, command.option)}"
    if command.kind == Order.THROW:
        return f"Throw {army_name(setup, side, command.actor)}"
    if command.kind == Order.CLICK:
        return f"Click {army_name(setup, side, command.actor)} and {army_name(setup, side, command.target)}"
    return f"Choose to play {army_name(setup, 1 - side, command.actor)}"


def narrate(state: State, setup: Setup, event: Event) -> str:
    if event.kind == Happening.PAIRED:
        return _tell_battle(state, setup, state.battles.made[event.value])
    side, team = int(event.actor), TEAMS[event.actor]
    if event.kind == Happening.DREW:
        army = "kept" if event.target >= KEPT else "thrown"
        return f"{team} draws {scenario_name(setup, event.value)} for its {army} army."
    if event.kind == Happening.BARRED:
        army = army_name(setup, 1 - side, event.target)
        return f"{team} bars {army} from {scenario_name(setup, event.value)}."
    armies = " and ".join(army_name(setup, side, army) for army in members(event.value))
    return f"{team} {'throws' if event.kind == Happening.THREW else 'clicks'} {armies}."


def _tell_battle(state: State, setup: Setup, battle: Battle) -> str:
    score = battle_score(state.match, battle)
    drawn = state.match.procedure == Procedure.INTER_REGION
    where = f" in {scenario_name(setup, battle.scenario)}" if drawn else ""
    armies = f"{army_name(setup, 0, battle.ours)} plays {army_name(setup, 1, battle.theirs)}"
    return f"{armies}{where}, expecting {score:g}–{BATTLE_POINTS - score:g}."
