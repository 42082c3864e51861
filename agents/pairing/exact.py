"""The agent that solves each sheet that it meets."""

from itertools import pairwise
from typing import Any

import numpy as np
from cachetools import LRUCache
from numpy.typing import ArrayLike, NDArray

from wargym.agents.matrix_game import Floats
from wargym.agents.pairing.solver import Solver
from wargym.envs.core.agent import draw_actions
from wargym.envs.core.batch import Batch
from wargym.envs.core.errors import InputError
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import copy_into
from wargym.envs.pairing.game import GAME
from wargym.envs.pairing.referee import believed_states
from wargym.envs.pairing.state import Match, Position

_MEMORY = 256 << 20  # bytes of solved positions to keep between decisions


class ExactAgent:
    """Plays an equilibrium, so no opponent can expect more than the draft's value against it.

    Under noise it solves the sheet that it believes, as if that were true and the enemy's too.
    """

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed
        self._solvers: LRUCache[bytes, Solver] = LRUCache(_MEMORY, lambda solver: min(solver.nbytes, _MEMORY))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.seed,)

    def act(self, batch: Batch, where: ArrayLike | None = None) -> NDArray[np.int64]:
        return draw_actions(self.probabilities(batch, where), self.seed, batch, np.arange(len(batch)))

    def probabilities(self, batch: Batch, where: ArrayLike | None = None) -> Floats:
        if batch.game is not GAME:
            raise InputError(f"the exact agent plays pairing, not {batch.game.name}")
        states, rows = np.asarray(believed_states(batch, where)), np.flatnonzero(batch.playing(where))
        nodes, changes = np.empty((1, len(rows)), Position.dtype), np.empty(len(rows), np.bool_)
        _gather(states, states["match"][:, None].view(np.int64), rows, nodes[0], changes)
        weights, starts = np.zeros(batch.action_mask.shape), np.flatnonzero(changes)
        for start, end in pairwise([*starts, len(rows)]):
            first = states[rows[start]]
            weights[rows[start:end]] = self._strategy(
                first["match"].tobytes(), nodes[:, start:end], int(first["to_move"]), alone=len(starts) == 1
            )
        return weights

    def _strategy(self, match: bytes, nodes: Any, side: int, alone: bool) -> Floats:
        solver = self._solvers.pop(match, None) or Solver(np.frombuffer(bytearray(match), Match.dtype))
        weights = solver.strategy(nodes, side)
        if not alone:
            solver.forget_inner_steps()
        self._solvers[match] = solver
        return weights


@kernel
def _gather(states: Any, match_words: Any, rows: Any, positions: Any, changes: Any) -> None:
    """Copy out the positions, and mark each whose match or mover is not that of the one before."""
    for index in range(len(rows)):
        row, before = rows[index], rows[max(index - 1, 0)]
        copy_into(positions[index], states[row].draft)
        differences = int(index == 0 or states[row].to_move != states[before].to_move)
        for word in range(match_words.shape[1]):
            differences |= match_words[row, word] ^ match_words[before, word]
        changes[index] = differences != 0
