"""The games of self-play: in each the learner has every seat, or one team against an opponent."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wargym.envs.adapters.custom import RewardFunction, custom_reward
from wargym.envs.core.agent import Agent, in_driver
from wargym.envs.core.batch import Batch, Rows
from wargym.envs.core.lineup import OPEN_SEAT, Lineup, seats_in_turn, teammates
from wargym.envs.core.records import named
from wargym.envs.core.shaping import shaping_total
from wargym.envs.core.threads import in_threads
from wargym.training.tape import NEGLIGIBLE, Turn, recorder_of

ITSELF = OPEN_SEAT
_PART_BYTES = 4 << 20  # of positions, which should still be in the cache when their shaping is worked out


class Tape(NamedTuple):
    """The rollouts of some games."""

    turns: NDArray[Any]  # (games, horizon)
    views: NDArray[np.float32]
    features: NDArray[np.float32]  # these two have a row for each kept action, game by game
    actions: NDArray[np.int64]


class Opening(NamedTuple):
    """The first so many opponents leave their seats to the learner after so many of a game's decisions."""

    openers: int = 0
    decisions: int = 0


class Sparring:
    """Each step plays one decision of the learner's, or of an opponent that is not compiled, in every game.

    `weights` go with `opponents`, and one more is for ITSELF.
    """

    def __init__(
        self,
        batch: Batch,
        seats: Sequence[int],
        opponents: Sequence[Agent],
        weights: Sequence[float],
        reward: RewardFunction | None,
        random: np.random.Generator,
    ) -> None:
        self.batch, self._lineup = batch, Lineup(batch, opponents)
        self._seats, self._reward, self._random = seats, reward, random
        self._results: list[tuple[int, float]] = []
        self.opening = Opening()
        self.field(opponents, weights)
        self._banked = self._shaping(batch)
        self._deal(batch.rows(None))

    def field(self, opponents: Sequence[Agent], weights: Sequence[float]) -> None:
        """Games under way keep their opponents' numbers, so new ones go at the end."""
        if len(opponents) != len(self._lineup.agents):
            self._lineup.field(opponents)
        self._choices = np.array([*range(len(opponents)), ITSELF])
        self._chances = np.array(weights) / sum(weights)

    def take_results(self) -> list[tuple[int, float]]:
        """For each game that has ended since the last call: its opponent, and that one's share of the win."""
        results, self._results = self._results, []
        return results

    def movers(self) -> NDArray[np.int64]:
        """The deciding team of each game, known by its first seat."""
        return teammates(self.batch, self.batch.to_move).argmax(axis=1)

    def learners_turn(self) -> Rows:
        return ~self._lineup.waiting()

    def step(self, own_actions: NDArray[np.int64]) -> tuple[NDArray[np.float32], Rows]:
        """Play an action in each game of `learners_turn`. Returns every seat's reward, and the endings."""
        batch, theirs = self.batch, self._lineup.waiting()
        actions = self._lineup.answers(theirs)
        actions[~theirs] = own_actions
        before = batch.copy_states() if self._reward else None
        self._lineup.play_compiled(batch.rows(None), actions)
        banked, self._banked = self._banked, self._shaping(batch)
        rewards, done = self._rewards(before) + self._banked - banked, ~batch.playing()
        seating = self._lineup.seating[done]
        won = np.where(seating == OPEN_SEAT, batch.state["outcome"][done, : batch.game.seats], 0).max(axis=1)
        self._results += zip(seating.max(axis=1).tolist(), (1 - won).tolist(), strict=True)
        self._deal(done)
        opened = batch.state["decisions"][:, None] >= self.opening.decisions
        self._lineup.seating[opened & (self._lineup.seating < self.opening.openers)] = OPEN_SEAT
        return rewards, done

    def can_record(self, teacher: Agent | None) -> bool:
        taught = teacher is None or all(in_driver(teacher, self.batch))
        return taught and self._lineup.all_compiled and self._reward is None

    def record(self, network: Any, horizon: int, teacher: Agent | None, obedience: float) -> list[Tape]:
        """`horizon` steps in which a network decides, or with a chance of `obedience` its teacher."""
        batch, game, lineup, random = self.batch, self.batch.game, self._lineup, self._random
        turns = np.zeros(shape := (len(batch), horizon), Turn.dtype)
        turns["draw"], turns["obeys"] = random.random(shape, np.float32), random.random(shape) < obedience
        turns["next_seat"] = seats_in_turn(
            batch, self._seats, random.integers(1 << 32, size=shape, dtype=np.uint64)
        )
        turns["next_opponent"] = random.choice(self._choices, shape, p=self._chances)
        teaching = Lineup(batch, [teacher] if teacher else [])
        record = recorder_of(batch.driver_for(np.append(lineup.bots, teaching.bots)))
        players = (lineup.bots, lineup.seeds, *self.opening), (teaching.bots[0], teaching.seeds[0])
        size = max(1, _PART_BYTES // (horizon * game.state.dtype.itemsize))
        tapes: dict[int, Tape] = {}

        def play(rows: slice) -> None:
            first, last, _ = rows.indices(len(batch))
            room = min(size, last - first) * horizon
            features, actions = (
                np.empty(room * game.actions, game.features.dtype),
                np.empty(room * game.actions, np.int64),
            )
            positions = np.empty(2 * room * bool(batch.config.shaping), game.state.dtype)
            for start in range(first, last, size):
                part = slice(start, min(last, start + size))
                views = np.empty(turns[part].shape, game.view.dtype)
                tape = turns[part], views, features, actions, positions
                least = 0.0 if obedience else NEGLIGIBLE
                kept = record(batch.arrays(part), network, lineup.seating[part], *players, least, tape)
                if len(positions):
                    self._shape(turns[part], part, positions)
                numbers = features[:kept].view(np.float32).reshape(kept, -1).copy()
                seen = views.view(np.float32).reshape(*views.shape, -1)
                tapes[start] = Tape(turns[part], seen, numbers, actions[:kept].copy())

        in_threads(play, len(batch), batch.threads)
        ended = turns[turns["done"]]
        self._results += zip(ended["opponent"].tolist(), ended["lost"].tolist(), strict=True)
        return [tapes[start] for start in sorted(tapes)]

    def _shape(self, turns: NDArray[Any], part: slice, positions: NDArray[Any]) -> None:
        """Add each turn's shaping to its rewards."""
        batch, done = self.batch, turns["done"]
        last = np.cumsum(1 + done).reshape(done.shape) - 1  # of each turn's one or two positions
        totals = shaping_total(batch.game, batch.config, named(positions[: last[-1, -1] + 1]))
        banked = np.concatenate([self._banked[part, None], totals[last]], axis=1)
        turns["rewards"][:, :, : batch.game.seats] += totals[last - done] - banked[:, :-1]
        self._banked[part] = banked[:, -1]

    def _rewards(self, before: Any) -> NDArray[np.float32]:
        state, seats = self.batch.state, self.batch.game.seats
        if self._reward is None:
            return state["result"][:, :seats]
        columns = [
            custom_reward(self._reward, before, state, np.full(len(state), seat)) for seat in range(seats)
        ]
        return np.stack(columns, axis=1)

    @staticmethod
    def _shaping(batch: Batch) -> NDArray[np.float32]:
        return shaping_total(batch.game, batch.config, batch.state)

    def _deal(self, rows: Rows) -> None:
        batch = self.batch
        while rows.any():
            batch.restart(rows)
            seat = seats_in_turn(
                batch, self._seats, self._random.integers(1 << 32, size=len(batch), dtype=np.uint64)
            )
            opponent = self._random.choice(self._choices, len(batch), p=self._chances)
            self._lineup.seating[rows] = np.where(teammates(batch, seat), OPEN_SEAT, opponent[:, None])[rows]
            self._lineup.play_compiled(rows)
            self._banked[rows] = shaping_total(batch.game, batch.config, batch.copy_states(rows))
            rows = ~batch.playing()
