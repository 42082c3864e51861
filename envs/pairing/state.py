"""The records of a draft. Side 0 is the sheet's rows, and every stored score is side 0's."""

from wargym.envs.core.records import Array, Bool, Float32, Float64, Int8, Int16, Record, UInt8, sized
from wargym.envs.core.state import GameState
from wargym.envs.pairing.codes import (
    KEPT,
    LAST_HAND,
    MAX_BANDS,
    MAX_MOVES,
    MAX_PLAYERS,
    PLACES,
    SCENARIO_COUNT,
)

NAME_BYTES = 48


class Cell(Record):
    scores: Array[Float64] = sized(KEPT + 1)  # when side 0 threw, when side 1 did, and otherwise
    variance: Float64


class Match(Record):
    """All that stays the same through one draft: its rules and its sheet."""

    procedure: Int8
    objective: Int8
    players: Int8
    team_b: Int8  # the side that shows first under `warmachine`
    advantage: Int8  # side 0's advantage points at the start; negative when side 1 holds them
    band_count: Int8
    grid_size: Int16  # the cells from one scenario to the next: 0 when one grid stands for all
    reroll_worth: Float64
    win_total: Float64
    bands: Array[Float64] = sized(MAX_BANDS)  # the totals that each earn one more tournament point
    cells: Array[Cell] = sized(SCENARIO_COUNT**3)


class Position(Record):
    """The public state of a draft, between two steps. Sets are bit masks."""

    expected: Float64  # side 0's points from the battles made so far and from unspent advantage points
    variance: Float64
    hands: Array[Int16] = sized(2)  # the armies not yet paired, those thrown or clicked among them
    thrown: Array[Int16] = sized(2)
    clicked: Array[Int16] = sized(2)
    barred: Array[Int8] = sized(PLACES)  # armies of the side that is not the `holder`
    scenarios: Array[Int8] = sized(PLACES)
    unplayed: Int8  # the scenarios that have no battle yet
    step: Int8
    holder: Int8  # the side that began with advantage points
    advantage: Int8  # how many it has left


class Battle(Record):
    ours: Int8
    theirs: Int8
    place: Int8
    scenario: Int8


class Battles(Record):
    count: Int8
    made: Array[Battle] = sized(MAX_PLAYERS)


class Moves(Record):
    moves: Array[Int16] = sized(MAX_MOVES)


class Survey(Record):
    """The sheet as it stands in this round, with each army as its rank in its hand."""

    lead: Float32  # side 0's average over an even score, among the armies and scenarios left
    strength: Array[Float32] = sized(2, MAX_PLAYERS)  # each army's average lead, for its own side
    safety: Array[Float32] = sized(2, MAX_PLAYERS)  # each army's lowest edge, for its own side
    last_throws: Array[Float32] = sized(LAST_HAND, LAST_HAND)  # side 0's forecast edge for each two of them
    kept: Array[Float32] = sized(2, LAST_HAND, LAST_HAND)  # a side's edge by its kept army and the enemy
    thrown: Array[Float32] = sized(2, MAX_PLAYERS, MAX_PLAYERS)  # the same for its thrown army
    grid: Array[Float32] = sized(MAX_PLAYERS, MAX_PLAYERS)  # side 0's lead, averaged over the scenarios


class State(GameState):
    secret: Int16  # side 0's move, until side 1 has made its own
    draft: Position
    battles: Battles
    survey: Survey
    match: Match


class Setup(Record):
    fresh_sheets: Bool
    fresh_advantage: Bool
    names: Array[UInt8] = sized(2, MAX_PLAYERS, NAME_BYTES)  # in UTF-8; blank on fresh sheets
    scenario_names: Array[UInt8] = sized(SCENARIO_COUNT, NAME_BYTES)
    match: Match
