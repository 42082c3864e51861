"""Walking distances round terrain, read from tables. They take no account of bodies or of rough ground."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import prefetch, unset
from wargym.envs.core.records import Array, Float32, Int16, Int32, Record, UInt16, UInt32, sized
from wargym.envs.ground.geometry import FAR, SLACK, Base, along, base, cell, clamp, length
from wargym.envs.ground.layout import (
    MAX_LISTED,
    MAX_POSTS,
    TICKS,
    Ground,
    Post,
    Roadmap,
    clear_run,
    fits,
    nudge,
)

Way = tuple[float, int, int]  # its length, and its first and last corners: NOBODY if it has none
Course = tuple[Way, float, float, float]  # a way, the spot where it ends, and its length on to the goal


class Sign(Record):
    """Go straight to this point, and so much of the way is left."""

    x: Float32
    y: Float32
    rest: Float32
    first: Int16  # the corners that the way begins and ends with, or NOBODY
    last: Int16


class Signposts(Record):
    """The way to one fixed goal, from every inch of the table."""

    columns: UInt16
    rows: UInt16
    radius: Float32
    goal_x: Float32  # the spot nearest to the goal where the base fits
    goal_y: Float32
    signs: Array[Sign] = sized(MAX_POSTS)


class _Legs(Record):
    """The first legs of the ways from a post. Unsigned numbers index an array without a test for sign."""

    ticks: Array[Int32] = sized(MAX_LISTED)  # times MAX_LISTED, plus the entry, so a minimum needs no branch
    rows: Array[UInt32] = sized(MAX_LISTED)  # where the distances from its corner begin


@kernel
def roadmap_for(ground: Ground, radius: float) -> Roadmap:
    """The ways of the smallest prepared base that is no smaller than this one."""
    size = 0
    while size < ground.sizes - 1 and ground.roadmaps[size].radius < radius - SLACK:
        size += 1
    return ground.roadmaps[size]


@kernel
def post_near(ground: Ground, roadmap: Roadmap, x: float, y: float) -> Post:
    row, column = int(clamp(y, 0, ground.depth) + 0.5), int(clamp(x, 0, ground.width) + 0.5)
    return roadmap.posts[row * ground.post_columns + column]


@kernel
def settle(ground: Ground, disc: Base) -> tuple[float, float]:
    """The nearest spot where a base fits among the terrain."""
    x, y, radius = disc
    for _ in range(3):
        if fits(ground, (x, y, radius)):
            return x, y
        x, y = nudge(ground, (x, y, radius))
    post = post_near(ground, roadmap_for(ground, radius), disc[0], disc[1])
    return base(post.x, post.y, radius)[:2]


@kernel
def shortest_way(ground: Ground, disc: Base, to_x: float, to_y: float) -> Way:
    """The way between two spots where a base fits."""
    x, y, radius = disc
    if clear_run(ground, disc, to_x, to_y):
        return length(to_x - x, to_y - y), NOBODY, NOBODY
    roadmap = roadmap_for(ground, radius)
    start, end = post_near(ground, roadmap, x, y), post_near(ground, roadmap, to_x, to_y)
    legs = unset(_Legs)
    for entry in range(start.count):
        corner = int(ground.tables[start.first + entry])
        legs.ticks[entry] = int(TICKS * _leg(roadmap, corner, x, y)) * MAX_LISTED + entry
        legs.rows[entry] = roadmap.distances + corner * roadmap.count
    best, last = int(FAR * TICKS) * MAX_LISTED, NOBODY
    for entry in range(end.first, end.first + end.count):
        corner = int(ground.tables[entry])
        way = _way_to_corner(ground, legs, start.count, ground.tables[entry])
        way += int(TICKS * _leg(roadmap, corner, to_x, to_y)) * MAX_LISTED
        best, last = (way, corner) if way < best else (best, last)
    if last == NOBODY:
        return FAR, NOBODY, NOBODY
    return best // MAX_LISTED / TICKS, int(ground.tables[start.first + best % MAX_LISTED]), last


@kernel
def _leg(roadmap: Roadmap, corner: int, x: float, y: float) -> float:
    return length(roadmap.corners[corner].x - x, roadmap.corners[corner].y - y)


@kernel
def _way_to_corner(ground: Ground, legs: _Legs, count: int, last: UInt16) -> int:
    """The shortest, in the form of `_Legs.ticks`."""
    best = int(FAR * TICKS) * MAX_LISTED
    for entry in range(count):
        best = min(best, legs.ticks[entry] + int(ground.tables[legs.rows[entry] + last]) * MAX_LISTED)
    return best


@kernel
def distance_from_corner(ground: Ground, roadmap: Roadmap, corner: int, x: float, y: float) -> float:
    """The walking distance from a corner to a spot where the base fits."""
    if clear_run(ground, base(x, y, roadmap.radius), roadmap.corners[corner].x, roadmap.corners[corner].y):
        return _leg(roadmap, corner, x, y)
    best, end, row = FAR, post_near(ground, roadmap, x, y), roadmap.distances + corner * roadmap.count
    for entry in range(end.first, end.first + end.count):
        last = int(ground.tables[entry])
        best = min(best, ground.tables[row + last] / TICKS + _leg(roadmap, last, x, y))
    return best


@kernel
def waypoint(ground: Ground, roadmap: Roadmap, corner: int, last: int) -> tuple[float, float, int]:
    """A corner's spot, and the corner after it on the way to the last: NOBODY if it is the last."""
    x, y, _ = base(roadmap.corners[corner].x, roadmap.corners[corner].y, 0)
    hop = int(ground.tables[roadmap.hops + corner * roadmap.count + last])
    return x, y, NOBODY if corner == last else hop


