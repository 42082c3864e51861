"""One game as a PettingZoo AEC environment, with every seat open."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.lib.recfunctions import structured_to_unstructured
from numpy.typing import NDArray
from pettingzoo import AECEnv

from wargym.envs.adapters.arena import INTEGERS, one_action
from wargym.envs.adapters.custom import (
    ObservationFunction,
    RewardFunction,
    custom_observation,
    custom_reward,
    observation_space,
    row_of,
)
from wargym.envs.adapters.rendering import METADATA, checked_mode, render, show
from wargym.envs.core.batch import Batch, IllegalPolicy, View
from wargym.envs.core.game import ConfigSource, Game
from wargym.envs.core.state import EMPTY_SEAT, GameState


class TurnEnv(AECEnv):
    """Seat k is `player_k`. Every seat stays in play until the game ends, and all are paid then."""

    def __init__(
        self,
        game: Game,
        *,
        config: ConfigSource = None,
        reward: RewardFunction | None = None,
        observation: ObservationFunction | None = None,
        illegal: IllegalPolicy = "replace",
        render_mode: str | None = None,
        view: View = "flat",
    ) -> None:
        super().__init__()
        self.metadata = {
            **METADATA,
            "name": f"wargym_{game.name}_v{game.version}",
            "is_parallelizable": False,
        }
        self.render_mode = checked_mode(render_mode)
        self.batch = Batch(game, 1, None, config, autoreset=False, illegal=illegal, view=view)
        self._reward, self._observation = reward, observation
        seats = np.flatnonzero(self.batch.team[0] != EMPTY_SEAT).tolist()
        self._seats = {f"player_{seat}": seat for seat in seats}
        self.possible_agents = list(self._seats)
        self.action_spaces = {agent: spaces.Discrete(game.actions) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=observation_space(self.batch, observation, view),
                action_mask=spaces.Box(0, 1, (game.actions,), np.int8),
            )
            for agent in self._seats
        }

    @cached_property
    def state_space(self) -> spaces.Box:
        return spaces.Box(-np.inf, np.inf, self.state().shape, np.float32)

    @cached_property
    def _play(self) -> Callable[[int], bool]:
        return self.batch.player()

    @cached_property
    def _view(self) -> Callable[[int], NDArray[np.float32]]:
        return self.batch.viewer()

    def __getstate__(self) -> dict[str, Any]:
        """Those two would play the original's game."""
        return {name: value for name, value in vars(self).items() if name not in ("_play", "_view")}

    def state(self) -> NDArray[np.float32]:
        """Every number of the position, secrets included and unscaled, but not the dice to come."""
        own = [name for name in self.batch.game.state.fields if name not in GameState.fields]
        fields = np.asarray(self.batch.state)[["setup", "to_move", "team", *own]]
        return structured_to_unstructured(fields, np.float32, copy=True)[0]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self.batch.reset(seed)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {"illegal_action": False, "outcome": 0.0} for agent in self.agents}
        self.agent_selection = f"player_{self.batch.to_move[0]}"
        show(self.batch, self.render_mode)

    def observe(self, agent: str) -> dict[str, Any]:
        batch, seat = self.batch, self._seats[agent]
        if batch.view == "flat" and not self._observation:
            mask = batch.action_mask[0].astype(np.int8)
            if batch.to_move.item() == seat:
                return {"observation": batch.flat_observation[0].copy(), "action_mask": mask}
            return {"observation": self._view(seat), "action_mask": np.zeros_like(mask)}
        seen = (
            custom_observation(self._observation, batch.state, np.array([seat]))
            if self._observation
            else batch.observe(seat)
        )
        mask = batch.action_mask[0] & (batch.to_move == seat)
        return {"observation": row_of(seen, 0), "action_mask": mask.view(np.int8)}

    def step(self, action: Any) -> None:
        batch, mover = self.batch, self.agent_selection
        if self.terminations[mover]:
            self._was_dead_step(action)
            return
        before, nothing = batch.copy_states() if self._reward else None, [0.0] * batch.game.seats
        is_action = type(action) in INTEGERS and 0 <= action < batch.game.actions
        if is_action and batch.action_mask[0, action] and not (self._reward or batch.config.shaping):
            done, was_illegal = self._play(action), False
            rewards = batch.result[0].tolist() if done else nothing
        else:
            (rewards,), (done,) = batch.step(one_action(action))
            was_illegal = bool(batch.illegal_action[0])
        self._cumulative_rewards[mover] = 0.0
        outcomes = batch.outcome[0].tolist() if done else nothing
        for agent, seat in self._seats.items():
            reward = rewards[seat]
            if self._reward:
                own = custom_reward(self._reward, before, batch.state, np.array([seat]))[0]
                reward += own - batch.state["result"][0, seat]
            self.rewards[agent], self.terminations[agent] = float(reward), bool(done)
            illegal = was_illegal if agent == mover else self.infos[agent]["illegal_action"]
            self.infos[agent] = {"illegal_action": illegal, "outcome": outcomes[seat]}
        self._accumulate_rewards()
        self.agent_selection = self.agents[0] if done else f"player_{batch.to_move.item()}"
        show(batch, self.render_mode)

    def render(self) -> Any:
        return render(self.batch, 0, self.render_mode)

    def close(self) -> None:
        pass
