"""Names, orders and events in words. An order has its odds, so that a player could carry it out."""

from wargym.envs.core.events import NOBODY, Event
from wargym.envs.core.language import percent, plural, say, sentence
from wargym.envs.core.menu import Command
from wargym.envs.cqb.codes import EventKind, Goal, Order
from wargym.envs.cqb.files.forces.catalogue import factions
from wargym.envs.cqb.odds import Forecast, foresee
from wargym.envs.cqb.rules.profile import Ability
from wargym.envs.cqb.rules.rolls import CRITICAL, SUCCESS
from wargym.envs.cqb.state import HORDE, RELIC, Crawl, Phase, Setup, Stride
from wargym.envs.ground.names import read_name


def force_name(setup: Setup, seat: int) -> str:
    return say("the Horde") if seat == HORDE else read_name(setup.names.forces[seat])


def model_name(setup: Setup, model: int) -> str:
    return read_name(setup.names.models[model])


def weapon_name(setup: Setup, model: int, slot: int) -> str:
    return say("relic") if slot == RELIC else read_name(setup.names.weapons[model, slot])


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
    if halves % 2:
        return say("{n}.5 inches", n=halves // 2)
    return plural(halves // 2, "{n} inch", "{n} inches")


def point(x: float, y: float) -> str:
    return f"({x:.1f}, {y:.1f})"


_ORDERS: dict[int, str] = {
    Order.DEPLOY: "{actor} comes in by entrance {number}",
    Order.ACTIVATE: "activate {actor}, at {here}",
    Order.MOVE: "{actor} moves {way}",
    Order.LEAVE: "{actor} leaves by entrance {number}: {inches}",
    Order.DASH: "{actor} tries to dash: {roll}",
    Order.CHARGE: "{actor} charges {target}: {inches}, needs {needed}+ ({chance})",
    Order.RETREAT: "{actor} retreats: about {kill} to fall to the parting blows",
    Order.SHOOT: "{actor} shoots at {target} ({weapon}): {inches}, {roll}; {kill} to take it out",
    Order.FIGHT: "{actor} strikes {target} ({weapon}): {roll}; {kill} to take it out",
    Order.TAKE: "{actor} tries to take a relic: {roll}",
    Order.SPEND: "spend {markers} on {subject}: {roll}",
    Order.BLOODBATH: "a Bloodbath on {subject}, with {markers} besides: {roll}",
    Order.GUARD: "{actor} takes the hit for {subject}: {roll}",
    Order.CREEP: "token {token} creeps {way}",
}
_PASSES: dict[int, str] = {
    Phase.ACT: "{subject} ends its activation",
    Phase.CREEP: "token {token} stays where it is",
    Phase.EVADE: "{subject} stands its ground",
    Phase.GUARD: "{subject} takes the hit itself: {roll}",
    Phase.HINDER: "spend none of the blood on {subject}: {roll}",
    Phase.HELP: "spend none of the blessings on {subject}: {roll}",
}
_SPECIALS: dict[int, str] = {
    Ability.AIM: "{actor} takes aim: {roll}",
    Ability.BLESS: "{actor} blesses {target}: {roll}",
    Ability.FORTIFY: "{actor} digs in: {roll}",
    Ability.HOLD_YOUR_FIRE: "{actor} calls Hold Your Fire: {target} must activate next",
    Ability.LAY_ON_HANDS: "{actor} lays hands on {target}: {roll}",
    Ability.LOUDSPEAKERS: "{actor} calls its friends forward: {roll}",
    Ability.MEDI_KIT: "{actor} treats {target}: {roll}",
    Ability.ORTHODOXY: "{actor} drives the fallen to their feet: {roll}",
    Ability.PUPPET_MASTER: "{actor} pulls {target} D6 inches toward {aim}: {roll}",
}
_WAYS: dict[int, str] = {
    Goal.SPOT: "{inches}, to {end}",
    Goal.ENEMY: "{inches} toward {target}, to {end}",
    Goal.FRIEND: "{inches} toward {target}, to {end}",
    Goal.CACHE: "{inches} toward the relics, to {end}",
    Goal.EXIT: "{inches} toward entrance {number}, to {end}",
    Goal.CUT_OFF: "{inches} to cut off {target}, to {end}",
    Goal.COVER: "{inches} into cover from {target}, to {end}",
    Goal.HIDING: "{inches} out of sight of {target}, to {end}",
    Goal.AWAY: "{inches} away from {target}, to {end}",
    Goal.SCREEN_BEARER: "{inches} to screen {target}, to {end}",
    Goal.SCREEN_EXIT: "{inches} to screen entrance {number}, to {end}",
    Goal.SCREEN_CACHE: "{inches} to screen the relics, to {end}",
}


def describe(state: Crawl, setup: Setup, command: Command) -> str:
    """A legal command, before it is played."""
    foreseen = foresee(state, setup, command)
    words = _words(state, setup, command, foreseen)
    words["way"] = say(_WAYS.get(command.option, _WAYS[Goal.SPOT]), **words)
    order = say(_order_template(state, command, foreseen), **words)
    if foreseen.into_melee:
        order = say("{order}. Into melee: first a D6, and on 1-3 it goes at a friend", order=order)
    return sentence(order)


def _order_template(state: Crawl, command: Command, foreseen: Forecast) -> str:
    alone = command.target == NOBODY
    match command.kind:
        case Order.PASS:
            return _PASSES[state.phase]
        case Order.USE:
            return _SPECIALS[command.option]
        case Order.DEPLOY if alone:
            return "{actor} infiltrates to {aim}"
        case Order.ACTIVATE if not alone:
            return "activate {actor}, at {here}, together with {target}"
        case Order.MOVE if state.phase == Phase.EVADE:
            return "{actor} evades {way}"
        case Order.MOVE if state.models[command.actor].deeds.stride == Stride.DASH:
            return "{actor} dashes {way}"
        case Order.MOVE if state.models[command.actor].deeds.stride == Stride.RETREAT:
            return "{actor} falls back {way}"
        case Order.CHARGE if foreseen.chance == 0:
            return "{actor} charges {target}, and cannot get there"
        case Order.CHARGE if foreseen.chance == 1:
            return "{actor} charges {target}: {inches}, needs any roll"
        case Order.SHOOT if alone:
            return "{actor} shoots at {aim} ({weapon}): {inches}, {roll}"
        case Order.SHOOT if command.option == RELIC:
            return "{actor} throws its relic at {target}: {inches}, {roll}; {kill} to take it out"
        case _:
            return _ORDERS[command.kind]


def _words(state: Crawl, setup: Setup, command: Command, foreseen: Forecast) -> dict[str, object]:
    """What may fill the holes of a template."""
    words: dict[str, object] = {
        "actor": the(setup, command.actor),
        "target": the(setup, command.target),
        "subject": the(setup, foreseen.subject),
        "number": int(command.target) + 1,
        "token": state.creeping + 1,
        "aim": point(command.points[0, 0], command.points[0, 1]),
        "end": point(foreseen.x, foreseen.y),
        "inches": inches(foreseen.inches),
        "needed": foreseen.roll_needed,
        "chance": percent(foreseen.chance),
        "kill": percent(foreseen.kill),
        "roll": _roll(foreseen),
        "markers": plural(command.option, "{n} marker", "{n} markers"),
    }
    if command.kind == Order.ACTIVATE:
        words["here"] = point(state.bodies.x[command.actor], state.bodies.y[command.actor])
    elif command.kind in (Order.SHOOT, Order.FIGHT):
        words["weapon"] = weapon_name(setup, command.actor, command.option)
    return words


def _roll(foreseen: Forecast) -> str:
    odds = {"dice": foreseen.dice, "chance": percent(foreseen.chance), "kill": percent(foreseen.kill)}
    if foreseen.injures:
        return say("{dice:+d} INJURY DICE, {kill} Out of Action", **odds)
    if not foreseen.rolled:
        return say("no roll needed")
    if foreseen.risky:
        return say("risky, {dice:+d} DICE, {chance} to succeed", **odds)
    return say("{dice:+d} DICE, {chance} to succeed", **odds)


_PLAIN: dict[int, str] = {
    EventKind.TURN: "turn {value} begins",
    EventKind.TOKEN_PLACED: "token {first} appears at crate {letter}",
    EventKind.REVEALED: "token {second} is {actor}, at {spot}",
    EventKind.ECHO: "token {second} was only an echo",
    EventKind.STOOD_UP: "{actor} stands up",
    EventKind.PARTING_BLOW: "{actor} strikes at {target} as it goes",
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
        spot=point(event.x, event.y),
    )
    return sentence(text)


def _event_template(setup: Setup, event: Event) -> str:
    match event.kind:
        case EventKind.STEAL if event.value >= setup.steal_on:
            return "the Horde steals an activation"
        case EventKind.STRAYED:
            return "the shot is lost in the melee" if event.target == NOBODY else "the shot goes at {target}"
        case EventKind.ROLL if event.target in (Order.SHOOT, Order.FIGHT):
            return _HIT_ROLLS[int(event.value >= SUCCESS) + int(event.value >= CRITICAL)]
        case EventKind.ROLL:
            return _OTHER_ROLLS[int(event.value >= SUCCESS)]
        case kind if kind in _BY_VALUE:
            return _BY_VALUE[kind][event.value]
        case kind:
            return _PLAIN.get(kind, "")
