"""The benchmark to cite: its tasks, and an agent's score on their test splits."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any

from wargym.agents.loading import AgentSource, load_agent
from wargym.envs.core.config import SHIPPED, Document, Section, validate
from wargym.envs.core.errors import InputError, check_known
from wargym.envs.core.files import read_toml
from wargym.envs.core.game import Game
from wargym.envs.registry import get_game
from wargym.evaluation.intervals import share_of
from wargym.evaluation.match import Fixture, Progress, play_all
from wargym.evaluation.reports.report import Bars, Report, Row, Table
from wargym.evaluation.versions import WARGYM_VERSION, agent_version
from wargym.evaluation.workers import Workers

TEST_SEED = 0  # training draws its seeds from 2³² up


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

    def load_game(self) -> Game:
        game = get_game(self.game)
        if game.version != self.game_version:
            raise InputError(f"the benchmark is for {game.name} v{self.game_version}, not v{game.version}")
        return game

    def fixture(self, agent: AgentSource, games: int | None = None, *, trust: bool = False) -> Fixture:
        """The test, or its first `games` games."""
        game = self.load_game()
        ours, theirs = (load_agent(game, each, TEST_SEED, trust=trust) for each in (agent, self.against))
        return Fixture(game, ours, theirs, games or self.games, TEST_SEED, self.side, self.test)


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
                f"{name}/{agent}": agent_version(games[name], agent, task.test["rules"])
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
        rows: list[Row] = [
            {"task": name, "agent": agent, "games": match.games, "score": share_of(match.scores)}
            for (name, agent), match in zip(entries, matches, strict=True)
        ]
        note = "The share of the wins on the test split, with 95% intervals."
        table = Table("scores", "Scores", rows, note, Bars("score"))
        return Report(f"The benchmark {self.name}", self.facts(tasks, agents), [table])


def load_suite() -> Suite:
    path = SHIPPED / "benchmark.toml"
    return validate(Suite, read_toml(path), path)
