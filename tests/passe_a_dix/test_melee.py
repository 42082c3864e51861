"""Combat cards, damage and the skills of close combat."""

import numpy as np
import pytest

from tests.passe_a_dix.positions import (
    ARCHER,
    GARLAN,
    GUARD,
    KNIGHT,
    LEE,
    RECRUIT,
    SPEARMAN,
    activate,
    card,
    damage,
    exchange,
    happened,
    melee,
    model,
    order,
    play_cards,
    stage,
)
from wargym.envs.passe_a_dix.codes import EventKind, Order, Phase, Refusal
from wargym.envs.passe_a_dix.rules.profile import Card

SENTINEL = LEE + 1  # of the list "triad"


@pytest.mark.parametrize(
    ("dice", "wounds"), [([2, 3], 3), ([2, 4], 3), ([2, 6], 4), ([1, 4], 5), ([1, 6], 6), ([6, 6], 8)]
)
def test_the_symbols_of_the_hit_select_the_damage(dice, wounds):
    table = melee(GARLAN, GUARD, alert=False)
    exchange(table, GARLAN, GUARD, Card.NORMAL, dice=dice)
    assert damage(table, GUARD) == [wounds]


@pytest.mark.parametrize(("dice", "wounds"), [([3, 3], 2), ([2, 3], 0)])
def test_dice_plus_combat_must_reach_defence(dice, wounds):
    table = melee(KNIGHT, GUARD, alert=False)
    exchange(table, KNIGHT, GUARD, Card.NORMAL, dice=dice)
    assert damage(table, GUARD) == [wounds]


@pytest.mark.parametrize(
    ("choice", "dice", "wounds"),
    [(Card.QUICK, [4, 4], 4), (Card.BRUTAL, [4, 4], 6), (Card.QUICK, [5, 5], 3), (Card.BRUTAL, [6, 6], 8)],
)
def test_quick_and_brutal_shift_the_column_within_the_table(choice, dice, wounds):
    table = melee(GARLAN, GUARD, alert=False)
    exchange(table, GARLAN, GUARD, choice, dice=dice)
    assert damage(table, GUARD) == [wounds]


@pytest.mark.parametrize(("taken", "wounds"), [(2, 4), (3, 3), (6, 3), (7, 3), (10, 3)])
def test_wounds_take_the_mace_off_the_dice(taken, wounds):
    table = melee(GARLAN, GUARD, alert=False)  # 3 white, 4 yellow and 4 red boxes
    model(table, GARLAN).damage = taken
    exchange(table, GARLAN, GUARD, Card.NORMAL, dice=[5, 6])
    assert damage(table, GUARD) == [wounds]


@pytest.mark.parametrize(("taken", "hits"), [(6, True), (7, False)])
def test_a_red_die_has_no_five(taken, hits):
    table = melee(KNIGHT, GUARD, alert=False)
    model(table, KNIGHT).damage = taken
    assert bool(happened(exchange(table, KNIGHT, GUARD, Card.NORMAL, dice=[5, 2]), EventKind.STRUCK)) == hits


def test_a_model_with_no_box_left_is_removed_and_the_combat_ends():
    table = melee(GARLAN, ARCHER, alert=False)
    exchange(table, GARLAN, ARCHER, Card.NORMAL, dice=[1, 6])
    assert (table.position.bodies.on_table[ARCHER], model(table, GARLAN).foes) == (False, 0)


ATTACKS = (Card.QUICK, Card.NORMAL, Card.BRUTAL)
BEATS = {(Card.QUICK, Card.NORMAL), (Card.NORMAL, Card.BRUTAL), (Card.BRUTAL, Card.QUICK)}


@pytest.mark.parametrize("attack", ATTACKS)
@pytest.mark.parametrize("defence", ATTACKS)
def test_each_attack_card_has_a_bonus_die_against_one_other(attack, defence):
    table = melee(RECRUIT, ARCHER)
    reflexes = [6] * (2 + (attack != Card.NORMAL)) + [1] * (2 + (defence != Card.NORMAL))
    first, second = [1] * (2 + ((attack, defence) in BEATS)), [1] * (2 + ((defence, attack) in BEATS))
    events = exchange(table, RECRUIT, ARCHER, attack, defence, reflexes + first + second)
    miss = [event.kind for event in events].index(EventKind.MISSED)
    assert (events[miss].actor, len(events) - miss - 2) == (RECRUIT, len(second))
    assert model(table, RECRUIT).ap == model(table, ARCHER).ap == 1


@pytest.mark.parametrize(("choice", "first"), [(Card.QUICK, RECRUIT), (Card.BRUTAL, ARCHER)])
def test_quick_keeps_the_best_reflex_dice_and_brutal_the_worst(choice, first):
    table = melee(RECRUIT, ARCHER)
    events = exchange(table, RECRUIT, ARCHER, choice, Card.NORMAL, [1, 4, 6, 4, 3, 1, 1, 1, 1, 1])
    assert happened(events, EventKind.MISSED)[0].actor == first


def test_the_loser_of_a_duel_strikes_back_in_its_new_colour():
    table = melee(KNIGHT, SPEARMAN)
    exchange(table, KNIGHT, SPEARMAN, Card.NORMAL, Card.NORMAL, [6, 6, 1, 1, 5, 6, 6, 6])
    assert damage(table, SPEARMAN, KNIGHT) == [3, 3 - 1]  # yellow sixes are two axes, less Tough


def test_the_dead_do_not_strike_back():
    table = melee(GARLAN, ARCHER)
    exchange(table, GARLAN, ARCHER, Card.NORMAL, Card.NORMAL, [6, 6, 1, 1, 6, 6])
    assert damage(table, GARLAN) == [0]


