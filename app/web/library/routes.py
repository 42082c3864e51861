"""The library's routes. CQB's maps and forces are listed here, and read and edited by the Horde's section."""

from functools import partial
from pkgutil import resolve_name
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Field

from wargym.envs.core.config import FORMAT_VERSION, validate
from wargym.envs.core.errors import InputError
from wargym.envs.core.files import parse_toml
from wargym.envs.core.language import say
from wargym.envs.core.names import on_one_line
from wargym.web import levels
from wargym.web.history import Inches
from wargym.web.horde.files import as_toml
from wargym.web.library import house_rules, tracks
from wargym.web.library.house_rules import RuleSet
from wargym.web.section import (
    Change,
    Contents,
    Form,
    Kind,
    Name,
    Section,
    TheStore,
    Upload,
    attachment,
    reply,
)
from wargym.web.shelves import SHELVES, Shelf
from wargym.web.solo.games import MODULES, host_of
from wargym.web.speech import speaking_of
from wargym.web.store import Document, Json, MissingError, Store

TRACK = "track"

_READ_HERE = {shelf.kind: shelf for shelf in SHELVES if shelf.reader}
_KINDS = (*(shelf.kind for shelf in SHELVES), house_rules.KIND.name, levels.KIND.name)
_GAMES = {shelf.kind: shelf.game for shelf in SHELVES}

FileName = Annotated[str, Query(max_length=200)]

router = APIRouter()


class NamedRules(RuleSet):
    name: Name


class Stroke(Form):
    name: Name
    path: Annotated[list[tuple[Inches, Inches]], Field(min_length=1, max_length=1000)]


class Draft(Form):
    file: tracks.Sketch


class Edit(Change, Draft):
    pass


def _title(name: str) -> str:
    """Of an uploaded file."""
    return on_one_line(name.rpartition(".")[0] or name)[:80] or say("Untitled")


def _entry(store: Store, id: str) -> Document:
    if (document := store.get(id)).kind not in _KINDS:
        raise MissingError(say("This is no longer here. It may have been deleted."))
    return document


def _toml(file: Json) -> str:
    return as_toml({"version": FORMAT_VERSION, **file})


def _checked(shelf: Shelf, file: Json, name: str) -> Json:
    """A file that its game can read, with a name. Errors call it `name`."""
    shelf.refuse_paths(file)
    with speaking_of(host_of(shelf.game).game):
        try:
            resolve_name(f"wargym.envs.{shelf.reader}")(file := {"name": _title(name), **file})
        except InputError as error:
            raise InputError(f"{name}: {str(error).removeprefix(str(file['name']) + ': ')}") from None
    _toml(file)
    return {**file, "name": on_one_line(file["name"])[:80] or _title(name)}


@router.get("/entries")
def entries(store: TheStore) -> Response:
    rows = store.index(*_KINDS)
    return reply(
        [{**row, "game": _GAMES.get(row["kind"]) or store.get(row["id"]).body["game"]} for row in rows]
    )


@router.get("/entries/{id}")
def entry(store: TheStore, id: str) -> Response:
    document = _entry(store, id)
    if document.kind == levels.KIND.name:
        return reply(document.body)
    file = document.body["file"]
    return reply({"revision": document.revision, "file": file, "text": _toml(file)})


@router.get("/entries/{id}/file")
def download(store: TheStore, id: str) -> Response:
    """As the command line reads it."""
    document = _entry(store, id)
    if document.kind == levels.KIND.name:
        return attachment(levels.bot_file(store, id), document.title, ".safetensors")
    return attachment(_toml(document.body["file"]), document.title, ".toml")


@router.post("/bots")
def upload_bot(store: TheStore, upload: Upload, name: FileName = "", game: str | None = None) -> Response:
    return reply({"id": levels.add_bot(store, _title(name), upload, game, source=name)})


@router.post("/shelves/{kind}")
def upload_file(store: TheStore, kind: str, upload: Upload, name: FileName = "") -> Response:
    if kind not in _READ_HERE:
        raise InputError(say("“{key}” is not one of the choices.", key=kind))
    name = name or say("The file")
    file = _checked(_READ_HERE[kind], parse_toml(upload, name), name)
    return reply({"id": store.create(kind, file["name"], {"file": file}).id})


@router.get("/house-rules")
def games_with_house_rules() -> Response:
    return reply([game for game in MODULES if host_of(game).house_rules()])


@router.get("/house-rules/{game}")
def house_rules_of(store: TheStore, game: str) -> Response:
    kept = [each for each in store.all(house_rules.KIND.name) if each.body["game"] == game]
    sets = [{"id": each.id, "name": each.title, "file": each.body["file"]} for each in kept]
    with speaking_of(host_of(game).game):
        return reply({"fields": house_rules.fields(game), "sets": sets})


@router.post("/house-rules")
def keep_house_rules(store: TheStore, rules: NamedRules) -> Response:
    name = rules.name or say("Untitled")
    body = RuleSet(game=rules.game, file=rules.file).checked(name)
    return reply({"id": store.create(house_rules.KIND.name, name, body).id})


@router.post("/house-rules/{game}")
def upload_house_rules(store: TheStore, game: str, upload: Upload, name: FileName = "") -> Response:
    """A config file that sets nothing else."""
    file = parse_toml(upload, name)
    with speaking_of(host_of(game).game):
        file = host_of(game).game.validate_config(file, name).given()
    file.pop("version", None)
    rules = validate(NamedRules, {"game": game, "name": _title(name), "file": file}, name)
    return keep_house_rules(store, rules)


@router.post("/tracks/trace")
def trace(stroke: Stroke) -> Response:
    return reply(tracks.traced(stroke.path, stroke.name).model_dump(exclude_none=True))


@router.post("/tracks/check")
def check_track(draft: Draft) -> Response:
    with speaking_of(host_of(_GAMES[TRACK]).game):
        return reply(tracks.report(draft.file))


@router.post("/tracks")
def keep_track(store: TheStore, draft: Draft) -> Response:
    body = _track_body(draft.file)
    return reply({"id": store.create(TRACK, body["file"]["name"], body).id, "revision": 1})


@router.put("/tracks/{id}")
def save_track(store: TheStore, id: str, edit: Edit) -> Response:
    body = _track_body(edit.file)
    saved = store.save(store.get(id, TRACK).id, edit.revision, title=body["file"]["name"], body=body)
    return reply({"revision": saved.revision})


def _track_body(sketch: tracks.Sketch) -> Json:
    name = on_one_line(sketch.name) or say("Untitled")
    return {"file": sketch.model_dump(mode="json", exclude_none=True) | {"name": name}}


class _Body(Form):
    file: Json


def _admit(shelf: Shelf, body: Json, _steps: list[Json]) -> Contents:
    if shelf.kind == TRACK:
        return _track_body(Draft(**body).file), []
    return {"file": _checked(shelf, _Body(**body).file, say("The file"))}, []


SECTION = Section(
    router,
    [
        levels.KIND,
        house_rules.KIND,
        *(Kind(kind, partial(_admit, shelf)) for kind, shelf in _READ_HERE.items()),
    ],
)
