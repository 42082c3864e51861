import json

import pytest

from wargym.envs.chariot.files.championship import standings


def points_of(races):
    return {row.driver: row.points for row in standings(races)}


def test_with_n_starters_the_winner_scores_n_down_to_one():
    assert points_of([list("ABCDEF")]) == {"A": 6, "B": 5, "C": 4, "D": 3, "E": 2, "F": 1}


def test_a_race_of_fewer_than_three_does_not_count():
    assert [(row.points, row.races) for row in standings([["A", "B"]])] == [(0, 0), (0, 0)]


def test_five_races_are_needed_and_the_best_five_count():
    table = standings([list("DABC")] * 4 + [list("ABC"), list("CBA")])
    assert [(row.rank, row.driver, row.points) for row in table] == [
        (1, "A", 15),
        (2, "B", 10),
        (3, "C", 7),
        (None, "D", 16),
    ]


def test_equal_points_share_a_rank():
    table = standings([list("ABC")] * 5 + [list("BAC")] * 5)
    assert [row.rank for row in table] == [1, 1, 3]


def test_a_name_is_the_same_whatever_its_capitals_spaces_and_accent_encoding():
    assert points_of([["Zoé B", "X", "Y"], [" zoe\u0301\u00a0 b", "X", "Y"]])["Zoé B"] == 6


def test_the_command_prints_names_as_they_are(cli, tmp_path):
    file = tmp_path / "season.toml"
    file.write_text('[[races]]\norder = ["[red]A", "B", "C"]\n' * 5 + '[[races]]\norder = ["B", "C"]\n')
    code, text, _ = cli("chariot", "standings", file)
    assert (code, text.splitlines()[2].split()[:3]) == (0, ["1", "[red]A", "15"])
    assert "Race 6 does not count" in text
    assert json.loads(cli("chariot", "standings", file, "--json")[1])["standings"][2]["points"] == 5


@pytest.mark.parametrize(
    ("order", "cause"), [('["A", "B", "a"]', "'a' is listed twice"), ('["A", " "]', "the name is empty")]
)
def test_a_bad_result_names_its_race(cli, tmp_path, order, cause):
    file = tmp_path / "season.toml"
    file.write_text(f'[[races]]\norder = ["A"]\n[[races]]\norder = {order}\n')
    code, _, error = cli("chariot", "standings", file)
    assert code == 2
    assert "season.toml: races[2].order" in error
    assert cause in error
