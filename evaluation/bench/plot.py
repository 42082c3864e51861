"""The benchmark as a picture."""

import io
from typing import Any

from matplotlib.figure import Figure


def to_png(result: dict[str, Any]) -> bytes:
    figure = Figure(figsize=(7.5, 4), layout="constrained")
    axes = figure.add_subplot(xscale="log", yscale="log", xlabel="games in the batch")
    axes.set(ylabel="decisions a second", title="The full step on one core")
    for name, game in result["games"].items():
        rates = [batch["full_step"]["median"] for batch in game["batches"].values()]
        axes.plot([int(size) for size in game["batches"]], rates, marker="o", label=name)
    for style, (name, rate) in zip(("--", "-.", ":"), result.get("peers", {}).items(), strict=False):
        axes.axhline(rate["median"], color="grey", linestyle=style, label=name)
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right center", fontsize="small")
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=110)
    return file.getvalue()
