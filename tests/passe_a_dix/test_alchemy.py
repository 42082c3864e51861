"""Components, concentration, the four formulas, and the alchemists' skills."""

import pytest

from tests.passe_a_dix.positions import (
    ALCHEMIST,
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
    happened,
    lock,
    model,
    new_table,
    order,
    refusal,
    spot,
    stage,
)
from wargym.envs.passe_a_dix.codes import EventKind, Order, Phase, Refusal
from wargym.envs.passe_a_dix.rules.profile import Card, Circle, Formula


def prepared(caster, others=None, concentration=2, at=(8, 6)):
    table = stage({caster: at, **(others or {})})
    model(table, caster).concentration, model(table, caster).components = concentration, 3
    activate(table, caster)
    return table


def cast(table, caster, formula, target, dice=()):
    return order(table, Order.CAST, caster, target, dice, option=formula)


def strike(table, attacker, target, dice):
    """A Normal attack on a model with no AP."""
    lock(table, attacker, target)
    model(table, target).ap = 0
    activate(table, attacker)
    return exchange(table, attacker, target, Card.NORMAL, dice=dice)


def test_tokens_are_laid_only_if_a_list_has_an_alchemist():
    assert new_table(red="aurlok").position.tokens_left.all()
    assert not new_table(red="aurlok", blue="triad").position.tokens_left.any()


@pytest.mark.parametrize(
    ("caster", "circle", "x", "crop"),
    [
        (PRIEST, Circle.OUTER, 17.5, 4),
        (PRIEST, Circle.INNER, 17.5, 6),
        (ALCHEMIST, Circle.OUTER, 17.5, 2),
        (PRIEST, Circle.OUTER, 17.4, 0),
    ],
)
def test_a_token_within_an_inch_yields_more_to_its_own_element(caster, circle, x, crop):
    table = prepared(caster, at=(15, 7))
    model(table, caster).profile.circle = circle
    order(table, Order.WALK, caster, points=[(x, 7)])
    assert (model(table, caster).components, table.position.tokens_left[0]) == (3 + crop, crop == 0)


def test_an_alchemist_harvests_once_a_turn_and_holds_twelve_at_most():
    table = prepared(PRIEST, at=(15, 7))
    model(table, PRIEST).components = 10
    order(table, Order.WALK, PRIEST, points=[(18, 7)])
    assert model(table, PRIEST).components == 12
    model(table, PRIEST).components = 0
    order(table, Order.RUN, PRIEST, points=[(22.2, 1)])
    assert model(table, PRIEST).components == 0


def test_concentration_costs_an_action_point_stops_at_four_and_drops_with_each_wound():
    table = prepared(PRIEST, {GUARD: (9, 6)}, concentration=3)
    order(table, Order.CONCENTRATE, PRIEST)
    assert (model(table, PRIEST).concentration, model(table, PRIEST).ap) == (4, 2)
    assert refusal(table, Order.CONCENTRATE, PRIEST) == Refusal.UNSKILLED
    strike(table, GUARD, PRIEST, [6, 6])
    assert model(table, PRIEST).concentration == 3


def test_a_formula_must_be_known_and_needs_its_concentration():
    table = prepared(PRIEST, {GUARD: (12, 6)}, concentration=1)
    assert refusal(table, Order.CAST, PRIEST, PRIEST, option=Formula.BRAMBLE_LITANY) == Refusal.UNFOCUSED
    assert refusal(table, Order.CAST, PRIEST, GUARD, option=Formula.WIND_INFLUENCE) == Refusal.UNSKILLED


def test_two_stones_replace_a_component_and_a_formula_is_cast_once_a_turn():
    table = prepared(PRIEST)
    priest = model(table, PRIEST)
    priest.components, priest.stones = 1, 3
    assert refusal(table, Order.CAST, PRIEST, PRIEST, option=Formula.STONE_PRAYER) == Refusal.UNAFFORDABLE
    priest.stones = 10
    cast(table, PRIEST, Formula.STONE_PRAYER, PRIEST)
    table.play(PASS, [])
    assert (priest.components, priest.stones, priest.concentration, priest.ap) == (0, 6, 2, 2)
    assert refusal(table, Order.CAST, PRIEST, PRIEST, option=Formula.STONE_PRAYER) == Refusal.UNSKILLED


