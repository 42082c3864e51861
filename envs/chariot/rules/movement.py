"""Pace, the announced route, and driving it."""

import math

from wargym.envs.chariot.codes import EventKind, Pace, Refusal, Status
from wargym.envs.chariot.rules.collisions import collide, first_obstacle
from wargym.envs.chariot.rules.damage import living_mounts
from wargym.envs.chariot.rules.geometry import Traffic, advance, clamp, find_traffic, pivot
from wargym.envs.chariot.rules.placing import note_position, show_pose
from wargym.envs.chariot.rules.sweeps import SWEEP_REACH, next_sweep
from wargym.envs.chariot.state import LONGEST_MOVE, Move, Race, Track
from wargym.envs.core.dice import Dice, d6, normal
from wargym.envs.core.events import NOBODY, emit
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import unset
from wargym.envs.core.menu import Command

STRAIGHT = 3.0  # before each pivot
SHARPEST_DEGREES = 45.0
SHARPEST = math.radians(SHARPEST_DEGREES)
_ROUNDING = 1e-3  # commands hold 32-bit numbers


@kernel
def pace_dice(pace: int, mounts: int) -> int:
    if pace == Pace.STEADY:
        return 0
    return 2 if pace == Pace.WHIP and mounts != 2 else 1


@kernel
def pace_change(pace: int, mounts: int, first: int, second: int) -> int:
    """What a pace adds to Speed, given two dice of which it reads `pace_dice`."""
    if pace != Pace.WHIP:
        return -first if pace == Pace.REINS else 0
    if mounts == 2:
        return first
    return max(first, second) if mounts == 3 else min(first, second)


@kernel
def roll_pace(state: Race, pace: int) -> None:
    chariot = state.chariots[state.move.seat]
    mounts = living_mounts(chariot)
    first = d6(state.dice) if pace_dice(pace, mounts) >= 1 else 0
    second = d6(state.dice) if pace_dice(pace, mounts) == 2 else 0
    state.move.distance = chariot.profile.speed + pace_change(pace, mounts, first, second)
    chariot.tally.whips += pace == Pace.WHIP
    emit(state.log, EventKind.PACE, state.move.seat, pace, state.move.distance)


@kernel
def pivots_allowed(distance: int) -> int:
    """The rule's allowance, or fewer if the move has no room for the straights between them."""
    return min(3 if distance <= 9 else 2 if distance <= 12 else 1, int(distance / STRAIGHT))


@kernel
def route_refusal(move: Move, command: Command) -> int:
    if not 0 <= command.option <= pivots_allowed(move.distance):
        return Refusal.TOO_MANY_PIVOTS
    if command.amount != 0 and not move.free_pivot:
        return Refusal.NO_FREE_PIVOT
    if not abs(command.amount) <= SHARPEST_DEGREES + _ROUNDING:
        return Refusal.PIVOT_TOO_SHARP
    total = 0.0
    for index in range(command.option):
        if not command.points[index, 0] >= STRAIGHT - _ROUNDING:
            return Refusal.PIVOT_TOO_SOON
        if not abs(command.points[index, 1]) <= SHARPEST_DEGREES + _ROUNDING:
            return Refusal.PIVOT_TOO_SHARP
        total += command.points[index, 0]
    return Refusal.NONE if total <= move.distance + _ROUNDING else Refusal.ROUTE_TOO_LONG


@kernel
def judged(dice: Dice, inches: float, error: float) -> float:
    """A length as the eye makes it."""
    return inches * (1 + error * normal(dice)) if error > 0 else inches


@kernel
def measure_route(move: Move, command: Command, dice: Dice, error: float) -> None:
    """Lay out the announced route. However its pivots are misjudged, the total and the 3" minimum hold."""
    route, left, pivots = move.route, float(move.distance), int(command.option)
    route.legs, route.straight[0], route.pivot[0] = pivots + 2, 0.0, math.radians(float(command.amount))
    for leg in range(1, pivots + 1):
        longest = left - STRAIGHT * (pivots - leg)
        route.straight[leg] = clamp(judged(dice, command.points[leg - 1, 0], error), STRAIGHT, longest)
        route.pivot[leg] = math.radians(float(command.points[leg - 1, 1]))
        left -= route.straight[leg]
    route.straight[pivots + 1], route.pivot[pivots + 1] = left, 0.0


@kernel
def drive(state: Race, track: Track) -> bool:
    """Drive on along the route. Returns True if it pauses for a chance to sweep, and False at its end."""
    move, traffic = state.move, unset(Traffic)
    route, chariot = move.route, state.chariots[move.seat]
    find_traffic(state, move.seat, LONGEST_MOVE + SWEEP_REACH, traffic)
    while move.leg < route.legs and chariot.status == Status.RACING:
        if move.leg > 0:
            free, met, on_flank = first_obstacle(track, traffic, chariot.pose, route.straight[move.leg])
            is_last = met != NOBODY or move.leg == route.legs - 1
            inches, move.alongside, move.slide = next_sweep(
                track, traffic, chariot.pose, free, is_last, move.passed
            )
            advance(track, chariot.pose, inches)
            route.straight[move.leg] -= inches
            note_position(state, track, move.seat)
            if chariot.status == Status.FINISHED:
                break
            if move.alongside != NOBODY:
                move.passed |= 1 << int(move.alongside)
                return True
            if met != NOBODY:
                collide(state, track, move.seat, met, on_flank)
                break
        if route.pivot[move.leg] != 0:
            pivot(track, traffic, chariot.pose, route.pivot[move.leg])
            show_pose(state, move.seat)
        move.leg += 1
    return False
