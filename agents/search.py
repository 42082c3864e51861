"""Choosing by rollouts, on copies whose dice and secrets have been drawn afresh.

The likeliest actions are each tried on the same draws, and the worse half is dropped after each round.
An action's score is its log-prior plus its lead in standard errors, so thin evidence overturns nothing.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field

from wargym.envs.core.agent import Agent, draw_actions, tempered
from wargym.envs.core.batch import Batch
from wargym.envs.core.config import Section
from wargym.envs.core.seeds import mixed

Grid = NDArray[np.float64]  # (games, actions)

Prior = Callable[[Batch], NDArray[np.floating]]
"""Log-probabilities up to a constant, (games, actions), and minus infinity where an action is illegal."""

Playout = Callable[[Batch, NDArray[np.int64]], NDArray[np.floating]]
"""Plays an action in each game and goes on; returns what each game is then worth to the seat that moved."""

_ROLLOUTS_AT_ONCE = 2048
_TIMED_DRAWS = 4  # between looks at the clock
_MOST_EVIDENCE = 20.0  # standard errors; where the dice do not matter, any lead is certain


class Budget(Section):
    rollouts: int = Field(128, ge=4, le=1 << 20, description="At most, for each decision.")
    candidates: int = Field(8, ge=2, le=1024, description="How many of the likeliest actions are tried.")
    cutoff: float = Field(6.0, gt=0, description="An action whose log-prior trails by more is not tried.")
    evidence: float = Field(1.0, gt=0, description="What a lead of one standard error is worth in log-prior.")
    doubt: float = Field(0.0, ge=0, description="The error in a playout's result that no count removes.")
    mixing: float = Field(1.0, gt=0, description="The temperature of its mix at a secret choice.")


@dataclass(frozen=True)
class SearchAgent:
    prior: Prior
    playout: Playout
    budget: Budget
    seed: int = 0
    seconds: float | None = None  # for each call, in place of the count of rollouts

    def act(self, batch: Batch, where: ArrayLike | None = None) -> NDArray[np.int64]:
        rows, actions = batch.playing(where), np.zeros(len(batch), np.int64)
        actions[rows] = draw_actions(self.probabilities(batch, rows)[rows], self.seed, batch, rows)
        return actions

    def probabilities(self, batch: Batch, where: ArrayLike | None = None) -> Grid:
        """The best action for certain, but a mix at a secret choice, which could otherwise be read."""
        rows, chances = batch.playing(where), np.zeros(batch.action_mask.shape)
        chances[rows] = tempered(
            self._search(batch, rows)[0], batch.choosing_in_secret()[rows] * self.budget.mixing
        )
        return chances

    def values(self, batch: Batch, where: ArrayLike | None = None) -> Grid:
        """Each action's estimated reward for the mover; NaN where it was not tried."""
        rows, values = batch.playing(where), np.full(batch.action_mask.shape, np.nan)
        values[rows] = self._search(batch, rows, at_least=2)[1]
        return values

    def _search(self, batch: Batch, rows: NDArray[np.bool_], at_least: int = 1) -> tuple[Grid, Grid]:
        games, budget = batch.take(rows), self.budget
        tally = _Tally(self.prior(games).astype(float), budget)
        secret = games.choosing_in_secret()[:, None]
        plausible = tally.prior >= tally.prior.max(axis=1, keepdims=True) - budget.cutoff
        tried = _best(tally.prior, budget.candidates) & (plausible | _best(tally.prior, at_least))
        scores, began = np.where(tried, tally.prior, -np.inf), time.monotonic()
        rounds = (budget.candidates - 1).bit_length()
        for stage in range(rounds):
            width = max(2, -(-budget.candidates >> stage))
            tried &= _best(scores, width) | secret  # a mix needs all its options weighed
            if self.seconds is None:
                self._try(games, tried, tally, max(2, budget.rollouts // (rounds * width)))
            else:
                while self._try(games, tried, tally, _TIMED_DRAWS):
                    if time.monotonic() > began + self.seconds * (stage + 1) / rounds:
                        break
            scores = tally.scores(tried)
        return scores, tally.means()

    def _try(self, games: Batch, tried: NDArray[np.bool_], tally: "_Tally", draws: int) -> bool:
        """Play each tried action on `draws` more copies of its game. False if no game has a choice left."""
        open_games = np.flatnonzero(tried.sum(axis=1) > 1)
        parts = -(-tried[open_games].sum() * draws // _ROLLOUTS_AT_ONCE)
        for part in np.array_split(open_games, min(parts, len(open_games))) if parts else ():
            decision = mixed(mixed(self.seed, games.state["game_id"][part]), games.state["decisions"][part])
            seeds = mixed(decision[:, None], tally.draws + np.arange(draws)).ravel()
            copies = games.take(part.repeat(draws))
            copies = copies.sample(copies.to_move, seeds)
            copies.renumber(seeds)
            rows, actions = np.nonzero(tried[part])
            branches = copies.take((rows[:, None] * draws + np.arange(draws)).ravel())
            results = np.full((len(part), tried.shape[1], draws), np.nan)
            results[rows, actions] = self.playout(branches, actions.repeat(draws)).reshape(-1, draws)
            tally.add(part, results)
        tally.draws += draws
        return bool(parts)


class _Tally:
    """Sums of results, and the noise left once each action's and each draw's own level is taken out."""

    def __init__(self, prior: Grid, budget: Budget) -> None:
        self.prior, self._budget, self.draws = prior, budget, 0
        self._sums, self._counts = np.zeros((2, *prior.shape))
        self._squares, self._freedom = np.zeros((2, len(prior), 1))

    def add(self, games: NDArray[np.int64], results: NDArray[np.float64]) -> None:
        tried, draws = ~np.isnan(results[:, :, 0]), results.shape[2]
        self._sums[games] += np.nansum(results, axis=2)
        self._counts[games] += tried * draws
        noise = results - np.nanmean(results, axis=1, keepdims=True)
        noise -= noise.mean(axis=2, keepdims=True)
        self._squares[games, 0] += np.nansum(noise**2, axis=(1, 2))
        self._freedom[games, 0] += (tried.sum(axis=1) - 1) * (draws - 1)

    def means(self) -> Grid:
        return np.divide(
            self._sums, self._counts, out=np.full(self._sums.shape, np.nan), where=self._counts > 0
        )

    def scores(self, tried: NDArray[np.bool_]) -> Grid:
        means = np.where(tried, np.nan_to_num(self.means()), -np.inf)
        variance = 2 * self._squares / np.maximum(1, self._freedom) / max(1, self.draws)
        error = np.sqrt(variance + self._budget.doubt**2)
        behind = np.minimum((means.max(axis=1, keepdims=True) - means) / (error + 1e-9), _MOST_EVIDENCE)
        return np.where(tried, self.prior - self._budget.evidence * behind, -np.inf)


def _best(scores: Grid, count: int) -> NDArray[np.bool_]:
    """Each row's `count` highest finite scores."""
    ranks = (-scores).argsort(axis=1, kind="stable").argsort(axis=1)
    return (ranks < count) & np.isfinite(scores)


def habit_of(agent: Agent, strength: float) -> Prior:
    """The prior that favours what an agent would do, by `strength`, over all other legal actions."""

    def prior(batch: Batch) -> Grid:
        logits = np.where(batch.action_mask, -strength, -np.inf)
        logits[np.arange(len(batch)), agent.act(batch)] = 0.0
        return logits

    return prior
