"""Other processes: a server on loopback, for the benchmark and the tests, and the server's own workers."""

import os
import re
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any


@dataclass(frozen=True)
class Served:
    url: str  # with no path
    process: "subprocess.Popen[str]"


@contextmanager
def serving(folder: Path, *options: str) -> Iterator[Served]:
    usual = ["--port", "0", "--data", str(folder), "--no-precompile"]
    with _python("wargym", "serve", *usual, *options, stdout=subprocess.PIPE) as process:
        found = process.stdout and re.search(r"http://[\d.:]+", process.stdout.readline())
        if not found:
            raise RuntimeError("the server did not start")
        yield Served(found[0], process)


@contextmanager
def worker(function: str, *arguments: str, **streams: Any) -> Iterator["subprocess.Popen[str]"]:
    """Call "module:name" with a list of arguments, at low priority. It ends with the block or the server."""
    with _python(
        __name__, function, *arguments, stdin=subprocess.PIPE, process_group=0, **streams
    ) as process:
        yield process


@contextmanager
def _python(*module: str, **options: Any) -> Iterator["subprocess.Popen[str]"]:
    with subprocess.Popen([sys.executable, "-u", "-m", *module], text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def _end_with_the_server() -> None:
    os.read(0, 1)  # returns when the pipe closes, however the server ended
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)
    resolve_name(sys.argv[1])(sys.argv[2:])
