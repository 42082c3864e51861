"""Carrying, throwing, strays and scoring."""

import math

import numpy as np
import pytest

from tests.passe_a_dix.positions import (
    ALCHEMIST,
    ARCHER,
    CROSSBOW,
    GARLAN,
    GUARD,
    KNIGHT,
    LEE,
    PASS,
    PRIEST,
    RECRUIT,
    activate,
    damage,
    end_turn,
    exchange,
    hand_pebble,
    happened,
    lock,
    melee,
    model,
    order,
    refusal,
    spot,
    stage,
)
from wargym.envs.core.menu import make_command
from wargym.envs.passe_a_dix.codes import EventKind, Order, Phase, Refusal
from wargym.envs.passe_a_dix.rules.profile import Card


def ready_to_throw(thrower=(8, 6), catcher=(8, 17), others=None, **options):
    """The Knight has a pebble for Garlan, who is 10" away unless told otherwise."""
    table = stage({KNIGHT: thrower, GARLAN: catcher, **(others or {})}, **options)
    hand_pebble(table, KNIGHT)
    activate(table, KNIGHT)
    return table


def throw(table, estimate, thrower=KNIGHT, catcher=GARLAN):
    return order(table, Order.THROW, thrower, catcher, amount=estimate)


def place(table, x, y):
    table.play(make_command(Order.PLACE, points=[(x, y)]), [])


def scores(table):
    return table.position.scores.tolist()


@pytest.mark.parametrize(("y", "pebble"), [(11, 1), (10.9, -1)])
def test_a_model_that_ends_an_action_touching_a_pebble_picks_it_up_for_free(y, pebble):
    table = stage({KNIGHT: (12, 8)})
    activate(table, KNIGHT)
    order(table, Order.WALK, KNIGHT, points=[(12, y)])
    assert (model(table, KNIGHT).pebble, model(table, KNIGHT).ap) == (pebble, 2)


def test_a_bearer_takes_no_second_pebble_and_cannot_cover_it():
    table = ready_to_throw((12, 9))
    order(table, Order.WALK, KNIGHT, points=[(12, 12)])
    pebble = table.position.pebbles[1]
    assert (model(table, KNIGHT).pebble, pebble.bearer) == (0, -1)
    assert math.hypot(pebble.x - 12, pebble.y - 12) == pytest.approx(0.5, abs=0.01)


def test_a_pebble_cannot_be_picked_up_until_the_combat_is_over():
    table = stage({GARLAN: (12, 11), ARCHER: (13, 11)})
    lock(table, GARLAN, ARCHER)
    model(table, ARCHER).ap = 0
    activate(table, GARLAN)
    exchange(table, GARLAN, ARCHER, Card.NORMAL, dice=[1, 1])
    assert model(table, GARLAN).pebble == -1
    exchange(table, GARLAN, ARCHER, Card.NORMAL, dice=[6, 6])
    assert model(table, GARLAN).pebble == 1


@pytest.mark.parametrize(
    ("target", "bearer", "dice", "hits"),
    [
        (GUARD, GUARD, [2, 3], True),  # Defence 9
        (GUARD, KNIGHT, [3, 3], False),  # Combat 3
        (ALCHEMIST, ALCHEMIST, [3, 3], False),  # an alchemist keeps its Defence of 11
    ],
)
def test_a_bearer_has_one_less_defence_and_combat(target, bearer, dice, hits):
    table = melee(KNIGHT, target, alert=False)
    hand_pebble(table, bearer)
    assert bool(happened(exchange(table, KNIGHT, target, Card.NORMAL, dice=dice), EventKind.STRUCK)) == hits


def test_a_bearer_has_one_less_reflex():
    table = melee(KNIGHT, GUARD)
    hand_pebble(table, KNIGHT)
    assert happened(
        order(table, Order.WALK, KNIGHT, points=[(5, 6)], dice=[4, 3, 3, 3, 1, 1]), EventKind.HELD
    )


def test_a_bearer_has_one_less_mind():
    table = stage({GARLAN: (4, 5), KNIGHT: (8, 5), LEE: (4, 19), ARCHER: (8, 19)})
    hand_pebble(table, LEE)
    end_turn(table, [4, 3, 3, 3])
    assert table.to_move[0] == 0


