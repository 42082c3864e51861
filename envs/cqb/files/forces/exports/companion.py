"""Trench Companion: the record behind a share link, and the JSON that the site exports.

Both name things without describing them, so the profiles come from the catalogue.
"""

import re

from pydantic import AliasChoices, AliasPath, ConfigDict, Field

from wargym.envs.core.language import say
from wargym.envs.cqb.files.forces.catalogue import Catalogue, factions, find_faction
from wargym.envs.cqb.files.forces.exports.draft import LONGEST_LIST, Draft, Foreign, Table, price

_DUCATS = 0  # a purchase's `cost_type`; the other is Glory


class Choice(Foreign):
    chosen: str | None = Field(None, alias="selection_ID")


class Reference(Foreign):
    object_id: str
    selections: list[Choice] = Field([], max_length=LONGEST_LIST)


class Purchase(Foreign):
    cost_value: float = Field(0, ge=-1e6, le=1e6)
    cost_type: int = _DUCATS

    @property
    def price(self) -> Table:
        return price(self.cost_value, 0) if self.cost_type == _DUCATS else price(0, self.cost_value)


class Equipment(Foreign):
    purchase: Purchase
    name: str = Field("", validation_alias=AliasPath("equipment", "name"))
    object_id: str = Field(validation_alias=AliasPath("equipment", "equipment_id", "object_id"))


class Upgrade(Foreign):
    purchase: Purchase
    upgrade: Reference


class Fighter(Foreign):
    id: str = ""
    name: str = ""
    model: str
    active: str = "active"
    elite: bool = False
    equipment: list[Equipment] = Field([], max_length=LONGEST_LIST)
    list_upgrades: list[Upgrade] = Field([], max_length=LONGEST_LIST)
    subproperties: list[Reference] = Field([], max_length=LONGEST_LIST)
    list_skills: list[Reference] = Field([], max_length=LONGEST_LIST)
    list_injury: list[Reference] = Field([], max_length=LONGEST_LIST)


class Recruit(Foreign):
    purchase: Purchase
    model: Fighter


class Record(Foreign):
    name: str = ""
    faction: str = Field("", validation_alias=AliasPath("faction", "faction_property", "object_id"))
    rules: list[Reference] = Field(
        [], max_length=LONGEST_LIST, validation_alias=AliasPath("faction", "faction_rules")
    )
    rating: int | None = Field(None, validation_alias=AliasPath("context", "stored_ratings", "rating_ducat"))
    models: list[Recruit]
    fireteams: list[Reference] = Field([], max_length=LONGEST_LIST)


def convert_record(record: Record, path: object) -> Draft:
    faction = re.split("_f[vc]_", _word(record.faction))[0]  # a variant's name follows its faction's
    shipped = find_faction(faction)
    draft = Draft(path, record.name, shipped.name if shipped else faction)
    draft.stated_cost = record.rating
    draft.rules += [_word(rule.object_id) for rule in record.rules]
    by_id = {}
    for recruit in record.models:
        fighter = recruit.model
        if fighter.active == "active":
            by_id[fighter.id] = _add_fighter(draft, fighter, recruit.purchase)
        else:
            draft.note(
                say(
                    "{name} is left out: marked as {status}",
                    name=fighter.name or _word(fighter.model),
                    status=fighter.active,
                )
            )
    for fireteam in record.fireteams:
        chosen = dict.fromkeys(choice.chosen or "" for choice in fireteam.selections)
        draft.pair_up([by_id[member] for member in chosen if member and member in by_id])
    return draft


def _add_fighter(draft: Draft, fighter: Fighter, purchase: Purchase) -> Table:
    unit, variant = _unit_of(draft, _word(fighter.model), fighter.model)
    references = fighter.subproperties + fighter.list_skills + fighter.list_injury
    keywords = ["ELITE"] * fighter.elite + [_word(reference.object_id) for reference in references]
    kit = []
    for item in fighter.equipment:
        name = draft.item_or_stand_in(unit, item.name or _word(item.object_id), _word(item.object_id))
        kit.append({"name": name, **item.purchase.price})
    kit += [
        _upgrade(draft, unit, _word(line.upgrade.object_id)) | line.purchase.price
        for line in fighter.list_upgrades
    ]
    return draft.add({"unit": unit, "name": fighter.name.strip(), **purchase.price}, keywords + variant, kit)


