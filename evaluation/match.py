"""One agent against another, over numbered games."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wargym.agents.loading import AgentSource, load_agent
from wargym.envs.core.agent import Agent
from wargym.envs.core.batch import Batch
from wargym.envs.core.errors import InputError
from wargym.envs.core.game import ConfigSource, Game
from wargym.envs.core.lineup import Lineup, seats_in_turn, teammates
from wargym.envs.core.seeds import checked_seed, mixed
from wargym.envs.core.shaping import per_seat
from wargym.envs.core.state import EMPTY_SEAT
from wargym.envs.registry import get_game
from wargym.evaluation.intervals import are_chances, margin, share_of
from wargym.evaluation.workers import HERE, Task, Workers

MAX_GAMES = 10_000_000

# The games in a task. They never depend on the workers, so that even a network rounds the same anywhere.
_QUICK_GAMES, _SLOW_GAMES = 1024, 64

Column = NDArray[Any]
Progress = Callable[[float], None]  # told the share of the work that is done


@dataclass(frozen=True)
class MatchResult:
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
    def has_chances(self) -> bool:
        return are_chances(self.scores)

    @property
    def interval(self) -> tuple[float, float]:
        share = share_of(self.scores)
        return share.low, share.high

    def rows(self) -> Iterator[dict[str, float]]:
        """One for each game."""
        columns = {"number": np.arange(self.games), "seat": self.seats}
        columns |= {"score": self.scores, "reward": self.rewards, **self.statistics}
        columns |= {f"against_{name}": column for name, column in self.against_statistics.items()}
        for row in zip(*(column.tolist() for column in columns.values()), strict=True):
            yield dict(zip(columns, row, strict=True))

    def summary(self) -> dict[str, Any]:
        """Where games end in chances, a win is one that ends above an even chance, and a loss below."""
        low, high = self.interval
        won, lost = (
            (self.scores > 0.5, self.scores < 0.5)
            if self.has_chances
            else (self.scores == 1, self.scores == 0)
        )
        return {
            "games": self.games,
            "score": self.score,
            "low": low,
            "high": high,
            "wins": int(won.sum()),
            "draws": int((~won & ~lost).sum()),
            "losses": int(lost.sum()),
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


@dataclass(frozen=True)
class Fixture:
    """A match to be played. The agent takes its side's seats in turn, unless `seat` fixes one."""

    game: Game
    agent: Agent
    against: Agent
    games: int
    seed: int = 0
    side: str | None = None
    config: ConfigSource = None
    seat: int | None = None
    threads: int = 1

    def __post_init__(self) -> None:
        if not 1 <= self.games <= MAX_GAMES:
            raise InputError(f"the number of games must be between 1 and {MAX_GAMES:,}, not {self.games}")
        if self.seat is not None and not 0 <= self.seat < self.game.seats:
            raise InputError(f"the seats of {self.game.name} are 0 to {self.game.seats - 1}, not {self.seat}")
        seats = self.game.seats_of(self.side)
        if self.side is not None and self.seat not in (None, *seats):
            raise InputError(f"seat {self.seat} is not the {self.side}'s: give a side or a seat")

    def parts(self) -> list[range]:
        quick = Lineup(Batch(self.game, config=self.config), [self.agent, self.against]).all_compiled
        return in_parts(range(self.games), _QUICK_GAMES if quick else _SLOW_GAMES)

    def tasks(self) -> Iterator[Task[MatchResult]]:
        seats = self.game.seats_of(self.side) if self.seat is None else (self.seat,)
        dealer = Dealer(self.game, self.config, self.seed, self.threads)
        work = partial(_play, dealer, [self.agent, self.against], seats)
        return ((work, part) for part in self.parts())


class Dealer:
    """Deals any games of a seed. It carries the config's maps and forces, so a worker reads no file."""

    def __init__(self, game: Game, config: ConfigSource, seed: int, threads: int = 1) -> None:
        self._seed = checked_seed(seed)
        self._pattern = Batch(game, 1, self._seed, config, threads, autoreset=False)

    def deal(self, numbers: range) -> Batch:
        batch = self._pattern.take(np.zeros(len(numbers), int))
        batch.start(mixed(self._seed, numbers))
        return batch


def in_parts(numbers: range, size: int) -> list[range]:
    return [numbers[first : first + size] for first in range(0, len(numbers), size)]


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
    workers: Workers = HERE,
) -> MatchResult:
    """Play games 0 to `games` − 1 of the seed to their ends. The agent takes its side's seats in turn."""
    game = get_game(game)
    ours, theirs = (load_agent(game, source, seed) for source in (agent, against))
    return play_all([Fixture(game, ours, theirs, games, seed, side, config, threads=threads)], workers)[0]


def play_all(
    fixtures: Sequence[Fixture], workers: Workers = HERE, progress: Progress = lambda _: None
) -> list[MatchResult]:
    results = workers.run(task for fixture in fixtures for task in fixture.tasks())
    total, done, matches = sum(fixture.games for fixture in fixtures), 0, []
    for fixture in fixtures:
        parts, end = [], done + fixture.games
        while done < end:
            parts.append(vars(part := next(results)))
            done += part.games
            progress(done / total)
        matches.append(MatchResult(**_joined(parts)))
    return matches


def _play(dealer: Dealer, agents: list[Agent], seats: Sequence[int], numbers: range) -> MatchResult:
    batch = dealer.deal(numbers)
    seat = seats_in_turn(batch, seats, np.array(numbers, np.uint64))
    ours, lineup = teammates(batch, seat), Lineup(batch, agents)
    theirs = ~ours & (batch.team != EMPTY_SEAT)
    lineup.seating[:] = ~ours
    lineup.play(batch.playing())
    measured = {
        name: per_seat(batch.game, measure, batch.state) for name, measure in batch.game.statistics.items()
    }
    rows = np.arange(len(batch))
    return MatchResult(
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


def _joined(parts: list[Any]) -> Any:
    if isinstance(parts[0], dict):
        return {name: _joined([part[name] for part in parts]) for name in parts[0]}
    return np.concatenate(parts)
