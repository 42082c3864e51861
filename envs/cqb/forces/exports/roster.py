"""NewRecruit and BattleScribe rosters: a tree of selections, which carry their own profiles."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from pydantic import Field

from wargym.envs.core.errors import InputError
from wargym.envs.cqb.forces.exports.draft import CamelCased, Draft, Table, number_in, price
from wargym.envs.cqb.forces.keywords import terms_of
from wargym.envs.cqb.forces.names import among, distinct
from wargym.envs.cqb.forces.schema import MOST_ITEMS, Kit

_NOTHING = ("", "-", "–", "—", "n/a")
_RULE_TITLE = re.compile(r"^[*^ ]*([A-Z][^:.*^\n]{1,40})[*^]*:", re.MULTILINE)
_UNARMED = re.compile(
    r"[\w -]{1,60} can make a Melee Attack even though it does not have any Melee Weapons\.?"
)
_HARD_TO_INJURE = re.compile(r"Add (-\d) (INJURY )?DICE to Injury Rolls for an?( [A-Z][\w-]*| of)+\.?")


class Named(CamelCased):
    name: str = ""


class Cost(Named):
    value: float = Field(0, ge=-1e6, le=1e6)


class Characteristic(Named):
    text: str | None = Field(None, alias="$text")


class Profile(Named):
    type_name: str = ""
    characteristics: list[Characteristic] = Field([])

    @property
    def values(self) -> defaultdict[str, str]:
        pairs = ((entry.name.casefold(), (entry.text or "").strip()) for entry in self.characteristics)
        return defaultdict(str, pairs)

    @property
    def is_unit(self) -> bool:
        return "movement" in self.values

    @property
    def is_item(self) -> bool:
        """Kit with no type is how catalogues print a mere rule."""
        return self.type_name == "Weapon" or self.values["type"].casefold() not in _NOTHING

    @property
    def rule_text(self) -> str:
        text = self.values["rules"] or self.values["description"]
        return "" if text.casefold() in _NOTHING else text


class Priced(Named):
    costs: list[Cost] = Field([])

    def cost_in(self, currency: str) -> float:
        return sum(cost.value for cost in self.costs if currency in cost.name.casefold())


class Selection(Priced):
    type: str = ""
    custom_name: str | None = None
    number: int = Field(1, ge=0, le=100_000)  # counts every copy, on all of its parent's copies
    categories: list[Named] = Field([])
    rules: list[Named] = Field([])
    profiles: list[Profile] = Field([])
    selections: list["Selection"] = Field([])

    @property
    def price(self) -> Table:
        return price(self.cost_in("ducat") / self.number, self.cost_in("glory") / self.number)

    def family(self) -> Iterator["Selection"]:
        yield self
        for child in self.selections:
            yield from child.family()

    @property
    def is_model(self) -> bool:
        has_profile = any(profile.is_unit for profile in self.profiles)
        return self.type == "model" or (
            has_profile and all(child.type != "model" for child in self.selections)
        )


class Force(Named):
    catalogue_name: str = ""
    selections: list[Selection] = Field([])
    forces: list["Force"] = Field([])

    def all_selections(self) -> list[Selection]:
        return self.selections + [selection for force in self.forces for selection in force.all_selections()]


class Roster(Priced):
    game_system_name: str = "Trench Crusade"
    forces: list[Force] = Field(min_length=1)


class Export(CamelCased):
    roster: Roster


def convert(roster: Roster, path: Path) -> Draft:
    if "trench" not in roster.game_system_name.casefold():
        raise InputError(f"{path}: this is a roster for {roster.game_system_name[:60]!r}, not Trench Crusade")
    draft = Draft(path, roster.name, roster.forces[0].catalogue_name)
    draft.stated_cost = round(roster.cost_in("ducat")) or None
    for selection in Force(forces=roster.forces).all_selections():
        configures = among("Configuration", (category.name for category in selection.categories))
        if configures or not any(part.is_model for part in selection.family()):
            profiles = (profile for part in selection.family() for profile in part.profiles)
            draft.rules += [profile.name for profile in profiles if profile.name and not profile.is_item]
        else:
            _add_models(draft, selection, None)
    _pair_fireteams(draft)
    return draft


def _add_models(draft: Draft, selection: Selection, wrapper: Selection | None) -> None:
    """A `unit` selection may wrap its model and hold its name, price and some of its kit."""
    if not selection.number:
        return
    if selection.is_model:
        _add_model(draft, selection, wrapper)
        return
    children = [child for child in selection.selections if any(part.is_model for part in child.family())]
    shared = selection.model_copy(
        update={"selections": [child for child in selection.selections if child not in children]}
    )
    for place, child in enumerate(children):  # the first model bears the wrapper's price
        _add_models(draft, child, shared if place == 0 else shared.model_copy(update={"costs": []}))


def _add_model(draft: Draft, selection: Selection, wrapper: Selection | None) -> None:
    owners = [selection, wrapper] if wrapper else [selection]
    parts = [part for owner in owners for part in owner.family()]
    stat_line = next((profile for part in parts for profile in part.profiles if profile.is_unit), Profile())
    stats = draft.characteristics(selection.name, stat_line.values)
    spellings = selection.name, stat_line.name
    complete = {"movement", "ranged", "melee", "base"} <= stats.keys()
    unit = draft.shipped_unit(*spellings) or (
        selection.name if complete else draft.unit_or_stand_in(*spellings)
    )
    ducats, glory = (sum(owner.cost_in(money) for owner in owners) for money in ("ducat", "glory"))
    model = {
        "unit": unit,
        "name": next((owner.custom_name for owner in owners if (owner.custom_name or "").strip()), ""),
        **({"count": selection.number} if selection.number > 1 else {}),
        **price(ducats / selection.number, glory / selection.number),
        **stats,
    }
    keywords = ["FLYING"] if "fly" in stat_line.values["movement"].casefold() else []
    kit = [item for owner in owners for item in _items_of(draft, unit, owner)]
    for owner in owners:
        for purchase in owner.selections:
            kit += _purchases(draft, unit, purchase, selection.number)
    for part in parts:
        keywords += _keywords_of(part, is_owner=any(part is owner for owner in owners))
        if not (part.profiles or part.selections or any(part.price.values()) or part in owners):
            keywords.append(part.name)
    abilities = [
        profile for part in parts for profile in part.profiles if not (profile.is_item or profile.is_unit)
    ]
    unarmed = [ability for ability in abilities if _UNARMED.search(ability.rule_text[:200])]
    if unarmed and not draft.issued_item(unit, unarmed[0].name):
        kit.append({"name": unarmed[0].name, "type": "melee", "hands": 0})
    keywords += [_meaning_of(ability) for ability in abilities if not _UNARMED.fullmatch(ability.rule_text)]
    draft.add(model, keywords, kit)


def _keywords_of(part: Selection, is_owner: bool) -> list[str]:
    """Its categories, and on a model the rules that it links to, but for its weapons' own."""
    names = [category.name for category in part.categories]
    if is_owner:
        printed = [name for profile in part.profiles for name in _split(profile.values["keywords"])]
        own = {term.key for name in printed for term in terms_of(name)}
        names += [
            rule.name
            for rule in part.rules
            if not re.search(r"\+/-|[\[(]| X$", rule.name)
            and not any(term.key in own for term in terms_of(rule.name))
        ]
    if part.name.casefold().startswith("fireteam"):
        names.append(part.name)
    return names


