"""The choices that the menu opens to a bot, and what a network and a person are shown of them."""

import numpy as np
import pytest
from pytest import approx

import wargym
from tests.squad.positions import QUICK, attack, go_to, gun, line, model, move, officer, shoot, spot, strip
from wargym.envs.core.menu import make_command
from wargym.envs.squad.codes import Act, Aim, Gait, Phase
from wargym.envs.squad.entities import Thing
from wargym.envs.squad.odds import odds_of
from wargym.envs.squad.referee import able_models

FAR = [model(34, 34)]
HOLD = {"name": "Test", "goal": "hold", "partial": 1, "success": 2, "objectives": [[18, 18]]}


def offered(table, kind):
    return [command for command in table.offers().values() if command.kind == kind]


def pick(table, index):
    table.play(*offered(table, Act.DEFER))
    table.play(*(command for command in offered(table, Act.SELECT) if command.actor == index))


def scripted(table):
    return table.offers()[wargym.load_agent("squad", "scripted").act(table)[0]]


def test_any_of_sixteen_models_can_act_next_and_the_choice_is_then_made(battle):
    table = battle([[model(2 + 1.2 * (4 * unit + place), 5) for place in range(4)] for unit in range(4)], FAR)
    table.play(*offered(table, Act.DEFER))
    assert [command.actor for command in table.offers().values()] == list(range(1, 16))
    table.play(make_command(Act.SELECT, 14))
    assert {command.actor for command in table.offers().values()} == {14}
    table.play(offered(table, Act.MOVE)[0])
    assert table.position.actor == 12  # its squad follows


@pytest.mark.parametrize(("rules", "count"), [("v0", 1), ("v1", 10)])
def test_each_of_a_squad_of_identical_models_is_a_target(battle, rules, count):
    table = battle([model(10, 8)], [[model(5 + 1.2 * place, 19) for place in range(10)]], rules=rules)
    assert len({shot.target for shot in offered(go_to(table, Phase.SHOOT), Act.SHOOT)}) == count


def test_a_reaction_that_the_menu_leaves_out_is_reached_by_picking_its_model(battle):
    table = battle([model(10, 8)], [model(10 + 3 * place, 19, activation=QUICK) for place in range(5)])
    shoot(table, [])
    assert 5 not in {command.actor for command in table.offers().values()}
    pick(table, 5)
    assert {(command.kind, command.actor) for command in table.offers().values()} == {
        (Act.PASS, -1),
        (Act.SHOOT, 5),
        (Act.STEP, 5),
    }


def test_a_model_can_disperse_in_every_direction(battle):
    table = go_to(battle([model(10, 10)], FAR), Phase.REGROUP)
    pick(table, 0)
    shifts = {tuple(np.sign(np.round(shift.points[0] - 10, 2))) for shift in offered(table, Act.DISPERSE)}
    assert len(shifts) == 8


def test_scripted_disperses_onto_an_objective(battle):
    table = go_to(battle([model(18, 14)], FAR, mission=HOLD), Phase.REGROUP)
    table.play(scripted(table), [])
    assert spot(table) == approx((18, 15))


def test_scripted_orders_the_second_move_that_takes_an_objective(battle):
    table = battle([model(18, 4), officer(2, 2)], FAR, mission=HOLD)
    table.play(move(0, (18, 10)), [])
    table.play(make_command(Act.PASS, 1), [])
    table.play(scripted(table), [])
    assert spot(table) == approx((18, 16)) and table.position.models[1].command_points == 1


def test_scripted_does_not_let_a_straggler_lead_its_squad(battle):
    table = battle([[model(2, 5), model(10, 5), model(11.2, 5)]], FAR)
    table.position.models[0].cut_off = True
    table.refresh()
    for _ in range(2):
        table.play(scripted(table), [])
    assert table.position.actor == 1


def test_a_straggler_gives_way_to_a_model_that_has_yet_to_move(battle):
    squad = [model(2, 5), model(10, 5), model(11.2, 5)]
    table = battle([model(20, 5), squad, officer(30, 3)], FAR)
    table.position.models[1].cut_off = True
    table.play(move(0, (20, 9)), [])
    for _ in range(2):
        table.play(scripted(table), [])
    assert table.position.actor == 2


def test_the_entity_view_is_turned_for_each_side_and_links_a_shot(battle):
    table = battle([model(6, 12), model(2, 2)], [model(12, 30, armour=3)], [strip("ruin", 20, 22, 30, 36)])
    go_to(table, Phase.SHOOT)
    ours, theirs = (table.observe(seat, view="entities") for seat in range(2))
    rows = [np.ascontiguousarray(seen["entities"][0]).view(Thing.dtype)[:, 0] for seen in (ours, theirs)]
    assert [(24 * row["x"], 24 * row["y"], row["own"]) for row in (rows[0][0], rows[1][16])] == [
        approx((-12, -6, 1)),
        approx((12, 6, 0)),
    ]
    assert (rows[0][16]["armour"], ours["action_entities"][0, 1].tolist()) == (0.5, [0, 16])
    (ruin,) = rows[1][rows[1]["terrain"] == 1]
    assert (24 * ruin["x"], 24 * ruin["y"], ruin["cover"]) == approx((-15, -3, 0.75))


def test_the_referee_names_the_models_that_have_a_target(battle):
    ours = [model(10, 8), model(14, 8, weapon=gun(range=5)), model(30, 8)]
    table = go_to(battle(ours, [model(10, 19)], [line("wall", 14, 18, 36)]), Phase.SHOOT)
    assert able_models(table.position, table.setup) == [0]


def test_the_odds_of_a_run_a_shot_and_a_defence(battle):
    table = battle([model(10, 8), officer(2, 2)], [model(10, 19, activation=QUICK)], [strip("ruin", 11, 13)])

    def odds(command):
        return odds_of(table.position, table.setup, command)

    run = odds(move(0, (10, 15), gait=Gait.RUN))
    assert (run.ap, run.command_points, run.stopped) == approx((3, 1, 10 / 36))
    assert odds(attack(Act.SHOOT, 0, 2)).kills == approx(1 / 2 * 1 / 3)
    assert odds(attack(Act.SHOOT, 0, 2, Aim.WOUND)).stops == approx(1 / 2 * 2 / 3)
    shoot(table, [], target=2)
    assert odds(make_command(Act.DEFEND, 2)).wounds == approx((1 / 2 - 1 / 3) * 1 / 3)


def test_a_move_is_told_in_inches_and_landmarks(battle):
    table = battle([model(18, 10)], FAR, [strip("wood", 5, 9, 10, 15)], mission=HOLD)
    assert [
        table.describe(move(0, point)).removeprefix("Kind 0 1 ") for point in ((18, 15), (15, 6), (22, 10))
    ] == ["walks 5″ south, to objective A", "walks 5″ north-west, by the wood", "walks 4″ east"]
