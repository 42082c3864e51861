"""NewRecruit and BattleScribe rosters, whose selections carry their own profiles."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from wargym.envs.core.errors import fault
from wargym.envs.core.language import say
from wargym.envs.cqb.files.forces.exports.battlekit import is_loading, items_of, printed_keywords, purchases
from wargym.envs.cqb.files.forces.exports.draft import Draft, Table, price
from wargym.envs.cqb.files.forces.exports.selections import Profile, Roster, Selection
from wargym.envs.cqb.files.forces.keywords import terms_of
from wargym.envs.cqb.files.forces.model import PROFILE_KEYS
from wargym.envs.cqb.files.forces.names import among, key_of
from wargym.envs.cqb.rules.profile import MAX_BAND_MODELS

MOST_SELECTIONS = 2000

# Two abilities go by many names, and one name means several things, so these are known by their text.
_UNARMED = re.compile(
    r"[\w -]{1,60} can make a Melee Attack (?:with the (?P<keywords>[^.]{1,120}) Keywords? )?"
    r"even (?:though|if) \w+ does not have (?:any Melee Weapons|a Melee Weapon)\.?"
)
_HARD_TO_INJURE = re.compile(r"Add (-\d) (INJURY )?DICE to Injury Rolls for an?( [A-Z][\w-]*| of)+\.?")

_GLOSSARY_HEADING = re.compile(r"\+/-|[\[(]| X$")  # "+/- Dice" or "Negate [Keyword]" explains a keyword
_FIRETEAM_CHOICE = re.compile(r"fireteam\W+\w", re.IGNORECASE)


def convert(roster: Roster, path: object) -> Draft:
    if "trench" not in roster.game_system_name.casefold():
        raise fault(
            "{path}: this is a roster for {game!r}, not Trench Crusade",
            path=path,
            game=roster.game_system_name[:60],
        )
    selections = [selection for force in roster.forces for selection in force.all_selections()]
    parts = [part for selection in selections for part in selection.family()]
    if len(parts) > MOST_SELECTIONS:
        raise fault(
            "{path}: the roster has {n} selections; the limit is {most}",
            path=path,
            n=len(parts),
            most=MOST_SELECTIONS,
        )
    draft = Draft(path, roster.name, roster.forces[0].catalogue_name)
    draft.stated_cost = round(roster.cost_in("ducat")) or None
    for currency in dict.fromkeys(cost.name for part in parts for cost in part.costs if cost.value):
        if not re.search("ducat|glory", currency, re.IGNORECASE):
            draft.note(
                say(
                    "costs in {currency!r} are not counted: only Ducats and Glory Points are",
                    currency=currency[:40],
                )
            )
    for selection in selections:
        # The stash is typed as a model, but filed under Configuration.
        if selection.holds_a_model and not among(
            "Configuration", (kind.name for kind in selection.categories)
        ):
            _add_models(draft, selection)
        else:
            draft.rules += [ability.name for ability in _abilities(list(selection.family()))]
    _pair_fireteams(draft)
    return draft


def _add_models(draft: Draft, selection: Selection) -> None:
    """Its models one by one, with those that come out alike counted together."""
    last: Table = {}
    for owners in _members(draft, selection):
        model = _add_model(draft, owners)
        if model == {key: value for key, value in last.items() if key != "count"}:
            last["count"] = last.get("count", 1) + 1
            draft.models.pop()
        else:
            last = model


def _members(draft: Draft, selection: Selection) -> list[list[Selection]]:
    """For each model, its own selection and then its share of each `unit` that wraps it.

    A selection's number counts its copies on the whole group, so one gun under three models arms only one.
    """
    inner = [
        child
        for child in selection.selections
        if _is_fighter(child) or (child.holds_a_model and not selection.is_model)
    ]
    own = selection.model_copy(
        update={"selections": [child for child in selection.selections if child not in inner]}
    )
    members = [member for child in inner for member in _members(draft, child)]
    count = own.number * selection.is_model
    if count + len(members) > MAX_BAND_MODELS:
        raise fault(
            "{path}: more models than any force may have ({most})", path=draft.path, most=MAX_BAND_MODELS
        )
    if selection.is_model:
        return [[own.share(number, count)] for number in range(count)] + members
    return [[*member, own.share(number, len(members))] for number, member in enumerate(members)]


def _is_fighter(selection: Selection) -> bool:
    return any(part.type == "model" for part in selection.family())


def _add_model(draft: Draft, owners: Sequence[Selection]) -> Table:
    """`owners` are the model's own selection, then those that wrap it."""
    choices = [part for owner in owners for child in owner.selections for part in child.family()]
    parts = [*owners, *choices]
    stat_line = next(
        (profile for part in (*choices, *owners) for profile in part.profiles if profile.is_unit), Profile()
    )
    model = _characteristics(draft, owners, stat_line)
    unit = model["unit"]

    kit = [item for owner in owners for item in items_of(draft, unit, owner)]
    kit += [line for owner in owners for child in owner.selections for line in purchases(draft, unit, child)]
    keywords = ["FLYING"] if _flies(stat_line) else []
    keywords += [name for owner in owners for name in _model_keywords(owner)]
    keywords += [name for choice in choices for name in _granted_keywords(choice)]
    for ability in (abilities := _abilities(parts)):
        known = _meaning(ability.name) <= {*draft.catalogue.abilities} or draft.issued_item(
            unit, ability.name
        )
        unarmed = None if known else _UNARMED.match(ability.rule_text)
        if unarmed:
            given = re.split(", | and ", unarmed["keywords"]) if unarmed["keywords"] else []
            kit.append(
                {"name": ability.name, "type": "melee", "hands": 0, **({"keywords": given} if given else {})}
            )
        if not (unarmed and unarmed[0] == ability.rule_text):
            keywords += [_keyword_for(ability), *printed_keywords(ability) * (not known)]
    if abilities and unit in draft.catalogue.units:
        model["without"] = _unprinted(draft.catalogue.units[unit].keywords, keywords)
    return draft.add(model, keywords, kit)


