"""States from outside are checked before a kernel reads them."""

import pickle
from typing import Annotated

import numpy as np
import pytest

import wargym
from examples.hill import Order
from wargym.envs.core.limits import Below, check_limits
from wargym.envs.core.records import Array, Bool, Float32, Int8, Int16, Record, sized
from wargym.envs.core.state import GameState


class Model(Record):
    x: Float32
    moved: Bool
    order: Annotated[Int8, Order]
    targets: Array[Annotated[Int16, Below("models")]] = sized(2)


class Field(GameState):
    models: Array[Model] = sized(3)


SETUPS = np.array([(2,), (5,)], [("models", np.int8)])


@pytest.mark.parametrize(
    ("field", "good", "bad", "message"),
    [
        ("x", 1e30, np.nan, r"models\[2\].x is nan, and must be a finite number"),
        ("order", 2, 3, "order is 3, and must be from 0 to 2"),
        ("targets", [-1, 1], [0, 2], r"models\[2\].targets\[1\] is 2, and must be from -1 to 1"),
    ],
)
def test_a_field_is_held_to_the_limits_in_its_type(field, good, bad, message):
    states = Field.zeros(2)
    states.setup[0], states.models.targets[0] = 1, 4
    states.models[field][1, 2] = good
    check_limits(Field, states, SETUPS)
    states.models[field][1, 2] = bad
    with pytest.raises(wargym.InputError, match=message):
        check_limits(Field, states, SETUPS)


@pytest.mark.parametrize(("field", "value"), [("setup", 1000), ("setup", -1), ("to_move", 9), ("to_move", 5)])
def test_an_impossible_position_is_refused_by_every_way_in(field, value):
    table, batch = wargym.make_table("hill"), wargym.make_batch("hill")
    command = table.offers()[0]
    table.position[field] = value
    ways = [table.refresh, lambda: table.play(command), lambda: batch.restore(table.copy_states())]
    ways += [table.copy, table.scene, lambda: table.observe(1), lambda: table.bot_actions(1, 0)]
    for way in (*ways, lambda: pickle.loads(pickle.dumps(table))):
        with pytest.raises(wargym.InputError, match="impossible position"):
            way()
    assert batch.state.setup[0] == batch.to_move[0] == 0


def test_an_address_in_a_state_is_never_followed():
    batch = wargym.make_batch("hill")
    states = batch.copy_states()
    states.log.book = states.dice.given = states.dice.log.book = 8
    batch.restore(states)
    for _ in range(24):
        batch.step(wargym.load_agent("hill", "greedy").act(batch))
    assert batch.outcome.sum() == 1


def test_an_edit_is_checked_even_without_a_refresh():
    table = wargym.make_table("hill")
    position = table.position
    position.log.book = position.dice.log.book = 8
    table.step([4])
    table.step([4])
    position.setup = 1000
    with pytest.raises(wargym.InputError, match="setup is 1000"):
        table.step([4])


def test_a_position_with_no_legal_action_is_refused_and_the_batch_stays_as_it_was():
    batch = wargym.make_batch("hill")
    before, states = batch.observation.copy(), batch.copy_states()
    states.decisions = 2**30
    with pytest.raises(wargym.InputError, match="impossible position"):
        batch.restore(states)
    assert batch.state.decisions[0] == 0 and np.array_equal(batch.observation, before)


def test_the_states_of_another_game_are_refused():
    with pytest.raises(wargym.InputError, match="expected 1 hill states"):
        wargym.make_batch("hill").restore(Field.zeros(1))


def test_given_rolls_may_be_an_array():
    table = wargym.make_table("hill")
    table.play(table.offers()[4])
    table.play(table.offers()[4], dice=np.array([6, 1]))
    assert table.state.sides.strength[0, :, 0].tolist() == [2, 1]


def test_a_batch_that_would_fill_the_memory_is_refused_at_once():
    with pytest.raises(wargym.InputError, match="8 GiB"):
        wargym.make_batch("squad", 2**22)
