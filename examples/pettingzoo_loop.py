"""Play every seat of a race through PettingZoo: python examples/pettingzoo_loop.py"""

import wargym

env = wargym.make_aec("chariot", config={"players": 3})
env.reset(seed=0)
for number, player in enumerate(env.agents):
    env.action_space(player).seed(number)

for player in env.agent_iter():
    observation, reward, terminated, truncated, info = env.last()
    if terminated or truncated:
        print(f"{player} ends with {reward:g}")
        env.step(None)
    else:
        env.step(env.action_space(player).sample(observation["action_mask"]))
