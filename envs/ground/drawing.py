"""Terrain and bases as the shapes of a `Scene`."""

import math
from functools import lru_cache

import numpy as np

from wargym.envs.ground.bodies import Bodies
from wargym.envs.ground.layout import Edge, Ground, Piece
from wargym.envs.render.scene import INK, Disc, Label, Point, Polygon, Shape

_ARC_STEPS = 8


def terrain_shapes(ground: Ground) -> list[Shape]:
    """Every piece, those that block movement on top."""
    pieces, edges = np.asarray(ground.pieces)[: ground.piece_count], np.asarray(ground.edges)
    return list(_shapes_of(pieces.tobytes(), edges.tobytes()))


@lru_cache(maxsize=8)  # the same terrain is drawn after every move
def _shapes_of(piece_bytes: bytes, edge_bytes: bytes) -> list[Shape]:
    pieces, sides = np.frombuffer(piece_bytes, Piece.dtype), np.frombuffer(edge_bytes, Edge.dtype)
    shapes: list[Shape] = []
    for piece in sorted(pieces, key=lambda piece: piece.blocks_move):
        edges = [sides[piece.first_edge + index] for index in range(piece.edge_count)]
        points = _wall_outline(edges[0]) if len(edges) == 1 else [(float(e.x), float(e.y)) for e in edges]
        outline = None if piece.blocks_move else f"{INK}50"  # walls that meet are drawn as one
        shapes.append(Polygon(points, f"#{piece.colour:06x}", outline, 0.05))
    return shapes


def _wall_outline(edge: Edge) -> list[Point]:
    bearing, half = math.atan2(edge.south, edge.east), float(edge.half)
    points = []
    for inches, first_angle in ((edge.span, bearing - math.pi / 2), (0.0, bearing + math.pi / 2)):
        x, y = float(edge.x + inches * edge.east), float(edge.y + inches * edge.south)
        angles = (first_angle + math.pi * step / _ARC_STEPS for step in range(_ARC_STEPS + 1))
        points += [(x + half * math.cos(angle), y + half * math.sin(angle)) for angle in angles]
    return points


def spot_of(bodies: Bodies, body: int) -> Point:
    return float(bodies.x[body]), float(bodies.y[body])


def base_shapes(radius: float, colour: str, label: str) -> list[Shape]:
    """A base about its own centre, with a label of one to three characters."""
    radius = float(radius)
    height = radius * (1.2 if len(label) < 3 else 0.85)
    return [Disc(0, 0, radius, colour, INK, 0.06), Label(0, 0, label, "#ffffff", height)]
