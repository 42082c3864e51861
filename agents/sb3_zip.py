"""Playing a Stable-Baselines3 model. Its zip holds pickles, so callers ask for the user's trust first."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from stable_baselines3.common.save_util import load_from_zip_file

from wargym.agents.policy import NetworkAgent
from wargym.envs.adapters.custom import ObservationFunction
from wargym.envs.core.errors import InputError
from wargym.envs.core.game import Game


def read_zip(path: Path, game: Game, seed: int, observation: ObservationFunction | None) -> NetworkAgent:
    """A policy-gradient model samples its actions, and DQN takes the best."""
    try:
        data: Any
        data, parameters, _ = load_from_zip_file(path, device="cpu")
        spaces = data["observation_space"], data["action_space"]
        policy = data["policy_class"](*spaces, lambda _: 0.0, **data["policy_kwargs"])
        policy.load_state_dict(parameters["policy"])
        shape, actions = spaces[0].shape, spaces[1].n
    except Exception as error:  # unpickling can raise anything
        raise InputError(f"{path}: not a readable Stable-Baselines3 model: {error}") from None
    if hasattr(policy, "lstm_actor"):
        raise InputError(f"{path}: a recurrent model needs its memory of the game, and an agent keeps none")
    if shape is None:
        raise InputError(f"{path}: it reads a Dict observation. Wrap the model in a class that has `act`")
    size = shape[0]
    if actions != game.actions or (observation is None and size != game.observation_size):
        raise InputError(
            f"{path}: its spaces ({size} numbers, {actions} actions) are not those of {game.name}"
        )
    values_actions = hasattr(policy, "q_net")

    def logits(seen: NDArray[Any], mask: NDArray[np.bool_]) -> NDArray[Any]:
        if not len(seen):
            return np.zeros(mask.shape)
        with torch.no_grad():
            inputs = torch.from_numpy(seen)
            scores = (
                policy.q_net(inputs)
                if values_actions
                else policy.get_distribution(inputs).distribution.logits
            )
        return np.where(mask, scores.numpy(), -np.inf)

    temperature = 0.0 if values_actions else 1.0
    return NetworkAgent(game, logits, size, temperature, seed, observation, temperature)
