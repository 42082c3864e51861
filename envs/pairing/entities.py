"""The entity view. Its rows are the seat's armies, the enemy's, the scenarios, the rounds left and the rules.

Scores are leads over 10 for the seat that looks, in fives of points. The four *places* are the battles of
its thrown army and the enemy's, and then of its kept army and the enemy's.
"""

import math

from wargym.envs.core.entities import Entities, Entity
from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.menu import Command
from wargym.envs.core.records import Array, Float32, sized
from wargym.envs.pairing.codes import (
    BEST,
    EVEN_SCORE,
    KEPT,
    MAX_PLAYERS,
    MIDDLE,
    PLACES,
    SCENARIO_COUNT,
    TABLES,
    THROWN,
    WORST,
    Family,
    Objective,
    Order,
    Step,
)
from wargym.envs.pairing.menu.actions import scaled
from wargym.envs.pairing.menu.upkeep import as_believed
from wargym.envs.pairing.rules.armies import nth, size
from wargym.envs.pairing.rules.blacklist import barred_from
from wargym.envs.pairing.rules.cells import cell_number, map_at, played_score, score_of, table_at, variance_of
from wargym.envs.pairing.rules.procedure import last_hand, places_in_play, stays_out
from wargym.envs.pairing.state import Setup, State

_FIRST_SCENARIO = 2 * MAX_PLAYERS
_RULES = _FIRST_SCENARIO + SCENARIO_COUNT
_FIRST_ROUND, _MOST_ROUNDS = _RULES + 1, 7


class Row(Entity):
    own_army: Float32  # rows 0 to 9
    enemy_army: Float32  # rows 10 to 19
    is_scenario: Float32  # rows 20 to 25: a scenario or a map
    is_rules: Float32  # row 26
    is_round: Float32  # rows 27 to 33: this round, then each later one
    unplayed: Float32  # 1 for an army that has no battle yet, or a scenario that is still to be played on
    thrown: Float32  # 1 for an army that waits for its opponent
    clicked: Float32  # 1 for an army that is offered to the enemy
    battle: Float32  # the lead in an army's battle, once made; 0 under `points`, where it changes nothing
    places: Array[Float32] = sized(PLACES)  # army: barred; scenario: in play; round: 1 own table, -1 enemy's
    number: Array[Float32] = sized(SCENARIO_COUNT)  # one-hot: a scenario; a round's map; the last map (rules)
    leads: Array[Float32] = sized(SCENARIO_COUNT, MAX_PLAYERS)  # by scenario left and opponent in hand
    best: Array[Float32] = sized(MAX_PLAYERS)  # by opponent, what picking the table adds on average
    worst: Array[Float32] = sized(MAX_PLAYERS)  # by opponent, what the enemy's table adds on average
    spread: Array[Float32] = sized(MAX_PLAYERS)  # by opponent, the battle's average standard deviation
    hand: Float32  # the armies that each side holds at the start of a round, over 10
    secret: Float32  # rules: 1 if both captains move at once
    stays_out: Float32  # rules: 1 if a refused army is the next to be thrown
    crossed: Float32  # rules: 1 if the last refused armies play the leftovers
    majority: Float32  # rules: 1 under the objective `majority`
    team_b: Float32  # rules: 1 if the seat is team B
    win_margin: Float32  # rules: the lead over an even total that wins
    noise: Float32  # rules: the deviation of each seat's errors


