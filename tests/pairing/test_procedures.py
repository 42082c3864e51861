"""Procedures from files, maps, and the objective `majority`."""

import json
from itertools import product

import numpy as np
import pytest
import tomli_w

import wargym
from tests.pairing.reference import Recursion, majority, random_sheet, standing, value_of_file, win
from wargym.agents.pairing import Draft, Sheet, exploitability
from wargym.cli.main import main
from wargym.envs.core.config import validate
from wargym.envs.core.errors import InputError
from wargym.envs.pairing.codes import SCENARIOS, Step
from wargym.envs.pairing.config import Rules, sheet_of
from wargym.envs.pairing.files import Upload, read_sheet
from wargym.envs.pairing.game import GAME
from wargym.envs.pairing.referee import believed_states, deal

MAPS = {"ending": "crossed", "scenarios": "in-order"}
WARMACHINE = {"rounds": "open", "refused": "stay-out", "tables": {"rounds": "attacker", "refused": "team-b"}}

# Players, grids, the procedure's name if it is shipped, and its keys.
CASES = [
    (4, 2, "maps", MAPS),
    (3, 1, "wtc", {}),
    (4, 1, "crossed", {"ending": "crossed"}),
    (3, 1, "warmachine", WARMACHINE),
    (5, 1, "warmachine", WARMACHINE),
    (4, 1, None, {"tables": {"rounds": "team-b", "refused": "team-a", "leftovers": "team-b"}}),
    (4, 1, None, {"ending": "crossed", "tables": {"rounds": "nobody", "refused": "attacker"}}),
    (4, 4, None, {"rounds": "open", "scenarios": "in-order", "tables": {"refused": "defender"}}),
    (4, 1, None, WARMACHINE | {"tables": {"rounds": ["team-a", "team-a", "nobody"]}}),
    (5, 2, None, {"refused": "stay-out", "scenarios": "in-order", "maps": [2, 1, 2]}),
    (5, 1, None, {"tables": {"rounds": ["attacker", "team-b"], "refused": "team-a"}}),
]


def exactly(value):
    return pytest.approx(value, abs=1e-7)


def procedure(players, name, keys):
    return name or {"players": players, **keys}


@pytest.mark.parametrize(
    ("players", "grids", "name", "keys"),
    [*CASES[:-2], *(pytest.param(*case, marks=pytest.mark.slow) for case in CASES[-2:])],
)
@pytest.mark.parametrize(("objective", "worth", "team_b"), [("points", sum, 0), ("majority", majority, 1)])
def test_values_agree_with_a_plain_recursion(players, grids, name, keys, objective, worth, team_b):
    sheet = random_sheet(players, seed=team_b, scenarios=grids, tables=True)
    rules = {"objective": objective, "team_b": ("us", "them")[team_b]}
    draft = Draft(sheet, procedure=procedure(players, name, keys), **rules)
    assert draft.value == exactly(value_of_file(sheet, keys, team_b, worth))


@pytest.mark.slow
def test_maps_over_two_rounds_agree_with_a_plain_recursion():
    sheet = random_sheet(6, scenarios=3, tables=True)
    assert Draft(sheet, procedure="maps").value == exactly(value_of_file(sheet, MAPS))


@pytest.mark.slow
def test_a_majority_tells_apart_equal_totals_of_unequal_chances():
    sheet = Sheet.of(np.random.default_rng(1).choice([2, 10, 18], (5, 5)))
    draft = Draft(sheet, procedure="wtc", objective="majority")
    assert draft.win_chance == draft.value == exactly(value_of_file(sheet, {}, worth=majority))


@pytest.mark.parametrize(("players", "grids", "name", "keys"), [CASES[0], *CASES[4:]])
def test_exact_cannot_be_exploited_and_the_environment_pays_the_battles_made(players, grids, name, keys):
    sheet, exact = random_sheet(players, scenarios=grids, tables=True), wargym.load_agent("pairing", "exact")
    rules = {"procedure": procedure(players, name, keys), "objective": "majority"}
    assert exploitability(exact, sheet, **rules) < 1e-6
    table, draft = wargym.make_table("pairing", {"players": players, **rules}), Draft(sheet, **rules)
    deal(table, [sheet])
    while not table.over:
        for _ in draft.movers:
            table.play([*table.offers().values()][-1])
        draft = draft.play(**{side: draft.moves(side)[-1] for side in draft.movers})
    chance = majority([battle.score for battle in draft.battles])
    assert table.position.result[:2] == pytest.approx([chance, 1 - chance], abs=1e-6)
    assert table.position.outcome[0] == table.position.result[0]


