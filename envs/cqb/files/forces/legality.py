"""What the books forbid. A force that breaks these rules still plays: each gives a warning."""

from collections import Counter
from collections.abc import Iterator, Sequence

from wargym.envs.core.language import say
from wargym.envs.cqb.files.forces.catalogue import Faction, armoury, mercenaries
from wargym.envs.cqb.files.forces.keywords import armour_of, can_use
from wargym.envs.cqb.files.forces.model import Model
from wargym.envs.cqb.files.forces.names import among, translated
from wargym.envs.cqb.files.forces.schema import WEAPON_TYPES, Kit

BAND_DUCATS = 350
ELITE_DUCATS = 90
MOST_ELITES = 6
USUAL_HORDE = range(20, 41)  # the rules ask for about 30


def band_faults(models: Sequence[Model], faction: Faction | None) -> Iterator[str]:
    if (cost := sum(model.cost for model in models)) > BAND_DUCATS:
        yield say(
            "the band costs {cost} ducats, {over} over the limit of {limit}",
            cost=cost,
            over=cost - BAND_DUCATS,
            limit=BAND_DUCATS,
        )
    if glory := sum(model.glory for model in models):
        yield say("the band also costs {glory} Glory Points, which CQB does not give", glory=glory)
    if (elites := sum(among("ELITE", _keywords(model)) for model in models)) > MOST_ELITES:
        yield say("{elites} models are ELITE; a band may have {most}", elites=elites, most=MOST_ELITES)
    if faction:
        yield from _unit_faults(models, faction)
        yield from _limit_faults(models, faction)


def horde_faults(models: Sequence[Model], standard_count: int) -> Iterator[str]:
    if len(models) not in USUAL_HORDE:
        yield say("the Horde has {n} models; the rules ask for about 30", n=len(models))
    if len(models) == standard_count:
        yield say("the Horde has no elites, so a token that rolls a 5 or a 6 is only an echo")
    for model in models[standard_count:]:
        if model.cost < ELITE_DUCATS:
            yield say(
                "{name}: an elite must cost {least} ducats or more, not {cost}",
                name=translated(model.name),
                least=ELITE_DUCATS,
                cost=model.cost,
            )


def model_faults(model: Model, faction: Faction | None) -> Iterator[str]:
    faults = [*_carrying_faults(model), *_hand_faults(model), *_purchase_faults(model)]
    if faction:
        faults += _seller_faults(model, faction)
    return (f"{model.name}: {fault}" for fault in faults)


def _unit_faults(models: Sequence[Model], faction: Faction) -> Iterator[str]:
    counts = Counter(model.unit_name for model in models)
    for name in counts:
        if name not in faction.units and name not in faction.hires:
            yield say(
                "{name} is not among the shipped units of {faction}",
                name=translated(name),
                faction=translated(faction.name),
            )
    if faction.leaders and not any(counts[name] for name in faction.leaders):
        yield say("the band must have a {name}", name=say(" or ").join(faction.leaders))
    for name, unit in (faction.units | mercenaries()).items():
        leads = unit.deputy_of is not None and not counts[unit.deputy_of]
        if (unit.required or leads) and not counts[name]:
            yield say("the band must have a {name}", name=translated(name)) + (
                say(" or a {name}", name=translated(str(unit.deputy_of))) if leads else ""
            )
        if unit.limit is not None and counts[name] > unit.limit + leads:
            yield say(
                "the band has {n} × {name}; the limit is {limit}",
                n=counts[name],
                name=translated(name),
                limit=unit.limit + leads,
            )
        if unit.no_more_than and counts[name] > counts[unit.no_more_than]:
            yield say(
                "the band has more of {name} than of {other}",
                name=translated(name),
                other=translated(unit.no_more_than),
            )


def _limit_faults(models: Sequence[Model], faction: Faction) -> Iterator[str]:
    counts = Counter(item.name for model in models for item in _from_the_armoury(model))
    for name, limit in faction.limits.items():
        if counts[name] > limit:
            yield say(
                "the band has {n} × {name}; the limit is {limit}",
                n=counts[name],
                name=translated(name),
                limit=limit,
            )
    if len(sins := dict.fromkeys(item.sin for model in models for item in model.kit if item.sin)) > 1:
        yield say("a band serves one sin, not {sins}", sins=say(" and ").join(map(str, sins)))
    hired = {model.fireteam for model in models if model.unit_name in faction.hires}
    if (fireteams := len({model.fireteam for model in models} - {0} - hired)) > faction.fireteams:
        yield say(
            "the band has {fireteams} fireteams; {faction} may have {most}",
            fireteams=fireteams,
            faction=translated(faction.name),
            most=faction.fireteams,
        )


