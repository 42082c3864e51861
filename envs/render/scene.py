"""What a game looks like, as plain data. Lengths are inches; y grows downward; angles are radians."""

from collections.abc import Sequence
from dataclasses import dataclass

Point = tuple[float, float]

SEAT_COLOURS = ("#d6453d", "#2f7ed8", "#3aa655", "#f0b323", "#9b59c9", "#1fb8b8", "#f07f2d", "#ee7fb5")
INK = "#1d1f24"
PAPER = "#f6f3ea"


@dataclass(frozen=True)
class Polygon:
    points: Sequence[Point]
    fill: str | None = None  # "#rrggbb", or "#rrggbbaa" to see through it
    outline: str | None = None
    width: float = 0.1


@dataclass(frozen=True)
class Disc:
    x: float
    y: float
    radius: float
    fill: str | None = None
    outline: str | None = None
    width: float = 0.1


@dataclass(frozen=True)
class Line:
    points: Sequence[Point]
    colour: str
    width: float = 0.1
    arrow: bool = False


@dataclass(frozen=True)
class Label:
    x: float
    y: float
    text: str
    colour: str = INK
    height: float = 1.0
    anchor: str = "middle"  # or "left" or "right"


Shape = Polygon | Disc | Line | Label


@dataclass(frozen=True)
class Piece:
    """Something that moves. Its shapes are drawn about its centre, facing +x; MOVED events animate it."""

    actor: int
    x: float
    y: float
    angle: float
    shapes: Sequence[Shape]


@dataclass(frozen=True)
class Row:
    """An entry of the panel beside the table."""

    colour: str
    title: str
    text: str = ""
    gauges: Sequence[tuple[str, int, int]] = ()  # name, what is left, the full amount


@dataclass(frozen=True)
class Scene:
    width: float
    height: float
    background: str
    title: str
    ground: Sequence[Shape] = ()
    pieces: Sequence[Piece] = ()
    marks: Sequence[Shape] = ()  # over the pieces: shots, blows and notes of the last command
    panel: Sequence[Row] = ()


def rectangle(left: float, top: float, right: float, bottom: float) -> list[Point]:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]
