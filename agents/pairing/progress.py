"""Splitting nested work into chunks, and telling how much of it is done."""

from collections.abc import Callable, Iterator

from wargym.agents.pairing.nodes import Indices

Progress = Callable[[float], None]

CHUNK = 1 << 16  # the most children that are held at once at each depth


class Chunker:
    """`progress` hears a share that rises to 1 during each question."""

    def __init__(self, progress: Progress | None) -> None:
        self.progress = progress
        self._spans: list[tuple[float, float]] = []  # the start and width of each open chunk, outermost first
        self._told = 0.0

    def chunks(self, items: Indices, work: int) -> Iterator[Indices]:
        """Split items that each count for `work`. The chunks divide the span of the one that they are in."""
        if not self._spans:
            self._told = 0.0
        start, width = self._spans[-1] if self._spans else (0.0, 1.0)
        length = max(1, CHUNK // work)
        for first in range(0, len(items), length):
            chunk = items[first : first + length]
            self._spans.append((start + width * first / len(items), width * len(chunk) / len(items)))
            try:
                yield chunk
            finally:
                self._spans.pop()
            done = min(start + width * (first + len(chunk)) / len(items), 1.0)
            if self.progress and done > self._told:
                self._told = done
                self.progress(done)
