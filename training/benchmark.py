"""Training on the benchmark's tasks, and the curves that it gives on their test splits."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wargym.agents.bot_file import read_bot
from wargym.envs.core.config import validate
from wargym.envs.core.errors import InputError
from wargym.evaluation.intervals import share_of, share_over_seeds
from wargym.evaluation.match import Progress, play_all
from wargym.evaluation.reports.report import Bars, Curves, Report, Row, Table
from wargym.evaluation.suite import Suite, Task, aggregate_table
from wargym.evaluation.workers import Workers
from wargym.training.folder import RunFolder
from wargym.training.recipe import Layer, Recipe, build_recipe
from wargym.training.trial import check_is_the_same, train_trial

_FIXED = {"steps", "minutes", "seed", "side", "opponent"}
_REWARD_KEYS = {"shaping", "refund_shaping"}


def task_recipe(suite: Suite, task: Task, layers: Sequence[Layer], seed: int) -> Recipe:
    """The baseline, or the shipped recipe of an algorithm that the layers name, held to the task's terms."""
    rewards = dict(task.rewards)
    for source, keys in layers:
        config = validate(Recipe, {"config": keys.get("config", {})}, source).config
        if fixed := (_FIXED & {*keys}) | ({*config} - _REWARD_KEYS):
            raise InputError(f"{source}: the benchmark fixes {', '.join(sorted(fixed))}")
        rewards |= config
    if not any("algo" in keys for _, keys in layers):
        # With every default spelt out, so that a change to the shipped recipes leaves the baseline alone.
        baseline = Recipe.model_validate(suite.baseline).model_dump(exclude=_FIXED)
        layers = [("the benchmark", baseline), *layers]
    terms = {"steps": task.steps, "seed": seed, "side": task.side, "opponent": task.against}
    terms |= {"checkpoints": suite.curve_points, "validation_games": 1}  # the curve is measured afterwards
    recipe = build_recipe(task.load_game(), [*layers, ("the benchmark", terms)])
    selfplay = recipe.selfplay.model_copy(update={"variants": [{}]})
    return recipe.model_copy(update={"config": task.train | rewards, "selfplay": selfplay})


def run_benchmark(
    suite: Suite,
    tasks: Mapping[str, Task],
    recipes: Mapping[str, Sequence[Recipe]],
    path: Path,
    workers: Workers,
    progress: Progress,
) -> Report:
    """Train what `path` does not yet hold, with a recipe for each seed of each task, and test it all."""
    trials = [
        (
            name,
            task,
            RunFolder(path / name / f"seed-{recipe.seed}", task.load_game(), recipe),
            suite.curve_games,
        )
        for name, task in tasks.items()
        for recipe in recipes[name]
    ]
    curves: list[list[Row]] = []
    tests: dict[str, list[NDArray[Any]]] = {name: [] for name in tasks}
    for curve, last in workers.run((_train_and_test, trial) for trial in trials):
        curves.append(curve)
        tests[curve[0]["task"]].append(last)
        progress(len(curves) / len(trials))
    finals: list[Row] = []
    tables = []
    for name, task in tasks.items():
        own = [curve for curve in curves if curve[0]["task"] == name]
        scores = np.array([curve[-1]["score"].mean for curve in own])
        row = {"task": name, "steps": task.steps, "seeds": len(own), "games": task.games}
        share = share_over_seeds(scores, task.games)
        finals.append(row | {"score": share} | task.scaled_column(share))
        rows, plot = [point for curve in own for point in curve], Curves("steps", "score", "seed")
        tables.append(
            Table(f"curves_{name}", name, rows, f"On the test split, against {task.against}.", plot)
        )
    note = "The share of the wins on the test split, with a 95% interval over the seeds."
    overall = aggregate_table(
        {curves[0][0]["algo"]: [(tasks[name], np.array(tests[name])) for name in tasks]}
    )
    tables = [Table("scores", "Final scores", finals, note, Bars("score")), *overall, *tables]
    return Report(f"The benchmark {suite.name}", suite.facts(tasks), tables)


def _train_and_test(trial: tuple[str, Task, RunFolder, int]) -> tuple[list[Row], NDArray[Any]]:
    """The curve, and the last checkpoint's share of each test game."""
    name, task, folder, curve_games = trial
    if folder.read_checkpoint()[0].steps < task.steps:
        train_trial(folder, lambda last: not last)  # a run's own report would only repeat the test
    check_is_the_same(folder)
    kept = {
        read_bot(bot, folder.game).card.steps: bot for bot in folder.path.glob("checkpoints/*.safetensors")
    }
    # A kill during a validation leaves a bot that the resumed run did not come from.
    stages = sorted(kept.keys() & {point.steps for point in folder.read_checkpoint()[0].curve})
    fixtures = [
        task.fixture(kept[steps], None if steps == stages[-1] else curve_games, trust=True)
        for steps in stages
    ]
    matches = play_all(fixtures)
    curve: list[Row] = [
        {
            "task": name,
            "algo": folder.recipe.algo,
            "seed": folder.recipe.seed,
            "steps": steps,
            "games": match.games,
            "score": share_of(match.scores),
        }
        for steps, match in zip(stages, matches, strict=True)
    ]
    return curve, matches[-1].scores
