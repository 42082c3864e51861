"""What a seat sees of the race."""

from wargym.envs.chariot.codes import Part, Phase, Status
from wargym.envs.chariot.menu.features import LEAD_SCALE, MOVE_SCALE
from wargym.envs.chariot.menu.forecast import outlook_at, relative_lane
from wargym.envs.chariot.rules.builds import BOW, POINTS, SPEED, points_left
from wargym.envs.chariot.rules.damage import has_guard, living_mounts, team_wounds
from wargym.envs.chariot.rules.geometry import (
    bearing,
    clamp,
    in_frame,
    station_at,
    stations_in,
)
from wargym.envs.chariot.rules.placing import in_the_race
from wargym.envs.chariot.state import MAX_CHARIOTS, Chariot, Race, Setup
from wargym.envs.core.kernel import kernel
from wargym.envs.core.records import Array, Float32, Record, sized

_BENDS, _BEND_STEP = 6, 5.0
_PER_FOOT, _PER_LEAD = 1 / 12, 1 / LEAD_SCALE
_LAP_SCALE = 200.0  # inches


class Condition(Record):
    chariot: Float32  # its wounds left ÷ 5
    armour: Float32  # its Defence − 4
    team: Float32  # the mounts' wounds left ÷ 4
    crew: Float32  # the driver's and the guard's wounds left ÷ 7
    reach: Float32  # of the guard's weapon ÷ 18"; 0 if the guard is dead or driving
    speed: Float32  # (Speed − 8 + living mounts − 2) ÷ 2
    wrecked: Float32  # 1 beside the track, 0.5 if it must restart
    waiting: Float32  # 1 if it has yet to move this turn


class Rival(Record):
    present: Float32  # 1 if it is still in the race
    lead: Float32  # how far it is ahead in the race, in 24", within ±3
    ahead: Float32  # where it stands, ahead of the viewer's base, in 12", within ±2
    right: Float32  # and to the right of it
    condition: Condition  # once builds are shown


class View(Record):
    phase: Array[Float32] = sized(len(Phase))  # one-hot
    time: Float32  # the turn ÷ the turn limit
    to_go: Float32  # to the finish, in 200"
    closing: Float32  # rises from 0 to 1 over the last 48"
    place: Float32  # the share of the rivals that are ahead or have finished
    is_won: Float32  # 1 once somebody has finished
    gap: Float32  # the lead over the best rival, in 24", within ±3
    points: Float32  # build points left ÷ 3, while builds are chosen
    distance: Float32  # of the move in hand, in 10"
    lane: Float32  # from −1 at the left edge to 1 at the right
    heading: Array[Float32] = sized(2)  # the cosine and sine of the angle to the track
    width: Float32  # of the track, in 10"
    outlook: Float32  # what the next moves should gain or lose from here, in 10"
    bends: Array[Float32] = sized(_BENDS)  # the sine of the track's turn to the right in each 5" ahead
    condition: Condition  # the viewer's own, once builds are shown
    rivals: Array[Rival] = sized(MAX_CHARIOTS - 1)  # those still in the race, the leader first


@kernel
def observe(state: Race, setup: Setup, seat: int, view: View) -> None:
    chariot = state.chariots[seat]
    view.phase[state.phase] = 1
    view.time, view.is_won = state.turn / setup.turn_limit, state.finishers > 0
    to_go = state.goal - chariot.progress
    view.to_go, view.closing = min(to_go / _LAP_SCALE, 10.0), clamp(1 - to_go / 48, 0.0, 1.0)
    _see_track(setup, chariot, view)
    if state.phase == Phase.BUILD:
        view.points = points_left(chariot.build, setup.build_points) / POINTS
    else:
        see_condition(chariot, view.condition)
    if Phase.ROUTE <= state.phase <= Phase.ANSWER:
        view.distance = state.move.distance / MOVE_SCALE
    _see_rivals(state, seat, view)


@kernel
def _see_track(setup: Setup, chariot: Chariot, view: View) -> None:
    track, pose = setup.track, chariot.pose
    station, step = station_at(track, pose.station), stations_in(track, _BEND_STEP)
    view.lane = relative_lane(track, pose)
    view.heading[0], view.heading[1] = bearing(station, pose)
    view.width, view.outlook = 2 * station.half_width / MOVE_SCALE, outlook_at(setup, pose) / MOVE_SCALE
    for index in range(_BENDS):
        further = station_at(track, pose.station + (index + 1) * step)
        view.bends[index], station = further.dy * station.dx - further.dx * station.dy, further


@kernel
def see_condition(chariot: Chariot, seen: Condition) -> None:
    seen.chariot, seen.team = chariot.wounds[Part.CHARIOT] * (1 / 5), team_wounds(chariot) * (1 / 4)
    seen.armour = chariot.profile.defence[Part.CHARIOT] - 4
    seen.crew = (chariot.wounds[Part.DRIVER] + chariot.wounds[Part.GUARD]) * (1 / 7)
    seen.reach = has_guard(chariot) * chariot.profile.reach * (1 / BOW)
    seen.speed = (chariot.profile.speed - SPEED + living_mounts(chariot) - 2) / 2
    seen.wrecked = (int(chariot.status == Status.WRECKED) + int(chariot.must_restart)) / 2
    seen.waiting = not chariot.has_moved


@kernel
def _see_rivals(state: Race, seat: int, view: View) -> None:
    chariot, rivals, leaders = state.chariots[seat], 0, 0
    for other in range(state.players):
        rival = state.chariots[other]
        rivals |= int(other != seat and in_the_race(rival)) << other
        leaders += other != seat and rival.status != Status.REMOVED and rival.progress > chariot.progress
    view.place = leaders / max(state.players - 1, 1)
    for other in range(state.players):
        if (rivals >> other) & 1:
            rival, seen = state.chariots[other], view.rivals[_rank_among(state, other, rivals)]
            ahead, right = in_frame(chariot.pose, rival.pose.x, rival.pose.y)
            seen.present, seen.lead = 1, clamp((rival.progress - chariot.progress) * _PER_LEAD, -3.0, 3.0)
            seen.ahead, seen.right = clamp(ahead * _PER_FOOT, -2.0, 2.0), clamp(right * _PER_FOOT, -2.0, 2.0)
            if state.phase != Phase.BUILD:
                see_condition(rival, seen.condition)
    view.gap = -view.rivals[0].lead


@kernel
def _rank_among(state: Race, seat: int, seats: int) -> int:
    own, rank = state.chariots[seat].progress, 0
    for other in range(state.players):
        theirs = state.chariots[other].progress
        rank += (seats >> other) & ((theirs > own) | ((theirs == own) & (other < seat)))
    return rank
