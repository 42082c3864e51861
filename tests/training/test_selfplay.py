import numpy as np
import torch

from wargym.agents.network import Architecture
from wargym.envs.registry import get_game
from wargym.training import train
from wargym.training.folder import RunFolder
from wargym.training.recipe import Opponents, build_recipe, recipe_file
from wargym.training.scorer import Decisions, Scorer
from wargym.training.soap import Soap


def fitted(optimiser_of, inputs, targets, steps=1000):
    weights = torch.zeros(targets.shape[1], inputs.shape[1], requires_grad=True)
    optimiser = optimiser_of([weights])
    for step in range(steps):
        optimiser.param_groups[0]["lr"] = 0.1 * (1 - step / steps)
        optimiser.zero_grad()
        (inputs @ weights.T - targets).square().mean().backward()
        optimiser.step()
    return weights.detach()


def test_soap_finds_the_weights_of_overlapping_features_where_adam_stalls():
    torch.manual_seed(0)
    inputs = torch.randn(256, 1) + 0.02 * torch.randn(256, 6)
    truth = torch.randn(3, 6)
    soap, adam = (fitted(kind, inputs, inputs @ truth.T) for kind in (Soap, torch.optim.Adam))
    assert (soap - truth).abs().max() < 0.1 < 0.5 < (adam - truth).abs().max()


def test_leaving_out_some_actions_does_not_change_the_scores_of_the_rest():
    torch.manual_seed(0)
    network, kept = (
        Scorer(Architecture(trunk=(8,), head=4), 5, 3, 2),
        torch.tensor([[1, 0, 1], [0, 1, 0]]) > 0,
    )
    decisions = Decisions(torch.randn(2, 5), torch.randn(6, 2), *torch.ones(2, 3).nonzero(as_tuple=True))
    whole, part = network.rate(decisions)[0], network.rate(decisions.only(kept))[0]
    assert torch.allclose(part[kept], whole[kept], atol=1e-6)
    assert not part.softmax(dim=1)[~kept].any()


def test_a_small_budget_of_steps_is_kept_to(tmp_path):
    keys = {"steps": 4096, "envs": 64, "checkpoints": 4, "validation_games": 2, "test_games": 2}
    train.start(game := get_game("hill"), build_recipe(game, [("test", keys)]), tmp_path)
    steps = np.unique([point.steps for point in RunFolder.open(tmp_path).read_checkpoint()[0].curve])
    assert len(steps) == 5 and 4096 <= steps[-1] < 4096 + 1024


def test_an_exploiter_faces_the_shipped_network_and_nobody_else():
    game = get_game("cqb")
    recipe = build_recipe(game, [recipe_file(game, "exploiter"), ("test", {"side": "warband"})])
    assert recipe.selfplay.opponents == Opponents(itself=0, old_selves=0, named={"policy": 1})
