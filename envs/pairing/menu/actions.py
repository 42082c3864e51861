"""The menu: action i is the mover's i-th legal move, described by the battles that it can lead to."""

import math
from typing import Any

from wargym.envs.core.events import NOBODY
from wargym.envs.core.game import OBSERVATION_BOUND
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local, unset
from wargym.envs.core.menu import ActionFeatures, Menu, offer
from wargym.envs.core.records import Array, Float32, Record, sized
from wargym.envs.pairing.codes import KEPT, MAX_PLAYERS, THROWN, Family, Order, Step
from wargym.envs.pairing.menu.fictitious_play import Mixes, fictitious_play
from wargym.envs.pairing.menu.forecast import (
    Payoffs,
    choice_payoffs,
    early_edge,
    last_click_payoffs,
    likely_opponent,
    throw_payoffs,
    thrown_rank,
)
from wargym.envs.pairing.menu.outlook import par
from wargym.envs.pairing.menu.upkeep import as_believed
from wargym.envs.pairing.rules.armies import nth, rank_in, size
from wargym.envs.pairing.rules.blacklist import unclickable
from wargym.envs.pairing.rules.procedure import NO_MOVE, banned, is_last_round, list_moves
from wargym.envs.pairing.state import Moves, Setup, State, Survey

POINTS_PER_UNIT = 5.0


class Features(ActionFeatures):
    throws: Float32  # 1 for a throw
    clicks: Float32  # 1 for a click
    chooses: Float32  # 1 for a choice
    passes: Float32  # 1 for ending the blacklist
    bars_throw: Float32  # 1 for a ban that keeps the army from being thrown
    bars_click: Float32  # 1 for a ban that keeps it from being clicked
    bars_keep: Float32  # 1 for a ban that keeps it from being kept
    score_mean: Float32  # the average lead over 10 in the battles that the move leads to, or a ban prevents
    edge_low: Float32  # the lowest edge among those battles
    edge_likely: Float32  # the edge if both captains go for that battle alone
    edge_mean: Float32  # the average edge
    edge_high: Float32  # the highest edge
    later: Float32  # for the last click, the average edge of the kept army and of the likely refused one
    safety: Float32  # the lowest edge that the move's armies would risk if they were thrown in a later round
    round_low: Float32  # the estimated edge of the whole round, if the enemy foresees the move
    round_likely: Float32  # the same against the enemy's rough equilibrium
    round_mean: Float32  # the same against any move
    mix: Float32  # the move's chance in a rough equilibrium of those estimates; 0 where there is none


class _ByArmy(Record):
    values: Array[Float32] = sized(MAX_PLAYERS)


@kernel
def list_actions(state: State, setup: Setup, menu: Menu[Features]) -> None:
    if size(state.draft.hands[0]) != size(state.draft.hands[1]):
        return  # an edited state, which the forecasts' arrays would not hold
    _offer_believed(state, setup, state.to_move, menu)


@kernel
def _offer_moves(state: State, setup: Setup, side: int, menu: Menu[Features]) -> None:
    moves, step, side = unset(Moves).moves, state.draft.step, side & 1  # spares tests for a negative index
    count = list_moves(state.draft, state.match, side, moves)
    if step == Step.BLACKLIST:
        _offer_bans(state, side, moves, count, menu)
        return
    last, secret = is_last_round(state.draft, state.match), state.match.procedure != Family.WARMACHINE
    payoffs, columns, forecasts = unset(Payoffs), 0, secret and not menu.brief
    if step == Step.THROW:
        _offer_throws(state, side, moves, count, menu)
        columns = throw_payoffs(state, side, moves, count, payoffs) if forecasts else 0
    elif step == Step.CLICK:
        _offer_clicks(state, side, moves, count, menu)
        if forecasts and last:
            columns = last_click_payoffs(state, side, moves, count, payoffs)
        elif forecasts:
            _forecast_early_clicks(state, side, moves, count, menu)
    else:
        _offer_choices(state, side, moves, count, menu)
        columns = choice_payoffs(state, side, moves, count, payoffs) if forecasts or last else 0
    if columns:
        _describe_round(payoffs, count, columns, menu)


@kernel
def _offer_bans(state: State, side: int, moves: Array[int], count: int, menu: Menu[Features]) -> None:
    draft, survey, enemy = state.draft, state.survey, 1 - side
    for action in range(count):
        features = menu.features[action]
        if moves[action] == NO_MOVE:
            offer(menu, action, Order.PASS, NOBODY, NOBODY)
            features.passes = 1.0
            continue
        army, place = banned(moves[action])
        offer(menu, action, Order.BAR, army, NOBODY).option = draft.scenarios[place]
        barred, edges = rank_in(draft.hands[enemy], 1 << army), unset(_ByArmy).values
        for own in range(size(draft.hands[side])):
            edges[own] = _edge_at(survey, side, place, own, barred)
        _, mean, second_high = _describe(features, edges, size(draft.hands[side]))
        features.bars_throw, features.bars_keep = place == THROWN + enemy, place == KEPT + enemy
        features.bars_click = place % 2 == side
        features.edge_likely = scaled(second_high if place == THROWN + enemy else mean)
        features.score_mean = scaled(mean - survey.strength[enemy, barred])
        features.safety = scaled(survey.safety[enemy, barred])


@kernel
def _edge_at(survey: Survey, side: int, place: int, own: int, enemy: int) -> float:
    if place % 2 == side:
        return survey.thrown[side, own, enemy] if place < KEPT else survey.kept[side, own, enemy]
    return -(survey.thrown[1 - side, enemy, own] if place < KEPT else survey.kept[1 - side, enemy, own])


