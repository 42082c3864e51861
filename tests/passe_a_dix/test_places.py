"""The menu's places follow the position, and the entity view and the odds tell it truly."""

import math

import numpy as np
import pytest

from tests.passe_a_dix.positions import (
    CROSSBOW,
    GARLAN,
    GUARD,
    GUARD_2,
    KNIGHT,
    LEE,
    activate,
    hand_pebble,
    happened,
    order,
    stage,
)
from wargym.envs.core.menu import make_command
from wargym.envs.passe_a_dix import referee
from wargym.envs.passe_a_dix.codes import EventKind, Order
from wargym.envs.passe_a_dix.entities import FIRST_PEBBLE, FIRST_PIECE, Row
from wargym.envs.passe_a_dix.menu.destinations import BONUS, LONGEST, MARK, SCREEN
from wargym.envs.passe_a_dix.odds import forecast


def knights_go(spots, bearer, **options):
    table = stage(spots, **options)
    hand_pebble(table, bearer, 1)
    activate(table, KNIGHT)
    return table


def end_of(table, slot):
    """Of the run, or of the walk if that gets there."""
    offers = table.offers()
    return tuple(offers.get(slot + 1, offers[slot]).points[0].tolist())


@pytest.mark.parametrize("garlan", [(3, 6), (10, 9), (16, 4)])
@pytest.mark.parametrize("bearer", [KNIGHT, GARLAN])
def test_the_longest_throw_is_just_within_the_arm_and_across_the_midline(garlan, bearer):
    x, y = end_of(knights_go({KNIGHT: (16, 18), GARLAN: garlan}, bearer), LONGEST)
    assert y > 12.5 and 14 < math.dist((x, y), garlan) - 1 < 15


def test_the_place_for_the_bonus_touches_the_enemys_zone_within_a_throw():
    table = knights_go({KNIGHT: (16, 16), GARLAN: (4, 7)}, GARLAN)
    x, y = end_of(table, BONUS)
    assert 20.5 < y < 21 and 14 < math.dist((x, y), (4, 7)) - 1 < 15
    order(table, Order.RUN, KNIGHT, points=[(x, y)])
    activate(table, GARLAN)
    order(table, Order.THROW, GARLAN, KNIGHT, amount=15)
    assert table.position.scores[0] == 15 + 5


def test_a_catcher_is_marked_on_the_throwers_side():
    table = knights_go({KNIGHT: (5, 7), GUARD: (8, 6), LEE: (8, 17)}, LEE)
    assert end_of(table, MARK) == pytest.approx((8, 8.5))
    assert table.offers()[MARK].target == GUARD


def test_a_bearer_is_screened_from_the_nearest_enemy():
    table = knights_go({KNIGHT: (10, 6), GARLAN: (8, 8), GUARD: (8, 15), GUARD_2: (17, 8)}, GARLAN)
    assert end_of(table, SCREEN) == pytest.approx((8, 9.1))


def test_each_seat_sees_the_entities_from_its_own_edge():
    table = knights_go({KNIGHT: (6, 6), GARLAN: (6, 15), LEE: (18, 21)}, KNIGHT)
    for seat, knight, turn in ((0, KNIGHT, 1), (1, 10 + KNIGHT, -1)):
        seen = table.observe(seat, view="entities")
        rows = seen["entities"][0].view(Row.dtype)[:, 0]
        assert seen["entity_mask"][0, :20].sum() == 3
        for row in rows[[knight, FIRST_PEBBLE + 1]]:
            assert (row.x, row.y, row.own) == (-0.25 * turn, -0.25 * turn, turn)
        assert rows[knight].attributes.tolist() == pytest.approx([0.6, 0.2, 0.3, 0.9])  # each less 1
        assert (rows[FIRST_PIECE].x, rows[FIRST_PIECE].y) == pytest.approx((8 / 24 * turn, -5 / 24 * turn))
    throw = next(slot for slot, offer in table.offers().items() if offer.kind == Order.THROW)
    assert table.observe(0, view="entities")["action_entities"][0, throw].tolist() == [KNIGHT, GARLAN]


@pytest.mark.slow
def test_an_exact_throw_is_sure_and_one_by_eye_has_the_normal_error():
    table = knights_go({KNIGHT: (8, 6), GARLAN: (8, 17)}, KNIGHT)
    throw = make_command(Order.THROW, KNIGHT, GARLAN, by_eye=True)
    right = math.erf(0.5 / (0.06 * 10.5) / math.sqrt(2))
    assert forecast(table.position, table.setup, throw).chance == pytest.approx(right, abs=0.01)
    throw.amount, throw.by_eye = referee.exact_estimate(table.position, throw), False
    odds = forecast(table.position, table.setup, throw)
    assert (throw.amount, odds.chance, odds.points) == (10.5, 1, 10)


@pytest.mark.parametrize(("by_eye", "y", "chance"), [(False, 13, 1), (True, 13, 0.5), (False, 13.1, 0)])
def test_a_charge_at_its_full_length_is_an_even_bet_by_eye(by_eye, y, chance):
    table = knights_go({KNIGHT: (8, 6), GUARD: (8, y)}, GUARD)
    charge = make_command(Order.CHARGE, KNIGHT, GUARD, by_eye=by_eye)
    assert forecast(table.position, table.setup, charge).chance == pytest.approx(chance, abs=0.02)


def test_an_estimate_that_is_given_by_eye_is_misjudged_and_told_beside_the_measure():
    table = stage({CROSSBOW: (8, 6), GUARD: (8, 17)})
    table.position.models[GUARD].ap = 0
    activate(table, CROSSBOW)
    told = []
    for seed in range(60):
        trial = table.sample(0, seed)
        told += happened(
            trial.play(make_command(Order.SHOOT, CROSSBOW, GUARD, amount=20, by_eye=True)), EventKind.MEASURED
        )
    estimates = [event.x for event in told]
    assert (np.mean(estimates), np.std(estimates)) == pytest.approx((20, 1.2), abs=0.45)
    assert table.narrate(told[:1]) == [
        f"The estimate was {told[0].x:.1f}″, and the base lay between 10.0″ and 11.0″"
    ]
