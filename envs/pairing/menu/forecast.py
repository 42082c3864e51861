"""What a move is worth by the end of its round, against each move that the enemy may make meanwhile.

These are estimates in edge, for the action features: no game is solved. An army is its rank in its hand.
"""

import math

from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import copy_into, local, unset
from wargym.envs.core.records import Array, Float32, Record, sized
from wargym.envs.pairing.codes import EVEN_SCORE, LAST_HAND, MAX_PLAYERS, PLACES, Family, Step
from wargym.envs.pairing.menu.outlook import usual_edge
from wargym.envs.pairing.rules.armies import nth, rank_in, size
from wargym.envs.pairing.rules.blacklist import may_click, may_throw, unclickable
from wargym.envs.pairing.rules.procedure import advance, is_last_round
from wargym.envs.pairing.state import Battles, Position, State, Survey

_LAST_CLICKS = LAST_HAND - 1
_FORBIDDEN = 1000.0  # more than any edge


class Payoffs(Record):
    edges: Array[Float32] = sized(MAX_PLAYERS, MAX_PLAYERS)  # the mover's moves by the enemy's


class _Floors(Record):
    edges: Array[Float32] = sized(2, MAX_PLAYERS, 2)  # each army's second and third lowest if it is thrown


class _Penalties(Record):
    clicks: Array[Float32] = sized(2, LAST_HAND, _LAST_CLICKS)  # for each throw, 0 or _FORBIDDEN


@kernel
def forecast_last_throws(state: State) -> None:
    """Midway between what each side can be sure of in the clicks. Both read it, so it is worked out once."""
    if state.draft.step != Step.THROW or not is_last_round(state.draft, state.match):
        return
    survey, penalties = state.survey, local(_Penalties).clicks
    bans = 0
    for place in range(PLACES):
        bans |= state.draft.barred[place]
    for side in range(2 if bans or size(state.draft.hands[0]) < LAST_HAND else 0):  # or else all are allowed
        for thrown in range(LAST_HAND):
            for click in range(_LAST_CLICKS):
                penalties[side, thrown, click] = 0.0 if _may(state.draft, side, thrown, click) else _FORBIDDEN
    crossed, edges = state.match.procedure != Family.WTC, unset(Payoffs).edges
    for ours in range(LAST_HAND):
        for theirs in range(LAST_HAND):
            _fill_last_clicks(survey, crossed, 0, ours, theirs, edges)
            floor, ceiling = -_FORBIDDEN, _FORBIDDEN
            for click in range(_LAST_CLICKS):
                low, high = _FORBIDDEN, -_FORBIDDEN
                for reply in range(_LAST_CLICKS):
                    low = min(low, edges[click, reply] + penalties[1, theirs, reply])
                    high = max(high, edges[reply, click] - penalties[0, ours, reply])
                floor = max(floor, low - penalties[0, ours, click])
                ceiling = min(ceiling, high + penalties[1, theirs, click])
            survey.last_throws[ours, theirs] = (floor + ceiling) / 2


@kernel
def _roles(thrown: int, click: int) -> tuple[int, int, int]:
    """The kept army and the two clicked ones. A hand of three keeps a fourth, whose edges are all zero."""
    return thrown ^ (click + 1), thrown ^ ((click + 1) % 3 + 1), thrown ^ ((click + 2) % 3 + 1)


@kernel
def _may(draft: Position, side: int, thrown: int, click: int) -> bool:
    hand, (kept, _, _) = draft.hands[side], _roles(thrown, click)
    if size(hand) < LAST_HAND:
        return kept == size(hand)
    army = 1 << nth(hand, thrown)
    return may_click(draft, side, army, hand & ~army & ~(1 << nth(hand, kept)))


@kernel
def _fill_last_clicks(
    survey: Survey, crossed: bool, side: int, own: int, enemy: int, edges: Array[float]
) -> None:
    """The edge of the last four battles for each two clicks, once `own` and `enemy` are thrown."""
    for click in range(_LAST_CLICKS):
        for reply in range(_LAST_CLICKS):
            if crossed:
                gain = _best_crossed_choice(survey, side, own, click, enemy, reply)
                edges[click, reply] = gain - _best_crossed_choice(survey, 1 - side, enemy, reply, own, click)
            else:
                edges[click, reply] = _straight_choices(survey, side, own, click, enemy, reply)


@kernel
def _best_crossed_choice(survey: Survey, side: int, own: int, click: int, enemy: int, reply: int) -> float:
    (kept, _, _), (_, first, second) = _roles(own, click), _roles(enemy, reply)
    return max(
        survey.thrown[side, own, first] + survey.kept[side, kept, second],
        survey.thrown[side, own, second] + survey.kept[side, kept, first],
    )


@kernel
def _straight_choices(survey: Survey, side: int, own: int, click: int, enemy: int, reply: int) -> float:
    """The refused armies meet, so each choice bears on the other: take the average of the enemy's two."""
    (kept, one, other), (their_kept, first, second) = _roles(own, click), _roles(enemy, reply)
    rest, thrown = survey.kept, survey.thrown
    first_left = (rest[side, one, first] + rest[side, other, first]) / 2
    second_left = (rest[side, one, second] + rest[side, other, second]) / 2
    one_left = (rest[side, one, first] + rest[side, one, second]) / 2
    other_left = (rest[side, other, first] + rest[side, other, second]) / 2
    ours = max(thrown[side, own, first] + second_left, thrown[side, own, second] + first_left)
    theirs = min(other_left - thrown[1 - side, enemy, one], one_left - thrown[1 - side, enemy, other])
    return ours + theirs - (first_left + second_left) / 2 + rest[side, kept, their_kept]


