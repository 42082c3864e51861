import json

import numpy as np
import pytest

from tests.pairing.sheets.saving import (
    SCORES,
    THEM,
    US,
    as_csv,
    as_xlsx,
    assert_is,
    changed,
    grid,
    question,
    read,
)
from wargym.envs.core.errors import InputError
from wargym.envs.pairing.codes import SCENARIOS

LINES = SCORES.tolist()
WORST = SCORES - np.arange(16).reshape(4, 4) % 4
SIX = np.arange(216).reshape(6, 6, 6) * 7 % 19
OUR_SIX, THEIR_SIX = [*US, "Eli", "Fay"], [*THEM, "Ogres", "Skaven"]
LIST = ["us", "them", "score"]
BATTLES = [[ours, theirs, LINES[i][j]] for i, ours in enumerate(US) for j, theirs in enumerate(THEM)]


def beside(rows, *columns):
    return [[*row, *more] for row, *more in zip(rows, *columns, strict=True)]


def with_totals(row_label, column_label):
    wider = beside(grid(), [column_label, *SCORES.sum(axis=1).tolist()])
    return [*wider, [row_label, *SCORES.mean(axis=0).round(1).tolist()]]


HEADER, *BODY = grid(corner="Lions")
COLUMNS = [[name, *column] for name, column in zip(THEM, SCORES.T, strict=True)]
MISSIONS = ["", "Mission 1", "Mission 2", "Mission 3", "Mission 4"]
SAME_SHEET = {
    "titles": [["Round 3"], ["Table", 4, "Pairing", 2], [], *grid()],
    "offset": [[], [], *(["", "", *row] for row in grid(corner="Us \\ Them"))],
    "totals": with_totals("Team average", "Total"),
    "unnamed totals": with_totals("", ""),
    "totals in Dutch": with_totals("Gemiddelde", "Totaal"),
    "weakly named": beside(grid(), ["Max", *SCORES.max(axis=1)]),
    "notes": [*beside(grid(), ["Advice", *["watch the flank"] * 4]), ["Ask Dev"]],
    "legend below": [*grid(), [], ["Key", 0, 5, 15, 20], ["", "bad", "poor", "good", "great"]],
    "wide legend": [*grid(), [], ["", "--", "-", 0, "+", "++"], ["", 2, 6, 10, 14, 18]],
    "tall legend": [*grid(), [], ["++", 18], ["+", 14], [0, 10], ["-", 6], ["--", 2]],
    "legend beside": beside(grid(), [""] * 5, ["", "++", "+", "-", "--"], ["", 18, 14, 6, 2]),
    "missions around": [MISSIONS, HEADER, ["", "Hold", "Purge", "Raid", "Siege"], *BODY],
    "units": [HEADER, ["", *"----"], *BODY],
    "list sizes": [HEADER, ["Size", 2000, 1995, 2000, 1990], *BODY],
    "numbered": [[at or "#", *row] for at, row in enumerate(grid(corner="Player"))],
    "armies beside names": beside([["Name"], *([n] for n in US)], ["Army", *["Orcs", "Elves"] * 2], *COLUMNS),
    "names on the right": beside([THEM, *LINES], ["", *US]),
    "double spaced": [line for row in grid() for line in (row, [])],
    "lost corner": [THEM, *BODY],
    "two rows of names": [US, THEM, *LINES],
    "two labelled rosters": [["Us", *US], ["Them", *THEM], *LINES],
    "names with their own separator": as_csv([["|".join(US)], ["|".join(THEM)], *LINES], "\t"),
    "list": [["Joueur", "Adversaire", "Estimation"], *BATTLES],
    "list backwards": [["Notes"], ["Score", "Opponent", "Our army"], *(line[::-1] for line in BATTLES)],
    "list without a header": BATTLES,
    "list with a total": [LIST, *BATTLES, ["Total", "", 169]],
    "list with merged names": [LIST, *([u * (t == THEM[0]), t, s] for u, t, s in BATTLES)],
}


@pytest.mark.parametrize("layout", SAME_SHEET)
def test_layout(layout):
    assert_is(read(SAME_SHEET[layout]))


def test_what_is_left_out_is_said():
    assert read(SAME_SHEET["totals"]).notes == ("Left out: row 6 (Team average), column F (Total).",)