def test_a_bonus_die_is_kept_for_its_symbol_when_the_hit_is_safe():
    table = stage({GARLAN: (4, 5), GUARD: (8, 5)})
    model(table, GUARD).ap = 0
    activate(table, GARLAN)
    order(table, Order.CHARGE, GARLAN, GUARD)
    play_cards(table, Card.NORMAL, dice=[5, 4, 1])
    assert damage(table, GUARD) == [5]


@pytest.mark.parametrize(
    ("dice", "wounds"),
    [
        ([2, 3, 1, 2, 2], [2, 0]),  # 8 beats 7, though short of Defence 10
        ([2, 3, 1, 3, 4], [0, 0]),  # parried by 2
        ([2, 3, 1, 4, 4, 4, 4], [0, 3]),  # parried by 3: a riposte
    ],
)
def test_a_parry_is_an_opposed_combat_roll_with_a_bonus_die(dice, wounds):
    table = melee(RECRUIT, SPEARMAN)
    exchange(table, RECRUIT, SPEARMAN, Card.NORMAL, Card.PARRY, dice)
    assert damage(table, SPEARMAN, RECRUIT) == wounds


def test_a_parry_costs_its_action_point_even_against_nothing():
    table = melee(KNIGHT, GUARD)
    exchange(table, KNIGHT, GUARD, Card.INACTIVE, Card.PARRY)
    assert (model(table, KNIGHT).ap, model(table, GUARD).ap) == (3, 1)


def test_an_inactive_attacker_is_struck():
    table = melee(RECRUIT, GUARD)
    exchange(table, RECRUIT, GUARD, Card.INACTIVE, Card.NORMAL, [3, 3])
    assert damage(table, RECRUIT) == [2]


def test_inactive_against_inactive_ends_the_activation():
    table = melee(KNIGHT, GUARD)
    exchange(table, KNIGHT, GUARD, Card.INACTIVE, Card.INACTIVE)
    assert (table.position.phase, table.to_move[0], model(table, KNIGHT).ap) == (Phase.ACTIVATE, 1, 3)


def test_a_model_held_at_reach_can_only_parry_and_has_no_riposte():
    table = melee(GUARD, KNIGHT, gap=1)
    order(table, Order.FIGHT, GUARD, KNIGHT)
    table.play(card(Card.NORMAL), [])
    assert table.refusal(card(Card.QUICK)) == Refusal.WRONG_CARD
    assert happened(table.play(card(Card.PARRY), [1, 1, 6, 6, 6]), EventKind.PARRIED)


def test_the_defender_sees_the_same_whatever_card_the_attacker_picked():
    seen = []
    for choice in Card:
        table = melee(KNIGHT, GUARD)
        order(table, Order.FIGHT, KNIGHT, GUARD)
        assert table.choosing_in_secret()[0]
        assert table.play(card(choice), []) == []
        seen.append(table.observation.copy())
    assert all(np.array_equal(seen[0], other) for other in seen)


@pytest.mark.parametrize(("dice", "wounds"), [([6, 6], 1), ([5, 5], 1)])
def test_tough_takes_one_off_but_leaves_at_least_one(dice, wounds):
    table = melee(ARCHER, KNIGHT, alert=False)  # it deals 2, or 1
    exchange(table, ARCHER, KNIGHT, Card.NORMAL, dice=dice)
    assert damage(table, KNIGHT) == [wounds]


def test_follow_up_adds_one_attack_a_column_left_before_the_reply():
    table = melee(LEE, RECRUIT)
    events = exchange(table, LEE, RECRUIT, Card.NORMAL, Card.NORMAL, [6, 6, 1, 1, 3, 3, 4, 6, 1, 1])
    assert [event.value for event in happened(events, EventKind.WOUNDED)] == [2, 3]


def test_follow_up_needs_a_hit():
    table = melee(LEE, RECRUIT, alert=False)
    assert len(happened(exchange(table, LEE, RECRUIT, Card.NORMAL, dice=[1, 2]), EventKind.MISSED)) == 1


@pytest.mark.parametrize(
    ("choice", "dice", "wounds"), [(Card.NORMAL, [1, 3, 3], 2), (Card.BRUTAL, [3, 3], 3)]
)
def test_an_expert_has_a_die_more_with_its_card_and_armour_piercing_ignores_tough(choice, dice, wounds):
    table = melee(SENTINEL, KNIGHT, alert=False, blue="triad")
    exchange(table, SENTINEL, KNIGHT, choice, dice=dice)
    assert damage(table, KNIGHT) == [wounds]


def test_no_roll_has_more_than_two_bonus_dice():
    table = stage({KNIGHT: (4, 5), SENTINEL: (8, 5)}, blue="triad")
    activate(table, SENTINEL)
    order(table, Order.CHARGE, SENTINEL, KNIGHT)  # a charge, Expert and the counter would make three
    play_cards(table, Card.NORMAL, Card.BRUTAL, [6, 6, 1, 1, 1, *[2, 2, 3, 3], 1, 1])
    assert damage(table, KNIGHT) == [2]


@pytest.mark.parametrize(("dice", "wounds"), [([6, 6, 1, 1, 2, 2, 2], 0), ([3, 3, 2, 2, 2], 2)])
def test_flawless_has_a_good_attack_rolled_again(dice, wounds):
    table = melee(RECRUIT, GUARD)
    exchange(table, RECRUIT, GUARD, Card.NORMAL, Card.PARRY, dice)
    assert damage(table, GUARD) == [wounds]
