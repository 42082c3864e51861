"""Armies drawn at random: the shipped armies' units, mixed, varied and bought from the price list."""

from functools import cache
from typing import Any

import numpy as np

from wargym.envs.core.config import shipped_names
from wargym.envs.core.errors import fault
from wargym.envs.squad.files.army import Army, Profile, Unit, Values, load_army
from wargym.envs.squad.state import MAX_ARMY

_NAMES = ("Corsairs", "Exiles", "Irregulars", "Lancers", "Outriders", "Partisans", "Rangers", "Zealots")
_DRAFTS = 12  # of which the dearest that fits is kept
_CHANGES = 3  # to each profile
_FEWEST = 2  # models in a squad

Draft = list[dict[str, int]]  # each unit's models, the commander's last


@cache
def _patterns() -> tuple[dict[str, Profile], list[list[str]], list[str]]:
    """The shipped profiles; each squad's models, its leader first; and those fielded alone."""
    armies = [load_army(name) for name in shipped_names("squad/armies")]
    units = [unit.models for army in armies for unit in army.units]
    rosters = [[name for name, count in unit.items() for _ in range(count)] for unit in units]
    profiles = {name: profile for army in armies for name, profile in army.profiles.items()}
    return (
        profiles,
        [names for names in rosters if len(names) > 1],
        [names[0] for names in rosters if len(names) == 1],
    )


def random_army(random: np.random.Generator, points: int) -> Army:
    """A commander and one to three squads, as near to the points as a few drafts come."""
    profiles = {name: _varied(random, profile) for name, profile in _patterns()[0].items()}
    prices = {name: profile.points for name, profile in profiles.items()}
    drafts = [_draft(random, prices, points) for _ in range(_DRAFTS)]
    draft = max(drafts, key=lambda draft: _price(draft, prices) * (_price(draft, prices) <= points))
    if _price(draft, prices) > points:
        raise fault("points: {points} do not buy a random army's commander", points=points)
    return Army(
        name=_NAMES[random.integers(len(_NAMES))],
        profiles={name: profiles[name] for unit in draft for name in unit},
        units=tuple(Unit(name=f"Unit {number}", models=unit) for number, unit in enumerate(draft, 1)),
    )


def _price(draft: Draft, prices: dict[str, int]) -> int:
    return sum(prices[name] * count for unit in draft for name, count in unit.items())


def _draft(random: np.random.Generator, prices: dict[str, int], points: int) -> Draft:
    """The squads take a model each in turn, as their patterns list them, while the points last."""
    _, squads, commanders = _patterns()
    commander = commanders[random.integers(len(commanders))]
    patterns = [squads[index] for index in random.integers(len(squads), size=random.integers(2, 4))]
    units: Draft = [{} for _ in patterns]
    points -= prices[commander]
    for recruit in range(MAX_ARMY - 1):
        place, unit = divmod(recruit, len(units))
        name = patterns[unit][place if place < len(patterns[unit]) else 1]
        if prices[name] <= points:
            units[unit][name], points = units[unit].get(name, 0) + 1, points - prices[name]
    return [*(unit for unit in units if sum(unit.values()) >= _FEWEST), {commander: 1}]


def _varied(random: np.random.Generator, profile: Profile) -> Profile:
    """A few characteristics go a step up or down, and the weapon's range by up to 6 inches."""
    changes: dict[str, Any] = {}
    for field in random.choice(
        ("shoot", "melee", "activation", "armour", "threat", "morale", "move"), _CHANGES
    ):
        value, step = getattr(profile, field), int(random.choice((-1, 1)))
        if isinstance(value, Values):
            changes[str(field)] = Values(value.attack + step, value.defence + step)
        else:
            changes[str(field)] = max(value + step, 0)
    if profile.weapon:
        reach = max(profile.weapon.range + 3 * int(random.integers(-2, 3)), 9)
        changes["weapon"] = profile.weapon.model_copy(update={"range": reach})
    return profile.model_copy(update=changes | {"cost": None})
