"""Moves as they are played: round terrain and other bodies, within an allowance.

route = local(Route)
begin(route, bodies, model, 6.0)
walk_toward(ground, bodies, route, x, y)
follow(bodies, route, state.log)
"""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.records import Array, Codes, Float32
from wargym.envs.ground.bodies import Bodies, base_of, gap_between, in_the_way, nearest_free
from wargym.envs.ground.detours import Crowd, find_detour, first_met, gather, may_end_at
from wargym.envs.ground.distances import Way, roadmap_for, settle, shortest_way, waypoint
from wargym.envs.ground.geometry import FAR, TOUCH, Base, along, base, length
from wargym.envs.ground.layout import Ground, clear_run, fits, on_the_table
from wargym.envs.ground.routes import (
    Route,
    affordable,
    extend,
    keep_to_allowance,
    may_stop,
    route_end,
    route_length,
)


class Obstacle(Codes):
    NONE = ""
    OFF_TABLE = "the base would not be wholly on the table"
    IN_TERRAIN = "the base would be in terrain that it cannot enter"
    ON_A_BASE = "the base would be on another"
    NEAR_ENEMY = "the spot is too near an enemy"
    TOO_FAR = "there is no way there within the move"


@kernel
def walk_toward(ground: Ground, bodies: Bodies, route: Route, x: float, y: float) -> None:
    """Go as far as the allowance lets toward a point, or toward the free spot nearest to it."""
    to_x, to_y = settle(ground, base(x, y, bodies.radius[route.body]))
    in_reach = length(to_x - route.x[0], to_y - route.y[0]) < 2 * route.allowance
    if in_reach and not may_stop(bodies, route, to_x, to_y):
        to_x, to_y = along(to_x, to_y, route.x[0], route.y[0], TOUCH)  # of spots as near, one on this side
        _, to_x, to_y = nearest_free(ground, bodies, route.body, to_x, to_y, route.keep_off)
    route.arrived = _head_for(ground, bodies, route, (to_x, to_y, 0.0)) and length(x - to_x, y - to_y) < TOUCH
    keep_to_allowance(ground, bodies, route)


@kernel
def walk_to_contact(ground: Ground, bodies: Bodies, route: Route, target: int, gap: float) -> None:
    """Go as far as the allowance lets toward the nearest free spot `gap` from a body."""
    x, y, radius = base_of(bodies, target)
    route.spared = target
    route.arrived = gap_between(bodies, route.body, target) <= gap + TOUCH and clear_run(
        ground, (route.x[0], route.y[0], TOUCH), x, y
    )
    if not route.arrived:
        route.arrived = _head_for(ground, bodies, route, (x, y, radius + bodies.radius[route.body] + gap))
        keep_to_allowance(ground, bodies, route)


@kernel
def check_walk(ground: Ground, bodies: Bodies, route: Route, points: Array[Float32], count: int) -> int:
    """What forbids a move by way of the first `count` points, each reached by the shortest way."""
    for index in range(count):
        x, y, radius = base(points[index, 0], points[index, 1], bodies.radius[route.body])
        if not on_the_table(ground, (x, y, radius)):
            return Obstacle.OFF_TABLE
        if not fits(ground, (x, y, radius)):
            return Obstacle.IN_TERRAIN
        if index == count - 1 and not may_stop(bodies, route, x, y):
            overlaps = in_the_way(bodies, route.body, x, y, 0.0, NOBODY) != NOBODY
            return Obstacle.ON_A_BASE if overlaps else Obstacle.NEAR_ENEMY
        if not _head_for(ground, bodies, route, (x, y, 0.0)):
            return Obstacle.TOO_FAR
    route.cost = affordable(ground, route, FAR)[1]
    route.arrived = route.cost <= route.allowance + TOUCH
    return Obstacle.NONE if route.arrived else Obstacle.TOO_FAR


@kernel
def _head_for(ground: Ground, bodies: Bodies, route: Route, goal: Base) -> bool:
    """Extend a route toward the rim of `goal`, to the end of its allowance or past. True if it gets there."""
    crowd, count = local(Crowd), route.count
    gather(crowd, bodies, route)
    aim_x, aim_y = settle(ground, base(goal[0], goal[1], bodies.radius[route.body]))
    x, y = route_end(route)
    way = shortest_way(ground, base(x, y, bodies.radius[route.body]), aim_x, aim_y)
    arrives = _take_tabled_way(ground, bodies, route, goal, way)
    if (arrives or route_length(route) >= route.allowance) and _is_clear(ground, bodies, crowd, route, count):
        return arrives
    route.count = count
    return find_detour(ground, bodies, crowd, route, goal, aim_x, aim_y, way[0])


@kernel
def _take_tabled_way(ground: Ground, bodies: Bodies, route: Route, goal: Base, way: Way) -> bool:
    """Extend a route as if it met nobody."""
    x, y = route_end(route)
    radius = bodies.radius[route.body]
    inches, corner, last = way
    if inches >= FAR:
        return False
    while corner != NOBODY:
        x, y, corner = waypoint(ground, roadmap_for(ground, radius), corner, last)
        if length(goal[0] - x, goal[1] - y) < goal[2]:
            return False
        extend(route, x, y)
        if route_length(route) > route.allowance + TOUCH:
            return False
    x, y = along(goal[0], goal[1], x, y, goal[2])
    in_reach = length(x - route.x[0], y - route.y[0]) <= route.allowance + TOUCH
    if goal[2] > 0 and in_reach and not may_end_at(ground, bodies, route, goal, x, y):
        return False
    extend(route, x, y)
    return route_end(route) == (x, y)


@kernel
def _is_clear(ground: Ground, bodies: Bodies, crowd: Crowd, route: Route, first: int) -> bool:
    """Whether nothing blocks the legs from waypoint `first` on, as far as the allowance goes."""
    for index in range(first, route.count):
        x, y, radius = base(route.x[index - 1], route.y[index - 1], bodies.radius[route.body])
        inches = min(route.inches[index], route.allowance + TOUCH) - route.inches[index - 1]
        to_x, to_y = along(x, y, route.x[index], route.y[index], max(inches, 0.0))
        if first_met(crowd, x, y, to_x, to_y) != NOBODY or not clear_run(ground, (x, y, radius), to_x, to_y):
            return False
    return True
