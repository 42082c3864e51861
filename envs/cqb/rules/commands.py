"""Which commands the rules refuse, and what each of the others sets going."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local, prefetch, size_of
from wargym.envs.core.menu import Command
from wargym.envs.cqb.codes import Order, Refusal
from wargym.envs.cqb.rules.activation import activate, activation_refusal, may_act, passing_model
from wargym.envs.cqb.rules.attacks import (
    blade_refusal,
    can_guard,
    fight,
    fight_refusal,
    gun_refusal,
    lob_refusal,
    parting_blows,
    shoot,
    shot_refusal,
)
from wargym.envs.cqb.rules.charge import charger_refusal, declare_charge, trace_charge
from wargym.envs.cqb.rules.deployment import deploy, deploy_refusal
from wargym.envs.cqb.rules.markers import beside_bloodbath, spend, spendable
from wargym.envs.cqb.rules.measure import is_on_floor, on_table
from wargym.envs.cqb.rules.movement import (
    dash_refusal,
    is_free_move,
    leave,
    move,
    move_refusal,
    retreat_refusal,
    trace_exit,
    trace_move,
    use_stride,
)
from wargym.envs.cqb.rules.relics import take_refusal
from wargym.envs.cqb.rules.specials import begin_special, special_refusal, special_target_refusal
from wargym.envs.cqb.rules.tasks import in_hand, push
from wargym.envs.cqb.rules.tokens import creep, creep_refusal
from wargym.envs.cqb.rules.turn import carry_on, next_creep, next_deployment
from wargym.envs.cqb.state import HORDE, Crawl, Phase, Setup, Step, Stride
from wargym.envs.ground.routes import Route


@kernel
def refusal(state: Crawl, setup: Setup, command: Command) -> int:
    order, phase = command.kind, state.phase
    if phase == Phase.DEPLOY:
        return deploy_refusal(state, setup, command) if order == Order.DEPLOY else Refusal.NOT_NOW
    if phase == Phase.CHOOSE:
        chosen = order == Order.ACTIVATE
        return activation_refusal(state, setup, command.actor, command.target) if chosen else Refusal.NOT_NOW
    if order == Order.PASS:
        return Refusal.NONE
    if phase == Phase.ACT:
        return action_refusal(state, setup, command)
    if phase == Phase.CREEP:
        return token_refusal(state, setup, command) if order == Order.CREEP else Refusal.NOT_NOW
    return answer_refusal(state, setup, command)


@kernel
def action_refusal(state: Crawl, setup: Setup, command: Command) -> int:
    order, model, target, option = command.kind, command.actor, command.target, command.option
    x, y, route = command.points[0, 0], command.points[0, 1], local(Route)
    if not Order.MOVE <= order <= Order.USE:
        return Refusal.NOT_NOW
    if not may_act(state, model):
        return Refusal.WRONG_MODEL
    if order == Order.MOVE:
        return move_refusal(state, setup, model) or trace_move(route, state, setup, command)
    if order == Order.LEAVE:
        return move_refusal(state, setup, model) or trace_exit(route, state, setup, model, target)
    if order == Order.DASH:
        return dash_refusal(state, setup, model)
    if order == Order.CHARGE:
        return charger_refusal(state, setup, model) or trace_charge(route, state, setup, model, target)
    if order == Order.RETREAT:
        return retreat_refusal(state, setup, model)
    if order == Order.SHOOT and target == NOBODY:
        return gun_refusal(state, setup, model, option) or lob_refusal(state, setup, model, option, x, y)
    if order == Order.SHOOT:
        return gun_refusal(state, setup, model, option) or shot_refusal(state, setup, model, option, target)
    if order == Order.FIGHT:
        return blade_refusal(state, setup, model, option) or fight_refusal(
            state, setup, model, option, target
        )
    if order == Order.TAKE:
        return take_refusal(state, model, target)
    refused = special_refusal(state, setup, model, option)
    return refused or special_target_refusal(state, setup, model, option, target)


@kernel
def token_refusal(state: Crawl, setup: Setup, command: Command) -> int:
    x, y = command.points[0, 0], command.points[0, 1]
    if command.actor != state.creeping:
        return Refusal.WRONG_MODEL
    if not is_on_floor(setup, x, y):
        return Refusal.OFF_TABLE
    return Refusal.NONE if command.by_eye else creep_refusal(state, setup, x, y)


@kernel
def answer_refusal(state: Crawl, setup: Setup, command: Command) -> int:
    """Of the answer to a question in the middle of an action."""
    order, phase, task = command.kind, state.phase, in_hand(state)
    if phase == Phase.EVADE and order == Order.MOVE:
        charged = command.actor == task.target
        return trace_move(local(Route), state, setup, command) if charged else Refusal.WRONG_MODEL
    if order == Order.LEAVE and is_free_move(state):
        mover = command.actor == task.target
        return (
            trace_exit(local(Route), state, setup, task.target, command.target)
            if mover
            else Refusal.WRONG_MODEL
        )
    if phase == Phase.GUARD and order == Order.GUARD:
        able = on_table(state, command.actor) and can_guard(state, setup, command.actor, task)
        return Refusal.NONE if able else Refusal.WRONG_MODEL
    if order == Order.SPEND and (phase == Phase.HINDER or phase == Phase.HELP):
        markers = spendable(state, setup, task, phase)
    elif order == Order.BLOODBATH and phase == Phase.HINDER and task.step == Step.INJURY_ROLL:
        markers = beside_bloodbath(state, setup, task)
    else:
        return Refusal.NOT_NOW
    return Refusal.NONE if 0 <= command.option <= markers else Refusal.TOO_FEW_MARKERS


@kernel
def apply(state: Crawl, setup: Setup, command: Command) -> None:
    prefetch(state.models[0], setup.end[HORDE] * size_of(state.models[0]))  # the view will count them all
    if state.phase == Phase.DEPLOY:
        deploy(state, setup, command)
        next_deployment(state, setup)
    elif state.phase == Phase.CREEP:
        if command.kind == Order.CREEP:
            creep(state, setup, command)
        next_creep(state, setup, state.creeping + 1)
    else:
        if state.phase == Phase.CHOOSE:
            activate(state, setup, command.actor, command.target)
        elif state.phase != Phase.ACT:
            answer(state, setup, command)
        elif command.kind == Order.PASS:
            state.models[passing_model(state, command.actor)].deeds.over = True
        else:
            act(state, setup, command)
        carry_on(state, setup)


@kernel
def act(state: Crawl, setup: Setup, command: Command) -> None:
    order, model, target, option = command.kind, command.actor, command.target, command.option
    deeds = state.models[model].deeds
    if order != Order.SHOOT and order != Order.FIGHT:
        deeds.attacking = Order.PASS  # attacks that were left unmade are lost
    if order != Order.MOVE and order != Order.LEAVE:
        deeds.stride = Stride.MOVE  # and so is a move that was not made at once
    if order == Order.MOVE:
        move(state, setup, command)
        use_stride(state, model)
    elif order == Order.LEAVE:
        leave(state, setup, model, target)
    elif order == Order.DASH:
        deeds.dashed = True
        push(state, Step.SUCCESS_ROLL, order, model, NOBODY, 0)
    elif order == Order.CHARGE:
        declare_charge(state, model, target)
    elif order == Order.RETREAT:
        deeds.moved, deeds.stride = True, Stride.RETREAT
        parting_blows(state, setup, model)
    elif order == Order.SHOOT:
        shoot(state, setup, model, option, target, command.points[0, 0], command.points[0, 1])
    elif order == Order.FIGHT:
        fight(state, setup, model, option, target)
    elif order == Order.TAKE:
        deeds.tried_relic = True
        push(state, Step.SUCCESS_ROLL, order, model, target, 0)
    else:
        task = begin_special(state, setup, model, option, target)
        task.x, task.y = command.points[0, 0], command.points[0, 1]


@kernel
def answer(state: Crawl, setup: Setup, command: Command) -> None:
    if command.kind == Order.MOVE:
        move(state, setup, command)
    elif command.kind == Order.LEAVE:
        leave(state, setup, command.actor, command.target)
    elif command.kind == Order.GUARD:
        in_hand(state).target = command.actor
    elif command.kind != Order.PASS:
        spend(state, setup, in_hand(state), command.option, command.kind == Order.BLOODBATH)
