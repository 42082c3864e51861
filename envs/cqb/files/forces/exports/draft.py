"""What every importer builds: the tables of a band's file, and notes on what it had to decide."""

import re
from collections import Counter
from typing import Any

from pydantic import BaseModel, ConfigDict

from wargym.envs.core.errors import fault
from wargym.envs.core.language import say
from wargym.envs.core.names import on_one_line
from wargym.envs.cqb.files.forces.catalogue import Catalogue, find_faction
from wargym.envs.cqb.files.forces.names import among, distinct
from wargym.envs.cqb.files.forces.schema import MOST_ITEMS, Kit
from wargym.envs.cqb.rules.profile import MAX_BAND_MODELS

Table = dict[str, Any]

LONGEST_LIST = 200  # of any list that is read from an export
_PLAIN_SOLDIER = {"movement": 6, "ranged": 0, "melee": 0, "armour": 0, "base": 25}


class Foreign(BaseModel):
    """Part of another program's file, of which we read only some keys."""

    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)


class Draft:
    def __init__(self, path: object, name: str, faction: str) -> None:
        self.path = path
        self.catalogue = Catalogue(faction=find_faction(faction))
        self.heading = {key: text for key, text in (("name", name), ("faction", faction)) if text.strip()}
        self.rules: list[str] = []
        self.models: list[Table] = []
        self.missing_units: dict[str, Table] = {}
        self.missing_kit: dict[str, Table] = {}
        self.notes: list[str] = []
        self.stated_cost: int | None = None

    def shipped_unit(self, *spellings: str) -> str | None:
        return next(filter(None, map(self.catalogue.unit_name, spellings)), None)

    def unit_or_stand_in(self, *spellings: str) -> str:
        if name := self.shipped_unit(*spellings):
            return name
        self.missing_units[spellings[0]] = {"stand_in": True, **_PLAIN_SOLDIER, "keywords": []}
        return spellings[0]

    def issued_item(self, unit: str, name: str) -> Kit | None:
        """The item of that name that the unit comes with."""
        return next((item for item in self._issued(unit) if among(name, [item.name, *item.aka])), None)

    def _issued(self, unit: str) -> list[Kit]:
        return self.catalogue.issued(self.catalogue.units[unit]) if unit in self.catalogue.units else []

    def shipped_item(self, unit: str, *spellings: str) -> Kit | None:
        found = (self.issued_item(unit, name) or self.catalogue.item(name) for name in spellings)
        return next(filter(None, found), None)

    def item_or_stand_in(self, unit: str, *spellings: str) -> str:
        if item := self.shipped_item(unit, *spellings):
            return item.name
        self.missing_kit[spellings[0]] = {"stand_in": True, "type": "equipment", "keywords": []}
        return spellings[0]

    def characteristics(self, name: str, printed: dict[str, str]) -> Table:
        """A stat line, whose values were typed by hand: `6"/Infantry`, `+2 Dice`, `N/A`, `32mm`."""
        table: Table = {key: printed[key] for key in ("ranged", "melee", "base") if printed.get(key)}
        if movement := printed.get("movement"):
            if (inches := number_in(movement)) is None:
                raise fault(
                    "{path}: {name!r}: cannot read the Movement {text!r}",
                    path=self.path,
                    name=name,
                    text=movement[:40],
                )
            table["movement"] = inches
        if armour := printed.get("armour"):
            table["armour"] = -abs(number_in(armour) or 0)
            if (
                number_in(armour) is None
                and any(map(str.isalpha, armour))
                and not among(armour, ["N/A", "none"])
            ):
                self.guess(name, say("has no armour of its own"))
        return table

    def add(self, model: Table, keywords: list[str], kit: list[Table]) -> Table:
        """Add a model. Abilities that name its weapons, as unarmed attacks do, are not repeated."""
        unit = model["unit"]
        if len(self.models) == MAX_BAND_MODELS:
            raise fault(
                "{path}: more models than any force may have ({most})", path=self.path, most=MAX_BAND_MODELS
            )
        if len(kit) > MOST_ITEMS:
            raise fault(
                "{path}: {unit!r} has more items than the limit of {most}",
                path=self.path,
                unit=unit,
                most=MOST_ITEMS,
            )
        armed = [item["name"] for item in kit if self.shipped_item(unit, item["name"])]
        armed += [item.name for item in self._issued(unit)]
        keywords = [name for name in distinct(keywords) if name.strip() and not among(name, armed)]
        model |= {"keywords": keywords, "kit": kit}
        self.models.append({key: value for key, value in model.items() if value not in ("", [])})
        return self.models[-1]

    def pair_up(self, members: list[Table]) -> bool:
        """Make the models a fireteam, if they are two and in no other."""
        if len(members) != 2 or any("fireteam" in model for model in members):
            return False
        number = 1 + max(model.get("fireteam", 0) for model in self.models)
        for model in members:
            model["fireteam"] = number
        return True

    def guess(self, name: str, what: str) -> None:
        self.note(say("guessed, since the export does not say: {name} {what}", name=name[:80], what=what))

    def note(self, text: str) -> None:
        self.notes.append(on_one_line(text))

    def as_band(self) -> Table:
        return self._with({"models": self.models})

    def as_horde(self) -> Table:
        """The most numerous model is the standard one, or the cheapest of those; the rest are elites."""
        alike: dict[str, Table] = {}
        counts: Counter[str] = Counter()
        for model in self.models:
            plain = {key: value for key, value in model.items() if key not in ("name", "count", "fireteam")}
            alike.setdefault(repr(plain), plain)
            counts[repr(plain)] += model.get("count", 1)
        groups = [{**model, "count": counts[key]} for key, model in alike.items()]
        standard = min(groups, key=lambda model: (-model["count"], _cost_of(model)))
        return self._with(
            {"standard": standard, "elites": [model for model in groups if model is not standard]}
        )

    def _with(self, models: Table) -> Table:
        rest = {"rules": list(distinct(self.rules)), "units": self.missing_units, "kit": self.missing_kit}
        return {**self.heading, **{key: value for key, value in rest.items() if value}, **models}


def _cost_of(model: Table) -> int:
    return sum(line.get("cost", 0) for line in (model, *model.get("kit", [])))


def price(ducats: float, glory: float) -> Table:
    return {"cost": round(ducats), **({"glory": round(glory)} if glory else {})}


def number_in(text: str) -> int | float | None:
    """The first number in it, without its sign."""
    if not (number := re.search(r"\d{1,6}([.,]\d+)?", text)):
        return None
    return float(number[0].replace(",", ".")) if number[1] else int(number[0])
