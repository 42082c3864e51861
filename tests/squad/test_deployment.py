"""The sides deploy a unit at a time."""

import numpy as np
import pytest

import wargym
from tests.squad.positions import END_PHASE, model, move, spot, strip
from wargym.envs.core.menu import make_command
from wargym.envs.squad.codes import Act, Phase, Refusal


def deploy(actor, x, y):
    return make_command(Act.DEPLOY, actor, points=[(x, y)])


def squad(x, y):
    return [model(x + 1.2 * place, y) for place in range(3)]


@pytest.fixture
def table(battle):
    """Our units are 0-2, 3 and 4, and theirs is 5-7. A building fills the west of our zone."""
    table = battle(
        [squad(15, 5), model(25, 5), model(30, 5)], [squad(15, 31)], [strip("building", 0, 7, 0, 10)]
    )
    table.position.undeployed = 0b1111
    table.refresh()
    return table


def test_the_sides_alternate_until_one_has_no_unit_left_and_the_first_then_plays(table):
    movers = []
    for command in (deploy(4, 33, 2), deploy(6, 5, 33), make_command(Act.STAY, 1), deploy(3, 21, 1)):
        movers.append(table.to_move[0])
        table.play(command, [])
    assert movers == [0, 1, 0, 0]
    assert [spot(table, index) for index in (4, 6, 0, 3)] == [(33, 2), (5, 33), (15, 5), (21, 1)]
    assert (table.to_move[0], table.refusal(deploy(3, 21, 3))) == (0, Refusal.NOT_NOW)


def test_a_unit_deploys_once_in_its_own_zone_where_it_has_room(table):
    assert table.refusal(deploy(0, 20, 6.5)) == Refusal.OUT_OF_ZONE
    assert table.refusal(deploy(0, 2, 2)) == Refusal.NO_ROOM
    assert table.refusal(deploy(5, 20, 33)) == Refusal.NOT_YOURS
    table.play(deploy(0, 20, 6), [])
    table.play(make_command(Act.PASS), [])
    assert spot(table) == (20, 5.5) and table.refusal(deploy(2, 22, 2)) == Refusal.DEPLOYED


def test_a_friend_that_has_yet_to_deploy_makes_way(table):
    table.play(deploy(3, 30, 5), [])
    assert spot(table, 3) == (30, 5) and 1 <= np.hypot(*np.subtract(spot(table, 4), (30, 5))) < 1.5


def test_the_first_turns_tests_are_made_where_the_models_deployed(battle):
    near = {"name": "Test", "goal": "break-through", "partial": 1, "success": 2, "depth": 24, "zone": 10}
    table = battle([model(5, 2)], [model(30, 22, threat=1)], mission=near)
    table.position.undeployed = 0b11
    table.play(deploy(0, 18, 10), [])
    table.play(deploy(1, 18, 14), [6, 6])
    assert table.position.models[0].stunned


@pytest.mark.parametrize(("command", "phase"), [(move(3, (25, 8)), Phase.MOVE), (END_PHASE, Phase.SHOOT)])
def test_a_command_for_the_first_turn_leaves_the_units_where_they_stand(table, command, phase):
    table.play(command, [])
    assert (table.position.undeployed, table.position.phase, spot(table)) == (0, phase, (15, 5))


@pytest.mark.slow
def test_before_they_deploy_the_models_stand_where_v0_has_them():
    old, new = (wargym.make_batch("squad", 20, 4, {"rules": rules}).state for rules in ("v0", "v1"))
    assert np.array_equal(old.bodies, new.bodies) and new.undeployed.all() and not old.undeployed.any()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["random", "scripted"])
def test_bots_deploy_in_their_zones_and_in_cohesion(name):
    batch, bot = wargym.make_batch("squad", 100, autoreset=False), wargym.load_agent("squad", name)
    before, deployed = batch.state.bodies.x.copy(), batch.copy_states()
    while (waiting := batch.state.undeployed != 0).any():
        batch.step(bot.act(batch))
        deployed[waiting & (batch.state.undeployed == 0)] = batch.state[
            waiting & (batch.state.undeployed == 0)
        ]
    bodies = deployed["bodies"]
    assert (bodies["y"] + bodies["radius"])[:, :10].max() <= 6.01
    assert (bodies["y"] - bodies["radius"])[:, 10:20].min() >= 29.99
    assert not deployed["models"]["cut_off"].any() and (bodies["x"] != before)[:, :20].mean() > 0.5
