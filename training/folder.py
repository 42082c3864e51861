"""A run's folder: what it records, and the checkpoint that it resumes from."""

import platform
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Self

from pydantic import BaseModel, Field

from wargym.agents.array_file import Arrays, Card, read_arrays, write_arrays
from wargym.agents.bot_file import Bot, write_bot
from wargym.agents.loading import RUN_BOT
from wargym.envs.core.config import validate
from wargym.envs.core.errors import InputError
from wargym.envs.core.files import read_json, write_atomically
from wargym.envs.core.game import Game
from wargym.envs.registry import get_game
from wargym.training.recipe import Recipe

_RECORD, _CHECKPOINT = "run.json", "checkpoint.safetensors"
_PACKAGES = ("wargym", "numpy", "numba", "gymnasium", "torch", "stable-baselines3", "sb3-contrib")


class RunRecord(Card):
    format: str = "wargym run"
    recipe: Recipe
    versions: dict[str, str]


class CurvePoint(BaseModel):
    steps: int
    minutes: float
    against: str
    games: int
    score: float
    low: float
    high: float


class Checkpoint(Card):
    format: str = "wargym checkpoint"
    steps: int = 0
    minutes: float = 0.0
    curve: list[CurvePoint] = Field(default_factory=list)


def refuse_to_overwrite(path: Path, command: str, record: str) -> None:
    """`record` is the file by which the command would know a folder that it can resume."""
    if path.exists() and not (path.is_dir() and next(path.iterdir(), None) is None):
        resume = f", or go on with: wargym {command} --resume {path}" if (path / record).exists() else ""
        raise InputError(f"{path}: exists, and wargym overwrites nothing. Choose another --out{resume}")


@dataclass(frozen=True)
class RunFolder:
    path: Path
    game: Game
    recipe: Recipe
    copies: Mapping[str, Path] = field(default_factory=dict)  # of the bots that it names, on another machine

    def source_of(self, agent: str) -> str:
        return str(self.copies.get(agent, agent))

    def check_is_free(self) -> None:
        refuse_to_overwrite(self.path, "train", _RECORD)

    def create(self) -> None:
        """Making `checkpoints` claims the folder, which only one process can do."""
        try:
            (self.path / "checkpoints").mkdir(parents=True)
        except OSError as error:
            raise InputError(f"{self.path}: cannot be a run's folder: {error.strerror}") from None
        game, versions = self.game, {name: version(name) for name in _PACKAGES}
        versions["python"] = platform.python_version()
        record = RunRecord(game=game.name, game_version=game.version, recipe=self.recipe, versions=versions)
        write_atomically(self.path / _RECORD, record.model_dump_json(indent=2) + "\n")

    @classmethod
    def open(cls, path: Path) -> Self:
        file = path / _RECORD
        if not file.is_file():
            raise InputError(f"{path}: not a run's folder: it has no {_RECORD}")
        record = validate(RunRecord, read_json(file), file)
        game = get_game(record.game)
        record.check_is_for(game, file)
        return cls(path, game, record.recipe.as_stored(game))

    @property
    def checkpoint_path(self) -> Path:
        return self.path / _CHECKPOINT

    def read_checkpoint(self) -> tuple[Checkpoint, Arrays]:
        """Where the run stands, and the learner's arrays: none before the first checkpoint."""
        if not self.checkpoint_path.exists():
            return Checkpoint(game=self.game.name, game_version=self.game.version), {}
        return read_arrays(self.checkpoint_path, Checkpoint, self.game)

    def write_checkpoint(self, checkpoint: Checkpoint, arrays: Arrays, bot: Bot) -> None:
        write_bot(self.path / RUN_BOT, bot)
        write_arrays(self.checkpoint_path, checkpoint, arrays)

    def keep(self, bot: Bot) -> None:
        write_bot(self.path / "checkpoints" / f"{bot.card.steps:012d}.safetensors", bot)
