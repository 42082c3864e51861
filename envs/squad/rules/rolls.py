"""The two kinds of roll: a D6 on the ladder, and a test under a characteristic."""

from wargym.envs.core.dice import d6
from wargym.envs.core.kernel import kernel
from wargym.envs.squad.state import Battle

NEVER = 7  # the roll needed for a save that is not allowed

_WAYS_AT_MOST = (0, 0, 1, 3, 6, 10, 15, 21, 26, 30, 33, 35, 36)  # of the 36 that two dice can fall


@kernel
def ladder(value: int) -> int:
    """The roll needed: a 6 for a value of 1, and so on to 2+ for 5 or more."""
    return max(7 - value, 2)


@kernel
def chance_of(needed: int) -> float:
    return (7 - needed) / 6


@kernel
def two_dice(state: Battle) -> int:
    return d6(state.dice) + d6(state.dice)


@kernel
def passes(state: Battle, model: int, total: int, under: int) -> bool:
    """Whether two dice pass a test, which is 1 harder for a disoriented model."""
    return total + state.models[model].disoriented <= under


@kernel
def passes_test(state: Battle, model: int, under: int) -> bool:
    return passes(state, model, two_dice(state), under)


@kernel
def pass_chance(state: Battle, model: int, under: int) -> float:
    return _WAYS_AT_MOST[min(max(under - state.models[model].disoriented, 0), 12)] / 36