def _unit_of(draft: Draft, name: str, identifier: str) -> tuple[str, list[str]]:
    """A variant, as in "md_lieutenant_alba", is played as its plain unit and reported as not simulated."""
    plain, _, variant = _word(identifier).partition("_")
    unit = draft.unit_or_stand_in(name, plain)
    differs = variant and unit not in draft.missing_units
    return unit, [say("the {name} variant", name=re.sub("^[fm]v_", "", variant))] if differs else []


def _upgrade(draft: Draft, unit: str, name: str) -> Table:
    known = draft.shipped_item(unit, name)
    return {"name": known.name} if known else {"name": name, "type": "upgrade", "rules": [name]}


def _word(identifier: str) -> str:
    """An identifier without the prefix that tells its kind: "md_yeoman" is a model, "eq_shotgun" kit."""
    return identifier.split("_", 1)[-1]


class Hyphenated(Foreign):
    model_config = ConfigDict(alias_generator=lambda name: name.replace("_", "-"), protected_namespaces=())


class Line(Hyphenated):
    """An entry of one of a model's lists, whose key for the name says which list it is."""

    equipment_id: str = ""
    name: str = Field(
        validation_alias=AliasChoices(
            *(
                f"{kind}-name"
                for kind in ("equipment", "ability", "upgrade", "advancement", "injury", "keyword")
            )
        )
    )


class Card(Hyphenated):
    name: str = ""
    model_name: str
    model_id: str = ""
    stat_move: str = ""
    stat_ranged: str = ""
    stat_melee: str = ""
    stat_armour: str = ""
    ducats: float = Field(0, ge=0, le=1e6, validation_alias=AliasPath("cost", "ducats"))
    glory: float = Field(0, ge=0, le=1e6, validation_alias=AliasPath("cost", "glory"))
    equipment: list[Line] = Field([], max_length=LONGEST_LIST)
    abilities: list[Line] = Field([], max_length=LONGEST_LIST)
    upgrades: list[Line] = Field([], max_length=LONGEST_LIST)
    advancements: list[Line] = Field([], max_length=LONGEST_LIST)
    injuries: list[Line] = Field([], max_length=LONGEST_LIST)
    keywords: list[Line] = Field([], max_length=LONGEST_LIST)


class Download(Hyphenated):
    warband_name: str
    models: list[Card]


def convert_download(download: Download, path: object) -> Draft:
    draft = Draft(path, download.warband_name, "")
    first = [draft.shipped_unit(card.model_name) for card in download.models[:1]]
    faction = next((book for book in factions() if any(name in book.units for name in first)), None)
    draft.catalogue = Catalogue(faction=faction)  # two factions have a Wretched
    for card in download.models:
        unit, variant = _unit_of(draft, card.model_name, card.model_id)
        names = [draft.item_or_stand_in(unit, line.name, _word(line.equipment_id)) for line in card.equipment]
        kit = [{"name": name, "cost": _list_price(draft, unit, name)} for name in names]
        printed = {"movement": card.stat_move, "ranged": card.stat_ranged, "melee": card.stat_melee}
        model = {
            "unit": unit,
            "name": card.name.strip(),
            **price(card.ducats - sum(_list_price(draft, unit, name) for name in names), card.glory),
            **draft.characteristics(card.model_name, printed | {"armour": card.stat_armour}),
        }
        lines = card.keywords + card.abilities + card.upgrades + card.advancements + card.injuries
        draft.add(model, [line.name for line in lines] + variant, kit)
    return draft


def _list_price(draft: Draft, unit: str, name: str) -> int:
    """The export prices whole models only, so their kit is itemised at the armoury's prices."""
    item = draft.catalogue.item(name)
    if item is None or draft.issued_item(unit, name):
        return 0
    options = draft.catalogue.units[unit].options if unit in draft.catalogue.units else {}
    return options.get(name, item.cost)
