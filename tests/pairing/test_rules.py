"""The rules, as the environment plays them."""

import numpy as np
import pytest
from scipy.stats import norm

from wargym.envs.core.batch import Batch
from wargym.envs.core.errors import InputError
from wargym.envs.core.menu import make_command
from wargym.envs.core.table import Table
from wargym.envs.pairing.codes import Order, Refusal, Step
from wargym.envs.pairing.config import sheet_of
from wargym.envs.pairing.files.sheet import Sheet
from wargym.envs.pairing.game import GAME
from wargym.envs.pairing.referee import deal


def table_of(sheet, **config):
    table = Table(GAME, {"players": sheet.players, **config})
    deal(table, [sheet])
    if table.position.draft.scenarios.any():
        table.position.draft.scenarios[:2] = 0, 1
    table.refresh()
    return table


def even(players):
    return Sheet.of(np.full((players, players), 10))


def play(table, kind, *moves, dice=None):
    for move in moves[:-1]:
        table.play(make_command(kind, *np.atleast_1d(move)), [])
    table.play(make_command(kind, *np.atleast_1d(moves[-1])), dice or [])


def play_round(table, throws, clicks, choices, dice=None):
    play(table, Order.THROW, *throws)
    play(table, Order.CLICK, *clicks)
    play(table, Order.CHOOSE, *choices, dice=dice)


def bar(army, scenario):
    return make_command(Order.BAR, army, option=scenario)


def battles(table):
    made = table.position.battles.made[: table.position.battles.count]
    return {(int(battle.ours), int(battle.theirs)): int(battle.scenario) for battle in made}


def second_round(advantage, sheet=None):
    """Armies 0 to 3 are left. We throw on scenario 2 and keep for 4; they throw on 3 and keep for 5."""
    table = table_of(sheet or even(6), advantage=advantage)
    if advantage:
        table.play(make_command(Order.PASS))
    play_round(table, (5, 5), ((3, 4), (3, 4)), (4, 4), dice=[1, 1, 1])
    return table


def test_the_refused_army_goes_back_to_the_hand():
    table = table_of(even(6), procedure="wtc")
    play_round(table, (0, 1), ((2, 3), (4, 5)), (5, 2))
    assert battles(table).keys() == {(0, 5), (2, 1)}
    assert table.position.draft.hands.tolist() == [0b111010, 0b011101]


@pytest.mark.parametrize(("procedure", "rest"), [("wtc", {(2, 1), (3, 3)}), ("crossed", {(2, 3), (3, 1)})])
def test_the_last_round_pairs_the_refused_armies_and_the_leftovers(procedure, rest):
    table = table_of(even(4), procedure=procedure)
    play_round(table, (0, 0), ((1, 2), (1, 2)), (2, 1))
    assert table.over
    assert battles(table).keys() == {(0, 2), (1, 0), *rest}


def test_a_refused_army_plays_the_kept_one_on_the_kept_ones_scenario():
    table = second_round(0)
    play_round(table, (0, 0), ((1, 2), (1, 2)), (2, 1))
    assert battles(table) == {(5, 4): 0, (4, 5): 1, (0, 2): 2, (1, 0): 3, (3, 1): 4, (2, 3): 5}


def test_the_second_draw_deals_the_four_scenarios_left():
    table = table_of(even(6), advantage=0)
    play_round(table, (5, 5), ((3, 4), (3, 4)), (4, 4), dice=[4, 2, 2])
    assert table.position.draft.scenarios.tolist() == [5, 3, 4, 2]


def test_under_warmachine_the_refused_player_stays_out_and_the_team_that_offers_picks_the_table():
    table = table_of(
        Sheet.of(best=np.full((5, 5), 13), worst=np.full((5, 5), 5)), procedure="warmachine", team_b="them"
    )
    assert table.to_move[0] == 1
    play(table, Order.THROW, 0)
    for side, pair, chosen in ((0, (0, 1), 0), (1, (1, 2), 2), (0, (2, 3), 3), (1, (3, 4), 3)):
        assert table.to_move[0] == side
        play(table, Order.CLICK, pair)
        play(table, Order.CHOOSE, chosen)
    assert battles(table).keys() == {(0, 0), (1, 2), (3, 1), (2, 3), (4, 4)}
    assert (
        table.position.draft.expected == 13 + 5 + 13 + 5 + 5
    )  # we are team A, and pick the first and third tables


def test_the_thrown_army_picks_the_table():
    ours, theirs = np.mgrid[:3, :3]
    table = table_of(Sheet.of(best=14 + 3 * ours - theirs, worst=2 * theirs), procedure="wtc")
    play_round(table, (1, 2), ((0, 2), (0, 1)), (1, 0))
    assert table.position.draft.expected == 16 + 4 + (20 + 0) / 2


def test_the_first_captains_move_is_hidden_from_the_second():
    tables = [table_of(even(6), advantage=0) for _ in range(2)]
    for army, table in enumerate(tables):
        assert table.play(make_command(Order.THROW, army)) == []
    assert (tables[0].observation == tables[1].observation).all()
    assert tables[0].scene() == tables[1].scene()