@kernel
def fill(state: State, setup: Setup, seat: int, rows: Array[Row]) -> None:
    for army in range(state.match.players):
        _fill_army(state, seat, seat, army, rows[army])
        _fill_army(state, seat, 1 - seat, army, rows[MAX_PLAYERS + army])
    if state.match.objective != Objective.POINTS:
        _fill_battles(state, seat, rows)
    for scenario in range(setup.scenario_count):
        _fill_scenario(state, seat, scenario, rows[_FIRST_SCENARIO + scenario])
    _fill_rules(state, setup, seat, rows[_RULES])
    hand, stride = size(state.draft.hands[0]), last_hand(state.match) // 2
    for later in range((hand - 1) // stride):
        _fill_round(state, seat, hand - later * stride, rows[_FIRST_ROUND + later])


@kernel
def _fill_battles(state: State, seat: int, rows: Array[Row]) -> None:
    draft, match = state.draft, state.match
    for ours in range(match.players):
        if draft.played[ours]:
            theirs = (draft.played[ours] - 1) // TABLES % match.players
            lead = scaled((1 - 2 * seat) * (played_score(match, draft, ours) - EVEN_SCORE))
            rows[seat * MAX_PLAYERS + ours].battle = rows[(1 - seat) * MAX_PLAYERS + theirs].battle = lead


@kernel
def _fill_army(state: State, seat: int, side: int, army: int, row: Row) -> None:
    draft, match, sign = state.draft, state.match, 1 - 2 * seat
    row.present, row.own_army, row.enemy_army = 1.0, side == seat, side != seat
    row.unplayed = draft.hands[side] >> army & 1
    row.thrown, row.clicked = draft.thrown[side] >> army & 1, draft.clicked[side] >> army & 1
    if not row.unplayed:
        return
    for place in range(PLACES):
        row.places[place ^ seat] = barred_from(draft, side, place) >> army & 1
    share = 1.0 / size(draft.unplayed)
    for rank in range(size(draft.hands[1 - side])):
        enemy = nth(draft.hands[1 - side], rank)
        ours, theirs = (army, enemy) if side == 0 else (enemy, army)
        for index in range(size(draft.unplayed)):
            scenario = nth(draft.unplayed, index)
            cell = cell_number(match, scenario, ours, theirs)
            middle = score_of(match, cell, MIDDLE)
            row.leads[scenario, enemy] = scaled(sign * (middle - EVEN_SCORE))
            row.best[enemy] += share * scaled(sign * (score_of(match, cell, BEST ^ seat) - middle))
            row.worst[enemy] += share * scaled(sign * (score_of(match, cell, WORST ^ seat) - middle))
            row.spread[enemy] += share * scaled(math.sqrt(variance_of(match, cell)))


@kernel
def _fill_scenario(state: State, seat: int, scenario: int, row: Row) -> None:
    draft = state.draft
    row.present = row.is_scenario = row.number[scenario] = 1.0
    if draft.step != Step.OVER:
        row.unplayed = draft.unplayed >> scenario & 1
        for place in range(places_in_play(draft)):
            row.places[place ^ seat] = draft.scenarios[place] == scenario


@kernel
def _fill_rules(state: State, setup: Setup, seat: int, row: Row) -> None:
    match = state.match
    row.present = row.is_rules = 1.0
    row.secret, row.crossed = match.procedure != Family.WARMACHINE, match.procedure != Family.WTC
    row.stays_out, row.majority = stays_out(match), match.objective == Objective.MAJORITY
    row.team_b, row.noise = match.team_b == seat, scaled(setup.noise)
    row.win_margin = scaled(match.win_total - match.players * EVEN_SCORE)
    row.number[map_at(match, 0, KEPT)] = match.maps_left[match.players] != 0


@kernel
def _fill_round(state: State, seat: int, hand: int, row: Row) -> None:
    match = state.match
    row.present, row.is_round, row.hand = 1.0, 1.0, hand / MAX_PLAYERS
    row.number[map_at(match, hand, THROWN)] = match.maps_left[hand] != 0
    for place in range(PLACES if hand <= last_hand(match) else KEPT):
        table = table_at(match, hand, place)
        row.places[place ^ seat] = 0.0 if table == MIDDLE else 1.0 if table == BEST ^ seat else -1.0


@kernel
def link(state: State, setup: Setup, command: Command) -> tuple[int, int]:
    if command.kind == Order.BAR:
        return MAX_PLAYERS + command.actor, _FIRST_SCENARIO + command.option
    if command.kind == Order.CHOOSE:
        return nth(state.draft.thrown[state.to_move], 0), MAX_PLAYERS + command.actor
    if command.kind == Order.PASS:
        return NOBODY, NOBODY
    return int(command.actor), int(command.target)


ENTITIES = Entities(row=Row, count=_FIRST_ROUND + _MOST_ROUNDS, fill=as_believed(fill), link=link)
