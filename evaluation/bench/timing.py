"""Timing with repeats."""

import statistics
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

_TURNS = 3

Round = Callable[[], tuple[float, float]]
"""Does a little work, and returns how much and the seconds that the part under test took."""


@dataclass(frozen=True)
class Rate:
    """Work a second: the median of the repeats, and their range."""

    median: float
    low: float
    high: float

    @classmethod
    def of(cls, repeats: Sequence[float]) -> "Rate":
        return cls(statistics.median(repeats), min(repeats), max(repeats))


@dataclass(frozen=True)
class Clock:
    seconds: float = 0.5  # of each repeat
    repeats: int = 3

    def rate(self, work: Round) -> Rate:
        work()  # compiles, and warms the caches
        return Rate.of([self._once(work) for _ in range(self.repeats)])

    def ratio(self, work: Round, yardstick: Round) -> Rate:
        return self.ratios({"work": work}, {"yardstick": yardstick})["work"]["yardstick"]

    def ratios(
        self, works: Mapping[str, Round], yardsticks: Mapping[str, Round]
    ) -> dict[str, dict[str, Rate]]:
        """Each work's rate over each yardstick's. They take short turns, since a machine's speed drifts."""
        short, rounds = Clock(self.seconds / _TURNS), [*works.values(), *yardsticks.values()]
        for work in rounds:
            work()
        turns = [{work: short._once(work) for work in rounds} for _ in range(self.repeats * _TURNS)]
        return {
            name: {
                other: Rate.of([turn[work] / turn[yardstick] for turn in turns])
                for other, yardstick in yardsticks.items()
            }
            for name, work in works.items()
        }

    def _once(self, work: Round) -> float:
        done, spent, end = 0.0, 0.0, time.perf_counter() + self.seconds
        while not done or time.perf_counter() < end:
            amount, seconds = work()
            done, spent = done + amount, spent + seconds
        return done / spent


def timed(work: Callable[..., object], *args: object) -> float:
    began = time.perf_counter()
    work(*args)
    return time.perf_counter() - began


class Stopwatch:
    """Adds up the time spent in one method of one object."""

    def __init__(self, owner: object, method: str) -> None:
        self._method, self.seconds = getattr(owner, method), 0.0
        setattr(owner, method, self)

    def __call__(self, *args: object, **named: object) -> object:
        began = time.perf_counter()
        try:
            return self._method(*args, **named)
        finally:
            self.seconds += time.perf_counter() - began
