"""What `eval`, `league`, `study`, `sweep` and `benchmark` share: where they run, and how they report."""

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wargym.cli.output import err, out, plain_table, print_json
from wargym.envs.core.errors import InputError
from wargym.envs.core.extras import require
from wargym.envs.registry import REGISTRY

if TYPE_CHECKING:
    from wargym.envs.core.game import Game
    from wargym.evaluation.intervals import Estimate
    from wargym.evaluation.reports.report import Report, Table
    from wargym.evaluation.workers import Workers

REPORTS = Path("reports")

Jobs = Annotated[int, typer.Option("--jobs", min=1, max=1024, help="How many local cores to use.")]
Ray = Annotated[
    str | None, typer.Option("--ray", metavar="ADDRESS", help="Use a running Ray cluster: HOST:PORT or auto.")
]
Vary = Annotated[
    list[str] | None,
    typer.Option(
        "--vary", metavar="KEY=VALUE,VALUE", help="A key and its values. Repeat it to combine keys."
    ),
]
ReportPath = Annotated[
    Path | None,
    typer.Option(
        "--out",
        help="A folder for the report and its CSV files, or an .html file for the report alone. "
        "By default, and unless --json is given, a new folder in reports/.",
    ),
]


def open_workers(
    jobs: int, address: str | None, games: Iterable["Game"], sources: Iterable[str]
) -> AbstractContextManager["Workers"]:
    """`sources` are the agents and functions in use. Those that are the user's own code go to the cluster."""
    from wargym.agents.loading import SEARCH
    from wargym.envs.core.own_code import import_own, is_address
    from wargym.evaluation.workers import local_workers

    if address is None:
        return local_workers(jobs)
    if jobs > 1:
        raise InputError("give --jobs or --ray, not both")
    require("ray", "--ray")
    from wargym.evaluation.cluster import ray_workers

    own_code = [REGISTRY[game.name].target for game in games]
    own_code += [each for each in sources if is_address(each) and not each.startswith(SEARCH)]
    for each in own_code:
        import_own(each)
    return ray_workers(address, own_code)


def check_writable(path: Path, *, is_folder: bool) -> None:
    """Before the games are played, so that none is played in vain."""
    if path.exists() and path.is_dir() != is_folder:
        raise InputError(f"{path}: cannot be written: it is {'a file' if is_folder else 'a folder'}")
    folder = next(place for place in (path.absolute(), *path.absolute().parents) if place.exists())
    if folder != path.absolute() and not folder.is_dir():
        raise InputError(f"{path}: cannot be written: {folder} is a file")
    if not os.access(folder, os.W_OK):
        raise InputError(f"{path}: cannot be written: {folder} is read-only")


def report_path(given: Path | None, name: str, as_json: bool) -> Path | None:
    if given:
        check_writable(given, is_folder=given.suffix.lower() != ".html")
        return given
    if as_json:
        return None
    paths = (REPORTS / (name if number == 1 else f"{name}-{number}") for number in count(1))
    path = next(path for path in paths if not path.exists())
    try:
        check_writable(path, is_folder=True)
    except InputError as error:
        err.print(f"warning: {error}. Give --out to keep a report.", soft_wrap=True)
        return None
    return path


def deliver(report: "Report", path: Path | None, as_json: bool) -> None:
    from wargym.evaluation.reports.page import write_report
    from wargym.evaluation.reports.report import Curves

    if as_json:
        print_json(report.to_json())
    else:
        out.print(report.title, style="bold", soft_wrap=True)
        for table in report.tables:
            if not isinstance(table.plot, Curves):
                _print_table(table)
        out.print()
        for finding in report.findings:
            out.print(finding)
        print_versions(report.facts)
    if path:
        err.print(f"wrote {write_report(report, path)}", soft_wrap=True)


def print_versions(facts: dict[str, Any]) -> None:
    from wargym.evaluation.reports.report import spell

    games = facts.get("game_versions") or {facts["game"]: facts["game_version"]}
    named = ", ".join(f"{game} v{version}" for game, version in games.items())
    if "rules" in facts:
        named = f"{facts['game']}, rules {facts['rules']}"
    out.print(f"wargym {facts['wargym_version']}; {named}; {spell(facts['agent_versions'])}", style="dim")


def _print_table(table: "Table") -> None:
    from wargym.evaluation.intervals import Estimate
    from wargym.evaluation.reports.report import spell

    headings, lines = table.shown()
    texts = [[spell(cell) for cell in line] for line in lines]
    if sum(max(map(len, column)) + 2 for column in zip(headings, *texts, strict=True)) > out.width:
        texts = [
            [_short(cell) if isinstance(cell, Estimate) else spell(cell) for cell in line] for line in lines
        ]
    out.print(f"\n{table.title}", style="bold")
    out.print(table.note)
    out.print(
        plain_table("".join("<" if isinstance(cell, str) else ">" for cell in lines[0]), headings, texts)
    )


def _short(value: "Estimate") -> str:
    """Where the terminal is narrow: the mean, and the longer arm of its interval."""
    reach = max(value.high - value.mean, value.mean - value.low)
    return f"{value.mean:{value.style}} ±{reach:{value.style.lstrip('+')}}".removesuffix("%")
