"""The memory that games take. Kernels cannot allocate, so Python's tracer sees all of it."""

import gc
import tracemalloc
from collections.abc import Iterator
from contextlib import contextmanager

from wargym.envs.core.agent import CompiledBot
from wargym.envs.core.batch import Batch
from wargym.envs.core.game import Game

_LEAK_BATCH = 1000


def bytes_per_game(game: Game) -> int:
    return game.state.dtype.itemsize + game.output.itemsize


def peak_bytes(game: Game, games: int) -> int:
    """The most held at once while a batch is made and stepped, apart from the maps that all batches share."""
    bot = CompiledBot(game, "scripted")
    bot.act(Batch(game))
    with tracing():
        batch = Batch(game, games)
        batch.step(bot.act(batch))
        return tracemalloc.get_traced_memory()[1]


def bytes_leaked(game: Game, steps: int = 1_000_000) -> int:
    """What is still held after that many steps, and was not before."""
    batch, bot = Batch(game, _LEAK_BATCH), CompiledBot(game, "scripted")
    batch.step(bot.act(batch))

    def held_after_playing() -> int:
        for _ in range(steps // _LEAK_BATCH):
            batch.step(bot.act(batch))
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    with tracing():
        before = held_after_playing()  # Python's own caches take some kB before they are full
        return max(0, held_after_playing() - before)


@contextmanager
def tracing() -> Iterator[None]:
    tracemalloc.start()
    try:
        yield
    finally:
        tracemalloc.stop()
