"""What a search makes of a critic, and how far a critic can be believed."""

import json

import numpy as np
import pytest

import wargym
from tests.training.test_research import HILL
from tests.training.test_runs import recipe
from wargym.agents.loading import load_bot
from wargym.agents.playouts import ToTheCritic
from wargym.training import train

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    train.start(HILL, recipe(steps=60_000, learning_rate=0.01), folder := tmp_path_factory.mktemp("run"))
    return folder


def test_luck_is_the_share_of_each_further_swing_that_is_left_out(run):
    bot, network, rival = (
        load_bot(HILL, run),
        wargym.load_agent(HILL, run),
        wargym.load_agent(HILL, "scripted"),
    )
    batch = wargym.make_batch(HILL, 400, 5, autoreset=False)

    def worth(depth, luck=0.0):
        return ToTheCritic(bot, network, rival, depth, luck)(batch.copy(), network.act(batch))

    first, second, third = map(worth, range(3))
    np.testing.assert_allclose(
        worth(2, 0.3), first + 0.7 * (second - first) + 0.49 * (third - second), atol=1e-5
    )
    assert worth(30, 0.3).std() < worth(30).std() / 2


def test_each_rival_of_a_search_plays_its_share_of_the_games(run):
    bot, network = load_bot(HILL, run), wargym.load_agent(HILL, run)
    scripted, random = (wargym.load_agent(HILL, name) for name in ("scripted", "random"))
    batch = wargym.make_batch(HILL, 400, 5, autoreset=False)
    batch.renumber(np.arange(400, dtype=np.uint64))

    def worth(rival, *also):
        return ToTheCritic(bot, network, rival, 30, also=also)(batch.copy(), network.act(batch))

    assert worth(random).mean() > worth(scripted).mean()
    np.testing.assert_equal(worth(scripted, random)[::2], worth(scripted)[::2])
    np.testing.assert_equal(worth(scripted, random)[1::2], worth(random)[1::2])


def test_calibration_sorts_games_by_what_the_critic_expects_and_gives_their_results(cli, run):
    bands = json.loads(cli("calibrate", "hill", "--agent", run, "--games=1000", "--json")[1])["calibration"]
    expected, rewards = ([band[key] for band in bands] for key in ("expected", "reward"))
    assert expected == sorted(expected) and rewards[-1] > rewards[0] + 0.1
    assert np.mean(rewards) == pytest.approx(wargym.evaluate(HILL, run, games=1000).rewards.mean(), abs=1e-4)
