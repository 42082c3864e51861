"""A whole round of a secret procedure, solved in one go. This is where the solver spends its time.

For each two throws there is a game of clicks, whose every entry is a 2×2 game of choices. Those games are
kept from the side of the holder of the advantage, side 0 if there is none, so that bans only strike columns.
"""

import math
from collections.abc import Callable
from math import comb
from typing import Any, NamedTuple

import numpy as np

from wargym.agents.matrix_game import Floats, game_value, new_tableau, value_of_2x2
from wargym.agents.pairing.nodes import Nodes, copy_of
from wargym.agents.pairing.tables import NO_BATTLE, NO_COLUMN, Blacklists, blacklists, endings
from wargym.envs.core.kernel import kernel, specialise
from wargym.envs.core.memory import copy_into, local
from wargym.envs.core.records import Array, Float64, Record, sized
from wargym.envs.pairing.codes import BATTLE_POINTS, KEPT, LAST_HAND, MAX_PLAYERS, PLACES, THROWN, Objective
from wargym.envs.pairing.rules.armies import PAIRS, nth, nth_pair, pairs_among, size
from wargym.envs.pairing.rules.blacklist import gain_advantage
from wargym.envs.pairing.rules.cells import cell_number, score_of, table_at, variance_of
from wargym.envs.pairing.rules.objectives import majority_chance, payoff
from wargym.envs.pairing.rules.procedure import open_round, pair_off
from wargym.envs.pairing.state import Battles, Match, Position

# Two of our armies and two of theirs can leave a round in four ways: either may be the thrown one.
_ORDERS = 4


class _Work(NamedTuple):
    clicks: Floats  # [holder's throw, other's throw, holder's click, other's click]
    columns: Floats  # of the throw game, each followed by its highest entry, or by NaN until it is solved
    matrix: Floats
    tableau: Floats


class _Scores(Record):
    """Indexed by (place, ours, theirs), with the armies as ranks in their hands."""

    means: Array[Float64] = sized(KEPT * MAX_PLAYERS**2)
    variances: Array[Float64] = sized(NO_BATTLE + 1)
    majorities: Array[Float64] = sized(LAST_HAND + 1)  # the chance of one, by the last round's wins


class _Majorities(Record):
    chances: Array[Float64] = sized(LAST_HAND + 1)


class _Outcomes(Record):
    values: Array[Float64] = sized(MAX_PLAYERS, MAX_PLAYERS)  # [their army that we choose, ours that they do]


class Round:
    """The rounds that begin with `hand` armies a side, before the blacklist if `bans`, or else the throw."""

    def __init__(self, matches: Any, hand: int, bans: bool) -> None:
        self.matches, self.hand, self.is_last = matches, hand, hand <= LAST_HAND
        self.blacklists = blacklists(hand, bans)
        pairs, side = comb(hand - 1, 2), max(hand, comb(hand - 1, 2))
        columns = np.empty((len(self.blacklists.thrown), hand + 1))
        self._work = _Work(
            np.empty((hand, hand, pairs, pairs)), columns, np.empty((side, side)), new_tableau(side)
        )
        self._orders = 1 if int(matches[0]["objective"]) == Objective.POINTS else _ORDERS
        self.ends = comb(hand, 2) ** 2 * self._orders  # the positions that can open the next round

    def improve(self, best: Floats, nodes: Nodes, cost: int, values_of: Callable[[Nodes], Floats]) -> None:
        """Replace each value in `best` that is NaN, or that the holder betters by spending `cost` points."""
        paid, work = copy_of(nodes)[0], self._work
        spend(paid, self.matches, cost)
        if self.is_last:
            table = endings(int(self.matches[0]["procedure"]), self.hand)
            _value_last_rounds(paid, self.matches, table, self.blacklists, cost, work, best)
        else:
            ends = np.empty((1, len(paid) * self.ends), Position.dtype)
            _list_ends(paid, self.matches, self._orders, ends[0])
            end_values = values_of(ends).reshape(len(paid), -1, self._orders)
            _value_rounds(paid, self.matches, end_values, self.blacklists, cost, work, best)


@kernel
def spend(positions: Any, matches: Any, points: int) -> None:
    for draft in positions:
        gain_advantage(draft, matches[0], -points)


