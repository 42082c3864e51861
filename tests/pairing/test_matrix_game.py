import numpy as np
import pytest

from tests.pairing.reference import game_value
from wargym.agents.matrix_game import solve_matrix_game
from wargym.envs.core.errors import InputError


def test_a_game_without_a_saddle_point_is_mixed():
    value, rows, columns = solve_matrix_game([[3, -1], [-2, 1]])
    assert [value, *rows, *columns] == pytest.approx([1 / 7, 3 / 7, 4 / 7, 2 / 7, 5 / 7])


@pytest.mark.parametrize(
    ("payoffs", "rows", "columns"),
    [
        ([[5]], [1], [1]),
        (np.full((4, 2), 7), [1 / 4] * 4, [1 / 2] * 2),
        ([[2, 0], [0, 2], [0, 2]], [1 / 2, 1 / 4, 1 / 4], [1 / 2, 1 / 2]),
        ([[1, 0], [0, 1], [0.75, 0.25], [0.25, 0.75]], None, [1 / 2, 1 / 2]),
        ([[1, 1, 0, 0], [0, 1, 1, 0], [0, 0, 1, 1], [1, 0, 0, 1]], [1 / 4] * 4, [1 / 4] * 4),
    ],
)
def test_interchangeable_options_get_equal_weight(payoffs, rows, columns):
    _, found_rows, found_columns = solve_matrix_game(payoffs)
    assert found_columns == pytest.approx(columns)
    assert found_rows == pytest.approx(rows or found_rows[[1, 0, 3, 2]])


def test_of_two_safe_rows_the_one_that_can_gain_more_is_played():
    assert solve_matrix_game([[1, 1], [1, 2]])[1].tolist() == [0, 1]


def test_values_agree_with_scipy():
    random = np.random.default_rng(0)
    for _ in range(60):
        payoffs = random.integers(-3, 4, random.integers(1, 15, 2))
        assert solve_matrix_game(payoffs)[0] == pytest.approx(game_value(payoffs), abs=1e-9)


@pytest.mark.parametrize("noise", [0, 1e-15, 1e-12, 1e-10, 1e-9, 1e-8, 1e-6])
def test_both_mixes_hold_the_value_among_ties_and_near_ties(noise):
    random = np.random.default_rng(1)
    for _ in range(400):
        rows, columns = (random.integers(0, 7, random.integers(1, 37)) for _ in range(2))
        payoffs = random.integers(0, 3, (7, 7))[rows][:, columns] + noise * random.random(
            (len(rows), len(columns))
        )
        value, ours, theirs = solve_matrix_game(payoffs)
        assert min(*ours, *theirs) >= 0
        assert [ours.sum(), theirs.sum()] == pytest.approx([1, 1])
        assert [(ours @ payoffs).min(), (payoffs @ theirs).max()] == pytest.approx([value] * 2, abs=1e-7)


@pytest.mark.parametrize(("scale", "offset"), [(1e-200, 0), (1e300, 0), (1, 1e12)])
def test_the_scale_of_the_payoffs_changes_nothing(scale, offset):
    value, rows, _ = solve_matrix_game(np.array([[3, 0], [0, 1]]) * scale + offset)
    assert [(value - offset) / scale, *rows] == pytest.approx([0.75, 0.25, 0.75])


@pytest.mark.parametrize("payoffs", [[], [[]], [1, 2], [[1, 2], [3]], [[np.nan]], [[np.inf]], [["a"]], None])
def test_what_is_not_a_matrix_of_numbers_is_refused(payoffs):
    with pytest.raises(InputError, match="payoffs"):
        solve_matrix_game(payoffs)


@pytest.mark.parametrize("penalty", [1e4, 1e9, 1e15, 1e100, 1.7e308])
def test_a_move_that_a_huge_penalty_forbids_changes_nothing(penalty):
    value, rows, columns = solve_matrix_game([[4, 1], [1, 2], [1, 2], [-penalty, 5]])
    assert [value, *rows, *columns] == pytest.approx([1.75, 0.25, 0.375, 0.375, 0, 0.25, 0.75], abs=1e-7)
    random = np.random.default_rng(2)
    for _ in range(10):
        payoffs = random.normal(size=(9, 8)).round(1)
        expected = game_value(payoffs[1:, 1:])
        payoffs[0], payoffs[1:, 0] = -penalty, penalty
        assert solve_matrix_game(payoffs)[0] == pytest.approx(expected, abs=1e-7)


def test_a_penalty_that_is_worth_a_slight_risk_is_risked():
    value, _, columns = solve_matrix_game([[-1e9, 5], [4, 1]])
    assert [value - 1, columns[0]] == pytest.approx([12 / (1e9 + 8), 4 / (1e9 + 8)], rel=1e-6, abs=0)


def test_a_large_game_with_a_huge_penalty_is_refused_and_not_misjudged():
    payoffs = np.random.default_rng(0).normal(size=(201, 5))
    assert solve_matrix_game(payoffs)[0] == pytest.approx(game_value(payoffs))
    payoffs[0] = -1e15
    with pytest.raises(InputError, match="leave out the forbidden moves"):
        solve_matrix_game(payoffs)
