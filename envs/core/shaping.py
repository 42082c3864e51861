"""Named measures of a batch's states, and the reward that a config builds from them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wargym.envs.core.config import GameConfig
from wargym.envs.core.game import Game, Measure
from wargym.envs.core.state import EMPTY_SEAT, GAME_OVER


def per_seat(game: Game, measure: Measure, state: Any) -> NDArray[np.float32]:
    """A measure as an (n, seats) array."""
    values = np.asarray(measure(state), np.float32)
    values = values[:, None] if values.ndim == 1 else values[:, : game.seats]
    return np.broadcast_to(values, (len(state), game.seats))


def shaping_total(game: Game, config: GameConfig, state: Any) -> NDArray[np.float32]:
    """The weighted sum of the config's terms for each seat. A step's shaping reward is its change."""
    total = np.zeros((len(state), game.seats), np.float32)
    for name, weight in config.shaping.items():
        total += np.float32(weight) * per_seat(game, game.terms[name], state)
    if config.refund_shaping:
        total[state["to_move"] == GAME_OVER] = 0.0
    return total * (state["team"][:, : game.seats] != EMPTY_SEAT)