def _meaning_of(ability: Profile) -> str:
    """One name means different things on different units, so a text that is plain enough is read."""
    plain = _HARD_TO_INJURE.fullmatch(ability.rule_text)
    return f"{plain[1]} INJURY DICE" if plain else ability.name


def _purchases(draft: Draft, unit: str, selection: Selection, models: int) -> list[Table]:
    """The lines of one model's kit that a selection and those under it make."""
    if not selection.number:
        return []
    lines = _items_of(draft, unit, selection)
    if not lines and (known := draft.shipped_item(unit, selection.name)):
        lines = [{"name": known.name}]
    elif not lines and any(selection.price.values()):
        described = selection.profiles or selection.selections
        name = selection.name if described else draft.item_or_stand_in(unit, selection.name)
        lines = [{"name": name, **({"type": "upgrade"} if described else {})}]
    lines = [line | (selection.price if place == 0 else {"cost": 0}) for place, line in enumerate(lines)]
    lines *= min(max(selection.number // models, 1), MOST_ITEMS + 1)
    names = [line["name"] for line in lines]
    for child in selection.selections:  # a child that repeats its parent is another way to use it
        lines += [
            line
            for line in _purchases(draft, unit, child, models)
            if line["cost"] or line["name"] not in names
        ]
    return lines


def _items_of(draft: Draft, unit: str, selection: Selection) -> list[Table]:
    profiles = {profile.name: profile for profile in selection.profiles if profile.is_item}
    return [
        {**_item(profile, draft.shipped_item(unit, name)), "cost": 0} for name, profile in profiles.items()
    ]


def _item(profile: Profile, known: Kit | None) -> Table:
    """The profile as an item's table; for a shipped item, only where the two differ."""
    values = profile.values
    kind, inches = values["type"].casefold(), number_in(values["range"])
    keywords = _split(values["keywords"]) + _split(values["modifiers"])
    if inches and "melee" in values["range"].casefold():
        keywords = list(distinct([*keywords, "PISTOL"]))
    rules = [title.strip() for title in _RULE_TITLE.findall(profile.rule_text)]
    if profile.rule_text and not rules and not (known and known.rules):
        rules = ["its special rule"]
    if known is None:
        item_type = _type_of(kind, values["range"].casefold(), inches)
        hands = (
            (2 if re.match("2|two", kind) else int("hand" in kind)) if item_type in ("ranged", "melee") else 0
        )
        table = {"type": item_type, "hands": hands, "range": inches, "keywords": keywords, "rules": rules}
        return {"name": profile.name, **{key: value for key, value in table.items() if value}}
    if known.type not in ("ranged", "grenade", "melee"):
        keywords = list(distinct(keywords + known.keywords))
    changes = {
        "range": inches if inches != known.range else None,
        "keywords": keywords if _terms(keywords) != _terms(known.keywords) else None,
        "rules": [name for name in rules if not among(name, known.rules)] or None,
    }
    return {"name": known.name, **{key: value for key, value in changes.items() if value is not None}}


def _type_of(kind: str, reach: str, inches: float | None) -> str:
    if inches:
        return "grenade" if "grenade" in kind else "ranged"
    if "melee" in reach:
        return "melee"
    return next(
        (word for word in ("armour", "shield", "headgear") if word in kind.replace("armor", "armour")),
        "equipment",
    )


def _split(keywords: str) -> list[str]:
    names = (name.strip(" .*^") for name in re.split(r"[,;\n]", keywords))
    return [name for name in names if name.casefold() not in _NOTHING]


def _terms(keywords: list[str]) -> set[object]:
    return {term for name in keywords for term in terms_of(name)}


def _pair_fireteams(draft: Draft) -> None:
    """Two models that chose the same "Fireteam: ..." pair up. Any other is reported as not simulated."""
    teams = defaultdict(list)
    for model in draft.models:
        for name in model.get("keywords", []):
            if name.casefold().startswith("fireteam") and not among(name, ["FIRETEAM"]):
                teams[name] += [model] * model.get("count", 1)
    for number, (name, members) in enumerate(teams.items(), 1):
        if len(members) == 2 and not any("fireteam" in model for model in members):
            for model in members:
                model["fireteam"] = number
                model["keywords"] = [
                    "FIRETEAM" if keyword == name else keyword for keyword in model["keywords"]
                ]
