"""A table's terrain as plain data. Lengths are inches, and y grows downward."""

from collections.abc import Sequence
from dataclasses import dataclass

from wargym.envs.render.scene import Point, rectangle

OPAQUE = 99.0  # a height that nobody sees over


@dataclass(frozen=True)
class Kind:
    """What a piece does to those who meet it."""

    name: str
    blocks_move: bool = False
    height: float = 0.0  # it hides models lower than this from each other, unless one stands on it
    cover: int = 0  # a grade whose meaning is the game's; higher is better, and 0 is none
    cost: float = 1.0  # inches of a move spent on each inch of it
    toll: float = 0.0  # inches of a move spent on entering it
    roughness: int = 0  # a grade whose meaning is the game's
    colour: str = "#8a8478"


WALL = Kind("wall", blocks_move=True, height=OPAQUE, colour="#4a4641")


@dataclass(frozen=True)
class Area:
    """A polygon whose sides do not cross."""

    points: Sequence[Point]
    kind: Kind = WALL


@dataclass(frozen=True)
class Wall:
    """Everything within half of `thickness` of a segment. With both ends alike, it is a disc."""

    start: Point
    end: Point
    thickness: float = 0.5
    kind: Kind = WALL


@dataclass(frozen=True)
class Terrain:
    """Where pieces overlap, the ground is that of the later one, unless the earlier blocks movement."""

    width: float
    depth: float
    pieces: Sequence[Area | Wall] = ()


def box(left: float, top: float, right: float, bottom: float, kind: Kind = WALL) -> Area:
    return Area(rectangle(left, top, right, bottom), kind)
