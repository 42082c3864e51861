import datetime
import math

import numpy as np
import pytest

from tests.pairing.sheets.saving import SCORES, as_xlsx, assert_is, changed, grid, question, read


def cycle(items):
    return [[items[(4 * row + column) % len(items)] for column in range(4)] for row in range(4)]


@pytest.mark.parametrize(
    ("marks", "scores", "scale"),
    [
        ("-- - 0 + ++", (2, 6, 10, 14, 18), None),
        ("-- − = '+ ++", (2, 6, 10, 14, 18), None),
        ("+ 0 - 0.0 ++ 12", (14, 10, 6, 0, 18, 12), None),
        ("+", (14,), None),
        ("10", (10,), None),
        ("0 10 20 - G", (2, 10, 18, 10, 10), None),
        ("0 10 20", (0, 10, 20), None),
        ("0-4 9-11 16-20 10 0-20", (2, 10, 18, 10, 10), None),
        ("13-7 7-13 10-10 20–0", (13, 7, 10, 20), None),
        ("GW W D+ D D- L GL", (18, 14, 11, 10, 9, 6, 2), None),
        ("GG G A+ A A- R RR mirror", (18.5, 15, 12, 10, 8, 5, 1.5, 10), None),
        ("FACILE WIN p_WIN DRAW p_LOSE LOSE ALED GAMBLE", (17, 14, 12, 10, 8, 6, 3, 10), None),
        ("EASY WIN S_WIN S_LOOSE LOOSE HELP GAMBLE UNKNOWN", (16, 13.5, 11, 9, 6.5, 3, 10, 10), None),
        ("green Amber RED", (15, 10, 5), None),
        ("-2 -1 0 +1 2", (2, 6, 10, 14, 18), None),
        ("65% 50% 5%", (13, 10, 1), None),
        ("65 50 35 15", (13, 10, 7, 3), None),
        ("0.65 0.5 1", (13, 10, 20), None),
        ("12/20 8/20 10/20", (12, 8, 10), None),
        ("1 2 3 4 5", (2, 6, 10, 14, 18), "1-5"),
        ("0 1 3 5", (0, 4, 12, 20), "0-5"),
        ("0 1 2 3 4 5 6 7", (0, 3, 5, 7, 10, 13, 17, 20), "0-7"),
        ("0 3 5 10", (0, 6, 10, 20), "0-10"),
        ("0 3 5 10", (0, 3, 5, 10), "0-20"),
        ("-3 0 3", (0, 10, 20), "-3..3"),
        ("yay meh boo", (15, 10, 4), "yay=15, meh=10, boo=4"),
        ("-- = ++", (2, 10, 17), "++=17"),
    ],
)
def test_notation(marks, scores, scale):
    reading = read(grid(cycle(marks.split())), scale=scale)
    assert_is(reading, cycle(scores))
    assert reading.scale


@pytest.mark.parametrize(
    ("text", "score", "spread"),
    [
        ("12±4", 12, 4),
        ("12 +- 2,5", 12, 2.5),
        ("12 +/- 3", 12, 3),
        ("12 (4)", 12, 4),
        ("gamble", 10, 5),
        ("12 pts", 12, math.nan),
    ],
)
def test_a_cell_may_have_its_own_spread(text, score, spread):
    sheet = read(changed(1, 2, text)).sheet
    np.testing.assert_equal(
        (sheet.score[0, 1, 2], sheet.spread[0, 1, 2], sheet.spread[0, 0, 0]), (score, spread, math.nan)
    )


def test_a_spread_is_stretched_with_its_scale():
    assert read(grid(cycle(["5±1", "7"])), scale="0-10").sheet.spread[0, 0, 0] == 2


def test_an_upset_is_a_mixture():
    sheet = read(grid(cycle(["p_WIN!40_20", "DRAW"]))).sheet
    mean, square = 0.6 * 12 + 0.4 * 20, 0.6 * (12**2 + 3**2) + 0.4 * 20**2
    assert (sheet.score[0, 0, 0], sheet.spread[0, 0, 0]) == pytest.approx((mean, math.sqrt(square - mean**2)))


@pytest.mark.parametrize("marks", [["14/9", "12/12", "11"], ["W/D-", "12/12", "D+"]])
def test_best_and_worst_in_one_cell(marks):
    sheet = read(grid(cycle(marks))).sheet
    assert (sheet.best[0, 0, :3].tolist(), sheet.worst[0, 0, :3].tolist()) == ([14, 12, 11], [9, 12, 11])


@pytest.mark.parametrize(
    ("marks", "option", "choices"),
    [
        ("1 3 5 2", "scale", ("1-5", "0-5", "0-7", "0-10", "0-20")),
        ("0 7 3", "scale", ("0-7", "0-10", "0-20")),
        ("2 9 5", "scale", ("0-10", "0-20")),
        ("-3 1 2", "scale", ("-3..3", "-10..10")),
        ("12 - 15 8", "scale", ("symbols", "brackets", "-=10")),
        ("12 G 15 8", "scale", ("brackets", "colours", "G=10")),
        ("+ 0.0 -", "scale", ("symbols,0.0=10", "symbols,0.0=0")),
        ("12 15 0 + 7", "scale", ("symbols,0=10", "symbols,0=0")),
        ("9-11 7-13", "pairs", ("result", "range")),
        ("13/7 11/9", "pairs", ("result", "tables")),
    ],
)
def test_an_ambiguous_scale_is_asked_and_every_choice_settles_it(marks, option, choices):
    rows = grid(cycle(marks.split()))
    asked = question(rows)
    assert (asked.option, asked.choices) == (option, choices)
    assert f"--{option}" in str(asked)
    readings = {read(rows, **{option: choice}).sheet.worst.tobytes() for choice in choices}
    assert len(readings) > 1


@pytest.mark.parametrize("text", ["120", "-4", "1O", "inf", "12±40", "#DIV/0!", "WIN!140_20"])
def test_a_slip_is_named_and_can_be_typed_over(text):
    asked = question(changed(2, 1, text), scale="facile")
    assert (asked.problem, asked.cell) == ("bad-cell", "C4")
    assert "Chloé against Elves" in str(asked)
    assert_is(read(changed(2, 1, text), cells={"c4": "13"}))


def test_a_range_that_became_a_date_is_explained():
    assert "is a date" in str(question(as_xlsx({"A": changed(0, 0, datetime.date(2025, 9, 11))})))


@pytest.mark.parametrize("text", ["", "?", "SAIS-PÔ", "n/a"])
def test_a_blank_is_asked_about(text):
    asked = question(changed(3, 3, text))
    assert asked.as_dict() == {
        "message": str(asked),
        "problem": "blank-cell",
        "option": "blank",
        "cell": "E5",
        "choices": [],
    }
    reading = read(changed(3, 3, text), blank=5)
    assert_is(reading, SCORES)
    assert reading.notes == ("Blank cells (1) score 5.",)


def test_a_share_among_scores_is_pointed_out():
    assert read(changed(0, 0, 0.6)).notes == ("B2 is 0.6 out of 20. A percentage needs its %.",)
