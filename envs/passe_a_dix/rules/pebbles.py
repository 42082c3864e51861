"""Picking up, carrying and dropping pebbles."""

import math

from wargym.envs.core.events import NOBODY, emit
from wargym.envs.core.kernel import kernel
from wargym.envs.ground.bodies import NO_SIDE, base_of
from wargym.envs.ground.geometry import TOUCH, Base, base, gap
from wargym.envs.passe_a_dix.codes import EventKind
from wargym.envs.passe_a_dix.rules.field import MIDLINE, PEBBLE_RADIUS, PEBBLES, TABLE
from wargym.envs.passe_a_dix.rules.models import among, is_bearer, models_near, only
from wargym.envs.passe_a_dix.state import MODELS, Pebble, State


@kernel
def pebble_base(pebble: Pebble) -> Base:
    return base(pebble.x, pebble.y, PEBBLE_RADIUS)


@kernel
def loose_pebble_at(state: State, spot: Base) -> int:
    """One that lies on the ground and touches the base, or NOBODY."""
    for number in range(PEBBLES):
        pebble = state.pebbles[number]
        if pebble.bearer == NOBODY and gap(spot, pebble_base(pebble)) <= TOUCH:
            return number
    return NOBODY


@kernel
def take(state: State, index: int, number: int) -> None:
    state.models[index].pebble, state.pebbles[number].bearer = number, index


@kernel
def let_go(state: State, index: int, x: float, y: float) -> None:
    pebble = state.pebbles[state.models[index].pebble]
    pebble.x, pebble.y, pebble.bearer = x, y, NOBODY
    state.models[index].pebble = NOBODY


@kernel
def pick_up(state: State, index: int) -> None:
    """At the end of an action."""
    number, model = loose_pebble_at(state, base_of(state.bodies, index)), state.models[index]
    if number != NOBODY and not is_bearer(model) and not model.foes:
        take(state, index, number)
        emit(state.log, EventKind.PICKED_UP, index, NOBODY, number)


@kernel
def drop(state: State, index: int, x: float, y: float) -> None:
    """At its feet on the side of the point, or amid the fighters if it is in combat."""
    spot = amid_fighters(state, index) if state.models[index].foes else at_feet(state, index, x, y)
    let_go(state, index, spot[0], spot[1])
    uncover_pebbles(state)
    emit(state.log, EventKind.DROPPED, index, NOBODY, 0)


@kernel
def at_feet(state: State, index: int, x: float, y: float) -> tuple[float, float]:
    """The point of its base's rim that faces (x, y), kept far enough in for a pebble to be on the table."""
    own_x, own_y, radius = base_of(state.bodies, index)
    angle = math.atan2(y - own_y, x - own_x)
    x, y = own_x + radius * math.cos(angle), own_y + radius * math.sin(angle)
    low, high = PEBBLE_RADIUS, TABLE - PEBBLE_RADIUS
    return max(low, min(x, high)), max(low, min(y, high))


@kernel
def amid_fighters(state: State, index: int) -> tuple[float, float]:
    x, y, count = 0.0, 0.0, 0
    for fighter in range(MODELS):
        if among(state.models[index].foes | only(index), fighter):
            x, y, count = x + state.bodies.x[fighter], y + state.bodies.y[fighter], count + 1
    return x / count, y / count


@kernel
def uncover_pebbles(state: State) -> None:
    """No base may wholly cover a pebble on the ground: one that would is pushed out to its rim."""
    for number in range(PEBBLES):
        pebble = state.pebbles[number]
        is_under = models_near(state, pebble_base(pebble), -PEBBLE_RADIUS, NO_SIDE)[0] != 0
        for index in range(MODELS if is_under & (pebble.bearer == NOBODY) else 0):
            depth = -gap(base_of(state.bodies, index), pebble_base(pebble))
            if state.bodies.on_table[index] and depth >= 2 * PEBBLE_RADIUS - TOUCH:
                pebble.x, pebble.y = at_feet(state, index, MIDLINE, MIDLINE)
