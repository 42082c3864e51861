"""A picture of the game."""

import math
from collections.abc import Iterable, Iterator

from wargym.envs.core.events import NOBODY, Event
from wargym.envs.core.language import say
from wargym.envs.core.names import read_name
from wargym.envs.core.state import GAME_OVER
from wargym.envs.ground.drawing import base_shapes, spot_of, terrain_shapes
from wargym.envs.passe_a_dix.codes import Ending, EventKind, Phase
from wargym.envs.passe_a_dix.files.maps import Map
from wargym.envs.passe_a_dix.narration import TERRAIN_NAMES, band_in_play
from wargym.envs.passe_a_dix.rules.field import (
    KINDS,
    LAID_KINDS,
    MIDLINE,
    PEBBLE_RADIUS,
    PEBBLE_STARTS,
    SIDE_NAMES,
    TABLE,
    ZONE,
)
from wargym.envs.passe_a_dix.rules.models import health, life_left
from wargym.envs.passe_a_dix.rules.profile import MAX_BAND, total_life
from wargym.envs.passe_a_dix.rules.terrain import LAID_RADIUS
from wargym.envs.passe_a_dix.state import MODELS, Setup, State
from wargym.envs.render.scene import (
    INK,
    PAPER,
    SEAT_COLOURS,
    Disc,
    Label,
    Line,
    Piece,
    Point,
    Polygon,
    Row,
    Scene,
    Shape,
    rectangle,
)

GROUND, PEBBLE, TOKEN, MAGIC, BLOOD = "#d5c8a0", "#ff7a1a", "#2bbfa4", "#9b59c9", "#a31515"
HEALTH_COLOURS = ("#ffffff", "#ffd21f", "#a50f0f")
VERDICTS = ("Drawn {score}: {ending}", "Red wins {score}: {ending}", "Blue wins {score}: {ending}")
ARROW_GAP, TOKEN_RADIUS = 0.3, 0.22
FALLEN = "#55585f"
ARROWS: dict[int, str] = {
    EventKind.THROWN: PEBBLE,
    EventKind.SHOT: INK,
    EventKind.AIMED: INK,
    EventKind.STRUCK: BLOOD,
    EventKind.CAST: MAGIC,
}


def scene(state: State, setup: Setup, events: list[Event]) -> Scene:
    pieces = [
        Piece(index, *spot_of(state.bodies, index), 0.0, list(_model_shapes(state, index)))
        for index in range(MODELS)
        if state.bodies.on_table[index]
    ]
    panel = [row for seat in range(2) for row in _rows(state, setup, seat)]
    marks = list(_marks(state, events))
    return Scene(
        TABLE, TABLE, GROUND, _title(state, setup), list(_ground(state, setup)), pieces, marks, panel
    )


def _title(state: State, setup: Setup) -> str:
    score = f"{state.scores[0]}–{state.scores[1]}"
    if not state.turn:
        return say("Deployment") if state.phase == Phase.DEPLOY else say("Setting up the table")
    if state.to_move != GAME_OVER:
        return say("Turn {turn} of {turns}: {score}", turn=state.turn, turns=setup.turns, score=score)
    verdict = VERDICTS[int(state.outcome[0] == 1) + 2 * int(state.outcome[1] == 1)]
    return say(verdict, score=score, ending=say(Ending.of(state.ending).text, points=setup.points_to_win))


def map_scene(layout: Map) -> Scene:
    """A table before deployment."""
    outlines = (Polygon(rectangle(*piece.edges), KINDS[piece.kind].colour) for piece in layout.terrain)
    tokens = (_token(token.x, token.y, SIDE_NAMES.index(token.side)) for token in layout.tokens)
    pebbles = (_pebble(x, MIDLINE) for x in PEBBLE_STARTS)
    return Scene(TABLE, TABLE, GROUND, layout.name, [*_field(outlines), *tokens, *pebbles])


def _token(x: float, y: float, seat: int) -> Shape:
    return Disc(float(x), float(y), TOKEN_RADIUS, TOKEN, SEAT_COLOURS[seat], 0.07)


def _pebble(x: float, y: float) -> Shape:
    return Disc(float(x), float(y), PEBBLE_RADIUS, PEBBLE, INK, 0.04)


