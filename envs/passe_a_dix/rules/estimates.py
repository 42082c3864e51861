"""Judging distances without a ruler."""

import math

from wargym.envs.core.dice import normal
from wargym.envs.core.kernel import kernel
from wargym.envs.core.menu import Command
from wargym.envs.ground.bodies import gap_between
from wargym.envs.passe_a_dix.state import Setup, State

HAIR = 1e-3  # positions are stored in 32 bits, so 7" may measure 7.000001"


@kernel
def rounded_up(inches: float) -> int:
    return max(0, math.ceil(inches - HAIR))


@kernel
def misjudged(state: State, setup: Setup, inches: float) -> float:
    return inches * max(0.0, 1.0 + setup.eye_error * normal(state.dice))


@kernel
def announce(state: State, setup: Setup, order: Command, limit: float) -> float:
    """A person's estimate, or a bot's: the distance to the middle of the target's base, misjudged."""
    if not order.by_eye:
        return float(order.amount)
    middle = gap_between(state.bodies, order.actor, order.target) + state.bodies.radius[order.target]
    return min(misjudged(state, setup, middle), limit)


@kernel
def wrong_by(state: State, order: Command, estimate: float) -> int:
    """In whole inches, rounded up. An estimate is right when it lands on the target's base."""
    near = gap_between(state.bodies, order.actor, order.target)
    far = near + 2 * state.bodies.radius[order.target]
    return rounded_up(max(near - estimate, estimate - far))
