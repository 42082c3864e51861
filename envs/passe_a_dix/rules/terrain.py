"""Terrain and tokens, whether the map has them or the players laid them.

A map's ways and lines of sight are worked out before any game. A piece that a player lays is round instead,
and joins the bodies, which moves and sight already allow for wherever they stand.
"""

import numpy as np

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.ground.bodies import base_of
from wargym.envs.ground.geometry import SLACK, Base, base, gap
from wargym.envs.ground.layout import fits, piece_at
from wargym.envs.ground.sight import masked_by_base
from wargym.envs.passe_a_dix.rules.field import LAID_KINDS, RAISED
from wargym.envs.passe_a_dix.state import MODELS, Setup, State, Token

LAID_RADIUS = 1.65  # for the area of a playing card
HEIGHT = np.array([kind.height for kind in LAID_KINDS])
SOLID = np.array([kind.blocks_move for kind in LAID_KINDS])  # all but the hill


@kernel
def piece_base(state: State, piece: int) -> Base:
    return base_of(state.bodies, MODELS + piece)


@kernel
def stands_on(state: State, piece: int, spot: Base) -> bool:
    return gap(piece_base(state, piece), base(spot[0], spot[1], 0.0)) < 0


@kernel
def has_room(state: State, setup: Setup, spot: Base) -> bool:
    """Whether a base is on the table and clear of impassable terrain."""
    for piece in range(state.laid.pieces):
        if SOLID[state.laid.kinds[piece]] and gap(spot, piece_base(state, piece)) < -SLACK:
            return False
    return fits(setup.ground, spot)


@kernel
def is_on_hill(state: State, setup: Setup, spot: Base) -> bool:
    for piece in range(state.laid.pieces):
        if stands_on(state, piece, spot) and not SOLID[state.laid.kinds[piece]]:
            return True
    piece = piece_at(setup.ground, spot[0], spot[1])
    return piece != NOBODY and setup.ground.pieces[piece].roughness == RAISED


@kernel
def masked_by_piece(state: State, piece: int, viewer: Base, target: Base, height: float) -> int:
    """The lines that cross a laid piece, if it is higher than `height` and neither stands on it."""
    if HEIGHT[state.laid.kinds[piece]] <= height:
        return 0
    hides = not (stands_on(state, piece, viewer) or stands_on(state, piece, target))
    return masked_by_base(viewer, target, piece_base(state, piece)) if hides else 0


@kernel
def token_of(state: State, setup: Setup, number: int) -> Token:
    return state.laid.tokens[number] if setup.lay_terrain else setup.tokens[number]


@kernel
def token_base(token: Token) -> Base:
    return base(token.x, token.y, 0.0)
