"""Maps that players draw, the shipped ones, and the generator."""

import json
import math
import re
from itertools import combinations

import pytest
from PIL import Image

import wargym
from wargym.envs.core.errors import InputError
from wargym.envs.cqb.files.maps import generate_map, load_map
from wargym.envs.cqb.files.maps.checks import Walks, walk_to
from wargym.envs.cqb.files.maps.load import read_map

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

RADIUS_25, RADIUS_60 = 0.492, 1.181
HALL = """
###2##2##2###
#C.........C#
#...........#
#..oo.......#
#.....C.....#
#.......##..#
#...........#
#C.........C#
###1##1##1###
"""


@pytest.fixture
def draw(tmp_path):
    def draw(grid=HALL, more="", bands=2, radius=RADIUS_25, square=3):
        path = tmp_path / "map.toml"
        path.write_text(f"square = {square}\ngrid = '''{grid}'''\n{more}", encoding="utf-8")
        return read_map(path, bands, radius)

    return draw


def test_a_drawing_gives_the_table_its_entrances_and_its_crates(draw):
    table, faults = draw()
    assert (table.terrain.width, table.terrain.depth, faults) == (39, 27, [])
    assert table.entrances == [(28.5, 27), (19.5, 27), (10.5, 27), (10.5, 0), (19.5, 0), (28.5, 0)]
    assert table.crates[0] == (19.5, 13.5)
    assert set(table.crates[1:]) == {(4.5, 4.5), (34.5, 4.5), (4.5, 22.5), (34.5, 22.5)}


def test_walls_stand_exactly_where_they_are_drawn_and_obstacles_block_nothing(draw):
    walks = Walks(draw()[0])
    for row, marks in enumerate(HALL.split()):
        for column, mark in enumerate(marks):
            assert walks.fits_at((3 * column + 1.5, 3 * row + 1.5)) == (mark != "#")


def test_an_angled_wall_must_be_walked_round(draw):
    straight = draw()[0]
    bent = draw(more="walls = [{ points = [[15.5, 8], [19.5, 6], [23.5, 8]], thickness = 0.2 }]")[0]
    assert Walks(straight).between((19.5, 0), (19.5, 13.5)) == pytest.approx(13, abs=0.05)
    round_the_end = math.hypot(4.6, 7.5) + math.hypot(4.6, 5.5)
    assert Walks(bent).between((19.5, 0), (19.5, 13.5)) == pytest.approx(round_the_end, abs=0.5)


def test_a_drawing_is_read_as_people_type_it(draw):
    typed = "\r\n\r\n" + "".join(f"\t{row}  \r\n" for row in HALL.split())
    typed = typed.replace("...", "…", 3).replace(".....", "  \u00a0  ").replace("C", "c").replace("o", "O")
    assert draw(typed)[0] == draw()[0]


def test_a_run_of_marks_is_one_entrance_and_a_block_one_crate(draw):
    table, _ = draw("#EEE#\nE.CC.\nE.CC.\n#####")
    assert (table.entrances, table.crates) == ([(7.5, 0), (0, 6)], [(9, 6)])


def test_a_band_with_too_few_entrances_does_not_take_the_next_bands(draw):
    table, faults = draw(HALL.replace("1", "#", 2))
    assert (set(table.entrances_of(0)), {y for _, y in table.entrances_of(1)}) == ({(28.5, 27)}, {0})
    assert faults == ["band 1 has 1 of the 3 entrances that it should have"]


@pytest.mark.parametrize("grid", [HALL.replace("2", "3"), HALL.replace("1", "4")])
def test_a_gap_in_the_bands_numbers_is_reported(draw, grid):
    assert "are played as band" in draw(grid)[1][0]


@pytest.mark.parametrize("size", [(48, 72), (72, 48)])
def test_the_largest_table_plays(draw, size):
    width, depth = size
    rows = ["1.1.1".ljust(width, "."), *["." * width] * (depth - 2), "C".rjust(width, ".")]
    table, _ = draw("\n".join(rows), square=1)
    assert (table.terrain.width, table.terrain.depth) == size
    assert walk_to(table, Walks(table), 0, table.crates[0]) == pytest.approx(
        math.hypot(width - 5, depth - 1), abs=0.1
    )


@pytest.mark.parametrize(
    ("keys", "warning"),
    [
        ({"grid": HALL.replace("C", ".", 1)}, "the rules ask for 5 crates; the map has 4"),
        ({"grid": HALL.replace("#.....C.....#", "#.C.........#")}, "one crate should stand at the centre"),
        ({"square": 2}, "row 2, column 2 and row 8, column 2 are 12.0 inches apart"),
        ({"grid": "1.1.1" + "." * 30 + "C", "square": 2, "radius": RADIUS_60}, "fits nowhere"),
        ({"bands": 3}, "band 3 has 0 of the 3 entrances"),
        ({"square": 2, "radius": RADIUS_60}, "a 60 mm base of band 1 or 2 cannot reach the crate at row 5"),
        ({"more": "walls = [{ points = [[0, 11], [39, 11]] }]"}, "band 2 cannot reach the crate at row 5"),
    ],
)
def test_a_map_that_breaks_the_set_up_rules_gets_a_warning(draw, keys, warning):
    assert warning in "\n".join(draw(**keys)[1])


