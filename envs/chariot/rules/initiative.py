"""The order of a turn, and the grid that the first one sets."""

from wargym.envs.chariot.codes import EventKind
from wargym.envs.chariot.rules.geometry import HALF_LENGTH, advance, put_on_track, station_at, stations_in
from wargym.envs.chariot.rules.placing import in_the_race, note_position
from wargym.envs.chariot.state import MAX_CHARIOTS, Race, Track
from wargym.envs.core.dice import d6
from wargym.envs.core.events import emit
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.records import Array, Int64, Record, sized

ROW_DEPTH = 2 * HALF_LENGTH + 2.0  # 2" clear between rows


class _Scores(Record):
    rolled: Array[Int64] = sized(MAX_CHARIOTS)
    rank: Array[Int64] = sized(MAX_CHARIOTS)  # how many have beaten each seat; tied seats share one


@kernel
def roll_initiative(state: Race) -> None:
    """Score 2D6 ± Initiative in seat order. Ties then roll off on 2D6, the highest tie first."""
    scores, racers = local(_Scores), 0
    for seat in range(state.players):
        chariot = state.chariots[seat]
        if in_the_race(chariot):
            scores.rolled[seat] = d6(state.dice) + d6(state.dice) + chariot.sign * chariot.profile.initiative
            emit(state.log, EventKind.INITIATIVE, seat, chariot.sign, scores.rolled[seat])
            racers |= 1 << seat
        chariot.sign = 0
    state.in_order, state.called = _rank(state, scores, racers), 0
    for rank in range(state.in_order):
        while True:
            tied = 0
            for seat in range(state.players):
                if (racers >> seat) & 1 and scores.rank[seat] == rank:
                    tied, state.order[rank] = tied | 1 << seat, seat
            if tied == 1 << int(state.order[rank]):
                break
            _roll_off(state, scores, tied)


@kernel
def _roll_off(state: Race, scores: _Scores, tied: int) -> None:
    for seat in range(state.players):
        if (tied >> seat) & 1:
            scores.rolled[seat] = d6(state.dice) + d6(state.dice)
    _rank(state, scores, tied)


@kernel
def _rank(state: Race, scores: _Scores, seats: int) -> int:
    """Move each of a set of seats down by those of the set that rolled higher. Returns the set's size."""
    count = 0
    for seat in range(state.players):
        if (seats >> seat) & 1:
            count += 1
            for other in range(state.players):
                scores.rank[seat] += (seats >> other) & 1 == 1 and scores.rolled[other] > scores.rolled[seat]
    return count


@kernel
def form_grid(state: Race, track: Track) -> None:
    """Fill the rows from the front, and each row from the inside of the first bend."""
    for rank in range(state.in_order):
        row, column = rank // track.abreast, rank % track.abreast
        behind = HALF_LENGTH + row * ROW_DEPTH
        number = -stations_in(track, behind)
        lane = station_at(track, number).half_width * (1 - (2 * column + 1) / track.abreast)
        pose = state.chariots[state.order[rank]].pose
        put_on_track(track, pose, number, lane * track.pole_side)
        advance(track, pose, -behind - number * track.spacing)
        state.chariots[state.order[rank]].trail_length = 0
        note_position(state, track, state.order[rank])