def test_a_formula_beyond_eight_inches_fails_and_its_price_is_lost():
    table = prepared(ALCHEMIST, {KNIGHT: (17.1, 6)})
    assert happened(cast(table, ALCHEMIST, Formula.VIOLENT_GUST, KNIGHT), EventKind.FIZZLED)
    assert model(table, ALCHEMIST).components == 1


@pytest.mark.parametrize(
    ("concentration", "dice", "works", "stones"),
    [(2, [2, 3], True, 10), (2, [1, 1], True, 7), (0, [3, 3], True, 9), (0, [2, 3], False, 10)],
)
def test_dice_plus_concentration_must_reach_mind_and_mastery_makes_up_a_little(
    concentration, dice, works, stones
):
    table = prepared(ALCHEMIST, {KNIGHT: (12, 6)}, concentration)
    cast(table, ALCHEMIST, Formula.WIND_INFLUENCE, KNIGHT, dice)
    assert (model(table, KNIGHT).buffeted, model(table, ALCHEMIST).stones) == (works, stones)


@pytest.mark.parametrize(("leader", "works"), [((12, 14), False), ((12, 14.1), True)])
def test_a_leader_lends_its_mind_within_as_many_inches(leader, works):
    table = prepared(ALCHEMIST, {RECRUIT: (12, 6), GARLAN: leader}, concentration=0)
    cast(table, ALCHEMIST, Formula.WIND_INFLUENCE, RECRUIT, [2, 3])  # 6 with Mastery
    assert model(table, RECRUIT).buffeted == works


def test_the_inner_circle_rolls_a_bonus_die_and_may_spend_six_stones():
    table = prepared(ALCHEMIST, {KNIGHT: (12, 6), GARLAN: (12, 8), PRIEST: (12, 4), RECRUIT: (4, 6)})
    model(table, ALCHEMIST).profile.circle = Circle.INNER
    cast(table, ALCHEMIST, Formula.VIOLENT_GUST, KNIGHT, [1, 2, 3])
    for target in (GARLAN, PRIEST, RECRUIT):
        order(table, Order.EXTEND, ALCHEMIST, target)
    assert (model(table, RECRUIT).down, model(table, ALCHEMIST).stones) == (True, 4)


def test_the_outer_circle_spends_four_stones_on_extra_targets_which_need_no_roll():
    table = prepared(ALCHEMIST, {KNIGHT: (12, 6), GARLAN: (12, 8), PRIEST: (12, 4), RECRUIT: (4, 6)})
    cast(table, ALCHEMIST, Formula.WIND_INFLUENCE, KNIGHT, [6, 6])
    for target in (GARLAN, PRIEST):
        order(table, Order.EXTEND, ALCHEMIST, target)
    assert (model(table, PRIEST).buffeted, model(table, ALCHEMIST).stones) == (True, 6)
    assert refusal(table, Order.EXTEND, ALCHEMIST, RECRUIT) == Refusal.UNAFFORDABLE


@pytest.mark.parametrize(("x", "widenings", "wounds"), [(11, 0, 3), (12, 0, 4), (12, 1, 3)])
def test_stone_prayer_toughens_friends_in_its_aura(x, widenings, wounds):
    table = prepared(PRIEST, {RECRUIT: (x, 6), GUARD: (x + 1, 6)})
    cast(table, PRIEST, Formula.STONE_PRAYER, PRIEST)
    for _ in range(widenings):
        order(table, Order.STRENGTHEN, PRIEST)
    assert model(table, PRIEST).stones == 10 - widenings
    strike(table, GUARD, RECRUIT, [6, 6])
    assert damage(table, RECRUIT) == [wounds]


