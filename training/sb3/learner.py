"""MaskablePPO, PPO, A2C and DQN on the native `VecEnv`."""

from numbers import Real
from typing import Any

import torch
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import KVWriter, Logger
from torch import nn

from wargym.agents.array_file import Arrays
from wargym.agents.loading import load_agent
from wargym.agents.network import Weights
from wargym.envs.adapters.arena import Arena
from wargym.envs.adapters.sb3 import BatchVecEnv
from wargym.envs.core.errors import InputError
from wargym.training.run import Run
from wargym.training.sb3.algorithms import CLASSES
from wargym.training.sb3.policies import MaskedDQN
from wargym.training.scorer import Scorer
from wargym.training.torch_state import load_state, state_arrays

_FOREVER = 1 << 60  # the run, not SB3, says when to stop


class Sb3Learner:
    def __init__(self, run: Run) -> None:
        self._run, recipe = run, run.recipe
        opponent = load_agent(run.game, recipe.opponent, run.seed)
        customs: dict[str, Any] = {"reward": run.reward, "observation": run.observation}
        arena = Arena(
            run.game,
            recipe.envs,
            opponent,
            config=run.config,
            side=recipe.side,
            threads=recipe.threads,
            **customs,
        )
        self.observation_size = arena.observation_space.shape[0]
        algorithm, policy = CLASSES[recipe.algo]
        options: dict[str, Any] = {"game": run.game.name, "network": recipe.network.model_dump()}
        if recipe.network.kind == "mlp":
            activation = nn.ReLU if recipe.network.activation == "relu" else nn.Tanh
            policy, options = (
                "MlpPolicy",
                {"net_arch": list(recipe.network.trunk), "activation_fn": activation},
            )
        env = BatchVecEnv(arena)
        try:
            self.model = algorithm(
                policy,
                env,
                learning_rate=lambda _: run.learning_rate,
                policy_kwargs=options,
                seed=run.seed % 2**32,
                device=recipe.device,
                **recipe.sb3,
            )
        except (AssertionError, ValueError) as error:
            raise InputError(f"the recipe: sb3: {error}") from None
        env.seed(run.seed)
        self.model.set_logger(Logger(None, [_ToRun(run)]))
        if schedule := getattr(self.model, "exploration_schedule", None):
            self.model.exploration_schedule = lambda _: schedule(1.0 - run.progress)

    def learn(self) -> None:
        # DQN counts the interval in episodes, the others in updates.
        interval = self._run.recipe.envs if isinstance(self.model, MaskedDQN) else 1
        self.model.learn(_FOREVER, _Pace(self._run), log_interval=interval)

    def playing_weights(self) -> Weights:
        policy = self.model.policy
        scorer = next((module for module in policy.modules() if isinstance(module, Scorer)), None)
        if scorer is not None:
            return scorer.playing_weights()
        actor = (
            policy.q_net.q_net
            if hasattr(policy, "q_net")
            else [*policy.mlp_extractor.policy_net, policy.action_net]
        )
        *trunk, score = (layer for layer in actor if isinstance(layer, nn.Linear))
        layers = {**{f"trunk.{depth}": layer for depth, layer in enumerate(trunk)}, "score": score}
        return {name: array.cpu().numpy().copy() for name, array in _named_arrays(layers).items()}

    def state(self) -> Arrays:
        return state_arrays(self.model.policy, self.model.policy.optimizer)

    def load(self, arrays: Arrays) -> None:
        load_state(self.model.policy, self.model.policy.optimizer, arrays, self._run.folder.checkpoint_path)


def _named_arrays(layers: dict[str, nn.Linear]) -> dict[str, torch.Tensor]:
    return {
        f"{name}.{part}": array
        for name, layer in layers.items()
        for part, array in layer.state_dict().items()
    }


class _Pace(BaseCallback):
    """Reports to the run after each update, and stops when it is finished."""

    def __init__(self, run: Run) -> None:
        super().__init__()
        self._run, self._reported = run, 0

    def _on_rollout_start(self) -> None:
        if steps := self.model.num_timesteps - self._reported:
            self._reported += steps
            self._run.advance(steps)

    def _on_step(self) -> bool:
        return not self._run.finished


class _ToRun(KVWriter):
    def __init__(self, run: Run) -> None:
        self._run = run

    def write(self, key_values: dict[str, Any], key_excluded: dict[str, Any], step: int = 0) -> None:
        for name, value in key_values.items():
            if isinstance(value, Real) and not name.startswith("time/"):
                self._run.log(name, float(value))

    def close(self) -> None:
        pass
