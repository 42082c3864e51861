"""The networks that come with the package."""

from dataclasses import replace

import numpy as np
import pytest

import wargym
from wargym.agents.loading import load_bot
from wargym.agents.named import ByRules, BySide, Spec, build
from wargym.agents.search import Budget
from wargym.envs.core.lineup import Lineup
from wargym.envs.registry import get_game
from wargym.evaluation.conformance import positions
from wargym.evaluation.versions import versions

pytestmark = pytest.mark.slow
SIDES = [
    (game, side)
    for game in ("chariot", "pairing", "passe-a-dix", "squad", "cqb")  # another worker begins with CQB
    for side in get_game(game).sides or [None]
]


@pytest.mark.parametrize(("game", "side"), SIDES)
@pytest.mark.parametrize("name", ["policy", "policy-v0"])
def test_a_shipped_network_is_small_says_how_it_was_made_and_beats_greedy(game, side, name):
    bot, config = load_bot(get_game(game), name, side), "v0" if name == "policy-v0" else None
    assert sum(array.nbytes for array in bot.weights.values()) < 2_000_000 and bot.card.side == side
    assert bot.card.steps > 1_000_000 and 0 < bot.card.minutes <= 120
    ours, greedy = (
        wargym.evaluate(game, each, "greedy", 200, side=side, config=config) for each in (name, "greedy")
    )
    assert ours.interval[0] > greedy.score


@pytest.mark.parametrize(("game", "side"), SIDES)
def test_under_v0_policy_is_the_released_network(game, side):
    ours, released = (
        wargym.evaluate(game, name, games=40, side=side, config="v0") for name in ("policy", "policy-v0")
    )
    np.testing.assert_equal(vars(ours), vars(released))


@pytest.mark.parametrize("game", ["chariot", "cqb", "passe-a-dix", "squad"])
def test_a_champion_is_blind_to_secrets_and_future_dice(game):
    champion = wargym.load_agent(game, "champion")
    champion = champion.agents[1] if isinstance(champion, ByRules) else champion
    agent = champion.agents[0] if isinstance(champion, BySide) else champion
    agent = replace(agent, budget=Budget(rollouts=8, candidates=3))
    for step, batch in enumerate(positions(get_game(game), 2)):
        if step < 12 or step % 10 == 0:
            other_world = batch.sample(np.maximum(batch.to_move, 0), seed=step)
            assert np.array_equal(agent.values(batch), agent.values(other_world), equal_nan=True)


@pytest.mark.parametrize("config", ["v0", None])
def test_the_hard_racer_is_a_search_as_it_was_released(config):
    batch, agent = wargym.make_batch("chariot", 1, config=config), wargym.load_agent("chariot", "hard")
    assert Lineup(batch, [agent]).all_compiled is False
    assert np.isfinite(agent.values(batch)).sum() >= 2


def test_a_side_can_have_a_search_of_its_own():
    game = get_game("cqb")
    bands = {"rollouts": 16, "depth": 1, "also": ["rulebook"]}
    spec = Spec(network="{side}", search={"rollouts": 8}, side_search={"warband": bands})
    agent = build(game, spec, 0, None, lambda name: wargym.load_agent(game, name))
    rollouts = {side: each.budget.rollouts for side, each in zip(game.sides, agent.agents, strict=True)}
    assert rollouts == {"horde": 8, "warband": 16}
    playout = agent.agents[list(game.sides).index("warband")].playout
    assert [rival.name for rival in (playout.others, *playout.also)] == ["scripted", "rulebook"]


@pytest.mark.parametrize("game", ["chariot", "cqb", "passe-a-dix", "squad"])
def test_results_tell_the_shipped_networks_apart_by_their_versions(game):
    released, now = (
        versions(get_game(game), ["policy", "policy-v0", "champion"], config)["agent_versions"]
        for config in ("v0", None)
    )
    assert released["policy"] == released["policy-v0"] != released["champion"]
    assert now["policy"] != now["champion"]


def test_the_passe_a_dix_bot_wins_by_throwing():
    batch = wargym.make_batch("passe-a-dix", 300, autoreset=False)
    lineup = Lineup(batch, [wargym.load_agent("passe-a-dix", name) for name in ("policy", "scripted")])
    lineup.seating[:] = 0, 1
    lineup.play(batch.playing())
    won = batch.state[batch.outcome[:, 0] == 1]
    assert len(won) > 100 and (won.scores[:, 0] > won.scores[:, 1]).mean() > 0.95


def test_the_passe_a_dix_bot_is_not_caught_out_by_a_pass():
    assert wargym.evaluate("passe-a-dix", "policy", "impatient", 400).interval[0] > 0.65


def test_the_racer_crosses_the_line_when_it_can():
    batch, racer = (
        wargym.make_batch("chariot", 200, config={"play_out": False}),
        wargym.load_agent("chariot", "policy"),
    )
    finished = []
    for _ in range(600):
        actions, rows = racer.act(batch), batch.menu.features
        finishing = (rows.finishes == 1) & (rows.is_route == 1)
        finished += finishing[np.arange(200), actions][finishing.any(axis=1)].tolist()
        batch.step(actions)
    assert len(finished) > 100 and np.mean(finished) > 0.98