@pytest.mark.parametrize("players", [4, 6, 8, 10])
def test_each_round_has_its_map_and_the_crossed_battles_the_last(players):
    maps = np.arange(players // 2)
    sheet = Sheet.of(np.broadcast_to(maps[:, None, None], (len(maps), players, players)))
    draft = Draft(sheet, procedure="maps")
    while draft.step != "over":
        assert draft.drawn[:2] == (draft.deck[0],) * 2 == (f"Map {len(draft.battles) // 2 + 1}",) * 2
        draft = draft.play(draft.moves("us")[0], draft.moves("them")[0])
    assert [(b.scenario, b.score) for b in draft.battles] == [(f"Map {n + 1}", n) for n in maps.repeat(2)]


def test_under_warmachine_the_star_is_kept_for_a_table_of_our_own():
    swing = np.outer([6, 0, 0, 0, 0], np.ones(5))
    sheet = Sheet.of(best=10 + swing, worst=10 - swing)
    assert [option.value for option in Draft(sheet, procedure="warmachine").options()] == [44, 56, 56, 56, 56]
    assert Draft(sheet, procedure="warmachine", team_b="them").value == 44


def test_two_sure_wins_of_five_need_one_more():
    sheet = Sheet.of(np.outer([20, 20, 9, 9, 9], np.ones(5)))
    assert Draft(sheet, procedure="warmachine", objective="majority").value == exactly(1 - 0.55**3)


def test_under_majority_only_bans_give_advantage_points_any_worth():
    draft = (
        Draft(Sheet.of(np.full((6, 6), 10)), objective="majority", advantage=1).play(*SCENARIOS[:2]).play()
    )
    for _ in range(3):
        draft = draft.play(draft.moves("us")[0], draft.moves("them")[0])
    assert draft.value == exactly(0.5)


@pytest.mark.parametrize("objective", ["win", "standing"])
def test_the_objectives_of_the_total_agree_on_maps_with_a_plain_recursion(objective):
    sheet, hand = random_sheet(4, scenarios=2, tables=True, spreads=True), frozenset(range(4))
    plain = Recursion(sheet, "crossed", {"win": win(43, 38), "standing": standing((38, 45), 80)}[objective])
    draft = Draft(sheet, procedure="maps", objective=objective, bands=(38, 45))
    assert draft.value == exactly(plain.round(hand, hand, (0, 0), drawn=(0, 0, 1, 1)))


def test_the_book_gives_each_battle_its_table_and_map():
    keys = {"players": 3, "scenarios": "in-order", "maps": [2, 1, 2], **WARMACHINE}
    book = Draft(random_sheet(3, scenarios=2), procedure=keys).book()
    whole = [outcome for outcome in book["rounds"][0]["outcomes"] if len(outcome) == 3]
    assert {tuple(tuple(battle[3:]) for battle in outcome) for outcome in whole} == {((1, 1), (0, 0), (0, 1))}
    with pytest.raises(InputError, match="more than 5 players"):
        Draft(random_sheet(6), procedure={"players": 6, "rounds": "open"}).book()


def long_sheet(maps, players=4):
    cells = product(maps, range(players), range(players))
    lines = [f"P{ours},O{theirs},{name},{maps[name] + ours * theirs % 3}" for name, ours, theirs in cells]
    return "\n".join(["player,opponent,scenario,score", *lines])


@pytest.mark.parametrize(
    ("maps", "order"),
    [({"Map 2": 5, "Map 1": 9}, ("Map 1", "Map 2")), ({"Swamp": 5, "Hill": 9}, ("Swamp", "Hill"))],
)
def test_maps_are_read_by_their_numbers_or_else_in_the_files_order(maps, order):
    sheet = read_sheet(Upload("maps.csv", long_sheet(maps).encode()), "maps", scale="0-20")
    assert (sheet.scenarios, sheet.score[:, 0, 0].tolist()) == (order, [maps[name] for name in order])


def test_a_sheet_must_have_one_grid_or_one_for_each_map():
    with pytest.raises(InputError, match="has 3 grids, and under maps 4 players play on 2 maps"):
        Draft(random_sheet(4, scenarios=3), procedure="maps")
    sheet = random_sheet(6, tables=True)
    assert Draft(sheet, procedure="maps").value == exactly(Draft(sheet, procedure="crossed").value)


def test_a_file_gives_the_command_its_procedure_and_objective(tmp_path, capsys):
    (tmp_path / "league.toml").write_text(tomli_w.dumps({"players": 4, "objective": "majority", **MAPS}))
    (tmp_path / "sheet.csv").write_text(long_sheet({"Map 1": 7, "Map 2": 12}))
    with pytest.raises(SystemExit, match="0"):
        main(["pair", str(tmp_path / "sheet.csv"), "--procedure", str(tmp_path / "league.toml"), "--json"])
    result = json.loads(capsys.readouterr().out)
    assert (result["procedure"], result["objective"]) == ("league", "majority")
    assert result["value"] == exactly(value_of_file(Sheet.of(result["sheet"]["score"]), MAPS, worth=majority))


def test_a_config_keeps_its_procedure_when_the_file_is_gone(tmp_path):
    (tmp_path / "league.toml").write_text('players = 4\nrounds = "open"\n')
    (tmp_path / "config.toml").write_text('procedure = "league.toml"\n')
    stored = tomli_w.dumps(GAME.load_config(tmp_path / "config.toml").stored())
    with pytest.raises(InputError, match="unknown procedure"):  # as the desk checks what a browser sends
        validate(Rules, {"procedure": str(tmp_path / "league.toml")}, "rules")
    (tmp_path / "league.toml").unlink()
    (tmp_path / "config.toml").write_text(stored)
    assert wargym.make_table("pairing", tmp_path / "config.toml").scene().title == "league: throw"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({}, "'players' is missing"),
        ({"players": []}, "at least one size"),
        ({"players": 11}, "less than or equal to 10"),
        ({"players": 4, "endings": "crossed"}, "did you mean 'ending'"),
        ({"players": 4, "usual_players": 6}, "one of `players`"),
        ({"players": [4, 5], "ending": "crossed"}, "5 players cannot finish"),
        ({"players": 4, "rounds": "open", "ending": "straight"}, "refuses only one army"),
        ({"players": 9, "rounds": "open"}, "too large to solve"),
        ({"players": 10, "refused": "stay-out"}, "too large to solve"),
        ({"players": 8, "ending": "crossed", "scenarios": "drawn"}, "needs players = 6"),
        ({"players": 6, "blacklists": True}, 'need scenarios = "drawn"'),
        ({"players": 6, "maps": [1, 2, 3]}, 'needs scenarios = "in-order"'),
        ({"players": 6, "maps": [1, 2], **MAPS}, "2 rounds, so list 3"),
        ({"players": 10, "maps": [1, 2, 3, 4, 6], **MAPS}, "at most 5 maps"),
        ({"players": 8, "rounds": "open", "scenarios": "in-order"}, "at most 6 maps"),
        ({"players": 8, "tables": {"rounds": ["defender", "attacker"]}}, "draft in 3 rounds"),
        ({"players": 4, "tables": {"refused": "defender"}}, "neither is the defender"),
        ({"players": 4, "ending": "crossed", "tables": {"leftovers": "team-a"}}, "set tables.refused"),
        ({"players": [4, 6], "win_total": 45}, "one size of team"),
        ({"players": 4, "win_total": 40}, "above 40 and at most 80"),
        ({"players": 4, "version": 2}, "newer than"),
    ],
)
def test_a_procedure_that_cannot_be_finished_or_solved_is_refused(tmp_path, keys, message):
    (tmp_path / "league.toml").write_text(tomli_w.dumps(keys))
    with pytest.raises(InputError, match=rf"league\.toml: .*{message}"):
        Draft(random_sheet(4), procedure=tmp_path / "league.toml")


