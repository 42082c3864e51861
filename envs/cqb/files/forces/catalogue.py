"""The shipped factions, armoury, abilities and glossary, with a force file's own additions to them."""

from collections.abc import Mapping
from functools import cache

from pydantic import Field

from wargym.envs.core.config import Document, load_document, shipped_names
from wargym.envs.cqb.files.forces.names import Index, distinct, key_of
from wargym.envs.cqb.files.forces.parts import Parts
from wargym.envs.cqb.files.forces.schema import Item, Kit, Unit

_FOLDER = "cqb/catalogue"


class Faction(Document):
    name: str
    aka: list[str]
    keywords: list[str] = Field([])  # of all its units
    fireteams: int = 0
    leaders: list[str] = Field([])  # a band must have one of these
    hires: list[str]  # mercenaries
    sells: list[str]
    limits: dict[str, int]
    reserved: dict[str, list[str]]
    units: dict[str, Unit]


class Armoury(Document):
    kit: dict[str, Item]


class Mercenaries(Document):
    units: dict[str, Unit]


class Abilities(Document):
    abilities: dict[str, Parts]


class Glossary(Document):
    tags: list[str]
    meanings: dict[str, list[str]]


@cache
def factions() -> list[Faction]:
    folder = f"{_FOLDER}/factions"
    return [load_document(Faction, name, folder, "faction") for name in shipped_names(folder)]


@cache
def armoury() -> dict[str, Item]:
    return load_document(Armoury, "armoury", _FOLDER, "armoury").kit


@cache
def mercenaries() -> dict[str, Unit]:
    return load_document(Mercenaries, "mercenaries", _FOLDER, "mercenaries").units


@cache
def abilities() -> dict[str, Parts]:
    return load_document(Abilities, "abilities", _FOLDER, "abilities").abilities


@cache
def glossary() -> Index[list[str]]:
    """The keywords that a printed name stands for: none for a mere tag."""
    file = load_document(Glossary, "glossary", _FOLDER, "glossary")
    return Index([(file.tags, []), *(([name], meaning) for name, meaning in file.meanings.items())])


def find_faction(name: str) -> Faction | None:
    known = Index(([faction.name, *faction.aka], faction) for faction in factions())
    return known.get(name.removeprefix("The "))


def laid_over(known: Kit, changes: Item) -> Kit:
    """`known` with the keys that `changes` gives. Special rules add up."""
    given = {key: getattr(changes, key) for key in changes.model_fields_set - {"name"}}
    return known.model_copy(update={**given, "rules": list(distinct(known.rules + changes.rules))})


@cache
def _shipped_kit() -> dict[str, Kit]:
    return {name: laid_over(Kit(name=name), item) for name, item in armoury().items()}


class Catalogue:
    """Units, kit and abilities by any spelling. A file's own come first, and then its faction's."""

    def __init__(
        self,
        units: Mapping[str, Unit] = {},
        kit: Mapping[str, Item] = {},
        own_abilities: Mapping[str, Parts] = {},
        faction: Faction | None = None,
    ) -> None:
        self.units = (
            mercenaries()
            | {
                name: unit.model_copy(update={"keywords": book.keywords + unit.keywords})
                for book in sorted(factions(), key=lambda book: book is faction)
                for name, unit in book.units.items()
            }
            | dict(units)
        )
        self._unit_names = Index(([name, *self.units[name].aka], name) for name in [*self.units, *units])
        self.abilities = {
            key_of(name): (name, parts) for name, parts in (abilities() | dict(own_abilities)).items()
        }
        self.kit = dict(_shipped_kit())
        shipped = self._index_kit()
        for name, item in kit.items():
            known = shipped.get(name) or Kit(name=name)
            self.kit[known.name] = laid_over(known, item)
        self._kit = self._index_kit()

    def unit_name(self, spelling: str) -> str | None:
        return self._unit_names.get(spelling)

    def item(self, spelling: str) -> Kit | None:
        return self._kit.get(spelling)

    def issued(self, unit: Unit) -> list[Kit]:
        """The kit that a unit comes with."""
        return [laid_over(self.item(kit.name) or kit, kit) for kit in unit.kit]

    def _index_kit(self) -> Index[Kit]:
        return Index(([name, *item.aka], item) for name, item in self.kit.items())
