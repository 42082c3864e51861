"""Scores for people to read: of a cell, of a battle and of a command."""

from itertools import product
from statistics import fmean
from typing import Any

from wargym.envs.core.menu import Command
from wargym.envs.pairing.codes import BATTLE_POINTS, TABLES, THROWN, Order
from wargym.envs.pairing.rules.armies import members
from wargym.envs.pairing.rules.blacklist import unclickable
from wargym.envs.pairing.rules.cells import read_cells, table_at, table_of
from wargym.envs.pairing.rules.turns import place_of
from wargym.envs.pairing.state import Battle, State


def cell_scores(match: Any, scenario: int, ours: int, theirs: int) -> Any:
    """A cell's best, worst and middle scores."""
    return read_cells(match)[scenario if match.grid_size else 0, ours, theirs, :TABLES]


def battle_score(match: Any, battle: Battle) -> float:
    scores = cell_scores(match, battle.scenario, battle.ours, battle.theirs)
    return float(scores[table_of(battle.table, battle.place)])


def average_score(state: State, command: Command) -> float:
    """The mover's average in the battles that a legal command leads to, or that a ban prevents."""
    draft, side = state.draft, int(state.to_move)
    place, own, enemy = THROWN + side, members(draft.thrown[side]), [command.actor]
    if command.kind == Order.BAR:
        place, own = place_of(draft, command.option), members(draft.hands[side])
    elif command.kind == Order.THROW:
        own, enemy = [command.actor], members(draft.hands[1 - side] & ~unclickable(draft, 1 - side))
    elif command.kind == Order.CLICK:
        place, own, enemy = place ^ 1, [command.actor, command.target], members(draft.thrown[1 - side])
    table = table_at(state.match, len(members(draft.hands[0])), place)
    score = fmean(
        cell_scores(state.match, draft.scenarios[place], ours, theirs)[table]
        for ours, theirs in (product(enemy, own) if side else product(own, enemy))
    )
    return BATTLE_POINTS - score if side else score
