import math

import pytest

from tests.chariot.positions import (
    HALF_TRACK,
    LENGTH,
    PASS,
    WIDTH,
    asked,
    chariot,
    drive,
    idle_turn,
    initiative,
    near,
    race,
    set_distance,
    spot_of,
    wounds,
)
from wargym.envs.chariot.codes import Phase, Refusal, Status
from wargym.envs.chariot.game import GAME
from wargym.envs.chariot.referee import route
from wargym.envs.core.table import Table

HARMLESS_ACCIDENT = [1, 1, 1, 1]  # one hit on the chariot and one on the team; neither wounds


def test_an_accident_stops_the_chariot_and_hits_it_and_its_team_at_piercing_two():
    table = race((0, 0, 90))
    drive(table, dice=[6, 2, 2, 1, 3, 2, 1])  # three hits on 2+, then two for which a natural 1 still fails
    assert wounds(table) == [3, 3, 4, 1, 2, 0]
    assert HALF_TRACK - 0.26 < spot_of(table)[1] + LENGTH / 2 <= HALF_TRACK


def test_wounds_on_the_team_go_to_the_most_hurt_living_mount():
    table = race((0, 0, 90), builds="third-mount")
    chariot(table).wounds[3:] = 2, 0, 1
    drive(table, dice=[1, 1, 3, 6, 6])
    assert wounds(table)[3:] == [1, 0, 0]


def test_after_its_own_accident_the_guard_neither_shoots_nor_strikes():
    table = race((0, 0, 90), (10, 0))
    drive(table, dice=HARMLESS_ACCIDENT)
    assert asked(table) == (1, Phase.PACE)


def test_the_next_move_restarts_from_the_centre_line_with_a_free_pivot():
    table = race((20, 0, 90))
    drive(table, dice=HARMLESS_ACCIDENT)
    initiative(table, [1, 1])
    along, right, degrees = spot_of(table)
    assert 19.3 < along <= 20
    assert (right, degrees) == near(0, 0)
    set_distance(table, 13)
    assert table.refusal(route(free_pivot=46)) == Refusal.PIVOT_TOO_SHARP
    table.play(route([(4, -30)], free_pivot=30), [])
    assert spot_of(table) == near(along + 4 * math.cos(math.radians(30)) + 9, 2, 0)


def test_a_restart_takes_the_nearest_free_spot_no_further_along():
    table = race((20, 3.5, 90), (13, 0))
    drive(table, dice=HARMLESS_ACCIDENT)
    idle_turn(table)
    initiative(table, [6, 6, 1, 1])
    assert 21 - LENGTH - 0.7 < spot_of(table)[0] <= 21 - LENGTH


def test_the_mouth_of_a_crossings_wrong_arm_is_an_edge():
    table = Table(GAME, {"players": 1, "tracks": "crossroads", "builds": "stock"})
    stations, own = table.setup.track.stations, chariot(table)
    on_first_arm = (
        (stations["dx"] < -0.99) & (abs(stations["y"] - 23) < 0.01) & (abs(stations["x"] - 26) < 0.3)
    )
    own.pose.x, own.pose.y, own.pose.dx, own.pose.dy, own.pose.station = 26, 23, 0, 1, on_first_arm.argmax()
    drive(table, dice=HARMLESS_ACCIDENT)
    assert own.pose.y + LENGTH / 2 <= 23 + 9 / 2.54


def test_a_ram_in_the_side_stops_the_rammer_and_deals_d3_hits():
    table = race((0, 0), (6, 0, 90))
    drive(table, dice=[5, 4, 3, 6])
    assert spot_of(table) == near(6 - WIDTH / 2 - LENGTH / 2, 0, 0)
    assert (wounds(table, 1)[0], spot_of(table, 1)) == (3, near(6, 0, 90))


@pytest.mark.parametrize(("inches", "hits"), [(12, 1), (13, 2)])
def test_a_ram_on_a_move_of_thirteen_deals_one_more_hit(inches, hits):
    table = race((0, 0), (6, 0, 90))
    drive(table, dice=[1] + [6] * hits, inches=inches)
    assert wounds(table, 1)[0] == 5 - hits


def test_a_ram_that_does_not_wound_gives_the_rammers_mounts_two_hits():
    table = race((0, 0), (6, 0, 90))
    drive(table, dice=[2, 3, 3, 2])
    assert wounds(table) == [5, 3, 4, 1, 2, 0]


def test_crushing_lowers_the_defence_of_the_rammed():
    table = race((0, 0), (6, 0, 90), builds="chariot-crushing")
    drive(table, dice=[2, 3])
    assert wounds(table, 1)[0] == 4


def test_a_ram_from_behind_throws_the_target_d6_forward():
    table = race((0, 0), (6, 0.5, 10))
    drive(table, dice=[1, 4, 5])
    assert spot_of(table, 1) == near(
        6 + 5 * math.cos(math.radians(10)), 0.5 + 5 * math.sin(math.radians(10)), 10
    )


def test_a_thrown_chariot_rams_the_next_without_the_hit_for_speed():
    table = race((0, 0), (6, 0), (12, 0))
    drive(table, dice=[1, 4, 4, 6, 1, 4, 3], inches=13)
    assert [spot_of(table, seat)[0] for seat in range(3)] == near(6 - LENGTH, 12 - LENGTH, 15)
    assert [wounds(table, seat)[0] for seat in range(3)] == [5, 3, 4]


def test_a_chariot_thrown_into_the_edge_has_an_accident_that_does_not_silence_the_rammer():
    table = race((0, -1, 45), (3.5, 2.5, 45))
    drive(table, dice=[1, 4, 6, 1, 2, 1, 2])
    assert wounds(table, 1) == [3, 3, 4, 1, 2, 0]
    assert chariot(table, 1).must_restart
    assert asked(table) == (0, Phase.ATTACK)


def test_a_chariot_that_the_ram_wrecks_is_not_thrown():
    table = race((0, 0), (6, 0))
    chariot(table, 1).wounds[0] = 1
    drive(table, dice=[1, 4])
    assert (chariot(table, 1).status, chariot(table, 1).progress) == (Status.WRECKED, 6)


def test_front_against_front_is_a_ram_both_ways_and_both_restart():
    table = race((0, 2), (7, 2, 180))
    drive(table, dice=[1, 4, 3, 4, 4])
    assert (wounds(table, 0)[0], wounds(table, 1)[0]) == (3, 4)
    assert chariot(table, 0).must_restart
    table.play(PASS, [])
    assert spot_of(table, 1)[1:] == near(0, 0)
