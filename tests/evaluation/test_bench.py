"""That the benchmark runs and counts right. How fast anything is belongs in no test."""

import json

import numpy as np
import pytest

import wargym
from tests.process import run_python
from wargym.envs.registry import get_game
from wargym.evaluation.bench import games, memory
from wargym.evaluation.bench.timing import Clock, Rate


def test_a_rate_is_the_median_and_range_of_the_repeats_after_a_warm_up():
    rounds = iter([(1, 100.0), (30, 1.0), (10, 1.0), (40, 2.0)])
    assert Clock(seconds=0).rate(lambda: next(rounds)) == Rate(median=20, low=10, high=30)


def test_a_ratio_is_not_moved_by_a_machine_that_slows_down():
    pace = iter(np.repeat(np.arange(1.0, 11), 2))  # each turn of the two is slower than the last
    assert Clock(seconds=0).ratio(lambda: (6, next(pace)), lambda: (2, next(pace))).median == pytest.approx(3)


def test_every_work_takes_turns_with_every_yardstick():
    pace = iter(np.repeat(np.arange(1.0, 11), 4))
    six, twelve, two, three = (lambda n=n: (n, next(pace)) for n in (6, 12, 2, 3))
    ratios = Clock(seconds=0).ratios({"six": six, "twelve": twelve}, {"two": two, "three": three})
    extremes = [[(rate.low, rate.high) for rate in row.values()] for row in ratios.values()]
    np.testing.assert_allclose(extremes, [[(3, 3), (2, 2)], [(6, 6), (4, 4)]])


def test_the_work_that_is_counted_is_the_work_that_was_done():
    batch = wargym.make_batch("hill", 5)
    assert games.stepping(batch)()[0] == batch.state.decisions.sum() == 5
    assert 0 < games.stepping_one(batch.game, "scripted")()[0] <= 12  # one order a round


@pytest.mark.slow
def test_memory_follows_the_batch_and_a_million_steps_leak_nothing():
    game = get_game("hill")
    small, large = (memory.peak_bytes(game, size) for size in (4096, 40_960))
    assert 4096 * memory.bytes_per_game(game) <= small and large <= 11 * small
    # In a process of its own, since the tracer would also count what other tests' threads hold.
    leaked, _ = run_python(
        "from examples.hill import GAME; from wargym.evaluation.bench import memory\n"
        "print(memory.bytes_leaked(GAME))"
    )
    assert int(leaked) < 8000  # a pointer kept at each of the 1,000 calls would be more


@pytest.mark.slow
def test_the_command_measures_every_face_of_a_game(cli):
    code, output, _ = cli("bench", "chariot", "--seconds", 0.001, "--json")
    measured = json.loads(output)["games"]["chariot"]
    rates = [measured["batches"]["4096"][name] for name in ("rules", "full_step", "vector_step")]
    rates += [measured[name] for name in ("sync_vector_env", "async_vector_env", "full_step_on_random_maps")]
    assert code == 0 and all(0 < rate["low"] <= rate["median"] <= rate["high"] for rate in rates)
