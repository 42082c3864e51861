import json

import numpy as np
import pytest
from PIL import Image
from scipy.stats import binomtest

import wargym
from wargym.evaluation import match
from wargym.evaluation.intervals import wilson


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
    monkeypatch.setattr(match, "_GAMES_AT_ONCE", 4)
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
        (["eval", "hill", "--agent", "no_module:Agent"], "cannot be imported"),
        (["eval", "hill", "--games", 0], "between 1 and"),
        (["eval", "hill", "--side", "horde"], "has no sides"),
        (["eval", "hill", "--config", "missing.toml"], "missing.toml: cannot be read"),
        (["eval", "hill", "--set", "ronds=5"], "--set: unknown key 'ronds'; did you mean 'rounds'?"),
        (["eval", "hill", "--set", "rounds"], "expected KEY=VALUE"),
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
    assert "hits company" in cli("watch", "hill")[1]
