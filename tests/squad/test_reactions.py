"""Defences, shots and steps in the enemy's turn, under each of the four rules."""

import pytest

from tests.squad.positions import (
    NO_REACTION,
    QUICK,
    assault,
    attack,
    end_turn,
    gun,
    line,
    model,
    move,
    of,
    officer,
    shoot,
    spot,
    told,
)
from wargym.envs.core.menu import make_command
from wargym.envs.squad.codes import Act, Aim, Phase, Refusal

DEFEND, FIRE_BACK = make_command(Act.DEFEND, 1), attack(Act.SHOOT, 1, 0)
US = [model(10, 8)]


def step(x, y):
    return make_command(Act.STEP, 1, points=[(x, y)])


def under_fire(battle, ours=US, terrain=(), config=None, **profile):
    """Model 0 has declared a shot at model 1."""
    table = battle(ours, [model(10, 19, **{"activation": QUICK, **profile})], terrain, **(config or {}))
    shoot(table, [])
    return table


@pytest.mark.parametrize(("activation", "reacts"), [("9/5", False), ("9/6", False), ("1/7", True)])
def test_only_a_defence_value_above_the_enemys_attack_value_may_react(battle, activation, reacts):
    table = battle(US, [model(10, 19, activation=activation)])
    table.play(move(0, (10, 10)), [])
    assert (table.to_move[0], spot(table)) == ((1, (10, 8)) if reacts else (0, (10, 10)))


def test_a_reaction_costs_1_point_and_there_is_none_without(battle):
    table = under_fire(battle, initiative=2, weapon=gun(ap=2))
    assert told(table.play(FIRE_BACK, [1, 1])) == ["MISSED", "MISSED"]
    assert (of(table, 1).ap, table.to_move[0]) == (0, 0)
    assert shoot(table, [1]) == ["MISSED"]


def test_declining_costs_nothing(battle):
    table = under_fire(battle)
    assert (told(table.play(NO_REACTION, [1])), of(table, 1).ap) == (["MISSED"], 2)


def test_a_reaction_comes_first_and_triggers_no_other(battle):
    table = battle([model(10, 8, activation=QUICK), model(2, 2)], [model(10, 19, activation=QUICK)])
    shoot(table, [], target=2)
    assert table.refusal(attack(Act.SHOOT, 2, 1)) == Refusal.BAD_TARGET
    assert told(table.play(attack(Act.SHOOT, 2, 0), [4, 5])) == ["KILLED"]


def test_a_wound_foils_a_declared_move(battle):
    table = battle(US, [model(10, 19, activation=QUICK)])
    table.play(move(0, (10, 12)), [])
    assert table.refusal(DEFEND) == Refusal.NOT_THREATENED
    assert told(table.play(attack(Act.SHOOT, 1, 0, Aim.WOUND), [4, 3])) == ["WOUNDED", "FOILED"]
    assert (spot(table), of(table).ap) == ((10, 8), 1)
    end_turn(table)  # with no roll: the wound lasts through its next turn
    assert of(table).wounded


@pytest.mark.parametrize(("defence", "needed"), [(1, 5), (4, 5), (5, 6), (9, 6)])
def test_a_defence_lowers_the_hit_roll_by_the_difference_and_at_least_1(battle, defence, needed):
    assert told(under_fire(battle, shoot=[1, defence]).play(DEFEND, [needed - 1])) == ["MISSED"]
    assert told(under_fire(battle, shoot=[1, defence]).play(DEFEND, [needed, 1])) == ["UNHARMED"]


def test_a_defender_brings_its_defence_values_of_endurance_and_in_melee_strength(battle):
    assert told(under_fire(battle, endurance="6/7").play(DEFEND, [6, 5])) == ["UNHARMED"]
    table = battle(US, [model(10, 12, activation=QUICK, strength="6/7", melee="3/5")])
    assault(table, [])
    assert told(table.play(DEFEND, [5])) == ["MISSED"]
    assault(table, [])
    assert told(table.play(DEFEND, [6, 5])) == ["UNHARMED"]


def test_a_step_is_half_a_move_away_and_foils_a_shot_that_it_escapes(battle):
    table = under_fire(battle, [model(10, 8, weapon=gun(range=12))])
    assert table.refusal(step(10, 22.1)) == Refusal.TOO_FAR
    assert table.refusal(step(10, 18)) == Refusal.NOT_AWAY
    assert told(table.play(step(10, 22), [])) == ["FOILED"]
    hidden = under_fire(battle, terrain=[line("wall", 17, 11, 16)])
    assert told(hidden.play(step(13, 19), [])) == ["FOILED"]


def test_an_assault_follows_a_step_as_far_as_its_move(battle):
    for y, dice, news in ((12, [1], ["MISSED"]), (13, [], ["FELL_SHORT"])):
        table = battle(US, [model(10, y, activation=QUICK)])
        assault(table, [])
        assert told(table.play(step(10, y + 3), dice)) == news


