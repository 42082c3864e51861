"""Elo ratings fitted to all the games at once, with their intervals.

An agent whose strength is s, facing k teams of an agent whose strength is t, wins s / (s + k t) of the games:
Luce's rule, which for k = 1 is Bradley and Terry's. A rating is 400 log10 of the strength.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from wargym.evaluation.intervals import Z_95, Estimate

ELO = 400 / math.log(10)

Floats = NDArray[np.float64]


class Meeting(NamedTuple):
    """`first` played one team and `second` the `rivals` others. Game i of every meeting has the same dice."""

    first: int
    second: int
    scores: Floats
    rivals: int = 1


@dataclass(frozen=True)
class Ratings:
    strengths: Floats  # natural logarithms
    covariance: Floats

    def lead(self, player: int, over: int) -> Estimate:
        """How many Elo points one player is above another."""
        contrast = np.zeros(len(self.strengths))
        contrast[player] += ELO
        contrast[over] -= ELO
        lead = float(contrast @ self.strengths)
        reach = Z_95 * math.sqrt(max(0.0, float(contrast @ self.covariance @ contrast)))
        return Estimate(lead, lead - reach, lead + reach, "+.0f")


def fit_ratings(players: int, meetings: Sequence[Meeting]) -> Ratings:
    """The likeliest ratings. The meetings must be equally long, and link every player to every other.

    Each meeting gets one more game, at par, so that a player who wins everything has a finite rating.
    The covariance is the sandwich estimate over game numbers, which allows for draws and for shared dice.
    """
    signs = np.zeros((len(meetings), players))
    for row, meeting in zip(signs, meetings, strict=True):
        row[[meeting.first, meeting.second]] = 1, -1
    signs = signs[:, 1:]  # only differences count, so player 0 stays at 0
    scores = np.array([meeting.scores for meeting in meetings], float)
    rivals = np.array([meeting.rivals for meeting in meetings], float)
    par, games = 1 / (1 + rivals), scores.shape[1] + 1
    shares = (scores.sum(axis=1) + par) / games

    def surprise(strengths: Floats) -> tuple[float, Floats]:
        odds = signs @ strengths - np.log(rivals)
        loss = -(shares * log_expit(odds) + (1 - shares) * log_expit(-odds)).sum()
        return loss, signs.T @ (expit(odds) - shares)

    strengths = minimize(surprise, np.zeros(players - 1), jac=True, options={"gtol": 1e-10}).x
    expected = expit(signs @ strengths - np.log(rivals))
    bread = np.linalg.inv(signs.T * (games * expected * (1 - expected)) @ signs)
    pulls = signs.T @ (scores - scores.mean(axis=1, keepdims=True))
    added_game = par * (1 - expected) ** 2 + (1 - par) * expected**2
    meat = pulls @ pulls.T + signs.T * added_game @ signs
    return Ratings(np.pad(strengths, (1, 0)), np.pad(bread @ meat @ bread, (1, 0)))
