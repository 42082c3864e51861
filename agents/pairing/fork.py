"""One step of the draft from many positions at once, played by the environment's own rules."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from wargym.agents.matrix_game import Floats, game_value, new_colours, new_tableau, solve_game
from wargym.agents.pairing.nodes import Nodes
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import copy_into, local
from wargym.envs.pairing.codes import MAX_MOVES
from wargym.envs.pairing.rules.procedure import advance, list_moves
from wargym.envs.pairing.state import Battles, Position


class Fork:
    """The moves open at each node: `moves` is (n, side, width), and `counts` (n, side).

    The children of a node are all its pairs of moves, side 0's changing slowest.
    """

    def __init__(self, nodes: Nodes, matches: Any) -> None:
        self.nodes, self.matches = nodes, matches
        self.moves = np.zeros((nodes.shape[1], 2, MAX_MOVES), np.int16)
        self.counts = np.empty((nodes.shape[1], 2), np.int64)
        self.width = _list_all(nodes[0], matches, self.moves, self.counts)

    def moves_of(self, side: int) -> list[int]:
        """A side's moves at the first node."""
        return self.moves[0, side, : self.counts[0, side]].tolist()

    def even_weights(self, side: int) -> Floats:
        counts = self.counts[:, side, None]
        return (np.arange(counts.max()) < counts) / counts

    def follow(self, side: int, weights: Floats) -> Floats:
        """Drop the moves of a side that have no weight. Returns the weights of those left."""
        kept = np.zeros(weights.shape)
        _keep_weighted(self.moves, self.counts, side, np.ascontiguousarray(weights), kept)
        return kept

    def narrow(self, ours: int, theirs: int) -> Self:
        """Keep only this pair of moves, which must be legal."""
        self.moves[:, :, 0], self.counts[:] = (ours, theirs), 1
        return self

    def children(self, battles: NDArray[np.void] | None = None) -> Nodes:
        """The next positions. `battles`, if given, receives the battles that were made on the way to each."""
        children = np.empty((len(self.nodes), self.size), Position.dtype)
        log = np.empty(0, Battles.dtype) if battles is None else battles
        _branch(self.nodes, self.matches, self.moves, self.counts, children, log)
        return children

    def battles(self) -> NDArray[np.void]:
        battles = np.zeros(self.size, Battles.dtype)
        self.children(battles)
        return battles

    @property
    def size(self) -> int:
        return int(self.counts[:, 0] @ self.counts[:, 1])

    def equilibrium_values(self, child_values: Floats) -> Floats:
        values, matrix = np.empty(len(self.counts)), np.empty((self.width, self.width))
        _value_games(child_values, self.counts, matrix, new_tableau(self.width), values)
        return values

    def equilibria(self, child_values: Floats) -> Floats:
        """Both sides' optimal mixes, (n, side, width)."""
        mixes, matrix = np.empty((len(self.counts), 2, self.width)), np.empty((self.width, self.width))
        _solve_games(
            child_values, self.counts, matrix, new_tableau(self.width), new_colours(self.width), mixes
        )
        return mixes

    def values_against(self, child_values: Floats, side: int, enemy_weights: Floats) -> Floats:
        """The value of each of a side's moves, (n, width). Past the last move it is NaN."""
        values = np.full((len(self.counts), self.width), np.nan)
        _average(child_values, self.counts, side, enemy_weights, values)
        return values

    def chances(self, reach: Floats, ours: Floats, theirs: Floats) -> Floats:
        """The chance of each child, from that of each node and the weights of the moves."""
        listed = [np.arange(w.shape[1]) < self.counts[:, side, None] for side, w in enumerate((ours, theirs))]
        joint = reach[:, None, None] * ours[:, :, None] * theirs[:, None, :]
        return joint[listed[0][:, :, None] & listed[1][:, None, :]]


@kernel
def _list_all(positions: Any, matches: Any, moves: Any, counts: Any) -> int:
    most = 1
    for node in range(len(positions)):
        for side in range(2):
            counts[node, side] = list_moves(positions[node], matches[0], side, moves[node, side])
            most = max(most, counts[node, side])
    return most


@kernel
def _keep_weighted(moves: Any, counts: Any, side: int, weights: Any, kept: Any) -> None:
    for node in range(len(counts)):
        count = 0
        for move in range(counts[node, side]):
            if weights[node, move] > 0.0:
                moves[node, side, count], kept[node, count] = moves[node, side, move], weights[node, move]
                count += 1
        counts[node, side] = count


@kernel
def _branch(nodes: Any, matches: Any, moves: Any, counts: Any, children: Any, log: Any) -> None:
    battles = local(Battles)
    for view in range(len(nodes)):
        column = 0
        for node in range(len(counts)):
            for ours in range(counts[node, 0]):
                for theirs in range(counts[node, 1]):
                    child, battles.count = children[view, column], 0
                    copy_into(child, nodes[view, node])
                    advance(child, matches[view], moves[node, 0, ours], moves[node, 1, theirs], battles)
                    if len(log):
                        copy_into(log[column], battles)
                    column += 1


@kernel
def _lay_out(child_values: Any, start: int, rows: int, columns: int, matrix: Any) -> int:
    for row in range(rows):
        for column in range(columns):
            matrix[row, column] = child_values[start + row * columns + column]
    return start + rows * columns


@kernel
def _value_games(child_values: Any, counts: Any, matrix: Any, tableau: Any, values: Any) -> None:
    start = 0
    for node in range(len(counts)):
        start = _lay_out(child_values, start, counts[node, 0], counts[node, 1], matrix)
        values[node] = game_value(matrix, counts[node, 0], counts[node, 1], tableau)


@kernel
def _solve_games(child_values: Any, counts: Any, matrix: Any, tableau: Any, colours: Any, mixes: Any) -> None:
    start = 0
    for node in range(len(counts)):
        start = _lay_out(child_values, start, counts[node, 0], counts[node, 1], matrix)
        solve_game(matrix, counts[node, 0], counts[node, 1], tableau, mixes[node], colours)


@kernel
def _average(child_values: Any, counts: Any, side: int, enemy_weights: Any, values: Any) -> None:
    start = 0
    for node in range(len(counts)):
        columns = counts[node, 1]
        for move in range(counts[node, side]):
            total = 0.0
            for reply in range(counts[node, 1 - side]):
                child = move * columns + reply if side == 0 else reply * columns + move
                total += enemy_weights[node, reply] * child_values[start + child]
            values[node, move] = total
        start += counts[node, 0] * columns
