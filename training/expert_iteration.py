"""Expert iteration: a search that the network guides makes the targets that the network learns.

It starts as self-play does, by imitating a script, and meets the same opponents. Then each round:

1. The network plays a rollout. Its critic learns from every decision of it.
2. At a share of those decisions, a search tries the likeliest actions on the same dice.
3. There the policy learns its own logits, moved by how much each action gained on the others.
"""

import numpy as np

from wargym.agents.playouts import ToTheCritic
from wargym.agents.search import SearchAgent
from wargym.envs.core.batch import Batch, Rows
from wargym.training.rollouts import Floats
from wargym.training.selfplay import SelfPlayLearner

_LARGEST_MOVE = 4.0  # of a logit, so that one lucky rollout cannot decide a target
_LEAST_CHANCE = 2e-3  # a rollout keeps no action much less likely than this


class ExpertIterationLearner(SelfPlayLearner):
    def _improve(self) -> None:
        run, settings, student, games = (
            self._run,
            self._run.recipe.expert,
            self._student,
            self._population.games,
        )
        network = student.agent()
        # Where the sides differ, the network has learnt only its own.
        rivals = settings.rivals or (run.recipe.opponent if run.game.sides else None)
        playout = ToTheCritic(
            student.bot(),
            network,
            run.load_agent(rivals) if rivals else network,
            settings.depth,
            settings.luck,
        )
        search = SearchAgent(network.prior, playout, settings.budget(), run.seed)

        def teach(batch: Batch, own: Rows, logits: Floats) -> Floats:
            chances = np.exp(logits - logits.max(axis=1, keepdims=True))
            chances /= chances.sum(axis=1, keepdims=True)
            is_open = chances.max(axis=1) < 1 - 5 * _LEAST_CHANCE
            searched, rows = is_open & (self._random.random(len(logits)) < settings.share), own.copy()
            rows[own] = searched
            targets = np.zeros_like(logits)
            if searched.any():
                worth = search.values(batch, rows)[rows]
                targets[searched] = improved(chances[searched], worth, settings.temperature)
            return targets

        weights = self._ppo_weights() | {"policy": settings.ppo_weight, "search": 1.0}
        self._play_and_fit(student, games, {"search": teach}, weights)


def improved(chances: Floats, worth: np.ndarray, temperature: float) -> Floats:
    """A better policy. `worth` is NaN for the actions that were not tried, which count as average ones."""
    tried = np.where(np.isnan(worth), 0.0, chances)
    average = np.nansum(tried * worth, axis=1, keepdims=True) / tried.sum(axis=1, keepdims=True)
    moves = np.clip(np.nan_to_num(worth - average) / temperature, -_LARGEST_MOVE, _LARGEST_MOVE)
    weights = np.where(chances > _LEAST_CHANCE, chances * np.exp(moves), 0.0)
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
