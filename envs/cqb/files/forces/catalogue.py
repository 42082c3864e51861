"""The shipped factions, armoury and glossary, with a force file's own additions to them."""

from collections.abc import Mapping
from functools import cache

from pydantic import Field

from wargym.envs.core.config import Document, load_document, shipped_names
from wargym.envs.cqb.files.forces.names import Index, distinct
from wargym.envs.cqb.files.forces.schema import Item, Kit, Unit

_FOLDER = "cqb/catalogue"


class Faction(Document):
    name: str
    aka: list[str]
    keywords: list[str] = Field([])  # of all its units
    fireteams: int = 0
    sells: list[str]
    limits: dict[str, int]
    reserved: dict[str, list[str]]
    units: dict[str, Unit]


class Armoury(Document):
    kit: dict[str, Item]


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


class Catalogue:
    """Units and kit by any spelling. A file's own come before the shipped ones."""

    def __init__(self, units: Mapping[str, Unit] = {}, kit: Mapping[str, Item] = {}) -> None:
        self.units = {
            name: unit.model_copy(update={"keywords": faction.keywords + unit.keywords})
            for faction in factions()
            for name, unit in faction.units.items()
        } | dict(units)
        self._unit_names = Index(([name, *unit.aka], name) for name, unit in self.units.items())
        self.kit = {name: laid_over(Kit(name=name), item) for name, item in armoury().items()}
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
