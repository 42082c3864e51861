"""Round bases, points and segments."""

import math

from wargym.envs.core.kernel import kernel

Base = tuple[float, float, float]  # x, y and radius

TOUCH = 0.01  # bases with no more than this between them are in contact
SLACK = 0.002  # an overlap this small is rounding: positions are stored in 32 bits
FAR = 1000.0  # the distance to what cannot be reached
MILLIMETRES_PER_INCH = 25.4


@kernel
def base(x: float, y: float, radius: float) -> Base:
    return x, y, radius


@kernel
def length(dx: float, dy: float) -> float:
    return math.sqrt(dx * dx + dy * dy)


@kernel
def gap(first: Base, second: Base) -> float:
    """The distance between two bases, edge to edge."""
    return length(second[0] - first[0], second[1] - first[1]) - first[2] - second[2]


@kernel
def heading(dx: float, dy: float) -> tuple[float, float, float]:
    """A vector's direction and length. One of no length heads along x."""
    span = length(dx, dy)
    return (dx / span, dy / span, span) if span > 1e-9 else (1.0, 0.0, 0.0)


@kernel
def along(x: float, y: float, to_x: float, to_y: float, inches: float) -> tuple[float, float]:
    """The point so many inches from one point, in the direction of another."""
    east, south, _ = heading(to_x - x, to_y - y)
    return x + east * inches, y + south * inches


@kernel
def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@kernel
def cell(value: float, last: float) -> int:
    """A number's whole part, kept from 0 to `last`. The mask spares an index the test of its sign."""
    return int(clamp(value, 0.0, last)) & 0xFFFF
