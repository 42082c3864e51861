"""Shaping terms, statistics, and what is true of every position."""

from typing import Any

import numpy as np

from wargym.envs.ground.invariants import check_bases
from wargym.envs.squad.codes import Outcome
from wargym.envs.squad.state import MAX_MODELS


def _lead(values: Any) -> Any:
    values = np.asarray(values, np.float32)
    return values - values[:, ::-1]


def strength_lead(states: Any) -> Any:
    """The share of its points that a side has left, less the enemy's."""
    return _lead(states.sides.left)


def mission_lead(states: Any) -> Any:
    """A side's mission score as a share of what a success takes (at most 2), less the enemy's."""
    return _lead(np.minimum(states.sides.progress, 2))


def ground_lead(states: Any) -> Any:
    """How near a side's points stood to where they score as the turn began (0 to 1), less the enemy's."""
    return _lead(states.sides.nearness)


def survivors(states: Any) -> Any:
    """The share of its points that a side has left."""
    return np.asarray(states.sides.left)


def success(states: Any) -> Any:
    """Whether a side's mission was a success."""
    return states.sides.outcome == Outcome.SUCCESS


def partial_success(states: Any) -> Any:
    """Whether it was a partial success."""
    return states.sides.outcome == Outcome.PARTIAL


def reactions(states: Any) -> Any:
    """The reactions that a side made."""
    return np.asarray(states.sides.reactions)


TERMS = {term.__name__: term for term in (strength_lead, mission_lead, ground_lead)}
STATISTICS = {statistic.__name__: statistic for statistic in (survivors, success, partial_success, reactions)}


def check(states: Any, setups: Any) -> None:
    models, bodies = states.models, states.bodies
    standing = models.wounds > 0
    assert np.array_equal(standing, bodies.on_table[:, :MAX_MODELS]), "only the living are on the table"
    assert min(models[name].min() for name in ("wounds", "ap", "command_points", "power")) >= 0
    is_officer = standing & (setups.profiles.rank > 0)
    assert not models.command_points[~is_officer].any(), "only officers have points"
    assert (states.turn <= setups.mission.turns).all()
    check_bases(bodies, setups.ground, MAX_MODELS)
