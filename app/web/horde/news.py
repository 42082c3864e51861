"""What has happened, told so that the players can make the real table match."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from wargym.envs.core.events import MOVED, ROLLED, Event
from wargym.envs.core.language import ENGLISH, plural, say, sentence
from wargym.envs.core.table import Table
from wargym.envs.cqb.codes import EventKind, Injury, Nerve, Order
from wargym.envs.cqb.narration import crate_letter, heading, inches, model_name, place, the, whereabouts
from wargym.envs.cqb.referee import Referee
from wargym.envs.cqb.rules.rolls import SUCCESS
from wargym.envs.cqb.state import Fate
from wargym.web.history import Line
from wargym.web.horde.steps import Chore, Trail, in_every_language

REVEALS = (EventKind.REVEALED, EventKind.ECHO)

_RESULTS = (EventKind.ROLL, EventKind.INJURY, EventKind.STRAYED, EventKind.MORALE)
_MARKERS = ["blood", "infection", "blessings"]
_VANISHINGS = {  # the ways off the table that have no event
    Fate.FREED: "take {actor} off the table: it is no loss",
    Fate.SWALLOWED: "take {actor} off the table: it has been swallowed",
}


def line(tell: Callable[[], str], dice: Sequence[tuple[int, int]] = ()) -> list[Line]:
    """One line, or none if there is nothing to say."""
    text = in_every_language(lambda: sentence(tell()))
    return [Line(text=text, dice=list(dice))] if text[ENGLISH] else []


def roll_name(roll: Event) -> str:
    if roll.x and roll.target not in (Order.DASH, Order.TAKE):
        return say("critical")
    if roll.target in (Order.SHOOT, Order.FIGHT):
        return say("a hit") if roll.value >= SUCCESS else say("a miss")
    return say("success") if roll.value >= SUCCESS else say("failure")


def injury_name(injury: Injury) -> str:
    return (say("No effect"), say("Minor hit"), say("Knocked Down"), say("Out of Action"))[injury]


def tell_rolls(table: Table, events: Sequence[Event]) -> list[Line]:
    """The results so far of something that is not yet done."""
    results = [event for event in events if event.kind in _RESULTS]
    return [told for event in results for told in line(partial(_result, table, event))]


def tell(
    table: Table, before: Any, events: Sequence[Event], ordered: int, faces: bool
) -> Iterator[tuple[Line, Chore | None]]:
    """Each line, and its part in the end of a turn.

    `ordered` is a model whose move has been told already. Without `faces` the dice were made up to fit the
    results that the players gave, and are not told.
    """
    state, setup = table.position, table.setup
    dice: list[tuple[int, int]] = []
    for event in events:
        if event.kind == ROLLED:
            dice += [(int(event.value), 6)] * bool(faces and event.target == 6)
        elif event.kind != MOVED:
            words = partial(_happening, table, before, events, event)
            for told in line(
                words if faces or event.kind != EventKind.ROLL else partial(_result, table, event), dice
            ):
                yield told, _chore(table, before, events, event)
                dice = []
    chargers = {int(event.actor) for event in events if event.kind == EventKind.CHARGED}
    movers = {int(event.actor) for event in events if event.kind == MOVED} - chargers - {ordered}
    present, was_present = (position.bodies.on_table[: len(state.models)] for position in (state, before))
    is_marked = np.any([state.models[kind] for kind in _MARKERS], axis=0)
    changed = present & ((state.models[_MARKERS] != before.models[_MARKERS]) | (is_marked & ~was_present))
    vanished = was_present & np.isin(state.models["fate"], list(_VANISHINGS))
    for words in (
        *(partial(_move, state, setup, model) for model in movers if present[model]),
        *(partial(_vanishing, state, setup, model) for model in vanished.nonzero()[0]),
        *(partial(_markers, state, setup, model) for model in changed.nonzero()[0]),
    ):
        yield line(words)[0], None


def trails(before: Any, events: Sequence[Event]) -> Iterator[Trail]:
    for model in dict.fromkeys(int(event.actor) for event in events if event.kind == MOVED):
        yield Trail(points=way_of(before, events, model), model=model)
    for event in events:
        spot = float(event.x), float(event.y)
        if event.kind == EventKind.CREPT:
            yield Trail(points=[_token_spot(before, event), spot])
        elif event.kind in (EventKind.REVEALED, EventKind.DROPPED_RELIC):
            yield Trail(points=[spot])


def way_of(before: Any, events: Sequence[Event], model: int) -> list[tuple[float, float]]:
    bends = [(event.x, event.y) for event in events if event.kind == MOVED and event.actor == model]
    return [(float(x), float(y)) for x, y in [(before.bodies.x[model], before.bodies.y[model]), *bends]]


def _token_spot(before: Any, creep: Event) -> tuple[float, float]:
    return float(before.tokens[creep.actor].x), float(before.tokens[creep.actor].y)


def _chore(table: Table, before: Any, events: Sequence[Event], event: Event) -> Chore | None:
    referee, spot = Referee(table), (float(event.x), float(event.y))
    match event.kind:
        case EventKind.CREPT:
            crate = referee.nearest_crate(*_token_spot(before, event))
            return Chore(topic="creep" if referee.is_within_a_move(*spot) else "far", crate=crate, to=spot)
        case EventKind.TOKEN_PLACED:
            return Chore(topic="spawn", crate=int(event.target))
        case EventKind.REVEALED | EventKind.ECHO if _is_fleeting(events, event):
            return Chore(topic="arrival" if event.kind == EventKind.REVEALED else "nothing")
        case EventKind.MORALE:
            return Chore(topic="morale")
        case EventKind.DROPPED_RELIC if any(other.kind == EventKind.MORALE for other in events):
            return Chore(topic="morale")
        case EventKind.TURN:
            return Chore(topic="nothing")
    return None


def _result(table: Table, event: Event) -> str:
    if event.kind == EventKind.ROLL:
        return say("{actor}: {result}", actor=the(table.setup, event.actor), result=roll_name(event))
    return "".join(table.narrate([event]))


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
            x, y = _token_spot(before, event)
            return say(
                "token {n} creeps {inches} {direction}, and ends {place}",
                n=event.actor + 1,
                inches=inches(math.hypot(event.x - x, event.y - y)),
                direction=heading(event.x - x, event.y - y),
                place=place(state, setup, event.x, event.y),
            )
        case EventKind.CHARGED if not event.value:
            run = inches(sum(math.dist(*leg) for leg in pairwise(way_of(before, events, event.actor))))
            spot = whereabouts(state, setup, event.actor)
            return say(
                "{actor} falls short after {inches}, and ends {place}", actor=actor, inches=run, place=spot
            )
        case EventKind.CHARGED:
            spot, target = whereabouts(state, setup, event.actor), the(setup, event.target)
            return say("{actor} reaches {target}, and ends {place}", actor=actor, target=target, place=spot)
        case EventKind.INJURY if (
            state.models[event.target].reprieved and not before.models[event.target].reprieved
        ):
            return say("{result}, since it survives its first Out of Action", result=_result(table, event))
        case EventKind.DISGORGED:
            spot = place(state, setup, event.x, event.y, event.target)
            return say("{result}: lay it {place}", result=_result(table, event), place=spot)
        case EventKind.MORALE if event.value == Nerve.FLEEING:
            return say("{result}: take all its models off the table", result=_result(table, event))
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


def _vanishing(state: Any, setup: Any, model: int) -> str:
    return say(_VANISHINGS[Fate.of(state.models[model].fate)], actor=the(setup, model))


def _markers(state: Any, setup: Any, model: int) -> str:
    record = state.models[model]
    held = [
        (record.blood, say("{n} blood", n=record.blood)),
        (record.infection, say("{n} infection", n=record.infection)),
        (record.blessings, plural(record.blessings, "{n} blessing", "{n} blessings")),
    ]
    markers = ", ".join(text for count, text in held if count) or say("no markers")
    return say("{name} now has {markers}", name=model_name(setup, model), markers=markers)
