"""What all rounds of one size have in common, found once by playing the rules on a blank sheet.

Here an army is its rank in the hand, and a click is the rank of its pair among the armies not thrown.
"""

from functools import cache
from math import comb
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wargym.agents.pairing.fork import Fork
from wargym.agents.pairing.nodes import opening
from wargym.envs.core.kernel import kernel
from wargym.envs.pairing.codes import LAST_HAND, PLACES, Family
from wargym.envs.pairing.rules.armies import nth_pair, pairs_among, size
from wargym.envs.pairing.rules.blacklist import may_click, may_throw
from wargym.envs.pairing.rules.procedure import places_in_play
from wargym.envs.pairing.state import Match, Position

NO_BATTLE = PLACES * LAST_HAND**2
NO_COLUMN = -1


def blank_match(procedure: int, hand: int) -> Any:
    """An array of one `Match` whose rounds are those of the procedure, without draws or bans."""
    matches = Match.zeros(1).view(np.ndarray)
    matches["players"] = hand
    matches["procedure"] = Family.CROSSED if procedure == Family.INTER_REGION else procedure
    return matches


@cache
def endings(procedure: int, hand: int) -> NDArray[np.uint8]:
    """The battles that end a last round, for each two throws, then two clicks, then two choices.

    A battle is the index of (place, ours, theirs) in an array of (PLACES, hand, hand), or NO_BATTLE.
    """
    matches = blank_match(procedure, hand)
    thrown = Fork(opening(matches), matches).children()
    made = Fork(Fork(thrown, matches).children(), matches).battles()["made"][:, :hand]
    table = np.full((len(made), LAST_HAND), NO_BATTLE, np.uint8)
    table[:, :hand] = (made["place"] * hand + made["ours"]) * hand + made["theirs"]
    return table


class Blacklists(NamedTuple):
    """The blacklists worth trying, cheapest first, by what they leave to the barred side.

    A *column* of the throw game is an army to throw, with the set of clicks that it may then make.
    """

    starts: NDArray[np.int64]  # those that cost c points are starts[c] to starts[c + 1]
    columns: NDArray[np.int64]  # for each blacklist and army, its column or NO_COLUMN
    thrown: NDArray[np.int64]  # of each column
    clicks: NDArray[np.int64]

    @property
    def most_useful(self) -> int:
        return len(self.starts) - 2


@cache
def blacklists(hand: int, allowed: bool) -> Blacklists:
    costs, clicks = np.zeros(1, np.int64), np.full((1, hand), (1 << comb(hand - 1, 2)) - 1)
    if allowed:
        bans = useful_bans(hand)
        costs, clicks = np.bitwise_count(bans).astype(np.int64), clicks_after_bans(hand)[bans]
    pairs = np.stack(np.broadcast_arrays(np.arange(hand), clicks), axis=-1)
    distinct, numbers = np.unique(pairs[clicks > 0], axis=0, return_inverse=True)
    columns = np.full(clicks.shape, NO_COLUMN)
    columns[clicks > 0] = numbers.ravel()
    return Blacklists(np.searchsorted(costs, np.arange(costs[-1] + 2)), columns, *distinct.T.copy())


@cache
def clicks_after_bans(hand: int) -> NDArray[np.int64]:
    """For each set of bans by side 0, and each army of side 1, the clicks that may follow its throw.

    A set has the bit place × hand + army for each ban. It is legal if any clicks are left.
    """
    positions = np.zeros(1, Position.dtype)
    positions["hands"] = (1 << hand) - 1
    clicks = np.zeros((1 << hand * (PLACES if hand <= LAST_HAND else 2), hand), np.int64)
    _try_all_bans(positions, clicks)
    return clicks


@cache
def useful_bans(hand: int) -> NDArray[np.int64]:
    """Fewer options never help the enemy, so a set of bans is left out if one as cheap leaves only fewer."""
    legal = np.flatnonzero(clicks_after_bans(hand).any(axis=1))
    clicks = clicks_after_bans(hand)[legal]
    plans = (clicks << comb(hand - 1, 2) * np.arange(hand)).sum(axis=1)  # a bit for each throw and click
    order = np.lexsort((np.bitwise_count(plans), np.bitwise_count(legal)))
    firsts = order[np.sort(np.unique(plans[order], return_index=True)[1])]
    return legal[[first for rank, first in enumerate(firsts) if (plans[firsts[:rank]] & ~plans[first]).all()]]


@kernel
def _try_all_bans(positions: Any, clicks: Any) -> None:
    draft = positions[0]
    hand = draft.hands[1]
    for bans in range(len(clicks)):
        for place in range(places_in_play(draft)):
            draft.barred[place] = bans >> place * size(hand) & hand
        for army in range(size(hand)):
            if may_throw(draft, 1, 1 << army):
                for pair in range(pairs_among(size(hand) - 1)):
                    clicks[bans, army] |= (
                        may_click(draft, 1, 1 << army, nth_pair(hand & ~(1 << army), pair)) << pair
                    )
