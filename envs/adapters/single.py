"""One game as a Gymnasium environment."""

from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from wargym.envs.adapters.arena import Arena, info_of, one_action
from wargym.envs.adapters.custom import row_of
from wargym.envs.adapters.rendering import METADATA, checked_mode, render, show
from wargym.envs.core.state import GAME_OVER

_INTEGERS = {int, np.int64, np.int32}


class SingleEnv(gymnasium.Env[Any, Any]):
    metadata = METADATA
    _play: Callable[[int], None] | None = None

    def __init__(self, arena: Arena, render_mode: str | None = None) -> None:
        self.arena, self.render_mode = arena, checked_mode(render_mode)
        self.observation_space, self.action_space = arena.observation_space, arena.action_space

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self.arena.reset(seeds=[seed])
        self._play = self.arena.player()
        self._usual = info_of(self.arena.infos(), 0)
        show(self.arena.batch, self.render_mode)
        return row_of(self.arena.observe(), 0), info_of(self.arena.infos(), 0)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        arena, batch = self.arena, self.arena.batch
        if batch.to_move[0] == GAME_OVER:
            raise gymnasium.error.ResetNeeded("the game is over: call reset()")
        is_action = type(action) in _INTEGERS and 0 <= action < batch.game.actions
        if self._play and is_action and batch.action_mask[0, action] and self.render_mode != "human":
            self._play(action)
            if batch.to_move[0] != GAME_OVER:
                info = {**self._usual, "action_mask": batch.action_mask[0].astype(np.int8)}
                return batch.flat_observation[0].copy(), 0.0, False, False, info
            arena.illegal[0], reward = False, batch.state["result"][0, arena.seat[0]]
        else:
            reward = arena.step(one_action(action))[0][0]
        show(batch, self.render_mode)
        over = bool(batch.to_move[0] == GAME_OVER)
        return row_of(arena.observe(), 0), float(reward), over, False, info_of(arena.infos(), 0)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_play": None}  # it would play the original's game

    def action_masks(self) -> NDArray[np.bool_]:
        return self.arena.masks()[0]

    def render(self) -> Any:
        return render(self.arena.batch, 0, self.render_mode)
