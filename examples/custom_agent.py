"""An agent of your own: python examples/custom_agent.py

To rate it: wargym league chariot greedy scripted examples.custom_agent:Careful
"""

import numpy as np

import wargym


class Careful:
    """Takes the action that gains most ground, less a price for its risk of an accident."""

    def act(self, batch, where=None):
        features = batch.menu.features  # (games, actions), with the fields that its reference page lists
        merit = features.progress - features.accident
        return np.where(batch.action_mask, merit, -np.inf).argmax(axis=1)


if __name__ == "__main__":
    print("Against three greedy drivers:", wargym.evaluate("chariot", Careful(), "greedy", games=200))
