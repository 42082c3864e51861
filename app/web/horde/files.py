"""Maps, bands and Hordes as JSON, read by the same loaders as the files that players type."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import tomli_w

from wargym.envs.core.config import Document, validate
from wargym.envs.core.errors import InputError
from wargym.envs.core.files import decode_text, read_toml
from wargym.envs.core.language import say
from wargym.envs.cqb.files.forces.force import Force, Kind, read_force
from wargym.envs.cqb.files.forces.schema import BandFile, HordeFile
from wargym.envs.cqb.files.maps.schema import MapFile
from wargym.web.store import Json

Sort = Literal["map", "band", "horde"]

_SCHEMAS: dict[Sort, type[Document]] = {"map": MapFile, "band": BandFile, "horde": HordeFile}
_PREFIX = "wargym-horde-"

warnings.filterwarnings("ignore", f".*{_PREFIX}")  # the page shows what the loaders warn of


class Scratch:
    """A folder whose paths are kept out of what players read."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._names = folder, dict[Path, str]()

    def write(self, name: str, data: bytes, suffix: str = ".toml") -> Path:
        path = self._folder / f"{len(self._names)}{suffix}"
        path.write_bytes(data)
        self._names[path] = name
        return path

    def save(self, file: Json) -> Path:
        return self.write(str(file.get("name", "")), as_toml(file).encode())

    def without_paths(self, text: str) -> str:
        for path, name in self._names.items():
            text = text.replace(str(path), name)
        return text


@contextmanager
def scratch() -> Iterator[Scratch]:
    with TemporaryDirectory(prefix=_PREFIX) as folder:
        files = Scratch(Path(folder))
        try:
            yield files
        except InputError as error:
            raise InputError(files.without_paths(str(error))) from None


def as_toml(file: Json) -> str:
    try:
        return tomli_w.dumps(file, multiline_strings=True).encode().decode()
    except (TypeError, ValueError, RecursionError):
        raise InputError(say("A value is missing, or is not plain text or a number.")) from None


def checked(sort: Sort, file: Json, name: str) -> Json:
    """A well-formed file with a name, which need not be playable yet."""
    model = validate(_SCHEMAS[sort], file, name)
    tidy = model.model_dump(mode="json", exclude_none=True) if sort == "map" else file
    named = {**tidy, "name": model.model_dump(include={"name"})["name"] or name}
    as_toml(named)
    return named


def force_of(kind: Kind, file: Json) -> Force:
    with scratch() as files:
        return read_force(files.save(file), kind)


def read_upload(sort: Sort, upload: bytes, name: str) -> tuple[Json, list[str]]:
    """One of our TOML files or a list builder's export, and the warnings of its reading."""
    title = name.rpartition(".")[0] or name
    is_export = upload.startswith(b"PK") or decode_text(upload, name).lstrip("\ufeff \t\n")[:1] in ("{", "<")
    with scratch() as files:
        if sort == "map":
            return checked(sort, read_toml(files.write(name, upload)), title), []
        force = read_force(files.write(name, upload, ".json" if is_export else ".toml"), sort)
        return checked(sort, dict(force.document), title), notes_on(force)


def notes_on(force: Force) -> list[str]:
    """Its warnings, less the advice on editing a file: the page has a form for that."""
    return [warning for warning in force.warnings if "stand_in" not in warning]
