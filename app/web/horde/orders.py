"""A command of the Horde's as a card: what to do, where, with which dice, and why."""

from collections.abc import Iterator
from typing import Any

from wargym.envs.core.events import NOBODY
from wargym.envs.core.language import percent, say, sentence
from wargym.envs.core.menu import Command
from wargym.envs.core.table import Table
from wargym.envs.cqb.codes import Goal, Order
from wargym.envs.cqb.narration import inches, the, weapon_name
from wargym.envs.cqb.odds import Forecast, foresee
from wargym.envs.cqb.referee import judge_attack
from wargym.envs.cqb.rules.profile import Ability
from wargym.envs.cqb.rules.rolls import KEPT, SUCCESS
from wargym.envs.cqb.state import HORDE, Stride
from wargym.envs.ground.bodies import gap_between
from wargym.web.horde.landmarks import place, whereabouts
from wargym.web.horde.news import way_of
from wargym.web.horde.steps import Card, Wording, in_every_language

_ATTACKS = (Order.SHOOT, Order.FIGHT)


def card_for(table: Table, command: Command, before: Any, by_the_book: bool) -> Card:
    """`before` is the position that the players see, in which the model may have yet to activate."""
    state, setup = table.position, table.setup
    foreseen = foresee(state, setup, command)
    kind, actor = Order.of(command.kind), int(command.actor)
    target = NOBODY if kind == Order.MOVE else int(command.target)
    cover = long_range = False
    if kind in _ATTACKS and target != NOBODY:
        cover, long_range = judge_attack(state, setup, actor, target, int(command.option))
        long_range &= kind == Order.SHOOT

    def words() -> Wording:
        details = [*_first(before, setup, actor), *_where(state, setup, command, foreseen, cover, long_range)]
        why = _book(command) if by_the_book and kind != Order.MOVE else _why(state, setup, command)
        title = sentence(_title(table, command, foreseen))
        return Wording(title=title, details=details, dice=_dice(command, foreseen), why=sentence(why))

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
        cover=cover,
        long_range=long_range,
        words=in_every_language(words),
    )


def _title(table: Table, command: Command, foreseen: Forecast) -> str:
    setup, stride = table.setup, table.position.models[command.actor].deeds.stride
    names = {"actor": the(setup, command.actor), "target": the(setup, command.target)}
    match command.kind:
        case Order.MOVE if stride == Stride.DASH:
            return say("{actor} dashes {inches}", **names, inches=inches(foreseen.inches))
        case Order.MOVE if stride == Stride.RETREAT:
            return say("{actor} falls back {inches}", **names, inches=inches(foreseen.inches))
        case Order.MOVE:
            return say("{actor} moves {inches}", **names, inches=inches(foreseen.inches))
        case Order.DASH:
            return say("{actor} tries to dash", **names)
        case Order.CHARGE:
            return say("{actor} charges {target}", **names)
        case Order.RETREAT:
            return say("{actor} retreats", **names)
        case Order.SHOOT if command.target != NOBODY:
            return say("{actor} shoots at {target}", **names)
        case Order.FIGHT:
            return say("{actor} strikes {target}", **names)
        case Order.USE if command.option == Ability.PUPPET_MASTER:
            return say("{actor} pulls the strings of {target}", **names)
        case _:
            return table.describe(command)


def _first(before: Any, setup: Any, actor: int) -> Iterator[str]:
    """Which of several like miniatures it is."""
    if before.active != actor:
        yield say("It stands {place}.", place=whereabouts(before, setup, actor))
        if before.models[actor].down:
            yield say("It gets up first.")


def _where(
    state: Any, setup: Any, command: Command, foreseen: Forecast, cover: bool, long_range: bool
) -> Iterator[str]:
    if command.kind == Order.MOVE:
        end = place(state, setup, foreseen.x, foreseen.y, state.bodies.radius[command.actor], command.actor)
        yield say("It ends {place}.", place=end)
    elif command.kind == Order.CHARGE:
        yield say("It needs {inches} to engage.", inches=inches(foreseen.inches))
    elif command.kind in _ATTACKS:
        facts = [weapon_name(setup, command.actor, command.option)]
        facts += [inches(foreseen.inches)] * bool(command.kind == Order.SHOOT)
        facts += [say("long range")] * long_range + [say("in cover")] * cover
        yield f"{', '.join(facts)}."


def _dice(command: Command, foreseen: Forecast) -> str:
    chance, kill = percent(foreseen.chance), percent(foreseen.kill)
    if command.kind == Order.MOVE:
        return ""
    if command.kind == Order.CHARGE:
        if foreseen.chance == 1:
            return say("D6: any roll gets there.")
        return say("D6: it needs {n}+ ({chance}).", n=foreseen.roll_needed, chance=chance)
    if command.kind == Order.RETREAT:
        return say("Your models strike at it first: about {kill} to take it out.", kill=kill)
    dice = _handful(foreseen.dice)
    parts = [say("Into melee: first a D6, and on 1–3 it goes at a friend.")] * bool(foreseen.into_melee)
    if command.kind in _ATTACKS:
        hit = say("{dice}: {n}+ hits ({chance}).", dice=dice, n=SUCCESS, chance=chance)
        parts += [hit if foreseen.rolled else say("It hits with no roll.")]
        parts += [say("{kill} to take it out.", kill=kill)] * bool(foreseen.kill > 0)
    elif foreseen.rolled:
        parts += [say("{dice}: it needs {n}+ ({chance}).", dice=dice, n=SUCCESS, chance=chance)]
    return " ".join(parts + [say("A failure ends its activation.")] * bool(foreseen.risky))


def _handful(net: int) -> str:
    if net > 0:
        return say("{n}D6, best two", n=KEPT + net)
    return say("{n}D6, worst two", n=KEPT - net) if net else f"{KEPT}D6"


def _book(command: Command) -> str:
    if command.kind == Order.CHARGE:
        return say("By the book: it charges the nearest enemy that it can.")
    if command.kind == Order.SHOOT:
        return say("By the book: with no charge to make, it shoots the nearest enemy.")
    return say("By the book: a model in melee fights.")


def _why(state: Any, setup: Any, command: Command) -> str:
    """What in the position speaks for the order. A search or a network gives no reason of its own."""
    target = the(setup, command.target)
    match command.kind:
        case Order.MOVE:
            return _why_move(state, command, target)
        case Order.DASH:
            return say("A dash earns it one more move.")
        case Order.RETREAT:
            return say("It would rather risk your blows than stay in this melee.")
        case Order.USE:
            return say("It has this action to spare.")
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


def _why_move(state: Any, command: Command, target: str) -> str:
    match command.option:
        case Goal.ENEMY if state.models[command.target].relic:
            return say("It hunts {target}, who carries a relic.", target=target)
        case Goal.ENEMY:
            return say("It closes in on {target}.", target=target)
        case Goal.CUT_OFF:
            return say("It cuts off {target}, who carries a relic.", target=target)
        case Goal.EXIT:
            return say("It makes for entrance {n}, a bearer's way out.", n=command.target + 1)
        case Goal.CACHE:
            return say("It goes to guard the relics.")
        case Goal.COVER:
            return say("It takes cover from {target}.", target=target)
        case Goal.HIDING:
            return say("It hides from {target}.", target=target)
        case Goal.AWAY:
            return say("It keeps its distance from {target}.", target=target)
        case _:
            return say("It looks for a better position.")
