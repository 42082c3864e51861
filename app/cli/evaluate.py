"""`wargym eval`."""

from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wargym.cli import options, research
from wargym.cli.output import out, plain_table, print_json, progress_bar
from wargym.envs.core.errors import InputError
from wargym.envs.core.files import write_atomically

if TYPE_CHECKING:
    from wargym.evaluation.match import MatchResult


def evaluate(
    name: options.GameName,
    agent: options.AgentName = "scripted",
    against: options.AgainstName = "scripted",
    games: Annotated[int, typer.Option(help="How many games to play.")] = 1000,
    seed: options.Seed = 0,
    side: options.Side = None,
    config: options.Config = None,
    settings: options.Settings = None,
    compare: Annotated[
        str | None, typer.Option(help="Let this agent play the same games, and give the paired difference.")
    ] = None,
    csv: Annotated[Path | None, typer.Option(help="Write a row for each game to this file.")] = None,
    jobs: research.Jobs = 1,
    ray: research.Ray = None,
    trust: options.Trust = False,
    as_json: options.Json = False,
) -> None:
    """Play an agent against another, with seats rotated, and give its share of the wins."""
    from wargym.agents.loading import load_agent
    from wargym.envs.registry import get_game
    from wargym.evaluation.intervals import mean_of
    from wargym.evaluation.match import Fixture, play_all
    from wargym.evaluation.reports.report import played_with

    if compare and games < 2:
        raise InputError("--compare needs at least 2 games")
    if csv:
        research.check_writable(csv, is_folder=False)
    game, players = get_game(name), [agent, compare] if compare else [agent]
    rules = options.game_config(game, config, settings)
    agents = {source: load_agent(game, source, seed, trust=trust) for source in (*players, against)}
    fixtures = [Fixture(game, agents[each], agents[against], games, seed, side, rules) for each in players]
    facts = played_with(game, agents, rules, seed)
    with research.open_workers(jobs, ray, [game], agents) as workers, progress_bar("Playing") as advance:
        matches = play_all(fixtures, workers, advance)
    if csv:
        _write_games(csv, list(zip(players, matches, strict=True)), against, facts)
    reports = {title: resolve_name(at)(agents[agent], rules, seed) for title, at in game.reports.items()}
    difference = mean_of(matches[0].scores - matches[1].scores, "+.1%") if compare else None
    if as_json:
        result = {**facts, "agent": agent, "against": against, "side": side or next(iter(game.sides), None)}
        result |= matches[0].summary() | reports
        if difference:
            result["compare"] = {"agent": compare, **matches[1].summary()}
            result["difference"] = {"score": difference.mean, "low": difference.low, "high": difference.high}
        print_json(result)
        return
    out.print(f"{agent} against {against}: {matches[0]}", soft_wrap=True)
    _print_details(matches[0], reports)
    if difference:
        out.print(f"{compare} against {against}: {matches[1]}", soft_wrap=True)
        out.print(f"{agent} less {compare}, game by game: {difference}", soft_wrap=True)
    research.print_versions(facts)


def _write_games(
    path: Path, matches: list[tuple[str, "MatchResult"]], against: str, facts: dict[str, Any]
) -> None:
    from wargym.evaluation.reports.report import rows_to_csv

    rows = [
        {"agent": agent, "against": against, "seed": facts["seed"], **row}
        for agent, match in matches
        for row in match.rows()
    ]
    write_atomically(path, rows_to_csv(rows, facts))


def _print_details(match: "MatchResult", reports: dict[str, float | None]) -> None:
    summary, tally = match.summary(), "{wins:,} won, {draws:,} drawn, {losses:,} lost"
    if match.has_chances:
        tally = "{wins:,} ended with the better chance, {draws:,} level, {losses:,} with the worse"
    out.print((tally + "; mean reward {reward:.3f}").format(**summary), soft_wrap=True)
    for title, value in reports.items():
        out.print(
            f"{title}: " + ("not measured for this agent and config" if value is None else f"{value:.6g}")
        )
    if summary["statistics"]:
        theirs = {
            title: f"{mean:.3f}" for title, mean in summary["against_statistics"].items() if mean is not None
        }
        rows = [
            (title.replace("_", " "), f"{ours:.3f}", theirs.get(title, ""))
            for title, ours in summary["statistics"].items()
        ]
        out.print(plain_table("<>>", ("Mean for a seat", "agent", "against"), rows))
