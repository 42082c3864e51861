"""The routes that a bot considers, and what it expects of each."""

import math

from wargym.envs.chariot.menu.styles import LANE, SAME_FIRST_LEG, SHARE, STYLE_COUNT, STYLES
from wargym.envs.chariot.rules.geometry import (
    HALF_LENGTH,
    HALF_WIDTH,
    Traffic,
    advance,
    bearing,
    clamp,
    clearance,
    in_frame,
    lane_of,
    lane_point,
    pivot,
    progress_of,
    put_on_track,
    run_to_edge,
    run_to_traffic,
    station_at,
    stations_in,
)
from wargym.envs.chariot.rules.movement import SHARPEST, STRAIGHT, pivots_allowed
from wargym.envs.chariot.rules.sweeps import passes_close
from wargym.envs.chariot.state import HEADINGS, LANES, ROWS, STATIONS, Pose, Route, Setup, Track
from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import clear, copy_into
from wargym.envs.core.records import Array, Bool, Float64, Int64, Record, sized

CRASH_COST = 5.0  # inches that a driver would give up to be spared an accident's wounds
WIDEST_BEARING = 0.9  # the sine of the sharpest angle to the track in the pace table
LOOK_AHEAD = 5.0  # the last pivot also sets the first straight of the next move
_STRIDE = 1.5


class Forecast(Record):
    """A route followed in the mind's eye."""

    end: Pose
    progress: Float64  # where the move ends
    outlook: Float64
    risk: Float64  # of an accident
    drift: Float64  # the variance of its line, from misjudged pivots
    met: Int64  # the seat that it rams
    passed: Int64  # a bit for each other seat that it could probably sweep
    is_stopped: Bool


class Plans(Record):
    """A route in each style, and what is expected of it."""

    count: Int64
    routes: Array[Route] = sized(STYLE_COUNT)
    forecasts: Array[Forecast] = sized(STYLE_COUNT)


@kernel
def plan_routes(
    setup: Setup, traffic: Traffic, start: Pose, distance: int, free_pivot: bool, plans: Plans
) -> None:
    """Steer a route in each style. They go leg by leg together, so that the processor overlaps their work."""
    track, pivots, routes, forecasts = setup.track, pivots_allowed(distance), plans.routes, plans.forecasts
    styles = plans.count = STYLE_COUNT if pivots else 1
    for style in range(styles):
        _space_pivots(routes[style], distance, style)
        set_off(forecasts[style], start)
    for leg in range(0 if free_pivot else 1, pivots + 2):
        for style in range(styles if leg else 0):
            twin = SAME_FIRST_LEG[pivots, style] if leg == 1 and not free_pivot else style
            if twin < style:
                copy_into(forecasts[style], forecasts[twin])
            else:
                drive_leg(track, traffic, routes[style], leg, setup.error, forecasts[style])
        for style in range(styles if leg <= pivots else 0):
            if not forecasts[style].is_stopped:
                routes[style].pivot[leg] = _steer(track, forecasts[style].end, routes[style], leg, style)
        for style in range(styles if leg <= pivots else 0):
            take_pivot(track, traffic, routes[style], leg, setup.error, forecasts[style])
    for style in range(styles):
        arrive(setup, forecasts[style])


@kernel
def foresee(setup: Setup, traffic: Traffic, start: Pose, route: Route, leg: int, forecast: Forecast) -> None:
    """Follow the rest of a route that has been announced and measured."""
    set_off(forecast, start)
    for next_leg in range(leg, route.legs):
        drive_leg(setup.track, traffic, route, next_leg, 0.0, forecast)
        if next_leg < route.legs - 1:
            take_pivot(setup.track, traffic, route, next_leg, 0.0, forecast)
    arrive(setup, forecast)


@kernel
def _space_pivots(route: Route, distance: int, style: int) -> None:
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
    inches = route.straight[leg + 1] + (LOOK_AHEAD if is_last else 1.0)
    station = station_at(track, pose.station + stations_in(track, inches))
    lane = STYLES[route.legs - 2, style, leg, LANE] * (station.half_width - HALF_WIDTH)
    x, y = lane_point(station, lane)
    ahead, right = in_frame(pose, x, y)
    return towards(ahead, right)


@kernel
def towards(ahead: float, right: float) -> float:
    """The pivot that best faces a point."""
    if ahead <= abs(right):
        return math.copysign(SHARPEST, right)
    slope = right / ahead
    return slope * (SHARPEST + 0.273 * (1 - abs(slope)))  # its arctangent, to a quarter of a degree


@kernel
def set_off(forecast: Forecast, start: Pose) -> None:
    clear(forecast)
    copy_into(forecast.end, start)
    forecast.met = NOBODY


@kernel
def drive_leg(
    track: Track, traffic: Traffic, route: Route, leg: int, error: float, forecast: Forecast
) -> None:
    pose, inches = forecast.end, route.straight[leg]
    if forecast.is_stopped or inches <= 0:
        return
    free, met, _ = run_to_traffic(traffic, pose, inches, 0)
    free, room = run_to_edge(track, pose, free, _STRIDE)
    for index in range(traffic.count):
        seat = int(traffic.seats[index])
        forecast.passed |= int((seat != met) & passes_close(pose, traffic.poses[index], free)) << seat
    advance(track, pose, free)
    if room < 0:
        forecast.risk, met = 1.0, NOBODY
        put_on_track(track, pose, pose.station, 0.0)
    elif leg < route.legs - 1 and error > 0:
        room = min(room, clearance(track, pose, error * inches + HALF_LENGTH))
    forecast.risk = max(forecast.risk, _chance_of_using(room, forecast.drift))
    forecast.met, forecast.is_stopped = met, forecast.risk == 1 or met != NOBODY


@kernel
def take_pivot(
    track: Track, traffic: Traffic, route: Route, leg: int, error: float, forecast: Forecast
) -> None:
    if not forecast.is_stopped:
        turned = pivot(track, traffic, forecast.end, route.pivot[leg])
        forecast.drift += (error * route.straight[leg] * turned) ** 2


@kernel
def arrive(setup: Setup, forecast: Forecast) -> None:
    forecast.progress = progress_of(setup.track, forecast.end)
    forecast.outlook = outlook_at(setup, forecast.end)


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
def table_cell(track: Track, pose: Pose) -> tuple[int, float, float]:
    """The first of the table's four poses about this one, and how far it lies across lanes and headings."""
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
    node, lane, heading = table_cell(setup.track, pose)
    outlook = setup.paces.outlook
    left = outlook[node] * (1 - heading) + outlook[node + 1] * heading
    right = outlook[node + HEADINGS] * (1 - heading) + outlook[node + HEADINGS + 1] * heading
    return left * (1 - lane) + right * lane
