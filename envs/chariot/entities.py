"""The entity view: the chariots, the viewer's first, and then the track from just behind it."""

from wargym.envs.chariot.codes import Phase, Status
from wargym.envs.chariot.menu.features import LEAD_SCALE, MOVE_SCALE
from wargym.envs.chariot.observation import Condition, see_condition
from wargym.envs.chariot.rules.builds import fill_profile
from wargym.envs.chariot.rules.geometry import (
    bearing,
    clamp,
    in_frame,
    lane_of,
    put_on_track,
    station_at,
    stations_in,
)
from wargym.envs.chariot.state import MAX_CHARIOTS, PARTS, Chariot, Pose, Profile, Race, Setup
from wargym.envs.core.entities import Entities, Entity
from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.menu import Command
from wargym.envs.core.records import Array, Float32, sized

STRETCHES, STRETCH = 16, 3.0  # rows of track, and the inches between them
_FOOT = 12.0


class RaceEntity(Entity):
    is_viewer: Float32  # 1 for the viewer's chariot
    is_rival: Float32  # 1 for another chariot that has neither finished nor been removed
    is_track: Float32  # 1 for a point of the centre line: one every 3", from 3" behind the viewer
    ahead: Float32  # of the viewer's base, in 12", within ±10
    right: Float32  # and to the right of it
    heading: Array[Float32] = sized(2)  # the cosine and sine of its angle to the viewer's
    lead: Float32  # how far it is ahead along the track, in 24", within ±10
    lane: Float32  # to the right of the centre line, in half widths
    width: Float32  # of the track there, in 10"
    bend: Float32  # the track's turn to the right there, in radians over 3"
    is_past_finish: Float32  # 1 if it lies beyond the end of the race
    condition: Condition  # of a chariot, once builds are shown
    wounds: Array[Float32] = sized(PARTS)  # left on the chariot, driver, guard and each mount, ÷ 5
    defence: Array[Float32] = sized(PARTS)  # of the same parts, − 4; the viewer's own even while it builds
    figures: Array[Float32] = sized(5)  # likewise Speed, Initiative, Attacks, Melee and Shoot, ÷ 5
    arms: Array[Float32] = sized(4)  # likewise Piercing ÷ 3, scythes, the chariot's and the guard's Crushing
    is_jammed: Float32  # 1 if its cannon cannot fire this turn
    order: Float32  # its place in this turn's order ÷ the chariots in it; 0 until initiative is rolled


@kernel
def _row_of(state: Race, viewer: int, seat: int) -> int:
    return (seat - viewer) % int(state.players)


@kernel
def fill(state: Race, setup: Setup, seat: int, rows: Array[RaceEntity]) -> None:
    track, own, point = setup.track, state.chariots[seat], local(Pose)
    for other in range(state.players):
        chariot, row = state.chariots[other], rows[_row_of(state, seat, other)]
        if other == seat or chariot.status == Status.RACING or chariot.status == Status.WRECKED:
            row.is_viewer, row.is_rival = other == seat, other != seat
            _place(state, setup, own, chariot.pose, chariot.progress, row)
            if state.phase != Phase.BUILD:
                _see_state(state, other, row)
            if state.phase != Phase.BUILD or other == seat:
                _see_build(chariot.build, row)
    for index in range(STRETCHES):
        row, number = rows[MAX_CHARIOTS + index], own.pose.station + stations_in(track, (index - 1) * STRETCH)
        put_on_track(track, point, number, 0.0)
        _place(state, setup, own, point, number * track.spacing, row)
        row.is_track = 1


@kernel
def _place(state: Race, setup: Setup, own: Chariot, pose: Pose, progress: float, row: RaceEntity) -> None:
    station = station_at(setup.track, pose.station)
    ahead, right = in_frame(own.pose, pose.x, pose.y)
    row.present, row.is_past_finish = 1, progress >= state.goal
    row.ahead, row.right = clamp(ahead / _FOOT, -10.0, 10.0), clamp(right / _FOOT, -10.0, 10.0)
    row.heading[0], row.heading[1] = bearing(own.pose, pose)
    row.lead = clamp((progress - own.progress) / LEAD_SCALE, -10.0, 10.0)
    row.lane = lane_of(station, pose.x, pose.y) / station.half_width
    row.width, row.bend = 2 * station.half_width / MOVE_SCALE, station.curvature * STRETCH


@kernel
def _see_state(state: Race, seat: int, row: RaceEntity) -> None:
    chariot = state.chariots[seat]
    see_condition(chariot, row.condition)
    for part in range(PARTS):
        row.wounds[part] = chariot.wounds[part] / 5
    row.is_jammed = state.turn <= chariot.silent_until
    for rank in range(0 if state.phase == Phase.INITIATIVE else state.in_order):
        if state.order[rank] == seat:
            row.order = (rank + 1) / state.in_order


@kernel
def _see_build(build: int, row: RaceEntity) -> None:
    profile = local(Profile)
    fill_profile(profile, build)
    for part in range(PARTS):
        row.defence[part] = profile.defence[part] - 4
    for index, figure in enumerate(
        (profile.speed, profile.initiative, profile.attacks, profile.melee, profile.shoot)
    ):
        row.figures[index] = figure / 5
    row.arms[0], row.arms[1] = profile.piercing / 3, profile.scythes
    row.arms[2], row.arms[3] = profile.chariot_crushing, profile.guard_crushing


@kernel
def link(state: Race, setup: Setup, command: Command) -> tuple[int, int]:
    return 0, NOBODY if command.target == NOBODY else _row_of(state, state.to_move, command.target)


ENTITIES = Entities(row=RaceEntity, count=MAX_CHARIOTS + STRETCHES, fill=fill, link=link)
