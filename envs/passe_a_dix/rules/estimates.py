"""Judging distances without a ruler."""

import math

from wargym.envs.core.dice import normal
from wargym.envs.core.events import emit_at
from wargym.envs.core.kernel import kernel
from wargym.envs.core.menu import Command
from wargym.envs.ground.bodies import gap_between
from wargym.envs.passe_a_dix.codes import EventKind
from wargym.envs.passe_a_dix.state import Setup, State

HAIR = 1e-3  # positions are stored in 32 bits, so 7" may measure 7.000001"


@kernel
def rounded_up(inches: float) -> int:
    return max(0, math.ceil(inches - HAIR))


@kernel
def misjudged(state: State, setup: Setup, inches: float) -> float:
    return inches * max(0.0, 1.0 + setup.eye_error * normal(state.dice))


@kernel
def true_estimate(state: State, order: Command) -> float:
    """The distance to the middle of the target's base."""
    return gap_between(state.bodies, order.actor, order.target) + state.bodies.radius[order.target]


@kernel
def announce(state: State, setup: Setup, order: Command, limit: float) -> float:
    """The order's estimate. By eye it is misjudged, and the true one stands in if none is given."""
    if not order.by_eye:
        return float(order.amount)
    meant = float(order.amount) if setup.v1 and order.amount > 0 else true_estimate(state, order)
    return min(misjudged(state, setup, meant), limit)


@kernel
def tell_measure(state: State, setup: Setup, order: Command, estimate: float) -> None:
    if setup.v1 and order.by_eye:
        near = gap_between(state.bodies, order.actor, order.target)
        emit_at(state.log, EventKind.MEASURED, order.actor, order.target, 0, estimate, near)


@kernel
def wrong_by(state: State, order: Command, estimate: float) -> int:
    """In whole inches, rounded up. An estimate is right when it lands on the target's base."""
    near = gap_between(state.bodies, order.actor, order.target)
    far = near + 2 * state.bodies.radius[order.target]
    return rounded_up(max(near - estimate, estimate - far))
