"""A researcher's own reward and observation functions, checked, and the spaces that follow from them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from wargym.envs.core.batch import Batch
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


def observation_space(batch: Batch, observation: ObservationFunction | None) -> spaces.Box:
    if observation is None:
        return spaces.Box(-OBSERVATION_BOUND, OBSERVATION_BOUND, (batch.game.observation_size,), np.float32)
    size = custom_observation(observation, batch.state, batch.to_move.astype(np.int64)).shape[1]
    return spaces.Box(-np.inf, np.inf, (size,), np.float32)


def _finite(values: NDArray[Any], kind: str) -> NDArray[Any]:
    if not np.isfinite(values).all():
        raise InputError(f"the {kind} function returned NaN or infinity")
    return values
