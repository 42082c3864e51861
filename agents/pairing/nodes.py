"""Positions in bulk: sorting them into stages, and remembering their values.

`Nodes` has the shape (views, n). Each column is one position, with its running total kept by each of the
sheets in play. Only a reply to an opponent who has a sheet of their own needs more than one view.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wargym.envs.core.dice import mix
from wargym.envs.core.kernel import kernel
from wargym.envs.pairing.codes import MAX_PLAYERS, PLACES, Objective, Step
from wargym.envs.pairing.rules.armies import size
from wargym.envs.pairing.rules.cells import played_score
from wargym.envs.pairing.rules.procedure import open_draft
from wargym.envs.pairing.state import Match, Position

Nodes = NDArray[np.void]
Indices = NDArray[np.int64]

_RAW = np.dtype((np.void, Position.dtype.itemsize))  # NumPy copies these whole, and records field by field
_TOTALS_PER_POINT = 1e9  # totals that agree this closely are the same
_EMPTY = -1
_SPREADER = np.uint64(0x9E3779B97F4A7C15)


def opening(matches: Any) -> Nodes:
    """The position before any draw or move."""
    nodes = np.zeros((len(matches), 1), Position.dtype)
    _open(nodes, matches)
    return nodes


def select(nodes: Nodes, columns: Any) -> Nodes:
    return nodes.view(_RAW).take(columns, axis=1).view(Position.dtype)


def copy_of(nodes: Nodes) -> Nodes:
    return nodes.view(_RAW).copy().view(Position.dtype)


def join(parts: list[Nodes]) -> Nodes:
    return np.concatenate([part.view(_RAW) for part in parts], axis=1).view(Position.dtype)


class Stage(NamedTuple):
    """Positions that are solved alike. Every move leads to a stage that sorts later."""

    progress: int  # MAX_PLAYERS less the armies in a hand
    step: int
    bans: int  # during a blacklist how many there are, and afterwards whether there are any
    points: int  # during a blacklist, the advantage points left

    @property
    def hand(self) -> int:
        return MAX_PLAYERS - self.progress


def by_stage(nodes: Nodes) -> Iterator[tuple[Stage, Any, Nodes]]:
    """Each stage among the nodes, with its columns and its nodes."""
    codes = np.empty(nodes.shape[1], np.int32)
    alike = _code_stages(nodes[0], codes)
    for code in codes[:1] if alike else np.unique(codes):
        columns: Any = slice(None) if alike else np.flatnonzero(codes == code)
        yield Stage(*int(code).to_bytes(4)), columns, nodes if alike else select(nodes, columns)


class Memo:
    """A hash table that numbers the distinct positions of one stage, and holds a value for each.

    Under `points`, positions that differ only in their running totals are the same.
    """

    def __init__(self, matches: Any) -> None:
        views, totals = len(matches), int(matches[0]["objective"]) != Objective.POINTS
        self.count, self._matches = 0, matches
        self.values = np.empty(0)
        self._keys = np.empty((0, 2 + 2 * views * totals), np.int64)
        self._slots = np.empty(0, np.int32)

    def number(self, nodes: Nodes) -> tuple[NDArray[np.int32], Indices]:
        """Each node's number, and the columns of those that were given new ones, in order."""
        numbers, fresh = np.empty(nodes.shape[1], np.int32), np.empty(nodes.shape[1], np.int64)
        done, known = 0, self.count
        while done < len(numbers):
            if self.count == len(self.values):
                self._grow()
            done, self.count = _number(
                nodes, self._matches, done, self._keys, self._slots, self.count, numbers, fresh, known
            )
        return numbers, fresh[: self.count - known]

    @property
    def nbytes(self) -> int:
        return self.values.nbytes + self._keys.nbytes + self._slots.nbytes

    def _grow(self) -> None:
        room = max(256, 2 * self.count)
        keys, values = np.empty((room, self._keys.shape[1]), np.int64), np.empty(room)
        keys[: self.count], values[: self.count] = self._keys, self.values
        self._keys, self.values, self._slots = keys, values, np.full(2 * room, _EMPTY, np.int32)
        _index(self._keys, self._slots, self.count)


