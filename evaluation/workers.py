"""Where tasks run: in this process, or in several. `cluster.py` adds Ray."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import lru_cache
from multiprocessing import get_context
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

import cloudpickle

from wargym.envs.core.errors import InputError, errors_at
from wargym.envs.registry import REGISTRY, Registration

Result = TypeVar("Result")

Task = tuple[Callable[[Any], Result], Any]
"""Some work and the part of it to do. To run on a cluster, they must carry all that they need."""

Parcel = tuple[dict[str, Registration], bytes]

_TASKS_AHEAD = 16  # for each core, so that one slow task leaves none idle


class Workers:
    """Does each task here and now."""

    def run(self, tasks: Iterable[Task[Result]]) -> Iterator[Result]:
        """Each task's result, once, in the tasks' order."""
        return (work(part) for work, part in tasks)


HERE = Workers()


class DistantWorkers(Workers):
    """Sends tasks to other processes. Work that consecutive tasks share is packed once."""

    cores: int

    def run(self, tasks: Iterable[Task[Result]]) -> Iterator[Result]:
        awaited: deque[Callable[[], Result]] = deque()
        packed = parcel = None
        for work, part in tasks:
            if work is not packed:
                packed, parcel = work, self._share(pack(work))
            awaited.append(self._submit(parcel, cloudpickle.dumps(part)))
            if len(awaited) > _TASKS_AHEAD * self.cores:
                yield awaited.popleft()()
        while awaited:
            yield awaited.popleft()()

    def _share(self, parcel: Parcel) -> Any:
        return parcel

    def _submit(self, parcel: Any, part: bytes) -> Callable[[], Any]:
        """Start a task, and return what waits for its result."""
        raise NotImplementedError


def pack(work: Callable[[Any], Any]) -> Parcel:
    """The registry goes along, since a game that was registered by hand is unknown to a new process."""
    with errors_at("an agent cannot be sent to another process", TypeError, cloudpickle.pickle.PicklingError):
        return dict(REGISTRY), cloudpickle.dumps(work)


def do_part(parcel: Parcel, part: bytes) -> Any:
    REGISTRY.update(parcel[0])
    return _unpacked(parcel[1])(cloudpickle.loads(part))


_unpacked = lru_cache(maxsize=1)(cloudpickle.loads)


class _Processes(DistantWorkers):
    def __init__(self, pool: ProcessPoolExecutor, cores: int) -> None:
        self._pool, self.cores = pool, cores

    def _submit(self, parcel: Parcel, part: bytes) -> Callable[[], Any]:
        return self._pool.submit(do_part, parcel, part).result


@contextmanager
def local_workers(jobs: int) -> Iterator[Workers]:
    """`jobs` processes of one thread each. They end with the block, or with this process if it is killed."""
    if jobs == 1:
        yield HERE
        return
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    context = get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    with ProcessPoolExecutor(jobs, context, _live_while, (lifeline,)) as pool:
        try:
            yield _Processes(pool, jobs)
        except BrokenProcessPool:
            raise InputError("a worker was killed, perhaps for want of memory; try fewer --jobs") from None
        except BaseException:
            held.close()
            raise


def _live_while(lifeline: Connection) -> None:
    def watch() -> None:
        wait([lifeline])
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to answer
    threading.Thread(target=watch, daemon=True).start()
