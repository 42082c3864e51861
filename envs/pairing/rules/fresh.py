"""Fresh sheets that look like captains' own: whole numbers, with strong lists, hard counters and ties."""

import numpy as np

from wargym.envs.core.dice import Dice, pick
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.records import Array, Float64, Record, sized
from wargym.envs.pairing.codes import (
    BATTLE_POINTS,
    EVEN_SCORE,
    MAX_PLAYERS,
    SCENARIO_COUNT,
)
from wargym.envs.pairing.rules.cells import cell_number, grids_of, set_scores
from wargym.envs.pairing.state import Match

# Standard deviations, in points. Together they give a cell about 3.6.
STRENGTH = 1.3  # of an army against all comers
MATCHUP = 2.7  # of one army against another
SCENARIO_FIT = 1.2  # of an army on one scenario
MAX_TABLE_SWING = 3
ADVANTAGES = (0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 2, 3)
_FACES = 1 << 16


class _Forms(Record):
    points: Array[Float64] = sized(2, MAX_PLAYERS, SCENARIO_COUNT)


@kernel
def draw_sheet(match: Match, dice: Dice) -> None:
    """The table matters on half of the sheets that have only one grid."""
    grids, stride = grids_of(match), int(match.grid_size)
    swings = 1 + MAX_TABLE_SWING * pick(dice, 2) if grids == 1 else 1
    forms = local(_Forms).points
    for side in range(2):
        for army in range(match.players):
            strength = _bell(dice, STRENGTH)
            for scenario in range(grids):
                forms[side, army, scenario] = strength + _bell(dice, SCENARIO_FIT)
    for ours in range(match.players):
        for theirs in range(match.players):
            matchup, swing = EVEN_SCORE + _bell(dice, MATCHUP), pick(dice, swings)
            first = cell_number(match, 0, ours, theirs)
            for scenario in range(grids):
                score = _whole_score(matchup + forms[0, ours, scenario] - forms[1, theirs, scenario])
                room = min(swing, score, BATTLE_POINTS - score)
                set_scores(match, first + scenario * stride, score + room, score - room, score)


@kernel
def draw_advantage(dice: Dice) -> int:
    return ADVANTAGES[pick(dice, len(ADVANTAGES))] * (2 * pick(dice, 2) - 1)


@kernel
def _bell(dice: Dice, deviation: float) -> float:
    """Triangular about 0, which is near enough to normal and several times quicker."""
    both = pick(dice, _FACES * _FACES)
    return (both // _FACES - both % _FACES) * (deviation * 6.0**0.5 / _FACES)


@kernel
def _whole_score(score: float) -> float:
    return np.rint(min(max(score, 0.0), BATTLE_POINTS))
