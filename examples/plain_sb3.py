"""Train a driver with Stable-Baselines3 alone, and score it: python examples/plain_sb3.py [STEPS]"""

import sys

from sb3_contrib import MaskablePPO

import wargym

steps = int(sys.argv[1]) if len(sys.argv) > 1 else 500_000

env = wargym.make_sb3("wargym/Chariot-v1", num_envs=64, seed=0, config={"shaping": {"progress": 3.0}})
model = MaskablePPO("MlpPolicy", env, n_steps=32, batch_size=512, n_epochs=2, learning_rate=1e-3, seed=0)
model.learn(steps)


class Driver:
    def act(self, batch, where=None):
        return model.predict(
            batch.observation.copy(), action_masks=batch.action_mask.copy(), deterministic=True
        )[0]


print("Against three random drivers:", wargym.evaluate("chariot", Driver(), "random", games=100, seed=1))
