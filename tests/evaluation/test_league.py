import csv
import json
import re
from pathlib import Path

import numpy as np
import pytest

import wargym
from tests.evaluation.test_match import Waits
from wargym.evaluation.league import Entrant, cycles_in, equilibrium_table
from wargym.evaluation.ratings import Meeting

WAITS = f"{Waits.__module__}:Waits"


def league(cli, *arguments):
    code, output, errors = cli("league", *arguments, "--json")
    assert code == 0, errors
    return json.loads(output)


def scores(result):
    return {(row["agent"], row["against"]): row["score"] for row in result["matches"]}


@pytest.mark.slow
def test_a_league_ranks_its_agents_and_plays_the_games_of_eval(cli):
    result = league(cli, "hill", "random", WAITS, "scripted", "--games", 300, "--seed", 3)
    assert [row["agent"] for row in result["ratings"]] == ["scripted", "random", WAITS]
    assert result["ratings"][0]["rating"] == 0 > result["ratings"][1]["rating_high"]
    score = wargym.evaluate("hill", "random", "scripted", 300, 3).score
    assert scores(result)["random", "scripted"] == score
    assert scores(result)["scripted", "random"] == pytest.approx(1 - score)
    assert set(result["agent_versions"]) == {"random", WAITS, "scripted"}


def test_in_a_race_each_agent_meets_a_field_of_the_other(cli):
    result = league(cli, "chariot", "random", "scripted", "--games", 12)
    for pair, score in scores(result).items():
        assert score == wargym.evaluate("chariot", *pair, 12).score
    assert len(scores(result)) == 2 and result["ratings"][1]["rating_high"] < 0


def test_unequal_sides_are_rated_apart(cli):
    result = league(cli, "cqb", "scripted", "rulebook@horde", "random@warband", "--games", 6)
    assert {(row["side"], row["agent"], row["rating"] == 0) for row in result["ratings"]} >= {
        ("horde", "scripted", True),
        ("warband", "scripted", True),
        ("warband", "random", False),
    }
    assert set(scores(result)) == {(a, b) for a in ("scripted", "rulebook") for b in ("scripted", "random")}
    assert scores(result)["rulebook", "random"] == wargym.evaluate("cqb", "rulebook", "random", 6).score


def test_the_report_stands_alone_and_keeps_names_as_text(cli, tmp_path, monkeypatch, hill_bot):
    monkeypatch.chdir(tmp_path)
    Path(name := "=1+1<b>.safetensors").write_bytes(hill_bot.read_bytes())
    for _ in range(2):
        code, output, _ = cli("league", "hill", "scripted", name, "--games", 10)
    assert code == 0 and "Cross table" in output
    assert {path.name for path in Path("reports").iterdir()} == {"hill-league", "hill-league-2"}
    page = Path("reports/hill-league/report.html").read_text("utf-8")
    assert "<svg" in page and "<b>" not in page and "=1+1&lt;b&gt;" in page
    assert not re.search(r"\b(src|href)=|url\(|<script", page)
    rows = list(csv.DictReader(Path("reports/hill-league/ratings.csv").read_text().splitlines()))
    assert {row["agent"] for row in rows} == {"scripted", f"'{name}"}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["hill", "random", "random"], "2 to 64 different agents"),
        (["hill", "random", "scriptd"], "did you mean 'scripted'?"),
        (["cqb", "random@horde", "greedy@horde"], "one for every side"),
        (["chariot", "--config", "time-trial"], "only one team"),
        (["hill", "--out", f"{__file__}/report"], "is a file"),
    ],
)
def test_a_league_that_cannot_be_played_is_refused(cli, arguments, words):
    code, output, errors = cli("league", *arguments, "--json")
    assert (code, output) == (2, "") and words in errors


def test_the_equilibrium_and_the_cycle_of_rock_paper_scissors():
    entrants = [Entrant(name, None) for name in ("rock", "paper", "scissors", "pebble")]
    shares = {(0, 1): 0.3, (1, 2): 0.3, (0, 2): 0.9, (0, 3): 0.9, (1, 3): 0.9, (2, 3): 0.9}
    meetings = [Meeting(*pair, 1.0 * (np.arange(100) < 100 * share)) for pair, share in shares.items()]
    # Each is played in proportion to the margin between the other two: 0.2, 0.4 and 0.2.
    weights = {row["agent"]: row["weight"] for row in equilibrium_table(entrants, meetings).rows}
    assert weights == pytest.approx({"rock": 0.25, "paper": 0.5, "scissors": 0.25, "pebble": 0})
    (cycle,) = cycles_in(entrants, meetings)
    assert "rock beats scissors" in cycle and "pebble" not in cycle
    assert cycles_in(entrants, meetings[1:]) == []
