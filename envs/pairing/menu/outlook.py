"""How a captain reads the sheet at the start of a round. Here an army is its rank in its hand.

Every army must play once, so a high score is no gain if that army scores well against anyone. A battle's
*edge* is its score less what the two armies average in the battles still open to them.
"""

from typing import Any

from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import clear, local
from wargym.envs.core.records import Array, Float64, Record, sized
from wargym.envs.pairing.codes import EVEN_SCORE, KEPT, MAX_PLAYERS, MIDDLE, THROWN
from wargym.envs.pairing.rules.armies import nth, size
from wargym.envs.pairing.rules.cells import cell_number, score_of, table_at
from wargym.envs.pairing.rules.procedure import is_last_round
from wargym.envs.pairing.state import State, Survey


class _Totals(Record):
    scores: Array[Float64] = sized(MAX_PLAYERS, MAX_PLAYERS)


@kernel
def take_survey(state: State) -> None:
    survey, left = state.survey, size(state.draft.hands[0])
    clear(survey)
    _average_scenarios(state, left)
    for army in range(left):
        ours = theirs = 0.0
        for enemy in range(left):
            ours = min(ours, usual_edge(survey, 0, army, enemy))
            theirs = min(theirs, usual_edge(survey, 1, army, enemy))
        survey.safety[0, army], survey.safety[1, army] = ours, theirs
    _read_edges(state, left, THROWN, survey.thrown)
    if is_last_round(state.draft, state.match):
        _read_edges(state, left, KEPT, survey.kept)


@kernel
def _average_scenarios(state: State, left: int) -> None:
    survey, draft, totals = state.survey, state.draft, local(_Totals).scores
    match, scenarios, enemies = state.match, int(draft.unplayed), int(draft.hands[1])
    for rank in range(size(scenarios)):
        for row in range(left):
            first = cell_number(match, nth(scenarios, rank), nth(draft.hands[0], row), 0)
            for column in range(left):
                totals[row, column] += score_of(match, first + nth(enemies, column), MIDDLE)
    per_scenario, lead = 1.0 / size(draft.unplayed), 0.0
    for army in range(left):
        ours = theirs = 0.0
        for enemy in range(left):
            survey.grid[army, enemy] = totals[army, enemy] * per_scenario - EVEN_SCORE
            ours, theirs = ours + totals[army, enemy], theirs + totals[enemy, army]
        survey.strength[0, army] = ours * (per_scenario / left) - EVEN_SCORE
        survey.strength[1, army] = EVEN_SCORE - theirs * (per_scenario / left)
        lead += survey.strength[0, army]
    survey.lead = lead / left


@kernel
def _read_edges(state: State, left: int, place: int, edges: Any) -> None:
    draft, match = state.draft, state.match
    enemies = int(draft.hands[1])
    our_table, their_table = table_at(match, left, place), table_at(match, left, place + 1)
    for row in range(left):
        our_row = cell_number(match, draft.scenarios[place], nth(draft.hands[0], row), 0)
        their_row = cell_number(match, draft.scenarios[place + 1], nth(draft.hands[0], row), 0)
        for column in range(left):
            theirs, level = nth(enemies, column), EVEN_SCORE + par(state.survey, 0, row, column)
            at_ours = score_of(match, our_row + theirs, our_table)
            at_theirs = score_of(match, their_row + theirs, their_table)
            edges[0, row, column], edges[1, column, row] = at_ours - level, level - at_theirs


@kernel
def par(survey: Survey, side: int, own: int, enemy: int) -> float:
    """The lead over an even score that a side would expect from the two armies' averages alone."""
    return survey.strength[side, own] - survey.strength[1 - side, enemy] - (1 - 2 * side) * survey.lead


@kernel
def usual_edge(survey: Survey, side: int, own: int, enemy: int) -> float:
    """A battle's edge, averaged over the scenarios left."""
    lead = survey.grid[own, enemy] if side == 0 else -survey.grid[enemy, own]
    return lead - par(survey, side, own, enemy)
