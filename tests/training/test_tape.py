"""A rollout in one kernel, and networks that read entities, against the plain way of doing each."""

import numpy as np
import pytest
import torch

import wargym
from tests.training.test_research import HILL, TINY
from tests.training.test_runs import recipe
from wargym.agents.bot_file import Bot, BotCard
from wargym.agents.loading import load_bot
from wargym.agents.network import Architecture
from wargym.agents.policy import NetworkAgent
from wargym.envs.core.agent import draw_actions
from wargym.envs.core.lineup import play_out
from wargym.training import train
from wargym.training.scorer import make_network
from wargym.training.sparring import Opening, Sparring

pytestmark = pytest.mark.slow
GAMES, HORIZON = 64, 60
SHAPED = {"shaping": dict.fromkeys(HILL.terms, 0.3)}


def network_and_agent(view="flat"):
    torch.manual_seed(0)
    architecture = Architecture(trunk=(40, 8), view=view, embedding=20)
    network = make_network(architecture, HILL)
    for weights in network.parameters():
        weights.data.normal_(0, 0.25)
    card = BotCard(
        game="hill", game_version=HILL.version, network=architecture, observation_size=HILL.row_size(view)
    )
    return network, NetworkAgent.of(HILL, Bot(card, network.playing_weights()))


def recorded(opponents, weights, teacher=None, obedience=0.0, threads=1):
    batch, agent = wargym.make_batch(HILL, GAMES, 3, SHAPED, threads, autoreset=False), network_and_agent()[1]
    arena = Sparring(batch, (0, 1), opponents, weights, None, np.random.default_rng(0))
    before = batch.copy()
    tapes = arena.record(agent.network.record[0], HORIZON, teacher, obedience)
    return arena, before, agent, *(np.concatenate(column) for column in zip(*tapes, strict=True))


def test_a_tape_holds_what_stepping_through_its_actions_gives():
    teacher = wargym.load_agent(HILL, "scripted")
    _, batch, agent, turns, views, features, actions = recorded([], [1.0], teacher, 0.5)
    batch.autoreset, rows, menus = True, np.arange(GAMES), []
    for step, turn in enumerate(turns.T):
        np.testing.assert_array_equal(views[:, step], batch.observation[:, : HILL.view_size])
        np.testing.assert_array_equal(turn["team"], batch.to_move)
        np.testing.assert_array_equal(turn["taught"], teacher.act(batch))
        chances = agent.probabilities(batch)
        np.testing.assert_allclose(np.exp(turn["log_chance"]), chances[rows, turn["action"]], atol=1e-5)
        np.testing.assert_allclose(turn["value"], agent.rate(batch, batch.rows(None))[1], atol=1e-5)
        drawn = (chances.cumsum(axis=1) > turn["draw"][:, None]).argmax(axis=1)
        np.testing.assert_array_equal(turn["action"], np.where(turn["obeys"], turn["taught"], drawn))
        menus.append((batch.action_features.copy(), batch.action_mask.copy()))
        rewards, done = batch.step(turn["action"])
        np.testing.assert_allclose(turn["rewards"][:, :2], rewards, atol=1e-5)
        np.testing.assert_array_equal(turn["done"], done)
    offered, legal = (np.stack(column, axis=1) for column in zip(*menus, strict=True))
    np.testing.assert_array_equal(features, offered[legal])
    np.testing.assert_array_equal(actions, legal.nonzero()[2])
    assert turns["done"].sum() >= GAMES


def test_a_tape_meets_opponents_by_weight_in_either_seat_whatever_the_threads():
    opponents = [wargym.load_agent(HILL, name) for name in ("random", "scripted", "greedy")]
    arena, _, _, turns, *_ = recorded(opponents, [1, 1, 0, 0])
    met, lost = np.array(arena.take_results()).T
    assert set(met) == {0, 1} and lost[met == 1].mean() > lost[met == 0].mean() + 0.1
    assert 0.35 < turns["team"].mean() < 0.65
    assert (recorded(opponents, [1, 1, 0, 0], threads=2)[3] == turns).all()


@pytest.mark.parametrize("taped", [True, False])
def test_the_learner_takes_an_openers_seat_after_the_opening_and_nobody_elses(taped):
    def deciders(weights):
        batch = wargym.make_batch(HILL, GAMES, 3, autoreset=False)
        opponents = [wargym.load_agent(HILL, name) for name in ("random", "scripted")]
        arena = Sparring(batch, (0,), opponents, weights, None, np.random.default_rng(0))
        arena.opening = Opening(openers=1, decisions=4)
        if taped:
            agent = network_and_agent()[1]
            tapes = arena.record(agent.network.record[0], 6, None, 0.0)
            return np.concatenate([tape.turns["team"] for tape in tapes])
        teams = []
        for _ in range(6):
            teams.append(arena.movers())
            arena.step(np.zeros(GAMES, np.int64))
        return np.transpose(teams)

    # The sides take turns, so the opening is the learner's first two decisions and the answers to them.
    assert (deciders([1, 0, 0]) == [0, 0, 0, 1, 0, 1]).all()
    assert (deciders([0, 1, 0]) == 0).all()


def test_a_network_over_entities_plays_in_the_driver_as_torch_would():
    network, agent = network_and_agent("entities")
    batch = wargym.make_batch(HILL, GAMES, 1, autoreset=False)
    whole = batch.copy()
    while (rows := batch.playing()).any():
        seen = torch.tensor(batch.observe_as_row(batch.to_move.clip(0), rows, "entities"))
        logits, values = (each.detach().numpy() for each in network(seen))
        ours, legal = agent.rate(batch, rows), batch.action_mask[rows]
        np.testing.assert_allclose(ours[0][legal], logits[legal], atol=1e-4)
        np.testing.assert_allclose(ours[1], values[:, 0], atol=1e-4)
        actions = np.zeros(GAMES, int)
        actions[rows] = draw_actions(agent.probabilities(batch)[rows], agent.seed, batch, rows)
        batch.step(actions)
    assert all(agent.in_driver(whole))
    play_out(whole, agent)
    assert whole.copy_states().tobytes() == batch.copy_states().tobytes()


@pytest.mark.parametrize("algo", ["selfplay", "maskable-ppo"])
def test_the_scorer_trains_on_entities_and_its_bot_needs_no_trust(tmp_path, algo):
    match = train.start(HILL, recipe(algo=algo, network={"view": "entities"}, **TINY), tmp_path)
    assert wargym.evaluate(HILL, tmp_path, "random", 20).score == match.score


@pytest.mark.parametrize(
    ("keys", "threads"),
    [({}, 2), ({"threads": 1}, 1), ({"algo": "expert-iteration"}, 2), ({"algo": "ppo"}, 1)],
)
def test_self_play_takes_two_cores_unless_it_is_told_otherwise(monkeypatch, keys, threads):
    monkeypatch.setattr(train, "_CORES", 2)
    assert train.on_two_cores(recipe(**keys)).threads == threads


def test_a_run_that_overlaps_its_rollouts_and_updates_learns_and_gives_the_same_bot_on_any_threads(tmp_path):
    keys = {"steps": 70_000, "selfplay": {"overlap": True, "cloning": {"share": 0}}}
    for threads in (1, 2):
        assert train.start(HILL, recipe(threads=threads, **keys), tmp_path / str(threads)).interval[0] > 0.6
    np.testing.assert_equal(*(dict(load_bot(HILL, tmp_path / name).weights) for name in "12"))
