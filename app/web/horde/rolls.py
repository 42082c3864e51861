"""Which dice to ask the players for. A trial that made up the missing ones shows what they are for."""

from collections.abc import Sequence
from typing import Any

from wargym.envs.core.events import MOVED, ROLLED, Event
from wargym.envs.core.language import say, sentence
from wargym.envs.core.table import Table
from wargym.envs.cqb.codes import EventKind, Order
from wargym.envs.cqb.narration import crate_letter, force_name, the
from wargym.web.horde.news import REVEALS, tell_rolls
from wargym.web.horde.steps import Roll, in_every_language

_THROWN_TOGETHER = (EventKind.ROLL, EventKind.INJURY, EventKind.MORALE, EventKind.CHARGED, MOVED)


def roll_wanted(table: Table, events: Sequence[Event], given: int, into_melee: bool) -> Roll | None:
    """The roll that follows the given dice. None for a draw of an elite or a crate, which the app makes."""
    first = [index for index, event in enumerate(events) if event.kind == ROLLED][given]
    end = next((index for index in range(first, len(events)) if events[index].kind != ROLLED), len(events))
    result = events[end] if end < len(events) else None
    kind, count = None if result is None else int(result.kind), end - first
    follows_a_die = first > 0 and events[first - 1].kind == ROLLED
    if (kind in REVEALS and follows_a_die) or (kind == EventKind.TOKEN_PLACED and count > 1):
        return None
    if into_melee and given == 0:
        count, purpose = 1, in_every_language(lambda: say("Into melee: on 1–3 the shot goes at a friend"))
    else:
        count = count if kind in _THROWN_TOGETHER else 1
        purpose = in_every_language(lambda: sentence(_purpose(table.setup, result)))
    return Roll(count=count, purpose=purpose, so_far=tell_rolls(table, events[:first]))


def _purpose(setup: Any, result: Event | None) -> str:
    if result is None:  # only a skirmisher's die is followed by a question, and by no event
        return say("D3: the inches that the skirmisher may evade")
    actor, target = the(setup, result.actor), the(setup, result.target)
    match result.kind:
        case EventKind.STEAL:
            return say("the Horde steals an activation on {n}+", n=setup.steal_on)
        case EventKind.REVEALED | EventKind.ECHO:
            return say("reveal token {n}: an elite on 5+", n=result.target + 1)
        case EventKind.TOKEN_PLACED:
            return say("D3 new tokens at crate {letter}", letter=crate_letter(result.target))
        case EventKind.MORALE:
            return say("morale of {force}", force=force_name(setup, result.actor))
        case EventKind.INJURY:
            return say("injury roll against {target}", target=target)
        case EventKind.ROLL if result.target in (Order.SHOOT, Order.FIGHT):
            return say("hit roll for {actor}", actor=actor)
        case EventKind.ROLL:
            return say("success roll for {actor}", actor=actor)
        case _:
            return say("how far {actor} goes", actor=actor)
