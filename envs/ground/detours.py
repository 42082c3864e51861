"""Ways round other bodies, which no table can hold.

It is an A* search over spots that are added only when something is found to be in the way: the flanks of a
body, or the corners of the terrain. A run between two spots is taken as clear until it is about to be used.
"""

import math

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import clear, unset
from wargym.envs.core.records import Array, Bool, Float32, Float64, Int8, Int16, Int64, Record, UInt8, sized
from wargym.envs.ground.bodies import MAX_BODIES, NO_SIDE, Bodies, around, berth
from wargym.envs.ground.distances import distance_from_corner, post_near, roadmap_for
from wargym.envs.ground.geometry import FAR, SLACK, TOUCH, Base, along, base, clamp, heading, length
from wargym.envs.ground.lanes import LANES, as_bits, lanes, least, lowest_bit, members, most, root
from wargym.envs.ground.layout import MAX_CORNERS, TICKS, Ground, clear_run, fits
from wargym.envs.ground.routes import Route, extend, may_stop, route_end, route_length

MAX_SPOTS = 200  # each one's place fits in 8 bits
MAX_REACHED = 60  # a search that has not got through by then settles for the nearest spot

_COMPASS = tuple((math.cos(math.tau * point / 16), math.sin(math.tau * point / 16)) for point in range(16))
_RING = 8  # corners of the octagon round a body: its sides face the even points of the compass
_RING_OUT = 1 / math.cos(math.pi / _RING)
# Weights of the way still to go. A heavier one searches less, for a way that may be as much longer.
_CARE, _HASTE = 1.03, 1.6
_HASTY_REACHED = 12
_RANKS_AN_INCH = 2**40


class Crowd(Record):
    """The bodies that a move could meet, each as the disc that the mover's centre must stay out of."""

    count: Int64
    x: Array[Float32] = sized(MAX_BODIES)
    y: Array[Float32] = sized(MAX_BODIES)
    berth: Array[Float32] = sized(MAX_BODIES)


class Spot(Record):
    x: Float32
    y: Float32
    gone: Float32  # from the start, by way of `before`
    left: Float32  # to the goal, if no body is in the way
    barred: Int64  # a bit for each reached spot from which the run here is blocked
    before: Int8  # among the reached
    corner: Int16  # a corner for which `left` is still only as the crow flies; or NOBODY
    is_goal: Bool
    has_corners: Bool  # whether the corners in reach of it have been added


class _Added(Record):
    """The spots that a search has had, so that it adds none twice."""

    encircled: Bool  # those all round the goal
    ringed: Array[UInt8] = sized(MAX_BODIES)  # a bit for each corner of a body's octagon
    listed: Array[Bool] = sized(MAX_CORNERS)


class Search(Record):
    radius: Float64
    allowance: Float64
    weight: Float64
    stop: Float64  # how far short of the goal's centre the way ends
    aim_x: Float64  # the spot nearest to that centre where the base fits
    aim_y: Float64
    open_count: Int64
    reached_count: Int64
    open: Array[Spot] = sized(MAX_SPOTS)
    ranks: Array[Int64] = sized(MAX_SPOTS)  # of the open spots: whole numbers, whose minimum needs no branch
    x: Array[Float32] = sized(MAX_SPOTS)  # of the open spots again, to be read eight at a time
    y: Array[Float32] = sized(MAX_SPOTS)
    gone: Array[Float32] = sized(MAX_SPOTS)
    reached: Array[Spot] = sized(MAX_REACHED)
    added: _Added


@kernel
def gather(crowd: Crowd, bodies: Bodies, route: Route) -> None:
    x, y = route.x[0], route.y[0]
    reach = route.allowance + route.keep_off + 2 * TOUCH
    crossed = bodies.side[route.body] if route.through_friends else NO_SIDE
    for other in members(around(bodies, base(x, y, bodies.radius[route.body]), reach, crossed)):
        if other != route.body:
            room = berth(bodies, route.body, other, 0.0 if other == route.spared else route.keep_off)
            apart = length(bodies.x[other] - x, bodies.y[other] - y)
            if apart < route.allowance + room:
                crowd.x[crowd.count], crowd.y[crowd.count] = bodies.x[other], bodies.y[other]
                crowd.berth[crowd.count] = min(room, apart)  # one that starts too near comes no nearer
                crowd.count += 1


@kernel
def first_met(crowd: Crowd, x: float, y: float, to_x: float, to_y: float) -> int:
    """The nearest of the crowd that blocks a straight run, or NOBODY."""
    east, south, span = heading(to_x - x, to_y - y)
    met, soonest = NOBODY, FAR
    for first in range(0, crowd.count, LANES):
        dx, dy = lanes(crowd.x, first) - x, lanes(crowd.y, first) - y
        aheads = least(most(dx * east + dy * south, 0), span)
        room = most(lanes(crowd.berth, first) - SLACK, 0)
        dx, dy = dx - aheads * east, dy - aheads * south
        for lane in members((as_bits(dx * dx + dy * dy < room * room), 0)):
            other = first + lane
            ahead = clamp((crowd.x[other] - x) * east + (crowd.y[other] - y) * south, 0, span)
            met, soonest = (other, ahead) if ahead < soonest else (met, soonest)
    return met


