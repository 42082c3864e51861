"""Sets of armies, or of scenarios, as bit masks."""

import numpy as np

from wargym.envs.core.kernel import kernel
from wargym.envs.pairing.codes import MAX_PLAYERS

ALL_ARMIES = (1 << MAX_PLAYERS) - 1


def members(armies: int) -> list[int]:
    """The armies of a set in order, for Python code."""
    return [army for army in range(MAX_PLAYERS) if int(armies) >> army & 1]


_SETS = [members(armies) for armies in range(1 << MAX_PLAYERS)]
# Unsigned, so that the compiler drops the test for a negative index wherever their entries are one.
_SIZES = np.array([len(armies) for armies in _SETS], np.uint8)
_MEMBERS = np.array([armies + [0] * (MAX_PLAYERS - len(armies)) for armies in _SETS], np.uint8)

# Ordered so that the pairs among the first k come first, whatever k is.
PAIRS = np.array([(first, second) for second in range(MAX_PLAYERS) for first in range(second)], np.int8)


@kernel
def size(armies: int) -> int:
    return int(np.int64(_SIZES[armies & ALL_ARMIES]))


@kernel
def nth(armies: int, rank: int) -> int:
    """The member that has `rank` others before it."""
    return int(np.int64(_MEMBERS[armies & ALL_ARMIES, rank]))


@kernel
def rank_in(hand: int, army: int) -> int:
    """How many of a hand come before an army, which is given as a set."""
    return size(hand & army - 1)


@kernel
def pairs_among(count: int) -> int:
    return count * (count - 1) // 2


@kernel
def nth_pair(armies: int, rank: int) -> int:
    return 1 << nth(armies, PAIRS[rank, 0]) | 1 << nth(armies, PAIRS[rank, 1])
