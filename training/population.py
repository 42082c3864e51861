"""Whom a learner meets: named agents, its old selves, its exploiters, and itself."""

from collections.abc import Sequence

import numpy as np

from wargym.agents.array_file import Arrays
from wargym.agents.network import Weights
from wargym.envs.core.agent import Agent
from wargym.training.rollouts import Games
from wargym.training.run import Run
from wargym.training.sparring import Opening
from wargym.training.student import Student
from wargym.training.torch_state import load_weights, under

STAGES = 10  # an old self is kept at each tenth of the budget
_MEMORY = 0.9  # of old results, from one rollout to the next


class Population:
    def __init__(self, run: Run, student: Student, random: np.random.Generator) -> None:
        self._run, self._student, self._mix = run, student, run.recipe.selfplay.opponents
        self.teacher = run.load_agent(run.recipe.selfplay.cloning.teacher)
        names = [*self._mix.openers, *self._mix.named]
        self._named = [*map(run.load_agent, names), self.teacher]  # who stands in for old selves
        self._kept: list[Weights] = []
        self._old: list[Agent] = []
        self._wins, self._games = np.zeros((2, 0))
        self._stage = -1
        self.games = Games(run, run.game.seats_of(run.recipe.side), self._named, self._weights(), random)
        for arena in self.games.arenas:
            arena.opening = Opening(len(self._mix.openers), self._mix.opening)

    def is_due(self) -> bool:
        """Whether it is time to keep another old self. Asking again says no."""
        last, self._stage = self._stage, self._stage_now()
        return self._stage > last

    def add(self, weights: Weights) -> None:
        self._kept.append(weights)
        self._old.append(self._student.agent(weights))
        self._wins, self._games = np.append(self._wins, 0), np.append(self._games, 0)
        self.reweigh()

    def reweigh(self) -> None:
        """Count the games since the last call, and meet more often those that won them."""
        self._wins, self._games = _MEMORY * self._wins, _MEMORY * self._games
        for arena in self.games.arenas:
            for opponent, share in arena.take_results():
                if opponent >= len(self._named):
                    self._wins[opponent - len(self._named)] += share
                    self._games[opponent - len(self._named)] += 1
            arena.field([*self._named, *self._old], self._weights())

    def _weights(self) -> Sequence[float]:
        threats = ((self._wins + 1) / (self._games + 2)) ** self._mix.focus
        old = [0, *self._mix.old_selves * threats / threats.sum()] if self._old else [self._mix.old_selves]
        return [*self._mix.openers.values(), *self._mix.named.values(), *old, self._mix.itself]

    def _stage_now(self) -> int:
        return int(np.floor((self._run.progress - self._run.recipe.selfplay.cloning.share) * STAGES))

    def state(self) -> Arrays:
        pool = enumerate(self._kept)
        return {f"old/{index}/{name}": array for index, weights in pool for name, array in weights.items()}

    def load(self, arrays: Arrays) -> None:
        while weights := under(f"old/{len(self._kept)}/", arrays):
            load_weights(Student(self._run, None).network, weights, self._run.folder.checkpoint_path)
            self.add(weights)
            self._stage = self._stage_now()
