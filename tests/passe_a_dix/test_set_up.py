"""Choosing sides, and the terrain and tokens that players lay."""

import math

import numpy as np
import pytest

import wargym
from tests.passe_a_dix.positions import (
    ARCHER,
    CROSSBOW,
    GARLAN,
    KNIGHT,
    PASS,
    PRIEST,
    activate,
    damage,
    hand_pebble,
    happened,
    model,
    new_table,
    order,
    refusal,
    spot,
    stage,
)
from wargym.envs.core.errors import InputError
from wargym.envs.core.menu import make_command
from wargym.envs.passe_a_dix.codes import EventKind, Order, Phase, Refusal

ROCK, HOUSE, LAKE, HILL = range(4)
SITES = [(4, 7), (12, 7), (20, 7), (4, 17), (12, 17), (20, 17)]


def bare(die=1, **config):
    """The sides are kept, and the die says who lays first."""
    table = new_table(map=None, lay_terrain=True, choose_sides=True, **config)
    table.play(PASS, [die])
    return table


def lay(table, kind, *points, option=ROCK):
    for point in points:
        table.play(make_command(kind, option=option, points=[point]), [])
    return table


def among_terrain(kind, spots):
    """One piece stands at (12, 7)."""
    return stage(spots, table=lay(bare(), Order.LAY_TERRAIN, (12, 7), option=kind))


@pytest.mark.parametrize(("command", "free"), [(PASS, True), (make_command(Order.SWAP_SIDES), False)])
def test_taking_the_other_side_turns_the_table_half_round(command, free):
    tables = (new_table(seed=seed, choose_sides=True) for seed in range(9))
    table = next(table for table in tables if table.position.setup == 0)
    assert table.position.phase == Phase.CHOOSE_SIDE
    table.play(command, [])
    assert table.position.phase == Phase.DEPLOY
    stage({KNIGHT: (4, 14)}, table=table)
    activate(table, KNIGHT)
    assert (
        refusal(table, Order.WALK, KNIGHT, points=[(4, 17)]) == Refusal.NONE
    ) == free  # the house was at (20, 7)


def test_the_menu_after_a_swap_is_that_of_the_turned_table():
    batch = wargym.make_batch("passe-a-dix", 64, config={"choose_sides": True})
    batch.step(np.ones(64, int))
    again = batch.copy()
    again.restore(batch.copy_states())
    assert np.array_equal(batch.observation, again.observation)


@pytest.mark.parametrize(("die", "first"), [(3, 0), (4, 1)])
def test_terrain_is_laid_in_turn_and_tokens_from_the_second_player(die, first):
    table, movers = bare(die), []
    tokens = [(x + 1.65, y) for x, y in (SITES[place] for place in (0, 1, 3, 4, 2, 5))]
    for kind, points in ((Order.LAY_TERRAIN, SITES), (Order.LAY_TOKEN, tokens)):
        for point in points:
            movers.append(int(table.to_move[0]))
            lay(table, kind, point)
    assert movers == [first, 1 - first] * 3 + [1 - first, first] * 3
    assert table.position.phase == Phase.DEPLOY and table.position.tokens_left.all()


def test_no_tokens_are_laid_without_an_alchemist():
    table = lay(bare(red="aurlok", blue="triad"), Order.LAY_TERRAIN, *SITES)
    assert table.position.phase == Phase.DEPLOY and not table.position.tokens_left.any()


@pytest.mark.parametrize(
    ("point", "reason"),
    [
        ((10.35, 5), Refusal.NONE),  # 3.05" from the first piece
        ((10.25, 5), Refusal.CROWDED),
        ((12, 15.2), Refusal.NONE),  # 1.05" from a pebble
        ((12, 15.1), Refusal.CROWDED),
        ((16, 4.7), Refusal.NONE),
        ((16, 4.6), Refusal.ENEMY_ZONE),
        ((16, 22.3), Refusal.NONE),  # in its own zone
        ((16, 22.4), Refusal.NO_ROOM),
    ],
)
def test_where_blue_may_lay_a_piece(point, reason):
    table = lay(bare(), Order.LAY_TERRAIN, (4, 5))
    assert refusal(table, Order.LAY_TERRAIN, -1, points=[point]) == reason


