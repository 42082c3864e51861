"""Throwing a pebble, what becomes of a stray one, and what a catch scores."""

import math

import numpy as np

from wargym.envs.core.events import NOBODY, emit, emit_at
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.menu import Command
from wargym.envs.ground.bodies import NO_SIDE, base_of
from wargym.envs.ground.geometry import TOUCH, Base, base, gap
from wargym.envs.ground.lanes import members
from wargym.envs.ground.routes import Route
from wargym.envs.ground.walking import walk_toward
from wargym.envs.passe_a_dix.codes import EventKind, Phase, Refusal
from wargym.envs.passe_a_dix.rules.estimates import HAIR, announce, rounded_up, tell_measure, wrong_by
from wargym.envs.passe_a_dix.rules.field import PEBBLE_RADIUS, half_of, is_on_table, touches_zone
from wargym.envs.passe_a_dix.rules.models import (
    among,
    health,
    is_alert,
    is_bearer,
    is_friend,
    models_near,
    only,
    seat_of,
)
from wargym.envs.passe_a_dix.rules.movement import end_of, is_clear_of_enemies, set_out, travel
from wargym.envs.passe_a_dix.rules.pebbles import at_feet, let_go, pebble_base, take, uncover_pebbles
from wargym.envs.passe_a_dix.rules.sight import in_sight
from wargym.envs.passe_a_dix.rules.terrain import has_room
from wargym.envs.passe_a_dix.state import MODELS, Model, Setup, State

LONGEST_ESTIMATE = np.array([15.0, 10.0, 5.0])  # by health
ZONE_BONUS = 5


@kernel
def arm_of(model: Model) -> float:
    """The most that it may estimate."""
    return LONGEST_ESTIMATE[health(model)]


@kernel
def throw_refusal(state: State, setup: Setup, index: int, target: int) -> int:
    if not is_bearer(state.models[index]):
        return Refusal.NO_PEBBLE
    if not is_friend(state, index, target) or target == index:
        return Refusal.WRONG_TARGET
    if state.models[index].foes or state.models[target].foes:
        return Refusal.IN_COMBAT
    if is_bearer(state.models[target]) or state.models[target].down:
        return Refusal.HANDS_FULL
    return Refusal.NONE if in_sight(state, setup, index, target) else Refusal.UNSEEN


@kernel
def throw(state: State, setup: Setup, order: Command) -> None:
    index, target, number = order.actor, order.target, state.models[order.actor].pebble
    estimate = announce(state, setup, order, arm_of(state.models[index]))
    emit_at(state.log, EventKind.THROWN, index, target, 0, estimate, 0.0)
    tell_measure(state, setup, order, estimate)
    state.throws[seat_of(index)] += 1
    thrower, catcher, spread = (
        base_of(state.bodies, index),
        base_of(state.bodies, target),
        wrong_by(state, order, estimate),
    )
    if spread == 0:
        x, y, _ = caught_at(thrower, catcher)
        let_go(state, index, x, y)
        catch(state, index, target, number)
        return
    emit(state.log, EventKind.STRAYED, index, target, spread)
    x, y = at_feet(state, target, thrower[0], thrower[1])
    let_go(state, index, x, y)
    stray = state.stray
    stray.pebble, stray.thrower, stray.target, stray.spread, stray.asked = number, index, target, spread, 0
    state.phase, state.to_move = Phase.PLACE, 1 - seat_of(index)


@kernel
def caught_at(thrower: Base, catcher: Base) -> Base:
    """Where a well-estimated pebble arrives: its nearest edge is at the catcher's nearest edge."""
    if catcher[2] == PEBBLE_RADIUS:
        return catcher
    share = (catcher[2] - PEBBLE_RADIUS) / (gap(thrower, catcher) + thrower[2] + catcher[2])
    x, y = catcher[0] + share * (thrower[0] - catcher[0]), catcher[1] + share * (thrower[1] - catcher[1])
    return base(x, y, PEBBLE_RADIUS)


@kernel
def throw_worth(seat: int, thrower: Base, catcher: Base, pebble: Base) -> int:
    if half_of(thrower) * half_of(pebble) >= 0 or touches_zone(seat, thrower) or touches_zone(seat, catcher):
        return 0
    deep = touches_zone(1 - seat, thrower) or touches_zone(1 - seat, catcher)
    return rounded_up(gap(thrower, pebble)) + ZONE_BONUS * deep


