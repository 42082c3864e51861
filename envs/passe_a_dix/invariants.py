"""What is true of every position."""

from typing import Any

import numpy as np

from wargym.envs.core.events import NOBODY
from wargym.envs.ground.invariants import ROUNDING, check_bases, gaps_between
from wargym.envs.passe_a_dix.codes import Phase
from wargym.envs.passe_a_dix.rules.field import PEBBLES
from wargym.envs.passe_a_dix.rules.models import REACH
from wargym.envs.passe_a_dix.rules.profile import MAX_BAND
from wargym.envs.passe_a_dix.state import MODELS


def check(states: Any, setups: Any) -> None:
    models, present = states.models, states.bodies.on_table[:, :MODELS]
    assert (states.phase != Phase.RESOLVE).all()
    assert (states.turn <= setups.turns).all()
    assert ((models.ap >= 0) & (models.ap <= models.profile.ap * present)).all()
    assert (models.damage < models.profile.life.sum(axis=-1))[present].all()
    assert ((models.stones >= 0) & (models.components <= models.profile.capacity)).all()
    assert (states.pebbles.best.sum(axis=1) <= states.scores).all()
    _check_pebbles(states, present)
    check_bases(states.bodies, setups.ground, MODELS)
    _check_combats(states, present)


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
