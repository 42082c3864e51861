"""The benchmark as a picture."""

from typing import Any

from wargym.evaluation.reports.png import plot_lines


def to_png(result: dict[str, Any]) -> bytes:
    lines = {
        name: [(int(size), batch["full_step"]["median"]) for size, batch in game["batches"].items()]
        for name, game in result["games"].items()
    }
    sizes = [size for size, _ in next(iter(lines.values()))]
    lines |= {
        name: [(size, peer["median"]) for size in sizes] for name, peer in result.get("peers", {}).items()
    }
    labels = {"xlabel": "games in the batch", "ylabel": "decisions a second"}
    return plot_lines(lines, title="The full step on one core", xscale="log", yscale="log", **labels)
