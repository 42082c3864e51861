"""Walking, running, and disengaging in order to do so."""

from wargym.envs.core.events import NOBODY, emit
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.menu import MAX_POINTS, Command
from wargym.envs.ground.bodies import base_of
from wargym.envs.ground.geometry import Base, base, gap
from wargym.envs.ground.lanes import members
from wargym.envs.ground.routes import Route, begin, follow, route_end
from wargym.envs.ground.walking import Obstacle, check_walk, walk_toward
from wargym.envs.passe_a_dix.codes import EventKind, Order, Refusal
from wargym.envs.passe_a_dix.rules.blows import GLANCING, strike
from wargym.envs.passe_a_dix.rules.field import is_on_table
from wargym.envs.passe_a_dix.rules.models import (
    among,
    can_reach,
    enemies_of,
    has,
    is_present,
    models_near,
    reflex_roll,
    seat_of,
)
from wargym.envs.passe_a_dix.rules.pebbles import uncover_pebbles
from wargym.envs.passe_a_dix.rules.profile import Skill
from wargym.envs.passe_a_dix.rules.rolls import opposed_roll
from wargym.envs.passe_a_dix.rules.sight import height_at
from wargym.envs.passe_a_dix.rules.wounds import leave_combat
from wargym.envs.passe_a_dix.state import Setup, State

CLEARANCE = 0.05  # a move that may not touch an enemy stays this far from it


@kernel
def set_out(state: State, route: Route, index: int, allowance: float) -> None:
    begin(route, state.bodies, index, allowance)
    route.keep_off = CLEARANCE


@kernel
def end_of(state: State, route: Route, index: int) -> Base:
    x, y = route_end(route)
    return base(x, y, state.bodies.radius[index])


@kernel
def is_clear_of_enemies(state: State, index: int, spot: Base, allowed: int) -> bool:
    """Whether the model would touch none there, but for the set `allowed`."""
    for enemy in members(models_near(state, spot, CLEARANCE, seat_of(index))):
        if gap(spot, base_of(state.bodies, enemy)) < CLEARANCE / 2 and not among(allowed, enemy):
            return False
    return True


@kernel
def plan_move(state: State, setup: Setup, order: Command, route: Route) -> bool:
    """The route of a walk or run. Returns whether it is the one ordered: if not, it goes as far as it can."""
    profile = state.models[order.actor].profile
    allowance = profile.run if order.kind == Order.RUN else profile.walk
    if not order.by_eye:
        set_out(state, route, order.actor, allowance)
        if check_walk(setup.ground, state.bodies, route, order.points, order.option + 1) == Obstacle.NONE:
            return is_clear_of_enemies(state, order.actor, end_of(state, route, order.actor), 0)
    set_out(state, route, order.actor, allowance)
    walk_toward(
        setup.ground, state.bodies, route, order.points[order.option, 0], order.points[order.option, 1]
    )
    return order.by_eye


@kernel
def path_refusal(state: State, setup: Setup, order: Command) -> int:
    if not 0 <= order.option < MAX_POINTS:
        return Refusal.NO_WAY
    for point in range(order.option + 1):
        if not is_on_table(order.points[point, 0], order.points[point, 1]):
            return Refusal.NO_ROOM
    return Refusal.NONE if order.by_eye or plan_move(state, setup, order, local(Route)) else Refusal.NO_WAY


@kernel
def move(state: State, setup: Setup, order: Command) -> None:
    route = local(Route)
    plan_move(state, setup, order, route)
    state.models[order.actor].halted |= order.kind == Order.RUN
    if is_clear_of_enemies(state, order.actor, end_of(state, route, order.actor), 0):
        travel(state, setup, order.actor, route, 0)
    else:
        emit(state.log, EventKind.LOST, order.actor, NOBODY, 0)


@kernel
def travel(state: State, setup: Setup, index: int, route: Route, kept: int) -> bool:
    """Leave combat with all but the set `kept`, and follow the route. Returns whether it lived to do so."""
    if state.models[index].foes & ~kept:
        disengage(state, index, kept)
    if not is_present(state, index):
        return False
    follow(state.bodies, route, state.log)
    state.models[index].height = height_at(state, setup, state.models[index], base_of(state.bodies, index))
    uncover_pebbles(state)
    return True


@kernel
def disengage(state: State, index: int, kept: int) -> None:
    leaver, holder = state.models[index], quickest_holder(state, index, kept)
    if holder != NOBODY:
        free = opposed_roll(state.dice, reflex_roll(leaver, 0), reflex_roll(state.models[holder], 0))
        emit(state.log, EventKind.DISENGAGED if free else EventKind.HELD, index, holder, 0)
        for enemy in enemies_of(index):
            outreached = has(leaver, Skill.REACH) and not has(state.models[enemy], Skill.REACH)
            if not free and holds(state, enemy, index, kept) and not outreached:
                strike(state, enemy, index, 0, GLANCING)
    leave_combat(state, index, kept)


@kernel
def holds(state: State, enemy: int, index: int, kept: int) -> bool:
    """Whether the enemy can hinder the model from leaving."""
    in_combat = among(state.models[index].foes & ~kept, enemy)
    return in_combat and not state.models[enemy].down and can_reach(state, enemy, index)


@kernel
def quickest_holder(state: State, index: int, kept: int) -> int:
    """The enemy that the opponent sets against a leaver: the best Reflexes, then the best health."""
    holder, best = NOBODY, (-1, 0)
    for enemy in enemies_of(index):
        colour, bonus, reflexes = reflex_roll(state.models[enemy], 0)
        if holds(state, enemy, index, kept) and (reflexes, bonus - colour) > best:
            holder, best = enemy, (reflexes, bonus - colour)
    return holder
