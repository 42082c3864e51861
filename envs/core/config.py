"""Validated TOML: finding a file by name or path, and errors that name the file, the key and the cause."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
)
from pydantic_core import ErrorDetails

from wargym import configs
from wargym.envs.core.errors import InputError, fault, unknown
from wargym.envs.core.files import read_toml
from wargym.envs.core.language import say

SHIPPED = Path(configs.__file__).parent
FORMAT_VERSION = 1
_MOST_ERRORS = 8


class Section(BaseModel):
    """A TOML table: unknown keys, NaN and infinity are errors."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, validate_default=True)

    def __setstate__(self, stored: dict[Any, Any]) -> None:
        """A pickle from an earlier version lacks the later keys."""
        super().__setstate__(stored | {"__dict__": vars(type(self).model_construct()) | stored["__dict__"]})


class Document(Section):
    """A whole TOML file."""

    version: int = Field(FORMAT_VERSION, ge=1, description="The version of the file's format.")

    @field_validator("version")
    @classmethod
    def _is_known(cls, version: int) -> int:
        if version > FORMAT_VERSION:
            raise fault(
                "format {version} is newer than this wargym reads ({known}); upgrade",
                version=version,
                known=FORMAT_VERSION,
            )
        return version


class GameConfig(Document):
    """The keys that every game's config has."""

    shaping: dict[str, float] = Field(
        {}, description="Weights of shaping terms: each pays its weight times the term's change."
    )
    refund_shaping: bool = Field(
        False, description="Count every term as 0 once the game ends, which makes shaping potential-based."
    )

    def given(self) -> dict[str, Any]:
        """The keys that were set, as a file would have them."""
        return self.model_dump(mode="json", exclude_unset=True, by_alias=True)

    def stored(self) -> dict[str, Any]:
        """As `given`, for a run or a saved game, which must go on under the rules that it began with."""
        return self.given()

    @classmethod
    def as_stored(cls, keys: Mapping[str, Any]) -> dict[str, Any]:
        """The keys of a stored run or game, with what the release that stored them took for granted."""
        return dict(keys)


class VersionedConfig(GameConfig):
    """The config of a game whose released rules stand beside newer ones."""

    rules: Literal["v0", "v1"] = Field("v1", description="The version of the rules, and of the bots' menu.")

    @property
    def v1(self) -> bool:
        return self.rules != "v0"

    def stored(self) -> dict[str, Any]:
        return self.given() | {"rules": self.rules}

    @classmethod
    def as_stored(cls, keys: Mapping[str, Any]) -> dict[str, Any]:
        return {"rules": "v0", **keys}


Model = TypeVar("Model", bound=BaseModel)


def is_path(source: str) -> bool:
    """Whether `source` is a path rather than the name of something shipped."""
    return any(sign in source for sign in "./\\")


def expanded(source: str | Path) -> Path:
    return Path(os.path.expanduser(source))  # noqa: PTH111 (Path's own raises for an unknown user)


def _anchor(source: object, info: ValidationInfo) -> object:
    if isinstance(source, Path) or (isinstance(source, str) and is_path(source)):
        folder = (info.context or {}).get("folder", Path())
        return str((folder / expanded(source)).absolute())
    return source


Source = Annotated[str, BeforeValidator(_anchor)]
"""A shipped file's name, or a path, which is read from the folder of the file that gives it."""

SourceOrTable = Source | dict[str, Any]
"""A `Source`, or what the file would hold, written in place."""

Readable = str | Path | Mapping[str, Any]

ONE_OR_MANY = BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value])
"""Lets a list of one be written without its brackets."""


def label_of(source: Readable, folder: str, kind: str) -> object:
    """What errors call a source: its path, or the name that a table gives itself."""
    return (source.get("name") or kind) if isinstance(source, Mapping) else find_file(source, folder, kind)


