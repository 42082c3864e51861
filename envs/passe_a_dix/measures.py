"""Shaping terms, statistics, and what is true of every position."""

from typing import Any

import numpy as np

from wargym.envs.core.events import NOBODY
from wargym.envs.ground.invariants import ROUNDING, check_bases, gaps_between
from wargym.envs.passe_a_dix.codes import Phase
from wargym.envs.passe_a_dix.rules.field import PEBBLES, PIECES, TOKENS
from wargym.envs.passe_a_dix.rules.models import REACH
from wargym.envs.passe_a_dix.rules.profile import FORMULAS, MAX_BAND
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


def check(states: Any, setups: Any) -> None:
    models, present = states.models, states.bodies.on_table[:, :MODELS]
    assert (states.phase != Phase.RESOLVE).all()
    assert (states.turn <= setups.turns).all()
    assert ((models.ap >= 0) & (models.ap <= models.profile.ap * present)).all()
    assert (models.damage < models.profile.life.sum(axis=-1))[present].all()
    assert ((models.stones >= 0) & (models.components <= models.profile.capacity)).all()
    assert (states.pebbles.best.sum(axis=1) <= states.scores).all()
    _check_pebbles(states, present)
    check_bases(states.bodies, setups.ground, MODELS + PIECES)
    _check_decision(states, setups)
    _check_combats(states, present)


def _check_decision(states: Any, setups: Any) -> None:
    """What the decision in hand is about exists."""
    phase, activation = states.phase, states.activation
    assert (states.laid.pieces + (phase == Phase.LAY_TERRAIN) <= PIECES * setups.lay_terrain).all()
    assert (states.laid.token < TOKENS)[phase == Phase.LAY_TOKEN].all()
    order = activation.orders[np.arange(len(states)), activation.begun - 1]
    names_models = np.isin(order.actor, range(MODELS)) & np.isin(order.target, range(MODELS))
    assert (names_models & (activation.begun > 0))[
        np.isin(phase, (Phase.REACT, Phase.DROP, Phase.UPGRADE))
    ].all()
    assert np.isin(order.option, range(FORMULAS))[phase == Phase.UPGRADE].all()
    assert (states.models.pebble[np.arange(len(states)), order.target % MODELS] != NOBODY)[
        phase == Phase.DROP
    ].all()


def _check_pebbles(states: Any, present: Any) -> None:
    carried = states.models.pebble[:, :, None] == np.arange(PEBBLES)
    bearers = states.pebbles.bearer[:, None, :] == np.arange(MODELS)[:, None]
    assert (carried == bearers).all()
    assert (states.models.pebble[~present] == NOBODY).all()


def _check_combats(states: Any, present: Any) -> None:
    pairs, gaps = present[:, :, None] & present[:, None], gaps_between(states.bodies, MODELS)
    fighting = (states.models.foes[:, :, None] >> np.arange(MODELS)) & 1 == 1
    seats = np.arange(MODELS) // MAX_BAND
    assert (fighting == fighting.transpose(0, 2, 1)).all()
    assert (pairs & (seats[:, None] != seats) & (gaps <= REACH + 2 * ROUNDING))[fighting].all()
