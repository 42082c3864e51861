"""The menu: action i is the mover's i-th legal move, described by the battles that it can lead to."""

import math

from wargym.envs.core.events import NOBODY
from wargym.envs.core.game import OBSERVATION_BOUND
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import copy_into, local
from wargym.envs.core.menu import ActionFeatures, Menu, offer
from wargym.envs.core.records import Float32, Float64, Record
from wargym.envs.pairing.armies import nth, size
from wargym.envs.pairing.blacklist import unclickable
from wargym.envs.pairing.procedure import NO_MOVE, advance, banned, is_last_round, list_moves
from wargym.envs.pairing.state import KEPT, THROWN, Battles, Moves, Order, Position, Setup, State, Step
from wargym.envs.pairing.survey import appraise

POINTS_PER_UNIT = 5.0


class Features(ActionFeatures):
    throws: Float32  # 1 for a throw
    clicks: Float32  # 1 for a click
    chooses: Float32  # 1 for a choice
    passes: Float32  # 1 for ending the blacklist
    bars_throw: Float32  # 1 for a ban that keeps the army from being thrown
    bars_click: Float32  # 1 for a ban that keeps it from being clicked
    bars_keep: Float32  # 1 for a ban that keeps it from being kept
    score_low: Float32  # the lowest score among the battles that the move leads to, or that a ban prevents
    score_likely: Float32  # the score if both captains go for that battle alone
    score_mean: Float32  # the average score
    edge_low: Float32  # the lowest edge among those battles; at the last choice, of all the battles it makes
    edge_likely: Float32  # the edge if both captains go for that battle alone
    edge_mean: Float32  # the average edge
    edge_high: Float32  # the highest edge
    later: Float32  # for the last click, the average edge of the kept army and of the likely refused one
    safety: Float32  # the lowest edge that the move's armies would risk if they were thrown in a later round
    spread: Float32  # the standard deviation of those battles


class _Range(Record):
    count: Float64
    total: Float64
    low: Float64
    second_low: Float64
    second_high: Float64
    high: Float64


class _Outlook(Record):
    scores: _Range
    edges: _Range
    variance: Float64


@kernel
def list_actions(state: State, setup: Setup, menu: Menu[Features]) -> None:
    moves, side, step = local(Moves).moves, state.to_move, state.draft.step
    for action in range(list_moves(state.draft, state.match, side, moves)):
        move, features = moves[action], menu.features[action]
        if move == NO_MOVE:
            offer(menu, action, Order.PASS, NOBODY, NOBODY)
            features.passes = 1.0
        elif step == Step.BLACKLIST:
            army, place = banned(move)
            offer(menu, action, Order.BAR, army, NOBODY).option = state.draft.scenarios[place]
            _weigh_ban(state, side, army, place, features)
        elif step == Step.THROW:
            offer(menu, action, Order.THROW, nth(move, 0), NOBODY)
            _weigh_throw(state, side, nth(move, 0), features)
        elif step == Step.CLICK:
            offer(menu, action, Order.CLICK, nth(move, 0), nth(move, 1))
            _weigh_click(state, side, move, features)
        else:
            offer(menu, action, Order.CHOOSE, nth(move, 0), NOBODY)
            _weigh_choice(state, side, move, features)


@kernel
def _weigh_ban(state: State, side: int, army: int, place: int, features: Features) -> None:
    outlook = local(_Outlook)
    _survey_battles(outlook, state, side, place, state.draft.hands[side], 1 << army)
    if place == THROWN + 1 - side:
        features.bars_throw = 1.0
        _describe(features, outlook, outlook.scores.second_high, outlook.edges.second_high)
    else:
        features.bars_keep = place == KEPT + 1 - side
        features.bars_click = place != KEPT + 1 - side
        _describe(features, outlook, _mean(outlook.scores), _mean(outlook.edges))
    features.safety = state.survey.safety[1 - side, army] / POINTS_PER_UNIT


@kernel
def _weigh_throw(state: State, side: int, army: int, features: Features) -> None:
    """The enemy will click the army's two worst opponents, and it then plays the better of them."""
    outlook, enemy = local(_Outlook), 1 - side
    attackers = state.draft.hands[enemy] & ~unclickable(state.draft, enemy)
    _survey_battles(outlook, state, side, THROWN + side, 1 << army, attackers)
    _describe(features, outlook, outlook.scores.second_low, outlook.edges.second_low)
    features.throws, features.safety = 1.0, state.survey.safety[side, army] / POINTS_PER_UNIT


