"""A kernel gives for a vector what plain Python gives for each of its numbers."""

import math

import numpy as np
import pytest

from tests.process import run_python
from wargym.envs.core.kernel import kernel
from wargym.envs.core.records import Array, Bool, Float32, Float64, Int8, Record, sized
from wargym.envs.core.vectors import (
    WIDTH,
    any_of,
    at,
    copy_each,
    elements,
    greater,
    lesser,
    root,
    vector_of,
    where,
    whole,
    with_sign,
)

pytestmark = pytest.mark.slow


class Thing(Record):
    x: Float64
    y: Float64
    z: Float64
    short: Float32
    steps: Array[Int8] = sized(2)
    flag: Bool


@kernel
def _work_on(thing):
    is_ahead = (thing.x > thing.y) & ~thing.flag
    thing.z = where(is_ahead, root(abs(thing.x)), -thing.y / 3) + with_sign(thing.z, thing.y) * thing.short
    thing.steps[0] = greater(lesser(whole(thing.x), 2), -2) + (thing.steps[1] >> 1)
    thing.flag = is_ahead | (thing.steps[1] == 1)
    return any_of(is_ahead)


@kernel
def _work_on_odd_rows(things):
    rows, together = at(things, 2 * elements() + 1), vector_of(Thing)
    copy_each(together, rows)
    found = _work_on(together)
    copy_each(rows, together)
    return found


def check_vectors():
    things, random = Thing.zeros(2 * WIDTH), np.random.default_rng(1)
    things.x, things.y, things.z, things.short = 3 * random.normal(size=(4, len(things)))
    things.steps, things.flag = random.integers(-9, 9, (len(things), 2)), np.arange(len(things)) % 4 == 3
    expected, found = things.copy(), False
    for thing in expected[1::2]:
        x, y, step = float(thing.x), float(thing.y), int(thing.steps[1])
        is_ahead = x > y and not thing.flag
        thing.z = (math.sqrt(abs(x)) if is_ahead else -y / 3) + math.copysign(thing.z, y) * float(thing.short)
        thing.steps[0], thing.flag = max(min(int(x), 2), -2) + step // 2, is_ahead or step == 1
        found |= is_ahead
    singly = things.copy()
    assert _work_on_odd_rows(np.asarray(things)) == found
    assert max(map(_work_on, singly[1::2])) == found
    for name in Thing.fields:
        assert things[name].tolist() == singly[name].tolist() == expected[name].tolist()


def test_vectors_compute_as_single_numbers_do():
    check_vectors()


def test_plain_python_computes_the_same():
    run_python(f"from {__name__} import check_vectors; check_vectors()", NUMBA_DISABLE_JIT=1)
