import math

import numpy as np
import pytest

from tests.ground.probes import at, route_of, standing, table, waypoints
from wargym.envs.core.events import NOBODY
from wargym.envs.core.menu import make_command
from wargym.envs.ground.bodies import nearest_free
from wargym.envs.ground.distances import walking_distance
from wargym.envs.ground.geometry import FAR
from wargym.envs.ground.routes import cut_short, first_entry
from wargym.envs.ground.terrain import Kind, Wall, box
from wargym.envs.ground.walking import Obstacle, check_walk, walk_to_contact, walk_toward

MARSH, HEDGE = Kind("marsh", cost=2), Kind("hedge", toll=1)


def walked(ground, bodies, allowance, x, y, **terms):
    route = route_of(bodies, allowance, **terms)
    walk_toward(ground, bodies, route, float(x), float(y))
    return route


def charged(ground, bodies, allowance, target, gap=0.0, **terms):
    route = route_of(bodies, allowance, **terms)
    walk_to_contact(ground, bodies, route, target, gap)
    return route


def test_a_gap_narrower_than_a_base_is_closed():
    ground = table(box(10, 0, 12, 11), box(10, 12.2, 12, 24), radii=[0.5, 0.63])
    assert walking_distance(ground, at(5, 11.6, 0.5), 17.0, 11.6) == pytest.approx(12)
    assert walking_distance(ground, at(5, 11.6, 0.63), 17.0, 11.6) == FAR


def test_a_base_turns_into_a_door_that_just_takes_it():
    ground = table(box(10, 0, 11, 11), box(10, 12, 11, 24), radii=[0.492])
    assert walked(ground, standing([(8, 5)], radius=0.492), 30, 13, 5).arrived


def test_a_walk_round_a_base_follows_its_tangents_and_arc():
    route = walked(table(), standing([(5, 5)], [(8, 5)]), 10, 11, 5)
    assert route.cost == pytest.approx(2 * math.sqrt(8) + 2 * math.asin(1 / 3), abs=0.15)


def test_friends_may_be_crossed_but_not_stopped_on():
    bodies = standing([(5, 5), (8, 5)])
    assert walked(table(), bodies, 6, 20, 5, through_friends=True).x[1] == pytest.approx(11)
    assert 6.8 < waypoints(walked(table(), bodies, 3.5, 20, 5, through_friends=True))[-1].real <= 7.002


def test_enemies_are_kept_off():
    way = waypoints(walked(table(), standing([(5, 5)], [(10, 5)]), 20, 15, 5, keep_off=1))
    assert way[-1] == 15 + 5j
    assert abs(np.linspace(way[:-1], way[1:]) - (10 + 5j)).min() > 2


def test_one_that_starts_too_near_leaves_or_stays():
    bodies = standing([(5, 5)], [(6, 5)])
    assert walked(table(), bodies, 3, 2, 5, keep_off=1).arrived
    assert walked(table(), bodies, 0.5, 2, 5, keep_off=1).cost == 0


@pytest.mark.parametrize(("gap", "allowance", "cost", "arrives"), [(0, 6, 5, 1), (1, 6, 4, 1), (0, 4, 4, 0)])
def test_a_charge_stops_at_its_gap_or_its_allowance(gap, allowance, cost, arrives):
    route = charged(table(), standing([(5, 5)], [(11, 5)]), allowance, 1, float(gap), keep_off=1)
    assert (route.cost, route.arrived) == (pytest.approx(cost), arrives)


def test_a_charge_goes_round_a_friend_who_has_the_nearest_spot():
    route = charged(table(), standing([(5, 5), (10, 5)], [(11, 5)]), 8, 2, through_friends=True)
    assert route.arrived
    assert route.cost == pytest.approx(math.hypot(5.5, math.sqrt(0.75)), abs=0.3)


def test_reach_does_not_pass_through_a_wall():
    route = charged(table(Wall((8, 0), (8, 9), 0.5)), standing([(7.2, 2)], [(8.8, 2)]), 3, 1, 1.0)
    assert not route.arrived


@pytest.mark.parametrize(
    ("kind", "terms", "end"), [(MARSH, {}, 9), (HEDGE, {}, 10), (MARSH, {"ignores_rough": True}, 11)]
)
def test_rough_ground_is_paid_for(kind, terms, end):
    route = walked(table(box(6, 0, 8, 24, kind)), standing([(5, 5)]), 6, 20, 5, **terms)
    assert waypoints(route)[-1] == pytest.approx(end + 5j, abs=0.13)


def test_a_long_walk_in_the_open_still_meets_a_thin_hedge():
    ground = table(Wall((20, 0), (20, 24), 0.1, HEDGE))
    for x in np.arange(1, 19, 0.7):
        route = walked(ground, standing([(x, 12)]), 30, 23, 12, ignores_rough=True)
        assert first_entry(ground, route, 0.0) == (0, pytest.approx(19.75 - x + 1 / 16, abs=0.07))


def test_the_pieces_on_a_route_are_met_in_order():
    ground, bodies = table(box(4, 0, 7, 24, MARSH), box(9, 0, 10, 24, HEDGE)), standing([(5, 5)])
    route = walked(ground, bodies, 20, 14, 5)
    assert first_entry(ground, route, -1.0) == (0, 0)
    assert first_entry(ground, route, 0.0) == (1, pytest.approx(4, abs=0.13))
    assert first_entry(ground, route, 4.2)[0] == NOBODY
    cut_short(ground, bodies, route, 3.0)
    assert (waypoints(route)[-1], route.cost, route.arrived) == (8 + 5j, pytest.approx(5, abs=0.13), False)


@pytest.mark.parametrize(
    ("points", "obstacle"),
    [
        ([(5, 11)], Obstacle.NONE),
        ([(5, 11.1)], Obstacle.TOO_FAR),
        ([(5, 8), (2, 8)], Obstacle.NONE),
        ([(5, 9), (2, 8)], Obstacle.TOO_FAR),
        ([(9, 5)], Obstacle.TOO_FAR),
        ([(0.2, 5)], Obstacle.OFF_TABLE),
        ([(math.nan, 1e30)], Obstacle.OFF_TABLE),
        ([(7, 5)], Obstacle.IN_TERRAIN),
        ([(3, 5.5)], Obstacle.ON_A_BASE),
        ([(5, 2.5)], Obstacle.NEAR_ENEMY),
    ],
)
def test_a_persons_move_is_checked(points, obstacle):
    ground, bodies = table(Wall((7, 0), (7, 12))), standing([(5, 5), (3, 5)], [(5, 1)])
    route = route_of(bodies, 6, keep_off=1)
    assert check_walk(ground, bodies, route, make_command(0, points=points).points, len(points)) == obstacle


def test_the_nearest_free_spot_is_clear_of_bases_and_on_the_same_side_of_a_wall():
    ground, bodies = table(Wall((8, 0), (8, 24))), standing([(1, 1)], [(6.5, 5)])
    assert nearest_free(ground, bodies, 0, 3.0, 3.0, 1.0) == (True, 3, 3)
    found, x, y = nearest_free(ground, bodies, 0, 7.2, 5.0, 1.0)
    assert found
    assert x < 7.26
    assert 2 < math.hypot(x - 6.5, y - 5) < 2.5
