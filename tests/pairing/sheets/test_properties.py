import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.pairing.sheets.saving import as_csv, as_xlsx, assert_is, grid, question, read
from wargym.envs.core.errors import InputError
from wargym.envs.pairing.files import Upload

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)

NAMES = [
    "Anna",
    "Jean-Luc",
    "T'au",
    "Zoë",
    "Space Wolves",
    "4 RK",
    "AM/BA",
    "Smith, J.",
    'The "Duke"',
    "李",
    "Orks (2)",
    "DG",
    "Player 7",
]
SPELLINGS = [
    {str(score): score for score in range(8, 21)},
    {f"{score},5": score + 0.5 for score in range(8, 20)},
    {"--": 2, "=": 10, "+": 14, "++": 18},
    {"GW": 18, "W": 14, "D+": 11, "D": 10, "L": 6},
    {f"{score}±3": score for score in range(8, 21)},
]


@st.composite
def sheets(draw):
    """A sheet's rows as a captain might dress them, what they mean, and where the first score is."""
    players, spelling = draw(st.integers(3, 10)), draw(st.sampled_from(SPELLINGS))
    us, them = (draw(st.permutations(NAMES))[:players] for _ in range(2))
    marks = np.random.default_rng(draw(st.integers(0, 999))).choice(list(spelling), (players, players))
    scores = np.vectorize(spelling.get, otypes=[float])(marks)
    rows = grid(marks, us, them, draw(st.sampled_from(["", "Us \\ Them", "Lions"])))
    if draw(st.booleans()):
        rows = [
            [*row, total] for row, total in zip(rows, ["Total", *scores.sum(axis=1).tolist()], strict=True)
        ]
    if draw(st.booleans()):
        rows.append(["Average", *scores.mean(axis=0).round(1).tolist()])
    above = draw(st.sampled_from([[], [[]], [["Estimates, round 2"], []], [["Team", "Lions"], ["Round", 2]]]))
    below = draw(
        st.sampled_from([[], [["Check the terrain first"]], [[], ["Legend"], ["++", 18], ["--", 2]]])
    )
    margin = [""] * draw(st.integers(0, 2))
    rows = [margin + row for row in above + rows + below]
    return rows, (scores, us, them), (len(above) + 1, len(margin) + 1)


@pytest.mark.slow
@seeded
@given(sheets(), st.sampled_from([",", ";", "\t", "|", "xlsx"]), st.sampled_from(["utf-8", "utf-16"]))
def test_dress_does_not_change_a_sheet(sheet, separator, encoding):
    rows, meaning, _ = sheet
    assert_is(
        read(as_xlsx({"A": rows}) if separator == "xlsx" else as_csv(rows, separator, encoding)), *meaning
    )


@pytest.mark.slow
@seeded
@given(sheets(), st.integers(0, 99), st.sampled_from(["", "oops"]))
def test_one_spoilt_cell_is_the_one_named(sheet, which, text):
    rows, (scores, _, _), (top, left) = sheet
    row, column = divmod(which % scores.size, len(scores))
    rows[top + row][left + column] = text
    assert question(rows).cell == f"{'ABCDEFGHIJKLMNOP'[left + column]}{top + row + 1}"


JUNK = [
    "",
    "",
    "12",
    "7",
    "0",
    "1",
    "2",
    "3",
    "+",
    "-",
    "G",
    "9-11",
    "13/7",
    "5%",
    "1e99",
    "Total",
    "Max",
    "best",
    "us",
    "them",
    "score",
    "Collapse",
    "Ann",
    "Bob",
    "a\nb",
    '"',
    "?",
]


@pytest.mark.slow
@settings(seeded, max_examples=400)
@given(st.lists(st.lists(st.sampled_from(JUNK), max_size=7), max_size=12) | st.text(max_size=80))
def test_anything_is_read_or_refused_in_words(content):
    with contextlib.suppress(InputError):
        sheet = read(
            Upload("a", content.encode(errors="replace")) if isinstance(content, str) else content
        ).sheet
        assert 3 <= sheet.players <= 10


def test_a_legend_under_its_own_title_is_no_part_of_a_grid_with_a_blank():
    rows = [["", "Anna", "Jo", "Tau", "Total"], ["Anna", "", "+", "+", 46], ["Jo", "=", "=", "--", 22]]
    rows += [["Tau", "--", "--", "--", 6], [], ["Legend"], ["++", 18], ["--", 2]]
    assert question(rows).cell == "B2"
