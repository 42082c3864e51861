"""A solved draft as plain data, from which a reader that knows no procedure can follow any line of play.

Every position will not fit: eight players have hundreds of millions. So the book holds the tree of each
round, found by playing the rules, and the value of each way that the first round can end. What lies between
is a few thousand small matrix games. In a tree, an army is its rank in the hand that the round began with.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wargym.agents.pairing.fork import Fork
from wargym.agents.pairing.nodes import Nodes, copy_of, opening, select
from wargym.agents.pairing.rounds import spend
from wargym.agents.pairing.solver import Solver
from wargym.agents.pairing.tables import blank_match, clicks_after_bans, useful_bans
from wargym.envs.core.errors import InputError
from wargym.envs.core.language import say
from wargym.envs.pairing.codes import KEPT, PLACES, Family, Step
from wargym.envs.pairing.rules.cells import map_at, table_at

Book = dict[str, Any]

_DECIMALS = 8
_MOST_STEPWISE_PLAYERS = 5  # with open rounds, or refused armies that stay out


def make_book(solver: Solver) -> Book:
    match, start = solver.matches[0], opening(solver.matches)
    trees, hand = [], int(match["players"])
    if hand > _MOST_STEPWISE_PLAYERS and (match["procedure"] == Family.WARMACHINE or match["other_refusal"]):
        raise InputError(
            say(
                "With this procedure, a draft of more than {n} players is too large for a file.",
                n=_MOST_STEPWISE_PLAYERS,
            )
        )
    while hand:
        trees.append(_Tree(match, hand))
        hand -= len(trees[-1].outcomes[-1])
    first, points = start[0, 0], int(start[0, 0]["advantage"])
    draws = Fork(start, solver.matches).children() if first["step"] == Step.DRAW else start
    rounds = [
        tree.as_data(is_last=tree is trees[-1], draws=draws is not start, bans=points > 0) for tree in trees
    ]
    return {
        "value": float(solver.values(start)[0]),
        "expected": float(first["expected"]),
        "holder": int(first["holder"]),
        "points": points,
        "reroll": float(first["expected"] / max(points, 1)),  # what each ban costs side 0
        "win_total": float(match["win_total"]),
        "bands": match["bands"][: match["band_count"]].tolist(),
        "maps": _maps(match) if match["maps_left"].any() else [],
        "rounds": rounds,
        "draws": draws[0]["scenarios"][:, :KEPT].tolist(),
        "ends": _first_round_ends(solver, draws, trees[0], points) if len(trees) > 1 else None,
    }


def _maps(match: Any) -> list[list[int]]:
    """By a hand's size, and place."""
    return [[map_at(match, hand, place) for place in range(PLACES)] for hand in range(match["players"] + 1)]


class _Tree:
    """A level's nodes have equally many moves, so node n's child by (i, j) is (n × rows + i) × columns + j.

    An *outcome* is the list of battles made so far, each (ours, theirs, place, table, map), with -1
    for no map. The first is empty.
    """

    def __init__(self, match: Any, hand: int) -> None:
        self.match, matches = match, blank_match(int(match["procedure"]), hand)
        matches["team_b"] = (match["team_b"] + match["players"] - hand) % 2
        matches["other_refusal"] = match["other_refusal"]
        nodes, made = opening(matches), np.empty((1, 0, 3), np.int8)
        self.hand, self.levels = hand, list[dict[str, Any]]()
        self.outcomes: list[Any] = [[]]
        while not self.levels or nodes[0, 0]["step"] not in (Step.THROW, Step.OVER):
            fork = Fork(nodes, matches)
            self.levels.append(_level(fork))
            battles = fork.battles()
            fresh = battles["made"][:, : battles["count"][0]]
            earlier = made.repeat(len(battles) // len(made), axis=0)
            made = np.hstack([earlier, np.stack([fresh["ours"], fresh["theirs"], fresh["place"]], axis=-1)])
            if fresh.size:
                self.levels[-1]["outcomes"] = self._number(made)
            nodes = fork.children()

    def _number(self, made: NDArray[np.int8]) -> list[int]:
        distinct, self.leaves, numbers = np.unique(made, axis=0, return_index=True, return_inverse=True)
        known = len(self.outcomes)
        battles = [
            (self.hand - earlier, place) for earlier in range(made.shape[1]) for place in range(PLACES)
        ]
        has_maps = self.match["maps_left"].any()
        settings = [
            (table_at(self.match, *at), map_at(self.match, *at) if has_maps else -1) for at in battles
        ]
        rows = distinct[..., 2] + PLACES * np.arange(made.shape[1])
        self.outcomes += np.concatenate([distinct, np.array(settings)[rows]], axis=-1).tolist()
        return (known + numbers.ravel()).tolist()

    def as_data(self, is_last: bool, draws: bool, bans: bool) -> dict[str, Any]:
        places = draws * (PLACES if is_last else KEPT)
        data = {"levels": self.levels, "outcomes": self.outcomes, "places": places}
        if bans:
            data["clicks"] = clicks_after_bans(self.hand).ravel().tolist()
            data["useful"] = useful_bans(self.hand).tolist()
        return data


def _level(fork: Fork) -> dict[str, Any]:
    step, counts = Step.of(fork.nodes[0, 0]["step"]), fork.counts[0].tolist()
    level = {"step": step.text, "counts": counts}
    level["moves"] = [fork.moves[:, side, : counts[side]].ravel().tolist() for side in range(2)]
    if step == Step.CLICK:
        level["thrown"] = fork.nodes[0]["thrown"].tolist()
    return level


def _first_round_ends(solver: Solver, draws: Nodes, tree: _Tree, points: int) -> list[Any]:
    """For each draw and each number of bans, the value of each outcome but the empty one."""
    most = min(points, _most_bans(tree.hand)) if points else 0
    ends: list[Any] = [[] for _ in range(draws.shape[1])]
    for draw, values in enumerate(ends):
        for cost in range(most + 1):
            nodes = copy_of(select(draws, [draw]))
            spend(nodes[0], solver.matches, cost)
            nodes["step"] = Step.THROW
            for _ in tree.levels:
                nodes = Fork(nodes, solver.matches).children()
            values.append(solver.values(select(nodes, tree.leaves)).round(_DECIMALS).tolist())
    return ends


def _most_bans(hand: int) -> int:
    return int(np.bitwise_count(np.flatnonzero(clicks_after_bans(hand).any(axis=1))).max())
