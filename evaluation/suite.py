"""The benchmark to cite: its tasks, and an agent's score on their test splits."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wargym.agents.loading import AgentSource, load_agent
from wargym.envs.core.config import SHIPPED, Document, Section, validate
from wargym.envs.core.errors import InputError, check_known
from wargym.envs.core.files import read_toml
from wargym.envs.core.game import Game
from wargym.envs.registry import get_game
from wargym.evaluation.intervals import Estimate, share_of
from wargym.evaluation.match import Fixture, Progress, play_all
from wargym.evaluation.reports.report import Bars, Report, Row, Table
from wargym.evaluation.versions import WARGYM_VERSION, agent_version
from wargym.evaluation.workers import Workers

TEST_SEED = 0  # of wargym5-v0
SUITES = {"wargym5-v0": "benchmark.toml", "wargym5-v1": "benchmark-v1.toml"}
_RESAMPLES = 1000


class Task(Section):
    game: str
    game_version: int
    side: str | None = None
    against: str
    steps: int  # the budget, in the learner's decisions
    games: int  # of the final test
    train: dict[str, Any]  # the game's config for each split
    test: dict[str, Any]
    rewards: dict[str, Any]  # the baseline's shaping; any other may be used
    seed: int = TEST_SEED  # of the test
    anchors: tuple[float, float] | None = None  # the frozen shares of the wins that count as 0 and as 1

    def load_game(self) -> Game:
        game = get_game(self.game)
        if game.version != self.game_version:
            raise InputError(f"the benchmark is for {game.name} v{self.game_version}, not v{game.version}")
        return game

    def fixture(self, agent: AgentSource, games: int | None = None, *, trust: bool = False) -> Fixture:
        """The test, or its first `games` games."""
        game = self.load_game()
        ours, theirs = (load_agent(game, each, self.seed, trust=trust) for each in (agent, self.against))
        return Fixture(game, ours, theirs, games or self.games, self.seed, self.side, self.test)

    def scaled(self, share: Any) -> Any:
        low, high = self.anchors or (0.0, 1.0)
        return (share - low) / (high - low)

    def scaled_column(self, share: Estimate) -> Row:
        if not self.anchors:
            return {}
        return {"scaled": Estimate(*map(self.scaled, (share.mean, share.low, share.high)))}


def aggregate(results: Sequence[tuple[Task, NDArray[Any]]]) -> Estimate:
    """The mean scaled score, from each task's (runs, games) shares of the wins. Both are resampled."""
    random, means = np.random.default_rng(0), np.zeros(_RESAMPLES)
    for task, scores in results:
        for index in range(_RESAMPLES):
            runs, games = (random.integers(size, size=size) for size in scores.shape)
            means[index] += task.scaled(scores[runs][:, games].mean()) / len(results)
    mean = np.mean([task.scaled(scores.mean()) for task, scores in results])
    return Estimate(float(mean), *np.quantile(means, [0.025, 0.975]).tolist())


def aggregate_table(results: Mapping[str, Sequence[tuple[Task, NDArray[Any]]]]) -> list[Table]:
    """A row for each agent, if the tasks have anchors."""
    rows: list[Row] = [
        {"agent": agent, "tasks": len(own), "score": aggregate(own)}
        for agent, own in results.items()
        if all(task.anchors for task, _ in own)
    ]
    note = "The mean over the tasks, from 0 at random to 1 at champion, with a 95% bootstrap interval."
    return [Table("aggregate", "Aggregate", rows, note, Bars("score"))] if rows else []


class Suite(Document):
    name: str
    curve_points: int
    curve_games: int
    baseline: dict[str, Any]  # a training recipe
    tasks: dict[str, Task]

    def choose(self, names: Iterable[str] = ()) -> dict[str, Task]:
        """Those tasks, or all."""
        for name in (names := list(names)):
            check_known("task", name, self.tasks)
        return {name: self.tasks[name] for name in names or self.tasks}

    def facts(self, tasks: Mapping[str, Task], agents: Iterable[str] = ()) -> dict[str, Any]:
        games, agents = {name: task.load_game() for name, task in tasks.items()}, list(agents)
        return {
            "suite_version": self.name,
            "wargym_version": WARGYM_VERSION,
            "game_versions": {game.name: game.version for game in games.values()},
            "agent_versions": {
                f"{name}/{agent}": agent_version(games[name], agent, task.test.get("rules"))
                for name, task in tasks.items()
                for agent in (task.against, *agents)
            },
        }

    def score(
        self,
        tasks: Mapping[str, Task],
        agents: Sequence[str],
        workers: Workers,
        progress: Progress,
        *,
        trust: bool,
    ) -> Report:
        entries = list(product(tasks, agents))
        matches = play_all(
            [tasks[name].fixture(agent, trust=trust) for name, agent in entries], workers, progress
        )
        rows: list[Row] = []
        results: dict[str, list[tuple[Task, NDArray[Any]]]] = {agent: [] for agent in agents}
        for (name, agent), match in zip(entries, matches, strict=True):
            row = {
                "task": name,
                "agent": agent,
                "games": match.games,
                "score": (share := share_of(match.scores)),
            }
            rows.append(row | tasks[name].scaled_column(share))
            results[agent].append((tasks[name], match.scores[None]))
        note = "The share of the wins on the test split, with 95% intervals."
        table = Table("scores", "Scores", rows, note, Bars("score"))
        return Report(
            f"The benchmark {self.name}", self.facts(tasks, agents), [table, *aggregate_table(results)]
        )


def load_suite(name: str = "wargym5-v0") -> Suite:
    check_known("benchmark", name, SUITES)
    path = SHIPPED / SUITES[name]
    return validate(Suite, read_toml(path), path)
