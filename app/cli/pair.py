"""`wargym pair`: the best draft from a captain's sheet."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, is_dataclass
from functools import partial
from inspect import Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wargym.cli.options import Json
from wargym.cli.output import err, out, print_json, progress_bar
from wargym.envs.core.errors import InputError

if TYPE_CHECKING:
    from wargym.agents.pairing import Draft, Reply, Robustness
    from wargym.envs.pairing.config import Rules
    from wargym.envs.pairing.files import Reading
    from wargym.envs.pairing.files.sheet import Sheet

Text = str | None
Texts = list[str] | None


def _option(metavar: str, meaning: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=meaning)


@dataclass
class _Rules:
    """The fields of `Rules`."""

    procedure: Annotated[str, _option("P", "wtc, crossed, maps, inter-region, warmachine or FILE.toml.")] = (
        "wtc"
    )
    objective: Annotated[Text, _option("O", "points (the default), win, majority or standing.")] = None
    spread: Annotated[float, _option("X", "The deviation of a battle whose cell gives none.")] = 4.0
    advantage: Annotated[int, _option("N", "Our advantage points; negative if they hold them.")] = 0
    reroll_worth: Annotated[float, _option("X", "Round points for each unspent advantage point.")] = 0.5
    win_total: Annotated[float | None, _option("X", "The lowest total that wins, if not the usual.")] = None
    bands: Annotated[Text, _option("A,B,...", "Totals that each earn a tournament point.")] = None
    team_b: Annotated[str, _option("us|them", "Who is team B, which shows first under warmachine.")] = "us"


@dataclass
class _Questions:
    play: Annotated[Texts, _option("STEP", 'A step already played, as "OURS vs THEIRS". Repeat it.')] = None
    against: Annotated[Text, _option("AGENT", "Also show the best reply to this agent.")] = None
    their_sheet: Annotated[Text, _option("SHEET", "Also show the best reply to this captain's sheet.")] = None
    matchups: Annotated[bool, _option("", "Show the chance of each final matchup.", "--matchups")] = False
    robustness: Annotated[
        float | None, _option("X", "Show how the advice holds if each matchup is off by about X points.")
    ] = None
    samples: Annotated[int, _option("N", "With --robustness: how many other sheets to solve.")] = 32


@dataclass
class _Notation:
    """How to read the cells of either captain's sheet."""

    scale: Annotated[Text, _option("S", "What cells mean: 0-20, 1-5, symbols, good=14,bad=6...")] = None
    pairs: Annotated[Text, _option("KIND", "Two numbers in a cell: result, range, tables, fraction.")] = None
    blank: Annotated[Text, _option("SCORE", "The score, out of 20, of every blank cell.")] = None
    scenario: Annotated[Text, _option("NAME", "The grid to use, or average, or defender-picks.")] = None


@dataclass
class _Layout:
    """Where the scores of our own sheet are."""

    worst: Annotated[Text, _option("SHEET", "Our scores on the worst table; SHEET is then the best.")] = None
    importance: Annotated[Text, _option("SHEET", "What the best table adds and the worst takes.")] = None
    cell: Annotated[Texts, _option("B4=TEXT", "Read a cell as if it held this. Repeat it.")] = None
    drop: Annotated[Texts, _option("NAME", "Leave out a row or column. Repeat it.")] = None
    tab: Annotated[Text, _option("NAME", "Read only this tab.")] = None
    area: Annotated[Text, _option("B2:H8", "Read only this area, names included.", "--range")] = None
    transpose: Annotated[bool, _option("", "Our players are the columns.", "--transpose")] = False


@dataclass
class _Blank:
    new: Annotated[bool, _option("", "Write SHEET as a blank sheet to fill in.", "--new")] = False
    us: Annotated[Text, _option("A,B,...", "With --new: our names, or how many we are.")] = None
    them: Annotated[Text, _option("A,B,...", "With --new: their names.")] = None