def test_a_half_takes_a_fourth_piece_only_if_it_is_partly_in_the_other():
    table = lay(bare(), Order.LAY_TERRAIN, (2, 2), (12, 5), (22, 2))
    assert refusal(table, Order.LAY_TERRAIN, -1, points=[(8, 10.3)]) == Refusal.LOPSIDED
    assert refusal(table, Order.LAY_TERRAIN, -1, points=[(8, 10.4)]) == Refusal.NONE
    assert refusal(table, Order.LAY_TERRAIN, -1, option=4, points=[(8, 10.4)]) == Refusal.WRONG_TERRAIN


def test_a_token_touches_terrain_keeps_its_distance_and_each_player_has_one_in_each_half():
    table = lay(lay(bare(), Order.LAY_TERRAIN, *SITES), Order.LAY_TOKEN, (5.65, 7))
    for point, reason in (((2.35, 7), Refusal.LOOSE_TOKEN), ((12, 9.2), Refusal.LOOSE_TOKEN), ((12, 9.1), 0)):
        assert refusal(table, Order.LAY_TOKEN, -1, points=[point]) == reason
    lay(table, Order.LAY_TOKEN, (5.65, 17), (13.65, 7), (13.65, 17))
    assert refusal(table, Order.LAY_TOKEN, -1, points=[(21.65, 7)]) == Refusal.LOPSIDED


def test_a_token_that_is_owed_to_a_full_half_may_go_in_the_other():
    """Red takes the three pieces that reach into its half, and blue has two tokens in its own."""
    sites = [(4, 7), (20, 7), (4, 19), (12, 19), (20, 19), (8, 13.6)]
    table = lay(bare(4), Order.LAY_TERRAIN, *sites)
    lay(table, Order.LAY_TOKEN, (4, 8.65), (4, 20.65), (20, 8.65), (12, 20.65), (8, 13.6 + 1.65))
    assert refusal(table, Order.LAY_TOKEN, -1, points=[(20, 20.65)]) == Refusal.NONE


def test_an_alchemist_harvests_a_token_that_was_laid():
    table = lay(lay(bare(4), Order.LAY_TERRAIN, *SITES), Order.LAY_TOKEN, (5.65, 7))
    stage({PRIEST: (8, 5)}, table=table)
    activate(table, PRIEST)
    order(table, Order.WALK, PRIEST, points=[(6.9, 7)])
    assert model(table, PRIEST).components == 4


@pytest.mark.parametrize(("kind", "seen"), [(ROCK, False), (HOUSE, False), (LAKE, True), (HILL, False)])
def test_a_laid_piece_that_is_taller_than_both_hides_them(kind, seen):
    table = among_terrain(kind, {KNIGHT: (12, 4), GARLAN: (12, 15)})
    hand_pebble(table, KNIGHT)
    activate(table, KNIGHT)
    assert refusal(table, Order.THROW, KNIGHT, GARLAN) == (Refusal.NONE if seen else Refusal.UNSEEN)


@pytest.mark.parametrize(("kind", "reason"), [(LAKE, Refusal.NO_WAY), (HILL, Refusal.NONE)])
def test_only_a_laid_hill_can_be_walked_onto_and_it_raises_the_model(kind, reason):
    table = among_terrain(kind, {KNIGHT: (12, 4)})
    activate(table, KNIGHT)
    assert refusal(table, Order.WALK, KNIGHT, points=[(12, 7)]) == reason
    order(table, Order.WALK, KNIGHT, points=[(12, 7)], by_eye=True)
    assert model(table, KNIGHT).height == 2 + (kind == HILL)


def test_a_run_goes_round_a_laid_piece():
    table = among_terrain(LAKE, {KNIGHT: (12, 4.5)})
    activate(table, KNIGHT)
    moves = happened(order(table, Order.RUN, KNIGHT, points=[(12, 9.5)]), -2)
    assert spot(table, KNIGHT) == (12, 9.5)
    assert len(moves) > 1 and all(math.dist((at.x, at.y), (12, 7)) > 2.14 for at in moves)


def test_a_laid_rock_gives_cover():
    table = among_terrain(ROCK, {CROSSBOW: (13.7, 2), ARCHER: (13.7, 9)})
    model(table, ARCHER).ap = 0
    activate(table, CROSSBOW)
    events = order(table, Order.SHOOT, CROSSBOW, ARCHER, dice=[6, 6, 4, 4])
    assert happened(events, EventKind.COVERED) and damage(table, ARCHER) == [0]


def test_laid_terrain_and_a_map_exclude_each_other():
    with pytest.raises(InputError, match="leave out `map`"):
        new_table(lay_terrain=True)
