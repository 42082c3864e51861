"""A played game as an animated GIF."""

import io
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from PIL import Image

from wargym.envs.core.events import MOVED, Event
from wargym.envs.render.picture import Painter
from wargym.envs.render.scene import Piece, Scene

_FRAME_BUDGET, _MOST_BETWEEN = 450, 4
_MOVING_MS, _STILL_MS, _LAST_MS = 60, 320, 3000


@dataclass(frozen=True)
class Shot:
    """The table after one command."""

    scene: Scene
    events: Sequence[Event] = ()
    caption: str = ""


def to_gif(shots: Sequence[Shot]) -> bytes:
    shots = [shots[0], *(shot for before, shot in pairwise(shots) if _shows_more(shot, before))]
    moves = sum(any(event.kind == MOVED for event in shot.events) for shot in shots)
    between = min(_MOST_BETWEEN, max(0, _FRAME_BUDGET - len(shots)) // max(1, moves))
    painter = Painter()
    palette = _palette(painter, shots)
    frames, durations = [], []
    for scene, caption, duration in _frames(shots, between):
        frames.append(painter.paint(scene, caption).quantize(palette=palette, dither=Image.Dither.NONE))
        durations.append(duration)
    durations[-1] = _LAST_MS
    file = io.BytesIO()
    frames[0].save(
        file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0, optimize=False
    )
    return file.getvalue()


def _shows_more(shot: Shot, before: Shot) -> bool:
    """Secret choices and the like leave nothing to look at."""
    now, then = shot.scene, before.scene
    return bool(shot.caption or shot.events) or (now.title, now.panel) != (then.title, then.panel)


def _frames(shots: Sequence[Shot], between: int) -> Iterator[tuple[Scene, str, int]]:
    yield shots[0].scene, shots[0].caption, _STILL_MS
    for before, shot in pairwise(shots):
        if moves := [event for event in shot.events if event.kind == MOVED]:
            for frame in range(1, between + 1):
                pieces = [_along(piece, moves, frame / (between + 1)) for piece in before.scene.pieces]
                yield replace(before.scene, pieces=pieces, marks=()), shot.caption, _MOVING_MS
        yield shot.scene, shot.caption, _STILL_MS


def _along(piece: Piece, moves: Sequence[Event], share: float) -> Piece:
    """The piece after that share of its way through its waypoints."""
    poses = [(piece.x, piece.y, piece.angle), *((e.x, e.y, e.angle) for e in moves if e.actor == piece.actor)]
    if len(poses) == 1:
        return piece
    xs, ys, angles = np.array(poses, float).T
    # A turn on the spot takes as long as a short move.
    lengths = np.hypot(np.diff(xs), np.diff(ys)) + 0.2
    marks = np.concatenate([[0.0], lengths.cumsum()]) / lengths.sum()
    x, y, angle = (
        float(np.interp(share, marks, values)) for values in (xs, ys, np.unwrap(angles, period=math.tau))
    )
    return replace(piece, x=x, y=y, angle=angle)


def _palette(painter: Painter, shots: Sequence[Shot]) -> Image.Image:
    """One palette for the whole film, so that still ground does not flicker and costs no bytes."""
    samples = [np.asarray(painter.paint(shot.scene, shot.caption)) for shot in shots[:: len(shots) // 8 + 1]]
    strip = Image.fromarray(np.concatenate([sample[::2, ::2] for sample in samples]))
    return strip.quantize(255, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
