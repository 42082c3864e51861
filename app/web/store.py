"""Everything that the app keeps, in one SQLite file.

A document is a JSON body and a list of JSON steps. Each change names the revision that it was made on, and
is on disk before the call returns.
"""

import json
import secrets
import shutil
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wargym.envs.core.errors import InputError, cause_of, errors_at
from wargym.envs.core.language import say
from wargym.web.salvage import Remains, is_sound, remains_of

FILE_NAME = "wargym.sqlite3"
SCHEMA_VERSION = 1
DAMAGE = "damage"  # the kind of document that tells what a repair could not save

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS documents (
    id TEXT PRIMARY KEY, kind TEXT NOT NULL, title TEXT NOT NULL,
    revision INTEGER NOT NULL, updated REAL NOT NULL, body TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS steps (
    document TEXT NOT NULL REFERENCES documents ON DELETE CASCADE, number INTEGER NOT NULL,
    body TEXT NOT NULL, PRIMARY KEY (document, number)
);
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""

Json = dict[str, Any]


class StaleError(Exception):
    """The change was made on an older revision: by a doubled tap, or on a phone that had fallen behind."""


class MissingError(Exception):
    """There is no such document."""


@dataclass(frozen=True)
class Document:
    id: str
    kind: str
    title: str
    revision: int
    updated: float  # seconds since 1970
    body: Json

    def expect(self, revision: int) -> None:
        """Refuse a stale request before any work is done for it. `Store.save` checks again."""
        if revision != self.revision:
            raise StaleError


class Store:
    """Any thread may use it: each call has its own connection, and readers never wait for a writer."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        with errors_at(f"{self.path}: cannot be used to keep games", OSError, sqlite3.Error):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path)) as database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version > SCHEMA_VERSION:
                    raise InputError(f"{self.path}: written by a newer wargym (format {version}); upgrade")
                remains = None if is_sound(database) else remains_of(database)
            if remains:
                self._rebuild(remains)
            # Held open, since SQLite folds its log into the file whenever the last connection closes.
            self._anchor = sqlite3.connect(self.path, check_same_thread=False, isolation_level=None)
            self._anchor.execute("PRAGMA journal_mode = WAL")
            self._anchor.executescript(_SCHEMA)

    def _rebuild(self, remains: Remains) -> None:
        """Put a sound file in the place of the damaged one, which is kept beside it."""
        kept = self.path.with_name(time.strftime(f"damaged-%Y%m%d-%H%M%S-{FILE_NAME}"))
        note = {"file": str(kept), "lost": remains.lost, "shortened": remains.shortened}
        (draft := self.path.with_suffix(".new")).unlink(missing_ok=True)
        with closing(sqlite3.connect(draft)) as database, database:
            database.executescript(_SCHEMA)
            rows = [*remains.documents, (secrets.token_hex(8), DAMAGE, "", 1, time.time(), _text(note))]
            database.executemany("INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?)", rows)
            database.executemany("INSERT INTO steps VALUES (?, ?, ?)", remains.steps)
        shutil.copyfile(self.path, kept)
        for log in ("wal", "shm"):
            with suppress(FileNotFoundError):
                Path(f"{self.path}-{log}").replace(f"{kept}-{log}")
        draft.replace(self.path)

    def close(self) -> None:
        """Leave everything in the one file, even if a thread still has a connection."""
        with closing(self._anchor), suppress(sqlite3.Error):
            self._anchor.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def create(self, kind: str, title: str, body: Json, steps: Sequence[Json] = (), id: str = "") -> Document:
        """With an `id`, it takes the place of any document that has it."""
        document = Document(id or secrets.token_hex(8), kind, title, 1, time.time(), body)
        with self._transaction("BEGIN IMMEDIATE") as database:
            row = (document.id, kind, title, document.revision, document.updated, _text(body))
            database.execute("DELETE FROM documents WHERE id = ?", (id,))
            database.execute("INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?)", row)
            _append(database, document.id, steps)
        return document

    def get(self, id: str, kind: str | None = None) -> Document:
        with self._transaction() as database:
            return _document(database, id, kind)

    def read(self, id: str, kind: str | None = None) -> tuple[Document, list[Json]]:
        """A document and its steps, both of one revision."""
        with self._transaction() as database:
            rows = database.execute("SELECT body FROM steps WHERE document = ? ORDER BY number", (id,))
            return _document(database, id, kind), [json.loads(body) for (body,) in rows]

    def revision(self, id: str) -> int:
        """0 once the document is gone."""
        with self._transaction() as database:
            row = database.execute("SELECT revision FROM documents WHERE id = ?", (id,)).fetchone()
        return row[0] if row else 0

    def index(self, *kinds: str) -> list[Json]:
        """The documents of those kinds, latest first, without their bodies."""
        columns = ("id", "kind", "title", "revision", "updated")
        with self._transaction() as database:
            rows = database.execute(f"SELECT {', '.join(columns)} FROM documents ORDER BY updated DESC")
            return [dict(zip(columns, row, strict=True)) for row in rows if row[1] in kinds]

    def all(self, kind: str) -> list[Document]:
        """Latest first."""
        with self._transaction() as database:
            ids = database.execute("SELECT id FROM documents WHERE kind = ? ORDER BY updated DESC", (kind,))
            return [_document(database, id) for (id,) in ids]

    def save(
        self,
        id: str,
        revision: int,
        *,
        title: str | None = None,
        body: Json | None = None,
        keep: int | None = None,
        append: Sequence[Json] = (),
    ) -> Document:
        """Make the next revision, whole or not at all: keep the first `keep` steps, then `append` others."""
        with self._transaction("BEGIN IMMEDIATE") as database:
            _document(database, id).expect(revision)
            database.execute(
                "UPDATE documents SET revision = revision + 1, updated = ?,"
                " title = coalesce(?, title), body = coalesce(?, body) WHERE id = ?",
                (time.time(), title, None if body is None else _text(body), id),
            )
            if keep is not None:
                database.execute("DELETE FROM steps WHERE document = ? AND number >= ?", (id, keep))
            _append(database, id, append)
            return _document(database, id)

    def delete(self, id: str) -> None:
        with self._transaction() as database:
            database.execute("DELETE FROM documents WHERE id = ?", (id,))

    @contextmanager
    def _transaction(self, begin: str = "BEGIN") -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=30, isolation_level=None)) as database:
                database.execute("PRAGMA synchronous = FULL")
                database.execute("PRAGMA foreign_keys = ON")
                database.execute(begin)
                yield database
                database.execute("COMMIT")
        except (sqlite3.DatabaseError, json.JSONDecodeError) as error:
            trouble = say(
                "The file of saved games could not be read or written ({cause}).", cause=cause_of(error)
            )
            raise InputError(
                f"{trouble} {say('If it is damaged, restarting wargym saves what it can.')}"
            ) from None


def _document(database: sqlite3.Connection, id: str, kind: str | None = None) -> Document:
    row = database.execute("SELECT * FROM documents WHERE id = ?", (id,)).fetchone()
    if row is None or kind not in (None, row[1]):
        raise MissingError(say("This is no longer here. It may have been deleted."))
    return Document(row[0], row[1], row[2], row[3], row[4], json.loads(row[5]))


def _append(database: sqlite3.Connection, id: str, steps: Sequence[Json]) -> None:
    insert = "INSERT INTO steps SELECT ?1, coalesce(max(number) + 1, 0), ?2 FROM steps WHERE document = ?1"
    database.executemany(insert, [(id, _text(step)) for step in steps])


def _text(data: Json) -> str:
    return json.dumps(data, separators=(",", ":"), allow_nan=False)
