"""The benchmark's figures, against a clock that the test keeps."""

import time
from itertools import count
from types import SimpleNamespace

import pytest

from wargym.web import bench


@pytest.mark.slow
def test_the_benchmark_gives_the_times_of_what_it_asked_for(monkeypatch):
    """Each reading is later by one more second, so the nth thing that is timed takes 2n seconds."""
    readings, rounds = (n * (n + 1) // 2 for n in count(1)), count()
    clock = SimpleNamespace(
        perf_counter=lambda: next(readings), monotonic=lambda: next(rounds), sleep=time.sleep
    )
    monkeypatch.setattr(bench, "time", clock)
    measured = bench.measure(["chariot"], seconds=4.5, decisions=4)
    assert measured["normal_bots_between_decisions"] == {"chariot": {"decisions": 4, "longest_seconds": 8}}
    load = measured["under_load"]  # five requests, of 10, 12, 14, 16 and 18 s
    assert (load["requests"], load["median_ms"], load["p95_ms"]) == (5, 14_000, pytest.approx(17_600))
