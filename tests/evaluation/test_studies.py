import csv
import json

import numpy as np
import pytest

import wargym
from tests.evaluation.test_league import WAITS
from wargym.envs.chariot.game import GAME as CHARIOT
from wargym.envs.registry import get_game
from wargym.evaluation.match import Dealer
from wargym.evaluation.studies import chariot, load_study, study_names
from wargym.evaluation.studies.pairing import Misled
from wargym.evaluation.studies.study import Terms

STUDY = """
title = "Length"
game = "hill"
games = 40

[[questions]]
agents = ["{agent}"]
against = "random"
cases = {{ short = {{ rounds = 4 }}, long = {{ rounds = 30 }} }}
"""


def study(cli, *arguments):
    code, output, errors = cli("study", *arguments, "--json")
    assert code == 0, errors
    return json.loads(output)


def test_a_study_plays_each_agent_in_each_case_on_the_same_games(cli, tmp_path):
    agents = ["--agent", "scripted", "--agent", "random", "--against", WAITS]
    result = study(cli, "hill", "--vary", "rounds=4,9", *agents, "--statistic", "points", "--out", tmp_path)
    rows = result["results"]
    assert [(row["agent"], row["rounds"]) for row in rows] == [
        (a, r) for a in ("scripted", "random") for r in "49"
    ]
    assert [row["mean_points"] for row in rows[:2]] == [2, 7]  # on the hill from round 3, alone
    short, long = (wargym.evaluate("hill", "random", WAITS, config={"rounds": n}).score for n in (4, 9))
    assert (rows[2]["score"], rows[2]["change"], rows[3]["change"]) == (
        short,
        None,
        pytest.approx(long - short),
    )
    written = list(csv.DictReader((tmp_path / "results.csv").read_text().splitlines()))
    assert float(written[3]["change_low"]) == pytest.approx(rows[3]["change_low"], abs=1e-6)
    assert "<svg" in (tmp_path / "report.html").read_text("utf-8")


def test_two_keys_make_a_square_and_a_seat_can_be_fixed(cli, tmp_path):
    vary = ["--vary", "rounds=4,5", "--vary", "shaping.points=0,1", "--seat", 1, "--against", "random"]
    code, output, _ = cli("study", "hill", *vary, "--games", 20, "--out", tmp_path / "square.html")
    assert code == 0 and "rounds \\ shaping.points" in output and "in seat 1" in output


def test_a_studys_file_names_its_cases_and_runs_code_only_when_trusted(cli, tmp_path, hill_bot):
    (path := tmp_path / "length.toml").write_text(STUDY.format(agent=hill_bot.name))
    assert [(row["case"], row["games"]) for row in study(cli, path)["results"]] == [
        ("short", 40),
        ("long", 40),
    ]
    path.write_text(STUDY.format(agent=WAITS))
    assert "add --trust" in cli("study", path)[2]
    assert study(cli, path, "--trust", "--games", 5)["results"][0]["games"] == 5


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["hill"], "give --vary"),
        (["chariot-build"], "did you mean 'chariot-builds'?"),
        (["hill", "--vary", "ronds=4,5"], "did you mean 'rounds'?"),
        (["hill", "--vary", "rounds=4,x"], "valid integer"),
        (["hill", "--vary", "rounds=4,4"], "different values"),
        (["hill", "--vary", "rounds="], "different values"),
        (["hill", "--vary", "rounds=4,5", "--games", 1], "2 to 10,000,000 games"),
        (["hill", "--vary", "rounds=4,5", "--seat", 2], "0 to 1, not 2"),
        (["hill", "--vary", "rounds=4,5", "--statistic", "pints"], "did you mean 'points'?"),
        (["hill", *(f"--vary=key{key}=1,2" for key in range(60))], "the limit is 1,000"),
        (["chariot-grid", "--vary", "laps=1,2"], "go with a game's name"),
    ],
)
def test_a_bad_study_is_refused_before_a_game_is_played(cli, arguments, words):
    code, output, errors = cli("study", *arguments, "--json")
    assert (code, output) == (2, "") and words in errors


