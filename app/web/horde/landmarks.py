"""A spot as one would find it with a tape measure: so many inches from a crate, an entrance or a model."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from wargym.envs.core.events import NOBODY
from wargym.envs.core.language import say
from wargym.envs.cqb.narration import crate_letter, inches, the
from wargym.envs.cqb.rules.measure import CRATE_RADIUS, MARKER_RADIUS
from wargym.envs.cqb.state import HORDE

_TOUCHING = 0.5  # inches
_UNSURE = 2.0  # a model is the landmark only if it is this much nearer, since the map may have it wrong


class _Landmark(NamedTuple):
    name: str
    x: float
    y: float
    radius: float
    doubt: float = 0.0


def whereabouts(state: Any, setup: Any, model: int) -> str:
    bodies = state.bodies
    return place(state, setup, bodies.x[model], bodies.y[model], bodies.radius[model], model)


def place(
    state: Any, setup: Any, x: float, y: float, radius: float = MARKER_RADIUS, model: int = NOBODY
) -> str:
    """Such as "3 inches north of crate B". North is the top of the map, and inches run from edge to edge."""

    def gap(mark: _Landmark) -> float:
        return math.dist((x, y), (mark.x, mark.y)) - radius - mark.radius

    nearest = min(_landmarks(state, setup, model), key=lambda mark: gap(mark) + mark.doubt)
    direction = heading(x - nearest.x, y - nearest.y)
    if gap(nearest) < _TOUCHING:
        return say("just {direction} of {landmark}", direction=direction, landmark=nearest.name)
    away = inches(gap(nearest))
    return say("{inches} {direction} of {landmark}", inches=away, direction=direction, landmark=nearest.name)


def heading(east: float, south: float) -> str:
    points = [
        *(say("east"), say("south-east"), say("south"), say("south-west")),
        *(say("west"), say("north-west"), say("north"), say("north-east")),
    ]
    return points[round(math.atan2(south, east) / math.tau * len(points)) % len(points)]


def _landmarks(state: Any, setup: Any, but: int) -> Iterator[_Landmark]:
    for number, crate in enumerate(state.caches[: setup.crate_count]):
        yield _Landmark(say("crate {name}", name=crate_letter(number)), crate.x, crate.y, CRATE_RADIUS)
    doors = setup.entrances[: setup.entrance_count]
    for number, (x, y) in enumerate(zip(doors["x"], doors["y"], strict=True), 1):
        yield _Landmark(say("entrance {n}", n=number), x, y, 0.0)
    bodies = state.bodies
    for model in bodies.on_table[: setup.end[HORDE]].nonzero()[0].tolist():
        if model != but:
            yield _Landmark(
                the(setup, model), bodies.x[model], bodies.y[model], bodies.radius[model], _UNSURE
            )
