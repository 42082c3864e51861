"""`wargym eval`."""

from pkgutil import resolve_name
from typing import Annotated, Any

import typer
from rich.table import Table

from wargym.cli import options
from wargym.cli.output import out, print_json, progress_bar


def evaluate(
    name: options.GameName,
    agent: options.AgentName = "scripted",
    against: options.AgainstName = "scripted",
    games: Annotated[int, typer.Option(help="How many games to play.")] = 1000,
    seed: options.Seed = 0,
    side: options.Side = None,
    config: options.Config = None,
    settings: options.Settings = None,
    threads: options.Threads = 1,
    trust: options.Trust = False,
    as_json: options.Json = False,
) -> None:
    """Play an agent against another, with seats rotated, and give its share of the wins."""
    from wargym.agents.loading import load_agent
    from wargym.envs.registry import get_game
    from wargym.evaluation import match

    game = get_game(name)
    rules = options.game_config(game, config, settings)
    ours, theirs = (load_agent(game, source, seed, trust=trust) for source in (agent, against))
    with progress_bar("Playing", games) as advance:
        played = match.evaluate(
            game, ours, theirs, games, seed, side=side, config=rules, threads=threads, progress=advance
        )
    reports = {title: resolve_name(address)(ours, rules, seed) for title, address in game.reports.items()}
    if as_json:
        names = {"game": game.name, "game_version": game.version, "agent": agent, "against": against}
        print_json(
            {
                **names,
                "side": side or next(iter(game.sides), None),
                "seed": seed,
                **played.summary(),
                **reports,
            }
        )
        return
    out.print(f"{agent} against {against}: {played}", soft_wrap=True)
    _print_details(played.summary(), reports)


def _print_details(summary: dict[str, Any], reports: dict[str, float | None]) -> None:
    out.print("{wins:,} won, {draws:,} drawn, {losses:,} lost; mean reward {reward:.3f}".format(**summary))
    for title, value in reports.items():
        out.print(
            f"{title}: " + ("not measured for this agent and config" if value is None else f"{value:.6g}")
        )
    if summary["statistics"]:
        table = Table("Mean for a seat", box=None, pad_edge=False)
        table.add_column("agent", justify="right")
        table.add_column("against", justify="right")
        for title, ours in summary["statistics"].items():
            theirs = summary["against_statistics"].get(title)
            table.add_row(title.replace("_", " "), f"{ours:.3f}", "" if theirs is None else f"{theirs:.3f}")
        out.print(table)
