"""Armies and missions as players write them, and `wargym squad`."""

import json
import tomllib

import numpy as np
import pytest
import tomli_w
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

import wargym
from tests.squad.positions import NO_GOAL, strip
from wargym.envs.core.config import SHIPPED
from wargym.envs.core.errors import InputError
from wargym.envs.squad.files.army import Profile, load_army
from wargym.envs.squad.files.mission import KINDS, load_mission
from wargym.envs.squad.files.recruiting import random_army
from wargym.envs.squad.game import GAME

seeded = settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))


def army(count=1, **profile):
    return {
        "name": "Mine",
        "units": [{"name": "All", "models": {"Boss": count}}],
        "profiles": {"Boss": {"rank": 1, **profile}},
    }


def write(folder, data, name="file"):
    (path := folder / f"{name}.toml").write_text(tomli_w.dumps(data), "utf-8")
    return path


def play(config):
    batch = wargym.make_batch("squad", 2, config=config, autoreset=False)
    bots = [wargym.load_agent("squad", name) for name in ("scripted", "random")]
    while batch.playing().any():
        assert np.abs(batch.observation).max() <= 10
        batch.step([bots[0].act(batch)[0], bots[1].act(batch)[1]])
    GAME.check(batch.state, batch.setups[batch.state.setup])


def test_the_price_list():
    # Fire 2 × (3 × 6 × 48 / 240), blows 2 × 0.9, body 5.76, wits 4 and nerve 2.
    assert Profile(weapon={"range": 24}).points == round(7.2 + 1.8 + 5.76 + 4 + 2)
    assert Profile(cost=3).points == 3


def test_the_shipped_armies_are_ten_models_and_cost_alike():
    for name in ("wardens", "reavers"):
        assert len(list(load_army(name).roster())) == 10 and 390 <= load_army(name).points <= 400


@pytest.mark.parametrize("points", [150, 400])
def test_random_armies_spend_their_points(points):
    armies = [random_army(np.random.default_rng(seed), points) for seed in range(20)]
    assert all(army.points <= points for army in armies)
    assert np.mean([points - army.points for army in armies]) < 30  # the price of a Raider
    assert len({army.model_dump_json() for army in armies}) == 20


def test_a_random_army_stops_at_16_models_and_needs_its_commanders_price():
    assert len(list(random_army(np.random.default_rng(0), 2000).roster())) == 16
    with pytest.raises(InputError, match="do not buy"):
        random_army(np.random.default_rng(0), 20)


def test_each_map_draws_its_armies_from_the_lists():
    config = GAME.load_config({"armies": [["wardens", "reavers"], "random"], "mission": "hold"})
    costs = GAME.setups(config)["armies"]["cost"]
    assert set(costs[:, 0]) == {load_army("wardens").points, load_army("reavers").points}
    assert len({setup.tobytes() for setup in GAME.setups(config)["profiles"][:, 10:]}) == 8


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (army(rank=0), "needs a commander"),
        (army(17), "units[1].models.Boss: input should be less than or equal to 16"),
        (army() | {"units": [{"name": "A", "models": {"Boss": 9}}] * 2}, "18 models; the most is 16"),
        (army() | {"units": [{"name": "A", "models": {"Bos": 1}}]}, "Boss"),
        (
            army(shoot="3/4/5"),
            'profiles.Boss.shoot: give attack/defence as whole numbers from 0 to 20, such as "3/4"',
        ),
        (army(armor=2), "armour"),
        (army(rank=0, command_points=1), "need a rank"),
        (army(special=["brave"]), "cold-blood"),
        (army(cost=401), "costs 401 points, and the battle is of 400"),
        (army() | {"name": "Two\nlines"}, "one line"),
    ],
)
def test_an_army_is_refused_with_the_reason(tmp_path, data, reason):
    with pytest.raises(InputError, match=r"file\.toml") as refusal:
        wargym.make_batch("squad", 1, config={"armies": [write(tmp_path, data), "wardens"]})
    assert reason in str(refusal.value)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"goal": "hold"}, "needs at least one"),
        (
            {"goal": "hold", "objectives": [[5, 5]], "partial": 1, "success": 5, "scores_from": 2},
            "more than 4",
        ),
        ({"success": 10}, "cannot take more than a success"),
        ({"width": 60, "depth": 60}, "at most 48 × 72"),
        ({"zone": 17}, "at least 4 inches between"),
        ({"terrain": [strip("wood", 30, 40)]}, "terrain[1]: (36, 40) is off the table"),
        ({"terrain": [strip("woods", 10, 12)]}, "'wood'"),
        (
            {"terrain": [{"kind": "ruin", "points": [[1, 1], [5, 5], [5, 1], [1, 5]]}]},
            "sides of the area cross",
        ),
        ({"terrain": [strip("building", 0, 6)]}, "top deployment zone has too little room"),
    ],
)
def test_a_mission_is_refused_with_the_reason(tmp_path, changes, reason):
    with pytest.raises(InputError, match=r"file\.toml") as refusal:
        wargym.make_batch("squad", 1, config={"mission": write(tmp_path, NO_GOAL | changes)})
    assert reason in str(refusal.value)


