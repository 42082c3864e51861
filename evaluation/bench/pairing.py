"""How fast the pairing solver is, alone and beside a plain SciPy recursion. Times are processor seconds."""

import statistics
import time
import tracemalloc
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np
from scipy.optimize import linprog

from wargym.agents.pairing import Draft, Sheet
from wargym.envs.core.batch import Batch
from wargym.envs.pairing.config import sheet_of
from wargym.envs.pairing.game import GAME
from wargym.evaluation.bench.memory import tracing

_SLOWEST_ADVANTAGE = 8  # the time levels off at about this many points
_REPEAT_SECONDS = 0.2  # a solve is repeated until it has taken this long, and the median is given


def measure(full: bool) -> dict[str, float]:
    """The time of each solve from nothing, once compiled. `full` adds the long ones, and their memory."""
    six, eight, scenarios = _plain_sheet(6), _plain_sheet(8), _fresh_sheet({})
    _compile(six)
    began = time.process_time()
    expected = scipy_value(six.score[0])
    figures = {"scipy_6_seconds": time.process_time() - began}
    if abs(Draft(six, procedure="wtc").value - expected) > 1e-6:
        raise ArithmeticError("the solver and the SciPy recursion disagree")
    figures["wtc_6_seconds"] = _seconds(six, procedure="wtc")
    figures["times_faster_than_scipy"] = figures["scipy_6_seconds"] / figures["wtc_6_seconds"]
    figures["wtc_8_seconds"] = _seconds(eight, procedure="wtc")
    figures["inter_region_seconds"] = _seconds(scenarios)
    if full:
        figures |= _long_solves(eight, scenarios)
    return figures


def _long_solves(eight: Sheet, scenarios: Sheet) -> dict[str, float]:
    """Kernels allocate nothing, so tracing sees all of a solve's memory. The times include its small cost."""
    win = {"procedure": "wtc", "objective": "win"}
    solves: dict[str, tuple[Sheet, dict[str, Any]]] = {
        "wtc_10": (_plain_sheet(10), {"procedure": "wtc"}),
        "inter_region_advantage": (scenarios, {"advantage": _SLOWEST_ADVANTAGE}),
        "win_8_whole": (eight, win),
        "win_8_decimal": (_decimal_sheet(eight), win),
    }
    figures = {}
    for name, (sheet, rules) in solves.items():
        with tracing():
            figures[f"{name}_seconds"] = _seconds(sheet, **rules)
            figures[f"{name}_megabytes"] = tracemalloc.get_traced_memory()[1] / 1e6
    return figures


def scipy_value(scores: Any) -> float:
    """`wtc` as one would first write it: memoised on the hands, 2×2 games by formula, the rest by HiGHS."""

    @cache
    def value(ours: frozenset[int], theirs: frozenset[int]) -> float:
        return _linear_program([[clicks(ours - {a}, theirs - {b}, a, b) for b in theirs] for a in ours])

    def clicks(ours: frozenset[int], theirs: frozenset[int], a: int, b: int) -> float:
        def choices(xs: tuple[int, int], ys: tuple[int, int]) -> float:
            outcomes = (scores[a, y] + scores[x, b] + rest(xs, ys, x, y) for y in ys for x in xs)
            return _two_by_two(*outcomes)

        def rest(xs: tuple[int, int], ys: tuple[int, int], x: int, y: int) -> float:
            if len(ours) > 3:
                return value(ours - {x}, theirs - {y})
            leftovers = zip(ours - set(xs), theirs - set(ys), strict=True)
            return scores[sum(xs) - x, sum(ys) - y] + sum(scores[pair] for pair in leftovers)

        return _linear_program(
            [[choices(xs, ys) for ys in combinations(theirs, 2)] for xs in combinations(ours, 2)]
        )

    return value(*[frozenset(range(len(scores)))] * 2)


def _two_by_two(a: float, b: float, c: float, d: float) -> float:
    floor = max(min(a, b), min(c, d))
    return floor if min(max(a, c), max(b, d)) - floor < 1e-9 else (a * d - b * c) / (a + d - b - c)


def _linear_program(payoffs: list[list[float]]) -> float:
    shifted = np.array(payoffs) + 1.0  # scores are never negative, so this game's value is positive
    rows, columns = shifted.shape
    return -1.0 / linprog(-np.ones(columns), A_ub=shifted, b_ub=np.ones(rows)).fun - 1.0


def _fresh_sheet(config: dict[str, Any]) -> Sheet:
    return sheet_of(Batch(GAME, config=config).state.match[0])


def _plain_sheet(players: int) -> Sheet:
    return Sheet.of(_fresh_sheet({"procedure": "wtc", "players": players}).score)


def _decimal_sheet(whole: Sheet) -> Sheet:
    """No two ways to the same hands give the same total, which is the worst case."""
    above, below, spread = np.random.default_rng(0).uniform(0, 3, (3, *whole.score.shape))
    return Sheet.of(
        best=(whole.score + above).clip(0, 20), worst=(whole.score - below).clip(0, 20), spread=2 + spread
    )


def _compile(six: Sheet) -> None:
    _ = Draft(six, advantage=1).play("Collapse", "Rout Them").value


def _seconds(sheet: Sheet, **rules: Any) -> float:
    times: list[float] = []
    while sum(times) < _REPEAT_SECONDS:
        began = time.process_time()
        _ = Draft(sheet, **rules).value
        times.append(time.process_time() - began)
    return statistics.median(times)
