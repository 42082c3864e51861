"""Accidents, restarts, and rams with their chains."""

from wargym.envs.chariot.codes import TEAM, EventKind, Part, Status
from wargym.envs.chariot.rules.damage import deal_hits, report, wreck_if_disabled
from wargym.envs.chariot.rules.geometry import (
    FAR,
    Traffic,
    advance,
    bearing,
    find_traffic,
    put_on_track,
    run_to_edge,
    run_to_traffic,
    touches_traffic,
)
from wargym.envs.chariot.rules.placing import note_position
from wargym.envs.chariot.state import MAX_CHARIOTS, Pose, Race, Track
from wargym.envs.core.dice import d3, d6
from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import unset

EDGE = -2  # what a run meets: this, a seat, or NOBODY
ACCIDENT_PIERCING = 2
CHARGE = 13  # a ram on a move this long deals one more hit
RECOIL_HITS = 2
_STRIDE = 0.25  # a chariot stops within this of the edge that it meets


@kernel
def first_obstacle(track: Track, traffic: Traffic, pose: Pose, inches: float) -> tuple[float, int, bool]:
    """How much of a straight run is free, what ends it, and whether that is a chariot's flank."""
    inches, met, on_flank = run_to_traffic(traffic, pose, inches, 0)
    free, meets_edge = run_to_edge(track, pose, inches, _STRIDE)
    return free, (EDGE if meets_edge else met), on_flank


@kernel
def collide(state: Race, track: Track, seat: int, met: int, on_flank: bool) -> None:
    """Resolve the collision that ends a move, then that of each chariot thrown forward in its turn."""
    traffic, extra_hits = unset(Traffic), int(state.move.distance >= CHARGE)
    for _ in range(MAX_CHARIOTS):
        if met == EDGE:
            accident(state, seat)
        if met < 0 or not ram(state, seat, met, on_flank, extra_hits):
            return
        seat, extra_hits, inches = met, 0, d6(state.dice)
        chariot = state.chariots[seat]
        report(state, EventKind.THROWN, seat, NOBODY, inches)
        find_traffic(state, seat, inches, traffic)
        free, met, on_flank = first_obstacle(track, traffic, chariot.pose, inches)
        advance(track, chariot.pose, free)
        note_position(state, track, seat)
        if chariot.status == Status.FINISHED:
            return


@kernel
def accident(state: Race, seat: int) -> None:
    chariot = state.chariots[seat]
    chariot.must_restart = True
    chariot.tally.accidents += 1
    state.move.crashed |= seat == state.move.seat
    report(state, EventKind.ACCIDENT, seat, NOBODY, 0)
    deal_hits(state, NOBODY, seat, Part.CHARIOT, d3(state.dice), ACCIDENT_PIERCING)
    deal_hits(state, NOBODY, seat, TEAM, d3(state.dice), ACCIDENT_PIERCING)
    wreck_if_disabled(state, seat)


@kernel
def ram(state: Race, seat: int, target: int, on_flank: bool, extra_hits: int) -> bool:
    """Resolve a ram. Returns whether the target is to be thrown forward."""
    rammer, rammed = state.chariots[seat], state.chariots[target]
    head_on = not on_flank and bearing(rammer.pose, rammed.pose)[0] < 0
    rammer.tally.rams += 1
    _impact(state, seat, target, extra_hits)
    if head_on:
        _impact(state, target, seat, 0)
        rammer.must_restart = rammed.must_restart = True
    wreck_if_disabled(state, target)
    wreck_if_disabled(state, seat)
    return not on_flank and not head_on and rammed.status == Status.RACING


@kernel
def _impact(state: Race, seat: int, target: int, extra_hits: int) -> None:
    hits, crushing = d3(state.dice) + extra_hits, state.chariots[seat].profile.chariot_crushing
    report(state, EventKind.RAM, seat, target, hits)
    if deal_hits(state, seat, target, Part.CHARIOT, hits, crushing) == 0:
        deal_hits(state, target, seat, TEAM, RECOIL_HITS, 0)


@kernel
def restart(state: Race, track: Track, seat: int) -> None:
    """Stand a chariot on the centre line, at the nearest free spot that is no further along."""
    chariot, traffic = state.chariots[seat], unset(Traffic)
    find_traffic(state, seat, FAR, traffic)
    pose = chariot.pose
    put_on_track(track, pose, pose.station - int(pose.station * track.spacing > chariot.progress), 0.0)
    while touches_traffic(traffic, pose):
        put_on_track(track, pose, pose.station - 1, 0.0)
    chariot.status, chariot.must_restart, chariot.trail_length = Status.RACING, False, 0
    report(state, EventKind.RESTART, seat, NOBODY, 0)
    note_position(state, track, seat)
