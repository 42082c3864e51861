"""The scenario's table: its halves, its deployment zones and where the pebbles start."""

from wargym.envs.core.kernel import kernel
from wargym.envs.ground.geometry import Base

SIDE_NAMES = ("red", "blue")
TABLE = 24.0
MIDLINE = TABLE / 2
ZONE = MIDLINE - 9.0  # how deep a deployment zone is
PEBBLE_RADIUS = 0.5
PEBBLE_STARTS = (4.0, 12.0, 20.0)  # along the midline, 7" apart edge to edge
PEBBLES = len(PEBBLE_STARTS)
RAISED = 1  # as a piece's `roughness`: a model that stands on it is one size taller
TOKENS_EACH = 3
TOKENS = 2 * TOKENS_EACH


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
