"""Gymnasium, Stable-Baselines3 and PettingZoo faces of the batch."""
