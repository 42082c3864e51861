"""The picture of a position."""

from collections.abc import Iterator
from typing import Any

from wargym.envs.core.events import Event
from wargym.envs.core.language import plural, say, sentence
from wargym.envs.core.state import GAME_OVER
from wargym.envs.cqb.codes import EventKind, Injury
from wargym.envs.cqb.narration import crate_letter, force_name, model_name
from wargym.envs.cqb.rules.measure import CRATE_RADIUS, MARKER_RADIUS
from wargym.envs.cqb.rules.profile import ENTRANCES_PER_BAND
from wargym.envs.cqb.state import HORDE, LOST
from wargym.envs.ground.drawing import base_shapes, spot_of, terrain_shapes
from wargym.envs.render.scene import (
    INK,
    PAPER,
    SEAT_COLOURS,
    Disc,
    Label,
    Line,
    Piece,
    Polygon,
    Row,
    Scene,
    Shape,
    rectangle,
)

WOOD, GOLD, BLOOD, PLAGUE, TOKEN = "#7a5230", "#ffd84a", "#a3121a", "#5b7d1e", "#4b3a5c"
ELITE = "#7d1f24"
_BAND_COLOURS = (SEAT_COLOURS[1], SEAT_COLOURS[2], SEAT_COLOURS[4], SEAT_COLOURS[5])
_INJURY_WORDS = {Injury.MINOR: "hit", Injury.DOWN: "Down", Injury.OUT_OF_ACTION: "out"}


def scene(state: Any, setup: Any, events: list[Event]) -> Scene:
    ground = [*terrain_shapes(setup.ground), *_entrances(setup), *_caches(state, setup), *_tokens(state)]
    present = [model for model in range(setup.end[HORDE]) if state.bodies.on_table[model]]
    return Scene(
        float(setup.ground.width),
        float(setup.ground.depth),
        f"#{setup.floor_colour:06x}",
        _title(state, setup),
        ground,
        [_piece(state, setup, model) for model in present],
        [mark for event in events if event.kind >= 0 for mark in _marks(state, event)],
        list(_panel(state, setup)),
    )


def seat_colour(seat: int) -> str:
    return SEAT_COLOURS[0] if seat == HORDE else _BAND_COLOURS[seat - 1]


def _title(state: Any, setup: Any) -> str:
    if state.to_move != GAME_OVER:
        return (
            say("Turn {turn} of {turns}", turn=state.turn, turns=setup.turns)
            if state.turn
            else say("Deployment")
        )
    winners = [force_name(setup, seat) for seat in range(setup.bands + 1) if state.outcome[seat] > 0]
    if len(winners) == 1:
        return say("Won by {force}", force=winners[0])
    return say("A draw") if setup.opposed else say("Won by the bands")


