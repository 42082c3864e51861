import zipfile

import numpy as np
import pytest

from tests.pairing.sheets.saving import SCORES, THEM, US
from wargym.envs.core.errors import InputError
from wargym.envs.pairing.files import read_sheet, write_blank_sheet

RISKY = ["=1+1", "+Ann", "@Bob", "-Zoë"]


def filling(prefix=""):
    return {
        f"{prefix}{'BCDE'[column]}{row + 2}": float(score) for (row, column), score in np.ndenumerate(SCORES)
    }


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_a_blank_sheet_reads_back_once_filled(tmp_path, suffix):
    write_blank_sheet(path := tmp_path / f"new{suffix}", RISKY, THEM)
    sheet = read_sheet(path, cells=filling())
    assert (list(sheet.us), list(sheet.them), sheet.score[0].tolist()) == (RISKY, THEM, SCORES.tolist())


@pytest.mark.parametrize(
    ("suffix", "base", "cell"), [(".csv", "", "B8"), (".xlsx", "Base!", "Every Life Counts!B2")]
)
def test_scenarios_need_only_their_exceptions(tmp_path, suffix, base, cell):
    write_blank_sheet(path := tmp_path / f"new{suffix}", US, THEM, scenarios=True)
    expected = np.stack([SCORES] * 6)
    expected[0, 0, 0] = 1
    np.testing.assert_equal(read_sheet(path, cells=filling(base) | {cell: 1}).score, expected)


def test_names_never_become_formulas(tmp_path):
    for name in ("a.csv", "a.xlsx"):
        write_blank_sheet(tmp_path / name, RISKY, THEM)
    assert all(line.startswith("'") for line in (tmp_path / "a.csv").read_text("utf-8").splitlines()[1:])
    assert b"<f>" not in zipfile.ZipFile(tmp_path / "a.xlsx").read("xl/worksheets/sheet1.xml")


def test_a_filled_sheet_is_never_wiped(tmp_path):
    (path := tmp_path / "ours.csv").write_text("a season's work")
    with pytest.raises(InputError, match="already exists"):
        write_blank_sheet(path, US, THEM)
    assert path.read_text() == "a season's work"
