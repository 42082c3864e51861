"""The draft in words."""

from typing import Any

from wargym.envs.core.events import Event
from wargym.envs.core.language import say
from wargym.envs.core.menu import Command
from wargym.envs.core.names import read_name
from wargym.envs.pairing.codes import BATTLE_POINTS, KEPT, EventKind, Order
from wargym.envs.pairing.odds import battle_score
from wargym.envs.pairing.referee import side_asked
from wargym.envs.pairing.rules.armies import members
from wargym.envs.pairing.state import Battle, Setup, State

TEAMS = ("Red", "Blue")


def army_name(setup: Any, side: int, army: int) -> str:
    return read_name(setup.names[side, army]) or f"{say(TEAMS[side])} {army + 1}"


def scenario_name(setup: Any, scenario: int) -> str:
    return say(read_name(setup.scenario_names[scenario]))


def procedure_name(setup: Any) -> str:
    return read_name(setup.procedure_name)


def split(ours: float, points: float = BATTLE_POINTS) -> str:
    return f"{round(ours, 2):g}–{round(points - ours, 2):g}"


def describe(state: State, setup: Setup, command: Command) -> str:
    side = int(state.to_move)
    if command.kind == Order.PASS:
        return say("Bar no more armies")
    army = army_name(setup, side_asked(state), command.actor)
    if command.kind == Order.BAR:
        return say("Bar {army} from {scenario}", army=army, scenario=scenario_name(setup, command.option))
    if command.kind == Order.THROW:
        return say("Throw {army}", army=army)
    if command.kind == Order.CLICK:
        return say("Click {army} and {other}", army=army, other=army_name(setup, side, command.target))
    return say("Choose to play {army}", army=army)


def narrate(state: State, setup: Setup, event: Event) -> str:
    if event.kind == EventKind.PAIRED:
        return _tell_battle(state, setup, state.battles.made[event.value])
    side, team = int(event.actor), say(TEAMS[event.actor])
    if event.kind == EventKind.DREW:
        scenario = scenario_name(setup, event.value)
        if event.target >= KEPT:
            return say("{team} draws {scenario} for its kept army.", team=team, scenario=scenario)
        return say("{team} draws {scenario} to throw on.", team=team, scenario=scenario)
    if event.kind == EventKind.BARRED:
        army, scenario = army_name(setup, 1 - side, event.target), scenario_name(setup, event.value)
        return say("{team} bars {army} from {scenario}.", team=team, army=army, scenario=scenario)
    army, *others = (army_name(setup, side, each) for each in members(event.value))
    if event.kind == EventKind.THREW:
        return say("{team} throws {army}.", team=team, army=army)
    return say("{team} clicks {army} and {other}.", team=team, army=army, other=others[0])


def _tell_battle(state: State, setup: Setup, battle: Battle) -> str:
    words = {
        "army": army_name(setup, 0, battle.ours),
        "other": army_name(setup, 1, battle.theirs),
        "scenario": scenario_name(setup, battle.scenario),
        "score": split(battle_score(state.match, battle)),
    }
    if setup.scenario_count:
        return say("{army} plays {other} in {scenario}, expecting {score}.", **words)
    return say("{army} plays {other}, expecting {score}.", **words)