@kernel
def _offer_throws(state: State, side: int, moves: Array[int], count: int, menu: Menu[Features]) -> None:
    """The enemy will click the army's two worst opponents, and it then plays the better of them."""
    draft, survey, edges = state.draft, state.survey, unset(_ByArmy).values
    attackers = draft.hands[1 - side] & ~unclickable(draft, 1 - side)
    for action in range(count):
        offer(menu, action, Order.THROW, nth(moves[action], 0), NOBODY)
        features, own, pars = menu.features[action], rank_in(draft.hands[side], moves[action]), 0.0
        for index in range(size(attackers)):
            enemy = rank_in(draft.hands[1 - side], 1 << nth(attackers, index))
            edges[index] = survey.thrown[side, own, enemy]
            pars += par(survey, side, own, enemy)
        second_low, mean, _ = _describe(features, edges, size(attackers))
        features.throws, features.safety = 1.0, scaled(survey.safety[side, own])
        features.edge_likely, features.score_mean = scaled(second_low), scaled(mean + pars / size(attackers))


@kernel
def _offer_clicks(state: State, side: int, moves: Array[int], count: int, menu: Menu[Features]) -> None:
    draft, survey, defender = state.draft, state.survey, thrown_rank(state.draft, 1 - side)
    for action in range(count):
        offer(menu, action, Order.CLICK, nth(moves[action], 0), nth(moves[action], 1))
        features, (first, second) = menu.features[action], _ranks(draft.hands[side], moves[action])
        one, other = -survey.thrown[1 - side, defender, first], -survey.thrown[1 - side, defender, second]
        pars = par(survey, side, first, defender) + par(survey, side, second, defender)
        features.edge_low = features.edge_likely = scaled(min(one, other))
        features.edge_mean, features.edge_high = scaled((one + other) / 2), scaled(max(one, other))
        features.clicks, features.score_mean = 1.0, scaled((one + other + pars) / 2)
        features.safety = scaled((survey.safety[side, first] + survey.safety[side, second]) / 2)
        if is_last_round(draft, state.match):
            features.later = scaled(_later(state, side, moves[action], first if one >= other else second))


@kernel
def _ranks(hand: int, pair: int) -> tuple[int, int]:
    return rank_in(hand, pair & -pair), rank_in(hand, pair & pair - 1)


@kernel
def _later(state: State, side: int, pair: int, refused: int) -> float:
    draft, edges, total = state.draft, state.survey.kept, 0.0
    spare, left = draft.hands[side] & ~draft.thrown[side] & ~pair, size(draft.hands[side])
    kept = rank_in(draft.hands[side], spare) if spare else left  # no army has that rank, or any edge
    for enemy in range(left):
        edge = edges[side, kept, enemy] - edges[1 - side, enemy, refused]
        total += edge * (enemy != thrown_rank(draft, 1 - side))
    return total / (left - 1)


@kernel
def _forecast_early_clicks(
    state: State, side: int, moves: Array[int], count: int, menu: Menu[Features]
) -> None:
    """The enemy sees both armies before it takes one."""
    chosen, edges = likely_opponent(state, side), unset(_ByArmy).values
    for taken in range(size(state.draft.hands[side])):
        edges[taken] = scaled(early_edge(state, side, chosen, taken))
    for action in range(count):
        features, (first, second) = menu.features[action], _ranks(state.draft.hands[side], moves[action])
        features.round_low = features.round_likely = min(edges[first], edges[second])
        features.round_mean = (edges[first] + edges[second]) / 2


@kernel
def _offer_choices(state: State, side: int, moves: Array[int], count: int, menu: Menu[Features]) -> None:
    survey, own = state.survey, thrown_rank(state.draft, side)
    for action in range(count):
        offer(menu, action, Order.CHOOSE, nth(moves[action], 0), NOBODY)
        features, enemy = menu.features[action], rank_in(state.draft.hands[1 - side], moves[action])
        edge = survey.thrown[side, own, enemy]
        features.edge_low = features.edge_likely = features.edge_mean = features.edge_high = scaled(edge)
        features.chooses, features.score_mean = 1.0, scaled(edge + par(survey, side, own, enemy))
        features.safety = scaled(survey.safety[1 - side, enemy])


@kernel
def _describe(features: Features, edges: Any, count: int) -> tuple[float, float, float]:
    """Write the range of some edges. Returns the second lowest, the average and the second highest."""
    low, second_low, second_high, high, total = math.inf, math.inf, -math.inf, -math.inf, 0.0
    for index in range(count):
        edge = edges[index]
        second_low, low = min(second_low, max(low, edge)), min(low, edge)
        second_high, high = max(second_high, min(high, edge)), max(high, edge)
        total += edge
    features.edge_low, features.edge_mean, features.edge_high = (
        scaled(low),
        scaled(total / count),
        scaled(high),
    )
    return second_low, total / count, second_high


@kernel
def _describe_round(payoffs: Payoffs, rows: int, columns: int, menu: Menu[Features]) -> None:
    edges, mixes = payoffs.edges, local(Mixes)
    fictitious_play(edges, rows, columns, mixes)
    for row in range(rows):
        features, low, likely, mean = menu.features[row], math.inf, 0.0, 0.0
        for column in range(columns):
            edge = edges[row, column]
            low, likely, mean = min(low, edge), likely + edge * mixes.columns[column], mean + edge
        features.round_low, features.round_likely = scaled(low), scaled(likely)
        features.round_mean, features.mix = scaled(mean / columns), mixes.rows[row]


@kernel
def scaled(points: float) -> float:
    return min(max(points * (1.0 / POINTS_PER_UNIT), -OBSERVATION_BOUND), OBSERVATION_BOUND)


_offer_believed = as_believed(_offer_moves)
