"""Track files: what they hold, how a centre line is laid from them, and why one may be impossible."""

import math
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from wargym.envs.chariot.files import exact
from wargym.envs.chariot.rules.geometry import CM_PER_INCH, HALF_WIDTH
from wargym.envs.chariot.rules.initiative import ROW_DEPTH
from wargym.envs.chariot.state import MAX_CHARIOTS, STATIONS, Track
from wargym.envs.core.config import Document, Readable, Section, load_document
from wargym.envs.core.errors import fault
from wargym.envs.core.language import FRENCH, language, say

USUAL_WIDTH = 18 / CM_PER_INCH
USUAL_TABLE = (180 / CM_PER_INCH, 120 / CM_PER_INCH)
NARROWEST, WIDEST = 4.5, 16.0  # a base, whose diagonal is 4.4", must be able to turn round
LONGEST_LAP = 400.0
MAX_CORNERS = 64
INNER_RADIUS = 1.0  # the least that a bend's inner edge may have
SHALLOWEST_CROSSING = 45
GRID_GAP = 0.1  # between the bases of a row
_LOW_WALL = 1.0  # opposite stretches no further apart than this count as two-way
_SLACK = 1e-6

Length = Annotated[float, Field(gt=0, le=2000)]
Coordinate = Annotated[float, Field(ge=-2000, le=2000)]


class Corner(Section):
    x: Coordinate = Field(description="From the table's left edge to where the two straights would meet.")
    y: Coordinate = Field(description="From the table's top edge.")
    radius: Length = Field(description="Of the bend's centre line.")
    width: Length | None = Field(None, description="Of the track in this bend, if not the usual one.")


class TrackFile(Document):
    name: str = Field("", max_length=80, description="What the track is called.")
    unit: Literal["in", "cm"] = Field("in", description="Of every length in the file.")
    table: tuple[Length, Length] | None = Field(None, description="Its sides; 180 × 120 cm if left out.")
    width: Length | None = Field(None, description="The track's usual width; 18 cm if left out.")
    start: tuple[Coordinate, Coordinate] = Field(description="Where the line crosses the track's middle.")
    corners: list[Corner] = Field(min_length=3, max_length=MAX_CORNERS, description="In the order driven.")

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        lay_track(self)
        return self

    @property
    def inch(self) -> float:
        """An inch, in the file's unit."""
        return CM_PER_INCH if self.unit == "cm" else 1.0

    def spell(self, inches: float) -> str:
        return f"{inches * self.inch:.1f} {say(self.unit)}".replace(".", "," if language() == FRENCH else ".")

    def spell_up(self, inches: float) -> str:
        """Rounded up, so that a minimum can be typed as it is given."""
        return self.spell(math.ceil(10 * inches * self.inch - _SLACK) / 10 / self.inch)

    def spell_point(self, point: complex) -> str:
        return f"({point.real * self.inch:.0f}, {point.imag * self.inch:.0f})"


def load_track(source: Readable) -> TrackFile:
    """A shipped track by its name, or a file by its path."""
    return load_document(TrackFile, source, "chariot/tracks", "track")


@dataclass(frozen=True)
class _Piece:
    """A straight or an arc. Points and headings are complex numbers."""

    origin: complex
    heading: complex
    length: float
    curvature: float
    width: float  # in the middle of the bend that it is, or follows


@dataclass(frozen=True)
class CentreLine:
    """Evenly spaced points of a lap."""

    points: NDArray[np.complex128]
    headings: NDArray[np.complex128]
    curvatures: NDArray[np.float64]
    half_widths: NDArray[np.float64]
    spacing: float

    @classmethod
    def of(cls, track: Any) -> Self:
        stations = track.stations
        points, headings = stations["x"] + 1j * stations["y"], stations["dx"] + 1j * stations["dy"]
        return cls(points, headings, stations["curvature"], stations["half_width"], float(track.spacing))

    def edge(self, side: float, beyond: float = 0.0) -> NDArray[np.complex128]:
        """The right edge (1) or the left (−1), or a line that far outside it."""
        return self.points + 1j * side * self.headings * (self.half_widths + beyond)

    def neighbours(self, gap: float) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.float64]]:
        """Pairs of points on different stretches with less than `gap` between them, and their cosines."""
        widths = self.half_widths[:, None] + self.half_widths + gap
        steps = np.abs(np.arange(STATIONS)[:, None] - np.arange(STATIONS))
        apart = np.minimum(steps, STATIONS - steps) * self.spacing > widths * math.pi / 2
        first, second = np.nonzero(apart & (np.abs(self.points[:, None] - self.points) < widths - _SLACK))
        return first, second, (self.headings[first] / self.headings[second]).real


