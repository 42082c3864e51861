"""A server in a process of its own, on loopback: for the benchmark and the tests."""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Served:
    url: str  # with no path
    process: "subprocess.Popen[str]"


@contextmanager
def serving(folder: Path, *options: str) -> Iterator[Served]:
    command = [sys.executable, "-u", "-m", "wargym", "serve", "--port", "0", "--data", str(folder), *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            found = process.stdout and re.search(r"http://[\d.:]+", process.stdout.readline())
            if not found:
                raise RuntimeError("the server did not start")
            yield Served(found[0], process)
        finally:
            process.kill()
