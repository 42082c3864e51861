"""Who may act at the decision in hand, and what is already under way, for a person's interface."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.menu import Command
from wargym.envs.passe_a_dix.codes import Phase, Refusal
from wargym.envs.passe_a_dix.observation import actor_of
from wargym.envs.passe_a_dix.rules.activation import activation_refusal
from wargym.envs.passe_a_dix.rules.deployment import waiting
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


def _members(models: int) -> list[int]:
    return [index for index in range(MODELS) if models >> index & 1]


def pending(state: State) -> list[Command]:
    """The attack to react to, or the orders that the card's other models have declared."""
    activation = state.activation
    if state.phase == Phase.REACT:
        return [activation.orders[activation.begun - 1]]
    return [activation.orders[place] for place in range(activation.declared * (state.phase == Phase.DECLARE))]
