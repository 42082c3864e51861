"""The scripted players. Both give each action a merit, in points of score, and take the best."""

import math

from wargym.envs.core.dice import Dice, uniform
from wargym.envs.core.kernel import kernel
from wargym.envs.core.menu import Command, Menu
from wargym.envs.passe_a_dix.codes import Phase
from wargym.envs.passe_a_dix.deeds import ATTACKS, STOP, THROWS
from wargym.envs.passe_a_dix.destinations import PAST_PEBBLE, POST
from wargym.envs.passe_a_dix.features import AP, DAMAGE, POINTS, Features
from wargym.envs.passe_a_dix.field import TABLE
from wargym.envs.passe_a_dix.models import friends_of, is_present
from wargym.envs.passe_a_dix.state import Match, Setup

TIE_BREAK = 0.01


@kernel
def greedy(state: Match, setup: Setup, menu: Menu[Features], dice: Dice) -> int:
    """The best immediate gain: points, pebbles and damage, and failing those a better place for them."""
    choice, best = 0, -math.inf
    for action in range(len(menu.legal)):
        if menu.legal[action]:
            row = menu.features[action]
            gain = POINTS * row.points + 5 * row.takes_pebble + DAMAGE * (row.damage - row.harm / 2)
            place = row.prospect_gain + (1 - row.bears) * max(row.to_pebble, row.to_bearer / 2)
            merit = gain + place + 0.1 * row.activate + TIE_BREAK * uniform(dice)
            if merit > best:
                choice, best = action, merit
    return choice


@kernel
def scripted(state: Match, setup: Setup, menu: Menu[Features], dice: Dice) -> int:
    """Race for the pebbles, spread across the midline, throw when it pays, and spoil the enemy's throws."""
    choice, best, throw = 0, -math.inf, best_throw(menu)
    for action in range(len(menu.legal)):
        if menu.legal[action]:
            row = menu.features[action]
            if state.phase == Phase.DECLARE:
                merit = action_merit(row, menu.features[STOP], action, throw)
            elif state.phase == Phase.ACTIVATE:
                merit = activation_merit(row)
            elif state.phase == Phase.DEPLOY:
                merit = lane_merit(state, row, menu.commands[action], dice)
            elif state.phase in (Phase.ATTACK, Phase.DEFEND):
                merit = card_merit(row) - 0.3 * math.log(-math.log(uniform(dice) + 1e-12))
            else:
                merit = answer_merit(row, menu.features[0])
            merit += TIE_BREAK * uniform(dice)
            if merit > best:
                choice, best = action, merit
    return choice


@kernel
def throw_merit(row: Features) -> float:
    return POINTS * row.points + 4.6 * row.takes_pebble - -0.7


@kernel
def best_throw(menu: Menu[Features]) -> float:
    best = 0.0
    for action in range(THROWS, ATTACKS):
        best = max(best, throw_merit(menu.features[action]))
    return best


@kernel
def action_merit(row: Features, here: Features, action: int, throw: float) -> float:
    if row.idle:
        return 0.0
    if row.throw:
        return throw_merit(row) if row.throw > 0 else -math.inf
    merit = POINTS * row.prospect_gain * (1.4 if row.bears else 1.2) - 0.3 * DAMAGE * row.harm
    merit -= AP * row.cost * 0.5
    if row.ap_left > 0:
        merit += throw
    elif not row.bears:
        merit -= 0.6 * (row.prospect > 0) + 0.7 * (row.threat > 0)
    if row.move:
        return merit + move_merit(row, here, action)
    if row.alchemy:
        return merit + row.alchemy * (1.3 + POINTS * row.stake * row.chance * row.weight * 0.6)
    merit += DAMAGE * row.damage * (3.4 + 1.9 * row.target_bears + 1.2 * row.stake)
    if row.halts > here.halts:
        merit += row.chance * (1.4 * row.target_bears + 0.6 * POINTS * row.stake)
    return merit + 2.4 * row.activate * (1 + row.target_bears)


@kernel
def move_merit(row: Features, here: Features, action: int) -> float:
    if row.bears:
        return 1.6 * (here.threat - row.threat) - 0.7 * row.halts
    merit = row.takes_pebble * (-8.9 + 1.2 * AP * row.ap_left) - 0.9 * row.halts
    if not row.takes_pebble:
        merit += TABLE * 0.0 * (row.to_pebble**2 - here.to_pebble**2)
    merit += TABLE * 0.2 * (row.to_bearer**2 - here.to_bearer**2)
    merit += 1.5 * (action in (POST, POST + 1)) + -1.4 * (row.forward - here.forward)
    return merit + 1.0 * row.alchemy + 0.1 * (action in (PAST_PEBBLE, PAST_PEBBLE + 1))


@kernel
def activation_merit(row: Features) -> float:
    if row.idle:
        return 0.0
    points = POINTS * row.points
    if row.cost:
        return points - 2.2 + 4.8 * (row.takes_pebble + row.target_bears)
    merit = 100 + 11.3 * row.takes_pebble + 0.9 * AP * row.ap_left + 2.9 * row.takes_pebble * row.to_pebble
    if row.bears:
        return merit + 2.0 * points + 4.5 * (row.threat > 0) - -0.4 + 1.2 * row.melee
    return merit + 3.1 * row.target_bears + 0.7 * POINTS * row.stake + 2.9 * row.shoot + -2.6 * row.melee


@kernel
def lane_merit(state: Match, row: Features, command: Command, dice: Dice) -> float:
    room = TABLE / 4
    for friend in friends_of(command.actor):
        if is_present(state, friend):
            room = min(room, abs(state.bodies.x[friend] - command.points[0, 0]))
    return 14.1 * row.takes_pebble + 1.3 * room + 0.5 * TABLE * row.to_pebble + 2.6 * abs(row.across)


@kernel
def card_merit(row: Features) -> float:
    dealt, taken = row.damage * (1 + 0.8 * row.target_bears), row.harm * (1 + 0.4 * row.bears)
    return DAMAGE * (dealt - taken) - AP * row.cost * (0.2 + 0.8 * row.bears) + 0.1 * row.chance


@kernel
def answer_merit(row: Features, decline: Features) -> float:
    """Of going first, and of a reaction, a landing, a catch or an upgrade."""
    merit = POINTS * row.points + 7.1 * row.takes_pebble + 0.9 * row.activate + 2.9 * row.to_pebble
    merit += DAMAGE * (row.damage - row.harm / 2) - AP * row.cost * 0.9
    return merit + row.alchemy * (row.target_bears + row.stake + row.melee - 0.1)
