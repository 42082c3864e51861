"""Zero-sum matrix games, solved exactly. The rows maximise.

A draft holds millions of small games, most of them full of ties. So this is a compiled simplex method that
allocates nothing, with a general LP solver's guards against degeneracy and none of its overhead.
"""

import math
from decimal import Decimal, localcontext
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wargym.envs.core.dice import mix
from wargym.envs.core.errors import InputError
from wargym.envs.core.kernel import kernel

Floats = NDArray[np.float64]

MAX_OPTIONS = 2000
_MOST_PRECISE_OPTIONS = 200

# The first three apply to payoffs scaled to lie between 1 and 2.
_LEAST_GAIN = 1e-12
_LEAST_PIVOT = 1e-9
_SLACK = 1e-9  # any less, and near-ties force pivots so small that rounding costs more than this
_TIE = 1e-10  # payoffs that differ by this share of the largest one count as equal
_PATIENCE = 10  # pivots for each row and column, before Bland's rule takes over


def solve_matrix_game(payoffs: ArrayLike) -> tuple[float, Floats, Floats]:
    """The game's value to the row player, and an optimal mix of the rows and of the columns.

    Options that the game cannot tell apart, such as equal rows, get equal weight.
    """
    try:
        matrix = np.array(payoffs, np.float64, order="C")
    except (TypeError, ValueError):
        raise InputError("payoffs must be a rectangular table of numbers") from None
    if matrix.ndim != 2 or not 1 <= min(matrix.shape) <= max(matrix.shape) <= MAX_OPTIONS:
        raise InputError(f"payoffs need 1 to {MAX_OPTIONS} rows and columns, not the shape {matrix.shape}")
    if not np.isfinite(matrix).all():
        raise InputError("payoffs must be finite")
    rows, columns = matrix.shape
    middle, side = matrix.min() / 2 + matrix.max() / 2, max(rows, columns)
    reach = np.abs(matrix - middle).max() or 1.0
    unit = math.ldexp(0.5, math.frexp(reach)[1])  # dividing by a power of two rounds nothing
    mixes = np.zeros((2, side))
    value = solve_game((matrix - middle) / unit, rows, columns, new_tableau(side), mixes, new_colours(side))
    value, ours, theirs = float(value * unit + middle), mixes[0, :rows].copy(), mixes[1, :columns].copy()
    # The tolerances are shares of the largest payoff, which may be a penalty that dwarfs those in play.
    gains = matrix / unit - value / unit
    gap = max((gains @ theirs).max(), 0.0) - min((ours @ gains).min(), 0.0)
    in_play = min(abs(value) / unit + ours @ np.abs(gains) @ theirs, 1.0)
    if gap > _SLACK * 10 * in_play and side <= _MOST_PRECISE_OPTIONS:
        return _solve_precisely(matrix)
    if gap > _SLACK * 1000 * max(in_play, min(1.0 / unit, 1.0)):
        raise InputError(
            f"payoffs differ too much in size for a game of more than {_MOST_PRECISE_OPTIONS} options: "
            "leave out the forbidden moves, or make their penalty smaller"
        )
    return value, ours, theirs


def _solve_precisely(matrix: Floats) -> tuple[float, Floats, Floats]:
    """The method of `_simplex`, slowly, in as many digits as the payoffs' sizes call for."""
    distinct, row_kinds = np.unique(matrix, axis=0, return_inverse=True)
    distinct, column_kinds = np.unique(distinct, axis=1, return_inverse=True)
    rows, columns = distinct.shape
    sizes = np.log10(np.abs(distinct[distinct != 0]))
    digits = 2 * math.ceil(sizes.max() - sizes.min()) + 20
    with localcontext(prec=2 * digits):
        payoffs, noise = np.vectorize(Decimal)(distinct), Decimal(10) ** -digits
        lowest, span = payoffs.min(), payoffs.max() - payoffs.min()
        tableau = np.full((rows + 1, columns + 1), Decimal(1))
        tableau[:-1, :-1] += (payoffs - lowest) / span
        tableau[-1] = [Decimal(-1)] * columns + [Decimal(0)]
        across, down = np.arange(columns), columns + np.arange(rows)  # the labels
        pivots = 0
        while len(gaining := np.flatnonzero(tableau[-1, :-1] < -noise)):
            pivots += 1
            ranks = across if pivots > _PATIENCE * (rows + columns) else tableau[-1]
            column = gaining[np.argmin(ranks[gaining])]
            binding = np.flatnonzero(tableau[:-1, column] > noise)
            steps = tableau[binding, -1] / tableau[binding, column]
            row = min(binding[steps <= steps.min() + noise], key=down.__getitem__)
            pivot, line, factors = tableau[row, column], tableau[row].copy(), tableau[:, column].copy()
            tableau -= np.outer(factors, line / pivot)
            tableau[row], tableau[:, column], tableau[row, column] = line / pivot, -factors / pivot, 1 / pivot
            across[column], down[row] = down[row], across[column]
        duals, primals = np.zeros((2, columns + rows))
        duals[across], primals[down] = tableau[-1, :-1] / tableau[-1, -1], tableau[:-1, -1] / tableau[-1, -1]
        value = float(lowest + (1 / tableau[-1, -1] - 1) * span)
    return (
        value,
        _shared(duals[columns:], row_kinds.ravel()),
        _shared(primals[:columns], column_kinds.ravel()),
    )


