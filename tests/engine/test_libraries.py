"""What Gymnasium, SB3 and PettingZoo expect beyond their own checkers."""

import copy

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from sb3_contrib import RecurrentPPO
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecNormalize

import wargym
from wargym.training.sb3.policies import ScorerPolicy

HILL = "wargym/Hill-v0"


class Waits:
    def act(self, batch, where=None):
        return np.zeros(len(batch), int)


def test_each_game_draws_its_opponent_by_weight_in_every_adapter():
    mix = {"scripted": 3, Waits(): 1, "greedy": 0}
    envs, sb3 = gym.make_vec(HILL, 2000, opponent=mix), wargym.make_sb3(HILL, 2000, 0, opponent=mix)
    drawn = envs.reset(seed=0)[1]["opponent"]
    assert np.bincount(drawn, minlength=3) / 2000 == pytest.approx([0.75, 0.25, 0], abs=0.03)
    sb3.reset()
    assert [info["opponent"] for info in sb3.reset_infos] == drawn.tolist()
    assert [gym.make(HILL, opponent=mix).reset(seed=seed)[1]["opponent"] for seed in range(9)] == [*drawn[:9]]
    for _ in range(12):
        rewards = envs.step(np.zeros(2000, int))[1]
    assert np.array_equal(rewards, np.where(drawn == 1, 0.5, 0))  # two who only wait draw


@pytest.mark.parametrize("mix", [{}, {"greedy": 0}, {"greedy": -1}, {"greedy": np.nan}, {"greedy": "2"}])
def test_weights_that_draw_nobody_are_refused(mix):
    with pytest.raises(wargym.InputError, match="weights"):
        gym.make(HILL, opponent=mix)


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
@pytest.mark.parametrize("limit", [5, 12])
def test_a_limit_of_steps_truncates_as_gymnasiums_own_does(mode, limit):
    native = gym.make_vec(HILL, 2, autoreset_mode=mode, max_episode_steps=limit)
    reference = gym.make_vec(HILL, 2, "sync", {"autoreset_mode": mode}, max_episode_steps=limit)
    native.reset(seed=0), reference.reset(seed=0)
    for _ in range(30):
        assert data_equivalence(native.step(np.array([0, 4])), reference.step(np.array([0, 4])), exact=True)


def test_sb3_is_told_of_a_truncation_and_of_each_steps_seat_and_outcome():
    env = wargym.make_sb3(HILL, 2, 0, seat=1, max_episode_steps=2)
    env.reset()
    first, second = (env.step(np.zeros(2, int))[2:] for _ in range(2))
    assert not first[0].any() and (first[1][0]["seat"], first[1][0]["outcome"]) == (1, 0.0)
    assert second[0].all() and second[1][0]["TimeLimit.truncated"]


def test_a_vector_environments_games_have_attributes_and_methods():
    envs, sb3 = gym.make_vec(HILL, 2, render_mode="ansi"), wargym.make_sb3(HILL, 2)
    info = envs.reset(seed=0)[1]
    assert (
        np.array_equal(envs.call("action_masks"), info["action_mask"]) and "Round 0" in envs.call("render")[1]
    )
    assert envs.get_attr("action_space") == (gym.spaces.Discrete(7),) * 2
    envs.set_attr("label", ["a", "b"])
    assert envs.get_attr("label") == ("a", "b")
    sb3.set_attr("double", lambda number: 2 * number)
    sb3.set_attr("double", lambda number: number + number + 1, indices=1)
    assert sb3.env_method("double", 4) == [8, 9]
    with pytest.raises(AttributeError):
        sb3.env_method("nothing")


def test_the_human_mode_draws_each_step_unasked(capsys):
    env = gym.make(HILL, render_mode="human")
    env.reset(seed=0)
    env.step(0)
    assert env.render() is None and "Round 1" in capsys.readouterr().out


@pytest.mark.slow
def test_the_scorer_keeps_to_legal_actions_under_vec_normalize():
    env = VecNormalize(wargym.make_sb3(HILL, 16, 0, illegal="raise"))
    model = PPO(ScorerPolicy, env, policy_kwargs={"game": "hill"}, n_steps=64, n_epochs=1, seed=0).learn(2048)
    assert model.num_timesteps == 2048 and (env.obs_rms.mean[14::3] < 0.99).any()  # some were illegal


def test_a_recurrent_model_is_refused_with_the_reason(tmp_path):
    RecurrentPPO("MlpLstmPolicy", wargym.make_sb3(HILL)).save(path := tmp_path / "model.zip")
    with pytest.raises(wargym.InputError, match="recurrent"):
        wargym.load_agent("hill", path, trust=True)


def test_pettingzoos_state_holds_the_secret_that_no_observation_does():
    seen = []
    for order in (0, 1):
        env = wargym.make_aec("hill")
        env.reset(seed=0)
        env.step(order)
        assert env.state_space.contains(env.state())
        seen.append((env.state(), env.observe("player_1")))
    assert not np.array_equal(seen[0][0], seen[1][0]) and data_equivalence(seen[0][1], seen[1][1])


def test_a_copy_of_an_environment_plays_its_own_game_against_a_network():
    env = gym.make("wargym/Chariot-v1", opponent="policy")
    action = int(env.reset(seed=0)[1]["action_mask"].argmax())
    twin = copy.deepcopy(env)
    expected = env.step(action)
    del env
    assert data_equivalence(twin.step(action), expected, exact=True)
