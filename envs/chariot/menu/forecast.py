"""The routes that a bot considers, and what it expects of each.

They are followed a vector at a time. So a `forecast` here is several, of which some may have stopped.
"""

from wargym.envs.chariot.menu.styles import AIMS, OPENERS, OPENINGS, SAME_FIRST_LEG, STRAIGHTS, STYLE_COUNT
from wargym.envs.chariot.rules.geometry import (
    FAR,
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
    run_to_traffic,
    station_at,
    stations_in,
)
from wargym.envs.chariot.rules.movement import SHARPEST, pivots_allowed
from wargym.envs.chariot.rules.sweeps import passes_close
from wargym.envs.chariot.state import HEADINGS, LANES, ROWS, STATIONS, Pose, Route, Setup, Track
from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.records import Array, Bool, Float64, Int32, Int64, Record, sized
from wargym.envs.core.vectors import (
    WIDTH,
    Numbers,
    Records,
    any_of,
    at,
    copy_each,
    elements,
    greater,
    lesser,
    like,
    root,
    vector_of,
    where,
    whole,
    with_sign,
)

CRASH_COST = 5.0  # inches that a driver would give up to be spared an accident's wounds
WIDEST_BEARING = 0.9  # the sine of the sharpest angle to the track in the pace table
LOOK_AHEAD = 5.0  # the last pivot also sets the first straight of the next move
_STRIDE = 1.5
_ROW_BITS = (STATIONS // ROWS).bit_length() - 1


class Forecast(Record):
    """A route followed in the mind's eye."""

    end: Pose
    progress: Float64  # where the move ends
    lane: Float64  # there, from −1 at the left edge to 1
    outlook: Float64
    risk: Float64  # of an accident
    drift: Float64  # the variance of its line, from misjudged pivots
    met: Int32  # the seat that it rams
    passed: Int32  # a bit for each other seat that it could probably sweep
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
    """Steer a route in each style."""
    track, forecast, distance = setup.track, vector_of(Forecast), max(distance, 0)
    pivots, straights = pivots_allowed(distance), STRAIGHTS[distance]
    plans.count = STYLE_COUNT if pivots else 1
    for first in range(0, 0 if free_pivot else OPENINGS[pivots], WIDTH):  # many styles begin alike
        styles = at(OPENERS[pivots], first + elements())
        set_off(forecast, start)
        drive_leg(track, traffic, at(straights[1], styles), setup.error * (pivots > 0), forecast)
        copy_each(at(plans.forecasts, styles), forecast)
    for last in range(plans.count - 1, -1, -WIDTH):  # backward, since they begin as earlier ones do
        styles = greater(last - elements(), 0)
        routes = at(plans.routes, styles)
        routes.legs, routes.pivot[0] = pivots + 2, 0.0
        if free_pivot:
            set_off(forecast, start)
        else:
            copy_each(forecast, at(plans.forecasts, at(SAME_FIRST_LEG[pivots], styles)))
        for leg in range(0 if free_pivot else 1, pivots + 1):
            straight, onward = at(straights[leg], styles), at(straights[leg + 1], styles)
            aim = onward + (LOOK_AHEAD if leg == pivots else 1.0)
            angle = _steer(track, forecast.end, aim, at(AIMS[pivots, leg], styles))
            routes.straight[leg], routes.straight[leg + 1] = straight, onward
            routes.pivot[leg] = take_pivot(track, traffic, angle, setup.error * straight, forecast)
            drive_leg(track, traffic, onward, setup.error * (leg < pivots), forecast)
        arrive(setup, forecast)
        copy_each(at(plans.forecasts, styles), forecast)


@kernel
def foresee(setup: Setup, traffic: Traffic, route: Route, leg: int, forecast: Records) -> None:
    """Follow the rest of a route that has been announced and measured."""
    exactly = like(forecast.risk, 0.0)
    for next_leg in range(leg, route.legs):
        drive_leg(setup.track, traffic, like(exactly, route.straight[next_leg]), 0.0, forecast)
        if next_leg < route.legs - 1:
            take_pivot(setup.track, traffic, like(exactly, route.pivot[next_leg]), exactly, forecast)
    arrive(setup, forecast)


@kernel
def _steer(track: Track, pose: Records, inches: Numbers, lane: Numbers) -> Numbers:
    """The pivot that faces a lane, from −1 at the left edge to 1, that much further along the track."""
    station = station_at(track, pose.station + stations_in(track, inches))
    x, y = lane_point(station, lane * (station.half_width - HALF_WIDTH))
    ahead, right = in_frame(pose, x, y)
    return towards(ahead, right)


@kernel
def towards(ahead: Numbers, right: Numbers) -> Numbers:
    """The pivot that best faces a point."""
    slope = right / ahead
    angle = slope * (SHARPEST + 0.273 * (1 - abs(slope)))  # its arctangent, to a quarter of a degree
    return where(ahead <= abs(right), with_sign(SHARPEST, right), angle)


@kernel
def set_off(forecast: Records, start: Pose) -> None:
    copy_each(forecast.end, start)
    forecast.risk = forecast.drift = 0.0
    forecast.met, forecast.passed, forecast.is_stopped = NOBODY, 0, False


@kernel
def drive_leg(track: Track, traffic: Traffic, inches: Numbers, error: float, forecast: Records) -> None:
    """`error` is in judging its length, so there is none on a route's last leg."""
    pose, goes = forecast.end, ~forecast.is_stopped & (inches > 0)
    if not any_of(goes):
        return
    free, met, _ = run_to_traffic(traffic, pose, where(goes, inches, 0.0), 0)
    free, room = _room_on_the_way(track, pose, free)
    for index in range(traffic.count):
        seat, other = int(traffic.seats[index]), at(traffic.poses, index)
        forecast.passed |= where(goes & (met != seat) & passes_close(pose, other, free), 1 << seat, 0)
    began_at, crashes = pose.station, room < 0
    advance(track, pose, free)
    pose.station = where(goes, pose.station, began_at)
    if error > 0:
        room = lesser(room, clearance(track, pose, error * inches + HALF_LENGTH))
    risk = greater(forecast.risk, where(goes, _chance_of_using(room, forecast.drift), 0.0))
    forecast.risk, forecast.met = where(crashes, 1.0, risk), where(goes & ~crashes, met, forecast.met)
    forecast.is_stopped |= crashes | (met != NOBODY)
    if any_of(crashes):  # it will restart from the centre line
        centre = station_at(track, pose.station)
        pose.x, pose.y = where(crashes, centre.x, pose.x), where(crashes, centre.y, pose.y)
        pose.dx, pose.dy = where(crashes, centre.dx, pose.dx), where(crashes, centre.dy, pose.dy)


@kernel
def _room_on_the_way(track: Track, pose: Records, inches: Numbers) -> tuple[Numbers, Numbers]:
    """Roughly how much of a straight run is free of the edges, and the least room: below 0 at a crash."""
    free, least, stride = like(inches, 0.0), like(inches, FAR), 0.0
    while any_of(stride < inches):
        stride += _STRIDE
        probe = lesser(stride, inches)
        least = lesser(clearance(track, pose, probe + HALF_LENGTH), least)
        free = where(least < 0, free, probe)
    return free, where(inches > 0, least, FAR)


@kernel
def take_pivot(track: Track, traffic: Traffic, angle: Numbers, error: Numbers, forecast: Records) -> Numbers:
    """`error` is in inches, along the leg that it ends. Returns the angle to announce."""
    angle = where(forecast.is_stopped, 0.0, angle)
    aside = error * pivot(track, traffic, forecast.end, angle)
    forecast.drift += aside * aside
    return angle


@kernel
def arrive(setup: Setup, forecast: Records) -> None:
    track, end = setup.track, forecast.end
    forecast.progress, forecast.lane, forecast.outlook = (
        progress_of(track, end),
        relative_lane(track, end),
        outlook_at(setup, end),
    )


@kernel
def _chance_of_using(room: Numbers, variance: Numbers) -> Numbers:
    """Roughly the chance that a normal error of that variance is more than `room`."""
    share = clamp(1 - room / (3 * root(variance) + 0.05), 0.0, 1.0)
    return 0.5 * (share * share)


@kernel
def worth(forecast: Forecast, began_at: float) -> float:
    """A route's value in inches: what it gains now and later, less what it risks."""
    return forecast.progress - began_at + forecast.outlook - CRASH_COST * forecast.risk


@kernel
def relative_lane(track: Track, pose: Records) -> Numbers:
    """From −1 where a base touches the left edge to 1 at the right."""
    station = station_at(track, pose.station)
    return lane_of(station, pose.x, pose.y) / (station.half_width - HALF_WIDTH)


@kernel
def node_at(row: Numbers, lane: Numbers, heading: Numbers) -> Numbers:
    return ((row & (ROWS - 1)) * LANES + lane) * HEADINGS + heading


@kernel
def table_cell(track: Track, pose: Records) -> tuple[Numbers, Numbers, Numbers]:
    """The first of the table's four poses about this one, and how far it lies across lanes and headings."""
    cos, sin = bearing(station_at(track, pose.station), pose)
    askew = where(cos > 0, sin / WIDEST_BEARING, with_sign(1.0, sin))
    lane = (clamp(relative_lane(track, pose), -1.0, 0.9999) + 1) * ((LANES - 1) / 2)
    heading = (clamp(askew, -1.0, 0.9999) + 1) * ((HEADINGS - 1) / 2)
    row = (pose.station + STATIONS // ROWS // 2) >> _ROW_BITS
    return node_at(row, whole(lane), whole(heading)), lane - whole(lane), heading - whole(heading)


@kernel
def outlook_at(setup: Setup, pose: Records) -> Numbers:
    node, lane, heading = table_cell(setup.track, pose)
    outlook = setup.paces.outlook
    left = at(outlook, node) * (1 - heading) + at(outlook, node + 1) * heading
    right = at(outlook, node + HEADINGS) * (1 - heading) + at(outlook, node + HEADINGS + 1) * heading
    return left * (1 - lane) + right * lane
