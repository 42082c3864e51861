"""What a finished run leaves to look at: its learning curve, its score and a game."""

import io
import json
from collections.abc import Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from wargym.agents.loading import load_agent
from wargym.envs.core.files import csv_text, write_atomically
from wargym.envs.core.table import Table
from wargym.evaluation.match import Match
from wargym.evaluation.versions import versions
from wargym.evaluation.watch import play_shots, save_shots
from wargym.training.folder import CurvePoint
from wargym.training.run import Run

_TEST_SEED = 0  # the default of `wargym eval`, which therefore gives the same score


def write_report(run: Run) -> Match:
    path, recipe = run.folder.path, run.recipe
    write_atomically(path / "curve.csv", _curve_csv(run.curve))
    write_atomically(
        path / "curve.png", _curve_png(run.curve, f"{run.game.name}, {recipe.algo}, seed {recipe.seed}")
    )
    match = run.match(recipe.opponent, recipe.test_games, _TEST_SEED)
    result = {"format": "wargym result", "version": 1, **versions(run.game, [recipe.opponent])}
    result |= {"against": recipe.opponent, "steps": run.steps, "minutes": run.minutes, **match.summary()}
    table, seat = Table(run.game, run.config, _TEST_SEED), run.game.seats_of(recipe.side)[0]
    save_shots(path / "game.gif", play_shots(table, run.agent(), load_agent(run.game, recipe.opponent), seat))
    write_atomically(path / "result.json", json.dumps(result, indent=2) + "\n")  # last: it marks the end
    return match


def _curve_csv(curve: Sequence[CurvePoint]) -> str:
    rows = ([round(cell, 4) if isinstance(cell, float) else cell for _, cell in point] for point in curve)
    return csv_text([list(CurvePoint.model_fields), *rows])


def _curve_png(curve: Sequence[CurvePoint], title: str) -> bytes:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.add_subplot(title=title, xlabel="minutes of training", ylim=(0, 1.02))
    axes.set_ylabel(f"share of wins ({curve[0].games:,} games, 95% interval)")
    for against in dict.fromkeys(point.against for point in curve):
        points = [point for point in curve if point.against == against]
        minutes = [point.minutes for point in points]
        axes.plot(minutes, [point.score for point in points], marker=".", label=f"against {against}")
        axes.fill_between(
            minutes, [point.low for point in points], [point.high for point in points], alpha=0.15
        )
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)
    axes.legend()
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=120)
    return file.getvalue()
