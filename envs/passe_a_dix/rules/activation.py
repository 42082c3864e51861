"""Activating a card, and the rounds in which its models declare their actions."""

from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import copy_into
from wargym.envs.core.menu import Command
from wargym.envs.ground.bodies import gap_between
from wargym.envs.passe_a_dix.codes import Order, Phase, Refusal
from wargym.envs.passe_a_dix.rules.models import (
    among,
    band_of,
    friends_of,
    has,
    is_alchemist,
    is_friend,
    is_present,
    only,
    own_mind,
    seat_of,
)
from wargym.envs.passe_a_dix.rules.profile import Skill
from wargym.envs.passe_a_dix.rules.turns import give_go
from wargym.envs.passe_a_dix.state import State

REACTIVATION = 1  # AP


@kernel
def activation_refusal(state: State, index: int) -> int:
    if not is_present(state, index) or seat_of(index) != state.player:
        return Refusal.WRONG_MODEL
    model = state.models[index]
    return Refusal.NONE if model.ap > REACTIVATION * model.activated else Refusal.NO_AP


@kernel
def activate(state: State, index: int) -> None:
    activation, model = state.activation, state.models[index]
    activation.active = only(index)
    if model.activated:
        model.ap -= REACTIVATION
    else:
        for friend in friends_of(index):
            if is_present(state, friend) and state.models[friend].profile.card == model.profile.card:
                state.models[friend].activated = True
                activation.active |= only(friend)
    state.passes, state.must_activate = 0, False
    begin_round(state)


@kernel
def begin_round(state: State) -> None:
    """Each active model with AP left declares an action. With none, it is the other player's go."""
    activation = state.activation
    activation.declared = activation.begun = activation.undeclared = activation.wary = 0
    activation.favoured = False
    for index in band_of(state.player):
        if among(activation.active, index) and state.models[index].ap > 0:
            activation.undeclared |= only(index)
    if activation.undeclared:
        state.phase, state.to_move = Phase.DECLARE, state.player
    else:
        activation.active = 0
        give_go(state, 1 - state.player)


@kernel
def cost_of(kind: int) -> int:
    """In AP. That of a fight is paid for its combat card, which may turn out to be Inactive."""
    return 0 if kind in (Order.PASS, Order.DROP, Order.COMMAND) else 2 if kind == Order.RUN else 1


@kernel
def budget(state: State, index: int) -> int:
    return 1 if state.activation.favoured else int(state.models[index].ap)


@kernel
def declare(state: State, command: Command) -> None:
    activation = state.activation
    if not activation.favoured and command.kind != Order.FIGHT:
        state.models[command.actor].ap -= cost_of(command.kind)
    copy_into(activation.orders[activation.declared], command)
    activation.declared += 1
    cross_off(state, only(command.actor))


@kernel
def stop(state: State, index: int) -> None:
    """The model keeps its AP and acts no more in this activation. Any other number stops them all."""
    stopping = only(index) if among(state.activation.undeclared, index) else state.activation.undeclared
    state.activation.active &= ~stopping
    cross_off(state, stopping)


@kernel
def cross_off(state: State, models: int) -> None:
    state.activation.undeclared &= ~models
    if not state.activation.undeclared:
        state.phase = Phase.RESOLVE


@kernel
def current_order(state: State) -> Command:
    return state.activation.orders[state.activation.begun - 1]


@kernel
def is_next(state: State, kind: int, target: int) -> bool:
    """Whether the round's next order is of that kind, at that target."""
    activation = state.activation
    if activation.begun == activation.declared:
        return False
    following = activation.orders[activation.begun]
    return following.kind == kind and following.target == target


@kernel
def authority_refusal(state: State, index: int, target: int) -> int:
    model = state.models[index]
    if not has(model, Skill.AUTHORITY) or model.commanded:
        return Refusal.UNSKILLED
    if state.activation.declared > 0 or state.activation.favoured:
        return Refusal.NOT_NOW
    if not is_friend(state, index, target) or among(state.activation.active, target):
        return Refusal.WRONG_TARGET
    if state.models[target].profile.hero or is_alchemist(state.models[target]):
        return Refusal.WRONG_TARGET
    return (
        Refusal.NONE if gap_between(state.bodies, index, target) <= own_mind(model) else Refusal.OUT_OF_RANGE
    )


@kernel
def use_authority(state: State, index: int, target: int) -> None:
    state.models[index].commanded = state.activation.favoured = True
    state.activation.undeclared = only(target)
