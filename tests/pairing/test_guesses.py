"""Sheets that are wrong: `noise` in the environment, and the robustness of advice."""

from dataclasses import replace

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

import wargym
from tests.pairing.reference import random_sheet, value_of_file
from wargym.agents.pairing import Draft, Sheet, robustness
from wargym.envs.core.errors import InputError
from wargym.envs.pairing.config import sheet_of
from wargym.envs.pairing.referee import believed_states, deal


def noisy(games, sheet=None, **config):
    batch = wargym.make_batch("pairing", games, config={"noise": 2, **config}, autoreset=False)
    if sheet:
        deal(batch, [sheet] * games)
    return batch


def seen_sheet(batch, seat):
    grid = batch.observe(seat)[:, batch.layout["grid"]].reshape(-1, 10, 10)[:, :4, :4] * 5
    return 10 + (grid if seat == 0 else -grid.mT)


def test_each_seat_errs_by_the_noise_on_its_own_and_is_paid_on_the_truth():
    batch = noisy(200, Sheet.of(np.full((4, 4), 11)), procedure="wtc", players=4)
    errors = np.array([seen_sheet(batch, seat).ravel() - 11 for seat in (0, 1)])
    assert errors.mean(axis=1) == pytest.approx([0, 0], abs=0.15)
    assert np.cov(errors) == pytest.approx(4 * np.eye(2), abs=0.35)
    rewards = sum(batch.step(np.zeros(200, int))[0] for _ in range(6))
    assert rewards == pytest.approx(np.tile([0.4, -0.4], (200, 1)))


@pytest.mark.slow
@pytest.mark.parametrize("config", [{"procedure": "maps", "players": 6}, {"procedure": "warmachine"}])
def test_a_seat_sees_and_exact_plays_the_game_of_its_own_sheet_and_nothing_else(config):
    config, exact = config | {"objective": "win"}, wargym.load_agent("pairing", "exact")
    batch, twin = noisy(3, **config), noisy(3, **config, noise=0)
    seat, history = 1, []
    while batch.playing().any():
        if batch.to_move[0] == seat:
            deal(twin, [sheet_of(match) for match in believed_states(batch).match])
            for actions in history:
                twin.step(actions)
            assert batch.observation == pytest.approx(twin.observation, abs=1e-6)
            assert exact.probabilities(batch) == pytest.approx(exact.probabilities(twin))
            sampled = batch.sample(seat, 1)
            assert (sheet_of(sampled.state.match[0]).score != sheet_of(batch.state.match[0]).score).any()
            assert data_equivalence(*(b.observe(seat, view="entities") for b in (batch, sampled)), exact=True)
        history.append(exact.act(batch))
        batch.step(history[-1])


def test_a_sample_keeps_nothing_of_the_truth():
    batch = noisy(1, Sheet.of(np.full((4, 4), 11)), procedure="wtc", players=4).take([0, 0])
    states = batch.copy_states()
    states.match.cells["scores"][1] -= 3
    states.estimates[1, 1, :4, :4] += 1
    batch.restore(states)
    first, second = batch.sample(0, np.array([5, 5])).state
    assert np.array_equal(sheet_of(first.match).score, sheet_of(second.match).score)
    assert np.array_equal(first.estimates, second.estimates)


def test_entities_show_each_seat_the_sheet_and_the_procedure_from_its_own_side():
    sheet = random_sheet(5, tables=True)
    batch = noisy(1, sheet, procedure="warmachine", noise=0)
    for seat, own in enumerate((sheet, sheet.flipped())):
        rows = batch.observe(seat, view="entities")["entities"][0].view(batch.game.entities.row.dtype)[:, 0]
        assert rows["leads"][:5, 0, :5] * 5 + 10 == pytest.approx(own.score[0], abs=1e-5)
        assert rows["leads"][10:15, 0, :5] * 5 + 10 == pytest.approx(own.score[0].T, abs=1e-5)
        assert rows["best"][:5, :5] * 5 == pytest.approx((own.best - own.score)[0], abs=1e-5)
        assert rows["hand"][27:] * 10 == pytest.approx([5, 4, 3, 2, 0, 0, 0])
        assert rows["places"][30].tolist() == [-1, 1, 1 - 2 * seat, 1 - 2 * seat]
        assert (rows["team_b"][26], rows["secret"][26], rows["stays_out"][26]) == (seat == 0, 0, 1)
    batch.step([3])
    batch.step([2])  # they offer their second and third
    links = batch.observe(0, view="entities")["action_entities"][0]
    assert links[:3].tolist() == [[3, 11], [3, 12], [-1, -1]]


def test_the_cells_that_matter_most_are_those_that_a_plain_recursion_finds():
    sheet = random_sheet(3, seed=4)
    found = robustness(Draft(sheet, procedure="wtc"), 2, samples=8, cells=5).cells
    values = {}
    for ours, theirs in np.ndindex(3, 3):
        one = np.zeros((3, 3))
        one[ours, theirs] = 2
        values[sheet.us[ours], sheet.them[theirs]] = [
            value_of_file(Sheet.of(sheet.score + error), {}) for error in (-one, one)
        ]
    for cell in found:
        assert [cell.low, cell.high] == pytest.approx(values[cell.us, cell.them])
    swings = sorted((high - low for low, high in values.values()), reverse=True)
    assert [cell.high - cell.low for cell in found] == pytest.approx(swings[:5])


def test_clear_advice_holds_and_close_advice_does_not():
    swing = np.outer([6, 6, 0], np.ones(3))  # the first to be shown plays on their table, the others on ours
    clear = robustness(
        Draft(Sheet.of(best=10 + swing, worst=10 - swing), procedure="warmachine"), 0.5, cells=0
    )
    assert (clear.holds, clear.loss, clear.worst_loss) == (1, 0, 0)
    assert 39 < clear.low < 42 < clear.high < 45
    close = robustness(Draft(Sheet.of(np.full((3, 3), 10)), procedure="warmachine"), 2, 200, 0)
    assert 0.25 < close.holds < 0.8
    assert close.worst_loss > close.loss > 0


def test_a_mix_is_judged_by_what_it_is_sure_of():
    draft = Draft(random_sheet(4, seed=2), procedure="wtc")
    options = draft.options()
    assert draft.judge(options)[0] == pytest.approx(draft.value)
    for option in options:
        assert draft.judge([replace(option, probability=1)]) == pytest.approx((option.worst, option.value))


def test_robustness_is_of_the_position_reached_and_says_nothing_of_a_move_that_is_not_ours():
    draft = Draft(random_sheet(3), procedure="warmachine").play("Us 1")
    found = robustness(draft, 0.01, samples=2)
    assert (found.loss, found.holds) == (None, None)
    assert [found.low, found.high] == pytest.approx([draft.value] * 2, abs=0.1)


def test_a_blacklist_has_its_robustness_too():
    draft = Draft(random_sheet(6, scenarios=6), advantage=1).play("Collapse", "Rout Them").play()
    for _ in range(3):
        draft = draft.play(draft.moves("us")[0], draft.moves("them")[0])
    found = robustness(draft.play(draft.deck[:2], draft.deck[2:]), 0.01, samples=4, cells=1)
    assert 0 <= found.loss < 0.05


@pytest.mark.parametrize("arguments", [(0,), (np.nan,), (11,), (1, 1), (1, 1001), (1, 2, -1)])
def test_impossible_questions_about_robustness_are_refused(arguments):
    with pytest.raises(InputError):
        robustness(Draft(random_sheet(3), procedure="wtc"), *arguments)
