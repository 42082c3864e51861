"""Every combination of some keys' values, for studies and sweeps."""

import math
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any, NamedTuple

from wargym.envs.core.config import merge
from wargym.envs.core.errors import InputError

MAX_CASES = 1000


class Case(NamedTuple):
    labels: dict[str, str]  # each varied key, and its value as text
    changes: dict[str, Any]


def cases_of(vary: Mapping[str, Any], source: object) -> list[Case]:
    """`vary` is shaped like a config, with a list of values in place of each value."""
    axes = dict(_axes(vary, (), source))
    if (count := math.prod(map(len, axes.values()))) > MAX_CASES:
        raise InputError(f"{source}: that makes {count:,} cases, and the limit is {MAX_CASES:,}")
    cases = []
    for values in product(*axes.values()):
        labels: dict[str, str] = {}
        changes: dict[str, Any] = {}
        for path, value in zip(axes, values, strict=True):
            labels[".".join(path)] = _label(value)
            for key in reversed(path):
                value = {key: value}
            changes = merge(changes, value)
        cases.append(Case(labels, changes))
    return cases


def _axes(vary: Any, path: tuple[str, ...], source: object) -> Iterator[tuple[tuple[str, ...], list[Any]]]:
    if isinstance(vary, Mapping):
        for key, inner in vary.items():
            yield from _axes(inner, (*path, *key.split(".")), source)
    elif isinstance(vary, list) and vary and len({*map(_label, vary)}) == len(vary):
        yield path, vary
    else:
        raise InputError(f"{source}: {'.'.join(path)}: expected a list of different values, not {vary!r}")


def _label(value: object) -> str:
    if isinstance(value, list):
        return " + ".join(map(_label, value))
    return str(value).lower() if isinstance(value, bool) else str(value)
