import json
import math

import numpy as np
import pytest
import tomli_w
from PIL import Image

from wargym.envs.chariot.config import track_pool
from wargym.envs.chariot.files.generator import generate_track
from wargym.envs.chariot.files.track import load_track, summary
from wargym.envs.chariot.game import GAME
from wargym.envs.core.agent import CompiledBot
from wargym.envs.core.batch import Batch
from wargym.envs.core.config import shipped_names
from wargym.envs.core.errors import InputError

SQUARE = [(65, 41, 10), (65, 6, 10), (6, 6, 10), (6, 41, 10)]


def write_track(folder, corners=SQUARE, **keys):
    rows = [dict(zip(("x", "y", "radius", "width"), corner, strict=False)) for corner in corners]
    path = folder / "club.toml"
    path.write_text(tomli_w.dumps({"start": [40, 41], "corners": rows, **keys}))
    return path


def test_a_lap_is_its_straights_and_arcs_in_either_unit(tmp_path):
    inches = summary(load_track(write_track(tmp_path)))
    assert inches["length"] == pytest.approx(2 * 39 + 2 * 15 + 2 * math.pi * 10, abs=0.05)
    in_cm = write_track(tmp_path, (np.array(SQUARE) * 2.54).tolist(), unit="cm", start=[101.6, 104.14])
    assert summary(load_track(in_cm)) == inches


def test_the_shipped_tracks_include_a_crossing_and_a_two_way_stretch():
    facts = {name: summary(load_track(name)) for name in shipped_names("chariot/tracks")}
    assert {name: each["crossings"] for name, each in facts.items() if each["crossings"]} == {"crossroads": 1}
    assert [name for name, each in facts.items() if each["two_way"] > 12] == ["two-way"]


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"corners": [(70, 41, 10), (70, 6, 10), *SQUARE[2:]]}, "leaves the table"),
        ({"corners": [(65, 41, 30), *SQUARE[1:]]}, "corners 1 and 2 are 35.0 in apart, too close"),
        ({"corners": [*SQUARE[:2], (6, 6, 4), SQUARE[3]]}, "corner 3 is too tight"),
        ({"corners": [SQUARE[0], (65, 6, 10, 3), *SQUARE[2:]]}, "3.0 in wide at corner 2"),
        ({"corners": [*SQUARE, SQUARE[0]]}, "corners 5 and 1 are at the same place"),
        ({"corners": [(65, 41, 8), (35, 41, 8), (6, 41, 8)]}, "too close"),
        ({"corners": SQUARE[:2]}, "at least 3"),
        (
            {
                "corners": [
                    *SQUARE[:2],
                    (50, 6, 5),
                    (50, 36, 5),
                    (22, 36, 5),
                    (22, 6, 5),
                    (6, 6, 5),
                    SQUARE[3],
                ]
            },
            "overlap",
        ),
        ({"corners": [*SQUARE[:2], (6, 6, 4.6), (9, 41, 10, 11)]}, "too tight for the width there"),
        ({"start": [35, 20]}, "not on a straight"),
        ({"start": [20, 41]}, "the grid needs 15.9 in of straight"),
        ({"table": [400, 99], "corners": [(300, 41, 10), (300, 6, 10), *SQUARE[2:]]}, "the limit is 400"),
        ({"widht": 7}, "did you mean 'width'"),
    ],
)
def test_an_impossible_track_is_refused_with_the_reason(tmp_path, changes, reason):
    with pytest.raises(InputError, match=f"club.toml: .*{reason}"):
        load_track(write_track(tmp_path, **changes))


def test_a_seed_gives_the_same_tracks_and_another_seed_gives_others():
    first, again, other = (
        [
            str(track.corners)
            for track in track_pool(GAME.load_config({"generated": {"count": 6, "seed": seed}}))
        ]
        for seed in (0, 0, 1)
    )
    assert first == again
    assert len({*first, *other}) == 12


def test_the_commands_draw_a_track_and_write_one_that_reads_back(cli, tmp_path):
    copy, picture = tmp_path / "mine.toml", tmp_path / "mine.png"
    assert cli("chariot", "generate", "--seed", 3, "--out", copy)[0] == 0
    assert load_track(copy) == generate_track(3)
    assert cli("chariot", "generate", "--out", copy)[0] == 2
    code, text, _ = cli("chariot", "track", copy, "--out", picture, "--json")
    assert (code, json.loads(text)["name"]) == (0, "Generated 3/0")
    assert Image.open(picture).width > 500


def test_no_base_ever_crosses_an_edge_or_another_base():
    """Against plain geometry: points round each base, and the distance to the nearest of the centre line."""
    batch = Batch(GAME, 24, 0, {"players": 8, "tracks": "two-way"})
    stations, bot = batch.setups[0].track.stations, CompiledBot(GAME, "random")
    centre_line = stations["x"] + 1j * stations["y"]
    outline = np.array([complex(x, y) for x in (-5, -2.5, 0, 2.5, 5) for y in (-2.5, 2.5)]) / 2.54
    for _ in range(25):
        for _ in range(30):
            batch.step(bot.act(batch))
        pose, racing = batch.state.chariots.pose, batch.state.chariots.status == 1
        centres, headings = pose.x + 1j * pose.y, pose.dx + 1j * pose.dy
        points = centres[..., None] + headings[..., None] * outline
        assert np.abs(points[racing][..., None] - centre_line).min(axis=-1).max() < 9 / 2.54 + 0.2
        seen = (points[:, :, None] - centres[:, None, :, None]) / headings[:, None, :, None]
        inside = ((abs(seen.real) < 4.999 / 2.54) & (abs(seen.imag) < 2.499 / 2.54)).any(axis=-1)
        assert not (inside & racing[:, :, None] & racing[:, None]).any()


def rectangle(width, radius, across, down, unit="in"):
    """A track that touches the table's four sides, with its line near the end of the first straight."""
    inch, low = 2.54 if unit == "cm" else 1, width / 2
    corners = [(across, down), (across, 0), (0, 0), (0, down)]
    return {
        "corners": [((low + x) * inch, (low + y) * inch, radius * inch) for x, y in corners],
        "start": [(low + across - radius - 1) * inch, (low + down) * inch],
        "table": [(across + width) * inch, (down + width) * inch],
        "width": round(width * inch, 4),
        "unit": unit,
    }


@pytest.mark.parametrize("unit", ["in", "cm"])
@pytest.mark.parametrize(
    ("edge", "past", "reason"),
    [
        ((4.5, 3.3, 61, 8), (4.49, 3.3, 61, 8), "(4.49 in|11.4046 cm) wide .* must be (4.5 in|11.5 cm)"),
        ((16, 9, 61, 30), (16.01, 9.1, 61, 30), "(16.01 in|40.6654 cm) wide"),
        ((7.1, 4.55, 61, 30), (7.1, 4.54, 61, 30), "at least (4.6 in|11.6 cm)"),
        ((7, 10, 61, 20), (7, 10, 61, 19.99), "too close"),
        ((7, 10, 210 - 10 * math.pi, 30), (7, 10, 210.01 - 10 * math.pi, 30), "lap is (400.1 in|1016.1 cm)"),
    ],
    ids=["narrowest", "widest", "tightest", "bends that meet", "longest"],
)
def test_a_track_at_a_limit_is_accepted_and_one_just_past_it_is_not(tmp_path, unit, edge, past, reason):
    load_track(write_track(tmp_path, **rectangle(*edge, unit)))
    with pytest.raises(InputError, match=reason):
        load_track(write_track(tmp_path, **rectangle(*past, unit)))
