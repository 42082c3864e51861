"""What the books forbid. A force that breaks these rules still plays: each gives a warning."""

from collections import Counter
from collections.abc import Iterator, Sequence

from wargym.envs.cqb.forces.catalogue import Faction, armoury
from wargym.envs.cqb.forces.keywords import armour_of, can_use
from wargym.envs.cqb.forces.model import Model
from wargym.envs.cqb.forces.names import among
from wargym.envs.cqb.forces.schema import WEAPON_TYPES, Kit

BAND_DUCATS = 350
ELITE_DUCATS = 90
MOST_ELITES = 6
USUAL_HORDE = range(20, 41)  # the rules ask for about 30


def band_faults(models: Sequence[Model], faction: Faction | None) -> Iterator[str]:
    if (cost := sum(model.cost for model in models)) > BAND_DUCATS:
        yield f"the band costs {cost} ducats, {cost - BAND_DUCATS} over the limit of {BAND_DUCATS}"
    if glory := sum(model.glory for model in models):
        yield f"the band also costs {glory} Glory Points, which CQB does not give"
    if (elites := sum(among("ELITE", _keywords(model)) for model in models)) > MOST_ELITES:
        yield f"{elites} models are ELITE; a band may have {MOST_ELITES}"
    if faction:
        yield from _unit_faults(models, faction)
        yield from _limit_faults(models, faction)


def horde_faults(models: Sequence[Model], standard_count: int) -> Iterator[str]:
    if len(models) not in USUAL_HORDE:
        yield f"the Horde has {len(models)} models; the rules ask for about 30"
    if len(models) == standard_count:
        yield "the Horde has no elites, so a token that rolls a 5 or a 6 is only an echo"
    for model in models[standard_count:]:
        if model.cost < ELITE_DUCATS:
            yield f"{model.name}: an elite must cost {ELITE_DUCATS} ducats or more, not {model.cost}"


def model_faults(model: Model, faction: Faction | None) -> Iterator[str]:
    faults = [*_carrying_faults(model), *_hand_faults(model), *_purchase_faults(model)]
    if faction:
        faults += _seller_faults(model, faction)
    return (f"{model.name}: {fault}" for fault in faults)


def _unit_faults(models: Sequence[Model], faction: Faction) -> Iterator[str]:
    counts = Counter(model.unit_name for model in models)
    for name in counts:
        if name not in faction.units:
            yield f"{name} is not among the shipped units of {faction.name}"
    for name, unit in faction.units.items():
        leads = unit.deputy_of is not None and not counts[unit.deputy_of]
        if (unit.required or leads) and not counts[name]:
            yield f"the band must have a {name}" + (f" or a {unit.deputy_of}" if leads else "")
        if unit.limit is not None and counts[name] > unit.limit + leads:
            yield f"the band has {counts[name]} × {name}; the limit is {unit.limit + leads}"
        if unit.no_more_than and counts[name] > counts[unit.no_more_than]:
            yield f"the band has more of {name} than of {unit.no_more_than}"


def _limit_faults(models: Sequence[Model], faction: Faction) -> Iterator[str]:
    counts = Counter(item.name for model in models for item in _from_the_armoury(model))
    for name, limit in faction.limits.items():
        if counts[name] > limit:
            yield f"the band has {counts[name]} × {name}; the limit is {limit}"
    if (fireteams := len({model.fireteam for model in models} - {0})) > faction.fireteams:
        yield f"the band has {fireteams} fireteams; {faction.name} may have {faction.fireteams}"


def _seller_faults(model: Model, faction: Faction) -> Iterator[str]:
    for item in _from_the_armoury(model):
        buyers = faction.reserved.get(item.name, [])
        if item.name in armoury() and item.name not in faction.sells:
            yield f"{faction.name} does not sell {item.name}"
        elif buyers and not any(among(buyer, [model.unit_name, *_keywords(model)]) for buyer in buyers):
            yield f"{item.name} is only for {' or '.join(buyers)} models"


def _purchase_faults(model: Model) -> Iterator[str]:
    unit = model.unit
    for item in _from_the_armoury(model):
        if item.type == "upgrade":
            continue
        if unit.buys is not None and not (item.type in unit.buys or among(item.name, unit.buys)):
            yield f"a {model.unit_name} may not buy {item.name}"
        if unit.dearest_kit is not None and item.cost > unit.dearest_kit:
            yield f"{item.name} costs more than the {unit.dearest_kit} ducats allowed to a {model.unit_name}"
    if unit.must_buy and not any(item.type in unit.must_buy for item in model.kit):
        yield f"a {model.unit_name} must have kit of type {' or '.join(unit.must_buy)}"


def _carrying_faults(model: Model) -> Iterator[str]:
    for kind in ("grenade", "armour", "shield", "headgear"):
        names = [item.name for item in model.issued + _from_the_armoury(model) if item.type == kind]
        if len(names) > 1:
            yield f"only one item of type {kind} is allowed, not {' and '.join(names)}"
    for name, count in Counter(item.name for item in model.kit if item.type == "equipment").items():
        if count > 1:
            yield f"has {name} more than once"
    for item in model.kit:
        if item.type in WEAPON_TYPES and not can_use(model, item):
            yield f"cannot use {item.name}: its profile forbids that kind of attack"
    if _with(model.kit, "Needs a Bayonet Lug") and not _with(model.kit, "Bayonet Lug"):
        yield "a Bayonet needs a gun that takes one"
    if _with(model.kit, "Bulky") and any(item.name == "Trench Shield" for item in model.kit):
        yield "Machine Armour does not go with a Trench Shield"
    if (
        len(_with(model.kit, "HEAVY")) > 1
        and not _is_strong(model)
        and not among("NEGATE HEAVY", _keywords(model))
    ):
        yield "only one HEAVY item is allowed"
    if model.stated_armour not in (None, armour := armour_of(model)):
        yield f"its armour is given as {model.stated_armour}, but comes to {armour}, which is played"


def _hand_faults(model: Model) -> Iterator[str]:
    shield = any(item.type == "shield" for item in model.kit)
    for kind in ("ranged", "melee"):
        weapons = [item for item in model.kit if item.type == kind]
        hands = sum(item.hands for item in weapons)
        large = [item for item in weapons if item.hands == 2]
        one_handed = kind == "melee" and _is_strong(model) and _with(large, "CUMBERSOME") != large
        if one_handed or (shield and _with(large, "Shield Combo")):
            hands -= 1
        if hands + shield > model.unit.hands:
            held = f"{kind} weapons and shield" if shield else f"{kind} weapons"
            yield f"its {held} take {hands + shield} hands; it has {model.unit.hands}"


def _from_the_armoury(model: Model) -> list[Kit]:
    return [item for item in model.bought if not among(item.name, model.unit.options)]


def _with(kit: Sequence[Kit], name: str) -> list[Kit]:
    return [item for item in kit if among(name, item.keywords + item.rules)]


def _keywords(model: Model) -> list[str]:
    return model.unit.keywords + [name for item in model.kit for name in item.keywords + item.rules]


def _is_strong(model: Model) -> bool:
    return among("STRONG", _keywords(model))
