"""Blacklists: what may be barred, and what a barred side may still do."""

from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import copy_into, local
from wargym.envs.pairing.codes import KEPT, THROWN
from wargym.envs.pairing.rules.armies import nth, size
from wargym.envs.pairing.state import Match, Position


@kernel
def barred_from(draft: Position, side: int, place: int) -> int:
    return 0 if side == draft.holder else int(draft.barred[place])


@kernel
def unclickable(draft: Position, side: int) -> int:
    """A clicked army meets the enemy's thrown army or, if refused in the last round, its kept one."""
    return barred_from(draft, side, THROWN + 1 - side) | barred_from(draft, side, KEPT + 1 - side)


@kernel
def may_click(draft: Position, side: int, thrown: int, pair: int) -> bool:
    kept = draft.hands[side] & ~thrown & ~pair
    return pair & unclickable(draft, side) == 0 and kept & barred_from(draft, side, KEPT + side) == 0


@kernel
def may_throw(draft: Position, side: int, thrown: int) -> bool:
    """The army must not be barred, and bans must leave two others that may be clicked."""
    if thrown & barred_from(draft, side, THROWN + side):
        return False
    others = draft.hands[side] & ~thrown
    clickable = others & ~unclickable(draft, side)
    unkeepable = others & barred_from(draft, side, KEPT + side)
    return size(clickable) >= min(size(others), 2) and size(unkeepable) <= 2 and unkeepable & ~clickable == 0


@kernel
def leaves_a_way_out(draft: Position, army: int, place: int) -> bool:
    """Whether the enemy could still finish the round after this ban."""
    after, enemy = local(Position), 1 - draft.holder
    copy_into(after, draft)
    after.barred[place] |= 1 << army
    for rank in range(size(draft.hands[enemy])):
        if may_throw(after, enemy, 1 << nth(draft.hands[enemy], rank)):
            return True
    return False


@kernel
def gain_advantage(draft: Position, match: Match, points: int) -> None:
    """Give the holder advantage points, or take some: each is worth a reroll until it is spent."""
    draft.advantage += points
    draft.expected += (1 - 2 * draft.holder) * points * match.reroll_worth
