"""Estimates, sight, cover and reactions."""

import pytest

from tests.passe_a_dix.positions import (
    ARCHER,
    CROSSBOW,
    CROSSBOW_2,
    GUARD,
    KNIGHT,
    RECRUIT,
    activate,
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

WRONG = 0.0  # as an estimate


def taking_aim(shooter, target, others=None, *, at=GUARD, alert=False, **options):
    table = stage({CROSSBOW: shooter, at: target, **(others or {})}, **options)
    model(table, at).ap *= alert
    activate(table, CROSSBOW)
    return table


def shoot(table, dice=(), estimate=WRONG, at=GUARD):
    return order(table, Order.SHOOT, CROSSBOW, at, dice, amount=estimate)


@pytest.mark.parametrize(("estimate", "right"), [(9.9, False), (10, True), (11, True), (11.1, False)])
def test_an_estimate_that_lands_on_the_base_gives_a_bonus_die(estimate, right):
    table = taking_aim((2, 5), (13, 5))
    assert bool(happened(shoot(table, [2, 5, 2][: 2 + right], estimate), EventKind.AIMED)) == right
    assert damage(table, GUARD) == [2]


def test_dice_plus_the_weapons_skill_must_reach_defence():
    table = taking_aim((2, 5), (13, 5))
    assert happened(shoot(table, [3, 3]), EventKind.MISSED)


@pytest.mark.parametrize(("x", "wounds"), [(9, 3), (9.1, 2)])
def test_point_blank_is_within_the_shooters_charge_and_shifts_damage_right(x, wounds):
    table = taking_aim((2, 5), (x, 5))
    shoot(table, [5, 5])
    assert damage(table, GUARD) == [wounds]


def test_a_shot_beyond_the_range_is_paid_for_and_fails():
    table = taking_aim((1, 3), (22.2, 3))
    assert happened(shoot(table, []), EventKind.MISSED)
    assert model(table, CROSSBOW).ap == 1


def test_a_model_in_combat_cannot_shoot():
    assert refusal(melee(CROSSBOW, GUARD), Order.SHOOT, CROSSBOW, GUARD) == Refusal.IN_COMBAT


@pytest.mark.parametrize("terrain", ["wall", "hedge", "marsh", "lake", "rock", "house", "hill"])
def test_only_terrain_taller_than_both_models_hides_them(terrain):
    reason = refusal(taking_aim((20, 2), (20, 10.5), terrain=terrain), Order.SHOOT, CROSSBOW, GUARD)
    assert reason == (Refusal.UNSEEN if terrain in ("rock", "house", "hill") else Refusal.NONE)


@pytest.mark.parametrize(("size", "reason"), [(2, Refusal.NONE), (3, Refusal.UNSEEN)])
def test_only_a_model_taller_than_both_hides_them(size, reason):
    table = taking_aim((2, 5), (13, 5), {KNIGHT: (7, 5)})
    model(table, KNIGHT).profile.stature = table.position.tallest = size
    assert refusal(table, Order.SHOOT, CROSSBOW, GUARD) == reason


def test_a_model_on_a_hill_is_a_size_taller_and_has_no_cover_from_it():
    table = stage({CROSSBOW: (10, 7), GUARD: (20, 10)}, terrain="hill")
    activate(table, GUARD)
    order(table, Order.WALK, GUARD, points=[(20, 7)])
    model(table, GUARD).ap = 0
    activate(table, CROSSBOW)
    shoot(table, [5, 5])
    assert (model(table, GUARD).height, damage(table, GUARD)) == (3, [2])


@pytest.mark.parametrize(
    ("y", "dice", "wounds"), [(9.4, [5, 5, 4, 4], 0), (9.4, [5, 5, 4, 3], 2), (9.7, [5, 5], 2)]
)
def test_within_an_inch_behind_a_hedge_two_white_dice_save_on_eight(y, dice, wounds):
    table = taking_aim((20, 1), (20, y), terrain="hedge")
    shoot(table, dice)
    assert damage(table, GUARD) == [wounds]


@pytest.mark.parametrize(("size", "needed"), [(1, [3, 3]), (3, [5, 5])])
def test_cover_saves_the_small_on_six_and_the_large_on_ten(size, needed):
    for dice, wounds in ((needed, 0), ([needed[0], needed[1] - 1], 2)):
        table = taking_aim((20, 1), (20, 9), terrain="wall")
        model(table, GUARD).profile.stature = size
        shoot(table, [5, 5, *dice])
        assert damage(table, GUARD) == [wounds]


def test_a_house_that_masks_part_of_a_base_is_cover():
    assert happened(shoot(taking_aim((19, 1), (19, 9)), [5, 5, 6, 6]), EventKind.COVERED)


def test_a_save_in_melee_passes_the_damage_to_the_opponent():
    table = taking_aim((2, 5), (13, 5), {RECRUIT: (14, 5)})
    lock(table, RECRUIT, GUARD)
    shoot(table, [5, 5, 4, 4])
    assert damage(table, GUARD, RECRUIT) == [0, 2]


def test_a_reaction_move_cancels_aim_and_comes_after_the_shot():
    table = taking_aim((20, 1), (20, 10.5), alert=True, terrain="hedge")
    shoot(table, estimate=9)
    assert refusal(table, Order.WALK, GUARD, points=[(17, 10.5)]) == Refusal.NO_SHELTER
    order(table, Order.WALK, GUARD, points=[(20, 9)], dice=[5, 5])
    assert (damage(table, GUARD), spot(table, GUARD), model(table, GUARD).ap) == ([2], (20, 9), 1)


@pytest.mark.parametrize(
    ("shooter", "start", "end"), [((20, 1), (17, 10), (20, 10)), ((1, 3), (20, 3), (23, 3))]
)
def test_a_reaction_move_may_end_out_of_sight_or_out_of_range(shooter, start, end):
    table = taking_aim(shooter, start, alert=True)
    shoot(table)
    assert refusal(table, Order.WALK, GUARD, points=[end]) == Refusal.NONE


def test_one_reaction_move_cancels_the_aim_of_the_whole_card_and_waits_for_its_shots():
    table = taking_aim((20, 1), (20, 10.5), {CROSSBOW_2: (18, 1)}, alert=True, terrain="hedge")
    for shooter in (CROSSBOW, CROSSBOW_2):
        table.play(make_command(Order.SHOOT, shooter, GUARD, amount=9), [])
    order(table, Order.WALK, GUARD, points=[(20, 9)], dice=[5, 5, 5, 5])
    assert (damage(table, GUARD), model(table, GUARD).ap) == ([4], 1)


def test_a_target_may_engage_a_shooter_within_a_walk():
    table = taking_aim((4, 5), (8, 5), alert=True)
    shoot(table)
    order(table, Order.ENGAGE, GUARD, CROSSBOW, dice=[1, 1])
    play_cards(table, Card.NORMAL, Card.INACTIVE, [3, 3])
    assert (spot(table, GUARD), damage(table, CROSSBOW), model(table, GUARD).ap) == ((5, 5), [2], 1)


def test_a_reaction_shot_is_simultaneous_and_has_neither_aim_nor_point_blank():
    table = taking_aim((4, 5), (8, 5), at=ARCHER, alert=True)
    model(table, ARCHER).damage = 3
    shoot(table, estimate=3.5, at=ARCHER)
    order(table, Order.SHOOT, ARCHER, CROSSBOW, dice=[5, 5, 3, 3], amount=3.5)
    assert (table.position.bodies.on_table[ARCHER], damage(table, CROSSBOW)) == (False, [1])


@pytest.mark.parametrize(("wounds", "phase"), [(0, Phase.ATTACK), (6, Phase.ACTIVATE)])
def test_a_reaction_shot_comes_before_a_charge_and_may_stop_it(wounds, phase):
    table = stage({RECRUIT: (4, 5), ARCHER: (9, 5)})
    model(table, RECRUIT).damage = wounds
    activate(table, RECRUIT)
    order(table, Order.CHARGE, RECRUIT, ARCHER)
    assert refusal(table, Order.WALK, ARCHER, points=[(10, 5)]) != Refusal.NONE
    order(table, Order.SHOOT, ARCHER, RECRUIT, dice=[3, 3])
    assert (damage(table, RECRUIT), table.position.phase) == ([wounds + 1], phase)
