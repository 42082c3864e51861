"""Bases, track edges and the distances between them.

A kernel that takes `Records` or `Numbers` also serves the menu, which follows several routes at once.
"""

import math

from wargym.envs.chariot.codes import Status
from wargym.envs.chariot.state import MAX_CHARIOTS, STATIONS, Pose, Race, Track
from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import copy_into
from wargym.envs.core.records import Array, Int8, Int64, Record, sized
from wargym.envs.core.vectors import (
    WIDTH,
    Numbers,
    Records,
    any_of,
    at,
    elements,
    greater,
    lesser,
    like,
    root,
    where,
    whole,
)

CM_PER_INCH = 2.54
HALF_LENGTH, HALF_WIDTH = 5 / CM_PER_INCH, 2.5 / CM_PER_INCH
DIAGONAL = 2 * math.hypot(HALF_LENGTH, HALF_WIDTH)
SKIN = 0.01  # bases in contact stand this far apart, so that rounding never makes them overlap
FAR = 1e6
_HALVINGS = 4  # a pivot that is cut short is right to 3°


class Traffic(Record):
    """The other chariots that a move could meet."""

    count: Int64
    poses: Array[Pose] = sized(MAX_CHARIOTS)
    seats: Array[Int8] = sized(MAX_CHARIOTS)


@kernel
def clamp(value: Numbers, low: Numbers, high: Numbers) -> Numbers:
    return lesser(greater(value, low), high)


@kernel
def station_at(track: Track, number: Numbers) -> Records:
    return at(track.stations, number & (STATIONS - 1))


@kernel
def in_frame(frame: Records, x: Numbers, y: Numbers) -> tuple[Numbers, Numbers]:
    """How far a point lies ahead of a pose or a station, and how far to its right."""
    x, y = x - frame.x, y - frame.y
    return x * frame.dx + y * frame.dy, y * frame.dx - x * frame.dy


@kernel
def bearing(frame: Records, pose: Records) -> tuple[Numbers, Numbers]:
    """The cosine and sine of the angle by which `pose` faces to the right of a pose or a station."""
    return pose.dx * frame.dx + pose.dy * frame.dy, pose.dy * frame.dx - pose.dx * frame.dy


@kernel
def squared_apart(pose: Records, other: Records) -> Numbers:
    x, y = other.x - pose.x, other.y - pose.y
    return x * x + y * y


@kernel
def stations_in(track: Track, inches: Numbers) -> Numbers:
    return whole(inches * track.density + (STATIONS + 0.5)) - STATIONS  # rounds negative lengths too


@kernel
def nearer_station(track: Track, guess: Numbers, x: Numbers, y: Numbers) -> Numbers:
    return guess + stations_in(track, in_frame(station_at(track, guess), x, y)[0])


@kernel
def lane_of(station: Records, x: Numbers, y: Numbers) -> Numbers:
    """How far to the right of the centre line a point near `station` lies."""
    ahead, right = in_frame(station, x, y)
    return right - 0.5 * station.curvature * ahead * ahead


@kernel
def lane_point(station: Records, lane: Numbers) -> tuple[Numbers, Numbers]:
    return station.x - lane * station.dy, station.y + lane * station.dx


@kernel
def progress_of(track: Track, pose: Records) -> Numbers:
    return pose.station * track.spacing + in_frame(station_at(track, pose.station), pose.x, pose.y)[0]


@kernel
def put_on_track(track: Track, pose: Pose, number: int, lane: float) -> None:
    """Stand a base at a station, facing along the track."""
    station = station_at(track, number)
    pose.x, pose.y = lane_point(station, lane)
    pose.dx, pose.dy, pose.station = station.dx, station.dy, number


@kernel
def advance(track: Track, pose: Records, inches: Numbers) -> None:
    x, y = pose.x + inches * pose.dx, pose.y + inches * pose.dy
    guess = nearer_station(track, pose.station + stations_in(track, inches), x, y)
    pose.x, pose.y, pose.station = x, y, nearer_station(track, guess, x, y)


@kernel
def slide(pose: Records, inches: Numbers) -> None:
    """Move sideways, to the right."""
    pose.x -= inches * pose.dy
    pose.y += inches * pose.dx


