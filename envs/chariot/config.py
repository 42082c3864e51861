"""A race's options, and the setups that are made from them."""

from functools import lru_cache
from typing import Annotated, Any, Self

import numpy as np
from pydantic import AfterValidator, Field, ValidationInfo, model_validator

from wargym.envs.chariot.files.generator import generate_track
from wargym.envs.chariot.files.track import TrackFile, lay_track, load_track
from wargym.envs.chariot.menu.paces import fill_pace_table
from wargym.envs.chariot.rules.builds import (
    COSTS,
    MOST_POINTS,
    POINTS,
    WEAPONS,
    Upgrade,
    build_of,
    upgrades_in,
)
from wargym.envs.chariot.state import CHOSEN_IN_PLAY, MAX_CHARIOTS, Setup
from wargym.envs.core.config import ONE_OR_MANY, Section, SourceOrTable, VersionedConfig
from wargym.envs.core.errors import check_known, fault

MAX_TRACKS = 128
DEFAULT_TRACK = "arena"
TURNS_A_LAP = 40
FREE_CHOICE = "choose"
UPGRADE_NAMES = {upgrade.name.lower().replace("_", "-"): upgrade for upgrade in Upgrade}


def parse_build(text: str, points: int = POINTS) -> int:
    """A build from its upgrades' names joined by "+"; "stock" has none."""
    names = [name.strip().lower().replace("_", "-").replace(" ", "-") for name in text.split("+")]
    if names in (["stock"], [FREE_CHOICE]):
        return 0 if names == ["stock"] else CHOSEN_IN_PLAY
    for name in names:
        check_known("upgrade", name, UPGRADE_NAMES)
        if names.count(name) > 1:
            raise fault("{name} can be bought only once", name=name)
    upgrades = [UPGRADE_NAMES[name] for name in names]
    if (cost := COSTS[upgrades].sum()) > points:
        raise fault("that build costs {cost} points, and a player has {n}", cost=cost, n=points)
    if len(upgrades_in(build_of(upgrades) & WEAPONS)) > 1:
        raise fault("a guard carries one missile weapon")
    return build_of(upgrades)


def _checked_build(text: str, info: ValidationInfo) -> str:
    parse_build(text, info.data.get("build_points", MOST_POINTS))
    return text


class Generated(Section):
    count: int = Field(0, ge=0, le=MAX_TRACKS, description="How many generated tracks join the pool.")
    seed: int = Field(0, ge=0, lt=2**63, description="Their series. Another seed gives other tracks.")


class Config(VersionedConfig):
    players: int = Field(4, ge=1, le=MAX_CHARIOTS, description="Chariots in the race; 1 is a time trial.")
    tracks: Annotated[list[SourceOrTable], ONE_OR_MANY] = Field(
        [],
        max_length=MAX_TRACKS,
        description="Names or paths; each race draws one of the pool. An empty pool means `arena`.",
    )
    generated: Generated = Field(Generated(), description="Generated tracks to add to the pool.")
    laps: int = Field(1, ge=1, le=5, description="Laps in a race.")
    turn_limit: int | None = Field(
        None, ge=1, le=400, description="The race stops after this turn; 40 for each lap if left out."
    )
    build_points: int = Field(POINTS, ge=0, le=MOST_POINTS, description="To spend on upgrades, from 0 to 12.")
    builds: Annotated[list[Annotated[str, AfterValidator(_checked_build)]], ONE_OR_MANY] = Field(
        [FREE_CHOICE],
        description='One for all seats, or one each: "choose", "stock", or upgrades like "speed + scythes".',
    )
    error: float = Field(0.08, ge=0, le=0.5, description="The relative error in judging a distance by eye.")
    play_out: bool = Field(True, description="Race on for the places. If false, the first finisher ends it.")

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if len(self.builds) not in (1, self.players):
            raise fault(
                "builds: give 1 for all seats or {players}, not {n}", players=self.players, n=len(self.builds)
            )
        if len(self.tracks) + self.generated.count > MAX_TRACKS:
            raise fault("a pool holds at most {most} tracks", most=MAX_TRACKS)
        return self


def track_pool(config: Config) -> list[TrackFile]:
    pool = [load_track(source) for source in config.tracks]
    pool += [generate_track(config.generated.seed, number) for number in range(config.generated.count)]
    return pool or [load_track(DEFAULT_TRACK)]


def build_setups(config: Config) -> Any:
    pool = track_pool(config)
    setups = Setup.zeros(len(pool))
    for index, track in enumerate(pool):
        setups[index] = _setup_on(track.model_dump_json(), config.error, config.v1)
    setups.players, setups.laps, setups.play_out = config.players, config.laps, config.play_out
    setups.turn_limit = config.turn_limit or TURNS_A_LAP * config.laps
    points = setups.build_points = config.build_points
    builds = [parse_build(text, points) if points else 0 for text in config.builds]
    setups.builds = np.resize(builds, MAX_CHARIOTS)
    return setups


@lru_cache(maxsize=16)
def _setup_on(track: str, error: float, v1: bool) -> Setup:
    setup = Setup.blank()
    setup.track, setup.error, setup.v1 = lay_track(TrackFile.model_validate_json(track)), error, v1
    fill_pace_table(setup)
    return setup
