"""What a finished draft is worth to side 0."""

import math

from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.records import Array, Float64, Record, sized
from wargym.envs.pairing.codes import BATTLE_POINTS, MAX_PLAYERS, Objective
from wargym.envs.pairing.rules.cells import played_score
from wargym.envs.pairing.state import Match, Position

CONTINUITY = 0.5  # totals are whole numbers, so a total of 61 begins at 60.5
_LEAST_VARIANCE = 1e-12  # a sheet with no spread at all still divides safely


class _Wins(Record):
    chances: Array[Float64] = sized(MAX_PLAYERS + 1)  # of each number of battles won


@kernel
def final_payoff(match: Match, draft: Position) -> float:
    if match.objective == Objective.MAJORITY:
        return majority_chance(match, draft, 0)
    return payoff(match, draft.expected, draft.variance)


@kernel
def final_chance(match: Match, draft: Position) -> float:
    if match.objective == Objective.MAJORITY:
        return majority_chance(match, draft, 0)
    return win_chance(match, draft.expected, draft.variance)


@kernel
def majority_chance(match: Match, draft: Position, more_wins: int) -> float:
    """The chance of winning most battles, half counting half, if those not yet made give `more_wins`."""
    wins, made = local(_Wins).chances, 0
    wins[0] = 1.0
    for army in range(match.players):
        if draft.played[army]:
            chance, made = played_score(match, draft, army) / BATTLE_POINTS, made + 1
            for count in range(made, 0, -1):
                wins[count] += (wins[count - 1] - wins[count]) * chance
            wins[0] *= 1.0 - chance
    total = 0.0
    for count in range(made + 1):
        lead = 2 * (count + more_wins) - match.players
        total += wins[count] * (1.0 if lead > 0 else 0.5 if lead == 0 else 0.0)
    return total


@kernel
def payoff(match: Match, expected: float, variance: float) -> float:
    """Under the objectives that look only at the total, given its mean and variance."""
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
