"""The entry point. Commands import the engine only when they run, which keeps `--help` quick."""

import io
import sys
import warnings
from importlib import import_module
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import Annotated

import typer

import wargym
from wargym.cli.output import err, out
from wargym.envs.core.errors import InputError
from wargym.envs.registry import REGISTRY

BAD_INPUT = 2
_COMMANDS = "train eval exploit calibrate league study sweep benchmark watch check bench serve pair"

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)
for name in _COMMANDS.split():
    function = "evaluate" if name == "eval" else name  # in a module of the same name
    app.command(name)(resolve_name(f"wargym.cli.{function}:{function}"))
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
