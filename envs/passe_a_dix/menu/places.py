"""Places that are worth a move, found from the position. Each comes as (found, x, y)."""

import math

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.ground.bodies import base_of, gap_between
from wargym.envs.ground.destinations import Found, hiding_spot
from wargym.envs.ground.geometry import Base, along, base, clamp, gap
from wargym.envs.ground.lanes import members
from wargym.envs.passe_a_dix.menu.prospects import WITHIN_ARM, Outlook
from wargym.envs.passe_a_dix.rules.field import MIDLINE, TABLE, ZONE, as_seen_by, half_of, touches_zone
from wargym.envs.passe_a_dix.rules.models import (
    enemies_of,
    friends_of,
    is_bearer,
    is_present,
    models_near,
    seat_of,
)
from wargym.envs.passe_a_dix.rules.sight import seen_at
from wargym.envs.passe_a_dix.rules.terrain import HEIGHT, has_room, piece_base
from wargym.envs.passe_a_dix.rules.throws import LONGEST_ESTIMATE
from wargym.envs.passe_a_dix.state import Setup, State

DEPTHS = (2.5, 5.0, 8.0)  # beyond the midline: from where a stray still scores to just short of a zone
TRAVEL = 0.25  # the points that an inch of the way there costs
MARGIN = 0.1  # by which a base is in a zone, or clear of another

# The fixed posts of v0.
POSTS = ((1.5, 16.0), (22.5, 16.0), (12.0, 21.0))  # in the enemy's half, as red sees them
HOMES = ((1.5, 3.8), (22.5, 3.8), (12.0, 3.8))  # just clear of its own zone
POST_WIDTH = 4.0  # a friend this near to a place holds it


@kernel
def longest_throw(state: State, setup: Setup, outlook: Outlook, pebble: Base) -> tuple[int, Found]:
    """The partner and the place for the longest throw that scores, less a little for the way there.

    A model that has no partner yet expects a throw from `pebble`, unless that has no radius.
    """
    index, partner, best, most = outlook.index, NOBODY, (False, 0.0, 0.0), 0.0
    own, seat = base_of(state.bodies, index), seat_of(index)
    for place in range(max(outlook.count, int(pebble[2] > 0))):
        friend, other, arm, weight = NOBODY, pebble, LONGEST_ESTIMATE[0], 1.0
        if outlook.count:
            entry = outlook.partners[place]
            friend, other, arm, weight = (
                entry.index,
                base_of(state.bodies, entry.index),
                entry.arm,
                entry.weight,
            )
        if outlook.count and touches_zone(seat, other):
            continue
        side = -half_of(other) if half_of(other) else 1 - 2 * seat
        for depth in DEPTHS:
            y = MIDLINE + side * depth
            width = span_at(own, other, arm, y)
            for x in (other[0] - width, other[0] + width):
                spot = base(clamp(x, own[2], TABLE - own[2]), y, own[2])
                merit = weight * gap(spot, other) - TRAVEL * gap(own, spot)
                if width > 0 and merit > most and suits(state, setup, index, friend, spot):
                    partner, best, most = friend, (True, spot[0], spot[1]), merit
    return partner, best


@kernel
def span_at(own: Base, other: Base, arm: float, y: float) -> float:
    """How far to either side of the other a base at that y may stand, and be within a throw."""
    tether = arm - WITHIN_ARM + own[2] + other[2]
    return math.sqrt(max(0.0, tether**2 - (y - other[1]) ** 2))


@kernel
def suits(state: State, setup: Setup, index: int, friend: int, spot: Base) -> bool:
    """Whether the model has the spot to itself, in sight of a friend that a throw could score with."""
    if is_held(state, index, spot) or not has_room(state, setup, spot):
        return False
    if friend == NOBODY:
        return True
    scores = not touches_zone(seat_of(friend), base_of(state.bodies, friend))
    return scores and seen_at(state, setup, friend, index, spot)


@kernel
def bonus_place(state: State, setup: Setup, outlook: Outlook) -> tuple[int, Found]:
    """The nearest spot in the enemy's zone within a throw of a partner, or else the one straight ahead."""
    index, own, seat = outlook.index, base_of(state.bodies, outlook.index), seat_of(outlook.index)
    y = as_seen_by(seat, TABLE - ZONE - own[2] + MARGIN)
    partner, best, nearest = NOBODY, (not touches_zone(1 - seat, own), own[0], y), math.inf
    for place in range(outlook.count):
        entry = outlook.partners[place]
        other = base_of(state.bodies, entry.index)
        width = span_at(own, other, entry.arm, y)
        if width > 0 and half_of(other) == 2 * seat - 1:
            spot = base(clamp(own[0], other[0] - width, other[0] + width), y, own[2])
            if gap(own, spot) < nearest and suits(state, setup, index, entry.index, spot):
                partner, best, nearest = entry.index, (True, spot[0], y), gap(own, spot)
    return partner, best


@kernel
def screening_place(state: State, index: int) -> tuple[int, Found]:
    """In front of a bearer within a run, facing the nearest free enemy that could soon charge it."""
    bearer, best, nearest, own = NOBODY, (False, 0.0, 0.0), math.inf, base_of(state.bodies, index)
    for friend in friends_of(index):
        if not is_bearer(state.models[friend]) or state.models[friend].foes:
            continue
        if gap_between(state.bodies, index, friend) > state.models[index].profile.run:
            continue
        x, y, radius = base_of(state.bodies, friend)
        for enemy in enemies_of(index):
            model, inches = state.models[enemy], gap_between(state.bodies, friend, enemy)
            threatens = 2 * own[2] < inches - MARGIN < model.profile.walk + model.profile.charge
            if is_present(state, enemy) and not model.foes and threatens and inches < nearest:
                to_x, to_y = along(
                    x, y, state.bodies.x[enemy], state.bodies.y[enemy], radius + own[2] + MARGIN
                )
                bearer, best, nearest = friend, (True, to_x, to_y), inches
    return bearer, best


@kernel
def behind_terrain(state: State, setup: Setup, index: int, threat: Base) -> Found:
    """A near spot within a walk that terrain hides from a threat."""
    own, model = base_of(state.bodies, index), state.models[index]
    for piece in range(state.laid.pieces):
        x, y, radius = piece_base(state, piece)
        x, y = along(x, y, threat[0], threat[1], -radius - own[2] - MARGIN)
        if (
            HEIGHT[state.laid.kinds[piece]] > model.height
            and gap(base(x, y, -own[2]), own) <= model.profile.walk
        ):
            return True, x, y
    return hiding_spot(setup.ground, own, threat, model.profile.walk, model.height)


@kernel
def nearest_post(state: State, index: int, posts: tuple[tuple[float, float], ...]) -> tuple[float, float]:
    """The nearest that no friend holds."""
    own, seat = base_of(state.bodies, index), seat_of(index)
    best, nearest = (own[0], own[1]), math.inf
    for across, forward in posts:
        post = base(as_seen_by(seat, across), as_seen_by(seat, forward), 0.0)
        if gap(own, post) < nearest and not is_held(state, index, post):
            best, nearest = (post[0], post[1]), gap(own, post)
    return best


@kernel
def is_held(state: State, index: int, post: Base) -> bool:
    for friend in members(models_near(state, post, POST_WIDTH, 1 - seat_of(index))):
        if friend != index and gap(post, base_of(state.bodies, friend)) < POST_WIDTH:
            return True
    return False
