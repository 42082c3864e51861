from itertools import combinations
from statistics import NormalDist

import numpy as np
import pytest

from tests.pairing import reference
from tests.pairing.reference import Recursion, random_sheet
from wargym.agents.pairing import Draft, Sheet, induction
from wargym.agents.pairing.nodes import opening
from wargym.agents.pairing.solver import StepSolver
from wargym.envs.core.errors import InputError
from wargym.envs.core.table import Table
from wargym.envs.pairing.codes import SCENARIOS, Order, Step
from wargym.envs.pairing.config import Rules, build_match, sheet_of
from wargym.envs.pairing.game import GAME
from wargym.evaluation.bench.pairing import scipy_value


def exactly(value):
    return pytest.approx(value, abs=1e-7)


def last_round(sheet, **rules):
    """Armies 0 to 3 are left, on the scenarios 2, 3, 4 and 5."""
    draft = Draft(sheet, **rules).play(*SCENARIOS[:2])
    draft = draft.play() if draft.step == "blacklist" else draft
    draft = draft.play("Us 6", "Them 6").play(("Us 4", "Us 5"), ("Them 4", "Them 5")).play("Them 5", "Us 5")
    return draft.play(SCENARIOS[2::2], SCENARIOS[3::2])


@pytest.mark.parametrize(
    ("players", "rules", "objective"),
    [
        (3, {"procedure": "wtc"}, reference.points),
        (4, {"procedure": "wtc"}, reference.points),
        (5, {"procedure": "wtc"}, reference.points),
        (4, {"procedure": "crossed"}, reference.points),
        (3, {"procedure": "wtc", "objective": "win"}, reference.win(32, 29)),
        (4, {"procedure": "crossed", "objective": "win", "win_total": 45}, reference.win(45, 36)),
        (
            4,
            {"procedure": "wtc", "objective": "standing", "bands": (36, 41, 47)},
            reference.standing((36, 41, 47), 80),
        ),
    ],
)
def test_values_agree_with_a_plain_recursion(players, rules, objective):
    sheet = random_sheet(players, tables=True, spreads=True)
    assert Draft(sheet, **rules).value == exactly(Recursion(sheet, rules["procedure"], objective).value())


def test_the_win_chance_over_two_rounds_agrees_with_a_plain_recursion():
    sheet = Sheet.of(np.random.default_rng(0).choice([6, 10, 14], (5, 5)))
    expected = Recursion(sheet, "wtc", reference.win(53, 48)).value()
    assert Draft(sheet, procedure="wtc", objective="win").value == exactly(expected)


def test_the_benchmarks_recursion_solves_the_same_game():
    sheet = random_sheet(4)
    assert scipy_value(sheet.score[0]) == exactly(Recursion(sheet).value())


@pytest.mark.parametrize(
    ("advantage", "objective", "payoff"),
    [
        (-1, "majority", None),
        (1, "points", reference.points),
        (-2, "win", reference.win(61, 60)),
        (4, "points", reference.points),
    ],
)
def test_the_last_blacklist_is_the_best_of_all_sets_of_bans(advantage, objective, payoff):
    sheet = random_sheet(6, seed=3, scenarios=6, tables=True, spreads=True)
    plain = Recursion(sheet, "crossed", payoff) if payoff else reference.MajorityRecursion(sheet, "crossed")
    hand = frozenset(range(4))
    total = plain.add((0, 0), ("best", 0, 5, 4), ("worst", 1, 4, 5))
    expected = plain.last_blacklist(hand, hand, total, (2, 3, 4, 5), advantage, 0.25)
    assert last_round(sheet, advantage=advantage, objective=objective, reroll_worth=0.25).value == exactly(
        expected
    )


@pytest.mark.parametrize("advantage", [2, -5, 12])
def test_the_first_blacklist_is_the_best_of_those_found_ban_by_ban(advantage):
    draft = Draft(random_sheet(6, scenarios=6), advantage=advantage, reroll_worth=0.1).play(*SCENARIOS[:2])
    best = max(draft.options("us" if advantage > 0 else "them"), key=lambda option: option.probability)
    after = draft.play(best.move) if advantage > 0 else draft.play(them=best.move)
    assert best.value == exactly(draft.value) == after.value


