"""What a group keeps from one evening to the next: its maps, bands and Hordes, and its last choices."""

import json
import secrets
from functools import lru_cache
from itertools import groupby
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import Field

from wargym.envs.core.config import SHIPPED, shipped_names
from wargym.envs.core.errors import InputError
from wargym.envs.core.files import read_toml
from wargym.envs.core.language import language, say
from wargym.envs.cqb.files.forces.catalogue import armoury, factions
from wargym.envs.cqb.files.forces.force import Kind as ForceKind
from wargym.envs.cqb.files.forces.force import read_force
from wargym.envs.cqb.files.forces.names import translated, translations
from wargym.envs.cqb.files.forces.report import describe
from wargym.envs.cqb.files.maps.checks import COMMON_RADIUS, Walks, walk_to
from wargym.envs.cqb.files.maps.generator import generate
from wargym.envs.cqb.files.maps.load import read_map
from wargym.envs.cqb.files.maps.schema import FLOOR
from wargym.envs.cqb.game import GAME
from wargym.envs.ground.layout import LONG_SIDE
from wargym.web.horde import photos
from wargym.web.horde.files import Sort, as_toml, checked, notes_on, read_upload, slips_in
from wargym.web.horde.scenario import Choices, Scenario, levels_in
from wargym.web.section import Change, Contents, Form, Kind, Name, TheStore, Upload, reply
from wargym.web.speech import speaking_of
from wargym.web.store import Document, Json, MissingError, Store

SORTS: tuple[Sort, ...] = ("map", "band", "horde")

_CHOICES = "horde-choices"
_Side = Annotated[int, Field(ge=12, le=LONG_SIDE)]

router = APIRouter()


class Kept(Form):
    """The body of a stored map, band or Horde."""

    file: Json
    photo: str | None = None


class Origin(Form):
    """What a new one starts from. A map with neither is a random dungeon."""

    copy_of: Name | None = None
    size: tuple[_Side, _Side] | None = None
    name: Name | None = None


class Edit(Change):
    file: Json


class Draft(Form):
    file: Json


class NewChoices(Change):
    choices: Choices


def _kind(sort: Sort) -> str:
    return f"horde-{sort}"


def _shipped(sort: Sort) -> list[str]:
    return shipped_names(f"cqb/{sort}s")


def kept(store: Store, sort: Sort, ref: str) -> Kept:
    if ref in _shipped(sort):
        file = checked(sort, read_toml(SHIPPED / f"cqb/{sort}s/{ref}.toml"), ref)
        return Kept(file=file | {"name": say(file["name"])})
    return Kept(**store.get(ref, _kind(sort)).body)


def scenario_of(store: Store, choices: Choices) -> Scenario:
    return Scenario(
        map=kept(store, "map", choices.map).file,
        bands=[kept(store, "band", band).file for band in choices.bands],
        horde=kept(store, "horde", choices.horde).file,
        leftovers_act=choices.leftovers_act,
        rules="v1",
        house_rules=choices.house_rules,
    )


def _choices(store: Store) -> Document:
    rows = store.index(_CHOICES)
    return store.get(rows[0]["id"]) if rows else store.create(_CHOICES, "", Choices().model_dump())


def _keep(store: Store, sort: Sort, body: Kept, **more: Any) -> Response:
    return reply({"id": store.create(_kind(sort), body.file["name"], body.model_dump()).id, **more})


def _summary(store: Store, sort: Sort, ref: str) -> Json:
    file = kept(store, sort, ref).file
    summary = {"ref": ref, "name": file["name"], "own": ref not in _shipped(sort)}
    return summary | ({"file": file} if sort == "map" else _force_report(sort, file))


def _force_report(kind: ForceKind, file: Json) -> Json:
    return _remembered_report(kind, json.dumps(file), language())


@lru_cache(maxsize=128)
def _remembered_report(kind: ForceKind, text: str, code: str) -> Json:
    try:
        with speaking_of(GAME, code):
            force = read_force(json.loads(text), kind)
    except InputError as error:
        return {"error": str(error)}
    report = describe(force)
    units = [
        (translated(name), len(list(alike))) for name, alike in groupby(m.unit_name for m in force.models)
    ]
    return report | {"units": units, "warnings": notes_on(force)}


def _map_report(file: Json) -> Json:
    try:
        with speaking_of(GAME):
            drawn, faults = read_map(file, None, COMMON_RADIUS)
    except InputError as error:
        return {"error": str(error).removeprefix(f"{file['name']}: ")}
    walks = Walks(drawn)
    on_foot = [
        (letter, *spot, min(walk_to(drawn, walks, band, spot) for band in range(drawn.bands)))
        for letter, spot in drawn.lettered_crates()
    ]
    return {"warnings": faults, "crates": on_foot}


