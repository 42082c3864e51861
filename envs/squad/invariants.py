"""What is true of every position."""

from typing import Any

import numpy as np

from wargym.envs.ground.invariants import check_bases
from wargym.envs.squad.state import MAX_MODELS


def check(states: Any, setups: Any) -> None:
    models, bodies = states.models, states.bodies
    standing = models.wounds > 0
    assert np.array_equal(standing, bodies.on_table[:, :MAX_MODELS]), "only the living are on the table"
    assert min(models[name].min() for name in ("wounds", "ap", "command_points", "power")) >= 0
    is_officer = standing & (setups.profiles.rank > 0)
    assert not models.command_points[~is_officer].any(), "only officers have points"
    assert (states.turn <= setups.mission.turns).all()
    check_bases(bodies, setups.ground, MAX_MODELS)
