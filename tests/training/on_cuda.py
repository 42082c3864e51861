"""What needs a GPU, so pytest runs it only when it is named: pytest tests/training/on_cuda.py"""

import numpy as np
import pytest
import torch

import wargym
from tests.training.test_research import ATTENTION, HILL
from tests.training.test_runs import recipe
from wargym.agents.loading import load_bot
from wargym.training import train
from wargym.training.folder import RunFolder
from wargym.training.recipe import ALGORITHMS
from wargym.training.scorer import make_network
from wargym.training.torch_state import load_weights

RECIPES = {algo: {"algo": algo} for algo in ALGORITHMS} | {
    "soap": {"selfplay": {"optimiser": "soap", "overlap": True}},
    "magnet": {"selfplay": {"magnet": {"weight": 0.1}, "opponents": {"exploiters": 0.2}}},
    "entities": {"network": {"view": "entities"}},
    "attention": {"network": ATTENTION},
    "sb3-attention": {"algo": "maskable-ppo", "network": ATTENTION},
    "mlp": {"algo": "maskable-ppo", "network": {"kind": "mlp"}},
}


def allocations():
    return torch.cuda.memory_stats().get("allocation.all.allocated", 0)


def stop_half_way(run):
    if run.progress >= 0.5:
        raise KeyboardInterrupt


@pytest.mark.parametrize(("first", "second"), [("cuda", "cpu"), ("cpu", "cuda")])
@pytest.mark.parametrize("name", RECIPES)
def test_a_run_goes_on_from_one_device_to_the_other_and_its_bot_plays(tmp_path, name, first, second):
    keys = recipe(steps=8192, checkpoints=4, device=first, test_games=50, **RECIPES[name])
    counts = [allocations()]
    with pytest.raises(KeyboardInterrupt):
        train.start(HILL, keys, tmp_path, stop_half_way, trust=True)
    half = load_bot(HILL, tmp_path, trust=True)
    counts.append(allocations())
    match = train.resume(tmp_path, trust=True, device=second)
    counts.append(allocations())
    whole = load_bot(HILL, tmp_path, trust=True)
    assert list(np.diff(counts) > 0) == [first == "cuda", second == "cuda"]
    assert 4096 <= half.card.steps < 8192 <= whole.card.steps
    assert any((half.weights[part] != whole.weights[part]).any() for part in whole.weights)
    agent, against = wargym.load_agent(HILL, tmp_path, trust=True), RunFolder.open(tmp_path).recipe.opponent
    assert wargym.evaluate(HILL, agent, against, 50).score == match.score


def test_a_bot_learns_on_the_gpu_and_plays_the_same_without_it(tmp_path):
    assert train.start(HILL, recipe(steps=30_000, learning_rate=0.01, device="cuda"), tmp_path).score > 0.7
    bot, batch = load_bot(HILL, tmp_path), wargym.make_batch("hill", 64)
    network = make_network(bot.card.network, HILL).cuda()
    load_weights(network, bot.weights, tmp_path)
    chances = network(torch.tensor(batch.flat_observation, device="cuda"))[0].softmax(dim=1)
    compiled = wargym.load_agent(HILL, tmp_path).probabilities(batch)
    np.testing.assert_allclose(compiled, chances.detach().cpu(), atol=1e-4)
