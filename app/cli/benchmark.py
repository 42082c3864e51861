"""`wargym benchmark`."""

from pathlib import Path
from typing import Annotated

import typer

from wargym.cli import options, research
from wargym.cli.output import progress_bar
from wargym.cli.train import recipe_layers
from wargym.envs.core.errors import InputError
from wargym.envs.core.extras import require


def benchmark(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[TASK]...", help="By default, all five.")
    ] = None,
    folder: Annotated[
        Path | None,
        typer.Option("--out", help="A folder for the runs and the report. Give it again to go on."),
    ] = None,
    agents: Annotated[
        list[str] | None,
        typer.Option("--agent", help="Train nothing, and score this agent. Repeat it for more."),
    ] = None,
    seeds: Annotated[int, typer.Option(min=1, max=100, help="How many runs of each task.")] = 3,
    algo: options.Algorithm = None,
    recipe: options.RecipeName = None,
    settings: options.Settings = None,
    jobs: research.Jobs = 1,
    trust: options.Trust = False,
    as_json: options.Json = False,
    version: Annotated[str, typer.Option("--suite", help="wargym5-v0 or wargym5-v1.")] = "wargym5-v0",
) -> None:
    """Train on the learning benchmark, or score an agent on its test splits. For speed, see `bench`."""
    if not folder and not agents:
        raise InputError("give --out FOLDER to train, or --agent AGENT to score one")
    if agents and (algo or recipe or settings):
        raise InputError("--agent trains nothing, so it takes no --algo, --recipe or --set")
    from wargym.evaluation.suite import load_suite
    from wargym.evaluation.workers import local_workers

    suite = load_suite(version)
    tasks = suite.choose(names or ())
    if folder:
        research.check_writable(folder, is_folder=True)
    with local_workers(jobs) as workers, progress_bar("Benchmarking", 1.0) as advance:
        if agents or not folder:
            report = suite.score(tasks, agents or (), workers, advance, trust=trust)
        else:
            require("train", "Training")
            from wargym.training.benchmark import run_benchmark, task_recipe

            recipes = {}
            for name, task in tasks.items():
                layers = recipe_layers(task.load_game(), recipe, None, settings)
                layers += [("--algo", {"algo": algo})] if algo else []
                recipes[name] = [task_recipe(suite, task, layers, seed) for seed in range(seeds)]
            report = run_benchmark(suite, tasks, recipes, folder, workers, advance)
    research.deliver(report, folder, as_json)
