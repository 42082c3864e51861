"""`wargym calibrate`."""

from typing import Annotated

import typer

from wargym.cli import options, research


def calibrate(
    name: options.GameName,
    agent: Annotated[str, typer.Option(help="A shipped bot, a run or a bot file.")] = "policy",
    against: options.AgainstName = "scripted",
    games: Annotated[int, typer.Option(min=10, max=100_000, help="How many games to play.")] = 2000,
    seed: options.Seed = 0,
    side: options.Side = None,
    config: options.Config = None,
    settings: options.Settings = None,
    folder: research.ReportPath = None,
    trust: options.Trust = False,
    as_json: options.Json = False,
) -> None:
    """Compare what a bot's critic expects with what then happens. A search leans on that critic."""
    from wargym.agents.loading import load_agent, load_bot
    from wargym.envs.registry import get_game
    from wargym.evaluation.calibration import calibration
    from wargym.evaluation.reports.report import Report, played_with

    folder = research.report_path(folder, f"calibration-{name}", as_json)
    game = get_game(name)
    rules, theirs = options.game_config(game, config, settings), load_agent(game, against, seed, trust=trust)
    game.seats_of(side)  # a wrong side is named before its bot is looked for
    table = calibration(game, load_bot(game, agent, side, trust=trust), theirs, games, seed, side, rules)
    facts = played_with(game, [agent, against], rules, seed)
    research.deliver(Report(f"The critic of {agent} in {game.name}", facts, [table]), folder, as_json)
