"""MaskablePPO, PPO, A2C and DQN on the native `VecEnv`."""

from numbers import Real
from typing import Any

import numpy as np
from gymnasium import spaces
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import KVWriter, Logger
from torch import nn

from wargym.agents.array_file import Arrays
from wargym.agents.network import Weights
from wargym.agents.own_network import OwnNetwork
from wargym.envs.adapters.arena import Arena
from wargym.envs.adapters.sb3 import BatchVecEnv
from wargym.envs.core.batch import Rows
from wargym.envs.core.errors import errors_at
from wargym.training.run import Run
from wargym.training.sb3.algorithms import CLASSES
from wargym.training.sb3.policies import MaskedDQN
from wargym.training.scorer import Scorer
from wargym.training.torch_state import load_state, load_weights, state_arrays

_FOREVER = 1 << 60  # the run, not SB3, says when to stop


class Sb3Learner:
    def __init__(self, run: Run) -> None:
        self._run, recipe = run, run.recipe
        opponent = run.load_agent(recipe.opponent)
        customs: dict[str, Any] = {"reward": run.reward, "observation": run.observation}
        arena = _InRows(
            run.game,
            recipe.envs,
            opponent,
            config=run.config,
            side=recipe.side,
            threads=recipe.threads,
            view=recipe.network.view,
            **customs,
        )
        self.observation_size = int(spaces.flatdim(arena.observation_space))
        algorithm, policy = CLASSES[recipe.algo]
        options: dict[str, Any] = {"game": run.game.name, "network": recipe.network.model_dump()}
        if recipe.network.kind == "mlp":
            activation = nn.ReLU if recipe.network.activation == "relu" else nn.Tanh
            policy, options = (
                "MlpPolicy",
                {"net_arch": list(recipe.network.trunk), "activation_fn": activation},
            )
        env = BatchVecEnv(arena)
        with errors_at("the recipe: sb3", AssertionError, ValueError):
            self.model = algorithm(
                policy,
                env,
                learning_rate=lambda _: run.learning_rate,
                policy_kwargs=options,
                seed=run.seed % 2**32,
                device=recipe.device,
                **recipe.sb3,
            )
        env.seed(run.seed)
        if weights := run.first_weights():
            load_weights(self._playing_network(), weights, recipe.init)
            if isinstance(self.model, MaskedDQN):
                self.model.q_net_target.load_state_dict(self.model.q_net.state_dict())
        self.model.set_logger(Logger(None, [_ToRun(run)]))
        if schedule := getattr(self.model, "exploration_schedule", None):
            self.model.exploration_schedule = lambda _: schedule(1.0 - run.progress)

    def learn(self) -> None:
        # DQN counts the interval in episodes, the others in updates.
        interval = self._run.recipe.envs if isinstance(self.model, MaskedDQN) else 1
        self.model.learn(_FOREVER, _Pace(self._run), log_interval=interval)

    def playing_weights(self) -> Weights:
        return {
            name: array.cpu().numpy().copy() for name, array in self._playing_network().state_dict().items()
        }

    def _playing_network(self) -> nn.Module:
        """The layers that a bot file holds, under its names for them."""
        policy = self.model.policy
        if whole := [module for module in policy.modules() if isinstance(module, Scorer | OwnNetwork)]:
            return whole[0]
        actor = (
            policy.q_net.q_net
            if hasattr(policy, "q_net")
            else [*policy.mlp_extractor.policy_net, policy.action_net]
        )
        *trunk, score = (layer for layer in actor if isinstance(layer, nn.Linear))
        return nn.ModuleDict({"trunk": nn.ModuleList(trunk), "score": score})

    def state(self) -> Arrays:
        return state_arrays(self.model.policy, self.model.policy.optimizer)

    def load(self, arrays: Arrays) -> None:
        load_state(self.model.policy, self.model.policy.optimizer, arrays, self._run.folder.checkpoint_path)


class _InRows(Arena):
    """The entity view as one row of numbers, which is how a user's network is given it."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if self.view != "flat":
            self.observation_space = spaces.Box(-np.inf, np.inf, (self.batch.game.row_size(self.view),))

    def observe(self, where: Rows | None = None) -> Any:
        if self.view == "flat":
            return super().observe(where)
        return self.batch.observe_as_row(self.viewers(), where, self.view)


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