@pytest.mark.parametrize(
    ("players", "rules"),
    [
        (6, {"procedure": "crossed", "objective": "standing"}),
        (7, {"procedure": "wtc"}),
        (5, {"procedure": "wtc", "objective": "win"}),
        (6, {"procedure": "maps", "objective": "majority"}),
        (6, {"procedure": "maps", "objective": "win"}),
    ],
)
def test_whole_rounds_give_the_values_of_the_rules_played_step_by_step(players, rules):
    grids = len(Rules(**rules).plan.scenario_names(players)) or 1
    sheet = random_sheet(players, scenarios=grids, tables=True, spreads=True)
    matches = build_match(sheet, Rules(**rules))
    assert Draft(sheet, **rules).value == exactly(StepSolver(matches).values(opening(matches))[0])


def test_one_grid_for_all_scenarios_makes_inter_region_the_crossed_procedure():
    sheet = random_sheet(6, tables=True)
    assert Draft(sheet).value == exactly(Draft(sheet, procedure="crossed").value)


def test_the_other_teams_value_is_the_rest_of_the_points():
    sheet = random_sheet(8, tables=True)
    assert Draft(sheet, procedure="wtc").value + Draft(sheet.flipped(), procedure="wtc").value == exactly(160)


def test_on_an_even_sheet_every_option_and_matchup_is_as_good_as_another():
    draft = Draft(Sheet.of(np.full((5, 5), 10)), procedure="wtc", objective="win", spread=0)
    assert draft.value == 0.5
    assert list(draft.strategy.values()) == exactly([1 / 5] * 5)
    assert draft.matchups() == exactly(np.full((5, 5), 1 / 5))


def test_armies_with_equal_estimates_get_equal_weight():
    for seed in range(5):
        draft = Draft(Sheet.of(random_sheet(6, seed).score[0, [0, 0, 1, 1, 2, 2]] / 3), procedure="wtc")
        weights = list(draft.strategy.values())
        assert weights[::2] == exactly(weights[1::2])


def test_each_option_has_its_value_against_best_play_and_its_worst_case():
    sheet = random_sheet(4, seed=2)
    plain, hand, draft = Recursion(sheet), frozenset(range(4)), Draft(sheet, procedure="wtc")
    plans = [(army, tuple(combinations(hand - {army}, 2))) for army in hand]
    payoffs = np.array([[plain.clicks(hand, hand, (0, 0), (0,) * 4, a, b) for b in plans] for a in plans])
    ours, theirs = (
        np.array([(o.probability, o.value, o.worst) for o in draft.options(side)]).T
        for side in ("us", "them")
    )
    assert ours[1:] == exactly(np.array([payoffs @ theirs[0], payoffs.min(axis=1)]))
    assert theirs[1:] == exactly(np.array([ours[0] @ payoffs, payoffs.max(axis=0)]))
    assert ours[1].max() == exactly(draft.value) == theirs[1].min()


@pytest.mark.parametrize(("players", "procedure"), [(7, "wtc"), (6, "inter-region"), (5, "warmachine")])
def test_the_chances_of_the_matchups_add_up_to_the_value(players, procedure):
    sheet = random_sheet(players)
    draft = Draft(sheet, procedure=procedure)
    chances = draft.matchups()
    assert [*chances.sum(axis=0), *chances.sum(axis=1)] == exactly([1] * 2 * players)
    assert (chances * sheet.score[0]).sum() == exactly(draft.value)


