"""Whether a map can be played, and which of the set-up rules it breaks."""

import math
from collections.abc import Iterator
from itertools import combinations

from wargym.envs.core.errors import InputError, fault
from wargym.envs.core.language import say
from wargym.envs.cqb.files.forces.keywords import radius_of
from wargym.envs.cqb.files.maps.map import Map, centre_of
from wargym.envs.cqb.files.maps.schema import BAND_ENTRANCES, WALL
from wargym.envs.cqb.rules.profile import ENTRANCES_PER_BAND
from wargym.envs.ground.distances import walking_distance
from wargym.envs.ground.geometry import FAR, MILLIMETRES_PER_INCH
from wargym.envs.ground.layout import Ground, fits
from wargym.envs.ground.prepare import prepare_ground
from wargym.envs.render.scene import Point

CRATES = 5
CRATE_SPACING = 12
NEAR_THE_CENTRE = 6
LEAST_FLOOR = 64  # square inches: with less, the models cannot all be placed
COMMON_RADIUS = radius_of(25)
_OFF_THE_EDGE = 0.01


class Walks:
    """How far a base of one size walks on a map."""

    def __init__(self, table: Map, radius: float = COMMON_RADIUS) -> None:
        self.table, self.ground, self.radius = table, Ground.blank(), radius
        prepare_ground(self.ground, table.terrain, [radius])

    def fits_at(self, spot: Point) -> bool:
        return fits(self.ground, (*self._on_the_table(spot), self.radius))

    def between(self, entrance: Point, crate: Point) -> float:
        """Inches from a base that stands in the entrance to the crate's centre; infinite with no way."""
        start = (*self._on_the_table(entrance), self.radius)
        inches = walking_distance(self.ground, start, *crate) if self.fits_at(entrance) else FAR
        return inches if inches < FAR else math.inf

    def _on_the_table(self, spot: Point) -> Point:
        return self.table.drawn_in(spot, self.radius + _OFF_THE_EDGE)


def refuse_if_unplayable(table: Map) -> None:
    floor = sum(len(row) - row.count(WALL) for row in table.file.rows) * table.file.square**2
    if floor < LEAST_FLOOR:
        raise fault(
            "the map has {floor:g} square inches of floor; the models need {least} at least",
            floor=floor,
            least=LEAST_FLOOR,
        )
    walks = Walks(table)
    for kind, spots in (("entrance", table.entrances), ("crate", table.crates)):
        for spot in spots:
            if not walks.fits_at(spot):
                raise fault(
                    "the {kind} at {place} is too near a wall for a 25 mm base",
                    kind=say(kind),
                    place=_place(table, spot),
                )
    for crate in table.crates:
        if all(walks.between(entrance, crate) == math.inf for entrance in table.entrances):
            raise fault(
                "the crate at {place} cannot be reached from any entrance", place=_place(table, crate)
            )
    for entrance in table.entrances:
        if all(walks.between(entrance, crate) == math.inf for crate in table.crates):
            raise fault("no crate can be reached from the entrance at {place}", place=_place(table, entrance))


def crate_faults(table: Map) -> Iterator[str]:
    if len(table.crates) != CRATES:
        yield say("the rules ask for {wanted} crates; the map has {n}", wanted=CRATES, n=len(table.crates))
    if (off := min(math.dist(crate, centre_of(table.file)) for crate in table.crates)) > NEAR_THE_CENTRE:
        yield say("one crate should stand at the centre; the nearest is {off:.1f} inches from it", off=off)
    for one, other in combinations(table.crates, 2):
        if (apart := math.dist(one, other)) <= CRATE_SPACING:
            pair = say("{one} and {other}", one=_place(table, one), other=_place(table, other))
            yield say(
                "the crates at {pair} are {apart:.1f} inches apart, not more than {least}",
                pair=pair,
                apart=apart,
                least=CRATE_SPACING,
            )


def entrance_faults(table: Map, bands: int) -> Iterator[str]:
    for band, mark in enumerate((mark for mark in BAND_ENTRANCES if mark in table.file.grid), 1):
        if mark != str(band):
            yield say(
                "the entrances marked {mark} are played as band {band}'s, since a lower number is missing",
                mark=mark,
                band=band,
            )
    taken: set[Point] = set()
    for band in range(bands):
        own = set(table.entrances_of(band)) - taken
        taken |= own
        if len(own) < ENTRANCES_PER_BAND:
            yield say(
                "band {band} has {n} of the {wanted} entrances that it should have",
                band=band + 1,
                n=len(own),
                wanted=ENTRANCES_PER_BAND,
            )


def walking_faults(table: Map, bands: int, radius: float) -> Iterator[str]:
    try:
        walks = Walks(table, radius)
    except InputError as error:  # the map plays without such bases
        yield str(error)
        return
    base = say("a {size:.0f} mm base", size=2 * radius * MILLIMETRES_PER_INCH)
    for crate in table.crates:
        cut_off = [str(band + 1) for band in range(bands) if walk_to(table, walks, band, crate) == math.inf]
        if cut_off:
            yield say(
                "{base} of band {bands} cannot reach the crate at {place}",
                base=base,
                bands=say(" or ").join(cut_off),
                place=_place(table, crate),
            )


def walk_to(table: Map, walks: Walks, band: int, crate: Point) -> float:
    """Inches on foot from the nearest of a band's entrances."""
    return min(walks.between(entrance, crate) for entrance in table.entrances_of(band))


def _place(table: Map, spot: Point) -> str:
    square = table.file.square
    column, row = (int(inches / square) + 1 for inches in table.drawn_in(spot, square / 2))
    return say("row {row}, column {column}", row=row, column=column)
