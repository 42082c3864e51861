"""The records of a draft. Side 0 is the sheet's rows, and every stored score is side 0's."""

from wargym.envs.core.records import (
    Array,
    Bool,
    Codes,
    Float32,
    Float64,
    Int8,
    Int16,
    Record,
    UInt8,
    sized,
)
from wargym.envs.core.state import GameState
from wargym.envs.pairing.sheet import BATTLE_POINTS, MAX_PLAYERS, SCENARIOS

EVEN_SCORE = BATTLE_POINTS / 2
SCENARIO_COUNT = len(SCENARIOS)
MAX_BANDS = 8
MAX_MOVES = 36  # the pairs among nine armies
NAME_BYTES = 48
LAST_HAND = 4  # a round that begins with no more armies than this pairs them all

# The places of a round's battles: THROWN + side for that side's thrown army, KEPT + side for its kept one.
THROWN, KEPT, PLACES = 0, 2, 4


class Procedure(Codes):
    INTER_REGION = "inter-region"
    WTC = "wtc"
    CROSSED = "crossed"
    WARMACHINE = "warmachine"


class Objective(Codes):
    POINTS = "points"
    WIN = "win"
    STANDING = "standing"


class Step(Codes):
    DRAW = "draw"
    BLACKLIST = "blacklist"
    THROW = "throw"
    CLICK = "click"
    CHOOSE = "choose"
    OVER = "over"


class Order(Codes):
    PASS = "End the blacklist, keeping the other advantage points as rerolls."
    BAR = "Bar the enemy army `actor` from the scenario `option`."
    THROW = "Throw the army `actor`."
    CLICK = "Click the armies `actor` and `target` against the enemy's thrown army."
    CHOOSE = "Choose the clicked enemy army `actor` to play the thrown one."


class Refusal(Codes):
    NONE = ""
    WRONG_STEP = "the draft is at another step"
    NOT_IN_HAND = "that army is not in the hand"
    NOT_CLICKED = "that army was not clicked"
    NOT_DRAWN = "that scenario is not drawn for this round"
    ALREADY_BARRED = "that army is already barred from that scenario"
    NO_WAY_OUT = "the ban would leave the enemy no legal way to finish the round"
    BARRED = "the blacklist forbids it, or would leave no legal way to finish the round"


class EventKind(Codes):
    DREW = "side `actor` drew the scenario `value` for the place `target`"
    BARRED = "side `actor` barred the enemy army `target` from the scenario `value`"
    THREW = "side `actor` threw the set of armies `value`"
    CLICKED = "side `actor` clicked the set of armies `value`"
    PAIRED = "battle number `value` was made"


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
