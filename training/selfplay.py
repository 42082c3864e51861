"""Self-play PPO for any game: imitate a script, then improve against itself, old selves and scripts."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from wargym.agents.array_file import Arrays, check_shapes
from wargym.agents.loading import load_agent
from wargym.agents.network import Weights
from wargym.agents.policy import NetworkAgent
from wargym.envs.core.batch import Batch, Rows
from wargym.envs.core.errors import InputError
from wargym.training.advantages import team_advantages
from wargym.training.run import Run
from wargym.training.scorer import ILLEGAL, Decisions, Scorer
from wargym.training.soap import Soap
from wargym.training.sparring import Sparring, StandIn
from wargym.training.torch_state import load_state, state_arrays, under

_OPTIMISERS: dict[str, Any] = {"adam": partial(torch.optim.Adam, eps=1e-5, fused=True), "soap": Soap}
_OLD_SELVES = 10  # one is kept at each tenth of the budget
_OWN_MOVES_WHILE_CLONING = 0.3  # so that it also sees how the teacher would mend its mistakes
_GRADIENT_LIMIT = 0.5
_SHORTEST_HORIZON = 8  # a team must decide twice in it for the first to have an advantage
_NEGLIGIBLE = 1e-3  # an action with less chance has almost no gradient, and most actions are such


@dataclass
class Step:
    """One step of all the games. The learner's decisions in it are the batch of one gradient step."""

    own: Rows  # the games in which the learner decided
    teams: NDArray[np.int64]  # these three are for every game
    rewards: NDArray[np.float32]
    done: Rows
    decisions: Decisions  # and the rest for the learner's
    actions: Tensor
    log_chances: Tensor
    values: Tensor
    taught: Tensor  # what the teacher would have done