@kernel
def _list_ends(positions: Any, matches: Any, orders: int, ends: Any) -> None:
    """For each two of our armies, each two of theirs, and each order.

    Under `points` only the hands matter, so one order stands for all, and its battles are not yet counted.
    """
    match, column = matches[0], 0
    for draft in positions:
        pairs, first = pairs_among(size(draft.hands[0])), ends[column]
        for ours in range(pairs):
            for theirs in range(pairs):
                for order in range(orders):
                    end, column = ends[column], column + 1
                    if orders > 1 or ours + theirs == 0:
                        _end_round(draft, match, ours, theirs, order, end)
                        end.expected = draft.expected if orders == 1 else end.expected
                    else:
                        copy_into(end, first)
                        end.hands[0] = draft.hands[0] & ~nth_pair(draft.hands[0], ours)
                        end.hands[1] = draft.hands[1] & ~nth_pair(draft.hands[1], theirs)


@kernel
def _end_round(draft: Position, match: Match, ours: int, theirs: int, order: int, end: Position) -> None:
    battles = local(Battles)
    copy_into(end, draft)
    our_thrown, our_chosen = _roles(draft.hands[0], ours, order >> 1)
    their_thrown, their_chosen = _roles(draft.hands[1], theirs, order & 1)
    pair_off(end, match, our_thrown, their_chosen, THROWN, battles)
    pair_off(end, match, our_chosen, their_thrown, THROWN + 1, battles)
    open_round(end, match)


@kernel
def _roles(hand: int, pair: int, thrown: int) -> tuple[int, int]:
    return 1 << nth(hand, PAIRS[pair, thrown]), 1 << nth(hand, PAIRS[pair, 1 - thrown])


@kernel
def _value_rounds(
    positions: Any, matches: Any, end_values: Any, bans: Blacklists, cost: int, work: _Work, best: Any
) -> None:
    uncounted = local(_Scores)
    for node in range(len(positions)):
        draft = positions[node]
        if end_values.shape[2] == 1:
            _read_scores(draft, matches[0], KEPT, uncounted)
        _fill_clicks(end_values[node], uncounted, draft.holder, work.clicks)
        best[node] = _best_blacklist(bans, cost, draft.holder, best[node], work)


@kernel
def _fill_clicks(end_values: Any, uncounted: _Scores, holder: int, clicks: Any) -> None:
    hand = len(clicks)
    outcomes: Any = local(_Outcomes).values
    for ours in range(hand):
        for theirs in range(hand):
            _fill_outcomes(end_values, uncounted, hand, ours, theirs, outcomes)
            for our_click in range(clicks.shape[2]):
                first, second = PAIRS[our_click, 0], PAIRS[our_click, 1]
                for their_click in range(clicks.shape[2]):
                    upper, lower = outcomes[PAIRS[their_click, 0]], outcomes[PAIRS[their_click, 1]]
                    value = value_of_2x2(upper[first], upper[second], lower[first], lower[second])
                    _store(clicks, holder, ours, theirs, our_click, their_click, value)


@kernel
def _fill_outcomes(
    end_values: Any, uncounted: _Scores, hand: int, ours: int, theirs: int, outcomes: Any
) -> None:
    """The value of each two choices after these two throws, by rank among the armies not thrown."""
    for their_rank in range(hand - 1):
        their_chosen = their_rank + (their_rank >= theirs)
        for our_rank in range(hand - 1):
            our_chosen = our_rank + (our_rank >= ours)
            leavers = _pair_of(ours, our_chosen) * pairs_among(hand) + _pair_of(theirs, their_chosen)
            order = 2 * (ours > our_chosen) + (theirs > their_chosen) if end_values.shape[1] > 1 else 0
            outcomes[their_rank, our_rank] = (
                end_values[leavers, order]
                + uncounted.means[(THROWN * hand + ours) * hand + their_chosen]
                + uncounted.means[((THROWN + 1) * hand + our_chosen) * hand + theirs]
            )


@kernel
def _pair_of(first: int, second: int) -> int:
    return pairs_among(max(first, second)) + min(first, second)


@kernel
def _value_last_rounds(
    positions: Any, matches: Any, table: Any, bans: Blacklists, cost: int, work: _Work, best: Any
) -> None:
    scores = local(_Scores)
    for node in range(len(positions)):
        draft = positions[node]
        _read_scores(draft, matches[0], PLACES, scores)
        if matches[0].objective == Objective.POINTS:
            _fill_last_points(draft, matches[0], table, scores, work.clicks)
        elif matches[0].objective == Objective.MAJORITY:
            for wins in range(LAST_HAND + 1):
                scores.majorities[wins] = majority_chance(matches[0], draft, wins)
            _fill_last_majorities(draft, matches[0], table, scores, work.clicks)
        else:
            _fill_last_totals(draft, matches[0], table, scores, work.clicks)
        best[node] = _best_blacklist(bans, cost, draft.holder, best[node], work)


_final_payoff: Any = None  # bound below to each objective's, so that the loop tests none


