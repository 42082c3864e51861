"""A command of the Horde's as a card: what to do, where, with which dice, and why."""

from collections.abc import Callable, Iterator
from typing import Any

from wargym.envs.core.events import NOBODY, ROLLED
from wargym.envs.core.language import say, sentence
from wargym.envs.core.menu import Command
from wargym.envs.core.table import Table
from wargym.envs.cqb.codes import Order
from wargym.envs.cqb.narration import (
    cautions,
    headline,
    odds_of,
    whereabouts,
    whereto,
)
from wargym.envs.cqb.odds import foresee
from wargym.envs.cqb.state import Phase
from wargym.web.horde.news import way_of
from wargym.web.horde.steps import Card, Wording, in_every_language


def card_for(table: Table, command: Command, before: Any, why: Callable[[], str]) -> Card:
    """`before` is the position that the players see, in which the model may have yet to activate."""
    state, setup = table.position, table.setup
    foreseen = foresee(state, setup, command)
    kind, actor = Order.of(command.kind), int(command.actor)
    target = NOBODY if kind == Order.MOVE else int(command.target)

    def words() -> Wording:
        where = [sentence(f"{fact}.") for fact in whereto(state, setup, command, foreseen)[-1:]]
        return Wording(
            title=headline(state, setup, command, foreseen),
            details=[*_first(before, state, setup, actor), *where],
            dice=" · ".join([*odds_of(command, foreseen, in_hand=True), *cautions(foreseen)]),
            why=sentence(why()),
        )

    trial = table.copy()
    events = trial.play(command)
    if kind == Order.MOVE:
        arrow = way_of(state, events, actor)
    else:
        ends = dict.fromkeys(model for model in (actor, target) if model != NOBODY)
        arrow = [(float(state.bodies.x[model]), float(state.bodies.y[model])) for model in ends]
        if target == NOBODY and (command.points[0, 0] or command.points[0, 1]):
            arrow.append((float(command.points[0, 0]), float(command.points[0, 1])))
    return Card(
        kind=kind.name,
        actor=actor,
        target=target,
        arrow=arrow,
        rolls=kind != Order.MOVE
        and (trial.position.phase >= Phase.GUARD or ROLLED in (event.kind for event in events)),
        cover=bool(foreseen.cover),
        long_range=bool(foreseen.long_range),
        words=in_every_language(words),
    )


def _first(before: Any, state: Any, setup: Any, actor: int) -> Iterator[str]:
    """Which of several like miniatures it is."""
    if before.active != actor:
        yield say("It stands {place}.", place=whereabouts(before, setup, actor))
    if before.models[actor].down and not state.models[actor].down:
        yield say("It gets up first.")