@pytest.mark.parametrize("names", [list("ABCD"), ["1", "2", "3", "4"], ["Ann", "Bob", "Total War", "Max"]])
@pytest.mark.parametrize("scores", [SCORES, np.full((4, 4), 10)])
def test_names_that_look_like_scores_or_totals(names, scores):
    if names[-1] == "Max" and scores is not SCORES:
        assert_is(read(grid(scores, names)), scores, names)
    else:
        assert_is(read(grid(scores, names, names)), scores, names, names)


def test_a_bare_grid_is_given_names():
    assert_is(read(LINES), us=[f"Us {n}" for n in range(1, 5)], them=[f"Them {n}" for n in range(1, 5)])


def test_transposed():
    assert_is(read(grid(SCORES.T, THEM, US), transpose=True))


def side_by_side(best, worst):
    return np.stack([best, worst], axis=2).reshape(4, 8).tolist()


MERGED = [text for name in THEM for text in (name, "")]
BEST_AND_WORST = {
    "merged headers": grid(side_by_side(SCORES, WORST), them=MERGED),
    "titled halves": [["", *MERGED], *grid(side_by_side(WORST, SCORES), them=["Attacking", "Defending"] * 4)],
    "one header": grid(
        side_by_side(SCORES, WORST), them=[f"{n} ({end})" for n in THEM for end in ("best", "worst")]
    ),
    "two blocks": [["Best table"], *grid(), [], ["Worst table"], *grid(WORST)],
    "blocks in a row": [
        [*a, "", *b] for a, b in zip(grid(corner="Best"), grid(WORST, corner="Worst"), strict=True)
    ],
    "two tabs": as_xlsx({"Worst": grid(WORST), "Best": grid()}),
    "list": [
        ["us", "them", "best", "worst"],
        *([*line, int(low)] for line, low in zip(BATTLES, WORST.flat, strict=True)),
    ],
    "importance": [*grid((SCORES + WORST) / 2), [], *grid((SCORES - WORST) / 2)],
}


@pytest.mark.parametrize("layout", BEST_AND_WORST)
def test_best_and_worst(layout):
    reading = read(BEST_AND_WORST[layout])
    assert_is(reading, (SCORES + WORST) / 2)
    np.testing.assert_equal((reading.sheet.best[0], reading.sheet.worst[0]), (SCORES, WORST))


def test_a_worst_file_is_matched_by_name():
    shuffled = as_csv(grid(WORST[::-1, ::-1], US[::-1], THEM[::-1]))
    np.testing.assert_equal(read(grid(), worst=shuffled).sheet.worst[0], WORST)


def test_a_worst_above_its_best_is_asked_about():
    worst = as_csv(changed(0, 1, 19, WORST))
    assert question(grid(), worst=worst).cell == "worst!C2"
    assert read(grid(), worst=worst, cells={"worst!C2": 3}).sheet.worst[0, 0, 1] == 3


def test_importance_stays_within_the_scale():
    sheet = read(grid(), importance=as_csv(grid(np.full((4, 4), 5)))).sheet
    np.testing.assert_equal((sheet.best[0, 2], sheet.worst[0, 2]), ([9, 18, 15, 20], [0, 8, 5, 12]))


def test_the_defender_picks_among_a_players_three_layouts():
    rows = [["Joueur", "Layout", *(f"{name}\nÀ renseigner" for name in THEM)]]
    for name, line in zip(US, SCORES, strict=True):
        rows += [
            [f"{name}\nElves", f"Layout {letter}", *(line + gain)]
            for letter, gain in zip("ABC", (0, 3, -1), strict=True)
        ]
    reading = read(as_csv(rows, "\t"), "wtc")
    assert_is(reading, SCORES + 1, [f"{name} (Elves)" for name in US])
    np.testing.assert_equal(reading.sheet.best[0], SCORES + 3)


def six(scenario, corner=""):
    return grid(SIX[scenario], OUR_SIX, THEIR_SIX, corner)