@pytest.mark.parametrize(
    ("game", "keys", "words"),
    [
        ("hill", "seat = 2", "the seats of hill are 0 to 1, not 2"),
        ("hill", 'side = "horde"', "hill has no sides"),
        ("cqb", 'side = "horde"\nseat = 1', "seat 1 is not the horde's"),
        ("hill", 'against = "scriptd"', "unknown hill agent 'scriptd'"),
        ("hill", 'statistics = ["pints"]', "unknown statistic 'pints'"),
        ("hill", "cases.short.rounds = 1", "rounds: input should be greater"),
        (
            "hill",
            f"cases = {{ a = {{}}, b = {{}} }}\nvary.shaping.points = {[*range(501)]}",
            "`cases` and `vary` make 1,002 cases",
        ),
    ],
    ids=["seat", "side", "seat and side", "agent", "statistic", "case", "limit"],
)
def test_a_fault_in_a_studys_file_names_the_file_and_the_question(cli, tmp_path, game, keys, words):
    path = tmp_path / "faulty.toml"
    path.write_text(f'title = "Faulty"\ngame = "{game}"\n[[questions]]\n[[questions]]\n{keys}')
    code, output, errors = cli("study", path, "--json")
    assert (code, output) == (2, "") and f"{path}: questions[2]: {words}" in errors


def test_a_report_gives_the_config_that_a_questions_cases_share(cli, tmp_path):
    (path := tmp_path / "shaped.toml").write_text(STUDY.format(agent="greedy") + "config.shaping.points = 2")
    assert cli("study", path, "--out", tmp_path)[0] == 0
    assert "Every case has shaping points 2." in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize("name", study_names())
def test_every_ready_study_is_well_formed(name):
    assert name.startswith(load_study(name, Terms()).game.name)


def test_there_are_364_builds():
    # Of 13 upgrades at 1 point, 6 at 2 and the cannon at 3; a longbow and an arquebus do not go together.
    assert len(set(chariot.legal_builds().values())) == 13 * 12 * 11 // 6 + (13 * 6 - 1) + 1 == 364


def test_a_race_of_given_builds_is_the_race_of_a_config_that_names_them():
    names, builds = ["cannon", "speed + third-mount"], chariot.legal_builds()
    field = np.tile([builds[name] for name in names], (200, 1))
    dealer, driver = Dealer(CHARIOT, {"players": 2}, 0), wargym.load_agent("chariot", "scripted")
    bought = chariot.race_builds(dealer, driver, (range(200), field))
    named = wargym.evaluate("chariot", "scripted", games=200, config={"players": 2, "builds": names})
    assert bought[np.arange(200), named.seats].tolist() == named.scores.tolist()


def test_breeding_finds_the_equilibrium_of_a_game_whose_answer_is_known(cli, monkeypatch):
    """The cannon wins 3 in 4 against another build, and 1 in 2 against its like."""
    cannon, random = chariot.legal_builds()["cannon"], np.random.default_rng(0)

    def duel(_dealer, _driver, part):
        strengths = np.where(part[1] == cannon, 3.0, 1.0)
        first = random.random(len(strengths)) < strengths[:, 0] / strengths.sum(axis=1)
        return np.stack([first, ~first], axis=1).astype(float)

    monkeypatch.setattr(chariot, "race_builds", duel)
    best, *others = study(cli, "chariot-builds", "--set", "players=2")["builds"]
    assert best["build"] == "cannon" and best["share_of_mix"] > 0.95
    assert best["score"] == pytest.approx(0.5, abs=0.04)
    assert [row["score"] for row in others] == pytest.approx([0.25] * len(others), abs=0.04)


def test_the_grids_places_share_out_the_wins(cli):
    rows = study(cli, "chariot-grid", "--games", 40, "--set", "players=3")["grid"]
    assert sum(row["score"] for row in rows) == pytest.approx(1)
    assert sum(row["final_place"] for row in rows) == pytest.approx(1 + 2 + 3)


def test_a_misled_captain_is_himself_on_a_true_sheet_and_worse_on_a_wrong_one():
    scripted = wargym.load_agent("pairing", "scripted")
    plain, true, wrong = (
        wargym.evaluate(get_game("pairing"), agent, games=128).statistics["total"]
        for agent in (scripted, Misled(scripted, 0), Misled(scripted, 20))
    )
    assert true.tolist() == plain.tolist()
    assert wrong.mean() < plain.mean() - 2


@pytest.mark.slow
def test_the_pairing_study_runs_and_advantage_points_never_hurt(cli, monkeypatch):
    monkeypatch.setattr("wargym.evaluation.studies.pairing.ERRORS", (2,))
    result = study(cli, "pairing-gains", "--games", 20)
    assert [row["strategy"] for row in result["events"]] == ["scripted", "exact"]
    assert all(row["of_the_last_point"] >= 0 for row in result["advantage"])
    (noise,) = result["noise"]
    assert noise["gain"] == pytest.approx(noise["exact"] - noise["scripted"])
