"""A tab from text: CSV with any separator, a table pasted from a spreadsheet or a chat, or JSON."""

import csv
import io
import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from wargym.envs.core.errors import InputError, fault
from wargym.envs.pairing.codes import MIN_PLAYERS
from wargym.envs.pairing.files.cells import MAX_ROWS, Tab, check_extent
from wargym.envs.pairing.files.workbooks import MAX_TABS

_GAP = r"(?:\s|//.*|/\*(?s:.*?)(?:\*/|\Z))*+"  # spaces and comments
JSON = re.compile(rf"""{_GAP}(```\w*+{_GAP})?(\{{{_GAP}"|\[{_GAP}[\[{{])""")
SEPARATORS = "\t;|,"  # the less likely one is to stand inside a cell, the earlier it comes

_SEPARATOR_LINE = re.compile(r"""\A\s*"?sep=(.)"?[,;]*\n""", re.IGNORECASE)
_LOOSE_JSON = re.compile(rf"""("(?:\\.|[^"\\])*+"?)|(?=/[/*]){_GAP}|,(?={_GAP}[\]}}])""")
_QUOTED = re.compile(r'"[^"]*"')
_SPACED_DECIMAL = re.compile(r"(?<= \d),(?=\d+( |$))|(?<= \d\d),(?=\d+( |$))")
_RULE = re.compile(r"(?s)```.{,196}|(?=[-=_|+: ]{,199}$).*(---|===|___|:-|-:).*")
_SCORES_IN_A_ROW = re.compile(r"[-+=\d.,% ]+")


def text_tab(text: str, source: str, spaces: bool) -> Tab:
    """With `spaces`, text that has no other separator is cut at them."""
    try:
        return Tab.of(source, "", _rows(text, spaces))
    except csv.Error as error:
        raise fault(
            "{source}: not a table ({error}); look for a quote that is never closed",
            source=source,
            error=error,
        ) from None


def _rows(text: str, spaces: bool) -> Iterator[list[str]]:
    declared = _SEPARATOR_LINE.match(text)
    text = text[declared.end() :] if declared else text
    separator = declared[1] if declared else _separator(text) or (None if spaces else ",")
    if separator is None:
        rows: Iterator[list[str]] = map(_split_at_spaces, text.split("\n"))
    else:
        rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    for row in rows:
        if sum(map(bool, row)) == 1 and separator != "," and (own := _separator(f"{row[0]}\n" * 2, (2,))):
            row = row[0].split(own)  # a line of names may have a separator of its own
        yield [] if all(_RULE.fullmatch(text.strip()) for text in row if text.strip()) else row


def _separator(text: str, counts: tuple[int, ...] = (2, 1)) -> str | None:
    """The first separator that cuts about as many lines as any other does. None stands for spaces."""
    lines = _QUOTED.sub("", text).split("\n", MAX_ROWS)[:MAX_ROWS]
    lines = [line if "," in line.split(" ")[0] else _SPACED_DECIMAL.sub(".", line) for line in lines]
    spaced = sum(len(line.split()) > 2 for line in lines)
    for least in counts:
        cuts = {sign: sum(line.count(sign) >= least for line in lines) for sign in SEPARATORS}
        most = max(cuts.values())
        if most >= 2 and most * 4 > spaced:
            return next(sign for sign in SEPARATORS if cuts[sign] * 2 > most)
    return None


def _split_at_spaces(line: str) -> list[str]:
    """Cut at wide gaps if there are any, so that names may hold spaces."""
    pieces = re.split(r" {2,}", line.strip())
    if len(pieces) < 3:
        return line.split()
    return [
        text for piece in pieces for text in (piece.split() if _SCORES_IN_A_ROW.fullmatch(piece) else [piece])
    ]


def json_tabs(text: str, source: str) -> list[Tab]:
    """Each table in the file is a tab, named by its key."""
    unfenced = text.strip().strip("`").removeprefix("json")  # as a chat shows it
    # Comments and trailing commas become spaces, so that an error keeps its line and column.
    strict = _LOOSE_JSON.sub(lambda found: found[1] or re.sub(".", " ", found[0]), unfenced)
    try:
        tables = list(islice(_tables(json.loads(strict), "", source), MAX_TABS + 1))
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise fault("{source}: not valid JSON: {error}", source=source, error=error) from None
    if len(tables) > MAX_TABS:
        raise fault("{source}: holds more than the limit of {most} tables", source=source, most=MAX_TABS)
    named = [
        ("".join(filter(str.isprintable, key[:80])).strip() * (len(tables) > 1), rows) for key, rows in tables
    ]
    return [Tab.of(source, name, rows, name and f"{name}!") for name, rows in named]


def _tables(data: Any, key: str, source: str) -> Iterator[tuple[str, list[list[str]]]]:
    """Lists of rows, lists of records, and objects with a record for each name, however deep they lie."""
    if isinstance(data, list) and data and all(isinstance(row, list) for row in data):
        yield key, [list(map(_scalar, row)) for row in data]
    elif isinstance(data, list | dict):
        is_list = isinstance(data, list)
        items = {f"{key} {at}": item for at, item in enumerate(data, 1)} if is_list else dict(data)
        records = {
            name: _flattened(item if is_list else {"": name, **item})
            for name, item in items.items()
            if isinstance(item, dict)
        }
        is_flat = not any(isinstance(value, dict) for record in records.values() for value in record.values())
        if is_table := is_flat and len(records) >= (1 if is_list else MIN_PLAYERS):
            titles = list(dict.fromkeys(title for record in records.values() for title in record))
            check_extent(source, len(records) + 1, len(titles))
            yield key, [titles, *([_scalar(record.get(t)) for t in titles] for record in records.values())]
        for name, item in items.items():
            if not (is_table and name in records):
                yield from _tables(item, name, source)


def _flattened(record: dict[str, Any]) -> dict[str, Any]:
    """A player with one table of scores becomes a row, whose corner says what that table is called."""
    inner = [key for key, value in record.items() if isinstance(value, dict)]
    if len(inner) != 1:
        return record
    return {f"name \\ {inner[0]}": record.get("name", next(iter(record.values()))), **record[inner[0]]}


def _scalar(value: object) -> str:
    return "" if value is None else str(value)