def _seller_faults(model: Model, faction: Faction) -> Iterator[str]:
    for item in _from_the_armoury(model):
        buyers = faction.reserved.get(item.name, [])
        if item.name in armoury() and item.name not in faction.sells:
            yield say(
                "{faction} does not sell {item}", faction=translated(faction.name), item=translated(item.name)
            )
        elif buyers and not any(among(buyer, [model.unit_name, *_keywords(model)]) for buyer in buyers):
            yield say(
                "{item} is only for {buyers} models",
                item=translated(item.name),
                buyers=say(" or ").join(buyers),
            )


def _purchase_faults(model: Model) -> Iterator[str]:
    unit = model.unit
    for item in _from_the_armoury(model):
        if item.type in ("upgrade", "power"):
            continue
        if unit.buys is not None and not (item.type in unit.buys or among(item.name, unit.buys)):
            yield say(
                "a {unit} may not buy {item}", unit=translated(model.unit_name), item=translated(item.name)
            )
        if unit.dearest_kit is not None and item.cost > unit.dearest_kit:
            yield say(
                "{item} costs more than the {most} ducats allowed to a {unit}",
                item=translated(item.name),
                most=unit.dearest_kit,
                unit=translated(model.unit_name),
            )
    if (powers := sum(item.type == "power" for item in model.kit)) > unit.powers:
        yield say(
            "a {unit} may have {most} Goetic powers, not {n}",
            unit=translated(model.unit_name),
            most=unit.powers,
            n=powers,
        )
    if unit.must_buy and not any(item.type in unit.must_buy for item in model.kit):
        yield say(
            "a {unit} must have kit of type {types}",
            unit=translated(model.unit_name),
            types=say(" or ").join(unit.must_buy),
        )


def _carrying_faults(model: Model) -> Iterator[str]:
    for kind in ("grenade", "armour", "shield", "headgear"):
        names = [item.name for item in model.issued + _from_the_armoury(model) if item.type == kind]
        if len(names) > 1:
            yield say(
                "only one item of type {kind} is allowed, not {names}",
                kind=kind,
                names=say(" and ").join(names),
            )
    for name, count in Counter(
        item.name for item in model.kit if item.type in ("equipment", "power")
    ).items():
        if count > 1:
            yield say("has {name} more than once", name=translated(name))
    for item in model.kit:
        if item.type in WEAPON_TYPES and not can_use(model, item):
            yield say(
                "cannot use {item}: its profile forbids that kind of attack", item=translated(item.name)
            )
    if _with(model.kit, "Needs a Bayonet Lug") and not _with(model.kit, "Bayonet Lug"):
        yield say("a Bayonet needs a gun that takes one")
    if _with(model.kit, "Bulky") and any(item.name == "Trench Shield" for item in model.kit):
        yield say("Machine Armour does not go with a Trench Shield")
    if (
        len(_with(model.kit, "HEAVY")) > 1
        and not _is_strong(model)
        and not among("NEGATE HEAVY", _keywords(model))
    ):
        yield say("only one HEAVY item is allowed")
    if model.stated_armour not in (None, armour := armour_of(model)):
        yield say(
            "its armour is given as {stated}, but comes to {armour}, which is played",
            stated=model.stated_armour,
            armour=armour,
        )


def _hand_faults(model: Model) -> Iterator[str]:
    shield = any(item.type == "shield" for item in model.kit)
    for kind in ("ranged", "melee"):
        weapons = [item for item in model.kit if item.type == kind]
        hands = sum(item.hands for item in weapons) + len(
            _with([item for item in model.kit if item.type != "shield"], "HELD")
        )
        large = [item for item in weapons if item.hands == 2]
        one_handed = kind == "melee" and _is_strong(model) and _with(large, "CUMBERSOME") != large
        if one_handed or (shield and _with(large, "Shield Combo")):
            hands -= 1
        if hands + shield > model.unit.hands:
            held = (
                say("{kind} weapons and shield", kind=say(kind))
                if shield
                else say("{kind} weapons", kind=say(kind))
            )
            yield say(
                "its {held} take {n} hands; it has {hands}",
                held=held,
                n=hands + shield,
                hands=model.unit.hands,
            )


def _from_the_armoury(model: Model) -> list[Kit]:
    """Without the unit's own options, and what is free and sold nowhere, as teeth are."""
    bought = [item for item in model.bought if item.cost or item.glory or item.name in armoury()]
    return [item for item in bought if not among(item.name, model.unit.options)]


def _with(kit: Sequence[Kit], name: str) -> list[Kit]:
    return [item for item in kit if among(name, item.keywords + item.rules)]


def _keywords(model: Model) -> list[str]:
    return model.unit.keywords + [name for item in model.kit for name in item.keywords + item.rules]


def _is_strong(model: Model) -> bool:
    return among("STRONG", _keywords(model))
