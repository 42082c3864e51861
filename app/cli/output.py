"""Where commands write. Users' text is never read as markup."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)


def print_json(result: dict[str, Any]) -> None:
    """The whole of standard output under `--json`."""
    json.dump(result, sys.stdout, indent=2, allow_nan=False)
    sys.stdout.write("\n")


def plain_table(alignments: str, headers: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    """`alignments` has a < or a > for each column."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for alignment, header in zip(alignments, headers, strict=True):
        table.add_column(_text(header), justify="left" if alignment == "<" else "right", overflow="fold")
    for row in rows:
        table.add_row(*map(_text, row))
    return table


def _text(value: object) -> Text:
    return value if isinstance(value, Text) else Text("".join(filter(str.isprintable, str(value))))


@contextmanager
def progress_bar(title: str, total: float = 1.0) -> Iterator[Callable[..., None]]:
    """A bar on standard error, if that is a terminal. Call what it yields with the amount done."""
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = TextColumn(title), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    note_column = TextColumn("{task.description}", markup=False)
    with Progress(*columns, note_column, console=err, transient=True, disable=not err.is_terminal) as bar:
        task = bar.add_task("", total=total)
        yield lambda done, note="": bar.update(task, completed=done, description=note)
