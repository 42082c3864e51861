import numpy as np
import pytest

from tests.ground.probes import at, prepared, table
from wargym.envs.core.errors import InputError
from wargym.envs.ground.distances import walking_distance
from wargym.envs.ground.drawing import terrain_shapes
from wargym.envs.ground.terrain import Area, Terrain, Wall, box


@pytest.mark.parametrize(
    ("terrain", "cause"),
    [
        (Terrain(50, 50), "largest is 48 × 72"),
        (Terrain(24, 24, [box(1, 1, 2, 2)] * 255), "255 pieces"),
        (Terrain(24, 24, [Area([(x, x % 2) for x in range(1025)])]), "1025 sides"),
        (Terrain(24, 24, [Area([(1, 1), (1, 1), (2, 2)])]), "three corners"),
        (Terrain(24, 24, [box(0, 0, 24, 24)]), "fits nowhere"),
        (
            Terrain(48, 72, [box(x, y, x + 1, y + 1) for x in range(2, 46, 4) for y in range(2, 70, 4)]),
            "corners",
        ),
    ],
)
def test_a_map_past_a_limit_is_refused(terrain, cause):
    with pytest.raises(InputError, match=cause):
        prepared(terrain)


@pytest.mark.parametrize(("width", "depth"), [(48, 72), (72, 48)])
def test_the_largest_table_is_walked_either_way_up(width, depth):
    ground = prepared(Terrain(width, depth, [Wall((40, 0), (40, 40), 0.5)]))
    assert walking_distance(ground, at(10, 0.75), 46.0, 40.75) == pytest.approx(50 + 6, abs=0.5)


@pytest.mark.slow
def test_a_table_of_many_pillars_takes_every_size_of_base():
    pillars = [box(x, y, x + 2, y + 2) for x in range(3, 44, 6) for y in range(3, 68, 6)]
    ground = prepared(Terrain(48, 72, pillars), [0.49, 0.63, 0.79, 0.98, 1.18])
    assert walking_distance(ground, at(1, 4, 0.49), 7.0, 4.0) == pytest.approx(6.9, abs=0.5)


def test_a_wall_is_drawn_as_thick_as_it_is():
    (shape,) = terrain_shapes(table(Wall((2, 5), (8, 5), 1)))
    assert [*np.min(shape.points, axis=0), *np.max(shape.points, axis=0)] == pytest.approx(
        [1.5, 4.5, 8.5, 5.5]
    )
