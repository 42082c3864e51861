"""Reading a match's sheet: which cell a battle has, and which of its tables."""

import numpy as np

from wargym.envs.core.kernel import kernel
from wargym.envs.pairing.codes import KEPT, MAX_CELLS, MAX_PLAYERS, SCENARIO_COUNT, TABLES
from wargym.envs.pairing.state import Cell, Match, Position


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
def cell_of(match: Match, scenario: int, ours: int, theirs: int) -> Cell:
    return match.cells[cell_number(match, scenario, ours, theirs)]


@kernel
def table_at(match: Match, hand: int, place: int) -> int:
    """BEST, WORST or MIDDLE, for the battle at a place while each side holds `hand` armies."""
    return table_of(match.tables[hand, place], place)


@kernel
def table_of(stored: int, place: int) -> int:
    """Where none is stored, the side that threw picks the table, and other battles score the midpoint."""
    return stored - 1 if stored else min(place, KEPT)


@kernel
def played_score(match: Match, draft: Position, army: int) -> float:
    """The score of side 0's army in the battle made for it, or 0 while it has none."""
    number = draft.played[army] - 1
    return match.cells[number // TABLES].scores[number % TABLES] if number >= 0 else 0.0


@kernel
def score_at(cell: Cell, place: int) -> float:
    """Where the side that threw picks the table."""
    return cell.scores[table_of(0, place)]
