"""What an agent is, and the ones that run inside the driver."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wargym.envs.core.batch import Batch
from wargym.envs.core.driver import driver_of
from wargym.envs.core.errors import InputError
from wargym.envs.core.game import Game
from wargym.envs.core.seeds import decision_uniforms


@runtime_checkable
class Agent(Protocol):
    def act(self, batch: Batch, where: ArrayLike | None = None) -> NDArray[np.integer]:
        """An action for every row; only those of unfinished games in `where` are used."""
        ...


class Seated(NamedTuple):
    """An agent as the driver plays it."""

    bot: int
    seed: int
    memory: object = None  # what must stay alive while it plays


def in_driver(agent: Agent, batch: Batch) -> list[Seated | None]:
    """For each seat, how the driver can play the agent there; None where Python must ask it."""
    return agent.in_driver(batch) if hasattr(agent, "in_driver") else [None] * batch.game.seats


@dataclass(frozen=True)
class CompiledBot:
    """`random`, or one of a game's scripted bots."""

    game: Game
    name: str
    seed: int = 0

    def act(self, batch: Batch, where: ArrayLike | None = None) -> NDArray[np.int64]:
        return batch.bot_actions(self.number_in(batch), self.seed, where)

    def in_driver(self, batch: Batch) -> list[Seated | None]:
        return [Seated(self.number_in(batch), self.seed)] * batch.game.seats

    def number_in(self, batch: Batch) -> int:
        if batch.game is not self.game:
            raise InputError(f"this {self.name} bot plays {self.game.name}, not {batch.game.name}")
        return driver_of(self.game).bots.index(self.name) + 1


def draw_actions(
    weights: NDArray[np.floating], seed: int, batch: Batch, rows: ArrayLike
) -> NDArray[np.int64]:
    """Sample an action from each row of weights, given for `rows` of the batch, as the seed decides."""
    totals = weights.cumsum(axis=1, dtype=np.float64)
    draws = decision_uniforms(seed, batch.state)[np.asarray(rows)] * totals[:, -1]
    return (totals > draws[:, None]).argmax(axis=1)


def tempered(logits: NDArray[np.floating], temperature: NDArray[np.floating]) -> NDArray[np.float64]:
    """Each row's softmax at its own temperature. At 0 the best actions share all the weight."""
    behind = logits - logits.max(axis=1, keepdims=True)
    weights = np.exp(behind / np.maximum(temperature, 1e-12)[:, None])
    return weights / weights.sum(axis=1, keepdims=True)
