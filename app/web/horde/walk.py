"""The end of a turn as a short walk: the tokens by crate, then the new arrivals, then morale."""

import math
from collections.abc import Iterator, Sequence

from wargym.envs.core.language import plural, say, sentence
from wargym.envs.core.table import Table
from wargym.envs.cqb.narration import crate_letter, place
from wargym.web.history import Line
from wargym.web.horde.steps import Chore, Tap
from wargym.web.store import Json

_TOGETHER = 2.0  # inches within which tokens are told as one group

Told = tuple[Line, Chore | None]


def on_screen(steps: Sequence[Json]) -> list[Tap]:
    """The last step that was no aside, and all since."""
    first = max(index for index, step in enumerate(steps) if index == 0 or not step["aside"])
    return [Tap(**step) for step in steps[first:]]


def told_by(taps: Sequence[Tap]) -> list[Told]:
    return [
        (line, tap.chores.get(index))
        for tap in taps
        for index, line in enumerate(tap.lines)
        if index not in tap.echoes
    ]


def pages_left(table: Table, taps: Sequence[Tap]) -> list[Json]:
    """What the players have yet to do to the table, a screenful at a time. The first is in view."""
    told = told_by(taps)
    start = next((index for index, (_, chore) in enumerate(told) if chore), len(told))
    before, after = (
        [line.shown() for line, chore in part if not chore] for part in (told[:start], told[start:])
    )

    def lines(topic: str) -> list[Json]:
        return [line.shown() for line, chore in told if chore and chore.topic == topic]

    pages = [
        {"topic": "news", "title": "", "lines": before},
        {"topic": "tokens", "title": say("Put the tokens in place"), "lines": list(_tokens(table, told))},
        {"topic": "arrivals", "title": say("Stand the new enemies"), "lines": lines("arrival")},
        {"topic": "morale", "title": say("Morale"), "lines": lines("morale")},
    ]
    pages = [page for page in pages if page["lines"]]
    pages = pages[min(sum(tap.turned for tap in taps), len(pages) - 1) :] or [
        {"topic": "news", "title": "", "lines": []}
    ]
    pages[-1]["after"] = after
    return pages


def _tokens(table: Table, told: Sequence[Told]) -> Iterator[Json]:
    chores = [(line, chore) for line, chore in told if chore]
    for crate in range(table.setup.crate_count):
        own = [(line, chore) for line, chore in chores if chore.crate == crate]
        ends = [chore.to for _, chore in own if chore.topic == "creep" and chore.to]
        said = [
            *_creeps(table, ends),
            *(line.shown()["text"] for line, chore in own if chore.topic == "spawn"),
        ]
        if said:
            yield {"badge": crate_letter(crate), "text": " ".join(f"{sentence(text)}." for text in said)}
    if far := sum(chore.topic == "far" for _, chore in chores):
        text = plural(
            far, "{n} token creeps too far off to matter.", "{n} tokens creep too far off to matter."
        )
        if any(chore.topic in ("creep", "spawn") for _, chore in chores):
            yield {"text": text, "minor": True}


def _creeps(table: Table, ends: list[tuple[float, float]]) -> Iterator[str]:
    while ends:
        group = [end for end in ends if math.dist(end, ends[0]) <= _TOGETHER]
        ends = [end for end in ends if end not in group]
        x, y = (sum(axis) / len(group) for axis in zip(*group, strict=True))
        spot = place(table.position, table.setup, x, y)
        yield plural(
            len(group), "{n} token creeps, and ends {place}", "{n} tokens creep, and end {place}", place=spot
        )
