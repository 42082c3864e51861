"""Who may act at the decision in hand, and what is already under way, for a person's interface."""

import math

from wargym.envs.core.events import NOBODY
from wargym.envs.core.menu import Command
from wargym.envs.ground.bodies import gap_between
from wargym.envs.passe_a_dix.codes import Order, Phase, Refusal
from wargym.envs.passe_a_dix.observation import actor_of
from wargym.envs.passe_a_dix.rules.activation import activation_refusal
from wargym.envs.passe_a_dix.rules.deployment import waiting
from wargym.envs.passe_a_dix.rules.estimates import true_estimate
from wargym.envs.passe_a_dix.rules.throws import arm_of
from wargym.envs.passe_a_dix.state import MODELS, State


def actors(state: State) -> list[int]:
    """The models among which the mover chooses, or else the one that the decision is about."""
    match state.phase:
        case Phase.DEPLOY:
            return _members(waiting(state, state.to_move, state.deploying))
        case Phase.ACTIVATE:
            return [index for index in range(MODELS) if activation_refusal(state, index) == Refusal.NONE]
        case Phase.DECLARE:
            return _members(state.activation.undeclared)
        case Phase.PLACE:
            return [int(state.stray.target)]
    return [index for index in [actor_of(state)] if index != NOBODY]


def distance(state: State, command: Command) -> float:
    """From its actor to its target, edge to edge."""
    return gap_between(state.bodies, command.actor, command.target)


def exact_estimate(state: State, command: Command) -> float:
    """What a player with a tape would announce for a throw or a shot."""
    limit = arm_of(state.models[command.actor]) if command.kind == Order.THROW else math.inf
    return float(min(true_estimate(state, command), limit))


def _members(models: int) -> list[int]:
    return [index for index in range(MODELS) if models >> index & 1]


def pending(state: State) -> list[Command]:
    """The attack to react to, or the orders that the card's other models have declared."""
    activation = state.activation
    if state.phase in (Phase.REACT, Phase.DROP):
        return [activation.orders[activation.begun - 1]]
    return [activation.orders[place] for place in range(activation.declared * (state.phase == Phase.DECLARE))]
