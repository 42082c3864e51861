"""The solved drafts that are kept in memory, and the jobs that ask them questions."""

import threading
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from cachetools import LRUCache

from wargym.agents.loading import load_agent
from wargym.agents.pairing import Draft, Sheet, robustness
from wargym.envs.core.errors import InputError
from wargym.envs.core.language import say
from wargym.web.captain.model import SavedMatch
from wargym.web.compiling import counting_kernels
from wargym.web.jobs import Job, Jobs, Progress

TIME_LIMIT = 600.0

_MEMORY, _LEAST = (
    400 << 20,
    2 << 20,
)  # bytes of solved positions in all, and the least that a sheet counts for
_MOST_QUICK = 6  # armies in a hand. With more, any objective but points gets a smaller test of robustness

_wanted: dict[Hashable, str] = {}  # the digest that each match had when it was last seen


class Solver:
    """One sheet under one set of rules. It answers one question at a time."""

    def __init__(self, match: SavedMatch) -> None:
        self.digest, self.nbytes, self._lock = match.digest, 0, threading.Lock()
        self._progress: Progress = lambda share: None
        self.start = Draft(match.sheet.numbered(), progress=self._report, **match.rules.model_dump())

    def ask(self, jobs: Jobs, key: Hashable, question: Callable[[], Any]) -> Job:
        """The job that answers a question, which is begun unless one with this key was."""

        def work(progress: Progress) -> Any:
            while not self._lock.acquire(timeout=0.5):
                progress(0.0)
            try:
                self._progress = progress
                return question()
            finally:
                self.nbytes = self.start.nbytes
                self._lock.release()

        return jobs.start((__name__, self.digest, key), work, TIME_LIMIT)

    def ask_robustness(self, jobs: Jobs, key: Hashable, draft: Draft, error: float) -> Job:
        """This solves other sheets, so it holds up no advice."""

        def work(progress: Progress) -> Any:
            report = partial(self._report, progress=progress)
            is_quick = draft.rules.objective == "points" or len(draft.hand()) <= _MOST_QUICK
            samples, cells = (32, 5) if is_quick else (10, 3)
            return robustness(draft.on(draft.sheet), error, samples, cells, progress=report)

        return jobs.start((__name__, self.digest, key, error), work, TIME_LIMIT)

    def _report(self, share: float, progress: Progress | None = None) -> None:
        if self.digest not in list(_wanted.values()):
            raise InputError(say("The sheet has changed."))
        (progress or self._progress)(share)


_kept = LRUCache[str, Solver](_MEMORY, lambda solver: min(max(solver.nbytes, _LEAST), _MEMORY // 2))
_keeping = threading.Lock()


def solver_of(owner: Hashable, match: SavedMatch) -> Solver:
    """`owner` stands for the match. Work on an earlier version of it stops."""
    _wanted[owner] = digest = match.digest
    with _keeping:
        solver = _kept.pop(digest) if digest in _kept else Solver(match)
        _kept[digest] = solver  # to be weighed again
    return solver


def compile_solver(progress: Progress) -> None:
    """Ask a small draft for advice at every kind of step."""
    with counting_kernels("wargym.agents.pairing", progress):
        sheet = Sheet.of([[(ours * theirs) % 7 + 7 for theirs in range(6)] for ours in range(6)])
        draft = Draft(sheet, advantage=1).play("Collapse", "Rout Them")
        _ = draft.win_chance
        while draft.step != "draw":
            draft = draft.play(**{side: draft.options(side)[0].move for side in draft.movers})


def compile_bots(progress: Progress) -> None:
    """A bot sees a position as the environment shows it, which needs the game's own kernels too."""
    compile_solver(lambda share: progress(share / 2))
    with counting_kernels("wargym.envs.pairing", lambda share: progress((1 + share) / 2)):
        Draft(Sheet.of([[10] * 4] * 4), procedure="wtc").move_of(load_agent("pairing", "policy"))
