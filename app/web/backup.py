"""Everything that the app keeps, as one zip of the files that each document exports."""

import io
import re
import time
import zipfile
import zlib
from collections.abc import Mapping

from fastapi import APIRouter, Response

from wargym.envs.core.errors import InputError
from wargym.envs.core.language import say
from wargym.web.compiling import TIME_LIMIT
from wargym.web.documents import admitted, exported, read_saved
from wargym.web.jobs import Progress
from wargym.web.section import Kind, TheJobs, TheKinds, TheStore, Upload, attachment, reply
from wargym.web.store import Document, Json, MissingError, Store

MOST_FILES, MOST_UNPACKED, LARGEST_FILE = 20_000, 2 << 30, 64 << 20

_FILE = re.compile(r"(?:.*/)?([^./][^/]*)\.wargym\.json")  # a zip made again may add a folder

router = APIRouter()


@router.get("/backup")
def export_all(store: TheStore, kinds: TheKinds) -> Response:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for row in reversed(store.index(*kinds)):
            try:
                archive.writestr(
                    f"{row['id']}.wargym.json", exported(store, kinds, row["id"]).model_dump_json()
                )
            except (InputError, MissingError) as error:
                archive.writestr(f"{row['id']}-left-out.txt", f"{row['title']}: {error}")
    return attachment(data.getvalue(), time.strftime("wargym-%Y-%m-%d"), ".zip")


@router.post("/backup")
def import_all(store: TheStore, jobs: TheJobs, kinds: TheKinds, upload: Upload) -> Response:
    """A job, since checking a game may first compile its rules."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(upload))
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        archive = None
    files = [entry for entry in archive.infolist() if _FILE.fullmatch(entry.filename)] if archive else []
    if archive is None or not files:
        raise InputError(say("This is not a file that wargym exported, or it was cut short."))
    if len(files) > MOST_FILES or sum(entry.file_size for entry in files) > MOST_UNPACKED:
        raise InputError(say("This backup unpacks to more than wargym can import."))

    def work(progress: Progress) -> Json:
        added, refused = 0, []
        for done, entry in enumerate(files):
            progress(done / len(files))
            try:
                if entry.file_size > LARGEST_FILE:
                    raise InputError(
                        say("That file is larger than the limit of {size} MB.", size=LARGEST_FILE >> 20)
                    )
                with archive.open(entry) as file:
                    added += _restore(store, kinds, _FILE.sub(r"\1", entry.filename), file.read(LARGEST_FILE))
            except InputError as error:
                refused.append(f"{entry.filename}: {error}")
            except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError):
                refused.append(say("This file is damaged at {place}.", place=entry.filename))
        return {"added": added, "known": len(files) - added - len(refused), "refused": refused}

    return reply(jobs.start(object(), work, TIME_LIMIT).report())


def _restore(store: Store, kinds: Mapping[str, Kind], id: str, data: bytes) -> bool:
    """It keeps its id, which others may name. One that differs from what is here is added beside it."""
    saved, is_taken = read_saved(data), store.revision(id) > 0
    if is_taken and exported(store, kinds, id) == saved:
        return False
    kind, contents = admitted(kinds, saved)
    if is_taken and any(
        store.read(twin.id)[1] == contents[1] for twin in _twins(store, saved.kind, contents[0])
    ):
        return False
    is_free = not is_taken and re.fullmatch(f"{kind.id_prefix}[0-9a-f]{{16}}", id)
    store.create(kind.name, saved.title, *contents, id=id if is_free else kind.new_id())
    return True


def _twins(store: Store, kind: str, body: Json) -> list[Document]:
    """A game's seed is never exported, so each import draws its own."""
    unseeded = {"bot_seed": None}
    return [document for document in store.all(kind) if document.body | unseeded == body | unseeded]
