"""Users' own functions and classes, named as "module:name"."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from wargym.envs.core.errors import errors_at, fault


def refuse_untrusted(addresses: Iterable[str], source: object, trust: bool) -> None:
    """A shared file may name code, which is imported only if the user says so."""
    if (code := sorted(set(addresses))) and not trust:
        raise fault(
            "{source}: it would import {code}. If that is your code, add --trust",
            source=source,
            code=", ".join(code),
        )


def is_address(source: str) -> bool:
    """Whether `source` is "module:name", and not a path on a Windows drive."""
    return re.fullmatch(r"[\w.]+:[\w.]+", source) is not None


def import_own(address: str) -> Any:
    """What "module:name" names, looking in the current folder too. This runs the user's code."""
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    with errors_at(f"{address}: cannot be imported as module:name", ImportError, AttributeError, ValueError):
        return resolve_name(address)
