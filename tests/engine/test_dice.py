import numpy as np
import pytest
from scipy import stats

import wargym
from examples.hill import Order
from wargym.envs.core import dice
from wargym.envs.core.events import ROLLED
from wargym.envs.core.table import MoreDiceError, RefusedError


def many(draw, *args):
    own = dice.Dice.blank()
    return np.array([draw(own, *args) for _ in range(6000)])


def test_the_stream_is_splitmix64():
    # The first output of the reference generator from state 0.
    assert dice.uniform(dice.Dice.blank()) == (0xE220A8397B1DCDAF >> 11) / 2**53


@pytest.mark.parametrize(("draw", "sides"), [(dice.d6, 6), (dice.d3, 3)])
def test_dice_are_fair(draw, sides):
    faces, counts = np.unique(many(draw), return_counts=True)
    assert faces.tolist() == list(range(1, sides + 1))
    assert stats.chisquare(counts).pvalue > 0.01


def test_errors_of_judgement_are_normal():
    assert stats.kstest(many(dice.normal), "norm").pvalue > 0.01


@pytest.fixture
def volley():
    """Both sides are about to fire, which takes two dice."""
    table = wargym.make_table("hill")
    table.play(wargym.make_command(Order.FIRE, 0))
    return table, wargym.make_command(Order.FIRE, 0)


def test_given_rolls_are_used_in_order_and_told(volley):
    table, command = volley
    events = table.play(command, dice=[6, 5])
    assert [event.value for event in events if event.kind == ROLLED] == [6, 5]
    assert table.state.sides.strength[0, :, 0].tolist() == [2, 1]


@pytest.mark.parametrize(
    ("rolls", "error", "words"),
    [
        ([6], MoreDiceError, "need a D6 next"),
        ([6, 6, 6], wargym.InputError, "need only 2"),
        ([6, 7], wargym.InputError, "roll 2 is a D6, which cannot show 7"),
        ([0, 1], wargym.InputError, "whole number"),
        ([1.5, 1], wargym.InputError, "whole number"),
    ],
)
def test_wrong_rolls_are_refused_and_change_nothing(volley, rolls, error, words):
    table, command = volley
    before = table.copy()
    with pytest.raises(error, match=words):
        table.play(command, dice=rolls)
    assert np.array_equal(table.state, before.state)
    assert np.array_equal(table.observation, before.observation)


def test_a_refused_command_says_why():
    with pytest.raises(RefusedError, match="not among the legal actions"):
        wargym.make_table("hill").play(wargym.make_command(Order.MARCH, 9))