def _flies(stat_line: Profile) -> bool:
    return bool(re.search("fly|dly", stat_line.values["movement"], re.IGNORECASE))  # one catalogue's misprint


def _meaning(name: str) -> set[str]:
    return {term.key for term in terms_of(name)} or {key_of(name)}


def _unprinted(shipped: list[str], printed: list[str]) -> list[str]:
    """A variant has only its own abilities. Keywords, which are in capitals, are not always printed."""
    meanings = {key for name in printed for key in _meaning(name)}
    return [name for name in shipped if not name.isupper() and not _meaning(name) <= meanings]


def _characteristics(draft: Draft, owners: Sequence[Selection], stat_line: Profile) -> Table:
    own = owners[0]
    stats = draft.characteristics(own.name, stat_line.values)
    # A stat line that was chosen, or that has been given another name, is a variant's.
    chosen = not any(stat_line in owner.profiles for owner in owners)
    spellings = (
        [stat_line.name, own.name] if chosen and stat_line.name.strip() else [own.name, stat_line.name]
    )
    if stats.keys() >= set(PROFILE_KEYS):
        renamed = (
            stat_line.name.strip() and draft.shipped_unit(own.name) and not draft.shipped_unit(stat_line.name)
        )
        unit = stat_line.name if renamed else draft.shipped_unit(*spellings) or own.name
    else:
        unit = draft.unit_or_stand_in(*spellings)
    names = ((owner.custom_name or "").strip() for owner in owners)
    ducats, glory = (sum(owner.cost_in(currency) for owner in owners) for currency in ("ducat", "glory"))
    return {
        "unit": unit,
        "name": next(filter(None, names), ""),
        **price(ducats, glory),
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
    if is_loading(choice):
        return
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
