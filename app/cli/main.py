"""The entry point. Commands import the engine only when they run, which keeps `--help` quick."""

import io
import sys
import warnings
from importlib import import_module
from importlib.util import find_spec
from typing import Annotated

import typer

import wargym
from wargym.cli.bench import bench
from wargym.cli.benchmark import benchmark
from wargym.cli.calibrate import calibrate
from wargym.cli.check import check
from wargym.cli.evaluate import evaluate
from wargym.cli.exploit import exploit
from wargym.cli.league import league
from wargym.cli.output import err, out
from wargym.cli.pair import pair
from wargym.cli.serve import serve
from wargym.cli.study import study
from wargym.cli.sweep import sweep
from wargym.cli.train import train
from wargym.cli.watch import watch
from wargym.envs.core.errors import InputError
from wargym.envs.registry import REGISTRY

BAD_INPUT = 2

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)
app.command()(train)
app.command("eval")(evaluate)
app.command()(exploit)
app.command()(calibrate)
app.command()(league)
app.command()(study)
app.command()(sweep)
app.command()(benchmark)
app.command()(watch)
app.command()(check)
app.command()(bench)
app.command()(serve)
app.command()(pair)
for name in ("tournament", *REGISTRY):
    module = f"wargym.cli.{name.replace('-', '_')}"
    if find_spec(module):
        app.add_typer(import_module(module).app, name=name, no_args_is_help=True)


def _print_version(asked: bool) -> None:
    if asked:
        out.print(f"wargym {wargym.__version__}")
        raise typer.Exit


@app.callback()
def _wargym(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Tabletop wargames as fast Gymnasium environments, with bots worth playing."""


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name that the terminal cannot spell is no reason to fail
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: err.print(f"warning: {message}", soft_wrap=True)
            app(arguments, prog_name="wargym")
    except InputError as error:
        err.print(f"error: {error}", soft_wrap=True)
        sys.exit(BAD_INPUT)
