"""The solved drafts that are kept in memory, and the jobs that ask them questions."""

import threading
from collections.abc import Callable, Hashable
from typing import Any

from wargym.agents.pairing import Draft, Sheet
from wargym.envs.core.errors import InputError
from wargym.envs.core.language import say
from wargym.web.captain.model import Match
from wargym.web.compiling import counting_kernels
from wargym.web.jobs import Job, Jobs, Progress

TIME_LIMIT = 600.0

_MEMORY = 400 << 20  # bytes of solved positions; the least recently used sheets are solved again
_MOST_SHEETS = 200


class Solver:
    """One sheet under one set of rules. It answers one question at a time."""

    def __init__(self, match: Match) -> None:
        self.digest, self.nbytes = match.digest, 0
        self._lock = threading.Lock()
        self._progress: Progress = lambda share: None
        rules = match.rules.model_dump()
        self.start = Draft(match.sheet.numbered(), progress=lambda share: self._progress(share), **rules)

    def ask(self, question: Callable[[], Any], progress: Progress) -> Any:
        while not self._lock.acquire(timeout=0.5):
            progress(0.0)
        try:
            self._progress = progress
            return question()
        finally:
            self.nbytes = self.start.nbytes
            self._lock.release()


class Solvers:
    def __init__(self) -> None:
        self._solvers: dict[str, Solver] = {}  # the least recently used first
        self._wanted: dict[Hashable, str] = {}  # the digest that each match had when it was last seen
        self._lock = threading.Lock()

    def of(self, owner: Hashable, match: Match) -> Solver:
        """`owner` stands for the match. Work on an earlier version of it stops."""
        digest = match.digest
        with self._lock:
            solver = self._solvers.pop(digest, None) or Solver(match)
            kept = self._solvers
            while len(kept) >= _MOST_SHEETS or sum(other.nbytes for other in kept.values()) > _MEMORY:
                del kept[next(iter(kept))]
            kept[digest], self._wanted[owner] = solver, digest
        return solver

    def start(self, jobs: Jobs, solver: Solver, key: Hashable, question: Callable[[], Any]) -> Job:
        """The job that answers a question, which is begun unless one with this key was."""

        def work(progress: Progress) -> Any:
            def report(share: float) -> None:
                if solver.digest not in list(self._wanted.values()):
                    raise InputError(say("The sheet has changed."))
                progress(share)

            return solver.ask(question, report)

        return jobs.start((__name__, solver.digest, key), work, TIME_LIMIT)


def compile_solver(progress: Progress) -> None:
    """Ask a small draft for advice at every kind of step."""
    with counting_kernels("wargym.agents.pairing", progress):
        sheet = Sheet.of([[(ours * theirs) % 7 + 7 for theirs in range(6)] for ours in range(6)])
        draft = Draft(sheet, advantage=1).play("Collapse", "Rout Them")
        _ = draft.win_chance
        while draft.step != "draw":
            draft = draft.play(**{side: draft.options(side)[0].move for side in draft.movers})
