"""Shorthand for setting a table and walking on it."""

import numpy as np

from wargym.envs.ground.bodies import Bodies
from wargym.envs.ground.layout import Ground
from wargym.envs.ground.prepare import prepare_ground
from wargym.envs.ground.routes import Route, begin
from wargym.envs.ground.terrain import Terrain

RADIUS = 0.5


def prepared(terrain, radii=(RADIUS,)):
    ground = Ground.blank()
    prepare_ground(ground, terrain, radii)
    return ground


def table(*pieces, radii=(RADIUS,)):
    return prepared(Terrain(24, 24, pieces), radii)


def standing(friends, enemies=(), radius=RADIUS):
    """The first friend is the one that moves."""
    bodies = Bodies.blank()
    bodies.count = count = len(friends) + len(enemies)
    bodies.x[:count], bodies.y[:count] = np.transpose([*friends, *enemies])
    bodies.radius[:count], bodies.on_table[:count], bodies.side[len(friends) : count] = radius, True, 1
    return bodies


def route_of(bodies, allowance, **terms):
    route = Route.blank()
    begin(route, bodies, 0, float(allowance))
    for name, value in terms.items():
        route[name] = value
    return route


def waypoints(route):
    return route.x[: route.count] + 1j * route.y[: route.count]


def at(x, y, radius=RADIUS):
    return float(x), float(y), float(radius)
