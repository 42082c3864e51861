import numpy as np
import pytest

from wargym.training.advantages import team_advantages


def advantages(teams, values, rewards, done, discount=1.0, smoothing=0.5):
    columns = (np.array(column)[:, None] for column in (teams, values, rewards, done))
    found, usable = team_advantages(*columns, discount, smoothing)
    return found[:, 0].tolist(), usable[:, 0].tolist()


NOTHING, FIRST_WINS = [0.0, 0.0], [1.0, 0.0]


def test_each_team_learns_along_its_own_decisions_whoever_ends_the_game():
    found, usable = advantages(
        [0, 1, 0, 1], [0.4, 0.6, 0.7, 0.2], [NOTHING] * 3 + [FIRST_WINS], [False] * 3 + [True]
    )
    assert found == pytest.approx([(0.7 - 0.4) + 0.5 * 0.3, (0.2 - 0.6) + 0.5 * -0.2, 1 - 0.7, 0 - 0.2])
    assert all(usable)


def test_a_cut_rollout_bootstraps_from_the_teams_next_value():
    found, usable = advantages(
        [0, 1, 0], [0.4, 0.6, 0.7], [[0.1, 0.0], [0.2, 0.0], NOTHING], [False] * 3, discount=0.9
    )
    assert found[0] == pytest.approx(0.1 + 0.2 + 0.9 * 0.7 - 0.4)
    assert usable == [True, False, False]


@pytest.mark.parametrize("next_game", [[0.0, 1.0], [50.0, 0.0]])
def test_the_next_games_rewards_leave_this_games_advantages_alone(next_game):
    found, _ = advantages([0, 1, 0], [0.4, 0.6, 9.0], [NOTHING, FIRST_WINS, next_game], [False, True, True])
    assert found[:2] == pytest.approx([0.6, -0.6])
