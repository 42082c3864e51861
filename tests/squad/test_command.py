"""Orders, the command reserve and fallen officers."""

import pytest

from tests.squad.positions import model, move, next_own_turn, of, officer, shoot, spot, told
from wargym.envs.core.menu import make_command
from wargym.envs.squad.codes import Act, Gait, Refusal

FAR = [model(34, 34)]


def order(officer, model):
    return make_command(Act.ORDER, officer, model)


def points(table):
    return table.position.models["command_points"][: table.position.bodies.count].tolist()


def test_points_go_down_the_ranks_as_extra_ap(battle):
    table = battle([model(5, 5), officer(8, 5, points=1), officer(11, 5), officer(14, 5, rank=2)], FAR)
    assert {table.refusal(order(1, target)) for target in (1, 2, 3, 4)} == {Refusal.BAD_TARGET}
    table.play(order(1, 0), [])
    table.play(order(3, 1), [])
    assert (of(table, 0).ap, of(table, 1).ap, points(table)) == (3, 3, [0, 0, 2, 1, 0])
    assert table.refusal(order(1, 0)) == Refusal.NO_POINTS


def test_the_most_junior_officer_orders_the_ap_that_an_action_lacks(battle):
    table = battle([model(5, 5), officer(14, 5, rank=2), officer(8, 5)], FAR)
    assert told(table.play(move(0, (5, 23), gait=Gait.RUN), [])) == ["ORDERED"]
    assert (of(table).ap, points(table)) == (0, [0, 2, 1, 0])


def test_an_officer_gives_an_ap_for_a_reaction(battle):
    table = battle([model(5, 5)], [model(5, 15, activation=7), officer(34, 34)])
    of(table, 1).ap = 0
    shoot(table, [])
    assert told(table.play(make_command(Act.DEFEND, 1), [1])) == ["ORDERED", "MISSED"]


@pytest.mark.parametrize(("inches", "left"), [(11.5, [11, 10, 9]), (12, [9, 5, 0])])
def test_past_maximum_move_an_order_costs_3_then_4_then_5(battle, inches, left):
    table = battle([model(5, 5), officer(8, 5, points=12)], FAR)
    table.play(move(0, (5, 5 + inches), gait=Gait.TROT), [])
    for expected in left:
        table.play(order(1, 0), [])
        assert points(table)[1] == expected


def test_an_officer_keeps_unused_ap_up_to_its_limit(battle):
    table = battle([model(5, 5), officer(8, 5, reserve=3)], FAR)
    for kept in (2, 3, 3):
        next_own_turn(table)
        assert (of(table, 0).ap, of(table, 1).ap) == (2, 2 + kept)


@pytest.mark.parametrize(("reserve", "kept"), [(9, 3), (2, 2)])
def test_unused_command_points_go_to_the_highest_rank_up_to_its_limit(battle, reserve, kept):
    table = battle([officer(5, 5, points=2, reserve=9), officer(8, 5, 2, points=1, reserve=reserve)], FAR)
    next_own_turn(table)
    assert points(table) == [2, 1 + kept, 0]


def test_a_fallen_officers_points_pass_to_the_next_in_rank_up_to_its_limit(battle):
    theirs = [officer(5, 15, 3, points=4), officer(8, 15, 1, 0, reserve=9), officer(11, 15, 2, 1, reserve=3)]
    table = battle([model(5, 5, activation=20)], theirs)
    shoot(table, [4, 5])
    assert points(table) == [0, 0, 0, 3]


@pytest.mark.parametrize(
    ("first", "gait", "left"), [(5, Gait.WALK, 5), (5, Gait.TROT, 4), (12, Gait.WALK, 3)]
)
def test_a_second_move_is_paid_wholly_in_ordered_ap(battle, first, gait, left):
    table = battle([model(5, 5, initiative=8), officer(8, 5, points=6)], FAR)
    table.play(move(0, (5, 5 + first), gait=Gait.TROT), [])
    table.play(move(0, (5, 10 + first), gait=gait), [])
    assert (spot(table), of(table).ap, points(table)[1]) == ((5, 10 + first), 2, left)


def test_an_ap_that_was_ordered_beforehand_pays_for_a_second_move(battle):
    table = battle([model(5, 5), officer(8, 5, points=1)], FAR)
    table.play(order(1, 0), [])
    table.play(move(0, (5, 7)), [])
    assert told(table.play(move(0, (5, 9)), [])) == []
    assert (of(table).ap, table.refusal(move(0, (5, 11)))) == (1, Refusal.HAS_MOVED)


@pytest.mark.parametrize(("rules", "command_points"), [("v1", 0), ("v0", 2)])
def test_there_is_no_second_move_without_an_order_or_under_v0(battle, rules, command_points):
    table = battle([model(5, 5), officer(8, 5, points=command_points)], FAR, rules=rules)
    table.play(move(0, (5, 7)), [])
    assert table.refusal(move(0, (5, 9))) == Refusal.HAS_MOVED


def test_a_second_move_draws_its_own_reactions(battle):
    table = battle([model(5, 5), officer(8, 5)], [model(5, 25, activation=7)])
    table.play(move(0, (5, 7)), [])
    table.play(make_command(Act.PASS), [])
    table.play(move(0, (5, 9)), [])
    assert told(table.play(make_command(Act.SHOOT, 2, 0), [4, 3])) == ["WOUNDED", "FOILED"]
