"""Backward induction over many positions at once.

Python recurses, a chunk of positions at a time, and kernels do the work on each chunk. So memory stays
bounded, progress can be shown, and Ctrl-C is seen within a moment.
"""

from abc import ABC, abstractmethod
from math import comb
from typing import Any

import numpy as np

from wargym.agents.matrix_game import Floats
from wargym.agents.pairing.fork import Fork
from wargym.agents.pairing.nodes import Memo, Nodes, Stage, by_stage, select
from wargym.agents.pairing.progress import CHUNK, Chunker, Progress
from wargym.envs.core.kernel import kernel
from wargym.envs.pairing.codes import MAX_MOVES, Objective, Step
from wargym.envs.pairing.rules.objectives import final_payoff

# A memo that is this full starts again. Positions inside a round are quick to work out afresh.
_MOST_ROUND_STARTS = (1 << 22) - CHUNK
_MOST_OTHERS = (1 << 18) - CHUNK


class Induction(ABC):
    """Side 0's value of any position. `matches` has one `Match` for each view of the nodes."""

    def __init__(self, matches: Any, progress: Progress | None = None) -> None:
        self.matches, self.chunker = matches, Chunker(progress)
        # Expected points simply add up, so what is still to come does not depend on the total so far.
        self.additive = int(matches[0]["objective"]) == Objective.POINTS
        self._memos: dict[Stage, Memo] = {}

    @abstractmethod
    def _solve(self, stage: Stage, nodes: Nodes) -> Floats:
        """The values of a chunk of one stage, from `self.values` of later positions."""

    @abstractmethod
    def _mixes(self, stage: Stage, nodes: Nodes, side: int) -> Floats:
        """How a side plays at a chunk of one stage."""

    def values(self, nodes: Nodes) -> Floats:
        values = np.empty(nodes.shape[1])
        for stage, columns, alike in by_stage(nodes):
            values[columns] = self._stage_values(stage, alike)
        return values

    def strategy(self, nodes: Nodes, side: int) -> Floats:
        """The weight of each of a side's legal moves, (n, MAX_MOVES)."""
        weights, everything = np.zeros((nodes.shape[1], MAX_MOVES)), np.arange(nodes.shape[1])
        for stage, columns, _ in by_stage(nodes):
            for chunk in self.chunker.chunks(everything[columns], most_children(stage)):
                mixes = self._mixes(stage, select(nodes, chunk), side)
                weights[chunk, : mixes.shape[1]] = mixes
        return weights

    @property
    def nbytes(self) -> int:
        return self.matches.nbytes + sum(memo.nbytes for memo in self._memos.values())

    def forget_inner_steps(self) -> None:
        self._memos = {stage: memo for stage, memo in self._memos.items() if self._opens_round(stage)}

    def _opens_round(self, stage: Stage) -> bool:
        return stage.step <= Step.THROW and not stage.bans

    def _work(self, stage: Stage) -> int:
        """What one position of a stage counts for in a chunk."""
        return most_children(stage)

    def _stage_values(self, stage: Stage, nodes: Nodes) -> Floats:
        if stage.step == Step.OVER:
            values = np.empty(nodes.shape[1])
            _pay(nodes[0], self.matches, values)
            return values
        # It is put back only when it is whole again, so an interrupt leaves no position without a value.
        memo = self._memos.pop(stage, None)
        if memo is None or memo.count > (_MOST_ROUND_STARTS if self._opens_round(stage) else _MOST_OTHERS):
            memo = Memo(self.matches)
        known, solve = memo.count, self._average_draws if stage.step == Step.DRAW else self._solve
        numbers, fresh = memo.number(nodes)
        for columns in self.chunker.chunks(fresh, self._work(stage)):
            chunk = select(nodes, columns)
            memo.values[known : known + len(columns)] = solve(stage, chunk) - self._banked(chunk)
            known += len(columns)
        self._memos[stage] = memo
        return memo.values.take(numbers) + self._banked(nodes)

    def _average_draws(self, stage: Stage, nodes: Nodes) -> Floats:
        return self.values(Fork(nodes, self.matches).children()).reshape(nodes.shape[1], -1).mean(axis=1)

    def _banked(self, nodes: Nodes) -> Any:
        return nodes[0]["expected"] if self.additive else 0.0


def most_children(stage: Stage) -> int:
    if stage.step == Step.THROW:
        return stage.hand**2
    if stage.step == Step.CLICK:
        return max(comb(stage.hand - 1, 2), 1) ** 2
    return 4 if stage.step == Step.CHOOSE else MAX_MOVES


@kernel
def _pay(positions: Any, matches: Any, values: Any) -> None:
    for node in range(len(positions)):
        values[node] = final_payoff(matches[0], positions[node])
