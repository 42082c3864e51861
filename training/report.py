"""What a finished run leaves to look at: its learning curve, its score and a game."""

import json
from collections.abc import Sequence

from wargym.envs.core.files import csv_text, write_atomically
from wargym.envs.core.table import Table
from wargym.evaluation.intervals import Estimate
from wargym.evaluation.match import MatchResult
from wargym.evaluation.reports.plots import curves_png
from wargym.evaluation.reports.report import Curves
from wargym.evaluation.versions import versions
from wargym.evaluation.watch import play_shots, save_shots
from wargym.training.folder import CurvePoint
from wargym.training.run import Run


def write_report(run: Run) -> MatchResult:
    path, recipe = run.folder.path, run.recipe
    write_atomically(path / "curve.csv", _curve_csv(run.curve))
    write_atomically(
        path / "curve.png", _curve_png(run.curve, f"{run.game.name}, {recipe.algo}, seed {recipe.seed}")
    )
    match = run.match(recipe.opponent, recipe.test_games, recipe.test_seed)
    result = {
        "format": "wargym result",
        "version": 1,
        **versions(run.game, [run.folder.source_of(recipe.opponent)], run.config),
    }
    result |= {"against": recipe.opponent, "steps": run.steps, "minutes": run.minutes, **match.summary()}
    table, seat = Table(run.game, run.config, recipe.test_seed), run.game.seats_of(recipe.side)[0]
    save_shots(path / "game.gif", play_shots(table, run.agent(), run.load_agent(recipe.opponent), seat))
    write_atomically(path / "result.json", json.dumps(result, indent=2) + "\n")  # last: it marks the end
    return match


def _curve_csv(curve: Sequence[CurvePoint]) -> str:
    rows = ([round(cell, 4) if isinstance(cell, float) else cell for _, cell in point] for point in curve)
    return csv_text([list(CurvePoint.model_fields), *rows])


def _curve_png(curve: Sequence[CurvePoint], title: str) -> bytes:
    plot = Curves("minutes of training", f"wins ({curve[0].games:,} games, 95% interval)", "rival")
    rows = [
        {
            plot.x: point.minutes,
            plot.value: Estimate(point.score, point.low, point.high, ".1%"),
            plot.series: f"against {point.against}",
        }
        for point in curve
    ]
    return curves_png(rows, plot, title)
