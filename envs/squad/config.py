"""The game's options, and the pool of setups that they make."""

import math
from collections import Counter
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Discriminator, Field, Tag

from wargym.envs.core.config import SourceOrTable, VersionedConfig
from wargym.envs.core.errors import errors_at, fault
from wargym.envs.core.language import say
from wargym.envs.core.names import write_name
from wargym.envs.ground.geometry import MILLIMETRES_PER_INCH
from wargym.envs.ground.prepare import prepare_ground
from wargym.envs.squad.codes import ColdBlood, Goal, ReactionRule
from wargym.envs.squad.files.army import Army, Profile, Values, listed, load_army
from wargym.envs.squad.files.mission import Mission, load_mission
from wargym.envs.squad.files.recruiting import random_army
from wargym.envs.squad.rules.attacks import ESTIMATE_MARGIN
from wargym.envs.squad.state import LONGEST_RANGE, Setup

MAX_SETUPS = 96
RANDOM = "random"  # in place of an army

_GOALS = {"hold": Goal.HOLD, "break-through": Goal.BREAK_THROUGH, "kill-commander": Goal.KILL_COMMANDER}


def _is_one(value: object) -> str:
    return "many" if isinstance(value, list | tuple) else "one"


Armies = Annotated[
    Annotated[SourceOrTable, Tag("one")]
    | Annotated[tuple[SourceOrTable, ...], Field(min_length=1, max_length=MAX_SETUPS), Tag("many")],
    Discriminator(_is_one),
]


class Config(VersionedConfig):
    armies: tuple[Armies, Armies] = Field(
        ("wardens", "reavers"),
        description="Each side's army: a shipped name, a path, `random`, or a list to draw from.",
    )
    points: int = Field(400, ge=1, description="The most that each army may cost.")
    mission: Annotated[tuple[SourceOrTable, ...], BeforeValidator(listed)] = Field(
        ("hold", "break-through", "kill-commander"),
        min_length=1,
        max_length=MAX_SETUPS,
        description="A shipped mission or a path; with a list, each game draws one.",
    )
    maps: int = Field(
        8, ge=1, le=32, description="How many maps are made for each mission, if terrain or armies are drawn."
    )
    map_seed: int = Field(
        0, ge=0, description="The seed of the first map and its armies; the rest take the next ones."
    )
    reactions: Literal["automatic", "test", "percent", "command"] = Field(
        "automatic", description="What a model with the higher Activation must roll to react."
    )
    armour_scale: Literal[6, 20] = Field(6, description="20 reads Armour on the 20-point scale.")
    estimate_error: float = Field(
        0.1, ge=0, le=1, description="The standard deviation of a bot's estimate, as a share of the distance."
    )
    break_ties: bool = Field(
        True, description="Between equal outcomes, the higher score wins, then the stronger army."
    )


def build_setups(config: Config) -> Any:
    choices = [side if isinstance(side, tuple) else (side,) for side in config.armies]
    written = {
        str(source): load_army(source, config.points)
        for side in choices
        for source in side
        if source != RANDOM
    }
    missions = [load_mission(source) for source in config.mission]
    draws_armies = any(len(side) > 1 or RANDOM in side for side in choices)
    maps = config.maps if draws_armies or not all(mission.is_fixed for mission in missions) else 1
    if len(missions) * maps > MAX_SETUPS:
        raise fault(
            "{n} missions of {maps} maps each are too many; the most is {most} in all",
            n=len(missions),
            maps=maps,
            most=MAX_SETUPS,
        )
    setups = Setup.zeros(len(missions) * maps)
    for index in range(len(setups)):
        seed, number = divmod(index, len(missions))
        setup = setups[index]
        setup.v1, setup.reaction_rule = config.v1, ReactionRule[config.reactions.upper()]
        setup.armour_out_of_20, setup.breaks_ties = config.armour_scale == 20, config.break_ties
        setup.estimate_error = config.estimate_error
        setup.estimate_odds = _estimate_odds(config.estimate_error)
        random = np.random.default_rng([config.map_seed + seed, number])
        sources = [side[random.integers(len(side))] for side in choices]
        _record_armies(
            setup, [written.get(str(source)) or random_army(random, config.points) for source in sources]
        )
        _record_mission(setup, missions[number])
        source = config.mission[number]
        with errors_at(missions[number].name if isinstance(source, dict) else source):
            _lay_table(setup, missions[number], config.map_seed + seed)
    return setups


