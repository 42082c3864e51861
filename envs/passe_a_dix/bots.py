"""The scripted players. They give each action a merit, in points of score, and take the best."""

import math

from wargym.envs.core.dice import Dice, uniform
from wargym.envs.core.kernel import kernel
from wargym.envs.core.menu import Command, Menu, best_by
from wargym.envs.passe_a_dix.codes import Order, Phase
from wargym.envs.passe_a_dix.menu.declarations import ATTACKS, STOP, THROWS
from wargym.envs.passe_a_dix.menu.destinations import HUNT, MARK, PAST_PEBBLE, POST, SCREEN
from wargym.envs.passe_a_dix.menu.features import AP, DAMAGE, LIFE, POINTS, Features
from wargym.envs.passe_a_dix.rules.activation import current_order
from wargym.envs.passe_a_dix.rules.field import MIDLINE, TABLE, ZONE, as_seen_by
from wargym.envs.passe_a_dix.rules.models import band_of, friends_of, is_present, survivors
from wargym.envs.passe_a_dix.rules.terrain import SOLID
from wargym.envs.passe_a_dix.rules.turns import FEWEST_MODELS
from wargym.envs.passe_a_dix.state import Setup, State

TIE_BREAK = 0.01
URGENT = 100.0  # outweighs all else
PASS = 0  # the action, when a card is to be activated
SCOUTS = 2  # how many models `scripted` wants in the enemy's half
ZONE_EDGE = (ZONE + 0.5) / MIDLINE - 1  # as the feature `forward`

# What things are worth to `scripted`, in points. First, pebbles and places to throw them from and to.
PEBBLE = 5.0
LOST_PEBBLE = 4.0
WASTED_THROW = 0.5  # it throws only for more than this
PICK_AND_THROW = 0.6  # for each point of a throw that it has the AP to make at once
BREAK_AND_THROW = 0.3  # likewise, on leaving combat
THROWING_SPOT = 2.7  # for each point that a move adds to a bearer's best throw
CATCHING_SPOT = 0.3  # or to a friend's
PEBBLE_PULL = 1.5
RISKY_PEBBLE = 6.0  # less, where three enemies could come and charge
SHOOTER_WITH_PEBBLE = 3.5  # less, for a model that then cannot shoot
FAR_SIDE = 0.5  # of a pebble on the midline, from where it can be thrown back
SCOUTING = 1.0
LEAVING_ZONE = 2.7
SCREENING = 1.0
BEARER_SAFETY = 2.6  # for three chargers fewer

# Action points.
AN_AP = 1.2
HALTING = 2.7
AP_TO_CATCH = 2.6
AP_TO_INTERCEPT = 1.6  # against a throw of 15
AP_TO_DEFEND = 0.3

# Spoiling the enemy's throws.
A_WOUND = 2.7
WOUND_TO_BEARER = 1.8  # on top of that
WOUND_TO_THROW = 0.8  # likewise, to either end of a throw of 15
WOUND_TO_FRAIL = 5.5  # likewise, to a model that is about to change colour
WOUND_TO_MIGHTY = 3.5  # likewise, to a hero
FINISHING = 9.5  # for all the life that a model has left
FREE_BLOW = 1.0  # at a model with no AP to answer
OWN_WOUND = 0.3
TYING_BEARER = 2.9
TYING_THROW = 7.5
HUNTING = 3.0
CLOSING_IN = 4.0  # to where it could charge with its next AP, the more for a good fighter
EXPOSURE = 6.0  # to three enemies that could come and charge it
MARKING = 2.2
CASTING = 4.0
HARVESTING = 1.2

# Which card to activate first.
FIRST_TO_THROW = 2.0  # for each point
FIRST_TO_FETCH = 3.0
FIRST_WITH_AP = 0.4
FIRST_TO_SPOIL = 14.0
FIRST_TO_SHOOT = 5.0
FIRST_TO_FIGHT = 1.5
FIRST_TO_CHARGE = 15.0
FIRST_TO_FLEE = 14.5
BEARER_WAITS = 1.2  # for its catchers to take their places
CATCHER_WAITS = 6.5
REACTIVATING = 1.4

# Deployment.
FIRST_IN_LINE = 7.0
ELBOW_ROOM = 3.0  # for each inch
FLANK = 2.0

# Combat cards and reactions, in wounds.
BLUFF = 0.15  # the scale of the noise that keeps its cards from being guessed
AP_IN_MELEE = 0.2
BEARERS_AP = 0.3
AP_TO_REACT = 0.3


@kernel
def greedy_merit(state: State, setup: Setup, menu: Menu[Features], action: int, dice: Dice) -> float:
    """The best immediate gain: points, pebbles and damage, and failing those a better place for them."""
    row = menu.features[action]
    gain = POINTS * row.points + 5 * row.takes_pebble + DAMAGE * (row.damage - row.harm / 2)
    place = row.prospect_gain + (1 - row.bears) * max(row.to_pebble, row.to_bearer / 2)
    return gain + place + 0.1 * row.activate + TIE_BREAK * uniform(dice)


