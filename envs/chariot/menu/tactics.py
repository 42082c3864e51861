"""Routes that take account of a rival: to ram it, sweep it, pass it on either side, or block it."""

import numpy as np

from wargym.envs.chariot.codes import Status
from wargym.envs.chariot.menu.forecast import (
    LOOK_AHEAD,
    Forecast,
    arrive,
    drive_leg,
    set_off,
    take_pivot,
    towards,
    worth,
)
from wargym.envs.chariot.rules.geometry import (
    FAR,
    HALF_LENGTH,
    HALF_WIDTH,
    Traffic,
    clamp,
    in_frame,
    lane_of,
    lane_point,
    shadows,
    station_at,
    stations_in,
)
from wargym.envs.chariot.rules.movement import STRAIGHT, pivots_allowed
from wargym.envs.chariot.state import Chariot, Pose, Race, Route, Setup, Track
from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import copy_into, local, unset
from wargym.envs.core.records import Array, Codes, Record, sized
from wargym.envs.core.vectors import WIDTH, Numbers, at, copy_each, elements, like, root, vector_of, where

_LENGTH = 2 * HALF_LENGTH
_SWEEP_GAP, _LEAST_GAP, _PASSING_GAP = 0.8, 0.2, 2.5  # between the two bases
_FOLLOWING = 16.0  # a chariot further behind than this is not worth blocking
_MOST_RISK = 0.25  # of an accident
_REACHED = 2.0  # a waypoint is no longer steered for once it is this close
# The ways tried: how far short of the spot to aim, and the share of the way there to go straight.
_SHORT, _SHARE = np.resize([0.0, 3.5, -3.0, 0.0], WIDTH), np.resize([0.0, 0.0, 0.0, 0.6], WIDTH)


class Tactic(Codes):
    RAM = "ram it"
    SWEEP = "come alongside, to sweep it"
    PASS_LEFT = "pass it on the left"
    PASS_RIGHT = "pass it on the right"
    BLOCK = "stop in its way"


TACTICS = len(Tactic)


class _Ways(Record):
    routes: Array[Route] = sized(WIDTH)
    forecasts: Array[Forecast] = sized(WIDTH)


@kernel
def rival_ahead(state: Race, other_than: int) -> int:
    """The nearest that is level with the mover or ahead of it, if the move can get there."""
    own, nearest, least = state.chariots[state.move.seat], NOBODY, state.move.distance + _LENGTH
    for seat in range(state.players):
        lead = state.chariots[seat].progress - own.progress
        if _is_rival(state, seat) and seat != other_than and -HALF_LENGTH < lead < least:
            nearest, least = seat, lead
    return nearest


@kernel
def follower(state: Race) -> int:
    """The rival that will be closest behind after the move. One that has yet to move counts as closer."""
    end, nearest, least = state.chariots[state.move.seat].progress + state.move.distance, NOBODY, FAR
    for seat in range(state.players):
        rival = state.chariots[seat]
        gap, handicap = end - rival.progress, _LENGTH * rival.has_moved
        if _is_rival(state, seat) and _LENGTH < gap < _FOLLOWING and gap + handicap < least:
            nearest, least = seat, gap + handicap
    return nearest


@kernel
def _is_rival(state: Race, seat: int) -> bool:
    return seat != state.move.seat and state.chariots[seat].status == Status.RACING


@kernel
def plan_tactic(
    state: Race, setup: Setup, traffic: Traffic, tactic: int, target: int, route: Route, forecast: Forecast
) -> bool:
    """Fill in the best route that does what the tactic asks with little risk, if there is one."""
    own, rival = state.chariots[state.move.seat], state.chariots[target]
    if tactic == Tactic.BLOCK:
        number, lane = _spot_before(setup.track, own, rival, state.move.distance)
    else:
        number, lane = int(rival.pose.station), _lane_beside(setup.track, own.pose, rival.pose, tactic)
    can_pass = own.progress < rival.progress < own.progress + state.move.distance
    if lane == FAR or (tactic in (Tactic.PASS_LEFT, Tactic.PASS_RIGHT) and not can_pass):
        return False
    ways, best = unset(_Ways), -FAR
    spots = number - stations_in(setup.track, at(_SHORT, elements()))
    _steer_by(state, setup, traffic, spots, lane, at(_SHARE, elements()), ways)
    for way in range(WIDTH):
        expected = ways.forecasts[way]
        value = worth(expected, own.progress)
        if value > best and expected.risk <= _MOST_RISK and _succeeds(tactic, target, rival, expected):
            best = value
            copy_into(route, ways.routes[way])
            copy_into(forecast, expected)
    return best > -FAR


