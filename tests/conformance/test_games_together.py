import pytest

from tests.process import run_python
from wargym.envs.registry import REGISTRY


@pytest.mark.slow
@pytest.mark.parametrize("order", [1, -1])
def test_games_compiled_by_other_processes_replay_in_one(order):
    for game in REGISTRY:
        if order == 1:
            run_python(f"import tests.conftest, wargym; wargym.make_batch({game!r})")
    games = list(REGISTRY)[::order]
    run_python(
        f"from tests.conformance.record import assert_replays\nfor game in {games}: assert_replays(game)"
    )
