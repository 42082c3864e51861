"""A digest of everything that a kernel's machine code depends on.

Numba's own cache looks only at the kernel's file, so it misses an edit to a helper in another one.
This follows the names that the code really uses: other kernels, constants, tables and codes.
"""

import dis
import hashlib
import inspect
import sys
from collections.abc import Iterator
from enum import EnumType
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_VERSIONED_ELSEWHERE = ("builtins", "math", "numpy", "numba")
_LOAD_GLOBAL = dis.opmap["LOAD_GLOBAL"]
_digests: dict[FunctionType, str] = {}


def fingerprint(function: FunctionType, callers: tuple[object, ...] = ()) -> str:
    if function in callers:
        return function.__qualname__
    if function not in _digests:
        codes = list(_codes_in(function.__code__))
        names = [name for code in codes for name in code.co_names]
        loaded = dict.fromkeys(name for code in codes for name in _globals_loaded(code))
        used = [function.__globals__.get(name) for name in loaded]
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
        hints = [(name, repr(hint)) for name, hint in function.__annotations__.items()]
        name = f"{function.__module__}.{function.__qualname__}"
        parts = (name, function.__code__, function.__defaults__, hints, used, cells)
        _digests[function] = digest(*_describe(parts, names, (*callers, function)))
    return _digests[function]


def digest(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(), digest_size=16).hexdigest()


@cache
def source_digest(module: str) -> str:
    file = getattr(sys.modules.get(module), "__file__", None)
    return digest(Path(file).read_bytes() if file else module)


def _codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes_in(constant)


def _globals_loaded(code: CodeType) -> Iterator[str]:
    """What `dis.get_instructions` would tell, at a tenth of its cost to every start."""
    high = 0
    for operation, low in zip(code.co_code[::2], code.co_code[1::2], strict=True):
        if operation == _LOAD_GLOBAL:
            yield code.co_names[(high | low) >> 1]
        high = (high | low) << 8 if operation == dis.EXTENDED_ARG else 0


_spelled_out = cache(str)  # NumPy is slow to print a nested dtype


def _describe(value: Any, names: list[str], within: tuple[object, ...]) -> Iterator[object]:
    """`within` holds the functions and modules that led here, so that a cycle ends."""
    if hasattr(value, "py_func"):
        callers = tuple(each for each in within if isinstance(each, FunctionType))  # it may use other names
        yield fingerprint(value.py_func, callers), sorted(value.targetoptions.items())
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names, value.co_varnames
        yield from _describe(value.co_consts, names, within)
    elif isinstance(value, ModuleType):
        yield value.__name__
        if value not in within and value.__name__.split(".")[0] not in _VERSIONED_ELSEWHERE:
            yield from _describe([vars(value).get(name) for name in names], names, (*within, value))
    elif isinstance(value, tuple | list):
        yield len(value), getattr(value, "_fields", ())
        for item in value:
            yield from _describe(item, names, within)
    elif isinstance(value, np.ndarray | np.void):
        yield str(value.dtype), value.shape, hashlib.blake2b(value.tobytes()).hexdigest()
    elif isinstance(value, EnumType):
        yield [(name, member._value_) for name, member in vars(value)["_member_map_"].items()]
    elif isinstance(value, type) and isinstance(getattr(value, "dtype", None), np.dtype):
        yield _spelled_out(vars(value).get("dtype"))
    elif callable(value):
        module = getattr(inspect.unwrap(value), "__module__", None) or "numpy"
        yield getattr(value, "__name__", type(value).__name__)
        if module.split(".")[0] not in _VERSIONED_ELSEWHERE:
            yield source_digest(module)
    else:
        yield sorted(map(repr, value)) if isinstance(value, frozenset) else repr(value)
