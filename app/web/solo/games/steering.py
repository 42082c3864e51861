"""The chariot's route that best follows a drawn line. Points are complex, with the chariot at 0 facing +1."""

import cmath
import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from wargym.envs.chariot.rules.movement import SHARPEST_DEGREES, STRAIGHT, pivots_allowed

_GRID = 0.5  # inches between the places where a pivot is tried
_BEYOND = 3.0  # inches past the move's end, which settle the way that it then faces
_NEAR = 1.5  # a line is followed from where it gets this far from the chariot's centre
_PIVOT_COST = 0.02  # in square inches of error, so that a straight line gives a straight route

Pivots = list[tuple[float, float]]


def route_along(path: Sequence[complex], distance: int, may_pivot_first: bool) -> tuple[float, Pivots]:
    """The degrees of the free pivot, and each other pivot's inches and degrees."""
    marks = np.arange(0, distance + _BEYOND + _GRID, _GRID)
    line, allowed = _resampled(path, marks), pivots_allowed(distance)
    trials = (_steered(line, straights, may_pivot_first) for straights in _spacings(distance, allowed))
    _, free, pivots = min(trials)
    last = distance - sum(inches for inches, _ in pivots)
    spare = len(pivots) < allowed and last >= STRAIGHT  # for the player to turn with at the end
    return free, [*pivots, (last, 0.0)] if spare else pivots


def _resampled(path: Sequence[complex], marks: NDArray[np.floating]) -> NDArray[np.complex128]:
    """The line at those distances along it, carried straight on past its end."""
    far = [point for point in path if abs(point) > _NEAR] or [complex(_NEAR)]
    points = np.array([0, *(_arc_to(far[0]) if len(far) == 1 else far)])
    steady = points[-1] - next((point for point in points[::-1] if abs(points[-1] - point) > 1), 0)
    points = np.append(points, points[-1] + steady / abs(steady) * marks[-1])
    lengths = np.append(0, np.abs(np.diff(points)).cumsum())
    return np.asarray(np.interp(marks, lengths, points), np.complex128)


def _arc_to(end: complex) -> list[complex]:
    """The arc of a circle that leaves straight ahead. Behind the chariot, it is only a turn to that side."""
    half = max(-1.2, min(cmath.phase(end), 1.2)) or 1e-6
    shares = np.linspace(0, 1, 17)[1:]
    return [cmath.rect(abs(end) * math.sin(share * half) / math.sin(half), share * half) for share in shares]


def _spacings(inches: float, pivots: int) -> Iterator[tuple[float, ...]]:
    """Every way to place up to that many pivots, as the straights between them. The last may be 0."""
    yield (inches,)
    for first in np.arange(STRAIGHT, inches + _GRID / 2, _GRID).tolist() if pivots else ():
        yield from ((first, *rest) for rest in _spacings(inches - first, pivots - 1))


def _steered(
    line: NDArray[np.complex128], straights: Sequence[float], may_pivot_first: bool
) -> tuple[float, float, Pivots]:
    """Point each straight at where the line is by its end. Returns the error, then the route."""
    here, heading, mark, error, turns = 0j, 1 + 0j, 0, 0.0, []
    for leg, inches in enumerate(straights):
        steps = round((inches + _BEYOND * (leg == len(straights) - 1)) / _GRID)
        wanted = math.degrees(cmath.phase((line[mark + steps] - here) / heading))
        turns.append(
            round(max(-SHARPEST_DEGREES, min(wanted, SHARPEST_DEGREES))) * (leg > 0 or may_pivot_first)
        )
        heading *= cmath.rect(1, math.radians(turns[-1]))
        driven = here + heading * _GRID * np.arange(1, steps + 1)
        error += float((np.abs(driven - line[mark + 1 : mark + steps + 1]) ** 2).sum())
        here, mark = driven[-1], mark + steps
    return (
        error / mark + _PIVOT_COST * len(straights),
        turns[0],
        list(zip(straights, turns[1:], strict=False)),
    )
