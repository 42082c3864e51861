"""The benchmark as a picture."""

from typing import Any

from wargym.evaluation.intervals import Estimate
from wargym.evaluation.reports.plots import curves_png
from wargym.evaluation.reports.report import Curves


def to_png(result: dict[str, Any]) -> bytes:
    games = result["games"].items()
    rates = [
        (name, size, each["full_step"]) for name, game in games for size, each in game["batches"].items()
    ]
    sizes = dict.fromkeys(size for _, size, _ in rates)
    rates += [(name, size, rate) for name, rate in result.get("peers", {}).items() for size in sizes]
    plot = Curves("games in the batch", "decisions a second", "game")
    rows = [
        {plot.x: int(size), plot.value: Estimate(rate["median"], rate["low"], rate["high"]), "game": name}
        for name, size, rate in rates
    ]
    return curves_png(rows, plot, "The full step on one core", log=True)
