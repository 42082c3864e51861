"""What a legal command should lead to, for a person who is about to give it."""

from dataclasses import dataclass

from wargym.envs.chariot.codes import EventKind, Order, Phase
from wargym.envs.chariot.menu.features import MOVE_SCALE, WOUND_SCALE
from wargym.envs.chariot.menu.odds import impact_odds
from wargym.envs.chariot.rules.collisions import CHARGE
from wargym.envs.core.events import MOVED
from wargym.envs.core.menu import Command, make_command
from wargym.envs.core.table import Table


@dataclass(frozen=True)
class Odds:
    inches: float = 0.0  # along the track
    crash: float = 0.0  # a chance, like `wreck`
    wounds: float = 0.0  # dealt, on average
    wreck: float = 0.0


@dataclass(frozen=True)
class Course:
    """A route as it would be driven with no error and no sweep."""

    trace: list[tuple[float, float]]
    heading: float  # radians, at its end
    inches: float  # gained along the track
    events: set[int]  # the kinds that befall the mover
    may_sweep: list[int]
    rammed: int | None


def course_of(table: Table, route: Command) -> Course:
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
        trace=[(float(at.x), float(at.y)) for at in (before.pose, *moves)],
        heading=float(moves[-1].angle),
        inches=trial.position.chariots[seat].progress - before.progress,
        events={int(event.kind) for event in own},
        may_sweep=may_sweep,
        rammed=next((int(event.target) for event in own if event.kind == EventKind.RAM), None),
    )


def ram_odds(table: Table, target: int) -> Odds:
    state = table.position
    rammer, charges = state.chariots[state.to_move].profile, int(state.move.distance >= CHARGE)
    wounds, wreck, _ = impact_odds(rammer, state.chariots[target], charges)
    return Odds(wounds=wounds, wreck=wreck)


def odds_of(table: Table, command: Command) -> Odds:
    """Of any command but a route."""
    for action, offer in table.offers().items():
        if (offer.kind, offer.target, offer.option) == (command.kind, command.target, command.option):
            row = table.menu[0].features[action]
            return Odds(row.progress * MOVE_SCALE, row.accident, row.dealt * WOUND_SCALE, row.wrecks)
    return Odds()