@pytest.mark.parametrize("config", [{"advantage": 4}, {"advantage": -9}, "wtc", "maps", "warmachine"])
def test_the_solver_and_the_environment_play_the_same_draft(config):
    random = np.random.default_rng(0)
    for number in range(4):
        table = Table(GAME, config, number=number)
        state, rules = table.position, table.config
        sheet = sheet_of(state.match)
        draft, names = (
            Draft(sheet, procedure=rules.procedure, advantage=rules.advantage),
            (sheet.us, sheet.them),
        )
        while not table.over:
            if draft.step == "draw":
                drawn = [
                    SCENARIOS[scenario] for scenario in state.draft.scenarios[: 4 if draft.battles else 2]
                ]
                draft = draft.play(drawn[::2], drawn[1::2])
            step, moves = int(state.draft.step), [None, None]
            while not table.over and state.draft.step == step:
                side, command = int(state.to_move), table.offers()[random.integers(len(table.offers()))]
                if command.kind == Order.BAR:
                    moves[side] = [
                        *(moves[side] or ()),
                        (names[1 - side][command.actor], SCENARIOS[command.option]),
                    ]
                elif command.kind != Order.PASS:
                    owner = 1 - side if step == Step.CHOOSE else side
                    moves[side] = [
                        names[owner][army] for army in (command.actor, command.target) if army >= 0
                    ]
                table.play(command)
            draft = draft.play(*moves)
        assert draft.step == "over"
        assert draft.value == exactly(state.draft.expected)
        assert draft.matchups().sum() == len(draft.battles) == sheet.players


def test_an_interrupted_solve_can_be_asked_again():
    sheet, shares = random_sheet(8), []

    def interrupt_once(share):
        shares.append(share)
        if len(shares) == 2:
            raise KeyboardInterrupt

    draft = Draft(sheet, procedure="wtc", progress=interrupt_once)
    with pytest.raises(KeyboardInterrupt):
        _ = draft.value
    assert draft.value == Draft(sheet, procedure="wtc").value
    assert shares[2:] == sorted(shares[2:])
    assert shares[-1] == exactly(1)


def test_a_solver_that_runs_out_of_room_finds_the_same_value(monkeypatch):
    expected = Draft(random_sheet(8), procedure="wtc").value
    monkeypatch.setattr(induction, "_MOST_ROUND_STARTS", 10)
    assert Draft(random_sheet(8), procedure="wtc").value == exactly(expected)


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        ({"us": [("Them 1", "Rout Them")]}, "not drawn"),
        ({"us": [("Them 6", "Collapse")]}, "not legal"),
        ({"us": [("Them 1", "Collapse"), ("Them 2", "Collapse")]}, "no advantage point is left"),
        ({"us": ("Them 1", "Collapse")}, r"a list of \(army, scenario\)"),
        ({"them": []}, "no move to make"),
    ],
)
def test_a_bad_blacklist_is_explained(moves, message):
    with pytest.raises(InputError, match=message):
        last_round(random_sheet(6), advantage=1).play(**moves)


def test_a_bad_move_is_explained():
    draft = last_round(random_sheet(6))
    with pytest.raises(InputError, match="Choices: Us 1, Us 2, Us 3, Us 4"):
        draft.play("Us 6", "Them 1")
    with pytest.raises(InputError, match="did you mean 'Them 1'"):
        draft.play("Us 1", "them 1")
    with pytest.raises(InputError, match="them: the step 'throw' takes one army name"):
        draft.play("Us 1")
    with pytest.raises(InputError, match="only once"):
        Draft(random_sheet(6)).play("Collapse", "Collapse")
    with pytest.raises(InputError, match="grid for each scenario"):
        Draft(random_sheet(6, scenarios=6), procedure="wtc")


def test_the_win_chance_under_points_is_that_of_the_drafts_total():
    sheet = Sheet.of(np.full((4, 4), 12.0))
    total = NormalDist(48, 8)  # four battles with a spread of 4; 43 wins and 37 loses
    expected = (1 - total.cdf(42.5) + 1 - total.cdf(37.5)) / 2
    for rules in (
        {"objective": "points"},
        {"objective": "win"},
        {"objective": "standing", "bands": (38, 45)},
    ):
        assert Draft(sheet, procedure="wtc", **rules).win_chance == pytest.approx(expected)
