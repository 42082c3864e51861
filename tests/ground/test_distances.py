"""Distances against Dijkstra on a fine grid. Its gaps are a little off, so it is run loose and tight."""

import numpy as np
import pytest

from tests.ground.probes import at, prepared, route_of, standing, waypoints
from tests.ground.reference import clearance, grid_distances, lattice, random_terrain, room
from wargym.envs.ground.distances import Signposts, post_signs, signed_distance, stride, walking_distance
from wargym.envs.ground.geometry import FAR
from wargym.envs.ground.walking import walk_to_contact, walk_toward

HALF_AN_INCH = 0.5
DOUBT = 0.08  # of a gap's width
GRID_EXCESS = 1.013


def bounds(space, radius, starts):
    loose, tight = (grid_distances(space >= radius + margin, starts) for margin in (-DOUBT / 2, DOUBT))
    return np.minimum(loose / GRID_EXCESS, FAR) - HALF_AN_INCH, np.minimum(tight, FAR) + HALF_AN_INCH


def free_cells(rng, space, radius, count):
    return rng.choice(np.flatnonzero(space >= radius + DOUBT), count)


def scatter(rng, terrain, count, radius, within):
    centres = []
    while len(centres) < count:
        centre = np.array(complex(*rng.uniform(*within, 2)))
        if room(terrain, centre, [(other, radius) for other in centres]) >= radius:
            centres.append(complex(centre))
    return centres


def pairs(points):
    return [(point.real, point.imag) for point in points]


@pytest.mark.slow
def test_tabled_distances_are_right_to_half_an_inch():
    tabled, signed = [], []
    for seed, radius in enumerate([0.5, 0.5, 0.63, 0.79, 1.18]):
        rng = np.random.default_rng(seed)
        terrain = random_terrain(rng)
        ground, points = prepared(terrain, [0.5, radius]), lattice(terrain)
        space = room(terrain, points)
        starts = free_cells(rng, space, radius, 4)
        for start, low, high in zip(points.flat[starts], *bounds(space, radius, starts), strict=True):
            disc, signposts = at(start.real, start.imag, radius), Signposts.blank()
            post_signs(signposts, ground, disc)
            for end in free_cells(rng, space, radius, 150):
                x, y = points.flat[end].real, points.flat[end].imag
                tabled.append(low[end] <= walking_distance(ground, disc, x, y) <= high[end])
                signed.append(low[end] <= signed_distance(signposts, x, y) <= high[end])
    # The tables miss a closed pocket so small that no whole inch of the table falls in it.
    assert np.mean(tabled) >= 0.999
    assert np.mean(signed) >= 0.995


@pytest.mark.slow
def test_walks_round_walls_and_bases_are_right_to_half_an_inch():
    right = []
    for seed in range(8):
        rng = np.random.default_rng(seed)
        terrain = random_terrain(rng, walls=5, blocks=2)
        ground, points = prepared(terrain), lattice(terrain)
        others = scatter(rng, terrain, 16, 0.5, (3, 17))
        space = room(terrain, points, [(centre, 0.5) for centre in others])
        starts = free_cells(rng, space, 0.5, 4)
        for start, low, high in zip(points.flat[starts], *bounds(space, 0.5, starts), strict=True):
            bodies = standing(pairs([start]), pairs(others))
            for end in rng.choice(np.flatnonzero((high < 15) & (space.ravel() >= 0.5 + DOUBT)), 60):
                route = route_of(bodies, 16)
                walk_toward(ground, bodies, route, points.flat[end].real, points.flat[end].imag)
                assert not route.arrived or route.cost >= low[end]
                right.append(route.arrived and route.cost <= high[end])
    assert np.mean(right) >= 0.99  # a winding way between bases may be missed


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_no_walk_in_a_crowd_breaks_a_rule(seed):
    rng = np.random.default_rng(seed)
    terrain = random_terrain(rng, side=14, walls=4, blocks=1)
    ground, centres = prepared(terrain), scatter(rng, terrain, 24, 0.5, (0, 14))
    for _ in range(150):
        rng.shuffle(centres)
        bodies, allowance, crosses = (
            standing(pairs(centres[:12]), pairs(centres[12:])),
            rng.uniform(0, 12),
            seed % 2,
        )
        route = route_of(bodies, allowance, through_friends=crosses)
        if rng.random() < 0.5:
            walk_toward(ground, bodies, route, *rng.uniform(-2, 16, 2))
        else:
            walk_to_contact(ground, bodies, route, 12, 0.0)
            assert not route.arrived or abs(waypoints(route)[-1] - centres[12]) <= 1.011
        way = waypoints(route)
        steps = np.append(np.linspace(way[:-1], way[1:], 40), way[-1])
        discs = [(centre, 0.5) for centre in centres]
        assert abs(np.diff(way)).sum() <= allowance + 1e-6
        assert room(terrain, steps, discs[12 if crosses else 1 :]).min() > 0.495
        assert room(terrain, way[-1], discs[1:]) > 0.495


def test_a_stride_spends_its_allowance_on_the_shortest_way():
    rng = np.random.default_rng(7)
    terrain = random_terrain(rng)
    ground, points = prepared(terrain), lattice(terrain)
    ends = points.flat[free_cells(rng, room(terrain, points), 0.5, 400)]
    for start, goal in ends.reshape(-1, 2):
        x, y, whole = stride(ground, at(start.real, start.imag), goal.real, goal.imag, 5.0)
        if whole < FAR:
            assert clearance(terrain, np.array(complex(x, y))) > 0.1
            assert walking_distance(ground, at(x, y), goal.real, goal.imag) == pytest.approx(
                max(whole - 5, 0), abs=0.5
            )
