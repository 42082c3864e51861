"""The options of a game, and the setups that they lead to."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import cycle, islice
from random import Random
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from wargym.envs.core.config import Readable, Section, SourceOrTable, VersionedConfig
from wargym.envs.core.errors import InputError, fault
from wargym.envs.core.language import say
from wargym.envs.core.names import write_name
from wargym.envs.cqb.files.forces import Force, load_band, load_horde
from wargym.envs.cqb.files.forces.clauses import write_clauses
from wargym.envs.cqb.files.forces.generator import seed_in
from wargym.envs.cqb.files.maps import Map, load_map
from wargym.envs.cqb.rules.measure import MARKER_RADIUS, MODEL_HEIGHT
from wargym.envs.cqb.rules.profile import MAX_BAND_MODELS, MAX_BANDS, MAX_CRATES, Keyword, Weapon
from wargym.envs.cqb.state import (
    HORDE,
    MAX_RANGE,
    MAX_TURNS,
    NAME_BYTES,
    RELICS_PER_CRATE,
    RELICS_TO_WIN,
    STEALS_FROM,
    TOKENS,
    TURNS,
    Setup,
)
from wargym.envs.ground.distances import post_signs
from wargym.envs.ground.prepare import prepare_ground

MAX_SETUPS = 128  # each takes about 3.5 MB
MAX_DRAWN = 1000  # forces in one range of seeds
_OPTIONS = (
    "v1",
    "turns",
    "relics_to_win",
    "steal_on",
    "tokens",
    "range_cap",
    "leftovers_act",
    "sight_reveals",
    "summed_blast_die",
)
_ROOM_FOR_A_NUMBER = 4


def _spread_ranges(sources: Any, *, what: str = "maps") -> list[Any]:
    """`generated-3-5` stands for `generated-3`, `generated-4` and `generated-5`."""
    spread = []
    for source in sources if isinstance(sources, list | tuple) else [sources]:
        if seeds := re.fullmatch(r"generated-(\d{1,18})-(\d{1,18})", str(source)):
            first, last, most = int(seeds[1]), int(seeds[2]), MAX_SETUPS if what == "maps" else MAX_DRAWN
            if not first <= last < first + most:
                raise fault(
                    "{source} must count upward, and name {most} {what} at most",
                    source=source,
                    most=most,
                    what=what,
                )
            spread += [f"generated-{seed}" for seed in range(first, last + 1)]
        else:
            spread.append(source)
    return spread


Sources = Annotated[
    tuple[SourceOrTable, ...], BeforeValidator(lambda given: _spread_ranges(given, what="forces"))
]


class Draw(Section):
    """Forces drawn at random. An entry that is repeated is drawn more often; an empty list draws nothing."""

    setups: int = Field(
        0, ge=0, le=MAX_SETUPS, description="How many to draw, on each map in turn; 0 is one for each map."
    )
    seed: int = Field(0, ge=0, description="The same seed draws the same setups.")
    bands: Sources = Field(
        (), description="The bands that each seat's is drawn from; `generated-FIRST-LAST` names many."
    )
    band_counts: tuple[Annotated[int, Field(ge=1, le=MAX_BANDS)], ...] = Field(
        (), description="The numbers of allied bands to draw from. Spare seats have no models."
    )
    hordes: Sources = Field((), description="The Hordes to draw from.")


class Config(VersionedConfig):
    mode: Literal["co-op", "opposed"] = Field("co-op", description="Whether the bands are allies or rivals.")
    bands: Sources = Field(
        ("antioch", "pilgrims"),
        min_length=1,
        max_length=MAX_BANDS,
        description="One to four bands, for seats 1 onward: names, `generated-SEED`, paths or tables.",
    )
    horde: SourceOrTable = Field("grail", description="The Horde, named in the same ways.")
    map: Annotated[tuple[SourceOrTable, ...], BeforeValidator(_spread_ranges)] = Field(
        ("castle",),
        min_length=1,
        max_length=MAX_SETUPS,
        description="A shipped name, `generated-SEED`, `generated-FIRST-LAST`, a path or a table; or a list, "
        "from which each game draws one.",
    )
    draw: Draw = Field(Draw(), description="Forces drawn at random, in place of those above.")
    turns: int = Field(
        TURNS, ge=1, le=MAX_TURNS, description=f"How many turns a game lasts, 1 to {MAX_TURNS}."
    )
    relics_to_win: int = Field(
        RELICS_TO_WIN,
        ge=1,
        le=MAX_CRATES * RELICS_PER_CRATE,
        description="The relics that allies must carry off, from 1 to all that the map has.",
    )
    steal_on: int = Field(
        STEALS_FROM, ge=1, le=7, description="The least D6 on which the Horde steals: 1 is always, 7 never."
    )
    tokens: int = Field(TOKENS, ge=0, le=TOKENS, description=f"The encounter tokens, 0 to {TOKENS}.")
    range_cap: float = Field(
        MAX_RANGE, ge=1, le=60, description="The longest range of any weapon, 1 to 60 inches."
    )
    leftovers_act: bool = Field(
        False, description="Horde models that no steal activated act at the turn's end."
    )
    sight_reveals: bool = Field(False, description="A token is also revealed by sight, at any distance.")
    summed_blast_die: bool = Field(
        False, description="A blast adds a D6 to each injury roll's total, in place of +1 INJURY DICE."
    )

    @model_validator(mode="after")
    def _rivals_all_have_a_band(self) -> Self:
        if self.mode == "opposed" and len(set(self.draw.band_counts)) > 1:
            raise fault("draw.band_counts: rivals each need a band, so give one number, or play co-op")
        return self


def build_setups(config: Config) -> Any:
    setups = Setup.zeros(max(len(config.map), config.draw.setups))
    for setup, forces in zip(setups, _drawn_forces(config), strict=False):
        setup.opposed = config.mode == "opposed"
        setup.bands = max(config.draw.band_counts, default=len(config.bands))
        for option in _OPTIONS:
            setup[option] = getattr(config, option)
        _make_frag_grenade(setup.relic_grenade)
        _enlist(setup, forces)
        for weapons in (setup.profiles["weapons"], setup.relic_grenade):
            weapons["reach"] = np.minimum(weapons["range"], config.range_cap)
            weapons["keywords"] = (weapons["has"] << np.arange(len(Keyword))).sum(axis=-1)
    for source in {str(source): source for source in config.map}.values():
        maps = islice(cycle(config.map), len(setups))
        _lay_out([setup for setup, own in zip(setups, maps, strict=True) if own == source], source, config.v1)
    relics = RELICS_PER_CRATE * int(setups.crate_count.min())
    if config.mode == "co-op" and config.relics_to_win > max(relics, RELICS_TO_WIN):
        cause = "relics_to_win: {n} is more than the {relics} relics on the map"
        raise InputError(say(cause, n=config.relics_to_win, relics=relics))
    return setups


def _drawn_forces(config: Config) -> Iterator[list[Force]]:
    """The forces, seat by seat, of one setup after another."""
    draw, dice = config.draw, Random(config.draw.seed)
    hordes = [_loader(load_horde, source) for source in draw.hordes or [config.horde]]
    bands = [_loader(load_band, source) for source in draw.bands or config.bands]
    while True:
        count = dice.choice(draw.band_counts or [len(config.bands)])
        seated = dice.choices(bands, k=count) if draw.bands else islice(cycle(bands), count)
        yield [load() for load in (dice.choice(hordes), *seated)]


def _loader(load: Callable[[Any], Force], source: object) -> Callable[[], Force]:
    """A file is read at once, to show any fault in it. A generated force waits until it is drawn."""
    loader = cache(lambda: load(source))
    if seed_in(source) is None:
        loader()
    return loader


def _make_frag_grenade(weapon: Weapon) -> None:
    weapon.range, weapon.blast = 8.0, 2.0
    for keyword in (Keyword.SHRAPNEL, Keyword.ASSAULT, Keyword.IGNORE_COVER, Keyword.IGNORE_LONG_RANGE):
        weapon.has[keyword] = True


def _enlist(setup: Any, forces: Sequence[Force]) -> None:
    seats = [*range(1, len(forces)), HORDE]
    if (count := sum(len(band.names) for band in forces[1:])) > MAX_BAND_MODELS:
        cause = "bands: {n} models are more than the limit of {most} for all the bands together"
        raise InputError(say(cause, n=count, most=MAX_BAND_MODELS))
    write_clauses(setup, [model for seat in seats for model in forces[seat].simulated])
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


def numbered(names: Sequence[str]) -> list[str]:
    """Shortened to fit, and with a number after each name that occurs more than once."""
    names = [name.encode()[: NAME_BYTES - _ROOM_FOR_A_NUMBER].decode(errors="ignore") for name in names]
    totals, seen = Counter(names), Counter[str]()
    result = []
    for name in names:
        seen[name] += 1
        result.append(f"{name} {seen[name]}" if totals[name] > 1 else name)
    return result


def _lay_out(setups: Sequence[Any], source: Readable, v1: bool) -> None:
    """Give a map to some setups. It is prepared once, for all their bases."""
    radii = np.maximum(np.ravel([setup.profiles["radius"] for setup in setups]), MARKER_RADIUS)
    table = load_map(source, bands=max(map(_bands_in, setups)), radius=float(radii.max()), v1=v1)
    prepare_ground(setups[0].ground, table.terrain, radii, MODEL_HEIGHT)
    for setup in setups:
        setup.ground = setups[0].ground
        setup.floor_colour = int(table.floor_colour.removeprefix("#"), 16)
        _post_landmarks(setup, table)


def _bands_in(setup: Any) -> int:
    """Those that have models."""
    return int(np.count_nonzero(setup.end[HORDE + 1 :]))


def _post_landmarks(setup: Any, table: Map) -> None:
    entrances = [entrance for band in range(_bands_in(setup)) for entrance in table.entrances_of(band)]
    setup.entrance_count, setup.crate_count = len(entrances), len(table.crates)
    for landmarks, points in ((setup.entrances, entrances), (setup.crates, table.crates)):
        for landmark, (x, y) in zip(landmarks, points, strict=False):
            landmark.x, landmark.y = x, y
            post_signs(landmark.signs, setup.ground, (float(x), float(y), MARKER_RADIUS))
    setup.exits = setup.entrances[0].signs
    signs = setup.entrances["signs"]["signs"][: len(entrances)]
    posts = np.arange(signs.shape[1])
    row, column = np.divmod(posts, setup.exits.columns)
    nearest = np.argmin(np.hypot(signs["x"] - column, signs["y"] - row) + signs["rest"], axis=0)
    setup.exits.signs = signs[nearest, posts]
