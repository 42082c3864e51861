"""Events as sentences. Those that the order has already told are passed over."""

from wargym.envs.core.events import NOBODY, Event
from wargym.envs.core.language import say, sentence
from wargym.envs.cqb.codes import EventKind, Order
from wargym.envs.cqb.names import crate_letter, force_name
from wargym.envs.cqb.rules.rolls import CRITICAL, SUCCESS
from wargym.envs.cqb.rules.turn import STEALS_FROM
from wargym.envs.cqb.state import Crawl, Setup
from wargym.envs.cqb.wording import point, the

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
        _template(event),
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


def _template(event: Event) -> str:
    match event.kind:
        case EventKind.STEAL if event.value >= STEALS_FROM:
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
