"""Rolling several dice and keeping the best or the worst, and the exact odds of doing so."""

from collections import Counter
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wargym.envs.core.dice import Dice, d6
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.records import Array, Int8, Record, sized

SUCCESS, CRITICAL = 7, 12
KEPT = 2  # dice summed in a plain roll
MOST_KEPT = 5  # a Martyrdom Device's bearer in a Bloodbath

_MOST_NET = 8  # the odds of any larger bonus are told as this one's; the roll itself has no cap
_TOTALS = 6 * (MOST_KEPT + 1) + 2


class _Tally(Record):
    faces: Array[Int8] = sized(7)


@kernel
def roll_and_keep(dice: Dice, keep: int, net: int) -> int:
    """Roll `keep + |net|` dice and sum `keep` of them: the highest if `net` is positive, else the lowest."""
    return _roll(local(_Tally), dice, keep, net)


@kernel
def roll_unless_one(dice: Dice, net: int) -> int:
    """A success roll that comes to 0 if any die shows a 1."""
    tally = local(_Tally)
    total = _roll(tally, dice, KEPT, net)
    return 0 if tally.faces[1] > 0 else total


@kernel
def _roll(tally: _Tally, dice: Dice, keep: int, net: int) -> int:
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
    return _AT_LEAST[int(plus_a_die), keep - 1, column, min(max(total, 0), _TOTALS - 1)]


@kernel
def chance_unless_one(total: int, net: int) -> float:
    """The chance that `roll_unless_one` comes to `total` or more."""
    return _WITHOUT_ONES[min(max(net, -_MOST_NET), _MOST_NET) + _MOST_NET, total]


@kernel
def chance_of_success(net: int) -> float:
    return chance_of_total(SUCCESS, KEPT, net, False)


def _chances_of_totals(keep: int, net: int, lowest: int = 1) -> NDArray[np.float64]:
    """Counts the ways by dealing out the faces from `lowest` up, the kept end first."""
    rolled, totals = keep + abs(net), [0] * _TOTALS
    ways = Counter({(0, 0): 1})  # by the dice dealt so far, while all are kept, and their sum
    faces = sorted(range(lowest, 7), reverse=net > 0)
    for faces_left, face in zip(reversed(range(len(faces))), faces, strict=True):
        before, ways = ways, Counter()
        for (dealt, total), count in before.items():
            for more in range(rolled - dealt + 1):
                chosen = count * comb(rolled - dealt, more)
                if dealt + more < keep:
                    ways[dealt + more, total + more * face] += chosen
                else:
                    totals[total + (keep - dealt) * face] += chosen * faces_left ** (rolled - dealt - more)
    return np.array(totals) / 6**rolled


def _at_least(chances: Any) -> NDArray[np.float64]:
    return np.ascontiguousarray(np.array(chances)[..., ::-1].cumsum(axis=-1)[..., ::-1])


_NETS = range(-_MOST_NET, _MOST_NET + 1)
_PLAIN = [[_chances_of_totals(keep, net) for net in _NETS] for keep in range(1, MOST_KEPT + 1)]
_AT_LEAST = _at_least([_PLAIN, sum(np.roll(_PLAIN, face, axis=-1) for face in range(1, 7)) / 6])
_WITHOUT_ONES = _at_least([_chances_of_totals(KEPT, net, lowest=2) for net in _NETS])
