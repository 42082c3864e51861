"""The menus before deployment: sides, terrain and tokens."""

import math

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.menu import Menu, offer
from wargym.envs.ground.distances import settle, walking_distance
from wargym.envs.ground.geometry import base, gap, length
from wargym.envs.passe_a_dix.codes import Order, Refusal
from wargym.envs.passe_a_dix.menu.features import Features, locate
from wargym.envs.passe_a_dix.rules.field import (
    COMPASS,
    MIDLINE,
    PEBBLE_RADIUS,
    PEBBLES,
    TABLE,
    ZONE,
    as_seen_by,
)
from wargym.envs.passe_a_dix.rules.pebbles import pebble_base
from wargym.envs.passe_a_dix.rules.set_up import piece_refusal, rim_of, token_refusal
from wargym.envs.passe_a_dix.rules.terrain import LAID_RADIUS, SOLID
from wargym.envs.passe_a_dix.state import Setup, State

# As the mover sees the table: before each pebble in either half, and between them on the midline.
SITES = (
    (4.0, 7.0),
    (12.0, 7.0),
    (20.0, 7.0),
    (8.0, 12.0),
    (16.0, 12.0),
    (4.0, 17.0),
    (12.0, 17.0),
    (20.0, 17.0),
)
RIM_SPOTS = 4  # on the menu, for each piece


@kernel
def offer_sides(state: State, setup: Setup, menu: Menu[Features]) -> None:
    """Each is told by how short the ways to the pebbles are from its deployment zone."""
    offer(menu, 1, Order.SWAP_SIDES, NOBODY, NOBODY)
    for swaps in range(2):
        for number in range(PEBBLES):
            across = state.pebbles[number].x
            x, y = settle(setup.ground, base(across, as_seen_by(state.to_move ^ swaps, ZONE), PEBBLE_RADIUS))
            inches = walking_distance(setup.ground, base(x, y, PEBBLE_RADIUS), across, MIDLINE)
            menu.features[swaps].to_pebble += max(0.0, 1 - inches / TABLE) / PEBBLES


@kernel
def offer_terrain(state: State, setup: Setup, menu: Menu[Features]) -> None:
    """Each kind of piece, as near to each site as it may lie."""
    seat = state.to_move
    for site, (across, forward) in enumerate(SITES):
        x, y = nearest_room(state, setup, as_seen_by(seat, across), as_seen_by(seat, forward))
        for kind in range(len(SOLID)):
            slot, spot = site * len(SOLID) + kind, base(x, y, LAID_RADIUS)
            command, row = offer(menu, slot, Order.LAY_TERRAIN, NOBODY, NOBODY), menu.features[slot]
            command.option, command.points[0, 0], command.points[0, 1] = kind, x, y
            locate(row, seat, spot)
            row.weight = kind / (len(SOLID) - 1)
            for number in range(PEBBLES):
                row.to_pebble = max(row.to_pebble, 1 - gap(spot, pebble_base(state.pebbles[number])) / TABLE)


@kernel
def nearest_room(state: State, setup: Setup, to_x: float, to_y: float) -> tuple[int, int]:
    """Of the whole inches. The rules ask for a piece only if one of them has room."""
    best, nearest = (0, 0), math.inf
    for y in range(int(TABLE)):
        for x in range(int(TABLE)):
            inches = length(x - to_x, y - to_y)
            if inches < nearest and piece_refusal(state, setup, x, y) == Refusal.NONE:
                best, nearest = (x, y), inches
    return best


@kernel
def offer_tokens(state: State, menu: Menu[Features]) -> None:
    """Round each piece, whose number is the command's `option`."""
    for piece in range(state.laid.pieces):
        for turn in range(len(COMPASS)):
            x, y = rim_of(state, piece, (turn + state.to_move * len(COMPASS) // 2) % len(COMPASS))
            slot = piece * RIM_SPOTS + turn * RIM_SPOTS // len(COMPASS)
            if not menu.legal[slot] and token_refusal(state, x, y) == Refusal.NONE:
                command = offer(menu, slot, Order.LAY_TOKEN, NOBODY, NOBODY)
                command.option, command.points[0, 0], command.points[0, 1] = piece, x, y
                locate(menu.features[slot], state.to_move, base(x, y, 0.0))
                menu.features[slot].alchemy = 1.0