@kernel
def _fill_last_clicks(draft: Position, match: Match, table: Any, scores: _Scores, clicks: Any) -> None:
    ending = 0
    for ours in range(len(clicks)):
        for theirs in range(len(clicks)):
            for our_click in range(clicks.shape[2]):
                for their_click in range(clicks.shape[2]):
                    value = value_of_2x2(
                        _final_payoff(draft, match, table[ending], scores),
                        _final_payoff(draft, match, table[ending + 1], scores),
                        _final_payoff(draft, match, table[ending + 2], scores),
                        _final_payoff(draft, match, table[ending + 3], scores),
                    )
                    _store(clicks, draft.holder, ours, theirs, our_click, their_click, value)
                    ending += 4


@kernel
def _last_points(draft: Position, match: Match, battles: Any, scores: _Scores) -> float:
    return draft.expected + _total(scores.means, battles)


@kernel
def _last_total(draft: Position, match: Match, battles: Any, scores: _Scores) -> float:
    expected = draft.expected + _total(scores.means, battles)
    return payoff(match, expected, draft.variance + _total(scores.variances, battles))


@kernel
def _last_majority(draft: Position, match: Match, battles: Any, scores: _Scores) -> float:
    """Settle the four battles one by one: each blends the chances with one win more and without it."""
    chances = local(_Majorities).chances
    for wins in range(LAST_HAND + 1):
        chances[wins] = scores.majorities[wins]
    for settled in range(LAST_HAND):
        won = scores.means[battles[settled]] * (1.0 / BATTLE_POINTS)
        for wins in range(LAST_HAND - settled):
            chances[wins] += (chances[wins + 1] - chances[wins]) * won
    return chances[0]


@kernel
def _total(terms: Any, battles: Any) -> float:
    return (terms[battles[0]] + terms[battles[1]]) + (terms[battles[2]] + terms[battles[3]])


@kernel
def _read_scores(draft: Position, match: Match, places: int, scores: _Scores) -> None:
    hand, index = size(draft.hands[0]), 0
    for place in range(places):
        table = table_at(match, hand, place)
        for ours in range(hand):
            first = cell_number(match, draft.scenarios[place], nth(draft.hands[0], ours), 0)
            for theirs in range(hand):
                cell = first + nth(draft.hands[1], theirs)
                scores.means[index] = score_of(match, cell, table)
                if places == PLACES:
                    scores.variances[index] = variance_of(match, cell)
                index += 1


@kernel
def _store(
    clicks: Any, holder: int, ours: int, theirs: int, our_click: int, their_click: int, value: float
) -> None:
    if holder == 0:
        clicks[ours, theirs, our_click, their_click] = value
    else:
        clicks[theirs, ours, their_click, our_click] = -value


@kernel
def _best_blacklist(bans: Blacklists, cost: int, holder: int, so_far: float, work: _Work) -> float:
    """Side 0's value of the holder's best blacklist of this cost, or `so_far` if the holder prefers that."""
    hand, sign = len(work.clicks), 1 - 2 * holder
    best = -math.inf if math.isnan(so_far) else sign * so_far
    work.columns[:, hand] = math.nan
    for blacklist in range(bans.starts[cost], bans.starts[cost + 1]):
        for column in bans.columns[blacklist]:
            if column != NO_COLUMN:
                if math.isnan(work.columns[column, hand]):
                    _solve_column(bans.thrown[column], bans.clicks[column], work, work.columns[column])
                if work.columns[column, hand] <= best:  # this throw alone holds the holder to no more
                    break
        else:
            best = max(best, _throw_value(bans.columns[blacklist], work))
    return sign * best


@kernel
def _solve_column(thrown: int, allowed: int, work: _Work, column: Any) -> None:
    hand, pairs, matrix = len(work.clicks), work.clicks.shape[2], work.matrix
    column[hand] = -math.inf
    for row in range(hand):
        clicks, count = work.clicks[row, thrown], pairs
        if allowed != (1 << pairs) - 1:
            count = 0
            for pair in range(pairs):
                if allowed >> pair & 1:
                    for own in range(pairs):
                        matrix[own, count] = clicks[own, pair]
                    count += 1
            clicks = matrix
        column[row] = game_value(clicks, pairs, count, work.tableau)
        column[hand] = max(column[hand], column[row])


@kernel
def _throw_value(columns: Any, work: _Work) -> float:
    hand, count = len(work.clicks), 0
    for column in columns:
        if column != NO_COLUMN:
            for row in range(hand):
                work.matrix[row, count] = work.columns[column, row]
            count += 1
    return game_value(work.matrix, hand, count, work.tableau)


_fill_last_points, _fill_last_totals, _fill_last_majorities = (
    specialise(_fill_last_clicks, _final_payoff=each) for each in (_last_points, _last_total, _last_majority)
)
