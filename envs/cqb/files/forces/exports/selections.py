"""The tree of a NewRecruit or BattleScribe roster, as far as we read it."""

from collections import defaultdict
from collections.abc import Iterator

from pydantic import ConfigDict, Field
from pydantic.alias_generators import to_camel

from wargym.envs.cqb.files.forces.exports.draft import LONGEST_LIST, Foreign, Table, price

BLANKS = ("", "-", "–", "—", "n/a")


class Named(Foreign):
    model_config = ConfigDict(alias_generator=to_camel)

    name: str = ""


class Cost(Named):
    value: float = Field(default=0, ge=-1e6, le=1e6)


class Characteristic(Named):
    text: str | None = Field(default=None, alias="$text")


class Profile(Named):
    """A unit's stat line, an item, or an ability."""

    type_name: str = ""
    characteristics: list[Characteristic] = Field(default=[], max_length=LONGEST_LIST)

    @property
    def values(self) -> defaultdict[str, str]:
        texts = {entry.name.casefold(): entry.text or "" for entry in self.characteristics}
        return defaultdict(str, {name: text.replace("\u00a0", " ").strip() for name, text in texts.items()})

    @property
    def is_unit(self) -> bool:
        return "movement" in self.values

    @property
    def is_item(self) -> bool:
        """Kit with no type is how catalogues print a mere rule, and they print spells as kit too."""
        kind = self.values["type"].casefold()
        return self.type_name == "Weapon" or not (kind in BLANKS or kind.startswith(("ability", "spell")))

    @property
    def rule_text(self) -> str:
        text = self.values["rules"] or self.values["description"]
        return "" if text.casefold() in BLANKS else text


class Priced(Named):
    costs: list[Cost] = Field(default=[], max_length=LONGEST_LIST)

    def cost_in(self, currency: str) -> float:
        return sum(cost.value for cost in self.costs if currency in cost.name.casefold())


class Selection(Priced):
    """A model, or something chosen for one. Its costs cover all its copies, and none of its children."""

    type: str = ""
    custom_name: str | None = None
    number: int = Field(default=1, ge=0, le=100_000)  # its copies, on all the copies of its parent
    categories: list[Named] = Field(default=[], max_length=LONGEST_LIST)
    rules: list[Named] = Field(default=[], max_length=LONGEST_LIST)
    profiles: list[Profile] = Field(default=[], max_length=LONGEST_LIST)
    selections: list["Selection"] = Field(default=[], max_length=LONGEST_LIST)

    @property
    def price(self) -> Table:
        """Of one copy."""
        return price(self.cost_in("ducat") / self.number, self.cost_in("glory") / self.number)

    @property
    def is_model(self) -> bool:
        wraps_one = any(child.type == "model" for child in self.selections)
        return self.type == "model" or (not wraps_one and any(profile.is_unit for profile in self.profiles))

    @property
    def holds_a_model(self) -> bool:
        return any(part.is_model for part in self.family())

    def share(self, member: int, members: int) -> "Selection":
        """What falls to one of a group that has these copies between them. The first get any odd ones."""
        number = self.number // members + (member < self.number % members)
        costs = [
            cost.model_copy(update={"value": cost.value * number / max(self.number, 1)})
            for cost in self.costs
        ]
        children = [child.share(member, members) for child in self.selections]
        return self.model_copy(update={"number": number, "costs": costs, "selections": children})

    def family(self) -> Iterator["Selection"]:
        """Itself and all that was chosen under it."""
        if self.number:
            yield self
            for child in self.selections:
                yield from child.family()


class Force(Named):
    catalogue_name: str = ""
    selections: list[Selection] = Field(default=[], max_length=LONGEST_LIST)
    forces: list["Force"] = Field(default=[], max_length=LONGEST_LIST)

    def all_selections(self) -> list[Selection]:
        return self.selections + [selection for force in self.forces for selection in force.all_selections()]


class Roster(Priced):
    game_system_name: str = "Trench Crusade"
    forces: list[Force] = Field(min_length=1, max_length=LONGEST_LIST)


class Export(Foreign):
    roster: Roster
