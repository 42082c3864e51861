"""Printed keywords and abilities, turned into the records that the rules read."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import geometric_mean
from typing import NamedTuple

from wargym.envs.core.errors import InputError
from wargym.envs.cqb.files.forces.catalogue import glossary
from wargym.envs.cqb.files.forces.model import Model
from wargym.envs.cqb.files.forces.names import distinct, key_of
from wargym.envs.cqb.files.forces.schema import WEAPON_TYPES, Kit
from wargym.envs.cqb.rules.profile import (
    MAX_ATTACKS,
    MAX_DICE,
    MAX_WEAPONS,
    Ability,
    Keyword,
    Profile,
    Weapon,
)
from wargym.envs.ground.geometry import MILLIMETRES_PER_INCH

LARGEST_BLAST = 12
DUAL_PURPOSE = "DUAL PURPOSE"  # a ranged weapon that also fights, though it is no PISTOL


class Term(NamedTuple):
    """A keyword without its number, and the number: "BLAST 2" is ("blast", 2)."""

    key: str
    number: int | None = None


class Number(NamedTuple):
    """The field that a keyword's number adds to, and that field's limits."""

    field: str
    least: int
    most: int


_KEYWORDS = {Term(key_of(keyword.name)): keyword for keyword in Keyword}
_ABILITIES = {Term(key_of(ability.name)): ability for ability in Ability}
_INJURY_MODIFIER = key_of("INJURY MODIFIER")
_IMPERVIOUS = Term(key_of("IMPERVIOUS"))
_DUAL_PURPOSE = Term(key_of(DUAL_PURPOSE))
_PISTOL = Term(key_of(Keyword.PISTOL.name))
_FIRETEAM = Term(key_of("FIRETEAM"))
_WEAPON_NUMBERS = {
    key_of("DICE"): Number("dice", -MAX_DICE, MAX_DICE),
    key_of("INJURY DICE"): Number("injury_dice", -MAX_DICE, MAX_DICE),
    _INJURY_MODIFIER: Number("injury_modifier", -MAX_DICE, MAX_DICE),
    key_of("BLAST"): Number("blast", 0, LARGEST_BLAST),
    key_of("AUTOMATIC"): Number("automatic", 1, MAX_ATTACKS),
    key_of("CLEAVE"): Number("cleave", 1, MAX_ATTACKS),
}
_MODEL_NUMBERS = {
    key_of("INJURY DICE"): Number("injury_dice", -MAX_DICE, MAX_DICE),
    key_of("DICE TO DASH"): Number("dash_dice", -MAX_DICE, MAX_DICE),
    key_of("REGENERATE"): Number("regenerate", 0, MAX_DICE),
}
_LIGHTENS_ONE = {
    Term(key_of("NEGATE HEAVY ON ONE MELEE WEAPON")): "melee",
    Term(key_of("NEGATE HEAVY ON ONE GRENADE")): "grenade",
}


@dataclass(frozen=True)
class Simulated:
    """A model as the rules see it, and what they do not see."""

    profile: Profile
    weapon_names: list[str]
    left_out: tuple[str, ...]


def terms_of(printed: str) -> list[Term]:
    """What a printed name stands for; nothing, for a mere tag."""
    name = re.sub(r"\s+ACTION$", "", printed, flags=re.IGNORECASE)
    meanings = glossary().get(name)
    return [_term(text) for text in ([name] if meanings is None else meanings)]


def _term(text: str) -> Term:
    text = text.replace("−", "-").replace("–", "-")
    number = re.search(r"([+-] ?)?\d{1,6}", text)
    if not number:
        return Term(key_of(text))
    return Term(key_of(text.replace(number[0], "", 1)), int(number[0].replace(" ", "")))


def protection(kit: Iterable[Kit]) -> int:
    """The injury modifier of the one suit of armour and the one shield that count."""
    return sum(map(_modifier, _worn(kit)))


def _worn(kit: Iterable[Kit]) -> Iterator[Kit]:
    for kind in ("armour", "shield"):
        if items := [item for item in kit if item.type == kind]:
            yield min(items, key=_modifier)


def _modifier(item: Kit) -> int:
    modifier = next((term.number or 0 for term in _terms(item) if term.key == _INJURY_MODIFIER), 0)
    if not -MAX_DICE <= modifier <= 0:
        raise InputError(
            f"the INJURY MODIFIER of {item.name!r} must be from -{MAX_DICE} to 0, not {modifier}"
        )
    return modifier


def _terms(item: Kit) -> list[Term]:
    return [term for name in item.keywords + item.rules for term in terms_of(name)]


def armour_of(model: Model) -> int:
    """Its own armour, its suit and its shield, each counted once.

    A stated total is believed, unless it leaves one of them out or, on a known unit, counts one twice.
    """
    counted = min(model.unit.armour - protection(model.issued), 0) + protection(model.kit)
    if model.stated_armour is None:
        return counted
    known = "armour" in model.unit.model_fields_set and not model.unit.stand_in
    twice = known and model.stated_armour - counted in map(_modifier, _worn(model.kit))
    return counted if twice else min(model.stated_armour, counted)


def diameter_of(model: Model) -> float:
    """In millimetres. An oval base is played as the round one of the same area."""
    return max([geometric_mean(model.unit.base), *(item.base for item in model.kit)])


def radius_of(millimetres: float) -> float:
    """In inches, of a base so many millimetres across."""
    return millimetres / 2 / MILLIMETRES_PER_INCH


def simulate(model: Model) -> Simulated:
    profile = _characteristics(model)
    usable = [item for item in model.kit if can_use(model, item)]
    weapons, too_many = usable[:MAX_WEAPONS], usable[MAX_WEAPONS:]
    profile.weapon_count = len(weapons)

    unspent = [(name, terms_of(name)) for name in _each_once(model.unit.keywords)]
    for slot, item in enumerate(weapons):
        unspent += _spend_on_item(item, _arm(profile.weapons[slot], item, model))
    for item in model.kit:
        if item.type not in WEAPON_TYPES and item not in weapons:
            unspent += _spend_on_item(item, None)
    left_out = [name for name, terms in unspent if not _spend_on_model(terms, profile, weapons)]

    left_out += [f"{item.name} (a model has {MAX_WEAPONS} weapons at most)" for item in too_many]
    if len(set(model.unit.base)) > 1:
        left_out.append("its oval base (played as a round one)")
    return Simulated(profile, [item.name for item in weapons], distinct(left_out))


def _spend_on_item(item: Kit, weapon: Weapon | None) -> Iterator[tuple[str, list[Term]]]:
    """Apply the terms that are the item's own. Each keyword is passed on with the rest, for its bearer."""
    for name in _each_once(item.keywords + item.rules):
        label = name if key_of(name) == key_of(item.name) else f"{name} ({item.name})"
        yield label, [term for term in terms_of(name) if not _apply_to_item(term, item, weapon)]