def test_a_bearer_cannot_shoot_until_it_drops_the_pebble_which_is_free():
    table = stage({CROSSBOW: (8, 6), GUARD: (8, 16)})
    hand_pebble(table, CROSSBOW)
    activate(table, CROSSBOW)
    assert refusal(table, Order.SHOOT, CROSSBOW, GUARD) == Refusal.CANNOT_SHOOT
    order(table, Order.DROP, CROSSBOW, points=[(0, 6)])
    pebble = table.position.pebbles[0]
    assert (pebble.x, pebble.y, model(table, CROSSBOW).ap) == (7.5, 6, 2)
    assert refusal(table, Order.SHOOT, CROSSBOW, GUARD) == Refusal.NONE


def test_in_combat_a_pebble_is_dropped_amid_the_fighters():
    table = melee(KNIGHT, GUARD, gap=1)
    hand_pebble(table, KNIGHT)
    order(table, Order.DROP, KNIGHT, points=[(0, 6)])
    assert (table.position.pebbles[0].x, table.position.pebbles[0].y) == (9, 6)


def test_a_bearer_that_is_removed_drops_its_pebble_where_it_stood():
    table = melee(GUARD, RECRUIT, alert=False, gap=1)
    hand_pebble(table, RECRUIT)
    model(table, RECRUIT).damage = 6
    exchange(table, GUARD, RECRUIT, Card.NORMAL, dice=[3, 3])
    pebble = table.position.pebbles[0]
    assert (pebble.bearer, pebble.x, pebble.y) == (-1, 10, 6)


@pytest.mark.parametrize("estimate", [10, 11])
def test_a_right_estimate_is_caught_for_free_and_scores_the_distance(estimate):
    table = ready_to_throw()
    throw(table, estimate)
    assert (model(table, GARLAN).pebble, model(table, GARLAN).ap, model(table, KNIGHT).ap) == (0, 4, 2)
    assert scores(table) == [10, 0]


@pytest.mark.parametrize(
    ("thrower", "catcher", "points"),
    [
        (6, 17.2, 11),  # rounded up
        (17, 6, 10),  # either way
        (4, 11, 0),  # it does not cross
        (11.7, 18, 0),  # the thrower is astride the midline
        (4, 12.3, 0),  # and here the pebble
        (3.4, 14, 0),  # from its own deployment zone
        (14, 3.4, 0),  # to it
        (10, 21, 10 + 5),  # to the enemy's
        (21, 10, 10 + 5),  # from it
    ],
)
def test_what_a_catch_scores(thrower, catcher, points):
    table = ready_to_throw((8, thrower), (8, catcher))
    throw(table, abs(thrower - catcher) - 0.5)
    assert (model(table, GARLAN).pebble, scores(table)) == (0, [points, 0])


def test_only_the_best_throw_of_the_turn_with_a_pebble_counts():
    table = ready_to_throw(others={RECRUIT: (8, 4), LEE: (2, 22), GUARD: (4, 22)})
    throw(table, 10.5)
    activate(table, GARLAN)
    throw(table, 12.5, GARLAN, RECRUIT)
    assert scores(table) == [12, 0]
    activate(table, RECRUIT)
    throw(table, 12.5, RECRUIT, GARLAN)
    assert scores(table) == [12, 0]
    end_turn(table)
    activate(table, GARLAN)
    throw(table, 10.5, GARLAN, KNIGHT)
    assert scores(table) == [22, 0]


def test_each_pebble_scores_on_its_own():
    table = ready_to_throw(others={PRIEST: (14, 6), RECRUIT: (14, 15)})
    hand_pebble(table, PRIEST, 1)
    throw(table, 10.5)
    activate(table, PRIEST)
    throw(table, 8.5, PRIEST, RECRUIT)
    assert scores(table) == [18, 0]


@pytest.mark.parametrize(("wounds", "limit"), [(2, 15), (3, 10), (7, 5)])
def test_health_caps_the_estimate(wounds, limit):
    table = ready_to_throw()
    model(table, KNIGHT).damage = wounds
    assert refusal(table, Order.THROW, KNIGHT, GARLAN, amount=limit) == Refusal.NONE
    assert refusal(table, Order.THROW, KNIGHT, GARLAN, amount=limit + 0.1) == Refusal.BAD_ESTIMATE


