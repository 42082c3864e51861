"""Compiling a game before its first use, and telling how far that has got."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from wargym.envs.core.game import ConfigSource, Game
from wargym.envs.core.table import Table
from wargym.web.jobs import Progress
from wargym.web.speech import package_of

TIME_LIMIT = 1800.0

_LAST_STRETCH = 0.1  # linking comes last, and cannot be counted
_LOOK_SECONDS = 0.3


def compile_game(
    game: Game, progress: Progress, *warm_ups: Callable[[Table], object], config: ConfigSource = None
) -> None:
    """Start a table and hand it to each warm-up, which should call the kernels that it will need later."""
    with counting_kernels(package_of(game), progress):
        table = Table(game, config)
        table.refusal(next(iter(table.offers().values())))
        table.scene()
        table.sample(0, 0).bot_actions(1, 0)
        for warm_up in warm_ups:
            warm_up(table.copy())


@contextmanager
def counting_kernels(package: str, progress: Progress) -> Iterator[None]:
    """Tell `progress` the share of a package's kernels that are compiled, until the block ends."""
    finished = threading.Event()
    kernels = _kernels_in(package)

    def count() -> None:
        while not finished.wait(_LOOK_SECONDS):
            progress((1 - _LAST_STRETCH) * sum(bool(kernel.overloads) for kernel in kernels) / len(kernels))

    if kernels:
        threading.Thread(target=count, daemon=True).start()
    try:
        yield
    finally:
        finished.set()


def _kernels_in(package: str) -> list[Any]:
    modules = [module for name, module in list(sys.modules.items()) if name.startswith(f"{package}.")]
    values = {id(value): value for module in modules for value in vars(module).values()}
    return [value for value in values.values() if hasattr(value, "py_func")]
