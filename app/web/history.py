"""A game on a `Table` as stored steps, which undo, the log, animation and replays all read.

A step holds what changed and what was said of it. Opening a game therefore runs no rule, and still works
after the rules have been corrected.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from wargym.envs.core.errors import InputError
from wargym.envs.core.events import MOVED, NOBODY, ROLLED, Event
from wargym.envs.core.language import ENGLISH, LANGUAGES, language, say
from wargym.envs.core.menu import MAX_POINTS, Command, make_command
from wargym.envs.core.records import named
from wargym.envs.core.state import GAME_OVER, MAX_SEATS
from wargym.envs.core.table import Table
from wargym.web.cells import Cells, changed_cells, write_cells
from wargym.web.section import Form
from wargym.web.speech import speaking_of
from wargym.web.store import Json

Index = Annotated[int, Field(ge=-(2**15), lt=2**15)]
Inches = Annotated[float, Field(ge=-10_000, le=10_000)]
EventRow = tuple[Index, Index, Index, Index, float, float, float]  # the fields of an `Event`


class Order(Form):
    """A `Command` as JSON."""

    kind: Annotated[int, Field(ge=0, lt=128)]
    actor: Index = NOBODY
    target: Index = NOBODY
    option: Index = 0
    amount: Inches = 0.0
    points: Annotated[list[tuple[Inches, Inches]], Field(max_length=MAX_POINTS)] = []
    by_eye: bool = False

    @classmethod
    def of(cls, command: Command) -> Self:
        fields = dict(zip(Command.fields, command.item(), strict=True))  # type: ignore[attr-defined]
        points = fields.pop("points").tolist()
        while points and not any(points[-1]):
            points.pop()
        return cls(**fields, points=points)

    def command(self) -> Command:
        return make_command(**self.model_dump())


class Line(Form):
    """An entry of the log."""

    text: dict[str, str]  # in each language
    dice: list[tuple[int, int]] = []  # the face and the sides of each die that led to it

    def shown(self) -> Json:
        return {"text": self.text.get(language(), self.text.get(ENGLISH, "")), "dice": self.dice}


class Step(Form):
    """The first step of a game sets out its whole position."""

    cells: Cells
    seat: Annotated[int, Field(ge=NOBODY, lt=MAX_SEATS)] = NOBODY
    order: Order | None = None  # None if the position was set by hand
    events: list[EventRow] = []
    lines: list[Line] = []  # what was ordered, then what came of it
    notes: dict[str, bool | int | float | str] = {}  # the section's own

    def stored(self) -> Json:
        return self.model_dump(mode="json", exclude_defaults=True)

    def told_events(self) -> list[Event]:
        return list(named(np.array(self.events, Event.dtype)))

    def moves(self) -> list[tuple[int, float, float, float]]:
        """Each waypoint's piece, x, y and angle, for the board's `animate`."""
        return [(actor, x, y, angle) for kind, actor, _, _, x, y, angle in self.events if kind == MOVED]


@dataclass(frozen=True)
class Outline:
    """How a stored game stands, read from its cells alone, so that no game need be compiled."""

    turn: int
    over: bool
    outcomes: dict[int, float]  # by seat

    @classmethod
    def of(cls, steps: Iterable[Json]) -> Self:
        cells = {name: value for step in steps for name, value in step["cells"].items()}
        outcomes = {seat: cells.get(f"outcome[{seat}]", 0.0) for seat in range(MAX_SEATS)}
        return cls(int(cells.get("turn", 0)), cells.get("to_move") == GAME_OVER, outcomes)

    def progress(self) -> str:
        return say("Finished") if self.over else say("Turn {n}", n=self.turn) if self.turn else say("Begun")


def snapshot(table: Table) -> NDArray[Any]:
    return np.asarray(table.state).view(np.uint8).copy().view(table.game.state.dtype)


def edit_step(before: NDArray[Any] | None, table: Table) -> Step:
    """The step from a snapshot, or from nothing, to the table's position."""
    return Step(cells=changed_cells(before, snapshot(table)))


def play_step(table: Table, command: Command, dice: Sequence[int] | None = None) -> Step:
    """Play a command, as `Table.play` does, and tell it in every language."""
    before, seat = snapshot(table), int(table.to_move[0])
    events = table.play(command, dice)
    texts = {}
    for code in LANGUAGES:
        with speaking_of(table.game, code):
            ordered = table.game.describe(named(before)[0], table.setup, command)
            texts[code] = [ordered, *("".join(table.narrate([event])) for event in events)]
    return Step(
        cells=changed_cells(before, snapshot(table)),
        seat=seat,
        order=Order.of(command),
        events=[event.item() for event in events],  # type: ignore[attr-defined]
        lines=_lines(texts, events),
    )


def _lines(texts: dict[str, list[str]], events: Sequence[Event]) -> list[Line]:
    """Dice go with the next thing that is told, or failing that with the last."""
    lines, dice = [Line(text={code: said[0] for code, said in texts.items()})], []
    for number, event in enumerate(events, 1):
        if event.kind == ROLLED:
            dice.append((int(event.value), int(event.target)))
        elif texts[ENGLISH][number]:
            lines.append(Line(text={code: said[number] for code, said in texts.items()}, dice=dice))
            dice = []
    lines[-1].dice += dice
    return lines


def positions(
    table: Table, steps: Iterable[Step], before: NDArray[Any] | None = None
) -> Iterator[NDArray[Any]]:
    """The snapshot after each step. `table.restore(snapshot, hold=True)` goes to one."""
    raw = (np.zeros(1, table.game.state.dtype) if before is None else before).view(np.uint8)
    for step in steps:
        raw = raw.copy()
        write_cells(position := raw.view(table.game.state.dtype), step.cells)
        yield position


def seal(steps: Iterable[Step]) -> str:
    """A checksum of the positions, by which an exported file shows damage."""
    cells = [sorted((name, float(value)) for name, value in step.cells.items()) for step in steps]
    return hashlib.sha256(json.dumps(cells).encode()).hexdigest()


def check_imported(table: Table, steps: Sequence[Step], sealed: object) -> None:
    """Refuse steps that do not match their seal, or in which any position is impossible."""
    if not steps or sealed != seal(steps):
        raise InputError(say("This file was edited or damaged after it was exported."))
    trial = table.copy()
    for number, position in enumerate(positions(table, steps)):
        try:
            trial.restore(position, hold=True)
            state = named(position)
            table.game.check(state, table.setups[state.setup[0] : state.setup[0] + 1])
        except (AssertionError, LookupError, ValueError):
            raise InputError(say("This file is damaged at {place}.", place=f"steps.{number}")) from None
