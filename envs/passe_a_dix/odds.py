"""The odds of one command, for a person to weigh before giving it."""

from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.menu import Command
from wargym.envs.core.records import Float64, Record
from wargym.envs.ground.bodies import base_of
from wargym.envs.ground.geometry import gap
from wargym.envs.ground.routes import Route
from wargym.envs.passe_a_dix.codes import Order, Phase
from wargym.envs.passe_a_dix.menu.forecasts import (
    Duel,
    aim_chance,
    charge_chance,
    expected_exchange,
    expected_on_bearer,
    expected_shot,
    expected_strike,
    formula_chance,
    right_chance,
    weigh_duel,
)
from wargym.envs.passe_a_dix.menu.prospects import banked, points_now
from wargym.envs.passe_a_dix.rules.activation import current_order
from wargym.envs.passe_a_dix.rules.alchemy import HOSTILE
from wargym.envs.passe_a_dix.rules.charges import plan_charge
from wargym.envs.passe_a_dix.rules.estimates import wrong_by
from wargym.envs.passe_a_dix.rules.melee import choosing
from wargym.envs.passe_a_dix.rules.models import seat_of
from wargym.envs.passe_a_dix.rules.shooting import in_range, point_blank
from wargym.envs.passe_a_dix.rules.throws import arm_of, caught_at, throw_worth
from wargym.envs.passe_a_dix.state import Setup, State


class Forecast(Record):
    chance: Float64  # that a throw is judged right, a shot reaches, a charge arrives or a formula works
    points: Float64  # scored, on average
    damage: Float64  # dealt, on average
    harm: Float64  # taken, on average


def forecast(state: State, setup: Setup, command: Command) -> Forecast:
    """Of a legal command."""
    odds = Forecast.blank()
    _forecast(state, setup, command, odds)
    return odds


@kernel
def _forecast(state: State, setup: Setup, order: Command, odds: Forecast) -> None:
    kind, index, target = order.kind, order.actor, order.target
    odds.chance = 1.0
    if kind == Order.PLAY_CARD:
        duel = local(Duel)
        weigh_duel(duel, state)
        odds.damage, odds.harm = expected_exchange(duel, state, setup, choosing(state), order.option)
    elif kind == Order.THROW:
        odds.chance, odds.points = _throw(state, setup, order)
    elif kind == Order.SHOOT and state.phase == Phase.REACT:
        odds.chance = current_order(state).kind == Order.CHARGE or in_range(state, index, target)
        odds.damage = odds.chance * expected_shot(state, setup, index, target, 0.0, 0)
    elif kind == Order.SHOOT:
        aim, shift = aim_chance(state, setup, index, target), point_blank(state, index, target)
        aim = aim if order.by_eye else _is_right(state, order)
        odds.chance = in_range(state, index, target)
        odds.damage = odds.chance * expected_shot(state, setup, index, target, aim, shift)
    elif kind == Order.CHARGE:
        route = local(Route)
        odds.chance = plan_charge(state, setup, order, route)
        if order.by_eye:
            odds.chance *= charge_chance(setup, route.cost, state.models[index].profile.charge)
        odds.damage = odds.chance * expected_strike(state, setup, index, target, 1, 0)
    elif kind in (Order.FIGHT, Order.ENGAGE):
        odds.damage = expected_strike(state, setup, index, target, 0, 0)
    elif state.phase == Phase.DROP:
        odds.harm = expected_on_bearer(state, setup, current_order(state), kind == Order.DROP)
    elif kind == Order.CAST and HOSTILE[order.option]:
        odds.chance = formula_chance(state, setup, index, target)


@kernel
def _throw(state: State, setup: Setup, order: Command) -> tuple[float, float]:
    index, target = order.actor, order.target
    thrower, catcher = base_of(state.bodies, index), base_of(state.bodies, target)
    if order.by_eye:
        chance = right_chance(setup, gap(thrower, catcher), arm_of(state.models[index]))
        return chance, points_now(state, setup, index, target)
    chance = _is_right(state, order)
    worth = throw_worth(seat_of(index), thrower, catcher, caught_at(thrower, catcher))
    return chance, chance * max(0, worth - banked(state, index))


@kernel
def _is_right(state: State, order: Command) -> float:
    return 0.0 if wrong_by(state, order, order.amount) else 1.0
