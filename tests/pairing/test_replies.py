"""Best replies, exploitability and the bots."""

import pickle

import numpy as np
import pytest
from scipy.stats import ttest_1samp

import wargym
from tests.pairing.reference import Recursion, against_random, random_sheet
from wargym.agents.pairing import Draft, Sheet, exploit, exploitability
from wargym.envs.core.agent import draw_actions
from wargym.envs.core.errors import InputError
from wargym.envs.pairing.files.procedures import shipped_procedures
from wargym.envs.pairing.game import GAME
from wargym.envs.pairing.referee import deal


def agent(name):
    return wargym.load_agent("pairing", name)


class OnlyActs:
    def __init__(self, inner):
        self.act = inner.act


class Uniform:
    def __init__(self, weight=1.0):
        self.weight = weight

    def act(self, batch, where=None):
        return draw_actions(batch.action_mask, 0, batch, np.arange(len(batch)))

    def probabilities(self, batch, where=None):
        return np.full(batch.action_mask.shape, self.weight)


@pytest.mark.parametrize(
    ("players", "rules"),
    [
        (6, {"procedure": "wtc"}),
        (4, {"procedure": "crossed", "objective": "standing", "bands": (35, 41, 46)}),
        (5, {"procedure": "wtc", "objective": "win"}),
        (5, {"procedure": "warmachine", "team_b": "them"}),
    ],
)
def test_exact_cannot_be_exploited(players, rules):
    assert exploitability(agent("exact"), random_sheet(players, tables=True, spreads=True), **rules) < 1e-6


@pytest.mark.parametrize("advantage", [0, -2, 2])
def test_the_best_reply_to_exact_gains_nothing_under_inter_region(advantage):
    draft = Draft(random_sheet(6, scenarios=6), advantage=advantage).play("Collapse", "Rout Them")
    draft = draft.play() if advantage else draft
    draft = draft.play("Us 1", "Them 2").play(("Us 2", "Us 3"), ("Them 3", "Them 4")).play("Them 3", "Us 2")
    assert draft.best_reply(agent("exact")).value == pytest.approx(draft.value, abs=1e-6)


def test_the_exploitability_of_random_play_agrees_with_a_plain_recursion():
    sheet = random_sheet(5, tables=True)
    expected = Draft(sheet, procedure="wtc").value - Recursion(sheet, solve=against_random).value()
    for drafter in (agent("random"), Uniform()):
        assert exploitability(drafter, sheet, procedure="wtc") == pytest.approx(expected)
    assert exploitability(OnlyActs(Uniform()), sheet, procedure="wtc") == pytest.approx(expected, rel=0.15)


def test_an_agent_that_only_acts_is_measured_exactly_if_it_uses_no_chance():
    sheet, greedy = random_sheet(6), agent("greedy")
    assert exploitability(OnlyActs(greedy), sheet, procedure="wtc") == exploitability(
        greedy, sheet, procedure="wtc"
    )


@pytest.mark.parametrize("weight", [0.0, -1.0, np.nan, np.inf])
def test_impossible_probabilities_are_refused(weight):
    with pytest.raises(InputError, match="probabilities"):
        exploitability(Uniform(weight), random_sheet(3), procedure="wtc")


def test_the_best_reply_earns_its_value_in_the_environment():
    sheet, scripted = random_sheet(6, tables=True), agent("scripted")
    draft, batch = (
        Draft(sheet, procedure="crossed"),
        wargym.make_batch("pairing", 1, config="crossed", autoreset=False),
    )
    deal(batch, [sheet])
    promised = draft.best_reply(scripted).value
    assert promised > draft.value
    while draft.step != "over":
        options = draft.best_reply(scripted).options
        ours = int(np.argmax([option.probability for option in options]))
        batch.step([ours])
        (theirs,) = scripted.act(batch)
        batch.step([theirs])
        draft = draft.play(options[ours].move, draft.options("them")[theirs].move)
    assert batch.state.draft.expected[0] == pytest.approx(promised)


def test_the_risk_of_a_reply_is_what_it_loses_when_punished():
    draft = Draft(random_sheet(4, seed=1), procedure="wtc")
    reply = draft.best_reply(agent("greedy"))

    def punished(position):
        if position.step == "over":
            return position.value
        plan = [option for option in position.best_reply(agent("greedy")).options if option.probability]
        return min(
            sum(option.probability * punished(position.play(option.move, enemy.move)) for option in plan)
            for enemy in position.options("them")
        )

    assert reply.risk == pytest.approx(draft.value - punished(draft))
    assert reply.risk > 0


@pytest.mark.parametrize("objective", ["points", "win"])
def test_an_opponent_with_its_own_sheet_keeps_its_own_running_total(objective):
    sheet, other = (random_sheet(5, seed, tables=True, spreads=True) for seed in (1, 2))
    ours, theirs = (
        Draft(each, procedure="wtc", objective=objective).play("Us 1", "Them 1") for each in (sheet, other)
    )

    def best(ours, theirs):
        if ours.step == "over":
            return ours.value
        played = [option for option in theirs.options("them") if option.probability]
        return max(
            sum(b.probability * best(ours.play(a.move, b.move), theirs.play(a.move, b.move)) for b in played)
            for a in ours.options()
        )

    assert ours.best_reply(other).value == pytest.approx(best(ours, theirs))


