"""The routes that take account of a rival, driven with no error of the eye."""

import numpy as np
import pytest

from tests.chariot.positions import PASS, WIDTH, asked, chariot, race, set_distance, spot_of
from wargym.envs.chariot.codes import Order, Phase
from wargym.envs.chariot.game import GAME
from wargym.envs.core.agent import CompiledBot
from wargym.envs.core.batch import Batch

RAM, SWEEP, PASS_LEFT, PASS_RIGHT, BLOCK, RAM_THE_NEXT = range(13, 19)


def driven(action, *spots, inches=12, dice=()):
    table = race(*spots, error=0)
    set_distance(table, inches)
    table.play(table.offers()[action], list(dice))
    return table


@pytest.mark.parametrize(("action", "target"), [(RAM, 1), (RAM_THE_NEXT, 2)])
def test_a_route_rams_either_of_the_two_nearest(action, target):
    hit_wound_and_throw = [1, 6, 1]
    table = driven(action, (0, 0), (11, -3.5), (13, 3.5), dice=hit_wound_and_throw)
    assert [seat for seat in range(3) if chariot(table, seat).tally.wounds_taken] == [target]


def test_a_route_comes_alongside_a_rival_on_the_far_side_of_the_track():
    table = driven(SWEEP, (0, -4), (10, 4))
    assert (asked(table), table.position.move.alongside) == ((0, Phase.SWEEP), 1)


@pytest.mark.parametrize(("action", "side"), [(PASS_LEFT, -1), (PASS_RIGHT, 1)])
def test_a_route_passes_on_either_side(action, side):
    table = driven(action, (0, 0), (10, 0))
    if table.position.phase == Phase.SWEEP:
        table.play(PASS, [])
    along, right, _ = spot_of(table)
    assert along > 10
    assert side * right > WIDTH


def test_no_route_passes_where_there_is_no_room():
    table = race((0, 0), (11, 4))
    set_distance(table, 14)
    assert (PASS_LEFT in table.offers(), PASS_RIGHT in table.offers()) == (True, False)


def test_a_route_blocks_the_rival_that_follows():
    table = driven(BLOCK, (0, -3), (0, 3), inches=10)
    assert spot_of(table)[1] == pytest.approx(3, abs=0.75 * WIDTH)
    table.play(PASS, [])
    set_distance(table, 8)
    assert table.menu[0].features[0].blocked == 1


def test_v0_has_none_of_them():
    table = race((0, 0), (11, 0), rules="v0")
    set_distance(table, 14)
    assert list(table.offers()) == list(range(13))


def test_in_real_races_a_ram_rams_and_the_other_tactics_do_not():
    batch, bot = Batch(GAME, 256, 0, {"error": 0}, autoreset=False), CompiledBot(GAME, "scripted")
    games, random, results = np.arange(256), np.random.default_rng(0), {True: [], False: []}
    for _ in range(200):
        aimed = batch.action_mask & (batch.menu.commands.kind == Order.ROUTE) & (np.arange(22) >= RAM)
        rows, seats = aimed.any(axis=1), batch.to_move.copy()
        actions = np.where(rows, (aimed * random.random(aimed.shape)).argmax(axis=1), bot.act(batch))
        before = batch.state.chariots.tally.rams[games, seats]
        batch.step(actions)
        rams, rows = (
            batch.state.chariots.tally.rams[games, seats] > before,
            rows & (batch.state.phase != Phase.SWEEP),
        )
        for is_ram, seen in results.items():
            seen += list(rams[rows & (np.isin(actions, (RAM, RAM_THE_NEXT)) == is_ram)])
    assert min(map(len, results.values())) > 100
    assert np.mean(results[True]) > 0.97
    assert np.mean(results[False]) < 0.03
