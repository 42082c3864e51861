"""What every study is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from wargym.envs.core.config import GameConfig
from wargym.envs.core.errors import InputError
from wargym.envs.core.game import Game
from wargym.evaluation.match import MAX_GAMES, Progress
from wargym.evaluation.reports.report import Report
from wargym.evaluation.workers import Workers


@dataclass(frozen=True)
class Terms:
    """What a user lays over a study's own choices."""

    games: int | None = None
    seed: int = 0
    agents: Sequence[str] = ()
    against: str | None = None
    config: str | None = None
    changes: Mapping[str, Any] = field(default_factory=dict)  # to that config
    trust: bool = False

    def __post_init__(self) -> None:
        if self.games is not None and not 2 <= self.games <= MAX_GAMES:
            raise InputError(f"a study plays 2 to {MAX_GAMES:,} games of each case, not {self.games}")

    def rules(self, game: Game) -> GameConfig:
        return game.changed_config(game.load_config(self.config), self.changes, "--set")


class Study(Protocol):
    game: Game
    agents: list[str]  # all that it loads

    def run(self, workers: Workers, progress: Progress) -> Report: ...
