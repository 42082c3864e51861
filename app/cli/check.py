"""`wargym check`."""

import os
import sys
import traceback
from pathlib import Path

import typer

from wargym.cli import options
from wargym.cli.output import out, print_json

FAILED = 1


def check(name: options.GameName, as_json: options.Json = False) -> None:
    """Run the conformance suite on a game, with every array index checked. A failure exits with 1."""
    if "numba" not in sys.modules:  # kernels that are already loaded cannot be changed
        os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
    from wargym.envs.registry import get_game
    from wargym.evaluation.conformance import CHECKS

    game = get_game(name)
    failures: dict[str, str] = {}
    for each in CHECKS:
        title = each.__name__.replace("_", " ")
        try:
            each(game)
        except Exception as error:  # a faulty game can raise anything
            told = _explain(error)
            failures[title] = "as above" if told in failures.values() else told
        if not as_json:
            out.print(
                f"FAIL  {title}: {failures[title]}" if title in failures else f"ok    {title}", soft_wrap=True
            )
    if as_json:
        print_json(
            {"game": game.name, "game_version": game.version, "checks": len(CHECKS), "failures": failures}
        )
    else:
        out.print(f"{name} passes {len(CHECKS) - len(failures)} of {len(CHECKS)} checks.")
    if failures:
        raise typer.Exit(FAILED)


def _explain(error: Exception) -> str:
    if isinstance(error, AssertionError) and str(error):
        return str(error)
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}: {str(error) or place.line}"