FRENCH = [
    "Chaque vie compte",
    "Déroutez-les",
    "Protégez les faibles",
    "Les pouvoirs du chaos",
    "Effondrement",
    "La chasse aux trésors",
]
BY_SCENARIO = {
    "titled blocks": [row for at in (5, 0, 3, 1, 4, 2) for row in ([SCENARIOS[at]], *six(at), [])],
    "corners in French": [row for at in range(6) for row in six(at, FRENCH[at])],
    "one header": [six(0)[0], *(row for at in range(6) for row in ([SCENARIOS[at]], *six(at)[1:]))],
    "bare blocks": [
        OUR_SIX,
        THEIR_SIX,
        *(row for at in range(6) for row in ([SCENARIOS[at]], *SIX[at].tolist())),
    ],
    "a scenario column": [
        ["Scenario", *six(0)[0]],
        *([SCENARIOS[at], *row] for at in range(6) for row in six(at)[1:]),
    ],
    "tabs": as_xlsx(
        {"Dashboard": [["Wins", 3, 2], ["Losses", 1, 4]], **{SCENARIOS[at]: six(at) for at in range(6)}}
    ),
    "list": [
        ["us", "them", "scenario", "score"],
        *([OUR_SIX[i], THEIR_SIX[j], SCENARIOS[s], SIX[s, i, j]] for i, j, s in np.ndindex(6, 6, 6)),
    ],
}


@pytest.mark.parametrize("layout", BY_SCENARIO)
def test_six_scenarios(layout):
    reading = read(BY_SCENARIO[layout], "inter-region")
    assert_is(reading, SIX, OUR_SIX, THEIR_SIX)
    assert reading.sheet.scenarios == SCENARIOS


def test_a_draft_without_scenarios_asks_which_to_use():
    rows = BY_SCENARIO["titled blocks"]
    assert "--procedure inter-region" in str(question(rows, "wtc"))
    assert_is(read(rows, "wtc", scenario="collapse"), SIX[4], OUR_SIX, THEIR_SIX)
    assert_is(read(rows, "wtc", scenario="average"), SIX.mean(axis=0), OUR_SIX, THEIR_SIX)


def test_a_base_grid_with_exceptions():
    exceptions = [[""] * 6 for _ in range(6)]
    exceptions[2][3] = 20
    expected = np.stack([SIX[0]] * 6)
    expected[4, 2, 3] = 20
    rows = [*six(0, "Base"), [], *grid(exceptions, OUR_SIX, THEIR_SIX, "Collapse")]
    assert_is(read(rows), expected, OUR_SIX, THEIR_SIX)


def test_numbered_blocks_under_rosters_with_a_slip_in_one_name():
    blocks = [grid(SCORES % 5 + 1, corner=0), grid(WORST % 5 + 1, ["Ana", *US[1:]], corner=1)]
    reading = read([["Lions", *US], ["Bears", *THEM], *blocks[0], *blocks[1]], scenario="1", scale="1-5")
    assert_is(reading, WORST % 5 * 4 + 2)
    assert "'Ana' in A9 is taken for 'Anna'" in reading.notes[0]


def test_armies_by_scenario_with_no_opponents():
    plans = [
        {"name": name, "battleplanScores": dict(zip(["Dawn", "Dusk", "Storm"], line, strict=False))}
        for name, line in zip(US, LINES, strict=True)
    ]
    sheet = read(json.dumps({"teamName": "Lions", "players": plans}), scenario="dusk").sheet
    assert sheet.us == tuple(US)
    np.testing.assert_equal(sheet.score[0], np.repeat(SCORES[:, 1:2], 4, axis=1))


@pytest.mark.parametrize(
    ("rows", "problem", "cell", "answer"),
    [
        (grid(us=["Anna", "Björn", "anna", "Dev"]), "repeated-name", "A4", {"cells": {"A4": "Chloé"}}),
        (grid(them=["Orcs", "Elves", "Orcs", "Dwarfs"]), "repeated-name", "D1", {"cells": {"D1": "Undead"}}),
        (grid(them=["Orcs", "", "Undead", "Dwarfs"]), "missing-name", "C1", {"cells": {"C1": "Elves"}}),
        ([*grid(), ["Eli", 9, 8, 7, 6]], "unequal-teams", "A6", {"drop": ["eli"]}),
        (
            [[*row, "Fear" if not at else at * 3 % 5] for at, row in enumerate(grid())],
            "unequal-teams",
            "F1",
            {"range": "A1:E5"},
        ),
        ([LIST, *BATTLES, ["Dev", "Orcs", 3]], "repeated-name", "C18", {"cells": {"C18": 16}}),
        ([LIST, ["Anna", "Orks", 12], *BATTLES], "unequal-teams", "B2", {"drop": ["Orks"]}),
        ([LIST, *BATTLES[:-1]], "blank-cell", "", {"blank": 5}),
        (
            as_xlsx({"Lions": grid(), "Bears": grid(them=list("WXYZ"))}),
            "several-sheets",
            "Bears!B2",
            {"tab": "lions"},
        ),
        (
            [*grid(), [], *grid(them=["Ogres", "Skaven", "Empire", "Chaos"])],
            "several-sheets",
            "B8",
            {"range": "A1:E5"},
        ),
    ],
)
def test_a_question_names_its_cell_and_its_answer_settles_it(rows, problem, cell, answer):
    asked = question(rows)
    assert (asked.problem, asked.cell) == (problem, cell)
    assert_is(read(rows, **answer))