def _with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Typer knows only flat options: show it the fields of each parameter that is a dataclass."""
    own = signature(command).parameters
    groups: dict[str, Any] = {
        name: each.annotation for name, each in own.items() if is_dataclass(each.annotation)
    }
    fields = {name: signature(group).parameters for name, group in groups.items()}

    def flat(sheet: str, **given: Any) -> None:
        chosen = {name: {key: given.pop(key) for key in fields[name] if key in given} for name in groups}
        command(sheet, **{name: groups[name](**chosen[name]) for name in groups}, **given)

    parameters = [each for name in own for each in fields.get(name, {name: own[name]}).values()]
    vars(flat)["__signature__"] = Signature(parameters)
    flat.__name__, flat.__doc__ = command.__name__, command.__doc__
    return flat


@_with_groups
def pair(
    sheet: Annotated[str, typer.Argument(help="A CSV, TSV, xlsx, xls or ods file, or - for standard input.")],
    given: _Rules,
    asked: _Questions,
    notation: _Notation,
    layout: _Layout,
    empty: _Blank,
    json: Json = False,
) -> None:
    """Solve a team draft exactly, from the sheet of estimates that the team already has."""
    from wargym.cli import pair_report
    from wargym.envs.pairing.config import load_rules
    from wargym.envs.pairing.files import interpret

    rules = load_rules(vars(given) | {"bands": _listed(given.bands) or None}, "options")
    if empty.new:
        _write_blank(Path(sheet), empty, rules, json)
        return
    if empty.us or empty.them:
        raise InputError("--us and --them name the players of a blank sheet, and go with --new")
    if asked.against and asked.their_sheet:
        raise InputError("give --against or --their-sheet, not both")
    read: Callable[..., Reading] = partial(interpret, procedure=rules.procedure, **vars(notation))
    where = vars(layout) | {"drop": layout.drop or ()}
    reading = read(sheet, cells=_cells(where.pop("cell") or []), range=where.pop("area"), **where)
    opponent = _their_sheet(read(asked.their_sheet), reading.sheet) if asked.their_sheet else asked.against
    if not json:
        pair_report.print_reading(reading)
    draft, reply, robustness, result = _solve(reading.sheet, rules, asked, opponent)
    if json:
        print_json({**result, **_as_understood(reading)})
    else:
        pair_report.print_draft(draft, reply, result.get("matchups"), robustness)


def _solve(
    sheet: "Sheet", rules: "Rules", asked: _Questions, opponent: "Sheet | str | None"
) -> "tuple[Draft, Reply | None, Robustness | None, dict[str, Any]]":
    from wargym.agents.loading import load_agent
    from wargym.agents.pairing import Draft, robustness
    from wargym.cli.pair_moves import after

    with progress_bar("Solving", 1) as progress:
        draft = Draft(sheet, progress=progress, **dict(rules))
        for step in asked.play or ():
            draft = after(draft, step)
        result = {
            "value": draft.value,
            "us": sheet.us,
            "them": sheet.them,
            "strategy": draft.strategy,
            "procedure": rules.plan.name,
            "objective": draft.rules.objective,
            "step": draft.step,
            "options": [asdict(option) for option in draft.options("us")],
            "their_options": [asdict(option) for option in draft.options("them")],
            "battles": [asdict(battle) for battle in draft.battles],
        }
        if asked.matchups:
            result["matchups"] = draft.matchups().tolist()
        reply = None
        if opponent is not None:
            reply = draft.best_reply(
                load_agent("pairing", opponent) if isinstance(opponent, str) else opponent
            )
            result["reply"] = asdict(reply)
        robust = None
        if asked.robustness is not None:
            robust = robustness(draft, asked.robustness, asked.samples, progress=progress)
            result["robustness"] = asdict(robust)
    return draft, reply, robust, result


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


def _write_blank(path: Path, blank: _Blank, rules: "Rules", json: bool) -> None:
    from wargym.envs.pairing.config import check_size
    from wargym.envs.pairing.files import write_blank_sheet

    teams = [_listed(blank.us), _listed(blank.them)]
    counts = [
        int(team[0]) if len(team) == 1 and team[0].isdecimal() and len(team[0]) < 3 else len(team)
        for team in teams
    ]
    usual = max(counts) or rules.plan.usual_team
    ours, theirs = (
        team if len(team) > 1 else [f"{stand_in} {number + 1}" for number in range(count or usual)]
        for team, count, stand_in in zip(teams, counts, ("Player", "Opponent"), strict=True)
    )
    maps: tuple[str, ...] = ()
    if rules.plan.has_maps:
        check_size(len(ours), rules.plan)
        maps = rules.plan.scenario_names(len(ours))
    write_blank_sheet(path, ours, theirs, scenarios=rules.plan.draws_scenarios, maps=maps)
    if json:
        print_json({"path": str(path), "us": ours, "them": theirs})
    else:
        out.print(f"Wrote {path}. In each cell, put the score out of 20 that you expect for our player.")


def _listed(text: Text) -> list[str]:
    return [item.strip() for item in text.split(",")] if text else []


def _cells(assignments: list[str]) -> dict[str, str]:
    for assignment in assignments:
        if "=" not in assignment:
            raise InputError(f"--cell {assignment}: expected ADDRESS=TEXT, as in B4=12")
    return dict(assignment.split("=", 1) for assignment in assignments)