@kernel
def may_end_at(ground: Ground, bodies: Bodies, route: Route, goal: Base, x: float, y: float) -> bool:
    """Whether a spot beside a goal is free, with no wall between the two."""
    is_free = may_stop(bodies, route, x, y) and fits(ground, base(x, y, bodies.radius[route.body]))
    return is_free and clear_run(ground, (x, y, TOUCH), goal[0], goal[1])


@kernel
def find_detour(
    ground: Ground,
    bodies: Bodies,
    crowd: Crowd,
    route: Route,
    goal: Base,
    aim_x: float,
    aim_y: float,
    inches: float,
) -> bool:
    """Extend a route toward the rim of `goal`, to the end of its allowance or past. True if it gets there.

    The aim is the spot nearest to the goal's centre where the base fits, and `inches` the tabled way to it.
    """
    search = unset(Search)
    clear(search.added)
    search.radius, search.aim_x, search.aim_y = bodies.radius[route.body], aim_x, aim_y
    search.stop, search.allowance = goal[2], route.allowance + TOUCH
    start = search.reached[0]
    clear(start)
    start.x, start.y = route_end(route)
    start.gone, start.before, search.reached_count = route_length(route), NOBODY, 1
    start.left, search.open_count = inches - search.stop, 0
    # The last fraction of an inch matters only to a move that could arrive.
    could_arrive = start.gone + start.left < search.allowance + 0.5
    search.weight, limit = (_CARE, MAX_REACHED) if could_arrive else (_HASTE, _HASTY_REACHED)
    _add_goal(ground, bodies, route, search, goal, start)
    while search.reached_count < limit and _reach_next(ground, crowd, search):
        spot = search.reached[search.reached_count - 1]
        if spot.is_goal or spot.gone >= route.allowance:
            _trace(search, route, search.reached_count - 1)
            return spot.is_goal and spot.gone <= search.allowance
        if search.stop > 0:
            _add_goal(ground, bodies, route, search, goal, spot)
    _trace(search, route, _nearest_reached(search))
    return False


@kernel
def _add_goal(ground: Ground, bodies: Bodies, route: Route, search: Search, goal: Base, spot: Spot) -> None:
    """The point of the goal's rim that faces a reached spot or, if that is taken, free ones all round."""
    x, y = along(goal[0], goal[1], spot.x, spot.y, goal[2])
    if goal[2] == 0 or may_end_at(ground, bodies, route, goal, x, y):
        _add(search, x, y, 0.0, True, NOBODY)
    elif not search.added.encircled:
        search.added.encircled, count = True, search.open_count
        for east, south in _COMPASS:
            x, y = goal[0] + goal[2] * east, goal[1] + goal[2] * south
            if may_end_at(ground, bodies, route, goal, x, y):
                _add(search, x, y, 0.0, True, NOBODY)
        if search.open_count == count:  # it is surrounded: come as near as can be
            _add(search, search.aim_x, search.aim_y, 0.0, False, NOBODY)


@kernel
def _add(search: Search, x: float, y: float, left: float, is_goal: bool, corner: int) -> None:
    if search.open_count < MAX_SPOTS:
        spot = search.open[search.open_count]
        spot.x, spot.y, spot.left, spot.barred = x, y, max(left, 0.0), 0
        spot.is_goal, spot.corner, spot.has_corners = is_goal, corner, False
        _choose_before(search, search.open_count)
        search.open_count += 1


@kernel
def _choose_before(search: Search, place: int) -> None:
    spot = search.open[place]
    spot.gone, unbarred = FAR, ~spot.barred & ((1 << search.reached_count) - 1)
    while unbarred:
        _try_before(search, spot, lowest_bit(unbarred))
        unbarred &= unbarred - 1
    _rank(search, place)


@kernel
def _try_before(search: Search, spot: Spot, index: int) -> bool:
    """Whether the way through that reached spot is the shortest so far."""
    before = search.reached[index]
    gone = before.gone + length(spot.x - before.x, spot.y - before.y)
    if gone >= spot.gone:
        return False
    spot.gone, spot.before = gone, index
    return True


@kernel
def _rank(search: Search, place: int) -> None:
    spot = search.open[place]
    search.ranks[place] = int((spot.gone + search.weight * spot.left) * _RANKS_AN_INCH)
    search.x[place], search.y[place], search.gone[place] = spot.x, spot.y, spot.gone


@kernel
def _relax(search: Search, index: int) -> None:
    """Lead to each open spot through a newly reached one, where that is shorter."""
    before = search.reached[index]
    for first in range(0, search.open_count, LANES):
        dx, dy = lanes(search.x, first) - before.x, lanes(search.y, first) - before.y
        shorter = as_bits(root(dx * dx + dy * dy) + (before.gone - TOUCH) < lanes(search.gone, first))
        for lane in members((shorter & ((1 << min(search.open_count - first, LANES)) - 1), 0)):
            if _try_before(search, search.open[first + lane], index):
                _rank(search, first + lane)


