"""The lists, factions and maps that players write, and the command that checks them."""

import json
import math
import tomllib
from itertools import combinations

import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import wargym
from wargym.cli.main import main
from wargym.envs.core.config import SHIPPED
from wargym.envs.core.errors import InputError
from wargym.envs.passe_a_dix.files.lists import load_list
from wargym.envs.passe_a_dix.files.maps import generate_map, load_map

SEEDED = settings(max_examples=120, derandomize=True, deadline=None, database=None)

# Each profile's cost and limit.
AVALON = {
    "Garlan de Brall": (50, 1),
    "Knight Errant": (33, 1),
    "Country Priest": (32, 1),
    "Temple Novice": (19, 3),
    "Crossbowman": (19, 2),
    "Recruit": (10, 4),
}


def shipped(name):
    return tomllib.loads((SHIPPED / "passe-a-dix" / f"{name}.toml").read_text("utf-8"))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("files")


def saved(folder, data, name="mine.toml"):
    (folder / name).write_text(tomli_w.dumps(data), "utf-8")
    return folder / name


def saved_list(folder, models, faction="avalon"):
    return saved(folder, {"name": "Mine", "faction": faction, "models": models})


@pytest.mark.parametrize(
    ("name", "figures"),
    [
        ("avalon", (180, 9, 6)),
        ("triad", (173, 8, 6)),
        ("aurlok", (175, 7, 7)),
        ("avalon-alchemy", (173, 7, 5)),
        ("triad-alchemy", (173, 8, 6)),
    ],
)
def test_the_shipped_lists_have_their_points_models_and_cards(name, figures):
    band = load_list(name)
    assert (band.points, band.models, len(band.cards)) == figures


@pytest.mark.parametrize(
    ("models", "reason"),
    [
        (
            {"Garlan de Brall": 1, "Knight Errant": 1, "Temple Novice": 3, "Crossbowman": 2, "Recruit": 1},
            "costs 188 points",
        ),
        ({"Recruit": 4}, "exactly one hero, and this one has 0"),
        ({"Garlan de Brall": 1, "Recruit": 5}, "Recruit is taken 5 times, and the limit is 4"),
        ({"Garlan de Brall": 1}, "2 to 10 models"),
        ({"Garlan de Brall": 1, "Recrut": 1}, "did you mean 'Recruit'"),
        ({"Garlan de Brall": 1, "Militia Archer": 1}, "unknown Avalon profile 'Militia Archer'"),
        ({"Garlan de Brall": 1, "Recruit": 1, "recruit": 1}, "listed twice"),
        ({"Garlan de Brall": 1, "Recruit": -1}, "models.Recruit: input should be greater"),
    ],
)
def test_an_illegal_list_is_refused_with_the_file_and_the_reason(folder, models, reason):
    with pytest.raises(InputError, match=f"mine.toml: .*{reason}"):
        load_list(saved_list(folder, models))


@pytest.mark.parametrize("faction", ["~no-such-user/mine.toml", "mi\0ne.toml"])
def test_a_faction_at_an_impossible_path_is_refused(folder, faction):
    with pytest.raises(InputError, match=r"mine\.toml: faction: "):
        load_list(saved_list(folder, {"Recruit": 2}, faction))


def test_a_list_reads_the_same_however_it_was_typed_and_saved(folder):
    text = "name = “E\u0301pée 🧙\u200d♂️”\r\nfaction = ' Avalon '\r\n"
    text += "[models]\r\ngarlan-de-brall = 1\r\n'RECRUIT ' = 3\r\n"
    (folder / "typed.toml").write_text(text, "utf-16", newline="")
    band = load_list(folder / "typed.toml")
    assert (band.name, band.points, [count for _, count in band.cards]) == ("Épée 🧙\u200d♂️", 80, [1, 2, 1])


@SEEDED
@given(st.fixed_dictionaries({name: st.integers(0, limit + 1) for name, (_, limit) in AVALON.items()}))
def test_a_list_is_accepted_exactly_when_it_is_legal(folder, counts):
    points = sum(AVALON[name][0] * count for name, count in counts.items())
    within_limits = all(count <= AVALON[name][1] for name, count in counts.items())
    if points <= 180 and within_limits and counts["Garlan de Brall"] == 1 and sum(counts.values()) > 1:
        assert load_list(saved_list(folder, counts)).points == points
    else:
        with pytest.raises(InputError):
            load_list(saved_list(folder, counts))


def places(data):
    """Every container and key within."""
    for key in data if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from places(data[key])


SCALARS = st.integers(-300, 300) | st.floats() | st.booleans() | st.text(max_size=50) | st.dates()
VALUES = SCALARS | st.lists(SCALARS, max_size=7) | st.dictionaries(st.text(max_size=5), SCALARS, max_size=2)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["lists/avalon", "factions/avalon", "maps/dry-river"])
@SEEDED
@given(choices=st.data())
def test_a_file_with_any_one_value_changed_is_read_or_refused_by_name(folder, name, choices):
    data = shipped(name)
    spots = list(places(data))
    container, key = spots[choices.draw(st.integers(0, len(spots) - 1))]
    container[key] = choices.draw(VALUES)
    path = saved(folder, data, "changed.toml")
    try:
        if name.startswith("maps"):
            assert len(load_map(path).as_terrain().pieces) == 6
        else:
            source = (
                path
                if name.startswith("lists")
                else saved_list(folder, shipped("lists/avalon")["models"], path.name)
            )
            assert load_list(source).points <= 180
    except InputError as error:
        message = str(error)
    else:
        return
    assert str(folder) in message


