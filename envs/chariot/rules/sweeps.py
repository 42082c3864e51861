"""The sweep: when it is possible, its scythes, and the guards' exchange."""

from wargym.envs.chariot.codes import EventKind, Part, Status
from wargym.envs.chariot.rules.combat import fight
from wargym.envs.chariot.rules.damage import deal_hits, has_guard, report, wreck_if_disabled
from wargym.envs.chariot.rules.geometry import (
    HALF_WIDTH,
    Traffic,
    advance,
    clamp,
    clearance,
    in_frame,
    is_free,
    run_to_traffic,
    shadows,
    slide,
)
from wargym.envs.chariot.rules.placing import note_position
from wargym.envs.chariot.state import Chariot, Pose, Race, Track
from wargym.envs.core.dice import d3
from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import copy_into, local
from wargym.envs.core.vectors import Numbers, Records

SWEEP_REACH = 2.0
EVERYONE = 0xFF


@kernel
def passes_close(pose: Records, other: Pose, inches: Numbers) -> Numbers:
    """Whether a straight run has `other` abreast of it at some point, and maybe within a sweep's reach."""
    ahead, right = in_frame(pose, other.x, other.y)
    along, across = shadows(pose, other)
    is_beside = (abs(right) > 2 * HALF_WIDTH) & (abs(right) <= across + SWEEP_REACH)
    return is_beside & (-along < ahead) & (ahead < inches + along)


@kernel
def next_sweep(
    track: Track, traffic: Traffic, pose: Pose, inches: float, is_last: bool, passed: int
) -> tuple[float, int, float]:
    """The first chance to sweep on a straight run: how far along it is, the target, and the slide.

    The chance comes on drawing level with a chariot, or as near level as the move gets.
    """
    trial, soonest, target, sideways = local(Pose), inches, NOBODY, 0.0
    for index in range(traffic.count):
        other, seat = traffic.poses[index], int(traffic.seats[index])
        ahead, right = in_frame(pose, other.x, other.y)
        level = clamp(ahead, 0.0, inches)
        if (passed >> seat) & 1 or level > soonest or (ahead > inches and not is_last):
            continue
        if not passes_close(pose, other, inches):
            continue
        copy_into(trial, pose)
        advance(track, trial, level)
        side = 1 if right > 0 else -1
        gap, met, _ = run_to_traffic(traffic, trial, SWEEP_REACH, side)
        slide(trial, side * gap)
        if met == seat and is_free(track, traffic, trial) and clearance(track, trial, 0.0) >= 0:
            soonest, target, sideways = level, seat, side * gap
    return soonest, target, sideways


@kernel
def sweep_attacks(chariot: Chariot) -> int:
    return int(chariot.profile.attacks) if has_guard(chariot) else 0


@kernel
def answer_attacks(chariot: Chariot) -> int:
    return max(sweep_attacks(chariot) - 1, 0)


@kernel
def sweep(state: Race, track: Track, at_driver: int) -> bool:
    """Sweep the chariot alongside. Returns whether its guard may answer."""
    move = state.move
    sweeper, swept = state.chariots[move.seat], state.chariots[move.alongside]
    move.passed = EVERYONE
    sweeper.tally.sweeps += 1
    slide(sweeper.pose, move.slide)
    note_position(state, track, move.seat)
    if sweeper.status == Status.FINISHED:
        return False
    hits = d3(state.dice) + sweeper.profile.scythes
    report(state, EventKind.SWEEP, move.seat, move.alongside, hits)
    deal_hits(state, move.seat, move.alongside, Part.CHARIOT, hits, sweeper.profile.chariot_crushing)
    wreck_if_disabled(state, move.alongside)
    guard_is_hurt = False
    if swept.status == Status.RACING and has_guard(sweeper):
        guard_is_hurt = fight(state, move.seat, move.alongside, sweep_attacks(sweeper), at_driver)
    return swept.status == Status.RACING and has_guard(swept) and not guard_is_hurt
