"""Charging and engaging: the two moves that end in an attack."""

from wargym.envs.core.events import NOBODY, emit, emit_at
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.menu import Command
from wargym.envs.ground.bodies import base_of
from wargym.envs.ground.geometry import TOUCH, gap
from wargym.envs.ground.routes import Route, begin
from wargym.envs.ground.walking import Obstacle, check_walk, walk_to_contact
from wargym.envs.passe_a_dix.codes import EventKind, Order, Refusal
from wargym.envs.passe_a_dix.rules.activation import current_order, is_next
from wargym.envs.passe_a_dix.rules.estimates import misjudged
from wargym.envs.passe_a_dix.rules.field import is_on_table
from wargym.envs.passe_a_dix.rules.melee import begin_exchange
from wargym.envs.passe_a_dix.rules.models import (
    among,
    enemies_of,
    first_of,
    is_enemy,
    is_present,
    only,
    reach_of,
    seat_of,
)
from wargym.envs.passe_a_dix.rules.movement import CLEARANCE, end_of, is_clear_of_enemies, set_out, travel
from wargym.envs.passe_a_dix.rules.profile import MAX_BAND
from wargym.envs.passe_a_dix.rules.sight import in_sight
from wargym.envs.passe_a_dix.state import Setup, State


@kernel
def charged_by(order: Command) -> int:
    """The set of a charge's targets. Bit n of its `option` is the nth model of the enemy's list."""
    return only(order.target) | int(order.option) << seat_of(order.target) * MAX_BAND


@kernel
def charge_refusal(state: State, order: Command) -> int:
    """A charge is declared before it is measured, so one that cannot arrive is legal."""
    if state.models[order.actor].foes:
        return Refusal.IN_COMBAT
    if not (is_enemy(state, order.actor, order.target) and 0 <= order.option < 1 << MAX_BAND):
        return Refusal.WRONG_TARGET
    for enemy in enemies_of(order.actor):
        if among(charged_by(order), enemy) and not is_present(state, enemy):
            return Refusal.WRONG_TARGET
    if order.option != 0 and not is_on_table(order.points[0, 0], order.points[0, 1]):
        return Refusal.NO_ROOM
    return Refusal.NONE


@kernel
def close_in(
    state: State, setup: Setup, order: Command, route: Route, allowance: float, distance: float
) -> bool:
    """Plan the most direct way to that distance from the target. Returns whether it gets there."""
    set_out(state, route, order.actor, allowance)
    walk_to_contact(setup.ground, state.bodies, route, order.target, distance)
    return route.arrived


@kernel
def plan_charge(state: State, setup: Setup, order: Command, route: Route) -> bool:
    """Whether the charger sees all its targets, and can get them all in reach while touching no other."""
    charger, targets = state.models[order.actor], charged_by(order)
    if order.option == 0:
        arrived = close_in(state, setup, order, route, charger.profile.charge, reach_of(charger))
    else:
        begin(route, state.bodies, order.actor, charger.profile.charge)
        arrived = check_walk(setup.ground, state.bodies, route, order.points, 1) == Obstacle.NONE
    end = end_of(state, route, order.actor)
    for enemy in enemies_of(order.actor):
        if arrived and among(targets, enemy):
            in_reach = gap(end, base_of(state.bodies, enemy)) <= reach_of(charger) + TOUCH
            arrived = in_reach and in_sight(state, setup, order.actor, enemy)
    return arrived and is_clear_of_enemies(state, order.actor, end, targets)


@kernel
def measure_charge(state: State, setup: Setup, order: Command) -> bool:
    """Whether it succeeds. If not, the charger walks toward its target and may only parry this turn."""
    charger, route = state.models[order.actor], local(Route)
    charger.halted = True
    succeeds = plan_charge(state, setup, order, route)
    if succeeds and order.by_eye:
        inches = misjudged(state, setup, route.cost)
        succeeds = inches <= charger.profile.charge
        if setup.v1 and not succeeds:
            emit_at(state.log, EventKind.PACED, order.actor, order.target, 0, inches, route.cost)
    emit(state.log, EventKind.CHARGED if succeeds else EventKind.FELL_SHORT, order.actor, order.target, 0)
    if not succeeds:
        charger.stumbled = True
        close_in(state, setup, order, route, charger.profile.walk, 2 * CLEARANCE)
        travel(state, setup, order.actor, route, 0)
    return succeeds


@kernel
def charge_home(state: State, setup: Setup, order: Command) -> None:
    route = local(Route)
    if is_present(state, order.actor) and plan_charge(state, setup, order, route):
        travel(state, setup, order.actor, route, 0)
        join_combat(state, order.actor, charged_by(order))
        state.activation.arrived |= only(state.activation.begun - 1)


@kernel
def is_charge_attack_due(state: State) -> bool:
    """Models of one card that charge one enemy all move before the first of them attacks."""
    return state.activation.arrived != 0 and not is_next(state, Order.CHARGE, current_order(state).target)


@kernel
def attack_after_charge(state: State) -> None:
    activation, place = state.activation, first_of(state.activation.arrived)
    order = activation.orders[place]
    activation.arrived &= ~only(place)
    activation.finishing = order.actor
    if among(state.models[order.actor].foes, order.target):
        begin_exchange(state, order.actor, order.target, True, True)
    else:
        emit(state.log, EventKind.LOST, order.actor, NOBODY, 0)


@kernel
def can_engage(state: State, setup: Setup, order: Command, route: Route) -> bool:
    return close_in(state, setup, order, route, state.models[order.actor].profile.walk, 0.0)


@kernel
def engage(state: State, setup: Setup, order: Command) -> None:
    route, target = local(Route), only(order.target)
    if can_engage(state, setup, order, route) and travel(state, setup, order.actor, route, target):
        join_combat(state, order.actor, target)
        begin_exchange(state, order.actor, order.target, False, True)


@kernel
def join_combat(state: State, index: int, enemies: int) -> None:
    state.models[index].foes |= enemies
    for enemy in enemies_of(index):
        if among(enemies, enemy):
            state.models[enemy].foes |= only(index)
