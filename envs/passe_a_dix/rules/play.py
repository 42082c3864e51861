"""Carrying out a legal command, up to the next decision."""

from wargym.envs.core.events import NOBODY, emit
from wargym.envs.core.kernel import kernel
from wargym.envs.core.menu import Command
from wargym.envs.passe_a_dix.codes import EventKind, Order, Phase, Refusal
from wargym.envs.passe_a_dix.rules.activation import (
    activate,
    begin_round,
    current_order,
    declare,
    stop,
    use_authority,
)
from wargym.envs.passe_a_dix.rules.alchemy import cast, harvest, upgrade
from wargym.envs.passe_a_dix.rules.charges import (
    attack_after_charge,
    engage,
    is_charge_attack_due,
    measure_charge,
)
from wargym.envs.passe_a_dix.rules.deployment import deploy
from wargym.envs.passe_a_dix.rules.melee import begin_exchange, play_card
from wargym.envs.passe_a_dix.rules.models import is_bearer, is_present, seat_of
from wargym.envs.passe_a_dix.rules.movement import move
from wargym.envs.passe_a_dix.rules.pebbles import drop, pick_up
from wargym.envs.passe_a_dix.rules.reactions import ask_reaction, dodge, is_dodge_due, react
from wargym.envs.passe_a_dix.rules.refusals import action_refusal
from wargym.envs.passe_a_dix.rules.set_up import choose_side, lay_piece, lay_token
from wargym.envs.passe_a_dix.rules.throws import ask_next_catcher, run_to_catch, throw
from wargym.envs.passe_a_dix.rules.turns import choose_first_player, pass_go
from wargym.envs.passe_a_dix.state import Setup, State


@kernel
def apply(state: State, setup: Setup, command: Command) -> None:
    decide(state, setup, command)
    while state.phase == Phase.RESOLVE:
        resolve(state, setup)


@kernel
def decide(state: State, setup: Setup, command: Command) -> None:
    phase, passes, x, y = state.phase, command.kind == Order.PASS, command.points[0, 0], command.points[0, 1]
    if phase == Phase.DEPLOY:
        deploy(state, setup, command.actor, x, y)
    elif phase == Phase.INITIATIVE:
        choose_first_player(state, not passes)
    elif phase == Phase.ACTIVATE and passes:
        pass_go(state, setup)
    elif phase == Phase.ACTIVATE:
        activate(state, command.actor)
    elif phase == Phase.DECLARE:
        take_declaration(state, command)
    elif phase == Phase.REACT:
        react(state, setup, command)
    elif phase == Phase.PLACE:
        if not passes:
            state.pebbles[state.stray.pebble].x, state.pebbles[state.stray.pebble].y = x, y
        ask_next_catcher(state, setup)
    elif phase == Phase.CATCH:
        if passes or not run_to_catch(state, setup):
            ask_next_catcher(state, setup)
    elif phase == Phase.DROP:
        if command.kind == Order.DROP:
            drop(state, command.actor, x, y)
        press_attack(state, setup, current_order(state))
    elif phase == Phase.CHOOSE_SIDE:
        choose_side(state, setup, not passes)
    elif phase == Phase.LAY_TERRAIN:
        lay_piece(state, setup, command.option, x, y)
    elif phase == Phase.LAY_TOKEN:
        lay_token(state, setup, x, y)
    elif phase == Phase.UPGRADE and passes:
        state.phase = Phase.RESOLVE
    elif phase == Phase.UPGRADE:
        upgrade(state, command.kind, command.target)
    else:
        play_card(state, command.option)


@kernel
def take_declaration(state: State, command: Command) -> None:
    """Dropping a pebble and using Authority are free, and happen at once."""
    if command.kind == Order.PASS:
        stop(state, command.actor)
    elif command.kind == Order.DROP:
        drop(state, command.actor, command.points[0, 0], command.points[0, 1])
    elif command.kind == Order.COMMAND:
        use_authority(state, command.actor, command.target)
    else:
        declare(state, command)


@kernel
def resolve(state: State, setup: Setup) -> None:
    """Do the next thing that the round owes. It may lead to a decision."""
    activation = state.activation
    if activation.finishing != NOBODY:
        if is_present(state, activation.finishing):
            pick_up(state, activation.finishing)
            harvest(state, setup, activation.finishing)
        activation.finishing = NOBODY
    elif is_charge_attack_due(state):
        attack_after_charge(state)
    elif is_dodge_due(state):
        dodge(state, setup)
    elif activation.begun < activation.declared:
        activation.begun += 1
        carry_out(state, setup, current_order(state))
    else:
        begin_round(state)


@kernel
def carry_out(state: State, setup: Setup, order: Command) -> None:
    if action_refusal(state, setup, order) != Refusal.NONE:
        emit(state.log, EventKind.LOST, order.actor, NOBODY, 0)
        return
    state.activation.finishing, kind = order.actor, order.kind
    if kind in (Order.WALK, Order.RUN):
        move(state, setup, order)
    elif kind in (Order.SHOOT, Order.ENGAGE, Order.FIGHT) or (
        kind == Order.CHARGE and measure_charge(state, setup, order)
    ):
        if setup.v1 and is_bearer(state.models[order.target]):
            state.phase, state.to_move = Phase.DROP, seat_of(order.target)
        else:
            press_attack(state, setup, order)
    elif kind == Order.THROW:
        throw(state, setup, order)
    elif kind == Order.CAST:
        cast(state, setup, order)
    elif kind == Order.CONCENTRATE:
        state.models[order.actor].concentration += 1
    elif kind == Order.STAND:
        state.models[order.actor].down = False


@kernel
def press_attack(state: State, setup: Setup, order: Command) -> None:
    """Once a target that has a pebble has said whether it drops it."""
    state.phase = Phase.RESOLVE
    if order.kind == Order.ENGAGE:
        engage(state, setup, order)
    elif order.kind == Order.FIGHT:
        begin_exchange(state, order.actor, order.target, False, state.activation.favoured)
    else:
        ask_reaction(state, setup)
