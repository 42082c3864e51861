"""Random tables, and their geometry worked out the slow way, with none of the code under test."""

import math

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from wargym.envs.ground.terrain import Area, Terrain, Wall

STEP = 0.125


def random_terrain(rng, side=20, walls=7, blocks=3):
    pieces = []
    for _ in range(walls):
        start, run = rng.uniform(0, side, 2), rng.uniform(2, 8) * np.exp(1j * rng.uniform(0, math.tau))
        pieces.append(Wall(tuple(start), (start[0] + run.real, start[1] + run.imag), rng.uniform(0.3, 1.0)))
    for _ in range(blocks):  # star-shaped, so often with hollows
        angles = (np.arange(6) + rng.uniform(0, 0.8, 6)) * math.tau / 6 * rng.choice([-1, 1])
        points = complex(*rng.uniform(0, side, 2)) + rng.uniform(1, 2.5, 6) * np.exp(1j * angles)
        pieces.append(Area([(point.real, point.imag) for point in points]))
    return Terrain(side, side, pieces)


def to_segment(points, start, end):
    share = np.clip(((points - start) * np.conj(end - start)).real / abs(end - start) ** 2, 0, 1)
    return abs(points - start - share * (end - start))


def clearance(terrain, points):
    """From each point, a complex number, to the nearest terrain; negative inside it."""
    nearest = np.full(np.shape(points), np.inf)
    for piece in terrain.pieces:
        if isinstance(piece, Wall):
            apart = to_segment(points, complex(*piece.start), complex(*piece.end)) - piece.thickness / 2
        else:
            corners = [complex(*point) for point in piece.points]
            sides = list(zip(corners, np.roll(corners, 1), strict=True))
            apart = np.min([to_segment(points, *side) for side in sides], axis=0)
            winding = sum(np.angle((end - points) / (start - points)) for start, end in sides)
            apart = np.where(abs(winding) > math.pi, -apart, apart)
        nearest = np.minimum(nearest, apart)
    return nearest


def room(terrain, points, discs=()):
    """The radius of the largest base that could stand at each point."""
    rim = [points.real, points.imag, terrain.width - points.real, terrain.depth - points.imag]
    others = [abs(points - centre) - radius for centre, radius in discs]
    return np.min([clearance(terrain, points), *rim, *others], axis=0)


def lattice(terrain):
    return np.arange(0, terrain.width, STEP) + 1j * np.arange(0, terrain.depth, STEP)[:, None]


def grid_distances(free, starts):
    """Dijkstra over the free cells of a fine grid, in 32 directions: at most 1.3% too long."""
    cells, padded = np.arange(free.size).reshape(free.shape), np.pad(free, 3)
    tails, heads, lengths = [], [], []
    for down in range(4):
        for right in range(-3, 4):
            if math.gcd(down, right) == 1 and (down or right > 0):
                joined = cells[free & np.roll(padded, (-down, -right), (0, 1))[3:-3, 3:-3]]
                tails.append(joined)
                heads.append(joined + down * free.shape[1] + right)
                lengths.append(np.full(len(joined), STEP * math.hypot(down, right)))
    links = np.concatenate(lengths), tuple(np.concatenate(ends, dtype=np.int32) for ends in (tails, heads))
    return dijkstra(coo_array(links, (free.size, free.size)), directed=False, indices=starts)
