"""One learner against opponents in every game of a batch: what the single-agent adapters share."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from wargym.envs.adapters.custom import (
    ObservationFunction,
    RewardFunction,
    custom_observation,
    custom_reward,
    observation_space,
)
from wargym.envs.core.agent import Agent
from wargym.envs.core.batch import Batch, IllegalPolicy, Rows, View
from wargym.envs.core.errors import InputError
from wargym.envs.core.game import ConfigSource, Game
from wargym.envs.core.lineup import OPEN_SEAT, Lineup, seats_in_turn, teammates
from wargym.envs.core.seeds import checked_seed, mixed
from wargym.envs.core.shaping import shaping_total

_SEAT_STREAM, _OPPONENT_STREAM = 3, 4  # apart from the driver's streams of a game's id
_MOST_REDEALS = 100
INTEGERS = {int, np.int64, np.int32}  # an action of these types needs no NumPy to check it


class Arena:
    """The learner plays the whole team of its `seat`, and the opponent every other team.

    With several opponents and their weights, each game draws one by its id.
    A finished game stays until it is reset. All that is returned is fresh.
    """

    def __init__(
        self,
        game: Game,
        num_envs: int,
        opponent: Agent | Sequence[tuple[Agent, float]],
        *,
        config: ConfigSource = None,
        side: str | None = None,
        seat: int | None = None,
        reward: RewardFunction | None = None,
        observation: ObservationFunction | None = None,
        illegal: IllegalPolicy = "replace",
        threads: int = 1,
        view: View = "flat",
        max_episode_steps: int | None = None,
    ) -> None:
        self._seats = game.seats_of(side)
        if seat is not None:
            if seat not in self._seats:
                raise InputError(f"seat must be one of {list(self._seats)}, not {seat!r}")
            self._seats = (seat,)
        self.batch = Batch(game, num_envs, None, config, threads, autoreset=False, illegal=illegal)
        agents, weights = zip(*([(opponent, 1.0)] if isinstance(opponent, Agent) else opponent), strict=True)
        self._lineup, self._shares = Lineup(self.batch, agents), np.cumsum(weights) / sum(weights)
        self._reward, self._observation, self.view = reward, observation, view
        if max_episode_steps is not None and max_episode_steps < 1:
            raise InputError(f"max_episode_steps must be at least 1, not {max_episode_steps}")
        self._most_steps, self.steps = max_episode_steps, np.zeros(num_envs, np.int64)
        self.opponent = np.zeros(num_envs, np.int64)
        self._index = np.arange(num_envs)
        self.seat = seats_in_turn(self.batch, self._seats, np.zeros(num_envs, np.uint64))
        self.illegal = np.zeros(num_envs, np.bool_)
        self.observation_space = observation_space(self.batch, observation, view)
        self.action_space: spaces.Discrete[Any] = spaces.Discrete(game.actions)

    def __setstate__(self, stored: dict[str, Any]) -> None:
        """A pickle from wargym 0.1 lacks the later options."""
        steps, opponent = np.zeros((2, len(stored["seat"])), np.int64)
        vars(self).update(view="flat", _shares=np.ones(1), _most_steps=None, steps=steps, opponent=opponent)
        vars(self).update(stored)

    def reset(self, where: ArrayLike | None = None, seeds: Sequence[int | None] | None = None) -> None:
        """Start new games: the first of a row's seed if it has one, otherwise the row's next."""
        batch, rows = self.batch, self.batch.rows(where)
        seeded = np.zeros_like(rows)
        if seeds is not None:
            seeded = rows & [seed is not None for seed in seeds]
            numbers = np.array([checked_seed(seed or 0) for seed in seeds], np.uint64)
            batch.start(mixed(numbers, 0), seeded)
        self.illegal[rows], self.steps[rows] = False, 0
        for _ in range(_MOST_REDEALS):
            batch.restart(rows & ~seeded)
            self._seat_learner(rows)
            # A game can end before the learner's first decision, which leaves it nothing to learn from.
            rows, seeded = rows & ~batch.playing(), np.zeros_like(rows)
            if not rows.any():
                return
        raise InputError(f"the learner never gets a decision in this config of {batch.game.name}")

    def step(self, actions: ArrayLike) -> tuple[NDArray[np.float32], Rows]:
        """Play up to the learner's next decision. Games that were already over are left alone."""
        batch, rows = self.batch, ~self.ended()
        chosen = batch.checked_actions(actions, rows)
        self.steps += rows
        self.illegal = rows & ~batch.action_mask[self._index, chosen]
        before, shaping = batch.copy_states() if self._reward else None, self._shaping()
        self._lineup.play(rows, chosen)
        if self._reward:
            rewards = custom_reward(self._reward, before, batch.state, self.seat.copy())
        else:
            rewards = batch.result[self._index, self.seat]
        return (rewards + self._shaping() - shaping) * rows, rows & ~batch.playing()

    def observe(self, where: Rows | None = None) -> Any:
        """The learner's observations, of the rows in `where` alone if it is given."""
        batch, seats = self.batch, self.viewers()
        if self._observation:
            return custom_observation(self._observation, batch.state, seats)[batch.rows(where)]
        return batch.observe(seats, where, self.view)

    def viewers(self) -> NDArray[np.int64]:
        return np.where(self.batch.playing(), self.batch.to_move, self.seat)

    def truncated(self) -> Rows:
        return self.steps >= (self._most_steps or np.inf)

    def ended(self) -> Rows:
        return ~self.batch.playing() | self.truncated() if self._most_steps else ~self.batch.playing()

    def player(self) -> Callable[[int], bool] | None:
        """A quick `step` for one game and a legal action, where the driver can do it all."""
        needs_python = self._reward or self._observation or self.batch.config.shaping or self.view != "flat"
        return self._lineup.player() if self._lineup.all_compiled and not needs_python else None

    def masks(self) -> NDArray[np.bool_]:
        """Legal actions. A finished game allows action 0, since an empty mask turns a softmax into NaN."""
        masks = self.batch.action_mask.copy()
        masks[:, 0] |= ~self.batch.playing()
        return masks

    def infos(self) -> dict[str, NDArray[Any]]:
        """A column for each key. `outcome` is the learner's share of the win, and 0 until the end."""
        return {
            "action_mask": self.masks().view(np.int8),
            "illegal_action": self.illegal.copy(),
            "seat": self.seat.copy(),
            **({"opponent": self.opponent.copy()} if len(self._shares) > 1 else {}),
            "outcome": self.batch.state["outcome"][self._index, self.seat].astype(np.float64),
        }

    def _seat_learner(self, rows: Rows) -> None:
        self.seat = seats_in_turn(self.batch, self._seats, mixed(self.batch.state["game_id"], _SEAT_STREAM))
        if len(self._shares) > 1:
            draws = (mixed(self.batch.state["game_id"], _OPPONENT_STREAM) >> np.uint64(11)) * 2.0**-53
            self.opponent = self._shares[:-1].searchsorted(draws, side="right")
        self._lineup.seating[:] = np.where(
            teammates(self.batch, self.seat), OPEN_SEAT, self.opponent[:, None]
        )
        self._lineup.play(rows)

    def _shaping(self) -> Any:
        batch = self.batch
        if not batch.config.shaping:
            return 0
        return shaping_total(batch.game, batch.config, batch.state)[self._index, self.seat]


def one_action(action: Any) -> NDArray[Any]:
    """A single environment's action as a batch of one."""
    if np.ndim(action) != 0:
        raise ValueError(f"an action is one integer, not an array of shape {np.shape(action)}")
    return np.asarray(action)[None]


def info_of(infos: dict[str, NDArray[Any]], row: int) -> dict[str, Any]:
    return {key: column[row] if column.ndim > 1 else column[row].item() for key, column in infos.items()}
