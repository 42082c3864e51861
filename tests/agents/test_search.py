from dataclasses import replace

import numpy as np
import pytest

import wargym
from wargym.agents.search import Budget, SearchAgent, habit_of

WAIT, MARCH = 0, 1


class Waits:
    def act(self, batch, where=None):
        return np.zeros(len(batch), int)


@pytest.fixture
def last_order():
    """The last round: the second side wins if its first company marches, and otherwise draws."""
    batch = wargym.make_batch("hill", 200, config={"rounds": 4})
    for action in (WAIT, WAIT, WAIT, MARCH, WAIT, MARCH, WAIT):
        batch.step(np.full(len(batch), action))
    return batch


def test_search_finds_the_winning_move_against_its_habit(last_order):
    agent = replace(wargym.load_agent("hill", "search"), prior=habit_of(Waits(), 1.5))
    games = last_order.take(range(5))
    assert agent.act(games).tolist() == [MARCH] * 5
    assert agent.values(games)[0] == pytest.approx([0.5, 1, 0.5, 0.5, 0.5, 0.5, 0.5])


@pytest.mark.parametrize(("doubt", "choice"), [(0.05, MARCH), (0.2, WAIT)])
def test_a_lead_overturns_a_habit_only_beyond_the_doubt(last_order, monkeypatch, doubt, choice):
    """Marching leads by 0.1 with no noise, and the habit is worth one error."""
    games, budget = last_order.take([0]), Budget(rollouts=48, doubt=doubt)
    agent = SearchAgent(habit_of(Waits(), 1), lambda _, actions: 0.1 * (actions == MARCH), budget)
    monkeypatch.setattr(games, "choosing_in_secret", lambda: np.zeros(1, bool))
    assert agent.act(games).tolist() == [choice]


def test_search_mixes_at_a_secret_choice_and_nowhere_else(last_order, monkeypatch):
    agent = SearchAgent(
        habit_of(Waits(), np.log(6)), lambda batch, _: np.zeros(len(batch)), Budget(rollouts=4)
    )
    assert agent.probabilities(last_order)[0] == pytest.approx([1 / 2] + [1 / 12] * 6)
    assert len(set(agent.act(last_order))) == 7
    monkeypatch.setattr(last_order, "choosing_in_secret", lambda: np.zeros(200, bool))
    assert set(agent.act(last_order)) == {WAIT}


def test_candidates_share_their_dice_and_the_count_is_kept(last_order):
    seen = []

    def playout(batch, actions):
        seen.extend(zip(actions.tolist(), batch.state.dice.stream.tolist(), strict=True))
        return np.zeros(len(batch))

    SearchAgent(habit_of(Waits(), 1), playout, Budget(rollouts=12, candidates=2)).act(last_order.take([0]))
    streams = [{stream for action, stream in seen if action == tried} for tried in (0, 1)]
    assert len(seen) == 12 and len(streams[0]) == 6 and streams[0] == streams[1]
    assert last_order.state.dice.stream[0] not in streams[0]


def test_a_budget_of_time_replaces_the_count(last_order, monkeypatch):
    ticks, calls = iter(range(1000)), []
    monkeypatch.setattr("wargym.agents.search.time", type("Clock", (), {"monotonic": lambda: next(ticks)}))

    def playout(batch, actions):
        calls.append(len(batch))
        return np.zeros(len(batch))

    SearchAgent(habit_of(Waits(), 1), playout, Budget(candidates=2), seconds=9.5).act(last_order.take([0]))
    assert len(calls) == 10
