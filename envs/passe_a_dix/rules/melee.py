"""An exchange of secret combat cards."""

import numpy as np

from wargym.envs.core.events import NOBODY, emit
from wargym.envs.core.kernel import kernel
from wargym.envs.passe_a_dix.codes import EventKind, Phase
from wargym.envs.passe_a_dix.rules.blows import GLANCING, land_blow, strike
from wargym.envs.passe_a_dix.rules.models import (
    can_reach,
    combat,
    has,
    health,
    is_alert,
    reflex_roll,
    seat_of,
)
from wargym.envs.passe_a_dix.rules.profile import CARDS, Card, Skill
from wargym.envs.passe_a_dix.rules.rolls import HIGHEST, is_decided, opposed_roll, roll_two, wins
from wargym.envs.passe_a_dix.state import ATTACKER, DEFENDER, State

# By card. What an attack adds to its damage column, it loses in dice on the Reflexes roll.
WEIGHT = np.array([0, 0, -1, 0, 1])
COUNTERS = np.array([NOBODY, NOBODY, Card.NORMAL, Card.BRUTAL, Card.QUICK])
RIPOSTE_LEAD = 3
AVERAGE_TOTAL = 7  # Flawless has anything better rolled again


@kernel
def is_attack(card: int) -> bool:
    return card >= Card.QUICK


@kernel
def begin_exchange(state: State, index: int, target: int, charged: bool, paid: bool) -> None:
    exchange = state.exchange
    exchange.fighters[ATTACKER], exchange.fighters[DEFENDER] = index, target
    exchange.charged, exchange.paid = charged, paid
    state.phase, state.to_move = Phase.ATTACK, seat_of(index)


@kernel
def choosing(state: State) -> int:
    """The role of the fighter whose card is awaited."""
    return ATTACKER if state.phase == Phase.ATTACK else DEFENDER


@kernel
def is_paid(state: State, role: int) -> bool:
    return role == ATTACKER and state.exchange.paid


@kernel
def may_play(state: State, role: int, card: int) -> bool:
    index, other = state.exchange.fighters[role], state.exchange.fighters[1 - role]
    if not 0 <= card < CARDS:
        return False
    if role == ATTACKER and state.exchange.charged:
        return is_attack(card)
    if card == Card.INACTIVE:
        return True
    if not (is_alert(state.models[index]) or is_paid(state, role)):
        return False
    return card == Card.PARRY or (not state.models[index].stumbled and can_reach(state, index, other))


@kernel
def play_card(state: State, card: int) -> None:
    exchange, role = state.exchange, choosing(state)
    exchange.cards[role] = card
    if role == ATTACKER and may_play(state, DEFENDER, Card.PARRY):
        state.phase, state.to_move = Phase.DEFEND, seat_of(exchange.fighters[DEFENDER])
        return
    reveal(state)
    fight(state)
    exchange.cards[:] = Card.INACTIVE
    state.phase = Phase.RESOLVE


@kernel
def reveal(state: State) -> None:
    for role in range(2):
        index, card = state.exchange.fighters[role], state.exchange.cards[role]
        emit(state.log, EventKind.REVEALED, index, NOBODY, card)
        state.models[index].ap -= card != Card.INACTIVE and not is_paid(state, role)


@kernel
def fight(state: State) -> None:
    cards, in_own_go = state.exchange.cards, seat_of(state.exchange.fighters[ATTACKER]) == state.player
    if is_attack(cards[ATTACKER]) and is_attack(cards[DEFENDER]):
        first = ATTACKER if is_quicker(state) else DEFENDER
        attack(state, first)
        attack(state, 1 - first)
    elif is_attack(cards[ATTACKER]) or is_attack(cards[DEFENDER]):
        attack(state, ATTACKER if is_attack(cards[ATTACKER]) else DEFENDER)
    elif cards[ATTACKER] == cards[DEFENDER] == Card.INACTIVE and in_own_go:
        state.activation.active = 0


@kernel
def is_quicker(state: State) -> bool:
    """Whether the attacker strikes first in a duel."""
    fighters, cards = state.exchange.fighters, state.exchange.cards
    attacker = reflex_roll(state.models[fighters[ATTACKER]], -WEIGHT[cards[ATTACKER]])
    defender = reflex_roll(state.models[fighters[DEFENDER]], -WEIGHT[cards[DEFENDER]])
    return opposed_roll(state.dice, attacker, defender)


@kernel
def bonus_dice(state: State, role: int, card: int, against: int) -> int:
    """On the Combat roll: for countering the other card, for charging, and for being Expert."""
    counters = card == Card.PARRY or COUNTERS[card] == against
    expert = state.models[state.exchange.fighters[role]].profile.expert == card
    return int(counters) + int(role == ATTACKER and state.exchange.charged) + int(expert)


@kernel
def attack(state: State, role: int) -> None:
    index, target = state.exchange.fighters[role], state.exchange.fighters[1 - role]
    card, against = state.exchange.cards[role], state.exchange.cards[1 - role]
    if against == Card.PARRY:
        hit = beat_parry(state, role)
    else:
        hit = strike(state, index, target, bonus_dice(state, role, card, against), WEIGHT[card])
    if hit and has(state.models[index], Skill.FOLLOW_UP):
        strike(state, index, target, 0, GLANCING)


@kernel
def beat_parry(state: State, role: int) -> bool:
    """An opposed Combat roll, in which Defence plays no part. Returns whether the attack hit."""
    index, target = state.exchange.fighters[role], state.exchange.fighters[1 - role]
    attacker, parrier, card = state.models[index], state.models[target], state.exchange.cards[role]
    attack_dice = bonus_dice(state, role, card, Card.PARRY)
    parry_dice = bonus_dice(state, 1 - role, Card.PARRY, card)
    edge = combat(attacker) - combat(parrier)
    while True:
        total, column = roll_two(state.dice, health(attacker), attack_dice, HIGHEST)
        if has(parrier, Skill.FLAWLESS) and total > AVERAGE_TOTAL:
            total, column = roll_two(state.dice, health(attacker), attack_dice, HIGHEST)
        lead = total + edge - roll_two(state.dice, health(parrier), parry_dice, HIGHEST)[0]
        if is_decided(lead, edge):
            break
    if wins(lead, edge):
        land_blow(state, index, target, column + WEIGHT[card])
        return True
    emit(state.log, EventKind.PARRIED, target, index, 0)
    if -lead >= RIPOSTE_LEAD and can_reach(state, target, index):
        strike(state, target, index, 0, 0)
    return False
