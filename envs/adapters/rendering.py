"""The render modes that every adapter offers."""

from typing import Any

import numpy as np

from wargym.envs.core.batch import Batch
from wargym.envs.core.errors import InputError, unknown

METADATA: dict[str, Any] = {"render_modes": ["rgb_array", "ansi"], "render_fps": 4}


def checked_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in METADATA["render_modes"]:
        raise InputError(unknown("render mode", mode, METADATA["render_modes"]))
    return mode


def render(batch: Batch, row: int, mode: str | None) -> Any:
    from wargym.envs.render.picture import paint
    from wargym.envs.render.text import to_ansi

    if mode is None:
        return None
    state = batch.state[row]
    scene = batch.game.scene(state, batch.setups[state.setup], [])
    return to_ansi(scene) if mode == "ansi" else np.array(paint(scene))