def _shared(weights: Floats, kinds: NDArray[np.intp]) -> Floats:
    return (np.maximum(weights, 0.0) / np.bincount(kinds))[kinds]


def new_tableau(side: int) -> Floats:
    """Working memory for games of up to `side` rows and columns."""
    return np.empty((side + 2, side + 2))


def new_colours(side: int) -> NDArray[np.uint64]:
    return np.empty((2, side), np.uint64)


@kernel
def value_of_2x2(a: float, b: float, c: float, d: float) -> float:
    """The value of the rows (a, b) and (c, d)."""
    floor, ceiling = max(min(a, b), min(c, d)), min(max(a, c), max(b, d))
    mixed = a - (a - b) * (a - c) / ((a - b) + (d - c))
    return mixed if floor < ceiling else floor


@kernel
def game_value(payoffs: Any, rows: int, columns: int, tableau: Any) -> float:
    """The value of the game in the top left corner of `payoffs`."""
    floor, lowest = _safest_row(payoffs, rows, columns)
    ceiling, highest, column = _safest_column(payoffs, rows, columns)
    if floor >= ceiling:
        return floor
    return _simplex(payoffs, rows, columns, tableau, lowest, highest, column)


@kernel
def solve_game(payoffs: Any, rows: int, columns: int, tableau: Any, mixes: Any, colours: Any) -> float:
    """The value, with the rows' mix written to `mixes[0]` and the columns' to `mixes[1]`."""
    mixes[:] = 0.0
    value, lowest = _safest_row(payoffs, rows, columns)
    ceiling, highest, column = _safest_column(payoffs, rows, columns)
    tie = _TIE * max(abs(lowest), abs(highest), 1e-100)
    if ceiling - value <= tie:
        mixes[0, _best_safe_option(payoffs, rows, columns, 0, value - tie)] = 1.0
        mixes[1, _best_safe_option(payoffs, columns, rows, 1, -ceiling - tie)] = 1.0
    else:
        value = _simplex(payoffs, rows, columns, tableau, lowest, highest, column)
        _read_mixes(tableau, rows, columns, mixes)
    _colour_alike(payoffs, rows, columns, tie, colours)
    _share_evenly(mixes[0], colours[0], rows)
    _share_evenly(mixes[1], colours[1], columns)
    return value


@kernel
def _safest_row(payoffs: Any, rows: int, columns: int) -> tuple[float, float]:
    """The most that one row is sure of, and the lowest payoff of all."""
    floor, lowest = -math.inf, math.inf
    for row in range(rows):
        worst = math.inf
        for column in range(columns):
            worst = min(worst, payoffs[row, column])
        floor, lowest = max(floor, worst), min(lowest, worst)
    return floor, lowest


@kernel
def _safest_column(payoffs: Any, rows: int, columns: int) -> tuple[float, float, int]:
    """The least that one column holds the rows to, the highest payoff of all, and that column."""
    ceiling, highest, safest = math.inf, -math.inf, 0
    for column in range(columns):
        worst = -math.inf
        for row in range(rows):
            worst = max(worst, payoffs[row, column])
        safest = column if worst < ceiling else safest
        ceiling, highest = min(ceiling, worst), max(highest, worst)
    return ceiling, highest, safest


@kernel
def _best_safe_option(payoffs: Any, options: int, replies: int, side: int, floor: float) -> int:
    """Of the options that are sure of `floor`, the one that gains most from a careless enemy."""
    best, best_total = 0, -math.inf
    for option in range(options):
        worst, total = math.inf, 0.0
        for reply in range(replies):
            gain = payoffs[option, reply] if side == 0 else -payoffs[reply, option]
            worst, total = min(worst, gain), total + gain
        if worst >= floor and total > best_total:
            best, best_total = option, total
    return best


