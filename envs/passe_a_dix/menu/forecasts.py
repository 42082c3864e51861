"""The odds of blows, shots and formulas, for the menu's features."""

import math
from typing import Any

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.menu import Command
from wargym.envs.core.records import Array, Float64, Int64, Record, sized
from wargym.envs.ground.bodies import gap_between
from wargym.envs.passe_a_dix.codes import Order
from wargym.envs.passe_a_dix.rules.alchemy import alchemy_dice, mastery
from wargym.envs.passe_a_dix.rules.blows import GLANCING, armour, melee_damage, needed_to_strike
from wargym.envs.passe_a_dix.rules.melee import WEIGHT, bonus_dice, is_attack, may_play
from wargym.envs.passe_a_dix.rules.models import (
    among,
    burden,
    combat,
    enemies_of,
    health,
    life_left,
    mind,
    reflex_roll,
    toughness,
)
from wargym.envs.passe_a_dix.rules.movement import holds, quickest_holder
from wargym.envs.passe_a_dix.rules.profile import CARDS, COLUMNS, Card
from wargym.envs.passe_a_dix.rules.rolls import HIGHEST, MAX_BONUS, WHITE, capped, is_decided, wins
from wargym.envs.passe_a_dix.rules.shooting import (
    COVER_NEEDS,
    in_range,
    needed_to_shoot,
    point_blank,
    shot_damage,
    useful_cover,
)
from wargym.envs.passe_a_dix.state import EYE_RANGE, EYE_STEPS, Setup, State


class Blows(Record):
    """What all of one model's blows at another have in common."""

    colour: Int64
    damage: Array[Float64] = sized(COLUMNS + 2)  # by column, from one left of the first


class Duel(Record):
    """For the attacker and the defender of an exchange."""

    blows: Array[Blows] = sized(2)
    needed: Array[Int64] = sized(2)
    cards: Array[Int64] = sized(2)  # the set that each may play


@kernel
def right_chance(setup: Setup, distance: float, limit: float) -> float:
    """Of a bot's estimate. Just inside the limit it cannot be too long, which halves its mistakes."""
    if distance > limit:
        return 0.0
    chance = float(setup.accuracy[min(int(max(distance, 0.0) * EYE_STEPS), EYE_RANGE * EYE_STEPS - 1)])
    return (1 + chance) / 2 if distance + 1 >= limit else chance


@kernel
def charge_chance(setup: Setup, inches: float, allowance: float) -> float:
    doubt = max(setup.eye_error * inches, 1e-6)
    return (1 + math.erf((allowance - inches) / doubt / math.sqrt(2))) / 2


@kernel
def at_least(setup: Setup, colour: int, bonus: int, needed: int) -> float:
    chance = 0.0
    for total in range(max(needed, 0), HIGHEST):
        chance += setup.odds.totals[colour, capped(bonus) + MAX_BONUS, total]
    return chance


@kernel
def opposed_chance(setup: Setup, one: tuple[int, int, int], other: tuple[int, int, int]) -> float:
    """That the first wins an opposed roll."""
    ours: Any = setup.odds.totals[one[0], capped(one[1]) + MAX_BONUS]
    theirs: Any = setup.odds.totals[other[0], capped(other[1]) + MAX_BONUS]
    edge, won, drawn, below = one[2] - other[2], 0.0, 0.0, 0.0
    for total in range(min(0, -edge), HIGHEST):
        level = theirs[total + edge] if 0 <= total + edge < HIGHEST else 0.0
        own = ours[total] if total >= 0 else 0.0
        won += own * (below + level * wins(0, edge))
        drawn += own * level * (not is_decided(0, edge))
        below += level
    return won / (1 - drawn)


@kernel
def weigh_blows(blows: Blows, state: State, index: int, target: int) -> None:
    model, tough, life = state.models[index], armour(state, index, target), life_left(state.models[target])
    blows.colour = health(model)
    for place in range(COLUMNS + 2):
        blows.damage[place] = min(melee_damage(model, place - 1, tough), life)


@kernel
def mean_damage(blows: Blows, setup: Setup, bonus: int, shift: int, needed: int) -> float:
    chances: Any = setup.odds.hits[blows.colour, capped(bonus), max(0, min(needed, HIGHEST))]
    damage, first = 0.0, max(1 + shift, 0)
    for column in range(COLUMNS):
        damage += chances[column] * blows.damage[first + column]
    return damage


@kernel
def expected_blow(
    state: State, setup: Setup, index: int, target: int, bonus: int, shift: int, needed: int
) -> float:
    blows = local(Blows)
    weigh_blows(blows, state, index, target)
    return mean_damage(blows, setup, bonus, shift, needed)


