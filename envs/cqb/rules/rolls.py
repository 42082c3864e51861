"""Rolling several dice and keeping the best or the worst, and the exact odds of doing so."""

from collections import Counter
from math import comb

import numpy as np
from numpy.typing import NDArray

from wargym.envs.core.dice import Dice, d6
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.records import Array, Int8, Record, sized

SUCCESS, CRITICAL = 7, 12
KEPT = 2  # dice summed in a plain roll
MOST_KEPT = 4  # DEADLY in a Bloodbath

_MOST_NET = 8  # the odds of any larger bonus are told as this one's; the roll itself has no cap
_TOTALS = 6 * (MOST_KEPT + 1) + 2


class _Tally(Record):
    faces: Array[Int8] = sized(7)


@kernel
def roll_and_keep(dice: Dice, keep: int, net: int) -> int:
    """Roll `keep + |net|` dice and sum `keep` of them: the highest if `net` is positive, else the lowest."""
    tally = local(_Tally)
    for _ in range(keep + abs(net)):
        tally.faces[d6(dice)] += 1
    total = 0
    for rank in range(6):
        face = 6 - rank if net > 0 else 1 + rank
        kept = min(keep, int(tally.faces[face]))
        total, keep = total + kept * face, keep - kept
    return total


@kernel
def chance_of_total(total: int, keep: int, net: int, plus_a_die: bool) -> float:
    """The chance that `roll_and_keep`, perhaps with one more die added, comes to `total` or more."""
    column = min(max(net, -_MOST_NET), _MOST_NET) + _MOST_NET
    return _AT_LEAST[int(plus_a_die), keep - KEPT, column, min(max(total, 0), _TOTALS - 1)]


@kernel
def chance_of_success(net: int) -> float:
    return chance_of_total(SUCCESS, KEPT, net, False)


def _chances_of_totals(keep: int, net: int) -> NDArray[np.float64]:
    """Counts the ways by dealing out the faces, the kept end first."""
    rolled, totals = keep + abs(net), [0] * _TOTALS
    ways = Counter({(0, 0): 1})  # by the dice dealt so far, while all are kept, and their sum
    for faces_left, face in zip(range(5, -1, -1), range(6, 0, -1) if net > 0 else range(1, 7), strict=True):
        before, ways = ways, Counter()
        for (dealt, total), count in before.items():
            for more in range(rolled - dealt + 1):
                chosen = count * comb(rolled - dealt, more)
                if dealt + more < keep:
                    ways[dealt + more, total + more * face] += chosen
                else:
                    totals[total + (keep - dealt) * face] += chosen * faces_left ** (rolled - dealt - more)
    return np.array(totals) / 6**rolled


def _tabulate() -> NDArray[np.float64]:
    nets = range(-_MOST_NET, _MOST_NET + 1)
    plain = np.array([[_chances_of_totals(keep, net) for net in nets] for keep in range(KEPT, MOST_KEPT + 1)])
    plus_a_die = sum(np.roll(plain, face, axis=-1) for face in range(1, 7)) / 6
    return np.ascontiguousarray(np.stack([plain, plus_a_die])[..., ::-1].cumsum(axis=-1)[..., ::-1])


_AT_LEAST = _tabulate()