def test_loading_raises_the_warnings(draw, tmp_path):
    draw()
    with pytest.warns(UserWarning, match="band 4 has 0"):
        load_map(tmp_path / "map.toml", bands=4)


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"grid": " \n"}, "grid: it is empty"),
        ({"grid": HALL.replace("oo", "o?")}, "row 4, column 5: unknown character '?'"),
        ({"grid": HALL.replace("oo", "o")}, "row 4 has 12 characters, not 13"),
        ({"grid": HALL.replace("oo", "o1")}, "row 4, column 5: the entrance '1' is not on the table's edge"),
        ({"grid": HALL.replace("C", ".")}, "0 crates"),
        ({"grid": "1C.C.C.C.C.C.C.C.C"}, "9 crates"),
        ({"grid": re.sub("[12]", "#", HALL)}, "no entrance"),
        ({"grid": "E." * 13 + "C", "square": 2}, "13 entrances; the limit is 12"),
        ({"square": 6}, "78 × 54 inches; the limit is 48 × 72"),
        ({"square": 0.5}, "20.25 square inches of floor"),
        ({"square": 0.9}, "too near a wall for a 25 mm base"),
        ({"more": "walls = [{ points = [[1, 1], [40, 1]] }]"}, "walls[1]: [40, 1] is off the table"),
        (
            {"more": "walls = [{ points = [[19.5, 13.5]] }]"},
            "the crate at row 5, column 7 is too near a wall",
        ),
        ({"more": "walls = [{ points = [[2, 11], [9, 2]] }]"}, "crate at row 2, column 2 cannot be reached"),
        ({"more": "walls = [{ points = [[8, 3], [13, 3]] }]"}, "from the entrance at row 1, column 4"),
        (
            {"grid": "1C" + "." * 46 + "\n" + ("#." * 24 + "\n" + "." * 48 + "\n") * 20, "square": 1},
            "480 pieces",
        ),
    ],
)
def test_an_unplayable_map_is_refused_with_the_reason(draw, keys, reason):
    with pytest.raises(InputError, match=f"map.toml: .*{re.escape(reason)}"):
        draw(**keys)


@pytest.mark.parametrize(
    "name", ["castle", "cavern", "buried-trench", *(f"generated-{seed}" for seed in range(20))]
)
def test_our_maps_follow_the_set_up_rules_for_four_bands_of_any_size_of_base(name):
    table = load_map(name, bands=4, radius=RADIUS_60)
    assert (len(set(table.entrances)), len(table.crates)) == (12, 5)
    assert min(math.dist(*pair) for pair in combinations(table.crates, 2)) > 12
    walks = Walks(table)
    nearest = [min(walk_to(table, walks, band, crate) for band in (0, 1)) for crate in table.crates]
    assert sum(12 <= inches <= 19 for inches in nearest) >= 4


def test_a_seed_fixes_a_generated_map():
    assert generate_map(7) == load_map("generated-7")
    assert len({generate_map(seed).file.grid for seed in range(10)}) == 10


def test_the_command_writes_a_picture_and_a_file_that_loads_again(tmp_path, cli):
    for copy in ("map.png", "map.toml"):
        code, report, _ = cli("cqb", "map", "generated-3", "--json", "--out", tmp_path / copy)
        assert (code, len(json.loads(report)["crates"])) == (0, 5)
    with Image.open(tmp_path / "map.png") as picture:
        assert len(picture.getcolors(1 << 16)) > 8
    assert load_map(tmp_path / "map.toml").terrain == generate_map(3).terrain


def test_the_largest_table_plays_with_walls_as_dense_as_the_generators(tmp_path):
    dungeons = [generate_map(seed).file.rows for seed in range(4)]
    rows = [left + right for left, right in zip(*dungeons[:2], strict=True)][:35]
    rows += [left + right for left, right in zip(*dungeons[2:], strict=True)][9:22]
    grid = re.sub("[234C]", ".", "\n".join(rows))
    (tmp_path / "map.toml").write_text(f"grid = '''\n1.1.1.C{grid[7:]}'''")
    with pytest.warns(UserWarning, match="5 crates"):
        batch = wargym.make_batch("cqb", num_envs=1, config={"map": tmp_path / "map.toml"})
    assert (batch.setups[0].ground.width, batch.setups[0].ground.depth) == (72, 48)


def test_under_v0_a_seed_gives_the_released_map():
    setup = wargym.make_table("cqb", config={"map": "generated-7", "rules": "v0"}).setup
    released = [(18, 18), (33.5, 2.5), (2.5, 1.5), (2.5, 34.5), (33.5, 34.5)]
    assert setup.crates[["x", "y"]][:5].tolist() == released != generate_map(7).crates


@pytest.mark.slow
def test_generated_maps_give_the_scripted_bands_a_fair_chance():
    config = {"map": "generated-0-31"}
    match = wargym.evaluate("cqb", "scripted", against="rulebook", games=640, side="warband", config=config)
    assert 0.35 < match.score < 0.65
