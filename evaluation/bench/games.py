"""How fast a game runs, through each of its faces."""

from typing import Any

import gymnasium
import numpy as np

from wargym.envs.core.agent import CompiledBot
from wargym.envs.core.batch import Batch
from wargym.envs.core.game import ConfigSource, Game
from wargym.envs.core.seeds import mixed
from wargym.envs.registry import REGISTRY
from wargym.evaluation.bench.timing import Clock, Rate, timed
from wargym.evaluation.match import evaluate

_PYTHON_VECTOR_GAMES = 16
_SCRIPTED_GAMES = 128


def full_step(game: Game, clock: Clock, games: int, threads: int = 1, config: ConfigSource = None) -> Rate:
    """Decisions a second in scripted play: rules, observation, features and mask, without the choosing."""
    batch, bot = _mixed_batch(game, games, config), CompiledBot(game, "scripted")
    batch.threads = threads
    return clock.rate(lambda: (games, timed(batch.step, bot.act(batch))))


def vector_step(game: Game, clock: Clock, games: int, mode: str = "vector_entry_point") -> Rate:
    """The learner's steps a second through Gymnasium, playing at random against scripted opponents."""
    games = games if mode == "vector_entry_point" else _PYTHON_VECTOR_GAMES
    envs = gymnasium.make_vec(next(iter(REGISTRY[game.name].env_ids)), games, mode)
    random, infos = np.random.default_rng(0), envs.reset(seed=0)[1]

    def work() -> tuple[float, float]:
        mask: Any = infos["action_mask"]
        actions = (mask * (1 + random.random(mask.shape))).argmax(axis=1)
        return games, timed(lambda: infos.update(envs.step(actions)[4]))

    try:
        return clock.rate(work)
    finally:
        envs.close()


def scripted_games(game: Game, clock: Clock) -> Rate:
    return clock.rate(
        lambda: (_SCRIPTED_GAMES, timed(evaluate, game, "scripted", "scripted", _SCRIPTED_GAMES))
    )


def bytes_per_game(game: Game) -> int:
    return game.state.dtype.itemsize + game.output.itemsize


def _mixed_batch(game: Game, games: int, config: ConfigSource) -> Batch:
    """A batch with games at all stages of play, so that a short run times a fair mix of them."""
    seeds, bot = Batch(game, min(games, 256), config=config), CompiledBot(game, "scripted")
    ended, length = np.zeros(len(seeds), np.bool_), 0
    while ended.mean() < 0.5:
        ended |= seeds.step(bot.act(seeds))[1]
        length += 1
    for step in range(length):
        seeds.step(bot.act(seeds), np.arange(len(seeds)) * length > step * len(seeds))
    batch = seeds.take(np.arange(games) % len(seeds))
    states = batch.state.copy()
    states["game_id"] = states["dice"]["stream"] = mixed(1, np.arange(games))
    batch.restore(states)
    return batch
