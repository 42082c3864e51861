"""Walking, running, charging, engaging and disengaging."""

import pytest

from tests.passe_a_dix.positions import (
    GARLAN,
    GUARD,
    GUARD_2,
    KNIGHT,
    LEE,
    RECRUIT,
    RECRUIT_2,
    SPEARMAN,
    activate,
    card,
    damage,
    happened,
    lock,
    melee,
    model,
    order,
    play_cards,
    refusal,
    spot,
    stage,
)
from wargym.envs.core.menu import make_command
from wargym.envs.passe_a_dix.codes import EventKind, Order, Phase, Refusal
from wargym.envs.passe_a_dix.rules.profile import Card


def knight_at(x, y, others=None, **options):
    table = stage({KNIGHT: (x, y), **(others or {})}, **options)
    activate(table, KNIGHT)
    return table


@pytest.mark.parametrize(("kind", "inches", "cost"), [(Order.WALK, 4, 1), (Order.RUN, 10, 2)])
def test_a_move_goes_as_far_as_the_profile_says(kind, inches, cost):
    table = knight_at(2, 5)
    assert refusal(table, kind, KNIGHT, points=[(2.1 + inches, 5)]) == Refusal.NO_WAY
    order(table, kind, KNIGHT, points=[(2 + inches, 5)])
    assert (spot(table, KNIGHT), model(table, KNIGHT).ap) == ((2 + inches, 5), 3 - cost)


def test_a_walk_may_come_before_a_run_but_no_move_after_it():
    table = stage({GARLAN: (2, 5), GUARD: (16, 3)})
    activate(table, GARLAN)
    order(table, Order.WALK, GARLAN, points=[(4, 5)])
    order(table, Order.RUN, GARLAN, points=[(14, 5)])
    assert refusal(table, Order.WALK, GARLAN, points=[(15, 5)]) == Refusal.HALTED
    assert refusal(table, Order.CHARGE, GARLAN, GUARD) == Refusal.HALTED


def test_a_path_may_bend_and_is_measured_along_its_length():
    table = knight_at(4, 4)
    assert refusal(table, Order.WALK, KNIGHT, option=1, points=[(6, 4), (6, 6)]) == Refusal.NONE
    assert refusal(table, Order.WALK, KNIGHT, option=1, points=[(6.5, 4), (6.5, 6)]) == Refusal.NO_WAY


def test_a_model_goes_round_a_friend_and_never_through_it():
    table = knight_at(4, 5, {GARLAN: (6, 5)})
    assert refusal(table, Order.WALK, KNIGHT, points=[(8, 5)]) == Refusal.NO_WAY
    assert refusal(table, Order.WALK, KNIGHT, points=[(7.1, 5)]) == Refusal.NONE


def test_a_walk_may_end_close_to_an_enemy_but_not_touching_it():
    table = knight_at(4, 5, {GUARD: (8, 5)})
    assert refusal(table, Order.WALK, KNIGHT, points=[(7, 5)]) == Refusal.NO_WAY
    order(table, Order.WALK, KNIGHT, points=[(6.9, 5)])
    assert model(table, KNIGHT).foes == 0


@pytest.mark.parametrize(("terrain", "inches"), [("hill", 10), ("wall", 9), ("hedge", 9), ("marsh", 8)])
def test_crossing_two_inches_of_terrain_shortens_a_run(terrain, inches):
    table = knight_at(20, 1, terrain=terrain)
    order(table, Order.RUN, KNIGHT, points=[(20, 20)], by_eye=True)
    assert table.position.bodies.y[KNIGHT] == pytest.approx(1 + inches, abs=0.15)


@pytest.mark.parametrize("terrain", ["rock", "house", "lake"])
def test_impassable_terrain_cannot_be_entered(terrain):
    assert refusal(knight_at(20, 4, terrain=terrain), Order.WALK, KNIGHT, points=[(20, 7)]) == Refusal.NO_WAY


def test_a_charge_ends_in_contact_and_attacks_for_free_with_a_bonus_die():
    table = knight_at(4, 5, {GUARD: (11, 5)})
    model(table, GUARD).ap = 0
    order(table, Order.CHARGE, KNIGHT, GUARD)
    assert spot(table, KNIGHT) == (10, 5)
    assert table.refusal(card(Card.PARRY)) == table.refusal(card(Card.INACTIVE)) == Refusal.WRONG_CARD
    play_cards(table, Card.NORMAL, dice=[1, 3, 3])
    assert (damage(table, GUARD), model(table, KNIGHT).ap) == ([2], 2)
    assert refusal(table, Order.WALK, KNIGHT, points=[(8, 5)]) == Refusal.HALTED


def test_a_charge_that_falls_short_is_a_walk_and_leaves_only_parry_and_inactive():
    table = knight_at(4, 5, {LEE: (11.2, 5)})
    assert happened(order(table, Order.CHARGE, KNIGHT, LEE), EventKind.FELL_SHORT)
    assert spot(table, KNIGHT) == (8, 5)
    activate(table, LEE)
    order(table, Order.CHARGE, LEE, KNIGHT)
    table.play(card(Card.QUICK), [])
    assert [choice for choice in Card if not table.refusal(card(choice))] == [Card.INACTIVE, Card.PARRY]


