"""The dice against the exact tables of the core rules, which come from counting every outcome."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from tests.cqb.rules.sandbox import TROOPER, model
from wargym.envs.core.dice import Dice, GivenRolls
from wargym.envs.cqb.codes import Order
from wargym.envs.cqb.odds import Forecast, forecast
from wargym.envs.cqb.rules.injury import injury_table
from wargym.envs.cqb.rules.rolls import chance_of_total, roll_and_keep

# By net DICE: failures, successes with criticals, and criticals.
SUCCESS_ROLLS = {
    -3: (7043, 733, 1),
    -2: (1071, 225, 1),
    -1: (147, 69, 1),
    0: (15, 21, 1),
    1: (42, 174, 16),
    2: (117, 1179, 171),
    3: (328, 7448, 1526),
}
# By dice kept and net INJURY DICE, at modifiers 0 to -3: no effect, minor, Down and Out of Action.
INJURY_ROLLS = {
    (2, -3): "0/7043/616/117 1526/5922/291/37 3371/4288/111/6 5067/2672/36/1",
    (2, -2): "0/1071/173/52 171/1008/97/20 415/829/47/5 676/600/19/1",
    (2, -1): "0/147/46/23 16/158/31/11 43/150/19/4 77/128/10/1",
    (2, 0): "0/15/11/10 1/20/9/6 3/23/7/3 6/24/5/1",
    (2, 1): "0/42/61/113 1/68/70/77 4/99/70/43 11/128/61/16",
    (2, 2): "0/117/279/900 1/224/395/676 5/391/485/415 20/600/505/171",
    (2, 3): "0/328/1181/6267 1/732/1976/5067 6/1503/2896/3371 37/2672/3541/1526",
    (3, -1): "0/300/332/664 0/460/339/497 21/611/315/349 75/724/270/227",
    (3, 0): "0/20/36/160 0/35/46/135 1/55/52/108 4/77/54/81",
    (3, 1): "0/36/100/1160 0/74/153/1069 1/135/213/947 5/222/270/799",
    (3, 2): "0/62/260/7454 0/152/466/7158 1/321/766/6688 6/612/1135/6023",
}


def every_total(keep, net):
    """What the rules' own roll makes of each way that the dice can fall."""
    given, dice, count = GivenRolls.zeros(1), Dice.blank(), keep + abs(net)
    dice.given, given["count"] = given.ctypes.data, count
    used, faces, totals = given["used"], given["faces"][0], []
    for throw in product(range(1, 7), repeat=count):
        used[0], faces[:count] = 0, throw
        totals.append(roll_and_keep(dice, keep, net))
    return np.array(totals)


@pytest.mark.parametrize(("net", "counts"), SUCCESS_ROLLS.items())
def test_success_rolls(net, counts):
    totals = every_total(2, net)
    assert ((totals < 7).sum(), (totals >= 7).sum(), (totals == 12).sum()) == counts
    assert [chance_of_total(least, 2, net, False) * len(totals) for least in (7, 12)] == pytest.approx(
        counts[1:]
    )


@pytest.mark.parametrize(("keep", "net"), INJURY_ROLLS)
def test_injury_rolls_and_bloodbaths(keep, net):
    totals, results = every_total(keep, net), np.array([injury_table(total) for total in range(-3, 19)])
    for armour, cell in enumerate(INJURY_ROLLS[keep, net].split()):
        counts = [int(count) for count in cell.split("/")]
        assert np.bincount(results[totals - armour + 3], minlength=4).tolist() == counts
        assert chance_of_total(9 + armour, keep, net, False) * len(totals) == pytest.approx(counts[3])


def test_a_summed_die_is_not_a_bloodbath():
    at_least = [chance_of_total(total, 2, -1, True) * 1296 for total in (2, 7, 9)]
    assert at_least == pytest.approx([1296, 321 + 726, 726])


@pytest.mark.parametrize(
    ("attacker", "target", "chance"),
    [
        (model("Yeoman", "Trench Club"), TROOPER, Fraction(1313, 7776)),
        (model("Yeoman", "Trench Knife"), TROOPER, Fraction(4193, 46656)),
        (model("Yeoman", "Trench Knife"), model("Fly Thrall"), Fraction(13553, 279936)),
        (model("Shock Trooper", "Trench Club"), model("Yeoman", "Standard Armour"), Fraction(865, 5832)),
        (model("Yeoman", "Sword/Axe"), TROOPER, Fraction(25, 144)),
        (
            model("Shock Trooper", "Great Sword/Axe"),
            model("Anointed Heavy Infantry"),
            Fraction(37315, 209952),
        ),
    ],
)
def test_the_odds_told_of_a_whole_attack(duel, attacker, target, chance):
    game, told = duel(attacker, target, 0), Forecast.blank()
    forecast(
        told, game.state, game.table.setup, game.command(Order.FIGHT, "A", "T", attacker.entry["kit"][0])
    )
    assert told.kill == pytest.approx(float(chance))


@pytest.mark.parametrize(
    ("unit", "gap", "words"),
    [
        ("Yeoman", 8, "needs any roll"),
        ("Yeoman", 10, "needs 3+ (67%)"),
        ("Yeoman", 11.99, "needs 5+ (33%)"),
        ("Grail Thrall", 8, "needs 2+ (83%)"),
    ],
)
def test_a_charge_is_told_as_an_order_with_its_odds(duel, unit, gap, words):
    game = duel(model(unit), TROOPER, gap)
    assert words in game.table.describe(game.command(Order.CHARGE, "A", "T"))
