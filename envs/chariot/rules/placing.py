"""Progress, the finish line, the wrong-way rule and the final places."""

import math

from wargym.envs.chariot.codes import EventKind, Status
from wargym.envs.chariot.rules.damage import report
from wargym.envs.chariot.rules.geometry import progress_of
from wargym.envs.chariot.state import TRAIL, Chariot, Race, Track
from wargym.envs.core.events import NOBODY, emit_move, listening
from wargym.envs.core.kernel import kernel
from wargym.envs.core.state import finish

WRONG_WAY = 6.0


@kernel
def in_the_race(chariot: Chariot) -> bool:
    return chariot.status == Status.RACING or chariot.status == Status.WRECKED


@kernel
def show_pose(state: Race, seat: int) -> None:
    if listening(state.log):
        pose = state.chariots[seat].pose
        emit_move(state.log, seat, pose.x, pose.y, math.atan2(pose.dy, pose.dx))


@kernel
def note_position(state: Race, track: Track, seat: int) -> None:
    """Record where a chariot has come to. One whose centre is over the finish line leaves at once."""
    chariot = state.chariots[seat]
    chariot.progress = progress_of(track, chariot.pose)
    point = chariot.trail_length % TRAIL
    chariot.trail[point, 0], chariot.trail[point, 1] = chariot.pose.x, chariot.pose.y
    chariot.trail_length += 1
    show_pose(state, seat)
    if state.finishers == 0:
        chariot.contested = chariot.progress
    if chariot.progress >= state.goal:
        state.finishers += 1
        chariot.status, chariot.place, chariot.left_on = Status.FINISHED, state.finishers, state.turn
        report(state, EventKind.FINISH, seat, NOBODY, chariot.place)


@kernel
def remove_if_wrong_way(state: Race) -> None:
    chariot = state.chariots[state.move.seat]
    if in_the_race(chariot) and chariot.progress <= state.move.began_at - WRONG_WAY:
        chariot.status, chariot.left_on = Status.REMOVED, state.turn
        report(state, EventKind.REMOVAL, state.move.seat, NOBODY, 0)


@kernel
def _merit(chariot: Chariot) -> tuple[int, float]:
    """Finishers come first, in their order; removed chariots come last; progress decides the rest."""
    if chariot.status == Status.FINISHED:
        return 2, -float(chariot.place)
    return int(chariot.status != Status.REMOVED), chariot.progress


@kernel
def standing(state: Race, seat: int) -> int:
    """A chariot's place if the race ended now. A dead heat goes to the lower seat."""
    own, place = _merit(state.chariots[seat]), 1
    for other in range(state.players):
        theirs = _merit(state.chariots[other])
        place += theirs > own or (theirs == own and other < seat)
    return place


@kernel
def end_race(state: Race) -> None:
    for seat in range(state.players):
        chariot = state.chariots[seat]
        chariot.place = standing(state, seat)
        if in_the_race(chariot):
            chariot.left_on = state.turn
        if chariot.place == 1:
            finish(state, 1 << seat)
