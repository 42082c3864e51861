"""A mission's file: the goal, its three outcomes, and the table."""

import cmath
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import AfterValidator, Field, model_validator

from wargym.envs.core.config import Document, Readable, Section, load_document
from wargym.envs.core.errors import check_known, fault
from wargym.envs.ground.layout import LONG_SIDE, SHORT_SIDE
from wargym.envs.ground.terrain import OPAQUE, Area, Kind, Terrain, Wall
from wargym.envs.render.scene import Point
from wargym.envs.squad.codes import Cover, Going
from wargym.envs.squad.files.army import AS_TYPED, Name
from wargym.envs.squad.state import MAX_OBJECTIVES, MAX_TURNS

_KINDS = (
    Kind("building", True, OPAQUE, Cover.TOTAL, colour="#5b5651"),
    Kind("wall", True, OPAQUE, Cover.HEAVY, colour="#4a4641"),
    Kind("low-wall", cover=Cover.HEAVY, roughness=Going.JUMP, colour="#c4baa4"),
    Kind("hedge", cover=Cover.PARTIAL, roughness=Going.JUMP, colour="#3f6b35"),
    Kind("trench", cover=Cover.TOTAL, roughness=Going.JUMP, colour="#6b4f33"),
    Kind("ruin", cover=Cover.HEAVY, roughness=Going.HARD, colour="#a19a8d"),
    Kind("wood", height=OPAQUE, cover=Cover.PARTIAL, roughness=Going.MODERATE, colour="#557f45"),
    Kind("crater", cover=Cover.SLIGHT, roughness=Going.MODERATE, colour="#9c8562"),
    Kind("marsh", roughness=Going.VERY_HARD, colour="#6f9a96"),
)
KINDS = {kind.name: kind for kind in _KINDS}

_LINES = ("wall", "low-wall", "hedge", "trench")  # scattered as lines, and the rest as areas
_LANE = 1.5  # left between scattered pieces
_TRIES = 200


def _is_kind(name: str) -> str:
    check_known("kind of terrain", name, KINDS)
    return name


KindName = Annotated[str, AS_TYPED, AfterValidator(_is_kind)]
Bounds = tuple[complex, complex]  # the lowest and the highest corner


class TerrainPiece(Section):
    kind: KindName = Field(description="A kind of terrain.")
    points: tuple[Point, ...] = Field(
        min_length=2, max_length=16, description="The two ends of a line, or the corners of an area."
    )
    thickness: float = Field(0.6, ge=0.5, le=12, description="Of a line.")

    @model_validator(mode="after")
    def _has_an_inside(self) -> Self:
        corners = [complex(*point) for point in self.points]
        sides = list(zip(corners, corners[1:] + corners[:1], strict=True))
        if len(corners) > 2 and any(_cross(first, second) for first in sides for second in sides):
            raise fault("the sides of the area cross: give its corners in order, going round it")
        if len(corners) > 2 and abs(sum((start.conjugate() * end).imag for start, end in sides)) < 0.1:
            raise fault("the area has no inside: for a line, give only its two ends")
        return self


def _piece(kind: str, points: tuple[Point, ...], thickness: float) -> Area | Wall:
    return (
        Wall(points[0], points[1], thickness, KINDS[kind]) if len(points) == 2 else Area(points, KINDS[kind])
    )


def _cross(first: tuple[complex, complex], second: tuple[complex, complex]) -> bool:
    def splits(line: tuple[complex, complex], ends: tuple[complex, complex]) -> bool:
        left, right = (((line[1] - line[0]).conjugate() * (end - line[0])).imag for end in ends)
        return left * right < -1e-9

    return splits(first, second) and splits(second, first)