def test_names_and_keywords_read_as_people_type_them(tmp_path):
    typed = army(special="Cold blood") | {"name": " E\u0301lite\u00a0guard \U0001f3f4\u200d\u2620"}
    read = load_army(write(tmp_path, typed))
    assert read.name == "Élite guard \U0001f3f4\u200d\u2620" and read.profiles["Boss"].special == (
        "cold-blood",
    )
    mission = load_mission(write(tmp_path, NO_GOAL | {"goal": "Break through", "scatter": {"Low_wall": 1}}))
    assert (mission.goal, mission.scatter) == ("break-through", {"low-wall": 1})


def up_to(most, least=0):
    return st.sampled_from([least, most]) | st.integers(least, most)


PAIRS = st.lists(up_to(20), min_size=2, max_size=2)
PROFILES = st.fixed_dictionaries(
    {"cost": up_to(25, 1), "rank": up_to(9, 1), "base": up_to(60, 20), "move": up_to(18, 1)}
    | dict.fromkeys(("shoot", "melee", "power", "strength", "endurance", "activation"), PAIRS)
    | {name: up_to(12) for name in ("armour", "threat", "morale", "command", "command_points", "reserve")}
    | {"initiative": up_to(20, 1)},
    optional={
        "weapon": st.fixed_dictionaries({"range": up_to(72, 1), "dice": up_to(10, 1), "ap": up_to(6, 1)})
    },
)


@settings(seeded, max_examples=12)
@given(st.lists(st.tuples(PROFILES, up_to(4, 1)), min_size=1, max_size=4))
def test_any_army_within_the_limits_reads_as_written_and_plays(tmp_path_factory, units):
    data = {
        "name": "Any",
        "profiles": {f"P{number}": profile for number, (profile, _) in enumerate(units)},
        "units": [{"name": "U", "models": {f"P{number}": count}} for number, (_, count) in enumerate(units)],
    }
    path = write(tmp_path_factory.mktemp("army"), data)
    assert load_army(path).points == sum(profile["cost"] * count for profile, count in units)
    play({"armies": [path, path], "mission": "hold", "maps": 1})


POINTS = st.tuples(st.integers(0, 24), st.integers(0, 24))
MISSIONS = st.fixed_dictionaries(
    {
        "width": up_to(48, 24),
        "depth": up_to(72, 24),
        "zone": up_to(10, 4),
        "turns": up_to(3, 1),
        "scatter": st.dictionaries(st.sampled_from(list(KINDS)), up_to(4), max_size=4),
        "terrain": st.lists(
            st.fixed_dictionaries(
                {"kind": st.sampled_from(list(KINDS)), "points": st.lists(POINTS, min_size=2, max_size=3)}
            ),
            max_size=4,
        ),
    }
)


@settings(seeded, max_examples=15)
@given(MISSIONS)
def test_any_table_plays_or_is_refused_for_its_terrain(tmp_path_factory, table):
    try:
        play({"mission": write(tmp_path_factory.mktemp("mission"), NO_GOAL | table), "maps": 1})
    except InputError as error:
        assert "no inside" in str(error) or "too little room" in str(error)


JUNK = st.sampled_from(
    [-1, 0, 1.5, 10**12, float("nan"), True, "", "x", "٣/²", [], [[]], [1, "a"], {}, {"a": 1}]
)


@pytest.mark.parametrize(("load", "file"), [(load_army, "armies/reavers"), (load_mission, "missions/hold")])
@settings(seeded, max_examples=80)
@given(st.data(), JUNK)
def test_any_value_anywhere_is_read_or_refused_by_the_files_name(tmp_path, load, file, data, junk):
    document = place = tomllib.loads((SHIPPED / "squad" / f"{file}.toml").read_text("utf-8"))
    while True:
        key = data.draw(st.sampled_from(list(place) if isinstance(place, dict) else range(len(place))))
        if not isinstance(place[key], dict | list) or not data.draw(st.integers(0, 3)):
            break
        place = place[key]
    place[key] = junk
    try:
        load(write(tmp_path, document))
    except InputError as error:
        assert "file.toml: " in str(error)


def test_scattered_terrain_is_the_same_for_both_sides():
    pieces = load_mission("kill-commander").lay_out(5).pieces
    corners = [np.array(getattr(piece, "points", None) or (piece.start, piece.end)) for piece in pieces]
    assert len(corners) >= 10
    assert all(np.allclose(first + twin, 36) for first, twin in zip(corners[::2], corners[1::2], strict=True))


def test_the_command_prices_an_army_and_copies_it_once(cli, tmp_path):
    code, shown, _ = cli("squad", "army", write(tmp_path, army(3, cost=7) | {"name": "[bold]Mine"}))
    assert (code, "[bold]Mine: 21 points, 3 models" in shown) == (0, True)
    original = json.loads(cli("squad", "army", "wardens", "--json", "--out", tmp_path / "copy.toml")[1])
    assert json.loads(cli("squad", "army", tmp_path / "copy.toml", "--json")[1]) == original
    assert cli("squad", "army", "reavers", "--out", tmp_path / "copy.toml")[0] == 2
    assert cli("squad", "army", "reavers", "--points", 100)[0] == 2


def test_the_command_states_a_missions_outcomes_and_draws_its_table(cli, tmp_path):
    code, shown, _ = cli("squad", "mission", "hold", "--out", tmp_path / "table.png")
    assert (code, "Failure below 4" in shown, "success from 7" in shown) == (0, True, True)
    assert len(Image.open(tmp_path / "table.png").getcolors(1 << 20)) > 8
