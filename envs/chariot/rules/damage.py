"""Hits, wounds, wrecks and repairs."""

from wargym.envs.chariot.codes import TEAM, EventKind, Part, Status
from wargym.envs.chariot.state import PARTS, Chariot, Race
from wargym.envs.core.dice import Dice, d6
from wargym.envs.core.events import NOBODY, emit, emit_at
from wargym.envs.core.kernel import kernel


@kernel
def report(state: Race, kind: int, seat: int, target: int, value: int) -> None:
    """Tell of something that happened where a chariot stands."""
    pose = state.chariots[seat].pose
    emit_at(state.log, kind, seat, target, value, pose.x, pose.y)


@kernel
def lowest_success(needed: int) -> int:
    """A natural 1 always fails."""
    return max(needed, 2)


@kernel
def successes(dice: Dice, count: int, needed: int) -> int:
    total = 0
    for _ in range(count):
        total += d6(dice) >= lowest_success(needed)
    return total


@kernel
def living_mounts(chariot: Chariot) -> int:
    living = 0
    for mount in range(TEAM, PARTS):
        living += chariot.wounds[mount] > 0
    return living


@kernel
def team_wounds(chariot: Chariot) -> int:
    wounds = chariot.wounds
    return int(wounds[Part.FIRST_MOUNT] + wounds[Part.SECOND_MOUNT] + wounds[Part.THIRD_MOUNT])


@kernel
def wounds_to_wreck(chariot: Chariot) -> int:
    """Those left on its structure or its team, whichever has fewer."""
    return min(int(chariot.wounds[Part.CHARIOT]), team_wounds(chariot))


@kernel
def most_hurt_mount(chariot: Chariot) -> int:
    """The living mount with the fewest wounds left; a dead one if none lives."""
    worst = TEAM
    for mount in range(TEAM + 1, PARTS):
        if chariot.wounds[worst] == 0 or 0 < chariot.wounds[mount] < chariot.wounds[worst]:
            worst = mount
    return worst


@kernel
def has_guard(chariot: Chariot) -> bool:
    """Whether the guard is at their post: alive, and not driving in place of a dead driver."""
    return chariot.wounds[Part.GUARD] > 0 and chariot.wounds[Part.DRIVER] > 0


@kernel
def is_roadworthy(chariot: Chariot) -> bool:
    crew = chariot.wounds[Part.DRIVER] + chariot.wounds[Part.GUARD]
    return crew > 0 and team_wounds(chariot) > 0 and chariot.wounds[Part.CHARIOT] > 0


@kernel
def deal_hits(state: Race, dealer: int, seat: int, part: int, hits: int, piercing: int) -> int:
    """Roll to wound for each hit, and return how many wounded. `dealer` may be NOBODY."""
    chariot = state.chariots[seat]
    wounds = successes(state.dice, hits, chariot.profile.defence[part] - piercing)
    for _ in range(wounds):
        hurt = most_hurt_mount(chariot) if part == TEAM else part
        if chariot.wounds[hurt] > 0:
            chariot.wounds[hurt] -= 1
            chariot.tally.wounds_taken += 1
            if dealer != NOBODY:
                state.chariots[dealer].tally.wounds_dealt += 1
            report(state, EventKind.WOUND, seat, hurt, chariot.wounds[hurt])
    return wounds


@kernel
def deal_located_hits(state: Race, dealer: int, seat: int, hits: int, piercing: int) -> None:
    """Each hit lands by D6: 1 mounts, 2 driver, 3 guard, otherwise, or if that part is dead, the chariot."""
    chariot = state.chariots[seat]
    for _ in range(hits):
        face, part = d6(state.dice), int(Part.CHARIOT)
        if face == 1 and team_wounds(chariot) > 0:
            part = TEAM
        elif face == 2 and chariot.wounds[Part.DRIVER] > 0:
            part = Part.DRIVER
        elif face == 3 and chariot.wounds[Part.GUARD] > 0:
            part = Part.GUARD
        deal_hits(state, dealer, seat, part, 1, piercing)
    wreck_if_disabled(state, seat)


@kernel
def wreck_if_disabled(state: Race, seat: int) -> None:
    chariot = state.chariots[seat]
    if chariot.status == Status.RACING and not is_roadworthy(chariot):
        chariot.status, chariot.wrecked_on, chariot.must_restart = Status.WRECKED, state.turn, True
        chariot.tally.wrecks += 1
        report(state, EventKind.WRECK, seat, NOBODY, 0)


@kernel
def may_repair(chariot: Chariot, part: int) -> bool:
    return chariot.wounds[part] < chariot.profile.wounds[part]


@kernel
def repair(state: Race, seat: int, part: int) -> None:
    state.chariots[seat].wounds[part] += 1
    emit(state.log, EventKind.REPAIR, seat, part, 1)
