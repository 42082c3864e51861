"""Names, places, orders and events in words, for the terminal and for every page."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from wargym.envs.core.events import NOBODY, Event
from wargym.envs.core.language import figure, percent, plural, say, sentence
from wargym.envs.core.menu import Command
from wargym.envs.core.names import read_name
from wargym.envs.cqb.codes import EventKind, Goal, Order
from wargym.envs.cqb.files.forces.catalogue import factions
from wargym.envs.cqb.files.forces.names import translated
from wargym.envs.cqb.odds import Forecast, foresee
from wargym.envs.cqb.rules.attacks import STRAYS_UP_TO
from wargym.envs.cqb.rules.clauses import FIRST_ACTION
from wargym.envs.cqb.rules.profile import Ability
from wargym.envs.cqb.rules.rolls import KEPT, SUCCESS
from wargym.envs.cqb.state import HORDE, RELIC, Crawl, Phase, Setup, Step, Stride
from wargym.envs.ground.bodies import gap_between
from wargym.envs.ground.layout import clear_run


def force_name(setup: Setup, seat: int) -> str:
    return say("the Horde") if seat == HORDE else say(read_name(setup.names.forces[seat]))


def model_name(setup: Setup, model: int) -> str:
    return translated(read_name(setup.names.models[model]))


def weapon_name(setup: Setup, model: int, slot: int) -> str:
    return say("relic") if slot == RELIC else translated(read_name(setup.names.weapons[model, slot]))


def ability_name(setup: Setup, clause: int) -> str:
    return say(translated(read_name(setup.names.clauses[clause])))


def abilities_of(setup: Setup, model: int) -> list[str]:
    """Those that are written as clauses."""
    rows = [row for row in range(setup.clauses.used) if setup.clauses.rows[row].slots[model]]
    return list(dict.fromkeys(ability_name(setup, row) for row in rows))


def crate_letter(crate: int) -> str:
    return chr(ord("A") + int(crate))


def the(setup: Setup, model: int) -> str:
    """A model's name in a sentence: "the Lieutenant", but "Thrall 3" and "Odo". Empty if there is none."""
    if not 0 <= model < setup.end[HORDE]:
        return ""
    name = model_name(setup, model)
    return say("the {name}", name=name) if any(name in faction.units for faction in factions()) else name


