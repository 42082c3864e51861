"""The scenario's table: its halves, its deployment zones, its terrain and where the pebbles start."""

import math

from wargym.envs.core.kernel import kernel
from wargym.envs.ground.geometry import Base
from wargym.envs.ground.terrain import Kind

SIDE_NAMES = ("red", "blue")
TABLE = 24.0
MIDLINE = TABLE / 2
ZONE = MIDLINE - 9.0  # how deep a deployment zone is
PEBBLE_RADIUS = 0.5
PEBBLE_STARTS = (4.0, 12.0, 20.0)  # along the midline, 7" apart edge to edge
PEBBLES = len(PEBBLE_STARTS)
COMPASS = tuple((math.cos(math.tau * point / 8), math.sin(math.tau * point / 8)) for point in range(8))
TOKENS_EACH = 3
TOKENS = 2 * TOKENS_EACH
PIECES = 6
PIECE_SPACING, PEBBLE_SPACING, TOKEN_SPACING = 3.0, 1.0, 4.0
TOKEN_SLACK = 0.5  # a token is a point, this near the edge of a piece
RAISED = 1  # as a piece's `roughness`: a model that stands on it is one size taller

KINDS = {
    kind.name: kind
    for kind in (
        Kind("wall", height=1, cover=1, toll=1.0, colour="#b9b2a3"),
        Kind("hedge", height=2, cover=1, toll=1.0, colour="#4f7a3f"),
        Kind("marsh", cost=2.0, colour="#8a9a6b"),
        Kind("rock", blocks_move=True, height=3, cover=1, colour="#77736d"),
        Kind("house", blocks_move=True, height=5, cover=1, colour="#7a4f38"),
        Kind("lake", blocks_move=True, colour="#6fa8c9"),
        Kind("hill", height=3, cover=1, roughness=RAISED, colour="#bfa468"),
    )
}
LAID_KINDS = tuple(KINDS[name] for name in ("rock", "house", "lake", "hill"))  # those that players may lay


@kernel
def as_seen_by(seat: int, coordinate: float) -> float:
    """An x or y on the table turned so that the seat deploys along y = 0. Turning twice gives it back."""
    return coordinate if seat == 0 else TABLE - coordinate


@kernel
def from_centre(seat: int, coordinate: float) -> float:
    """The same from −1 to 1."""
    return as_seen_by(seat, coordinate) / MIDLINE - 1


@kernel
def is_on_table(x: float, y: float) -> bool:
    return 0.0 <= x <= TABLE and 0.0 <= y <= TABLE


@kernel
def touches_zone(seat: int, base: Base) -> bool:
    return as_seen_by(seat, base[1]) - base[2] < ZONE


@kernel
def is_within_zone(seat: int, base: Base) -> bool:
    return as_seen_by(seat, base[1]) + base[2] < ZONE


@kernel
def half_of(base: Base) -> int:
    """−1 if it is wholly in red's half, 1 if wholly in blue's, and 0 on the midline."""
    return int(base[1] - base[2] >= MIDLINE) - int(base[1] + base[2] <= MIDLINE)
