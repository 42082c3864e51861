"""Dropping a pebble under attack."""

import pytest

from tests.passe_a_dix.positions import (
    ARCHER,
    CROSSBOW,
    GUARD,
    GUARD_2,
    KNIGHT,
    PASS,
    activate,
    card,
    damage,
    hand_pebble,
    happened,
    melee,
    model,
    order,
    play_cards,
    refusal,
    stage,
)
from wargym.envs.core.menu import make_command
from wargym.envs.passe_a_dix.codes import EventKind, Order, Phase, Refusal
from wargym.envs.passe_a_dix.rules.profile import Card

KEEP = make_command(Order.KEEP)


def drop(index, x=0, y=0):
    return make_command(Order.DROP, index, points=[(x, y)])


def facing(attacker, bearer, *, alert=False, others=None, **options):
    table = stage({attacker: (8, 6), bearer: (8, 10), **(others or {})}, **options)
    hand_pebble(table, bearer)
    model(table, bearer).ap *= alert
    activate(table, attacker)
    return table


@pytest.mark.parametrize(("answer", "hits"), [(KEEP, True), (drop(GUARD), False)])
def test_a_bearer_that_is_shot_at_may_drop_for_no_ap_and_has_its_defence_back(answer, hits):
    table = facing(CROSSBOW, GUARD)
    order(table, Order.SHOOT, CROSSBOW, GUARD)
    assert (table.position.phase, table.to_move[0]) == (Phase.DROP, 1)
    table.play(answer, [3, 3])  # 6 + 3 against Defence 9 or 10
    assert (damage(table, GUARD)[0] > 0, model(table, GUARD).pebble) == (hits, 0 if hits else -1)


def test_a_charged_bearer_drops_on_the_side_it_chooses_and_may_then_shoot():
    table = facing(KNIGHT, ARCHER, alert=True)
    order(table, Order.CHARGE, KNIGHT, ARCHER)
    table.play(drop(ARCHER, 8, 20), [])
    pebble = table.position.pebbles[0]
    assert (pebble.x, pebble.y) == pytest.approx((8, 10.5))
    assert (table.position.phase, refusal(table, Order.SHOOT, ARCHER, KNIGHT)) == (Phase.REACT, Refusal.NONE)


def test_in_combat_the_pebble_falls_amid_the_fighters_before_the_cards_are_picked():
    table = melee(KNIGHT, GUARD, alert=False)
    hand_pebble(table, GUARD)
    order(table, Order.FIGHT, KNIGHT, GUARD)
    table.play(drop(GUARD), [])
    assert (table.position.pebbles[0].x, table.position.pebbles[0].y) == (8.5, 6)
    assert happened(play_cards(table, Card.NORMAL, dice=[2, 3]), EventKind.MISSED)  # 5 + 4 against 10


def test_only_the_bearer_that_is_attacked_may_drop():
    table = facing(KNIGHT, GUARD, others={GUARD_2: (16, 16)})
    hand_pebble(table, GUARD_2, 1)
    order(table, Order.CHARGE, KNIGHT, GUARD)
    assert table.refusal(drop(GUARD_2)) == Refusal.WRONG_MODEL


def test_a_charge_that_falls_short_asks_nothing():
    table = facing(KNIGHT, GUARD, others={GUARD: (8, 16)})
    order(table, Order.CHARGE, KNIGHT, GUARD)
    assert table.position.phase == Phase.DECLARE


def test_under_v0_nothing_is_asked():
    table = facing(KNIGHT, GUARD, rules="v0")
    order(table, Order.CHARGE, KNIGHT, GUARD)
    assert table.position.phase == Phase.ATTACK


def test_the_command_for_the_next_decision_keeps_the_pebble():
    table = facing(KNIGHT, GUARD)
    order(table, Order.CHARGE, KNIGHT, GUARD)
    table.play(card(Card.NORMAL), [1, 1, 1])
    assert (table.position.phase, model(table, GUARD).pebble) == (Phase.DECLARE, 0)


def test_a_pass_is_meant_for_the_reaction_that_follows():
    table = facing(CROSSBOW, GUARD, alert=True)
    order(table, Order.SHOOT, CROSSBOW, GUARD)
    assert happened(table.play(PASS, [1, 1]), EventKind.MISSED)


def test_a_shot_that_is_given_with_its_dice_is_rolled_at_once():
    table = facing(CROSSBOW, GUARD)
    assert happened(order(table, Order.SHOOT, CROSSBOW, GUARD, dice=[3, 3]), EventKind.WOUNDED)
