"""95% intervals."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from wargym.envs.core.state import MAX_SEATS

Z_95 = 1.959963984540054


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval. `style` is the format in which people read it."""

    mean: float
    low: float
    high: float
    style: str = ".2f"

    def __str__(self) -> str:
        return f"{self.mean:{self.style}} ({self.low:{self.style}} to {self.high:{self.style}})"


def wilson(score: float, games: int) -> tuple[float, float]:
    """Wilson's interval for a share of wins. Draws only lessen the variance, so with them it errs wide."""
    prior = Z_95**2 / games
    centre = (score + prior / 2) / (1 + prior)
    reach = Z_95 * math.sqrt(max(0.0, score * (1 - score)) / games + prior / (4 * games)) / (1 + prior)
    return min(score, max(0.0, centre - reach)), max(score, min(1.0, centre + reach))


def margin(values: NDArray[Any]) -> float | None:
    """Half the width of Student's interval about the mean, which one value cannot give."""
    count = len(values)
    return float(stdtrit(count - 1, 0.975) * values.std(ddof=1)) / math.sqrt(count) if count > 1 else None


def are_chances(scores: NDArray[Any]) -> bool:
    """Whether games end in a chance of winning, as drafts do, and not in a win that some teams share."""
    shares = np.array([0, *(1 / teams for teams in range(1, MAX_SEATS + 1))], np.float32)
    return not np.isin(scores.astype(np.float32), shares).all()


def share_of(scores: NDArray[Any]) -> Estimate:
    """The share of the wins in some games. Chances vary less than wins, so they give their own interval."""
    score = float(scores.mean())
    if are_chances(scores) and (reach := margin(scores)) is not None:
        return Estimate(score, max(score - reach, 0.0), min(score + reach, 1.0), ".1%")
    return Estimate(score, *wilson(score, len(scores)), ".1%")


def mean_of(values: NDArray[Any], style: str = ".2f") -> Estimate:
    """The mean of two or more independent values. Of differences game by game, it is the paired one."""
    mean, reach = float(values.mean()), margin(values)
    if reach is None:
        raise ValueError("an interval needs at least two values")
    return Estimate(mean, mean - reach, mean + reach, style)


def share_over_seeds(scores: NDArray[Any], games: int) -> Estimate:
    """The mean of some runs' scores on the same games. Its interval is at least that of the games."""
    score, reach = float(scores.mean()), margin(scores) or 0.0
    low, high = wilson(score, games)
    return Estimate(score, max(0.0, min(low, score - reach)), min(1.0, max(high, score + reach)), ".1%")
