"""The records of a draft. Side 0 is the sheet's rows, and every stored score is side 0's."""

from typing import Annotated, Any

import numpy as np

from wargym.envs.core.records import Array, Bool, Float32, Float64, Int8, Int16, Record, UInt8, sized
from wargym.envs.core.state import GameState, Relations
from wargym.envs.pairing.codes import (
    CELL_SLOTS,
    LAST_HAND,
    MAX_BANDS,
    MAX_CELLS,
    MAX_MOVES,
    MAX_PLAYERS,
    MIN_PLAYERS,
    PLACES,
    SCENARIO_COUNT,
    TABLES,
    Family,
    Objective,
    Step,
)

NAME_BYTES = 48

Side = Annotated[Int8, range(2)]
Army = Annotated[Int8, range(MAX_PLAYERS)]
Armies = Annotated[Int16, range(1 << MAX_PLAYERS)]
Scenario = Annotated[Int8, range(SCENARIO_COUNT)]
Scenarios = Annotated[Int8, range(1 << SCENARIO_COUNT)]
StoredTable = Annotated[Int8, range(TABLES + 1)]
PlayedScore = Annotated[Int16, range(MAX_CELLS * TABLES + 1)]


class Cell(Record):
    scores: Array[Float64] = sized(TABLES)
    variance: Float64


class Match(Record):
    """All that stays the same through one draft: its rules and its sheet."""

    procedure: Annotated[Int8, Family]  # its `Family`
    objective: Annotated[Int8, Objective]
    players: Annotated[Int8, range(MIN_PLAYERS, MAX_PLAYERS + 1)]
    team_b: Side  # the side that shows first in open rounds
    advantage: Int8  # side 0's advantage points at the start; negative when side 1 holds them
    band_count: Annotated[Int8, range(MAX_BANDS + 1)]
    grid_size: Annotated[Int16, range(MAX_PLAYERS**2 + 1)]  # in cells; 0 when one grid stands for all
    reroll_worth: Float64
    win_total: Float64
    bands: Array[Float64] = sized(MAX_BANDS)  # the totals that each earn one more tournament point
    cells: Array[Cell] = sized(CELL_SLOTS)  # read them through `rules/cells.py`
    # How the procedure differs from its family; zero where it does not. The arrays go by the size of a hand.
    other_refusal: Bool  # a refused army stays out where the family's returns, or the reverse
    grids: Annotated[Int8, range(SCENARIO_COUNT + 1)]  # 0 if one for each scenario, or one for all
    tables: Array[StoredTable] = sized(MAX_PLAYERS + 1, PLACES)  # one more than each place's table
    maps: Array[Scenario] = sized(MAX_PLAYERS + 1)  # for the thrown armies; at 0, for the kept ones
    maps_left: Array[Scenarios] = sized(MAX_PLAYERS + 1)  # the set of those still to be played on


class Position(Record):
    """The public state of a draft, between two steps. Sets are bit masks."""

    expected: Float64  # side 0's points from the battles made so far and from unspent advantage points
    variance: Float64
    hands: Array[Armies] = sized(2)  # the armies not yet paired, those thrown or clicked among them
    thrown: Array[Armies] = sized(2)
    clicked: Array[Armies] = sized(2)
    barred: Array[Int8] = sized(PLACES)  # armies of the side that is not the `holder`
    scenarios: Array[Scenario] = sized(PLACES)
    unplayed: Scenarios  # the scenarios that have no battle yet
    step: Annotated[Int8, range(Step.BLACKLIST, len(Step))]  # no state rests at a draw
    holder: Side  # the side that began with advantage points
    advantage: Int8  # how many it has left
    played: Array[PlayedScore] = sized(MAX_PLAYERS)  # for side 0's armies, which score of the sheet, from 1


class Battle(Record):
    ours: Army
    theirs: Army
    place: Annotated[Int8, range(PLACES)]
    scenario: Scenario
    table: StoredTable  # as in `Match.tables`


class Battles(Record):
    count: Annotated[Int8, range(MAX_PLAYERS + 1)]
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
    secret: Armies  # side 0's move, until side 1 has made its own
    draft: Position
    battles: Battles
    survey: Survey
    match: Match  # under noise, its sheet is the truth, which neither seat knows
    estimates: Array[Float32] = sized(2, MAX_PLAYERS, MAX_PLAYERS)  # each seat's, under noise

    @staticmethod
    def relations(states: Any, setups: Any) -> Relations:
        draft, match, size, sides = states.draft, states.match, np.bitwise_count, np.arange(2)
        hands, thrown, clicked = draft.hands, draft.thrown, draft.clicked
        made, players, step = states.battles.count[:, None], match.players[:, None], draft.step[:, None]
        is_open = match.procedure[:, None] == Family.WARMACHINE
        yield "each army is in its hand or in one battle", size(hands) == players - made
        yield "a hand holds only its team's armies", hands >> players == 0
        yield "the hands hold enough armies for a round", players - made >= 3 - is_open
        yield "thrown and clicked armies come from their hand", (thrown | clicked) & ~hands == 0
        yield "a side throws one army, which it does not click", (size(thrown) <= 1) & (thrown & clicked == 0)
        throws = (step >= Step.CLICK) * (2 - is_open)
        yield "the step follows from the throws", size(thrown).sum(axis=1, keepdims=True) == throws
        clicks = 2 * (step == Step.CHOOSE) * size(thrown[:, ::-1])
        yield "the step follows from the clicks", size(clicked) == clicks
        asked = np.select(
            [step == each for each in (Step.BLACKLIST, Step.THROW, Step.CLICK, Step.CHOOSE)],
            [
                sides == draft.holder[:, None],
                ~is_open | (sides == (match.team_b[:, None] + made) % 2),
                thrown[:, ::-1] != 0,
                thrown != 0,
            ],
            False,
        )
        yield "the seat to move has a say", asked[np.arange(len(states)), states.to_move % 2]
        choice = np.where(draft.step == Step.CHOOSE, clicked[:, 1], hands[:, 0] & ~thrown[:, 0])
        hidden = (1 + (draft.step == Step.CLICK)) * (asked[:, 0] & (states.to_move == 1))
        yield (
            "the secret is a move of side 0",
            (size(states.secret) == hidden) & (states.secret & ~choice == 0),
        )


class Setup(Record):
    fresh_sheets: Bool
    fresh_advantage: Bool
    names: Array[UInt8] = sized(2, MAX_PLAYERS, NAME_BYTES)  # in UTF-8; blank on fresh sheets
    scenario_names: Array[UInt8] = sized(SCENARIO_COUNT, NAME_BYTES)
    match: Match
    noise: Float64
    scenario_count: Int8  # 0 if the procedure has neither scenarios nor maps
    procedure_name: Array[UInt8] = sized(NAME_BYTES)
    random_steps: Int8