@kernel
def catch(state: State, thrower: int, catcher: int, number: int) -> None:
    """Only a player's best throw of the turn with each pebble counts."""
    seat, pebble = seat_of(catcher), state.pebbles[number]
    take(state, catcher, number)
    if seat != seat_of(thrower):
        state.interceptions[seat] += 1
        emit(state.log, EventKind.INTERCEPTED, catcher, thrower, 0)
        return
    emit(state.log, EventKind.CAUGHT, catcher, thrower, 0)
    worth = throw_worth(
        seat, base_of(state.bodies, thrower), base_of(state.bodies, catcher), pebble_base(pebble)
    )
    gain = max(0, worth - pebble.best[seat])
    pebble.best[seat] += gain
    state.scores[seat] += gain
    if worth > 0:
        emit_at(state.log, EventKind.SCORED, catcher, thrower, worth, gain, 0.0)


@kernel
def landing_refusal(state: State, setup: Setup, x: float, y: float) -> int:
    spot = base(x, y, PEBBLE_RADIUS)
    if not (is_on_table(x, y) and has_room(state, setup, spot)):
        return Refusal.NO_ROOM
    if gap(spot, base_of(state.bodies, state.stray.target)) > state.stray.spread + HAIR:
        return Refusal.TOO_WIDE
    for index in members(models_near(state, spot, 0.0, NO_SIDE)):
        if gap(spot, base_of(state.bodies, index)) < -TOUCH:
            return Refusal.NO_ROOM
    return Refusal.NONE


@kernel
def may_catch(model: Model) -> bool:
    """Whether it is free to go for a stray pebble."""
    return is_alert(model) and not (model.halted or is_bearer(model))


@kernel
def nearest_catcher(state: State, spot: Base, asked: int) -> int:
    """Of those within a walk of a stray pebble there, leaving out the thrower and the set `asked`."""
    catcher, nearest = NOBODY, math.inf
    for index in range(MODELS):
        model = state.models[index]
        if may_catch(model) and not among(asked, index):
            distance = gap(spot, base_of(state.bodies, index))
            if index != state.stray.thrower and distance <= model.profile.walk + TOUCH and distance < nearest:
                catcher, nearest = index, distance
    return catcher


@kernel
def plan_catch(state: State, setup: Setup, index: int, route: Route) -> bool:
    pebble = state.pebbles[state.stray.pebble]
    set_out(state, route, index, state.models[index].profile.walk)
    walk_toward(setup.ground, state.bodies, route, pebble.x, pebble.y)
    end = end_of(state, route, index)
    return gap(end, pebble_base(pebble)) <= TOUCH and is_clear_of_enemies(state, index, end, 0)


@kernel
def ask_next_catcher(state: State, setup: Setup) -> None:
    """Nearest first, of either side. When nobody is left, the pebble lies where it is."""
    stray, route = state.stray, local(Route)
    while True:
        stray.catcher = nearest_catcher(state, pebble_base(state.pebbles[stray.pebble]), stray.asked)
        if stray.catcher == NOBODY:
            uncover_pebbles(state)
            state.phase = Phase.RESOLVE
            return
        stray.asked |= only(stray.catcher)
        if plan_catch(state, setup, stray.catcher, route):
            state.phase, state.to_move = Phase.CATCH, seat_of(stray.catcher)
            return


@kernel
def run_to_catch(state: State, setup: Setup) -> bool:
    """Returns whether it caught the pebble, which it does unless it is cut down as it disengages."""
    stray, route, pebble = state.stray, local(Route), state.pebbles[state.stray.pebble]
    state.models[stray.catcher].ap -= 1
    plan_catch(state, setup, stray.catcher, route)
    landing = pebble.x, pebble.y  # a base that ends on top of it would push it aside
    if not travel(state, setup, stray.catcher, route, 0):
        return False
    pebble.x, pebble.y = landing
    catch(state, stray.thrower, stray.catcher, stray.pebble)
    state.phase = Phase.RESOLVE
    return True
