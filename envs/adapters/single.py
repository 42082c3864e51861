"""One game as a Gymnasium environment."""

from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from wargym.envs.adapters.arena import INTEGERS, Arena, info_of, one_action
from wargym.envs.adapters.custom import row_of
from wargym.envs.adapters.rendering import METADATA, checked_mode, render, show
from wargym.envs.core.state import GAME_OVER


class SingleEnv(gymnasium.Env[Any, Any]):
    metadata = METADATA
    _play: Callable[[int], bool] | None = None
    _view: Any = None

    def __init__(self, arena: Arena, render_mode: str | None = None) -> None:
        self.arena, self.render_mode = arena, checked_mode(render_mode)
        self.observation_space, self.action_space = arena.observation_space, arena.action_space

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self.arena.reset(seeds=[seed])
        arena, batch = self.arena, self.arena.batch
        self._play = arena.player() if self.render_mode != "human" else None
        info = info_of(arena.infos(), 0)
        show(batch, self.render_mode)
        if not self._play:
            return row_of(arena.observe(), 0), info
        self._usual, self._view = dict(info), self._view or batch.viewer()
        self._seen, self._mask = batch.flat_observation[0], batch.action_mask[0].view(np.int8)
        return self._seen.copy(), info

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if self._play and type(action) in INTEGERS and 0 <= action < len(self._mask) and self._mask[action]:
            over = self._play(action)
            info = {**self._usual, "action_mask": self._mask.copy()}
            return self._ending(info) if over else (self._seen.copy(), 0.0, False, False, info)
        arena, batch = self.arena, self.arena.batch
        if batch.to_move[0] == GAME_OVER:
            raise gymnasium.error.ResetNeeded("the game is over: call reset()")
        reward = arena.step(one_action(action))[0][0]
        show(batch, self.render_mode)
        over = bool(batch.to_move[0] == GAME_OVER)
        return row_of(arena.observe(), 0), float(reward), over, False, info_of(arena.infos(), 0)

    def _ending(self, info: dict[str, Any]) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """What the arena would give, without its work on arrays: a draft takes only six steps."""
        batch, seat = self.arena.batch, info["seat"]
        info["action_mask"][0], info["outcome"] = 1, batch.outcome.item(0, seat)
        self.arena.illegal[0] = False
        return self._view(seat), batch.result.item(0, seat), True, False, info

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_play": None, "_view": None}  # they would play the original's game

    def action_masks(self) -> NDArray[np.bool_]:
        return self.arena.masks()[0]

    def render(self) -> Any:
        return render(self.arena.batch, 0, self.render_mode)
