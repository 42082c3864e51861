"""The batch as a native Stable-Baselines3 `VecEnv`."""

import time
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from wargym.envs.adapters.arena import Arena, info_of
from wargym.envs.adapters.custom import row_of
from wargym.envs.adapters.rendering import METADATA, checked_mode, render


class BatchVecEnv(VecEnv):
    """A finished game restarts in the same step: its last observation and its totals go in `info`."""

    def __init__(self, arena: Arena, render_mode: str | None = None) -> None:
        self.arena, self.render_mode = arena, checked_mode(render_mode)
        super().__init__(len(arena.batch), arena.observation_space, arena.action_space)
        self.metadata = dict(METADATA)
        self._returns, self._lengths = np.zeros(self.num_envs), np.zeros(self.num_envs, np.int64)
        self._began = time.time()

    def reset(self) -> Any:
        self.arena.reset(seeds=self._seeds)
        self._reset_seeds()
        self._returns[:], self._lengths[:] = 0, 0
        columns = self.arena.infos()
        self.reset_infos = [info_of(columns, row) for row in range(self.num_envs)]
        return self.arena.observe()

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        arena = self.arena
        rewards, done = arena.step(self._actions)
        self._returns += rewards
        self._lengths += 1
        columns, endings = arena.infos(), self._endings(done)
        if endings:
            arena.reset(done)
        infos = [
            {"action_mask": mask, "illegal_action": illegal}
            for mask, illegal in zip(
                arena.masks().view(np.int8), columns["illegal_action"].tolist(), strict=True
            )
        ]
        for row, ending in endings.items():
            infos[row].update(ending, seat=int(columns["seat"][row]), outcome=float(columns["outcome"][row]))
        return arena.observe(), rewards, done, infos

    def _endings(self, done: NDArray[np.bool_]) -> dict[int, dict[str, Any]]:
        if not done.any():
            return {}
        seconds, seen = time.time() - self._began, self.arena.observe(done)
        endings = {
            row: {
                "terminal_observation": row_of(seen, index),
                "TimeLimit.truncated": False,
                "episode": {"r": float(self._returns[row]), "l": int(self._lengths[row]), "t": seconds},
            }
            for index, row in enumerate(np.flatnonzero(done).tolist())
        }
        self._returns[done], self._lengths[done] = 0, 0
        return endings

    def action_masks(self) -> NDArray[np.bool_]:
        return self.arena.masks()

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **named: Any
    ) -> list[Any]:
        rows = list(self._get_indices(indices))
        if method_name == "action_masks":
            return list(self.action_masks()[rows])
        if method_name == "render":
            return [render(self.arena.batch, row, self.render_mode) for row in rows]
        raise AttributeError(f"the games of a batch have no method {method_name!r}")

    def get_images(self) -> Sequence[NDArray[Any] | None]:
        return self.env_method("render")

    def render(self, mode: str | None = None) -> Any:
        return "\n".join(self.env_method("render")) if self.render_mode == "ansi" else super().render(mode)

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if indices is not None:
            raise ValueError("the games of a batch share their attributes: leave out `indices`")
        setattr(self, attr_name, value)

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        # It reports episodes as `Monitor` does, which is what `evaluate_policy` asks about.
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]

    def close(self) -> None:
        pass
