import pytest

from tests.chariot.positions import (
    FAR_AWAY,
    LENGTH,
    PASS,
    asked,
    chariot,
    command,
    drive,
    idle_turn,
    initiative,
    near,
    race,
    spot_of,
    wounds,
)
from wargym.envs.chariot.codes import Order, Part, Phase, Refusal, Status

UNHURT = [5, 3, 4, 2, 2, 0]


def facing(gap, build="stock", *others, **config):
    """Seat 0 has moved, and seat 1 is `gap` ahead of it, from base to base."""
    spots = [(-8, 0), (LENGTH + gap, 0), *others]
    table = race(*spots, builds=[build] + ["stock"] * (len(spots) - 1), **config)
    drive(table)
    return table


def shoot(distance=0.0, target=1):
    return command(Order.SHOOT, target=target, amount=distance)


@pytest.mark.parametrize(("build", "reach"), [("stock", 18), ("longbow", 24), ("arquebus", 30)])
def test_range_is_measured_from_base_to_base(build, reach):
    table = facing(reach - 0.05, build, (LENGTH + reach + 0.05, 1.99))
    assert table.refusal(shoot(target=1)) == Refusal.NONE
    assert table.refusal(shoot(target=2)) == Refusal.OUT_OF_RANGE


def test_a_guard_shoots_in_any_direction():
    table = race((10, 0), (5, 4))
    drive(table)
    assert table.refusal(shoot()) == Refusal.NONE


@pytest.mark.parametrize(("face", "part"), [(1, 3), (2, 1), (3, 2), (4, 0), (5, 0), (6, 0)])
def test_a_bow_rolls_a_die_for_each_attack_and_locates_each_hit(face, part):
    table = facing(10)
    table.play(shoot(), [4, 5, 1, face, 4])
    assert wounds(table, 1) == [left - (index == part) for index, left in enumerate(UNHURT)]


def test_a_hit_on_a_dead_part_lands_on_the_chariot():
    table = facing(10)
    chariot(table, 1).wounds[Part.GUARD] = 1
    table.play(shoot(), [5, 6, 1, 3, 4, 3, 4])
    assert wounds(table, 1)[:3] == [4, 3, 0]


@pytest.mark.parametrize(("build", "left"), [("stock", 5), ("arquebus", 4)])
def test_an_arquebus_pierces_by_one(build, left):
    table = facing(10, build)
    table.play(shoot(), [5, 1, 1, 6, 3])
    assert wounds(table, 1)[0] == left


@pytest.mark.parametrize(("gap", "refusal"), [(0.95, Refusal.NONE), (1.05, Refusal.OUT_OF_RANGE)])
def test_a_strike_reaches_one_inch(gap, refusal):
    assert facing(gap).refusal(command(Order.STRIKE, 0, 1)) == refusal


@pytest.mark.parametrize(
    ("build", "at_driver", "dice", "crew"),
    [
        ("stock", 0, [4, 4], [3, 3]),
        ("stock", 1, [4], [3, 4]),
        ("stock", 1, [5, 4], [2, 4]),
        ("stock", 0, [4, 3], [3, 4]),
        ("guard-crushing", 0, [4, 3], [3, 3]),
    ],
)
def test_a_strike_is_one_attack_in_place_of_shooting(build, at_driver, dice, crew):
    table = facing(0.5, build)
    table.play(command(Order.STRIKE, at_driver, 1), dice)
    assert (wounds(table, 1)[1:3], asked(table)) == (crew, (1, Phase.PACE))


def test_a_guard_who_replaces_the_driver_no_longer_shoots():
    table = race((0, 0), (20, 0))
    chariot(table).wounds[Part.DRIVER] = 0
    drive(table)
    assert (chariot(table).status, asked(table)) == (Status.RACING, (1, Phase.PACE))


@pytest.mark.parametrize(("distance", "legal"), [(11.9, False), (12, True), (48, True), (48.1, False)])
def test_a_cannon_names_twelve_to_forty_eight_inches(distance, legal):
    assert facing(20, "cannon").refusal(shoot(distance)) == (Refusal.NONE if legal else Refusal.BAD_DISTANCE)


@pytest.mark.parametrize(
    ("dice", "left"),
    [([2, 3], 5), ([2, 4, 3, 4, 2, 4, 1], 4), ([6, 1, 1, 4, 2], 4)],
    ids=["stops short", "bounces into it", "lands on it"],
)
def test_a_ball_lands_d6_beyond_the_distance_and_bounces_d6_at_piercing_three(dice, left):
    table = facing(20, "cannon")
    table.play(shoot(14.5), dice)
    assert wounds(table, 1)[0] == left


def test_a_ball_flies_over_what_is_before_its_landing():
    table = facing(12, "cannon")
    table.play(shoot(14), [2, 6])
    assert wounds(table, 1) == UNHURT


def test_every_chariot_under_the_bounce_is_hit():
    table = facing(20, "cannon", (2 * LENGTH + 20.5, 0.5), (LENGTH + 22, 3))
    table.play(shoot(18), [3, 5, 1, 4, 2, 1, 4, 2])
    assert [wounds(table, seat)[0] for seat in (1, 2, 3)] == [4, 4, 5]


