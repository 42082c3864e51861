"""Other frameworks' games, for scale. They are different games, and far simpler ones.

Each is played at random on one core, and only its step, observation and mask are timed.
"""

import os
import random
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np

from wargym.evaluation.bench.timing import Clock, Rate, Round

YARDSTICK = "OpenSpiel backgammon"
_PGX_GAMES = 1024


def measure(clock: Clock) -> dict[str, Rate]:
    with _one_core():
        return {name: clock.rate(peer()) for name, peer in PEERS.items()}


def compare(clock: Clock, works: Mapping[str, Round]) -> dict[str, dict[str, Rate]]:
    """Each work's speed over each peer's, all taking turns."""
    with _one_core():
        return clock.ratios(works, {name: peer() for name, peer in PEERS.items()})


@contextmanager
def _one_core() -> Iterator[None]:
    """JAX would otherwise take every core. Only Linux can say so."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def open_spiel() -> Round:
    import pyspiel

    game, chooser = pyspiel.load_game("backgammon"), random.Random(0)

    def one_game() -> tuple[float, float]:
        state, decisions, seconds = game.new_initial_state(), 0, 0.0
        while not state.is_terminal():
            action, rolling = chooser.choice(state.legal_actions()), state.is_chance_node()
            began = time.perf_counter()
            if not rolling:
                state.observation_tensor()
                state.legal_actions_mask()
            state.apply_action(action)
            decisions, seconds = decisions + (not rolling), seconds + time.perf_counter() - began
        return decisions, seconds

    return one_game


@cache  # JAX would compile it again
def _pgx() -> Round:
    import jax
    import pgx
    from pgx.experimental import auto_reset

    env, chooser = pgx.make("backgammon"), np.random.default_rng(0)
    step = jax.jit(jax.vmap(auto_reset(env.step, env.init)))
    state: Any = jax.jit(jax.vmap(env.init))(jax.random.split(jax.random.PRNGKey(0), _PGX_GAMES))

    def one_step() -> tuple[float, float]:
        nonlocal state
        mask = np.asarray(state.legal_action_mask)
        actions = (mask * (1 + chooser.random(mask.shape))).argmax(axis=1)
        keys = jax.random.split(jax.random.PRNGKey(chooser.integers(1 << 31)), _PGX_GAMES)
        began = time.perf_counter()
        state = jax.block_until_ready(step(state, actions, keys))
        return _PGX_GAMES, time.perf_counter() - began

    return one_step


def _pettingzoo() -> Round:
    from pettingzoo.classic.connect_four.connect_four import env as connect_four

    env, chooser = connect_four(), np.random.default_rng(0)

    def one_game() -> tuple[float, float]:
        env.reset()
        decisions, seconds, (seen, _, over, _, _) = 0, 0.0, env.last()
        while not over:
            action, began = chooser.choice(np.flatnonzero(seen["action_mask"])), time.perf_counter()
            env.step(action)
            seen, _, over, _, _ = env.last()
            decisions, seconds = decisions + 1, seconds + time.perf_counter() - began
        return decisions, seconds

    return one_game


PEERS: dict[str, Callable[[], Round]] = {
    YARDSTICK: open_spiel,
    "Pgx backgammon": _pgx,
    "PettingZoo connect four": _pettingzoo,
}
