"""Checking states that come from outside, since kernels check no bounds.

A field gives its limits in its type: `Annotated[Int8, range(-1, 6)]`, `Annotated[Int8, Phase]`
for a code, or `Annotated[Int8, Below("models")]` where a field of the setup is the limit.
What must hold between fields goes in the state's `relations`.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, cast, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

from wargym.envs.core.errors import InputError
from wargym.envs.core.records import Array, Codes, Record, named
from wargym.envs.core.state import GAME_OVER, GameState

_LARGEST_NUMBER = float(np.finfo(np.float32).max)


@dataclass(frozen=True)
class Below:
    """From `start` up to, but not including, a field of the setup, such as "track.gates", plus `spare`."""

    field: str
    start: int = -1
    spare: int = 0


@dataclass(frozen=True)
class _Numbers:
    """All of a record's numbers that have one type."""

    places: tuple[str, ...]
    indices: NDArray[np.int64]  # in the record, read as an array of that type
    low: NDArray[np.float64]
    high: NDArray[np.float64]
    by_setup: dict[str, list[int]]  # those whose `high` is added to each field of the setup


def check_limits(record: type[GameState], states: NDArray[Any], setups: NDArray[Any]) -> None:
    """Raise `InputError` for the first number that is not finite, or is outside its limits, or
    for the first of the record's `relations` that does not hold.
    """
    states = np.ascontiguousarray(states).view(np.ndarray)
    if (wrong := (states["setup"] < 0) | (states["setup"] >= len(setups))).any():
        raise _impossible("setup", states["setup"][wrong][0], 0, len(setups) - 1)
    raw = states.view(np.uint8).reshape(len(states), states.itemsize)
    for kind, numbers in _numbers_of(record).items():
        values, high = raw.view(kind)[:, numbers.indices], np.tile(numbers.high, (len(states), 1))
        for field, columns in numbers.by_setup.items():
            limit = setups
            for name in field.split("."):
                limit = limit[name]
            high[:, columns] += limit[states["setup"], None]
        if not (inside := (values >= numbers.low) & (values <= high)).all():
            row, at = np.argwhere(~inside)[0]
            raise _impossible(numbers.places[at], values[row, at], numbers.low[at], high[row, at])
    for words, holds in record.relations(named(states), named(setups)):
        if not np.reshape(holds, (len(states), -1))[states["to_move"] != GAME_OVER].all():
            raise InputError(f"an impossible position: it must hold that {words}")


def in_todays_layout(record: type[Record], states: NDArray[Any]) -> NDArray[Any]:
    """States that an earlier release stored, with zeros in the fields added since. Others are left alone."""
    if states.dtype.fields == record.dtype.fields or not _is_earlier(states.dtype, record.dtype):
        return states
    widened = np.zeros(states.shape, record.dtype)
    _fill(widened, np.asarray(states))
    return widened


def _is_earlier(old: np.dtype[Any], new: np.dtype[Any]) -> bool:
    if old.ndim != new.ndim or np.greater(old.shape, new.shape).any():
        return False
    old, new = old.base, new.base
    if old.names is None or new.names is None:
        return old.names == new.names and np.can_cast(old, new)
    return all(name in new.names and _is_earlier(old[name], new[name]) for name in old.names)


def _fill(new: NDArray[Any], old: NDArray[Any]) -> None:
    new = new[tuple(map(slice, old.shape))]
    for name in old.dtype.names or ():
        _fill(new[name], old[name])
    if old.dtype.names is None:
        new[...] = old


def ends_of(limits: range | type[Codes]) -> tuple[int, int]:
    return (limits[0], limits[-1]) if isinstance(limits, range) else (0, len(limits) - 1)


def _impossible(place: str, value: object, low: float, high: float) -> InputError:
    allowed = "a finite number" if high == _LARGEST_NUMBER else f"from {low:g} to {high:g}"
    return InputError(f"an impossible position: {place} is {value}, and must be {allowed}")


@cache
def _numbers_of(record: type[Record]) -> dict[np.dtype[Any], _Numbers]:
    groups = defaultdict(list)
    for place, offset, kind, limits in leaves(record):
        if kind == np.bool_:
            kind, limits = np.dtype(np.uint8), range(2)
        if isinstance(limits, Below):
            ends = limits.start, limits.spare - 1, limits.field
        elif limits is not None:
            ends = *ends_of(limits), ""
        elif kind.kind == "f":
            ends = -_LARGEST_NUMBER, _LARGEST_NUMBER, ""  # type: ignore[assignment]
        else:
            continue
        groups[kind].append((place, offset // kind.itemsize, *ends))
    numbers = {}
    for kind, rows in groups.items():
        places, indices, low, high, fields = zip(*rows, strict=True)
        by_setup = {name: [at for at, own in enumerate(fields) if own == name] for name in {*fields} - {""}}
        numbers[kind] = _Numbers(
            places, np.array(indices), np.array(low, float), np.array(high, float), by_setup
        )
    return numbers


def leaves(
    record: type[Record], prefix: str = "", start: int = 0
) -> Iterator[tuple[str, int, np.dtype[Any], Any]]:
    """Each single number's name, offset, type and limits."""
    for name, hint in record.fields.items():
        hint = get_args(hint)[0] if get_origin(hint) is Array else hint
        field, offset = cast(Any, record.dtype.fields)[name][:2]
        for number, index in enumerate(np.ndindex(field.shape)):
            place, at = f"{prefix}{name}{list(index) or ''}", start + offset + number * field.base.itemsize
            if get_origin(hint) is Annotated:
                yield place, at, field.base, next(iter(hint.__metadata__[1:]), None)
            else:
                yield from leaves(hint, f"{place}.", at)
