import json
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3 import DQN, PPO

import wargym
from tests.process import run_python
from wargym.agents.bot_file import Bot, BotCard, read_bot, write_bot
from wargym.agents.network import Architecture, CompiledNetwork
from wargym.agents.policy import NetworkAgent
from wargym.envs.core.agent import draw_actions
from wargym.envs.core.lineup import Lineup
from wargym.envs.registry import get_game
from wargym.training.scorer import Scorer

HILL = get_game("hill")


@pytest.fixture
def scorer():
    torch.manual_seed(0)
    scorer = Scorer(Architecture(), HILL.view_size, HILL.actions, HILL.feature_size)
    for parameter in scorer.parameters():
        torch.nn.init.normal_(parameter, std=0.15)
    return scorer


@pytest.fixture
def bot(scorer):
    card = BotCard(
        game="hill", game_version=0, network=Architecture(), observation_size=HILL.observation_size
    )
    return Bot(card, scorer.playing_weights())


@pytest.fixture
def batch():
    batch, random = wargym.make_batch("hill", 32), wargym.load_agent("hill", "random")
    for _ in range(17):
        batch.step(random.act(batch))
    assert not batch.action_mask.all()
    return batch


@pytest.mark.slow
def test_the_kernels_play_the_network_that_torch_trained(tmp_path, scorer, bot, batch):
    write_bot(path := tmp_path / "bot.safetensors", bot)
    with torch.no_grad():
        logits, values = scorer(torch.tensor(batch.observation))
    chances = wargym.load_agent("hill", path).probabilities(batch)
    assert chances == pytest.approx(logits.softmax(dim=1).numpy(), abs=1e-5)
    assert bot.card.network.value(bot.weights, batch.observation, batch.action_mask) == pytest.approx(
        values[:, 0].numpy(), abs=1e-5
    )


def changed(bot, **fields):
    return replace(bot, card=bot.card.model_copy(update=fields))


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda bot: changed(bot, game="squad"), "made for squad v0, not for hill v0"),
        (lambda bot: changed(bot, game_version=1), "made for hill v1, not for hill v0"),
        (lambda bot: changed(bot, version=2), "format 2 is newer"),
        (lambda bot: changed(bot, format="wargym checkpoint"), "not a wargym bot file"),
        (lambda bot: changed(bot, observation="os:abort"), "--trust"),
        (lambda bot: replace(bot, weights={"score.bias": np.zeros(1)}), "should be"),
        (lambda bot: replace(bot, weights={**bot.weights, "extra": np.zeros(1)}), "'extra' should be absent"),
        (lambda bot: replace(bot, weights={**bot.weights, "score.bias": np.full(1, np.nan)}), "NaN"),
    ],
)
def test_a_wrong_bot_is_refused_by_name(tmp_path, bot, spoil, words):
    write_bot(path := tmp_path / "bot.safetensors", spoil(bot))
    with pytest.raises(wargym.InputError) as error:
        wargym.load_agent("hill", path)
    assert str(path) in str(error.value) and words in str(error.value)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-10],
        lambda data: data[:-1] + bytes([data[-1] ^ 1]),
        lambda data: safetensors.numpy.save({"a": np.zeros(1)}),
        lambda data: safetensors.numpy.save({"a": np.zeros(1)}, {"wargym": json.dumps([]), "sha256": ""}),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, bot, damage):
    write_bot(path := tmp_path / "bot.safetensors", bot)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(wargym.InputError, match="damaged"):
        read_bot(path, HILL)


@pytest.mark.parametrize("name", ["bot.safetensors", "bot.zip"])
def test_loading_never_unpickles(tmp_path, name):
    class LeavesAMark:
        def __reduce__(self):
            return Path.touch, (tmp_path / "mark",)

    (tmp_path / name).write_bytes(pickle.dumps(LeavesAMark()))
    with pytest.raises(wargym.InputError):
        wargym.load_agent("hill", tmp_path / name)
    assert not (tmp_path / "mark").exists()


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", [MaskablePPO, PPO, DQN])
def test_an_sb3_zip_plays_legally_once_trusted(tmp_path, algorithm):
    options = {"buffer_size": 10} if algorithm is DQN else {}
    algorithm("MlpPolicy", wargym.make_sb3("hill"), **options).save(path := tmp_path / "model.zip")
    with pytest.raises(wargym.InputError, match="--trust"):
        wargym.load_agent("hill", path)
    assert wargym.evaluate("hill", wargym.load_agent("hill", path, trust=True), games=50).games == 50
    with pytest.raises(wargym.InputError, match="not those of chariot"):
        wargym.load_agent("chariot", path, trust=True)


class InPython:
    """Hides an agent's compiled form, and draws from its probabilities."""

    def __init__(self, agent):
        self.agent = agent

    def act(self, batch, where=None):
        return draw_actions(self.agent.probabilities(batch), self.agent.seed, batch, batch.rows(None))


@pytest.mark.parametrize("temperature", [0, 0.5])
def test_a_network_plays_the_same_games_inside_the_driver_as_from_python(bot, temperature):
    agent = NetworkAgent.of(HILL, changed(bot, temperature=temperature), seed=3)
    players = (agent, InPython(agent), pickle.loads(pickle.dumps(agent)))
    inside, *others = (wargym.evaluate("hill", each, "random", 300, threads=2) for each in players)
    assert Lineup(wargym.make_batch("hill"), [agent]).all_compiled
    assert all(np.array_equal(inside.statistics["points"], other.statistics["points"]) for other in others)


@pytest.mark.parametrize(
    "shape", [{"trunk": (700, 33), "head": 70}, {"trunk": (5, 9, 3), "activation": "tanh"}]
)
def test_any_shape_agrees_with_torch(batch, shape):
    torch.manual_seed(0)
    scorer = Scorer(network := Architecture(**shape), HILL.view_size, HILL.actions, HILL.feature_size)
    for parameter in scorer.parameters():
        torch.nn.init.normal_(parameter, std=0.15)
    expected = [part.detach().numpy() for part in scorer(torch.tensor(batch.observation))]
    logits, values = CompiledNetwork(network, scorer.playing_weights()).rate(
        batch.observation, batch.action_mask
    )
    assert logits[batch.action_mask] == pytest.approx(expected[0][batch.action_mask], abs=1e-4)
    assert values == pytest.approx(expected[1][:, 0], abs=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize("setting", [{"NUMBA_CPU_NAME": "generic"}, {"NUMBA_DISABLE_JIT": 1}])
def test_a_network_gives_the_same_bits_without_vector_instructions_or_a_compiler(
    tmp_path, bot, batch, setting
):
    (tmp_path / "inputs").write_bytes(pickle.dumps((bot, batch.observation[:2], batch.action_mask[:2])))
    code = (
        "import pickle; bot, *seen = pickle.load(open('inputs', 'rb'))\n"
        "print(bot.card.network.logits(bot.weights, *seen).tolist())"
    )
    here = bot.card.network.logits(bot.weights, batch.observation[:2], batch.action_mask[:2])
    assert run_python(code, tmp_path, **setting)[0] == f"{here.tolist()}\n"
