"""Starting from a bot, a network of one's own, search as a teacher, leagues and exploiters."""

import json

import numpy as np
import pytest

import wargym
from tests.training.test_runs import QUICK_FLAGS, recipe
from wargym.agents.loading import load_bot
from wargym.envs.registry import get_game
from wargym.training import train
from wargym.training.expert_iteration import improved
from wargym.training.folder import RunFolder
from wargym.training.recipe import build_recipe
from wargym.training.run import Run

HILL = get_game("hill")
ATTENTION = {"kind": "examples.attention:Attention", "view": "entities", "options": {"width": 8}}
TINY = {"steps": 1024, "checkpoints": 1, "validation_games": 2, "test_games": 20}


def first_bot(folder):
    return load_bot(HILL, min(folder.glob("checkpoints/*")), trust=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("algo", "network"),
    [("selfplay", {"trunk": [7]}), ("dqn", {"head": 5}), ("ppo", {"kind": "mlp"}), ("a2c", ATTENTION)],
)
def test_a_run_starts_from_the_weights_and_the_shape_of_its_init(tmp_path, algo, network):
    train.start(HILL, recipe(algo=algo, network=network, **TINY), tmp_path / "old")
    keys = {"algo": algo, "init": str(tmp_path / "old"), "seed": 1, "envs": 64, **TINY}
    train.start(HILL, build_recipe(HILL, [("test", keys)], trust=True), tmp_path / "new", trust=True)
    old = load_bot(HILL, tmp_path / "old", trust=True)
    np.testing.assert_equal(dict(first_bot(tmp_path / "new").weights), dict(old.weights))
    assert RunFolder.open(tmp_path / "new").recipe.selfplay.cloning.share == 0


def test_softening_divides_the_first_bots_logits(tmp_path):
    game, batch = get_game("pairing"), wargym.make_batch("pairing", 8)
    plain, soft = (
        train.make_learner(Run(RunFolder(tmp_path, game, build_recipe(game, [("test", keys)]))))
        ._student.agent()
        .prior(batch)
        for keys in ({"init": "policy", "envs": 4, "soften": factor} for factor in (1, 4))
    )
    assert np.ptp(plain[batch.action_mask]) > 1
    np.testing.assert_allclose(soft, plain / 4, atol=1e-5)


@pytest.mark.slow
def test_a_smoothed_clone_leaves_that_chance_to_the_other_actions(tmp_path):
    cloning = {"teacher": "greedy", "share": 1, "smoothing": 0.4}
    train.start(HILL, recipe(steps=30_000, learning_rate=0.01, selfplay={"cloning": cloning}), tmp_path)
    batch = wargym.make_batch("hill", 8)
    taught = wargym.load_agent("hill", "greedy").act(batch)
    chances = wargym.load_agent("hill", tmp_path).probabilities(batch)[np.arange(8), taught]
    assert chances == pytest.approx(0.6 + 0.4 / batch.action_mask.sum(axis=1), abs=0.05)


def test_init_takes_a_shipped_bot_for_the_side_and_refuses_what_has_no_network():
    cqb = get_game("cqb")
    for side in cqb.sides:
        assert load_bot(cqb, "hard", side).card.side == side
    for keys, words in [
        ({"init": "scripted"}, "has no network"),
        ({"init": "polisy"}, "did you mean 'policy'"),
        ({"init": "policy", "network": {"head": 3}}, "keeps its network"),
        ({"soften": 2}, "needs an `init`"),
    ]:
        with pytest.raises(wargym.InputError, match=words):
            build_recipe(cqb, [("test", keys)])


@pytest.mark.slow
@pytest.mark.parametrize("algo", ["selfplay", "expert-iteration", "maskable-ppo", "dqn"])
def test_a_network_of_ones_own_trains_and_plays_only_when_trusted(cli, tmp_path, algo):
    match = train.start(HILL, recipe(algo=algo, network=ATTENTION, **TINY), tmp_path)
    flags = ["--against=random", "--games=20", "--json"]
    for agent in (tmp_path, f"search:{tmp_path}"):
        code, _, errors = cli("eval", "hill", "--agent", agent, *flags)
        assert code == 2 and "examples.attention:Attention" in errors and "--trust" in errors
    assert json.loads(cli("eval", "hill", "--agent", tmp_path, "--trust", *flags)[1])["score"] == match.score
    with pytest.raises(wargym.InputError, match="--trust"):
        train.resume(tmp_path)