@pytest.mark.parametrize(
    ("scenario", "throws", "clicks"),
    [
        (3, False, [(1, 2), (1, 3), (2, 3)]),
        (2, True, [(2, 3)]),
        (4, True, [(2, 3)]),
        (5, True, [(1, 2), (1, 3)]),
    ],
)
def test_a_barred_army_may_not_go_where_it_could_end_up_on_the_scenario(scenario, throws, clicks):
    table = second_round(1)
    table.play(bar(1, scenario))
    play(table, Order.THROW, 0)
    assert (table.refusal(make_command(Order.THROW, 1)) == Refusal.NONE) == throws
    play(table, Order.THROW, 0)
    assert len(table.offers()) == 3
    play(table, Order.CLICK, (1, 2))
    assert [(command.actor, command.target) for command in table.offers().values()] == clicks


def test_bans_must_leave_a_way_out_and_the_enemy_must_keep_it_open():
    table = second_round(-5)
    table.play(bar(0, 3))
    assert table.refusal(bar(0, 3)) == Refusal.ALREADY_BARRED
    assert table.refusal(bar(5, 3)) == Refusal.NOT_IN_HAND
    assert table.refusal(bar(1, 0)) == Refusal.NOT_DRAWN
    table.play(bar(1, 5))
    assert table.refusal(bar(2, 3)) == Refusal.NO_WAY_OUT
    table.play(make_command(Order.PASS))
    assert [command.actor for command in table.offers().values()] == [0, 1]
    assert table.refusal(make_command(Order.THROW, 2)) == Refusal.BARRED


def test_first_round_bans_end_with_the_round_and_cost_their_rerolls():
    table = table_of(even(6), advantage=3, reroll_worth=0.75)
    table.play(bar(0, 1))
    table.play(make_command(Order.PASS))
    play_round(table, (5, 5), ((3, 4), (3, 4)), (4, 4), dice=[1, 1, 1])
    assert (table.position.draft.step, len(table.offers())) == (Step.BLACKLIST, 1 + 4 * 4)
    assert table.position.draft.expected == 20 + 2 * 0.75


def over(total):
    return norm.sf(total - 0.5, 66, 4 * 6**0.5)


@pytest.mark.parametrize(
    ("objective", "ours", "both"),
    [
        ("points", 0.6, 0),
        ("win", (over(61) + over(60)) / 2, 1),
        ("standing", over(55) + over(61) + over(66) - (3 - over(66) - over(60) - over(55)), 0),
    ],
)
def test_the_reward_follows_the_objective(objective, ours, both):
    batch = Batch(GAME, 1, config={"objective": objective}, autoreset=False)
    deal(batch, [Sheet.of(np.full((6, 6), 11))])
    rewards = sum(batch.step([0])[0][0] for _ in range(12))
    assert rewards == pytest.approx([ours, both - ours], abs=1e-6)
    assert batch.outcome[0, 0] == pytest.approx((over(61) + over(60)) / 2)


def test_fresh_sheets_are_even_whole_and_all_different():
    batch = Batch(GAME, 300)
    scores = np.array([sheet_of(match).score for match in batch.state.match])
    assert (scores == scores.round()).all()
    assert len(np.unique(scores, axis=0)) == 300
    assert scores.mean() == pytest.approx(10, abs=0.25)
    assert 3 < scores.std() < 4
    assert set(batch.state.match.advantage) == set(range(-3, 4))


def test_a_config_fixes_a_sheet(tmp_path):
    (tmp_path / "club.csv").write_text(",Ogres,Dwarfs,Skaven\nElves,1,2,3\nOrcs,4,5,1\nEmpire,2,3,3\n")
    (tmp_path / "club.toml").write_text(
        'procedure = "wtc"\nsheet = "club.csv"\nsheet_options.scale = "0-5"\n'
    )
    table = Table(GAME, tmp_path / "club.toml")
    assert sheet_of(table.position.match).score.tolist() == [[[4, 8, 12], [16, 20, 4], [8, 12, 12]]]
    assert table.describe(table.offers()[1]) == "Throw Orcs"


def test_each_game_can_be_dealt_its_own_sheet_and_advantage():
    batch = Batch(GAME, 3, autoreset=False)
    deal(batch, [Sheet.of(np.full((6, 6), score)) for score in (8, 10, 13)], [0, -2, 4])
    while batch.playing().any():
        batch.step(np.zeros(3, int))
    assert batch.state.draft.expected.tolist() == [48, 59, 80]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"players": 8}, "inter-region is for teams of 6, not 8"),
        ({"procedure": "crossed", "players": 5}, "4, 6, 8, 10"),
        ({"procedure": "wtc", "advantage": 1}, "belong to the procedure inter-region"),
        ({"procedure": "wtc", "objective": "standing"}, "needs bands for 8 players"),
        ({"bands": [61, 55]}, "bands must rise"),
        ({"win_total": 60}, "above 60 and at most 120"),
        ({"worst_sheet": "worst.csv"}, "need a `sheet`"),
    ],
)
def test_rules_that_do_not_fit_together_are_refused(config, message):
    with pytest.raises(InputError, match=message):
        Batch(GAME, config=config)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"score": np.zeros((3, 4))}, "unequal"),
        ({"score": np.zeros((11, 11))}, "3 to 10 players"),
        ({"score": np.eye(3) * 21}, "Us 1 against Them 1: score 21 is outside 0 to 20"),
        ({"score": np.full((3, 3), np.nan)}, "outside"),
        ({"score": np.eye(3), "us": "aba"}, "'a' is repeated"),
        ({"score": [1, 2, 3]}, "must be a grid"),
        ({"best": np.eye(3)}, "both `best` and `worst`"),
    ],
)
def test_a_sheet_is_checked(arguments, message):
    with pytest.raises(InputError, match=message):
        Sheet.of(**arguments)
