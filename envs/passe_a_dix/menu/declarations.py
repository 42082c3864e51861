"""The menu of a model that declares an action: its throws, attacks and formulas, and then its moves."""

import math

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import copy_into, local
from wargym.envs.core.menu import Command, Menu, offer
from wargym.envs.core.records import Array, Float32, Int64, Record, sized
from wargym.envs.ground.bodies import base_of, gap_between
from wargym.envs.ground.distances import walking_distance
from wargym.envs.ground.lanes import members
from wargym.envs.ground.routes import Route
from wargym.envs.passe_a_dix.codes import Order, Refusal
from wargym.envs.passe_a_dix.menu.destinations import Mover, offer_moves
from wargym.envs.passe_a_dix.menu.features import (
    AP,
    DAMAGE,
    POINTS,
    Features,
    describe_spot,
    describe_spot_among,
    describe_target,
    list_threats,
    mark_target,
    within_charge,
    would_win,
)
from wargym.envs.passe_a_dix.menu.forecasts import (
    aim_chance,
    charge_chance,
    expected_in_leaving,
    expected_shot,
    expected_strike,
    formula_chance,
    right_chance,
)
from wargym.envs.passe_a_dix.menu.prospects import (
    Stakes,
    banked,
    best_points_now,
    interception_stake,
    list_partners,
    points_now,
    prospect_at,
    readiness,
    recovery_chance,
    weigh_stakes,
)
from wargym.envs.passe_a_dix.rules.activation import authority_refusal, budget, cost_of
from wargym.envs.passe_a_dix.rules.alchemy import (
    HOSTILE,
    formula_refusal,
    may_concentrate,
    target_refusal,
    within_range,
)
from wargym.envs.passe_a_dix.rules.charges import can_engage, plan_charge
from wargym.envs.passe_a_dix.rules.field import MIDLINE, TABLE
from wargym.envs.passe_a_dix.rules.models import (
    among,
    can_reach,
    enemies_of,
    first_of,
    friends_of,
    has,
    is_alchemist,
    is_alert,
    is_bearer,
    is_present,
    life_left,
    only,
    present,
    reach_of,
    seat_of,
)
from wargym.envs.passe_a_dix.rules.profile import FORMULAS, Skill
from wargym.envs.passe_a_dix.rules.shooting import in_range, is_armed, point_blank
from wargym.envs.passe_a_dix.rules.sight import in_sight
from wargym.envs.passe_a_dix.rules.throws import arm_of, throw_refusal, throw_worth
from wargym.envs.passe_a_dix.state import MODELS, Setup, State

# The first slot of each kind of action. Moves have the rest.
STOP, STAND_OR_DROP, THROWS, ATTACKS, SHOTS = 0, 1, 2, 5, 8
CONCENTRATE, CASTS, COMMANDS, MOVES = 10, 11, 15, 17
OVERREACH = 3.0  # throws are offered up to this far beyond the thrower's limit


class Shortlist(Record):
    candidates: Int64  # a set
    merit: Array[Float32] = sized(MODELS)  # positive for each


@kernel
def consider(shortlist: Shortlist, index: int, merit: float) -> None:
    shortlist.candidates |= only(index)
    shortlist.merit[index] = merit


@kernel
def take_best(shortlist: Shortlist) -> int:
    """Remove and return the best candidate, or NOBODY."""
    best, most = NOBODY, 0.0
    for index in members((shortlist.candidates, 0)):
        if shortlist.merit[index] > most:
            best, most = index, shortlist.merit[index]
    if best != NOBODY:
        shortlist.candidates &= ~only(best)
    return best


@kernel
def urgency(state: State, stakes: Stakes, index: int, target: int) -> float:
    """A positive rank: high for a bearer, for an enemy about to catch, for the weak and for the near."""
    model = state.models[target]
    ease = 4 * TABLE - gap_between(state.bodies, index, target) / 2 - life_left(model)
    return TABLE / 2 * is_bearer(model) + stakes.points[target] + ease


@kernel
def offer_actions(state: State, setup: Setup, menu: Menu[Features]) -> None:
    index, mover = first_of(state.activation.undeclared), local(Mover)
    model, own, here = state.models[index], base_of(state.bodies, index), menu.features[STOP]
    mover.index, mover.may_run = index, budget(state, index) >= cost_of(Order.RUN)
    mover.ap = model.ap + state.activation.favoured
    list_partners(mover.outlook, state, setup, index, is_bearer(model))
    mover.prospect = prospect_at(state, setup, mover.outlook, own) * readiness(state, index)
    weigh_stakes(mover.stakes, state, setup, seat_of(index))
    offer(menu, STOP, Order.PASS, index, NOBODY)
    list_threats(mover.threats, state, index)
    describe_spot_among(here, state, mover.threats, index, own)
    here.prospect, here.ap_left, here.halts = mover.prospect / POINTS, mover.ap / AP, model.halted
    here.intercepts = interception_stake(state, mover.stakes, index, own) / POINTS
    if model.down:
        offer_in_place(menu, STAND_OR_DROP, Order.STAND, NOBODY).activate = 1.0
    else:
        offer_all_in_place(state, setup, menu, mover.stakes, index)
        if not model.halted:
            mover.harm = expected_in_leaving(state, setup, index, 0)
            offer_moves(state, setup, menu, mover)
    here.idle, here.ap_left = 1.0, model.ap / AP