@kernel
def scripted_merit(state: State, setup: Setup, menu: Menu[Features], action: int, dice: Dice) -> float:
    """Race for the pebbles, spread across the midline, throw when it pays, and spoil the enemy's throws."""
    row = menu.features[action]
    if state.phase == Phase.DECLARE:
        merit = action_merit(state, setup, menu, action)
    elif state.phase == Phase.ACTIVATE:
        merit = activation_merit(row)
    elif state.phase == Phase.DEPLOY:
        merit = lane_merit(state, row, menu.commands[action])
    elif state.phase in (Phase.ATTACK, Phase.DEFEND):
        merit = card_merit(state, row) - BLUFF * math.log(-math.log(uniform(dice) + 1e-12))
    elif state.phase == Phase.DROP:
        merit = drop_merit(state, row)
    elif state.phase >= Phase.CHOOSE_SIDE:
        merit = set_up_merit(row, menu.commands[action])
    else:
        merit = answer_merit(state, row)
    return merit + TIE_BREAK * uniform(dice)


greedy, scripted = best_by(greedy_merit), best_by(scripted_merit)


@kernel
def impatient(state: State, setup: Setup, menu: Menu[Features], dice: Dice) -> int:
    """`scripted`, but it ends the turn on an opponent that has passed with models still to activate."""
    could_end = state.phase == Phase.ACTIVATE and state.passes > 0 and not can_score(menu)
    if could_end and waiting_ap(state, 1 - state.player) > waiting_ap(state, state.player) * uniform(dice):
        return PASS
    return scripted(state, setup, menu, dice)


@kernel
def can_score(menu: Menu[Features]) -> bool:
    points = 0.0
    for action in range(len(menu.legal)):
        points = max(points, menu.features[action].points)
    return points > 0


@kernel
def waiting_ap(state: State, seat: int) -> int:
    ap = 0
    for index in band_of(seat):
        ap += state.models[index].ap * (is_present(state, index) and not state.models[index].activated)
    return ap


@kernel
def throw_merit(row: Features) -> float:
    return POINTS * row.points * (1 + row.wins) + LOST_PEBBLE * row.takes_pebble - WASTED_THROW


@kernel
def best_throw(menu: Menu[Features]) -> float:
    best = 0.0
    for action in range(THROWS, ATTACKS):
        best = max(best, throw_merit(menu.features[action]))
    return best


@kernel
def action_merit(state: State, setup: Setup, menu: Menu[Features], action: int) -> float:
    """Beyond that of stopping. What leaves a bearer an AP keeps its best throw in hand."""
    row, here = menu.features[action], menu.features[STOP]
    if row.idle:
        return 0.0
    if row.throw:
        return throw_merit(row) if row.throw > 0 else -math.inf
    if row.activate:
        return URGENT + POINTS * row.points + row.melee + row.shoot  # standing up, or Authority
    merit = POINTS * row.prospect_gain * (THROWING_SPOT if row.bears else CATCHING_SPOT)
    merit += reserve_merit(row) - reserve_merit(here) - AN_AP * AP * row.cost - OWN_WOUND * DAMAGE * row.harm
    if here.bears and row.ap_left > 0 and not row.melee:
        merit += best_throw(menu)
    if row.move and row.bears:
        return merit + carrying_merit(row, here, state.models[menu.commands[action].actor].foes != 0)
    if row.move:
        return merit + move_merit(row, here) + goal_merit(state, setup, row, here, action)
    if row.alchemy:
        return merit + CASTING * row.alchemy * (1 + row.chance * (row.stake + row.target_bears))
    return -URGENT if spares_enemy(state, setup) else merit + attack_merit(row, here)


@kernel
def spares_enemy(state: State, setup: Setup) -> bool:
    """Where one more kill would draw the game, the stronger side holds off and plays for the points."""
    own, others = survivors(state, state.to_move), survivors(state, 1 - state.to_move)
    return not setup.break_draws and others <= FEWEST_MODELS < own


@kernel
def reserve_merit(row: Features) -> float:
    """Of having an AP left there: to catch a friend's stray, to intercept, or to answer a charge."""
    if row.ap_left == 0:
        return 0.0
    catching = AP_TO_CATCH * row.prospect * (1 - row.bears) + AP_TO_INTERCEPT * row.intercepts
    return AP_TO_DEFEND * (row.danger > 0 and row.threat > 0) + (1 - row.halts) * catching


@kernel
def carrying_merit(row: Features, here: Features, fighting: bool) -> float:
    freed = BREAK_AND_THROW * POINTS * row.prospect * (fighting and row.ap_left > 0)
    return freed + BEARER_SAFETY * (here.threat - row.threat) - HALTING * row.halts


@kernel
def move_merit(row: Features, here: Features) -> float:
    merit = (
        LEAVING_ZONE * (int(here.forward < ZONE_EDGE) - int(row.forward < ZONE_EDGE)) - HALTING * row.halts
    )
    merit -= EXPOSURE * (row.danger - here.danger) / (1 + AP * row.ap_left)
    if row.threat > here.threat and row.ap_left > 0 and not row.halts:
        merit += CLOSING_IN * row.combat * (1 + AP * row.ap_left)
    if row.takes_pebble:
        merit -= SHOOTER_WITH_PEBBLE * row.armed + RISKY_PEBBLE * row.danger
        return merit + PEBBLE + PICK_AND_THROW * POINTS * row.prospect * (row.ap_left > 0)
    return merit + PEBBLE_PULL * (row.to_pebble**2 - here.to_pebble**2)


