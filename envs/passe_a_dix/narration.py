"""Commands and events in words."""

from wargym.envs.core.events import Event
from wargym.envs.core.language import FRENCH, language, say
from wargym.envs.core.menu import MAX_POINTS, Command
from wargym.envs.ground.names import read_name
from wargym.envs.passe_a_dix.codes import EventKind, Order, Phase
from wargym.envs.passe_a_dix.rules.field import SIDE_NAMES
from wargym.envs.passe_a_dix.rules.profile import CARDS, FORMULAS, MAX_BAND, Band, Card, Formula
from wargym.envs.passe_a_dix.state import MODELS, Setup, State

PASSES = {
    Phase.INITIATIVE: "Make the opponent go first",
    Phase.ACTIVATE: "Pass",
    Phase.DECLARE: "Stop, and keep the AP left",
    Phase.REACT: "Do not react",
    Phase.PLACE: "Let the pebble fall at the target's feet",
    Phase.CATCH: "Leave the pebble",
    Phase.UPGRADE: "Buy no more upgrades",
}
ORDERS = {
    Order.DEPLOY: "Deploy {actor} at {point}",
    Order.GO_FIRST: "Go first",
    Order.ACTIVATE: "Activate {actor}",
    Order.WALK: "{actor}: walk to {point}",
    Order.RUN: "{actor}: run to {point}",
    Order.CHARGE: "{actor}: charge {target}",
    Order.ENGAGE: "{actor}: engage {target}",
    Order.FIGHT: "{actor}: fight {target}",
    Order.SHOOT: "{actor}: shoot at {target}",
    Order.THROW: "{actor}: throw to {target}",
    Order.DROP: "{actor}: drop the pebble",
    Order.STAND: "{actor}: stand up",
    Order.CONCENTRATE: "{actor}: concentrate",
    Order.CAST: "{actor}: cast {formula} on {target}",
    Order.COMMAND: "{actor}: give {target} a free action",
    Order.PLAY_CARD: "Play {card}",
    Order.PLACE: "Put the stray pebble at {point}",
    Order.CATCH: "{actor}: catch the pebble",
    Order.EXTEND: "Extend the formula to {target}",
    Order.STRENGTHEN: "Strengthen the formula",
}


def band_in_play(state: State, setup: Setup, seat: int) -> Band:
    return setup.lists[seat, state.lists[seat]]


def model_name(state: State, setup: Setup, index: int) -> str:
    """As in "Recruit (red 6)": the number is the one on its base."""
    if not 0 <= index < MODELS:
        return ""
    seat, rank = divmod(int(index), MAX_BAND)
    name = read_name(band_in_play(state, setup, seat).names[rank])
    return f"{say(name)} ({say(SIDE_NAMES[seat])} {rank + 1})"


def _tenths(inches: float) -> str:
    return f"{inches:.1f}".replace(".", "," if language() == FRENCH else ".")


def _words(state: State, setup: Setup, actor: int, target: int, option: int) -> dict[str, str]:
    return {
        "actor": model_name(state, setup, actor),
        "target": model_name(state, setup, target),
        "card": say(Card.of(option % CARDS).text),
        "formula": say(Formula.of(option % FORMULAS).text),
    }


def describe(state: State, setup: Setup, command: Command) -> str:
    if command.kind == Order.PASS:
        return say(PASSES.get(Phase.of(state.phase), "Pass"))
    last = command.option % MAX_POINTS if command.kind in (Order.WALK, Order.RUN) else 0
    point = say("({x}, {y})", x=_tenths(command.points[last, 0]), y=_tenths(command.points[last, 1]))
    words = _words(state, setup, command.actor, command.target, command.option)
    return say(ORDERS[Order.of(command.kind)], point=point, **words)


def narrate(state: State, setup: Setup, event: Event) -> str:
    words = _words(state, setup, event.actor, event.target, event.value)
    return say(EventKind.of(event.kind).text, value=event.value, x=event.x, inches=_tenths(event.x), **words)
