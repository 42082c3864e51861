"""The scans that go eight at a time, against plain arithmetic."""

import numpy as np
import pytest

from tests.ground.probes import at, standing
from wargym.envs.core.kernel import kernel
from wargym.envs.ground.bodies import MAX_BODIES, NO_SIDE, all_but, around
from wargym.envs.ground.lanes import as_bits, count_bits, members, root, smallest, wide


@kernel
def list_around(found, bodies, disc, inches: float, but_side: int):
    count = 0
    for body in members(around(bodies, disc, inches, but_side)):
        found[count], count = body, count + 1
    return count


@pytest.mark.parametrize("count", [3, 56, 57, MAX_BODIES])
@pytest.mark.parametrize("but_side", [NO_SIDE, 0])
def test_the_bodies_around_a_spot_come_in_order(count, but_side):
    random, found = np.random.default_rng(count), np.zeros(MAX_BODIES, int)
    spots = random.integers(24, size=(count, 2))
    spots[-1] = 12, 13
    bodies = standing(spots[: count // 2], spots[count // 2 :])
    bodies.on_table[: count - 1] = random.random(count - 1) < 0.8
    near = np.hypot(*(spots - 12).T) <= 7.5 + 1
    wanted = np.flatnonzero(near & bodies.on_table[:count] & (bodies.side[:count] != but_side))
    assert found[: list_around(found, bodies, at(12, 12), 7.5, but_side)].tolist() == wanted.tolist()


@pytest.mark.parametrize("count", [0, 24, 33, 56, 57, MAX_BODIES])
def test_all_but_one_side_stops_at_the_last_body_placed(count):
    bodies = standing([(1, 1)] * MAX_BODIES)
    bodies.count, bodies.side[::3], bodies.on_table[::5] = count, 1, False
    low, high = all_but(bodies, 1)
    assert low | high << 56 == sum(1 << body for body in range(count) if body % 3 and body % 5)


@kernel
def leftmost(bodies):
    return smallest(wide(bodies.x, 0))


def test_the_smallest_number_is_found_in_any_lane():
    for lane in range(8):
        assert leftmost(standing([(2 if body == lane else 3 + body, 0) for body in range(8)])) == 2


@kernel
def count_within(bodies, x: float, inches: float):
    dx, dy = wide(bodies.x, 0) - x, wide(bodies.y, 0)
    return count_bits(as_bits(root(dx * dx + dy * dy) <= inches))


def test_wide_lanes_tell_apart_what_32_bits_cannot():
    bodies = standing([(3, 4), (5, 0), (0, 5), (1, 1)], [(6, 8)] * 4)
    assert count_within(bodies, 0.0, 5.0) == 4
    assert count_within(bodies, -1e-12, 5.0) == 2
