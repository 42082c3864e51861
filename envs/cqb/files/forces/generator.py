"""Random legal bands and Hordes. Seeds go through the factions and the styles in turn."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from random import Random
from statistics import geometric_mean
from typing import Any

from wargym.envs.cqb.files.forces import legality
from wargym.envs.cqb.files.forces.catalogue import Catalogue, Faction, factions
from wargym.envs.cqb.files.forces.keywords import armour_of, can_use, simulate
from wargym.envs.cqb.files.forces.model import Model, recruit
from wargym.envs.cqb.files.forces.names import among
from wargym.envs.cqb.files.forces.schema import Entry

Table = dict[str, Any]

LARGEST_BAND = 14  # so that any four fit in one game
STANDARD_MODELS, ELITE_MODELS = 20, 10
_TRIES = 3  # at each kind of item

# How much each style likes a unit, and the chance that a model shops for each kind of item.
_STYLES: dict[str, tuple[Callable[[Model], float], dict[str, float]]] = {
    "Patrol": (lambda _: 1, {"ranged": 0.7, "melee": 0.8, "grenade": 0.3, "armour": 0.3, "other": 0.5}),
    "Runners": (lambda model: 5**model.unit.movement, {"melee": 0.8, "ranged": 0.3, "other": 0.2}),
    "Ironclads": (
        lambda model: 3 ** -armour_of(model),
        {"armour": 1, "shield": 0.7, "melee": 1, "ranged": 0.5},
    ),
    "Swarm": (lambda model: model.cost**-8.0, {}),
    "Gunners": (
        lambda model: 1 if model.unit.ranged is not None else 1e-6,
        {"ranged": 1, "grenade": 0.6, "other": 0.3},
    ),
}


def seed_in(source: object) -> int | None:
    match = re.fullmatch(r"generated-(\d{1,18})", source) if isinstance(source, str) else None
    return int(match[1]) if match else None


class _Recruiter:
    def __init__(self, seed: int) -> None:
        turn, number = divmod(seed, len(factions()))
        self.faction, self.style = factions()[number], list(_STYLES)[turn % len(_STYLES)]
        self.heading = {"name": f"{self.faction.aka[0]} {self.style} {seed}", "faction": self.faction.name}
        self.dice, (self.liking, self.chances) = Random(seed), _STYLES[self.style]
        self.catalogue, self.units, self.wares = _stock(number)

    def model(self, entry: Table) -> Model:
        return recruit(Entry.model_validate(entry), self.catalogue)

    def in_order_of_liking(self, names: list[str]) -> Iterator[str]:
        names = list(names)
        while names:
            weights = [self.liking(self.model(self.units[name])) for name in names]
            yield names.pop(self.dice.choices(range(len(names)), weights)[0])

    def equipped(self, name: str, fits: Callable[[Model], bool], least: int = 0) -> Table | None:
        """A legal model with a weapon, which `fits` and costs `least` or more; if one is found."""
        entry, unit = self.units[name], self.catalogue.units[name]
        kind: str
        for kind in unit.must_buy[-1:]:
            entry = self._with_one(entry, kind, fits)
        for kind, chance in self.chances.items():
            if self.dice.random() < chance:
                entry = self._with_one(entry, kind, fits)
        for kind in ("melee", "ranged"):
            if not simulate(self.model(entry)).weapon_names:
                entry = self._with_one(entry, kind, fits)
        for kind in [*self.wares] * 2:
            if self.model(entry).cost < least:
                entry = self._with_one(entry, kind, fits)
        model = self.model(entry)
        armed = bool(simulate(model).weapon_names)
        armoured = self.style != "Ironclads" or armour_of(model) < 0
        return entry if armed and armoured and model.cost >= least and self._allows(model, fits) else None

    def _with_one(self, entry: Table, kind: str, fits: Callable[[Model], bool]) -> Table:
        wares = self.wares[kind] + [*self.catalogue.units[entry["unit"]].options] * (kind == "other")
        wares = [name for name in wares if name not in entry["kit"]]
        cheapest = sorted(wares, key=lambda name: self.catalogue.kit[name].cost)
        tried = self.dice.sample(wares, min(_TRIES, len(wares))) * (self.style != "Swarm")
        for name in tried + cheapest[: 0 if kind == "other" else _TRIES]:
            model = self.model(richer := {**entry, "kit": [*entry["kit"], name]})
            useful = kind not in ("ranged", "melee", "grenade") or can_use(model, self.catalogue.kit[name])
            if useful and len(model.bought) == len(richer["kit"]) and self._allows(model, fits):
                return richer
        return entry

    def _allows(self, model: Model, fits: Callable[[Model], bool]) -> bool:
        legal = not any(legality.model_faults(model, self.faction)) and fits(model)
        return legal and not (model.glory or simulate(model).left_out)


@cache
def _stock(number: int) -> tuple[Catalogue, dict[str, Table], dict[str, list[str]]]:
    """A faction's bare units and its wares by kind. A unit that is not all simulated is left out."""
    faction = factions()[number]
    catalogue, units = Catalogue(faction=faction), {}
    for name, unit in faction.units.items():
        entry = {"unit": name, "kit": []} | (
            {"base": round(geometric_mean(unit.base))} if unit.base[1:] else {}
        )
        if unit.limit != 0 and not simulate(recruit(Entry.model_validate(entry), catalogue)).left_out:
            units[name] = entry
    wares: dict[str, list[str]] = {
        kind: [] for kind in ("armour", "ranged", "melee", "shield", "grenade", "other")
    }
    for name in faction.sells:
        wares.get(catalogue.kit[name].type, wares["other"]).append(name)
    return catalogue, units, wares


def generate_band(seed: int) -> Table:
    recruiter = _Recruiter(seed)
    faction, entries, models = recruiter.faction, list[Table](), list[Model]()

    def fits(model: Model) -> bool:
        return not any(legality.band_faults([*models, model], faction))

    while len(entries) < LARGEST_BAND:
        names = recruiter.in_order_of_liking([*recruiter.units] if entries else _leaders(faction))
        if not (entry := next(filter(None, (recruiter.equipped(name, fits) for name in names)), None)):
            break
        entries.append(entry)
        models.append(recruiter.model(entry))
    return recruiter.heading | {"models": _counted(entries)}


def _leaders(faction: Faction) -> list[str]:
    return faction.leaders or [
        name for name, unit in faction.units.items() if unit.deputy_of or among("LEADER", unit.keywords)
    ]


def generate_horde(seed: int) -> Table:
    recruiter = _Recruiter(seed)
    units = {name: recruiter.catalogue.units[name] for name in recruiter.units}
    troops = [name for name, unit in units.items() if unit.cost <= 60 and not among("ELITE", unit.keywords)]
    elites = [name for name, unit in units.items() if unit.cost >= 50]

    def draw(names: list[str], least: int, most: int) -> Table:
        while True:
            for name in recruiter.in_order_of_liking(names):
                if entry := recruiter.equipped(name, lambda model: model.cost <= most, least):
                    return entry
            recruiter.style = "Patrol"  # the style asks for what these units cannot have

    chosen = [draw(elites, legality.ELITE_DUCATS, 250) for _ in range(ELITE_MODELS // 2)]
    standard = draw(troops, 0, legality.ELITE_DUCATS - 1) | {"count": STANDARD_MODELS}
    return recruiter.heading | {"standard": standard, "elites": _counted(chosen * 2)}


def _counted(entries: list[Table]) -> list[Table]:
    alike = {repr(entry): entry for entry in entries}
    return [entry | {"count": entries.count(entry)} for entry in alike.values()]
