"""The race as a picture."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from wargym.envs.chariot.codes import TEAM, EventKind, Part, Status
from wargym.envs.chariot.files.track import CentreLine
from wargym.envs.chariot.narration import PLACES, name_of
from wargym.envs.chariot.rules.geometry import HALF_LENGTH, HALF_WIDTH
from wargym.envs.chariot.rules.placing import standing
from wargym.envs.chariot.state import STATIONS, TRAIL, Race, Setup
from wargym.envs.core.events import Event
from wargym.envs.core.language import say
from wargym.envs.core.state import GAME_OVER
from wargym.envs.render.scene import (
    INK,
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

GRASS, SAND, STONE, CHALK = "#6f9a55", "#e6d2a2", "#6b5d4d", "#ffffff"
HIDES, MANE, WOOD, STEEL, SKIN = ("#7a4a26", "#4a3322", "#a06a38"), "#21160e", "#3b2a1a", "#cfd4da", "#f2c9a0"
FLAME, BLOOD = "#ffd23f", "#c1121f"
WALL = 0.5  # its thickness, which lies outside the track
_SKIP, _STRETCH = 2, 32  # the track is drawn a stretch of stations at a time, from every second one
_CHEQUER = 0.7


def scene(state: Race, setup: Setup, events: list[Event]) -> Scene:
    line, seats = CentreLine.of(setup.track), range(state.players)
    trails = [shape for seat in seats for shape in _trail(state.chariots[seat], seat)]
    pieces = [_piece(state, line, seat) for seat in seats if state.chariots[seat].status != Status.REMOVED]
    empty = track_scene(setup.track, _title(state, setup))
    marks, panel = list(_marks(state, events)), list(_panel(state))
    return replace(empty, ground=[*empty.ground, *trails], pieces=pieces, marks=marks, panel=panel)


def track_scene(track: Any, title: str) -> Scene:
    """An empty track."""
    return Scene(float(track.table[0]), float(track.table[1]), GRASS, title, _ground(CentreLine.of(track)))


def _points(numbers: Iterable[Any]) -> list[Point]:
    return [(float(number.real), float(number.imag)) for number in numbers]


def _ground(line: CentreLine) -> list[Shape]:
    """Walls go first, so that the sand of each arm of a crossing opens the other's."""
    shapes: list[Shape] = []
    for beyond, colour in ((WALL, STONE), (0.0, SAND)):
        left, right = line.edge(-1, beyond), line.edge(1, beyond)
        for first in range(0, STATIONS, _STRETCH):
            stretch = np.arange(first, first + _STRETCH + _SKIP + 1, _SKIP) % STATIONS
            shapes.append(Polygon(_points([*left[stretch], *right[stretch][::-1]]), colour))
    chevron = np.array([-0.5 - 0.9j, 0.5, -0.5 + 0.9j])
    for number in range(STATIONS // 32, STATIONS, STATIONS // 16):
        shapes.append(Line(_points(line.points[number] + line.headings[number] * chevron), "#cdb57e", 0.3))
    return [*shapes, *_finish_line(line)]


def _finish_line(line: CentreLine) -> Iterator[Shape]:
    squares = round(2 * line.half_widths[0] / _CHEQUER)
    side = 2 * line.half_widths[0] / squares
    for row, column in np.ndindex(2, squares):
        corners = side * (complex(row, column - squares / 2) + np.array([0, 1, 1 + 1j, 1j]))
        yield Polygon(
            _points(line.points[0] + line.headings[0] * corners), INK if (row + column) % 2 else CHALK
        )


def _trail(chariot: Any, seat: int) -> list[Shape]:
    """The latest legs, fading with age."""
    if chariot.status != Status.RACING:
        return []
    numbers = range(max(chariot.trail_length - TRAIL, 0), chariot.trail_length)
    points = [(float(x), float(y)) for x, y in chariot.trail[np.array(numbers, int) % TRAIL]][::-1]
    return [
        Line(points[age : age + 2], f"{SEAT_COLOURS[seat]}{200 - 24 * age:02x}", 0.35)
        for age in range(len(points) - 1)
    ]


def _piece(state: Race, line: CentreLine, seat: int) -> Piece:
    chariot = state.chariots[seat]
    pose = chariot.pose
    point, heading = complex(pose.x, pose.y), complex(pose.dx, pose.dy)
    if chariot.status == Status.WRECKED:
        point, heading = _verge(line, pose.station % STATIONS)
    elif chariot.status == Status.FINISHED:  # parked off the track, in the order of arrival
        point, heading = _verge(line, -round((chariot.place - 1.5) * 4.6 / line.spacing) % STATIONS)
    return Piece(seat, point.real, point.imag, math.atan2(heading.imag, heading.real), _model(state, seat))


def _verge(line: CentreLine, number: int) -> tuple[complex, complex]:
    """A spot beside the track, toward the middle of the lap unless another stretch is there."""
    spots = [line.edge(side, WALL + HALF_WIDTH + 0.3)[number] for side in (1, -1)]
    spots.sort(key=lambda spot: abs(spot - line.points.mean()))
    clear = [spot for spot in spots if (np.abs(line.points - spot) > line.half_widths + WALL).all()]
    return complex((clear or spots)[0]), complex(line.headings[number])


def _model(state: Race, seat: int) -> list[Shape]:
    """A chariot from above: the team in front, then the pole, the car with its crew, and scythed wheels."""
    chariot, colour = state.chariots[seat], SEAT_COLOURS[seat]
    is_built = chariot.profile.wounds[Part.CHARIOT] > 0
    mounts = [index for index in range(3) if (chariot.wounds[TEAM + index] if is_built else index < 2)]
    base = rectangle(-HALF_LENGTH, -HALF_WIDTH, HALF_LENGTH, HALF_WIDTH)
    shapes: list[Shape] = [
        Polygon(base, f"{colour}55", colour, 0.08),
        Line([(-0.6, 0), (1.0, 0)], WOOD, 0.12),
    ]
    for rank, mount in enumerate(mounts):
        shapes += _horse((rank - (len(mounts) - 1) / 2) * (0.62 if len(mounts) == 3 else 0.85), HIDES[mount])
    shapes.append(Line([(0.85, -0.8), (0.85, 0.8)], colour, 0.18))
    for side in (-1, 1):
        shapes.append(
            Polygon([(-1.3, side * 0.9), (-1.0, side * 0.9), (-1.45, side * 1.4)], STEEL, INK, 0.04)
        )
        shapes.append(Line([(-1.75, side * 0.86), (-0.55, side * 0.86)], WOOD, 0.24))
    car = [(-1.9, -0.7), (-0.8, -0.7), (-0.45, -0.5), (-0.3, 0), (-0.45, 0.5), (-0.8, 0.7), (-1.9, 0.7)]
    shapes.append(Polygon(car, colour, INK, 0.07))
    for part, x, y, fill in ((Part.DRIVER, -0.8, -0.15, SKIN), (Part.GUARD, -1.45, 0.2, STEEL)):
        if chariot.wounds[part] or not is_built:
            shapes.append(Disc(x, y, 0.26, fill, INK, 0.05))
    if chariot.status == Status.WRECKED:
        shapes += [Line([(-1.7, side), (1.7, -side)], BLOOD, 0.25) for side in (-1, 1)]
    return shapes


def _horse(y: float, hide: str) -> list[Shape]:
    flank = [(-0.15, 0.1), (0.1, 0.28), (0.95, 0.26), (1.25, 0.11), (1.55, 0.16), (1.95, 0.07)]
    outline = [(x, y + half) for x, half in flank] + [(x, y - half) for x, half in reversed(flank)]
    return [Polygon(outline, hide, MANE, 0.04), Line([(1.0, y), (1.55, y)], MANE, 0.1)]


def _burst(x: float, y: float, radius: float) -> Shape:
    spikes = np.exp(1j * np.linspace(0, math.tau, 16, endpoint=False)) * np.tile([radius, radius / 2], 8)
    return Polygon(_points(complex(x, y) + spikes), f"{FLAME}cc", BLOOD, 0.12)


def _marks(state: Race, events: list[Event]) -> Iterator[Shape]:
    wounds: dict[int, list[Point]] = {}
    last = {event.kind: (float(event.x), float(event.y)) for event in events}
    for event in events:
        here = (float(event.x), float(event.y))
        other = state.chariots[event.target % state.players].pose
        there, colour = (float(other.x), float(other.y)), SEAT_COLOURS[event.actor % len(SEAT_COLOURS)]
        match event.kind:
            case EventKind.SHOT:
                yield Line([here, there], INK, 0.3, arrow=True)
                yield Line([here, there], colour, 0.16, arrow=True)
            case EventKind.BALL_LANDS:
                gun, stop = state.chariots[event.actor].pose, last[EventKind.BALL_STOPS]
                yield from (Line([(gun.x, gun.y), here], colour, 0.16), Line([here, stop], INK, 0.4))
                yield from (_burst(*here, 0.8), Disc(*stop, 0.45, INK))
            case EventKind.ACCIDENT | EventKind.RAM | EventKind.MISFIRE:
                pose = state.chariots[event.actor].pose
                yield _burst(here[0] + HALF_LENGTH * pose.dx, here[1] + HALF_LENGTH * pose.dy, 1.5)
            case EventKind.SWEEP | EventKind.STRIKE:
                yield _burst((here[0] + there[0]) / 2, (here[1] + there[1]) / 2, 1.0)
            case EventKind.WOUND:
                wounds.setdefault(int(event.actor), []).append(here)
    for spots in wounds.values():
        x, y = spots[-1][0], max(spots[-1][1] - 2.4, 1.2)
        yield from (Disc(x, y, 1.1, BLOOD, CHALK, 0.12), Label(x, y, f"-{len(spots)}", CHALK, 1.3))


def _title(state: Race, setup: Setup) -> str:
    winners = [name_of(seat) for seat in range(state.players) if state.chariots[seat].place == 1]
    if state.to_move == GAME_OVER:
        return say("Race over: {who} wins", who=winners[0])
    if winners:
        return say("Turn {turn}: {who} has won", turn=state.turn, who=winners[0])
    if not state.turn:
        return say("Builds")
    return say("Turn {turn} of {turns}", turn=state.turn, turns=setup.turn_limit)


def _panel(state: Race) -> Iterator[Row]:
    for place, seat in enumerate(sorted(range(state.players), key=partial(standing, state))):
        gauges = _gauges(state.chariots[seat]) if state.turn else ()
        title = f"{say(PLACES[place])}  {name_of(seat)}"
        yield Row(SEAT_COLOURS[seat], title, situation(state, seat), gauges)


def situation(state: Race, seat: int) -> str:
    chariot = state.chariots[seat]
    if chariot.status == Status.FINISHED:
        return say("finished on turn {turn}", turn=chariot.left_on)
    if chariot.status == Status.REMOVED:
        return say("removed on turn {turn}", turn=chariot.left_on)
    inches = state.goal - chariot.progress
    if chariot.status == Status.WRECKED:
        return say('wrecked, {inches:.0f}" to go', inches=inches)
    return say('{inches:.0f}" to go', inches=inches)


def _gauges(chariot: Any) -> list[tuple[str, int, int]]:
    parts = {"chariot": Part.CHARIOT, "team": slice(TEAM, None), "driver": Part.DRIVER, "guard": Part.GUARD}
    left, full = chariot.wounds, chariot.profile.wounds
    return [(say(name), int(left[at].sum()), int(full[at].sum())) for name, at in parts.items()]
