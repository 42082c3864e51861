"""A match's sheet: which cell a battle has, which of its tables, and how the cells are stored.

Each game holds its own sheet, so the largest would double the size of every game. A sheet of more cells than
there are slots is therefore *packed*: each 64-bit number holds two whole ones, with scores to within 2e-8.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wargym.envs.core.kernel import kernel
from wargym.envs.pairing.codes import (
    BEST,
    CELL_SLOTS,
    KEPT,
    MAX_CELLS,
    MAX_PLAYERS,
    MIDDLE,
    SCENARIO_COUNT,
    TABLES,
    WORST,
)
from wargym.envs.pairing.state import Cell, Match, Position

_SCORE_UNIT, _VARIANCE_UNIT = 2.0**-25, 2.0**-21  # 20 and 400 fit in 30 bits, so a pair is a small float
_UNITS = np.array([_SCORE_UNIT] * TABLES + [_VARIANCE_UNIT])
_HALF_BITS, _HALF = 32, 0xFFFFFFFF


@kernel
def grids_of(match: Match) -> int:
    if match.grid_size == 0:
        return 1
    return int(match.grids) if match.grids else SCENARIO_COUNT


@kernel
def cell_number(match: Match, scenario: int, ours: int, theirs: int) -> int:
    row = min(scenario * match.grid_size + ours * match.players, MAX_CELLS - MAX_PLAYERS)  # even if edited
    return int(np.int64(np.uint16(row + theirs)))  # unsigned, so that no index is tested for being negative


@kernel
def score_of(match: Match, cell: int, table: int) -> float:
    if _is_packed(match):
        return _half(match.cells[cell >> 1].scores[table], cell) * _SCORE_UNIT
    return match.cells[cell & CELL_SLOTS - 1].scores[table]


@kernel
def variance_of(match: Match, cell: int) -> float:
    if _is_packed(match):
        return _half(match.cells[cell >> 1].variance, cell) * _VARIANCE_UNIT
    return match.cells[cell & CELL_SLOTS - 1].variance


@kernel
def set_scores(match: Match, cell: int, best: float, worst: float, middle: float) -> None:
    if _is_packed(match):
        scores = match.cells[cell >> 1].scores
        best, worst = _with_half(scores[BEST], cell, best), _with_half(scores[WORST], cell, worst)
        middle = _with_half(scores[MIDDLE], cell, middle)
    else:
        scores = match.cells[cell & CELL_SLOTS - 1].scores
    scores[BEST], scores[WORST], scores[MIDDLE] = best, worst, middle


@kernel
def _is_packed(match: Match) -> bool:
    """The first test spares most games a read from the far end of the match."""
    size = int(match.grid_size)
    return size > CELL_SLOTS // SCENARIO_COUNT and size * int(match.grids) > CELL_SLOTS


@kernel
def _with_half(both: float, cell: int, score: float) -> float:
    shift = _HALF_BITS * (cell & 1)
    other = np.float64(both).view(np.int64) & ~(np.int64(_HALF) << shift)
    return float(np.int64(other | np.int64(np.rint(score / _SCORE_UNIT)) << shift).view(np.float64))


@kernel
def _half(both: float, cell: int) -> int:
    return int(np.float64(both).view(np.int64) >> _HALF_BITS * (cell & 1) & _HALF)


def read_cells(match: Any) -> NDArray[np.float64]:
    """The best, worst and middle scores and the variance, as (grids, ours, theirs, 4)."""
    shape = (grids_of(match), int(match.players), int(match.players))
    numbers = np.asarray(match.cells).view(np.float64).reshape(CELL_SLOTS, -1)
    if np.prod(shape) > CELL_SLOTS:
        numbers = numbers.view(np.uint32).reshape(CELL_SLOTS, -1, 2).mT.reshape(2 * CELL_SLOTS, -1) * _UNITS
    return numbers[: np.prod(shape)].reshape(*shape, -1).copy()


def write_cells(match: Any, cells: NDArray[np.float64]) -> None:
    numbers, given = np.asarray(match.cells).view(np.float64).reshape(CELL_SLOTS, -1), cells.reshape(-1, 4)
    if len(given) > CELL_SLOTS:
        halves, cell = numbers.view(np.uint32).reshape(CELL_SLOTS, -1, 2), np.arange(len(given))
        halves[cell >> 1, :, cell & 1] = np.rint(given / _UNITS)
    else:
        numbers[: len(given)] = given


@kernel
def table_at(match: Match, hand: int, place: int) -> int:
    """BEST, WORST or MIDDLE, for the battle at a place while each side holds `hand` armies."""
    return table_of(match.tables[hand, place], place)


@kernel
def table_of(stored: int, place: int) -> int:
    """Where none is stored, the side that threw picks the table, and other battles score the midpoint."""
    return stored - 1 if stored else min(place, KEPT)


@kernel
def map_at(match: Match, hand: int, place: int) -> int:
    return match.maps[hand if place < KEPT else 0]


@kernel
def played_score(match: Match, draft: Position, army: int) -> float:
    """The score of side 0's army in the battle made for it, or 0 while it has none."""
    number = draft.played[army] - 1
    return score_of(match, number // TABLES, number % TABLES) if number >= 0 else 0.0


@kernel
def cell_of(match: Match, scenario: int, ours: int, theirs: int) -> Cell:
    """The record of a cell, on a sheet that is not packed."""
    return match.cells[cell_number(match, scenario, ours, theirs) & CELL_SLOTS - 1]


@kernel
def score_at(cell: Cell, place: int) -> float:
    """Where the side that threw picks the table."""
    return cell.scores[table_of(0, place)]
