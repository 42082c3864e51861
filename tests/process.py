"""Running Python in a process of its own."""

import faulthandler
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
HAS_RAY = sys.version_info < (3, 15)
needs_ray = pytest.mark.skipif(not HAS_RAY, reason="Ray has no wheel for this Python")


def run_python(code, cwd=ROOT, **environment):
    """The standard output and standard error of `code`, which must succeed."""
    done = subprocess.run(
        [sys.executable, "-c", code],
        cwd=cwd,
        env={**os.environ, **{name: str(value) for name, value in environment.items()}},
        capture_output=True,
        text=True,
        timeout=1500,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout, done.stderr


@contextmanager
def capped(seconds, gibibytes=2):
    """End this process if the block hangs, even in compiled code, and let it hold only so much memory."""
    import resource

    before = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (gibibytes << 30, before[1]))
    faulthandler.dump_traceback_later(seconds, exit=True)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()
        resource.setrlimit(resource.RLIMIT_DATA, before)
