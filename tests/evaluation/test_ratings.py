import math
from itertools import combinations

import numpy as np
import pytest

from wargym.evaluation.ratings import Meeting, fit_ratings


def wins(won, games):
    return (np.arange(games) < won).astype(float)


def test_three_wins_in_four_are_worth_191_points():
    lead = fit_ratings(2, [Meeting(0, 1, wins(30_000, 40_000))]).lead(0, 1)
    assert lead.mean == pytest.approx(400 * math.log10(3), abs=0.1)
    # The standard error of a log-odds is the root of 1 / wins + 1 / losses.
    error = 400 / math.log(10) * math.sqrt(1 / 30_000 + 1 / 10_000)
    assert lead.high - lead.mean == pytest.approx(1.96 * error, rel=0.01)


def test_one_win_in_four_against_three_rivals_is_par():
    meetings = [Meeting(0, 1, wins(25, 100), rivals=3), Meeting(2, 1, wins(5000, 10_000)[::100], rivals=3)]
    ratings = fit_ratings(3, meetings)
    assert ratings.lead(0, 1).mean == pytest.approx(0, abs=1e-3)
    assert ratings.lead(2, 1).mean == pytest.approx(400 * math.log10(3), abs=3)


def test_a_clean_sweep_has_a_finite_rating_and_a_wide_interval():
    lead = fit_ratings(2, [Meeting(0, 1, np.ones(100))]).lead(0, 1)
    assert lead.mean == pytest.approx(400 * math.log10(100.5 / 0.5), abs=0.1)
    assert 300 < lead.low < lead.mean - 300


def test_the_intervals_cover_the_truth_when_all_pairs_share_their_dice():
    truth, random, covered = np.array([0.0, 100.0, 250.0, 300.0]), np.random.default_rng(0), 0
    for _ in range(400):
        dice = random.random(300)
        meetings = [
            Meeting(a, b, (dice < 1 / (1 + 10 ** ((truth[b] - truth[a]) / 400))).astype(float))
            for a, b in combinations(range(4), 2)
        ]
        lead = fit_ratings(4, meetings).lead(3, 0)
        covered += lead.low < 300 < lead.high
    assert 0.92 < covered / 400 < 0.98
