import math

import numpy as np
import pytest

from tests.chariot.positions import (
    FAR_AWAY,
    HALF_TRACK,
    LENGTH,
    PASS,
    WIDTH,
    asked,
    chariot,
    command,
    drive,
    idle_turn,
    initiative,
    near,
    places,
    put,
    race,
    set_distance,
    spot_of,
)
from wargym.envs.chariot.codes import Order, Pace, Phase, Refusal, Status
from wargym.envs.chariot.referee import route
from wargym.envs.core.events import MOVED
from wargym.envs.core.table import RefusedError


@pytest.mark.parametrize(
    ("pace", "team", "dice", "distance"),
    [
        (Pace.STEADY, [2, 2, 0], [], 8),
        (Pace.REINS, [2, 2, 2], [5], 3),
        (Pace.WHIP, [2, 1, 0], [4], 12),
        (Pace.WHIP, [2, 2, 1], [2, 5], 13),
        (Pace.WHIP, [0, 2, 0], [5, 2], 10),
    ],
    ids=["steady", "reins", "whip", "three mounts take the better", "one mount takes the worse"],
)
def test_pace(pace, team, dice, distance):
    table = race((0, 0), builds="third-mount")
    chariot(table).wounds[3:] = team
    table.play(command(Order.PACE, pace), dice)
    table.play(route(), [])
    assert spot_of(table) == near(distance, 0, 0)


def test_the_rulebooks_example_of_a_route():
    table = race((0, -4))
    drive(table, [(3, 30), (6, 15)], inches=12)
    along, right = 3 + 6 * math.sqrt(3) / 2 + 3 / math.sqrt(2), -4 + 3 + 3 / math.sqrt(2)
    assert spot_of(table) == near(along, right, 45, within=1e-4)


@pytest.mark.parametrize(("inches", "allowed"), [(2, 0), (5, 1), (8, 2), (9, 3), (10, 2), (12, 2), (13, 1)])
def test_a_longer_move_has_fewer_pivots(inches, allowed):
    table = race((0, 0))
    set_distance(table, inches)
    assert table.refusal(route([(3, 10)] * allowed)) == Refusal.NONE
    with pytest.raises(RefusedError, match="so many pivots"):
        table.play(route([(3, 10)] * (allowed + 1)))


@pytest.mark.parametrize(
    ("announced", "refusal"),
    [
        (route([(2.9, 10)]), Refusal.PIVOT_TOO_SOON),
        (route([(4, 10), (2.9, 10)]), Refusal.PIVOT_TOO_SOON),
        (route([(3, -46)]), Refusal.PIVOT_TOO_SHARP),
        (route([(4, 10), (4.1, 10)]), Refusal.ROUTE_TOO_LONG),
        (route(free_pivot=5), Refusal.NO_FREE_PIVOT),
        (route([(math.nan, 0)]), Refusal.PIVOT_TOO_SOON),
        (route([(3.7, -45), (4.3, 12.5)]), Refusal.NONE),
        (PASS, Refusal.WRONG_PHASE),
    ],
)
def test_any_route_is_taken_that_keeps_to_three_inches_and_45_degrees(announced, refusal):
    table = race((0, 0))
    set_distance(table)
    assert table.refusal(announced) == refusal


def test_a_pivot_stops_short_of_the_edge():
    """The base's rear corner is `room` from its centre line when it touches."""
    room = 1.6
    table = race((0, HALF_TRACK - room))
    drive(table, [(8, -45)])
    touching = math.degrees(math.asin(room / math.hypot(LENGTH / 2, WIDTH / 2)) - math.atan(WIDTH / LENGTH))
    assert touching - 3 < -spot_of(table)[2] <= touching
    assert chariot(table).tally.accidents == 0


def test_a_pivot_stops_short_of_another_chariot():
    table = race((0, 0), (8, WIDTH + 0.3))
    drive(table, [(8, 45)])
    table.play(PASS, [])
    assert 5 < spot_of(table)[2] < 9.3  # 1.97 sin 9.2° + 0.98 cos 9.2° = 0.98 + 0.3


def test_a_bot_misjudges_where_a_pivot_falls_but_not_the_whole_distance():
    table = race((0, 0))
    set_distance(table, 12)
    announced, before, firsts = route([(6, 10), (3, -10)]), table.state.copy(), []
    announced.by_eye = True
    for stream in range(300):
        table.restore(before, hold=True)
        table.position.dice.stream = stream
        points = [(50, 60)] + [
            (event.x, event.y) for event in table.play(announced, []) if event.kind == MOVED
        ]
        legs = np.hypot(*np.diff(points, axis=0).T)[::2]  # between them are the pivots
        assert legs.sum() == pytest.approx(12, abs=1e-3)
        assert legs[:2].min() > 2.999
        firsts.append(legs[0])
    assert np.mean(firsts) == pytest.approx(6, abs=0.1)
    assert np.std(firsts) == pytest.approx(0.08 * 6, rel=0.15)


@pytest.mark.parametrize(("inches", "status"), [(5, Status.RACING), (7, Status.REMOVED)])
def test_driving_six_inches_the_wrong_way_removes_a_chariot(inches, status):
    table = race((20, 0, 180), FAR_AWAY)
    drive(table, inches=inches)
    assert chariot(table).status == status


def test_being_thrown_the_wrong_way_does_not():
    table = race((30, 0, 180), (25, 0, 180))
    drive(table, dice=[1, 6, 6])
    assert spot_of(table, 1)[0] == pytest.approx(19)
    assert chariot(table, 1).status == Status.RACING


def test_the_first_crossing_of_the_line_only_begins_the_lap():
    table = race((-3, 0), FAR_AWAY)
    drive(table)
    assert chariot(table).status == Status.RACING


def test_the_first_across_the_line_wins_and_the_rest_race_on_for_places():
    table = race((0, 0), (0, 0), (0, 0))
    for seat, along in enumerate((-12, -7, -3)):
        put(table, seat, along, 4.5 * seat - 4.5, lap=1)
    idle_turn(table)
    assert (places(table), table.over) == ([0, 1, 2], False)
    initiative(table, [1, 1])
    drive(table)
    assert (chariot(table).place, table.outcome[0, :3].tolist()) == (3, [0, 1, 0])


def test_a_finisher_leaves_before_anything_beyond_the_line():
    table = race((0, 0), (7, 0), play_out=False)
    put(table, 0, -2, 0, lap=1)
    drive(table, dice=[])
    assert table.over
    assert places(table) == [1, 2]


def test_a_race_of_two_laps_goes_on_after_one():
    table = race((0, 0), laps=2)
    put(table, 0, -2, 0, lap=1)
    drive(table)
    assert asked(table) == (0, Phase.INITIATIVE)
    assert table.setup.turn_limit == 80


def test_at_the_turn_limit_progress_ranks_the_rest_with_the_removed_last():
    table = race((70, 0, 180), (0, 0), (30, 0), turn_limit=1)
    idle_turn(table)
    assert places(table) == [3, 2, 1]
    assert table.outcome[0, :3].tolist() == [0, 0, 1]
