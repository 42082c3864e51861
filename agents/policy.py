"""The agent that plays a trained network."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wargym.agents.bot_file import Bot
from wargym.envs.adapters.custom import ObservationFunction, custom_observation
from wargym.envs.core.agent import draw_actions, tempered
from wargym.envs.core.batch import Batch, Rows
from wargym.envs.core.errors import InputError
from wargym.envs.core.game import Game


@dataclass(frozen=True)
class NetworkAgent:
    game: Game
    logits: Callable[[NDArray[Any], NDArray[np.bool_]], NDArray[Any]]  # of observations and masks
    observation_size: int
    temperature: float
    seed: int = 0
    observation: ObservationFunction | None = None
    secret_temperature: float = 1.0  # a secret choice that never varies can be read

    @classmethod
    def of(cls, game: Game, bot: Bot, seed: int = 0, observation: ObservationFunction | None = None) -> Self:
        card = bot.card
        logits = partial(card.network.logits, bot.weights)
        mixes = card.algo != "dqn"  # whose scores are values, and no logarithms of chances
        return cls(game, logits, card.observation_size, card.temperature, seed, observation, float(mixes))

    def act(self, batch: Batch, where: ArrayLike | None = None) -> NDArray[np.int64]:
        rows, actions = batch.playing(where), np.zeros(len(batch), np.int64)
        actions[rows] = draw_actions(self._chances(batch, rows), self.seed, batch, rows)
        return actions

    def probabilities(self, batch: Batch, where: ArrayLike | None = None) -> NDArray[np.float64]:
        """(n, actions): the chance that `act` takes each action; zeros in the rows left out."""
        rows, chances = batch.playing(where), np.zeros(batch.action_mask.shape)
        chances[rows] = self._chances(batch, rows)
        return chances

    def _chances(self, batch: Batch, rows: Rows) -> NDArray[np.float64]:
        if batch.game is not self.game:
            raise InputError(f"this bot plays {self.game.name}, not {batch.game.name}")
        logits = self.logits(self._seen(batch, rows), batch.action_mask[rows])
        least = self.secret_temperature * batch.choosing_in_secret()[rows]
        return tempered(logits, np.maximum(self.temperature, least))

    def _seen(self, batch: Batch, rows: Rows) -> NDArray[Any]:
        if self.observation is None:
            seen = batch.flat_observation[rows]
        else:
            seats = np.maximum(batch.to_move, 0).astype(np.int64)
            seen = custom_observation(self.observation, batch.state, seats)[rows]
        if seen.shape[1] != self.observation_size:
            size = self.observation_size
            raise InputError(f"this bot was trained on observations of {size} numbers, not {seen.shape[1]}")
        return seen
