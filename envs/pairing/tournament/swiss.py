"""Pairing a Swiss round: from the top down, each team meets the nearest one that leaves the rest a round.

Pairing greedily can strand two teams that have met at the bottom. The lowest tables are then paired again by
an exact matching, more and more of them, until no rematch is left or the whole field proves that one must be.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations
from random import Random
from typing import NamedTuple

import networkx as nx

from wargym.envs.pairing.tournament.standings import Tally

Table = tuple[str, str]


class Round(NamedTuple):
    tables: list[Table]  # the top table first, and at each the higher team
    bye: str | None
    rematches: list[Table]


def pair_round(tallies: Mapping[str, Tally], lots: Random) -> Round:
    """Lots order the teams that are level, which in the first round is all of them."""
    order = list(tallies)
    lots.shuffle(order)
    order.sort(key=lambda team: tallies[team].merit, reverse=True)
    rounds = []
    for bye in _due_a_bye(order, tallies) if len(order) % 2 else [None]:
        tables = _tables([team for team in order if team != bye], tallies)
        rounds.append(Round(tables, bye, _rematches(tables, tallies)))
        if not rounds[-1].rematches:
            break
    return min(rounds, key=lambda round: len(round.rematches))


def _due_a_bye(order: Sequence[str], tallies: Mapping[str, Tally]) -> Sequence[str | None]:
    """The teams that have had the fewest byes, the lowest first."""
    fewest = min(tally.byes for tally in tallies.values())
    return [team for team in reversed(order) if tallies[team].byes == fewest]


def _rematches(tables: Sequence[Table], tallies: Mapping[str, Tally]) -> list[Table]:
    return [(team, other) for team, other in tables if other in tallies[team].opponents]


def _tables(order: list[str], tallies: Mapping[str, Tally]) -> list[Table]:
    greedy = tables = _greedy(order, tallies)
    kept = len(greedy) - 1
    while kept > 0 and _rematches(tables, tallies):
        kept = max(2 * kept - len(greedy), 0)  # twice as many tables as last time
        seated = {team for table in greedy[:kept] for team in table}
        tables = greedy[:kept] + _matched([team for team in order if team not in seated], tallies)
    return tables


def _greedy(order: list[str], tallies: Mapping[str, Tally]) -> list[Table]:
    waiting, tables = list(order), []
    while waiting:
        team = waiting.pop(0)
        other = next((other for other in waiting if other not in tallies[team].opponents), waiting[0])
        waiting.remove(other)
        tables.append((team, other))
    return tables


def _matched(order: list[str], tallies: Mapping[str, Tally]) -> list[Table]:
    """The fewest rematches, then the nearest opponent for the first team, for the second, and so on."""
    size, graph = len(order), nx.Graph()
    for high, low in combinations(range(size), 2):
        meetings = tallies[order[high]].opponents.count(order[low])
        # As digits in base `size`, one place outweighs all those below it.
        graph.add_edge(
            high, low, weight=meetings * size ** (size + 1) + (low - high) * size ** (size - 1 - high)
        )
    return [(order[high], order[low]) for high, low in sorted(map(sorted, nx.min_weight_matching(graph)))]