@router.get("/library")
def library(store: TheStore) -> Response:
    choices = _choices(store)
    refs = {sort: [*(row["id"] for row in store.index(_kind(sort))), *_shipped(sort)] for sort in SORTS}
    shelves = {sort: [_summary(store, sort, ref) for ref in refs[sort]] for sort in SORTS}
    chosen, usual = Choices(**choices.body), Choices()
    chosen.map = chosen.map if chosen.map in refs["map"] else usual.map
    chosen.horde = chosen.horde if chosen.horde in refs["horde"] else usual.horde
    chosen.bands = [band for band in chosen.bands if band in refs["band"]] or usual.bands
    offered = levels_in(store)
    chosen.level = chosen.level if chosen.level in offered["levels"] else usual.level
    return reply({**shelves, **offered, "choices": chosen, "revision": choices.revision})


@router.put("/choices")
def choose(store: TheStore, change: NewChoices) -> Response:
    saved = store.save(_choices(store).id, change.revision, body=change.choices.model_dump())
    return reply({"revision": saved.revision})


@router.get("/catalogue")
def catalogue() -> Response:
    """What the forms offer."""
    sellers = [
        {
            "name": faction.name,
            "sells": faction.sells,
            "units": {name: list(unit.options) for name, unit in faction.units.items()},
        }
        for faction in factions()
    ]
    kit = {name: item.cost for name, item in armoury().items()}
    return reply({"factions": sellers, "kit": kit, "words": translations()})


@router.post("/library/{sort}")
def create(store: TheStore, sort: Sort, origin: Origin) -> Response:
    if origin.copy_of is not None:
        body = kept(store, sort, origin.copy_of)
    elif sort != "map":
        body = Kept(file=_beginnings(store, sort))
    elif origin.size:
        body = Kept(file={"grid": "\n".join([FLOOR * origin.size[0]] * origin.size[1])})
    else:
        body = Kept(file=generate(secrets.randbelow(10_000)).model_dump(mode="json"))
    name = origin.name or body.file.get("name") or say("Untitled")
    body.file = checked(sort, {**body.file, "name": name}, name)
    return _keep(store, sort, body)


def _beginnings(store: Store, kind: ForceKind) -> Json:
    """A leader with no kit, or standard models with no elites."""
    if kind == "horde":
        return {"standard": kept(store, kind, Choices().horde).file["standard"]}
    return {"models": [{"unit": kept(store, kind, Choices().bands[0]).file["models"][0]["unit"]}]}


@router.post("/library/{sort}/import")
def import_file(
    store: TheStore, sort: Sort, upload: Upload, name: Annotated[str, Query(max_length=200)] = ""
) -> Response:
    """`name` is only ever shown: what the file holds decides how it is read."""
    with speaking_of(GAME):
        file, notes = read_upload(sort, upload, name.strip() or say("Untitled"))
    return _keep(store, sort, Kept(file=file), warnings=notes)


@router.post("/library/{sort}/check")
def check(sort: Sort, draft: Draft) -> Response:
    file = checked(sort, draft.file, say("Untitled"))
    return reply(
        _map_report(file) if sort == "map" else _force_report(sort, file) | {"places": slips_in(sort, file)}
    )


@router.get("/library/{sort}/{id}")
def read(store: TheStore, sort: Sort, id: str) -> Response:
    document = store.get(id, _kind(sort))
    body = Kept(**document.body)
    return reply({"revision": document.revision, "file": body.file, "photo": body.photo is not None})


@router.put("/library/{sort}/{id}")
def save(store: TheStore, sort: Sort, id: str, edit: Edit) -> Response:
    document = store.get(id, _kind(sort))
    file = checked(sort, edit.file, document.title)
    saved = store.save(id, edit.revision, title=file["name"], body={**document.body, "file": file})
    return reply({"revision": saved.revision})


@router.get("/library/{sort}/{id}/toml")
def download(store: TheStore, sort: Sort, id: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{sort}.toml"'}
    return Response(as_toml(kept(store, sort, id).file), media_type="application/toml", headers=headers)


@router.put("/photos/{id}")
def set_photo(store: TheStore, id: str, revision: int, upload: Upload) -> Response:
    """An empty upload takes a map's photo away."""
    body = {**store.get(id, _kind("map")).body, "photo": photos.as_stored(upload) if upload else None}
    return reply({"revision": store.save(id, revision, body=body).revision})


@router.get("/photos/{id}")
def photo(store: TheStore, id: str) -> Response:
    """That of a map, or of an evening."""
    if not isinstance(stored := store.get(id).body.get("photo"), str):
        raise MissingError(say("This is no longer here. It may have been deleted."))
    return Response(photos.as_jpeg(stored), media_type="image/jpeg")


def _admitting(sort: Sort) -> Kind:
    def admit(body: Json, _steps: list[Json]) -> Contents:
        given = Kept(**body)
        given.file = checked(sort, given.file, say("Untitled"))
        given.photo = given.photo and photos.as_stored(photos.as_jpeg(given.photo))
        return given.model_dump(), []

    return Kind(_kind(sort), admit)


KINDS = [*map(_admitting, SORTS), Kind(_CHOICES, lambda body, _steps: (Choices(**body).model_dump(), []))]
