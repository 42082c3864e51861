"""What happened, told by the rules when somebody listens. Narration and films are made from it."""

from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import record_at
from wargym.envs.core.records import Array, Float32, Int16, Int32, Record, UInt64, sized

# A game numbers its own kinds of event from 0. These two are common to all.
ROLLED = -1  # `value` came up on a die of `target` sides
MOVED = -2  # piece `actor` went straight to (`x`, `y`), and there faces `angle`

NOBODY = -1
MAX_EVENTS = 1024


class Event(Record):
    kind: Int16
    actor: Int16
    target: Int16
    value: Int16
    x: Float32
    y: Float32
    angle: Float32


class EventBook(Record):
    count: Int32
    events: Array[Event] = sized(MAX_EVENTS)


class Log(Record):
    """Where a game's events go: the address of an `EventBook` during one command, and otherwise 0."""

    book: UInt64


@kernel
def listening(log: Log) -> bool:
    """Whether events are wanted, so that work done only for them can be skipped."""
    return log.book != 0


@kernel
def emit(log: Log, kind: int, actor: int, target: int, value: int) -> None:
    emit_at(log, kind, actor, target, value, 0.0, 0.0)


@kernel
def emit_at(log: Log, kind: int, actor: int, target: int, value: int, x: float, y: float) -> None:
    if listening(log):
        _write(log, kind, actor, target, value, x, y, 0.0)


@kernel
def emit_move(log: Log, actor: int, x: float, y: float, angle: float) -> None:
    if listening(log):
        _write(log, MOVED, actor, NOBODY, 0, x, y, angle)


@kernel
def _write(
    log: Log, kind: int, actor: int, target: int, value: int, x: float, y: float, angle: float
) -> None:
    book = record_at(EventBook, log.book)
    if book.count < MAX_EVENTS:
        event = book.events[book.count]
        event.kind, event.actor, event.target, event.value = kind, actor, target, value
        event.x, event.y, event.angle = x, y, angle
        book.count += 1
