"""What is true of the bases in every position of a game on foot."""

from typing import Any

import numpy as np

ROUNDING = 0.01  # inches


def gaps_between(bodies: Any, count: int) -> Any:
    """Edge to edge, for each game and each pair of its first bodies."""
    x, y, radius = (bodies[field][:, :count] for field in ("x", "y", "radius"))
    return (
        np.hypot(x[..., None] - x[:, None], y[..., None] - y[:, None]) - radius[..., None] - radius[:, None]
    )


def check_bases(bodies: Any, grounds: Any, count: int) -> None:
    x, y, present = bodies["x"], bodies["y"], bodies["on_table"]
    margins = np.min([x, y, grounds["width"][:, None] - x, grounds["depth"][:, None] - y], axis=0)
    assert (margins > bodies["radius"] - ROUNDING)[present].all(), "a base is off the table"
    pairs = np.triu(present[:, :count, None] & present[:, None, :count], 1)
    assert (gaps_between(bodies, count)[pairs] > -ROUNDING).all(), "two bases overlap"
