"""`wargym bench`."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from wargym.cli import options
from wargym.cli.output import err, out, plain_table, print_json
from wargym.envs.core.extras import require
from wargym.envs.core.files import write_atomically
from wargym.envs.registry import REGISTRY, get_game

_ROWS = {
    "rules": "Rules alone, commands/s",
    "full_step": "Full step, decisions/s",
    "full_step_all_cores": "  on all cores",
    "full_step_over_writing": "  its time ÷ writing the observation",
    "vector_step": "Gymnasium vector, steps/s",
    "vector_step_all_cores": "  on all cores",
    "scripted_games": "Scripted games/s",
    "scripted_games_all_cores": "  on all cores",
    "vector_step_over_compiled": "Vector step ÷ its compiled work",
    "megabytes": "Memory, MB",
}


def bench(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[GAME]...", help="By default, all of them.")
    ] = None,
    full: Annotated[
        bool,
        typer.Option(
            "--full", help="Add every batch size, cold starts, long solves, training and the web app."
        ),
    ] = False,
    peers: Annotated[
        bool, typer.Option("--peers", help="Add OpenSpiel, Pgx and PettingZoo, for scale.")
    ] = False,
    seconds: Annotated[
        float, typer.Option(min=0.001, max=60, help="The length of each of three repeats.")
    ] = 0.3,
    plot: Annotated[
        Path | None, typer.Option(help="Also draw the full step's speed in this PNG file.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Measure speed on this machine. Run it when nothing else does."""
    from wargym.evaluation.bench import startup, suite
    from wargym.evaluation.bench.timing import Clock

    if full:
        require("train", "--full")
    if peers:
        require("peers", "--peers")
    clock, games = Clock(seconds), [get_game(name) for name in names or REGISTRY]
    result: dict[str, Any] = {"machine": suite.machine(), "help_seconds": startup.help_seconds(), "games": {}}
    for game in games:
        err.print(f"Measuring {game.name}")
        batches = suite.BATCHES if full else [suite.HEADLINE_BATCH]
        result["games"][game.name] = suite.measure_game(game, clock, batches, full=full)
    if full:
        _add_training_and_web(result)
    if peers:
        _add_peers(result, clock)
    if plot:
        from wargym.evaluation.bench.plot import to_png

        write_atomically(plot, to_png(result))
    if as_json:
        print_json(result)
    else:
        _print(result)


def _add_training_and_web(result: dict[str, Any]) -> None:
    from wargym.training import speed
    from wargym.web.bench import measure

    err.print("Measuring training and the web app")
    for name, measured in result["games"].items():
        measured["training"] = {
            algo: speed.measure(get_game(name), algo) for algo in ("maskable-ppo", "selfplay")
        }
    result["web"] = measure()


def _add_peers(result: dict[str, Any], clock: Any) -> None:
    from wargym.evaluation.bench import games, peers, suite

    err.print("Measuring other frameworks; their games are different, and simpler")
    rates = peers.measure(clock)
    result["peers"] = {name: asdict(rate) for name, rate in rates.items()}
    for name, measured in result["games"].items():
        game = get_game(name)
        works = {
            "full_step_times": games.stepping(games.mixed_batch(game, suite.HEADLINE_BATCH)),
            "gym_step_times": games.stepping_one(game, "scripted"),
        }
        for key, ratios in peers.compare(clock, works).items():
            measured[key] = {peer: asdict(ratio) for peer, ratio in ratios.items()}
        measured["times_openspiel_backgammon"] = measured["full_step_times"][peers.YARDSTICK]["median"]


def _print(result: dict[str, Any]) -> None:
    for name, game in result["games"].items():
        batches = game.pop("batches")
        headers = [name, *(f"batch of {int(size):,}" for size in batches)]
        rows = [
            (title, *(_figure(batch.get(key, "")) for batch in batches.values()))
            for key, title in _ROWS.items()
        ]
        out.print(plain_table("<" + ">" * len(batches), headers, rows))
        out.print(*_lines(game), "", sep="\n")
    out.print(*_lines({key: value for key, value in result.items() if key != "games"}), sep="\n")


def _lines(values: dict[str, Any], indent: str = "") -> Iterator[str]:
    for key, value in values.items():
        nested = isinstance(value, dict) and "median" not in value
        yield f"{indent}{key.replace('_', ' ')}: {'' if nested else _figure(value)}"
        if nested:
            yield from _lines(value, indent + "  ")


def _figure(value: Any) -> str:
    """A rate is shown as its median, and half the range of the repeats."""
    if isinstance(value, dict):
        return f"{_figure(value['median'])} ±{(value['high'] - value['low']) / 2 / value['median']:.0%}"
    if isinstance(value, float):
        return f"{float(f'{value:.3g}'):,.0f}" if value >= 100 else f"{value:.3g}"
    return str(value)
