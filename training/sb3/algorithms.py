"""The Stable-Baselines3 algorithms that a recipe may name, and the arguments that it may give them."""

import inspect
from collections.abc import Mapping
from typing import Any

from sb3_contrib import MaskablePPO
from stable_baselines3 import A2C, PPO

from wargym.envs.core.errors import InputError, unknown
from wargym.training.sb3.policies import MaskableScorerPolicy, MaskedDQN, ScorerPolicy, ScorerQPolicy

CLASSES: dict[str, tuple[Any, Any]] = {
    "maskable-ppo": (MaskablePPO, MaskableScorerPolicy),
    "ppo": (PPO, ScorerPolicy),
    "a2c": (A2C, ScorerPolicy),
    "dqn": (MaskedDQN, ScorerQPolicy),
}
_SET_BY_THE_RUN = ("policy", "env", "learning_rate", "policy_kwargs", "seed", "device", "tensorboard_log")


def check_arguments(algo: str, arguments: Mapping[str, object], source: object) -> None:
    if algo not in CLASSES:
        raise InputError(f"{source}: sb3: {algo} is not a Stable-Baselines3 algorithm")
    parameters = inspect.signature(CLASSES[algo][0]).parameters
    valid = [name for name in parameters if name not in (*_SET_BY_THE_RUN, "verbose") and name[0] != "_"]
    for name, value in arguments.items():
        if name not in valid:
            raise InputError(f"{source}: sb3: {unknown('key', name, valid)}")
        if parameters[name].annotation is int and (not isinstance(value, int) or value < 0):
            raise InputError(f"{source}: sb3.{name}: should be a whole number, not {value}")
