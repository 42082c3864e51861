"""The squad game, as the engine sees it."""

from typing import Any

import numpy as np

from wargym.envs.core.game import Game
from wargym.envs.squad.actions import list_actions
from wargym.envs.squad.bots import greedy, scripted
from wargym.envs.squad.codes import Act, Happening, Outcome, Refusal
from wargym.envs.squad.config import Config, build_setups
from wargym.envs.squad.features import Features
from wargym.envs.squad.narration import describe, narrate
from wargym.envs.squad.observation import View, observe
from wargym.envs.squad.offers import ACTIONS
from wargym.envs.squad.rules.refusals import refusal
from wargym.envs.squad.rules.turn import apply, redraw, start
from wargym.envs.squad.scene import scene
from wargym.envs.squad.state import MAX_MODELS, SIDES, Battle

_OVERLAP = 0.01


def check(states: Any, setups: Any) -> None:
    models, bodies = states.models, states.bodies
    standing = models.wounds > 0
    x, y, radius = (np.asarray(field)[:, :MAX_MODELS] for field in (bodies.x, bodies.y, bodies.radius))
    assert np.array_equal(standing, bodies.on_table[:, :MAX_MODELS]), "only the living are on the table"
    assert min(models[name].min() for name in ("wounds", "ap", "command_points", "power")) >= 0
    assert not models.command_points[~standing | (setups.profiles.rank == 0)].any(), (
        "only officers have points"
    )
    for place, size in ((x, setups.ground.width), (y, setups.ground.depth)):
        assert (np.minimum(place, size[:, None] - place) > radius - _OVERLAP)[standing].all(), "off the table"
    gaps = (
        np.hypot(x[:, None] - x[..., None], y[:, None] - y[..., None]) - radius[:, None] - radius[..., None]
    )
    pairs = standing[:, None] & standing[..., None] & ~np.eye(MAX_MODELS, dtype=bool)
    assert (gaps[pairs] > -_OVERLAP).all(), "two bases overlap"
    assert (states.turn <= setups.mission.turns).all()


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


GAME = Game(
    name="squad",
    seats=SIDES,
    actions=ACTIONS,
    max_decisions=100_000,
    state=Battle,
    view=View,
    features=Features,
    commands=Act,
    refusals=Refusal,
    events=Happening,
    config=Config,
    build_setups=build_setups,
    start=start,
    list_actions=list_actions,
    refusal=refusal,
    apply=apply,
    observe=observe,
    redraw=redraw,
    bots={"greedy": greedy, "scripted": scripted},
    scene=scene,
    describe=describe,
    narrate=narrate,
    check=check,
    terms={"strength_lead": strength_lead, "mission_lead": mission_lead, "ground_lead": ground_lead},
    statistics={
        "survivors": survivors,
        "success": success,
        "partial_success": partial_success,
        "reactions": reactions,
    },
    samples={
        "pool": {"maps": 16, "map_seed": 100},
        "percent": {"reactions": "percent", "armour_scale": 20, "armies": ["reavers", "reavers"], "maps": 1},
    },
)
