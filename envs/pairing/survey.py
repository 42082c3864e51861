"""How a captain reads the sheet.

Every army must play once, so a high score is no gain if that army scores well against anyone. A battle's
*edge* is its score less what the two armies average in the battles still open to them.
"""

from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import clear
from wargym.envs.pairing.armies import nth, size
from wargym.envs.pairing.procedure import cell_of, score_at
from wargym.envs.pairing.state import EVEN_SCORE, KEPT, State, Survey


@kernel
def take_survey(state: State) -> None:
    survey, draft = state.survey, state.draft
    clear(survey)
    left, scenarios = size(draft.hands[0]), size(draft.unplayed)
    for row in range(left):
        for column in range(left):
            ours, theirs, total = nth(draft.hands[0], row), nth(draft.hands[1], column), 0.0
            for rank in range(scenarios):
                total += score_at(cell_of(state.match, nth(draft.unplayed, rank), ours, theirs), KEPT)
            survey.grid[ours, theirs] = total / scenarios
            survey.by_army[0, ours] += total / (scenarios * left)
            survey.by_army[1, theirs] += total / (scenarios * left)
            survey.average += total / (scenarios * left * left)
    for row in range(left):
        for column in range(left):
            ours, theirs = nth(draft.hands[0], row), nth(draft.hands[1], column)
            edge = survey.grid[ours, theirs] - _par(survey, ours, theirs)
            survey.safety[0, ours] = min(survey.safety[0, ours], edge)
            survey.safety[1, theirs] = min(survey.safety[1, theirs], -edge)


@kernel
def appraise(state: State, side: int, place: int, own: int, enemy: int) -> tuple[float, float, float]:
    """A battle as one side sees it: its lead over an even score, its edge, and its variance."""
    ours, theirs = (own, enemy) if side == 0 else (enemy, own)
    cell = cell_of(state.match, state.draft.scenarios[place], ours, theirs)
    score, sign = score_at(cell, place), 1 - 2 * side
    return sign * (score - EVEN_SCORE), sign * (score - _par(state.survey, ours, theirs)), cell.variance


@kernel
def _par(survey: Survey, ours: int, theirs: int) -> float:
    return survey.by_army[0, ours] + survey.by_army[1, theirs] - survey.average
