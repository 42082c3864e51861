"""The batch as a native Gymnasium vector environment."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from wargym.envs.adapters.arena import Arena
from wargym.envs.adapters.attributes import for_each_game, set_for_games
from wargym.envs.adapters.custom import row_of
from wargym.envs.adapters.rendering import METADATA, checked_mode, render, show
from wargym.envs.core.batch import Rows
from wargym.envs.core.seeds import checked_seed


class BatchVectorEnv(VectorEnv[Any, Any, Any]):
    """Gives what `SyncVectorEnv` over the single environment would, in each autoreset mode."""

    def __init__(
        self,
        arena: Arena,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        self.arena, self.render_mode = arena, checked_mode(render_mode)
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {**METADATA, "autoreset_mode": self.autoreset_mode}
        self.num_envs = len(arena.batch)
        self.single_observation_space, self.single_action_space = arena.observation_space, arena.action_space
        self.observation_space = batch_space(arena.observation_space, self.num_envs)
        self.action_space = batch_space(arena.action_space, self.num_envs)
        self._started = False

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        if seed is None or isinstance(seed, Sequence | np.ndarray):
            seeds = None if seed is None else list(seed)
        else:
            first = checked_seed(seed)
            super().reset(seed=first)
            seeds = list(range(first, first + self.num_envs))
        if seeds is not None and len(seeds) != self.num_envs:
            raise ValueError(f"expected {self.num_envs} seeds, not {len(seeds)}")
        rows = self.arena.batch.rows((options or {}).get("reset_mask"))
        self.arena.reset(rows, seeds)
        self._started = True
        show(self.arena.batch, self.render_mode)
        return self.arena.observe(), self._infos(rows)

    def step(self, actions: ArrayLike) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        arena, were_over = self.arena, self.arena.ended()
        if not self._started or (self.autoreset_mode is AutoresetMode.DISABLED and were_over.any()):
            raise ResetNeeded("call reset() first: a game is over or was never begun")
        rewards, done = arena.step(actions)
        truncated, final = arena.truncated() & ~were_over, {}
        if were_over.any():
            arena.reset(were_over)
        elif self.autoreset_mode is AutoresetMode.SAME_STEP and (ended := done | truncated).any():
            final = self._final(ended)
            arena.reset(ended)
        infos = self._infos(np.ones_like(done)) | final
        show(arena.batch, self.render_mode)
        return arena.observe(), rewards.astype(np.float64), done, truncated, infos

    def call(self, name: str, *args: Any, **named: Any) -> tuple[Any, ...]:
        """What each game's own environment would give for an attribute or a method."""
        return tuple(for_each_game(self, name, range(self.num_envs), args, named))

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """A list or a tuple has a value for each game. Anything else is given to them all."""
        values = values if isinstance(values, list | tuple) else [values] * self.num_envs
        if len(values) != self.num_envs:
            raise ValueError(f"expected {self.num_envs} values, not {len(values)}")
        set_for_games(self, name, dict(enumerate(values)))

    def action_masks(self) -> NDArray[np.bool_]:
        return self.arena.masks()

    def render(self) -> Any:
        return tuple(render(self.arena.batch, row, self.render_mode) for row in range(self.num_envs))

    def _infos(self, rows: Rows) -> dict[str, Any]:
        """Gymnasium's convention: `_key` says which rows have `key`, and the others hold zeros."""
        infos = self.arena.infos()
        if not rows.all():
            for column in infos.values():
                column[~rows] = 0
        return infos | {f"_{key}": rows.copy() for key in infos}

    def _final(self, done: Rows) -> dict[str, Any]:
        observations, seen = np.full(self.num_envs, None, object), self.arena.observe(done)
        for index, row in enumerate(np.flatnonzero(done)):
            observations[row] = row_of(seen, index)
        final = {"final_obs": observations, "final_info": self._infos(done)}
        return final | {f"_{key}": done.copy() for key in final}