@kernel
def course_to(ground: Ground, disc: Base, x: float, y: float) -> Course:
    """The way to any point. Where the base cannot fit, the last bit is straight."""
    to_x, to_y = settle(ground, (x, y, disc[2]))
    way = shortest_way(ground, disc, to_x, to_y)
    return way, to_x, to_y, min(way[0] + length(x - to_x, y - to_y), FAR)


@kernel
def walking_distance(ground: Ground, disc: Base, x: float, y: float) -> float:
    """How far a base's centre must go to a point, or FAR."""
    return course_to(ground, disc, x, y)[3]


@kernel
def stride(ground: Ground, disc: Base, x: float, y: float, allowance: float) -> tuple[float, float, float]:
    """Where a move toward a point would end, and the length of the whole way."""
    return stride_along(ground, disc, course_to(ground, disc, x, y), allowance, 0.0)


@kernel
def stride_along(
    ground: Ground, disc: Base, course: Course, allowance: float, short: float
) -> tuple[float, float, float]:
    """As `stride`, for a move that stops with `short` inches still to walk."""
    (inches, corner, last), to_x, to_y, whole = course
    if inches >= FAR:
        return disc[0], disc[1], FAR
    allowance = min(allowance, whole - short)
    if inches > allowance:
        to_x, to_y = _part_way(ground, disc, corner, last, to_x, to_y, allowance)
    return to_x, to_y, whole


@kernel
def _part_way(
    ground: Ground, disc: Base, corner: int, last: int, to_x: float, to_y: float, inches: float
) -> tuple[float, float]:
    x, y, roadmap = disc[0], disc[1], roadmap_for(ground, disc[2])
    while corner != NOBODY:
        next_x, next_y, corner = waypoint(ground, roadmap, corner, last)
        leg = length(next_x - x, next_y - y)
        if leg >= inches:
            return along(x, y, next_x, next_y, inches)
        x, y, inches = next_x, next_y, inches - leg
    return along(x, y, to_x, to_y, inches)


@kernel
def post_signs(signposts: Signposts, ground: Ground, goal: Base) -> None:
    """Work out the ways to a goal's centre, for bases of its radius."""
    roadmap = roadmap_for(ground, goal[2])
    to_x, to_y = settle(ground, goal)
    beyond = length(goal[0] - to_x, goal[1] - to_y)
    signposts.columns, signposts.rows = ground.post_columns, int(ground.depth + 0.5) + 1
    signposts.goal_x, signposts.goal_y, signposts.radius = to_x, to_y, goal[2]
    for index in range(ground.post_columns * (int(ground.depth + 0.5) + 1)):
        post, sign = roadmap.posts[index], signposts.signs[index]
        inches, first, last = shortest_way(ground, base(post.x, post.y, goal[2]), to_x, to_y)
        sign.x, sign.y, sign.first, sign.last = to_x, to_y, first, last
        if first != NOBODY:
            sign.x, sign.y = roadmap.corners[first].x, roadmap.corners[first].y
        sign.rest = FAR if inches >= FAR else inches + beyond - length(sign.x - post.x, sign.y - post.y)


@kernel
def _sign_near(signposts: Signposts, x: float, y: float) -> Sign:
    """Blank signposts, which an edited state can lead to, have no rows or columns."""
    row, column = cell(y + 0.5, max(signposts.rows - 1, 0)), cell(x + 0.5, max(signposts.columns - 1, 0))
    return signposts.signs[row * signposts.columns + column]


@kernel
def prefetch_sign(signposts: Signposts, x: float, y: float) -> None:
    """A map's signs do not all stay in the cache, so one that will soon be read is worth sending for."""
    prefetch(_sign_near(signposts, x, y), 1)


@kernel
def signed_distance(signposts: Signposts, x: float, y: float) -> float:
    """The walking distance from a point to the signposted goal, or FAR."""
    sign = _sign_near(signposts, x, y)
    return min(length(sign.x - x, sign.y - y) + sign.rest, FAR)


@kernel
def signed_stride(
    ground: Ground, signposts: Signposts, x: float, y: float, inches: float
) -> tuple[float, float]:
    """About where a move ends that follows the signs toward a goal that is further than it can go."""
    sign, disc = _sign_near(signposts, x, y), base(x, y, signposts.radius)
    return _part_way(ground, disc, sign.first, sign.last, signposts.goal_x, signposts.goal_y, inches)