def test_the_largest_sheet_is_packed_without_loss_that_matters():
    sheet = random_sheet(10, scenarios=5, tables=True, spreads=True)
    table = wargym.make_table("pairing", {"procedure": "maps", "players": 10, "objective": "win"})
    deal(table, [sheet])
    kept = sheet_of(table.position.match)
    for part in ("best", "worst", "score", "spread"):
        assert getattr(kept, part) == pytest.approx(getattr(sheet, part), abs=2e-7)
    while not table.over:
        table.play([*table.offers().values()][-1])
    made = table.position.battles.made
    cells = made["scenario"], made["ours"], made["theirs"]
    scores = np.stack([sheet.best, sheet.worst, sheet.score, sheet.score])[made["place"], *cells]
    assert table.position.draft.expected == exactly(scores.sum())
    assert table.position.draft.variance == pytest.approx((sheet.spread[cells] ** 2).sum(), abs=3e-6)
    assert GAME.state.dtype.itemsize < 11_000


def test_a_packed_sheet_is_drawn_and_misjudged_cell_by_cell():
    batch = wargym.make_batch("pairing", 1, config={"procedure": "maps", "players": 10, "noise": 2})
    truth, seen = (sheet_of(states.match[0]).score for states in (batch.state, believed_states(batch)))
    assert (truth == truth.round()).all() and 3 < truth.std() < 4.2
    assert seen == exactly(truth + (batch.state.estimates[0, 0] - truth[0]))


@pytest.mark.parametrize(("steps", "hand", "step"), [(3, 4, Step.THROW), (30, 4, Step.CHOOSE)])
def test_random_steps_start_episodes_all_over_the_draft_and_leave_the_last_choice(steps, hand, step):
    config = {"procedure": "wtc", "players": 6, "random_steps": steps}
    drafts = wargym.make_batch("pairing", 300, config=config).state.draft
    assert (drafts.step == step).all() and (np.bitwise_count(drafts.hands) == hand).all()
    assert [len(set(hands)) for hands in drafts.hands.T] == [15, 15]  # the ways to keep four of six
