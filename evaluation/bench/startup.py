"""How long a new process takes to get going."""

import os
import subprocess
import sys
import tempfile

from wargym.evaluation.bench.timing import timed


def help_seconds() -> float:
    return min(_seconds("-m", "wargym", "--help") for _ in range(3))


def first_step_seconds(game: str, *, cold: bool) -> float:
    """From starting Python to the end of the first step. Cold is with an empty cache of kernels."""
    code = f"import wargym; wargym.make_batch({game!r}).step([0])"
    if not cold:
        return min(_seconds("-c", code) for _ in range(2))
    with tempfile.TemporaryDirectory() as empty:
        return _seconds("-c", code, WARGYM_CACHE=empty)


def _seconds(*arguments: str, **environment: str) -> float:
    command = [sys.executable, *arguments]
    return timed(
        lambda: subprocess.run(command, env=os.environ | environment, check=True, capture_output=True)
    )
