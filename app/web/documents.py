"""The routes that all sections share: listing, following, exporting and importing documents, and jobs."""

import asyncio
import time
from collections.abc import Mapping
from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from pydantic import ValidationError
from pydantic_core import from_json

from wargym.envs.core.config import validate
from wargym.envs.core.errors import InputError
from wargym.envs.core.files import decode_text
from wargym.envs.core.language import catalogue, say
from wargym.web.section import (
    Contents,
    Form,
    Kind,
    Name,
    TheJobs,
    TheKinds,
    TheStore,
    Upload,
    attachment,
    reply,
)
from wargym.web.speech import PACKAGES
from wargym.web.store import DAMAGE, Json, MissingError, Store

FILE_FORMAT, FILE_VERSION = "wargym-save", 1

_WAIT_SECONDS, _LOOK_SECONDS = 25.0, 0.08

router = APIRouter()


class SavedFile(Form):
    format: str = FILE_FORMAT
    version: int = FILE_VERSION
    kind: str
    title: Name
    body: Json
    steps: list[Json]


def _page(kind: Kind, id: str) -> str | None:
    return kind.page and kind.page.format(id=id)


@router.get("/words/{code}")
def words(code: Literal["en", "fr"]) -> Response:
    return reply(catalogue(code, *PACKAGES))


@router.get("/documents")
def index(kinds: TheKinds, store: TheStore, kind: str | None = None) -> Response:
    """The documents of one kind, or else all that have a page."""
    wanted = [name for name, known in kinds.items() if (name == kind if kind else known.page)]
    return reply([_entry(store, kinds[row["kind"]], row) for row in store.index(*wanted)])


def _entry(store: Store, kind: Kind, row: Json) -> Json:
    try:
        described = kind.describe(store, store.get(row["id"])) if kind.describe else {}
    except (MissingError, ValueError, LookupError):  # one bad game must not hide the others
        described = {"state": say("This cannot be opened.")}
    return {**row, "page": _page(kind, row["id"]), **described}


@router.get("/damage")
def damage(store: TheStore) -> Response:
    """What repairs of the database could not save, until each note is deleted."""
    return reply([{"id": note.id, **note.body} for note in store.all(DAMAGE)])


@router.get("/documents/{id}/revision")
async def next_revision(request: Request, store: TheStore, id: str, after: int = 0) -> Response:
    """Answers as soon as the revision is not `after`, or in any case after a while."""
    deadline = time.monotonic() + _WAIT_SECONDS
    while (revision := store.revision(id)) == after and time.monotonic() < deadline:
        if request.app.state.is_closing() or await request.is_disconnected():
            break
        await asyncio.sleep(_LOOK_SECONDS)
    return reply({"revision": revision})


@router.delete("/documents/{id}")
def delete(store: TheStore, id: str) -> Response:
    store.delete(id)
    return reply({})


@router.get("/documents/{id}/export")
def export(kinds: TheKinds, store: TheStore, id: str) -> Response:
    saved = exported(store, kinds, id)
    return attachment(saved.model_dump_json(), saved.title, ".wargym.json")


def exported(store: Store, kinds: Mapping[str, Kind], id: str) -> SavedFile:
    document, steps = store.read(id)
    if document.kind not in kinds:
        raise InputError(say("This cannot be opened."))
    body, steps = kinds[document.kind].publish(document.body, steps)
    return SavedFile(kind=document.kind, title=document.title[:80], body=body, steps=steps)


@router.post("/documents")
def import_file(kinds: TheKinds, store: TheStore, upload: Upload) -> Response:
    kind, contents = admitted(kinds, saved := read_saved(upload))
    document = store.create(kind.name, saved.title, *contents, id=kind.new_id())
    return reply({"id": document.id, "kind": kind.name, "page": _page(kind, document.id)})


def admitted(kinds: Mapping[str, Kind], saved: SavedFile) -> tuple[Kind, Contents]:
    if (kind := kinds.get(saved.kind)) is None:
        raise InputError(say("This file comes from a newer wargym. Upgrade to open it."))
    try:
        return kind, kind.admit(saved.body, saved.steps)
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"]))
        raise InputError(say("This file is damaged at {place}.", place=place[:80])) from None


def read_saved(upload: bytes) -> SavedFile:
    data: Any
    try:
        data = from_json(decode_text(upload, ""), allow_inf_nan=False)
    except ValueError:
        data = None
    if not isinstance(data, dict) or data.get("format") != FILE_FORMAT:
        raise InputError(say("This is not a file that wargym exported, or it was cut short."))
    if isinstance(data.get("version"), int) and data["version"] > FILE_VERSION:
        raise InputError(say("This file comes from a newer wargym. Upgrade to open it."))
    return validate(SavedFile, data, say("The file"))


@router.get("/jobs/{id}")
def job(jobs: TheJobs, id: str) -> Response:
    return reply(jobs.find(id).report())
