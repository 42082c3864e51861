"""Self-play PPO for any game: imitate a script, then improve against itself, old selves and scripts."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from wargym.agents.array_file import Arrays, check_shapes
from wargym.agents.loading import load_agent
from wargym.agents.network import Weights
from wargym.agents.policy import NetworkAgent
from wargym.envs.core.batch import Batch
from wargym.envs.core.config import merge
from wargym.envs.core.errors import InputError
from wargym.training.advantages import team_advantages
from wargym.training.run import Run
from wargym.training.scorer import Scorer
from wargym.training.sparring import Sparring, StandIn
from wargym.training.torch_state import load_state, state_arrays, under

_OLD_SELVES = 10  # one is kept at each tenth of the budget
_OWN_MOVES_WHILE_CLONING = 0.3  # so that it also sees how the teacher would mend its mistakes
_GRADIENT_LIMIT = 0.5


@dataclass
class Rollout:
    """One row for each of the learner's decisions."""

    observations: Tensor
    actions: Tensor
    log_chances: Tensor
    taught: Tensor  # what the teacher would have done
    advantages: Tensor
    returns: Tensor
    usable: Tensor  # the rows that have an advantage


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
        self._optimiser = torch.optim.Adam(self._network.parameters(), eps=1e-5, fused=True)
        self._teacher = load_agent(game, self._settings.cloning.teacher, run.seed)
        self._old_selves: list[Weights] = []
        self._old_self = StandIn(self._teacher)
        self._arenas = [self._arena(index) for index in range(len(self._settings.variants))]
        games = sum(len(arena.batch) for arena in self._arenas)
        self._observations = np.zeros((self._settings.horizon, games, game.observation_size), np.float32)

    def _arena(self, index: int) -> Sparring:
        run, variants, mix = self._run, self._settings.variants, self._settings.opponents
        weights = [*mix.named.values(), mix.old_selves, mix.itself]
        if not any(weights):
            raise InputError("selfplay.opponents: every weight is 0")
        config, games = merge(run.recipe.config, variants[index]), max(1, run.recipe.envs // len(variants))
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
            self._pick_old_self(imitating)
            rollout = self._collect(imitating, ask_teacher=imitating or anchor > 0)
            self._update(rollout, imitating, anchor)
            run.advance(len(rollout.actions))

    def _pick_old_self(self, imitating: bool) -> None:
        run = self._run
        if imitating:
            return
        if len(self._old_selves) <= (run.progress - self._settings.cloning.share) * _OLD_SELVES:
            self._old_selves.append(self.playing_weights())
        weights = self._old_selves[self._random.integers(len(self._old_selves))]
        self._old_self.agent = NetworkAgent.of(run.game, replace(run.bot(), weights=weights), run.seed)

    @torch.no_grad()
    def _collect(self, imitating: bool, ask_teacher: bool) -> Rollout:
        columns, device = defaultdict(list), self._run.recipe.device
        for observation in self._observations:
            np.concatenate([arena.batch.observation for arena in self._arenas], out=observation)
            logits, values = self._network(torch.from_numpy(observation).to(device))
            log_chances = logits.log_softmax(dim=1).cpu().numpy()
            # The largest of the log-probabilities plus Gumbel noise is a sample from them.
            actions = taught = (log_chances + self._random.gumbel(size=log_chances.shape)).argmax(axis=1)
            if ask_teacher:
                taught = np.concatenate([self._teacher.act(arena.batch) for arena in self._arenas])
            if imitating:
                actions = np.where(
                    self._random.random(len(actions)) < _OWN_MOVES_WHILE_CLONING, actions, taught
                )
            teams = np.concatenate([arena.movers() for arena in self._arenas])
            parts = np.split(actions, len(self._arenas))
            rewards, done = zip(
                *(arena.step(part) for arena, part in zip(self._arenas, parts, strict=True)), strict=True
            )
            step = {
                "actions": actions,
                "log_chances": log_chances[np.arange(len(actions)), actions],
                "taught": taught,
                "values": values[:, 0].cpu().numpy(),
                "teams": teams,
                "rewards": np.concatenate(rewards),
                "done": np.concatenate(done),
            }
            for name, column in step.items():
                columns[name].append(column)
        got, settings = {name: np.stack(column) for name, column in columns.items()}, self._settings
        advantages, usable = team_advantages(
            got["teams"], got["values"], got["rewards"], got["done"], settings.discount, settings.gae_lambda
        )
        arrays = (
            self._observations,
            got["actions"],
            got["log_chances"],
            got["taught"],
            advantages,
            advantages + got["values"],
        )
        tensors = [torch.from_numpy(array).flatten(0, 1).to(device) for array in arrays]
        return Rollout(*tensors, torch.from_numpy(np.flatnonzero(usable)).to(device))

    def _update(self, rollout: Rollout, imitating: bool, anchor: float) -> None:
        run, settings, totals = self._run, self._settings, defaultdict(list)
        self._optimiser.param_groups[0]["lr"] = run.learning_rate
        weights = {
            "policy": 0.0 if imitating else 1.0,
            "entropy": 0.0 if imitating else -settings.entropy,
            "imitation": 1.0 if imitating else anchor,
            "value": settings.value_weight,
        }
        for _ in range(settings.epochs):
            order = rollout.usable[torch.randperm(len(rollout.usable))]
            for rows in order.tensor_split(max(1, round(len(order) / settings.batch_size))):
                losses = self._losses(rollout, rows)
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

    def _losses(self, rollout: Rollout, rows: Tensor) -> dict[str, Tensor]:
        logits, values = self._network(rollout.observations.index_select(0, rows))
        log_chances = logits.log_softmax(dim=1)
        log_ratio = log_chances.gather(1, rollout.actions[rows, None])[:, 0] - rollout.log_chances[rows]
        ratio, clip = log_ratio.exp(), self._settings.clip
        advantages = rollout.advantages[rows]
        advantages = (advantages - advantages.mean()) / (advantages.std(correction=0) + 1e-8)
        return {
            "policy": -torch.min(ratio * advantages, ratio.clamp(1 - clip, 1 + clip) * advantages).mean(),
            "entropy": -(logits.softmax(dim=1) * log_chances).sum(dim=1).mean(),
            "imitation": -log_chances.gather(1, rollout.taught[rows, None]).mean(),
            "value": (values[:, 0] - rollout.returns[rows]).square().mean(),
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
