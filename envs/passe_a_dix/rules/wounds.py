"""Taking damage, and leaving combat or the table."""

from wargym.envs.core.events import NOBODY, emit, emit_at
from wargym.envs.core.kernel import kernel
from wargym.envs.passe_a_dix.codes import EventKind
from wargym.envs.passe_a_dix.rules.models import enemies_of, is_bearer, is_present, life_left, only
from wargym.envs.passe_a_dix.rules.pebbles import let_go
from wargym.envs.passe_a_dix.state import State


@kernel
def wound(state: State, index: int, damage: int) -> None:
    if not is_present(state, index):
        return
    model = state.models[index]
    emit_at(state.log, EventKind.WOUNDED, index, NOBODY, damage, state.bodies.x[index], state.bodies.y[index])
    model.damage += min(damage, life_left(model))
    model.concentration = max(0, model.concentration - 1)
    model.aura, model.thorns_fading = 0, model.thorns > 0
    if life_left(model) == 0:
        remove(state, index)


@kernel
def remove(state: State, index: int) -> None:
    state.bodies.on_table[index], state.models[index].ap = False, 0
    leave_combat(state, index, 0)
    emit(state.log, EventKind.REMOVED, index, NOBODY, 0)
    if is_bearer(state.models[index]):
        let_go(state, index, state.bodies.x[index], state.bodies.y[index])
        emit(state.log, EventKind.DROPPED, index, NOBODY, 0)


@kernel
def leave_combat(state: State, index: int, kept: int) -> None:
    """End its combat with every enemy but those of the set `kept`."""
    state.models[index].foes &= kept
    for enemy in enemies_of(index):
        if not kept & only(enemy):
            state.models[enemy].foes &= ~only(index)
