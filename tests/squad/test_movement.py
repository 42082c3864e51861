"""Action points, phases, gaits, rough ground, jumps and heaps of bodies."""

import pytest
from pytest import approx

from tests.squad.positions import (
    END_PHASE,
    attack,
    end_turn,
    go_to,
    line,
    model,
    move,
    next_own_turn,
    of,
    shoot,
    spot,
    strip,
    told,
)
from wargym.envs.core.menu import make_command
from wargym.envs.squad.codes import Act, Gait, Phase, Refusal

FAR = [model(34, 34)]


@pytest.mark.parametrize(("initiative", "ap"), [(1, 1), (4, 2), (5, 2), (6, 3)])
def test_action_points_are_half_the_initiative(battle, initiative, ap):
    assert of(battle([model(5, 5, initiative=initiative)], FAR)).ap == ap


@pytest.mark.parametrize(("strength", "endurance", "wounds"), [(8, 4, 1), (2, 2, 1), (7, 8, 1), (9, 9, 2)])
def test_a_wound_for_each_full_4_of_the_mean_of_strength_and_endurance(battle, strength, endurance, wounds):
    assert of(battle([model(5, 5, strength=strength, endurance=endurance)], FAR)).wounds == wounds


def test_each_action_has_its_phase_and_then_the_enemy_plays(battle):
    table = battle([model(5, 5)], [model(5, 10)])
    actions = [move(0, (6, 5)), attack(Act.SHOOT, 0, 1), attack(Act.ASSAULT, 0, 1)]
    actions.append(make_command(Act.DISPERSE, 0, points=[(5.5, 5)]))
    for phase in range(4):
        expected = [Refusal.NONE if own == phase else Refusal.NOT_NOW for own in range(4)]
        assert [table.refusal(action) for action in actions] == expected
        table.play(END_PHASE, [])
    assert (table.to_move[0], table.position.phase) == (1, Phase.MOVE)
    assert table.refusal(actions[0]) == Refusal.NOT_YOURS


def test_unspent_points_last_through_the_enemys_turn_and_then_refill(battle):
    table = battle([model(5, 5)], FAR)
    table.play(move(0, (6, 5)), [])
    end_turn(table)
    assert of(table).ap == 1
    end_turn(table)
    assert of(table).ap == 2


