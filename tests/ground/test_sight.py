import numpy as np
import pytest

from tests.ground.probes import at, prepared, table
from tests.ground.reference import clearance, lattice, random_terrain, room
from wargym.envs.core.events import NOBODY
from wargym.envs.ground.destinations import away_from, cover_spot, hiding_spot
from wargym.envs.ground.layout import Ground
from wargym.envs.ground.prepare import prepare_ground
from wargym.envs.ground.sight import ALL_LINES, cover_from, masked_by_base, masked_by_terrain, sees
from wargym.envs.ground.terrain import OPAQUE, Area, Kind, Terrain, Wall, box

LOW_WALL, RUIN = Kind("low wall", height=1, cover=1), Kind("ruin", True, OPAQUE, cover=2)


def test_sight_agrees_with_lines_drawn_between_the_rims():
    rng = np.random.default_rng(0)
    terrain = random_terrain(rng)
    ground, points = prepared(terrain), lattice(terrain)
    rim, agreed = 0.5 * np.exp(2j * np.pi * np.arange(10) / 10), []
    for first, second in rng.choice(points[room(terrain, points) >= 0.5], (100, 2)):
        lines = np.linspace(first + rim[:, None], second + rim, 80)
        discs = at(first.real, first.imag), at(second.real, second.imag)
        seen = sees(ground, *discs, 1.0)
        assert seen == sees(ground, *discs[::-1], 1.0)
        agreed.append(seen == (clearance(terrain, lines) > 0).all(axis=0).any())
    assert sum(agreed) >= 97  # a slanting glimpse through a slit is missed


@pytest.mark.parametrize("pillars", [0, 3])  # past eight tall pieces, there are no circles to go by
def test_sight_is_blocked_just_when_every_line_is_masked(pillars):
    rng = np.random.default_rng(0)
    wood = Kind("wood", height=OPAQUE)
    grove = Area([(17 + 3 * np.cos(turn), 12 + 3 * np.sin(turn)) for turn in np.arange(9) * 0.698], wood)
    nook = Area([(14, 18), (21, 18), (21, 23), (20, 23), (20, 19), (14, 19)], wood)
    walls = box(9, 2, 10, 8), Wall((4, 17), (12, 21)), Wall((20, 3), (20, 3), 2)
    ground = table(
        box(3, 9, 7, 14, wood), grove, nook, *walls, *(box(x, 2, x + 1, 3) for x in range(pillars))
    )
    masks = set()
    for points, radii in zip(
        rng.integers(96, size=(3000, 2, 2)) / 4, rng.choice([0, 0.5, 1], (3000, 2)), strict=True
    ):
        discs = [at(*point, radius) for point, radius in zip(points, radii, strict=True)]
        masks.add(masked := masked_by_terrain(ground, *discs, 1.0))
        assert sees(ground, *discs, 1.0) == (masked != ALL_LINES)
    assert masks > {0, ALL_LINES}


@pytest.mark.parametrize(("height", "seen"), [(0.5, False), (1.0, True)])
def test_terrain_hides_only_those_lower_than_it(height, seen):
    assert sees(table(Wall((8, 0), (8, 24), kind=LOW_WALL)), at(2, 5), at(12, 5), height) == seen


def test_a_table_can_leave_low_pieces_out_of_all_sight():
    ground = Ground.blank()
    prepare_ground(ground, Terrain(24, 24, [Wall((8, 0), (8, 24), kind=LOW_WALL)]), [0.5], lowest=1.0)
    assert sees(ground, at(2, 5), at(12, 5), 0.5)
    assert cover_from(ground, at(2, 5), at(9, 5), 1.0) == 0


def test_a_hill_hides_only_those_who_are_both_off_it():
    ground = table(box(6, 0, 10, 24, Kind("hill", height=OPAQUE)))
    assert not sees(ground, at(2, 5), at(12, 5), 2.0)
    assert sees(ground, at(8, 5), at(12, 5), 2.0)


def test_a_corner_masks_half_a_base():
    assert masked_by_terrain(table(box(6, 0, 7, 4.99)), at(2, 5), at(12, 5), 1.0) == 0b1111111


@pytest.mark.parametrize(
    ("x", "y", "lines"), [(7, 5, ALL_LINES), (7, 4.49, 0b1111111), (7, 7, 0), (14, 5, 0)]
)
def test_a_base_masks_what_is_behind_it(x, y, lines):
    assert masked_by_base(at(2, 5), at(12, 5), at(x, y)) == lines


@pytest.mark.parametrize(
    ("attacker", "target", "within", "piece"),
    [
        ((2, 5), (8.75, 5), 0, 0),
        ((15, 5), (8.75, 5), 0, NOBODY),
        ((8.75, 20), (8.75, 5), 0, NOBODY),
        ((2, 5), (9.5, 5), 0, NOBODY),
        ((2, 5), (9.5, 5), 1, 0),
    ],
)
def test_cover_is_near_the_target_and_toward_the_attacker(attacker, target, within, piece):
    ground = table(Wall((8, 2), (8, 8), kind=LOW_WALL))
    assert cover_from(ground, at(*attacker), at(*target), float(within)) == piece


@pytest.mark.parametrize(
    "piece", [Wall((8, 2), (8, 8), kind=LOW_WALL), Wall((8, 2), (8, 8), kind=RUIN), box(6, 2, 8, 8, RUIN)]
)
def test_a_cover_spot_touches_cover_and_keeps_the_threat_in_sight(piece):
    ground, threat = table(piece), at(1, 7)
    found, x, y = cover_spot(ground, at(12, 8), threat, 6.0, 1.0)
    assert found
    assert sees(ground, threat, at(x, y), 1.0)
    assert cover_from(ground, threat, at(x, y), 0.0) == 0
    assert not cover_spot(ground, at(20, 20), threat, 6.0, 1.0)[0]


def test_a_hiding_spot_is_out_of_sight():
    ground = table(box(6, 2, 8, 8))
    found, x, y = hiding_spot(ground, at(10, 11), at(1, 5), 6.0, 1.0)
    assert (found, x) == (True, pytest.approx(8.5))
    assert 2.5 < y < 7.5


def test_flight_is_straight_away_and_swerves_from_a_wall():
    assert away_from(table(), at(10, 10), 7.0, 6.0, 5.0) == pytest.approx((13, 14))
    x, y = away_from(table(Wall((12, 0), (12, 24))), at(10, 10), 7.0, 10.0, 5.0)
    assert x < 11.25
    assert abs(y - 10) > 4
