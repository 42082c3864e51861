"""The round bases on the table, and the room between them."""

import math
from typing import Annotated

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.menu import Inches
from wargym.envs.core.records import Array, Bool, Float32, Int8, Int32, Record, sized
from wargym.envs.ground.distances import settle
from wargym.envs.ground.geometry import SLACK, TOUCH, Base, along, base, gap
from wargym.envs.ground.lanes import HALF_SET, LANES, Set, as_bits, equal, lanes, members
from wargym.envs.ground.layout import SHORT_SIDE, Ground, clear_run, fits

MAX_BODIES = 2 * HALF_SET
NO_SIDE = -1

_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_TURN_EAST, _TURN_SOUTH = math.cos(_GOLDEN_ANGLE), math.sin(_GOLDEN_ANGLE)
_SPIRAL_PITCH = 0.2  # spots about a third of an inch apart
_SPIRAL_SPOTS = 3600  # out to 12 inches


class Bodies(Record):
    count: Annotated[Int32, range(MAX_BODIES + 1)]  # no body from this one on has been placed
    x: Array[Inches] = sized(MAX_BODIES)
    y: Array[Inches] = sized(MAX_BODIES)
    radius: Array[Annotated[Float32, range(SHORT_SIDE // 2 + 1)]] = sized(MAX_BODIES)
    side: Array[Int8] = sized(MAX_BODIES)  # equal for friends
    on_table: Array[Bool] = sized(MAX_BODIES)


@kernel
def base_of(bodies: Bodies, body: int) -> Base:
    return base(bodies.x[body], bodies.y[body], bodies.radius[body])


@kernel
def place(bodies: Bodies, body: int, x: float, y: float) -> None:
    bodies.x[body], bodies.y[body], bodies.on_table[body] = x, y, True
    bodies.count = max(bodies.count, body + 1)


@kernel
def gap_between(bodies: Bodies, first: int, second: int) -> float:
    return gap(base_of(bodies, first), base_of(bodies, second))


@kernel
def standing(bodies: Bodies, first: int, end: int) -> Set:
    """Those on the table among some of the first 56 bodies. A loop over them has no test to guess."""
    return equal(bodies.on_table, 0, 1) & ((1 << int(end)) - (1 << first)), 0


@kernel
def all_but(bodies: Bodies, side: int) -> Set:
    """The bodies on the table, but for one side's."""
    return _all_but(bodies, side, 0), _all_but(bodies, side, HALF_SET) if bodies.count > HALF_SET else 0


@kernel
def _all_but(bodies: Bodies, side: int, start: int) -> int:
    placed = (1 << min(int(bodies.count) - start, HALF_SET)) - 1
    return equal(bodies.on_table, start, 1) & ~equal(bodies.side, start, side) & placed


@kernel
def around(bodies: Bodies, disc: Base, inches: float, but_side: int) -> Set:
    """The bodies on the table, but for one side's, that are within about so many inches of a base.

    It errs by TOUCH on the side of too many, so that the rules' own measure can have the last word.
    """
    low, high = all_but(bodies, but_side)
    return low & _near(bodies, disc, inches, 0), high & _near(bodies, disc, inches, HALF_SET) if high else 0


@kernel
def _near(bodies: Bodies, disc: Base, inches: float, start: int) -> int:
    bits, first, end = 0, start, min(bodies.count, start + HALF_SET)
    while first < end:
        dx, dy = lanes(bodies.x, first) - disc[0], lanes(bodies.y, first) - disc[1]
        reach = lanes(bodies.radius, first) + (disc[2] + inches + TOUCH)
        bits |= as_bits(dx * dx + dy * dy < reach * reach) << (first - start)
        first += LANES
    return bits


@kernel
def berth(bodies: Bodies, body: int, other: int, keep_off: float) -> float:
    """The least distance between two centres, for a body that stays more than `keep_off` from enemies."""
    is_kept_off = keep_off > 0 and bodies.side[other] != bodies.side[body]
    return bodies.radius[body] + bodies.radius[other] + (keep_off + 2 * TOUCH if is_kept_off else 0.0)


@kernel
def _crowds(bodies: Bodies, body: int, other: int, x: float, y: float, keep_off: float) -> bool:
    least = berth(bodies, body, other, keep_off) - SLACK
    return (bodies.x[other] - x) ** 2 + (bodies.y[other] - y) ** 2 < least * least


@kernel
def in_the_way(bodies: Bodies, body: int, x: float, y: float, keep_off: float, spared: int) -> int:
    """A body that keeps another from standing at a point, or NOBODY. `spared` need not be kept off."""
    for other in members(around(bodies, base(x, y, bodies.radius[body]), keep_off + 2 * TOUCH, NO_SIDE)):
        if other != body and _crowds(bodies, body, other, x, y, 0.0 if other == spared else keep_off):
            return other
    return NOBODY


@kernel
def is_free(ground: Ground, bodies: Bodies, body: int, x: float, y: float, keep_off: float) -> bool:
    """Whether a body could stand at a point, more than `keep_off` from its enemies."""
    clear = in_the_way(bodies, body, x, y, keep_off, NOBODY) == NOBODY
    return clear and fits(ground, base(x, y, bodies.radius[body]))


@kernel
def nearest_free(
    ground: Ground, bodies: Bodies, body: int, x: float, y: float, keep_off: float
) -> tuple[bool, float, float]:
    """The free spot nearest to a point, within 12 inches. One behind a wall is the last resort."""
    x, y = settle(ground, base(x, y, bodies.radius[body]))
    other = in_the_way(bodies, body, x, y, keep_off, NOBODY)
    if other == NOBODY:
        return fits(ground, base(x, y, bodies.radius[body])), x, y
    spot_x, spot_y = along(bodies.x[other], bodies.y[other], x, y, berth(bodies, body, other, keep_off))
    fallback, east, south = (False, x, y), 1.0, 0.0
    for spot in range(1, _SPIRAL_SPOTS):  # first just clear of that body, then on a sunflower's spiral
        is_beyond = not _crowds(bodies, body, other, spot_x, spot_y, keep_off)  # quick, and often enough
        if is_beyond and is_free(ground, bodies, body, spot_x, spot_y, keep_off):
            if clear_run(ground, (x, y, TOUCH), spot_x, spot_y):
                return True, spot_x, spot_y
            if not fallback[0]:
                fallback = True, spot_x, spot_y
        east, south = east * _TURN_EAST - south * _TURN_SOUTH, east * _TURN_SOUTH + south * _TURN_EAST
        out = _SPIRAL_PITCH * math.sqrt(spot)
        spot_x, spot_y = x + out * east, y + out * south
    return fallback