def ogres_and_recruits(folder, ogres):
    faction = shipped("factions/avalon")
    recruit = faction["profiles"][-1] | {"limit": 9}
    faction["profiles"][-1:] = [recruit, recruit | {"name": "Ogre", "base": 1.6}]
    saved(folder, faction, "ogres.toml")
    return saved_list(folder, {"Garlan de Brall": 1, "Recruit": 9 - ogres, "Ogre": ogres}, "ogres.toml")


def test_the_bulkiest_list_allowed_deploys_in_a_zone_full_of_houses(folder):
    houses = [
        {"kind": "house", "x": x, "y": y, "width": 4, "depth": 4} for y in (2, 22) for x in (3.5, 12, 20.5)
    ]
    tokens = [
        {"side": ("red", "blue")[number % 2], "x": house["x"], "y": 4 if house["y"] < 12 else 20}
        for number, house in enumerate(houses)
    ]
    village = saved(folder, {"name": "Village", "terrain": houses, "tokens": tokens}, "village.toml")
    band = ogres_and_recruits(folder, 2)
    batch = wargym.make_batch("passe-a-dix", 500, config={"red": band, "blue": band, "map": village})
    bot = wargym.load_agent("passe-a-dix", "random")
    for _ in range(20):
        batch.step(bot.act(batch))
    assert not batch.state.undeployed.any()
    with pytest.raises(InputError, match="3 bases are wider than 1"):
        load_list(ogres_and_recruits(folder, 3))


def test_a_players_own_faction_and_list_can_be_played(folder):
    faction = shipped("factions/avalon")
    faction["profiles"][0] |= {"name": "Giant", "size": 3, "base": 1.6}
    saved(folder, faction, "giants.toml")
    path = saved_list(folder, {"Giant": 1, "Recruit": 3}, "giants.toml")
    match = wargym.evaluate(
        "passe-a-dix",
        "scripted",
        "random",
        games=20,
        config={"red": path, "blue": path, "maps": 1, "break_draws": True},
    )
    assert match.score > 0.8


@pytest.mark.parametrize(
    ("section", "number", "change", "reason"),
    [
        ("terrain", 0, {"x": 12, "y": 9.5}, r"terrain\[1\] must be more than 1\" from each pebble"),
        ("terrain", 0, {"x": 11}, r"terrain\[1\] and terrain\[2\] must be more than 3\" apart"),
        ("terrain", 0, {"x": 1}, r"terrain\[1\] is partly off the table"),
        ("terrain", 0, {"width": 9}, r"terrain\[1\].width: input should be less than or equal to 4"),
        ("terrain", 0, {"kind": "huose"}, "did you mean 'house'"),
        ("tokens", 0, {"x": 12}, r"tokens\[1\] must be within 0.5\" of the edge"),
        ("tokens", 0, {"x": 15.25}, r"tokens\[1\] and tokens\[2\] must be at least 4\" apart"),
        ("tokens", 2, {"side": "blue"}, "red needs 3 tokens, with at least one in each half"),
    ],
)
def test_an_illegal_map_is_refused_with_the_place_and_the_rule(folder, section, number, change, reason):
    data = shipped("maps/dry-river")
    data[section][number] |= change
    with pytest.raises(InputError, match=f"mine.toml: .*{reason}"):
        load_map(saved(folder, data))


def test_each_half_needs_three_pieces(folder):
    data = shipped("maps/dry-river")
    for number in (0, 1):
        data["terrain"][number]["y"] = 22.5
    with pytest.raises(InputError, match="red's half needs 3 pieces"):
        load_map(saved(folder, data))


def apart(one, other):
    """Between two rectangles, each given by its left, top, right and bottom."""
    return math.hypot(*(max(one[axis] - other[axis + 2], other[axis] - one[axis + 2], 0) for axis in (0, 1)))


@pytest.mark.parametrize("seed", range(20))
def test_a_generated_map_follows_the_scenario_and_survives_a_file(folder, seed):
    layout = generate_map(seed)
    boxes = [piece.edges for piece in layout.terrain]
    assert min(apart(*pair) for pair in combinations(boxes, 2)) > 3
    assert min(apart(box, (x, 12, x, 12)) for box in boxes for x in (4, 12, 20)) > 1.5
    assert min(sum(box[1] < 12 for box in boxes), sum(box[3] > 12 for box in boxes)) >= 3
    assert load_map(saved(folder, layout.model_dump())) == layout


def run(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(["passe-a-dix", *map(str, arguments)])
    return stop.value.code


def test_the_command_shows_a_legal_list_and_explains_an_illegal_one(folder, capsys):
    assert run("list", "avalon", "--json") == 0
    assert json.loads(capsys.readouterr().out)["cards"][-1] == {"name": "Recruit", "models": 2, "points": 20}
    assert run("list", saved_list(folder, {"Recruit": 5})) == 2
    assert capsys.readouterr().err.count("mine.toml: models: ") == 2


def test_the_command_writes_a_map_to_edit_never_over_one_and_draws_it(tmp_path):
    path = tmp_path / "map.toml"
    assert run("generate", "--seed", 3, "--out", path) == 0
    assert run("generate", "--seed", 4, "--out", path) == 2
    assert load_map(path) == generate_map(3)
    assert run("map", path, "--out", tmp_path / "map.png") == 0
    with Image.open(tmp_path / "map.png") as picture:
        assert len(picture.getcolors(1 << 16)) > 10
