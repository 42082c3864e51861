"""What a finished draft is worth to side 0, given the mean and variance of its total."""

import math

from wargym.envs.core.kernel import kernel
from wargym.envs.pairing.codes import BATTLE_POINTS, Objective
from wargym.envs.pairing.state import Match

CONTINUITY = 0.5  # totals are whole numbers, so a total of 61 begins at 60.5
_LEAST_VARIANCE = 1e-12  # a sheet with no spread at all still divides safely


@kernel
def payoff(match: Match, expected: float, variance: float) -> float:
    if match.objective == Objective.POINTS:
        return expected
    if match.objective == Objective.WIN:
        return win_chance(match, expected, variance)
    standing = 0.0
    for band in range(match.band_count):
        standing += _lead_in_reaching(match, match.bands[band], expected, variance)
    return standing


@kernel
def win_chance(match: Match, expected: float, variance: float) -> float:
    """The chance of a win, plus half that of a draw."""
    return (1.0 + _lead_in_reaching(match, match.win_total, expected, variance)) / 2.0


@kernel
def _lead_in_reaching(match: Match, total: float, expected: float, variance: float) -> float:
    """Side 0's chance of scoring at least `total`, less side 1's."""
    scale = 1.0 / math.sqrt(2.0 * max(variance, _LEAST_VARIANCE))
    ours = expected - (total - CONTINUITY)
    theirs = match.players * BATTLE_POINTS - expected - (total - CONTINUITY)
    return (math.erf(ours * scale) - math.erf(theirs * scale)) / 2.0
