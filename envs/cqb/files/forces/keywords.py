"""Printed keywords and abilities, turned into the records that the rules read."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from statistics import geometric_mean
from typing import NamedTuple

from wargym.envs.core.errors import fault
from wargym.envs.core.language import say
from wargym.envs.cqb.files.forces.catalogue import glossary
from wargym.envs.cqb.files.forces.model import Model
from wargym.envs.cqb.files.forces.names import among, distinct, key_of
from wargym.envs.cqb.files.forces.parts import Part, Parts
from wargym.envs.cqb.files.forces.schema import WEAPON_TYPES, Kit
from wargym.envs.cqb.rules.clauses import ANY_SLOT, Trigger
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
_AMMUNITION = re.compile(r"ammunition\s*\((.+)\)", re.IGNORECASE)
_OF_A_WEAPON = (Trigger.ROLLS, Trigger.INJURES, Trigger.HITS)
_WEAPON_NUMBERS = {
    key_of("DICE"): Number("dice", -MAX_DICE, MAX_DICE),
    key_of("INJURY DICE"): Number("injury_dice", -MAX_DICE, MAX_DICE),
    _INJURY_MODIFIER: Number("injury_modifier", -MAX_DICE, MAX_DICE),
    key_of("BLAST"): Number("blast", 0, LARGEST_BLAST),
    key_of("AUTOMATIC"): Number("automatic", 1, MAX_ATTACKS),
    key_of("GOETIC"): Number("cost", 0, MAX_DICE),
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


class Held(NamedTuple):
    """An ability that is written as data. A number after its name multiplies its amounts."""

    name: str
    parts: Parts
    number: int


@dataclass(frozen=True)
class Simulated:
    """A model as the rules see it, and what they do not see."""

    profile: Profile
    weapon_names: list[str]
    left_out: tuple[str, ...]
    abilities: dict[Held, list[int]] = field(default_factory=dict)  # for each part, the slots that it is for
    traits: frozenset[str] = frozenset()  # the keys of its unit, keywords and kit, which conditions ask for
    base: float = 0  # millimetres, the long way


@lru_cache(maxsize=4096)
def terms_of(printed: str) -> list[Term]:
    """What a printed name stands for; nothing, for a mere tag."""
    name = re.sub(r"\s+ACTION$", "", printed, flags=re.IGNORECASE)
    meanings = glossary().get(name)
    return [_term(text) for text in ([name] if meanings is None else meanings)]


def _term(text: str) -> Term:
    text = (
        re.sub(r"^(ignore|negate)s\b", r"\1", text, flags=re.IGNORECASE).replace("−", "-").replace("–", "-")
    )
    number = re.search(r"([+-] ?)?\d{1,6}", text)
    if not number:
        return Term(key_of(text))
    return Term(key_of(text.replace(number[0], "", 1)), int(number[0].replace(" ", "")))


def _meaning(name: str, model: Model, depth: int = 2) -> list[Term]:
    """As `terms_of`, with the model's own abilities and the keywords that they give it."""
    terms = [Term(key_of(name))] if key_of(name) in model.abilities else terms_of(name)
    parts = [part for term in terms if term.key in model.abilities for part in model.abilities[term.key][1]]
    gained = [name for part in parts if not part.weapon and depth for name in part.gains]
    return terms + list(dict.fromkeys(term for name in gained for term in _meaning(name, model, depth - 1)))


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
        raise fault(
            "the INJURY MODIFIER of {name!r} must be from -{most} to 0, not {modifier}",
            name=item.name,
            most=MAX_DICE,
            modifier=modifier,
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
    profile, held = _characteristics(model), _abilities_of(model)
    kit, unloaded = _loaded(_with_attacks(model, held))
    kit = [_altered(item, held) if can_use(model, item) else item for item in kit]
    usable = [item for item in kit if can_use(model, item)]
    weapons, too_many = usable[:MAX_WEAPONS], usable[MAX_WEAPONS:]
    profile.weapon_count = len(weapons)

    lost = [name for ability in held for part in ability.parts if not part.weapon for name in part.loses]
    unspent = [
        (name, _meaning(name, model)) for name in _each_once(model.unit.keywords) if not among(name, lost)
    ]
    for slot, item in enumerate(weapons):
        unspent += _spend_on_item(item, _arm(profile.weapons[slot], item, model), model)
    for item in kit:
        if item.type not in WEAPON_TYPES and item not in weapons:
            unspent += _spend_on_item(item, None, model)
    # An export also names a keyword without its number, to explain it.
    headings = {Term(term.key) for _, terms in unspent for term in terms if term.number}
    left_out = []
    for name, terms in unspent:
        unknown = [term for term in terms if not _apply_to_model(term, profile, weapons)]
        if any(term.key not in model.abilities and term not in headings for term in unknown):
            left_out.append(name)

    left_out += [say("{name} (no gun takes it)", name=name) for name in unloaded]
    left_out += [
        say("{name} (a model has {most} weapons at most)", name=item.name, most=MAX_WEAPONS)
        for item in too_many
    ]
    if len(set(model.unit.base)) > 1:
        left_out.append(say("its oval base (played as a round one)"))
    names = [model.unit_name, *model.unit.aka, *(item.name for item in kit), *(name for name, _ in unspent)]
    traits = {*map(key_of, names), *(term.key for _, terms in unspent for term in terms)}
    slots = {
        ability: [_slots_for(part, ability, bearers, weapons) for part in ability.parts]
        for ability, bearers in held.items()
    }
    base = max(diameter_of(model), *model.unit.base)
    return Simulated(
        profile, [item.name for item in weapons], distinct(left_out), slots, frozenset(traits), round(base)
    )


def _abilities_of(model: Model) -> dict[Held, list[str]]:
    """Those that are written as data, each with the weapons whose rule it is."""
    named = [(name, "") for name in model.unit.keywords]
    for item in model.kit:
        if can_use(model, item) or item.type not in WEAPON_TYPES:
            named += [
                (name, item.name if item.type in WEAPON_TYPES else "") for name in item.keywords + item.rules
            ]
    held: dict[Held, list[str]] = {}
    for name, weapon in named:
        for key, number in _meaning(name, model):
            if key in model.abilities:
                if not 0 < (number or 1) <= MAX_DICE:
                    raise fault("the number of {name!r} must be from 1 to {most}", name=name, most=MAX_DICE)
                held.setdefault(Held(*model.abilities[key], number or 1), []).extend(filter(None, [weapon]))
    return held


def _with_attacks(model: Model, held: Iterable[Held]) -> list[Kit]:
    """Its kit, after the attacks that its abilities give it."""
    attacks = []
    for ability in held:
        for part in ability.parts:
            name = part.name or ability.name
            if part.attack is not None and not among(name, (item.name for item in model.kit)):
                inches = part.range if "range" in part.model_fields_set else 0
                attacks.append(
                    Kit(
                        name=name, type="ranged" if inches else "melee", range=inches, keywords=[*part.attack]
                    )
                )
    return attacks + model.kit


def _loaded(kit: list[Kit]) -> tuple[list[Kit], list[str]]:
    """Each AMMUNITION goes into the first gun that takes it, or that names it. The rest is returned."""
    kit, unloaded = list(kit), []
    guns = [place for place, item in enumerate(kit) if item.type == "ranged"]
    for place, item in enumerate(kit):
        for match in filter(None, map(_AMMUNITION.fullmatch, item.keywords)):
            kit[place] = item.model_copy(
                update={"keywords": [name for name in item.keywords if name != match[0]]}
            )
            takers = [gun for gun in guns if among("Loaded", kit[gun].rules) or _takes(kit[gun], item)]
            if not takers:
                unloaded.append(item.name)
                continue
            guns.remove(gun := max(takers, key=lambda gun: among("Loaded", kit[gun].rules)))
            keywords = list(kit[gun].keywords)
            if among("Loaded", kit[gun].rules) and among(match[1], keywords):  # the export has put it in
                keywords.remove(next(name for name in keywords if among(name, [match[1]])))
            kit[gun] = kit[gun].model_copy(update={"keywords": _joined(keywords, [match[1]])})
    return kit, unloaded


def _takes(gun: Kit, ammunition: Kit) -> bool:
    if among("Alchemical", ammunition.rules):
        return among("Alchemical", gun.rules)
    return {term.key for term in _terms(gun)}.isdisjoint(("blast", "fire", key_of("gas"), "shrapnel"))


def _joined(keywords: list[str], more: Iterable[str]) -> list[str]:
    """A bonus adds to one of the same kind, where a keyword that is printed twice counts once."""
    keywords = list(keywords)
    for name in more:
        term = _term(name)
        twins = [old for old in keywords if _term(old).key == term.key and _term(old).number and term.number]
        if twins:
            keywords.remove(twins[0])
            bonus = (_term(twins[0]).number or 0) * (name.lstrip()[0] in "+-")
            name = f"{(term.number or 0) + bonus:+} {term.key}"
        keywords.append(name)
    return keywords


def _is_for(part: Part, weapon: Kit) -> bool:
    return among("all", part.weapon) or any(among(name, part.weapon) for name in (weapon.type, weapon.name))


def _altered(weapon: Kit, held: Iterable[Held]) -> Kit:
    for part in (part for ability in held for part in ability.parts if _is_for(part, weapon)):
        kept = [name for name in weapon.keywords if not among(name, part.loses)]
        weapon = weapon.model_copy(update={"keywords": _joined(kept, part.gains)})
    return weapon


def _slots_for(part: Part, ability: Held, bearers: list[str], weapons: list[Kit]) -> int:
    """A weapon's rule is for that weapon's attacks, and so is that of an ability that gives an attack."""
    bearers = bearers + [own.name or ability.name for own in ability.parts if own.attack is not None]
    if not (part.weapon or (bearers and part.when in _OF_A_WEAPON)):
        return ANY_SLOT
    wanted = [_is_for(part, item) if part.weapon else among(item.name, bearers) for item in weapons]
    return sum(fits << slot for slot, fits in enumerate(wanted))


def _spend_on_item(item: Kit, weapon: Weapon | None, model: Model) -> Iterator[tuple[str, list[Term]]]:
    """Apply the terms that are the item's own. Each keyword is passed on with the rest, for its bearer."""
    for name in _each_once(item.keywords + item.rules):
        label = name if key_of(name) == key_of(item.name) else f"{name} ({item.name})"
        yield label, [term for term in _meaning(name, model) if not _apply_to_item(term, item, weapon)]


def _each_once(names: list[str]) -> list[str]:
    """Without those that are another spelling of one before."""
    return list({tuple(terms_of(name)) or name: name for name in names}.values())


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
    name, least, most = numbers[term.key]
    total = int(getattr(record, name)) + term.number
    if not least <= total <= most:
        raise fault(
            "{keyword} must be from {least} to {most}, not {total}",
            keyword=name.replace("_", " ").upper(),
            least=least,
            most=most,
            total=total,
        )
    setattr(record, name, total)
    return True
