"""The rules' kernels, each followed by the reading of the sheet that the next menus share."""

from collections.abc import Callable
from typing import Any

from wargym.envs.core.kernel import kernel, specialise
from wargym.envs.core.memory import copy_into, local, prefetch, unset
from wargym.envs.core.menu import Command
from wargym.envs.pairing.codes import CELL_SLOTS, KEPT, PLACES, Step
from wargym.envs.pairing.menu.forecast import forecast_last_throws
from wargym.envs.pairing.menu.outlook import take_survey
from wargym.envs.pairing.rules import turns
from wargym.envs.pairing.rules.armies import nth
from wargym.envs.pairing.rules.cells import cell_of
from wargym.envs.pairing.rules.noise import adopt
from wargym.envs.pairing.rules.procedure import NO_MOVE, list_moves, places_in_play
from wargym.envs.pairing.state import Moves, Setup, State

_CELL_BYTES, _TABLES_BYTES = 65, 192  # a cell may lie across two lines of the cache

Look = Callable[[State, Setup, int, Any], None]  # (state, setup, seat, what it is to see)


@kernel
def start(state: State, setup: Setup) -> None:
    turns.start(state, setup)
    read_sheet_again(state)


@kernel
def apply(state: State, setup: Setup, command: Command) -> None:
    made = state.battles.count
    turns.apply(state, setup, command)
    if state.battles.count > made and state.draft.step != Step.OVER:
        take_survey(state)
    if state.to_move == 0:
        forecast_last_throws(state)


@kernel
def prefetch_battles(state: State) -> None:
    """The cells that a round's choices may pair, and the procedure's tables, which follow the last cell."""
    draft, match = state.draft, state.match
    if draft.step == Step.CLICK or draft.step == Step.CHOOSE:
        prefetch(match.cells[CELL_SLOTS - 1], _TABLES_BYTES)
    for place in range(places_in_play(draft) if draft.step == Step.CHOOSE and state.to_move == 1 else 0):
        side = place & 1
        kept = draft.hands[side] & ~draft.thrown[side] & ~draft.clicked[side]
        army = nth(draft.thrown[side] if place < KEPT else kept, 0)
        for rank in range(2):
            enemy = nth(draft.clicked[1 - side], rank)
            ours, theirs = (enemy, army) if side else (army, enemy)
            prefetch(cell_of(match, draft.scenarios[place], ours, theirs), _CELL_BYTES)


@kernel
def redraw(state: State, setup: Setup, seat: int) -> None:
    turns.redraw(state, setup, seat)
    if setup.noise:
        read_sheet_again(state)


@kernel
def read_sheet_again(state: State) -> None:
    if state.draft.step != Step.OVER:
        take_survey(state)
        forecast_last_throws(state)


@kernel
def believe(state: State, seat: int) -> None:
    """Under noise, make a state what it would be if the seat's estimates were true."""
    adopt(state, state.estimates[seat])
    read_sheet_again(state)


@kernel
def believe_all(states: Any, rows: Any) -> None:
    for row in rows:
        believe(states[row], states[row].to_move)


_plainly: Any = None  # both bound by `as_believed`
_noisily: Any = None


@kernel
def _look(state: State, setup: Setup, seat: int, seen: Any) -> None:
    if setup.noise:
        _noisily(state, setup, seat, seen)
    else:
        _plainly(state, setup, seat, seen)


@kernel
def _look_at_a_copy(state: State, setup: Setup, seat: int, seen: Any) -> None:
    copy = unset(State)
    copy_into(copy, state)
    believe(copy, seat)
    _plainly(copy, setup, seat, seen)


@kernel
def begin_all(states: Any, setups: Any, matches: Any, which: Any, advantages: Any) -> None:
    for row in range(len(states)):
        state = states[row]
        copy_into(state.match, matches[which[row]])
        state.match.advantage, state.decisions = advantages[row], 0
        state.outcome[:] = 0.0
        state.result[:] = 0.0
        turns.begin(state, setups[state.setup])
        read_sheet_again(state)


@kernel
def place_all(states: Any, positions: Any, side: int) -> None:
    """Put positions of one match into its states, with `side` to move."""
    moves = local(Moves).moves
    for row in range(len(positions)):
        state, draft = states[row], positions[row]
        same_armies = state.draft.hands[0] == draft.hands[0] and state.draft.hands[1] == draft.hands[1]
        surveyed = same_armies and state.draft.unplayed == draft.unplayed
        for place in range(PLACES):
            surveyed &= state.draft.scenarios[place] == draft.scenarios[place]
        copy_into(state.draft, draft)
        if not surveyed:
            take_survey(state)
        forecast_last_throws(state)
        list_moves(draft, state.match, 0, moves)
        state.to_move, state.secret = side, moves[0] if side == 1 else NO_MOVE


def as_believed(look: Look) -> Look:
    """A kernel that under noise is shown the seat's own sheet, and so cannot give the true one away."""
    return specialise(_look, _plainly=look, _noisily=specialise(_look_at_a_copy, _plainly=look))