@pytest.mark.parametrize(("gait", "inches"), [(Gait.WALK, 6), (Gait.TROT, 12), (Gait.RUN, 18)])
def test_a_gait_covers_its_multiple_of_move_for_as_many_points(battle, gait, inches):
    table = battle([model(5, 5, initiative=6)], FAR)
    assert table.refusal(move(0, (5, 5.1 + inches), gait=gait)) == Refusal.TOO_FAR
    table.play(move(0, (5, 5 + inches), gait=gait), [])
    assert (spot(table), of(table).ap) == ((5, 5 + inches), 3 - inches // 6)
    assert table.refusal(move(0, (6, 5 + inches))) == Refusal.HAS_MOVED


def test_where_a_move_may_not_end(battle):
    table = battle([model(5, 8), model(7, 8)], [model(5, 11)], [strip("building", 7, 9, 1, 3)])
    refusals = {
        (0.2, 5): Refusal.OFF_TABLE,
        (2, 8): Refusal.IN_TERRAIN,
        (7, 8.5): Refusal.ON_A_BASE,
        (5, 9.9): Refusal.NEAR_ENEMY,
        (10, 8): Refusal.NONE,  # through a friend
    }
    assert {point: table.refusal(move(0, point)) for point in refusals} == refusals
    assert table.refusal(move(0, (5, 5), gait=Gait.RUN)) == Refusal.NO_POINTS


def test_a_move_goes_round_a_wall(battle):
    table = battle([model(10, 10)], FAR, [line("wall", 12, 6, 14)])
    assert table.refusal(move(0, (10, 14))) == Refusal.TOO_FAR
    assert table.refusal(move(0, (10, 14), gait=Gait.TROT)) == Refusal.NONE


@pytest.mark.parametrize(("kind", "most"), [("crater", 10), ("ruin", 8), ("marsh", 6)])
def test_rough_ground_is_a_test_under_maximum_move_less_2_4_or_6(battle, kind, most):
    for total, y in ((most, 14), (most + 1, 10.5)):  # a failure stops the base at the edge
        table = battle([model(5, 8)], FAR, [strip(kind, 11, 13)])
        table.play(move(0, (5, 14)), [total // 2, total - total // 2])
        assert spot(table) == approx((5, y), abs=0.2)


def test_penalties_add_up_on_one_roll(battle):
    table = battle([model(5, 8)], FAR, [strip("crater", 9, 10), strip("ruin", 12, 13)])
    assert told(table.play(move(0, (5, 14)), [3, 4])) == ["STOPPED"]  # 7 is under 10, but not under 6
    assert spot(table) == approx((5, 11.5), abs=0.2)


def test_a_double_1_always_passes_and_leaving_needs_no_test(battle):
    table = battle([model(5, 8, maximum_move=6)], FAR, [strip("marsh", 11, 15)])
    table.play(move(0, (5, 13)), [1, 1])
    next_own_turn(table)
    table.play(move(0, (5, 18)), [])
    assert spot(table) == (5, 18)


def test_one_roll_takes_identical_models_over_rough_ground(battle):
    table = battle([[model(5, 8), model(6.5, 8), model(8, 8, morale=9)]], FAR, [strip("ruin", 11, 13)])
    table.play(move(0, (5, 14)), [6, 6])
    assert told(table.play(move(1, (6.5, 14)), [])) == ["STOPPED"]
    assert told(table.play(move(2, (8, 14)), [1, 2])) == []


@pytest.mark.parametrize("kind", ["low-wall", "trench"])
def test_a_jump_is_a_test_under_move_with_one_roll_for_equal_moves(battle, kind):
    table = battle([[model(5, 8), model(6.5, 8, morale=9), model(8, 8, move=5)]], FAR, [line(kind, 10)])
    assert told(table.play(move(0, (5, 12)), [3, 3])) == []
    assert told(table.play(move(1, (6.5, 12)), [])) == []
    assert told(table.play(move(2, (8, 12)), [3, 3])) == ["STOPPED"]
    assert spot(table, 2) == approx((8, 9.2), abs=0.2)


def among_the_dead(battle, *rows):
    """Model 0 stands at (10, 8), and has killed all those in the rows, at these heights."""
    victims = [[model(10 + 1.2 * place, y) for place in (0, -1, 1)[:count]] for y, count in rows]
    table = battle([model(10, 8, initiative=12)], [*victims, *FAR])
    for victim in range(sum(count for _, count in rows)):
        shoot(table, [6, 6], target=1 + victim)
    next_own_turn(table)
    return table


@pytest.mark.parametrize(("dead", "dice", "y"), [(2, [], 20), (3, [4, 4], 16), (3, [4, 5], 10.6)])
def test_three_bodies_are_hard_ground_and_take_4_off_the_move(battle, dead, dice, y):
    table = among_the_dead(battle, (12, dead))
    table.play(move(0, (10, 20), gait=Gait.TROT), dice)
    assert spot(table) == approx((10, y), abs=0.3)


def test_leaving_one_heap_does_not_excuse_the_next(battle):
    table = among_the_dead(battle, (12, 3), (17, 3))
    table.position.bodies.y[0] = 12
    assert told(table.play(move(0, (10, 20), gait=Gait.TROT), [6, 6])) == ["STOPPED"]


def test_dispersing_is_a_free_inch(battle):
    table = go_to(battle([model(5, 5)], FAR), Phase.REGROUP)
    assert table.refusal(make_command(Act.DISPERSE, 0, points=[(6.2, 5)])) == Refusal.TOO_FAR
    table.play(make_command(Act.DISPERSE, 0, points=[(6, 5)]), [])
    assert (spot(table), of(table).ap) == ((6, 5), 2)
