"""Tables for the terminal. Users' text stays text."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.table import Table
from rich.text import Text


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