def _entrances(setup: Any) -> Iterator[Shape]:
    for number, door in enumerate(setup.entrances[: setup.entrance_count]):
        x = min(max(float(door.x), 0.6), float(setup.ground.width) - 0.6)
        y = min(max(float(door.y), 0.6), float(setup.ground.depth) - 0.6)
        colour = seat_colour(1 + number // ENTRANCES_PER_BAND)
        yield Polygon(rectangle(x - 0.6, y - 0.6, x + 0.6, y + 0.6), f"{colour}55", colour)
        yield Label(x, y, str(number + 1), INK, 0.8)


def _relic(x: float, y: float) -> Polygon:
    return Polygon([(x, y - 0.36), (x + 0.26, y), (x, y + 0.36), (x - 0.26, y)], GOLD, INK, 0.05)


def _caches(state: Any, setup: Any) -> Iterator[Shape]:
    for number, cache in enumerate(state.caches[: state.cache_count]):
        x, y, half = float(cache.x), float(cache.y), 0.7 * CRATE_RADIUS
        if number < setup.crate_count:
            yield Disc(x, y, CRATE_RADIUS, f"{WOOD}55")
            yield Polygon(rectangle(x - half, y - half, x + half, y + half), WOOD, INK, 0.06)
            yield Label(x, y - 1.4, say("crate {letter}", letter=crate_letter(number)), WOOD, 0.6)
        for relic in range(cache.relics):
            yield _relic(x + 0.54 * (relic - (cache.relics - 1) / 2), y)


def _tokens(state: Any) -> Iterator[Shape]:
    for number, token in enumerate(state.tokens):
        if token.on_table:
            yield Disc(float(token.x), float(token.y), MARKER_RADIUS - 0.08, TOKEN, PAPER, 0.05)
            yield Label(float(token.x), float(token.y), f"?{number + 1}", PAPER, 0.42)


def _initials(name: str) -> str:
    """Li for a Lieutenant, ST for a Shock Trooper and T12 for Grail Thrall 12."""
    words = name.split()
    if len(words) > 1 and words[-1].isdigit():
        return next((word for word in words[::-1] if word[0].isupper()), words[-2])[0] + words[-1]
    return (words[0][0] + words[-1][0]).upper() if len(words) > 1 else name[:2]


def _piece(state: Any, setup: Any, number: int) -> Piece:
    model, radius = state.models[number], float(state.bodies.radius[number])
    colour = ELITE if number >= setup.first_elite else seat_colour(model.seat)
    shapes = base_shapes(
        radius, f"{colour}70" if model.down else colour, _initials(model_name(setup, number))
    )
    if number in (state.active, state.partner):
        shapes.insert(0, Disc(0, 0, radius + 0.22, None, "#ffffff", 0.14))
    if model.down:
        shapes.append(Line([(-radius, radius), (radius, -radius)], INK, 0.1))
    if model.relic:
        shapes.append(_relic(radius * 0.85, -radius * 0.85))
    pips = [BLOOD] * int(model.blood) + [PLAGUE] * int(model.infection) + [GOLD] * int(model.blessings)
    for index, pip in enumerate(pips):
        shapes.append(Disc(0.24 * (index - (len(pips) - 1) / 2), radius + 0.14, 0.12, pip, PAPER, 0.03))
    return Piece(number, *spot_of(state.bodies, number), 0.0, shapes)


def _marks(state: Any, event: Event) -> Iterator[Shape]:
    if event.kind == EventKind.SHOT:
        yield Line(
            [spot_of(state.bodies, event.actor), (float(event.x), float(event.y))],
            "#f07f2d",
            0.12,
            arrow=True,
        )
    elif event.kind in (EventKind.STRUCK, EventKind.PARTING_BLOW):
        yield Line(
            [spot_of(state.bodies, event.actor), spot_of(state.bodies, event.target)], INK, 0.14, arrow=True
        )
    elif event.kind == EventKind.BLAST:
        yield Disc(float(event.x), float(event.y), event.value / 10, "#f07f2d44", "#f07f2d")
    elif event.kind == EventKind.INJURY and event.value != Injury.NO_EFFECT:
        x, y = spot_of(state.bodies, event.target)
        yield Label(x, y - 1.2, say(_INJURY_WORDS[Injury.of(event.value)]), BLOOD, 0.9)


def _panel(state: Any, setup: Any) -> Iterator[Row]:
    if not setup.opposed:
        carried = say("{n} being carried", n=state.models["relic"].sum())
        gauge = say("carried off"), int(state.forces["relics_out"].sum()), int(setup.relics_to_win)
        yield Row(GOLD, say("Relics"), carried, [gauge])
    for seat in (*range(1, setup.bands + 1), HORDE):
        if setup.end[seat] > setup.first[seat]:
            yield _force_row(state, setup, seat)


def _force_row(state: Any, setup: Any, seat: int) -> Row:
    own = slice(setup.first[seat], setup.end[seat])
    models, force = state.models[own], state.forces[seat]
    notes = [say("{n} on the table", n=state.bodies.on_table[own].sum())]
    if seat == HORDE:
        notes.append(plural(state.tokens["on_table"].sum(), "{n} token", "{n} tokens"))
    else:
        notes.append(plural(force.relics_out + models["relic"].sum(), "{n} relic", "{n} relics"))
    if force.shaken:
        notes.append(say("Shaken"))
    left = sum(fate not in LOST for fate in models["fate"])
    return Row(
        seat_colour(seat),
        sentence(force_name(setup, seat)),
        ", ".join(notes),
        [(say("models"), left, len(models))],
    )
