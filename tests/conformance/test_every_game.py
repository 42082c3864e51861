"""The checks that every registered game passes."""

from dataclasses import replace

import gymnasium
import numpy as np
import pytest
from stable_baselines3.common.env_checker import check_env

import wargym
from tests.conformance.record import FOLDER, assert_replays
from tests.process import run_python
from wargym.agents.search import Budget
from wargym.envs.core.lineup import legal_actions
from wargym.envs.registry import REGISTRY, get_game
from wargym.evaluation import conformance
from wargym.evaluation.conformance import CHECKS, positions

pytestmark = pytest.mark.parametrize("game", REGISTRY, scope="module")  # by game, so its setups stay cached
UNDER_BOUNDS_CHECKS = [
    "play_keeps_the_invariants_and_ends",
    "wild_commands_are_refused_or_keep_the_invariants",
]


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", [each.__name__ for each in CHECKS if each.__name__ not in UNDER_BOUNDS_CHECKS]
)
def test_conformance(game, name):
    getattr(conformance, name)(get_game(game))


def test_the_stored_playthroughs_still_play(game):
    assert_replays(game)
    if (FOLDER / f"{game}-v1.json").exists():
        assert_replays(f"{game}-v1")


@pytest.mark.slow
def test_play_forged_states_and_spoilt_files_stay_within_every_array(game):
    """All in one process, since bounds checks need a compile of their own."""
    faults, _ = run_python(
        "from tests.conformance import forging\n"
        "from tests.release import spoiling\n"
        "from wargym.envs.registry import get_game\n"
        "from wargym.evaluation import conformance\n"
        f"game = get_game({game!r})\n"
        f"for name in {UNDER_BOUNDS_CHECKS}: getattr(conformance, name)(game)\n"
        "print(*forging.faults(game, 400), *spoiling.faults(game.name, 40), sep='\\n', end='')\n",
        NUMBA_BOUNDSCHECK=1,
    )
    assert faults == ""


@pytest.mark.slow
def test_stable_baselines3_accepts_it(game):
    for env_id in REGISTRY[game].env_ids:
        check_env(gymnasium.make(env_id).unwrapped, skip_render_check=False)


@pytest.mark.slow
def test_a_search_is_legal_and_blind_to_secrets_and_future_dice(game):
    agent = replace(wargym.load_agent(game, "search"), budget=Budget(rollouts=8, candidates=3))
    for step, batch in enumerate(positions(get_game(game), 2)):
        if step < 12 or step % 40 == 0:
            other_world = batch.sample(np.maximum(batch.to_move, 0), seed=step)
            assert np.array_equal(legal_actions(agent, batch, batch.playing()), agent.act(other_world))
            assert np.array_equal(agent.values(batch), agent.values(other_world), equal_nan=True)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["easy", "normal", "hard", "champion"])
def test_a_shipped_agent_plays_every_side_by_the_rules(game, name):
    agent = wargym.load_agent(game, name, seconds=0.01)  # a search gives its best move so far
    assert wargym.evaluate(game, agent, agent, games=1).games == 1  # an illegal action would raise
