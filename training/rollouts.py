"""Playing the games of a run, and keeping what a network can learn from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wargym.agents.network import CompiledNetwork
from wargym.agents.policy import NetworkAgent
from wargym.envs.core.agent import Agent
from wargym.envs.core.batch import Batch, Rows
from wargym.envs.core.errors import InputError
from wargym.training.advantages import team_advantages
from wargym.training.run import Run
from wargym.training.sparring import Sparring
from wargym.training.tape import NEGLIGIBLE, Turn

_OWN_MOVES_WHILE_CLONING = 0.3  # so that it also sees how the teacher would mend its mistakes
_SHORTEST_HORIZON = 8  # a team must decide twice in it for the first to have an advantage

Floats = NDArray[np.float32]

Teacher = Callable[[Batch, Rows, Floats], Floats]
"""Given games and the network's logits in them, a number for each action: what the loss will aim at."""


@dataclass
class Step:
    """One step of all the games. The learner's decisions in it are the batch of one gradient step."""

    own: Rows  # the games in which the learner decided
    teams: NDArray[np.int64]  # these three are for every game
    rewards: Floats
    done: Rows
    decisions: list[NDArray[Any]]  # and the rest for the learner's: first, the arrays of `Decisions`
    actions: NDArray[np.int64]
    log_chances: Floats
    values: Floats
    taught: dict[str, Floats]  # what each teacher answered
    advantages: Floats = field(init=False)
    usable: NDArray[np.int64] = field(init=False)  # the decisions that have an advantage


@dataclass(frozen=True)
class Imitation:
    """The teacher for whom all the probability goes to what an agent would do."""

    agent: Agent

    def __call__(self, batch: Batch, rows: Rows, logits: Floats) -> Floats:
        return np.eye(logits.shape[1], dtype=np.float32)[self.agent.act(batch, rows)[rows]]


