"""Expert iteration: a search that the network guides makes the targets that the network learns.

It starts as self-play does, by imitating a script, and meets the same opponents. Then each round:

1. The network plays a rollout. Its critic learns from every decision of it.
2. At those decisions, a search draws a few actions from the policy, and plays each on the same dice.
3. There the policy learns its own chances, moved by how much each action gained on the others.
"""

from functools import partial

import numpy as np

from wargym.agents.playouts import ToTheCritic
from wargym.agents.search import Playout
from wargym.envs.core.agent import tempered
from wargym.envs.core.batch import Batch, Rows
from wargym.training.rollouts import Floats
from wargym.training.selfplay import SelfPlayLearner

_LEAST_CHANCE = 2e-3  # a rollout keeps no action much less likely than this


class ExpertIterationLearner(SelfPlayLearner):
    def _improve(self) -> None:
        run, student, settings = self._run, self._student, self._run.recipe.expert
        # Where the sides differ, the network has learnt only its own.
        rivals = settings.rivals or (run.recipe.opponent if run.game.sides else None)
        network = student.agent()
        others = run.load_agent(rivals) if rivals else network
        playout = ToTheCritic(student.bot(), network, others, settings.depth, settings.luck)
        teachers, weights = self._anchors()
        teachers["search"] = partial(self._search, playout)
        weights |= self._ppo_weights() | {"policy": settings.ppo_weight, "search": 1.0}
        self._play_and_fit(student, self._population.games, teachers, weights)

    def _search(self, playout: Playout, batch: Batch, own: Rows, logits: Floats) -> Floats:
        settings, random = self._run.recipe.expert, self._random
        chances = tempered(logits, np.ones(len(logits))).astype(np.float32)
        chances[chances < _LEAST_CHANCE] = 0.0
        ranks = (-logits - random.gumbel(size=logits.shape)).argsort(axis=1).argsort(axis=1)
        tried = (ranks < settings.candidates) & (chances > 0)
        searched = (tried.sum(axis=1) > 1) & (random.random(len(logits)) < settings.share)
        worth, targets = np.full(logits.shape, np.nan), np.zeros_like(logits)
        if searched.any():
            rows, actions = np.nonzero(tried & searched[:, None])
            games, seeds = np.flatnonzero(own)[rows], random.integers(1 << 62, size=len(own), dtype=np.uint64)
            # The game's own dice and secrets are a fair draw, and the network that learns cannot see them.
            results = [playout(batch.take(games), actions)]
            for draw in range(1, settings.rollouts // settings.candidates):
                copies = batch.take(games).sample(batch.to_move[games], seeds[games] + draw)
                copies.renumber(seeds[games] + draw)
                results.append(playout(copies, actions))
            worth[rows, actions] = np.mean(results, axis=0)
            targets[searched] = improved(chances[searched], worth[searched], settings.temperature)
        return targets


def improved(chances: Floats, worth: np.ndarray, temperature: float) -> Floats:
    """Better chances. `worth` is NaN for the actions that were not tried, which count as average ones.

    They move in proportion to the gain, even past 0 or 1, so that luck cancels over many decisions.
    A softmax of so few rollouts would teach the action with the wildest results, not the best.
    """
    tried = np.where(np.isnan(worth), 0.0, chances)
    average = np.nansum(tried * worth, axis=1, keepdims=True) / tried.sum(axis=1, keepdims=True)
    weights = chances * (1 + np.nan_to_num(worth - average) / temperature)
    return (weights / chances.sum(axis=1, keepdims=True)).astype(np.float32)
