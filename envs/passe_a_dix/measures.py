"""Shaping terms and statistics."""

from typing import Any

import numpy as np

from wargym.envs.passe_a_dix.rules.profile import MAX_BAND
from wargym.envs.passe_a_dix.rules.turns import MOST_POINTS
from wargym.envs.passe_a_dix.state import MODELS


def _by_seat(of_models: Any) -> Any:
    return np.asarray(of_models).reshape(-1, 2, MAX_BAND).sum(axis=2)


def _less_the_opponents(of_seats: Any) -> Any:
    return np.asarray(of_seats - of_seats[:, ::-1])


def points(states: Any) -> Any:
    """Points scored."""
    return np.asarray(states.scores)


def lead(states: Any) -> Any:
    """Points scored, less the opponent's."""
    return _less_the_opponents(states.scores)


def pebbles(states: Any) -> Any:
    """Pebbles carried, less the opponent's."""
    return _less_the_opponents(_by_seat(states.models.pebble >= 0))


def wounds(states: Any) -> Any:
    """Life boxes that the opponent has lost, less one's own."""
    return -_less_the_opponents(_by_seat(states.models.damage))


def removals(states: Any) -> Any:
    """Models that the opponent has lost, less one's own."""
    return -_less_the_opponents(_by_seat((states.models.damage > 0) & ~states.bodies.on_table[:, :MODELS]))


def goal_average(states: Any) -> Any:
    """Points scored, up to the scenario's 60."""
    return np.minimum(states.scores, MOST_POINTS)


def throws(states: Any) -> Any:
    """Throws made."""
    return np.asarray(states.throws)


def interceptions(states: Any) -> Any:
    """The opponent's throws caught."""
    return np.asarray(states.interceptions)


def turns(states: Any) -> Any:
    """Turns played."""
    return np.asarray(states.turn)


def drawn(states: Any) -> Any:
    """1 for a draw."""
    return np.asarray(states.outcome[:, 0] == states.outcome[:, 1])


TERMS = {term.__name__: term for term in (points, lead, pebbles, wounds, removals)}
STATISTICS = {
    statistic.__name__: statistic for statistic in (goal_average, throws, interceptions, turns, drawn)
}
