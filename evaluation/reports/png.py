"""Line plots as PNG. They need Matplotlib, which comes with the `train` extra."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.figure import Figure


def plot_lines(lines: Mapping[str, Sequence[Sequence[float]]], **labels: Any) -> bytes:
    """A point is (x, y), or (x, y, low, high) for a band. `labels` are properties of Matplotlib's axes."""
    figure, file = Figure(figsize=(7.5, 4), layout="constrained"), io.BytesIO()
    axes = figure.add_subplot(**labels)
    for name, points in lines.items():
        x, y, *band = zip(*points, strict=True)
        axes.plot(x, y, marker=".", label=name)
        if band:
            axes.fill_between(x, band[0], band[1], alpha=0.15)
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right center", fontsize="small")
    figure.savefig(file, format="png", dpi=120)
    return file.getvalue()