class Mission(Document):
    name: Name = Field(description="Shown above the table.")
    goal: Annotated[Literal["hold", "break-through", "kill-commander"], AS_TYPED] = Field(
        description="What both sides score by."
    )
    partial: int = Field(
        ge=1, le=100, description="The score that a partial success takes; less is a failure."
    )
    success: int = Field(ge=1, le=100, description="The score that a success takes.")
    turns: int = Field(5, ge=1, le=MAX_TURNS, description="Each side plays once in a turn.")
    width: float = Field(36, ge=24, le=LONG_SIDE, description="Inches along each side's edge.")
    depth: float = Field(36, ge=24, le=LONG_SIDE, description="Inches between the two sides' edges.")
    zone: float = Field(6, ge=4, description="The depth of each deployment zone.")
    objectives: tuple[Point, ...] = Field((), max_length=MAX_OBJECTIVES, description="For `hold`.")
    scores_from: int = Field(1, ge=1, le=MAX_TURNS, description="The first turn in which objectives score.")
    objective_radius: float = Field(3, ge=1, le=12, description="A base this near an objective is on it.")
    terrain: tuple[TerrainPiece, ...] = Field((), max_length=60, description="Pieces that are on every map.")
    scatter: dict[KindName, Annotated[int, Field(ge=0, le=4)]] = Field(
        {}, description="Pieces placed at random in each half, the same way for both, as far as they fit."
    )

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        if min(self.width, self.depth) > SHORT_SIDE:
            raise fault("the table is at most {short} × {long} inches", short=SHORT_SIDE, long=LONG_SIDE)
        if self.zone > self.depth / 2 - 2:
            raise fault("zone: leave at least 4 inches between the two zones")
        if self.partial > self.success:
            raise fault("partial: it cannot take more than a success")
        if bool(self.objectives) != (self.goal == "hold"):
            raise fault('objectives: the goal "hold" needs at least one, and the others take none')
        if self.objectives and self.success > (
            most := max(self.turns + 1 - self.scores_from, 0) * len(self.objectives)
        ):
            raise fault("success: no side can score more than {most}", most=most)
        places = {f"terrain[{number}]": piece.points for number, piece in enumerate(self.terrain, 1)}
        for place, points in {"objectives": self.objectives, **places}.items():
            for x, y in points:
                if not (0 <= x <= self.width and 0 <= y <= self.depth):
                    raise fault("{place}: ({x:g}, {y:g}) is off the table", place=place, x=x, y=y)
        return self

    @property
    def is_fixed(self) -> bool:
        """Whether every seed gives the same map."""
        return not any(self.scatter.values())

    def lay_out(self, seed: int) -> Terrain:
        """Scattered pieces keep out of the zones, and each has a twin across the table's centre."""
        random, centre = np.random.default_rng(seed), complex(self.width, self.depth) / 2
        pieces = [_piece(feature.kind, feature.points, feature.thickness) for feature in self.terrain]
        taken = [_bounds([complex(*point) for point in feature.points]) for feature in self.terrain]
        for kind, count in self.scatter.items():
            for _ in range(count):
                for corners in self._find_room(random, kind, taken, centre):
                    points = tuple((corner.real, corner.imag) for corner in corners)
                    pieces.append(_piece(kind, points, 1.2 if kind == "trench" else 0.6))
                    taken.append(_bounds(corners))
        return Terrain(self.width, self.depth, pieces)

    def _find_room(
        self, random: np.random.Generator, kind: str, taken: list[Bounds], centre: complex
    ) -> list[list[complex]]:
        if KINDS[kind].blocks_move:
            taken = taken + [_bounds([complex(*point)]) for point in self.objectives]
        for _ in range(_TRIES):
            middle = complex(random.uniform(0, self.width), random.uniform(self.zone, self.depth / 2))
            corners = [middle + offset for offset in _outline(random, kind)]
            twin, (low, high) = [2 * centre - corner for corner in corners], _bounds(corners)
            is_inside = low.real > 0 and high.real < self.width and low.imag > self.zone + 0.5
            both = (low, high), _bounds(twin)
            if is_inside and _are_apart(*both) and all(_are_apart(new, old) for new in both for old in taken):
                return [corners, twin]
        return []


def _outline(random: np.random.Generator, kind: str) -> list[complex]:
    """A piece's points, about its middle."""
    turn = cmath.exp(1j * random.normal(0, 0.25))
    if kind in _LINES:
        half = random.uniform(2, 3)
        return [-half * turn, half * turn]
    wide, deep = random.uniform(1.8, 2.8), random.uniform(1.3, 1.9)
    if kind in ("building", "ruin"):
        return [complex(x * wide, y * deep) * turn for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    rim = [cmath.exp(1j * cmath.tau * step / 9) * random.uniform(0.95, 1.15) for step in range(9)]
    return [complex(point.real * wide, point.imag * deep) * turn for point in rim]


def _bounds(points: list[complex]) -> Bounds:
    xs, ys = [point.real for point in points], [point.imag for point in points]
    return complex(min(xs), min(ys)), complex(max(xs), max(ys))


def _are_apart(first: Bounds, second: Bounds) -> bool:
    ahead, behind = second[0] - first[1], first[0] - second[1]
    return max(ahead.real, ahead.imag, behind.real, behind.imag) >= _LANE


def load_mission(source: Readable) -> Mission:
    return load_document(Mission, source, "squad/missions", "mission")
