"""A workbook's cells are read as the spreadsheet shows them, and only its tabs in use count."""

import contextlib
import datetime
import io
import random

import pytest
import xlsxwriter
import xlwt

from tests.pairing.sheets.saving import (
    SCORES,
    as_ods,
    as_xls,
    as_xlsx,
    assert_is,
    changed,
    grid,
    question,
    read,
)
from tests.pairing.sheets.test_files import repacked
from wargym.envs.core.errors import InputError
from wargym.envs.pairing.files import Upload
from wargym.envs.pairing.tournament.event import read_event

ODS_CELL = b'office:value-type="float" office:value="12"'


def saved(kind, value=12, shown="General", far=None):
    """The usual grid with another first score. `far` adds a tab of that visibility with one far cell."""
    file, rows = io.BytesIO(), changed(0, 0, "")
    book = xlwt.Workbook() if kind == "xls" else xlsxwriter.Workbook(file, {"in_memory": True})
    add = book.add_sheet if kind == "xls" else book.add_worksheet
    tab = add("Round 1")
    for row, line in enumerate(rows):
        for column, text in enumerate(line):
            if text != "":
                tab.write(row, column, text)
    if value != "#REF!":
        tab.write(
            1,
            1,
            value,
            xlwt.easyxf(num_format_str=shown) if kind == "xls" else book.add_format({"num_format": shown}),
        )
    elif kind == "xls":
        tab.row(1).set_cell_error(1, value)
    else:
        tab.write_formula(1, 1, "=Z9", None, value)
    if far:
        (data := add("Data")).write(0, 0, 1)
        data.write(65535, 255, 1)
        data.visibility = data.hidden = int(far == "hidden")
    book.save(file) if kind == "xls" else book.close()
    return Upload(f"sheet.{kind}", file.getvalue())


def ods_with(old, new, **tabs):
    upload = repacked(as_ods({"A": grid(), **tabs}), lambda name, data: data.replace(old, new, 1))
    assert upload.data != repacked(as_ods({"A": grid(), **tabs}), lambda name, data: data).data
    return upload


@pytest.mark.parametrize("kind", ["xlsx", "xls"])
@pytest.mark.parametrize(("value", "shown"), [(0.6, "0%"), (0.6, "0.0 %"), (12, '0" pts, 5%"')])
def test_a_cell_shown_as_a_percentage_is_one(kind, value, shown):
    assert_is(read(saved(kind, value, shown)))


def test_a_percentage_and_an_error_in_an_ods_file():
    assert_is(read(ods_with(ODS_CELL, b'office:value-type="percentage" office:value="0.6"')))
    error = b'office:value-type="string" office:string-value="" calcext:value-type="error">'
    error += b"<text:p>#REF!</text:p></table:table-cell>"
    assert "'#REF!'" in str(question(ods_with(ODS_CELL + b"/>", error)))


@pytest.mark.parametrize("kind", ["xlsx", "xls"])
def test_an_error_is_named(kind):
    asked = question(saved(kind, "#REF!"))
    assert asked.cell == "B2" and "'#REF!', for Anna against Orcs, is a spreadsheet's error" in str(asked)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["xlsx", "xls"])
def test_a_tab_past_the_limits_counts_only_if_it_is_read(kind):
    assert_is(read(saved(kind, far="hidden")))
    assert_is(read(saved(kind, far="shown"), tab="round 1"))
    with pytest.raises(InputError, match="tab 'Data': reaches cell IV65536, past the limit"):
        read(saved(kind, far="shown"))


def test_a_large_tab_of_an_ods_file_can_be_passed_over():
    upload = ods_with(
        b'office:value="99"', b'office:value="99" table:number-columns-repeated="9999"', B=[[99]]
    )
    assert_is(read(upload, tab="A"))
    with pytest.raises(InputError, match="tab 'B': reaches"):
        read(upload)


@pytest.mark.parametrize("edge", [0, 3])
@pytest.mark.parametrize("spoil", [lambda at: datetime.date(2026, 10, 1 + at), lambda at: f"{at + 1}-Oct"])
def test_dates_along_an_edge_do_not_shrink_the_sheet(edge, spoil):
    lines = [[spoil(i + j) if edge in (i, j) else SCORES[i, j] for j in range(4)] for i in range(4)]
    assert "is a date" in str(question(as_xlsx({"A": grid(lines)})))


def test_words_along_the_last_edge_do_not_shrink_the_sheet():
    lines = [
        [["yay", "boo"][(i + j) % 2] if 3 in (i, j) else SCORES[i, j] for j in range(4)] for i in range(4)
    ]
    assert question(grid(lines)).problem == "bad-cell"


def test_a_tab_with_no_scores_is_named():
    assert read(as_xlsx({"A": grid(), "Notes": [["Bring dice"]]})).notes == (
        "Tabs with no scores were left out: Notes.",
    )


def damaged(data, luck):
    data = bytearray(data)
    for _ in range(luck.randint(1, 3)):
        at = luck.randrange(len(data) + 1)
        data[at : at + luck.choice([0, 1, 1, 9])] = luck.choice(
            [b"", b"9999999", b"-", b'"', b"<", b"\xff", b"\0", b"[", b"{", b",", b"\n"]
        )
    return bytes(data)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["xlsx", "ods", "xls", "json", "results"])
def test_a_damaged_file_is_read_or_refused_in_words(kind):
    luck, book = random.Random(kind), {"ods": as_ods, "xls": as_xls}.get(kind, as_xlsx)({"A": grid()})
    text = b'{"a": [{"name": "Q"}], "m": {"A": {"x": 11, "y": 2, "z": 13}, "B": {"x": 14}, "C": {"z": [1]}}}'
    for _ in range(100):
        if kind in ("xlsx", "ods"):
            file = repacked(book, lambda name, data: damaged(data, luck) if luck.random() < 0.2 else data)
        elif kind == "xls":
            at = luck.randrange(8, 2400)
            file = Upload("a", book.data[:at] + luck.randbytes(1) + book.data[at + 1 :])
        else:
            file = Upload(
                "a", damaged(text if kind == "json" else b"round,team,vs,score\n1,A,B,70-50\n1,C,,\n", luck)
            )
        with contextlib.suppress(InputError):
            assert len(read_event(file).teams if kind == "results" else read(file).sheet.us) <= 4
