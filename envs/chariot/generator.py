"""Tracks drawn from a seed."""

import math
import random
from contextlib import suppress

from pydantic import ValidationError

from wargym.envs.chariot.track import Corner, TrackFile

_LEFT, _TOP, _RIGHT, _BOTTOM = 5.0, 5.0, 66.0, 42.0  # where the centre line may go, on the usual table
_WIDTHS = (None, None, None, None, 6.0, 8.5)


def generate_track(seed: int, number: int = 0) -> TrackFile:
    """Track `number` of a seed's series. It is the same on every machine and Python version."""
    dice = random.Random(f"{seed}/{number}")
    while True:
        with suppress(ValidationError):  # most sketches are impossible
            return _sketch(dice, f"Generated {seed}/{number}")


def _sketch(dice: random.Random, name: str) -> TrackFile:
    """A home straight along the bottom, then corners from right to left at any depth; perhaps mirrored."""

    def between(low: float, high: float) -> float:
        return low + (high - low) * dice.random()  # only `random` is promised never to change

    inner = int(between(2, 7))
    columns = [_RIGHT - (_RIGHT - _LEFT) * index / (inner - 1) for index in range(inner)]
    points = [(between(_LEFT, 14), _BOTTOM), (between(56, _RIGHT), _BOTTOM)]
    points += [(min(max(x + between(-5, 5), _LEFT), _RIGHT), between(_TOP, 27)) for x in columns]
    across, down = dice.random() < 0.5, dice.random() < 0.5

    def placed(x: float, y: float) -> tuple[float, float]:
        return round(_LEFT + _RIGHT - x if across else x, 1), round(_TOP + _BOTTOM - y if down else y, 1)

    corners = [
        Corner(x=x, y=y, radius=math.floor(between(6, 12)), width=_WIDTHS[int(between(0, len(_WIDTHS)))])
        for x, y in (placed(*point) for point in points)
    ]
    return TrackFile(name=name, start=placed(between(36, 46), _BOTTOM), corners=corners)
