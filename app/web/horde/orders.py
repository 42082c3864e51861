"""A command of the Horde's as a card: what to do, where, with which dice, and why."""

from collections.abc import Iterator
from typing import Any

from wargym.envs.core.events import NOBODY
from wargym.envs.core.language import say, sentence
from wargym.envs.core.menu import Command
from wargym.envs.core.table import Table
from wargym.envs.cqb.codes import Order
from wargym.envs.cqb.narration import (
    cautions,
    goal_of,
    headline,
    odds_of,
    the,
    whereabouts,
    whereto,
)
from wargym.envs.cqb.odds import foresee
from wargym.envs.cqb.state import HORDE
from wargym.envs.ground.bodies import gap_between
from wargym.web.horde.news import way_of
from wargym.web.horde.steps import Card, Wording, in_every_language


def card_for(table: Table, command: Command, before: Any, by_the_book: bool) -> Card:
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
            why=sentence(_why(state, setup, command, by_the_book)),
        )

    if kind == Order.MOVE:
        arrow = way_of(state, table.copy().play(command), actor)
    else:
        ends = dict.fromkeys(model for model in (actor, target) if model != NOBODY)
        arrow = [(float(state.bodies.x[model]), float(state.bodies.y[model])) for model in ends]
    return Card(
        kind=kind.name,
        actor=actor,
        target=target,
        arrow=arrow,
        rolls=kind != Order.MOVE,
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


def _why(state: Any, setup: Any, command: Command, by_the_book: bool) -> str:
    """What in the position speaks for the order. A search or a network gives no reason of its own."""
    target = the(setup, command.target)
    match command.kind:
        case Order.MOVE:
            return f"{goal_of(setup, command)}."
        case Order.DASH:
            return say("A dash earns it one more move.")
        case Order.RETREAT:
            return say("It would rather risk your blows than stay in this melee.")
        case Order.USE:
            return say("It has this action to spare.")
        case Order.CHARGE if by_the_book:
            return say("By the book: it charges the nearest enemy that it can.")
        case Order.SHOOT if by_the_book:
            return say("By the book: with no charge to make, it shoots the nearest enemy.")
        case Order.FIGHT if by_the_book:
            return say("By the book: a model in melee fights.")
    victim = state.models[command.target]
    if victim.relic:
        return say("{target} carries a relic.", target=target)
    if victim.down:
        return say("{target} is Down, and easy to finish.", target=target)
    if victim.blood or victim.infection:
        return say("{target} is wounded, and its markers make the injury worse.", target=target)
    enemies = state.bodies.on_table[: setup.first[HORDE]].nonzero()[0]
    if command.target == min(enemies, key=lambda enemy: gap_between(state.bodies, command.actor, enemy)):
        return say("{target} is the nearest enemy.", target=target)
    return say("Of the targets open to it, it rates this one best.")
