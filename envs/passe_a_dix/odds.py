"""The odds of one command, for a person to weigh before giving it."""

from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.menu import Command
from wargym.envs.core.records import Float64, Record
from wargym.envs.ground.bodies import gap_between
from wargym.envs.ground.routes import Route
from wargym.envs.passe_a_dix.codes import Order, Phase
from wargym.envs.passe_a_dix.menu.forecasts import (
    aim_chance,
    expected_exchange,
    expected_shot,
    expected_strike,
    formula_chance,
    right_chance,
)
from wargym.envs.passe_a_dix.menu.prospects import points_now
from wargym.envs.passe_a_dix.rules.activation import current_order
from wargym.envs.passe_a_dix.rules.alchemy import HOSTILE
from wargym.envs.passe_a_dix.rules.charges import plan_charge
from wargym.envs.passe_a_dix.rules.melee import choosing
from wargym.envs.passe_a_dix.rules.shooting import in_range, point_blank
from wargym.envs.passe_a_dix.rules.throws import arm_of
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
        odds.damage, odds.harm = expected_exchange(state, setup, choosing(state), order.option)
    elif kind == Order.THROW:
        inches = gap_between(state.bodies, index, target)
        odds.chance = right_chance(setup, inches, arm_of(state.models[index]))
        odds.points = points_now(state, setup, index, target)
    elif kind == Order.SHOOT and state.phase == Phase.REACT:
        odds.chance = current_order(state).kind == Order.CHARGE or in_range(state, index, target)
        odds.damage = odds.chance * expected_shot(state, setup, index, target, 0.0, 0)
    elif kind == Order.SHOOT:
        aim, shift = aim_chance(state, setup, index, target), point_blank(state, index, target)
        odds.chance = in_range(state, index, target)
        odds.damage = odds.chance * expected_shot(state, setup, index, target, aim, shift)
    elif kind == Order.CHARGE:
        odds.chance = plan_charge(state, setup, order, local(Route))
        odds.damage = odds.chance * expected_strike(state, setup, index, target, 1, 0)
    elif kind in (Order.FIGHT, Order.ENGAGE):
        odds.damage = expected_strike(state, setup, index, target, 0, 0)
    elif kind == Order.CAST and HOSTILE[order.option]:
        odds.chance = formula_chance(state, setup, index, target)
