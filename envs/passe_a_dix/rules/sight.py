"""Who sees whom, and what gives cover, by Alkemy's sizes."""

import math

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.ground.bodies import NO_SIDE, base_of
from wargym.envs.ground.geometry import TOUCH, Base, gap
from wargym.envs.ground.lanes import members
from wargym.envs.ground.sight import ALL_LINES, cover_from, masked_by_base, masked_by_terrain, sees
from wargym.envs.passe_a_dix.rules.models import among, is_enemy, is_present, models_near
from wargym.envs.passe_a_dix.rules.terrain import is_on_hill, masked_by_piece, piece_base
from wargym.envs.passe_a_dix.state import MODELS, Model, Setup, State

COVER_RANGE = 1.0
TERRAIN = MODELS  # as the giver of cover


@kernel
def height_at(state: State, setup: Setup, model: Model, spot: Base) -> int:
    return model.profile.stature + int(is_on_hill(state, setup, spot))


@kernel
def in_sight(state: State, setup: Setup, index: int, other: int) -> bool:
    return seen_at(state, setup, index, other, base_of(state.bodies, other))


@kernel
def seen_at(state: State, setup: Setup, index: int, other: int, spot: Base) -> bool:
    """Whether the model would see the other on that spot. Only what is taller than both hides them."""
    own = base_of(state.bodies, index)
    height = max(state.models[index].height, height_at(state, setup, state.models[other], spot))
    masked = 0
    for piece in range(state.laid.pieces):
        masked |= masked_by_piece(state, piece, own, spot, height)
    for third in range(MODELS if state.tallest > height else 0):
        if state.models[third].profile.stature > height and is_between(state, third, index, other):
            masked |= masked_by_base(own, spot, base_of(state.bodies, third))
    if not masked:
        return sees(setup.ground, own, spot, height)
    return masked | masked_by_terrain(setup.ground, own, spot, height) != ALL_LINES


@kernel
def is_between(state: State, third: int, index: int, other: int) -> bool:
    return is_present(state, third) and third != index and third != other


@kernel
def cover_at(state: State, setup: Setup, shooter: int, target: int, spot: Base) -> int:
    """What would cover the target there, or NOBODY.

    Its player likes best an enemy, the nearest to the shooter, then TERRAIN, and last a friend.
    """
    own, cover, nearest = base_of(state.bodies, shooter), NOBODY, math.inf
    for third in members(models_near(state, spot, COVER_RANGE, NO_SIDE)):
        screen = base_of(state.bodies, third)
        if is_between(state, third, shooter, target) and gap(spot, screen) <= COVER_RANGE:
            fighting = among(state.models[target].foes, third) and gap(spot, screen) <= TOUCH
            if not fighting and masked_by_base(own, spot, screen) == 0:
                continue
            if is_enemy(state, target, third) and gap(own, screen) < nearest:
                cover, nearest = third, gap(own, screen)
            elif cover == NOBODY:
                cover = third
    if is_enemy(state, target, cover) or is_on_hill(state, setup, spot):
        return cover
    for piece in range(state.laid.pieces):
        near = gap(spot, piece_base(state, piece)) <= COVER_RANGE + TOUCH
        if near and masked_by_piece(state, piece, own, spot, 0.0):
            return TERRAIN
    return cover if cover_from(setup.ground, own, spot, COVER_RANGE) == NOBODY else TERRAIN
