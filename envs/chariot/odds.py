"""What a legal command should lead to, for a person who is about to give it."""

from dataclasses import dataclass

from wargym.envs.chariot.codes import EventKind, Order, Phase
from wargym.envs.chariot.menu.features import WOUND_SCALE
from wargym.envs.chariot.menu.forecast import Plans, plan_routes
from wargym.envs.chariot.menu.odds import impact_odds
from wargym.envs.chariot.menu.paces import PACE_ODDS
from wargym.envs.chariot.rules.collisions import CHARGE
from wargym.envs.chariot.rules.combat import CANNON_MINIMUM
from wargym.envs.chariot.rules.damage import living_mounts
from wargym.envs.chariot.rules.geometry import Traffic, within
from wargym.envs.chariot.rules.movement import drive, measure_route
from wargym.envs.chariot.rules.sweeps import EVERYONE
from wargym.envs.chariot.state import Race, Setup
from wargym.envs.core.events import MOVED
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import copy_into, local
from wargym.envs.core.menu import Command, make_command
from wargym.envs.core.table import Table

_TRIALS = 1000


@dataclass(frozen=True)
class Odds:
    inches: float = 0.0  # that a pace covers, on average
    crash: float = 0.0  # a chance, like `wreck` and `ram`
    wounds: float = 0.0  # dealt, on average
    wreck: float = 0.0
    ram: float = 0.0
    is_too_close: bool = False  # for a cannon


@dataclass(frozen=True)
class Course:
    """A route as it would be driven with no error and no sweep."""

    trace: list[tuple[float, float]]
    heading: float  # radians, at its end
    inches: float  # gained along the track
    events: set[int]  # the kinds that befall the mover
    may_sweep: list[int]
    rammed: int | None


def course_of(table: Table[Race], route: Command) -> Course:
    seat, may_sweep = int(table.to_move[0]), []
    trial, before = table.sample(seat, 0), table.position.chariots[seat]
    measured = make_command(route.kind, option=route.option, amount=route.amount, points=route.points)
    events = trial.play(measured)
    while not trial.over and trial.position.phase == Phase.SWEEP:
        may_sweep.append(int(trial.position.move.alongside))
        events += trial.play(make_command(Order.PASS))
    own = [event for event in events if event.actor == seat]
    moves = [event for event in own if event.kind == MOVED]
    return Course(
        trace=[(float(before.pose.x), float(before.pose.y)), *((float(at.x), float(at.y)) for at in moves)],
        heading=float(moves[-1].angle),
        inches=trial.position.chariots[seat].progress - before.progress,
        events={int(event.kind) for event in own},
        may_sweep=may_sweep,
        rammed=next((int(event.target) for event in own if event.kind == EventKind.RAM), None),
    )


def odds_of(table: Table[Race], command: Command) -> Odds:
    state, setup = table.position, table.setup
    chariot = state.chariots[table.to_move[0]]
    if command.kind == Order.ROUTE:
        crash, ram = _route_risks(state, setup, command)
        return Odds(crash=crash, ram=ram)
    if command.kind == Order.PACE:
        inches, crash = _pace_odds(state, setup, int(command.option))
        return Odds(inches, crash)
    for action, offer in table.offers().items():
        if (offer.kind, offer.target, offer.option) == (command.kind, command.target, command.option):
            row = table.menu[0].features[action]
            fires_cannon = command.kind == Order.SHOOT and chariot.profile.cannon
            is_too_close = fires_cannon and within(
                chariot.pose, state.chariots[command.target].pose, CANNON_MINIMUM
            )
            return Odds(0.0, row.accident, row.dealt * WOUND_SCALE, row.wrecks, is_too_close=is_too_close)
    return Odds()


def ram_odds(table: Table[Race], target: int) -> Odds:
    """Of the mover's ram, once it is made."""
    state = table.position
    rammer, charges = state.chariots[state.to_move].profile, int(state.move.distance >= CHARGE)
    wounds, wreck, _ = impact_odds(rammer, state.chariots[target], charges)
    return Odds(wounds=wounds, wreck=wreck)


@kernel
def _route_risks(state: Race, setup: Setup, route: Command) -> tuple[float, float]:
    """The chances of an accident and of a ram, from driving it on copies with errors of their own."""
    trial, before = local(Race), state.chariots[state.move.seat].tally
    after, crashes, rams = trial.chariots[state.move.seat].tally, 0, 0
    for number in range(_TRIALS):
        copy_into(trial, state)
        trial.dice.stream, trial.move.passed = number, EVERYONE
        measure_route(trial.move, route, trial.dice, setup.error if route.by_eye else 0.0)
        drive(trial, setup.track)
        crashes, rams = crashes + trial.move.crashed, rams + (after.rams > before.rams)
    return crashes / _TRIALS, rams / _TRIALS


@kernel
def _pace_odds(state: Race, setup: Setup, pace: int) -> tuple[float, float]:
    """The mean move, and about the chance of an accident on the safest route, with nobody in the way."""
    chariot, nobody, plans = state.chariots[state.to_move], local(Traffic), local(Plans)
    inches = crash = 0.0
    for change, odds in enumerate(PACE_ODDS[pace, living_mounts(chariot)]):
        if odds > 0:
            distance, least = chariot.profile.speed + change - 6, 1.0
            plan_routes(setup, nobody, chariot.pose, distance, state.move.free_pivot, plans)
            for style in range(plans.count):
                least = min(least, plans.forecasts[style].risk)
            inches, crash = inches + odds * distance, crash + odds * least
    return inches, crash