@kernel
def offer_in_place(menu: Menu[Features], slot: int, kind: int, target: int) -> Features:
    """An action done on the spot. Its features start as those of stopping there."""
    row = menu.features[slot]
    offer(menu, slot, kind, menu.commands[STOP].actor, target)
    copy_into(row, menu.features[STOP])
    row.cost = cost_of(kind) / AP
    row.ap_left -= row.cost
    return row


@kernel
def offer_all_in_place(state: State, setup: Setup, menu: Menu[Features], stakes: Stakes, index: int) -> None:
    model = state.models[index]
    if is_bearer(model):
        row = offer_in_place(menu, STAND_OR_DROP, Order.DROP, NOBODY)
        menu.commands[STAND_OR_DROP].points[0, 0] = menu.commands[STAND_OR_DROP].points[0, 1] = MIDLINE
        row.throw = row.takes_pebble = -1.0
    if model.foes:
        offer_fights(state, setup, menu, stakes, index)
    else:
        if is_bearer(model):
            offer_throws(state, setup, menu, index)
        if is_armed(model):
            offer_shots(state, setup, menu, stakes, index)
        if not model.halted:
            offer_charges(state, setup, menu, stakes, index)
    if is_alchemist(model):
        offer_alchemy(state, setup, menu, stakes, index)
    if has(model, Skill.AUTHORITY):
        offer_authority(state, setup, menu, index)


@kernel
def offer_throws(state: State, setup: Setup, menu: Menu[Features], index: int) -> None:
    shortlist, arm, slot = local(Shortlist), arm_of(state.models[index]), THROWS
    for friend in members(present(state, seat_of(index))):
        distance = gap_between(state.bodies, index, friend)
        if friend != index and distance <= arm + OVERREACH:
            consider(shortlist, friend, points_now(state, setup, index, friend) + 1 / (TABLE + distance))
    while slot < ATTACKS:
        friend = take_best(shortlist)
        if friend == NOBODY:
            return
        if throw_refusal(state, setup, index, friend) == Refusal.NONE:
            row = offer_in_place(menu, slot, Order.THROW, friend)
            own, catcher = base_of(state.bodies, index), base_of(state.bodies, friend)
            describe_spot(row, state, index, catcher)
            describe_target(row, state.models[friend])
            worth = throw_worth(seat_of(index), own, catcher, catcher)
            row.wins = would_win(state, setup, seat_of(index), worth - banked(state, index))
            row.throw, row.points = 1.0, points_now(state, setup, index, friend) / POINTS
            row.chance = right_chance(setup, gap_between(state.bodies, index, friend), arm)
            row.takes_pebble = -(1 - row.chance) * (1 - recovery_chance(state, index, friend))
            slot += 1


@kernel
def describe_melee(row: Features, state: State, setup: Setup, index: int, target: int, bonus: int) -> None:
    """As if both played Normal."""
    row.melee, row.damage = 1.0, expected_strike(state, setup, index, target, bonus, 0) / DAMAGE
    if is_alert(state.models[target]):
        row.harm = expected_strike(state, setup, target, index, 0, 0) / DAMAGE


@kernel
def offer_fights(state: State, setup: Setup, menu: Menu[Features], stakes: Stakes, index: int) -> None:
    """A fight with each enemy in reach, and an engagement with one that holds the model at Reach."""
    model, slot = state.models[index], ATTACKS
    for enemy in enemies_of(index):
        if among(model.foes, enemy) and slot < SHOTS:
            kind = Order.FIGHT if can_reach(state, index, enemy) else Order.ENGAGE
            if kind == Order.FIGHT or (not model.halted and could_engage(state, setup, index, enemy)):
                row = offer_in_place(menu, slot, kind, enemy)
                mark_target(row, state, stakes, enemy)
                describe_melee(row, state, setup, index, enemy, 0)
                if kind == Order.ENGAGE:
                    row.harm += expected_in_leaving(state, setup, index, only(enemy)) / DAMAGE
                row.chance, row.damage, slot = 1.0, row.damage * (not model.stumbled), slot + 1


@kernel
def could_engage(state: State, setup: Setup, index: int, enemy: int) -> bool:
    order = local(Command)
    order.actor, order.target = index, enemy
    return can_engage(state, setup, order, local(Route))


