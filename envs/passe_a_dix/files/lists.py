"""The files that hold a faction's profile cards and a player's list, and the rules of list building."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from wargym.envs.core.config import Document, Readable, Section, Source, label_of, load_document
from wargym.envs.core.errors import InputError, errors_at, fault, unknown
from wargym.envs.core.language import say
from wargym.envs.core.names import Name, write_name
from wargym.envs.core.records import Codes
from wargym.envs.passe_a_dix.rules.profile import (
    COLUMNS,
    MAX_BAND,
    MAX_NAME,
    MAX_PER_CARD,
    Band,
    Card,
    Circle,
    Element,
    Formula,
    Profile,
    Skill,
)

LISTS, FACTIONS = "passe-a-dix/lists", "passe-a-dix/factions"
MAX_COST = 180
USUAL_BASE, MOST_WIDE_BASES = 1.0, 2  # more might find no room among the terrain of a deployment zone


def folded(name: str) -> str:
    """A name without its case, accents, spaces and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name).casefold())


def one_of(kind: str, codes: Iterable[Codes]) -> BeforeValidator:
    """Reads a code from its name, as in "follow-up"."""
    names = {code.name.lower().replace("_", "-"): code for code in codes}
    return BeforeValidator(lambda word: names[known_name(kind, names, word)])


def known_name(kind: str, names: Collection[str], word: object) -> str:
    for name in names:
        if folded(name) == folded(str(word)):
            return name
    raise ValueError(unknown(kind, str(word), names))


def _rising(row: list[int]) -> list[int]:
    if row != sorted(row):
        raise fault("the numbers may not fall from left to right, as in {row}", row=row)
    return row


Title = Annotated[Name, Field(max_length=MAX_NAME)]
Figure = Annotated[int, Field(ge=1, le=20)]
DamageRow = Annotated[list[Figure], Field(min_length=COLUMNS, max_length=COLUMNS), AfterValidator(_rising)]


class Weapon(Section):
    skill: int = Field(ge=0, le=20)
    range: int = Field(ge=1, le=40)
    damage: DamageRow


class Alchemist(Section):
    circle: Annotated[int, one_of("circle", [Circle.OUTER, Circle.INNER])]
    stones: int = Field(ge=0, le=40)
    components: int = Field(ge=0, le=40)
    formulas: list[Annotated[int, one_of("formula", Formula)]]


class ProfileCard(Section):
    name: Title
    hero: bool = False
    cost: int = Field(ge=1, le=MAX_COST)
    limit: int = Field(ge=1, le=MAX_BAND)
    per_card: int = Field(1, ge=1, le=MAX_PER_CARD)
    size: int = Field(2, ge=1, le=3)
    base: float = Field(USUAL_BASE, ge=0.75, le=1.6)
    ap: int = Field(ge=1, le=5)
    mind: Figure
    reflexes: Figure
    combat: Figure
    defence: Figure
    life: list[Annotated[int, Field(ge=1, le=8)]] = Field(min_length=3, max_length=3)
    move: Annotated[list[Figure], Field(min_length=3, max_length=3), AfterValidator(_rising)]
    damage: DamageRow
    weapon: Weapon | None = None
    skills: list[Annotated[int, one_of("skill", Skill)]] = Field([])
    tough: int = Field(0, ge=0, le=5)
    expert: Annotated[int, one_of("card", list(Card)[Card.PARRY :])] | None = None
    alchemist: Alchemist | None = None

    def write(self, profile: Profile) -> None:
        profile.radius, profile.stature, profile.hero = self.base / 2, self.size, self.hero
        profile.ap, profile.mind, profile.reflexes = self.ap, self.mind, self.reflexes
        profile.combat, profile.defence = self.combat, self.defence
        profile.walk, profile.charge, profile.run = self.move
        profile.tough, profile.expert = self.tough, self.expert or Card.INACTIVE
        _fill(profile.life, self.life)
        _fill(profile.damage, self.damage)
        _fill(profile.skills, [skill in self.skills for skill in Skill])
        if self.weapon:
            profile.weapon_skill, profile.weapon_range = self.weapon.skill, self.weapon.range
            _fill(profile.weapon_damage, self.weapon.damage)
        if self.alchemist:
            profile.circle, profile.stones = self.alchemist.circle, self.alchemist.stones
            profile.capacity = self.alchemist.components
            _fill(profile.formulas, [formula in self.alchemist.formulas for formula in Formula])