@kernel
def expected_strike(state: State, setup: Setup, index: int, target: int, bonus: int, shift: int) -> float:
    return expected_blow(state, setup, index, target, bonus, shift, needed_to_strike(state, index, target))


@kernel
def weigh_duel(duel: Duel, state: State) -> None:
    for role in range(2):
        index, target = state.exchange.fighters[role], state.exchange.fighters[1 - role]
        weigh_blows(duel.blows[role], state, index, target)
        duel.needed[role] = needed_to_strike(state, index, target)
        for card in range(CARDS):
            duel.cards[role] |= int(may_play(state, role, card)) << card


@kernel
def expected_of_card(duel: Duel, state: State, setup: Setup, role: int, card: int, against: int) -> float:
    """The damage that a card deals against another, leaving out ripostes, Follow-up and who is first."""
    if not is_attack(card):
        return 0.0
    index, target = state.exchange.fighters[role], state.exchange.fighters[1 - role]
    bonus = bonus_dice(state, role, card, against)
    if against != Card.PARRY:
        return mean_damage(duel.blows[role], setup, bonus, WEIGHT[card], duel.needed[role])
    attacker, parrier = state.models[index], state.models[target]
    attack = health(attacker), bonus, combat(attacker)
    parry = health(parrier), bonus_dice(state, 1 - role, against, card), combat(parrier)
    return opposed_chance(setup, attack, parry) * mean_damage(duel.blows[role], setup, 0, WEIGHT[card], 0)


@kernel
def expected_exchange(duel: Duel, state: State, setup: Setup, role: int, card: int) -> tuple[float, float]:
    """Damage dealt and taken, against an opponent who picks evenly, and is Inactive only if it must be."""
    damage, harm, cards = 0.0, 0.0, 0
    for against in range(CARDS - 1, -1, -1):
        if among(duel.cards[1 - role], against) and (against != Card.INACTIVE or cards == 0):
            damage += expected_of_card(duel, state, setup, role, card, against)
            harm += expected_of_card(duel, state, setup, 1 - role, against, card)
            cards += 1
    return damage / cards, harm / cards


@kernel
def expected_in_leaving(state: State, setup: Setup, index: int, kept: int) -> float:
    """The damage that it takes if it disengages from all but the set `kept`."""
    holder = quickest_holder(state, index, kept) if state.models[index].foes else NOBODY
    if holder == NOBODY:
        return 0.0
    damage = 0.0
    for enemy in enemies_of(index):
        if holds(state, enemy, index, kept):
            damage += expected_strike(state, setup, enemy, index, 0, GLANCING)
    return damage * opposed_chance(
        setup, reflex_roll(state.models[holder], 0), reflex_roll(state.models[index], 0)
    )


@kernel
def aim_chance(state: State, setup: Setup, index: int, target: int) -> float:
    return right_chance(setup, gap_between(state.bodies, index, target), math.inf)


@kernel
def expected_shot(state: State, setup: Setup, index: int, target: int, aim: float, shift: int) -> float:
    """The damage to the target, given the chance of the Aim bonus."""
    return expected_hit(state, setup, index, target, aim, shift, needed_to_shoot(state, index, target))


@kernel
def expected_hit(
    state: State, setup: Setup, index: int, target: int, aim: float, shift: int, needed: int
) -> float:
    model, victim, tough = state.models[index], state.models[target], toughness(state, target)
    hits: Any = setup.odds.hits[health(model)]
    needed = max(0, min(needed, HIGHEST))
    damage = 0.0
    for column in range(COLUMNS):
        chance = aim * hits[1, needed, column] + (1 - aim) * hits[0, needed, column]
        damage += chance * min(shot_damage(model, column + shift, tough), life_left(victim))
    if useful_cover(state, setup, index, target) != NOBODY:
        damage *= 1 - at_least(setup, WHITE, 0, COVER_NEEDS[victim.profile.stature])
    return damage


@kernel
def expected_on_bearer(state: State, setup: Setup, order: Command, drops: bool) -> float:
    """The damage of an attack, as a Normal blow if it is no shot, on a bearer that may drop its pebble."""
    index, target = order.actor, order.target
    relief = burden(state.models[target]) * drops
    if order.kind != Order.SHOOT:
        needed = needed_to_strike(state, index, target) + relief
        return expected_blow(state, setup, index, target, int(order.kind == Order.CHARGE), 0, needed)
    aim, shift = aim_chance(state, setup, index, target), point_blank(state, index, target)
    needed = needed_to_shoot(state, index, target) + relief
    return in_range(state, index, target) * expected_hit(state, setup, index, target, aim, shift, needed)


@kernel
def formula_chance(state: State, setup: Setup, index: int, target: int) -> float:
    model = state.models[index]
    needed = mind(state, target) - model.concentration - mastery(model)
    return at_least(setup, health(model), alchemy_dice(model), needed)
