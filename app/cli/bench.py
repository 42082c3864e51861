"""`wargym bench`."""

from dataclasses import asdict
from typing import Annotated

import typer

from wargym.cli import options
from wargym.cli.output import out, print_json


def bench(names: Annotated[list[str], typer.Argument(metavar="GAME")], as_json: options.Json = False) -> None:
    """Measure the games' speed on this machine."""
    from wargym.envs.registry import get_game
    from wargym.evaluation.bench.games import full_step
    from wargym.evaluation.bench.timing import Clock

    rates = {name: asdict(full_step(get_game(name), Clock(), 4096)) for name in names}
    print_json(rates) if as_json else out.print(rates)
