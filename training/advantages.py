"""Generalised advantage estimation along each team's own decisions."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def team_advantages(
    teams: NDArray[np.integer],
    values: NDArray[np.floating],
    rewards: NDArray[np.floating],
    done: NDArray[np.bool_],
    discount: float,
    smoothing: float,
) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    """Each decision's advantage, and whether it has one.

    `teams` (who decided), `values` (to that team) and `done` are (steps, games); `rewards` is
    (steps, games, teams). A decision earns all that its team gets until the team's next one, or the end.
    A team's last decision in an unfinished game has no sequel yet, and only lends its value to the others.
    """
    steps, games = teams.shape
    advantages, usable = np.zeros((steps, games), np.float32), np.zeros((steps, games), np.bool_)
    earned, next_value, next_advantage = np.zeros((3, *rewards.shape[1:]), np.float32)
    has_sequel = np.zeros(rewards.shape[1:], np.bool_)
    for step in reversed(range(steps)):
        ended = done[step]
        earned[ended] = next_value[ended] = next_advantage[ended] = 0.0
        has_sequel[ended] = True
        earned += rewards[step]
        mover: Any = np.arange(games), teams[step]
        future = next_value[mover] + smoothing * next_advantage[mover]
        usable[step] = has_sequel[mover]
        advantages[step] = (earned[mover] + discount * future - values[step]) * usable[step]
        earned[mover], next_value[mover], next_advantage[mover] = 0.0, values[step], advantages[step]
        has_sequel[mover] = True
    return advantages, usable
