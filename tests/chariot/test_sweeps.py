import pytest

from tests.chariot.positions import PASS, WIDTH, asked, chariot, command, drive, near, race, spot_of, wounds
from wargym.envs.chariot.codes import Order, Part, Phase, Refusal, Status

NO_SCYTHE_WOUND = [1, 1]
THREE_MISSES = [1, 1, 1]


def alongside(gap=1.0, **config):
    table = race((0, 0), (5, WIDTH + gap), **config)
    drive(table)
    return table


def sweep(at_driver=0, target=1):
    return command(Order.SWEEP, at_driver, target)


@pytest.mark.parametrize(("gap", "phase"), [(1.95, Phase.SWEEP), (2.05, Phase.ATTACK)])
def test_passing_within_two_inches_gives_the_chance_to_sweep(gap, phase):
    assert asked(alongside(gap)) == (0, phase)


def test_a_sweep_slides_into_contact_deals_d3_hits_and_goes_on_with_the_route():
    table = race((0, 0), (5, WIDTH + 1))
    drive(table, [(12, -10)], inches=12)
    assert spot_of(table) == near(5, 0, 0)
    table.play(sweep(), [3, 4, 3, *THREE_MISSES])
    table.play(PASS, [])
    assert (wounds(table, 1)[0], spot_of(table)) == (4, near(12, 1, -10))


def test_declining_leaves_the_route_as_announced():
    table = alongside()
    table.play(PASS, [])
    assert (asked(table), spot_of(table)) == ((0, Phase.ATTACK), near(8, 0, 0))


def test_better_scythes_deal_one_more_hit():
    table = alongside(builds="scythes")
    table.play(sweep(), [1, 4, 4, *THREE_MISSES])
    assert wounds(table, 1)[0] == 3


@pytest.mark.parametrize(("first", "then"), [("sweeps", Phase.ATTACK), ("declines", Phase.SWEEP)])
def test_there_is_one_sweep_a_move(first, then):
    table = race((0, 0), (4, WIDTH + 0.5), (8, -WIDTH - 0.5))
    drive(table)
    if first == "sweeps":
        table.play(sweep(), [*NO_SCYTHE_WOUND, *THREE_MISSES])
    table.play(PASS, [])
    assert asked(table) == (0, then)


def test_the_slide_must_be_clear_of_other_chariots():
    table = race((0, 0), (8, WIDTH + 1.5), (3.9 + 8, WIDTH + 0.5))
    drive(table)
    assert table.position.move.alongside == 2


def test_the_slide_must_be_clear_of_walls():
    table = race((0, 4.9), (5, 4.9 + WIDTH + 0.5))  # the other is beyond the wall, as on a two-way stretch
    drive(table)
    assert asked(table) == (0, Phase.ATTACK)


def test_the_guard_splits_its_attacks_at_minus_one_against_a_guarded_driver():
    table = alongside()
    table.play(sweep(at_driver=2), [*NO_SCYTHE_WOUND, 4, 4, 4, 5, 4])
    assert wounds(table, 1)[1:3] == [2, 3]


def test_a_driver_without_a_guard_is_hit_at_no_penalty_and_nobody_answers():
    table = alongside()
    chariot(table, 1).wounds[Part.GUARD] = 0
    assert table.refusal(sweep(at_driver=2)) == Refusal.BAD_SPLIT
    table.play(sweep(at_driver=3), [*NO_SCYTHE_WOUND, 4, 4, 3, 4, 3])
    assert (wounds(table, 1)[Part.DRIVER], asked(table)) == (2, (0, Phase.ATTACK))


def test_the_other_guard_answers_with_one_attack_fewer():
    table = alongside()
    table.play(sweep(), [*NO_SCYTHE_WOUND, *THREE_MISSES])
    assert asked(table) == (1, Phase.ANSWER)
    assert table.refusal(command(Order.ANSWER, 3, 0)) == Refusal.BAD_SPLIT
    table.play(command(Order.ANSWER, 1, 0), [4, 4, 5, 4])
    assert (wounds(table)[1:3], spot_of(table)) == ([2, 3], near(8, 1, 0))


def test_a_guard_who_was_just_wounded_does_not_answer():
    table = alongside()
    table.play(sweep(), [*NO_SCYTHE_WOUND, 4, 1, 1, 4])
    assert asked(table) == (0, Phase.ATTACK)


def test_a_guard_who_drives_makes_no_attacks():
    table = alongside()
    chariot(table).wounds[Part.DRIVER] = 0
    table.play(sweep(), NO_SCYTHE_WOUND)
    table.play(PASS, [])
    assert asked(table) == (1, Phase.PACE)


def test_scythes_that_wreck_end_the_exchange():
    table = alongside()
    chariot(table, 1).wounds[Part.CHARIOT] = 1
    table.play(sweep(), [1, 4])
    assert (chariot(table, 1).status, spot_of(table)) == (Status.WRECKED, near(8, 1, 0))


def test_an_answer_that_kills_the_crew_ends_the_move():
    table = alongside()
    chariot(table).wounds[1:3] = 1, 0
    table.play(sweep(), NO_SCYTHE_WOUND)
    table.play(command(Order.ANSWER, 2, 0), [4, 1, 4])
    assert (chariot(table).status, spot_of(table)[0]) == (Status.WRECKED, pytest.approx(5))
