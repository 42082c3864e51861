"""The options of a game, and the setups that they lead to."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from wargym.envs.core.config import GameConfig, Source
from wargym.envs.cqb.forces import Force, load_band, load_horde
from wargym.envs.cqb.maps import load_map
from wargym.envs.cqb.measure import MARKER_RADIUS
from wargym.envs.cqb.names import numbered, write_name
from wargym.envs.cqb.profile import MAX_BANDS, Keyword, Weapon
from wargym.envs.cqb.state import HORDE, Setup
from wargym.envs.ground.distances import post_signs
from wargym.envs.ground.survey import survey

MAX_MAPS = 64

Sources = Annotated[
    tuple[Source, ...], BeforeValidator(lambda one: one if isinstance(one, list | tuple) else [one])
]


class Config(GameConfig):
    mode: Literal["co-op", "opposed"] = Field("co-op", description="Whether the bands are allies or rivals.")
    bands: Sources = Field(
        ("antioch", "pilgrims"),
        min_length=1,
        max_length=MAX_BANDS,
        description="One to four bands, for seats 1 onward: shipped names, or paths of files or exports.",
    )
    horde: Source = Field("grail", description="The Horde: a shipped name, or the path of a file or export.")
    map: Sources = Field(
        ("castle",),
        min_length=1,
        max_length=MAX_MAPS,
        description="A shipped name, `generated-SEED` or a path; or a list, from which each game draws one.",
    )
    leftovers_act: bool = Field(
        False, description="Horde models that no steal activated act at the turn's end."
    )
    sight_reveals: bool = Field(False, description="A token is also revealed by sight, at any distance.")
    summed_blast_die: bool = Field(
        False, description="A blast adds a D6 to each injury roll's total, in place of +1 INJURY DICE."
    )


def build_setups(config: Config) -> Any:
    forces = [load_horde(config.horde), *(load_band(source) for source in config.bands)]
    setups = Setup.zeros(len(config.map))
    for setup, source in zip(setups, config.map, strict=True):
        setup.opposed, setup.bands = config.mode == "opposed", len(config.bands)
        setup.leftovers_act, setup.sight_reveals = config.leftovers_act, config.sight_reveals
        setup.summed_blast_die = config.summed_blast_die
        _make_frag_grenade(setup.relic_grenade)
        _enlist(setup, forces)
        _lay_out(setup, source)
    return setups


def _make_frag_grenade(weapon: Weapon) -> None:
    weapon.range, weapon.blast = 8.0, 2.0
    for keyword in (Keyword.SHRAPNEL, Keyword.ASSAULT, Keyword.IGNORE_COVER, Keyword.IGNORE_LONG_RANGE):
        weapon.has[keyword] = True


def _enlist(setup: Any, forces: Sequence[Force]) -> None:
    seats = [*range(1, len(forces)), HORDE]
    count = 0
    for seat in seats:
        setup.first[seat], count = count, count + len(forces[seat].names)
        setup.end[seat] = count
        setup.profiles[setup.first[seat] : count] = forces[seat].profiles
    setup.first_elite = setup.first[HORDE] + forces[HORDE].standard_count
    setup.in_play = sum(1 << int(ability) for ability in np.flatnonzero(setup.profiles["has"].any(axis=0)))

    for seat, name in enumerate(numbered([force.name for force in forces])):
        write_name(setup.names.forces[seat], name)
    for model, name in enumerate(numbered([name for seat in seats for name in forces[seat].names])):
        write_name(setup.names.models[model], name)
    for model, weapons in enumerate(weapons for seat in seats for weapons in forces[seat].weapon_names):
        for slot, name in enumerate(weapons):
            write_name(setup.names.weapons[model, slot], name)


def _lay_out(setup: Any, source: str) -> None:
    radii = np.maximum(setup.profiles["radius"], MARKER_RADIUS)
    table = load_map(source, bands=int(setup.bands), radius=float(radii.max()))
    entrances = [entrance for band in range(setup.bands) for entrance in table.entrances_of(band)]
    survey(setup.ground, table.terrain, radii)
    setup.floor_colour = int(table.floor_colour.removeprefix("#"), 16)
    setup.entrance_count, setup.crate_count = len(entrances), len(table.crates)
    for landmarks, points in ((setup.entrances, entrances), (setup.crates, table.crates)):
        for landmark, (x, y) in zip(landmarks, points, strict=False):
            landmark.x, landmark.y = x, y
            post_signs(landmark.signs, setup.ground, (float(x), float(y), MARKER_RADIUS))
