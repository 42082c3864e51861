"""`wargym train`."""

import os
import shlex
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wargym.cli import options
from wargym.cli.output import err, out, progress_bar
from wargym.envs.core.errors import InputError, unknown
from wargym.envs.core.extras import require

if TYPE_CHECKING:
    from wargym.envs.core.game import Game
    from wargym.training.recipe import Layer
    from wargym.training.run import Listener, Run

INTERRUPTED = 130

Init = Annotated[
    str | None, typer.Option(metavar="AGENT", help="Start from a shipped bot, a run or a bot file.")
]


def train(
    name: Annotated[str | None, typer.Argument(metavar="GAME")] = None,
    folder: Annotated[Path | None, typer.Option("--out", help="A new folder for the run.")] = None,
    algo: options.Algorithm = None,
    recipe: options.RecipeName = None,
    config: options.Config = None,
    settings: Annotated[
        list[str] | None,
        typer.Option(
            "--set", metavar="KEY=VALUE", help="A key of the recipe or the config: sb3.n_epochs=2, players=6."
        ),
    ] = None,
    steps: Annotated[int | None, typer.Option(help="The budget in decisions.")] = None,
    minutes: Annotated[float | None, typer.Option(help="The budget in time.")] = None,
    seed: Annotated[int | None, typer.Option(help="Fixes the first weights and the games.")] = None,
    side: options.Side = None,
    device: Annotated[str | None, typer.Option(help="Torch's device, such as cuda.")] = None,
    resume: Annotated[Path | None, typer.Option(help="Go on with the run in this folder.")] = None,
    trust: Annotated[
        bool,
        typer.Option("--trust", help="Let a resumed run, a recipe or a bot import the code that it names."),
    ] = False,
    init: Init = None,
) -> None:
    """Train a bot, score it on fresh games, and leave a learning curve and a GIF in its folder."""
    flags = {"algo": algo, "steps": steps, "minutes": minutes, "seed": seed, "side": side, "init": init}
    flags = {key: value for key, value in flags.items() if value is not None}
    if resume and (name or folder or recipe or config or settings or flags):
        raise InputError("--resume goes on with the run's own recipe, and takes only --device and --trust")
    flags |= {"device": device} if device else {}
    if not (path := resume or (name and folder)):
        raise InputError("give a game and a folder, as in: wargym train chariot --out runs/racer")
    require("train", "Training")
    from wargym.envs.registry import get_game
    from wargym.training import train as training
    from wargym.training.folder import RunFolder
    from wargym.training.recipe import build_recipe
    from wargym.web.solo.games import MODULES

    try:
        with progress_bar("Training", 1.0) as advance:
            if resume:
                match = training.resume(resume, listener(advance), trust=trust, device=device)
            else:
                game = get_game(str(name))
                layers = [*recipe_layers(game, recipe, config, settings), ("the command line", flags)]
                plan = training.on_two_cores(build_recipe(game, layers, trust=trust))
                match = training.start(game, plan, path, listener(advance), trust=trust)
    except KeyboardInterrupt:
        err.print(f"Stopped. To go on from the last checkpoint: wargym train --resume {path}", soft_wrap=True)
        raise typer.Exit(INTERRUPTED) from None
    taken = (finished := RunFolder.open(path)).read_checkpoint()[0].steps
    if finished.recipe.steps and taken > finished.recipe.steps:
        out.print(
            f"It took {taken:,} steps, not {finished.recipe.steps:,}, since a run ends with a whole rollout."
        )
    out.print(f"On fresh games the bot scores {match}.", soft_wrap=True)
    out.print(
        f"{path} has bot.safetensors, curve.png, game.gif, result.json and tensorboard/.", soft_wrap=True
    )
    if finished.game.name in MODULES and not (
        finished.recipe.observation or ":" in finished.recipe.network.kind
    ):
        bot = f"{path.resolve().name.replace('=', '-')[:80]}={path}"
        quoted = subprocess.list2cmdline([bot]) if os.name == "nt" else shlex.quote(bot)
        out.print(f"To play against it: wargym serve --bot {quoted}", soft_wrap=True)


def recipe_layers(
    game: "Game", recipe: str | None, config: str | None, settings: list[str] | None
) -> list["Layer"]:
    from wargym.training.recipe import recipe_file

    layers = [recipe_file(game, recipe)] if recipe else []
    if config:
        layers.append((config, {"config": game.load_config(config).given()}))
    return [*layers, ("--set", recipe_keys(game, options.parse_settings(settings), "--set"))]


def recipe_keys(game: "Game", given: dict[str, Any], flag: str) -> dict[str, Any]:
    """Keys of the recipe stay where they are, and those of the game's config go under `config`."""
    from wargym.envs.core.config import merge
    from wargym.training.recipe import Recipe

    changes: dict[str, Any] = {}
    for key, value in given.items():
        if key not in (valid := {**game.config.model_fields, **Recipe.model_fields}):
            raise InputError(f"{flag}: {unknown('key', key, valid)}")
        changes = merge(changes, {key: value} if key in Recipe.model_fields else {"config": {key: value}})
    return changes


def listener(advance: Callable[..., None]) -> "Listener":
    """Moves the bar, and prints each validation as it comes."""
    told = 0

    def listen(run: "Run") -> None:
        nonlocal told
        advance(run.progress, f"{run.steps:,} steps")
        if len(run.curve) > told:
            told = len(run.curve)
            latest = [point for point in run.curve if point.steps == run.curve[-1].steps]
            scores = ", ".join(f"{point.against} {point.score:.0%}" for point in latest)
            when = f"{latest[0].minutes:5.1f} min {latest[0].steps:>11,} steps"
            err.print(f"{when}; {latest[0].games} games against {scores}", soft_wrap=True)

    return listen
