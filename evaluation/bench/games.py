"""How fast a game runs, through each of its faces."""

import time
from collections.abc import Callable
from functools import cache
from typing import Any

import gymnasium
import numpy as np

from wargym.envs.core.agent import CompiledBot
from wargym.envs.core.batch import Batch
from wargym.envs.core.game import ConfigSource, Game
from wargym.envs.core.kernel import kernel, specialise
from wargym.envs.core.lineup import Lineup
from wargym.envs.core.seeds import mixed
from wargym.envs.registry import REGISTRY
from wargym.evaluation.bench.timing import Clock, Rate, Round, Stopwatch, timed

NATIVE = "vector_entry_point"

_SEED_GAMES = 256
_MOST_WHOLE_GAMES = 512  # at once; they are played one after another, so more would only take longer

apply: Any = None  # the game's, bound by `_rules_loop`


@kernel
def _apply_all(states: Any, setups: Any, commands: Any) -> None:
    for row in range(len(states)):
        apply(states[row], setups[states[row].setup], commands[row])


@cache
def _rules_loop(game: Game) -> Callable[..., None]:
    return specialise(_apply_all, apply=game.apply)


def rules_alone(batch: Batch, clock: Clock) -> Rate:
    """Commands a second in scripted play, with no menu and no observation."""
    bot, setups = CompiledBot(batch.game, "scripted"), np.asarray(batch.setups)

    def work() -> tuple[float, float]:
        actions = bot.act(batch)
        commands = np.asarray(batch.menu["commands"])[np.arange(len(batch)), actions]
        seconds = timed(_rules_loop(batch.game), np.asarray(batch.copy_states()), setups, commands)
        batch.step(actions)
        return len(batch), seconds

    return clock.rate(work)


def full_step(batch: Batch, clock: Clock, threads: int = 1) -> Rate:
    """Real decisions a second in scripted play: rules, observation, features and mask, without the bot."""
    batch.threads = threads
    return clock.rate(stepping(batch))


def stepping(batch: Batch) -> Round:
    bot = CompiledBot(batch.game, "scripted")
    return lambda: (len(batch), timed(batch.step, bot.act(batch)))


def writing(batch: Batch) -> Round:
    """Merely writing the batch's observations, which no step can beat."""
    observations = np.empty(batch.flat_observation.shape, np.float32)
    return lambda: (len(batch), timed(observations.fill, 1.0))


def stepping_one(game: Game, opponent: str) -> Round:
    """An episode through `gymnasium.make`, played at random. Only its steps are timed."""
    env, random = gymnasium.make(_newest_id(game), opponent=opponent), np.random.default_rng(0)

    def episode() -> tuple[float, float]:
        info, steps, seconds, over = env.reset(seed=int(random.integers(1 << 32)))[1], 0, 0.0, False
        while not over:
            action, began = random.choice(np.flatnonzero(info["action_mask"])), time.perf_counter()
            _, _, over, _, info = env.step(action)
            steps, seconds = steps + 1, seconds + time.perf_counter() - began
        return steps, seconds

    return episode


def _newest_id(game: Game) -> str:
    return max(REGISTRY[game.name].env_ids, key=lambda env_id: env_id.rpartition("-")[2])


def vector_step(
    game: Game, clock: Clock, games: int, mode: str = NATIVE, **options: Any
) -> tuple[Rate, float | None]:
    """The learner's steps a second through Gymnasium, playing at random against scripted opponents.

    For the native environment, also the ratio of that time to the compiled work inside it.
    """
    envs: Any = gymnasium.make_vec(_newest_id(game), games, mode, **options)
    random, infos = np.random.default_rng(0), envs.reset(seed=0)[1]
    whole, compiled = (
        Stopwatch(envs, "step"),
        Stopwatch(envs.arena.batch, "_advance") if mode == NATIVE else None,
    )

    def work() -> tuple[float, float]:
        actions = (infos["action_mask"] * (1 + random.random((games, game.actions)))).argmax(axis=1)
        return games, timed(lambda: infos.update(envs.step(actions)[4]))

    try:
        return clock.rate(work), whole.seconds / compiled.seconds if compiled else None
    finally:
        envs.close()


def scripted_games(game: Game, clock: Clock, games: int, threads: int = 1) -> Rate:
    """Whole games a second, with `scripted` in every seat."""
    batch = Batch(game, min(games, _MOST_WHOLE_GAMES), threads=threads, autoreset=False)
    lineup = Lineup(batch, [CompiledBot(game, "scripted")])
    lineup.seating[:] = 0
    return clock.rate(lambda: (len(batch), timed(batch.restart) + timed(lineup.play, batch.playing())))


def mixed_batch(game: Game, games: int, config: ConfigSource = None) -> Batch:
    """A batch with games at all stages of play, so that a short run times a fair mix of them."""
    seeds, bot = Batch(game, _SEED_GAMES, config=config), CompiledBot(game, "scripted")
    ended, length = np.zeros(len(seeds), np.bool_), 0
    while ended.mean() < 0.5:
        ended |= seeds.step(bot.act(seeds))[1]
        length += 1
    for step in range(length):
        seeds.step(bot.act(seeds), np.arange(len(seeds)) * length > step * len(seeds))
    batch = seeds.take(np.random.default_rng(0).integers(len(seeds), size=games))
    states = batch.copy_states()
    states["game_id"] = states["dice"]["stream"] = mixed(1, np.arange(games))
    batch.restore(states)
    return batch