@pytest.mark.slow
def test_attention_over_entities_learns_and_guides_a_search(cli, tmp_path):
    assert (
        train.start(HILL, recipe(network=ATTENTION, steps=30_000, learning_rate=0.01), tmp_path).score > 0.7
    )
    code, output, _ = cli("league", "hill", tmp_path, f"search:{tmp_path}", "--games=1", "--trust", "--json")
    assert code == 0 and len(json.loads(output)["ratings"]) == 2


def test_a_shared_recipe_imports_no_network_without_trust(cli, tmp_path):
    (path := tmp_path / "theirs.toml").write_text('network.kind = "os:abort"')
    code, _, errors = cli("train", "hill", "--recipe", path, "--out", tmp_path / "run")
    assert code == 2 and "--trust" in errors


def test_a_target_moves_each_tried_action_by_its_gain():
    chances, worth = np.array([[0.25, 0.25, 0.5, 0.0]]), np.array([[0.6, 0.4, np.nan, np.nan]])
    assert improved(chances, worth, 0.2)[0] == pytest.approx([0.25 * 1.5, 0.25 * 0.5, 0.5, 0.0])


def test_the_targets_do_not_favour_an_action_for_its_wild_results():
    chances = np.full((10, 2), 0.5)
    worth = np.array([[1.0, 0.5]] * 4 + [[0.0, 0.5]] * 6)  # a gamble that is worth 0.4, against a sure 0.5
    assert improved(chances, worth, 0.1).mean(axis=0) == pytest.approx([0.25, 0.75])
    rare = np.array([[5.0, 0.6]] * 1 + [[0.5, 0.6]] * 9)  # one that mostly trails a little, but is worth 0.95
    assert improved(chances, rare, 0.5).mean(axis=0) == pytest.approx([0.675, 0.325])


@pytest.mark.slow
@pytest.mark.parametrize("rollouts", [3, 9])
def test_the_search_alone_teaches_a_network_that_knows_nothing(tmp_path, rollouts):
    keys = {"expert": {"rollouts": rollouts, "depth": 12}, "selfplay": {"cloning": {"share": 0}}}
    taught = recipe(algo="expert-iteration", steps=20_000, learning_rate=0.01, **keys)
    assert taught.expert.ppo_weight == 0 and train.start(HILL, taught, tmp_path).score > 0.7


@pytest.mark.slow
@pytest.mark.parametrize("name", ["chariot", "pairing", "passe-a-dix", "squad", "cqb"])
def test_a_search_teaches_in_every_game(tmp_path, name):
    game, alone = get_game(name), {"variants": [{}], "entropy": 0, "final_entropy": 0, "value_weight": 0}
    alone["cloning"] = {"anchor": 0}
    keys = {"algo": "expert-iteration", "init": "policy", "steps": 256, "envs": 32, "checkpoints": 1}
    folder = RunFolder(tmp_path, game, build_recipe(game, [("test", {**keys, "selfplay": alone})]))
    run = Run(folder)
    run._validate = lambda: None
    learner = train.make_learner(run)
    before = learner.playing_weights()["score.weight"]
    run.train(learner, lambda _: None)
    after = learner.playing_weights()["score.weight"]
    assert run.steps >= 256 and np.isfinite(after).all() and (after != before).any()