def test_a_charge_at_a_hidden_enemy_fails():
    table = knight_at(20, 5.4, {GUARD: (20, 8.6)})
    assert happened(order(table, Order.CHARGE, KNIGHT, GUARD), EventKind.FELL_SHORT)


def test_reach_adds_an_inch_to_a_charge():
    table = stage({KNIGHT: (4, 5), GUARD: (12, 5)})
    activate(table, GUARD)
    order(table, Order.CHARGE, GUARD, KNIGHT)
    assert (spot(table, GUARD), table.position.phase) == ((6, 5), Phase.ATTACK)


@pytest.mark.parametrize(("end", "foes"), [((8, 5), 1 << GUARD | 1 << GUARD_2), ((7.8, 4.4), 0)])
def test_a_charge_at_two_enemies_must_reach_both(end, foes):
    table = knight_at(4, 5, {GUARD: (8.8, 4.4), GUARD_2: (8.8, 5.6)})
    order(table, Order.CHARGE, KNIGHT, GUARD, option=1 << GUARD_2 - LEE, points=[end])
    assert model(table, KNIGHT).foes == foes


def charge_with_both_recruits(wounds):
    table = stage({RECRUIT: (4, 5), RECRUIT_2: (12, 5), GUARD: (8, 5)})
    model(table, GUARD).ap, model(table, GUARD).damage = 0, wounds
    activate(table, RECRUIT)
    for recruit in (RECRUIT, RECRUIT_2):
        table.play(make_command(Order.CHARGE, recruit, GUARD), [])
    return table


def test_two_chargers_of_a_card_both_move_and_then_fight_in_turn():
    table = charge_with_both_recruits(0)
    assert (spot(table, RECRUIT), spot(table, RECRUIT_2)) == ((7, 5), (9, 5))
    play_cards(table, Card.NORMAL, dice=[5, 5, 5])
    play_cards(table, Card.NORMAL, dice=[6, 6, 6])
    assert damage(table, GUARD) == [2 + 4]


def test_the_second_charger_loses_its_attack_if_the_first_kills():
    table = charge_with_both_recruits(8)
    events = play_cards(table, Card.NORMAL, dice=[5, 5, 5])
    assert happened(events, EventKind.LOST)[0].actor == RECRUIT_2
    assert (spot(table, RECRUIT_2), model(table, RECRUIT_2).halted) == ((9, 5), True)


def test_a_model_held_at_reach_may_engage_for_a_free_attack_and_move_again():
    table = melee(KNIGHT, GUARD, alert=False, gap=1)
    order(table, Order.ENGAGE, KNIGHT, GUARD)
    play_cards(table, Card.NORMAL, dice=[3, 3])
    assert (spot(table, KNIGHT), damage(table, GUARD), model(table, KNIGHT).ap) == ((9, 6), [2], 2)
    assert refusal(table, Order.WALK, KNIGHT, points=[(6, 6)]) == Refusal.NONE


def test_engaging_cannot_start_a_combat_and_charging_cannot_leave_one():
    assert refusal(knight_at(4, 5, {GUARD: (7, 5)}), Order.ENGAGE, KNIGHT, GUARD) == Refusal.WRONG_TARGET
    assert refusal(melee(KNIGHT, GUARD), Order.CHARGE, KNIGHT, GUARD) == Refusal.IN_COMBAT


@pytest.mark.parametrize(("dice", "wounds"), [([4, 4, 3, 3], 0), ([3, 3, 4, 4, 6, 6], 3)])
def test_a_leaver_that_loses_on_reflexes_takes_an_attack_one_column_left(dice, wounds):
    table = melee(RECRUIT, SPEARMAN, alert=False)  # its two maces would deal 4
    order(table, Order.WALK, RECRUIT, points=[(5, 6)], dice=dice)
    assert (damage(table, RECRUIT), spot(table, RECRUIT)) == ([wounds], (5, 6))
    assert model(table, RECRUIT).foes == model(table, SPEARMAN).foes == 0


def test_a_leaver_rolls_against_the_quickest_enemy_and_is_attacked_by_all():
    table = stage({RECRUIT: (8, 6), GUARD: (9, 6), SPEARMAN: (8, 7)})
    lock(table, RECRUIT, GUARD)
    lock(table, RECRUIT, SPEARMAN)
    activate(table, RECRUIT)
    order(table, Order.WALK, RECRUIT, points=[(5, 6)], dice=[4, 4, 4, 3, 5, 5, 5, 5])  # 8 + 2 against 7 + 3
    assert damage(table, RECRUIT) == [4]


def test_reach_leaves_without_a_test_an_enemy_that_does_not_touch_it():
    table = melee(GUARD, KNIGHT, gap=1)
    order(table, Order.WALK, GUARD, points=[(5, 6)], dice=[])
    assert model(table, KNIGHT).foes == 0


def test_only_reach_wounds_a_leaver_with_reach():
    table = melee(GUARD, KNIGHT)
    assert happened(order(table, Order.WALK, GUARD, points=[(5, 6)], dice=[1, 1, 6, 6]), EventKind.HELD)
    assert damage(table, GUARD) == [0]
