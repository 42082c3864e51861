"""What the games on foot share of the entity view: where a thing stands, and the rows of terrain."""

from typing import Any

from wargym.envs.core.entities import Entity
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.records import Array, Float32, Record, sized
from wargym.envs.ground.geometry import FAR, Base
from wargym.envs.ground.layout import MAX_PIECES, Ground, Piece, gap_to_edge, in_frame

Facing = tuple[float, float]  # the direction from the viewer's edge into the table: (0, 1) from the top

SCALE = 24.0  # inches that count as 1
TALL = 4.0  # inches, above which all heights are alike


class GroundEntity(Entity):
    """A game's row extends this. A piece of terrain is given as the rectangle that holds it."""

    x: Float32  # from the table's middle, across the viewer's line of sight, over 24 inches
    y: Float32  # from the table's middle, away from the viewer, over 24 inches
    half_length: Float32  # over 24 inches; the radius of what is round
    half_width: Float32  # over 24 inches; the radius of what is round
    terrain: Float32  # 1 for a piece of terrain
    axis_cos: Float32  # the cosine of twice the angle from x to a piece's longest side
    axis_sin: Float32  # the sine of that
    blocks_move: Float32  # 1 if no base may enter the piece
    height: Float32  # of the piece, over 4 inches, at most 1
    cover: Float32  # the game's grade of cover, over 4
    roughness: Float32  # the game's grade of rough ground, over 4
    slows: Float32  # the inches of a move lost on entering the piece and crossing an inch of it, over 4


class _Gaps(Record):
    inches: Array[Float32] = sized(MAX_PIECES)


@kernel
def _turned(facing: Facing, dx: float, dy: float) -> tuple[float, float]:
    return dx * facing[1] - dy * facing[0], dx * facing[0] + dy * facing[1]


@kernel
def fill_disc(row: GroundEntity, ground: Ground, facing: Facing, disc: Base) -> None:
    """Put a round thing in a row: a model, a token or an objective."""
    x, y = _turned(facing, disc[0] - ground.width / 2, disc[1] - ground.depth / 2)
    row.present, row.x, row.y = 1.0, x / SCALE, y / SCALE
    row.half_length = row.half_width = disc[2] / SCALE


@kernel
def fill_terrain(rows: Array[Any], first: int, ground: Ground, facing: Facing, focus: Base) -> None:
    """Put the pieces in the rows from `first` on. If they are too many, those nearest to `focus` go in."""
    gaps, room = local(_Gaps), len(rows) - first
    for index in range(ground.piece_count if ground.piece_count > room else 0):
        piece, gaps.inches[index] = ground.pieces[index], FAR
        for edge in range(piece.first_edge, piece.first_edge + piece.edge_count):
            gaps.inches[index] = min(gaps.inches[index], gap_to_edge(ground.edges[edge], focus))
    for index in range(ground.piece_count):
        nearer = 0
        for other in range(ground.piece_count if ground.piece_count > room else 0):
            nearer += gaps.inches[other] < gaps.inches[index]
        if nearer < room and first < len(rows):
            fill_piece(rows[first], ground, facing, ground.pieces[index])
            first += 1


@kernel
def fill_piece(row: GroundEntity, ground: Ground, facing: Facing, piece: Piece) -> None:
    axis = ground.edges[piece.first_edge]
    for edge in range(piece.first_edge, piece.first_edge + piece.edge_count):
        if ground.edges[edge].span > axis.span:
            axis = ground.edges[edge]
    back = front = left = right = 0.0
    for edge in range(piece.first_edge, piece.first_edge + piece.edge_count):
        _, _, ahead, aside = in_frame(ground.edges[edge], axis.x, axis.y, axis.east, axis.south)
        back, front, left, right = min(back, ahead), max(front, ahead), min(left, aside), max(right, aside)
    ahead, aside = (back + front) / 2, (left + right) / 2
    x, y = axis.x + ahead * axis.east - aside * axis.south, axis.y + ahead * axis.south + aside * axis.east
    fill_disc(row, ground, facing, (x, y, 0.0))
    row.half_length = ((front - back) / 2 + axis.half) / SCALE
    row.half_width = ((right - left) / 2 + axis.half) / SCALE
    east, south = _turned(facing, axis.east, axis.south)
    row.terrain, row.axis_cos, row.axis_sin = 1.0, east * east - south * south, 2 * east * south
    row.blocks_move, row.height = piece.blocks_move, min(piece.height / TALL, 1.0)
    row.cover, row.roughness = piece.cover / 4, piece.roughness / 4
    row.slows = min((piece.cost - 1 + piece.toll) / 4, 1.0)
