"""Sheets as guesses: each seat misjudges each matchup, by the same amount on every scenario and table.

An *estimate* is what a seat takes for a matchup's middle score in the first grid.
"""

import math
from typing import Any

import numpy as np

from wargym.envs.core.dice import normal
from wargym.envs.core.kernel import kernel
from wargym.envs.pairing.codes import BATTLE_POINTS, BEST, EVEN_SCORE, MIDDLE, TABLES, WORST
from wargym.envs.pairing.rules.cells import cell_number, grids_of, played_score, score_of, set_scores
from wargym.envs.pairing.state import Match, State

_USUAL_DEVIATION = 3.6  # of a sheet's cells about an even score
_STEPS_A_POINT = 64  # estimates are rounded to these, so that shifting a whole score by one loses nothing


@kernel
def draw_estimates(state: State, seat: int, noise: float) -> None:
    match = state.match
    for ours in range(match.players):
        for theirs in range(match.players):
            guess = _first_score(match, ours, theirs) + noise * normal(state.dice)
            state.estimates[seat, ours, theirs] = _possible(match, ours, theirs, guess)


@kernel
def redraw_truth(state: State, seat: int, noise: float) -> None:
    """Draw a true sheet, and the enemy's estimates, as they might be given the seat's own."""
    match, truth = state.match, state.estimates[1 - seat]
    trust = _USUAL_DEVIATION**2 / (_USUAL_DEVIATION**2 + noise**2)
    for ours in range(match.players):
        for theirs in range(match.players):
            likeliest = EVEN_SCORE + trust * (state.estimates[seat, ours, theirs] - EVEN_SCORE)
            drawn = likeliest + noise * math.sqrt(trust) * normal(state.dice)
            truth[ours, theirs] = _possible(match, ours, theirs, drawn)  # type: ignore[index]
    adopt(state, truth)
    draw_estimates(state, 1 - seat, noise)


@kernel
def adopt(state: State, estimates: Any) -> None:
    """Make these estimates the sheet, and count the battles already made by it."""
    match, draft = state.match, state.draft
    for ours in range(match.players):
        before = played_score(match, draft, ours)
        for theirs in range(match.players):
            error = estimates[ours, theirs] - _first_score(match, ours, theirs)
            for grid in range(grids_of(match)):
                cell = cell_number(match, grid, ours, theirs)
                best, worst = _shifted(match, cell, BEST, error), _shifted(match, cell, WORST, error)
                set_scores(match, cell, best, worst, _shifted(match, cell, MIDDLE, error))
        draft.expected += played_score(match, draft, ours) - before


@kernel
def _possible(match: Match, ours: int, theirs: int, estimate: float) -> float:
    """The nearest estimate that keeps all the matchup's scores between 0 and 20."""
    low, high, middle = BATTLE_POINTS, 0.0, _first_score(match, ours, theirs)
    for grid in range(grids_of(match)):
        for table in range(TABLES):
            score = score_of(match, cell_number(match, grid, ours, theirs), table)
            low, high = min(low, score), max(high, score)
    rounded = np.rint(estimate * _STEPS_A_POINT) / _STEPS_A_POINT
    return min(max(rounded, middle - low), BATTLE_POINTS - (high - middle))


@kernel
def _first_score(match: Match, ours: int, theirs: int) -> float:
    return score_of(match, cell_number(match, 0, ours, theirs), MIDDLE)


@kernel
def _shifted(match: Match, cell: int, table: int, error: float) -> float:
    return min(max(score_of(match, cell, table) + error, 0.0), BATTLE_POINTS)