def test_an_opponents_sheet_is_matched_to_ours_by_its_names():
    sheet, other = random_sheet(4, 1), random_sheet(4, 2)
    draft = Draft(sheet, procedure="wtc")
    reordered = Sheet.of(other.score[:, ::-1], other.us[::-1], other.them).flipped()
    assert draft.best_reply(reordered).value == pytest.approx(draft.best_reply(other).value)
    assert draft.best_reply(sheet).value == pytest.approx(draft.value)


def test_a_reply_may_be_a_blacklist():
    draft = Draft(random_sheet(6, scenarios=6), advantage=1).play("Collapse", "Rout Them").play()
    draft = draft.play("Us 1", "Them 1").play(("Us 2", "Us 3"), ("Them 2", "Them 3")).play("Them 2", "Us 2")
    draft = draft.play(("Every Life Counts", "Treasure Hunt"), ("Powers of Chaos", "Protect the Weak"))
    reply = draft.best_reply(agent("random"))
    assert len(reply.options) == 1 + 4 * 4
    for option in reply.options:
        assert option.value == pytest.approx(draft.play(option.move).best_reply(agent("random")).value)
    assert reply.value == pytest.approx(max(option.value for option in reply.options))


def test_exact_drafts_a_different_sheet_in_each_game_for_its_value():
    sheets, exact = (
        [random_sheet(5, seed) for seed in (0, 1, 1, 2)],
        pickle.loads(pickle.dumps(agent("exact"))),
    )
    batch = wargym.make_batch("pairing", 4, config="warmachine", autoreset=False)
    deal(batch, sheets)
    while batch.playing().any():
        batch.step(exact.act(batch))
    assert batch.state.draft.expected.tolist() == [
        Draft(sheet, procedure="warmachine").value for sheet in sheets
    ]


@pytest.mark.parametrize(("better", "worse"), [("greedy", "random"), ("scripted", "greedy")])
def test_the_bots_form_a_ladder(better, worse):
    assert wargym.evaluate("pairing", better, worse, 1000).summary()["low"] > 0.55


def test_the_report_is_on_the_seeds_sheet_and_gives_up_on_a_slow_agent(monkeypatch):
    config = GAME.load_config("crossed")
    assert exploit.report(agent("exact"), config, 0) < 1e-6 < exploit.report(agent("greedy"), config, 0)
    monkeypatch.setattr(exploit, "SAMPLED_REPORT_SECONDS", -1)
    assert exploit.report(OnlyActs(Uniform()), config, 0) is None


@pytest.mark.slow
@pytest.mark.parametrize("name", ["mixed", "policy"])
def test_a_captain_who_mixes_gives_away_under_half_as_much_as_the_script(name):
    sheets = [Sheet.of(np.random.default_rng(seed).integers(4, 17, (6, 6))) for seed in range(6)]
    own, script = (
        sum(exploitability(agent(each), sheet, procedure="crossed") for sheet in sheets)
        for each in (name, "scripted")
    )
    assert 0 < own < script / 2


@pytest.mark.parametrize("advantage", [3, -3])
def test_an_agents_moves_in_a_draft_are_those_that_it_makes_in_the_environment(advantage):
    sheet, greedy = random_sheet(6, scenarios=6), agent("greedy")
    table = wargym.make_table("pairing")
    deal(table, [sheet], advantage)
    draft = Draft(sheet, advantage=advantage)
    drawn = [draft.scenarios[number] for number in table.position.draft.scenarios[:2]]
    draft = draft.play(*drawn)
    while draft.step != "draw":
        draft = draft.play(draft.move_of(greedy, "us"), draft.move_of(greedy, "them"))
    while not table.position.battles.count:
        table.play(table.offers()[greedy.act(table)[0]])
    assert draft.advantage * np.sign(advantage) == table.position.draft.advantage < 3
    assert [(b.us, b.them) for b in draft.battles] == [
        (sheet.us[b.ours], sheet.them[b.theirs]) for b in table.position.battles.made[:2]
    ]


def test_an_evaluation_counts_the_drafts_that_end_ahead_and_takes_its_interval_from_their_chances():
    match = wargym.evaluate("pairing", "scripted", "greedy", 400)
    summary, chances = match.summary(), match.scores
    counts = [np.sum(np.sign(chances - 0.5) == sign) for sign in (1, 0, -1)]
    assert [summary["wins"], summary["draws"], summary["losses"]] == counts
    assert counts[0] > counts[2] > 0
    assert (summary["low"], summary["high"]) == pytest.approx(ttest_1samp(chances, 0).confidence_interval())


@pytest.mark.parametrize("procedure", shipped_procedures())
@pytest.mark.parametrize(("better", "worse"), [("normal", "easy"), ("hard", "normal")])
def test_the_levels_rise_under_every_shipped_procedure(procedure, better, worse):
    assert wargym.evaluate("pairing", better, worse, 256, config=procedure).summary()["low"] > 0.55
