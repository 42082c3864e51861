"""Splitting a kernel's rows over an ordinary thread pool, which unlike `prange` survives a fork."""

import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache

_FEWEST_ROWS = 32  # below this, waking a thread costs more than it saves
_ROWS_IN_A_PART, _MOST_PARTS_EACH = 256, 16


def in_threads(work: Callable[[slice], None], rows: int, threads: int) -> None:
    """Each thread takes the next part when it is free, so one that wakes late holds nobody up."""
    busy = min(threads, rows // _FEWEST_ROWS)
    if busy <= 1:
        work(slice(None))
        return
    count = busy * min(max(rows // (busy * _ROWS_IN_A_PART), 1), _MOST_PARTS_EACH)
    parts = deque(slice(rows * part // count, rows * (part + 1) // count) for part in range(count))

    def take_parts() -> None:
        while True:
            try:
                part = parts.popleft()
            except IndexError:
                return
            work(part)

    futures = [_pool(os.getpid(), threads - 1).submit(take_parts) for _ in range(busy - 1)]
    try:
        take_parts()
    finally:
        wait(futures)
    for future in futures:
        future.result()


@cache
def _pool(_process: int, workers: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(workers, thread_name_prefix="wargym")