@kernel
def offer_charges(state: State, setup: Setup, menu: Menu[Features], stakes: Stakes, index: int) -> None:
    shortlist, model, own, slot = local(Shortlist), state.models[index], base_of(state.bodies, index), ATTACKS
    for enemy in members(within_charge(state, index)):
        consider(shortlist, enemy, urgency(state, stakes, index, enemy))
    while slot < SHOTS:
        enemy = take_best(shortlist)
        if enemy == NOBODY:
            return
        x, y, radius = base_of(state.bodies, enemy)
        inches = walking_distance(setup.ground, own, x, y) - own[2] - radius - reach_of(model)
        if state.laid.pieces:
            inches = charge_length(state, setup, index, enemy)
        if inches <= model.profile.charge and in_sight(state, setup, index, enemy):
            row = offer_in_place(menu, slot, Order.CHARGE, enemy)
            describe_spot(row, state, index, (x, y, radius))
            mark_target(row, state, stakes, enemy)
            describe_melee(row, state, setup, index, enemy, 1)
            row.chance, row.halts = charge_chance(setup, inches, model.profile.charge), 1.0
            row.damage, row.prospect, row.prospect_gain = row.damage * row.chance, 0.0, -row.prospect
            slot += 1


@kernel
def charge_length(state: State, setup: Setup, index: int, enemy: int) -> float:
    """Round the terrain that the players laid, of which the tables of distances know nothing."""
    order, route = local(Command), local(Route)
    order.actor, order.target = index, enemy
    return route.cost if plan_charge(state, setup, order, route) else math.inf


@kernel
def offer_shots(state: State, setup: Setup, menu: Menu[Features], stakes: Stakes, index: int) -> None:
    shortlist, slot = local(Shortlist), SHOTS
    for enemy in members(present(state, 1 - seat_of(index))):
        if in_range(state, index, enemy):
            consider(shortlist, enemy, urgency(state, stakes, index, enemy))
    while slot < CONCENTRATE:
        enemy = take_best(shortlist)
        if enemy == NOBODY:
            return
        if in_sight(state, setup, index, enemy):
            row, aim = offer_in_place(menu, slot, Order.SHOOT, enemy), aim_chance(state, setup, index, enemy)
            mark_target(row, state, stakes, enemy)
            row.shoot, row.chance = 1.0, aim
            row.damage = (
                expected_shot(state, setup, index, enemy, aim, point_blank(state, index, enemy)) / DAMAGE
            )
            slot += 1


@kernel
def offer_alchemy(state: State, setup: Setup, menu: Menu[Features], stakes: Stakes, index: int) -> None:
    """Each formula that can be cast, at its most urgent target."""
    if may_concentrate(state.models[index]):
        offer_in_place(menu, CONCENTRATE, Order.CONCENTRATE, NOBODY).alchemy = 0.5
    for formula in range(FORMULAS):
        if formula_refusal(state.models[index], formula) == Refusal.NONE:
            target = formula_target(state, setup, stakes, index, formula)
            if target != NOBODY:
                row = offer_in_place(menu, CASTS + formula, Order.CAST, target)
                menu.commands[CASTS + formula].option = formula
                mark_target(row, state, stakes, target)
                row.alchemy, row.weight = 1.0, formula / (FORMULAS - 1)
                row.chance = formula_chance(state, setup, index, target) if HOSTILE[formula] else 1.0


@kernel
def formula_target(state: State, setup: Setup, stakes: Stakes, index: int, formula: int) -> int:
    best, most = NOBODY, -math.inf
    for target in range(MODELS):
        model = state.models[target]
        if is_present(state, target) and not model.down and within_range(state, index, target):
            rank = urgency(state, stakes, index, target) + TABLE * (model.foes != 0)
            if rank > most and target_refusal(state, setup, index, formula, target) == Refusal.NONE:
                best, most = target, rank
    return best


@kernel
def offer_authority(state: State, setup: Setup, menu: Menu[Features], index: int) -> None:
    """To a bearer first, then to a friend in combat or with a weapon."""
    shortlist = local(Shortlist)
    for friend in friends_of(index):
        model = state.models[friend]
        if authority_refusal(state, index, friend) == Refusal.NONE:
            consider(shortlist, friend, 1 + 2 * is_bearer(model) + (model.foes != 0 or is_armed(model)))
    for slot in range(COMMANDS, MOVES):
        friend = take_best(shortlist)
        if friend != NOBODY:
            row = offer_in_place(menu, slot, Order.COMMAND, friend)
            describe_target(row, state.models[friend])
            row.activate, row.points = 1.0, best_points_now(state, setup, friend) / POINTS
            row.melee, row.shoot = state.models[friend].foes != 0, is_armed(state.models[friend])
