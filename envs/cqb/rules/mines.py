"""Mined terrain."""

from wargym.envs.core.events import NOBODY, emit
from wargym.envs.core.kernel import kernel
from wargym.envs.cqb.codes import EventKind, Order
from wargym.envs.cqb.rules.clauses import Effect
from wargym.envs.cqb.rules.injury import interrupt
from wargym.envs.cqb.rules.measure import TOUCHING, nearest_terrain
from wargym.envs.cqb.rules.modifiers import standing
from wargym.envs.cqb.rules.profile import Keyword
from wargym.envs.cqb.rules.rolls import KEPT, SUCCESS, roll_and_keep
from wargym.envs.cqb.rules.tasks import push_injury, stack_has_room
from wargym.envs.cqb.state import Crawl, Setup
from wargym.envs.ground.bodies import base_of
from wargym.envs.ground.layout import gap_to_edge

LARGEST_MINED = 8.0  # inches to a side


@kernel
def piece_to_mine(state: Crawl, setup: Setup, model: int) -> int:
    """The small piece of terrain that a model touches, if it has no mine yet; or NOBODY."""
    piece = nearest_terrain(setup, base_of(state.bodies, model), TOUCHING, LARGEST_MINED)[0]
    return piece if piece != NOBODY and state.mines[piece] == 0 else NOBODY


@kernel
def set_mine(state: Crawl, setup: Setup, model: int) -> None:
    piece = piece_to_mine(state, setup, model)
    if piece != NOBODY:
        state.mines[piece] = model + 1


@kernel
def mine_touched(state: Crawl, setup: Setup, model: int) -> int:
    """A piece that another model has mined, or NOBODY."""
    for number in range(setup.ground.piece_count):
        if state.mines[number] not in (0, model + 1):
            piece = setup.ground.pieces[number]
            for edge in range(piece.first_edge, piece.first_edge + piece.edge_count):
                if gap_to_edge(setup.ground.edges[edge], base_of(state.bodies, model)) <= TOUCHING:
                    return number
    return NOBODY


@kernel
def trip_mine(state: Crawl, setup: Setup, model: int) -> None:
    """At the end of a move."""
    piece = mine_touched(state, setup, model) if state.bodies.on_table[model] else NOBODY
    if piece == NOBODY or not stack_has_room(state):
        return
    setter, defuses = state.mines[piece] - 1, standing(state, setup, Effect.DEFUSE, model, NOBODY) > 0
    immune = standing(state, setup, Effect.IGNORE_MINES, model, NOBODY) > 0
    if state.bodies.side[setter] == state.bodies.side[model] if defuses else immune:
        return
    state.mines[piece] = 0
    if defuses:
        total = roll_and_keep(state.dice, KEPT, 0)
        emit(state.log, EventKind.ROLL, model, Order.USE, total)
        if total >= SUCCESS:
            return
        interrupt(state, setup, model)
    emit(state.log, EventKind.MINE, setter, model, 0)
    if not immune:
        push_injury(state, setter, model, 1 << Keyword.SHRAPNEL)
