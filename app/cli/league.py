"""`wargym league`."""

from typing import Annotated

import typer

from wargym.cli import options, research
from wargym.cli.output import progress_bar


def league(
    name: options.GameName,
    agents: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[AGENT]...",
            help="Names, runs, bot files or module:Class; AGENT@SIDE plays only that side. "
            "By default, the shipped agents that do not search.",
        ),
    ] = None,
    games: Annotated[int, typer.Option(help="How many games in each match.")] = 400,
    seed: options.Seed = 0,
    config: options.Config = None,
    settings: options.Settings = None,
    path: research.ReportPath = None,
    jobs: research.Jobs = 1,
    ray: research.Ray = None,
    trust: options.Trust = False,
    as_json: options.Json = False,
) -> None:
    """Play a round robin, and give ratings, a cross table and a report."""
    from wargym.envs.registry import get_game
    from wargym.evaluation.league import League

    game = get_game(name)
    plan = League(game, agents or (), games, seed, options.game_config(game, config, settings), trust)
    path, sources = research.report_path(path, f"{name}-league", as_json), [a for a, _ in plan.entrants()]
    with research.open_workers(jobs, ray, [game], sources) as workers, progress_bar("Playing") as advance:
        report = plan.play(workers, advance)
    research.deliver(report, path, as_json)
