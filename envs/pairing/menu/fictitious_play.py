"""A quick, rough equilibrium of a small matrix game, for the action features. The solver's are exact."""

import math
from typing import Any

import numpy as np

from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.records import Array, Float32, Record, sized
from wargym.envs.core.vectors import where
from wargym.envs.pairing.codes import MAX_PLAYERS

_REPLIES = 6
_ENDLESS: Any = np.float32(np.inf)  # a wider one would have every total widened


class Mixes(Record):
    rows: Array[Float32] = sized(MAX_PLAYERS)
    columns: Array[Float32] = sized(MAX_PLAYERS)


@kernel
def fictitious_play(edges: Array[float], rows: int, columns: int, mixes: Mixes) -> None:
    """Fictitious play: each side in turn makes the best reply to all that the other has played.

    The rows want a high edge. Each side begins by judging a move by its worst case and its average alike.
    """
    totals, best_row, highest = local(Mixes), 0, -math.inf
    for row in range(rows):
        low, total = math.inf, 0.0
        for column in range(columns):
            low, total = min(low, edges[row, column]), total + edges[row, column]
        totals.rows[row] = (low + total / columns) / 2
        if totals.rows[row] > highest:
            best_row, highest = row, totals.rows[row]
    for column in range(columns):
        high, total = -math.inf, 0.0
        for row in range(rows):
            high, total = max(high, edges[row, column]), total + edges[row, column]
        totals.columns[column] = (high + total / rows) / 2
    for _ in range(_REPLIES):
        mixes.rows[best_row] += 1 / _REPLIES
        best_column, least = 0, _ENDLESS
        for column in range(columns):
            total_so_far = totals.columns[column] = totals.columns[column] + edges[best_row, column]
            best_column, least = where(total_so_far < least, column, best_column), min(least, total_so_far)
        mixes.columns[best_column] += 1 / _REPLIES
        best_row, most = 0, -_ENDLESS
        for row in range(rows):
            total_so_far = totals.rows[row] = totals.rows[row] + edges[row, best_column]
            best_row, most = where(total_so_far > most, row, best_row), max(most, total_so_far)
