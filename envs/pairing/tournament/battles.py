"""Scoring one battle of each scenario. Every function returns our score; theirs is the rest of 20."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from wargym.envs.core.errors import InputError

Side = Literal["us", "them"]
Turns = Sequence[Sequence[int]]  # for each turn, the numbers of some objectives, pillars or markers

BATTLE = 20  # as in codes.py, which would make `wargym --help` load Numba
EVEN, TURNS = BATTLE // 2, 6
BRAVERY = {"general": 2, "battle-standard": 1, "standard": 1, "unit": 0}
VICTORY_POINTS_A_STEP = 175
ROUT = 5
KEY_UNITS = 5
CHAOS_POINTS = (2, 3, 3, 4, 5, 5)
PILLARS, PILLAR_WOUNDS = 5, (1, 1, 2, 2, 3, 4)
MARKERS, TREASURES = 9, ({4, 5, 6}, {3, 4, 9}, {1, 6, 7}, {2, 7, 9}, {1, 8, 3}, {2, 5, 8})


def by_difference(ours: float, theirs: float) -> int:
    """Ten and the difference in scenario points, within 0 to 20."""
    return min(max(int(EVEN + ours - theirs), 0), BATTLE)


def annihilation(destroyed: Side) -> int:
    """An army with no model left loses 0–20, whatever the scenario."""
    return 0 if destroyed == "us" else BATTLE


def controller(ours: Sequence[str], theirs: Sequence[str]) -> Side | None:
    """Who holds an objective, given the `BRAVERY` names of what each side has unbroken within 6 inches."""
    us, them = ((bool(near), sum(BRAVERY[name] for name in near)) for near in (ours, theirs))
    return None if us == them else "us" if us > them else "them"


def every_life_counts(ours: Fraction | float, theirs: Fraction | float) -> int:
    """From each side's victory points: one point for each full 175 of difference."""
    return by_difference(int((ours - theirs) / VICTORY_POINTS_A_STEP), 0)


def rout_them(taken: int, lost: int, routed: Side | None = None) -> int:
    """From the generals, battle standards and standards taken and lost, and who first fell to 3 bravery."""
    return by_difference(taken + ROUT * (routed == "them"), lost + ROUT * (routed == "us"))


class KeyUnits(NamedTuple):
    """A side's key units at the end. Any short of five count as destroyed."""

    standing: int
    fleeing: int = 0


def protect_the_weak(ours: KeyUnits, theirs: KeyUnits) -> int:
    for units in (ours, theirs):
        if min(units) < 0 or sum(units) > KEY_UNITS:
            raise InputError(
                f"a side has {KEY_UNITS} key units, not {units[0]} standing and {units[1]} fleeing"
            )

    def points(own: KeyUnits, enemy: KeyUnits) -> float:
        destroyed = KEY_UNITS - enemy.standing - enemy.fleeing
        return own.standing + own.fleeing / 2 + destroyed + enemy.fleeing / 2

    return by_difference(points(ours, theirs), points(theirs, ours))


def powers_of_chaos(ours: Collection[int], theirs: Collection[int]) -> int:
    """From the turns, 1 to 6, at whose end each side held more of the three objectives."""
    _check_numbers("turn", [*ours, *theirs], TURNS)
    if both := set(ours) & set(theirs):
        raise InputError(f"both sides cannot hold more objectives in turn {min(both)}")
    return by_difference(*(sum(CHAOS_POINTS[turn - 1] for turn in set(turns)) for turns in (ours, theirs)))


def collapse(ours: Turns, theirs: Turns, first: Side = "us") -> int:
    """From the pillars, 1 to 5, that each side wounded in each turn, listed once for each wound."""
    wounds = dict.fromkeys(range(1, PILLARS + 1), 1)
    blows = {"us": _six_turns(ours, "pillar", PILLARS), "them": _six_turns(theirs, "pillar", PILLARS)}
    points = dict.fromkeys(blows, 0)
    for turn, fresh in enumerate(PILLAR_WOUNDS):
        for side in sorted(blows, key=lambda side: side != first):
            for pillar in wounds:
                at_the_start = wounds[pillar] or fresh
                wounds[pillar] = max(at_the_start - blows[side][turn].count(pillar), 0)
                points[side] += 0 if wounds[pillar] else at_the_start
    return by_difference(points["us"], points["them"])


def treasure_hunt(ours: Turns, theirs: Turns) -> int:
    """From the markers, 1 to 9, that each side held in each turn."""
    held = [[set(markers) for markers in _six_turns(turns, "marker", MARKERS)] for turns in (ours, theirs)]
    for turn, (us, them) in enumerate(zip(*held, strict=True), 1):
        if us & them:
            raise InputError(f"both sides cannot hold marker {min(us & them)} in turn {turn}")
    return by_difference(*(sum(len(a & b) for a, b in zip(side, TREASURES, strict=True)) for side in held))


def _six_turns(turns: Turns, kind: str, most: int) -> Turns:
    if len(turns) > TURNS:
        raise InputError(f"a battle has {TURNS} turns, not {len(turns)}")
    _check_numbers(kind, [number for turn in turns for number in turn], most)
    return [*turns, *[()] * (TURNS - len(turns))]


def _check_numbers(kind: str, numbers: Sequence[int], most: int) -> None:
    for number in numbers:
        if not 1 <= number <= most:
            raise InputError(f"there is no {kind} {number}: they run from 1 to {most}")