def may_fire_next_turn(table):
    idle_turn(table)
    initiative(table, [6, 6, 1, 1])
    drive(table)
    return asked(table) == (0, Phase.ATTACK)


def test_a_misfire_of_one_hits_the_firer_who_never_fires_again():
    table = facing(20, "cannon")
    table.play(shoot(15), [1, 1, 3, 4, 2, 2, 2])
    assert wounds(table) == [4, 2, 4, 2, 2, 0]
    assert [may_fire_next_turn(table) for _ in range(3)] == [False] * 3


@pytest.mark.parametrize("face", [2, 3])
def test_a_misfire_of_two_or_three_stops_this_shot_and_the_next_turns(face):
    table = facing(20, "cannon")
    table.play(shoot(15), [1, face])
    assert [may_fire_next_turn(table) for _ in range(2)] == [False, True]


def test_a_misfire_of_four_or_more_deals_one_hit():
    table = facing(20, "cannon")
    table.play(shoot(15), [1, 4, 6, 4, 2])
    assert wounds(table, 1)[0] == 4


def wrecked(left, face, **config):
    """Seat 1 had those wounds left, and a shot at that location has taken one more."""
    table = facing(10, "stock", FAR_AWAY, **config)
    chariot(table, 1).wounds[:] = left
    table.play(shoot(), [5, 1, 1, face, 6])
    return table


def second_turn(table):
    idle_turn(table)
    initiative(table, [3, 3, 6, 6, 1, 1])


@pytest.mark.parametrize(
    ("left", "face"),
    [([1, 3, 4, 2, 2, 0], 4), ([5, 0, 1, 2, 2, 0], 3), ([5, 3, 4, 0, 1, 0], 1)],
    ids=["no structure", "no crew", "no mounts"],
)
def test_a_wreck_is_set_aside_and_repairs_nothing_until_the_next_turn(left, face):
    table = wrecked(left, face)
    assert (chariot(table, 1).status, asked(table)) == (Status.WRECKED, (2, Phase.PACE))
    second_turn(table)
    assert asked(table) == (1, Phase.REPAIR)


def test_under_v0_a_repair_may_be_followed_at_once_by_a_restart_and_a_move():
    table = wrecked([1, 3, 4, 2, 2, 0], 4, rules="v0")
    second_turn(table)
    assert table.refusal(command(Order.REPAIR, Part.GUARD)) == Refusal.UNHURT
    table.play(command(Order.REPAIR, Part.CHARIOT), [])
    table.play(command(Order.REJOIN), [])
    assert (wounds(table, 1)[0], asked(table), table.position.move.free_pivot) == (1, (1, Phase.PACE), True)


def repaired(left, face, part):
    """The third turn's decision of seat 1, which spent the second repairing that part."""
    table = wrecked(left, face)
    second_turn(table)
    table.play(command(Order.REPAIR, part), [])
    assert (chariot(table, 1).status, asked(table)) == (Status.WRECKED, (0, Phase.PACE))
    second_turn(table)
    return table


def test_a_turn_beside_the_track_is_a_repair_or_a_restart_and_never_both():
    table = repaired([1, 3, 4, 2, 2, 0], 4, Part.CHARIOT)
    table.play(command(Order.REJOIN), [])
    assert (wounds(table, 1)[0], asked(table), table.position.move.free_pivot) == (1, (1, Phase.PACE), True)
    assert table.refusal(command(Order.REPAIR, Part.CHARIOT)) == Refusal.WRONG_PHASE


def test_a_wreck_cannot_rejoin_without_a_mount_a_driver_and_structure():
    table = repaired([1, 2, 4, 2, 2, 0], 4, Part.DRIVER)
    assert table.refusal(command(Order.REJOIN)) == Refusal.WRONG_PHASE


def test_a_living_guard_counts_as_a_driver():
    assert asked(repaired([5, 0, 1, 2, 2, 0], 3, Part.GUARD)) == (1, Phase.REJOIN)


@pytest.mark.parametrize("first", [[PASS], []], ids=["by the menu", "at once"])
def test_a_wreck_that_could_rejoin_may_stay_to_repair_one_more_wound(first):
    table = repaired([1, 3, 4, 2, 2, 0], 4, Part.CHARIOT)
    for each in (*first, command(Order.REPAIR, Part.CHARIOT)):
        table.play(each, [])
    assert (wounds(table, 1)[0], chariot(table, 1).status, asked(table)) == (
        2,
        Status.WRECKED,
        (0, Phase.PACE),
    )


def test_a_wreck_can_be_neither_hit_nor_rammed():
    table = wrecked([1, 3, 4, 2, 2, 0], 4)
    second_turn(table)
    table.play(command(Order.REPAIR, Part.CHARIOT), [])
    drive(table, inches=14)
    assert (spot_of(table), asked(table)) == (near(14, 0, 0), (2, Phase.PACE))
