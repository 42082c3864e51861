import numpy as np
import pytest

import wargym
from wargym.agents.pairing import Draft, Sheet
from wargym.envs.pairing.codes import Order
from wargym.envs.pairing.menu.actions import POINTS_PER_UNIT
from wargym.envs.pairing.menu.fictitious_play import Mixes, fictitious_play
from wargym.envs.pairing.odds import average_score
from wargym.envs.pairing.referee import deal


def dealt(procedure, players, seed):
    scores = np.random.default_rng(seed).uniform(5, 15, (players, players))
    batch = wargym.make_batch("pairing", 1, config={"procedure": procedure, "players": players})
    deal(batch, [Sheet.of(scores)])
    return batch, scores


def feature(batch, name):
    return batch.menu.features[name][0, batch.action_mask[0]] * POINTS_PER_UNIT


def edges_of(scores):
    return scores - scores.mean(axis=0) - scores.mean(axis=1, keepdims=True) + scores.mean()


def test_each_seat_reads_its_throws_from_its_own_side_of_the_sheet():
    batch, scores = dealt("wtc", 8, 0)
    for own in (scores, 20 - scores.T):
        ordered = np.sort(edges_of(own), axis=1)
        assert feature(batch, "score_mean") == pytest.approx(own.mean(axis=1) - 10, abs=1e-4)
        for name, column in (("edge_low", 0), ("edge_likely", 1), ("edge_high", -1), ("safety", 0)):
            assert feature(batch, name) == pytest.approx(ordered[:, column], abs=1e-4)
        batch.step([0])


@pytest.mark.parametrize("seed", range(3))
def test_the_worst_case_of_a_last_crossed_click_is_exact(seed):
    batch, scores = dealt("crossed", 4, seed)
    batch.step([1])
    batch.step([2])
    draft = Draft(Sheet.of(scores), procedure="crossed").play("Us 2", "Them 3")
    for side, sign in (("us", 1), ("them", -1)):
        worst = np.array([option.worst for option in draft.options(side)])
        assert feature(batch, "round_low") == pytest.approx(sign * (worst - 4 * scores.mean()), abs=1e-4)
        batch.step([0])


def test_an_early_choice_counts_the_armies_that_it_leaves_at_their_average():
    batch, scores = dealt("wtc", 6, 1)
    for _ in range(4):
        batch.step([0])  # both throw their first army, and click the next two
    totals = [
        [
            scores[0, chosen]
            + scores[taken, 0]
            + 4 * np.delete(np.delete(scores, [0, taken], 0), [0, chosen], 1).mean()
            for taken in (1, 2)
        ]
        for chosen in (1, 2)
    ]
    expected = np.array(totals) - 6 * scores.mean()
    assert feature(batch, "round_low") == pytest.approx(expected.min(axis=1), abs=1e-4)
    assert feature(batch, "round_mean") == pytest.approx(expected.mean(axis=1), abs=1e-4)


@pytest.mark.parametrize(
    ("edges", "rows", "columns"),
    [
        ([[1, -1], [-1, 1]], [1 / 2, 1 / 2], [1 / 2, 1 / 2]),
        ([[0, -1, 1], [1, 0, -1], [-1, 1, 0]], [1 / 3] * 3, [1 / 3] * 3),
        ([[5, -3, 0], [4, 1, 2]], [0, 1], [0, 1, 0]),
    ],
    ids=["matching pennies", "rock paper scissors", "a saddle"],
)
def test_a_rough_equilibrium_is_within_one_reply_of_the_true_one(edges, rows, columns):
    mixes = Mixes.blank()
    fictitious_play(np.array(edges, np.float32), len(rows), len(columns), mixes)
    for found, true in ((mixes.rows, rows), (mixes.columns, columns)):
        assert found.sum() == pytest.approx(1)
        assert found[: len(true)] == pytest.approx(true, abs=1 / 6 + 1e-6)


@pytest.mark.parametrize("config", [{"advantage": 2}, {"advantage": -3}, "warmachine", "maps"])
def test_the_pages_average_scores_are_those_that_the_bots_see(config):
    table, bot = wargym.make_table("pairing", config), wargym.load_agent("pairing", "random")
    while not table.over:
        for action, command in table.offers().items():
            if command.kind != Order.PASS:
                seen = 10 + POINTS_PER_UNIT * table.menu.features.score_mean[0, action]
                assert average_score(table.position, command) == pytest.approx(seen, abs=1e-4)
        table.play(table.offers()[bot.act(table)[0]])
