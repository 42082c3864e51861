"""Compiled kernels on disk, one file for each fingerprint.

A file never goes stale, since its name covers all that it was made from, and processes may share the
folder without locks. The files are pickles, so only a folder of the user's own is ever used.
"""

import os
import pickle
import sys
import tempfile
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import serialize
from platformdirs import user_cache_path

from wargym.envs.core.errors import InputError
from wargym.envs.core.files import write_atomically
from wargym.envs.core.fingerprint import digest

_UNUSED_SECONDS = 30 * 24 * 3600


def load(key: str) -> Any:
    """What was stored under `key`, or None."""
    if (path := _path(key)) is None:
        return None
    try:
        stored = pickle.loads(path.read_bytes())
        path.touch()
    except Exception:  # missing or damaged in any way: compiling again mends it
        return None
    return stored


def store(key: str, compiled: Any) -> None:
    if (path := _path(key)) is not None:
        _forget_unused(path.parent)
        with suppress(InputError):  # a full disk costs the next start some time, and no more
            write_atomically(path, serialize.dumps(compiled))


def _path(key: str) -> Path | None:
    folder = _folder()
    versions = (sys.implementation.cache_tag, numba.__version__, np.__version__)
    flags = (numba.config.BOUNDSCHECK, int(numba.config.OPT))
    return folder / f"{digest(key, versions, flags)}.kernel" if folder else None


@cache
def _folder() -> Path | None:
    user = os.getuid() if hasattr(os, "getuid") else 0
    chosen = os.environ.get("WARGYM_CACHE")
    for candidate in (
        lambda: Path(chosen) if chosen else user_cache_path("wargym"),
        lambda: Path(tempfile.gettempdir()) / f"wargym-{user}",
    ):
        with suppress(OSError, RuntimeError):
            folder = candidate()
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if folder.lstat().st_uid == user and os.access(folder, os.W_OK):
                return folder
    return None


@cache
def _forget_unused(folder: Path) -> None:
    for path in folder.glob("*.kernel"):
        with suppress(OSError):
            if path.stat().st_mtime < time.time() - _UNUSED_SECONDS:
                path.unlink()
