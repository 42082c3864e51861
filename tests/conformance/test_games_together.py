import pytest

import wargym
from tests.process import run_python
from wargym.envs.registry import REGISTRY


@pytest.mark.slow
@pytest.mark.parametrize("order", [1, -1])
def test_games_compiled_by_other_processes_replay_in_one(order):
    games = list(REGISTRY)[::order]
    for game in games:
        wargym.make_batch(game)  # compiled here, or by whichever worker came first
    run_python(
        f"from tests.conformance.record import assert_replays\nfor game in {games}: assert_replays(game)"
    )
