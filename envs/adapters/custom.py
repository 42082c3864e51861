"""A researcher's own reward and observation functions, checked, and the spaces that follow from them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from wargym.envs.core.batch import Batch, View
from wargym.envs.core.errors import InputError
from wargym.envs.core.game import OBSERVATION_BOUND

RewardFunction = Callable[[Any, Any, NDArray[np.int64]], ArrayLike]
"""(named states before, named states after, each game's seat) -> (n,). It stands in for the result."""

ObservationFunction = Callable[[Any, NDArray[np.int64]], ArrayLike]
"""(named states, each game's seat) -> (n, d). It stands in for the whole observation."""


def custom_reward(reward: RewardFunction, before: Any, after: Any, seat: NDArray[np.int64]) -> NDArray[Any]:
    rewards = np.array(reward(before, after, seat), np.float32)
    if rewards.shape != seat.shape:
        raise InputError(f"the reward function must return shape {seat.shape}, not {rewards.shape}")
    return _finite(rewards, "reward")


def custom_observation(observation: ObservationFunction, state: Any, seat: NDArray[np.int64]) -> NDArray[Any]:
    seen = np.array(observation(state, seat), np.float32)
    if seen.ndim != 2 or len(seen) != len(seat):
        raise InputError(f"the observation function must return shape ({len(seat)}, d), not {seen.shape}")
    return _finite(seen, "observation")


def observation_space(
    batch: Batch, observation: ObservationFunction | None, view: View = "flat"
) -> spaces.Space[Any]:
    game = batch.game
    if observation is not None:
        if view != "flat":
            raise InputError("give an observation function or a view, not both")
        size = custom_observation(observation, batch.state, batch.to_move.astype(np.int64)).shape[1]
        return spaces.Box(-np.inf, np.inf, (size,), np.float32)
    if game.checked_view(view) == "flat" or game.entities is None:
        return _bounded(game.observation_size)
    rows = game.entities.count
    return spaces.Dict(
        view=_bounded(game.view_size),
        action_features=_bounded(game.actions, game.feature_size),
        entities=_bounded(rows, game.entities.size),
        entity_mask=spaces.Box(0, 1, (rows,), np.int8),
        action_entities=spaces.Box(-1, rows - 1, (game.actions, 2), np.int64),
    )


def row_of(observations: Any, row: int) -> Any:
    """One game's observation, in either view."""
    if isinstance(observations, dict):
        return {key: column[row] for key, column in observations.items()}
    return observations[row]


def _bounded(*shape: int) -> spaces.Box:
    return spaces.Box(-OBSERVATION_BOUND, OBSERVATION_BOUND, shape, np.float32)


def _finite(values: NDArray[Any], kind: str) -> NDArray[Any]:
    if not np.isfinite(values).all():
        raise InputError(f"the {kind} function returned NaN or infinity")
    return values
