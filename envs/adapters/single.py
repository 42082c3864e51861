"""One game as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from wargym.envs.adapters.arena import Arena, info_of, one_action
from wargym.envs.adapters.custom import row_of
from wargym.envs.adapters.rendering import METADATA, checked_mode, render


class SingleEnv(gymnasium.Env[Any, Any]):
    metadata = METADATA

    def __init__(self, arena: Arena, render_mode: str | None = None) -> None:
        self.arena, self.render_mode = arena, checked_mode(render_mode)
        self.observation_space, self.action_space = arena.observation_space, arena.action_space

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self.arena.reset(seeds=[seed])
        return row_of(self.arena.observe(), 0), info_of(self.arena.infos(), 0)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not self.arena.batch.playing()[0]:
            raise gymnasium.error.ResetNeeded("the game is over: call reset()")
        rewards, done = self.arena.step(one_action(action))
        return (
            row_of(self.arena.observe(), 0),
            float(rewards[0]),
            bool(done[0]),
            False,
            info_of(self.arena.infos(), 0),
        )

    def action_masks(self) -> NDArray[np.bool_]:
        return self.arena.masks()[0]

    def render(self) -> Any:
        return render(self.arena.batch, 0, self.render_mode)
