import json
import re
from pathlib import Path

import numpy as np
import pytest

from tests.pairing.sheets.saving import SCORES, THEM, US, as_csv, grid

EXAMPLES = Path(__file__).parents[3] / "examples" / "sheets"


@pytest.fixture
def saved(tmp_path):
    def save(rows, name="sheet.csv"):
        (path := tmp_path / name).write_bytes(as_csv(rows).data)
        return path

    return save


@pytest.fixture
def solved(cli):
    def solve(*arguments):
        code, printed, error = cli("pair", *arguments, "--json")
        assert code == 0, error
        return json.loads(printed)

    return solve


def test_a_level_sheet_is_worth_ten_a_player_and_any_throw_will_do(saved, solved):
    result = solved(saved(grid(np.full((4, 4), 10))))
    assert (result["us"], result["them"], result["value"]) == (US, THEM, pytest.approx(40))
    assert result["strategy"] == pytest.approx(dict.fromkeys(US, 0.25))


def test_a_draft_is_followed_to_its_end(saved, solved):
    steps = ["anna vs orcs", "bjorn + chl vs Elves + Undead", "undead vs Björn"]
    result = solved(saved(grid()), *(word for step in steps for word in ("--play", step)))
    battles = {(battle["us"], battle["them"]) for battle in result["battles"]}
    assert battles == {("Anna", "Undead"), ("Björn", "Orcs"), ("Chloé", "Elves"), ("Dev", "Dwarfs")}
    assert (result["step"], result["strategy"], result["value"]) == ("over", None, 15 + 10 + 13 + 5)


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        [EXAMPLES / "inter-region.csv", "--procedure", "inter-region", "--advantage", -1],
        [EXAMPLES / "eight.csv", "--procedure", "warmachine", "--range", "A1:F6"],
    ],
)
def test_the_step_that_is_suggested_can_always_be_played(cli, options):
    while hint := re.search(r'--play "(.*)"', printed := cli("pair", *options)[1]):
        options = [*options, "--play", hint[1]]
    assert "Paired" in printed


@pytest.mark.slow
def test_the_report_shows_the_sheet_its_scale_and_the_first_move(cli, saved):
    names = ["[bold]Anna", *US[1:]]
    printed = cli("pair", saved(grid([["+"] * 4] * 4, names)), "--matchups", "--against", "greedy")[1]
    assert re.search(r"\[bold\]Anna( +14){4}", printed)
    assert re.search(r"\[bold\]Anna +25.0% +56.00 +56.00", printed)
    assert all(
        text in printed
        for text in ("symbols (+ is 14)", "Value: 56.00 of 80", "Final matchups", "Best reply")
    )


def test_their_sheet_may_be_written_from_their_side(saved, solved):
    ours, theirs = saved(grid()), saved(grid(20 - SCORES.T, THEM, US), "theirs.csv")
    result = solved(ours, "--their-sheet", theirs)
    assert result["reply"]["value"] == pytest.approx(result["value"])


def test_a_new_sheet_takes_names_or_a_count(solved, tmp_path):
    result = solved(tmp_path / "new.xlsx", "--new", "--us", "Anna, Bo, Cy")
    assert (result["us"], result["them"]) == (
        ["Anna", "Bo", "Cy"],
        ["Opponent 1", "Opponent 2", "Opponent 3"],
    )
    assert len(solved(tmp_path / "five.csv", "--new", "--us", 5)["them"]) == 5


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--play", "Anna"], "is typed like"),
        (["--play", "Zed vs Orcs"], "unknown army 'Zed'"),
        (["--procedure", "swiss"], "procedure"),
        (["--procedure", "inter-region"], "teams of 6"),
        (["--spread", "nan"], "spread"),
        (["--bands", "a,b"], "bands"),
        (["--cell", "B2"], "ADDRESS=TEXT"),
        (["--cell", "B2="], "--blank"),
        (["--us", "Anna"], "--new"),
    ],
)
def test_bad_input_exits_with_two_and_prints_no_json(cli, saved, options, cause):
    code, printed, error = cli("pair", saved(grid()), *options, "--json")
    assert (code, printed) == (2, "")
    assert cause in error
