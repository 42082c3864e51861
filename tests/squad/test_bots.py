"""`scripted`, the menu that it reads, and the balance of the shipped armies and missions."""

import numpy as np
import pytest
from pytest import approx

import wargym
from tests.squad.positions import BY_EYE, QUICK, go_to, gun, line, model, move, officer, spot, strip
from wargym.envs.squad.codes import Act, Aim, Phase
from wargym.envs.squad.game import GAME

MISSIONS = ["hold", "break-through", "kill-commander"]
HOLD = {"name": "Test", "goal": "hold", "partial": 1, "success": 2, "objectives": [[6, 18], [30, 18]]}


def choice(table):
    return table.offers()[wargym.load_agent("squad", "scripted").act(table)[0]]


def row_of(table, kind, **fields):
    (action,) = (
        action
        for action, command in table.offers().items()
        if command.kind == kind and all(command[name] == value for name, value in fields.items())
    )
    return table.menu[0].features[action]


@pytest.mark.slow
@pytest.mark.parametrize("mission", MISSIONS)
@pytest.mark.parametrize(("rival", "least"), [("random", 0.9), ("greedy", 0.6)])
def test_scripted_beats_the_lesser_bots(mission, rival, least):
    assert wargym.evaluate("squad", "scripted", rival, games=200, config={"mission": mission}).score >= least


@pytest.mark.slow
@pytest.mark.parametrize("mission", MISSIONS)
def test_a_mirror_match_is_even_and_decided_and_its_squads_keep_together(mission):
    batch = wargym.make_batch("squad", 800, config={"mission": mission}, autoreset=False)
    bot, state, together = wargym.load_agent("squad", "scripted"), batch.state, []
    while batch.playing().any():
        batch.step(bot.act(batch))
        if len(together) < 100:
            together.append(1 - state.models.cut_off[state.models.wounds > 0].mean())
    assert 0.4 <= batch.outcome[:, 0].mean() <= 0.6
    assert 0.38 <= batch.outcome[np.arange(len(batch)), state.first].mean() <= 0.62
    assert (batch.outcome == 0.5).mean() < 0.05
    assert np.mean(together) > 0.8 and state.sides.reactions.mean() > 5


def test_scripted_takes_cover(battle):
    table = battle(
        [model(10, 9, shoot=0)], [model(10, 29, weapon=gun(dice=6))], [line("low-wall", 13, 7, 13)]
    )
    table.play(choice(table))
    assert 11.2 <= spot(table)[1] < 12.7


@pytest.mark.parametrize(("activation", "kind"), [(QUICK, Act.PASS), ("6/5", Act.SHOOT)])
def test_scripted_keeps_its_last_point_from_a_poor_shot_if_it_can_react(battle, activation, kind):
    theirs = [model(10, 31, armour=5), model(34, 34, cost=90)]
    table = battle([model(10, 8, initiative=2, activation=activation, weapon=BY_EYE)], theirs)
    assert choice(go_to(table, Phase.SHOOT)).kind == kind


def test_scripted_takes_the_objective_that_its_side_lacks(battle):
    table = battle([model(17, 18, shoot=0), model(6, 18), model(7.5, 18)], [model(18, 35)], mission=HOLD)
    table.play(choice(table))
    assert spot(table)[0] >= 26.5


def test_scripted_shoots_the_commander(battle):
    hunt = {"name": "Test", "goal": "kill-commander", "partial": 1, "success": 100}
    table = battle([model(10, 8)], [model(10, 19), officer(14, 22, points=0, armour=2)], mission=hunt)
    command = choice(go_to(table, Phase.SHOOT))
    assert (command.kind, command.target, command.option) == (Act.SHOOT, 2, Aim.KILL)


def test_an_attacks_features_are_its_odds(battle):
    theirs = [model(10, 19, armour=2), model(34, 34, cost=30)]
    table = go_to(battle([model(10, 8, weapon=gun(dice=2))], theirs, [strip("ruin", 18, 20)]), Phase.SHOOT)
    unsaved = 1 / 2 * 1 / 2 * 2 / 3  # to hit, past cover, past armour
    kills = 1 - (1 - unsaved / 3) ** 2
    to_kill, to_wound = (row_of(table, Act.SHOOT, target=1, option=aim) for aim in (Aim.KILL, Aim.WOUND))
    assert (to_kill.kills, to_kill.harm, to_kill.cover) == approx((kills, 2.5 * kills, 3 / 4))
    assert (to_wound.stops, to_wound.harm) == approx((1 - (1 - unsaved * 2 / 3) ** 2, 0))


def test_the_menu_begins_with_the_one_of_a_squad_that_is_out_of_cover(battle):
    squad = [model(x, 19) for x in (10, 11.5, 13)]
    table = go_to(battle([model(10, 8)], [squad], [strip("trench", 18.5, 19.5, 8, 11.7)]), Phase.SHOOT)
    assert table.offers()[1].target == 3


def test_a_moves_risk_is_the_chance_of_failing_its_test(battle):
    table = battle([model(10, 8)], [model(10, 34)], [strip("ruin", 11, 13)])
    assert row_of(table, Act.MOVE, option=2).risk == approx(10 / 36)


def test_the_shaping_terms_follow_losses_score_and_ground(battle):
    table = battle([model(6, 9)], [model(6, 30), model(30, 30, cost=30)], mission=HOLD)
    table.play(move(0, (6, 15)), [])
    go_to(table, Phase.SHOOT).play(table.offers()[1], [4, 5])
    go_to(table, Phase.REGROUP).play(table.offers()[0], [])
    terms = {name: term(table.state)[0, 0] for name, term in GAME.terms.items()}
    ground = 1 - 0.75 * (1 - 8.5 / 36)
    assert terms == approx({"strength_lead": 0.25, "mission_lead": 0.5, "ground_lead": ground})
