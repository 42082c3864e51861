"""Reading files as people save them, and writing them whole or not at all."""

import csv
import io
import json
import math
import os
import re
import secrets
import time
import tomllib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from wargym.envs.core.errors import InputError, cause_of, errors_at, fault
from wargym.envs.core.language import say

TEXT_LIMIT = 1 << 20
MAX_KEY_PARTS = 32  # tomllib's memory grows with the square of a dotted key's length

_WIDE, _NARROW = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"], ["utf_8", "cp1252"]
_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_LONG_KEY = re.compile(rf"(?:^|[\[{{,])(?:{_KEY_PART}\.){{{MAX_KEY_PARTS}}}", re.MULTILINE)
_PAUSES = (0.02, 0.05, 0.1, 0.3, 0.5)  # seconds between tries at replacing a file
_WORD_PROCESSOR_HABITS = str.maketrans(
    {"“": '"', "”": '"', "‘": "'", "’": "'", "−": "-", "\u00a0": " ", "\u202f": " ", "\u200b": None}
)


def read_bytes(path: Path, limit: int = TEXT_LIMIT) -> bytes:
    """The file's bytes; one longer than `limit` is refused without being read whole."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise fault("{path}: cannot be read: {cause}", path=path, cause=cause_of(error)) from None
    except ValueError:
        raise InputError(f"{str(path)!r} is not a file's name") from None
    if len(data) > limit:
        raise fault("{name}: larger than the limit of {n:,} KiB", name=path, n=limit // 1024)
    return data


def decode_text(data: bytes, source: object) -> str:
    """Text from Unicode or Windows-1252 bytes, with any line ends turned into newlines."""
    encodings = _WIDE if data.count(0) * 8 > len(data) or data[:2] in (b"\xff\xfe", b"\xfe\xff") else _NARROW
    matches = from_bytes(data, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False)
    # The library ranks readings as prose, which garbles tables of symbols. Ours are mostly ASCII.
    text = min(map(str, matches), key=lambda t: len(t) - len(t.encode("ascii", "ignore")), default="\0")
    if "\0" in text:
        raise InputError(say("{name}: not a text file; save it as UTF-8", name=source))
    return re.sub(r"\r+\n|\r", "\n", text).rstrip("\x1a")


def read_text(path: Path, limit: int = TEXT_LIMIT) -> str:
    return decode_text(read_bytes(path, limit), path)


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(read_bytes(path), path)


def parse_toml(data: bytes, path: object) -> dict[str, Any]:
    """A file's table. Curly quotes and hard spaces are forgiven where they alone break the syntax."""
    if len(data) > TEXT_LIMIT:
        raise InputError(say("{name}: larger than the limit of {n:,} KiB", name=path, n=TEXT_LIMIT // 1024))
    text = decode_text(data, path)
    plain = text.translate(_WORD_PROCESSOR_HABITS)
    if key := _LONG_KEY.search(text) or _LONG_KEY.search(plain):
        number = key.string.count("\n", 0, key.end()) + 1
        raise fault(
            "{name}: line {number}: a dotted key is past the limit of {most} parts",
            name=path,
            number=number,
            most=MAX_KEY_PARTS,
        )
    try:
        try:
            return tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            return tomllib.loads(plain)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1].strip()[:100] if place else ""
        number = int(place[1]) if place else text.count("\n") + 1
        cause = say("{name}: not valid TOML: {error}", name=path, error=error, number=number)
        raise InputError(cause + (f": {line}" if line else "")) from None
    except (RecursionError, ValueError):
        raise fault("{name}: a value is nested too deeply or has too many digits", name=path) from None


def read_json(path: Path, limit: int = TEXT_LIMIT) -> Any:
    text = read_text(path, limit)
    with errors_at(f"{path}: not valid JSON", ValueError, RecursionError):
        return json.loads(text)


def csv_text(rows: Iterable[Sequence[object]], separator: str = ",") -> str:
    """CSV in which no text can become a formula: such text gets an apostrophe, which readers take off."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(map(_guarded, row) for row in rows)
    return text.getvalue()


def _guarded(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    cell = cell.replace("\r", "\n")  # the writer leaves a lone return unquoted, which would start a row
    return f"'{cell}" if cell.lstrip().startswith(tuple("=+-@")) else cell


def write_atomically(path: Path, data: bytes | str) -> None:
    """Replace the file in one step, so that a crash leaves the old one or the new one."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                file.write(data.encode() if isinstance(data, str) else data)
                file.flush()
                os.fsync(file.fileno())
            _replace(draft, path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise fault("{path}: cannot be written: {cause}", path=path, cause=cause_of(error)) from None


def _replace(draft: Path, path: Path) -> Path:
    for pause in _PAUSES:
        try:
            return draft.replace(path)
        except PermissionError:  # Windows refuses while a reader or a virus scanner holds the file open
            time.sleep(pause)
    return draft.replace(path)