def _fill(field: Any, values: list[Any]) -> None:
    field[:] = values


class Faction(Document):
    name: Title
    element: Annotated[int, one_of("element", Element)]
    profiles: list[ProfileCard] = Field(min_length=1, max_length=100)

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        names = [folded(profile.name) for profile in self.profiles]
        for profile in self.profiles:
            if names.count(folded(profile.name)) > 1:
                raise fault("two profiles are named {name!r}", name=say(profile.name))
        return self


class ListFile(Document):
    name: Title
    faction: Source
    models: dict[str, Annotated[int, Field(ge=0, le=MAX_BAND)]]

    @field_validator("faction")
    @classmethod
    def _in_any_case(cls, source: str) -> str:
        return source if Path(source).is_absolute() else folded(source)


@dataclass(frozen=True)
class BandList:
    """A legal list."""

    name: str
    faction: Faction
    entries: tuple[tuple[ProfileCard, int], ...]  # each profile, and how many models have it

    @property
    def points(self) -> int:
        return sum(profile.cost * count for profile, count in self.entries)

    @property
    def models(self) -> int:
        return sum(count for _, count in self.entries)

    @property
    def cards(self) -> list[tuple[ProfileCard, int]]:
        """Each card is filled before another copy of it is taken. Wide bases come first, to deploy first."""
        return [
            (profile, min(profile.per_card, count - first))
            for profile, count in sorted(self.entries, key=lambda entry: -entry[0].base)
            for first in range(0, count, profile.per_card)
        ]

    def write(self, band: Band) -> None:
        band.count, band.cards, band.element = self.models, len(self.cards), self.faction.element
        write_name(band.title, self.name)
        models = [(card, profile) for card, (profile, count) in enumerate(self.cards) for _ in range(count)]
        for place, (card, profile) in enumerate(models):
            profile.write(band.profiles[place])
            band.profiles[place].card = card
            write_name(band.names[place], profile.name)


def load_list(source: Readable) -> BandList:
    """A shipped list or a player's. An illegal one raises InputError with every reason."""
    path = label_of(source, LISTS, "list")
    file = load_document(ListFile, source, LISTS, "list")
    with errors_at(f"{path}: faction"):
        faction = load_document(Faction, file.faction, FACTIONS, "faction")
    profiles = {folded(profile.name): profile for profile in faction.profiles}
    counts: dict[str, int] = {}
    for name, count in file.models.items():
        if folded(name) not in profiles:
            names = [profile.name for profile in faction.profiles]
            raise InputError(f"{path}: models: {unknown(f'{faction.name} profile', name, names)}")
        if folded(name) in counts:
            raise fault("{path}: models: {name!r} is listed twice", path=path, name=name)
        counts[folded(name)] = count
    entries = tuple((profiles[name], count) for name, count in counts.items() if count)
    band = BandList(file.name, faction, entries)
    if faults := [f"{path}: models: {fault}" for fault in _faults(band)]:
        raise InputError("\n".join(faults))
    return band


def _faults(band: BandList) -> Iterator[str]:
    if band.points > MAX_COST:
        yield say(
            "the list costs {points} points, and the limit is {most}", points=band.points, most=MAX_COST
        )
    if (heroes := sum(count for profile, count in band.entries if profile.hero)) != 1:
        yield say("a list has exactly one hero, and this one has {heroes}", heroes=heroes)
    for profile, count in band.entries:
        if count > profile.limit:
            yield say(
                "{name} is taken {count} times, and the limit is {limit}",
                name=say(profile.name),
                count=count,
                limit=profile.limit,
            )
    if (wide := sum(count for profile, count in band.entries if profile.base > USUAL_BASE)) > MOST_WIDE_BASES:
        yield say(
            '{wide} bases are wider than {usual:g}", and only {most} are sure to find room',
            wide=wide,
            usual=USUAL_BASE,
            most=MOST_WIDE_BASES,
        )
    if not 2 <= band.models <= MAX_BAND:
        yield say(
            "a list has 2 to {most} models, and this one has {models}", most=MAX_BAND, models=band.models
        )
