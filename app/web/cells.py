"""A record as named cells, such as `{"models[3].blood": 2}`.

Saved games hold positions this way, so that they depend neither on the layout of the state in memory nor on
the rules that led to them. A cell that the state no longer has is ignored, and a new one starts at zero.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wargym.envs.core.errors import InputError
from wargym.envs.core.language import say

Cells = dict[str, bool | int | float]

_ADDRESSES = ("log.book", "dice.given", "dice.log.book")  # pointers, which a file must never set
_NO_CELL = -1


@dataclass(frozen=True)
class _Layout:
    places: dict[str, tuple[int, np.dtype[Any]]]  # each cell's offset and type
    names: list[str]
    owners: NDArray[np.int32]  # the cell that each byte belongs to


def changed_cells(before: NDArray[Any] | None, after: NDArray[Any]) -> Cells:
    """What differs between two arrays of one record. With no `before`, all that is not zero."""
    layout, raw = _layout(after.dtype), _bytes(after)
    differs = raw != (0 if before is None else _bytes(before))
    cells: Cells = {}
    for index in np.unique(layout.owners[differs]):
        if index != _NO_CELL:
            offset, kind = layout.places[name := layout.names[index]]
            value = raw[offset : offset + kind.itemsize].view(kind)[0]
            cells[name] = (np.nan_to_num(value) if kind.kind == "f" else value).item()
    return cells


def write_cells(record: NDArray[Any], cells: Mapping[str, bool | int | float]) -> None:
    places, raw = _layout(record.dtype).places, _bytes(record)
    for name, value in cells.items():
        if name in places:
            offset, kind = places[name]
            try:
                with np.errstate(over="raise"):
                    raw[offset : offset + kind.itemsize].view(kind)[0] = value
            except (ArithmeticError, ValueError):
                raise InputError(say("This file is damaged at {place}.", place=name)) from None


def _bytes(record: NDArray[Any]) -> NDArray[np.uint8]:
    return np.asarray(record).view(np.uint8)


@cache
def _layout(dtype: np.dtype[Any]) -> _Layout:
    places = {name: (offset, kind) for name, offset, kind in _leaves("", 0, dtype) if name not in _ADDRESSES}
    owners = np.full(dtype.itemsize, _NO_CELL, np.int32)
    for index, (offset, kind) in enumerate(places.values()):
        owners[offset : offset + kind.itemsize] = index
    return _Layout(places, list(places), owners)


def _leaves(name: str, offset: int, dtype: np.dtype[Any]) -> Iterator[tuple[str, int, np.dtype[Any]]]:
    if dtype.subdtype:
        for number, index in enumerate(np.ndindex(dtype.shape)):
            yield from _leaves(f"{name}{list(index)}", offset + number * dtype.base.itemsize, dtype.base)
    elif dtype.fields is not None:
        for field, (kind, start, *_) in dtype.fields.items():
            yield from _leaves(f"{name}.{field}".removeprefix("."), offset + start, kind)
    else:
        yield name, offset, dtype