def lay_track(file: TrackFile) -> Any:
    """The track as a record. Raises ValueError, with the reason, if it is impossible."""
    pieces = _pieces(file)
    length = sum(piece.length for piece in pieces)
    if length > LONGEST_LAP + _SLACK:
        raise fault(
            "a lap is {length} long, and the limit is {limit}",
            length=file.spell_up(length),
            limit=file.spell(LONGEST_LAP),
        )
    line = _centre_line(pieces, _start_of(file, pieces))
    table = np.array(file.table) / file.inch if file.table else np.array(USUAL_TABLE)
    _check_on_table(file, line, table)
    _check_bends(file, line)
    _check_overlaps(file, line)
    track: Any = Track.blank()
    track.table, track.length, track.spacing, track.density = table, length, line.spacing, 1 / line.spacing
    track.abreast = _grid_columns(file, line)
    track.pole_side = np.sign(line.curvatures[np.flatnonzero(line.curvatures)[0]])
    stations = track.stations
    stations["x"], stations["y"] = line.points.real, line.points.imag
    stations["dx"], stations["dy"] = line.headings.real, line.headings.imag
    stations["half_width"], stations["curvature"] = line.half_widths, line.curvatures
    return track


def summary(file: TrackFile) -> dict[str, float]:
    """What a track is like. Lengths are inches."""
    track = lay_track(file)
    line = CentreLine.of(track)
    first, _, cosines = line.neighbours(_LOW_WALL)
    on_crossing = np.isin(np.arange(STATIONS), line.neighbours(0.0)[0])
    return {
        "length": round(float(track.length), 1),
        "narrowest": round(2 * float(line.half_widths.min()), 2),
        "widest": round(2 * float(line.half_widths.max()), 2),
        "bends": sum(bool(piece.curvature) for piece in _pieces(file)),
        "crossings": int((on_crossing & ~np.roll(on_crossing, 1)).sum()) // 2,
        "two_way": round(len(np.unique(first[cosines < -0.99])) * line.spacing / 2, 1),
        "abreast": int(track.abreast),
    }


def _pieces(file: TrackFile) -> list[_Piece]:
    """Each corner's arc, and the straight that follows it."""
    points = np.array([complex(corner.x, corner.y) for corner in file.corners]) / file.inch
    radii = np.array([corner.radius for corner in file.corners]) / file.inch
    sides = np.roll(points, -1) - points
    lengths = exact.length(sides)
    if (same := np.flatnonzero(lengths < _SLACK)).size:
        raise fault("{corners} are at the same place; the lap closes by itself", corners=_pair(file, same[0]))
    leaving = sides / lengths
    arriving = np.roll(leaving, 1)
    turns = exact.angle(leaving / arriving)
    tangents = radii * exact.tan(np.abs(turns) / 2)
    straights = lengths - tangents - np.roll(tangents, -1)
    pieces = []
    for index, point in enumerate(points):
        width = _width_at(file, index)
        if straights[index] < -_SLACK:
            raise fault(
                "{corners} are {length} apart, too close for their bends:"
                " move them apart, or give them a smaller radius",
                corners=_pair(file, index),
                length=file.spell(lengths[index]),
            )
        turn, radius, before, after = turns[index], radii[index], arriving[index], leaving[index]
        curvature = np.sign(turn) / radius
        pieces.append(_Piece(point - tangents[index] * before, before, abs(turn) * radius, curvature, width))
        pieces.append(_Piece(point + tangents[index] * after, after, max(straights[index], 0.0), 0.0, width))
    return pieces


def _pair(file: TrackFile, index: Any) -> str:
    return say("corners {first} and {second}", first=index + 1, second=(index + 1) % len(file.corners) + 1)