@kernel
def _weigh_click(state: State, side: int, pair: int, features: Features) -> None:
    outlook, draft, enemy = local(_Outlook), state.draft, 1 - side
    _survey_battles(outlook, state, side, THROWN + enemy, pair, draft.thrown[enemy])
    _describe(features, outlook, outlook.scores.low, outlook.edges.low)
    first, second = nth(pair, 0), nth(pair, 1)
    safety = (state.survey.safety[side, first] + state.survey.safety[side, second]) / 2
    features.clicks, features.safety = 1.0, safety / POINTS_PER_UNIT
    if is_last_round(draft, state.match):
        first_edge = appraise(state, side, THROWN + enemy, first, nth(draft.thrown[enemy], 0))[1]
        refused = first if first_edge == outlook.edges.high else second
        kept = draft.hands[side] & ~draft.thrown[side] & ~pair
        later = _mean_edge(state, side, KEPT + enemy, refused)
        if kept:
            later += _mean_edge(state, side, KEPT + side, nth(kept, 0))
        features.later = scaled(later)


@kernel
def _weigh_choice(state: State, side: int, chosen: int, features: Features) -> None:
    outlook = local(_Outlook)
    _survey_battles(outlook, state, side, THROWN + side, state.draft.thrown[side], chosen)
    if is_last_round(state.draft, state.match):
        outlook.edges.count = outlook.edges.total = 0.0
        clicked = state.draft.clicked[side]
        for rank in range(max(size(clicked), 1)):
            _include(outlook.edges, _closing_edge(state, side, chosen, clicked & 1 << nth(clicked, rank)))
    _describe(features, outlook, outlook.scores.low, outlook.edges.low)
    features.chooses, features.safety = 1.0, state.survey.safety[1 - side, nth(chosen, 0)] / POINTS_PER_UNIT


@kernel
def _closing_edge(state: State, side: int, own_choice: int, enemy_choice: int) -> float:
    """The edge of all the battles that the last two choices make."""
    after, battles = local(Position), local(Battles)
    copy_into(after, state.draft)
    after.expected = 0.0
    ours, theirs = (own_choice, enemy_choice) if side == 0 else (enemy_choice, own_choice)
    advance(after, state.match, ours, theirs, battles)
    return (1 - 2 * side) * (after.expected - battles.count * state.survey.average)


@kernel
def _mean_edge(state: State, side: int, place: int, army: int) -> float:
    enemies, total = state.draft.hands[1 - side] & ~state.draft.thrown[1 - side], 0.0
    for rank in range(size(enemies)):
        total += appraise(state, side, place, army, nth(enemies, rank))[1]
    return total / size(enemies)


@kernel
def _survey_battles(outlook: _Outlook, state: State, side: int, place: int, own: int, enemies: int) -> None:
    for row in range(size(own)):
        for column in range(size(enemies)):
            score, edge, variance = appraise(state, side, place, nth(own, row), nth(enemies, column))
            _include(outlook.scores, score)
            _include(outlook.edges, edge)
            outlook.variance += variance


@kernel
def _include(values: _Range, value: float) -> None:
    if values.count == 0:
        values.low = values.second_low = math.inf
        values.high = values.second_high = -math.inf
    values.count += 1
    values.total += value
    values.second_low, values.low = min(values.second_low, max(values.low, value)), min(values.low, value)
    values.second_high, values.high = (
        max(values.second_high, min(values.high, value)),
        max(values.high, value),
    )


@kernel
def _mean(values: _Range) -> float:
    return values.total / values.count


@kernel
def _describe(features: Features, outlook: _Outlook, likely_score: float, likely_edge: float) -> None:
    scores, edges = outlook.scores, outlook.edges
    features.score_low, features.score_mean = scaled(scores.low), scaled(_mean(scores))
    features.edge_low, features.edge_high = scaled(edges.low), scaled(edges.high)
    features.score_likely, features.edge_likely = scaled(likely_score), scaled(likely_edge)
    features.edge_mean = scaled(_mean(edges))
    features.spread = scaled(math.sqrt(outlook.variance / scores.count))


@kernel
def scaled(points: float) -> float:
    return min(max(points * (1.0 / POINTS_PER_UNIT), -OBSERVATION_BOUND), OBSERVATION_BOUND)
