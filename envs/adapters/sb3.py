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
from wargym.envs.adapters.attributes import attribute_of, for_each_game, set_for_games
from wargym.envs.adapters.custom import row_of
from wargym.envs.adapters.rendering import METADATA, checked_mode, show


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
        ended = done | arena.truncated()
        columns, endings = arena.infos(), self._endings(ended, done)
        if endings:
            arena.reset(ended)
        masks, _ = arena.masks().view(np.int8), columns.pop("action_mask")
        rows = zip(masks, *(column.tolist() for column in columns.values()), strict=True)
        infos = [dict(zip(("action_mask", *columns), row, strict=True)) for row in rows]
        for row, ending in endings.items():
            infos[row].update(ending)
        show(arena.batch, self.render_mode)
        return arena.observe(), rewards, ended, infos

    def _endings(self, done: NDArray[np.bool_], finished: NDArray[np.bool_]) -> dict[int, dict[str, Any]]:
        if not done.any():
            return {}
        seconds, seen = time.time() - self._began, self.arena.observe(done)
        endings = {
            row: {
                "terminal_observation": row_of(seen, index),
                "TimeLimit.truncated": not finished[row],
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
        return for_each_game(self, method_name, self._get_indices(indices), args, named)

    def get_images(self) -> Sequence[NDArray[Any] | None]:
        return self.env_method("render")

    def render(self, mode: str | None = None) -> Any:
        return "\n".join(self.env_method("render")) if self.render_mode == "ansi" else super().render(mode)

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [attribute_of(self, attr_name, row) for row in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        set_for_games(self, attr_name, dict.fromkeys(self._get_indices(indices), value))

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        # It reports episodes as `Monitor` does, which is what `evaluate_policy` asks about.
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]

    def close(self) -> None:
        pass
