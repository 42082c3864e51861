"""Dungeons from a seed: a lattice of rooms whose walls are knocked through at random.

The crates must be more than 12 inches apart, and a fair walk from the entrances on all four sides. On a
36 inch table that leaves the centre, and four corner vaults that open inward.
"""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wargym.envs.core.config import FORMAT_VERSION
from wargym.envs.cqb.files.maps.schema import CRATE, FLOOR, OBSTACLE, WALL, AngledWall, MapFile

_SIDE = 36
_LINES = (0, 9, 15, 20, 26, 35)  # the rows and columns that walls may stand on
_ROOMS = len(_LINES) - 1
_GATES = (slice(11, 14), slice(16, 19), slice(22, 25))
_DOOR = 3  # wide enough for a 60 mm base
_EXTRA_OPENINGS = 0.55  # the share of the walls left by the maze that are opened too, to make loops
_BARRICADE_TRIES = 70  # about a third find room
# The squares of a vault where its crate may stand. How deep they lie sets the walk, which decides the game.
_V0_CRATES = [(1, 2), (2, 1), (2, 2)]
_FAIR_CRATES = [(2, 3), (3, 2), (3, 3)]

Room = tuple[int, int]  # its row and column in the lattice
Grid = NDArray[np.str_]


class _Partition(NamedTuple):
    rooms: tuple[Room, Room]
    squares: Grid  # a view of the grid, beginning at the end nearer to the table's centre
    of_a_vault: bool


def generate(seed: int, v1: bool = True) -> MapFile:
    """The same seed gives the same map on every machine."""
    dice = Random(seed)
    grid = np.full((_SIDE, _SIDE), FLOOR)
    grid[_LINES, :] = grid[:, _LINES] = WALL
    _knock_through(grid, dice)
    _clear_lone_pillars(grid, dice)
    grid[17:19, 17:19] = CRATE
    for quarter_turns, band in enumerate("2413"):
        turned = np.rot90(grid, quarter_turns)  # a view, with this band's side at the top
        for gate in _GATES:
            turned[0, gate] = band
        turned[dice.choice(_FAIR_CRATES if v1 else _V0_CRATES)] = CRATE
    walls = list(_barricades(grid, dice))
    return MapFile(
        version=FORMAT_VERSION, name=f"Dungeon {seed}", grid="\n".join(map("".join, grid)), walls=walls
    )


def _knock_through(grid: Grid, dice: Random) -> None:
    """Join every room to the rest, as Kruskal's algorithm does, and then add loops."""
    from networkx.utils import UnionFind  # slow to import, and only a generated map needs it

    partitions = list(_partitions(grid))
    dice.shuffle(partitions)
    joined = UnionFind()
    for (one, other), squares, of_a_vault in partitions:
        if of_a_vault:  # it opens both ways, and is no part of the maze
            squares[:_DOOR] = FLOOR
        elif joined[one] != joined[other] or _at_the_heart(one, other) or dice.random() < _EXTRA_OPENINGS:
            joined.union(one, other)
            _open(squares, dice)


def _at_the_heart(*rooms: Room) -> bool:
    return (_ROOMS // 2, _ROOMS // 2) in rooms


def _partitions(grid: Grid) -> Iterator[_Partition]:
    for along in range(_ROOMS):
        span = slice(_LINES[along] + 1, _LINES[along + 1])
        inward = -1 if along < _ROOMS / 2 else 1
        for line in range(1, _ROOMS):
            of_a_vault = along in (0, _ROOMS - 1) and line in (1, _ROOMS - 1)
            yield _Partition(
                ((along, line - 1), (along, line)), grid[span, _LINES[line]][::inward], of_a_vault
            )
            yield _Partition(
                ((line - 1, along), (line, along)), grid[_LINES[line], span][::inward], of_a_vault
            )


def _open(squares: Grid, dice: Random) -> None:
    if dice.random() < 0.5:
        squares[:] = FLOOR
    else:
        start = dice.choice([0, len(squares) - _DOOR])
        squares[start : start + _DOOR] = FLOOR


def _clear_lone_pillars(grid: Grid, dice: Random) -> None:
    """Where four walls are gone, their crossing stays as a pillar, crumbles to rubble, or goes too."""
    for row in _LINES[1:-1]:
        for column in _LINES[1:-1]:
            if (grid[row - 1 : row + 2, column - 1 : column + 2] == WALL).sum() == 1:
                grid[row, column] = dice.choice([WALL, OBSTACLE, FLOOR])


def _barricades(grid: Grid, dice: Random) -> Iterator[AngledWall]:
    free = grid == FLOOR
    for _ in range(_BARRICADE_TRIES):
        row, column = dice.randrange(2, _SIDE - 2), dice.randrange(2, _SIDE - 2)
        around = free[row - 1 : row + 2, column - 1 : column + 2]
        if around.all():
            free[row - 2 : row + 3, column - 2 : column + 3] = False
            east, south = dice.choice([(1.0, 0.0), (0.75, 0.75), (0.0, 1.0), (-0.75, 0.75)])
            x, y = column + 0.5, row + 0.5
            yield AngledWall(points=[(x - east, y - south), (x + east, y + south)], low=True)
