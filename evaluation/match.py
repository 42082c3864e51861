"""One agent against another, over numbered games."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wargym.agents.loading import AgentSource, load_agent
from wargym.envs.core.agent import Agent
from wargym.envs.core.batch import Batch
from wargym.envs.core.errors import InputError
from wargym.envs.core.game import ConfigSource, Game
from wargym.envs.core.lineup import Lineup, seats_in_turn, teammates
from wargym.envs.core.shaping import per_seat
from wargym.envs.core.state import EMPTY_SEAT
from wargym.envs.registry import get_game
from wargym.evaluation.intervals import margin, wilson

MAX_GAMES = 10_000_000
_GAMES_AT_ONCE = 1024

Column = NDArray[Any]


@dataclass(frozen=True)
class Match:
    """One entry for each game. Statistics are means over the agent's seats, and over all the others."""

    seats: Column
    scores: Column  # the agent's share of the win
    rewards: Column
    statistics: dict[str, Column]
    against_statistics: dict[str, Column]

    @property
    def games(self) -> int:
        return len(self.scores)

    @property
    def score(self) -> float:
        return float(self.scores.mean())

    @property
    def interval(self) -> tuple[float, float]:
        return wilson(self.score, self.games)

    def summary(self) -> dict[str, Any]:
        low, high = self.interval
        return {
            "games": self.games,
            "score": self.score,
            "low": low,
            "high": high,
            "wins": int((self.scores == 1).sum()),
            "draws": int(((self.scores > 0) & (self.scores < 1)).sum()),
            "losses": int((self.scores == 0).sum()),
            "reward": float(self.rewards.mean()),
            "reward_margin": margin(self.rewards),
            "statistics": {name: float(column.mean()) for name, column in self.statistics.items()},
            "against_statistics": {
                name: float(column.mean()) for name, column in self.against_statistics.items()
            },
        }

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.score:.1%} of {self.games:,} games (95% interval {low:.1%} to {high:.1%})"


def evaluate(
    game: str | Game,
    agent: AgentSource,
    against: AgentSource = "scripted",
    games: int = 1000,
    seed: int = 0,
    *,
    side: str | None = None,
    config: ConfigSource = None,
    threads: int = 1,
    progress: Callable[[int], None] | None = None,
) -> Match:
    """Play games 0 to `games` − 1 of the seed to their ends. The agent takes its side's seats in turn."""
    if not 1 <= games <= MAX_GAMES:
        raise InputError(f"the number of games must be between 1 and {MAX_GAMES:,}, not {games}")
    game = get_game(game)
    agents = [load_agent(game, source, seed) for source in (agent, against)]
    seats, config, parts = game.seats_of(side), game.load_config(config), []
    for first in range(0, games, _GAMES_AT_ONCE):
        count = min(_GAMES_AT_ONCE, games - first)
        batch = Batch(game, count, seed, config, threads, autoreset=False, first_game=first)
        parts.append(
            _play(
                batch, agents, seats_in_turn(batch, seats, np.arange(first, first + count, dtype=np.uint64))
            )
        )
        if progress:
            progress(first + count)
    return _joined(parts)


def _play(batch: Batch, agents: list[Agent], seat: NDArray[np.int64]) -> Match:
    ours, lineup = teammates(batch, seat), Lineup(batch, agents)
    theirs = ~ours & (batch.team != EMPTY_SEAT)
    lineup.seating[:] = ~ours
    lineup.play(batch.playing())
    measured = {
        name: per_seat(batch.game, measure, batch.state) for name, measure in batch.game.statistics.items()
    }
    rows = np.arange(len(batch))
    return Match(
        seat,
        batch.state["outcome"][rows, seat].astype(float),
        batch.state["result"][rows, seat].astype(float),
        {name: values.mean(axis=1, where=ours, dtype=float) for name, values in measured.items()},
        {
            name: values.mean(axis=1, where=theirs, dtype=float)
            for name, values in measured.items()
            if theirs.any()
        },
    )


def _joined(parts: list[Match]) -> Match:
    def join(columns: list[Any]) -> Any:
        if isinstance(columns[0], dict):
            return {name: join([column[name] for column in columns]) for name in columns[0]}
        return np.concatenate(columns)

    return Match(**join([vars(part) for part in parts]))
