"""A `Route`: one move's terms and waypoints, the ground that it crosses and what that costs."""

from wargym.envs.core.events import NOBODY, Log, emit_move, listening
from wargym.envs.core.kernel import kernel
from wargym.envs.core.records import Array, Bool, Float64, Int64, Record, sized
from wargym.envs.ground.bodies import Bodies, in_the_way, place
from wargym.envs.ground.geometry import FAR, SLACK, heading, length
from wargym.envs.ground.layout import PIXELS, Ground, alike_within, is_all_alike, piece_at

MAX_WAYPOINTS = 40

_PACE = 0.5 / PIXELS  # between looks at the ground underfoot


class Route(Record):
    # The terms of the move.
    body: Int64
    allowance: Float64
    keep_off: Float64  # it stays more than this from enemies; one that starts nearer may leave
    spared: Int64  # an enemy that it need not keep off
    through_friends: Bool  # it may cross them, but never stop on one
    ignores_rough: Bool  # it pays no costs or tolls
    # What came of it.
    arrived: Bool
    cost: Float64
    count: Int64
    x: Array[Float64] = sized(MAX_WAYPOINTS)
    y: Array[Float64] = sized(MAX_WAYPOINTS)
    inches: Array[Float64] = sized(MAX_WAYPOINTS)  # from the start, which is waypoint 0
    east: Array[Float64] = sized(MAX_WAYPOINTS)  # the way on from each
    south: Array[Float64] = sized(MAX_WAYPOINTS)


@kernel
def begin(route: Route, bodies: Bodies, body: int, allowance: float) -> None:
    """Start a route where a body stands. Its other terms stay as they were."""
    route.body, route.allowance, route.spared = body, allowance, NOBODY
    route.arrived, route.cost, route.count = False, 0.0, 1
    route.x[0], route.y[0] = bodies.x[body], bodies.y[body]


@kernel
def route_end(route: Route) -> tuple[float, float]:
    return route.x[route.count - 1], route.y[route.count - 1]


@kernel
def route_length(route: Route) -> float:
    return route.inches[route.count - 1]


@kernel
def extend(route: Route, x: float, y: float) -> None:
    from_x, from_y = route_end(route)
    leg = length(x - from_x, y - from_y)
    if leg > 0 and route.count < MAX_WAYPOINTS:
        route.x[route.count], route.y[route.count] = x, y
        route.inches[route.count] = route_length(route) + leg
        route.east[route.count - 1], route.south[route.count - 1], _ = heading(x - from_x, y - from_y)
        route.count += 1


@kernel
def point_at(route: Route, inches: float) -> tuple[float, float]:
    for leg in range(route.count - 1):
        if inches < route.inches[leg + 1]:
            part = inches - route.inches[leg]
            return route.x[leg] + route.east[leg] * part, route.y[leg] + route.south[leg] * part
    return route_end(route)


@kernel
def piece_along(ground: Ground, route: Route, inches: float) -> int:
    x, y = point_at(route, inches)
    return piece_at(ground, x, y)


@kernel
def _stretch_at(ground: Ground, route: Route, inches: float) -> tuple[int, float]:
    """The piece underfoot, and how far along the route, a whole number of paces on, to look again."""
    x, y = point_at(route, inches)
    return piece_at(ground, x, y), inches + max(alike_within(ground, x, y), _PACE)


@kernel
def _keeps_to_the_open(ground: Ground, route: Route, inches: float) -> bool:
    """True if so many inches of a route are far from all terrain, which spares looking at each pace."""
    for leg in range(route.count - 1):
        x, y = point_at(route, min(inches, route.inches[leg + 1]))
        if route.inches[leg] <= inches and not is_all_alike(ground, route.x[leg], route.y[leg], x, y):
            return False
    return piece_at(ground, route.x[0], route.y[0]) == NOBODY


@kernel
def first_entry(ground: Ground, route: Route, after: float) -> tuple[int, float]:
    """The next piece that the base's centre enters beyond `after` inches, and where; or NOBODY.

    With a negative `after`, the piece that it starts on counts, at 0 inches.
    """
    whole = route_length(route)
    if _keeps_to_the_open(ground, route, whole):
        return NOBODY, whole
    inches, (underfoot, ahead) = after, (NOBODY, 0.0) if after < 0 else _stretch_at(ground, route, after)
    while inches < whole:
        inches = min(ahead, whole)
        piece, ahead = _stretch_at(ground, route, inches)
        if piece != NOBODY and piece != underfoot:
            return piece, inches
        underfoot = piece
    return NOBODY, whole


@kernel
def affordable(ground: Ground, route: Route, allowance: float) -> tuple[float, float]:
    """How many inches of a route an allowance pays for, and what they cost."""
    whole = route_length(route)
    if route.ignores_rough or not ground.slows or _keeps_to_the_open(ground, route, allowance + _PACE):
        return min(whole, allowance), min(whole, allowance)
    inches, cost, underfoot = 0.0, 0.0, piece_along(ground, route, 0.0)
    piece, ahead = underfoot, 0.0
    while inches < whole:
        pace = min(_PACE, whole - inches)
        if inches + _PACE > ahead:
            piece, ahead = _stretch_at(ground, route, inches + pace / 2)
        rate = 1.0 if piece == NOBODY else ground.pieces[piece].cost
        toll = ground.pieces[piece].toll if piece != NOBODY and piece != underfoot else 0.0
        if cost + toll > allowance:
            return inches, cost
        if cost + toll + rate * pace > allowance:
            return inches + (allowance - cost - toll) / rate, allowance
        inches, cost, underfoot = inches + pace, cost + toll + rate * pace, piece
    return whole, cost


@kernel
def may_stop(bodies: Bodies, route: Route, x: float, y: float) -> bool:
    return in_the_way(bodies, route.body, x, y, route.keep_off, route.spared) == NOBODY


@kernel
def _back_off(bodies: Bodies, route: Route, inches: float) -> None:
    """End a route at the last spot within so many inches where its body may stop."""
    inches = min(inches, route_length(route))
    x, y = point_at(route, max(inches, 0.0))
    while inches > 0 and not may_stop(bodies, route, x, y):
        inches -= _PACE
        x, y = point_at(route, max(inches, 0.0))
    if inches < route_length(route):
        route.arrived &= inches > route_length(route) - SLACK
        while route.count > 1 and route.inches[route.count - 1] > inches:
            route.count -= 1
        extend(route, x, y)


@kernel
def cut_short(ground: Ground, bodies: Bodies, route: Route, inches: float) -> None:
    """End a route after so many inches, or as little before as leaves its body a place to stand."""
    _back_off(bodies, route, inches)
    route.cost = affordable(ground, route, FAR)[1]


@kernel
def keep_to_allowance(ground: Ground, bodies: Bodies, route: Route) -> None:
    inches, route.cost = affordable(ground, route, route.allowance)
    _back_off(bodies, route, inches)
    if route_length(route) < inches - SLACK:
        route.cost = affordable(ground, route, FAR)[1]


@kernel
def follow(bodies: Bodies, route: Route, log: Log) -> None:
    """Move the body along its route."""
    for index in range(1, route.count if listening(log) else 0):
        x, y = route.x[index], route.y[index]
        emit_move(log, route.body, x, y, 0.0)
    x, y = route_end(route)
    place(bodies, route.body, x, y)
