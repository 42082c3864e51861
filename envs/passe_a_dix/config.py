"""The game's options, and the setups that are built from them."""

import math
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from wargym.envs.core.config import ONE_OR_MANY, SourceOrTable, VersionedConfig
from wargym.envs.core.errors import fault
from wargym.envs.ground.prepare import prepare_ground
from wargym.envs.passe_a_dix.files.lists import load_list
from wargym.envs.passe_a_dix.files.maps import Map, generate_map, load_map, turned
from wargym.envs.passe_a_dix.rules.field import SIDE_NAMES
from wargym.envs.passe_a_dix.rules.rolls import count_odds
from wargym.envs.passe_a_dix.rules.turns import WINNING_SCORE
from wargym.envs.passe_a_dix.state import EYE_RANGE, EYE_STEPS, MAX_LISTS, Setup

SHIPPED_LISTS = ["avalon", "triad", "aurlok", "avalon-alchemy", "triad-alchemy"]
MAX_TURNS = 12
USUAL_RADIUS = 0.5

Lists = Annotated[list[SourceOrTable], Field(min_length=1, max_length=MAX_LISTS), ONE_OR_MANY]


class Config(VersionedConfig):
    red: Lists = Field(
        [*SHIPPED_LISTS], description="Seat 0's list, by name or path. Of several, each game draws one."
    )
    blue: Lists = Field([*SHIPPED_LISTS], description="Seat 1's list.")
    map: SourceOrTable | None = Field(
        None, description="A map's name or path. Without one, maps are generated."
    )
    maps: int = Field(16, ge=1, le=64, description="How many maps to generate. Each game draws one.")
    map_seed: int = Field(0, ge=0, le=10**9, description="The seed of the first generated map.")
    turns: int = Field(6, ge=1, le=MAX_TURNS, description="Time runs out after this turn.")
    break_draws: bool = Field(
        False,
        description="A side with under two models loses a drawn game, or else the lower score. On in v0.",
    )
    eye_error: float = Field(
        0.06,
        ge=0,
        le=0.5,
        description="The standard deviation of a bot's estimates, as a share of the distance.",
    )
    points_to_win: int = Field(WINNING_SCORE, ge=1, le=100, description="The score that wins, from 1 to 100.")
    choose_sides: bool = Field(False, description="The winner of a toss chooses its side of the table.")
    lay_terrain: bool = Field(False, description="The players lay the terrain and the tokens, in turn.")

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.lay_terrain and self.map:
            raise fault("with lay_terrain the players make the map: leave out `map`")
        if not self.v1 and "break_draws" not in self.model_fields_set:
            vars(self)["break_draws"] = True  # as a default, so that it is not stored as given
        return self


def build_setups(config: Config) -> Any:
    sides = [[load_list(source) for source in sources] for sources in (config.red, config.blue)]
    maps = _maps(config)
    radii = {profile.base / 2 for lists in sides for band in lists for profile, _ in band.entries}
    setups = Setup.zeros(len(maps))
    setups.turns, setups.break_draws, setups.eye_error = config.turns, config.break_draws, config.eye_error
    setups.v1, setups.points_to_win = config.v1, config.points_to_win
    setups.choose_sides, setups.lay_terrain = config.choose_sides, config.lay_terrain
    setups.other_side = np.roll(np.arange(len(maps)), len(maps) // 2 * config.choose_sides)
    setups.accuracy, setups.list_counts = accuracy(config.eye_error), [len(lists) for lists in sides]
    count_odds(setups[0].odds)
    for seat, lists in enumerate(sides):
        for number, band in enumerate(lists):
            band.write(setups[0].lists[seat, number])
    setups.odds, setups.lists = setups.odds[0], setups.lists[0]
    for setup, layout in zip(setups, maps, strict=True):
        prepare_ground(setup.ground, layout.as_terrain(), sorted(radii))
        for number, token in enumerate(layout.tokens):
            setup.tokens[number] = token.x, token.y, SIDE_NAMES.index(token.side)
    return setups


def _maps(config: Config) -> list[Map]:
    """Where sides are chosen, the second half of them is the first turned round."""
    if config.lay_terrain:
        return [Map.model_construct(name="Bare", terrain=[], tokens=[])]
    seeds = range(config.map_seed, config.map_seed + config.maps)
    maps = [load_map(config.map)] if config.map else [generate_map(seed) for seed in seeds]
    return maps + [turned(layout, layout.name) for layout in maps if config.choose_sides]


def accuracy(eye_error: float) -> list[float]:
    """A bot's chance of landing its estimate on a usual base, for each distance."""
    spreads = eye_error * ((np.arange(EYE_RANGE * EYE_STEPS) + 0.5) / EYE_STEPS + USUAL_RADIUS)
    return [math.erf(USUAL_RADIUS / spread / math.sqrt(2)) if spread else 1.0 for spread in spreads]
