"""Shaping terms, statistics and invariants."""

from typing import Any

import numpy as np

from wargym.envs.pairing.codes import BATTLE_POINTS, EVEN_SCORE, Step
from wargym.envs.pairing.rules.turns import POINTS_PER_REWARD


def lead(states: Any) -> Any:
    """The lead over an even split from the battles made and the rerolls kept, in tens of points."""
    points = states.draft.expected - EVEN_SCORE * states.battles.count
    return np.stack([points, -points], axis=1) / POINTS_PER_REWARD


def prospect(states: Any) -> Any:
    """The lead that the armies left would add if they were paired at random, in tens of points."""
    points = (states.match.players - states.battles.count) * states.survey.lead
    return np.stack([points, -points], axis=1) / POINTS_PER_REWARD


def total(states: Any) -> Any:
    """The team's expected total, in round points."""
    return np.stack([states.draft.expected, states.match.players * BATTLE_POINTS - states.draft.expected], 1)


def bans(states: Any) -> Any:
    """Advantage points spent on blacklists."""
    spent = np.abs(states.match.advantage) - states.draft.advantage
    return spent[:, None] * (states.draft.holder[:, None] == np.arange(2))


def check(states: Any, setups: Any) -> None:
    draft, left = states.draft, states.match.players - states.battles.count
    assert (np.bitwise_count(draft.hands) == left[:, None]).all()
    assert ((draft.step == Step.OVER) == (left == 0)).all()
    assert not ((draft.thrown | draft.clicked) & ~draft.hands).any()
    assert not (draft.thrown & draft.clicked).any()
    assert ((draft.advantage >= 0) & (draft.advantage <= np.abs(states.match.advantage))).all()
