"""A track from a loop that was drawn by hand. The race's own checks say whether it can be driven."""

import cmath
import math
from collections.abc import Sequence
from typing import Self

from pydantic import model_validator

from wargym.envs.chariot.files.track import (
    INNER_RADIUS,
    USUAL_TABLE,
    USUAL_WIDTH,
    TrackFile,
    lay_track,
    summary,
)
from wargym.envs.chariot.scene import track_scene
from wargym.envs.core.errors import InputError
from wargym.envs.core.language import say, sentence
from wargym.envs.render.scene import Point
from wargym.web.solo.games.foot import waypoints
from wargym.web.store import Json

_MOST_CORNERS = 24
_WOBBLES = (2.5, 4.0, 6.0, 9.0)  # inches that the track may stray from the line, the most faithful first
_LEAST_RADIUS, _ROOMY_RADIUS = math.ceil(USUAL_WIDTH / 2 + INNER_RADIUS), 14
_MARGIN = USUAL_WIDTH / 2 + 0.2


class Sketch(TrackFile):
    """A well-formed track, which is kept though it may not be possible yet."""

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        return self


def report(sketch: Sketch) -> Json:
    """Its picture and length, or why it is impossible. All that the editor draws is in inches."""
    table = [side / sketch.inch for side in sketch.table] if sketch.table else USUAL_TABLE
    try:
        found = {"scene": track_scene(lay_track(sketch), sketch.name), "length": summary(sketch)["length"]}
    except ValueError as error:
        found = {"error": sentence(str(error))}
    return {"table": table, "inch": sketch.inch, "width": sketch.width or USUAL_WIDTH * sketch.inch, **found}


def traced(path: Sequence[Point], name: str, table: Point = USUAL_TABLE) -> Sketch:
    """The most faithful track that is possible; failing that, the most faithful, to be mended by hand."""
    inside = [(_within(x, table[0]), _within(y, table[1])) for x, y in path]
    loops = (_corners(inside, wobble) for wobble in _WOBBLES)
    sketches = [_sketch(corners, name, table) for corners in loops if len(corners) >= 3]
    if not sketches:
        raise InputError(say("Draw a whole loop, in one stroke."))
    return next((sketch for sketch in sketches if "scene" in report(sketch)), sketches[0])


def _within(inches: float, side: float) -> float:
    return round(min(max(inches, _MARGIN), side - _MARGIN), 1)


def _corners(path: list[Point], wobble: float) -> list[complex]:
    """The stroke's own start is seldom a corner, so the loop begins at its outermost point."""
    points = [complex(*point) for point in path]
    middle = sum(points) / len(points)
    first = max(range(len(points)), key=lambda at: abs(points[at] - middle))
    corners: list[complex] = []
    for point in waypoints(path[first:] + path[: first + 1], _MOST_CORNERS, wobble):
        if all(abs(complex(*point) - other) > wobble for other in corners[-1:] + corners[:1]):
            corners.append(complex(*point))
    return corners


def _sketch(corners: list[complex], name: str, table: Point) -> Sketch:
    """Each bend takes up to a third of its sides, and the line lies at the end of the longest straight."""
    sides = [after - corner for corner, after in zip(corners, corners[1:] + corners[:1], strict=True)]
    radii, tangents = [], []
    for before, after in zip(sides[-1:] + sides, sides, strict=False):
        slope = max(math.tan(abs(cmath.phase(after / before)) / 2), 1e-6)
        radius = min(abs(before), abs(after)) / 3 / slope
        radii.append(max(min(math.floor(radius), _ROOMY_RADIUS), _LEAST_RADIUS))
        tangents.append(radii[-1] * slope)
    straights = [abs(side) - tangents[at] - tangents[(at + 1) % len(sides)] for at, side in enumerate(sides)]
    at = straights.index(max(straights))
    start = corners[at] + sides[at] / abs(sides[at]) * min(
        tangents[at] + 0.9 * max(straights[at], 0), abs(sides[at])
    )
    bends = [{"x": z.real, "y": z.imag, "radius": radius} for z, radius in zip(corners, radii, strict=True)]
    size = {} if table == USUAL_TABLE else {"table": table}
    return Sketch.model_validate(
        {"name": name, "start": (round(start.real, 1), round(start.imag, 1)), "corners": bends, **size}
    )