def _field(terrain: Iterable[Shape]) -> Iterator[Shape]:
    """The zones, the midline, and each piece of terrain with its name."""
    for seat, top in enumerate((0.0, TABLE - ZONE)):
        yield Polygon(rectangle(0, top, TABLE, top + ZONE), f"{SEAT_COLOURS[seat]}28")
    for shape in terrain:
        yield shape
        if isinstance(shape, Polygon) and shape.fill in TERRAIN_NAMES:
            x, y = (sum(values) / len(values) for values in zip(*shape.points, strict=True))
            yield Label(x, y, say(TERRAIN_NAMES[shape.fill]), f"{INK}b0", 0.5)
    yield Line([(0, MIDLINE), (TABLE, MIDLINE)], PAPER, 0.1)


def _laid(state: State) -> Iterator[Shape]:
    for piece in range(state.laid.pieces):
        kind, spot = LAID_KINDS[state.laid.kinds[piece]], spot_of(state.bodies, MODELS + piece)
        yield Disc(*spot, LAID_RADIUS, kind.colour, None if kind.blocks_move else f"{INK}50", 0.05)
        yield Label(*spot, say(kind.name), f"{INK}b0", 0.5)


def _ground(state: State, setup: Setup) -> Iterator[Shape]:
    yield from _field([*terrain_shapes(setup.ground), *_laid(state)])
    for token, left in zip(
        state.laid.tokens if setup.lay_terrain else setup.tokens, state.tokens_left, strict=True
    ):
        if left:
            yield _token(token.x, token.y, token.seat)
    for index, model in enumerate(state.models):
        if model.aura:
            yield Disc(*spot_of(state.bodies, index), float(model.aura + model.profile.radius), f"{MAGIC}30")
        for foe in range(index):
            if model.foes >> foe & 1:
                yield Line([spot_of(state.bodies, index), spot_of(state.bodies, foe)], BLOOD, 0.3)
    for pebble in state.pebbles:
        if pebble.bearer == NOBODY:
            yield _pebble(pebble.x, pebble.y)


def _model_shapes(state: State, index: int) -> Iterator[Shape]:
    """A ring in its colour of health, a pip for each AP, and the pebble that it carries."""
    model = state.models[index]
    seat, rank = divmod(index, MAX_BAND)
    radius = float(model.profile.radius)
    if int(state.activation.active) >> index & 1:
        yield Disc(0, 0, radius + 0.3, "#ffffff90")
    yield from base_shapes(radius, SEAT_COLOURS[seat], "×" if model.down else str(rank + 1))
    yield Disc(0, 0, radius - 0.06, None, HEALTH_COLOURS[health(model)], 0.1)
    for pip in range(model.ap):
        yield Disc(0.22 * (pip - (model.ap - 1) / 2), radius + 0.16, 0.08, INK)
    if model.pebble != NOBODY:
        yield Disc(radius * 0.9, -radius * 0.9, 0.3, PEBBLE, INK, 0.04)


def _marks(state: State, events: list[Event]) -> Iterator[Shape]:
    for event in events:
        if event.kind in ARROWS and event.actor != event.target:
            yield Line(_rim_to_rim(state, event.actor, event.target), ARROWS[event.kind], 0.1, True)
        elif event.kind == EventKind.WOUNDED:
            yield Label(float(event.x), float(event.y) - 1, f"−{event.value}", BLOOD, 0.8)
        elif event.kind == EventKind.SCORED:
            x, y = spot_of(state.bodies, event.actor)
            yield Label(min(max(x, 1), TABLE - 1), y - 1.2, f"+{event.x:.0f}", INK, 1.0)


def _rim_to_rim(state: State, index: int, other: int) -> list[Point]:
    """The ends of an arrow that leaves the numbers on both bases in view."""
    (x, y), (to_x, to_y) = spot_of(state.bodies, index), spot_of(state.bodies, other)
    span = max(math.hypot(to_x - x, to_y - y), 1.0)
    shares = ARROW_GAP / span, 1 - ARROW_GAP / span
    return [(x + share * (to_x - x), y + share * (to_y - y)) for share in shares]


def _rows(state: State, setup: Setup, seat: int) -> Iterator[Row]:
    band, score = band_in_play(state, setup, seat), int(state.scores[seat])
    gauge = (say("score"), min(score, int(setup.points_to_win)), int(setup.points_to_win))
    yield Row(
        SEAT_COLOURS[seat], say("{band}: {score}", band=say(read_name(band.title)), score=score), "", [gauge]
    )
    for rank in range(band.count):
        model = state.models[seat * MAX_BAND + rank]
        life, name = life_left(model), say(read_name(band.names[rank]))
        colour = HEALTH_COLOURS[health(model)] if life else FALLEN
        yield Row(colour, f"{rank + 1} {name}  {life}/{total_life(model.profile)}")
