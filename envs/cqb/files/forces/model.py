"""A file's entry, looked up in the catalogue: one model with its characteristics, kit and price."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from wargym.envs.core.errors import InputError, fault, nearest
from wargym.envs.core.language import say
from wargym.envs.cqb.files.forces.catalogue import Catalogue, laid_over
from wargym.envs.cqb.files.forces.names import among, distinct, key_of
from wargym.envs.cqb.files.forces.parts import Parts
from wargym.envs.cqb.files.forces.schema import Entry, Kit, Unit

PROFILE_KEYS = ("movement", "ranged", "melee", "base")


@dataclass(frozen=True)
class Model:
    name: str
    unit_name: str
    unit: Unit  # with the entry's own characteristics and keywords
    issued: list[Kit]  # what the unit comes with
    bought: list[Kit]
    stated_armour: int | None  # the total that the entry gives, if it does
    fireteam: int
    abilities: Mapping[str, tuple[str, Parts]] = field(default_factory=dict, repr=False)  # all, by key

    @property
    def kit(self) -> list[Kit]:
        return self.issued + self.bought

    @property
    def cost(self) -> int:
        return self.unit.cost + sum(item.cost for item in self.bought)

    @property
    def glory(self) -> int:
        return self.unit.glory + sum(item.glory for item in self.bought)


def recruit(entry: Entry, catalogue: Catalogue) -> Model:
    unit_name = catalogue.unit_name(entry.unit) or entry.unit
    unit = _unit_of(entry, catalogue.units.get(unit_name), catalogue)
    issued = catalogue.issued(unit)
    bought = []
    for wanted in entry.kit:
        # Lists often name the kit that a unit comes with. It is there once, and paid for once.
        known = catalogue.item(wanted.name)
        places = {key_of(name): place for place, item in enumerate(issued) for name in (item.name, *item.aka)}
        if (place := places.get(key_of(known.name if known else wanted.name))) is not None:
            issued[place] = laid_over(issued[place], wanted)
            paid = {"cost": unit.cost + wanted.cost, "glory": unit.glory + wanted.glory}
            unit = unit.model_copy(update=paid)
        else:
            bought.append(_buy(wanted, unit, catalogue))
    for item in issued + bought:
        _check_range(item)
    return Model(
        entry.name or unit_name,
        unit_name,
        unit,
        issued,
        bought,
        entry.armour,
        entry.fireteam,
        catalogue.abilities,
    )


def _unit_of(entry: Entry, known: Unit | None, catalogue: Catalogue) -> Unit:
    given = {key: getattr(entry, key) for key in entry.model_fields_set & {*PROFILE_KEYS, "cost", "glory"}}
    if known:
        kept = [name for name in known.keywords if not among(name, entry.without)]
        return known.model_copy(update={**given, "keywords": list(distinct(kept + entry.keywords))})
    if missing := [key for key in PROFILE_KEYS if key not in given]:
        advice = say("give the model its {keys}", keys=", ".join(missing))
        raise InputError(_not_found("unit", entry.unit, list(catalogue.units), advice))
    return Unit.model_construct(**given, keywords=entry.keywords)


def _buy(wanted: Kit, unit: Unit, catalogue: Catalogue) -> Kit:
    known = catalogue.item(wanted.name)
    if known is None and "type" not in wanted.model_fields_set:
        advice = say(
            'describe it in a [kit."{name}"] table, with its type, keywords and cost', name=wanted.name
        )
        raise InputError(_not_found("kit", wanted.name, list(catalogue.kit), advice))
    item = known or wanted
    price = next((cost for name, cost in unit.options.items() if among(name, [item.name])), item.cost)
    return laid_over(item.model_copy(update={"cost": price}), wanted)


def _check_range(item: Kit) -> None:
    if item.type in ("ranged", "grenade") and not item.range:
        raise fault("{name!r} is thrown or shot, so it needs a range", name=item.name)
    if item.type not in ("ranged", "grenade") and item.range:
        raise fault(
            "{name!r} has a range, so its type must be ranged or grenade, not {sort}",
            name=item.name,
            sort=item.type,
        )


def _not_found(kind: str, name: str, known: list[str], advice: str) -> str:
    guess = nearest(name, known)
    hint = say("; did you mean {guess!r}?", guess=guess) if guess else "."
    return say(
        "unknown {kind} {name!r}{hint} If it is not shipped, {advice}.",
        kind=kind,
        name=name,
        hint=hint,
        advice=advice,
    )
