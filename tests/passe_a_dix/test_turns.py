"""Deployment, initiative, activation and the end of the game."""

import pytest

import wargym
from tests.passe_a_dix.positions import (
    ARCHER,
    ARCHER_2,
    GARLAN,
    GUARD,
    GUARD_2,
    KNIGHT,
    LEE,
    PASS,
    RECRUIT,
    RECRUIT_2,
    activate,
    end_turn,
    give_go,
    happened,
    model,
    new_table,
    refusal,
    spot,
    stage,
)
from wargym.envs.core.menu import make_command
from wargym.envs.passe_a_dix.codes import Ending, EventKind, Order, Phase, Refusal
from wargym.envs.passe_a_dix.game import GAME

TWO_EACH = {GARLAN: (4, 5), KNIGHT: (8, 5), LEE: (4, 19), GUARD: (8, 19)}


def deploy(table, index, x, y):
    table.play(make_command(Order.DEPLOY, index, points=[(x, y)]), [])


def test_three_pebbles_start_on_the_midline_seven_inches_apart():
    assert [(pebble.x, pebble.y) for pebble in new_table().position.pebbles] == [(4, 12), (12, 12), (20, 12)]


@pytest.mark.parametrize(("red", "blue", "first"), [("avalon-alchemy", "triad", 1), ("aurlok", "triad", 0)])
def test_the_side_with_more_cards_deploys_first(red, blue, first):
    assert {int(new_table(seed=seed, red=red, blue=blue).to_move[0]) for seed in range(8)} == {first}


def test_with_as_many_cards_the_loser_of_a_mind_roll_deploys_first():
    """Mind 7 loses to Mind 8 unless its dice are 2 higher, which they are in 435 cases of 1,296."""
    batch = wargym.make_batch("passe-a-dix", 2000, config={"red": "avalon", "blue": "triad", "maps": 1})
    assert batch.to_move.mean() == pytest.approx(435 / 1296, abs=0.035)


def test_players_alternate_and_deploy_a_whole_card_at_a_time():
    table = new_table()
    deploy(table, ARCHER, 6, 22)
    assert refusal(table, Order.DEPLOY, LEE, points=[(9, 22)]) == Refusal.WRONG_MODEL
    deploy(table, ARCHER_2, 8, 22)
    assert table.to_move[0] == 0


@pytest.mark.parametrize(
    ("point", "reason"),
    [((9, 2.4), Refusal.NONE), ((9, 2.5), Refusal.OUTSIDE_ZONE), ((9, 0.3), Refusal.NO_ROOM)],
)
def test_a_base_deploys_on_the_table_and_more_than_nine_inches_from_the_midline(point, reason):
    table = new_table()
    deploy(table, LEE, 6, 22)
    assert refusal(table, Order.DEPLOY, GARLAN, points=[point]) == reason


@pytest.mark.parametrize(("dice", "winner"), [([4, 4, 3, 3], 0), ([4, 3, 3, 3], 1), ([3, 3, 3, 3], 1)])
def test_initiative_is_an_opposed_mind_roll_and_the_higher_mind_wins_a_tie(dice, winner):
    table = stage(TWO_EACH)  # Mind 7 against 8
    end_turn(table, dice)
    assert (table.position.phase, table.to_move[0]) == (Phase.INITIATIVE, winner)


def test_a_tie_between_equal_attributes_is_rolled_again():
    table = stage({GARLAN: (4, 5), KNIGHT: (8, 5), GUARD: (4, 19), GUARD_2: (8, 19)})
    end_turn(table, [3, 4, 2, 5, 1, 1, 1, 2])
    assert table.to_move[0] == 1


def test_a_leader_rolls_white_dice_for_initiative_whatever_its_health():
    table = stage(TWO_EACH)
    model(table, GARLAN).damage = 10
    end_turn(table, [6, 6, 5, 5])  # 12 + 7 against 10 + 8; red dice would give 8 + 7
    assert table.to_move[0] == 0


def test_a_player_made_to_go_first_cannot_pass():
    table = stage(TWO_EACH)
    end_turn(table, [6, 6, 1, 1])
    table.play(PASS, [])
    assert (table.to_move[0], table.refusal(PASS)) == (1, Refusal.MUST_ACTIVATE)


def test_the_turn_ends_only_on_two_passes_in_a_row():
    table = stage(TWO_EACH)
    for command in (PASS, make_command(Order.ACTIVATE, LEE), PASS, PASS):
        table.play(command, [])
    assert (table.position.turn, table.to_move[0]) == (1, 1)
    table.play(PASS, [6, 6, 1, 1])
    assert table.position.turn == 2


def test_action_points_return_to_full_and_do_not_carry_over():
    table = stage(TWO_EACH)
    model(table, GARLAN).ap = 1
    end_turn(table)
    assert [model(table, index).ap for index in TWO_EACH] == [4, 3, 4, 2]


