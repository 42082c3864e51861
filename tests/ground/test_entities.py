import pytest

from wargym.envs.ground.entities import GroundEntity, fill_terrain
from wargym.envs.ground.layout import Ground
from wargym.envs.ground.prepare import prepare_ground
from wargym.envs.ground.terrain import Kind, Terrain, Wall, box

MARSH = Kind("marsh", cost=2.0, cover=1, roughness=3)
PIECES = [box(2, 4, 6, 16, MARSH), Wall((24, 6), (30, 12), 1.0), Wall((40, 20), (40, 20), 3.0)]


def rows_of(count, facing, focus=(0.0, 0.0, 0.0)):
    ground, rows = Ground.blank(), GroundEntity.zeros(count)
    prepare_ground(ground, Terrain(48, 24, PIECES), [0.5])
    fill_terrain(rows, 1, ground, facing, focus)
    return rows


def inches(row):
    return [24 * row[field] for field in ("x", "y", "half_length", "half_width")]


def test_a_piece_is_the_rectangle_that_holds_it():
    unused, marsh, wall, pillar, spare = rows_of(5, (0.0, 1.0))
    assert not unused.present and not spare.present
    assert inches(marsh) == pytest.approx([-20, -2, 6, 2], abs=1e-4)
    assert (marsh.axis_cos, marsh.slows, marsh.roughness, marsh.blocks_move) == (-1, 0.25, 0.75, 0)
    assert inches(wall) == pytest.approx([3, -3, 18**0.5 + 0.5, 0.5], abs=1e-4)
    assert (wall.axis_sin, wall.height, wall.blocks_move) == pytest.approx((1, 1, 1))
    assert inches(pillar) == pytest.approx([16, 8, 1.5, 1.5], abs=1e-4)


@pytest.mark.parametrize(("facing", "seen"), [((0.0, -1.0), [20, 2, -1]), ((1.0, 0.0), [2, -20, 1])])
def test_the_table_is_turned_for_the_viewer(facing, seen):
    marsh = rows_of(5, facing)[1]
    assert [24 * marsh.x, 24 * marsh.y, marsh.axis_cos] == pytest.approx(seen, abs=1e-4)


def test_the_nearest_pieces_take_the_rows_that_there_are():
    assert list(24 * rows_of(3, (0.0, 1.0), (44.0, 20.0, 0.0)).x[1:]) == pytest.approx([3, 16], abs=1e-4)
