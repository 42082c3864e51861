"""`wargym pair`: the best draft from a captain's sheet."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wargym.cli.options import Json
from wargym.cli.output import err, out, print_json, progress_bar
from wargym.envs.core.errors import InputError

if TYPE_CHECKING:
    from wargym.agents.pairing import Draft, Reply
    from wargym.envs.pairing.files import Reading
    from wargym.envs.pairing.sheet import Sheet


def _option(metavar: str, meaning: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=meaning)


def pair(
    sheet: Annotated[str, typer.Argument(help="A CSV, TSV, xlsx, xls or ods file, or - for standard input.")],
    procedure: Annotated[str, _option("P", "wtc, crossed, inter-region or warmachine.")] = "wtc",
    objective: Annotated[str, _option("O", "points, win or standing.")] = "points",
    worst: Annotated[
        str | None, _option("SHEET", "Our scores on the worst table; SHEET is then the best.")
    ] = None,
    importance: Annotated[
        str | None, _option("SHEET", "What the best table adds and the worst takes.")
    ] = None,
    spread: Annotated[float, _option("X", "The deviation of a battle whose cell gives none.")] = 4.0,
    advantage: Annotated[int, _option("N", "Our advantage points; negative if they hold them.")] = 0,
    reroll_worth: Annotated[float, _option("X", "Round points for each unspent advantage point.")] = 0.5,
    win_total: Annotated[float | None, _option("X", "The lowest total that wins, if not the usual.")] = None,
    bands: Annotated[str | None, _option("A,B,...", "Totals that each earn a tournament point.")] = None,
    team_b: Annotated[str, _option("us|them", "Who shows a player first under warmachine.")] = "us",
    play: Annotated[
        list[str] | None, _option("STEP", 'A step already played, as "OURS vs THEIRS". Repeat it.')
    ] = None,
    against: Annotated[str | None, _option("AGENT", "Also show the best reply to this agent.")] = None,
    their_sheet: Annotated[
        str | None, _option("SHEET", "Also show the best reply to a captain with this sheet.")
    ] = None,
    matchups: Annotated[
        bool, typer.Option("--matchups", help="Show the chance of each final matchup.")
    ] = False,
    scale: Annotated[
        str | None, _option("S", "What cells mean: 0-20, 1-5, symbols, good=14,bad=6...")
    ] = None,
    pairs: Annotated[
        str | None, _option("KIND", "Two numbers in a cell: result, range, tables, fraction.")
    ] = None,
    blank: Annotated[str | None, _option("SCORE", "The score, out of 20, of every blank cell.")] = None,
    cell: Annotated[
        list[str] | None, _option("B4=TEXT", "Read a cell as if it held this. Repeat it.")
    ] = None,
    drop: Annotated[list[str] | None, _option("NAME", "Leave out a row or column. Repeat it.")] = None,
    tab: Annotated[str | None, _option("NAME", "Read only this tab.")] = None,
    area: Annotated[str | None, _option("B2:H8", "Read only this area, names included.", "--range")] = None,
    scenario: Annotated[
        str | None, _option("NAME", "The grid to use, or average, or defender-picks.")
    ] = None,
    transpose: Annotated[bool, typer.Option("--transpose", help="Our players are the columns.")] = False,
    new: Annotated[bool, typer.Option("--new", help="Write SHEET as a blank sheet to fill in.")] = False,
    us: Annotated[str | None, _option("A,B,...", "With --new: our names, or how many we are.")] = None,
    them: Annotated[str | None, _option("A,B,...", "With --new: their names.")] = None,
    json: Json = False,
) -> None:
    """Solve a team draft exactly, from the sheet of estimates that the team already has."""
    from wargym.cli import pair_report
    from wargym.envs.core.config import validate
    from wargym.envs.pairing.config import Rules
    from wargym.envs.pairing.files import interpret

    rules = {
        "procedure": procedure,
        "objective": objective,
        "spread": spread,
        "advantage": advantage,
        "reroll_worth": reroll_worth,
        "win_total": win_total,
        "bands": _listed(bands) if bands else None,
        "team_b": team_b,
    }
    validate(Rules, rules, "options")
    if new:
        _write_blank(Path(sheet), us, them, procedure, json)
        return
    if us or them:
        raise InputError("--us and --them name the players of a blank sheet, and go with --new")
    if against and their_sheet:
        raise InputError("give --against or --their-sheet, not both")
    notation = {"scale": scale, "pairs": pairs, "blank": blank, "scenario": scenario}
    layout = {
        "cells": _cells(cell or []),
        "drop": drop or (),
        "tab": tab,
        "range": area,
        "transpose": transpose,
    }
    reading = interpret(sheet, procedure, worst=worst, importance=importance, **notation, **layout)
    opponent = (
        _their_sheet(interpret(their_sheet, procedure, **notation), reading.sheet) if their_sheet else against
    )
    if not json:
        pair_report.print_reading(reading)
    draft, reply, result = _solve(reading.sheet, rules, play or [], opponent, matchups)
    if json:
        print_json({**result, **_as_understood(reading)})
    else:
        pair_report.print_draft(draft, reply, result.get("matchups"))


def _solve(
    sheet: "Sheet", rules: dict[str, Any], steps: list[str], opponent: "Sheet | str | None", matchups: bool
) -> "tuple[Draft, Reply | None, dict[str, Any]]":
    from wargym.agents.loading import load_agent
    from wargym.agents.pairing import Draft
    from wargym.cli.pair_moves import after

    with progress_bar("Solving", 1) as progress:
        draft = Draft(sheet, progress=progress, **rules)
        for step in steps:
            draft = after(draft, step)
        result = {
            "value": draft.value,
            "us": sheet.us,
            "them": sheet.them,
            "strategy": draft.strategy,
            "procedure": draft.rules.procedure,
            "objective": draft.rules.objective,
            "step": draft.step,
            "options": [asdict(option) for option in draft.options("us")],
            "their_options": [asdict(option) for option in draft.options("them")],
            "battles": [asdict(battle) for battle in draft.battles],
        }
        if matchups:
            result["matchups"] = draft.matchups().tolist()
        reply = None
        if opponent is not None:
            reply = draft.best_reply(
                load_agent("pairing", opponent) if isinstance(opponent, str) else opponent
            )
            result["reply"] = asdict(reply)
    return draft, reply, result


def _as_understood(reading: "Reading") -> dict[str, Any]:
    import numpy as np

    sheet = reading.sheet
    tables = {name: getattr(sheet, name) for name in ("score", "best", "worst", "spread")}
    grids = {
        name: np.where(np.isnan(table), np.array(None), table).tolist() for name, table in tables.items()
    }
    return {"scale": reading.scale, "notes": reading.notes, "sheet": {"scenarios": sheet.scenarios, **grids}}


def _their_sheet(reading: "Reading", ours: "Sheet") -> "Sheet":
    """Only the names can tell whose scores a sheet holds."""
    teams = set(reading.sheet.us), set(reading.sheet.them)
    if teams not in ((set(ours.us), set(ours.them)), (set(ours.them), set(ours.us))):
        raise InputError("--their-sheet must have the same names as ours, with either team down the side")
    whose = "ours" if teams[0] == set(ours.us) else "theirs"
    err.print(
        " ".join([f"Their sheet: {reading.scale}; the scores are {whose}.", *reading.notes]), soft_wrap=True
    )
    return reading.sheet


def _write_blank(path: Path, us: str | None, them: str | None, procedure: str, json: bool) -> None:
    from wargym.envs.pairing.files import write_blank_sheet
    from wargym.envs.pairing.match import USUAL_TEAM

    teams = [_listed(names) if names else [] for names in (us, them)]
    counts = [
        int(team[0]) if len(team) == 1 and team[0].isdecimal() and len(team[0]) < 3 else len(team)
        for team in teams
    ]
    usual = max(counts) or USUAL_TEAM[procedure]
    ours, theirs = (
        team if len(team) > 1 else [f"{stand_in} {number + 1}" for number in range(count or usual)]
        for team, count, stand_in in zip(teams, counts, ("Player", "Opponent"), strict=True)
    )
    write_blank_sheet(path, ours, theirs, scenarios=procedure == "inter-region")
    if json:
        print_json({"path": str(path), "us": ours, "them": theirs})
    else:
        out.print(f"Wrote {path}. In each cell, put the score out of 20 that you expect for our player.")


def _listed(text: str) -> list[str]:
    return [item.strip() for item in text.split(",")]


def _cells(assignments: list[str]) -> dict[str, str]:
    for assignment in assignments:
        if "=" not in assignment:
            raise InputError(f"--cell {assignment}: expected ADDRESS=TEXT, as in B4=12")
    return dict(assignment.split("=", 1) for assignment in assignments)
