"""Asking any agent how it would play at positions of our choosing."""

import math
import time
from typing import Any

import numpy as np

from wargym.agents.matrix_game import Floats
from wargym.agents.pairing.fork import Fork
from wargym.agents.pairing.nodes import Nodes
from wargym.envs.core.agent import Agent, CompiledBot
from wargym.envs.core.batch import Batch, Rows
from wargym.envs.core.driver import RANDOM_BOT, Job
from wargym.envs.core.errors import InputError
from wargym.envs.core.seeds import mixed
from wargym.envs.pairing.config import Config, Rules
from wargym.envs.pairing.files.sheet import Sheet
from wargym.envs.pairing.game import GAME
from wargym.envs.pairing.menu.upkeep import place_all
from wargym.envs.pairing.referee import deal

SAMPLES = 64  # answers that stand for the probabilities of an agent that gives none
_ROWS = 512


def gives_probabilities(agent: Agent) -> bool:
    """Whether an agent's strategy can be known exactly, without sampling its answers."""
    return isinstance(agent, CompiledBot) or hasattr(agent, "probabilities")


class AgentPolicy:
    """A policy that shows an agent each position, in a batch like any other.

    It raises TimeoutError once it has existed for `seconds` of processor time.
    """

    def __init__(self, agent: Agent, sheet: Sheet, rules: Rules, seconds: float = math.inf) -> None:
        if not isinstance(agent, Agent):
            raise TypeError(f"an agent has an `act` method, which a {type(agent).__name__} lacks")
        config = Config(**{name: getattr(rules, name) for name in Rules.model_fields}, players=sheet.players)
        self._agent, self._probe = agent, _Probe(GAME, _ROWS, config=config, autoreset=False)
        deal(self._probe, [sheet] * _ROWS)
        self._deadline = time.process_time() + seconds

    def __call__(self, fork: Fork, side: int) -> Floats:
        self.check_time()
        if isinstance(self._agent, CompiledBot) and self._agent.name == RANDOM_BOT:
            return fork.even_weights(side)
        positions = fork.nodes[0]
        weights = np.empty((len(positions), fork.width))
        for start in range(0, len(positions), _ROWS):
            shown = positions[start : start + _ROWS]
            weights[start : start + _ROWS] = self._ask(self._probe.show(shown, side), len(shown), fork.width)
        return weights

    def act(self, nodes: Nodes, side: int, random: np.random.Generator) -> int:
        """The agent's action at one position. An illegal one counts as 0."""
        rows = self._probe.show(nodes[0], side)
        self._probe.renumber(random.integers(2**64, size=_ROWS, dtype=np.uint64))
        action = self._probe.checked_actions(self._agent.act(self._probe, rows), rows)[0]
        return int(action * self._probe.action_mask[0, action])

    def _ask(self, rows: Rows, count: int, width: int) -> Floats:
        if not hasattr(self._agent, "probabilities"):
            return self._frequencies(rows, count, width)
        given = np.asarray(self._agent.probabilities(self._probe, rows))
        if given.shape != self._probe.action_mask.shape:
            raise InputError(
                f"probabilities must have shape {self._probe.action_mask.shape}, not {given.shape}"
            )
        weights = np.where(self._probe.action_mask[:count, :width], given[:count, :width], np.float64(0))
        totals = weights.sum(axis=1, keepdims=True)
        if not (weights.min() >= 0 and totals.min() > 0 and np.isfinite(totals).all()):
            raise InputError("probabilities must be finite, not negative, and above 0 for some legal action")
        return weights / totals

    def _frequencies(self, rows: Rows, count: int, width: int) -> Floats:
        """Ask again under new game ids, unless the first answers show that the agent uses no chance."""
        enough = 1 if gives_probabilities(self._agent) else min(SAMPLES, 1 + math.ceil(_ROWS / count))
        tally, games = np.zeros((count, width)), np.arange(count)
        for asked in range(1, SAMPLES + 1):
            self.check_time()
            self._probe.renumber(mixed(self._probe.state.game_id, 0))
            actions = self._probe.checked_actions(self._agent.act(self._probe, rows), rows)[:count]
            tally[games, actions * self._probe.action_mask[games, actions]] += 1  # an illegal one counts as 0
            if asked == enough and np.count_nonzero(tally) == count:
                break
        return tally / asked

    def check_time(self) -> None:
        if time.process_time() > self._deadline:
            raise TimeoutError


class _Probe(Batch):
    def show(self, positions: Any, side: int) -> Rows:
        """Put the positions into the first rows with `side` to move, and return those rows."""
        rows = np.arange(len(self)) < len(positions)
        place_all(self._states, positions, side)
        self._run(Job.RESUME, rows, autoreset=False, hold=True)
        return rows
