"""NewRecruit and BattleScribe rosters, whose selections carry their own profiles."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from wargym.envs.core.errors import InputError
from wargym.envs.cqb.files.forces.exports.battlekit import items_of, printed_keywords, purchases
from wargym.envs.cqb.files.forces.exports.draft import Draft, Table, price
from wargym.envs.cqb.files.forces.exports.selections import Profile, Roster, Selection
from wargym.envs.cqb.files.forces.keywords import terms_of
from wargym.envs.cqb.files.forces.model import PROFILE_KEYS
from wargym.envs.cqb.files.forces.names import among

MOST_SELECTIONS = 2000

# Two abilities go by many names, and one name means several things, so these are known by their text.
_UNARMED = re.compile(
    r"[\w -]{1,60} can make a Melee Attack even (though|if) it does not have any Melee Weapons\.?"
)
_HARD_TO_INJURE = re.compile(r"Add (-\d) (INJURY )?DICE to Injury Rolls for an?( [A-Z][\w-]*| of)+\.?")

_GLOSSARY_HEADING = re.compile(r"\+/-|[\[(]| X$")  # "+/- Dice" or "Negate [Keyword]" explains a keyword
_FIRETEAM_CHOICE = re.compile(r"fireteam\W+\w", re.IGNORECASE)


def convert(roster: Roster, path: Path) -> Draft:
    if "trench" not in roster.game_system_name.casefold():
        raise InputError(f"{path}: this is a roster for {roster.game_system_name[:60]!r}, not Trench Crusade")
    selections = [selection for force in roster.forces for selection in force.all_selections()]
    parts = [part for selection in selections for part in selection.family()]
    if len(parts) > MOST_SELECTIONS:
        raise InputError(f"{path}: the roster has {len(parts)} selections; the limit is {MOST_SELECTIONS}")
    draft = Draft(path, roster.name, roster.forces[0].catalogue_name)
    draft.stated_cost = round(roster.cost_in("ducat")) or None
    for currency in dict.fromkeys(cost.name for part in parts for cost in part.costs if cost.value):
        if not re.search("ducat|glory", currency, re.IGNORECASE):
            draft.note(f"costs in {currency[:40]!r} are not counted: only Ducats and Glory Points are")
    for selection in selections:
        # The stash is typed as a model, but filed under Configuration.
        if selection.holds_a_model and not among(
            "Configuration", (kind.name for kind in selection.categories)
        ):
            _add_models(draft, selection, [])
        else:
            draft.rules += [ability.name for ability in _abilities(list(selection.family()))]
    _pair_fireteams(draft)
    return draft


def _add_models(draft: Draft, selection: Selection, wrappers: list[Selection]) -> None:
    """A `unit` selection may wrap its models, and hold their name, their price or some of their kit."""
    if selection.is_model:
        _add_model(draft, [selection, *wrappers])
        return
    kit = [child for child in selection.selections if not child.holds_a_model]
    wrappers = [selection.model_copy(update={"selections": kit}), *wrappers]
    for child in selection.selections:
        if child.holds_a_model:
            _add_models(draft, child, wrappers)
            wrappers = [wrapper.model_copy(update={"costs": []}) for wrapper in wrappers]  # paid once


def _add_model(draft: Draft, owners: Sequence[Selection]) -> None:
    """`owners` are the model's own selection, then those that wrap it."""
    count = owners[0].number
    choices = [part for owner in owners for child in owner.selections for part in child.family()]
    parts = [*owners, *choices]
    stat_line = next((profile for part in parts for profile in part.profiles if profile.is_unit), Profile())
    model = _characteristics(draft, owners, stat_line)
    unit = model["unit"]

    kit = [item for owner in owners for item in items_of(draft, unit, owner)]
    kit += [
        line
        for owner in owners
        for child in owner.selections
        for line in purchases(draft, unit, child, count)
    ]
    abilities = _abilities(parts)
    unarmed = next((ability.name for ability in abilities if _UNARMED.match(ability.rule_text)), None)
    if unarmed and not draft.issued_item(unit, unarmed):
        kit.append({"name": unarmed, "type": "melee", "hands": 0})

    keywords = ["FLYING"] if "fly" in stat_line.values["movement"].casefold() else []
    keywords += [name for owner in owners for name in _model_keywords(owner)]
    keywords += [name for choice in choices for name in _granted_keywords(choice)]
    keywords += [_keyword_for(ability) for ability in abilities if not _UNARMED.fullmatch(ability.rule_text)]
    draft.add(model, keywords, kit)


def _characteristics(draft: Draft, owners: Sequence[Selection], stat_line: Profile) -> Table:
    own = owners[0]
    stats = draft.characteristics(own.name, stat_line.values)
    if stats.keys() >= set(PROFILE_KEYS):
        unit = draft.shipped_unit(own.name, stat_line.name) or own.name
    else:
        unit = draft.unit_or_stand_in(own.name, stat_line.name)
    names = ((owner.custom_name or "").strip() for owner in owners)
    ducats, glory = (sum(owner.cost_in(currency) for owner in owners) for currency in ("ducat", "glory"))
    return {
        "unit": unit,
        "name": next(filter(None, names), ""),
        **({"count": own.number} if own.number > 1 else {}),
        **price(ducats / own.number, glory / own.number),
        **stats,
    }


def _abilities(parts: Sequence[Selection]) -> list[Profile]:
    profiles = (profile for part in parts for profile in part.profiles)
    return [profile for profile in profiles if profile.name and not (profile.is_item or profile.is_unit)]


def _keyword_for(ability: Profile) -> str:
    hard_to_injure = _HARD_TO_INJURE.fullmatch(ability.rule_text)
    return f"{hard_to_injure[1]} INJURY DICE" if hard_to_injure else ability.name


def _model_keywords(model: Selection) -> Iterator[str]:
    """Its categories, and the rules that it links to other than for the weapons that it comes with."""
    yield from (category.name for category in model.categories)
    printed = (name for profile in model.profiles for name in printed_keywords(profile))
    of_its_kit = {term.key for name in printed for term in terms_of(name)}
    for rule in model.rules:
        if not _GLOSSARY_HEADING.search(rule.name) and of_its_kit.isdisjoint(
            term.key for term in terms_of(rule.name)
        ):
            yield rule.name


def _granted_keywords(choice: Selection) -> Iterator[str]:
    if not any(profile.type_name == "Weapon" for profile in choice.profiles):
        yield from (category.name for category in choice.categories)
    only_a_name = not (choice.profiles or choice.selections or any(choice.price.values()))
    if only_a_name or _FIRETEAM_CHOICE.match(choice.name):
        yield choice.name


def _pair_fireteams(draft: Draft) -> None:
    """Two models that chose the same "Fireteam: ..." pair up. Any other is reported as not simulated."""
    teams: defaultdict[str, list[Table]] = defaultdict(list)
    for model in draft.models:
        for name in filter(_FIRETEAM_CHOICE.match, model.get("keywords", [])):
            teams[name] += [model] * model.get("count", 1)
    for name, members in teams.items():
        if draft.pair_up(members):
            for model in members:
                model["keywords"] = ["FIRETEAM" if word == name else word for word in model["keywords"]]