@kernel
def throw_payoffs(state: State, side: int, moves: Array[int], count: int, payoffs: Payoffs) -> int:
    """Fill a row for each of the side's moves, and count the columns, as the other `_payoffs` do."""
    draft, survey, left = state.draft, state.survey, size(state.draft.hands[0])
    floors, last, columns = unset(_Floors).edges, is_last_round(draft, state.match), 0
    if not last:
        _find_floors(survey, left, floors)
    for enemy in range(left):
        for row in range(count):
            own = rank_in(draft.hands[side], moves[row])
            if last:
                edge = survey.last_throws[own, enemy] if side == 0 else -survey.last_throws[enemy, own]
            else:
                edge = _early_throws(survey, floors, side, own, enemy, 1.0 / (left - 2))
            payoffs.edges[row, columns] = edge
        columns += may_throw(draft, 1 - side, 1 << nth(draft.hands[1 - side], enemy))
    return columns


@kernel
def _find_floors(survey: Survey, left: int, floors: Array[float]) -> None:
    for side in range(2):
        for army in range(left):
            first = second = third = _FORBIDDEN
            for enemy in range(left):
                edge = survey.thrown[side, army, enemy]
                third, second = min(third, max(second, edge)), min(second, max(first, edge))
                first = min(first, edge)
            floors[side, army, 0], floors[side, army, 1] = second, third


@kernel
def _early_throws(
    survey: Survey, floors: Array[float], side: int, own: int, enemy: int, share: float
) -> float:
    """A thrown army is offered its two worst opponents but the enemy's thrown one, and takes the better."""
    defence = floors[side, own, int(survey.thrown[side, own, enemy] <= floors[side, own, 0])]
    attack = -floors[1 - side, enemy, int(survey.thrown[1 - side, enemy, own] <= floors[1 - side, enemy, 0])]
    return defence + attack + (defence + attack + usual_edge(survey, side, own, enemy)) * share


@kernel
def last_click_payoffs(state: State, side: int, moves: Array[int], count: int, payoffs: Payoffs) -> int:
    draft, edges, columns = state.draft, unset(Payoffs).edges, 0
    own, enemy = thrown_rank(draft, side), thrown_rank(draft, 1 - side)
    _fill_last_clicks(state.survey, state.match.procedure != Family.WTC, side, own, enemy, edges)
    for reply in range(_LAST_CLICKS):
        for row in range(count):
            spare = draft.hands[side] & ~draft.thrown[side] & ~moves[row]
            kept = rank_in(draft.hands[side], spare) if spare else LAST_HAND - 1
            payoffs.edges[row, columns] = edges[(own ^ kept) - 1, reply]
        columns += _may(draft, 1 - side, enemy, reply)
    return columns


@kernel
def choice_payoffs(state: State, side: int, moves: Array[int], count: int, payoffs: Payoffs) -> int:
    draft, clicked = state.draft, state.draft.clicked[side]
    columns = max(size(clicked), 1)
    for row in range(count):
        for column in range(columns):
            taken = clicked & 1 << nth(clicked, column)
            if is_last_round(draft, state.match):
                payoffs.edges[row, column] = _closing_edge(state, side, moves[row], taken)
            else:
                chosen = rank_in(draft.hands[1 - side], moves[row])
                payoffs.edges[row, column] = early_edge(
                    state, side, chosen, rank_in(draft.hands[side], taken)
                )
    return columns


@kernel
def _closing_edge(state: State, side: int, own_choice: int, enemy_choice: int) -> float:
    """The edge of all the battles that the last two choices make."""
    after, battles = unset(Position), local(Battles)
    copy_into(after, state.draft)
    after.expected = 0.0
    ours, theirs = (own_choice, enemy_choice) if side == 0 else (enemy_choice, own_choice)
    advance(after, state.match, ours, theirs, battles)
    return (1 - 2 * side) * (after.expected - battles.count * (EVEN_SCORE + state.survey.lead))


@kernel
def early_edge(state: State, side: int, chosen: int, taken: int) -> float:
    """The edge of a round's two battles, and of the armies that it leaves if they were paired at random.

    Edges add up to zero along each row and column, so the four armies that leave tell that of the rest.
    """
    survey, own, enemy = state.survey, thrown_rank(state.draft, side), thrown_rank(state.draft, 1 - side)
    leaving = usual_edge(survey, side, own, chosen) + usual_edge(survey, side, own, enemy)
    leaving += usual_edge(survey, side, taken, chosen) + usual_edge(survey, side, taken, enemy)
    battles = survey.thrown[side, own, chosen] - survey.thrown[1 - side, enemy, taken]
    return battles + leaving / (size(state.draft.hands[0]) - 2)


@kernel
def likely_opponent(state: State, side: int) -> int:
    """The better of the two worst armies that may be clicked against the side's thrown one."""
    draft, own = state.draft, thrown_rank(state.draft, side)
    clickable = draft.hands[1 - side] & ~draft.thrown[1 - side] & ~unclickable(draft, 1 - side)
    worst, second, lowest, next_lowest = 0, 0, math.inf, math.inf
    for index in range(size(clickable)):
        enemy = rank_in(draft.hands[1 - side], 1 << nth(clickable, index))
        edge = state.survey.thrown[side, own, enemy]
        second = worst if edge < lowest else enemy if edge < next_lowest else second
        worst = enemy if edge < lowest else worst
        lowest, next_lowest = min(lowest, edge), min(next_lowest, max(lowest, edge))
    return second


@kernel
def thrown_rank(draft: Position, side: int) -> int:
    return rank_in(draft.hands[side], draft.thrown[side])
