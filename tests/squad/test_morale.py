"""Cohesion, threat, morale and the special rules."""

import pytest
from pytest import approx

from tests.squad.positions import attack, end_turn, go_to, model, move, next_own_turn, of, shoot, spot
from wargym.envs.core.menu import make_command
from wargym.envs.squad.codes import Act, Aim, Phase, Refusal

FAR = [model(34, 34)]
PASSES, FAILS = [3, 4], [4, 4]  # under 7


def with_a_straggler(battle, x=14, **profile):
    """Model 2 is apart from its squad."""
    return battle([[model(place, 8, **profile) for place in (5, 6.5, x)]], [model(14, 25)])


def test_a_squad_is_a_chain_of_steps_of_2_cm(battle):
    assert next_own_turn(with_a_straggler(battle, 8.3)) == []
    assert next_own_turn(with_a_straggler(battle, 8.4), PASSES) == ["RECALLED"]


def test_a_straggler_that_fails_is_at_minus_1_on_its_rolls(battle):
    table = with_a_straggler(battle)
    assert next_own_turn(table, FAILS) == ["DISORIENTED"]
    assert shoot(table, [4], actor=2, target=3) == ["MISSED"]
    assert shoot(table, [5, 1, 5], actor=2, target=3) == ["UNHARMED"]  # the target holds position


def test_a_straggler_that_passes_must_rejoin(battle):
    table = with_a_straggler(battle)
    next_own_turn(table, PASSES)
    assert table.refusal(move(2, (15, 8))) == Refusal.MUST_REJOIN
    table.play(move(2, (12, 8)), [])
    go_to(table, Phase.REGROUP)
    assert spot(table, 2) == approx((9, 8), abs=0.02)


def test_regrouping_is_half_a_move_for_those_cut_off_and_costs_nothing(battle):
    table = go_to(with_a_straggler(battle, 10.5), Phase.REGROUP)
    assert table.refusal(make_command(Act.REGROUP, 1)) == Refusal.IN_COHESION
    table.play(make_command(Act.REGROUP, 2), [])
    assert (of(table, 2).cut_off, of(table, 2).ap) == (False, 2)


@pytest.mark.parametrize(("dice", "reason"), [([4, 5], Refusal.NONE), ([5, 5], Refusal.STUNNED)])
def test_the_last_of_a_squad_tests_command_to_act(battle, dice, reason):
    table = battle([model(5, 8)], [[model(5, 19, command=9), model(6.5, 19, command=9)]])
    shoot(table, [4, 5])
    end_turn(table, dice)
    assert table.refusal(move(2, (7, 20))) == reason


def facing_a_threat(battle, *theirs):
    """Model 0 is at (10, 8), with Threat 2 and Move 6."""
    return battle([model(10, 8, threat=2)], list(theirs))


@pytest.mark.parametrize(("y", "threat"), [(15.1, 1), (12, 2)])
def test_only_a_higher_threat_within_its_move_frightens(battle, y, threat):
    assert end_turn(facing_a_threat(battle, model(10, y, threat=threat))) == []


@pytest.mark.parametrize(("y", "ends_at"), [(15, 21), (12.1, 18.1), (12, 12)])
def test_a_failure_is_a_walk_directly_away_or_paralysis_within_half_the_distance(battle, y, ends_at):
    assert end_turn(facing_a_threat(battle, model(10, y)), PASSES) == ["STOOD_FIRM"]
    table = facing_a_threat(battle, model(10, y))
    assert end_turn(table, FAILS) == ["FRIGHTENED"]
    assert (spot(table, 1), of(table, 1).ap) == (approx((10, ends_at)), 0)
    assert go_to(table, Phase.SHOOT).refusal(attack(Act.SHOOT, 1, 0)) == Refusal.STUNNED


def test_a_wounded_model_cannot_flee(battle):
    table = facing_a_threat(battle, model(10, 14))
    shoot(table, [4, 3], aim=Aim.WOUND)
    end_turn(table, FAILS)
    assert (spot(table, 1), of(table, 1).stunned) == ((10, 14), True)


def test_identical_models_share_one_morale_roll(battle):
    table = facing_a_threat(battle, [model(9, 12), model(10.5, 12), model(12, 12, armour=1)])
    end_turn(table, FAILS + PASSES)
    assert [of(table, index).stunned for index in (1, 2, 3)] == [True, True, False]


def test_cold_blood_takes_no_morale_test(battle):
    table = battle([model(10, 8, threat=2, power=3)], [model(10, 12, special="cold-blood")])
    assert shoot(table, [4], kind=Act.DREAD) == ["STOOD_FIRM"]
    assert end_turn(table) == []
    assert next_own_turn(with_a_straggler(battle, special="cold-blood")) == ["RECALLED"]


@pytest.mark.parametrize(("lost", "dice"), [(10, []), (11, PASSES)])
def test_some_keep_cold_blood_only_while_the_army_has_half_its_points(battle, lost, dice):
    table = facing_a_threat(
        battle, model(20, 20, cost=lost), model(10, 12, special="cold-blood-while-strong")
    )
    shoot(table, [4, 5])
    assert end_turn(table, dice) == ["STOOD_FIRM"] * bool(dice)


def test_all_for_one_takes_no_test_of_threat_while_in_cohesion(battle):
    table = facing_a_threat(battle, [model(x, 12, special="all-for-one") for x in (10, 11.5, 7)])
    assert end_turn(table, PASSES + FAILS) == ["RECALLED", "FRIGHTENED"]
    assert [of(table, index).stunned for index in (1, 2, 3)] == [False, False, True]
