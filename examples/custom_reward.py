"""A reward of your own: python examples/custom_reward.py

To train on it: wargym train chariot --set reward=examples.custom_reward:clean_driving --out runs/clean
"""

import gymnasium as gym
import numpy as np

import wargym  # noqa: F401 (registers the environments)


def clean_driving(before, after, seat):
    """A point for every 100 inches, less half a point for each accident. The states hold a whole batch."""
    inches = after.chariots.progress - before.chariots.progress
    accidents = after.chariots.tally.accidents - before.chariots.tally.accidents
    return (inches / 100 - accidents / 2)[np.arange(len(seat)), seat]


if __name__ == "__main__":
    env = gym.make("wargym/Chariot-v1", reward=clean_driving)
    env.action_space.seed(0)
    (_, info), total, over = env.reset(seed=0), 0.0, False
    while not over:
        _, reward, over, _, info = env.step(env.action_space.sample(info["action_mask"]))
        total += reward
    print(f"A random driver earns {total:.2f}")
