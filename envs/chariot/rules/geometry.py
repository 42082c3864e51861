"""Bases, track edges and the distances between them."""

import math

from wargym.envs.chariot.codes import Status
from wargym.envs.chariot.state import MAX_CHARIOTS, STATIONS, Pose, Race, Station, Track
from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import copy_into, local
from wargym.envs.core.records import Array, Int8, Int64, Record, sized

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
def clamp(value: float, low: float, high: float) -> float:
    value = value if value > low else low
    return value if value < high else high


@kernel
def station_at(track: Track, number: int) -> Station:
    return track.stations[number & (STATIONS - 1)]


@kernel
def in_frame(frame: Pose | Station, x: float, y: float) -> tuple[float, float]:
    """How far a point lies ahead of a pose or a station, and how far to its right."""
    x, y = x - frame.x, y - frame.y
    return x * frame.dx + y * frame.dy, y * frame.dx - x * frame.dy


@kernel
def bearing(frame: Pose | Station, pose: Pose) -> tuple[float, float]:
    """The cosine and sine of the angle by which `pose` faces to the right of `frame`."""
    return pose.dx * frame.dx + pose.dy * frame.dy, pose.dy * frame.dx - pose.dx * frame.dy


@kernel
def stations_in(track: Track, inches: float) -> int:
    return int(inches * track.density + (STATIONS + 0.5)) - STATIONS  # rounds negative lengths too


@kernel
def nearer_station(track: Track, guess: int, x: float, y: float) -> int:
    return guess + stations_in(track, in_frame(station_at(track, guess), x, y)[0])


@kernel
def lane_of(station: Station, x: float, y: float) -> float:
    """How far to the right of the centre line a point near `station` lies."""
    ahead, right = in_frame(station, x, y)
    return right - 0.5 * station.curvature * ahead * ahead


@kernel
def lane_point(station: Station, lane: float) -> tuple[float, float]:
    return station.x - lane * station.dy, station.y + lane * station.dx


@kernel
def progress_of(track: Track, pose: Pose) -> float:
    return pose.station * track.spacing + in_frame(station_at(track, pose.station), pose.x, pose.y)[0]


@kernel
def put_on_track(track: Track, pose: Pose, number: int, lane: float) -> None:
    """Stand a base at a station, facing along the track."""
    station = station_at(track, number)
    pose.x, pose.y = lane_point(station, lane)
    pose.dx, pose.dy, pose.station = station.dx, station.dy, number


@kernel
def advance(track: Track, pose: Pose, inches: float) -> None:
    pose.x += inches * pose.dx
    pose.y += inches * pose.dy
    guess = nearer_station(track, pose.station + stations_in(track, inches), pose.x, pose.y)
    pose.station = nearer_station(track, guess, pose.x, pose.y)


@kernel
def slide(pose: Pose, inches: float) -> None:
    """Move sideways, to the right."""
    pose.x -= inches * pose.dy
    pose.y += inches * pose.dx


@kernel
def rotate(pose: Pose, angle: float) -> None:
    """Turn by up to 45°. The series are exact to 1e-8 there, quick, and the same on every machine."""
    square = angle * angle
    sin = angle * (1 + square * (-1 / 6 + square * (1 / 120 + square * (-1 / 5040 + square * (1 / 362880)))))
    cos = math.sqrt(1 - sin * sin)
    pose.dx, pose.dy = pose.dx * cos - pose.dy * sin, pose.dy * cos + pose.dx * sin


@kernel
def clearance(track: Track, pose: Pose, ahead: float) -> float:
    """The room between the track's edges and a line as wide as the base, `ahead` of its centre."""
    x, y = pose.x + ahead * pose.dx, pose.y + ahead * pose.dy
    station = station_at(track, nearer_station(track, pose.station + stations_in(track, ahead), x, y))
    return station.half_width - abs(lane_of(station, x, y)) - HALF_WIDTH * abs(bearing(station, pose)[0])


@kernel
def run_to_edge(track: Track, pose: Pose, inches: float, stride: float) -> tuple[float, float]:
    """How much of a straight run is free of the edges, to within `stride`, and the least room on the way."""
    free, least = 0.0, FAR
    while free < inches:
        probe = clamp(free + stride, 0.0, inches)
        room = clearance(track, pose, probe + HALF_LENGTH)
        if room < 0:
            return free, room
        free, least = probe, clamp(room, 0.0, least)
    return inches, least


