"""Maps, bands and Hordes as JSON, read by the same loaders as the files that players type."""

import math
from typing import Literal

import tomli_w
from pydantic import ValidationError

from wargym.envs.core.config import Document, validate
from wargym.envs.core.errors import InputError
from wargym.envs.core.files import parse_toml
from wargym.envs.core.language import say
from wargym.envs.cqb.files.forces.force import Force, parse_force
from wargym.envs.cqb.files.forces.schema import BandFile, HordeFile
from wargym.envs.cqb.files.maps.schema import MapFile
from wargym.envs.cqb.game import GAME
from wargym.web.speech import speaking_of
from wargym.web.store import Json

Sort = Literal["map", "band", "horde"]

_SCHEMAS: dict[Sort, type[Document]] = {"map": MapFile, "band": BandFile, "horde": HordeFile}


def as_toml(file: Json) -> str:
    try:
        return tomli_w.dumps(file, multiline_strings=True).encode().decode()
    except (TypeError, ValueError, RecursionError):
        raise InputError(say("A value is missing, or is not plain text or a number.")) from None


def checked(sort: Sort, file: Json, name: str) -> Json:
    """A well-formed file with a name, which need not be playable yet. A force may have slips."""
    if slips_in(sort, file):
        named = {**file, "name": file.get("name") or name}
    else:
        with speaking_of(GAME):
            model = validate(_SCHEMAS[sort], file, name)
        tidy = model.model_dump(mode="json", exclude_none=True) if sort == "map" else file
        named = {**tidy, "name": model.model_dump(include={"name"})["name"] or name}
    as_toml(named)
    return named


def slips_in(sort: Sort, file: Json) -> list[tuple[int | str, ...]]:
    """The places of bad values, if they all lie inside a force's entries, where its form can show them."""
    try:
        _SCHEMAS[sort].model_validate(file)
    except ValidationError as error:
        places = [fault["loc"] for fault in error.errors()]
        depths = {"standard": 2, "models": 3, "elites": 3, "units": 3, "kit": 3}
        if sort != "map" and all(
            place and len(place) >= depths.get(str(place[0]), math.inf) for place in places
        ):
            return places
    return []


def read_upload(sort: Sort, upload: bytes, name: str) -> tuple[Json, list[str]]:
    """One of our TOML files or a list builder's export, and the warnings of its reading."""
    title = name.rpartition(".")[0] or name
    if sort == "map":
        return checked(sort, parse_toml(upload, name), title), []
    force = parse_force(upload, name, sort)
    return checked(sort, dict(force.document), title), notes_on(force)


def notes_on(force: Force) -> list[str]:
    """Its warnings, less the advice on editing a file: the page has a form for that."""
    return [warning for warning in force.warnings if "stand_in" not in warning]
