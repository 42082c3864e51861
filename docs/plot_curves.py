"""Draw runs' learning curves together: python docs/plot_curves.py OUT.png LABEL=FOLDERS ...

FOLDERS is a relative pattern such as `runs/stock-*`. Runs are thin lines, and their mean a thick one.
"""

import csv
import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from numpy.typing import NDArray

AGAINST = "scripted"


def read_curve(folder: Path) -> NDArray[np.float64]:
    """Rows of minutes and score."""
    with (folder / "curve.csv").open(encoding="utf-8-sig", newline="") as file:
        points = [point for point in csv.DictReader(file) if point["against"] == AGAINST]
    return np.array([[float(point["minutes"]), float(point["score"])] for point in points])


def main(out: str, *groups: str) -> None:
    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.add_subplot(xlabel="minutes of training", ylabel=f"share of wins against {AGAINST}")
    for number, group in enumerate(groups):
        label, _, pattern = group.partition("=")
        curves = [read_curve(folder) for folder in sorted(Path().glob(pattern))]
        if not curves:
            sys.exit(f"no folder matches {pattern}")
        for curve in curves:
            axes.plot(*curve.T, color=f"C{number}", alpha=0.35, linewidth=1)
        axes.plot(*np.mean(curves, axis=0).T, color=f"C{number}", linewidth=2.5, label=label)
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(out, dpi=110)


if __name__ == "__main__":
    main(*sys.argv[1:])
