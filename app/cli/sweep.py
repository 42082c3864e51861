"""`wargym sweep`."""

from pathlib import Path
from typing import Annotated

import typer

from wargym.cli import options, research
from wargym.cli.output import err, progress_bar
from wargym.cli.train import INTERRUPTED, recipe_keys, recipe_layers
from wargym.envs.core.errors import InputError
from wargym.envs.core.extras import require


def sweep(
    name: Annotated[str | None, typer.Argument(metavar="GAME")] = None,
    folder: Annotated[Path | None, typer.Option("--out", help="A new folder for the sweep.")] = None,
    vary: research.Vary = None,
    seeds: Annotated[int, typer.Option(help="How many seeds of each setting.")] = 3,
    algo: options.Algorithm = None,
    recipe: options.RecipeName = None,
    config: options.Config = None,
    settings: options.Settings = None,
    steps: Annotated[int | None, typer.Option(help="Each trial's budget in decisions.")] = None,
    minutes: Annotated[float | None, typer.Option(help="Each trial's budget in time.")] = None,
    seed: Annotated[int | None, typer.Option(help="The first seed.")] = None,
    side: options.Side = None,
    stop_early: Annotated[bool, typer.Option(help="Stop the trials of settings that clearly trail.")] = True,
    resume: Annotated[Path | None, typer.Option(help="Go on with the sweep in this folder.")] = None,
    jobs: research.Jobs = 1,
    ray: research.Ray = None,
    trust: Annotated[
        bool, typer.Option("--trust", help="Let a resumed sweep import the code that it names.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Train over seeds and settings, as in: wargym sweep chariot --vary learning_rate=1e-3,3e-3 --out lr"""
    flags = {"algo": algo, "steps": steps, "minutes": minutes, "seed": seed, "side": side}
    flags = {key: value for key, value in flags.items() if value is not None}
    if resume and (name or folder or vary or recipe or config or settings or flags):
        raise InputError("--resume goes on with the sweep's own settings; it takes only --jobs or --ray")
    if not (path := resume or (name and folder)):
        raise InputError("give a game and a folder, as in: wargym sweep chariot --seeds 3 --out runs/seeds")
    require("train", "A sweep")
    from wargym.envs.registry import get_game
    from wargym.evaluation.variations import cases_of
    from wargym.training.recipe import build_recipe
    from wargym.training.sweep import Setting, Sweep

    if resume:
        chosen = Sweep.open(resume, trust=trust)
    else:
        game, varied = get_game(str(name)), options.parse_variations(vary)
        if "seed" in varied:
            raise InputError("--vary seed: give --seeds N, and --seed for the first of them")
        layers, plans = [*recipe_layers(game, recipe, config, settings), ("the command line", flags)], []
        for case in cases_of(varied, "--vary"):
            plan = build_recipe(game, [*layers, ("--vary", recipe_keys(game, case.changes, "--vary"))])
            plans.append(Setting(labels=case.labels, recipe=plan))
        chosen = Sweep.plan(path, game, plans, seeds, stop_early)
    try:
        pool = research.open_workers(jobs, ray, [chosen.game], chosen.own_code())
        with pool as workers, progress_bar("Training") as advance:
            chosen.save()
            if ray:
                from wargym.training.tune import run_on_tune

                run_on_tune(chosen, advance)
            else:
                chosen.run_locally(workers, advance)
    except KeyboardInterrupt:
        err.print(f"Stopped. To go on: wargym sweep --resume {path}", soft_wrap=True)
        raise typer.Exit(INTERRUPTED) from None
    research.deliver(chosen.report(), path, as_json)
