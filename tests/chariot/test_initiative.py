import pytest

from tests.chariot.positions import (
    LENGTH,
    asked,
    command,
    idle_turn,
    in_seat_order,
    initiative,
    near,
    new_table,
    race,
    spot_of,
)
from wargym.envs.chariot.codes import Order, Phase
from wargym.envs.chariot.game import GAME
from wargym.envs.core.table import Table


def order_of(table):
    return table.position.order[: table.position.in_order].tolist()


def test_the_rulebooks_example_of_initiative():
    """A 5, B 10, C 14, D 10; then B rolls 3 and D 9."""
    table = new_table(4)
    initiative(table, [4, 5, 3, 3, 5, 5, 2, 4, 1, 2, 4, 5], signs=[-1, 1, 1, 1])
    assert order_of(table) == [2, 3, 1, 0]
    assert asked(table) == (2, Phase.PACE)


def test_ties_roll_off_until_broken_and_only_among_the_tied():
    table = new_table(3)
    initiative(table, [3, 3] * 3 + [1, 1, 4, 4, 4, 4] + [2, 2, 2, 2] + [1, 1, 1, 2], signs=[1] * 3)
    assert order_of(table) == [2, 1, 0]


def test_plus_or_minus_is_secret():
    views = []
    for sign in (1, -1):
        table = new_table(2)
        assert table.play(command(Order.INITIATIVE, sign)) == []
        views.append(table.observation.copy())
    assert (views[0] == views[1]).all()


def test_initiative_is_rolled_again_each_turn():
    table = race((0, 0), (40, 0))
    idle_turn(table)
    initiative(table, [1, 1, 6, 6])
    assert (order_of(table), table.position.turn) == ([1, 0], 2)


def test_the_grid_has_three_to_a_row_on_the_usual_track_with_two_inches_between_rows():
    table = Table(GAME, {"players": 8, "tracks": "oval", "builds": "stock"})
    initiative(table, in_seat_order(8)[::-1])
    poses = table.position.chariots["pose"][::-1]  # the last seat scored highest
    fronts = [38, 38 - (LENGTH + 2), 38 - 2 * (LENGTH + 2)]
    assert poses["x"] + LENGTH / 2 == pytest.approx([fronts[rank // 3] for rank in range(8)])
    assert poses["y"][:3] == pytest.approx(
        [41 - 6 / 2.54, 41, 41 + 6 / 2.54]
    )  # the first bend is to the left


def test_a_wider_track_has_more_to_a_row():
    table = new_table(6)  # 12" holds five bases of 5 cm, with a little room between them
    initiative(table, in_seat_order(6))
    assert spot_of(table, 4) == near(-LENGTH / 2, 4.8, 0)
    assert spot_of(table, 5) == near(-1.5 * LENGTH - 2, -4.8, 0)