@pytest.mark.parametrize(
    ("rule", "passing", "failing"),
    [("test", [3, 4], [4, 4]), ("percent", [7], [8]), ("command", [4, 5], [5, 5])],
)
def test_the_rules_that_ask_for_a_roll(battle, rule, passing, failing):
    table = under_fire(battle, config={"reactions": rule}, command=9)
    assert (told(table.play(FIRE_BACK, [*failing, 1])), of(table, 1).ap) == (["HESITATED", "MISSED"], 2)
    shoot(table, [])
    assert (told(table.play(FIRE_BACK, [*passing, 1, 1])), of(table, 1).ap) == (["MISSED", "MISSED"], 1)


@pytest.mark.parametrize(("activation", "price"), [(6, 1), (5, 1), (3, 3)])
def test_an_officer_pays_the_difference_for_a_slow_model(battle, activation, price):
    theirs = [model(10, 19, activation=activation), officer(34, 34, points=3, initiative=5)]
    table = battle(US, theirs, reactions="test")
    shoot(table, [])
    assert told(table.play(DEFEND, [1])) == ["URGED", "MISSED"]
    assert (of(table, 2).command_points, of(table, 1).ap) == (3 - price, 1)


@pytest.mark.parametrize(("attacker", "defender", "points"), [(5, 4, 3), (4, 5, 3), (4, 4, 1)])
def test_the_officer_needs_the_points_and_an_initiative_above_both(battle, attacker, defender, points):
    theirs = [model(10, 19, activation=4, initiative=defender), officer(34, 34, points=points, initiative=5)]
    assert shoot(battle([model(10, 8, initiative=attacker)], theirs), [1]) == ["MISSED"]


TWO = [model(10, 19, activation=QUICK), model(20, 19, activation=QUICK)]


def test_every_model_that_may_react_can_and_each_only_once(battle):
    table = battle(US, TWO)
    shoot(table, [])
    assert told(table.play(attack(Act.SHOOT, 2, 0), [1])) == ["MISSED"]
    assert table.to_move[0] == 1 and table.refusal(attack(Act.SHOOT, 2, 0)) == Refusal.HAS_REACTED
    assert told(table.play(FIRE_BACK, [1, 4, 5])) == ["MISSED", "KILLED"]


def test_under_v0_an_action_allows_one_reaction(battle):
    table = battle(US, TWO, rules="v0")
    shoot(table, [])
    table.play(attack(Act.SHOOT, 2, 0), [1, 1])
    assert table.to_move[0] == 0


def test_a_defence_holds_while_others_react_and_only_for_that_attack(battle):
    table = battle(US, TWO)
    shoot(table, [])
    table.play(DEFEND, [])
    assert told(table.play(attack(Act.SHOOT, 2, 0), [1, 4])) == ["MISSED", "MISSED"]
    shoot(table, [])
    assert told(table.play(NO_REACTION, [4, 1])) == ["UNHARMED"]


def test_a_failed_roll_is_that_models_reaction_and_no_others(battle):
    table = battle(US, TWO, reactions="test")
    shoot(table, [])
    assert told(table.play(FIRE_BACK, [6, 6])) == ["HESITATED"]
    assert (table.refusal(DEFEND), table.refusal(attack(Act.SHOOT, 2, 0))) == (Refusal.HAS_REACTED, 0)


def test_reactions_end_with_the_death_of_the_actor(battle):
    table = battle([model(10, 8), model(2, 2)], [model(10, 19, activation=QUICK), *TWO[1:]])
    shoot(table, [], target=2)
    assert told(table.play(attack(Act.SHOOT, 2, 0), [4, 5])) == ["KILLED"]
    assert table.to_move[0] == 0


@pytest.mark.parametrize(
    ("rules", "terrain", "reason"),
    [("v1", [], 0), ("v1", [line("wall", 15, 14, 30)], Refusal.UNSEEN), ("v0", [], Refusal.NOT_THREATENED)],
)
def test_any_model_that_sees_the_actor_may_step_away(battle, rules, terrain, reason):
    table = battle(US, TWO, terrain, rules=rules)
    shoot(table, [])
    assert table.refusal(make_command(Act.STEP, 2, points=[(20, 21)])) == reason


def test_a_program_for_v0_passes_over_the_reactions_after_the_first(battle):
    table = battle(US, TWO)
    shoot(table, [])
    assert told(table.play(FIRE_BACK, [1, 1])) == ["MISSED", "MISSED"]
    shoot(table, [])
    table.play(FIRE_BACK, [1])
    assert told(table.play(make_command(Act.END_PHASE), [1])) == ["MISSED"]
    assert table.position.phase == Phase.ASSAULT
