"""Deployment, the three goals, their outcomes, and who wins."""

import numpy as np
import pytest

import wargym
from tests.squad.positions import end_turn, model, officer, shoot
from wargym.envs.squad.codes import Outcome

FAILURE, PARTIAL, SUCCESS = Outcome


def mission(goal, partial, success, **more):
    return {"name": "Test", "goal": goal, "partial": partial, "success": success, "turns": 1, **more}


def play_out(table):
    """Each side's score and outcome, and its share of the win."""
    while not table.over:
        end_turn(table)
    sides = table.position.sides
    return sides["score"].tolist(), sides["outcome"].tolist(), table.outcome[0].tolist()


def test_armies_deploy_in_their_zones_and_in_cohesion_and_either_side_may_begin():
    batch = wargym.make_batch("squad", 200)
    y = batch.state.bodies.y
    assert y[:, :10].max() <= 6 and y[:, 10:20].min() >= 30
    assert not batch.state.models.cut_off.any()
    assert 70 < np.sum(batch.state.first) < 130


def test_a_battle_lasts_five_turns_of_each_side(battle):
    table = battle([model(5, 5)], [model(30, 30)])
    for _ in range(10):
        assert not table.over
        end_turn(table)
    assert table.over


@pytest.mark.parametrize(("scores_from", "score", "outcome"), [(1, 3, SUCCESS), (2, 2, PARTIAL)])
def test_an_objective_scores_each_turn_for_the_side_with_more_bases_within_3_inches(
    battle, scores_from, score, outcome
):
    hold = mission("hold", 2, 3, turns=3, scores_from=scores_from, objectives=[[6, 18], [18, 18], [30, 18]])
    ours = [model(6, 14.5), model(18, 16)]
    theirs = [model(6, 21.6), model(18, 20)]
    assert play_out(battle(ours, theirs, mission=hold)) == ([score, 0], [outcome, FAILURE], [1, 0])


@pytest.mark.parametrize(("through", "outcome"), [(24, FAILURE), (25, PARTIAL), (50, SUCCESS)])
def test_a_breakthrough_counts_the_points_in_the_enemys_zone(battle, through, outcome):
    ours = [model(5, 30, cost=through), model(9, 29.9, cost=100 - through)]
    scores, outcomes, _ = play_out(battle(ours, [model(30, 20)], mission=mission("break-through", 25, 50)))
    assert (scores, outcomes) == ([through, 0], [outcome, FAILURE])


@pytest.mark.parametrize(("kills", "outcome"), [(0, FAILURE), (1, PARTIAL), (2, SUCCESS)])
def test_hurting_the_highest_rank_is_a_partial_success_and_killing_it_a_success(battle, kills, outcome):
    theirs = [officer(20, 20, points=0), officer(5, 15, rank=2, points=0, strength=10)]
    table = battle([model(5, 5)], theirs, mission=mission("kill-commander", 1, 100))
    for _ in range(kills):
        shoot(table, [4, 5], target=2)
    assert play_out(table)[:2] == ([50 * kills, 0], [outcome, FAILURE])


@pytest.mark.parametrize(
    ("y", "kill", "break_ties", "shares"),
    [
        (5, True, True, [0, 1]),
        (20, True, True, [1, 0]),
        (20, False, True, [0.5, 0.5]),
        (5, True, False, [0.5, 0.5]),
    ],
)
def test_equal_outcomes_go_by_score_and_then_by_strength(battle, y, kill, break_ties, shares):
    theirs = [model(5, 15), model(30, y), model(30, 30)]
    table = battle([model(5, 5)], theirs, mission=mission("break-through", 50, 100), break_ties=break_ties)
    if kill:
        shoot(table, [4, 5])
    assert play_out(table)[1:] == ([FAILURE, FAILURE], shares)


def test_wiping_out_the_enemy_is_a_success_at_once(battle):
    table = battle([model(5, 5)], [model(5, 15)])
    shoot(table, [4, 5])
    assert table.over and play_out(table)[1:] == ([SUCCESS, FAILURE], [1, 0])
