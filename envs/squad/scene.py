"""The picture of a battle."""

from collections.abc import Iterator

from wargym.envs.core.events import Event
from wargym.envs.core.state import GAME_OVER
from wargym.envs.ground.drawing import base_shapes, terrain_shapes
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
from wargym.envs.squad.codes import Act, Goal, Happening, Outcome, Phase
from wargym.envs.squad.config import read_name
from wargym.envs.squad.narration import model_name
from wargym.envs.squad.state import SIDES, Battle, Setup

_GRASS, _GOLD, _BLOOD, _SORCERY = "#a9b982", "#ffd84a", "#8c1d18", "#9b59c9"
_NOTES = {
    Happening.MISJUDGED: "misjudged",
    Happening.MISSED: "miss",
    Happening.COVER_SAVED: "cover",
    Happening.ARMOUR_SAVED: "armour",
    Happening.UNHARMED: "unharmed",
    Happening.WOUNDED: "wounded",
    Happening.MAIMED: "−1 wound",
    Happening.KILLED: "killed",
}
_STATUSES = {"wounded": "wounded", "stunned": "stunned", "disoriented": "lost", "holding": "holds"}


def scene(state: Battle, setup: Setup, events: list[Event]) -> Scene:
    models = range(state.bodies.count)
    ground = [*_zones(setup), *terrain_shapes(setup.ground), *_objectives(setup)]
    ground += [shape for model in models if not state.models[model].wounds for shape in _body(state, model)]
    pieces = [_piece(state, setup, model) for model in models if state.models[model].wounds]
    panel = [row for side in range(SIDES) for row in _rows(state, setup, side)]
    size = float(setup.ground.width), float(setup.ground.depth)
    return Scene(*size, _GRASS, _title(state, setup), ground, pieces, list(_marks(state, events)), panel)


def _title(state: Battle, setup: Setup) -> str:
    mission, names = read_name(setup.mission_name), [read_name(name) for name in setup.army_names]
    if state.to_move != GAME_OVER:
        moment = f"{names[state.active]}, {Phase.of(state.phase).text}"
        return f"{mission}, turn {state.turn + 1} of {setup.mission.turns}: {moment}"
    winners = [name for side, name in enumerate(names) if state.outcome[side] == 1]
    return f"{mission}: won by {winners[0]}" if winners else f"{mission}: a draw"


def _zones(setup: Setup) -> Iterator[Shape]:
    width, depth, zone = float(setup.ground.width), float(setup.ground.depth), float(setup.mission.zone)
    for side, top in enumerate((0.0, depth - zone)):
        yield Polygon(rectangle(0, top, width, top + zone), f"{SEAT_COLOURS[side]}22")


def _objectives(setup: Setup) -> Iterator[Shape]:
    mission = setup.mission
    for index in range(mission.objective_count):
        x, y = float(mission.objectives[index, 0]), float(mission.objectives[index, 1])
        yield Disc(x, y, float(mission.objective_radius), f"{_GOLD}30", _GOLD)
        yield Disc(x, y, 0.25, _GOLD, INK, 0.05)


def _spot(state: Battle, model: int) -> Point:
    return float(state.bodies.x[model]), float(state.bodies.y[model])


def _body(state: Battle, model: int) -> Iterator[Shape]:
    (x, y), colour = _spot(state, model), f"{SEAT_COLOURS[state.bodies.side[model]]}90"
    if state.models[model].heaped:
        yield Disc(x, y, float(state.bodies.radius[model]), f"{_BLOOD}70")
    for slant in (-0.3, 0.3):
        yield Line([(x - 0.3, y - slant), (x + 0.3, y + slant)], colour, 0.12)


def _piece(state: Battle, setup: Setup, index: int) -> Piece:
    """The commander has a gold ring, a holding model a white one, and a wounded one a drop of blood."""
    model, profile = state.models[index], setup.profiles[index]
    radius = float(profile.radius)
    shapes = base_shapes(radius, SEAT_COLOURS[profile.side], str(index + 1))
    if model.holding:
        shapes.insert(0, Disc(0, 0, radius + 0.1, PAPER))
    if index == setup.armies[profile.side].commander:
        shapes.insert(0, Disc(0, 0, radius + 0.22, _GOLD))
    if model.wounded:
        shapes.append(Disc(0.8 * radius, -0.8 * radius, 0.22, _BLOOD, PAPER, 0.05))
    if model.stunned or model.disoriented:
        shapes.append(Label(-radius, -radius, "!" if model.stunned else "?", INK, 0.9))
    return Piece(index, *_spot(state, index), 0.0, shapes)


def _marks(state: Battle, events: list[Event]) -> Iterator[Shape]:
    notes: dict[int, list[str]] = {}
    for event in events:
        if event.kind == Happening.ATTACKED:
            colour = _SORCERY if event.value in (Act.BOLT, Act.DREAD) else INK
            yield Line([_spot(state, event.actor), _spot(state, event.target)], colour, 0.08, arrow=True)
        elif event.kind in _NOTES:
            notes.setdefault(int(event.target), []).append(_NOTES[Happening.of(event.kind)])
    for model, words in notes.items():
        x, y = _spot(state, model)
        yield Label(x, y - 1.2 if y > 2 else y + 1.2, ", ".join(words), _BLOOD, 0.8)


def _rows(state: Battle, setup: Setup, index: int) -> Iterator[Row]:
    side, army, colour = state.sides[index], setup.armies[index], SEAT_COLOURS[index]
    score = f"{side.score}{'' if setup.mission.goal == Goal.HOLD else '%'}"
    text = f"score {score}: {Outcome.of(side.outcome).text}"
    points = ("points", round(side.left * army.cost), int(army.cost))
    yield Row(colour, read_name(setup.army_names[index]), text, [points])
    for number in range(army.models.first, army.models.end):
        model = state.models[number]
        if model.wounds:
            words = [f"{model.ap} AP", *([f"{model.command_points} CP"] if model.command_points else [])]
            words += [word for status, word in _STATUSES.items() if getattr(model, status)][:1]
            yield Row(colour, f"{model_name(setup, number)}: {', '.join(words)}")
