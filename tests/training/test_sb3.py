"""Stable-Baselines3 as a researcher would use it on our environments."""

import gymnasium as gym
import pytest
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv

import wargym
from wargym.envs.registry import REGISTRY, get_game
from wargym.training.sb3.policies import MaskableScorerPolicy


def strict_env():
    import tests.conftest  # noqa: F401 (registers the example game in a worker)

    return gym.make("wargym/Hill-v0", illegal="raise")


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*Monitor.*")
@pytest.mark.parametrize("vector", [DummyVecEnv, SubprocVecEnv, None])
def test_masks_reach_training_and_evaluation_under_every_vec_env(vector):
    env = vector([strict_env]) if vector else wargym.make_sb3("wargym/Hill-v0", 2, illegal="raise")
    model = MaskablePPO("MlpPolicy", env, n_steps=128, n_epochs=1, seed=0).learn(256)
    lengths = evaluate_policy(model, env, 6, deterministic=False, return_episode_rewards=True)[1]
    env.close()
    assert len(lengths) == 6 and max(lengths) == 12


def scorer_model(game, **options):
    env = wargym.make_sb3(game, 8, seed=0)
    return MaskablePPO(MaskableScorerPolicy, env, policy_kwargs={"game": game}, seed=0, **options)


def test_the_ratio_is_1_before_the_first_update():
    model = scorer_model("hill", n_steps=16, batch_size=128, n_epochs=1).learn(128)
    assert not model.rollout_buffer.action_masks.all()
    assert model.logger.name_to_value["train/approx_kl"] == pytest.approx(0, abs=1e-8)


def test_extreme_logits_masked_twice_stay_a_distribution():
    model = scorer_model(max(REGISTRY, key=lambda name: get_game(name).actions))
    model.policy.mlp_extractor.scorer.score.weight.data *= 1e7
    observation, masks = torch.tensor(model.env.reset()), model.env.action_masks()
    distribution = model.policy.get_distribution(observation, masks)
    distribution.entropy()
    distribution.apply_masking(masks)
    chances = distribution.distribution.probs.detach().numpy()
    assert chances.sum(axis=1) == pytest.approx(1, abs=1e-5) and not chances[~masks].any()


def test_a_scorer_model_survives_sb3s_own_save(tmp_path):
    model = scorer_model("hill")
    model.save(tmp_path / "model.zip")
    observation = torch.tensor(model.env.reset())
    loaded = MaskablePPO.load(tmp_path / "model.zip")
    assert torch.equal(loaded.policy.predict_values(observation), model.policy.predict_values(observation))