@kernel
def rotate(pose: Records, angle: Numbers) -> None:
    """Turn by up to 45°. The series are exact to 1e-8 there, quick, and the same on every machine."""
    square = angle * angle
    sin = angle * (1 + square * (-1 / 6 + square * (1 / 120 + square * (-1 / 5040 + square * (1 / 362880)))))
    cos = root(1 - sin * sin)
    pose.dx, pose.dy = pose.dx * cos - pose.dy * sin, pose.dy * cos + pose.dx * sin


@kernel
def clearance(track: Track, pose: Records, ahead: Numbers) -> Numbers:
    """The room between the track's edges and a line as wide as the base, `ahead` of its centre."""
    x, y = pose.x + ahead * pose.dx, pose.y + ahead * pose.dy
    station = station_at(track, nearer_station(track, pose.station + stations_in(track, ahead), x, y))
    return station.half_width - abs(lane_of(station, x, y)) - HALF_WIDTH * abs(bearing(station, pose)[0])


@kernel
def run_to_edge(track: Track, pose: Pose, inches: float, stride: float) -> tuple[float, bool]:
    """How much of a straight run is free of the edges, to within `stride`, and whether one ends it."""
    free = 0.0
    while free < inches:
        probes = lesser(free + stride * (1 + elements()), inches)
        rooms = clearance(track, pose, probes + HALF_LENGTH)
        for probe in range(WIDTH if any_of(rooms < 0) else 0):
            if rooms[probe] < 0:
                return free, True
            free = probes[probe]
        free += stride * WIDTH
    return inches, False


@kernel
def shadows(pose: Records, other: Records) -> tuple[Numbers, Numbers]:
    """How near two centres can be, along either base and across it, before the bases' shadows overlap."""
    cos, sin = bearing(pose, other)
    cos, sin = abs(cos), abs(sin)
    return HALF_LENGTH * (1 + cos) + HALF_WIDTH * sin, HALF_WIDTH * (1 + cos) + HALF_LENGTH * sin


@kernel
def overlap(pose: Records, other: Pose) -> Numbers:
    is_near = squared_apart(pose, other) <= (DIAGONAL + SKIN) ** 2
    if not any_of(is_near):
        return is_near
    along, across = shadows(pose, other)
    ahead, right = in_frame(pose, other.x, other.y)
    behind, left = in_frame(other, pose.x, pose.y)
    return (greater(abs(ahead), abs(behind)) < along) & (greater(abs(right), abs(left)) < across)


@kernel
def crossing(offset: Numbers, rate: Numbers, extent: Numbers) -> tuple[Numbers, Numbers]:
    """Between which distances `offset + rate × distance` is within `extent` of zero."""
    is_level, for_ever = abs(rate) < 1e-9, where(abs(offset) < extent, FAR, -FAR)
    rate = where(is_level, 1.0, rate)
    middle, half = -offset / rate, extent / abs(rate)
    return where(is_level, -for_ever, middle - half), where(is_level, for_ever, middle + half)


@kernel
def run_to_base(pose: Records, other: Pose, sideways: int) -> tuple[Numbers, Numbers]:
    """How far a base can go before it touches another, or FAR; and whether it then touches its flank.

    It goes straight ahead, or with `sideways` 1 or −1 to its right or left.
    """
    along, across = shadows(pose, other)
    ahead, right = in_frame(pose, other.x, other.y)
    cos, sin = bearing(other, pose)
    if sideways:
        beside, room, before, depth = ahead, along, sideways * right, across
        rate_along, rate_across = -sideways * sin, sideways * cos
    else:
        beside, room, before, depth = right, across, ahead, along
        rate_along, rate_across = cos, sin
    in_the_way = (abs(beside) < room) & (before > -depth)
    if not any_of(in_the_way):
        return like(ahead, FAR), in_the_way
    ahead, right = in_frame(other, pose.x, pose.y)
    enters_ends, leaves_ends = crossing(ahead, rate_along, along)
    enters_flanks, leaves_flanks = crossing(right, rate_across, across)
    enters_both, leaves = greater(enters_ends, enters_flanks), lesser(leaves_ends, leaves_flanks)
    enters = greater(before - depth, enters_both)
    touches = in_the_way & (enters < lesser(leaves, before + depth)) & (leaves > 0)
    on_flank = where(enters > enters_both, abs(rate_across) > abs(rate_along), enters_flanks > enters_ends)
    return where(touches, greater(enters - SKIN, 0.0), FAR), touches & on_flank