def test_a_throw_needs_a_free_friend_in_sight_with_empty_hands():
    table = ready_to_throw((20, 3), (20, 10), {RECRUIT: (14, 3), GUARD: (13, 3), PRIEST: (16, 6)})
    lock(table, RECRUIT, GUARD)
    hand_pebble(table, PRIEST, 1)
    reasons = [refusal(table, Order.THROW, KNIGHT, target) for target in (GARLAN, RECRUIT, PRIEST, GUARD)]
    assert reasons == [Refusal.UNSEEN, Refusal.IN_COMBAT, Refusal.HANDS_FULL, Refusal.WRONG_TARGET]
    lock(table, KNIGHT, GUARD)
    assert refusal(table, Order.THROW, KNIGHT, GARLAN) == Refusal.IN_COMBAT


@pytest.mark.parametrize(("estimate", "spread"), [(9.5, 1), (8, 2), (11.1, 1), (13.5, 3)])
def test_the_opponent_places_a_stray_within_the_error_rounded_up(estimate, spread):
    table = ready_to_throw()
    throw(table, estimate)
    assert (table.position.phase, table.to_move[0]) == (Phase.PLACE, 1)
    reasons = [refusal(table, Order.PLACE, -1, points=[(x, 17)]) for x in (9 + spread, 9.1 + spread, 8.5)]
    assert reasons == [Refusal.NONE, Refusal.TOO_WIDE, Refusal.NO_ROOM]


def test_a_stray_cannot_be_put_in_a_house():
    table = ready_to_throw((8, 7), (18, 7))
    throw(table, 7)
    assert refusal(table, Order.PLACE, -1, points=[(20, 7)]) == Refusal.NO_ROOM


def test_a_friend_pays_to_catch_a_stray_and_scores_to_where_it_fell():
    table = ready_to_throw()
    throw(table, 9.5)
    place(table, 8, 15)
    order(table, Order.CATCH, GARLAN)
    assert (model(table, GARLAN).ap, spot(table, GARLAN), scores(table)) == (3, (8, 15), [8, 0])


def stray_by_the_guard():
    table = ready_to_throw(others={GUARD: (11.5, 17)})
    throw(table, 9.5)
    return table


def test_a_nearer_enemy_intercepts_and_scores_nothing():
    table = stray_by_the_guard()
    place(table, 10, 17)
    assert table.to_move[0] == 1
    assert happened(order(table, Order.CATCH, GUARD), EventKind.INTERCEPTED)
    assert (model(table, GUARD).pebble, model(table, GUARD).ap, scores(table)) == (0, 1, [0, 0])


def test_a_stray_is_offered_nearest_first_and_lies_there_if_all_decline():
    table, asked = stray_by_the_guard(), []
    place(table, 10, 17)
    while table.position.phase == Phase.CATCH:
        asked.append(table.position.stray.catcher)
        table.play(PASS, [])
    pebble = table.position.pebbles[0]
    assert (asked, pebble.bearer, pebble.x, pebble.y) == ([GUARD, GARLAN], -1, 10, 17)


@pytest.mark.parametrize(("field", "value"), [("ap", 0), ("halted", True), ("down", True), ("pebble", 1)])
def test_a_model_that_is_spent_halted_down_or_laden_cannot_catch(field, value):
    table = stray_by_the_guard()
    model(table, GUARD)[field] = value
    place(table, 10, 17)
    assert table.position.stray.catcher == GARLAN


def test_a_catcher_in_combat_must_disengage():
    table = ready_to_throw(others={ARCHER: (11.5, 17), RECRUIT: (12.5, 17)})
    lock(table, ARCHER, RECRUIT)
    throw(table, 9.5)
    place(table, 10, 17)
    order(table, Order.CATCH, ARCHER, dice=[1, 1, 6, 6, 5, 5])
    assert (damage(table, ARCHER), model(table, ARCHER).pebble) == ([2], 0)


@pytest.mark.parametrize(("catcher", "right"), [(17, 0.573), (21.5, 0.705)])
def test_a_bots_estimate_has_an_error_of_six_percent_and_is_capped(catcher, right):
    """At 10", half an inch is 0.79 deviations either way. At 14.5" it is 0.56, and none is too long."""
    table = ready_to_throw((8, 6), (8, catcher))
    action = next(action for action, command in table.offers().items() if command.kind == Order.THROW)
    trials = table.take(np.zeros(2000, int)).sample(0, seed=1)
    trials.step(np.full(2000, action))
    assert (trials.state.phase != Phase.PLACE).mean() == pytest.approx(right, abs=0.04)
