import contextlib
import io
import json
import sys
import zipfile

import pytest

from tests.pairing.sheets.saving import (
    SCORES,
    THEM,
    US,
    as_csv,
    as_ods,
    as_xls,
    as_xlsx,
    assert_is,
    grid,
    read,
)
from wargym.envs.core.errors import InputError
from wargym.envs.pairing.files import Upload, interpret


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_any_separator_and_encoding(separator, encoding):
    assert_is(read(as_csv(grid(), separator, encoding)))


@pytest.mark.parametrize("separator", ",;\t ")
def test_decimal_commas(separator):
    halves = [[f"{score},5" for score in line] for line in SCORES]
    assert_is(read(as_csv(grid(halves, corner="us"), separator)), SCORES + 0.5)


@pytest.mark.parametrize("save", [as_xlsx, as_xls, as_ods])
def test_workbooks_whatever_their_extension(save):
    data = save({"Notes": [["Bring dice"]], "Round 1": [[], *(["", *row] for row in grid())]}).data
    assert_is(read(Upload("sheet.csv", data)))


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(as_xlsx({"A": grid()}).data)))
    assert_is(interpret("-"))


def test_a_table_from_a_chat():
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in grid()]
    assert_is(read("\n".join(["```", lines[0], "|---|:--:|---|---|---|", *lines[1:], "```"])))


def test_columns_aligned_with_spaces():
    them = ["Wood Elves", "High Elves", "Undead", "Dwarfs"]
    assert_is(read("\n".join("".join(f"{v:<12}" for v in row) for row in grid(them=them))), them=them)


def test_excels_separator_line():
    assert_is(read("sep=;\r\n" + as_csv(grid(), ";").data.decode()))


def test_json_by_name():
    table = {name: dict(zip(THEM, line, strict=True)) for name, line in zip(US, SCORES.tolist(), strict=True)}
    assert_is(read(json.dumps(table)))
    assert_is(read(f"```json\n{json.dumps(table)}\n```\n"))


def test_control_characters_never_reach_a_name():
    assert read(grid(us=["\x1b[31mAnna", *US[1:]])).sheet.us[0] == "[31mAnna"


def repacked(upload, change):
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(upload.data)) as old,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return Upload(upload.name, file.getvalue())


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Upload("a.csv", b"1," * 600_000), "limit of 1 MiB"),
        (lambda: Upload("a.csv", b"1,2,3\n" * 5001), "5,000 rows"),
        (lambda: Upload("a.csv", (b"1," * 300 + b"\n") * 3), "256 columns"),
        (
            lambda: repacked(as_xlsx({"A": grid()}), lambda n, d: d + b" " * (41 << 20) * ("sheet1" in n)),
            "unpacks",
        ),
        (
            lambda: repacked(as_xlsx({"A": grid()}), lambda n, d: d.replace(b'r="E5"', b'r="XFD1048576"')),
            "XFD1048576",
        ),
        (lambda: as_ods({"A": grid()}, repeats=200_000), "5,000 rows"),
        (lambda: Upload("a.xlsx", as_xlsx({"A": grid()}).data[:900]), "not a workbook"),
        (lambda: Upload("a.png", b"\x89PNG\r\n\x1a\n\0\0\x81"), "not a text file"),
        (lambda: Upload("a.csv", b" \n,,\n"), "is empty"),
    ],
)
def test_a_file_past_a_limit_or_unreadable_is_refused(make, cause):
    with pytest.raises(InputError, match=cause):
        read(make())


@pytest.mark.parametrize("save", [as_xlsx, as_xls, as_ods])
def test_a_workbook_cut_short_is_read_rightly_or_refused(save):
    data = save({"A": grid()}).data
    for length in range(8, len(data), len(data) // 25):
        with contextlib.suppress(InputError):
            assert_is(read(Upload("cut", data[:length])))


def test_json_may_have_comments_and_trailing_commas():
    text = """// round 1
    { /* ours */ "A//B": {"X": 1, "Y,]": 2, "Z": 3}, // sure
      "C": {"X": 4, "Y,]": 5, /* "Z": 0, */ "Z": 16,},
      "D": {"X": 7, "Y,]": 8, "Z": 19}, // the last
    }"""
    sheet = interpret(Upload("pasted", text.encode())).sheet
    assert (sheet.us, sheet.them) == (("A//B", "C", "D"), ("X", "Y,]", "Z"))
    assert sheet.score.tolist() == [[[1, 2, 3], [4, 5, 16], [7, 8, 19]]]
