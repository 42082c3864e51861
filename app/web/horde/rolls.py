"""Which roll to ask the players for, and its possible results. Trials with made-up dice show both."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby, takewhile
from typing import Any, NamedTuple

from wargym.envs.core.events import MOVED, ROLLED, Event
from wargym.envs.core.language import ENGLISH, plural, say, sentence
from wargym.envs.core.table import Table
from wargym.envs.cqb.codes import EventKind, Injury, Nerve, Order
from wargym.envs.cqb.narration import ability_name, crate_letter, force_name, the
from wargym.envs.cqb.rules.rolls import KEPT, SUCCESS
from wargym.envs.cqb.rules.tokens import ELITE_FROM
from wargym.web.horde.news import REVEALS, injury_name, roll_name, tell_rolls
from wargym.web.horde.steps import Result, Roll, in_every_language

Trial = Callable[[Sequence[int]], Sequence[Event]]
"""The events that follow from these next dice, with any further ones made up."""

_SUMMED = (EventKind.ROLL, EventKind.INJURY_ROLL, EventKind.MORALE)
_THROWN_TOGETHER = (*_SUMMED, EventKind.CHARGED, MOVED)
_LANDINGS = (EventKind.BLAST, MOVED)


class _Reading(NamedTuple):
    """What some faces come to."""

    label: dict[str, str]
    spots: list[tuple[float, float]]  # where it leaves a model or a blast, if the faces decide that
    total: int | None
    faces: list[int]


def roll_wanted(
    table: Table, events: Sequence[Event], given: int, into_melee: bool, spawns: bool, trial: Trial
) -> Roll | None:
    """The roll that follows the given dice, or None if the app makes it.

    The app makes a draw, a roll that changes nothing and, without `spawns`, the roll for new tokens.
    """
    setup, first = table.setup, [index for index, event in enumerate(events) if event.kind == ROLLED][given]
    count = len(list(takewhile(lambda event: event.kind == ROLLED, events[first:])))
    cause = next(iter(events[first + count :]), None)
    kind, follows_a_die = (
        None if cause is None else cause.kind,
        first > 0 and events[first - 1].kind == ROLLED,
    )
    if (kind in REVEALS and follows_a_die) or (kind == EventKind.TOKEN_PLACED and (count > 1 or not spawns)):
        return None
    so_far = tell_rolls(table, events[:first])
    if kind in REVEALS:
        if all(trial([face])[first + 1].kind == EventKind.ECHO for face in (1, 6)):
            return None
        return _reveals(events[first:]).model_copy(update={"so_far": so_far})
    strays = into_melee and given == 0
    count = count if kind in _THROWN_TOGETHER and not strays else 1

    def read(faces: list[int]) -> _Reading:
        return _read(setup, trial(faces)[first + count :], faces, strays, evades=cause is None)

    # Raising the dice by turns, a pip at a time, passes through every total, whichever are kept.
    readings = [read([1 + (pips + die) // count for die in range(count)]) for pips in range(5 * count + 1)]
    results = [_result(list(alike)) for _, alike in groupby(readings, lambda reading: reading[:2])]
    if len(results) == 1:
        return None
    return Roll(
        count=count,
        purpose=in_every_language(
            lambda: sentence(say("shot into melee") if strays else _purpose(setup, cause))
        ),
        handful=_handful(read, count, kind in _SUMMED),
        results=results,
        so_far=so_far,
        steal=bool(kind == EventKind.STEAL),
    )


def _reveals(events: Sequence[Event]) -> Roll:
    """The tokens of one move, or the new ones of one crate, are rolled for together."""
    count, previous = 0, None
    for event in events:
        if event.kind not in (ROLLED, EventKind.TOKEN_PLACED, *REVEALS):
            break
        if event.kind == EventKind.TOKEN_PLACED and previous == ROLLED:
            break
        count, previous = count + (event.kind in REVEALS), event.kind
    results = [
        Result(label=in_every_language(partial(_elites, elites)), dice=[6] * elites + [1] * (count - elites))
        for elites in range(count + 1)
    ]
    return Roll(
        count=count,
        purpose=in_every_language(lambda: plural(count, "Reveal {n} token", "Reveal {n} tokens")),
        handful=in_every_language(lambda: say("{n}D6: each {least}+ is an elite", n=count, least=ELITE_FROM)),
        results=results,
        reveals=True,
    )


def _elites(count: int) -> str:
    return plural(count, "{n} elite", "{n} elites") if count else say("No elite")


def _read(setup: Any, events: Sequence[Event], faces: list[int], strays: bool, evades: bool) -> _Reading:
    events = list(takewhile(lambda event: event.kind != ROLLED, events))
    kinds = [event.kind for event in events]
    spots = [
        (round(float(event.x), 1), round(float(event.y), 1)) for event in events if event.kind in _LANDINGS
    ]
    if any(event.kind == EventKind.CHARGED and event.value for event in events):
        spots = []
    total = max(faces)
    if kinds[:1] in ([EventKind.ROLL], [EventKind.INJURY_ROLL]):
        total = int(events[0].value)

    def label() -> str:
        if strays:
            return say("At a friend") if EventKind.STRAYED in kinds else say("At its target")
        if evades:  # only a skirmisher's die is followed by a question, and by no event
            return plural(_halved(total), "{n} inch to evade", "{n} inches to evade")
        return sentence(_label(setup, events, total)) if events else str(total)

    return _Reading(in_every_language(label), spots, None if EventKind.MORALE in kinds[:1] else total, faces)


def _halved(face: int) -> int:
    """A D6 read as a D3."""
    return (face + 1) // 2


def _label(setup: Any, events: Sequence[Event], face: int) -> str:
    event = events[0]
    match event.kind:
        case EventKind.ROLL:
            return roll_name(event) if event.value else say("any die shows 1")
        case EventKind.ABILITY if setup.clauses.rows[event.value].die == _halved(6):
            return f"D3 = {_halved(face)}"
        case EventKind.INJURY_ROLL:
            return injury_name(Injury.of(int(event.x)))
        case EventKind.STEAL:
            return say("it steals") if event.value >= setup.steal_on else say("no steal")
        case EventKind.MORALE if event.value == Nerve.STEADY:
            return say("passed: {n} or more", n=SUCCESS)
        case EventKind.MORALE:
            return say("failed: under {n}", n=SUCCESS)
        case EventKind.TOKEN_PLACED:
            return plural(_halved(face), "{n} token", "{n} tokens")
    for charge in events:
        if charge.kind == EventKind.CHARGED:
            return say("it arrives") if charge.value else say("short")
    return str(face)


def _result(alike: Sequence[_Reading]) -> Result:
    low, high = alike[0].total, alike[-1].total
    span = str(low) if low == high else f"{low}–{high}"
    return Result(
        label=alike[0].label,
        span=span if low and span != alike[0].label[ENGLISH] else "",
        dice=alike[-1].faces,
    )


def _handful(read: Callable[[list[int]], _Reading], count: int, summed: bool) -> dict[str, str]:
    kept = (read([1] * count).total or KEPT) if summed else 1
    if kept >= count:
        return {ENGLISH: f"{count}D6"}
    sixes, all_sixes = read([6] * kept + [2] * (count - kept)), read([6] * count)
    if (sixes.label, sixes.total) == (all_sixes.label, all_sixes.total):
        return in_every_language(lambda: say("{n}D6: keep the best {kept}", n=count, kept=kept))
    return in_every_language(lambda: say("{n}D6: keep the worst {kept}", n=count, kept=kept))


def _purpose(setup: Any, cause: Event | None) -> str:
    if cause is None:
        return say("how far the skirmisher may evade")
    actor, target = the(setup, cause.actor), the(setup, cause.target)
    match cause.kind:
        case EventKind.STEAL:
            return say("the Horde steals an activation on {n}+", n=setup.steal_on)
        case EventKind.TOKEN_PLACED:
            return say("new tokens at crate {letter}", letter=crate_letter(cause.target))
        case EventKind.MORALE:
            return say("morale of {force}", force=force_name(setup, cause.actor))
        case EventKind.ABILITY:
            return say("{actor}: {result}", actor=actor, result=ability_name(setup, cause.value))
        case EventKind.INJURY_ROLL:
            return say("injury roll against {target}", target=target)
        case EventKind.ROLL if cause.target in (Order.SHOOT, Order.FIGHT):
            return say("hit roll for {actor}", actor=actor)
        case EventKind.ROLL:
            return say("success roll for {actor}", actor=actor)
        case kind if kind in (EventKind.CHARGED, MOVED):
            return say("how far {actor} goes", actor=actor)
    return say("a roll for {actor}", actor=actor)
