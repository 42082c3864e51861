"""The picture of a battle."""

from collections.abc import Iterator

from wargym.envs.core.events import Event
from wargym.envs.core.language import say
from wargym.envs.core.names import read_name
from wargym.envs.core.state import GAME_OVER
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
from wargym.envs.squad.codes import Act, EventKind, Goal, Outcome, Phase
from wargym.envs.squad.narration import army_name, model_name, objective_name
from wargym.envs.squad.state import SIDES, Battle, Setup

_GRASS, _GOLD, _BLOOD, _SORCERY = "#a9b982", "#ffd84a", "#8c1d18", "#9b59c9"
_NOTES = {
    EventKind.MISJUDGED: "misjudged",
    EventKind.MISSED: "miss",
    EventKind.COVER_SAVED: "cover",
    EventKind.ARMOUR_SAVED: "armour",
    EventKind.UNHARMED: "unharmed",
    EventKind.WOUNDED: "wounded",
    EventKind.MAIMED: "−1 wound",
    EventKind.KILLED: "killed",
}
_STATUSES = {"wounded": "wounded", "stunned": "stunned", "disoriented": "lost", "holding": "holds"}


def scene(state: Battle, setup: Setup, events: list[Event]) -> Scene:
    models = range(state.bodies.count)
    ground = _table(setup)
    ground += [shape for model in models if not state.models[model].wounds for shape in _body(state, model)]
    pieces = [_piece(state, setup, model) for model in models if state.models[model].wounds]
    panel = [row for side in range(SIDES) for row in _rows(state, setup, side)]
    size = float(setup.ground.width), float(setup.ground.depth)
    return Scene(*size, _GRASS, _title(state, setup), ground, pieces, list(_marks(state, events)), panel)


def mission_scene(setup: Setup) -> Scene:
    """The table before anybody deploys."""
    size = float(setup.ground.width), float(setup.ground.depth)
    return Scene(*size, _GRASS, say(read_name(setup.mission_name)), _table(setup))


def _table(setup: Setup) -> list[Shape]:
    return [*_zones(setup), *terrain_shapes(setup.ground), *_objectives(setup)]


def _title(state: Battle, setup: Setup) -> str:
    mission = say(read_name(setup.mission_name))
    if state.undeployed:
        return say("{mission}, deployment: {army}", mission=mission, army=army_name(setup, state.to_move))
    if state.to_move != GAME_OVER:
        return say(
            "{mission}, turn {turn} of {turns}: {army}, {phase}",
            mission=mission,
            turn=state.turn + 1,
            turns=setup.mission.turns,
            army=army_name(setup, state.active),
            phase=say(Phase.of(state.phase).text),
        )
    if winners := [side for side in range(SIDES) if state.outcome[side] == 1]:
        return say("{mission}: won by {army}", mission=mission, army=army_name(setup, winners[0]))
    return say("{mission}: a draw", mission=mission)


def _zones(setup: Setup) -> Iterator[Shape]:
    width, depth, zone = float(setup.ground.width), float(setup.ground.depth), float(setup.mission.zone)
    for side, top in enumerate((0.0, depth - zone)):
        yield Polygon(rectangle(0, top, width, top + zone), f"{SEAT_COLOURS[side]}22")


def _objectives(setup: Setup) -> Iterator[Shape]:
    mission = setup.mission
    for index in range(mission.objective_count):
        x, y = float(mission.objectives[index, 0]), float(mission.objectives[index, 1])
        yield Disc(x, y, float(mission.objective_radius), f"{_GOLD}30", _GOLD)
        yield Disc(x, y, 0.55, _GOLD, INK, 0.05)
        yield Label(x, y, objective_name(index), INK, 0.75)


def _body(state: Battle, model: int) -> Iterator[Shape]:
    (x, y), colour = spot_of(state.bodies, model), f"{SEAT_COLOURS[state.bodies.side[model]]}90"
    if state.models[model].heaped:
        yield Disc(x, y, float(state.bodies.radius[model]), f"{_BLOOD}70")
    for slant in (-0.3, 0.3):
        yield Line([(x - 0.3, y - slant), (x + 0.3, y + slant)], colour, 0.12)


def _piece(state: Battle, setup: Setup, index: int) -> Piece:
    """The commander has a gold ring, a holding model a white one, and a wounded one a drop of blood."""
    model, profile = state.models[index], setup.profiles[index]
    radius = float(profile.radius)
    paleness = "70" if state.undeployed >> profile.unit & 1 else ""  # until it has deployed
    shapes = base_shapes(radius, SEAT_COLOURS[profile.side] + paleness, str(index + 1))
    if model.holding:
        shapes.insert(0, Disc(0, 0, radius + 0.1, PAPER))
    if index == setup.armies[profile.side].commander:
        shapes.insert(0, Disc(0, 0, radius + 0.22, _GOLD))
    if model.wounded:
        shapes.append(Disc(0.8 * radius, -0.8 * radius, 0.22, _BLOOD, PAPER, 0.05))
    if model.stunned or model.disoriented:
        shapes.append(Label(-radius, -radius, "!" if model.stunned else "?", INK, 0.9))
    return Piece(index, *spot_of(state.bodies, index), 0.0, shapes)


def _marks(state: Battle, events: list[Event]) -> Iterator[Shape]:
    notes: dict[int, list[str]] = {}
    for event in events:
        if event.kind == EventKind.ATTACKED:
            colour = _SORCERY if event.value in (Act.BOLT, Act.DREAD) else INK
            yield Line(
                [spot_of(state.bodies, event.actor), spot_of(state.bodies, event.target)],
                colour,
                0.08,
                arrow=True,
            )
        elif event.kind in _NOTES:
            notes.setdefault(int(event.target), []).append(say(_NOTES[EventKind.of(event.kind)]))
    for model, words in notes.items():
        x, y = spot_of(state.bodies, model)
        yield Label(x, y - 1.2 if y > 2 else y + 1.2, ", ".join(words), _BLOOD, 0.8)


def _rows(state: Battle, setup: Setup, index: int) -> Iterator[Row]:
    side, army, colour = state.sides[index], setup.armies[index], SEAT_COLOURS[index]
    score = f"{side.score}{'' if setup.mission.goal == Goal.HOLD else '%'}"
    if state.to_move == GAME_OVER:
        text = say("score {score}: {outcome}", score=score, outcome=say(Outcome.of(side.outcome).text))
    else:
        mission = setup.mission
        text = say(
            "score {score} (partial {partial}, success {success})",
            score=score,
            partial=mission.partial,
            success=mission.success,
        )
    yield Row(
        colour, army_name(setup, index), text, [(say("points"), round(side.left * army.cost), int(army.cost))]
    )
    for number in range(army.models.first, army.models.end):
        model = state.models[number]
        if model.wounds:
            words = [say("{n} AP", n=model.ap)]
            words += [say("{n} CP", n=model.command_points)] if model.command_points else []
            words += [say(word) for status, word in _STATUSES.items() if getattr(model, status)][:1]
            yield Row(
                colour, say("{model}: {status}", model=model_name(setup, number), status=", ".join(words))
            )