@kernel
def _open(nodes: Any, matches: Any) -> None:
    for view in range(len(matches)):
        open_draft(nodes[view, 0], matches[view])


@kernel
def _code_stages(positions: Any, codes: Any) -> bool:
    """A byte for each field of `Stage`. Returns whether all the codes are equal."""
    alike = True
    for index in range(len(positions)):
        draft, bans = positions[index], 0
        for place in range(PLACES):
            bans += size(draft.barred[place])
        blacklist = bans << 8 | draft.advantage if draft.step == Step.BLACKLIST else min(bans, 1) << 8
        codes[index] = (MAX_PLAYERS - size(draft.hands[0])) << 24 | draft.step << 16 | blacklist
        alike &= codes[index] == codes[0]
    return alike


@kernel
def _number(
    nodes: Any,
    matches: Any,
    start: int,
    keys: Any,
    slots: Any,
    count: int,
    numbers: Any,
    fresh: Any,
    known: int,
) -> tuple[int, int]:
    """Number the nodes from `start` until the table is full. Returns how far it got, and the new count."""
    for column in range(start, nodes.shape[1]):
        if count == len(keys):
            return column, count
        _write_key(nodes, matches, column, keys[count])
        slot = _slot_of(keys, slots, count)
        if slots[slot] == _EMPTY:
            slots[slot], fresh[count - known] = count, column
            count += 1
        numbers[column] = slots[slot]
    return nodes.shape[1], count


@kernel
def _write_key(nodes: Any, matches: Any, column: int, key: Any) -> None:
    draft, armies, rest = nodes[0, column], 0, 0
    for side in range(2):
        armies = (armies << 10 | draft.hands[side]) << 20 | draft.thrown[side] << 10 | draft.clicked[side]
    for place in range(PLACES):
        rest = rest << 9 | draft.barred[place] << 3 | draft.scenarios[place]
    key[0], key[1] = armies, (rest << 6 | draft.unplayed) << 8 | draft.advantage << 1 | draft.holder
    for view in range(len(key) // 2 - 1):
        key[2 + 2 * view] = round(nodes[view, column].expected * _TOTALS_PER_POINT)
        if matches[view].objective == Objective.MAJORITY:
            key[3 + 2 * view] = _digest_of_scores(nodes[view, column], matches[view])
        else:
            key[3 + 2 * view] = round(nodes[view, column].variance * _TOTALS_PER_POINT)


@kernel
def _digest_of_scores(draft: Position, match: Match) -> int:
    """Equal for the same scores in any order. Two other sets share one about once in 2 ** 58."""
    digest = np.int64(0)
    for army in range(match.players):
        digest += np.int64(
            mix(round(played_score(match, draft, army) * _TOTALS_PER_POINT), 0) >> np.uint64(6)
        )
    return int(digest)


@kernel
def _slot_of(keys: Any, slots: Any, number: int) -> int:
    """The slot that holds a key equal to `keys[number]`, or else the empty one where it belongs."""
    bits = np.uint64(0)
    for word in range(keys.shape[1]):
        bits = (bits ^ bits >> np.uint64(29) ^ np.uint64(keys[number, word])) * _SPREADER
    slot = int(np.int64((bits >> np.uint64(32)) * np.uint64(len(slots)) >> np.uint64(32)))
    while slots[slot] != _EMPTY and not _same_key(keys, slots[slot], number):
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@kernel
def _same_key(keys: Any, first: int, second: int) -> bool:
    for word in range(keys.shape[1]):
        if keys[first, word] != keys[second, word]:
            return False
    return True


@kernel
def _index(keys: Any, slots: Any, count: int) -> None:
    for number in range(count):
        slots[_slot_of(keys, slots, number)] = number