def test_stone_prayer_ends_when_the_priest_is_wounded():
    table = prepared(PRIEST, {GUARD: (9, 6)})
    cast(table, PRIEST, Formula.STONE_PRAYER, PRIEST)
    strike(table, GUARD, PRIEST, [6, 6])
    exchange(table, GUARD, PRIEST, Card.NORMAL, dice=[6, 6])
    assert damage(table, PRIEST) == [3 + 4]


@pytest.mark.parametrize(("x", "upgrades", "wounds"), [(13, 0, 1), (13, 1, 2), (14, 0, 0)])
def test_bramble_litany_hurts_a_touching_attacker_until_the_end_of_that_turn(x, upgrades, wounds):
    table = prepared(PRIEST, {KNIGHT: (12, 6), GUARD: (x, 6), LEE: (4, 20)})
    cast(table, PRIEST, Formula.BRAMBLE_LITANY, KNIGHT)
    for _ in range(upgrades):
        order(table, Order.STRENGTHEN, PRIEST)
    end_turn(table)
    strike(table, GUARD, KNIGHT, [5, 5])
    assert (damage(table, GUARD), model(table, PRIEST).stones) == ([wounds], 10 - 2 * upgrades)
    end_turn(table)
    assert model(table, KNIGHT).thorns == 0


def test_winds_influence_slows_and_weakens_until_the_turn_ends():
    table = prepared(ALCHEMIST, {GARLAN: (12, 6), GUARD: (13, 6), KNIGHT: (4, 4)})
    cast(table, ALCHEMIST, Formula.WIND_INFLUENCE, GARLAN, [6, 6])
    strike(table, GARLAN, GUARD, [4, 4])
    assert damage(table, GUARD) == [4]
    events = order(
        table, Order.WALK, GARLAN, points=[(10, 8)], dice=[6, 1, 1, 2, 2, 1, 1]
    )  # 2 + 4 against 4 + 3
    assert happened(events, EventKind.HELD)
    end_turn(table)
    assert not model(table, GARLAN).buffeted


def test_violent_gust_leaves_defence_eight_and_no_answer_until_the_model_stands():
    table = prepared(ALCHEMIST, {KNIGHT: (12, 6), GUARD: (13, 6)})
    lock(table, KNIGHT, GUARD)
    cast(table, ALCHEMIST, Formula.VIOLENT_GUST, KNIGHT, [6, 6])
    activate(table, GUARD)
    exchange(table, GUARD, KNIGHT, Card.NORMAL, dice=[2, 3])
    assert damage(table, KNIGHT) == [1]
    order(table, Order.WALK, GUARD, points=[(16, 6)], dice=[])
    activate(table, KNIGHT)
    assert refusal(table, Order.WALK, KNIGHT, points=[(12, 4)]) == Refusal.KNOCKED_DOWN
    order(table, Order.STAND, KNIGHT)
    assert (model(table, KNIGHT).down, model(table, KNIGHT).ap) == (False, 2)


def test_authority_gives_a_trooper_within_mind_one_free_action_a_turn():
    table = prepared(PRIEST, {RECRUIT: (16, 6), KNIGHT: (8, 14.1), GARLAN: (6, 6)})
    assert refusal(table, Order.COMMAND, PRIEST, GARLAN) == Refusal.WRONG_TARGET
    assert refusal(table, Order.COMMAND, PRIEST, KNIGHT) == Refusal.OUT_OF_RANGE
    order(table, Order.COMMAND, PRIEST, RECRUIT)
    assert refusal(table, Order.RUN, RECRUIT, points=[(10, 3)]) == Refusal.NO_AP
    order(table, Order.WALK, RECRUIT, points=[(13, 6)])
    assert (spot(table, RECRUIT), model(table, RECRUIT).ap, model(table, PRIEST).ap) == ((13, 6), 2, 3)
    assert table.position.phase == Phase.DECLARE
    assert refusal(table, Order.COMMAND, PRIEST, RECRUIT) == Refusal.UNSKILLED
