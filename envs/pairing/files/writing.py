"""Writing tables that a spreadsheet opens safely, and the blank sheet for a team to fill in."""

import io
from collections.abc import Sequence
from pathlib import Path

from wargym.envs.core.errors import InputError
from wargym.envs.core.files import csv_text, write_atomically
from wargym.envs.pairing.codes import BATTLE_POINTS, MAX_PLAYERS, MIN_PLAYERS, SCENARIOS
from wargym.envs.pairing.files.cells import folded

_CORNER = "us \\ them"
_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_BAD, _EVEN, _GOOD = "#F8696B", "#FFFFFF", "#63BE7B"

Rows = list[list[str]]


def write_blank_sheet(
    path: Path, us: Sequence[str], them: Sequence[str], *, scenarios: bool = False, maps: Sequence[str] = ()
) -> None:
    """Write a sheet as xlsx, CSV or TSV.

    With `scenarios` it has a base grid and six for exceptions, and with `maps` a grid for each.
    """
    us, them = ([" ".join(name.split()) for name in team] for team in (us, them))
    _check_teams(us, them)
    titles = ["Base", *SCENARIOS] if scenarios else maps or [_CORNER]
    grids = {title: [[title, *them], *([name] + [""] * len(them) for name in us)] for title in titles}
    suffix = path.suffix.lower()
    if suffix not in (".xlsx", *_SEPARATORS):
        raise InputError(f"{path}: a blank sheet is written as .xlsx, .csv or .tsv")
    if path.exists():
        raise InputError(f"{path}: already exists, and a blank sheet would wipe it; choose another name")
    if suffix == ".xlsx":
        write_atomically(path, _workbook(grids))
    else:
        text = "\n".join(csv_text(rows, _SEPARATORS[suffix]) for rows in grids.values())
        write_atomically(path, text.encode("utf-8-sig"))  # without the mark, Excel garbles accents


def _check_teams(us: Sequence[str], them: Sequence[str]) -> None:
    if len(us) != len(them) or not MIN_PLAYERS <= len(us) <= MAX_PLAYERS:
        sizes = f"not {len(us)} and {len(them)}"
        raise InputError(f"both teams need the same {MIN_PLAYERS} to {MAX_PLAYERS} players, {sizes}")
    for team in (us, them):
        keys = [folded(name) for name in team]
        for name, key in zip(team, keys, strict=True):
            if not key or keys.count(key) > 1:
                raise InputError(f"the name {name!r} is {'repeated' if key else 'empty'}")


def _workbook(grids: dict[str, Rows]) -> bytes:
    from xlsxwriter import Workbook

    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as workbook:
        name_style = workbook.add_format({"bold": True, "text_wrap": True, "border": 1})
        score_style = workbook.add_format({"align": "center", "border": 1})
        for title, rows in grids.items():
            tab, players = workbook.add_worksheet("Sheet" if title == _CORNER else title), len(rows) - 1
            for row, texts in enumerate(rows):
                for column, text in enumerate(texts):
                    if text:
                        tab.write_string(row, column, text, name_style)
                    else:
                        tab.write_blank(row, column, None, score_style)
            tab.set_column(0, players, 16)
            tab.freeze_panes(1, 1)
            tab.conditional_format(1, 1, players, players, _heat_map())
    return file.getvalue()


def _heat_map() -> dict[str, object]:
    style: dict[str, object] = {"type": "3_color_scale"}
    for end, score, colour in (
        ("min", 0, _BAD),
        ("mid", BATTLE_POINTS / 2, _EVEN),
        ("max", BATTLE_POINTS, _GOOD),
    ):
        style |= {f"{end}_type": "num", f"{end}_value": score, f"{end}_color": colour}
    return style
