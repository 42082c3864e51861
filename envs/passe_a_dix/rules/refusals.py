"""Which commands are legal at each decision."""

import math

from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.menu import Command
from wargym.envs.ground.routes import Route
from wargym.envs.passe_a_dix.codes import Order, Phase, Refusal
from wargym.envs.passe_a_dix.rules.activation import (
    activation_refusal,
    authority_refusal,
    budget,
    cost_of,
    current_order,
)
from wargym.envs.passe_a_dix.rules.alchemy import (
    formula_refusal,
    may_concentrate,
    target_refusal,
    upgrade_refusal,
)
from wargym.envs.passe_a_dix.rules.charges import can_engage, charge_refusal
from wargym.envs.passe_a_dix.rules.deployment import spot_refusal, waiting
from wargym.envs.passe_a_dix.rules.field import is_on_table
from wargym.envs.passe_a_dix.rules.melee import choosing, may_play
from wargym.envs.passe_a_dix.rules.models import among, is_bearer, is_present, touching
from wargym.envs.passe_a_dix.rules.movement import path_refusal
from wargym.envs.passe_a_dix.rules.reactions import reaction_refusal
from wargym.envs.passe_a_dix.rules.set_up import piece_refusal, token_refusal
from wargym.envs.passe_a_dix.rules.shooting import shot_refusal
from wargym.envs.passe_a_dix.rules.terrain import SOLID
from wargym.envs.passe_a_dix.rules.throws import arm_of, landing_refusal, throw_refusal
from wargym.envs.passe_a_dix.state import Setup, State


@kernel
def refusal(state: State, setup: Setup, command: Command) -> int:
    phase, kind, x, y = state.phase, command.kind, command.points[0, 0], command.points[0, 1]
    if phase == Phase.DEPLOY:
        if kind != Order.DEPLOY:
            return Refusal.NOT_NOW
        if not among(waiting(state, state.to_move, state.deploying), command.actor):
            return Refusal.WRONG_MODEL
        return spot_refusal(state, setup, command.actor, x, y)
    if phase in (Phase.ATTACK, Phase.DEFEND):
        if kind != Order.PLAY_CARD:
            return Refusal.NOT_NOW
        return unless(may_play(state, choosing(state), command.option), Refusal.WRONG_CARD)
    if phase == Phase.DROP:
        return drop_refusal(state, setup, command)
    if phase == Phase.LAY_TERRAIN:
        if kind != Order.LAY_TERRAIN:
            return Refusal.NOT_NOW
        return (
            piece_refusal(state, setup, x, y) if 0 <= command.option < len(SOLID) else Refusal.WRONG_TERRAIN
        )
    if phase == Phase.LAY_TOKEN:
        return token_refusal(state, x, y) if kind == Order.LAY_TOKEN else Refusal.NOT_NOW
    if kind == Order.PASS:
        return unless(phase != Phase.ACTIVATE or not state.must_activate, Refusal.MUST_ACTIVATE)
    if phase == Phase.DECLARE:
        return declaration_refusal(state, setup, command)
    if phase == Phase.REACT:
        return reaction_refusal(state, setup, command)
    if phase == Phase.UPGRADE:
        return upgrade_refusal(state, setup, kind, command.target)
    if phase == Phase.ACTIVATE and kind == Order.ACTIVATE:
        return activation_refusal(state, command.actor)
    if phase == Phase.PLACE and kind == Order.PLACE:
        return landing_refusal(state, setup, x, y)
    if phase == Phase.CATCH and kind == Order.CATCH:
        return unless(command.actor == state.stray.catcher, Refusal.WRONG_MODEL)
    if phase == Phase.CHOOSE_SIDE:
        return unless(kind == Order.SWAP_SIDES, Refusal.NOT_NOW)
    return unless(phase == Phase.INITIATIVE and kind == Order.GO_FIRST, Refusal.NOT_NOW)


@kernel
def unless(allowed: bool, reason: int) -> int:
    return Refusal.NONE if allowed else reason


@kernel
def drop_refusal(state: State, setup: Setup, command: Command) -> int:
    if command.kind != Order.DROP:
        return unless(command.kind == Order.KEEP, Refusal.NOT_NOW)
    is_attacked = command.actor == current_order(state).target
    return action_refusal(state, setup, command) if is_attacked else Refusal.WRONG_MODEL


@kernel
def declaration_refusal(state: State, setup: Setup, command: Command) -> int:
    kind, index = command.kind, command.actor
    if not among(state.activation.undeclared, index):
        return Refusal.WRONG_MODEL
    if cost_of(kind) > budget(state, index):
        return Refusal.NO_AP
    reason = action_refusal(state, setup, command)
    if reason != Refusal.NONE:
        return reason
    if kind in (Order.WALK, Order.RUN):
        return path_refusal(state, setup, command)
    if kind in (Order.SHOOT, Order.THROW):
        limit = arm_of(state.models[index]) if kind == Order.THROW else math.inf
        return unless(0.0 <= command.amount <= limit, Refusal.BAD_ESTIMATE)
    return Refusal.NONE


@kernel
def action_refusal(state: State, setup: Setup, command: Command) -> int:
    """What must hold when an action is declared, and still when its turn comes to be carried out."""
    kind, index, target, model = command.kind, command.actor, command.target, state.models[command.actor]
    if not is_present(state, index):
        return Refusal.WRONG_MODEL
    if kind == Order.DROP:
        if not is_on_table(command.points[0, 0], command.points[0, 1]):
            return Refusal.NO_ROOM
        return unless(is_bearer(model), Refusal.NO_PEBBLE)
    if model.down:
        return unless(kind == Order.STAND, Refusal.KNOCKED_DOWN)
    if kind in (Order.WALK, Order.RUN, Order.CHARGE, Order.ENGAGE) and model.halted:
        return Refusal.HALTED
    if kind == Order.CHARGE:
        return charge_refusal(state, command)
    if kind == Order.ENGAGE:
        if not among(model.foes, target) or touching(state, index, target):
            return Refusal.WRONG_TARGET
        return unless(can_engage(state, setup, command, local(Route)), Refusal.NO_WAY)
    if kind == Order.FIGHT:
        return unless(among(model.foes, target), Refusal.WRONG_TARGET)
    if kind == Order.SHOOT:
        return shot_refusal(state, setup, index, target)
    if kind == Order.THROW:
        return throw_refusal(state, setup, index, target)
    if kind == Order.CONCENTRATE:
        return unless(may_concentrate(model), Refusal.UNSKILLED)
    if kind == Order.CAST:
        reason = formula_refusal(model, command.option)
        return (
            reason if reason != Refusal.NONE else target_refusal(state, setup, index, command.option, target)
        )
    if kind == Order.COMMAND:
        return authority_refusal(state, index, target)
    return unless(kind in (Order.WALK, Order.RUN), Refusal.NOT_NOW)
