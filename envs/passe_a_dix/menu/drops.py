"""The menu of a bearer under attack: keep the pebble, or drop it behind itself or toward a friend."""

import math

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.menu import Menu, offer
from wargym.envs.ground.bodies import base_of
from wargym.envs.ground.geometry import Base, along, base, gap
from wargym.envs.passe_a_dix.codes import Order
from wargym.envs.passe_a_dix.menu.features import AP, DAMAGE, POINTS, Features, describe_spot, describe_target
from wargym.envs.passe_a_dix.menu.forecasts import expected_on_bearer
from wargym.envs.passe_a_dix.menu.prospects import best_catcher
from wargym.envs.passe_a_dix.rules.activation import current_order
from wargym.envs.passe_a_dix.rules.field import PEBBLE_RADIUS
from wargym.envs.passe_a_dix.rules.models import band_of, is_bearer, is_present, seat_of
from wargym.envs.passe_a_dix.rules.pebbles import at_feet
from wargym.envs.passe_a_dix.state import Setup, State

KEEP, BEHIND, TO_FRIEND = range(3)


@kernel
def offer_drops(state: State, setup: Setup, menu: Menu[Features]) -> None:
    order = current_order(state)
    index, own, threat = order.target, base_of(state.bodies, order.target), base_of(state.bodies, order.actor)
    offer(menu, KEEP, Order.KEEP, index, order.actor)
    row = menu.features[KEEP]
    describe_spot(row, state, index, own)
    describe_target(row, state.models[order.actor])
    row.idle, row.ap_left = 1.0, state.models[index].ap / AP
    row.harm = expected_on_bearer(state, setup, order, False) / DAMAGE
    if order.kind == Order.SHOOT:  # any other attack ties it up
        row.prospect = best_catcher(state, setup, index, NOBODY)[1] / POINTS
    x, y = along(own[0], own[1], threat[0], threat[1], -1.0)
    offer_drop(state, setup, menu, BEHIND, x, y)
    friend, inches = nearest_fetcher(state, seat_of(index), own)
    if inches < math.inf and not state.models[index].foes:
        offer_drop(state, setup, menu, TO_FRIEND, state.bodies.x[friend], state.bodies.y[friend])


@kernel
def offer_drop(state: State, setup: Setup, menu: Menu[Features], slot: int, x: float, y: float) -> None:
    order, row = current_order(state), menu.features[slot]
    index, (x, y) = order.target, at_feet(state, order.target, x, y)
    command, spot = offer(menu, slot, Order.DROP, index, NOBODY), base(x, y, PEBBLE_RADIUS)
    command.points[0, 0], command.points[0, 1] = x, y
    describe_spot(row, state, index, spot)
    describe_target(row, state.models[order.actor])
    row.throw, row.ap_left, row.prospect_gain = (
        -1.0,
        state.models[index].ap / AP,
        -menu.features[KEEP].prospect,
    )
    row.harm = expected_on_bearer(state, setup, order, True) / DAMAGE
    # The chance of losing it, by how far each side has to go.
    ours, theirs = (
        nearest_fetcher(state, seat_of(index), spot)[1],
        nearest_fetcher(state, 1 - seat_of(index), spot)[1],
    )
    row.takes_pebble = -0.5 if ours == theirs else -1 / (1 + theirs / ours)


@kernel
def nearest_fetcher(state: State, seat: int, spot: Base) -> tuple[int, float]:
    """The seat's nearest model that is free to fetch a pebble, and the inches from its centre."""
    found, nearest, order = NOBODY, math.inf, current_order(state)
    for index in band_of(seat):
        model, own = state.models[index], base_of(state.bodies, index)
        is_tied = model.foes != 0 or (index == order.actor and order.kind != Order.SHOOT)
        inches = gap(spot, own) + spot[2] + own[2]
        if is_present(state, index) and not (is_bearer(model) or is_tied) and inches < nearest:
            found, nearest = index, inches
    return found, nearest