@pytest.mark.slow
def test_the_magnet_holds_the_policy_near_its_earlier_copy(tmp_path):
    def drift(weight):
        selfplay = {"cloning": {"share": 0}, "magnet": {"weight": weight, "renewals": 1}}
        train.start(HILL, recipe(steps=70_000, learning_rate=0.01, selfplay=selfplay), tmp_path / str(weight))
        batch = wargym.make_batch("hill")
        even = batch.action_mask / batch.action_mask.sum()  # as an untrained network plays
        return np.abs(wargym.load_agent("hill", tmp_path / str(weight)).probabilities(batch) - even).max()

    assert drift(20) < 0.05 < 0.2 < drift(0)


def test_a_league_meets_most_the_old_selves_that_beat_it(tmp_path):
    mix = {"itself": 0, "old_selves": 1, "named": {}, "focus": 2}
    learner = train.make_learner(Run(RunFolder(tmp_path, HILL, recipe(selfplay={"opponents": mix}))))
    population, untrained = learner._population, learner.playing_weights()
    for liked in (slice(0, 1), slice(1, 2)):  # one only ever waits, and the other marches up the hill
        weights = {name: np.zeros_like(array) for name, array in untrained.items()}
        weights["slots"][liked, 0] = weights["hidden.weight"][0, 0] = weights["score.weight"][0, 0] = 9.0
        population.add(weights)
    for _ in range(3):
        population.games.rollout(learner._student.agent(), {})
        population.reweigh()
    _, waiter, marcher, _ = population._weights()
    assert marcher > 5 * waiter and waiter + marcher == pytest.approx(1)


def test_a_recipes_openers_leave_the_game_and_its_named_opponents_stay(tmp_path):
    mix = {"itself": 0, "old_selves": 0, "named": {"scripted": 1}, "openers": {"random": 3}, "opening": 2}
    keys = {"envs": 1000, "selfplay": {"opponents": mix, "horizon": 4}}
    learner = train.make_learner(Run(RunFolder(tmp_path, HILL, recipe(**keys))))
    *_, before, last = learner._population.games.rollout(learner._student.agent(), {})
    assert (before.teams != last.teams).mean() == pytest.approx(3 / 4, abs=0.05)


@pytest.mark.slow
def test_an_exploiter_joins_the_league_when_it_wins(tmp_path):
    def kept(name, exploiters):
        selfplay = {"cloning": {"share": 0}, "opponents": {"exploiters": exploiters}}
        train.start(HILL, recipe(steps=100_000, selfplay=selfplay, validation_games=200), tmp_path / name)
        return len(
            {
                key.split("/")[1]
                for key in RunFolder.open(tmp_path / name).read_checkpoint()[1]
                if "old/" in key
            }
        )

    assert kept("with", 0.8) > 10 >= kept("without", 0)


@pytest.mark.slow
def test_exploit_finds_the_hole_in_a_script(cli):
    flags = ["--agent=greedy", "--games=200", "--set=steps=30000", "--set=envs=64", "--json"]
    result = json.loads(cli("exploit", "hill", *flags)[1])
    # `greedy` never marches, so it can never score.
    assert result["games"] == 200 and 0.9 < result["low"] <= result["score"] <= result["high"]


def test_a_run_says_when_it_passed_its_steps(cli, tmp_path):
    assert "not 100" in cli("train", "hill", "--steps=100", "--out", tmp_path, *QUICK_FLAGS)[1]


@pytest.mark.parametrize(
    ("keys", "words"),
    [({"network": {"trunk": [4096] * 3}}, "the limit is 256"), ({"device": "mps"}, "float64")],
)
def test_a_run_that_could_not_finish_is_refused_before_it_starts(tmp_path, keys, words, monkeypatch):
    monkeypatch.setattr("torch.nn.init.orthogonal_", lambda *_: None)  # which is slow at that size
    with pytest.raises(wargym.InputError, match=words):
        train.start(HILL, recipe(**keys), tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.slow
def test_a_run_resumes_on_another_device(cli, tmp_path):
    train.start(HILL, recipe(**TINY), tmp_path)
    record = tmp_path / "run.json"
    record.write_text(record.read_text().replace('"cpu"', '"cuda:99"'))
    assert cli("train", "--resume", tmp_path)[0] == 2
    assert cli("train", "--resume", tmp_path, "--device", "cpu")[0] == 0
