"""Splitting a kernel's rows over an ordinary thread pool, which unlike `prange` survives a fork."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache

_FEWEST_ROWS = 32  # below this, waking a thread costs more than it saves


def in_threads(work: Callable[[slice], None], rows: int, threads: int) -> None:
    parts = min(threads, rows // _FEWEST_ROWS)
    if parts <= 1:
        work(slice(None))
        return
    first, *others = (slice(rows * part // parts, rows * (part + 1) // parts) for part in range(parts))
    futures = [_pool(os.getpid(), threads - 1).submit(work, part) for part in others]
    try:
        work(first)
    finally:
        wait(futures)
    for future in futures:
        future.result()


@cache
def _pool(_process: int, workers: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(workers, thread_name_prefix="wargym")
