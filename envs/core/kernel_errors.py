"""Numba's pages of errors, as a file, a line and a plain cause."""

import linecache
import re
from collections.abc import Iterator
from contextlib import contextmanager
from traceback import walk_tb
from types import FunctionType
from typing import Any

from numba.core.errors import NumbaError, UnsupportedBytecodeError

from wargym.envs.core.errors import InputError

_ALLOWED = "a kernel may use numbers, loops, tuples, records and other kernels"
_CAUSES = {
    r"name '(\w+)' is not defined": "{} is not defined",
    r"Untyped global name '(\w+)'.*<class 'function'>": "{} is not a kernel: put @kernel above it",
    r"Untyped global name '(\w+)'": f"{{}} works only in Python: {_ALLOWED}",
    r"(?:KeyError:|no attribute|Unknown attribute) '(\w+)'": "there is no field or attribute {}",
    r"Cannot unify .* for '(\w+)": "{} is given values of two different types",
    r"Can't unify return type": "it returns values of different types",
    r"NRT required|reflected list|unicode_type|DictType": f"it makes a list, text or an array: {_ALLOWED}",
    r"unsupported opcode|[Uu]nsupported bytecode": f"this statement works only in Python: {_ALLOWED}",
    r"No implementation of function .*?>>> (\w+)": "{} cannot take values of these types",
}


class KernelError(InputError, TypeError):
    """A kernel that cannot be compiled. Numba's own error is its `__cause__`."""


@contextmanager
def plain_errors(function: FunctionType) -> Iterator[None]:
    try:
        yield
    except (NumbaError, UnsupportedBytecodeError, KeyError, AttributeError) as error:
        code, text = function.__code__, f"{type(error).__name__}: {error}"
        line = _line(error, code.co_filename) or code.co_firstlineno
        source = linecache.getline(code.co_filename, line).strip()
        raise KernelError(
            f"{code.co_filename}, line {line}, in {code.co_name}: {_cause(text)}\n    {source}"
        ) from error


def _line(error: Exception, file: str) -> int | None:
    """Numba gives the place with the error, in its text, or only in the step that it was working on."""
    if isinstance(error, UnsupportedBytecodeError):
        found = re.search(rf"{re.escape(file)} \((\d+)", str(error))
        return int(found[1]) if found else None
    steps = [frame.f_locals.get("self") for frame, _ in walk_tb(error.__traceback__)]
    for holder in (error, *reversed(steps)):
        place: Any = getattr(holder, "__dict__", {}).get("loc")
        if getattr(place, "filename", None) == file:
            return place.line
    return None


def _cause(text: str) -> str:
    for pattern, cause in _CAUSES.items():
        if found := re.search(pattern, text, re.DOTALL):
            return cause.format(*found.groups())
    return next(line for line in text.splitlines() if "Failed in" not in line)
