"""One model's blow at another in melee, with or without combat cards."""

from wargym.envs.core.events import emit
from wargym.envs.core.kernel import kernel
from wargym.envs.passe_a_dix.codes import EventKind
from wargym.envs.passe_a_dix.rules.models import (
    blunted,
    combat,
    defence,
    has,
    health,
    is_present,
    shifted,
    touching,
    toughness,
)
from wargym.envs.passe_a_dix.rules.profile import Skill
from wargym.envs.passe_a_dix.rules.rolls import roll_two
from wargym.envs.passe_a_dix.rules.wounds import wound
from wargym.envs.passe_a_dix.state import Model, State

GLANCING = -1  # the column shift of a Follow-up, and of an attack on a model that leaves combat


@kernel
def strike(state: State, index: int, target: int, bonus: int, shift: int) -> bool:
    """Roll Combat against Defence, if both are still there. Returns whether it hit."""
    if not (is_present(state, index) and is_present(state, target)):
        return False
    needed = needed_to_strike(state, index, target)
    total, column = roll_two(state.dice, health(state.models[index]), bonus, needed)
    if total < needed:
        emit(state.log, EventKind.MISSED, index, target, 0)
        return False
    land_blow(state, index, target, column + shift)
    return True


@kernel
def needed_to_strike(state: State, index: int, target: int) -> int:
    return defence(state.models[target]) - combat(state.models[index])


@kernel
def land_blow(state: State, index: int, target: int, column: int) -> None:
    emit(state.log, EventKind.STRUCK, index, target, 0)
    thorns = state.models[target].thorns if touching(state, index, target) else 0
    wound(state, target, melee_damage(state.models[index], column, armour(state, index, target)))
    if thorns > 0:
        wound(state, index, thorns)


@kernel
def armour(state: State, index: int, target: int) -> int:
    """The target's Tough, as far as it counts against this attacker."""
    return 0 if has(state.models[index], Skill.ARMOUR_PIERCING) else toughness(state, target)


@kernel
def melee_damage(model: Model, column: int, tough: int) -> int:
    return blunted(model.profile.damage[shifted(column, -int(model.buffeted))], tough)