@kernel
def _reach_next(ground: Ground, crowd: Crowd, search: Search) -> bool:
    """Move the most promising spot that has a clear run to it among the reached. False if none has."""
    while True:
        best = _most_promising(search)
        if best == NOBODY:
            return False
        spot = search.open[best]
        if spot.corner != NOBODY:
            roadmap = roadmap_for(ground, search.radius)
            left = distance_from_corner(ground, roadmap, spot.corner, search.aim_x, search.aim_y)
            spot.left, spot.corner = max(left - search.stop, 0.0), NOBODY
            _rank(search, best)
        elif _is_blocked(ground, crowd, search, search.reached[spot.before], spot):
            spot.barred |= 1 << int(spot.before)
            _choose_before(search, best)
        else:
            last = search.open_count = search.open_count - 1
            search.reached[search.reached_count] = spot
            search.open[best] = search.open[last]
            _rank(search, best)
            _relax(search, search.reached_count)
            search.reached_count += 1
            return True


@kernel
def _most_promising(search: Search) -> int:
    best = hopeless = int(FAR / 2 * _RANKS_AN_INCH) << 8
    for place in range(search.open_count):
        best = min(best, search.ranks[place] << 8 | place)
    return NOBODY if best == hopeless else best & 0xFF


@kernel
def _is_blocked(ground: Ground, crowd: Crowd, search: Search, start: Spot, end: Spot) -> bool:
    """If a run is blocked, this also adds the spots that lead round what blocks it."""
    if not clear_run(ground, base(start.x, start.y, search.radius), end.x, end.y):
        _add_corners(ground, search, start)
        return True
    inches = min(end.gone, search.allowance) - start.gone
    x, y = along(start.x, start.y, end.x, end.y, inches)
    other = first_met(crowd, start.x, start.y, x, y)
    if other == NOBODY:
        return False
    _add_flanks(ground, crowd, search, other, start, end)
    if end.gone < search.allowance and first_met(crowd, end.x, end.y, end.x, end.y) == other:
        end.barred, end.left = -1, FAR  # it is under that body
    return True


@kernel
def _add_corners(ground: Ground, search: Search, start: Spot) -> None:
    if start.has_corners:
        return
    start.has_corners, roadmap = True, roadmap_for(ground, search.radius)
    post = post_near(ground, roadmap, start.x, start.y)
    for entry in range(post.first, post.first + post.count):
        corner = ground.tables[entry]
        if not search.added.listed[corner]:
            search.added.listed[corner] = True
            x, y = roadmap.corners[corner].x, roadmap.corners[corner].y
            at_least = length(search.aim_x - x, search.aim_y - y) - 1 / TICKS  # the tables are rounded
            _add(search, x, y, at_least - search.stop, False, corner)


@kernel
def _add_flanks(ground: Ground, crowd: Crowd, search: Search, other: int, start: Spot, end: Spot) -> None:
    """Add the two outermost corners of a body's octagon, as seen from a reached spot."""
    flanks = _outline(start.x - crowd.x[other], start.y - crowd.y[other], crowd.berth[other])
    fresh = flanks & ~int(search.added.ringed[other])
    search.added.ringed[other] |= flanks
    while fresh:
        (east, south), fresh = _COMPASS[2 * lowest_bit(fresh) + 1], fresh & (fresh - 1)
        out = crowd.berth[other] * _RING_OUT
        x, y = crowd.x[other] + out * east, crowd.y[other] + out * south
        if not fits(ground, (x, y, search.radius)):
            _add_corners(ground, search, start)
        elif clear_run(ground, (x, y, search.radius), search.aim_x, search.aim_y):
            _add(search, x, y, length(search.aim_x - x, search.aim_y - y) - search.stop, False, NOBODY)
        else:
            _add(search, x, y, length(end.x - x, end.y - y) + end.left, False, NOBODY)


@kernel
def _outline(dx: float, dy: float, berth: float) -> int:
    """A bit for each corner of an octagon between a side that faces a point and one that does not."""
    facing, nearest, furthest = 0, 0, -FAR
    for side in range(_RING):
        out = dx * _COMPASS[2 * side][0] + dy * _COMPASS[2 * side][1]
        facing |= int(out > berth - SLACK) << side
        nearest, furthest = (side, out) if out > furthest else (nearest, furthest)
    facing |= 1 << nearest  # the point may be inside the octagon
    return facing ^ (facing >> 1 | (facing & 1) << (_RING - 1))


@kernel
def _nearest_reached(search: Search) -> int:
    best = 0
    for index in range(1, search.reached_count):
        if search.reached[index].left < search.reached[best].left:
            best = index
    return best


@kernel
def _trace(search: Search, route: Route, last: int) -> None:
    """Extend the route through the spots that lead to a reached one, each reached after the one before."""
    on_the_way = 0
    while last > 0:
        on_the_way |= 1 << last
        last = int(search.reached[last].before)
    for index in range(1, search.reached_count):
        if (on_the_way >> index) & 1:
            extend(route, search.reached[index].x, search.reached[index].y)
