import json

import pytest

from tests.process import needs_ray
from wargym.training.sweep import Sweep

# A learning rate of nearly nothing leaves a bot at random, far behind one that learns.
SWEEP = [
    *("sweep", "hill", "--algo", "maskable-ppo", "--vary", "learning_rate=0.01,1e-9", "--steps", 16_384),
    *("--set", "envs=32", "--set", "opponent=random", "--set", "checkpoints=4", "--set", "test_games=200"),
    *("--set", "sb3.batch_size=256", "--set", "rounds=6", "--json"),
]


def outcome(output):
    return [(row["setting"], row["finished"], row["stopped"]) for row in json.loads(output)["settings"]]


@pytest.mark.slow
def test_a_sweep_stops_a_poor_setting_and_resumes_where_it_was_interrupted(cli, tmp_path, monkeypatch):
    judge, judged = Sweep.stop_if_poor, []

    def interrupt_the_third_trial(sweep, each):
        judged.append(each.folder.path.name)
        if judged.count("1-seed-1") == 3:
            raise KeyboardInterrupt
        return judge(sweep, each)

    with monkeypatch.context() as patch:
        patch.setattr(Sweep, "stop_if_poor", interrupt_the_third_trial)
        code, _, errors = cli(*SWEEP, "--seeds", 2, "--out", tmp_path)
    assert code == 130 and "--resume" in errors
    first, _, third, _ = Sweep.open(tmp_path).trials()
    stamp, half = (first.folder.path / "result.json").stat().st_mtime_ns, third.curve()
    assert half[-1].steps == 8192

    code, output, _ = cli("sweep", "--resume", tmp_path, "--json", "--jobs", 2)
    assert outcome(output) == [("1: learning_rate=0.01", 2, 0), ("2: learning_rate=1e-09", 0, 2)]
    assert (first.folder.path / "result.json").stat().st_mtime_ns == stamp
    assert third.curve()[:3] == half and third.curve()[-1].steps == 16_384
    assert Sweep.open(tmp_path).trials()[1].curve()[-1].steps <= 8192
    assert "<polyline" in (tmp_path / "report.html").read_text("utf-8")
    assert "overwrites nothing" in cli(*SWEEP, "--out", tmp_path)[2]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--vary", "learning_rat=1,2"], "--vary: unknown key 'learning_rat'"),
        (["--vary", "learning_rate=1,-1"], "--vary: learning_rate"),
        (["--vary", "seed=1,2"], "give --seeds"),
        (["--seeds", 0], "seeds: input should be greater"),
        pytest.param(["--ray", "nowhere"], "expected HOST:PORT", marks=needs_ray),
    ],
)
def test_a_bad_sweep_leaves_nothing_behind(cli, tmp_path, arguments, words):
    code, _, errors = cli("sweep", "hill", "--out", tmp_path / "sweep", *arguments)
    assert code == 2 and words in errors and not list(tmp_path.iterdir())


def test_a_sweep_that_names_code_resumes_only_when_trusted(cli, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("wargym.training.sweep.train_trial", interrupt)
    assert cli("sweep", "hill", "--set", "reward=operator:sub", "--out", tmp_path)[0] == 130
    assert "would import operator:sub" in cli("sweep", "--resume", tmp_path)[2]
