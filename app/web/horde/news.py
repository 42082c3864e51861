"""What has happened, told so that the players can make the real table match."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

from wargym.envs.core.events import MOVED, NOBODY, ROLLED, Event
from wargym.envs.core.language import ENGLISH, plural, say, sentence
from wargym.envs.core.table import Table
from wargym.envs.cqb.codes import EventKind
from wargym.envs.cqb.narration import crate_letter, heading, inches, model_name, place, the, whereabouts
from wargym.web.history import Line
from wargym.web.horde.steps import Trail, in_every_language

REVEALS = (EventKind.REVEALED, EventKind.ECHO)

_RESULTS = (EventKind.ROLL, EventKind.INJURY, EventKind.STRAYED, EventKind.MORALE)
_MARKERS = ["blood", "infection", "blessings"]


def line(tell: Callable[[], str], dice: Sequence[tuple[int, int]] = ()) -> list[Line]:
    """One line, or none if there is nothing to say."""
    text = in_every_language(lambda: sentence(tell()))
    return [Line(text=text, dice=list(dice))] if text[ENGLISH] else []


def tell_rolls(table: Table, events: Sequence[Event]) -> list[Line]:
    """The results of the dice typed so far, for something that is not yet done."""
    return _lines(events, lambda event: "".join(table.narrate([event])) if event.kind in _RESULTS else "")


def tell(table: Table, before: Any, events: Sequence[Event], ordered: int = NOBODY) -> list[Line]:
    """`ordered` is a model whose move has been told already."""
    state, setup = table.position, table.setup
    lines = _lines(events, lambda event: _happening(table, before, events, event))
    chargers = {int(event.actor) for event in events if event.kind == EventKind.CHARGED}
    for model in {int(event.actor) for event in events if event.kind == MOVED} - chargers - {ordered}:
        lines += line(partial(_move, state, setup, model))
    changed = state.models[_MARKERS] != before.models[_MARKERS]
    for model in (changed & state.bodies.on_table[: len(changed)]).nonzero()[0]:
        lines += line(partial(_markers, state, setup, model))
    return lines


def trails(before: Any, events: Sequence[Event]) -> Iterator[Trail]:
    for model in dict.fromkeys(int(event.actor) for event in events if event.kind == MOVED):
        yield Trail(points=way_of(before, events, model), model=model)
    for event in events:
        spot = float(event.x), float(event.y)
        if event.kind == EventKind.CREPT:
            token = before.tokens[event.actor]
            yield Trail(points=[(float(token.x), float(token.y)), spot])
        elif event.kind in (EventKind.REVEALED, EventKind.DROPPED_RELIC):
            yield Trail(points=[spot])


def way_of(before: Any, events: Sequence[Event], model: int) -> list[tuple[float, float]]:
    bends = [(event.x, event.y) for event in events if event.kind == MOVED and event.actor == model]
    return [(float(x), float(y)) for x, y in [(before.bodies.x[model], before.bodies.y[model]), *bends]]


def _lines(events: Sequence[Event], words: Callable[[Event], str]) -> list[Line]:
    """Each D6 goes with the next thing that is told."""
    lines: list[Line] = []
    dice: list[tuple[int, int]] = []
    for event in events:
        if event.kind == ROLLED:
            dice += [(int(event.value), 6)] * bool(event.target == 6)
        elif event.kind != MOVED and (told := line(partial(words, event), dice)):
            lines, dice = lines + told, []
    return lines


def _happening(table: Table, before: Any, events: Sequence[Event], event: Event) -> str:
    state, setup = table.position, table.setup
    actor = the(setup, event.actor)
    match event.kind:
        case EventKind.STEAL if event.value < setup.steal_on:
            return say("the Horde fails to steal an activation")
        case EventKind.TOKEN_PLACED:
            return _new_tokens(events, event)
        case EventKind.REVEALED:
            spot = place(before, setup, event.x, event.y)
            if _is_fleeting(events, event):
                return say("{actor} appears: stand it {place}", actor=actor, place=spot)
            return say("token {n} is {actor}: stand it {place}", n=event.target + 1, actor=actor, place=spot)
        case EventKind.ECHO if _is_fleeting(events, event):
            return say("only an echo is heard")
        case EventKind.ECHO:
            return say("token {n} was only an echo: take it away", n=event.target + 1)
        case EventKind.CREPT:
            token = before.tokens[event.actor]
            east, south = event.x - token.x, event.y - token.y
            return say(
                "token {n} creeps {inches} {direction}, and ends {place}",
                n=event.actor + 1,
                inches=inches(math.hypot(east, south)),
                direction=heading(east, south),
                place=place(state, setup, event.x, event.y),
            )
        case EventKind.CHARGED if not event.value:
            run = inches(sum(math.dist(*leg) for leg in pairwise(way_of(before, events, event.actor))))
            spot = whereabouts(state, setup, event.actor)
            return say(
                "{actor} falls short after {inches}, and ends {place}", actor=actor, inches=run, place=spot
            )
        case _:
            return "".join(table.narrate([event]))


def _is_fleeting(events: Sequence[Event], event: Event) -> bool:
    """Whether this is the placing or the reveal of a token that was revealed as soon as it was placed."""
    return any(
        first.kind == EventKind.TOKEN_PLACED
        and second.kind in REVEALS
        and (event is first or event is second)
        for first, second in pairwise(other for other in events if other.kind != ROLLED)
    )


def _new_tokens(events: Sequence[Event], event: Event) -> str:
    """The first token at a crate speaks for them all."""
    alike = [other for other in events if (other.kind, other.target) == (event.kind, event.target)]
    count, letter = sum(not _is_fleeting(events, other) for other in alike), crate_letter(event.target)
    if alike[0] is not event or count == 0:
        return ""
    return plural(count, "put {n} token at crate {letter}", "put {n} tokens at crate {letter}", letter=letter)


def _move(state: Any, setup: Any, model: int) -> str:
    return say(
        "move {actor}: it ends {place}", actor=the(setup, model), place=whereabouts(state, setup, model)
    )


def _markers(state: Any, setup: Any, model: int) -> str:
    record = state.models[model]
    held = [
        (record.blood, say("{n} blood", n=record.blood)),
        (record.infection, say("{n} infection", n=record.infection)),
        (record.blessings, plural(record.blessings, "{n} blessing", "{n} blessings")),
    ]
    markers = ", ".join(text for count, text in held if count) or say("no markers")
    return say("{name} now has {markers}", name=model_name(setup, model), markers=markers)
