"""The special actions."""

import pytest

from tests.cqb.rules.sandbox import HIT, MISS, NO_STEAL, STEAL, TROOPER, model
from wargym.envs.cqb.codes import Order, Refusal
from wargym.envs.cqb.rules.profile import Ability
from wargym.envs.cqb.state import Phase


def friend(inches_south, **condition):
    return {"F": model("Yeoman", at=(10, 10 + inches_south), **condition)}


def test_aim_is_rolled_at_two_more_dice_and_gives_two_to_the_shot(duel):
    game = duel(model("Sniper Priest", "Pistol"), TROOPER, 3)
    game.do(Order.USE, "A", option=Ability.AIM, dice=[1, 1, *HIT])
    assert game.refusal(Order.USE, "A", option=Ability.AIM) == Refusal.ALREADY_DONE
    assert game.net_dice(Order.SHOOT, "A", "T") == 4


def test_a_model_has_only_its_own_actions(duel):
    assert duel(model("Yeoman"), TROOPER, 3).refusal(Order.USE, "A", option=Ability.AIM) == Refusal.NO_ABILITY


def test_a_cleric_blesses_a_friend_within_six_inches(duel):
    game = duel(model("Trench Cleric"), TROOPER, 3, friend(7))
    assert game.refusal(Order.USE, "A", "Spare", Ability.BLESS) == Refusal.OUT_OF_RANGE
    game.do(Order.USE, "A", "F", Ability.BLESS, dice=HIT)
    assert game["F"].blessings == 1


def test_an_engineer_fortifies_after_moving(duel):
    game = duel(model("Combat Engineer"), TROOPER, 3)
    game.do(Order.MOVE, "A", to=(9, 10))
    game.do(Order.USE, "A", option=Ability.FORTIFY, dice=HIT)
    assert game["A"].dug_in


@pytest.mark.parametrize(("dice", "blood"), [(MISS, 4), (HIT, 3), ([6, 6], 1)])
def test_laying_on_of_hands_heals_one_or_three_and_is_not_risky(duel, dice, blood):
    game = duel(model("War Prophet"), TROOPER, 3, friend(5, blood=4, infection=1))
    game.do(Order.USE, "A", "F", Ability.LAY_ON_HANDS, dice=dice)
    assert (game["F"].blood, game["F"].infection, game.asks()) == (blood, 1, (1, Phase.ACT))


def test_loudspeakers_bring_friends_three_inches_nearer_the_enemy(duel):
    game = duel(model("War Prophet"), TROOPER, 7, {"F": model("Yeoman", at=(15, 12))})
    game.do(Order.USE, "A", option=Ability.LOUDSPEAKERS, dice=[1, 1, *HIT])
    assert game.gap("A", "T") == pytest.approx(4, abs=0.03)
    assert game.gap("F", "T") < 1


@pytest.mark.parametrize(("down", "blood"), [(True, 2), (False, 1)])
def test_a_medi_kit_raises_a_friend_or_heals_it(duel, down, blood):
    game = duel(model("Yeoman", "Medi-kit"), TROOPER, 3, friend(1.9, down=down, blood=2))
    game.do(Order.USE, "A", "F", Ability.MEDI_KIT, dice=HIT)
    assert (game["F"].down, game["F"].blood) == (False, blood)


def test_a_medic_treats_at_two_more_dice(duel):
    game = duel(model("Combat Medic"), TROOPER, 3, friend(1.9, blood=1))
    assert game.net_dice(Order.USE, "A", "F", Ability.MEDI_KIT) == 2


@pytest.mark.parametrize(("inches", "stays_down"), [(9, False), (9.3, True)])
def test_a_castigator_raises_the_fallen_within_eight_inches(duel, inches, stays_down):
    game = duel(model("Castigator"), TROOPER, 3, friend(inches, down=True))
    game.do(Order.USE, "A", option=Ability.ORTHODOXY, dice=[1, *HIT])
    assert game["F"].down == stays_down


def test_hold_your_fire_names_the_enemy_that_must_act_next(duel):
    game = duel(model("Lieutenant"), TROOPER, 20, horde={"U": TROOPER.standing((13, 13))})
    game.do(Order.USE, "A", "T", Ability.HOLD_YOUR_FIRE, dice=[STEAL])
    assert game.refusal(Order.ACTIVATE, "U") == Refusal.MUST_BE_NAMED
    assert game.refusal(Order.ACTIVATE, "T") == Refusal.NONE


def test_the_puppet_master_moves_a_model_d6_inches(duel):
    game = duel(model("Heretic Priest"), TROOPER, 5)
    x, y = game.spot("T")
    game.do(Order.USE, "A", "T", Ability.PUPPET_MASTER, to=(x, 0), dice=[*HIT, 4])
    assert game.spot("T") == pytest.approx((x, y - 4), abs=0.01)


def test_a_failure_by_one_of_a_fireteam_ends_the_activation_of_both(play):
    pair = {name: model("Yeoman", at=(x, 10), fireteam=1) for name, x in (("A", 10), ("B", 12))}
    game = play(pair, {"T": TROOPER.standing((30, 30))})
    game.activate("A", "B")
    game.do(Order.MOVE, "B", to=(12, 12))
    game.do(Order.DASH, "A", dice=[*MISS, NO_STEAL])
    assert [offer.actor for offer in game.table.offers().values()] == [game.number("Spare")]