@pytest.mark.parametrize("line", range(4))
def test_an_unfilled_player_and_opponent_do_not_shrink_the_sheet(line):
    lines = [["" if line in (row, column) else LINES[row][column] for column in range(4)] for row in range(4)]
    assert question(grid(lines)).problem == "blank-cell"


@pytest.mark.parametrize(
    "spoilt", [[(1, 1), (1, 2)], [(0, 1), (1, 1)], [(0, 3), (1, 3), (3, 0), (3, 1), (3, 2)]]
)
def test_stray_words_do_not_cut_the_grid_up(spoilt):
    lines = [
        ["x" if (row, column) in spoilt else LINES[row][column] for column in range(4)] for row in range(4)
    ]
    assert question(grid(lines)).problem == "bad-cell"


def test_rosters_of_different_lengths_are_unequal_teams():
    assert question([["Eli", *US], THEM, *LINES]).problem == "unequal-teams"


def test_a_notation_of_ones_own_is_recognised_as_such():
    assert "yay=10,boo=10" in str(question(grid([["yay", "boo"] * 2] * 4)))


def test_an_unquoted_decimal_comma_is_not_taken_for_two_scores():
    text = as_csv(grid()).data.decode().replace("14,", "14,5,")
    assert question(text).cell.startswith("F")


def test_a_scenario_that_lacks_a_row_is_not_left_out():
    assert question([*six(0, "Dawn"), *six(1, "Dusk")[:-1]]).problem == "unequal-teams"


@pytest.mark.parametrize("players", [2, 11, 60])
def test_the_size_of_a_team_is_limited(players):
    names = [f"P{number}" for number in range(players)]
    assert question(grid(np.full((players, players), 12), names, names)).problem == "team-size"


@pytest.mark.parametrize(
    "options",
    [
        {"drop": ["Zed"]},
        {"tab": "x"},
        {"range": "B2"},
        {"scale": "stars"},
        {"blank": 21},
        {"scenario": "Dawn"},
        {"colour": 1},
    ],
)
def test_an_option_that_means_nothing_is_refused(options):
    with pytest.raises(InputError):
        read(grid(), **options)


MATRIX = {name: dict(zip(THEM, line, strict=True)) for name, line in zip(US, LINES, strict=True)}
ROSTER = [{"name": f"Q{at}", "army": army} for at, army in enumerate(THEM)]


@pytest.mark.parametrize(
    "export",
    [
        {"teamName": "Bears", "players": ROSTER, "matchupMatrix": MATRIX},
        {"data": {"opponents": [{"name": "Bears", "players": ROSTER, "matrix": MATRIX}]}},
        {"version": 2, "rows": grid()},
    ],
)
def test_a_matrix_is_found_inside_other_keys(export):
    assert_is(read(json.dumps(export)))


def test_two_matrices_in_one_export_are_asked_about():
    other = {name: dict.fromkeys(THEM, 12) for name in US}
    assert question(json.dumps({"Dawn": MATRIX, "Dusk": other}), "wtc").choices[:2] == ("Dawn", "Dusk")


def test_a_list_takes_the_plainest_title_and_says_what_it_left_out():
    rows = [["Army", "Player", "Opponent", "Last result", "Score"]]
    rows += [["Elves", ours, theirs, 3, score] for ours, theirs, score in BATTLES]
    assert_is(reading := read([*rows, ["Ask Dev"]]))
    assert reading.notes == ("Left out: row 18 (Ask Dev), column A (Army), column D (Last result).",)


def test_a_list_with_two_columns_of_scores_is_asked_about():
    rows = [
        ["us", "them", "Estimate", "Score"],
        *([ours, theirs, 20, score] for ours, theirs, score in BATTLES),
    ]
    assert (question(rows).problem, question(rows).choices) == ("ambiguous-column", ("Estimate", "Score"))
    assert_is(read(rows, drop=["estimate"]))


def test_a_player_may_be_called_like_a_summary():
    names = ["Anna", "The Count", "Chloé", "Dev"]
    assert_is(read(grid(us=names)), us=names)
