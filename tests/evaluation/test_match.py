import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scipy.stats import binomtest, ttest_rel

import wargym
from wargym.envs.registry import get_game
from wargym.evaluation import match
from wargym.evaluation.intervals import wilson
from wargym.evaluation.versions import agent_version


class Waits:
    def act(self, batch, where=None):
        return np.zeros(len(batch), int)


@pytest.mark.parametrize(("wins", "games"), [(0, 10), (3, 10), (10, 10), (1200, 4000)])
def test_the_interval_is_wilsons(wins, games):
    assert wilson(wins / games, games) == pytest.approx(binomtest(wins, games).proportion_ci(method="wilson"))


def test_seats_rotate_and_statistics_follow_the_agent():
    played = wargym.evaluate("hill", "scripted", Waits(), games=5)
    assert played.seats.tolist() == [0, 1, 0, 1, 0]
    assert played.score == 1
    # It reaches the hill in round 3 of 12, and holds it alone.
    assert played.statistics["points"].tolist() == [10] * 5
    assert played.against_statistics["points"].tolist() == [0] * 5


def test_a_draw_counts_half():
    summary = wargym.evaluate("hill", Waits(), Waits(), games=4).summary()
    assert (summary["score"], summary["draws"]) == (0.5, 4)


@pytest.mark.parametrize("agent", ["random", "easy", "search"])
def test_a_result_does_not_depend_on_how_the_games_were_split(monkeypatch, agent):
    whole = wargym.evaluate("hill", agent, "random", games=9, seed=4)
    monkeypatch.setattr(match, "_QUICK_GAMES", 4)
    monkeypatch.setattr(match, "_SLOW_GAMES", 4)
    split = wargym.evaluate("hill", agent, "random", games=7, seed=4)
    assert split.statistics["points"].tolist() == whole.statistics["points"][:7].tolist()


def test_eval_prints_one_json_object(cli):
    code, output, _ = cli(
        "eval", "hill", "--agent", "scripted", "--against", f"{__name__}:Waits", "--games", 10, "--json"
    )
    result = json.loads(output)
    assert code == 0 and (result["games"], result["score"], result["high"]) == (10, 1, 1)
    assert result["low"] == pytest.approx(10 / (10 + 1.96**2), abs=1e-4)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["eval", "chariots"], "did you mean 'chariot'?"),
        (["eval", "hill", "--agent", "scriptd"], "did you mean 'scripted'?"),
        (["eval", "hill", "--agent", "no/such/run"], "cannot be read"),
        (["eval", "hill", "--agent", "~no-such-user/run"], "cannot be read"),
        (["eval", "hill", "--agent", "no_module:Agent"], "cannot be imported"),
        (["eval", "hill", "--games", 0], "between 1 and"),
        (["eval", "hill", "--side", "horde"], "has no sides"),
        (["eval", "hill", "--config", "missing.toml"], "missing.toml: cannot be read"),
        (["eval", "hill", "--set", "ronds=5"], "--set: unknown key 'ronds'; did you mean 'rounds'?"),
        (["eval", "hill", "--set", "rounds"], "expected KEY=VALUE"),
        (["eval", "hill", "--compare", "random", "--games", 1], "at least 2 games"),
        (["eval", "hill", "--csv", "."], "it is a folder"),
        (["eval", "hill", "--jobs", 2, "--ray", "auto"], "not both"),
        (["watch", "hill", "--out", "game.mp4"], "ends in .gif"),
    ],
)
def test_bad_input_exits_with_2_and_says_why(cli, arguments, words):
    code, output, errors = cli(*arguments)
    assert (code, output) == (2, "") and words in errors


def test_watch_writes_a_film_or_tells_the_game(cli, tmp_path):
    assert cli("watch", "hill", "--out", tmp_path / "game.gif")[0] == 0
    with Image.open(tmp_path / "game.gif") as film:
        assert film.n_frames > 12
    told = cli("watch", "hill")[1].splitlines()
    assert told[0].startswith("Seat ")
    assert any("hits company" in line for line in told)
    ours = wargym.evaluate("hill", "scripted", games=1).scores[0]  # the same game, from seat 0
    assert told[-1].startswith({1: "Winner: seat 0 (scripted)", 0: "Winner: seat 1", 0.5: "A draw"}[ours])


def test_eval_exports_each_game_and_the_paired_difference(cli, tmp_path):
    path = tmp_path / "games.csv"
    arguments = ["--agent", "scripted", "--compare", "easy", "--against", "random", "--games", 200]
    result = json.loads(cli("eval", "hill", *arguments, "--csv", path, "--json")[1])
    rows = list(csv.DictReader(path.read_text().splitlines()))
    assert [(row["agent"], int(row["number"])) for row in rows] == [
        (agent, number) for agent in ("scripted", "easy") for number in range(200)
    ]
    first, second = np.array([float(row["score"]) for row in rows]).reshape(2, 200)
    assert (result["score"], result["compare"]["score"]) == (first.mean(), second.mean())
    paired = ttest_rel(first, second).confidence_interval()
    assert (result["difference"]["low"], result["difference"]["high"]) == pytest.approx(paired)
    assert rows[0]["game_version"] == "0" and result["agent_versions"]["easy"] in rows[0]["agent_versions"]


@pytest.mark.slow
def test_a_baselines_version_follows_its_play_and_that_of_the_bots_it_leans_on():
    hill = get_game("hill")
    renamed = replace(hill, bots={"scripted": hill.bots["scripted"], "greedy": hill.bots["scripted"]})
    assert agent_version(renamed, "greedy") == agent_version(hill, "scripted")
    assert agent_version(renamed, "greedy") != agent_version(hill, "greedy")
    assert agent_version(renamed, "easy") != agent_version(hill, "easy")  # it lapses into greedy


@pytest.mark.slow
def test_several_processes_give_the_numbers_of_one(cli):
    arguments = ["eval", "hill", "--agent", "search", "--against", f"{__name__}:Waits", "--compare", "easy"]
    alone, shared = (cli(*arguments, "--games", 130, "--json", "--jobs", jobs) for jobs in (1, 2))
    assert shared[0] == 0 and shared[1] == alone[1]