def shipped_names(folder: str) -> list[str]:
    """The names of the shipped files in a folder of `configs`, such as "chariot/tracks"."""
    return sorted(path.stem for path in (SHIPPED / folder).glob("*.toml"))


def find_file(source: str | Path, folder: str, kind: str) -> Path:
    """The user's file if `source` is a path, otherwise the shipped file of that name."""
    if isinstance(source, Path) or is_path(source):
        return expanded(source)
    names = shipped_names(folder)
    if source not in names:
        raise fault("{cause} Or give the path of a .toml file.", cause=unknown(kind, source, names))
    return SHIPPED / folder / f"{source}.toml"


def load_document(model: type[Model], source: Readable, folder: str, kind: str) -> Model:
    """Find, read and validate a file."""
    data = source if isinstance(source, Mapping) else read_toml(find_file(source, folder, kind))
    return validate(model, data, label_of(source, folder, kind))


def validate(model: type[Model], data: Mapping[str, Any], source: object) -> Model:
    """Validate `data`, which came from `source`: a file's path, or words for where it was typed."""
    context = {"folder": source.parent} if isinstance(source, Path) else {}
    try:
        return model.model_validate(data, context=context)
    except ValidationError as failure:
        errors = failure.errors()
    # A misspelt key also shows as a missing one: tell the cause first.
    errors.sort(key=lambda error: error["type"] != "extra_forbidden")
    lines = dict.fromkeys(f"{source}: {_explain(model, data, error)}" for error in errors)
    raise InputError("\n".join(list(lines)[:_MOST_ERRORS]))


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`base` with `changes` laid over it, table by table."""
    merged = dict(base)
    for key, value in changes.items():
        old = merged.get(key)
        merged[key] = merge(old, value) if isinstance(old, Mapping) and isinstance(value, Mapping) else value
    return merged


def _explain(model: type[BaseModel], data: Mapping[str, Any], error: ErrorDetails) -> str:
    steps = error["loc"]
    if error["type"] == "extra_forbidden":
        place, cause = _place(data, steps[:-1]), unknown("key", str(steps[-1]), _keys_at(model, steps[:-1]))
    elif error["type"] == "missing":
        place, cause = _place(data, steps[:-1]), say("{key!r} is missing", key=steps[-1])
    elif error["type"] == "value_error":
        place, cause = _place(data, steps), error["msg"].removeprefix("Value error, ")
    else:
        place = _place(data, steps)
        cause = say("{wanted}, not {given}", wanted=wanted_by(error), given=repr(error["input"])[:60])
    return f"{place}: {cause}" if place else cause


def wanted_by(error: ErrorDetails) -> str:
    """What pydantic asks of a value, in the reader's language. A catalogue has its errors by their type."""
    wanted = say(error["type"], **error.get("ctx", {}))
    if wanted == error["type"]:
        return error["msg"][0].lower() + error["msg"][1:]
    return wanted.replace("' or '", f"'{say(' or ')}'")  # between the last two choices


def _place(data: Any, steps: Sequence[str | int]) -> str:
    """A key path as the user wrote it, entries counted from 1, without pydantic's labels for unions."""
    place = ""
    for step in steps:
        if isinstance(data, Mapping) and step in data:
            place, data = f"{place}.{step}", data[step]
        elif isinstance(data, list | tuple) and isinstance(step, int) and step < len(data):
            place, data = f"{place}[{step + 1}]", data[step]
    return place.removeprefix(".")


def _keys_at(model: type[BaseModel], steps: Sequence[str | int]) -> list[str]:
    models = [model]
    for step in steps:
        fields = [field for owner in models for key, field in _fields(owner).items() if key == step]
        models = [inner for field in fields for inner in _models_in(field.annotation)] or models
    return [key for owner in models for key in _fields(owner)]


def _fields(model: type[BaseModel]) -> dict[str, Any]:
    return {field.alias or name: field for name, field in model.model_fields.items()}


def _models_in(annotation: object) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
