"""The best reply to an opponent whose way of drafting is known."""

from collections.abc import Callable
from typing import Any

import numpy as np

from wargym.agents.matrix_game import Floats
from wargym.agents.pairing.fork import Fork
from wargym.agents.pairing.induction import Induction
from wargym.agents.pairing.nodes import Nodes, Stage
from wargym.agents.pairing.progress import Progress

Policy = Callable[[Fork, int], Floats]
"""The weight that a side gives to each of its moves at each node of a fork."""

TIE = 1e-9


class BestResponse(Induction):
    """`side` does as well as it can against the other side's policy."""

    def __init__(self, matches: Any, side: int, opponent: Policy, progress: Progress | None = None) -> None:
        super().__init__(matches, progress)
        self.side, self.opponent = side, opponent

    def move_values(self, nodes: Nodes) -> Floats:
        """Side 0's value after each of `side`'s moves, at nodes of one stage. Past the last it is NaN."""
        fork, enemy = Fork(nodes, self.matches), 1 - self.side
        has_choice = fork.counts[:, enemy].max() > 1
        weights = fork.follow(enemy, self.opponent(fork, enemy) if has_choice else fork.even_weights(enemy))
        return fork.values_against(self.values(fork.children()), self.side, weights)

    def _solve(self, stage: Stage, nodes: Nodes) -> Floats:
        return self._best(self.move_values(nodes))

    def _mixes(self, stage: Stage, nodes: Nodes, side: int) -> Floats:
        values = self.move_values(nodes)
        best = np.abs(values - self._best(values)[:, None]) <= TIE
        return best / best.sum(axis=1, keepdims=True)

    def _best(self, values: Floats) -> Floats:
        return (np.fmin if self.side else np.fmax).reduce(values.T.copy())