def _estimate_odds(error: float) -> list[float]:
    spreads = (error * inches for inches in range(LONGEST_RANGE + 1))
    return [math.erf(ESTIMATE_MARGIN / (spread * math.sqrt(2))) if spread else 1.0 for spread in spreads]


def _record_armies(setup: Any, armies: list[Army]) -> None:
    model = first_unit = 0
    for side, army in enumerate(armies):
        roster, record = list(army.roster()), setup.armies[side]
        write_name(setup.army_names[side], army.name)
        ranks = [army.profiles[name].rank for _, name in roster]
        record.models, record.units = (model, model + len(roster)), (first_unit, first_unit + len(army.units))
        record.commander, record.cost = model + ranks.index(max(ranks)), army.points
        officers = [
            index for rank, index in sorted((rank, index) for index, rank in enumerate(ranks, model)) if rank
        ]
        record.officer_count, record.officers[: len(officers)] = len(officers), officers
        for (unit, name), count in Counter(roster).items():
            first = model + roster.index((unit, name))
            profile, span = setup.profiles[first], setup.units[first_unit + unit]
            profile.side, profile.unit, profile.peers = side, first_unit + unit, (first, first + count)
            span.first, span.end = span.first if span.end else first, first + count
            write_name(setup.model_names[first], name)
            _record_profile(profile, army.profiles[name])
            for records in (setup.profiles, setup.model_names):
                records[first : first + count] = records[first]
        model, first_unit = model + len(roster), first_unit + len(army.units)
    setup.model_count, setup.moves = model, setup.profiles["move"]


def _record_profile(record: Any, profile: Profile) -> None:
    for field, value in profile:
        if field in record.dtype.names and isinstance(value, int | Values):
            record[field] = value
    record.cost, record.radius = profile.points, profile.base / MILLIMETRES_PER_INCH / 2
    record.maximum_move = profile.maximum_move or 2 * profile.move
    record.all_for_one = "all-for-one" in profile.special
    if "cold-blood" in profile.special:
        record.cold_blood = ColdBlood.ALWAYS
    elif "cold-blood-while-strong" in profile.special:
        record.cold_blood = ColdBlood.WHILE_STRONG
    record.blade_dice, record.blade_penetration = profile.blade.dice, profile.blade.penetration
    for field, value in profile.weapon or ():
        record.weapon[field] = value


def _record_mission(setup: Any, mission: Mission) -> None:
    record = setup.mission
    write_name(setup.mission_name, mission.name)
    for field in ("turns", "scores_from", "partial", "success", "zone", "objective_radius"):
        record[field] = getattr(mission, field)
    record.goal, record.objective_count = _GOALS[mission.goal], len(mission.objectives)
    record.objectives[: len(mission.objectives)] = np.reshape(mission.objectives, (-1, 2))


def _lay_table(setup: Any, mission: Mission, seed: int) -> None:
    radii = setup.profiles["radius"][: setup.model_count]
    prepare_ground(setup.ground, mission.lay_out(seed), radii)
    for side, army in enumerate(setup.armies):
        needed = (4 * radii[army.models.first : army.models.end] ** 2).sum()
        if _free_area(setup.ground, mission, side) < needed:
            raise fault(
                "the {edge} deployment zone has too little room for its army",
                edge=say(("top", "bottom")[side]),
            )


def _free_area(ground: Any, mission: Mission, side: int) -> int:
    """The square inches of a zone where the centre of the largest base could be."""
    rows, columns = int(mission.depth) + 1, ground.post_columns
    posts = ground.roadmaps[ground.sizes - 1].posts[: rows * columns].reshape(rows, columns)
    y, x = np.indices(posts.shape)
    in_zone = (y if side == 0 else mission.depth - y) <= mission.zone
    return int((in_zone & (posts["x"] == x) & (posts["y"] == y)).sum())
