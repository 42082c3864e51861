"""Move, Dash, Charge and Retreat."""

import pytest

from tests.cqb.rules.sandbox import FELLED, HIT, MISS, NO_STEAL, SCRATCH, TROOPER, model, of_kind
from wargym.envs.cqb.codes import EventKind, Order, Refusal
from wargym.envs.cqb.state import HORDE, Phase

YEOMAN = model("Yeoman")
CLUBMAN = model("Yeoman", "Trench Club")


@pytest.mark.parametrize(
    ("to", "refusal"),
    [
        ((10, 15.95), Refusal.NONE),
        ((10, 16.1), Refusal.TOO_FAR),
        ((11.9, 10), Refusal.NONE),
        ((12.2, 10), Refusal.NEAR_ENEMY),
        ((14, 13.9), Refusal.NONE),
        ([(10, 13), (7, 13)], Refusal.NONE),
        ([(10, 14), (7, 14)], Refusal.TOO_FAR),
        ((7, 10), Refusal.BLOCKED),  # on a friend
        ((4.1, 10), Refusal.NONE),  # across one
        ((-1, 10), Refusal.OFF_TABLE),
    ],
)
def test_where_a_move_may_end(duel, to, refusal):
    assert (
        duel(YEOMAN, TROOPER, 3, {"F": YEOMAN.standing((7, 10))}).refusal(Order.MOVE, "A", to=to) == refusal
    )


@pytest.mark.parametrize(("unit", "refusal"), [("Yeoman", Refusal.TOO_FAR), ("Fly Thrall", Refusal.NONE)])
def test_a_move_goes_round_an_enemy_unless_it_flies(duel, unit, refusal):
    assert duel(model(unit), TROOPER, 2).refusal(Order.MOVE, "A", to=(15.9, 10)) == refusal


@pytest.mark.parametrize(("y", "refusal"), [(17, Refusal.NONE), (23, Refusal.TOO_FAR)])
def test_a_move_goes_round_a_wall(play, y, refusal):
    game = play({"A": YEOMAN.standing((19, y))})
    game.activate("A")
    assert game.refusal(Order.MOVE, "A", to=(22, y)) == refusal
    assert game.refusal(Order.MOVE, "A", to=(20.5, y)) == Refusal.BLOCKED


def test_one_of_move_charge_and_retreat(duel):
    game = duel(YEOMAN, TROOPER, 3)
    game.do(Order.MOVE, "A", to=(10, 11))
    assert game.spot("A") == pytest.approx((10, 11))
    assert (
        game.refusal(Order.MOVE, "A", to=(10, 12))
        == game.refusal(Order.CHARGE, "A", "T")
        == Refusal.ALREADY_DONE
    )


def test_a_dash_earns_one_more_move(duel):
    game = duel(YEOMAN, TROOPER, 7)
    game.do(Order.DASH, "A", dice=HIT)
    game.do(Order.MOVE, "A", to=(10, 15))
    game.do(Order.MOVE, "A", to=(10, 20))
    assert game.refusal(Order.MOVE, "A", to=(10, 19)) == game.refusal(Order.DASH, "A") == Refusal.ALREADY_DONE


def test_a_failed_dash_ends_the_activation(duel):
    game = duel(YEOMAN, TROOPER, 7)
    game.do(Order.DASH, "A", dice=[*MISS, NO_STEAL])
    assert game.asks() == (1, Phase.CHOOSE)


@pytest.mark.parametrize("unit", ["Stigmatic Nun", "War Wolf", "Hound"])
def test_the_nimble_dash_at_one_more_die(duel, unit):
    assert duel(model(unit), TROOPER, 7).net_dice(Order.DASH, "A") == 1


@pytest.mark.parametrize(
    ("charger", "gap", "dice", "left"),
    [
        (YEOMAN, 10, [3], 1),
        (YEOMAN, 10, [2], 2),
        (YEOMAN, 5, [1], 0),
        (model("Shock Trooper", "Great Sword/Axe"), 11.5, [1, 4], 1.5),  # the better of two
        (model("Yeoman", "Great Sword/Axe"), 9, [], 3),  # HEAVY
        (model("Yeoman", "Machine Armour"), 11, [6], 2),  # a D3
        (model("Yeoman", down=True), 8, [4], 3),  # half of 6 + 4
    ],
)
def test_a_charge_goes_movement_plus_a_die_and_arrives_within_an_inch(duel, charger, gap, dice, left):
    game = duel(charger, TROOPER, gap)
    events = game.do(Order.CHARGE, "A", "T", dice=dice)
    assert game.gap("A", "T") == pytest.approx(left, abs=0.03)
    assert of_kind(events, EventKind.CHARGED)[0].value == (left <= 1)


