"""What an alert model may do when it is shot at or charged."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import copy_into, local
from wargym.envs.core.menu import Command
from wargym.envs.ground.bodies import base_of
from wargym.envs.ground.geometry import gap
from wargym.envs.ground.routes import Route
from wargym.envs.passe_a_dix.codes import Order, Phase, Refusal
from wargym.envs.passe_a_dix.rules.activation import current_order, is_next
from wargym.envs.passe_a_dix.rules.charges import can_engage, charge_home, engage
from wargym.envs.passe_a_dix.rules.models import is_alert, is_present, only, seat_of
from wargym.envs.passe_a_dix.rules.movement import end_of, move, path_refusal, plan_move
from wargym.envs.passe_a_dix.rules.shooting import fire, in_range, shoot, shot_refusal
from wargym.envs.passe_a_dix.rules.sight import cover_at, seen_at
from wargym.envs.passe_a_dix.rules.wounds import wound
from wargym.envs.passe_a_dix.state import Setup, State


@kernel
def ask_reaction(state: State, setup: Setup) -> None:
    """Ask the target of the current shot or charge, if it could react, and otherwise get on with it."""
    order = current_order(state)
    if order.kind == Order.CHARGE:
        may_react = shot_refusal(state, setup, order.target, order.actor) == Refusal.NONE
    else:
        may_react = state.activation.dodge.kind == Order.PASS
    if may_react and is_alert(state.models[order.target]):
        state.phase, state.to_move = Phase.REACT, seat_of(order.target)
    else:
        land_attack(state, setup, False)


@kernel
def reaction_refusal(state: State, setup: Setup, command: Command) -> int:
    order = current_order(state)
    if command.kind == Order.PASS:
        return Refusal.NONE
    if command.actor != order.target:
        return Refusal.WRONG_MODEL
    if command.kind != Order.WALK and command.target != order.actor:
        return Refusal.WRONG_TARGET
    if command.kind == Order.SHOOT:
        return shot_refusal(state, setup, command.actor, command.target)
    if order.kind == Order.CHARGE or command.kind not in (Order.WALK, Order.ENGAGE):
        return Refusal.NOT_NOW
    if state.models[command.actor].halted:
        return Refusal.HALTED
    if command.kind == Order.WALK:
        return dodge_refusal(state, setup, command, order.actor)
    if state.models[command.actor].foes:
        return Refusal.IN_COMBAT
    return Refusal.NONE if can_engage(state, setup, command, local(Route)) else Refusal.NO_WAY


@kernel
def dodge_refusal(state: State, setup: Setup, command: Command, shooter: int) -> int:
    refusal, route = path_refusal(state, setup, command), local(Route)
    if refusal != Refusal.NONE:
        return refusal
    plan_move(state, setup, command, route)
    end = end_of(state, route, command.actor)
    sheltered = (
        gap(end, base_of(state.bodies, shooter)) > state.models[shooter].profile.weapon_range
        or cover_at(state, setup, shooter, command.actor, end) != NOBODY
        or not seen_at(state, setup, shooter, command.actor, end)
    )
    return Refusal.NONE if sheltered else Refusal.NO_SHELTER


@kernel
def react(state: State, setup: Setup, command: Command) -> None:
    state.phase = Phase.RESOLVE
    if command.kind != Order.PASS:
        state.models[command.actor].ap -= 1
        state.activation.wary |= only(command.actor)
    if command.kind in (Order.WALK, Order.ENGAGE):
        copy_into(state.activation.dodge, command)
    land_attack(state, setup, command.kind == Order.SHOOT)


@kernel
def land_attack(state: State, setup: Setup, shot_back: bool) -> None:
    """A reaction shot comes before a charge, at any range, but at the same instant as a shot."""
    order = current_order(state)
    charge, hit, hit_back = order.kind == Order.CHARGE, (NOBODY, 0), (NOBODY, 0)
    if not charge:
        hit = shoot(state, setup, order)
    if shot_back:
        reaches = charge or in_range(state, order.target, order.actor)
        hit_back = fire(state, setup, order.target, order.actor, reaches, False, 0)
    wound(state, hit[0], hit[1])
    wound(state, hit_back[0], hit_back[1])
    if charge:
        charge_home(state, setup, order)


@kernel
def is_dodge_due(state: State) -> bool:
    """A reaction move comes once the card's shots at that model have landed."""
    waiting = state.activation.dodge
    return waiting.kind != Order.PASS and not is_next(state, Order.SHOOT, waiting.actor)


@kernel
def dodge(state: State, setup: Setup) -> None:
    command = state.activation.dodge
    if is_present(state, command.actor):
        if command.kind == Order.WALK:
            move(state, setup, command)
        elif is_present(state, command.target):
            engage(state, setup, command)
    command.kind = Order.PASS
