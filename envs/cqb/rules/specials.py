"""The special actions that some models have."""

from wargym.envs.core.dice import d6
from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.cqb.codes import Order, Refusal
from wargym.envs.cqb.rules.chances import imagine
from wargym.envs.cqb.rules.charge import rush
from wargym.envs.cqb.rules.clauses import FIRST_ACTION, Effect, Trigger, Whom
from wargym.envs.cqb.rules.conditions import can_afford, is_among, pay_for, source_of
from wargym.envs.cqb.rules.injury import interrupt, stand_up
from wargym.envs.cqb.rules.kit import AURA, has
from wargym.envs.cqb.rules.markers import bless, treat
from wargym.envs.cqb.rules.measure import BEYOND, are_enemies, can_see, is_engaged, on_table, within
from wargym.envs.cqb.rules.movement import shove
from wargym.envs.cqb.rules.profile import Ability
from wargym.envs.cqb.rules.success import action_of
from wargym.envs.cqb.rules.tasks import announce_outcome, push
from wargym.envs.cqb.state import Crawl, Setup, Step, Task
from wargym.envs.ground.bodies import gap_between

FIRST_SPECIAL, LAST_SPECIAL = int(Ability.AIM), int(Ability.PUPPET_MASTER)
PRAYER_RANGE, MEDIC_RANGE, PUPPET_RANGE = 6.0, 1.0, 12.0
CALLED_FORWARD = 3.0  # inches, by Loudspeakers


@kernel
def special_refusal(state: Crawl, setup: Setup, model: int, ability: int) -> int:
    """Why a model may not take a special action, whatever the target."""
    if FIRST_ACTION <= ability < FIRST_ACTION + setup.clauses.actions:
        action = action_of(setup, ability)
        if action.slots[model] == 0:
            return Refusal.NO_ABILITY
        if state.models[model].deeds.reloading or state.marks[model] & action.once:
            return Refusal.ALREADY_DONE
        return Refusal.NONE if can_afford(state, setup, action, model, 0) else Refusal.TOO_FEW_MARKERS
    if not (FIRST_SPECIAL <= ability <= LAST_SPECIAL and has(setup, model, ability)):
        return Refusal.NO_ABILITY
    deeds = state.models[model].deeds
    return Refusal.ALREADY_DONE if deeds.reloading or (deeds.specials >> ability) & 1 else Refusal.NONE


@kernel
def is_targeted(ability: int) -> bool:
    return ability not in (Ability.AIM, Ability.FORTIFY, Ability.LOUDSPEAKERS, Ability.ORTHODOXY)


@kernel
def special_target_refusal(state: Crawl, setup: Setup, model: int, ability: int, target: int) -> int:
    if ability >= FIRST_ACTION:
        return action_target_refusal(state, setup, model, ability, target)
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
def is_aimed(setup: Setup, option: int) -> bool:
    """Whether a special action takes a point."""
    for index in range(setup.clauses.actions, setup.clauses.used):
        clause = setup.clauses.rows[index]
        jumps = clause.effect == Effect.JUMP or clause.effect == Effect.JUMP_TO_TERRAIN
        if jumps and clause.action == option - FIRST_ACTION:
            return True
    return option == Ability.PUPPET_MASTER


@kernel
def action_target_refusal(state: Crawl, setup: Setup, model: int, option: int, target: int) -> int:
    action = action_of(setup, option)
    if action.on == Whom.SELF:
        if target != NOBODY:
            return Refusal.NO_TARGET
    elif not (on_table(state, target) and is_among(state, model, target, action.on)):
        return Refusal.NO_TARGET
    elif not within(state, model, target, action.inches):
        return Refusal.OUT_OF_RANGE
    elif action.sight and not can_see(state, setup, model, target):
        return Refusal.OUT_OF_SIGHT
    task = imagine(local(Task), Order.USE, model, target, option)
    return (
        Refusal.FORBIDDEN
        if source_of(state, setup, action, model, target, task, 0) == NOBODY
        else Refusal.NONE
    )


@kernel
def begin_special(state: Crawl, setup: Setup, model: int, ability: int, target: int) -> Task:
    if ability >= FIRST_ACTION:
        pay_for(state, setup, action_of(setup, ability), model)
    else:
        state.models[model].deeds.specials |= 1 << ability
    return push(state, Step.SUCCESS_ROLL, Order.USE, model, target, ability)


@kernel
def perform(state: Crawl, setup: Setup, task: Task) -> None:
    """A special action whose roll has succeeded."""
    model, ability, target = task.actor, task.option, task.target
    if ability >= FIRST_ACTION:
        announce_outcome(state, setup, Trigger.THEN, task)
    elif ability == Ability.AIM:
        state.models[model].deeds.aimed = True
    elif ability == Ability.FORTIFY:
        state.models[model].dug_in = True
    elif ability == Ability.BLESS:
        bless(state.models[target], 1)
    elif ability == Ability.LAY_ON_HANDS:
        treat(state, setup, target, 3 if task.critical else 1)
    elif ability == Ability.MEDI_KIT and state.models[target].down:
        stand_up(state, setup, target)
    elif ability == Ability.MEDI_KIT:
        treat(state, setup, target, 1)
    elif ability == Ability.HOLD_YOUR_FIRE:
        state.forces[state.models[target].seat].named = target
        interrupt(state, setup, model)
    elif ability == Ability.PUPPET_MASTER:
        shove(state, setup, target, task.x, task.y, float(d6(state.dice)))
    else:
        call_out(state, setup, model, ability)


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
            stand_up(state, setup, friend)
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