def test_no_charge_beyond_twelve_inches_past_another_enemy_or_out_of_a_melee(duel):
    assert duel(YEOMAN, TROOPER, 12.1).refusal(Order.CHARGE, "A", "T") == Refusal.OUT_OF_RANGE
    screen = {"U": TROOPER.standing((13, 11.5))}
    assert duel(YEOMAN, TROOPER, 7, horde=screen).refusal(Order.CHARGE, "A", "T") == Refusal.SCREENED
    behind = {"U": TROOPER.standing((8.5, 10))}
    assert duel(YEOMAN, TROOPER, 7, horde=behind).refusal(Order.CHARGE, "A", "T") == Refusal.ENGAGED


def test_a_skirmisher_may_move_d3_inches_before_a_charge(duel):
    game = duel(YEOMAN, model("Herald of Beelzebub"), 7)
    game.do(Order.CHARGE, "A", "T", dice=[3])
    x, y = game.spot("T")
    assert game.asks() == (HORDE, Phase.EVADE)
    assert game.refusal(Order.MOVE, "T", to=(x + 2.1, y)) == Refusal.TOO_FAR
    game.do(Order.MOVE, "T", to=(x + 2, y), dice=[1])
    assert game.gap("A", "T") == pytest.approx(2, abs=0.03)


def test_an_engaged_model_moves_only_within_its_melee(duel):
    game = duel(YEOMAN, TROOPER, 0.5)
    assert game.refusal(Order.MOVE, "A", to=(10.3, 11)) == Refusal.NONE
    assert game.refusal(Order.MOVE, "A", to=(8, 10)) == Refusal.ENGAGED


def test_a_retreat_suffers_one_weapon_of_each_enemy_and_must_get_clear(duel):
    game = duel(YEOMAN, model("Yeoman", "Trench Club", "Sword/Axe"), 0.5)
    game.do(Order.RETREAT, "A", dice=HIT + SCRATCH)
    assert game["A"].blood == 1
    assert game.refusal(Order.MOVE, "A", to=(9.8, 10)) == Refusal.NEAR_ENEMY
    game.do(Order.MOVE, "A", to=(4.1, 10))


def test_a_model_put_down_as_it_retreats_stays_and_its_activation_ends(duel):
    game = duel(YEOMAN, CLUBMAN, 0.5)
    game.do(Order.RETREAT, "A", dice=[*HIT, *FELLED, NO_STEAL])
    assert (game.spot("A"), game["A"].down, game.asks()) == ((10, 10), True, (1, Phase.CHOOSE))


def test_an_enemy_that_is_down_strikes_at_one_die_fewer(duel):
    assert duel(YEOMAN, model("Yeoman", "Trench Club", down=True), 0.5).net_dice(Order.RETREAT, "A") == -1


def test_only_an_engaged_model_retreats(duel):
    assert duel(YEOMAN, TROOPER, 1.1).refusal(Order.RETREAT, "A") == Refusal.NOT_ENGAGED


@pytest.mark.parametrize(("unit", "inches"), [("Yeoman", 3), ("Hound", 8)])
def test_a_model_stands_up_as_it_activates_and_all_but_a_hound_move_half(duel, unit, inches):
    game = duel(model(unit, down=True), TROOPER, 7)
    assert not game["A"].down
    assert game.refusal(Order.MOVE, "A", to=(10, 9.95 + inches)) == Refusal.NONE
    assert game.refusal(Order.MOVE, "A", to=(10, 10.1 + inches)) == Refusal.TOO_FAR


def test_a_shovels_cover_lasts_until_the_first_move(duel):
    game = duel(model("Yeoman", "Shovel"), TROOPER, 7)
    game.do(Order.MOVE, "A", to=(10, 11))
    assert not game["A"].dug_in
