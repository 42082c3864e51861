"""Positions for tests of the rules. A white die shows 1 axe, 2 sword, 3 sword, 4 axe, 5 sword, 6 mace."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from wargym.envs.core.menu import make_command
from wargym.envs.core.table import Table
from wargym.envs.passe_a_dix.codes import Order, Phase
from wargym.envs.passe_a_dix.game import GAME
from wargym.envs.passe_a_dix.rules.profile import MAX_BAND

# Red has "avalon-alchemy" and blue "triad-alchemy", unless a test says otherwise.
GARLAN, KNIGHT, PRIEST, CROSSBOW, CROSSBOW_2, RECRUIT, RECRUIT_2 = range(7)
LEE, ALCHEMIST, GUARD, GUARD_2, ARCHER, ARCHER_2, SPEARMAN = range(10, 17)
PASS = make_command(Order.PASS)

# One piece covers x 19 to 21 and y 6 to 8. The others are out of the way.
MAP = """
name = "Test"
terrain = [
    {{ kind = "{kind}", x = 20, y = 7, width = 2, depth = 2 }},
    {{ kind = "marsh", x = 0.5, y = 0.5, width = 1, depth = 1 }},
    {{ kind = "marsh", x = 23.5, y = 0.5, width = 1, depth = 1 }},
    {{ kind = "marsh", x = 0.5, y = 23.5, width = 1, depth = 1 }},
    {{ kind = "marsh", x = 12, y = 23.5, width = 1, depth = 1 }},
    {{ kind = "marsh", x = 23.5, y = 23.5, width = 1, depth = 1 }},
]
tokens = [
    {{ side = "red", x = 19, y = 7 }},
    {{ side = "red", x = 1, y = 0.5 }},
    {{ side = "red", x = 1, y = 23.5 }},
    {{ side = "blue", x = 23, y = 0.5 }},
    {{ side = "blue", x = 12, y = 23 }},
    {{ side = "blue", x = 23, y = 23.5 }},
]
"""
_FOLDER = TemporaryDirectory()


@cache
def map_with(kind):
    path = Path(_FOLDER.name, f"{kind}.toml")
    path.write_text(MAP.format(kind=kind))
    return str(path)


def new_table(terrain="house", seed=0, **config):
    return Table(
        GAME, {"red": "avalon-alchemy", "blue": "triad-alchemy", "map": map_with(terrain), **config}, seed
    )


def stage(spots, table=None, **options):
    """Red's go in turn 1, with only these models on the table."""
    table = table or new_table(**options)
    state = table.position
    state.undeployed, state.turn, state.bodies.count = 0, 1, max(state.bodies.count, 2 * MAX_BAND)
    for index, (x, y) in spots.items():
        state.bodies.x[index], state.bodies.y[index], state.bodies.on_table[index] = x, y, True
        model = state.models[index]
        model.ap, model.height = model.profile.ap, model.profile.stature
    give_go(table, 0)
    return table


def give_go(table, seat):
    table.position.phase, table.position.player, table.position.to_move = Phase.ACTIVATE, seat, seat
    table.refresh()


def model(table, index):
    return table.position.models[index]


def spot(table, index):
    bodies = table.position.bodies
    return pytest.approx((float(bodies.x[index]), float(bodies.y[index])), abs=0.03)


def hand_pebble(table, index, number=0):
    model(table, index).pebble, table.position.pebbles[number].bearer = number, index


def lock(table, index, other):
    """Put two models in combat."""
    model(table, index).foes |= 1 << other
    model(table, other).foes |= 1 << index


def activate(table, index):
    give_go(table, index // MAX_BAND)
    table.play(make_command(Order.ACTIVATE, index), [])


def order(table, kind, actor, target=-1, dice=(), **details):
    """Declare an action, and stop any other model of the card, so that it is carried out."""
    command = make_command(kind, actor, target, **details)
    if table.position.phase != Phase.DECLARE or table.position.activation.undeclared == 1 << actor:
        return table.play(command, list(dice))
    table.play(command, [])
    return table.play(PASS, list(dice))


def refusal(table, kind, actor, target=-1, **details):
    return table.refusal(make_command(kind, actor, target, **details))


def card(choice):
    return make_command(Order.PLAY_CARD, option=choice)


def play_cards(table, attack, defence=None, dice=()):
    """`defence` is left out where the defender has no choice to make."""
    if defence is None:
        return table.play(card(attack), list(dice))
    table.play(card(attack), [])
    return table.play(card(defence), list(dice))


def melee(attacker, defender, *, alert=True, gap=0.0, **options):
    """The attacker has been activated, in combat with the defender."""
    table = stage({attacker: (8, 6), defender: (9 + gap, 6)}, **options)
    lock(table, attacker, defender)
    model(table, defender).ap *= alert
    activate(table, attacker)
    return table


def exchange(table, attacker, defender, attack, defence=None, dice=()):
    order(table, Order.FIGHT, attacker, defender)
    return play_cards(table, attack, defence, dice)


def damage(table, *indices):
    return [int(model(table, index).damage) for index in indices]


def end_turn(table, dice=None):
    give_go(table, 0)
    table.play(PASS, [])
    return table.play(PASS, dice)


def happened(events, kind):
    return [event for event in events if event.kind == kind]
