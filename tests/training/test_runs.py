import json
import subprocess
import sys
import time

import gymnasium as gym
import numpy as np
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import wargym
from tests.process import ROOT
from wargym.envs.registry import REGISTRY, get_game
from wargym.training import train
from wargym.training.folder import RunFolder
from wargym.training.recipe import ALGORITHMS, build_recipe
from wargym.training.run import Run
from wargym.web.solo.games import MODULES

QUICK = {"envs": 64, "checkpoints": 2, "validation_games": 20, "test_games": 400, "opponent": "random"}
QUICK_FLAGS = [f"--set={key}={value}" for key, value in QUICK.items()]


def recipe(**keys):
    return build_recipe(get_game("hill"), [("test", {**QUICK, **keys})])


def losing(before, after, seat):
    return -after.result[np.arange(len(seat)), seat]


def own_marches(state, seat):
    return state.sides.marched[np.arange(len(seat)), seat]


@pytest.mark.slow
@pytest.mark.parametrize("algo", ALGORITHMS)
def test_a_short_run_beats_random_and_leaves_all_that_it_should(cli, tmp_path, monkeypatch, algo):
    monkeypatch.setitem(MODULES, "hill", "")  # as if the web app had this game
    run = tmp_path / "run"
    from_nothing = "--set=selfplay.cloning.share=0"
    flags = ["--algo", algo, "--steps=70000", "--seed=3", "--out", run, from_nothing, *QUICK_FLAGS]
    code, told, _ = cli("train", "hill", *flags)
    assert code == 0 and told.endswith(f"wargym serve --bot run={run}\n")
    result = json.loads((run / "result.json").read_text())
    assert result["low"] > 0.7
    again = json.loads(
        cli("eval", "hill", "--agent", run, "--against", "random", "--games", 400, "--json")[1]
    )
    assert again["score"] == result["score"]
    record = json.loads((run / "run.json").read_text())
    assert (record["recipe"]["seed"], record["versions"]["numpy"]) == (3, np.__version__)
    assert {"curve.png", "curve.csv", "game.gif"} <= {path.name for path in run.iterdir()}
    log = EventAccumulator(str(run / "tensorboard")).Reload()
    tags, ratings = log.Tags()["scalars"], log.Scalars("rating/elo_over_opponent")
    assert ratings[-1].value > 400 * np.log10(0.7 / 0.3)
    assert {"win_rate/random", "win_rate/greedy", "win_rate/scripted", "speed/steps_per_second"} <= set(tags)
    assert {"train/loss", "train/value_loss", "train/value"} & set(tags)
    assert cli("watch", "hill", "--agent", run)[0] == 0
    assert gym.make_vec("wargym/Hill-v0", 4, opponent=run).reset(seed=0)[0].shape == (4, 35)


