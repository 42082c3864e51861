"""The game's options, and the setups that are built from them."""

import math
from typing import Any

import numpy as np
from pydantic import Field, field_validator

from wargym.envs.core.config import SourceOrTable, VersionedConfig
from wargym.envs.ground.survey import survey
from wargym.envs.passe_a_dix.files.lists import load_list
from wargym.envs.passe_a_dix.files.maps import generate_map, load_map
from wargym.envs.passe_a_dix.rules.field import SIDE_NAMES
from wargym.envs.passe_a_dix.rules.rolls import count_odds
from wargym.envs.passe_a_dix.state import EYE_RANGE, EYE_STEPS, MAX_LISTS, Setup

SHIPPED_LISTS = ["avalon", "triad", "aurlok", "avalon-alchemy", "triad-alchemy"]
MAX_TURNS = 12
USUAL_RADIUS = 0.5


class Config(VersionedConfig):
    red: list[SourceOrTable] = Field(
        SHIPPED_LISTS,
        min_length=1,
        max_length=MAX_LISTS,
        description="Seat 0's list, by name or path. Of several, each game draws one.",
    )
    blue: list[SourceOrTable] = Field(
        SHIPPED_LISTS, min_length=1, max_length=MAX_LISTS, description="Seat 1's list."
    )
    map: SourceOrTable | None = Field(
        None, description="A map's name or path. Without one, maps are generated."
    )
    maps: int = Field(16, ge=1, le=64, description="How many maps to generate. Each game draws one.")
    map_seed: int = Field(0, ge=0, le=10**9, description="The seed of the first generated map.")
    turns: int = Field(6, ge=1, le=MAX_TURNS, description="Time runs out after this turn.")
    break_draws: bool = Field(
        True,
        description="A side with fewer than two models loses a drawn game; failing that, the lower score.",
    )
    eye_error: float = Field(
        0.06,
        ge=0,
        le=0.5,
        description="The standard deviation of a bot's estimates, as a share of the distance.",
    )

    @field_validator("red", "blue", mode="before")
    @classmethod
    def _one_or_many(cls, lists: object) -> object:
        return lists if isinstance(lists, list | tuple) else [lists]


def build_setups(config: Config) -> Any:
    sides = [[load_list(source) for source in sources] for sources in (config.red, config.blue)]
    seeds = range(config.map_seed, config.map_seed + config.maps)
    maps = [load_map(config.map)] if config.map else [generate_map(seed) for seed in seeds]
    radii = {profile.base / 2 for lists in sides for band in lists for profile, _ in band.entries}
    setups = Setup.zeros(len(maps))
    setups.turns, setups.break_draws, setups.eye_error = config.turns, config.break_draws, config.eye_error
    setups.accuracy, setups.list_counts = accuracy(config.eye_error), [len(lists) for lists in sides]
    count_odds(setups[0].odds)
    for seat, lists in enumerate(sides):
        for number, band in enumerate(lists):
            band.write(setups[0].lists[seat, number])
    setups.odds, setups.lists = setups.odds[0], setups.lists[0]
    for setup, layout in zip(setups, maps, strict=True):
        survey(setup.ground, layout.as_terrain(), sorted(radii))
        setup.tokens[:] = [(token.x, token.y, SIDE_NAMES.index(token.side)) for token in layout.tokens]
    return setups


def accuracy(eye_error: float) -> list[float]:
    """A bot's chance of landing its estimate on a usual base, for each distance."""
    spreads = eye_error * ((np.arange(EYE_RANGE * EYE_STEPS) + 0.5) / EYE_STEPS + USUAL_RADIUS)
    return [math.erf(USUAL_RADIUS / spread / math.sqrt(2)) if spread else 1.0 for spread in spreads]
