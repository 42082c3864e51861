"""Where commands write. Users' text is never read as markup."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from rich.console import Console

out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)


def print_json(result: dict[str, Any]) -> None:
    """The whole of standard output under `--json`."""
    json.dump(result, sys.stdout, indent=2, allow_nan=False)
    sys.stdout.write("\n")


@contextmanager
def progress_bar(title: str, total: float) -> Iterator[Callable[..., None]]:
    """A bar on standard error, if that is a terminal. Call what it yields with the amount done."""
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = TextColumn(title), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    note_column = TextColumn("{task.description}", markup=False)
    with Progress(*columns, note_column, console=err, transient=True, disable=not err.is_terminal) as bar:
        task = bar.add_task("", total=total)
        yield lambda done, note="": bar.update(task, completed=done, description=note)
