"""Commands and events in words."""

import math
from collections.abc import Iterator

from wargym.envs.core.events import NOBODY, Event
from wargym.envs.core.language import FRENCH, figure, language, say
from wargym.envs.core.menu import MAX_POINTS, Command
from wargym.envs.core.names import read_name
from wargym.envs.ground.drawing import spot_of, terrain_shapes
from wargym.envs.passe_a_dix.codes import EventKind, Order, Phase
from wargym.envs.passe_a_dix.rules.field import KINDS, LAID_KINDS, MIDLINE, PEBBLE_RADIUS, SIDE_NAMES
from wargym.envs.passe_a_dix.rules.profile import CARDS, FORMULAS, MAX_BAND, Band, Card, Formula
from wargym.envs.passe_a_dix.state import MODELS, Setup, State
from wargym.envs.render.scene import Polygon

PASSES = {
    Phase.INITIATIVE: "Make the opponent go first",
    Phase.ACTIVATE: "Pass",
    Phase.DECLARE: "Stop, and keep the AP left",
    Phase.REACT: "Do not react",
    Phase.PLACE: "Let the pebble fall at the target's feet",
    Phase.CATCH: "Leave the pebble",
    Phase.UPGRADE: "Buy no more upgrades",
    Phase.CHOOSE_SIDE: "Keep this side of the table",
}
ORDERS = {
    Order.DEPLOY: "Deploy {actor} {place}",
    Order.GO_FIRST: "Go first",
    Order.ACTIVATE: "Activate {actor}",
    Order.WALK: "{actor}: walk {inches}″, to end {place}",
    Order.RUN: "{actor}: run {inches}″, to end {place}",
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
    Order.PLACE: "Put the stray pebble {place}",
    Order.CATCH: "{actor}: catch the pebble",
    Order.EXTEND: "Extend the formula to {target}",
    Order.STRENGTHEN: "Strengthen the formula",
    Order.KEEP: "{actor}: keep the pebble",
    Order.SWAP_SIDES: "Take the other side of the table",
    Order.LAY_TERRAIN: "Lay a {terrain} {place}",
    Order.LAY_TOKEN: "Lay a token {place}",
}
MEANT = "{order}, aiming for {inches}″ by eye"
HALVES = (
    "{depth}″ into red's half, {across}″ from the left",
    "{depth}″ into blue's half, {across}″ from the left",
)
NEAR = 2.0  # a landmark is no farther than this from the spot that it names
TERRAIN_NAMES = {kind.colour: name for name, kind in KINDS.items()}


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
    x, y = (
        float(command.points[command.option % MAX_POINTS * (command.kind in (Order.WALK, Order.RUN)), axis])
        for axis in range(2)
    )
    words = _words(state, setup, command.actor, command.target, command.option)
    text = ORDERS[Order.of(command.kind)].replace(
        "{terrain}", LAID_KINDS[command.option % len(LAID_KINDS)].name
    )
    if "{place}" in text:
        words["place"] = place_name(state, setup, command.actor, x, y)
    if "{inches}" in text:
        words["inches"] = figure(math.dist(spot_of(state.bodies, command.actor % MODELS), (x, y)))
    if setup.v1 and command.by_eye and command.amount > 0:
        return say(MEANT, order=say(text, **words), inches=figure(command.amount))
    return say(text, **words)


def place_name(state: State, setup: Setup, mover: int, x: float, y: float) -> str:
    """By the nearest pebble, model or piece of terrain, or in the open by inches."""
    open_ground = say(HALVES[y > MIDLINE], depth=figure(abs(y - MIDLINE)), across=figure(x))
    return min([(NEAR, open_ground), *_landmarks(state, setup, mover, x, y)])[1]


def _landmarks(state: State, setup: Setup, mover: int, x: float, y: float) -> Iterator[tuple[float, str]]:
    """Each with the inches from the point to its edge. A pebble comes before whatever else is as near."""
    for pebble in state.pebbles:
        if pebble.bearer == NOBODY and state.turn:
            yield math.dist((x, y), (pebble.x, pebble.y)) - 2 * PEBBLE_RADIUS, say("by a pebble")
    for body in range(MODELS + state.laid.pieces):
        inches = math.dist((x, y), spot_of(state.bodies, body)) - state.bodies.radius[body]
        if body >= MODELS:
            yield inches, say(f"by the {LAID_KINDS[state.laid.kinds[body - MODELS]].name}")
        elif state.bodies.on_table[body] and body != mover:
            yield inches, say("by {target}", target=model_name(state, setup, body))
    for shape in terrain_shapes(setup.ground):
        if isinstance(shape, Polygon) and shape.fill:
            (left, top), (right, bottom) = min(shape.points), max(shape.points)
            inches = math.hypot(max(left - x, 0, x - right), max(top - y, 0, y - bottom))
            yield inches, say(f"by the {TERRAIN_NAMES[shape.fill]}")


def narrate(state: State, setup: Setup, event: Event) -> str:
    words = _words(state, setup, event.actor, event.target, event.value)
    far = event.y + 2 * state.bodies.radius[event.target % MODELS]
    lengths = {"inches": _tenths(event.x), "near": _tenths(event.y), "far": _tenths(far)}
    side = say(SIDE_NAMES[event.value % 2])
    return say(EventKind.of(event.kind).text, value=event.value, x=event.x, side=side, **lengths, **words)
