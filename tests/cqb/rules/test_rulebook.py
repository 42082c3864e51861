"""The Horde by the book: charge if it can; otherwise shoot, then take cover."""

import pytest

import wargym
from tests.cqb.rules.sandbox import HIT, MISS, model
from wargym.envs.cqb.codes import Goal, Order
from wargym.envs.cqb.state import HORDE

YEOMAN = model("Yeoman")
THRALL = model("Bereaved Grail Thrall", "Bolt-Action Rifle")


def follow_the_book(game, dice=()):
    command = game.table.offers()[wargym.load_agent("cqb", "rulebook").act(game.table)[0]]
    game.table.play(command, dice=list(dice))
    return command


def test_the_nearest_model_charges_the_nearest_target_and_fights(play):
    band = {"Near": YEOMAN.standing((10, 10)), "Bearer": model("Yeoman", at=(16, 3), relic=True)}
    game = play(band, {"Far": THRALL.standing((30, 12)), "T": THRALL.standing((15, 10))})
    game.editor.resume(HORDE)
    assert follow_the_book(game).actor == game.number("T")
    for order, dice in ((Order.CHARGE, [1]), (Order.FIGHT, [1, 1, 1])):
        command = follow_the_book(game, dice)
        assert (command.kind, command.target) == (order, game.number("Near"))
    assert follow_the_book(game).kind == Order.PASS  # it never retreats


@pytest.mark.parametrize(("gap", "order", "dice"), [(11.9, Order.CHARGE, [1]), (12.2, Order.MOVE, [])])
def test_it_charges_whenever_a_6_would_arrive_and_otherwise_advances(duel, gap, order, dice):
    game = duel(YEOMAN, THRALL, gap)
    game.activate("T")
    assert follow_the_book(game, dice).kind == order
    assert game.gap("A", "T") < gap - 4.9


def test_it_never_dashes(duel):
    game = duel(YEOMAN, THRALL, 20)
    game.activate("T")
    assert [follow_the_book(game).kind for _ in range(2)] == [Order.MOVE, Order.PASS]


def test_one_that_cannot_charge_shoots_and_then_takes_cover(play):
    slowed = model("Bereaved Grail Thrall", "Bolt-Action Rifle", at=(8, 25), down=True)
    game = play({"A": YEOMAN.standing((8, 16.5))}, {"T": slowed})
    game.put("Spare", (34, 34))
    game.activate("T")
    assert follow_the_book(game, [*MISS, 6]).kind == Order.SHOOT
    assert follow_the_book(game).option == Goal.COVER
    assert game.spot("T")[1] == pytest.approx(23.5, abs=0.05)


def test_it_spends_markers_at_the_first_chance(duel):
    game = duel(model("Yeoman", blood=2), THRALL, 7)
    game.do(Order.DASH, "A")
    assert follow_the_book(game, [*HIT, 6, 6]).option == 2


def test_its_tokens_creep_toward_the_nearest_model(play):
    game = play({"A": YEOMAN.standing((10, 10))})
    game.editor.put_token(0, 30, 10)
    game.end_turn()
    follow_the_book(game, [1])
    assert (game.state.tokens[0].x, game.state.tokens[0].y) == pytest.approx((26, 10))
