"""The routes that a bot considers, and what it expects of each."""

import math

from wargym.envs.chariot.geometry import (
    HALF_WIDTH,
    Traffic,
    advance,
    bearing,
    clamp,
    in_frame,
    lane_of,
    pivot,
    progress_of,
    put_on_track,
    run_to_edge,
    run_to_traffic,
    station_at,
    stations_in,
)
from wargym.envs.chariot.movement import SHARPEST, STRAIGHT, pivots_allowed
from wargym.envs.chariot.state import HEADINGS, LANES, ROWS, STATIONS, Pose, Route, Setup, Track
from wargym.envs.chariot.styles import LANE, SHARE, STYLES
from wargym.envs.chariot.sweeps import passes_close
from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import clear, copy_into
from wargym.envs.core.records import Float64, Int64, Record

AS_ANNOUNCED = -1
CRASH_COST = 5.0  # inches that a driver would give up to be spared an accident's wounds
WIDEST_BEARING = 0.9  # the sine of the sharpest angle to the track that is surveyed
_LOOK_AHEAD = 5.0  # the last pivot also sets the first straight of the next move
_STRIDE = 1.5


class Forecast(Record):
    end: Pose
    progress: Float64  # where the move ends
    outlook: Float64
    risk: Float64  # of an accident
    met: Int64  # the seat that it rams
    passed: Int64  # a bit for each other seat that it could probably sweep


@kernel
def space_pivots(route: Route, distance: int, style: int) -> None:
    """Fix where a style's pivots fall. `foresee` then steers them."""
    pivots = pivots_allowed(distance)
    spare = distance - STRAIGHT * pivots
    clear(route)
    route.legs = pivots + 2
    for leg in range(1, pivots + 1):
        extra = spare * STYLES[pivots, style, leg, SHARE]
        route.straight[leg], spare = STRAIGHT + extra, spare - extra
    route.straight[pivots + 1] = spare


@kernel
def _steer(track: Track, pose: Pose, route: Route, leg: int, style: int) -> float:
    """The pivot that points the next leg at the style's lane."""
    is_last = leg == route.legs - 2
    inches = route.straight[leg + 1] + (_LOOK_AHEAD if is_last else 1.0)
    station = station_at(track, pose.station + stations_in(track, inches))
    lane = STYLES[route.legs - 2, style, leg, LANE] * (station.half_width - HALF_WIDTH)
    ahead, right = in_frame(pose, station.x - lane * station.dy, station.y + lane * station.dx)
    if ahead <= abs(right):
        return math.copysign(SHARPEST, right)
    slope = right / ahead
    return slope * (SHARPEST + 0.273 * (1 - abs(slope)))  # its arctangent, to a quarter of a degree


@kernel
def foresee(
    setup: Setup, traffic: Traffic, start: Pose, route: Route, first_leg: int, style: int, forecast: Forecast
) -> None:
    """Follow a route in the mind's eye. Given a style, choose its pivots on the way."""
    track, pose = setup.track, forecast.end
    copy_into(pose, start)
    error = 0.0 if style == AS_ANNOUNCED else setup.error
    forecast.risk, forecast.met, forecast.passed, drift = 0.0, NOBODY, 0, 0.0
    for leg in range(first_leg, route.legs):
        inches = route.straight[leg]
        if inches > 0:
            free, forecast.met, _ = run_to_traffic(traffic, pose, inches, 0)
            free, room = run_to_edge(track, pose, free, _STRIDE)
            for index in range(traffic.count):
                seat = int(traffic.seats[index])
                forecast.passed |= (
                    int(seat != forecast.met and passes_close(pose, traffic.poses[index], free)) << seat
                )
            advance(track, pose, free)
            if room < 0:
                forecast.risk, forecast.met = 1.0, NOBODY
                put_on_track(track, pose, pose.station, 0.0)
            elif leg < route.legs - 1:
                room = min(room, run_to_edge(track, pose, error * inches, _STRIDE)[1])
            forecast.risk = max(forecast.risk, _chance_of_using(room, drift))
            if forecast.risk == 1 or forecast.met != NOBODY:
                break
        if leg < route.legs - 1:
            if style != AS_ANNOUNCED:
                route.pivot[leg] = _steer(track, pose, route, leg, style)
            drift += (error * inches * pivot(track, traffic, pose, route.pivot[leg])) ** 2
    forecast.progress, forecast.outlook = progress_of(track, pose), outlook_at(setup, pose)


@kernel
def _chance_of_using(room: float, variance: float) -> float:
    """Roughly the chance that a normal error of that variance is more than `room`."""
    return 0.5 * clamp(1 - room / (3 * math.sqrt(variance) + 0.05), 0.0, 1.0) ** 2


@kernel
def worth(forecast: Forecast, began_at: float) -> float:
    """A route's value in inches: what it gains now and later, less what it risks."""
    return forecast.progress - began_at + forecast.outlook - CRASH_COST * forecast.risk


@kernel
def node_at(row: int, lane: int, heading: int) -> int:
    return ((row & (ROWS - 1)) * LANES + lane) * HEADINGS + heading


@kernel
def survey_cell(track: Track, pose: Pose) -> tuple[int, float, float]:
    """The first of the four surveyed poses about this one, and how far it lies across lanes and headings."""
    station = station_at(track, pose.station)
    cos, sin = bearing(station, pose)
    across = lane_of(station, pose.x, pose.y) / (station.half_width - HALF_WIDTH)
    askew = sin / WIDEST_BEARING if cos > 0 else math.copysign(1.0, sin)
    lane = (clamp(across, -1.0, 0.9999) + 1) * ((LANES - 1) / 2)
    heading = (clamp(askew, -1.0, 0.9999) + 1) * ((HEADINGS - 1) / 2)
    row = (pose.station + STATIONS // ROWS // 2) // (STATIONS // ROWS)
    return node_at(row, int(lane), int(heading)), lane - int(lane), heading - int(heading)


@kernel
def outlook_at(setup: Setup, pose: Pose) -> float:
    node, lane, heading = survey_cell(setup.track, pose)
    outlook = setup.survey.outlook
    left = outlook[node] * (1 - heading) + outlook[node + 1] * heading
    right = outlook[node + HEADINGS] * (1 - heading) + outlook[node + HEADINGS + 1] * heading
    return left * (1 - lane) + right * lane
