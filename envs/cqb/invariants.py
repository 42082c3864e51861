"""What is true of every position that play can reach."""

from typing import Any

from wargym.envs.core.events import NOBODY
from wargym.envs.cqb.state import (
    HORDE,
    MAX_CACHES,
    MAX_MARKERS,
    MAX_MODELS,
    MAX_VERDICTS,
    RELICS_PER_CRATE,
    SEATS,
    TOKENS,
    TURNS,
    Fate,
)
from wargym.envs.ground.invariants import check_bases


def check(states: Any, setups: Any) -> None:
    models, present = states.models, states.bodies.on_table[:, :MAX_MODELS]
    assert ((states.turn >= 0) & (states.turn <= TURNS)).all()
    _check_indices(states)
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


def _check_indices(states: Any) -> None:
    """Kernels check no bounds, and a saved game's file may hold any number."""
    tasks, verdicts, models = states.tasks, states.verdicts, MAX_MODELS - 1
    limits = [
        *((field, models) for field in (states.active, states.partner, tasks.actor)),
        *((field, models) for field in (tasks.target, verdicts.attacker, verdicts.target)),
        *((field, SEATS - 1) for field in (states.band, states.models.seat)),
        (states.bodies.count, MAX_MODELS),
        (states.creeping, TOKENS - 1),
        (states.cache_count, MAX_CACHES),
        (states.task_count, MAX_MODELS + 1),
        (states.verdict_count, MAX_VERDICTS),
    ]
    assert all(((field >= NOBODY) & (field <= most)).all() for field, most in limits), "an index is too large"
