"""The scorer as Stable-Baselines3 policies: `MaskablePPO(MaskableScorerPolicy, env, policy_kwargs=...)`.

The observation says which actions are legal, so PPO, A2C and DQN keep to them too.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3 import DQN
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.dqn.policies import DQNPolicy, QNetwork
from torch import Tensor, nn

from wargym.agents.network import Architecture
from wargym.envs.registry import get_game
from wargym.training.scorer import make_network


def _scorer(game: str, network: dict[str, Any] | None) -> nn.Module:
    return make_network(Architecture(**network or {}), get_game(game))


class _Extractor(nn.Module):
    """Stands where SB3 expects hidden layers, and gives the finished logits and values."""

    def __init__(self, scorer: nn.Module) -> None:
        super().__init__()
        self.scorer = scorer

    def forward(self, observation: Tensor) -> tuple[Tensor, Tensor]:
        return self.scorer(observation)

    def forward_actor(self, observation: Tensor) -> Tensor:
        return self.scorer(observation)[0]

    def forward_critic(self, observation: Tensor) -> Tensor:
        return self.scorer(observation)[1]


class _ScoresActions:
    """`policy_kwargs` are `game`, its name, and optionally `network`, as in a recipe."""

    def __init__(self, *args: Any, game: str, network: dict[str, Any] | None = None, **options: Any) -> None:
        self._scorer_options: dict[str, Any] = {"game": game, "network": network}
        super().__init__(*args, **options)

    def _get_constructor_parameters(self) -> dict[str, Any]:
        return super()._get_constructor_parameters() | self._scorer_options  # type: ignore[misc]


class _ActorCritic(_ScoresActions):
    mlp_extractor: Any
    action_net: Any
    value_net: Any

    def _build(self: Any, lr_schedule: Any) -> None:
        self.mlp_extractor = _Extractor(_scorer(**self._scorer_options))
        self.action_net = self.value_net = nn.Identity()
        self.optimizer = self.optimizer_class(self.parameters(), lr=lr_schedule(1), **self.optimizer_kwargs)


class MaskableScorerPolicy(_ActorCritic, MaskableActorCriticPolicy):
    """For `MaskablePPO`."""


class ScorerPolicy(_ActorCritic, ActorCriticPolicy):
    """For `PPO` and `A2C`."""


class _DuelingQ(nn.Module):
    def __init__(self, scorer: nn.Module) -> None:
        super().__init__()
        self.scorer = scorer

    def forward(self, observation: Tensor) -> Tensor:
        scores, value = self.scorer(observation)
        return scores + value


class ScorerQPolicy(_ScoresActions, DQNPolicy):
    """For `MaskedDQN`. An action is worth the position's value plus its own score."""

    def make_q_net(self) -> QNetwork:
        network = super().make_q_net()
        network.q_net = _DuelingQ(_scorer(**self._scorer_options)).to(self.device)  # type: ignore[assignment]
        return network


class MaskedDQN(DQN):
    """DQN that explores among the legal actions, and decides for each game whether to."""

    def _sample_action(self, learning_starts: int, action_noise: Any = None, n_envs: int = 1) -> Any:
        assert self.env is not None and isinstance(self._last_obs, np.ndarray)
        masks: NDArray[np.bool_] = np.stack(self.env.env_method("action_masks"))
        draws = self.action_space.np_random.random((n_envs, masks.shape[1] + 1))
        exploring = draws[:, 0] < (1.0 if self.num_timesteps < learning_starts else self.exploration_rate)
        best = self.policy.predict(self._last_obs, deterministic=True)[0]
        actions = np.where(exploring, (masks * (1 + draws[:, 1:])).argmax(axis=1), best)
        return actions, actions
