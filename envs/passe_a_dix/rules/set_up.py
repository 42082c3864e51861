"""Setting a game up. As options, the players choose sides, and lay the terrain and the tokens in turn."""

from wargym.envs.core.dice import d6, pick
from wargym.envs.core.events import NOBODY, emit
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import copy_into
from wargym.envs.ground.bodies import place
from wargym.envs.ground.geometry import base, gap
from wargym.envs.ground.layout import on_the_table
from wargym.envs.passe_a_dix.codes import EventKind, Phase, Refusal
from wargym.envs.passe_a_dix.rules.deployment import begin_deployment
from wargym.envs.passe_a_dix.rules.field import (
    COMPASS,
    MIDLINE,
    PEBBLE_SPACING,
    PEBBLE_STARTS,
    PEBBLES,
    PIECE_SPACING,
    PIECES,
    TABLE,
    TOKEN_SLACK,
    TOKEN_SPACING,
    TOKENS,
    half_of,
    is_on_table,
    touches_zone,
)
from wargym.envs.passe_a_dix.rules.models import is_alchemist, only, seat_of
from wargym.envs.passe_a_dix.rules.pebbles import pebble_base
from wargym.envs.passe_a_dix.rules.profile import MAX_BAND, Band
from wargym.envs.passe_a_dix.rules.terrain import LAID_RADIUS, SOLID, piece_base, token_base
from wargym.envs.passe_a_dix.state import MODELS, Setup, State

SCENERY = 2  # the side of a body that is a piece of terrain


@kernel
def start(state: State, setup: Setup) -> None:
    for number in range(PEBBLES):
        pebble = state.pebbles[number]
        pebble.x, pebble.y, pebble.bearer = PEBBLE_STARTS[number], MIDLINE, NOBODY
    for index in range(MODELS):
        state.models[index].pebble, state.bodies.side[index] = NOBODY, seat_of(index)
    for seat in range(2):
        state.team[seat], state.lists[seat] = seat, pick(state.dice, setup.list_counts[seat])
        load_band(state, seat, setup.lists[seat, state.lists[seat]])
    state.deploying = state.activation.finishing = NOBODY
    state.tokens_left[:] = has_alchemist(state) and not setup.lay_terrain
    if setup.choose_sides:
        state.phase, state.to_move = Phase.CHOOSE_SIDE, toss(state)
    else:
        begin_laying(state, setup)


@kernel
def load_band(state: State, seat: int, band: Band) -> None:
    for rank in range(band.count):
        index, profile = seat * MAX_BAND + rank, band.profiles[rank]
        model = state.models[index]
        copy_into(model.profile, profile)
        model.stones, state.bodies.radius[index] = profile.stones, profile.radius
        state.tallest = max(state.tallest, profile.stature)
        state.undeployed |= only(index)


@kernel
def has_alchemist(state: State) -> bool:
    alchemists = 0
    for index in range(MODELS):
        alchemists += is_alchemist(state.models[index])
    return alchemists > 0


@kernel
def toss(state: State) -> int:
    """Red on 1 to 3, and blue on 4 to 6."""
    return int(d6(state.dice) > 3)


@kernel
def choose_side(state: State, setup: Setup, swaps: bool) -> None:
    if swaps:
        state.setup = setup.other_side
    begin_laying(state, setup)


@kernel
def begin_laying(state: State, setup: Setup) -> None:
    if setup.lay_terrain:
        state.phase = Phase.LAY_TERRAIN
        state.to_move = state.laid.first = toss(state)
        emit(state.log, EventKind.LAYS_FIRST, NOBODY, NOBODY, state.to_move)
    else:
        begin_deployment(state, setup)


@kernel
def piece_refusal(state: State, setup: Setup, x: float, y: float) -> int:
    spot, alike = base(x, y, LAID_RADIUS), 0
    if not on_the_table(setup.ground, spot):
        return Refusal.NO_ROOM
    if touches_zone(1 - state.to_move, spot):
        return Refusal.ENEMY_ZONE
    for number in range(PEBBLES):
        if gap(spot, pebble_base(state.pebbles[number])) <= PEBBLE_SPACING:
            return Refusal.CROWDED
    for piece in range(state.laid.pieces):
        if gap(spot, piece_base(state, piece)) <= PIECE_SPACING:
            return Refusal.CROWDED
        alike += half_of(spot) * half_of(piece_base(state, piece)) > 0
    # A fourth piece wholly in one half would leave the other fewer than three.
    return Refusal.LOPSIDED if alike == PIECES // 2 else Refusal.NONE


@kernel
def lay_piece(state: State, setup: Setup, kind: int, x: float, y: float) -> None:
    laid, bodies, body = state.laid, state.bodies, MODELS + state.laid.pieces
    place(bodies, body, x, y)
    bodies.radius[body], bodies.side[body], bodies.on_table[body] = LAID_RADIUS, SCENERY, SOLID[kind]
    laid.kinds[laid.pieces] = kind
    laid.pieces += 1
    state.to_move = 1 - state.to_move
    if laid.pieces == PIECES or not has_room_for_piece(state, setup):
        laid.token = 0 if has_alchemist(state) else TOKENS
        ask_for_token(state, setup)


@kernel
def has_room_for_piece(state: State, setup: Setup) -> bool:
    """On a whole inch of the table."""
    for y in range(int(TABLE)):
        for x in range(int(TABLE)):
            if piece_refusal(state, setup, x, y) == Refusal.NONE:
                return True
    return False


@kernel
def ask_for_token(state: State, setup: Setup) -> None:
    """In turn, from the player who laid terrain second. A token that has no room at all is left out."""
    laid = state.laid
    while laid.token < TOKENS:
        state.phase, state.to_move = Phase.LAY_TOKEN, (laid.first + 1 + laid.token) % 2
        for any_half in (False, True):
            laid.any_half = any_half
            if has_room_for_token(state):
                return
        laid.token += 1
    begin_deployment(state, setup)


@kernel
def has_room_for_token(state: State) -> bool:
    for piece in range(state.laid.pieces):
        for point in range(len(COMPASS)):
            x, y = rim_of(state, piece, point)
            if token_refusal(state, x, y) == Refusal.NONE:
                return True
    return False


@kernel
def rim_of(state: State, piece: int, point: int) -> tuple[float, float]:
    (x, y, radius), (east, south) = piece_base(state, piece), COMPASS[point]
    return x + radius * east, y + radius * south


@kernel
def token_refusal(state: State, x: float, y: float) -> int:
    if not is_on_table(x, y):
        return Refusal.NO_ROOM
    spot, touched, alike = base(x, y, 0.0), 0, 0
    for piece in range(state.laid.pieces):
        touched += abs(gap(spot, piece_base(state, piece))) <= TOKEN_SLACK
    for number in range(state.laid.token):
        token = state.laid.tokens[number]
        if state.tokens_left[number]:
            touched *= gap(spot, token_base(token)) >= TOKEN_SPACING
            alike += token.seat == state.to_move and (token.y < MIDLINE) == (y < MIDLINE)
    if not touched:
        return Refusal.LOOSE_TOKEN
    return Refusal.LOPSIDED if alike == 2 and not state.laid.any_half else Refusal.NONE


@kernel
def lay_token(state: State, setup: Setup, x: float, y: float) -> None:
    token = state.laid.tokens[state.laid.token]
    token.x, token.y, token.seat = x, y, state.to_move
    state.tokens_left[state.laid.token] = True
    state.laid.token += 1
    ask_for_token(state, setup)
