"""The special actions that some models have."""

from wargym.envs.core.dice import d6
from wargym.envs.core.events import NOBODY, emit
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.cqb.codes import EventKind, Refusal
from wargym.envs.cqb.rules.charge import rush
from wargym.envs.cqb.rules.injury import end_at_once
from wargym.envs.cqb.rules.kit import AURA, has
from wargym.envs.cqb.rules.markers import bless, heal
from wargym.envs.cqb.rules.measure import BEYOND, are_enemies, can_see, is_engaged, on_table, within
from wargym.envs.cqb.rules.movement import set_out, travel
from wargym.envs.cqb.rules.profile import Ability
from wargym.envs.cqb.rules.rolls import CRITICAL
from wargym.envs.cqb.state import Crawl, Setup, Task
from wargym.envs.ground.bodies import gap_between
from wargym.envs.ground.geometry import along
from wargym.envs.ground.routes import Route
from wargym.envs.ground.walking import walk_toward

FIRST_SPECIAL, LAST_SPECIAL = int(Ability.AIM), int(Ability.PUPPET_MASTER)
PRAYER_RANGE, MEDIC_RANGE, PUPPET_RANGE = 6.0, 1.0, 12.0
CALLED_FORWARD = 3.0  # inches, by Loudspeakers
_PUPPET_STEP = 0.25


@kernel
def special_refusal(state: Crawl, setup: Setup, model: int, ability: int) -> int:
    """Why a model may not take a special action, whatever the target."""
    if not (FIRST_SPECIAL <= ability <= LAST_SPECIAL and has(setup, model, ability)):
        return Refusal.NO_ABILITY
    deeds = state.models[model].deeds
    return Refusal.ALREADY_DONE if deeds.reloading or (deeds.specials >> ability) & 1 else Refusal.NONE


@kernel
def is_targeted(ability: int) -> bool:
    return ability not in (Ability.AIM, Ability.FORTIFY, Ability.LOUDSPEAKERS, Ability.ORTHODOXY)


@kernel
def special_target_refusal(state: Crawl, setup: Setup, model: int, ability: int, target: int) -> int:
    if not is_targeted(ability):
        return Refusal.NONE if target == NOBODY else Refusal.NO_TARGET
    if not on_table(state, target):
        return Refusal.NO_TARGET
    if ability == Ability.HOLD_YOUR_FIRE:
        fitting, reach = (
            are_enemies(state, model, target) and not state.models[target].deeds.activated,
            BEYOND,
        )
    elif ability == Ability.PUPPET_MASTER:
        fitting, reach = target != model and not state.models[target].down, PUPPET_RANGE
    else:
        fitting = not are_enemies(state, model, target)
        reach = MEDIC_RANGE if ability == Ability.MEDI_KIT else PRAYER_RANGE
    if not fitting:
        return Refusal.NO_TARGET
    if not within(state, model, target, reach):
        return Refusal.OUT_OF_RANGE
    needs_sight = ability == Ability.HOLD_YOUR_FIRE or ability == Ability.PUPPET_MASTER
    return Refusal.OUT_OF_SIGHT if needs_sight and not can_see(state, setup, model, target) else Refusal.NONE


@kernel
def perform(state: Crawl, setup: Setup, task: Task, total: int) -> None:
    """A special action whose roll has succeeded."""
    model, ability, target = task.actor, task.option, task.target
    if ability == Ability.AIM:
        state.models[model].deeds.aimed = True
    elif ability == Ability.FORTIFY:
        state.models[model].dug_in = True
    elif ability == Ability.BLESS:
        bless(state.models[target], 1)
    elif ability == Ability.LAY_ON_HANDS:
        heal(state.models[target], 3 if total >= CRITICAL else 1)
    elif ability == Ability.MEDI_KIT and state.models[target].down:
        stand_up(state, target)
    elif ability == Ability.MEDI_KIT:
        heal(state.models[target], 1)
    elif ability == Ability.HOLD_YOUR_FIRE:
        state.forces[state.models[target].seat].named = target
        end_at_once(state)
    elif ability == Ability.PUPPET_MASTER:
        pull_strings(state, setup, target, task.x, task.y)
    else:
        call_out(state, setup, model, ability)


@kernel
def stand_up(state: Crawl, model: int) -> None:
    state.models[model].down = False
    emit(state.log, EventKind.STOOD_UP, model, NOBODY, 0)


@kernel
def answers_call(state: Crawl, caller: int, ability: int, friend: int) -> bool:
    """Orthodoxy calls on a force's models that are Down, and Loudspeakers on those free to move."""
    if not (state.bodies.on_table[friend] and within(state, caller, friend, AURA)):
        return False
    down = state.models[friend].down
    return down if ability == Ability.ORTHODOXY else not (down or is_engaged(state, friend))


@kernel
def call_out(state: Crawl, setup: Setup, caller: int, ability: int) -> None:
    seat, called = state.models[caller].seat, 0
    first, end = setup.first[seat], setup.end[seat]
    for friend in range(first, end):  # before anyone moves, the caller included
        called |= int(answers_call(state, caller, ability, friend)) << (friend - first)
    for friend in range(first, end):
        answers = (called >> (friend - first)) & 1
        if answers and ability == Ability.ORTHODOXY:
            stand_up(state, friend)
        elif answers:
            enemy = nearest_visible_enemy(state, setup, friend)
            if enemy != NOBODY:
                rush(state, setup, friend, enemy, CALLED_FORWARD)


@kernel
def nearest_visible_enemy(state: Crawl, setup: Setup, model: int) -> int:
    nearest, least = NOBODY, BEYOND
    for other in range(state.bodies.count):
        nearer = are_enemies(state, model, other) and within(state, model, other, least)
        if nearer and can_see(state, setup, model, other):
            nearest, least = other, gap_between(state.bodies, model, other)
    return nearest


@kernel
def pull_strings(state: Crawl, setup: Setup, puppet: int, x: float, y: float) -> None:
    """D6 inches in a straight line toward a point, stopping short of a wall or a base."""
    route, inches = local(Route), float(d6(state.dice))
    while inches > 0:
        set_out(route, state, puppet, inches + _PUPPET_STEP, 0.0)
        to_x, to_y = along(route.x[0], route.y[0], x, y, inches)
        walk_toward(setup.ground, state.bodies, route, to_x, to_y)
        if route.arrived and route.count == 2:
            travel(state, setup, route)
            return
        inches -= _PUPPET_STEP
