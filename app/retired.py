"""Released names that wargym itself no longer uses. `aliases.toml` leads here from their old modules."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wargym.envs.core.agent import Agent
from wargym.envs.core.batch import Batch
from wargym.envs.pairing.tournament.standings import ROUND_TOTAL
from wargym.training.recipe import Recipe

EVEN_ROUND = ROUND_TOTAL / 2


class StandIn:
    """A seat for whichever agent is put in it."""

    agent: Agent

    def act(self, batch: Batch, where: ArrayLike | None = None) -> NDArray[np.integer[Any]]:
        return self.agent.act(batch, where)


def check_arguments(recipe: Recipe, source: object) -> None:
    from wargym.training.sb3 import algorithms

    algorithms.check_arguments(recipe.algo, recipe.sb3, source)


def point(x: float, y: float) -> str:
    return f"({x:.1f}, {y:.1f})"
