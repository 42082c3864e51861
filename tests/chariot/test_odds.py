"""What a person is told before a command, and after one that was judged by eye."""

import math
from statistics import NormalDist

import pytest

from tests.chariot.positions import HALF_TRACK, LENGTH, WIDTH, command, initiative, race, set_distance
from wargym.envs.chariot.codes import Order, Pace
from wargym.envs.chariot.game import GAME
from wargym.envs.chariot.odds import odds_of
from wargym.envs.chariot.referee import route
from wargym.envs.core.table import Table


def by_eye(announced):
    announced.by_eye = True
    return announced


def test_a_routes_chance_of_a_crash_is_that_of_pivoting_too_late():
    """Along the wall's normal, the second leg is shorter the longer the first, whose error is 8% of 5".

    The front corner ends at `first + (8 − first + LENGTH / 2 + WIDTH / 2) × cos 45°` from the start.
    """
    corner = 5.4 + (8 - 5.4 + LENGTH / 2 + WIDTH / 2) * math.cos(math.pi / 4)
    table = race((0, HALF_TRACK - corner, 90))
    set_distance(table, 8)
    assert odds_of(table, route([(5, -45)])).crash == 0
    assert odds_of(table, by_eye(route([(5, -45)]))).crash == pytest.approx(1 - NormalDist().cdf(1), abs=0.04)


@pytest.mark.parametrize("rules", ["v0", "v1"])
def test_no_pace_is_called_dangerous_on_the_straight_from_the_grid(rules):
    table = Table(GAME, {"players": 2, "builds": "stock", "rules": rules})
    initiative(table, [6, 6, 1, 1])
    odds = [odds_of(table, command(Order.PACE, pace)) for pace in Pace]
    assert [each.inches for each in odds] == pytest.approx([8, 4.5, 11.5])
    assert [each.crash for each in odds] == [0, 0, 0]


@pytest.mark.parametrize(("apart", "is_too_close"), [(11.9, True), (12.1, False)])
def test_a_cannon_is_told_of_its_minimum(apart, is_too_close):
    table = race((0, 0), (8 + LENGTH + apart, 0), builds="cannon")
    set_distance(table, 8)
    table.play(route())
    assert odds_of(table, table.offers()[1]).is_too_close == is_too_close


def test_what_was_announced_is_told_beside_what_was_measured():
    table = race((0, 0), error=0.3)
    set_distance(table, 12)
    events = table.play(by_eye(route([(6, 5)])))
    pivot = next(event for event in events if event.kind < 0 and event.angle != 0)
    assert table.narrate(events)[0] == f'Red announced 6", which comes out as {pivot.x - 50:.1f}"'
