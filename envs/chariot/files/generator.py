"""Tracks drawn from a seed."""

import math
import random
from contextlib import suppress

from pydantic import ValidationError

from wargym.envs.chariot.files.track import Corner, TrackFile

_LEFT, _TOP, _RIGHT, _BOTTOM = 5.0, 5.0, 66.0, 42.0  # where the centre line may go, on the usual table
_WIDTHS = (None, None, None, None, 6.0, 8.0)

# Each layout lists its corners as the box in which each may fall: (left, right, top, bottom).
# It begins where the home straight ends, and the straight runs along the bottom.
_LAYOUTS = (
    # a kidney
    ((58, 66, 42, 42), (58, 66, 5, 14), (28, 44, 16, 30), (5, 14, 5, 14), (5, 12, 42, 42)),
    # a dip through the infield
    (
        (60, 66, 42, 42),
        (62, 66, 5, 10),
        (44, 52, 5, 10),
        (30, 42, 20, 34),
        (19, 27, 5, 12),
        (5, 9, 5, 12),
        (5, 10, 42, 42),
    ),
    # a dog-leg
    ((60, 66, 42, 42), (58, 66, 5, 10), (34, 48, 5, 10), (26, 42, 20, 28), (5, 12, 14, 26), (5, 10, 42, 42)),
    # a figure of eight
    ((62, 66, 42, 42), (60, 66, 18, 27), (5, 9, 20, 30), (5, 10, 5, 8), (22, 34, 5, 8), (16, 24, 42, 42)),
)


def generate_track(seed: int, number: int = 0) -> TrackFile:
    """Track `number` of a seed's series. It is the same on every machine and Python version."""
    dice = random.Random(f"{seed}/{number}")
    layout = _LAYOUTS[int(_between(dice, 0, len(_LAYOUTS)))]
    while True:
        with suppress(ValidationError):  # many sketches are impossible
            return _sketch(dice, layout, f"Generated {seed}/{number}")


def _between(dice: random.Random, low: float, high: float) -> float:
    return low + (high - low) * dice.random()  # only `random` is promised never to change


def _sketch(dice: random.Random, layout: tuple[tuple[int, int, int, int], ...], name: str) -> TrackFile:
    """Draw each corner's place, radius and width, and perhaps mirror the whole across or down the table."""
    across, down = dice.random() < 0.5, dice.random() < 0.5

    def point_in(left: float, right: float, top: float, bottom: float) -> tuple[float, float]:
        x, y = _between(dice, left, right), _between(dice, top, bottom)
        return round(_LEFT + _RIGHT - x if across else x, 1), round(_TOP + _BOTTOM - y if down else y, 1)

    corners = []
    for box in layout:
        (x, y), width = point_in(*box), _WIDTHS[int(_between(dice, 0, len(_WIDTHS)))]
        corners.append(Corner(x=x, y=y, radius=math.floor(_between(dice, 6, 12)), width=width))
    return TrackFile(name=name, start=point_in(34, 50, _BOTTOM, _BOTTOM), corners=corners)