@kernel
def goal_merit(state: State, setup: Setup, row: Features, here: Features, action: int) -> float:
    """Of the goal that a move makes for."""
    if action in (PAST_PEBBLE, PAST_PEBBLE + 1):
        return FAR_SIDE * (row.ap_left > 0)
    if action in (POST, POST + 1):
        ahead = row.forward > here.forward or not setup.v1  # v0's posts are all in the enemy's half
        return SCOUTING * (ahead and here.forward < 0 and models_across(state, state.to_move) < SCOUTS)
    if action in (HUNT, HUNT + 1):
        return HUNTING * row.target_bears
    if action in (MARK, MARK + 1):
        return MARKING * row.stake
    if action in (SCREEN, SCREEN + 1):
        return SCREENING * (row.danger > 0)
    return HARVESTING * row.alchemy


@kernel
def models_across(state: State, seat: int) -> int:
    count = 0
    for index in band_of(seat):
        count += is_present(state, index) and as_seen_by(seat, state.bodies.y[index]) > MIDLINE
    return count


@kernel
def attack_merit(row: Features, here: Features) -> float:
    """A charge also ties its target up: no model in combat can throw or be thrown to."""
    wound = A_WOUND + WOUND_TO_BEARER * row.target_bears + WOUND_TO_THROW * row.stake
    merit = (
        DAMAGE
        * row.damage
        * (wound + WOUND_TO_FRAIL * row.target_frailty + WOUND_TO_MIGHTY * row.target_might)
    )
    merit += FINISHING * DAMAGE * row.damage / (LIFE * row.target_life) + FREE_BLOW * (
        row.melee and row.target_ap == 0
    )
    if row.halts > here.halts:
        merit += row.chance * (TYING_BEARER * row.target_bears + TYING_THROW * row.stake)
    return merit


@kernel
def activation_merit(row: Features) -> float:
    """Every card is activated before it passes. A model is reactivated only to throw, fetch or spoil."""
    if row.idle:
        return 0.0
    throwing = FIRST_TO_THROW * POINTS * row.points
    merit = FIRST_TO_FETCH * row.takes_pebble * row.to_pebble + FIRST_TO_SPOIL * (
        row.stake + row.target_bears / 2
    )
    if row.cost:
        return throwing + merit + FIRST_TO_FIGHT * row.melee - REACTIVATING
    merit += FIRST_TO_CHARGE * row.combat * (row.threat > 0 and not row.melee)
    merit += URGENT + FIRST_WITH_AP * AP * row.ap_left + FIRST_TO_FIGHT * row.melee
    if row.bears:
        return merit + throwing + FIRST_TO_FLEE * (row.danger > 0) - BEARER_WAITS
    return merit + FIRST_TO_SHOOT * row.shoot - CATCHER_WAITS * row.prospect


@kernel
def lane_merit(state: State, row: Features, command: Command) -> float:
    room = TABLE / 4
    for friend in friends_of(command.actor):
        if is_present(state, friend):
            room = min(room, abs(state.bodies.x[friend] - command.points[0, 0]))
    fetching = FIRST_IN_LINE * row.takes_pebble + TABLE * row.to_pebble
    return fetching + ELBOW_ROOM * room + FLANK * abs(row.across)


@kernel
def set_up_merit(row: Features, command: Command) -> float:
    """The side that is nearer the pebbles, obstacles in the enemy's way to them, and tokens near home."""
    if command.kind == Order.LAY_TERRAIN:
        return row.to_pebble * (SOLID[command.option] == (row.forward > 0)) + row.forward
    return TABLE * row.to_pebble - row.forward


@kernel
def drop_merit(state: State, row: Features) -> float:
    """In combat a bearer cannot throw and fights worse, so it drops, where a friend may be first."""
    if row.idle:
        return URGENT if current_order(state).kind == Order.SHOOT else -URGENT
    return LOST_PEBBLE * row.takes_pebble


@kernel
def card_merit(state: State, row: Features) -> float:
    """It never starts an exchange only to stand idle."""
    if row.idle and state.phase == Phase.ATTACK:
        return -URGENT
    dealt = row.damage * (1 + row.target_bears / 2)
    return DAMAGE * (dealt - row.harm) - AP * row.cost * (AP_IN_MELEE + BEARERS_AP * row.bears)


@kernel
def answer_merit(state: State, row: Features) -> float:
    """Of going first, and of a reaction, a landing, a catch or an upgrade."""
    merit = POINTS * row.points + LOST_PEBBLE * row.takes_pebble + row.activate
    merit += row.to_pebble if state.phase == Phase.PLACE else 0.0
    merit += DAMAGE * (row.damage - row.harm / 2) - AP_TO_REACT * AP * row.cost
    return merit + row.alchemy * (row.target_bears + row.stake + row.melee - 2 * TIE_BREAK)
