"""A roster's Weapon and Battlekit profiles, as the kit of one of our models."""

import re

from wargym.envs.core.language import say
from wargym.envs.cqb.files.forces.exports.draft import Draft, Table, number_in
from wargym.envs.cqb.files.forces.exports.selections import BLANKS, Profile, Selection
from wargym.envs.cqb.files.forces.keywords import DUAL_PURPOSE, terms_of
from wargym.envs.cqb.files.forces.names import among, distinct
from wargym.envs.cqb.files.forces.schema import MOST_ITEMS, WEAPON_TYPES, Kit

_RULE_TITLE = re.compile(r"^[-*^ ]{0,6}([A-Z][^:.*^\n]{1,40})[*^]{0,2}:", re.MULTILINE)
_UNTITLED = "its special rule"


def purchases(draft: Draft, unit: str, selection: Selection, models: int = 1) -> list[Table]:
    """The lines that a selection, and those under it, add to the kit of each of so many models."""
    if not selection.number:
        return []
    lines = items_of(draft, unit, selection) or _undescribed(draft, unit, selection)
    if lines:
        lines[0] |= selection.price
        if any(is_loading(child) for child in selection.selections):
            lines[0]["rules"] = [*lines[0].get("rules", []), "Loaded"]
    lines *= min(max(selection.number // models, 1), MOST_ITEMS + 1)
    names = {line["name"] for line in lines}
    for child in selection.selections:
        extras = purchases(draft, unit, child, models)
        # A free copy of its parent is only another way to use it, as a shovel has.
        lines += [line for line in extras if line["cost"] or line["name"] not in names]
    return lines


def is_loading(choice: Selection) -> bool:
    """A choice under a gun that only says that this is the one with the special ammunition."""
    return choice.name.strip().casefold().endswith("(loaded)")


def items_of(draft: Draft, unit: str, selection: Selection) -> list[Table]:
    """The items that the selection itself describes, not yet priced."""
    profiles = {profile.name: profile for profile in selection.profiles if profile.is_item}
    lines = []
    for name, profile in profiles.items():
        known = draft.shipped_item(unit, name)
        if not known and profile.type_name == "Weapon" and not (_is_shot(profile) or _fights(profile)):
            draft.guess(name, say("is a melee weapon"))
        lines.append((_changes_to(known, profile) if known else _new_item(profile)) | {"cost": 0})
    return lines


def printed_keywords(profile: Profile) -> list[str]:
    printed = f"{profile.values['keywords']},{profile.values['modifiers']}"
    names = (name.strip(" .*^") for name in re.split(r"[,;\n]", printed))
    return [name for name in names if name.casefold() not in BLANKS]


def _undescribed(draft: Draft, unit: str, selection: Selection) -> list[Table]:
    if known := draft.shipped_item(unit, selection.name):
        return [{"name": known.name}]
    if not any(selection.price.values()):
        return []
    if selection.profiles or selection.selections:
        return [{"name": selection.name, "type": "upgrade"}]
    return [{"name": draft.item_or_stand_in(unit, selection.name)}]


def _new_item(profile: Profile) -> Table:
    kind = _type_of(profile)
    table = {
        "type": kind,
        "hands": _hands_of(profile) if kind in ("ranged", "melee") else 0,
        "range": number_in(profile.values["range"]) if kind in WEAPON_TYPES else 0,
        "keywords": _keywords_of(profile),
        "rules": _rules_of(profile),
    }
    return {"name": profile.name, **{key: value for key, value in table.items() if value}}


def _changes_to(known: Kit, profile: Profile) -> Table:
    """Where the export differs from the armoury, the export wins."""
    changes: Table = {"name": known.name}
    keywords = _keywords_of(profile)
    if known.type not in WEAPON_TYPES:
        keywords = list(distinct(keywords + known.keywords))
    if {*map(_meaning, keywords)} != {*map(_meaning, known.keywords)}:
        changes["keywords"] = keywords
    if known.range and (inches := number_in(profile.values["range"])) and inches != known.range:
        changes["range"] = inches
    simulated = [*known.rules, _UNTITLED] if any(map(terms_of, known.rules)) else known.rules
    if rules := [name for name in _rules_of(profile) if not among(name, simulated)]:
        changes["rules"] = rules
    return changes


def _meaning(keyword: str) -> object:
    return tuple(terms_of(keyword))


def _type_of(profile: Profile) -> str:
    kind = profile.values["type"].casefold()
    if _is_shot(profile):
        return "grenade" if "grenade" in kind else "ranged"
    if _fights(profile) or profile.type_name == "Weapon" or "hand" in kind:
        return "melee"
    return next((word for word in ("armour", "shield", "headgear") if word[:4] in kind), "equipment")


def _hands_of(profile: Profile) -> int:
    kind = profile.values["type"].casefold()
    return 2 if kind.startswith(("2", "two")) else int("hand" in kind)


def _fights(profile: Profile) -> bool:
    return "melee" in f"{profile.values['range']} {profile.values['type']}".casefold()


def _is_shot(profile: Profile) -> bool:
    """The range of mere equipment is that of its rule."""
    weapon = profile.type_name == "Weapon" or re.search(
        "hand|grenade|ranged", profile.values["type"].casefold()
    )
    return bool(weapon and number_in(profile.values["range"]))


def _keywords_of(profile: Profile) -> list[str]:
    keywords = printed_keywords(profile)
    both = _type_of(profile) == "ranged" and _fights(profile) and not among("PISTOL", keywords)
    return keywords + [DUAL_PURPOSE] * both


def _rules_of(profile: Profile) -> list[str]:
    """The titles in its text: "**Dug In**: ..." has the rule Dug In."""
    text = profile.rule_text
    untitled = bool(text) and not _RULE_TITLE.match(text)
    return [_UNTITLED] * untitled + [title.strip() for title in _RULE_TITLE.findall(text)]