@kernel
def shadows(pose: Pose, other: Pose) -> tuple[float, float]:
    """How near two centres can be, along either base and across it, before the bases' shadows overlap."""
    cos, sin = bearing(pose, other)
    cos, sin = abs(cos), abs(sin)
    return HALF_LENGTH * (1 + cos) + HALF_WIDTH * sin, HALF_WIDTH * (1 + cos) + HALF_LENGTH * sin


@kernel
def overlap(pose: Pose, other: Pose) -> bool:
    if (other.x - pose.x) ** 2 + (other.y - pose.y) ** 2 > (DIAGONAL + SKIN) ** 2:
        return False
    along, across = shadows(pose, other)
    ahead, right = in_frame(pose, other.x, other.y)
    if abs(ahead) >= along or abs(right) >= across:
        return False
    ahead, right = in_frame(other, pose.x, pose.y)
    return abs(ahead) < along and abs(right) < across


@kernel
def crossing(offset: float, rate: float, extent: float) -> tuple[float, float]:
    """Between which distances `offset + rate × distance` is within `extent` of zero."""
    if abs(rate) < 1e-9:
        return (-FAR, FAR) if abs(offset) < extent else (FAR, -FAR)
    middle, half = -offset / rate, extent / abs(rate)
    return middle - half, middle + half


@kernel
def run_to_base(pose: Pose, other: Pose, sideways: int) -> tuple[float, bool]:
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
    if abs(beside) >= room or before <= -depth:
        return FAR, False
    ahead, right = in_frame(other, pose.x, pose.y)
    enters_ends, leaves_ends = crossing(ahead, rate_along, along)
    enters_flanks, leaves_flanks = crossing(right, rate_across, across)
    enters, leaves = max(before - depth, enters_ends, enters_flanks), min(leaves_ends, leaves_flanks)
    if enters >= min(leaves, before + depth) or leaves <= 0:
        return FAR, False
    on_corner = enters > max(enters_ends, enters_flanks)
    on_flank = abs(rate_across) > abs(rate_along) if on_corner else enters_flanks > enters_ends
    return max(enters - SKIN, 0.0), on_flank


@kernel
def run_to_traffic(traffic: Traffic, pose: Pose, inches: float, sideways: int) -> tuple[float, int, bool]:
    """How much of a run is free of chariots, the seat of the one that ends it, and whether on its flank."""
    met, on_flank = NOBODY, False
    for index in range(traffic.count):
        other = traffic.poses[index]
        if (other.x - pose.x) ** 2 + (other.y - pose.y) ** 2 > (inches + DIAGONAL + 2 * SKIN) ** 2:
            continue
        free, flank = run_to_base(pose, other, sideways)
        if free < inches:
            inches, met, on_flank = free, int(traffic.seats[index]), flank
    return inches, met, on_flank


@kernel
def touches_traffic(traffic: Traffic, pose: Pose) -> bool:
    for index in range(traffic.count):
        if overlap(pose, traffic.poses[index]):
            return True
    return False


@kernel
def is_free(track: Track, traffic: Traffic, pose: Pose) -> bool:
    """Whether a base may stand there."""
    return (
        clearance(track, pose, -HALF_LENGTH) >= 0
        and clearance(track, pose, HALF_LENGTH) >= 0
        and not touches_traffic(traffic, pose)
    )


@kernel
def pivot(track: Track, traffic: Traffic, pose: Pose, angle: float) -> float:
    """Pivot about the centre, stopping short of any contact. Returns the angle turned."""
    trial, turned, step = local(Pose), 0.0, angle
    for _ in range(1 + _HALVINGS):
        copy_into(trial, pose)
        rotate(trial, step)
        if is_free(track, traffic, trial):
            copy_into(pose, trial)
            turned += step
            if step == angle:
                break
        step *= 0.5
    return turned


@kernel
def centres_apart(pose: Pose, other: Pose) -> float:
    return math.sqrt((other.x - pose.x) ** 2 + (other.y - pose.y) ** 2)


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
    traffic.count = 0
    for other in range(state.players):
        rival = state.chariots[other]
        near = centres_apart(state.chariots[seat].pose, rival.pose) < inches + DIAGONAL
        if near and other != seat and rival.status == Status.RACING:
            copy_into(traffic.poses[traffic.count], rival.pose)
            traffic.seats[traffic.count] = other
            traffic.count += 1
