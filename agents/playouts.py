"""The ways that a search plays on from an action, and judges where it leads."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wargym.agents.bot_file import Bot
from wargym.agents.policy import NetworkAgent
from wargym.envs.core.agent import Agent
from wargym.envs.core.batch import Batch
from wargym.envs.core.lineup import OPEN_SEAT, Lineup, play_out, teammates
from wargym.envs.core.shaping import shaping_total


@dataclass(frozen=True)
class ToTheEnd:
    """One agent plays every seat, and the game's result is the answer."""

    agent: Agent

    def __call__(self, batch: Batch, actions: NDArray[np.int64]) -> NDArray[np.float32]:
        seat = batch.to_move.copy()
        play_out(batch, self.agent, actions)
        return batch.state["result"][np.arange(len(batch)), seat]


@dataclass(frozen=True)
class ToTheCritic:
    """The network plays its team for `depth` more decisions against `others`; its critic judges the rest.

    The network's own moves surprise its critic little, so a swing in the critic's estimate from one of those
    decisions to the next is mostly the dice. `luck` is the share of each further swing that is left out.
    The agents of `also` stand in for `others` in equal shares of the games, as the games' ids decide.
    """

    bot: Bot
    network: NetworkAgent
    others: Agent
    depth: int
    luck: float = 0.0
    also: Sequence[Agent] = ()

    def __call__(self, batch: Batch, actions: NDArray[np.int64]) -> NDArray[np.float32]:
        seat, lineup = batch.to_move.astype(np.int64), Lineup(batch, [self.others, *self.also])
        rival = (batch.state["game_id"] % np.uint64(len(lineup.agents))).astype(np.int8)
        lineup.seating[:] = np.where(teammates(batch, seat), OPEN_SEAT, rival[:, None])
        before, worth, weight = self._banked(batch, seat), np.zeros(len(batch), np.float32), 1.0
        lineup.play(batch.playing(), actions)
        for _ in range(self.depth):
            if self.luck:
                worth += weight * self.luck * self.estimate(batch, seat, before)
                weight *= 1 - self.luck
            lineup.play(batch.playing(), self.network.act(batch))
        return worth + weight * self.estimate(batch, seat, before)

    def estimate(self, batch: Batch, seat: NDArray[np.int64], before: Any = 0.0) -> NDArray[np.float32]:
        """The reward that the seat, whose team is to move, has had beyond `before` and can still expect."""
        worth, going_on = self._banked(batch, seat) - before, batch.playing()
        worth[going_on] += self.network.rate(batch, going_on)[1]
        return worth

    def _banked(self, batch: Batch, seat: NDArray[np.int64]) -> NDArray[np.float32]:
        """The critic foresees the reward that it was trained on, so the shaping up to here counts too."""
        shaping = shaping_total(batch.game, self.bot.card.rewards, batch.state)
        return (batch.state["result"][:, : batch.game.seats] + shaping)[np.arange(len(batch)), seat]
