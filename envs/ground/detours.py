"""Ways round other bodies, which no table can hold.

It is an A* search over spots that are added only when something is found to be in the way: a ring round a
body, or the corners of the terrain. A run between two spots is taken as clear until it is about to be used.
"""

import math

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.records import Array, Bool, Float32, Float64, Int8, Int64, Record, sized
from wargym.envs.ground.bodies import MAX_BODIES, Bodies, berth
from wargym.envs.ground.distances import network_for, post_near, shortest_way
from wargym.envs.ground.geometry import FAR, SLACK, TOUCH, Base, along, base, clamp, heading, length
from wargym.envs.ground.layout import MAX_CORNERS, Ground, clear_run, fits
from wargym.envs.ground.routes import Route, extend, may_stop, route_end, route_length

MAX_SPOTS = 160
MAX_REACHED = 36  # a search that has not got through by then settles for the nearest spot

_RING = 8  # spots round a body
_RING_OUT = 1 / math.cos(math.pi / _RING)  # so that the runs between them clear it
_CONTACTS = 16  # spots tried round a target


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
    left: Float32  # to the goal: as the crow flies, until `measured`
    barred: Int64  # a bit for each reached spot from which the run here is blocked
    before: Int8  # among the reached
    measured: Bool
    is_goal: Bool


class Search(Record):
    radius: Float64
    goal_x: Float64
    goal_y: Float64
    stop: Float64  # how far short of the goal's centre the way ends
    aim_x: Float64  # the spot nearest to that centre where the base fits
    aim_y: Float64
    open_count: Int64
    reached_count: Int64
    open: Array[Spot] = sized(MAX_SPOTS)
    reached: Array[Spot] = sized(MAX_REACHED)
    ringed: Array[Bool] = sized(MAX_BODIES)
    listed: Array[Bool] = sized(MAX_CORNERS)


@kernel
def gather(crowd: Crowd, bodies: Bodies, route: Route) -> None:
    x, y = route.x[0], route.y[0]
    for other in range(bodies.count):
        is_crossed = route.through_friends and bodies.side[other] == bodies.side[route.body]
        if bodies.on_table[other] and other != route.body and not is_crossed:
            least = berth(bodies, route.body, other, 0.0 if other == route.spared else route.keep_off)
            apart = length(bodies.x[other] - x, bodies.y[other] - y)
            if apart < route.allowance + least:
                crowd.x[crowd.count], crowd.y[crowd.count] = bodies.x[other], bodies.y[other]
                crowd.berth[crowd.count] = min(least, apart)  # one that starts too near comes no nearer
                crowd.count += 1


@kernel
def first_met(crowd: Crowd, x: float, y: float, to_x: float, to_y: float) -> int:
    """The nearest of the crowd that blocks a straight run, or NOBODY."""
    east, south, span = heading(to_x - x, to_y - y)
    met, soonest = NOBODY, FAR
    for other in range(crowd.count):
        dx, dy = crowd.x[other] - x, crowd.y[other] - y
        ahead = clamp(dx * east + dy * south, 0, span)
        apart = (dx - ahead * east) ** 2 + (dy - ahead * south) ** 2
        if apart < (crowd.berth[other] - SLACK) ** 2 and ahead < soonest:
            met, soonest = other, ahead
    return met


@kernel
def may_end_at(ground: Ground, bodies: Bodies, route: Route, goal: Base, x: float, y: float) -> bool:
    """Whether a spot beside a goal is free, with no wall between the two."""
    is_free = may_stop(bodies, route, x, y) and fits(ground, base(x, y, bodies.radius[route.body]))
    return is_free and clear_run(ground, (x, y, TOUCH), goal[0], goal[1])


@kernel
def find_detour(
    ground: Ground, bodies: Bodies, crowd: Crowd, route: Route, goal: Base, aim_x: float, aim_y: float
) -> bool:
    """Extend a route toward the rim of `goal`, to the end of its allowance or past. True if it gets there."""
    search = local(Search)
    search.radius, search.aim_x, search.aim_y = bodies.radius[route.body], aim_x, aim_y
    search.goal_x, search.goal_y, search.stop = goal
    start = search.reached[0]
    start.x, start.y = route_end(route)
    start.gone, start.before, search.reached_count = route_length(route), NOBODY, 1
    _measure(ground, search, start)
    _add_goals(ground, bodies, route, search, goal)
    while search.reached_count < MAX_REACHED and _reach_next(ground, crowd, search):
        spot = search.reached[search.reached_count - 1]
        if spot.is_goal or spot.gone >= route.allowance:
            _trace(search, route, search.reached_count - 1)
            return spot.is_goal
        if search.stop > 0:
            _add_contact(ground, bodies, route, search, goal, spot.x, spot.y)
    _trace(search, route, _nearest_reached(search))
    return False