def _width_at(file: TrackFile, index: int) -> float:
    corner = file.corners[index]
    given = corner.width or file.width or USUAL_WIDTH * file.inch
    width = given / file.inch
    if not NARROWEST - _SLACK <= width <= WIDEST + _SLACK:
        raise fault(
            "the track is {width} wide at corner {n}; it must be {least} to {most}",
            width=f"{given} {say(file.unit)}",
            n=index + 1,
            least=file.spell_up(NARROWEST),
            most=file.spell(WIDEST),
        )
    if corner.radius / file.inch + _SLACK < (least := width / 2 + INNER_RADIUS):
        raise fault(
            "corner {n} is too tight: its radius must be at least {least}",
            n=index + 1,
            least=file.spell_up(least),
        )
    return width


def _start_of(file: TrackFile, pieces: list[_Piece]) -> float:
    """How far round the lap from the first corner the line is."""
    start, travelled, found = complex(*file.start) / file.inch, 0.0, []
    for piece in pieces:
        offset = (start - piece.origin) / piece.heading
        if (
            piece.curvature == 0
            and -_SLACK <= offset.real <= piece.length + _SLACK
            and abs(offset.imag) <= piece.width / 2 + _SLACK
        ):
            found.append((abs(offset.imag), travelled + offset.real))
        travelled += piece.length
    if not found:
        raise fault("the start, {place}, is not on a straight of the track", place=file.spell_point(start))
    return min(found)[1]


def _centre_line(pieces: list[_Piece], start: float) -> CentreLine:
    marks = np.cumsum([0.0, *(piece.length for piece in pieces)])
    spacing = marks[-1] / STATIONS
    travelled = (start + spacing * np.arange(STATIONS)) % marks[-1]
    which = np.searchsorted(marks, travelled, side="right") - 1
    origins, headings, curvatures = (
        np.array([getattr(piece, name) for piece in pieces])[which]
        for name in ("origin", "heading", "curvature")
    )
    along = travelled - marks[which]
    turned = along * curvatures
    chords = along * exact.sinc(turned / math.tau) * exact.heading(turned / 2)
    mid_bends = (marks[:-1:2] + marks[1::2]) / 2
    widths = np.interp(travelled, mid_bends, [arc.width for arc in pieces[::2]], period=marks[-1])
    points = origins + exact.product(headings, chords)
    return CentreLine(points, exact.product(headings, exact.heading(turned)), curvatures, widths / 2, spacing)


def _check_on_table(file: TrackFile, line: CentreLine, table: NDArray[np.float64]) -> None:
    edges = np.concatenate([line.edge(1), line.edge(-1)])
    overhang = np.max([-edges.real, -edges.imag, edges.real - table[0], edges.imag - table[1]], axis=0)
    if overhang.max() > _SLACK:
        size = f"{file.spell(table[0])} × {file.spell(table[1])}"
        raise fault(
            "the track leaves the table ({size}) near {place}",
            size=size,
            place=file.spell_point(edges[overhang.argmax()]),
        )


def _check_bends(file: TrackFile, line: CentreLine) -> None:
    """A bend that suits its own width may still be too tight for a wider neighbour's."""
    tightness = np.abs(line.curvatures) * (line.half_widths + INNER_RADIUS)
    if tightness.max() > 1 + _SLACK:
        place = file.spell_point(line.points[tightness.argmax()])
        raise fault(
            "the bend near {place} is too tight for the width there: give it a larger radius", place=place
        )


def _check_overlaps(file: TrackFile, line: CentreLine) -> None:
    first, _, cosines = line.neighbours(0.0)
    shallow = first[np.abs(cosines) > math.cos(math.radians(SHALLOWEST_CROSSING)) + _SLACK]
    if shallow.size:
        raise fault(
            "two stretches overlap near {place}: leave room for a wall"
            " between them, or make them cross at {angle}° or more",
            place=file.spell_point(line.points[shallow[0]]),
            angle=SHALLOWEST_CROSSING,
        )


def _grid_columns(file: TrackFile, line: CentreLine) -> int:
    """How many chariots fit in a row. A full grid must stand on the straight behind the line."""
    for abreast in range(MAX_CHARIOTS, 1, -1):
        depth = math.ceil(MAX_CHARIOTS / abreast) * ROW_DEPTH - 2
        grid = -np.arange(min(math.ceil(depth / line.spacing), STATIONS))
        if line.half_widths[grid].min() >= abreast * (HALF_WIDTH + GRID_GAP / 2):
            break
    if line.curvatures[grid].any():
        raise fault("the grid needs {length} of straight before the start", length=file.spell_up(depth))
    return abreast
