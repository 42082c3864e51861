from wargym.web.bench import measure


def test_the_benchmark_plays_and_times_requests():
    measured = measure(["chariot"], seconds=1, decisions=4)
    load, waits = measured["under_load"], measured["normal_bots_between_decisions"]["chariot"]
    assert load["requests"] >= 1
    assert 0 < load["median_ms"] <= load["p95_ms"]
    assert waits["decisions"] == 4
    assert waits["longest_seconds"] > 0
