"""A whole policy-gradient trainer on the vector environment: python examples/torch_loop.py [UPDATES]

Each update plays 256 drafts to their ends, and makes likelier the actions of those that went well.
"""

import sys

import gymnasium as gym
import numpy as np
import torch

import wargym

updates = int(sys.argv[1]) if len(sys.argv) > 1 else 100
torch.manual_seed(0)

envs = gym.make_vec("wargym/Pairing-v1", num_envs=256, opponent="greedy")
batch = wargym.make_batch("pairing")
where, (_, actions, features) = batch.layout["action_features"], batch.action_features.shape

# One small network rates each action from its own row of features.
scorer = torch.nn.Sequential(torch.nn.Linear(features, 32), torch.nn.ReLU(), torch.nn.Linear(32, 1))
optimiser = torch.optim.Adam(scorer.parameters(), lr=0.02)

for update in range(updates):
    observation, info = envs.reset(seed=update * envs.num_envs)
    playing, returns, log_chances = np.ones(envs.num_envs, bool), np.zeros(envs.num_envs), 0.0
    while playing.any():
        logits = scorer(torch.tensor(observation[:, where]).view(-1, actions, features))[..., 0]
        policy = torch.distributions.Categorical(
            logits=logits.masked_fill(torch.tensor(info["action_mask"] == 0), -1e9)
        )
        action = policy.sample()
        log_chances = log_chances + policy.log_prob(action) * torch.tensor(playing)
        observation, reward, terminated, _, info = envs.step(action.numpy())
        returns += reward * playing
        playing &= ~terminated
    optimiser.zero_grad()
    (-log_chances * torch.tensor(returns - returns.mean())).mean().backward()
    optimiser.step()
    if update % 10 == 0 or update == updates - 1:
        print(f"update {update}: mean reward {returns.mean():+.3f}")
