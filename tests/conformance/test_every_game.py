"""The checks that every registered game passes."""

import pytest

from tests.conformance.record import assert_replays
from tests.process import run_python
from wargym.envs.registry import REGISTRY, get_game
from wargym.evaluation.conformance import CHECKS

pytestmark = pytest.mark.parametrize("game", REGISTRY)


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.__name__)
def test_conformance(game, check):
    check(get_game(game))


def test_the_stored_playthrough_still_plays(game):
    assert_replays(game)


def test_play_stays_within_every_array(game):
    run_python(
        "import tests.conftest\n"
        "from wargym.envs.registry import get_game\n"
        "from wargym.evaluation import conformance\n"
        f"conformance.play_keeps_the_invariants_and_ends(get_game({game!r}))\n"
        f"conformance.wild_commands_are_refused_or_keep_the_invariants(get_game({game!r}))\n",
        NUMBA_BOUNDSCHECK=1,
    )