class SelfPlayLearner:
    def __init__(self, run: Run) -> None:
        self._run, self._settings, game, recipe = run, run.recipe.selfplay, run.game, run.recipe
        if recipe.network.kind != "scorer":
            raise InputError("selfplay trains the scorer network on the game's own observation")
        torch.manual_seed(run.seed)
        self._random = np.random.default_rng(run.seed)
        self.observation_size = game.observation_size
        self._network = Scorer(recipe.network, game.view_size, game.actions, game.feature_size).to(
            recipe.device
        )
        self._optimiser = _OPTIMISERS[self._settings.optimiser](self._network.parameters())
        self._teacher = load_agent(game, self._settings.cloning.teacher, run.seed)
        self._old_selves: list[Weights] = []
        self._old_self = StandIn(self._teacher)
        self._arenas = [self._arena(*each) for each in enumerate(recipe.varied_configs(game))]

    def _arena(self, index: int, config: dict[str, Any]) -> Sparring:
        run, variants, mix = self._run, self._settings.variants, self._settings.opponents
        weights = [*mix.named.values(), mix.old_selves, mix.itself]
        if not any(weights):
            raise InputError("selfplay.opponents: every weight is 0")
        games = max(1, run.recipe.envs // len(variants))
        batch = Batch(run.game, games, run.seed + index, config, run.recipe.threads, autoreset=False)
        opponents = [*(load_agent(run.game, name, run.seed) for name in mix.named), self._old_self]
        return Sparring(
            batch, run.game.seats_of(run.recipe.side), opponents, weights, run.reward, self._random
        )

    def learn(self) -> None:
        run, cloning = self._run, self._settings.cloning
        while not run.finished:
            imitating = run.progress < cloning.share
            anchor = (
                cloning.anchor * max(0.0, 1.0 - run.progress / cloning.anchor_until) * (cloning.share > 0)
            )
            if not imitating:
                self._pick_old_self()
            rollout = [self._play(imitating, imitating or anchor > 0) for _ in range(self._horizon())]
            self._update(rollout, imitating, anchor)
            run.advance(sum(len(step.actions) for step in rollout))

    def _horizon(self) -> int:
        """Shorter where a small budget of steps would otherwise be spent between two validations."""
        recipe, horizon = self._run.recipe, self._settings.horizon
        if recipe.steps is None:
            return horizon
        return min(horizon, max(_SHORTEST_HORIZON, recipe.steps // (recipe.checkpoints * recipe.envs)))

    def _pick_old_self(self) -> None:
        run = self._run
        if len(self._old_selves) <= (run.progress - self._settings.cloning.share) * _OLD_SELVES:
            self._old_selves.append(self.playing_weights())
        weights = self._old_selves[self._random.integers(len(self._old_selves))]
        self._old_self.agent = NetworkAgent.of(run.game, replace(run.bot(), weights=weights), run.seed)

    @torch.no_grad()
    def _play(self, imitating: bool, ask_teacher: bool) -> Step:
        arenas = [(arena, arena.learners_turn()) for arena in self._arenas]
        decisions = self._decisions([(arena.batch, own) for arena, own in arenas])
        logits, values = self._network.rate(decisions)
        chances = logits.softmax(dim=1)
        totals = chances.cumsum(dim=1)
        actions = taught = (totals > torch.rand_like(values) * totals[:, -1:]).byte().argmax(dim=1)
        if ask_teacher:
            answers = [self._teacher.act(arena.batch, own)[own] for arena, own in arenas]
            taught = self._tensor(np.concatenate(answers))
        if imitating:
            actions = torch.where(torch.rand_like(values[:, 0]) < _OWN_MOVES_WHILE_CLONING, actions, taught)
        else:
            kept = (chances > _NEGLIGIBLE).scatter_(1, torch.stack([actions, taught], dim=1), True)
            decisions, logits = decisions.only(kept), logits.where(kept, ILLEGAL)
        teams = np.concatenate([arena.movers() for arena, _ in arenas])
        parts = actions.cpu().split([int(own.sum()) for _, own in arenas])
        results = [arena.step(part.numpy()) for (arena, _), part in zip(arenas, parts, strict=True)]
        return Step(
            own=np.concatenate([own for _, own in arenas]),
            teams=teams,
            rewards=np.concatenate([rewards for rewards, _ in results]),
            done=np.concatenate([done for _, done in results]),
            decisions=decisions,
            actions=actions,
            log_chances=logits.log_softmax(dim=1).gather(1, actions[:, None])[:, 0],
            values=values[:, 0],
            taught=taught,
        )

    def _decisions(self, games: list[tuple[Batch, Rows]]) -> Decisions:
        views = [batch.observation[own, : batch.game.view_size] for batch, own in games]
        features = [batch.action_features[batch.action_mask & own[:, None]] for batch, own in games]
        rows, actions = np.concatenate([batch.action_mask[own] for batch, own in games]).nonzero()
        return Decisions(*map(self._tensor, (np.concatenate(views), np.concatenate(features), rows, actions)))

    def _tensor(self, array: NDArray[Any]) -> Tensor:
        return torch.from_numpy(array).to(self._run.recipe.device)

    def _update(self, rollout: list[Step], imitating: bool, anchor: float) -> None:
        run, settings, totals = self._run, self._settings, defaultdict(list)
        advantages, usable = self._advantages(rollout)
        self._optimiser.param_groups[0]["lr"] = run.learning_rate * (
            settings.cloning.pace if imitating else 1
        )
        entropy = settings.entropy + (settings.final_entropy - settings.entropy) * run.progress
        weights = {
            "policy": 0.0 if imitating else 1.0,
            "entropy": 0.0 if imitating else -entropy,
            "imitation": 1.0 if imitating else anchor,
            "value": settings.value_weight,
        }
        for _ in range(settings.epochs):
            for index in self._random.permutation(np.flatnonzero(usable.any(axis=1))):
                step = rollout[index]
                rows = self._tensor(np.flatnonzero(usable[index, step.own]))
                losses = self._losses(step, self._tensor(advantages[index, step.own]), rows)
                self._optimiser.zero_grad()
                torch.stack(
                    [weight * losses[name] for name, weight in weights.items() if weight]
                ).sum().backward()
                torch.nn.utils.clip_grad_norm_(self._network.parameters(), _GRADIENT_LIMIT, foreach=True)
                self._optimiser.step()
                for name, loss in losses.items():
                    totals[name].append(loss.item())
        for name, values in totals.items():
            run.log(f"train/{name}", float(np.mean(values)))

    def _advantages(self, rollout: list[Step]) -> tuple[NDArray[np.float32], Rows]:
        own, teams, rewards, done = (
            np.stack([getattr(step, name) for step in rollout])
            for name in ("own", "teams", "rewards", "done")
        )
        values, settings = np.zeros(own.shape, np.float32), self._settings
        values[own] = torch.cat([step.values for step in rollout]).cpu().numpy()
        advantages, usable = team_advantages(
            teams, values, rewards, done, settings.discount, settings.gae_lambda
        )
        return advantages, usable & own

    def _losses(self, step: Step, advantages: Tensor, rows: Tensor) -> dict[str, Tensor]:
        """`rows` are the decisions that have an advantage."""
        logits, values = self._network.rate(step.decisions)
        log_chances, clip = logits.log_softmax(dim=1), self._settings.clip
        log_ratio = (log_chances.gather(1, step.actions[:, None])[:, 0] - step.log_chances)[rows]
        ratio, scaled = log_ratio.exp(), advantages[rows]
        scaled = (scaled - scaled.mean()) / (scaled.std(correction=0) + 1e-8)
        return {
            "policy": -torch.min(ratio * scaled, ratio.clamp(1 - clip, 1 + clip) * scaled).mean(),
            "entropy": -(logits.softmax(dim=1) * log_chances).sum(dim=1).mean(),
            "imitation": -log_chances.gather(1, step.taught[:, None]).mean(),
            "value": (values[:, 0] - step.values - advantages)[rows].square().mean(),
            "divergence": (ratio - 1 - log_ratio).mean(),
        }

    def playing_weights(self) -> Weights:
        return self._network.playing_weights()

    def state(self) -> Arrays:
        pool = enumerate(self._old_selves)
        old = {f"old/{index}/{name}": array for index, weights in pool for name, array in weights.items()}
        return {**state_arrays(self._network, self._optimiser), **old}

    def load(self, arrays: Arrays) -> None:
        run = self._run
        load_state(self._network, self._optimiser, arrays, run.folder.checkpoint_path)
        while weights := under(f"old/{len(self._old_selves)}/", arrays):
            check_shapes(
                weights,
                run.recipe.network.shapes(run.game, self.observation_size),
                run.folder.checkpoint_path,
            )
            self._old_selves.append(weights)
