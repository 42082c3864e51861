"""All chance in a game: one SplitMix64 stream, which given rolls can stand in for."""

import math
from typing import Any

import numpy as np

from wargym.envs.core.events import NOBODY, ROLLED, Log, emit
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import record_at
from wargym.envs.core.records import Array, Int16, Record, UInt64, sized

MAX_GIVEN = 256

_STRIDE = np.uint64(0x9E3779B97F4A7C15)


class GivenRolls(Record):
    """Rolls made outside the engine, by a test or on a real table."""

    count: Int16
    used: Int16
    unmet_sides: Int16  # the first die that they did not cover, or covered with an impossible face
    faces: Array[Int16] = sized(MAX_GIVEN)


class Dice(Record):
    stream: UInt64
    given: UInt64  # the address of `GivenRolls` during one command, and otherwise 0
    log: Log


@kernel
def roll(dice: Dice, sides: int) -> int:
    """A die that players would roll or a card that they would draw, from 1 to `sides`."""
    face = _next_given(dice, sides) if dice.given else 0
    if face == 0:
        face = 1 + pick(dice, sides)
    emit(dice.log, ROLLED, NOBODY, sides, face)
    return face


@kernel
def d6(dice: Dice) -> int:
    return roll(dice, 6)


@kernel
def d3(dice: Dice) -> int:
    """A D6 halved and rounded up."""
    return (d6(dice) + 1) // 2


@kernel
def pick(dice: Dice, count: int) -> int:
    """One of 0 to `count` − 1. Like `uniform` and `normal` it is no die: never given and never told."""
    scaled = ((_draw(dice) >> np.uint64(32)) * np.uint64(count)) >> np.uint64(32)
    return int(np.int64(scaled))


@kernel
def uniform(dice: Dice) -> float:
    return float(_draw(dice) >> np.uint64(11)) * 2.0**-53


@kernel
def normal(dice: Dice) -> float:
    return math.sqrt(-2.0 * math.log(1.0 - uniform(dice))) * math.cos(math.tau * uniform(dice))


@kernel
def mix(first: Any, second: Any) -> Any:
    """A 64-bit seed made from two others."""
    return _scramble(_scramble(np.uint64(first) + _STRIDE) ^ np.uint64(second))


@kernel
def _draw(dice: Any) -> Any:
    dice.stream += _STRIDE
    return _scramble(dice.stream)


@kernel
def _scramble(bits: Any) -> Any:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel
def _next_given(dice: Dice, sides: int) -> int:
    """The next given face, or 0 if there is none that this die could show."""
    given = record_at(GivenRolls, dice.given)
    if given.unmet_sides == 0:
        if given.used < given.count and 1 <= given.faces[given.used] <= sides:
            given.used += 1
            return int(given.faces[given.used - 1])
        given.unmet_sides = sides
    return 0