@kernel
def run_to_traffic(
    traffic: Traffic, pose: Records, inches: Numbers, sideways: int
) -> tuple[Numbers, Numbers, Numbers]:
    """How much of a run is free of chariots, the seat of the one that ends it, and whether on its flank."""
    met, on_flank = like(inches, NOBODY), like(inches, False)
    for index in range(traffic.count):
        other, reach = at(traffic.poses, index), inches + DIAGONAL + 2 * SKIN
        if any_of(squared_apart(pose, other) <= reach * reach):
            free, flank = run_to_base(pose, other, sideways)
            is_sooner = free < inches
            inches, met = lesser(free, inches), where(is_sooner, traffic.seats[index], met)
            on_flank = where(is_sooner, flank, on_flank)
    return inches, met, on_flank


@kernel
def touches_traffic(traffic: Traffic, pose: Records) -> Numbers:
    touches = like(pose.x, False)
    for index in range(traffic.count):
        touches |= overlap(pose, at(traffic.poses, index))
    return touches


@kernel
def is_free(track: Track, traffic: Traffic, pose: Records) -> Numbers:
    """Whether a base may stand there."""
    room = lesser(clearance(track, pose, -HALF_LENGTH), clearance(track, pose, HALF_LENGTH))
    return (room >= 0) & ~touches_traffic(traffic, pose)


@kernel
def pivot(track: Track, traffic: Traffic, pose: Records, angle: Numbers) -> Numbers:
    """Pivot about the centre, stopping short of any contact. Returns the angle turned."""
    turned, step, is_turning = like(angle, 0.0), angle, angle != 0
    for _ in range(1 + _HALVINGS):
        dx, dy = pose.dx, pose.dy
        rotate(pose, step)
        fits = is_turning & is_free(track, traffic, pose)
        pose.dx, pose.dy = where(fits, pose.dx, dx), where(fits, pose.dy, dy)
        turned, is_turning = where(fits, turned + step, turned), is_turning & ~(fits & (step == angle))
        if not any_of(is_turning):
            break
        step = step * 0.5
    return turned


@kernel
def centres_apart(pose: Pose, other: Pose) -> float:
    return math.sqrt(squared_apart(pose, other))


@kernel
def _corners_from(pose: Pose, other: Pose) -> float:
    """The distance from a base to the nearest corner of another."""
    ahead, right = in_frame(pose, other.x, other.y)
    cos, sin = bearing(pose, other)
    least = FAR
    for along in (-HALF_LENGTH, HALF_LENGTH):
        for across in (-HALF_WIDTH, HALF_WIDTH):
            beyond = max(abs(ahead + along * cos - across * sin) - HALF_LENGTH, 0.0)
            beside = max(abs(right + along * sin + across * cos) - HALF_WIDTH, 0.0)
            least = min(least, beyond * beyond + beside * beside)
    return math.sqrt(least)


@kernel
def within(pose: Pose, other: Pose, inches: float) -> bool:
    """Whether two bases are no more than that far apart, edge to edge."""
    centres = centres_apart(pose, other)
    if centres > inches + DIAGONAL or centres <= inches + 2 * HALF_WIDTH:
        return centres <= inches + DIAGONAL
    return min(_corners_from(pose, other), _corners_from(other, pose)) <= inches


@kernel
def find_traffic(state: Race, seat: int, inches: float, traffic: Traffic) -> None:
    """List the chariots that one could touch by going that far."""
    count, own = 0, state.chariots[seat].pose
    for other in range(state.players):
        rival = at(state.chariots, other)
        copy_into(at(traffic.poses, count), rival.pose)  # kept only if it counts, which spares a branch
        traffic.seats[count] = other
        is_near = centres_apart(own, rival.pose) < inches + DIAGONAL
        count += is_near & (other != seat) & (rival.status == Status.RACING)
    traffic.count = count
