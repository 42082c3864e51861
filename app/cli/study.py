"""`wargym study`."""

from pathlib import Path
from typing import Annotated

import typer

from wargym.cli import options, research
from wargym.cli.output import out, progress_bar
from wargym.envs.core.errors import InputError
from wargym.envs.registry import REGISTRY


def study(
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="STUDY", help="A game, a ready study or a study's .toml file. Leave it out for the list."
        ),
    ] = None,
    vary: research.Vary = None,
    agents: Annotated[
        list[str] | None, typer.Option("--agent", help="An agent that plays every case. Repeat it for more.")
    ] = None,
    against: Annotated[str | None, typer.Option(help="The agent that plays every other team.")] = None,
    side: options.Side = None,
    seat: Annotated[int | None, typer.Option(help="The agent's seat, in place of each in turn.")] = None,
    statistics: Annotated[
        list[str] | None, typer.Option("--statistic", help="One of the game's statistics to give, or reward.")
    ] = None,
    games: Annotated[int | None, typer.Option(help="How many games for each case.")] = None,
    seed: options.Seed = 0,
    config: options.Config = None,
    settings: options.Settings = None,
    path: research.ReportPath = None,
    jobs: research.Jobs = 1,
    ray: research.Ray = None,
    trust: options.Trust = False,
    as_json: options.Json = False,
) -> None:
    """Answer a question by simulation, as in: wargym study chariot --vary laps=1,2,3 --against greedy"""
    from wargym.envs.core.config import validate
    from wargym.evaluation.studies import load_study, study_names
    from wargym.evaluation.studies.general import GeneralStudy, Plan
    from wargym.evaluation.studies.study import Study, Terms

    if source is None:
        out.print(f"Ready studies: {', '.join(study_names())}.\nOr give a game, with --vary KEY=VALUE,VALUE.")
        return
    terms = Terms(games, seed, agents or (), against, config, options.parse_settings(settings), trust)
    asked = {
        "vary": options.parse_variations(vary),
        "side": side,
        "seat": seat,
        "statistics": statistics or [],
    }
    chosen: Study
    if source in REGISTRY:
        if not vary and len(terms.agents) < 2:
            ready = ", ".join(name for name in study_names() if name.startswith(source))
            hint = f" Ready studies: {ready}." if ready else ""
            raise InputError(f"give --vary KEY=VALUE,VALUE, or more than one --agent, to compare.{hint}")
        plan = {"title": f"A study of {source}", "game": source, "questions": [asked]}
        chosen = GeneralStudy(validate(Plan, plan, "the command line"), terms, "the command line")
    elif any(value not in (None, [], {}) for value in asked.values()):
        raise InputError("--vary, --side, --seat and --statistic go with a game's name, not with a study")
    else:
        chosen = load_study(source, terms)
    path = research.report_path(path, Path(source).stem, as_json)
    pool = research.open_workers(jobs, ray, [chosen.game], chosen.agents)
    with pool as workers, progress_bar("Playing") as advance:
        report = chosen.run(workers, advance)
    research.deliver(report, path, as_json)
