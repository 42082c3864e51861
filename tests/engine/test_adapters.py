import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

import wargym

HILL = "wargym/Hill-v0"
WAIT, MARCH = 0, 1
WINNING_PLAN = (MARCH, MARCH, MARCH, WAIT)


class Waits:
    def __init__(self):
        self.calls = 0

    def act(self, batch, where=None):
        self.calls += 1
        return np.zeros(len(batch), int)


def options(**more):
    return {"opponent": Waits(), "config": {"rounds": 4}, **more}


def advance(before, after, seat):
    rows = np.arange(len(seat))
    return (after.sides.marched - before.sides.marched)[rows, seat].sum(axis=1)


def clock_and_seat(state, seat):
    return np.stack([state.rounds_played, seat], axis=1)


@pytest.mark.parametrize("seat", [0, 1])
def test_the_learner_gets_its_win_from_either_seat_and_the_round_limit_terminates(seat):
    env = gym.make(HILL, **options(seat=seat))
    env.reset(seed=0)
    steps = [env.step(action) for action in WINNING_PLAN]
    assert [step[1:4] for step in steps] == [(0, False, False)] * 3 + [(1, True, False)]
    assert steps[-1][4]["outcome"] == 1 and steps[-1][4]["seat"] == seat
    assert steps[-1][4]["action_mask"].any()
    with pytest.raises(gym.error.ResetNeeded):
        env.step(WAIT)


def test_the_seat_is_drawn_each_episode():
    env = gym.make(HILL)
    env.reset(seed=0)
    assert {env.reset()[1]["seat"] for _ in range(20)} == {0, 1}


def test_masks_are_int8_in_info_and_bool_from_the_method():
    env = gym.make(HILL)
    info = env.reset(seed=0)[1]
    assert info["action_mask"].dtype == np.int8 and env.unwrapped.action_masks().dtype == bool


def test_a_masked_action_is_reported_or_raises():
    replacing, raising = gym.make(HILL, **options()), gym.make(HILL, **options(illegal="raise"))
    for env in (replacing, raising):
        env.reset(seed=0)
        assert not any(env.step(MARCH)[4]["illegal_action"] for _ in range(3))
    assert replacing.step(MARCH)[4]["illegal_action"]
    with pytest.raises(ValueError, match="illegal"):
        raising.step(MARCH)


@pytest.mark.parametrize("action", [7, -1, 1.0, "1", None, [1, 1], True])
def test_a_bad_action_raises(action):
    env = gym.make(HILL).unwrapped
    env.reset(seed=0)
    with pytest.raises((TypeError, ValueError)):
        env.step(action)


def test_an_opponents_illegal_action_fails_clearly():
    class Marches:
        def act(self, batch, where=None):
            return np.ones(len(batch), int)

    env = gym.make(HILL, opponent=Marches(), seat=0)
    env.reset(seed=0)
    with pytest.raises(wargym.InputError, match="Marches: action 1 is illegal"):
        for _ in range(4):
            env.step(WAIT)


def test_opponents_are_asked_once_for_the_whole_batch():
    envs = gym.make_vec(HILL, 50, opponent=(opponent := Waits()), seat=0)
    envs.reset(seed=0)
    envs.step(np.zeros(50, int))
    assert opponent.calls == 1


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copied_environment_has_the_same_future(duplicate):
    env = gym.make(HILL, opponent="random").unwrapped
    env.reset(seed=3)
    env.step(MARCH)
    twin = duplicate(env)
    futures = [[each.step(4)[0].tolist() for _ in range(8)] for each in (twin, env)]
    assert futures[0] == futures[1]


@pytest.mark.parametrize("mode", list(gym.vector.AutoresetMode))
def test_what_the_vector_env_returns_is_never_overwritten(mode):
    envs = gym.make_vec(HILL, 2, autoreset_mode=mode, **options())
    returned = [envs.reset(seed=0), *(envs.step([action] * 2) for action in WINNING_PLAN)]
    kept = copy.deepcopy(returned)
    envs.reset(seed=1)
    envs.step([MARCH] * 2)
    assert data_equivalence(returned, kept, exact=True)


def test_next_step_autoreset_is_the_default_and_ignores_the_action():
    envs = gym.make_vec(HILL, 2, **options())
    assert envs.metadata["autoreset_mode"] is gym.vector.AutoresetMode.NEXT_STEP
    first = envs.reset(seed=0)[0]
    for action in WINNING_PLAN:
        last = envs.step([action] * 2)[0]
    assert last[:, 0].tolist() == [1, 1]
    observation, rewards, terminated, _, _ = envs.step([MARCH] * 2)
    assert np.array_equal(observation, first) and not rewards.any() and not terminated.any()


def test_sb3_gets_the_new_game_on_done_and_the_old_one_in_info():
    env = wargym.make_sb3(HILL, 2, seed=0, **options())
    first = env.reset()
    for action in WINNING_PLAN:
        observation, rewards, done, infos = env.step(np.full(2, action))
    assert done.all() and rewards.tolist() == [1, 1] and np.array_equal(observation, first)
    assert infos[0]["terminal_observation"][0] == 1 and not infos[0]["TimeLimit.truncated"]
    assert (infos[0]["episode"]["r"], infos[0]["episode"]["l"]) == (1, 4)
    assert np.all(env.env_method("action_masks")) and infos[0]["action_mask"].all()


def test_custom_functions_reach_every_adapter():
    custom = {"reward": advance, "observation": clock_and_seat}
    single = gym.make(HILL, **options(seat=1, **custom))
    vector = gym.make_vec(HILL, 1, **options(seat=1, **custom))
    native = wargym.make_sb3(HILL, 1, **options(seat=1, **custom))
    for env, action in ((single, MARCH), (vector, [MARCH]), (native, np.array([MARCH]))):
        env.reset()
        observation, reward = env.step(action)[:2]
        assert np.ravel(observation).tolist() == [1, 1] and reward == 1
    turns = wargym.make_aec("hill", **custom)
    turns.reset(seed=0)
    turns.step(WAIT)
    turns.step(MARCH)
    assert turns.rewards == {"player_0": 0, "player_1": 1}
    assert turns.observe("player_1")["observation"].tolist() == [1, 1]


def test_a_custom_function_of_the_wrong_shape_is_refused():
    with pytest.raises(wargym.InputError, match=r"must return shape \(1, d\)"):
        gym.make(HILL, observation=lambda state, seat: seat)


def test_shaping_covers_all_that_happened_since_the_learners_last_decision():
    env = gym.make(HILL, **options(seat=0, config={"rounds": 4, "shaping": {"points": 0.5}}))
    env.reset(seed=0)
    assert [env.step(action)[1] for action in WINNING_PLAN] == [0, 0, 0.5, 1.5]


def test_pettingzoo_pays_each_seat_its_own_result():
    env, totals = wargym.make_aec("hill", config={"rounds": 4}), {}
    env.reset(seed=0)
    plan = iter(WINNING_PLAN)
    for agent in env.agent_iter():
        _, reward, terminated, _, _ = env.last()
        totals[agent] = totals.get(agent, 0) + reward
        env.step(None if terminated else next(plan) if agent == "player_0" else WAIT)
    assert totals == {"player_0": 1, "player_1": 0}


def test_both_render_modes():
    picture, text = (gym.make(HILL, render_mode=mode) for mode in ("rgb_array", "ansi"))
    picture.reset(seed=0)
    text.reset(seed=0)
    assert picture.render().dtype == np.uint8 and picture.render().shape[2] == 3
    assert text.render().startswith("Round 0\n")
