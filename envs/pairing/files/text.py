"""A tab from text: CSV with any separator, a table pasted from a spreadsheet or a chat, or JSON."""

import csv
import io
import json
import re
from collections.abc import Iterator
from typing import Any

from wargym.envs.core.errors import InputError
from wargym.envs.pairing.files.cells import MAX_ROWS, Tab

SEPARATORS = "\t;|,"  # the less likely one is to stand inside a cell, the earlier it comes

_SEPARATOR_LINE = re.compile(r"""\A\s*"?sep=(.)"?[,;]*\n""", re.IGNORECASE)
_QUOTED = re.compile(r'"[^"]*"')
_SPACED_DECIMAL = re.compile(r"(?<= \d),(?=\d+( |$))|(?<= \d\d),(?=\d+( |$))")
_RULE = re.compile(r"(?s)```.{,196}|(?=[-=_|+: ]{,199}$).*(---|===|___|:-|-:).*")
_SCORES_IN_A_ROW = re.compile(r"[-+=\d.,% ]+")


def text_tab(text: str, source: str, spaces: bool) -> Tab:
    """With `spaces`, text that has no other separator is cut at them."""
    if re.match(r"""\s*(\{\s*"|\[\s*[\[{])""", text):
        return Tab.of(source, "", _json_rows(text, source))
    try:
        return Tab.of(source, "", _rows(text, spaces))
    except csv.Error as error:
        raise InputError(f"{source}: not a table ({error}); look for a quote that is never closed") from None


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


def _json_rows(text: str, source: str) -> list[list[str]]:
    try:
        return _tabulate(json.loads(text))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{source}: not valid JSON: {error}") from None


def _tabulate(data: Any) -> list[list[str]]:
    """Rows from a list of rows, a list of records, a record for each name, or an object that wraps one."""
    if isinstance(data, dict):
        if lists := [value for value in data.values() if isinstance(value, list)]:
            return _tabulate(max(lists, key=len))
        data = [{"": name, **record} for name, record in data.items() if isinstance(record, dict)]
    if all(isinstance(row, list) for row in data):
        return [[_scalar(value) for value in row] for row in data]
    records = [_flattened(record) for record in data[:MAX_ROWS] if isinstance(record, dict)]
    keys = list(dict.fromkeys(key for record in records for key in record))
    return [keys, *([_scalar(record.get(key)) for key in keys[:MAX_ROWS]] for record in records)]


def _flattened(record: dict[str, Any]) -> dict[str, Any]:
    """A player with a table of scores becomes a row, whose corner says what that table is called."""
    for key, scores in record.items():
        if isinstance(scores, dict):
            return {f"name \\ {key}": record.get("name", next(iter(record.values()))), **scores}
    return record


def _scalar(value: object) -> str:
    return "" if value is None else str(value)
