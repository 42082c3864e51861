import json

import numpy as np
import pytest
from scipy.stats import norm

from wargym.evaluation.tournament import Drafts, Simulation


def always(expected, spread):
    return Drafts(np.array([expected]), np.array([spread]))


def test_a_team_that_always_wins_comes_first():
    assert Simulation(skill=0).play_event(always(70, 0), always(60, 0), 0) == (1, 1, 1)


def test_level_teams_share_their_places():
    assert Simulation(skill=0).play_event(always(60, 0), always(60, 0), 0) == (14.5, 1 / 28, 3 / 28)


def test_a_final_is_won_as_often_as_the_normal_law_says():
    final = Simulation(teams=2, rounds=1, skill=3)
    wins = np.mean([final.play_event(always(65, 10), always(60, 10), event)[1] for event in range(4000)])
    assert wins == pytest.approx(norm.cdf(5 / np.sqrt(10**2 + 2 * 3**2)), abs=0.025)


@pytest.mark.slow
def test_drafting_at_random_costs_places(cli):
    printed = cli("tournament", "simulate", "--strategy", "random", "--events", 400, "--teams", 8, "--json")[
        1
    ]
    field, random = json.loads(printed)["strategies"].values()
    assert field["place"]["low"] < 4.5 < field["place"]["high"]
    assert random["places_gained"]["high"] < 0