def test_the_models_of_a_card_all_declare_before_any_acts():
    table = stage({RECRUIT: (4, 5), RECRUIT_2: (8, 5), KNIGHT: (12, 5)})
    activate(table, RECRUIT)
    assert refusal(table, Order.WALK, KNIGHT, points=[(12, 6)]) == Refusal.WRONG_MODEL
    table.play(make_command(Order.WALK, RECRUIT_2, points=[(8, 8)]), [])
    assert spot(table, RECRUIT_2) == (8, 5)
    table.play(make_command(Order.WALK, RECRUIT, points=[(4, 7)]), [])
    assert (spot(table, RECRUIT), spot(table, RECRUIT_2)) == ((4, 7), (8, 8))
    assert model(table, RECRUIT).ap == model(table, RECRUIT_2).ap == 1


def test_reactivation_costs_an_action_point_and_needs_another_to_spend():
    table = stage(TWO_EACH)
    for left in (3, 2, 1):
        activate(table, KNIGHT)
        assert model(table, KNIGHT).ap == left
        table.play(PASS, [])
    give_go(table, 0)
    assert refusal(table, Order.ACTIVATE, KNIGHT) == Refusal.NO_AP


@pytest.mark.parametrize(
    ("scores", "turn", "fallen", "ending", "as_written", "decisive"),
    [
        ((35, 34), 1, (), Ending.TARGET, 1, 1),
        ((0, 35), 1, (KNIGHT,), Ending.TARGET, 0, 0),
        ((35, 0), 1, (KNIGHT,), Ending.TARGET, 1, 1),
        ((70, 61), 1, (), Ending.BOTH, 0.5, 1),
        ((40, 40), 1, (), Ending.BOTH, 0.5, 0.5),
        ((30, 0), 1, (KNIGHT,), Ending.TOO_FEW, 0.5, 0),
        ((3, 0), 1, (KNIGHT, GUARD), Ending.TOO_FEW, 0.5, 1),
        ((10, 11), 6, (), Ending.TIME, 0.5, 0),
    ],
)
def test_endings_as_written_and_with_draws_broken(scores, turn, fallen, ending, as_written, decisive):
    for break_draws, reds_share in ((False, as_written), (True, decisive)):
        table = stage(
            {index: at for index, at in TWO_EACH.items() if index not in fallen}, break_draws=break_draws
        )
        table.position.scores, table.position.turn = scores, turn
        end_turn(table, [])
        assert (table.over, table.position.ending) == (True, ending)
        assert table.position.outcome[:2].tolist() == [reds_share, 1 - reds_share]


@pytest.mark.parametrize(
    ("config", "scores", "outcome", "reward"),
    [
        ({}, (30, 0), 0.5, 0.55),
        ({}, (40, 90), 0.5, 0.5 - 0.1 * 20 / 60),
        ({}, (35, 34), 1, 1),
        ({"points_to_win": 100}, (99, 0), 0.5, 0.6),
        ({"rules": "v0"}, (30, 0), 1, 1),
        ({"rules": "v0", "break_draws": False}, (30, 0), 0.5, 0.5),
    ],
)
def test_a_draw_stands_and_goal_average_only_tilts_its_reward(config, scores, outcome, reward):
    table = stage({index: at for index, at in TWO_EACH.items() if index != GUARD}, **config)
    table.position.scores = scores
    end_turn(table, [])
    assert table.position.outcome[:2].tolist() == [outcome, 1 - outcome]
    assert table.position.result[:2].tolist() == pytest.approx([reward, 1 - reward])


def test_the_default_for_draws_follows_the_rules_and_is_not_stored():
    released = GAME.load_config("v0")
    assert released.break_draws and released.stored() == {"rules": "v0"}
    assert not GAME.changed_config(released, {"rules": "v1"}, "a test").break_draws


@pytest.mark.parametrize(
    ("score", "title"), [(19, "Turn 2 of 6: 19–0"), (20, "Red wins 20–0: one side reached 20")]
)
def test_a_club_may_change_the_points_to_win(score, title):
    table = stage(TWO_EACH, points_to_win=20)
    table.position.scores = (score, 0)
    end_turn(table)
    assert table.scene().title == title


def test_the_game_goes_on_below_35_until_the_sixth_turn():
    table = stage(TWO_EACH)
    table.position.scores, table.position.turn = (34, 34), 5
    assert happened(end_turn(table), EventKind.TURN)[0].value == 6


def test_goal_average_stops_at_60():
    table = stage(TWO_EACH)
    table.position.scores = (72, 41)
    assert GAME.statistics["goal_average"](table.state).tolist() == [[60, 41]]


@pytest.mark.parametrize(
    ("colour", "bonus", "ways", "out_of"),
    [
        (0, 0, [26, 21, 15, 10], 36),
        (1, 0, [24, 17, 11, 5], 36),
        (2, 0, [20, 12, 4, 0], 36),
        (0, 1, [193, 174, 147, 113], 216),
    ],
)
def test_the_coloured_dice_reach_six_to_nine_as_often_as_their_faces_say(colour, bonus, ways, out_of):
    totals = new_table().setup.odds.totals[colour, bonus + 2]
    assert [totals[needed:].sum() * out_of for needed in range(6, 10)] == pytest.approx(ways, abs=0.01)
