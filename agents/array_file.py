"""Arrays with a JSON card, in safetensors: the form of bots and checkpoints. Reading one never runs code."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from pydantic import ConfigDict

from wargym.envs.core.config import Document, validate
from wargym.envs.core.errors import InputError, fault
from wargym.envs.core.files import read_bytes, write_atomically
from wargym.envs.core.game import Game
from wargym.envs.core.language import say

SIZE_LIMIT = 256 << 20

Arrays = Mapping[str, NDArray[Any]]


class Card(Document):
    """What a stored file says of itself."""

    model_config = ConfigDict(extra="ignore")  # a later release may add notes

    format: str
    game: str
    game_version: int

    def check_is_for(self, game: Game, source: object) -> None:
        if (self.game, self.game_version) != (game.name, game.version):
            raise fault(
                "{source}: made for {made_for} v{made_version}, not for {game} v{version}",
                source=source,
                made_for=self.game,
                made_version=self.game_version,
                game=game.name,
                version=game.version,
            )


AnyCard = TypeVar("AnyCard", bound=Card)


def write_arrays(path: Path, card: Card, arrays: Arrays) -> None:
    arrays = {name: np.array(array, order="C") for name, array in arrays.items()}
    metadata = {"wargym": card.model_dump_json(), "sha256": _checksum(arrays)}
    write_atomically(path, safetensors.numpy.save(arrays, metadata))


def read_arrays(path: Path, kind: type[AnyCard], game: Game) -> tuple[AnyCard, Arrays]:
    read_bytes(path, SIZE_LIMIT)  # refuses a missing or oversized file in the usual words
    expected = kind.model_fields["format"].default
    try:
        with safetensors.safe_open(path, "numpy") as file:
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (not a dict)
            metadata = file.metadata()
        fields, checksum = json.loads(metadata["wargym"]), metadata["sha256"]
        found = fields["format"]
    except (safetensors.SafetensorError, AttributeError, KeyError, TypeError, ValueError, RecursionError):
        raise fault("{path}: damaged, or not a {expected} file", path=path, expected=expected) from None
    if found != expected:
        raise fault(
            "{path}: a {found} file, not a {expected} file", path=path, found=found, expected=expected
        )
    card = validate(kind, fields, path)
    card.check_is_for(game, path)
    if checksum != _checksum(arrays):
        raise InputError(say("{name}: damaged: its arrays do not match their checksum", name=path))
    return card, arrays


def check_shapes(arrays: Arrays, shapes: Mapping[str, tuple[int, ...]], source: object) -> None:
    """A lenient load could load nothing and report success."""
    for name in sorted({*arrays, *shapes}):
        found = arrays[name].shape if name in arrays else "nothing"
        if found != shapes.get(name):
            raise fault(
                "{source}: array {name!r} should be {shape}, not {found}",
                source=source,
                name=name,
                shape=shapes.get(name, "absent"),
                found=found,
            )
        if not np.isfinite(arrays[name]).all():
            raise fault("{source}: array {name!r} holds NaN or infinity", source=source, name=name)


def _checksum(arrays: Arrays) -> str:
    return hashlib.sha256(b"".join(arrays[name].tobytes() for name in sorted(arrays))).hexdigest()
