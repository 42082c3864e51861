"""Long work, done in threads while the page shows how far it has got."""

import contextvars
import logging
import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from wargym.envs.core.errors import InputError
from wargym.envs.core.language import say
from wargym.web.store import Json, MissingError

MOST_RUNNING = 8
MOST_KEPT = 64
TIME_LIMIT = 300.0

Progress = Callable[[float], None]
"""Told the share that is done, from 0 to 1. It raises once the job is past its time limit."""

_log = logging.getLogger(__name__)


@dataclass
class Job:
    deadline: float
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    share: float = 0.0
    finished: threading.Event = field(default_factory=threading.Event)
    result: Any = None
    error: str | None = None

    @property
    def done(self) -> bool:
        return self.finished.is_set()

    def progress(self, share: float) -> None:
        if time.monotonic() > self.deadline:
            raise InputError(say("This took too long, and was stopped."))
        self.share = min(max(float(share), 0.0), 1.0)

    def report(self) -> Json:
        """What a route returns, for the page's `finish` to follow."""
        return {name: getattr(self, name) for name in ("id", "done", "share", "result", "error")}


class Jobs:
    def __init__(self) -> None:
        self._jobs: dict[object, Job] = {}
        self._lock = threading.Lock()

    def start(self, key: object, work: Callable[[Progress], Any], seconds: float = TIME_LIMIT) -> Job:
        """Begin `work` in the caller's language, unless a recent job with this key has not failed."""
        with self._lock:
            if key in self._jobs and self._jobs[key].error is None:
                return self._jobs[key]
            finished = [old for old, job in self._jobs.items() if job.done]
            if len(self._jobs) - len(finished) >= MOST_RUNNING:
                raise InputError(say("The computer is busy. Try again in a moment."))
            for old in finished[:-MOST_KEPT]:
                del self._jobs[old]
            job = self._jobs[key] = Job(time.monotonic() + seconds)
        threading.Thread(target=contextvars.copy_context().run, args=(_run, job, work), daemon=True).start()
        return job

    def find(self, id: str) -> Job:
        with self._lock:
            for job in self._jobs.values():
                if job.id == id:
                    return job
        raise MissingError(say("The server was restarted. Try again."))


def _run(job: Job, work: Callable[[Progress], Any]) -> None:
    try:
        job.result, job.share = work(job.progress), 1.0
    except (InputError, MissingError) as error:
        job.error = str(error)
    except Exception:
        _log.exception("a job failed")
        job.error = say("Something went wrong. The terminal has the details.")
    job.finished.set()
