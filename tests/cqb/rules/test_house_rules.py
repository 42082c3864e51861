"""The numbers that a club may change."""

import pytest

import wargym
from tests.cqb.rules.sandbox import TROOPER, model
from wargym.envs.core.errors import InputError
from wargym.envs.cqb.codes import Order, Refusal
from wargym.envs.cqb.game import GAME
from wargym.envs.cqb.observation import View
from wargym.envs.cqb.state import HORDE, Phase


@pytest.mark.parametrize(("turns", "turn", "over"), [(2, 2, True), (6, 4, False), (6, 6, True)])
def test_the_game_ends_with_its_last_turn(play, turns, turn, over):
    game = play({}, turns=turns, tokens=0)
    game.editor.new_turn(turn)
    game.end_turn()
    assert game.table.over == over


@pytest.mark.slow
def test_a_fifth_turn_shows_as_the_fourth(play):
    game, view = play({}, turns=6), View.blank()
    game.editor.new_turn(5)
    GAME.observe(game.state, game.table.setup, 1, view)
    assert list(view.turn) == [0, 0, 0, 1]


@pytest.mark.parametrize(("needed", "out", "won"), [(1, 0, True), (2, 0, False), (2, 1, True)])
def test_allies_win_with_as_many_relics_as_were_agreed(play, needed, out, won):
    game = play({"A": model("Yeoman", at=(26, 33), relic=True)}, relics_to_win=needed)
    game.state.forces[1].relics_out = out
    game.activate("A")
    game.do(Order.LEAVE, "A", 0)
    assert (game.state.outcome[1] == 1) == won


@pytest.mark.parametrize(("steal_on", "face", "seat"), [(2, 2, HORDE), (2, 1, 1), (7, 6, 1)])
def test_the_horde_steals_on_the_agreed_face(duel, steal_on, face, seat):
    game = duel(model("Yeoman"), TROOPER, 20, steal_on=steal_on)
    game.do(Order.PASS, dice=[face])
    assert game.asks() == (seat, Phase.CHOOSE)


def test_no_more_tokens_appear_than_there_are(play):
    game = play({}, tokens=2)
    game.end_turn(dice=[6])  # a D3 of 3
    assert game.state.tokens["on_table"].sum() == 2


@pytest.mark.parametrize(("cap", "gap", "dice"), [(30, 11.9, 0), (30, 12.1, -1), (4, 2.1, -1)])
def test_long_range_is_beyond_half_of_what_the_cap_leaves(duel, cap, gap, dice):
    game = duel(model("Yeoman", "Bolt-Action Rifle"), TROOPER, gap, range_cap=cap)
    assert game.net_dice(Order.SHOOT, "A", "T") == dice
    assert Order.SHOOT not in [offer.kind for offer in game.table.offers().values()]


@pytest.mark.parametrize(("cap", "refusal"), [(12, Refusal.NONE), (9, Refusal.OUT_OF_RANGE)])
def test_a_shot_is_offered_as_far_as_the_cap(duel, cap, refusal):
    game = duel(model("Yeoman", "Bolt-Action Rifle"), TROOPER, 10, range_cap=cap)
    assert game.refusal(Order.SHOOT, "A", "T") == refusal
    assert (Order.SHOOT in [offer.kind for offer in game.table.offers().values()]) == (not refusal)


@pytest.mark.parametrize(
    "keys",
    [{"turns": 0}, {"turns": 13}, {"steal_on": 8}, {"tokens": 21}, {"range_cap": 0}, {"relics_to_win": 11}],
)
def test_a_number_past_its_limit_is_refused(keys):
    with pytest.raises(InputError, match=next(iter(keys))):
        wargym.make_table("cqb", config=keys)
