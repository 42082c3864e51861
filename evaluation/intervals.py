"""95% intervals."""

import math
from typing import Any

from numpy.typing import NDArray

Z_95 = 1.959963984540054


def wilson(score: float, games: int) -> tuple[float, float]:
    """Wilson's interval for a share of wins. Draws only lessen the variance, so with them it errs wide."""
    prior = Z_95**2 / games
    centre = (score + prior / 2) / (1 + prior)
    reach = Z_95 * math.sqrt(max(0.0, score * (1 - score)) / games + prior / (4 * games)) / (1 + prior)
    return min(score, max(0.0, centre - reach)), max(score, min(1.0, centre + reach))


def margin(values: NDArray[Any]) -> float | None:
    """Half the width of the normal interval about the mean, which one value cannot give."""
    return Z_95 * float(values.std(ddof=1)) / math.sqrt(len(values)) if len(values) > 1 else None
