"""The agent that plays a trained network."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wargym.agents.bot_file import Bot
from wargym.agents.network import CompiledNetwork
from wargym.envs.adapters.custom import ObservationFunction, custom_observation
from wargym.envs.core.agent import Seated, draw_actions, tempered
from wargym.envs.core.batch import Batch, Rows, View
from wargym.envs.core.driver import ENTITY_NETWORK, NETWORK
from wargym.envs.core.errors import fault
from wargym.envs.core.extras import require
from wargym.envs.core.game import Game

Rating = tuple[NDArray[np.float32], NDArray[np.float32]]
"""Logits, which are minus infinity for illegal actions, and the reward that the mover's team can expect."""


class Rater(Protocol):
    def rate(
        self, observation: NDArray[Any], mask: NDArray[np.bool_], rows: Any = None, threads: int = 1
    ) -> Rating: ...


@dataclass(frozen=True)
class NetworkAgent:
    game: Game
    logits: Callable[[NDArray[Any], NDArray[np.bool_]], NDArray[Any]]  # of observations and masks
    observation_size: int
    temperature: float
    seed: int = 0
    observation: ObservationFunction | None = None
    secret_temperature: float = 1.0  # a secret choice that never varies can be read
    network: Rater | None = None  # what `logits` asks, if it has values too
    view: View = "flat"

    @classmethod
    def of(cls, game: Game, bot: Bot, seed: int = 0, observation: ObservationFunction | None = None) -> Self:
        card, network = bot.card, _network_of(game, bot)
        mixes = float(card.algo != "dqn")  # whose scores are values, and no logarithms of chances
        options = card.observation_size, card.temperature, seed, observation, mixes
        return cls(game, _LogitsOf(network), *options, network, card.network.view)

    def act(self, batch: Batch, where: ArrayLike | None = None) -> NDArray[np.int64]:
        if seated := self.in_driver(batch)[0]:
            return batch.bot_actions(seated.bot, seated.seed, where)
        rows, actions = batch.playing(where), np.zeros(len(batch), np.int64)
        actions[rows] = draw_actions(self._chances(batch, rows), self.seed, batch, rows)
        return actions

    def in_driver(self, batch: Batch) -> list[Seated | None]:
        self._check_game(batch)
        if self.observation or not isinstance(self.network, CompiledNetwork):
            return [None] * self.game.seats
        player = self.network.record.copy()
        player["seed"], player["temperature"] = self.seed, self.temperature
        player["secret_temperature"] = self.secret_temperature
        player["secret"][0, list(self.game.secret_commands)] = True
        bot = NETWORK if self.view == "flat" else ENTITY_NETWORK
        return [Seated(bot, player.ctypes.data, (player, self.network))] * self.game.seats

    def probabilities(self, batch: Batch, where: ArrayLike | None = None) -> NDArray[np.float64]:
        """(n, actions): the chance that `act` takes each action; zeros in the rows left out."""
        rows, chances = batch.playing(where), np.zeros(batch.action_mask.shape)
        chances[rows] = self._chances(batch, rows)
        return chances

    def rate(self, batch: Batch, rows: Rows) -> Rating:
        """Of the games in `rows` alone."""
        self._check_game(batch)
        if self.network and not self.observation and self.view == "flat":
            return self.network.rate(batch.flat_observation, batch.action_mask, rows, batch.threads)
        seen, mask = self._seen(batch, rows), batch.action_mask[rows]
        if self.network:
            return self.network.rate(seen, mask)
        return self.logits(seen, mask), np.zeros(len(mask), np.float32)

    def prior(self, batch: Batch) -> NDArray[np.float32]:
        return self.rate(batch, batch.rows(None))[0]

    def _chances(self, batch: Batch, rows: Rows) -> NDArray[np.float64]:
        least = self.secret_temperature * batch.choosing_in_secret()[rows]
        return tempered(self.rate(batch, rows)[0], np.maximum(self.temperature, least))

    def _check_game(self, batch: Batch) -> None:
        if batch.game is not self.game:
            raise fault("this bot plays {own}, not {game}", own=self.game.name, game=batch.game.name)

    def _seen(self, batch: Batch, rows: Rows) -> NDArray[Any]:
        seats = np.maximum(batch.to_move, 0).astype(np.int64)
        if self.observation is None:
            seen = batch.observe_as_row(seats, rows, self.view)
        else:
            seen = custom_observation(self.observation, batch.state, seats)[rows]
        if seen.shape[1] != self.observation_size:
            size = self.observation_size
            raise fault(
                "this bot was trained on observations of {size} numbers, not {given}",
                size=size,
                given=seen.shape[1],
            )
        return seen


@dataclass(frozen=True)
class _LogitsOf:
    network: Rater

    def __call__(self, observation: NDArray[Any], mask: NDArray[np.bool_]) -> NDArray[Any]:
        return self.network.rate(observation, mask)[0]


def _network_of(game: Game, bot: Bot) -> Rater:
    if not bot.card.network.is_own:
        return CompiledNetwork(bot.card.network, bot.weights, game.entities.count if game.entities else 0)
    require("train", "A network of your own")
    from wargym.agents.own_network import PlayingNetwork

    return PlayingNetwork(bot.card.network, game, bot.weights)