class Games:
    """A batch for each of the recipe's variants. `weights` go with `opponents`, and one more with itself."""

    def __init__(
        self,
        run: Run,
        seats: Sequence[int],
        opponents: Sequence[Agent],
        weights: Sequence[float],
        random: np.random.Generator,
    ) -> None:
        if not any(weights):
            raise InputError("selfplay.opponents: every weight is 0")
        self._recipe, self._random, self.arenas = run.recipe, random, []
        for config in (configs := run.recipe.varied_configs(run.game)):
            games, seed = max(1, run.recipe.envs // len(configs)), int(random.integers(1 << 62, 1 << 63))
            batch = Batch(run.game, games, seed, config, run.recipe.threads, autoreset=False)
            self.arenas.append(Sparring(batch, seats, opponents, weights, run.reward, random))

    def rollout(self, agent: NetworkAgent, teachers: dict[str, Teacher], cloning: bool = False) -> list[Step]:
        """While `cloning`, the moves are mostly those of the teacher called "imitation"."""
        recipe, settings = self._recipe, self._recipe.selfplay
        horizon = settings.horizon
        if recipe.steps:  # or a small budget would be spent between two validations
            horizon = min(horizon, max(_SHORTEST_HORIZON, recipe.steps // (recipe.checkpoints * recipe.envs)))
        steps = self._recorded(agent, teachers, cloning, horizon) or [
            self._step(agent, teachers, cloning) for _ in range(horizon)
        ]
        own, teams, rewards, done = (
            np.stack([getattr(step, name) for step in steps]) for name in ("own", "teams", "rewards", "done")
        )
        values = np.zeros(own.shape, np.float32)
        values[own] = np.concatenate([step.values for step in steps])
        advantages, usable = team_advantages(
            teams, values, rewards, done, settings.discount, settings.gae_lambda
        )
        for step, gains, has_one in zip(steps, advantages, usable, strict=True):
            step.advantages, step.usable = gains[step.own], np.flatnonzero(has_one[step.own])
        return steps

    def shuffled(self, steps: Sequence[Step], epochs: int) -> list[Step]:
        useful = [step for step in steps if len(step.usable)]
        return [useful[index] for _ in range(epochs) for index in self._random.permutation(len(useful))]

    def _recorded(
        self, agent: NetworkAgent, teachers: dict[str, Teacher], cloning: bool, horizon: int
    ) -> list[Step]:
        """The steps, played in compiled code. There are none if some decision needs Python."""
        imitation, network, game = teachers.get("imitation"), agent.network, agent.game
        teacher = imitation.agent if isinstance(imitation, Imitation) else None
        if not isinstance(network, CompiledNetwork) or agent.view != "flat" or len(teachers) > bool(teacher):
            return []
        if not all(arena.can_record(teacher) for arena in self.arenas):
            return []
        obedience = (1 - _OWN_MOVES_WHILE_CLONING) * cloning
        tapes = [
            tape
            for arena in self.arenas
            for tape in arena.record(network.record[0], horizon, teacher, obedience)
        ]
        turns = np.concatenate([tape.turns.view(np.uint8) for tape in tapes]).view(Turn.dtype)
        views, features, actions = (np.concatenate(column) for column in list(zip(*tapes, strict=True))[1:])
        games, steps = np.arange(len(turns)), []
        firsts = np.cumsum(turns["kept"]).reshape(turns.shape) - turns["kept"]
        for index, turn in enumerate(turns.T):
            rows = games.repeat(turn["kept"])
            kept = np.arange(len(rows)) + (firsts[:, index] - np.cumsum(turn["kept"]) + turn["kept"])[rows]
            steps.append(
                Step(
                    np.ones(len(turn), np.bool_),
                    turn["team"].astype(np.int64),
                    turn["rewards"][:, : game.seats],
                    turn["done"],
                    decisions=[views[:, index].copy(), features.take(kept, axis=0), rows, actions[kept]],
                    actions=turn["action"].astype(np.int64),
                    log_chances=turn["log_chance"].copy(),
                    values=turn["value"].copy(),
                    taught={
                        name: np.eye(game.actions, dtype=np.float32)[turn["taught"]] for name in teachers
                    },
                )
            )
        return steps

    def _step(self, agent: NetworkAgent, teachers: dict[str, Teacher], cloning: bool) -> Step:
        games = [(arena.batch, arena.learners_turn()) for arena in self.arenas]
        ratings = [agent.rate(batch, own) for batch, own in games]
        logits, values = (np.concatenate(column) for column in zip(*ratings, strict=True))
        taught = {
            name: np.concatenate(
                [teach(*game, rating[0]) for game, rating in zip(games, ratings, strict=True)]
            )
            for name, teach in teachers.items()
        }
        weights, rows = np.exp(logits - logits.max(axis=1, keepdims=True)), np.arange(len(logits))
        totals = weights.cumsum(axis=1)
        actions = (totals > self._random.random((len(rows), 1)) * totals[:, -1:]).argmax(axis=1)
        kept = np.isfinite(logits) if cloning else weights > NEGLIGIBLE * totals[:, -1:]
        if "imitation" in taught:
            theirs = taught["imitation"].argmax(axis=1)
            kept[rows, theirs] = True
            if cloning:
                actions = np.where(self._random.random(len(rows)) < _OWN_MOVES_WHILE_CLONING, actions, theirs)
        kept[rows, actions] = True
        chances = weights[rows, actions] / np.einsum("ij,ij->i", weights, kept)
        ends = np.cumsum([len(rating[1]) for rating in ratings])[:-1]
        seen = [self._seen(*game, part) for game, part in zip(games, np.split(kept, ends), strict=True)]
        teams = np.concatenate([arena.movers() for arena in self.arenas])
        results = [arena.step(part) for arena, part in zip(self.arenas, np.split(actions, ends), strict=True)]
        rewards, done = (np.concatenate(column) for column in zip(*results, strict=True))
        return Step(
            np.concatenate([own for _, own in games]),
            teams,
            rewards,
            done,
            decisions=[*(np.concatenate(column) for column in zip(*seen, strict=True)), *kept.nonzero()],
            actions=actions,
            log_chances=np.log(np.maximum(chances, 1e-30)),
            values=values,
            taught=taught,
        )

    def _seen(self, batch: Batch, own: Rows, kept: NDArray[np.bool_]) -> tuple[Floats, Floats]:
        """The scorer needs only the kept actions' features. A user's network gets the whole observation."""
        if (network := self._recipe.network).is_own:
            return batch.observe_as_row(batch.to_move, own, network.view), np.zeros((0, 0), np.float32)
        rows, actions = kept.nonzero()
        if network.view == "entities":
            seen = batch.observe(batch.to_move, own, "entities")
            entities = seen["entities"].reshape(len(kept), np.prod(seen["entities"].shape[1:]))
            parts = [seen[name][rows, actions] for name in ("action_features", "action_entities")]
            return np.hstack([seen["view"], entities]), np.hstack(parts, dtype=np.float32)
        features = batch.action_features[np.flatnonzero(own)[rows], actions]
        return batch.flat_observation[own, : batch.game.view_size], features
