"""Components, concentration, and the four formulas with their upgrades."""

import numpy as np

from wargym.envs.core.events import NOBODY, emit
from wargym.envs.core.kernel import kernel
from wargym.envs.core.menu import Command
from wargym.envs.ground.bodies import base_of, gap_between
from wargym.envs.ground.geometry import gap
from wargym.envs.passe_a_dix.codes import EventKind, Order, Phase, Refusal
from wargym.envs.passe_a_dix.rules.activation import current_order
from wargym.envs.passe_a_dix.rules.estimates import HAIR
from wargym.envs.passe_a_dix.rules.field import TOKENS
from wargym.envs.passe_a_dix.rules.models import (
    among,
    friends_of,
    has,
    health,
    is_alchemist,
    is_enemy,
    is_friend,
    mind,
    only,
    seat_of,
)
from wargym.envs.passe_a_dix.rules.profile import FORMULAS, Circle, Formula, Skill
from wargym.envs.passe_a_dix.rules.rolls import HIGHEST, roll_two
from wargym.envs.passe_a_dix.rules.sight import in_sight
from wargym.envs.passe_a_dix.rules.terrain import token_base, token_of
from wargym.envs.passe_a_dix.state import Model, Setup, State

MAX_CONCENTRATION = 4
HARVEST_RANGE = 1.0
FOREIGN_HARVEST = 2
STONES_PER_COMPONENT = 2
FORMULA_RANGE = 8.0
PRAYER_AURA = 2

# By circle.
HARVEST = np.array([0, 4, 6])
UPGRADE_LIMIT = np.array([0, 4, 6])

# By formula: Stone Prayer, Bramble Litany, Wind's Influence, Violent Gust. 0 stones means no such upgrade.
CONCENTRATION = np.array([0, 2, 0, 2])
COMPONENTS = np.array([3, 3, 1, 2])
HOSTILE = np.array([False, False, True, True])
STONES_TO_EXTEND = np.array([0, 1, 2, 2])
STONES_TO_STRENGTHEN = np.array([1, 2, 0, 0])


@kernel
def harvest(state: State, setup: Setup, index: int) -> None:
    """At the end of an action, once a turn."""
    model, seat = state.models[index], seat_of(index)
    for number in range(TOKENS if model.components < model.profile.capacity else 0):
        token = token_of(state, setup, number)
        near = gap(base_of(state.bodies, index), token_base(token)) <= HARVEST_RANGE
        if near and state.tokens_left[number] and not model.harvested:
            native = element_of(state, setup, token.seat) == element_of(state, setup, seat)
            crop = HARVEST[model.profile.circle] if native else FOREIGN_HARVEST
            model.components = min(model.components + crop, model.profile.capacity)
            model.harvested, state.tokens_left[number] = True, False
            emit(state.log, EventKind.HARVESTED, index, NOBODY, crop)


@kernel
def element_of(state: State, setup: Setup, seat: int) -> int:
    return setup.lists[seat, state.lists[seat]].element


@kernel
def may_concentrate(model: Model) -> bool:
    return is_alchemist(model) and model.concentration < MAX_CONCENTRATION


@kernel
def stones_to_cast(model: Model, formula: int) -> int:
    return STONES_PER_COMPONENT * max(0, COMPONENTS[formula] - model.components)


@kernel
def formula_refusal(model: Model, formula: int) -> int:
    if not (0 <= formula < FORMULAS and model.profile.formulas[formula]) or model.cast[formula]:
        return Refusal.UNSKILLED
    if model.concentration < CONCENTRATION[formula]:
        return Refusal.UNFOCUSED
    return Refusal.NONE if stones_to_cast(model, formula) <= model.stones else Refusal.UNAFFORDABLE


@kernel
def target_refusal(state: State, setup: Setup, index: int, formula: int, target: int) -> int:
    fitting = is_enemy(state, index, target) if HOSTILE[formula] else is_friend(state, index, target)
    if not fitting or (formula == Formula.STONE_PRAYER and target != index):
        return Refusal.WRONG_TARGET
    return Refusal.NONE if target == index or in_sight(state, setup, index, target) else Refusal.UNSEEN


