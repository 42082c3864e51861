"""The networks that come with the package."""

from dataclasses import replace

import numpy as np
import pytest

import wargym
from wargym.agents.bot_file import read_bot
from wargym.agents.named import BySide, Spec, build
from wargym.agents.search import Budget
from wargym.envs.core.config import SHIPPED
from wargym.envs.registry import get_game
from wargym.evaluation.conformance import positions

BOTS = {
    ("chariot", None): "policy",
    ("cqb", "horde"): "horde",
    ("cqb", "warband"): "warband",
    ("pairing", None): "policy",
    ("passe-a-dix", None): "policy",
    ("squad", None): "policy",
}


@pytest.mark.parametrize(("game", "side"), BOTS)
def test_a_shipped_network_is_small_says_how_it_was_made_and_beats_greedy(game, side):
    path = SHIPPED / game / "bots" / f"{BOTS[game, side]}.safetensors"
    card = read_bot(path, get_game(game)).card
    assert path.stat().st_size < 2_000_000 and card.side == side
    assert card.steps > 1_000_000 and 0 < card.minutes <= 60
    ours, greedy = (wargym.evaluate(game, agent, "greedy", 200, side=side) for agent in ("policy", "greedy"))
    assert ours.interval[0] > greedy.score


@pytest.mark.parametrize("game", ["chariot", "cqb", "passe-a-dix", "squad"])
def test_a_champion_is_blind_to_secrets_and_future_dice(game):
    champion = wargym.load_agent(game, "champion")
    agent = champion.agents[0] if isinstance(champion, BySide) else champion
    agent = replace(agent, budget=Budget(rollouts=8, candidates=3))
    for step, batch in enumerate(positions(get_game(game), 2)):
        if step < 12 or step % 10 == 0:
            other_world = batch.sample(np.maximum(batch.to_move, 0), seed=step)
            assert np.array_equal(agent.values(batch), agent.values(other_world), equal_nan=True)


def test_a_side_can_have_a_search_of_its_own():
    game = get_game("cqb")
    spec = Spec(network="{side}", search={"rollouts": 8}, side_search={"warband": {"rollouts": 16}})
    agent = build(game, spec, 0, None, lambda name: wargym.load_agent(game, name))
    rollouts = {side: each.budget.rollouts for side, each in zip(game.sides, agent.agents, strict=True)}
    assert rollouts == {"horde": 8, "warband": 16}
