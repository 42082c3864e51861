"""A captain who solves nothing beyond the round, and is still hard to read."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wargym.agents.matrix_game import Floats
from wargym.envs.core.agent import CompiledBot, draw_actions, tempered
from wargym.envs.core.batch import Batch
from wargym.envs.pairing.game import GAME
from wargym.envs.pairing.menu.actions import POINTS_PER_UNIT

_SLACK = 0.3  # points; where there is no `mix`, a move worse by this much is e times rarer


@dataclass(frozen=True)
class MixedAgent:
    """Draws from the `mix` feature, or else by the round's estimates, or else does as `scripted` does."""

    seed: int = 0
    lapses: float = 0.0  # the share of its moves that are drawn evenly

    def act(self, batch: Batch, where: ArrayLike | None = None) -> NDArray[np.int64]:
        return draw_actions(self.probabilities(batch, where), self.seed, batch, np.arange(len(batch)))

    def probabilities(self, batch: Batch, where: ArrayLike | None = None) -> Floats:
        chances = np.eye(GAME.actions)[CompiledBot(GAME, "scripted").act(batch, where)]
        features, rows = batch.menu.features, batch.playing(where)
        estimates = (features.round_low + features.round_mean) * (POINTS_PER_UNIT / 2)
        guessed, balanced = rows & estimates.any(axis=1), features.mix.any(axis=1)
        merits = np.where(batch.action_mask, estimates, -np.inf)[guessed]
        chances[guessed] = tempered(merits, np.full(len(merits), _SLACK))
        chances[balanced] = features.mix[balanced]
        chances /= chances.sum(axis=1, keepdims=True)
        even = batch.action_mask / np.maximum(batch.menu["count"], 1)[:, None]
        return (chances + self.lapses * (even - chances)) * rows[:, None]


casual, novice = partial(MixedAgent, lapses=0.45), partial(MixedAgent, lapses=0.92)