def inches(length: float) -> str:
    """To the nearest half."""
    halves = round(2 * float(length))
    if halves in (1, 3):  # which are singular in French
        return say("0.5 inches") if halves == 1 else say("1.5 inches")
    if halves % 2:
        return say("{n}.5 inches", n=halves // 2)
    return plural(halves // 2, "{n} inch", "{n} inches")


class _Landmark(NamedTuple):
    name: Callable[[], str]
    x: float
    y: float
    doubt: float = 0.0


_UNSURE = 3.0  # inches by which a model must be nearer to serve as the landmark, since it may stand wrong
_FURTHEST_LANDMARK = 14.0
_HAIR, _PROBE = 0.01, 0.5  # inches: the width of a line of measurement, and its steps toward a wall
_AXES = (((-1, 0), (1, 0)), ((0, -1), (0, 1)))


def whereabouts(state: Any, setup: Any, model: int) -> str:
    return place(state, setup, state.bodies.x[model], state.bodies.y[model], model)


def place(state: Any, setup: Any, x: float, y: float, but: int = NOBODY) -> str:
    """Such as "3 inches east and 2 inches north of crate B", from centre to centre. North is the map's top.

    No wall stands between the spot and its landmark. With none in view, it is measured from the walls.
    """
    x, y = float(x), float(y)
    marks = sorted(_landmarks(state, setup, but), key=lambda mark: math.dist((x, y), mark[1:3]) + mark.doubt)
    for mark in marks:
        near = math.dist((x, y), (mark.x, mark.y)) <= _FURTHEST_LANDMARK
        if near and clear_run(setup.ground, (x, y, _HAIR), *_on_the_table(setup, mark.x, mark.y)):
            return _offset(x - mark.x, y - mark.y, mark.name())
    mark = next(mark for mark in marks if not mark.doubt)
    across, down = (min(_wall(setup, x, y, *way) for way in axis) for axis in _AXES)
    return say(
        "{across} and {down}, roughly {inches} {direction} of {landmark}",
        across=across[1],
        down=down[1],
        inches=inches(round(math.dist((x, y), (mark.x, mark.y)))),
        direction=heading(x - mark.x, y - mark.y),
        landmark=mark.name(),
    )


def heading(east: float, south: float) -> str:
    points = ["east", "south-east", "south", "south-west", "west", "north-west", "north", "north-east"]
    return say(points[round(math.atan2(south, east) / math.tau * len(points)) % len(points)])


def _offset(east: float, south: float, landmark: str) -> str:
    legs = [
        f"{inches(abs(dx + dy))} {heading(dx, dy)}"
        for dx, dy in ((east, 0), (0, south))
        if round(2 * (dx + dy))
    ]
    if not legs:
        return say("at {landmark}", landmark=landmark)
    return say("{offset} of {landmark}", offset=say(" and ").join(legs), landmark=landmark)


def _wall(setup: Any, x: float, y: float, east: int, south: int) -> tuple[float, str]:
    """How far the first wall, or the table's edge, lies in a direction."""
    free = _PROBE / 2
    while _on_the_table(setup, *(to := (x + east * free, y + south * free))) == to and clear_run(
        setup.ground, (x, y, _HAIR), *to
    ):
        free += _PROBE
    free -= _PROBE / 2
    return free, say("{inches} from the wall to its {side}", inches=inches(free), side=heading(east, south))


def _on_the_table(setup: Any, x: float, y: float) -> tuple[float, float]:
    width, depth = float(setup.ground.width), float(setup.ground.depth)
    return min(max(x, 2 * _HAIR), width - 2 * _HAIR), min(max(y, 2 * _HAIR), depth - 2 * _HAIR)


def _landmarks(state: Any, setup: Any, but: int) -> Iterator[_Landmark]:
    for number, crate in enumerate(setup.crates[["x", "y"]][: setup.crate_count].tolist()):
        yield _Landmark(partial(say, "crate {name}", name=crate_letter(number)), *crate)
    for number, door in enumerate(setup.entrances[["x", "y"]][: setup.entrance_count].tolist(), 1):
        yield _Landmark(partial(say, "entrance {n}", n=number), *door)
    bodies = state.bodies
    for model in bodies.on_table[: setup.end[HORDE]].nonzero()[0].tolist():
        if model != but:
            yield _Landmark(
                partial(the, setup, model), float(bodies.x[model]), float(bodies.y[model]), _UNSURE
            )


_ORDERS: dict[int, str] = {
    Order.DEPLOY: "{actor} comes in by entrance {number}",
    Order.ACTIVATE: "activate {model}",
    Order.LEAVE: "{actor} leaves by entrance {number}",
    Order.DASH: "{actor} tries to dash",
    Order.CHARGE: "{actor} charges {target}",
    Order.RETREAT: "{actor} retreats",
    Order.SHOOT: "{actor} shoots at {target} ({weapon})",
    Order.FIGHT: "{actor} strikes {target} ({weapon})",
    Order.TAKE: "{actor} tries to take a relic",
    Order.SPEND: "spend {markers}",
    Order.BLOODBATH: "a Bloodbath, and {markers} besides",
    Order.GUARD: "{model} takes the hit",
    Order.CREEP: "token {token} creeps",
}
_MOVES: dict[int, str] = {
    Stride.MOVE: "{actor} moves",
    Stride.DASH: "{actor} dashes",
    Stride.RETREAT: "{actor} falls back",
}
_PASSES: dict[int, str] = {
    Phase.ACT: "{actor} ends its activation",
    Phase.CREEP: "token {token} stays where it is",
    Phase.EVADE: "{actor} stands its ground",
    Phase.GUARD: "{actor} takes the hit itself",
    Phase.HINDER: "spend no markers",
    Phase.HELP: "spend no blessings",
}
_SPECIALS: dict[int, str] = {
    Ability.AIM: "{actor} takes aim",
    Ability.BLESS: "{actor} blesses {target}",
    Ability.FORTIFY: "{actor} digs in",
    Ability.HOLD_YOUR_FIRE: "{actor} calls Hold Your Fire: {target} must activate next",
    Ability.LAY_ON_HANDS: "{actor} lays hands on {target}",
    Ability.LOUDSPEAKERS: "{actor} calls its friends forward",
    Ability.MEDI_KIT: "{actor} treats {target}",
    Ability.ORTHODOXY: "{actor} drives the fallen to their feet",
    Ability.PUPPET_MASTER: "{actor} pulls {target} D6 inches",
}
_GOALS: dict[int, str] = {
    Goal.ENEMY: "toward {target}",
    Goal.FRIEND: "toward {target}",
    Goal.CACHE: "toward the relics",
    Goal.EXIT: "toward entrance {number}",
    Goal.CUT_OFF: "to cut off {target}",
    Goal.COVER: "into cover from {target}",
    Goal.HIDING: "out of sight of {target}",
    Goal.AWAY: "away from {target}",
    Goal.SCREEN_BEARER: "to screen {target}",
    Goal.SCREEN_EXIT: "to screen entrance {number}",
    Goal.SCREEN_CACHE: "to screen the relics",
}
_MOVING = (Order.MOVE, Order.CREEP)


def describe(state: Crawl, setup: Setup, command: Command) -> str:
    """A legal command before it is played, with its distances and odds."""
    foreseen = foresee(state, setup, command)
    title = headline(state, setup, command, foreseen)
    facts = [*whereto(state, setup, command, foreseen), *odds_of(command, foreseen), *cautions(foreseen)]
    if state.phase >= Phase.GUARD:
        facts.insert(0, _roll_in_hand(setup, foreseen))
    return say("{order}: {facts}", order=title, facts=", ".join(facts)) if facts else title


def _roll_in_hand(setup: Setup, foreseen: Forecast) -> str:
    roll = "on the injury roll against {name}" if foreseen.injures else "on the roll of {name}"
    return say(roll, name=the(setup, foreseen.subject))


def spending(state: Crawl, setup: Setup, command: Command) -> str:
    """A SPEND, as news of who spends."""
    return say(
        "{force} spends {markers} {roll}",
        force=force_name(setup, state.to_move),
        markers=plural(command.option, "{n} marker", "{n} markers"),
        roll=_roll_in_hand(setup, foresee(state, setup, command)),
    )


def headline(
    state: Crawl, setup: Setup, command: Command, foreseen: Forecast | None = None, named: bool = True
) -> str:
    """Any command in a few words. A forecast adds a move's length. Not `named`, it fits a model's button."""
    order, actor = command.kind, command.actor
    if foreseen is not None and order == Order.PASS:
        actor = foreseen.subject
    text = say(
        _order_template(state, command),
        actor=the(setup, actor) if named else "",
        model=the(setup, actor),
        target=the(setup, command.target),
        number=int(command.target) + 1,
        token=state.creeping + 1,
        markers=plural(command.option, "{n} marker", "{n} markers"),
        weapon=weapon_name(setup, actor, command.option) if order in (Order.SHOOT, Order.FIGHT) else "",
        ability=ability_name(setup, max(command.option - FIRST_ACTION, 0)) if order == Order.USE else "",
    )
    if foreseen is not None and order in _MOVING:
        text = say("{moves} {inches}", moves=text, inches=inches(foreseen.inches))
    return sentence(text.strip())


def _order_template(state: Crawl, command: Command) -> str:
    alone = command.target == NOBODY
    match command.kind:
        case Order.PASS:
            return _PASSES[state.phase]
        case Order.USE if command.option >= FIRST_ACTION:
            return "{actor} uses {ability}" if alone else "{actor} uses {ability} on {target}"
        case Order.USE:
            return _SPECIALS[command.option]
        case Order.MOVE if state.phase == Phase.EVADE:
            is_charged = state.tasks[state.task_count - 1].step == Step.CHARGE_MOVE
            return "{actor} evades" if is_charged else "{actor} moves"
        case Order.MOVE:
            return _MOVES[state.models[command.actor].deeds.stride]
        case Order.DEPLOY if alone:
            return "{actor} infiltrates"
        case Order.ACTIVATE if not alone:
            return "activate {model}, together with {target}"
        case Order.SHOOT if command.option == RELIC:
            return "{actor} throws its relic" if alone else "{actor} throws its relic at {target}"
        case Order.SHOOT if alone:
            return "{actor} aims a blast ({weapon})"
        case Order.BLOODBATH if command.option == 0:
            return "a Bloodbath"
        case _:
            return _ORDERS[command.kind]


def goal_of(setup: Setup, command: Command) -> str:
    """What the menu offered a move for, such as "toward the relics". Empty for a spot that a player chose."""
    template = _GOALS.get(command.option, "") if command.kind in _MOVING else ""
    return template and say(template, target=the(setup, command.target), number=int(command.target) + 1)


def reason_for(state: Crawl, setup: Setup, command: Command, by_the_book: bool) -> str:
    """What in the position speaks for an order of the Horde's. A search or a network gives no reason."""
    match command.kind:
        case Order.MOVE:
            return f"{goal_of(setup, command)}."
        case Order.DASH:
            return say("It wants to go further than one move.")
        case Order.RETREAT:
            return say("It wants to get out of this melee.")
        case Order.USE:
            return say("It has this action to spare.")
        case Order.CHARGE if by_the_book:
            return say("By the book: it charges the nearest enemy that it can.")
        case Order.SHOOT if by_the_book:
            return say("By the book: with no charge to make, it shoots the nearest enemy that it can.")
        case Order.FIGHT if by_the_book:
            return say("By the book: a model in melee fights.")
    if command.target != NOBODY:
        victim, target = state.models[command.target], the(setup, command.target)
        enemies = [other for other in range(setup.first[HORDE]) if state.bodies.on_table[other]]
        if victim.relic:
            return say("{target} carries a relic.", target=target)
        if victim.down:
            return say("{target} is already Down.", target=target)
        if victim.blood or victim.infection:
            return say("{target} is already wounded.", target=target)
        if command.target == min(enemies, key=partial(gap_between, state.bodies, int(command.actor))):
            return say("{target} is the nearest enemy.", target=target)
    return say("Of the targets open to it, it rates this one best.")


def whereto(state: Crawl, setup: Setup, command: Command, foreseen: Forecast) -> list[str]:
    """Where a command ends, or where it is aimed."""
    order, aim = command.kind, (float(command.points[0, 0]), float(command.points[0, 1]))
    if order in _MOVING:
        end = place(state, setup, foreseen.x, foreseen.y, command.actor if order == Order.MOVE else NOBODY)
        return [*filter(None, [goal_of(setup, command)]), say("to end {place}", place=end)]
    if order == Order.ACTIVATE:
        return [whereabouts(state, setup, command.actor)]
    if order == Order.USE and any(aim):
        return [say("toward a point {place}", place=place(state, setup, *aim))]
    if order in (Order.DEPLOY, Order.SHOOT) and command.target == NOBODY:
        return [place(state, setup, *aim)]
    return []


def odds_of(command: Command, foreseen: Forecast, in_hand: bool = False) -> list[str]:
    """Its distance and its chances. With `in_hand`, the dice are told as a player picks them up."""
    order, chance, kill = command.kind, percent(foreseen.chance), percent(foreseen.kill)
    has_length = order in (Order.LEAVE, Order.CHARGE, Order.SHOOT) and round(2 * foreseen.inches)
    facts = [inches(foreseen.inches)] if has_length else []
    if order == Order.CHARGE:
        if foreseen.chance == 0:
            return [say("cannot get there")]
        if foreseen.chance == 1:
            return [*facts, say("needs any roll" if foreseen.rolled else "no roll needed")]
        return [*facts, say("needs {n}+ ({chance})", n=foreseen.roll_needed, chance=chance)]
    if order == Order.RETREAT:
        return [say("about {kill} to fall to the parting blows", kill=kill)]
    facts += [say("long range")] * bool(foreseen.long_range) + [say("in cover")] * bool(foreseen.cover)
    net = f"+{foreseen.dice}" if foreseen.dice > 0 else figure(foreseen.dice)
    if foreseen.injures:
        facts += [say("{dice} INJURY DICE", dice=net)]
    elif foreseen.rolled:
        dice = _handful(foreseen.dice) if in_hand else say("{dice} DICE", dice=net)
        facts += [dice, say("{chance} to succeed", chance=chance)]
    elif order in (Order.SHOOT, Order.USE):
        facts += [say("no roll needed")]
    return facts + [say("{chance} Out of Action", chance=kill)] * bool(foreseen.kill or foreseen.injures)


def _handful(net: int) -> str:
    kept = "{least}+ on {n}D6" + (" (best two)" if net > 0 else " (worst two)" if net else "")
    return say(kept, least=SUCCESS, n=KEPT + abs(net))


def cautions(foreseen: Forecast) -> list[str]:
    astray = say("into melee: on a D6 of 1–{n} it goes at a friend", n=STRAYS_UP_TO)
    risky = say("risky: a failure ends the activation")
    return [astray] * bool(foreseen.into_melee) + [risky] * bool(foreseen.risky and foreseen.rolled)


_PLAIN: dict[int, str] = {
    EventKind.TURN: "turn {value} begins",
    EventKind.TOKEN_PLACED: "token {first} appears at crate {letter}",
    EventKind.REVEALED: "token {second} is {actor}, {spot}",
    EventKind.ECHO: "token {second} was only an echo",
    EventKind.STOOD_UP: "{actor} stands up",
    EventKind.PARTING_BLOW: "{actor} strikes at {target} as it goes",
    EventKind.DISGORGED: "{target} comes out of {actor}, and is Down",
    EventKind.MINE: "{target} sets off a mine",
    EventKind.TOOK_RELIC: "{actor} has a relic",
    EventKind.DROPPED_RELIC: "{actor} drops its relic",
}
_BY_VALUE: dict[int, tuple[str, ...]] = {
    EventKind.CHARGED: ("{actor} falls short", "{actor} reaches {target}"),
    EventKind.LEFT: ("{actor} leaves the table", "{actor} escapes with a relic"),
    EventKind.MORALE: ("{force} holds steady", "{force} is Shaken", "{force} flees"),
    EventKind.INJURY: (
        "{target} shrugs it off",
        "{target} takes a minor hit",
        "{target} goes Down",
        "{target} is taken Out of Action",
    ),
}
_HIT_ROLLS = (
    "{actor} rolls {value}: a miss",
    "{actor} rolls {value}: a hit",
    "{actor} rolls {value}: a critical",
)
_OTHER_ROLLS = ("{actor} rolls {value}: a failure", "{actor} rolls {value}: a success")


def narrate(state: Crawl, setup: Setup, event: Event) -> str:
    text = say(
        _event_template(setup, event),
        actor=the(setup, event.actor),
        target=the(setup, event.target),
        force=force_name(setup, event.actor) if event.kind == EventKind.MORALE else "",
        first=event.actor + 1,
        second=event.target + 1,
        letter=crate_letter(event.target),
        value=event.value,
        ability=ability_name(setup, event.value) if event.kind == EventKind.ABILITY else "",
        spot=place(state, setup, event.x, event.y, event.actor) if event.kind == EventKind.REVEALED else "",
    )
    return sentence(text)


def _event_template(setup: Setup, event: Event) -> str:
    match event.kind:
        case EventKind.STEAL if event.value >= setup.steal_on:
            return "the Horde steals an activation"
        case EventKind.ABILITY:
            return (
                "{actor} uses {ability}" if event.target == NOBODY else "{actor} uses {ability} on {target}"
            )
        case EventKind.STRAYED:
            return "the shot is lost in the melee" if event.target == NOBODY else "the shot goes at {target}"
        case EventKind.ROLL if event.target in (Order.SHOOT, Order.FIGHT):
            return _HIT_ROLLS[int(event.value >= SUCCESS) + int(event.x)]
        case EventKind.ROLL:
            return _OTHER_ROLLS[int(event.value >= SUCCESS)]
        case kind if kind in _BY_VALUE:
            return _BY_VALUE[kind][event.value]
        case kind:
            return _PLAIN.get(kind, "")
