"""Shaping terms, statistics and invariants. A term counts for the bands and against the Horde."""

from typing import Any

import numpy as np

from wargym.envs.cqb.menu.errands import LONGEST_TRIP
from wargym.envs.cqb.state import (
    HORDE,
    LOST,
    MAX_MARKERS,
    MAX_MODELS,
    RELICS_PER_CRATE,
    RELICS_TO_WIN,
    SEATS,
    Fate,
)
from wargym.envs.ground.invariants import check_bases


def _by_team(states: Any, of_seats: Any) -> Any:
    """From a number for each band's seat: its team's total, and for the Horde minus that of all the bands."""
    team = states.team[:, :SEATS]
    totals = ((team[:, :, None] == team[:, None, :]) * of_seats[:, None, :]).sum(axis=2)
    totals[:, HORDE] = -of_seats[:, 1:].sum(axis=1)
    return totals


def _count_by_seat(states: Any, amounts: Any) -> Any:
    games, models = np.nonzero(amounts)
    cells = games * SEATS + states.models.seat[games, models]
    return np.bincount(cells, amounts[games, models], len(states) * SEATS).reshape(-1, SEATS)


def _losses(states: Any) -> Any:
    fate = states.models.fate
    return _count_by_seat(states, np.isin(fate, LOST))


def relics_out(states: Any) -> Any:
    """Relics carried off the table by the seat's team; for the Horde, minus those of all the bands."""
    return _by_team(states, states.forces.relics_out)


def relics_held(states: Any) -> Any:
    """Relics carried or already out, counted in the same way."""
    return _by_team(states, states.forces.relics_out + _count_by_seat(states, states.models.relic))


def progress(states: Any) -> Any:
    """How near the bands are to walking three relics out, from 0 to 1; minus that for the Horde."""
    walking = (
        states.bodies.on_table[:, :MAX_MODELS] & (states.models.seat != HORDE) & (states.turn > 0)[:, None]
    )
    trips = np.sort(np.where(walking, states.models.trip, LONGEST_TRIP), axis=1)[:, :RELICS_TO_WIN]
    needed = np.arange(RELICS_TO_WIN) < RELICS_TO_WIN - states.forces.relics_out.sum(axis=1)[:, None]
    share = 1 - (trips * needed).sum(axis=1) / (RELICS_TO_WIN * LONGEST_TRIP)
    return share[:, None] * np.where(np.arange(SEATS) == HORDE, -1, 1)


def prospects(states: Any) -> Any:
    """Relics out, plus those that the team may expect in the time left; minus that for the Horde."""
    hopes = states.models.hope * states.bodies.on_table[:, :MAX_MODELS]
    return _by_team(states, states.forces.relics_out + _count_by_seat(states, hopes))


def survival(states: Any) -> Any:
    """Minus the models that the seat's team has lost; for the Horde, plus those that the bands have lost."""
    return -_by_team(states, _losses(states))


def relics(states: Any) -> Any:
    """Relics carried off the table."""
    return states.forces.relics_out.sum(axis=1)


def band_losses(states: Any) -> Any:
    """The bands' models that fell or fled."""
    return _losses(states)[:, 1:].sum(axis=1)


def horde_losses(states: Any) -> Any:
    """The Horde's models that fell or fled."""
    return _losses(states)[:, HORDE]


TERMS = {term.__name__: term for term in (relics_out, relics_held, progress, prospects, survival)}
STATISTICS = {statistic.__name__: statistic for statistic in (relics, band_losses, horde_losses)}


def check(states: Any, setups: Any) -> None:
    """What is true of every position that play can reach."""
    models, present = states.models, states.bodies.on_table[:, :MAX_MODELS]
    assert ((states.turn >= 0) & (states.turn <= setups["turns"])).all()
    assert (states.bodies.count <= MAX_MODELS).all()
    assert (models.fate[present] == Fate.NONE).all(), "a model that is gone is on the table"
    assert not (models.relic | models.down)[~present].any(), "a model off the table is Down or has a relic"
    assert not models.relic[models.seat == HORDE].any(), "the Horde carries a relic"
    for markers in (models.blood, models.infection, models.blessings):
        assert ((markers >= 0) & (markers <= MAX_MARKERS)).all(), "a model has too many markers or too few"
    assert (states.caches.relics >= 0).all()
    relics = (
        states.caches.relics.sum(axis=1) + models.relic.sum(axis=1) + states.forces.relics_out.sum(axis=1)
    )
    assert (relics <= RELICS_PER_CRATE * setups["crate_count"]).all(), "a relic has come from nowhere"
    check_bases(states.bodies, setups["ground"], MAX_MODELS)
