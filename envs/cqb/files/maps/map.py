"""A map's drawing, read as terrain, entrances and crates."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice, pairwise, product
from string import ascii_uppercase

import numpy as np
from numpy.typing import NDArray

from wargym.envs.core.errors import fault
from wargym.envs.core.language import say
from wargym.envs.cqb.files.maps.schema import ANY_ENTRANCE, BAND_ENTRANCES, CRATE, OBSTACLE, WALL, MapFile
from wargym.envs.cqb.rules.profile import ENTRANCES_PER_BAND, MAX_CRATES, MAX_ENTRANCES
from wargym.envs.ground.terrain import OPAQUE, Area, Kind, Terrain, Wall, box
from wargym.envs.render.scene import Point

OBSTACLE_HEIGHT = 1.0  # the tallest that the core rules count as open ground


@dataclass(frozen=True)
class Map:
    name: str
    terrain: Terrain
    entrances: list[Point]  # on the table's edge: the first band's three, then the second's...
    crates: list[Point]  # by their letters
    file: MapFile

    @property
    def floor_colour(self) -> str:
        return self.file.colours.floor

    @property
    def bands(self) -> int:
        """How many bands it has entrances for."""
        return math.ceil(len(self.entrances) / ENTRANCES_PER_BAND)

    def lettered_crates(self) -> Iterator[tuple[str, Point]]:
        return zip(ascii_uppercase, self.crates, strict=False)

    def drawn_in(self, spot: Point, margin: float) -> Point:
        """The nearest point that is so far inside the table's edge."""
        width, depth = self.file.size
        return min(max(spot[0], margin), width - margin), min(max(spot[1], margin), depth - margin)

    def entrances_of(self, band: int) -> list[Point]:
        """Those of a band, counted from 0. On a map with too few, bands share."""
        first = band * ENTRANCES_PER_BAND
        return list(islice(cycle(self.entrances), first, first + ENTRANCES_PER_BAND))


def read_drawing(file: MapFile, name: str) -> Map:
    grid = np.array([list(row) for row in file.rows])
    terrain = Terrain(*file.size, list(_pieces(file, grid)))
    return Map(file.name or name, terrain, _entrances(file, grid), _crates(file, grid), file)


def _pieces(file: MapFile, grid: NDArray[np.str_]) -> Iterator[Area | Wall]:
    solid = Kind("wall", blocks_move=True, height=OPAQUE, cover=1, colour=file.colours.wall)
    low = Kind("low obstacle", height=OBSTACLE_HEIGHT, cover=1, colour=file.colours.obstacle)
    for mark, kind in ((OBSTACLE, low), (WALL, solid)):
        for corners in _rectangles(grid == mark):
            left, top, right, bottom = (corner * file.square for corner in corners)
            yield box(left, top, right, bottom, kind)
    for wall in file.walls:
        for start, end in pairwise(wall.points if len(wall.points) > 1 else wall.points * 2):
            yield Wall(start, end, wall.thickness, low if wall.low else solid)


def _rectangles(marked: NDArray[np.bool_]) -> Iterator[tuple[int, int, int, int]]:
    """The marked squares as a few rectangles: each grows to the right, then downward."""
    left_over = marked.copy()
    for top, left in np.argwhere(marked).tolist():
        if left_over[top, left]:
            right, bottom = left + 1, top + 1
            while right < marked.shape[1] and left_over[top, right]:
                right += 1
            while bottom < marked.shape[0] and left_over[bottom, left:right].all():
                bottom += 1
            left_over[top:bottom, left:right] = False
            yield left, top, right, bottom


def _crates(file: MapFile, grid: NDArray[np.str_]) -> list[Point]:
    crates = [
        ((left + right) / 2 * file.square, (top + bottom) / 2 * file.square)
        for left, top, right, bottom in _rectangles(grid == CRATE)
    ]
    if not 1 <= len(crates) <= MAX_CRATES:
        raise fault(
            "the grid has {n} crates ({mark}); a map needs 1 to {most}",
            n=len(crates),
            mark=CRATE,
            most=MAX_CRATES,
        )
    crates.sort(key=lambda crate: math.dist(crate, centre_of(file)))
    lettered: dict[int, Point] = {}
    pairs = product(enumerate(file.lettering or ()), crates)
    for (letter, _), crate in sorted(pairs, key=lambda pair: math.dist(pair[0][1], pair[1])):
        if letter not in lettered and crate not in lettered.values():
            lettered[letter] = crate
    return [
        *map(lettered.__getitem__, sorted(lettered)),
        *(each for each in crates if each not in lettered.values()),
    ]


def centre_of(file: MapFile) -> Point:
    return file.size[0] / 2, file.size[1] / 2


def _entrances(file: MapFile, grid: NDArray[np.str_]) -> list[Point]:
    """Each band's own, made up to three from the unnumbered ones or else by repeating them."""
    numbered = [own for mark in BAND_ENTRANCES if (own := _doorways(file, grid, mark))]
    spare = [door for own in numbered for door in own[ENTRANCES_PER_BAND:]]
    spare += _doorways(file, grid, ANY_ENTRANCE)
    entrances: list[Point] = []
    for own in numbered:
        while spare and len(own) < ENTRANCES_PER_BAND:
            own.append(spare.pop(0))
        entrances += islice(cycle(own), ENTRANCES_PER_BAND)
    entrances += spare
    if not entrances:
        raise fault(
            "the grid has no entrance: draw some on its edge with 1 to 4, or {mark}", mark=ANY_ENTRANCE
        )
    if len(entrances) > MAX_ENTRANCES:
        raise fault("the map has {n} entrances; the limit is {most}", n=len(entrances), most=MAX_ENTRANCES)
    return entrances


def _doorways(file: MapFile, grid: NDArray[np.str_], mark: str) -> list[Point]:
    """The middle of each run of a mark along the table's edge, clockwise from the top left corner."""
    rows, columns = grid.shape
    found = []
    for left, top, right, bottom in _rectangles(grid == mark):
        x, y = (left + right) / 2, (top + bottom) / 2
        sides = [  # whether it touches, along how many squares, how far round the table, and where
            (top == 0, right - left, x, (x, 0)),
            (right == columns, bottom - top, columns + y, (columns, y)),
            (bottom == rows, right - left, 2 * columns + rows - x, (x, rows)),
            (left == 0, bottom - top, 2 * (columns + rows) - y, (0, y)),
        ]
        touches, _, way_round, spot = max(sides)
        if not touches:
            place = say("grid: row {row}, column {column}", row=top + 1, column=left + 1)
            raise fault("{place}: the entrance {mark!r} is not on the table's edge", place=place, mark=mark)
        found.append((way_round, spot))
    return [(x * file.square, y * file.square) for _, (x, y) in sorted(found)]