@kernel
def _simplex(
    payoffs: Any, rows: int, columns: int, tableau: Any, lowest: float, highest: float, column: int
) -> float:
    """Maximise the sum of q ≥ 0 with Aq ≤ 1, entering `column` first. That sum is 1 over the value of A.

    After A come a column of bounds and a row of gains, and then the labels: the game's columns from 0, and
    its rows from `columns`.
    """
    span = highest - lowest
    for row in range(rows):
        for each in range(columns):
            tableau[row, each] = 1.0 + (payoffs[row, each] - lowest) / span
        tableau[row, columns], tableau[row, columns + 1] = 1.0, columns + row
    for each in range(columns):
        tableau[rows, each], tableau[rows + 1, each] = -1.0, each
    tableau[rows, columns] = 0.0
    for pivots in range(100 * _PATIENCE * (rows + columns)):
        cycling = pivots > _PATIENCE * (rows + columns)
        _pivot(tableau, rows, columns, _leaving_row(tableau, rows, columns, column, cycling), column)
        column = _entering_column(tableau, rows, columns, cycling)
        if column < 0:
            return lowest + (1.0 / tableau[rows, columns] - 1.0) * span
    raise ArithmeticError("the simplex method did not converge")


@kernel
def _entering_column(tableau: Any, rows: int, columns: int, cycling: bool) -> int:
    """The column that gains most, or under Bland's rule the gaining one with the lowest label; else -1."""
    best, lowest = -1, math.inf
    for column in range(columns):
        rank = tableau[rows + 1, column] if cycling else tableau[rows, column]
        if (tableau[rows, column] < -_LEAST_GAIN) & (rank < lowest):
            best, lowest = column, rank
    return best


@kernel
def _leaving_row(tableau: Any, rows: int, columns: int, column: int, cycling: bool) -> int:
    """Harris's ratio test: among the rows that bind first or very nearly, the one with the largest pivot."""
    step = math.inf
    for row in range(rows):
        ratio = (max(tableau[row, columns], 0.0) + _SLACK) / tableau[row, column]
        step = min(step, ratio if tableau[row, column] > _LEAST_PIVOT else math.inf)
    best, highest = 0, -math.inf
    for row in range(rows):
        pivot = tableau[row, column]
        rank = -tableau[row, columns + 1] if cycling else pivot
        if (pivot > _LEAST_PIVOT) & (tableau[row, columns] <= step * pivot) & (rank > highest):
            best, highest = row, rank
    return best


@kernel
def _pivot(tableau: Any, rows: int, columns: int, row: int, column: int) -> None:
    leaving = tableau[row]
    scale = 1.0 / leaving[column]
    leaving[column], leaving[columns] = 1.0, max(leaving[columns], 0.0)
    for each in range(columns + 1):
        leaving[each] *= scale
    for other in range(rows + 1):
        if other != row:
            line = tableau[other]
            factor = line[column]
            for each in range(columns + 1):
                line[each] -= factor * leaving[each]
            line[column] = -factor * scale
    leaving[columns + 1], tableau[rows + 1, column] = tableau[rows + 1, column], leaving[columns + 1]


@kernel
def _read_mixes(tableau: Any, rows: int, columns: int, mixes: Any) -> None:
    """Weights that are only rounding error are dropped."""
    for column in range(columns):
        label = int(tableau[rows + 1, column])
        if label >= columns and tableau[rows, column] > _LEAST_GAIN:
            mixes[0, label - columns] = tableau[rows, column]
    for row in range(rows):
        label = int(tableau[row, columns + 1])
        if label < columns and tableau[row, columns] > _LEAST_GAIN:
            mixes[1, label] = tableau[row, columns]


@kernel
def _colour_alike(payoffs: Any, rows: int, columns: int, tie: float, colours: Any) -> None:
    """Colour refinement: options share a colour if they have the same payoffs against each enemy colour.

    That finds equal rows and every symmetry of the game, and a mix stays optimal if averaged over a colour.
    """
    colours[:] = 0
    before, after = 0, 2
    while after > before:
        for side, options, replies in ((0, rows, columns), (1, columns, rows)):
            for option in range(options):
                colour = mix(colours[side, option], np.uint64(0))
                for reply in range(replies):
                    payoff = payoffs[option, reply] if side == 0 else payoffs[reply, option]
                    colour += mix(colours[1 - side, reply], np.uint64(round(payoff / tie)))
                colours[side, option] = colour
        before, after = after, _count_colours(colours[0], rows) + _count_colours(colours[1], columns)


@kernel
def _count_colours(colours: Any, options: int) -> int:
    count = 0
    for option in range(options):
        count += _first_alike(colours, option) == option
    return count


@kernel
def _first_alike(colours: Any, option: int) -> int:
    first = 0
    while colours[first] != colours[option]:
        first += 1
    return first


@kernel
def _share_evenly(weights: Any, colours: Any, options: int) -> None:
    """Average the weights over each colour, and make them add up to 1."""
    total = 0.0
    for option in range(options):
        total += weights[option]
    for first in range(options):
        if _first_alike(colours, first) == first:
            weight, count = 0.0, 0
            for option in range(first, options):
                if colours[option] == colours[first]:
                    weight, count = weight + weights[option], count + 1
            for option in range(first, options):
                if colours[option] == colours[first]:
                    weights[option] = weight / (count * total)