@pytest.mark.slow
@pytest.mark.parametrize("algo", ["maskable-ppo", "selfplay"])
def test_a_custom_reward_is_what_is_learned(tmp_path, algo):
    selfplay = {"cloning": {"share": 0}, "opponents": {"itself": 0, "old_selves": 0, "named": {"random": 1}}}
    plan = recipe(algo=algo, steps=60_000, reward=f"{__name__}:losing", selfplay=selfplay)
    assert train.start(get_game("hill"), plan, tmp_path).score < 0.35
    with pytest.raises(wargym.InputError, match="--trust"):
        train.resume(tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("algo", ["ppo", "dqn"])
def test_a_bot_with_a_custom_observation_plays_once_it_has_the_function(tmp_path, algo):
    match = train.start(
        get_game("hill"), recipe(algo=algo, steps=3000, observation=f"{__name__}:own_marches"), tmp_path
    )
    for options in ({"observation": own_marches}, {"trust": True}):
        agent = wargym.load_agent("hill", tmp_path, **options)
        assert wargym.evaluate("hill", agent, "random", 400).score == match.score


@pytest.mark.slow
@pytest.mark.parametrize("algo", ["maskable-ppo", "selfplay", "expert-iteration", "dqn"])
def test_an_interrupted_run_goes_on_with_its_optimiser_and_schedule(tmp_path, algo):
    def stop_half_way(run):
        if run.progress >= 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train.start(get_game("hill"), recipe(algo=algo, steps=32_768), tmp_path, stop_half_way)
    folder = RunFolder.open(tmp_path)
    checkpoint, stored = folder.read_checkpoint()
    run = Run(folder)
    assert 16_384 <= checkpoint.steps < 32_768
    assert run.learning_rate == folder.recipe.learning_rate * (1 - checkpoint.steps / 32_768)
    learner = train.make_learner(run)
    learner.load(stored)
    assert any(name.startswith("optimiser/") for name in stored)
    assert any(name.startswith("old/") for name in stored) == (algo in ("selfplay", "expert-iteration"))
    np.testing.assert_equal(dict(learner.state()), dict(stored))
    train.resume(tmp_path)
    first, middle, last = sorted({point.steps for point in folder.read_checkpoint()[0].curve})
    assert (first, middle) == (0, checkpoint.steps) and last >= 32_768


@pytest.mark.slow
@pytest.mark.parametrize("algo", ["maskable-ppo", "selfplay"])
def test_a_killed_run_goes_on_from_its_last_checkpoint(cli, tmp_path, algo):
    code = "import tests.conftest; tests.conftest.main()"
    flags = ["--algo", algo, "--steps=60000", "--out", tmp_path, *QUICK_FLAGS, "--set=checkpoints=20"]
    with subprocess.Popen([sys.executable, "-c", code, "train", "hill", *flags], cwd=ROOT) as process:
        while len(list(tmp_path.glob("checkpoints/*.safetensors"))) < 4:
            assert process.poll() is None
            time.sleep(0.01)
        process.kill()
    before = RunFolder.open(tmp_path).read_checkpoint()[0]
    assert 0 < before.steps < 60_000 and not (tmp_path / "result.json").exists()
    assert cli("train", "--resume", tmp_path)[0] == 0
    after = RunFolder.open(tmp_path).read_checkpoint()[0]
    assert after.steps >= 60_000 and after.curve[: len(before.curve)] == before.curve


@pytest.mark.slow
@pytest.mark.parametrize("algo", ["maskable-ppo", "selfplay"])
def test_one_seed_trains_one_bot(tmp_path, algo):
    for name in "ab":
        train.start(get_game("hill"), recipe(algo=algo, steps=4000, test_games=1), tmp_path / name)
    first, second = (RunFolder.open(tmp_path / name).read_checkpoint()[1] for name in "ab")
    np.testing.assert_equal(first, second)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("lerning_rate = 0.1", "unknown key 'lerning_rate'; did you mean 'learning_rate'?"),
        ("[network]\ntrunck = [8]", "network: unknown key 'trunck'; did you mean 'trunk'?"),
        ("[sb3]\nn_epoch = 2", "sb3: unknown key 'n_epoch'; did you mean 'n_epochs'?"),
        ("[sb3]\nn_epochs = 2.5", "sb3.n_epochs: should be a whole number"),
        ("[config]\nronds = 5", "unknown key 'ronds'; did you mean 'rounds'?"),
        ('algo = "maskable_ppo"', "did you mean 'maskable-ppo'?"),
        ("steps = 5\nminutes = 1", "not both"),
    ],
)
def test_a_typo_in_a_recipe_names_the_file_the_key_and_the_nearest(cli, tmp_path, text, words):
    (path := tmp_path / "mine.toml").write_text(text)
    code, _, errors = cli("train", "hill", "--recipe", path, "--out", tmp_path / "run")
    assert code == 2 and f"{path}: " in errors and words in errors
    assert not (tmp_path / "run").exists()


def test_a_run_never_overwrites_anything(cli, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    code, _, errors = cli("train", "hill", "--out", tmp_path)
    assert code == 2 and "overwrites nothing" in errors
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_a_missing_extra_is_named(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("wargym.envs.core.extras.find_spec", lambda _: None)
    code, _, errors = cli("train", "hill", "--out", tmp_path)
    assert code == 2 and '".[train]"' in errors


@pytest.mark.parametrize("name", REGISTRY)
def test_every_shipped_recipe_is_valid(name):
    game = get_game(name)
    for side in game.sides or [None]:
        for algo in ALGORITHMS:
            assert build_recipe(game, [("test", {"algo": algo, "side": side})]).minutes


def test_the_default_algorithm_is_self_play_unless_the_keys_need_sb3():
    assert recipe().algo == "selfplay"
    for keys in ({"observation": "mine:view"}, {"sb3": {"n_epochs": 2}}, {"network": {"kind": "mlp"}}):
        assert recipe(**keys).algo == "maskable-ppo"


def test_a_config_that_is_asked_for_is_not_overridden_by_the_shipped_variants():
    def players(config):
        race = get_game("chariot")
        plan = build_recipe(race, [("test", {"config": config})])
        return {race.load_config(variant).players for variant in plan.varied_configs(race)}

    assert players({"shaping": {"lead": 1.0}}) == {4, 6}
    assert players({"players": 2}) == {2}