def _spend_on_model(terms: list[Term], profile: Profile, weapons: list[Kit]) -> bool:
    known = [_apply_to_model(term, profile, weapons) for term in terms]
    return all(known)


def _each_once(names: list[str]) -> list[str]:
    """Without those that are another spelling of one before."""
    return list({tuple(terms_of(name)): name for name in names}.values())


def can_use(model: Model, item: Kit) -> bool:
    """Whether the item is a weapon, of a kind of attack that the model may make."""
    return _shoots(model, item) or _fights(model, item)


def _shoots(model: Model, item: Kit) -> bool:
    return item.type in ("ranged", "grenade") and model.unit.ranged is not None


def _fights(model: Model, item: Kit) -> bool:
    improvised = item.type == "equipment" and item.hands > 0
    sidearm = _PISTOL in _terms(item) or _DUAL_PURPOSE in _terms(item)
    return (item.type == "melee" or improvised or sidearm) and model.unit.melee is not None


def _characteristics(model: Model) -> Profile:
    profile = Profile.blank()
    unit = model.unit
    profile.movement = unit.movement
    profile.radius = radius_of(diameter_of(model))
    profile.ranged = unit.ranged or 0
    profile.melee = unit.melee or 0
    profile.armour = armour_of(model)
    profile.impervious = protection([item for item in _worn(model.kit) if _IMPERVIOUS in _terms(item)])
    profile.shield = any(item.type == "shield" for item in model.kit)
    profile.fireteam = model.fireteam
    return profile


def _arm(weapon: Weapon, item: Kit, model: Model) -> Weapon:
    weapon.range = item.range if _shoots(model, item) else 0
    weapon.melee = _fights(model, item)
    weapon.hands = item.hands
    weapon.has[Keyword.CUMBERSOME] = item.type == "equipment"  # a shovel is swung in place of all else
    return weapon


def _apply_to_item(term: Term, item: Kit, weapon: Weapon | None) -> bool:
    """Whether the term belongs to the item, and not to its bearer."""
    if item.type in ("armour", "shield"):
        return term == _IMPERVIOUS or (term.key == _INJURY_MODIFIER and term.number is not None)
    if weapon is None:
        return False
    if term in _KEYWORDS:
        weapon.has[_KEYWORDS[term]] = True
        return True
    return term == _DUAL_PURPOSE or _add(term, weapon, _WEAPON_NUMBERS)


def _apply_to_model(term: Term, profile: Profile, weapons: list[Kit]) -> bool:
    """Whether the rules know the term."""
    if term in _ABILITIES:
        profile.has[_ABILITIES[term]] = True
        return True
    if term in _LIGHTENS_ONE:
        for weapon, item in zip(profile.weapons, weapons, strict=False):
            if item.type == _LIGHTENS_ONE[term] and weapon.has[Keyword.HEAVY]:
                weapon.has[Keyword.HEAVY] = False
                break
        return True
    if term == _FIRETEAM:
        return profile.fireteam > 0
    return _add(term, profile, _MODEL_NUMBERS)


def _add(term: Term, record: Weapon | Profile, numbers: dict[str, Number]) -> bool:
    if term.number is None or term.key not in numbers:
        return False
    field, least, most = numbers[term.key]
    total = int(getattr(record, field)) + term.number
    if not least <= total <= most:
        raise InputError(f"{field.replace('_', ' ').upper()} must be from {least} to {most}, not {total}")
    setattr(record, field, total)
    return True