@kernel
def within_range(state: State, index: int, target: int) -> bool:
    return gap_between(state.bodies, index, target) <= FORMULA_RANGE + HAIR


@kernel
def cast(state: State, setup: Setup, order: Command) -> None:
    index, target, formula, model = order.actor, order.target, order.option, state.models[order.actor]
    model.cast[formula] = True
    model.stones -= stones_to_cast(model, formula)
    model.components = max(0, model.components - COMPONENTS[formula])
    if not within_range(state, index, target) or (HOSTILE[formula] and not overcomes(state, index, target)):
        emit(state.log, EventKind.FIZZLED, index, target, formula)
        return
    state.casting.targets, state.casting.stones = 0, 0
    take_effect(state, index, formula, target)
    state.phase, state.to_move = Phase.UPGRADE, seat_of(index)


@kernel
def alchemy_dice(model: Model) -> int:
    return int(model.profile.circle == Circle.INNER)


@kernel
def mastery(model: Model) -> int:
    """By how much it could raise a failed roll, at a stone a point."""
    return min(model.concentration + 1, model.stones) if has(model, Skill.MASTERY) else 0


@kernel
def overcomes(state: State, index: int, target: int) -> bool:
    """Roll concentration against the target's Mind. Mastery makes up the difference if it can."""
    model = state.models[index]
    total = roll_two(state.dice, health(model), alchemy_dice(model), HIGHEST)[0] + model.concentration
    shortfall = max(0, mind(state, target) - total)
    if shortfall > mastery(model):
        return False
    model.stones -= shortfall
    return True


@kernel
def take_effect(state: State, index: int, formula: int, target: int) -> None:
    model, first = state.models[target], state.models[current_order(state).target]
    if formula == Formula.STONE_PRAYER:
        model.aura = PRAYER_AURA
    elif formula == Formula.BRAMBLE_LITANY:
        model.thorns, model.thorns_fading = first.thorns if state.casting.targets else 1, False
    elif formula == Formula.WIND_INFLUENCE:
        model.buffeted = True
    else:
        model.down = True
    state.casting.targets |= only(target)
    emit(state.log, EventKind.CAST, index, target, formula)


@kernel
def upgrade_price(kind: int, formula: int) -> int:
    return STONES_TO_EXTEND[formula] if kind == Order.EXTEND else STONES_TO_STRENGTHEN[formula]


@kernel
def upgrade_refusal(state: State, setup: Setup, kind: int, target: int) -> int:
    order = current_order(state)
    model, price = state.models[order.actor], upgrade_price(kind, order.option)
    if kind not in (Order.EXTEND, Order.STRENGTHEN) or price == 0:
        return Refusal.NOT_NOW
    if price > min(model.stones, UPGRADE_LIMIT[model.profile.circle] - state.casting.stones):
        return Refusal.UNAFFORDABLE
    if kind == Order.STRENGTHEN:
        return Refusal.NONE
    refusal = target_refusal(state, setup, order.actor, order.option, target)
    if refusal != Refusal.NONE:
        return refusal
    if among(state.casting.targets, target):
        return Refusal.WRONG_TARGET
    return Refusal.NONE if within_range(state, order.actor, target) else Refusal.OUT_OF_RANGE


@kernel
def upgrade(state: State, kind: int, target: int) -> None:
    order = current_order(state)
    caster, price = state.models[order.actor], upgrade_price(kind, order.option)
    caster.stones -= price
    state.casting.stones += price
    if kind == Order.EXTEND:
        take_effect(state, order.actor, order.option, target)
    elif order.option == Formula.STONE_PRAYER:
        caster.aura += 1
    else:
        for friend in friends_of(order.actor):
            state.models[friend].thorns += among(state.casting.targets, friend)
