import csv
import json

import numpy as np
import pytest

import wargym
from tests.process import ROOT
from wargym.evaluation.match import play_all
from wargym.evaluation.suite import Task, aggregate, load_suite
from wargym.training.benchmark import task_recipe

SUITE = load_suite()
HILL = Task(
    game="hill",
    game_version=0,
    against="random",
    steps=16_384,
    games=300,
    train={"rounds": 6},
    test={"rounds": 8},
    rewards={},
)


@pytest.mark.slow
def test_the_benchmark_trains_on_one_split_and_scores_on_the_other(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "wargym.evaluation.suite.load_suite", lambda _: SUITE.model_copy(update={"tasks": {"hill": HILL}})
    )
    command = ["benchmark", "--seeds", 2, "--out", tmp_path, "--json"]
    result = json.loads(cli(*command)[1])
    curve = [row for row in result["curves_hill"] if row["seed"] == 1]
    assert [(row["steps"], row["games"]) for row in curve] == [
        *((steps, 200) for steps in range(0, 16_384, 4096)),
        (16_384, 300),
    ]
    run = tmp_path / "hill/seed-1"
    assert json.loads((run / "run.json").read_text())["recipe"]["config"] == HILL.train
    assert curve[-1]["score"] == wargym.evaluate("hill", run, "random", 300, config=HILL.test).score
    assert (
        json.loads(cli("benchmark", "--agent", run, "--json")[1])["scores"][0]["score"] == curve[-1]["score"]
    )

    stamp = (run / "bot.safetensors").stat().st_mtime_ns
    assert json.loads(cli(*command)[1]) == result and (run / "bot.safetensors").stat().st_mtime_ns == stamp
    assert "another recipe" in cli(*command, "--set", "learning_rate=0.1")[2]


@pytest.mark.parametrize("setting", ["steps=5", "opponent=random", "players=2"])
def test_a_tasks_terms_cannot_be_changed(cli, tmp_path, setting):
    code, _, errors = cli("benchmark", "chariot", "--set", setting, "--out", tmp_path)
    assert code == 2 and f"the benchmark fixes {setting.partition('=')[0]}" in errors


@pytest.mark.parametrize("name", SUITE.tasks)
@pytest.mark.parametrize("layers", [[], [("test", {"algo": "selfplay"})]], ids=["baseline", "selfplay"])
def test_no_shipped_recipe_brings_its_own_maps_into_a_task(name, layers):
    task = SUITE.tasks[name]
    recipe = task_recipe(SUITE, task, layers, 0)
    assert (recipe.config, recipe.selfplay.variants, recipe.steps) == (
        task.train | task.rewards,
        [{}],
        task.steps,
    )
    task.load_game().load_config(task.test)


def test_the_published_curves_have_three_seeds_of_every_task_at_its_budget():
    for name, task in SUITE.tasks.items():
        with (ROOT / f"docs/benchmark/curves_{name}.csv").open() as file:
            finals = [row for row in csv.DictReader(file) if int(row["steps"]) == task.steps]
        assert [(row["seed"], int(row["games"]), row["suite_version"]) for row in finals] == [
            (seed, task.games, SUITE.name) for seed in "012"
        ]


@pytest.mark.parametrize("algo", ["maskable-ppo", "selfplay"])
def test_the_baselines_of_v1_have_three_seeds_of_every_task(algo):
    with (ROOT / f"docs/benchmark/v1/{algo}.csv").open() as file:
        rows = list(csv.DictReader(file))
    for name, task in load_suite("wargym5-v1").tasks.items():
        finals = [row for row in rows if row["task"] == name and int(row["steps"]) >= task.steps]
        assert [(row["algo"], row["seed"], int(row["games"])) for row in finals] == [
            (algo, seed, task.games) for seed in "012"
        ]


def test_the_aggregate_is_the_mean_scaled_score_and_its_interval_counts_games_and_runs():
    half, lucky = np.tile([0.0, 1.0], (1, 200)), np.repeat([[0.2], [0.6]], 400, axis=1)
    first, second = (HILL.model_copy(update={"anchors": ends}) for ends in [(0.25, 0.75), (0.0, 0.4)])
    assert aggregate([(first, half), (second, lucky)]).mean == pytest.approx((0.5 + 1.0) / 2)
    games, runs = aggregate([(first, half)]), aggregate([(second, lucky)])
    assert (games.high - games.low) / 2 == pytest.approx(1.96 * 0.5 / 400**0.5 / 0.5, rel=0.1)
    assert (runs.low, runs.high) == pytest.approx((0.5, 1.5))


@pytest.mark.slow
@pytest.mark.parametrize("name", SUITE.tasks)
def test_a_task_of_v1_has_room_at_both_ends_and_a_test_seed_that_sb3_cannot_draw(name):
    task = load_suite("wargym5-v1").tasks[name]
    worst, script = (
        match.interval for match in play_all([task.fixture(each, 100) for each in ("random", "scripted")])
    )
    assert task.seed >= 2**32 and worst[1] < min(0.25, script[0]) and script[1] < 0.7
    assert worst[0] - 1e-9 <= task.anchors[0] <= worst[1] and script[0] < task.anchors[1]