@kernel
def _lane_beside(track: Track, own: Pose, rival: Pose, tactic: int) -> float:
    """The lane in which to meet a rival or go by it, or FAR if there is no room on that side."""
    station, level = station_at(track, rival.station), local(Pose)
    lane = lane_of(station, rival.x, rival.y)
    if tactic == Tactic.RAM:
        return lane
    level.dx, level.dy = station.dx, station.dy
    touching = shadows(level, rival)[1]
    spare = station.half_width - HALF_WIDTH - touching  # on either side of a rival on the centre line
    side = -1 if tactic == Tactic.PASS_LEFT else 1
    if tactic == Tactic.SWEEP:
        side = 1 if lane_of(station_at(track, own.station), own.x, own.y) > lane else -1
        side = side if spare - side * lane > 2 * _LEAST_GAP else -side
    gap = min((spare - side * lane) / 2, _SWEEP_GAP if tactic == Tactic.SWEEP else _PASSING_GAP)
    return lane + side * (touching + gap) if gap > _LEAST_GAP else FAR


@kernel
def _spot_before(track: Track, own: Chariot, rival: Chariot, distance: int) -> tuple[int, float]:
    """The station at which the move should end, and the lane there that a rival is heading for, or FAR."""
    number, gap = own.pose.station + stations_in(track, distance), own.progress + distance - rival.progress
    station, pose = station_at(track, number), rival.pose
    lane = lane_of(station, pose.x + gap * pose.dx, pose.y + gap * pose.dy)
    widest = station.half_width - HALF_WIDTH - 2 * _LEAST_GAP
    return number, clamp(lane, -widest, widest) if abs(lane) < widest + 2 * HALF_WIDTH else FAR


@kernel
def _steer_by(
    state: Race, setup: Setup, traffic: Traffic, number: Numbers, lane: float, share: Numbers, ways: _Ways
) -> None:
    """Head for a lane at a station, pivot again on getting there, and then keep to that lane."""
    track, move, forecast, routes = setup.track, state.move, vector_of(Forecast), at(ways.routes, elements())
    pose, pivots = forecast.end, pivots_allowed(max(move.distance, 0))
    left, straight = like(share, float(move.distance)), like(share, 0.0)
    x, y = lane_point(station_at(track, number), like(share, lane))
    routes.legs, routes.pivot[0] = pivots + 2, 0.0
    set_off(forecast, state.chariots[move.seat].pose)
    wanted = share * in_frame(pose, x, y)[0]
    for leg in range(0 if move.free_pivot else 1, pivots + 1):
        if leg > 0:
            straight = clamp(wanted, STRAIGHT, left - STRAIGHT * (pivots - leg))
            routes.straight[leg], left = straight, left - straight
            drive_leg(track, traffic, straight, setup.error, forecast)
        ahead, right = in_frame(pose, x, y)
        is_there, even = ahead < _REACHED, left / (pivots - leg + 1)
        wanted = where(is_there, even, root(ahead * ahead + right * right))
        onward = station_at(track, pose.station + stations_in(track, even + LOOK_AHEAD * (leg == pivots)))
        onward_x, onward_y = lane_point(onward, like(share, lane))
        ahead, right = in_frame(pose, where(is_there, onward_x, x), where(is_there, onward_y, y))
        routes.pivot[leg] = take_pivot(
            track, traffic, towards(ahead, right), setup.error * straight, forecast
        )
    routes.straight[pivots + 1] = left
    drive_leg(track, traffic, left, 0.0, forecast)
    arrive(setup, forecast)
    copy_each(at(ways.forecasts, elements()), forecast)


@kernel
def _succeeds(tactic: int, target: int, rival: Chariot, forecast: Forecast) -> bool:
    if tactic == Tactic.RAM:
        return forecast.met == target
    if forecast.met != NOBODY:
        return False
    if tactic == Tactic.SWEEP:
        return (forecast.passed >> target) & 1 == 1
    if tactic == Tactic.BLOCK:
        ahead, right = in_frame(rival.pose, forecast.end.x, forecast.end.y)
        return ahead > HALF_LENGTH and abs(right) < 1.5 * HALF_WIDTH
    return forecast.progress > rival.progress
