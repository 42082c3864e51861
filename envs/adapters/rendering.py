"""The render modes that every adapter offers."""

import sys
import time
from typing import Any

import numpy as np

from wargym.envs.core.batch import Batch
from wargym.envs.core.errors import InputError, unknown

METADATA: dict[str, Any] = {"render_modes": ["rgb_array", "ansi", "human"], "render_fps": 4}


def checked_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in METADATA["render_modes"]:
        raise InputError(unknown("render mode", mode, METADATA["render_modes"]))
    return mode


def render(batch: Batch, row: int, mode: str | None) -> Any:
    from wargym.envs.render.picture import paint
    from wargym.envs.render.text import to_ansi

    if mode in (None, "human"):
        return None
    state = batch.state[row]
    scene = batch.game.scene(state, batch.setups[state.setup], [])
    return to_ansi(scene) if mode == "ansi" else np.array(paint(scene))


def show(batch: Batch, mode: str | None) -> None:
    """The mode "human" draws the first game in the terminal after each step, slowly enough to follow."""
    if mode == "human":
        is_watched = sys.stdout.isatty()
        print("\x1b[2J\x1b[H" * is_watched + render(batch, 0, "ansi"), flush=True)
        time.sleep(is_watched / METADATA["render_fps"])
