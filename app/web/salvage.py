"""Reading what is left of a damaged database."""

import json
import sqlite3
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

Row = tuple[Any, ...]

_MOST_GAP = 10_000  # rows that are tried between one that is known and the next


@dataclass
class Remains:
    documents: list[Row] = field(default_factory=list)
    steps: list[Row] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)  # titles, or "" where even that is gone
    shortened: list[str] = field(default_factory=list)  # of games that go back to their last readable step


def is_sound(database: sqlite3.Connection) -> bool:
    return _until_damage(database, "PRAGMA integrity_check(1)") == [("ok",)]


def remains_of(database: sqlite3.Connection) -> Remains:
    documents = {row[0]: row for row in _readable(database, "documents")}
    steps = defaultdict[str, dict[int, Row]](dict)
    for row in _readable(database, "steps"):
        steps[row[0]][row[1]] = row
    # The indexes lie on pages of their own, so they tell what there was.
    listed = Counter(id for (id,) in _until_damage(database, "SELECT document FROM steps ORDER BY document"))
    ids = {id for (id,) in _until_damage(database, "SELECT id FROM documents ORDER BY id")}
    remains = Remains(lost=[""] * len({*ids, *steps} - documents.keys()))
    for id, document in documents.items():
        whole = next(number for number in range(len(steps[id]) + 1) if number not in steps[id])
        if whole < max(listed[id], len(steps[id])):
            (remains.shortened if whole else remains.lost).append(document[2])
            if not whole:
                continue
        remains.documents.append(document)
        remains.steps += [steps[id][number] for number in range(whole)]
    return remains


def _readable(database: sqlite3.Connection, table: str) -> list[Row]:
    """A scan stops at a bad page, so each row is asked for alone."""
    orders = ("rowid", "rowid DESC", "id" if table == "documents" else "document, number")
    scans = (_until_damage(database, f"SELECT rowid FROM {table} ORDER BY {order}") for order in orders)
    known = sorted({rowid for scan in scans for (rowid,) in scan})
    rows = []
    for before, after in zip([0, *known], known, strict=False):
        for rowid in range(max(before, after - _MOST_GAP) + 1, after + 1):
            with suppress(sqlite3.DatabaseError, ValueError, TypeError):
                row = database.execute(f"SELECT * FROM {table} WHERE rowid = ?", (rowid,)).fetchone()
                if None not in row and isinstance(json.loads(row[-1]), dict):
                    rows.append(row)
    return rows


def _until_damage(database: sqlite3.Connection, query: str) -> list[Row]:
    rows: list[Row] = []
    with suppress(sqlite3.DatabaseError):
        rows.extend(database.execute(query))
    return rows
