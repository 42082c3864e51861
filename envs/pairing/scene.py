"""The sheet as a heat map, with the draft marked on it."""

from collections.abc import Iterator

import numpy as np

from wargym.envs.core.events import Event
from wargym.envs.core.language import figure, say
from wargym.envs.pairing.codes import (
    BATTLE_POINTS,
    EVEN_SCORE,
    KEPT,
    MIDDLE,
    PLACES,
    Family,
    Step,
)
from wargym.envs.pairing.narration import TEAMS, army_name, procedure_name, scenario_name, split
from wargym.envs.pairing.odds import battle_score
from wargym.envs.pairing.rules.armies import members
from wargym.envs.pairing.rules.cells import read_cells
from wargym.envs.pairing.rules.procedure import is_last_round
from wargym.envs.pairing.state import Setup, State
from wargym.envs.render.scene import INK, PAPER, SEAT_COLOURS, Label, Polygon, Row, Scene, Shape, rectangle

CELL_WIDTH, CELL_HEIGHT, LEFT, TOP, MARGIN = 4.0, 2.6, 6.0, 2.6, 0.5
_RED, _EVEN, _BLUE = (244, 140, 130), (255, 252, 240), (125, 175, 235)
_FADED, _FADED_INK = "#e9e6dc", "#a9a69c"


def scene(state: State, setup: Setup, events: list[Event]) -> Scene:
    players, step = int(state.match.players), Step.of(state.draft.step)
    total = float(state.draft.expected)
    doing = split(total, players * BATTLE_POINTS) if step == Step.OVER else say(step.text)
    return Scene(
        LEFT + players * CELL_WIDTH + MARGIN,
        TOP + players * CELL_HEIGHT + MARGIN,
        PAPER,
        f"{procedure_name(setup)}: {doing}",
        ground=[*_cells(state), *_headings(state, setup)],
        panel=[*_advantage_rows(state), *_scenario_rows(state, setup), *_battle_rows(state, setup)],
    )


def _cells(state: State) -> Iterator[Shape]:
    """Red's scores: a battle's own once it is made, and otherwise the average over the scenarios left."""
    match, draft = state.match, state.draft
    made = {
        (battle.ours, battle.theirs): battle for battle in list(state.battles.made)[: state.battles.count]
    }
    grids = read_cells(match)[..., MIDDLE]
    averages = grids[list(members(draft.unplayed)) if draft.unplayed and len(grids) > 1 else ...].mean(axis=0)
    for ours, theirs in np.ndindex(match.players, match.players):
        battle = made.get((ours, theirs))
        score = float(averages[ours, theirs]) if battle is None else battle_score(match, battle)
        live = battle is not None or (ours in members(draft.hands[0]) and theirs in members(draft.hands[1]))
        x, y = LEFT + theirs * CELL_WIDTH, TOP + ours * CELL_HEIGHT
        corners = rectangle(x + 0.1, y + 0.1, x + CELL_WIDTH - 0.1, y + CELL_HEIGHT - 0.1)
        yield Polygon(corners, _heat(score) if live else _FADED, None if battle is None else INK, 0.18)
        yield Label(x + CELL_WIDTH / 2, y + CELL_HEIGHT / 2, figure(score), INK if live else _FADED_INK)


def _heat(score: float) -> str:
    """Each cell leans to the colour of the team that it favours."""
    scale = (0.0, EVEN_SCORE, BATTLE_POINTS)
    channels = (np.interp(score, scale, channel) for channel in zip(_BLUE, _EVEN, _RED, strict=True))
    return "#" + "".join(f"{round(channel):02x}" for channel in channels)


def _headings(state: State, setup: Setup) -> Iterator[Shape]:
    draft = state.draft
    for side, army in np.ndindex(2, state.match.players):
        x = LEFT / 2 if side == 0 else LEFT + (army + 0.5) * CELL_WIDTH
        y = TOP + (army + 0.5) * CELL_HEIGHT if side == 0 else TOP / 2
        yield Label(
            x, y - 0.3, army_name(setup, side, army)[: 15 if side == 0 else 10], SEAT_COLOURS[side], 0.7
        )
        for word, armies in (("thrown", draft.thrown[side]), ("clicked", draft.clicked[side])):
            if army in members(armies):
                yield Label(x, y + 0.6, say(word), INK, 0.6)


def _advantage_rows(state: State) -> Iterator[Row]:
    draft, points = state.draft, abs(int(state.match.advantage))
    if points:
        gauge = (say("advantage"), int(draft.advantage), points)
        yield Row(SEAT_COLOURS[draft.holder], say(TEAMS[draft.holder]), "", [gauge])


def _scenario_rows(state: State, setup: Setup) -> Iterator[Row]:
    draft = state.draft
    if not setup.scenario_count or draft.step == Step.OVER:
        return
    if state.match.procedure != Family.INTER_REGION:
        yield Row(INK, say("This round: {scenario}", scenario=scenario_name(setup, draft.scenarios[0])), "")
        if is_last_round(draft, state.match):
            last = scenario_name(setup, draft.scenarios[KEPT])
            yield Row(INK, say("Last battles: {scenario}", scenario=last), "")
        return
    for place in range(PLACES if state.battles.count else KEPT):
        side, scenario = place % 2, scenario_name(setup, draft.scenarios[place])
        title = say("Kept: {scenario}" if place >= KEPT else "Thrown: {scenario}", scenario=scenario)
        barred = ", ".join(army_name(setup, 1 - draft.holder, army) for army in members(draft.barred[place]))
        yield Row(SEAT_COLOURS[side], title, barred and say("barred: {armies}", armies=barred))


def _battle_rows(state: State, setup: Setup) -> Iterator[Row]:
    for battle in list(state.battles.made)[: state.battles.count]:
        score = battle_score(state.match, battle)
        title = f"{army_name(setup, 0, battle.ours)} – {army_name(setup, 1, battle.theirs)}"
        where = f", {scenario_name(setup, battle.scenario)}" if setup.scenario_count else ""
        yield Row(_heat(score), title, split(score) + where)
