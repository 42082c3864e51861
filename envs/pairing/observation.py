"""What a captain sees. It holds nothing of the past that the objective does not need."""

import math

from wargym.envs.core.kernel import kernel
from wargym.envs.core.records import Array, Float32, Record, sized
from wargym.envs.core.vectors import where
from wargym.envs.pairing.codes import EVEN_SCORE, MAX_PLAYERS, Objective, Step
from wargym.envs.pairing.menu.actions import POINTS_PER_UNIT, scaled
from wargym.envs.pairing.menu.upkeep import as_believed
from wargym.envs.pairing.rules.armies import nth, rank_in, size
from wargym.envs.pairing.rules.procedure import is_last_round
from wargym.envs.pairing.state import Setup, State


class View(Record):
    step: Array[Float32] = sized(4)  # one-hot: blacklist, throw, click, choose
    procedure: Array[Float32] = sized(4)  # one-hot, the nearest: inter-region, wtc, crossed, warmachine
    objective: Array[Float32] = sized(3)  # one-hot: points, win or majority, standing
    armies_left: Float32  # in each hand, over 10
    last_round: Float32  # 1 in the round that pairs all the armies left
    advantage: Float32  # points left, over 5; negative if the enemy holds them
    reroll_worth: Float32  # in points, over 5
    prospect: Float32  # the lead over an even split that the armies left give if paired at random, over 10
    lead: Float32  # the lead over an even split so far, over 10; 0 under `points`, where it changes nothing
    spread: Float32  # the standard deviation of that lead, over 10; also 0 under `points`
    status: Array[Float32] = sized(2, MAX_PLAYERS)  # own hand, then the enemy's: 1 thrown, -1 clicked
    grid: Array[Float32] = sized(MAX_PLAYERS, MAX_PLAYERS)  # own hand by the enemy's: (mean score - 10) / 5


@kernel
def _observe(state: State, setup: Setup, seat: int, view: View) -> None:
    draft, match, seat, sign = state.draft, state.match, seat & 1, 1 - 2 * seat
    left = size(draft.hands[0])
    if draft.step != Step.OVER:
        view.step[draft.step - Step.BLACKLIST] = 1.0
    objective = Objective.WIN if match.objective == Objective.MAJORITY else int(match.objective)
    view.procedure[match.procedure] = view.objective[objective] = 1.0
    view.armies_left, view.last_round = left / MAX_PLAYERS, is_last_round(draft, match)
    view.advantage = scaled(draft.advantage if seat == draft.holder else -draft.advantage)
    view.reroll_worth = scaled(match.reroll_worth)
    view.prospect = scaled(sign * left * state.survey.lead / 2)
    if match.objective != Objective.POINTS:
        view.lead = scaled(sign * (draft.expected - EVEN_SCORE * (match.players - left)) / 2)
        view.spread = scaled(math.sqrt(draft.variance) / 2)
    for whose in range(2):
        side = seat ^ whose
        hand, thrown, clicked = draft.hands[side], draft.thrown[side], draft.clicked[side]
        for rank in range(size(thrown | clicked)):
            army = 1 << nth(thrown | clicked, rank)
            view.status[whose, rank_in(hand, army)] = 1.0 if thrown & army else -1.0
    for row in range(left):
        for column in range(left):
            lead = state.survey.grid[where(seat == 0, row, column), where(seat == 0, column, row)]
            view.grid[row, column] = lead * (sign / POINTS_PER_UNIT)


observe = as_believed(_observe)
