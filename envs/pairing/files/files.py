"""From a file of any kind to its tabs. The content says what kind it is: extensions often lie."""

import sys
from dataclasses import dataclass
from pathlib import Path

from wargym.envs.core.errors import fault
from wargym.envs.core.files import TEXT_LIMIT, decode_text, read_bytes
from wargym.envs.pairing.files.cells import Tab
from wargym.envs.pairing.files.text import JSON, json_tabs, text_tab
from wargym.envs.pairing.files.workbooks import is_workbook, workbook_tabs

MAX_FILE = 10 << 20
STANDARD_INPUT = "-"


@dataclass(frozen=True)
class Upload:
    """A file's bytes, with the name that messages call it by."""

    name: str
    data: bytes


FileLike = str | Path | Upload


def read_tabs(file: FileLike, *, spaces: bool = True, only: str | None = None) -> list[Tab]:
    """The tabs of a path, of an upload, or with "-" of standard input. `only` spares reading the others."""
    upload = _fetch(file)
    limit = MAX_FILE if is_workbook(upload.data) else TEXT_LIMIT
    if len(upload.data) > limit:
        raise fault("{name}: larger than the limit of {n} MiB", name=upload.name, n=limit >> 20)
    if is_workbook(upload.data):
        tabs = workbook_tabs(upload.data, upload.name, only)
    else:
        text = decode_text(upload.data, upload.name)
        tabs = json_tabs(text, upload.name) if JSON.match(text) else [text_tab(text, upload.name, spaces)]
    if not any(tab.rows for tab in tabs):
        raise fault("{name}: is empty", name=upload.name)
    return [tab for tab in tabs if tab.rows]


def _fetch(file: FileLike) -> Upload:
    if isinstance(file, Upload):
        return file
    if str(file) == STANDARD_INPUT:
        return Upload("standard input", sys.stdin.buffer.read(MAX_FILE + 1))
    return Upload(str(file), read_bytes(Path(file).expanduser(), MAX_FILE))