@kernel
def _add_goals(ground: Ground, bodies: Bodies, route: Route, search: Search, goal: Base) -> None:
    if search.stop == 0:
        _add(search, goal[0], goal[1], True)
        return
    east, south, _ = heading(search.reached[0].x - goal[0], search.reached[0].y - goal[1])
    for _ in range(_CONTACTS):
        _add_contact(ground, bodies, route, search, goal, goal[0] + east, goal[1] + south)
        east, south = _turned(east, south, math.tau / _CONTACTS)
    if search.open_count == 0:  # it is surrounded: come as near as can be
        _add(search, search.aim_x, search.aim_y, False)


@kernel
def _turned(east: float, south: float, angle: float) -> tuple[float, float]:
    return east * math.cos(angle) - south * math.sin(angle), east * math.sin(angle) + south * math.cos(angle)


@kernel
def _add_contact(
    ground: Ground, bodies: Bodies, route: Route, search: Search, goal: Base, from_x: float, from_y: float
) -> None:
    x, y = along(goal[0], goal[1], from_x, from_y, goal[2])
    if may_end_at(ground, bodies, route, goal, x, y):
        _add(search, x, y, True)


@kernel
def _add(search: Search, x: float, y: float, is_goal: bool) -> None:
    if search.open_count < MAX_SPOTS:
        spot = search.open[search.open_count]
        search.open_count += 1
        spot.x, spot.y, spot.barred, spot.is_goal, spot.measured = x, y, 0, is_goal, is_goal
        spot.left = 0.0 if is_goal else max(length(search.goal_x - x, search.goal_y - y) - search.stop, 0.0)
        _choose_before(search, spot)


@kernel
def _choose_before(search: Search, spot: Spot) -> None:
    spot.gone = FAR
    for index in range(search.reached_count):
        if not (spot.barred >> index) & 1:
            _try_before(search, spot, index)


@kernel
def _try_before(search: Search, spot: Spot, index: int) -> None:
    before = search.reached[index]
    gone = before.gone + length(spot.x - before.x, spot.y - before.y)
    if gone < spot.gone:
        spot.gone, spot.before = gone, index


@kernel
def _measure(ground: Ground, search: Search, spot: Spot) -> None:
    inches = shortest_way(ground, base(spot.x, spot.y, search.radius), search.aim_x, search.aim_y)[0]
    spot.left, spot.measured = max(spot.left, inches - search.stop), True


@kernel
def _reach_next(ground: Ground, crowd: Crowd, search: Search) -> bool:
    """Move the most promising spot that has a clear run to it among the reached. False if none has."""
    while True:
        best = _most_promising(search)
        if best == NOBODY:
            return False
        spot = search.open[best]
        if not spot.measured:
            _measure(ground, search, spot)
        elif _is_blocked(ground, crowd, search, search.reached[spot.before], spot):
            spot.barred |= 1 << spot.before
            _choose_before(search, spot)
        else:
            search.open_count -= 1
            search.reached[search.reached_count] = spot
            search.open[best] = search.open[search.open_count]
            for index in range(search.open_count):
                _try_before(search, search.open[index], search.reached_count)
            search.reached_count += 1
            return True


@kernel
def _most_promising(search: Search) -> int:
    best, least = NOBODY, FAR / 2
    for index in range(search.open_count):
        whole = search.open[index].gone + search.open[index].left
        if whole < least:
            best, least = index, whole
    return best


@kernel
def _is_blocked(ground: Ground, crowd: Crowd, search: Search, start: Spot, end: Spot) -> bool:
    """If a run is blocked, this also adds the spots that lead round what blocks it."""
    if not clear_run(ground, base(start.x, start.y, search.radius), end.x, end.y):
        _add_corners(ground, search, start.x, start.y)
        return True
    other = first_met(crowd, start.x, start.y, end.x, end.y)
    if other != NOBODY and not search.ringed[other]:
        _add_ring(ground, crowd, search, other)
    return other != NOBODY


@kernel
def _add_corners(ground: Ground, search: Search, x: float, y: float) -> None:
    network = network_for(ground, search.radius)
    post = post_near(ground, network, x, y)
    for entry in range(post.first, post.first + post.count):
        corner = ground.tables[entry]
        if not search.listed[corner]:
            search.listed[corner] = True
            _add(search, network.corners[corner].x, network.corners[corner].y, False)


@kernel
def _add_ring(ground: Ground, crowd: Crowd, search: Search, other: int) -> None:
    """A spot under another body is added too: the run to it will be blocked, and that body ringed."""
    search.ringed[other] = True
    east, south, _ = heading(search.reached[0].x - crowd.x[other], search.reached[0].y - crowd.y[other])
    east, south = _turned(east, south, math.pi / _RING)
    for _ in range(_RING):
        out = crowd.berth[other] * _RING_OUT
        x, y = crowd.x[other] + out * east, crowd.y[other] + out * south
        if fits(ground, (x, y, search.radius)):
            _add(search, x, y, False)
        else:
            _add_corners(ground, search, search.reached[0].x, search.reached[0].y)
        east, south = _turned(east, south, math.tau / _RING)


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
        last = search.reached[last].before
    for index in range(1, search.reached_count):
        if (on_the_way >> index) & 1:
            extend(route, search.reached[index].x, search.reached[index].y)
