"""The entity view: a row for each model, pebble, token and piece of terrain, and one for the game."""

from wargym.envs.core.entities import Entities
from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.menu import Command
from wargym.envs.core.records import Array, Float32, sized
from wargym.envs.ground.bodies import base_of
from wargym.envs.ground.entities import SCALE, TALL, GroundEntity, fill_disc, fill_terrain
from wargym.envs.ground.geometry import base
from wargym.envs.passe_a_dix.codes import Order, Phase
from wargym.envs.passe_a_dix.menu.features import AP, ATTRIBUTE, DAMAGE, LIFE, POINTS
from wargym.envs.passe_a_dix.observation import STONES, actor_of
from wargym.envs.passe_a_dix.rules.field import MIDLINE, PEBBLE_RADIUS, PEBBLES, PIECES, TOKENS
from wargym.envs.passe_a_dix.rules.models import (
    among,
    combat,
    defence,
    is_bearer,
    is_present,
    life_left,
    own_mind,
    reach_of,
    reflex_roll,
    seat_of,
    toughness,
)
from wargym.envs.passe_a_dix.rules.pebbles import loose_pebble_at, pebble_base
from wargym.envs.passe_a_dix.rules.profile import MAX_BAND
from wargym.envs.passe_a_dix.rules.terrain import HEIGHT, SOLID, piece_base, token_base, token_of
from wargym.envs.passe_a_dix.rules.throws import arm_of
from wargym.envs.passe_a_dix.rules.turns import WINNING_SCORE
from wargym.envs.passe_a_dix.state import MODELS, Setup, State

# The rows: the seat's own models, the enemy's, and then these.
FIRST_PEBBLE = MODELS
FIRST_TOKEN = FIRST_PEBBLE + PEBBLES
GAME_ROW = FIRST_TOKEN + TOKENS
FIRST_PIECE = GAME_ROW + 1


class Row(GroundEntity):
    model: Float32  # 1 for a model
    pebble: Float32  # 1 for a pebble
    token: Float32  # 1 for a component token
    own: Float32  # 1 for the seat's model, token or carried pebble, and −1 for the enemy's
    undeployed: Float32  # 1 for a model that has no place yet
    acting: Float32  # 1 for the model that the decision is about
    life: Float32  # boxes left, over 10
    arm: Float32  # the most that it may estimate, over 15
    ap: Float32  # left, over 4
    full_ap: Float32  # over 4
    activated: Float32  # 1 once it has been activated this turn
    halted: Float32  # 1 if it cannot move again this turn
    down: Float32  # 1 if it is knocked down
    fighting: Float32  # 1 in combat
    bears: Float32  # 1 if it has a pebble
    moves: Array[Float32] = sized(3)  # its walk, its charge with any Reach, and its run, over 24 inches
    attributes: Array[Float32] = sized(4)  # Mind, Reflexes, Combat and Defence as they stand, over 10
    damage: Float32  # its melee damage for a sword and an axe, over 4
    tough: Float32  # over 4
    weapon_range: Float32  # over 24 inches
    concentration: Float32  # over 4
    components: Float32  # over 10, with two stones counted as one
    best: Array[Float32] = sized(2)  # this turn's best throw with a pebble, over 15; own first
    points_to_win: Float32  # in the game's row, over 35
    phase: Array[Float32] = sized(4)  # there, one-hot: choose a side, lay terrain, lay a token, drop


@kernel
def row_of(seat: int, index: int) -> int:
    return (index + seat * MAX_BAND) % MODELS


@kernel
def is_shown(state: State, index: int) -> bool:
    return is_present(state, index) or among(state.undeployed, index)


@kernel
def sign(seat: int, owner: int) -> float:
    return 1.0 if owner == seat else -1.0


@kernel
def fill(state: State, setup: Setup, seat: int, rows: Array[Row]) -> None:
    ground, facing = setup.ground, (0.0, sign(seat, 0))
    for index in range(MODELS):
        if is_shown(state, index):
            row, spot = rows[row_of(seat, index)], base_of(state.bodies, index)
            fill_disc(row, ground, facing, spot if is_present(state, index) else (MIDLINE, MIDLINE, spot[2]))
            fill_model(row, state, seat, index)
    for number in range(PEBBLES):
        row, pebble = rows[FIRST_PEBBLE + number], state.pebbles[number]
        x, y, _ = pebble_base(pebble) if pebble.bearer == NOBODY else base_of(state.bodies, pebble.bearer)
        fill_disc(row, ground, facing, (x, y, PEBBLE_RADIUS))
        row.pebble, row.own = 1.0, 0.0 if pebble.bearer == NOBODY else sign(seat, seat_of(pebble.bearer))
        row.best[0], row.best[1] = pebble.best[seat] / POINTS, pebble.best[1 - seat] / POINTS
    for number in range(TOKENS):
        if state.tokens_left[number]:
            row, token = rows[FIRST_TOKEN + number], token_of(state, setup, number)
            fill_disc(row, ground, facing, token_base(token))
            row.token, row.own = 1.0, sign(seat, token.seat)
    row = rows[GAME_ROW]
    row.present, row.points_to_win = 1.0, setup.points_to_win / WINNING_SCORE
    if state.phase >= Phase.CHOOSE_SIDE:
        row.phase[state.phase - Phase.CHOOSE_SIDE] = 1.0
    fill_terrain(rows, FIRST_PIECE, ground, facing, (MIDLINE, MIDLINE, 0.0))
    for piece in range(state.laid.pieces):
        row, kind = rows[FIRST_PIECE + piece], state.laid.kinds[piece]
        fill_disc(row, ground, facing, piece_base(state, piece))
        row.terrain, row.blocks_move, row.height = 1.0, SOLID[kind], min(HEIGHT[kind] / TALL, 1.0)
        row.cover, row.roughness = (HEIGHT[kind] > 0) / 4, (not SOLID[kind]) / 4


@kernel
def fill_model(row: Row, state: State, seat: int, index: int) -> None:
    model, profile = state.models[index], state.models[index].profile
    row.model, row.own, row.undeployed = 1.0, sign(seat, seat_of(index)), among(state.undeployed, index)
    row.acting, row.life, row.arm = actor_of(state) == index, life_left(model) / LIFE, arm_of(model) / POINTS
    row.ap, row.full_ap, row.activated = model.ap / AP, profile.ap / AP, model.activated
    row.halted, row.down, row.fighting, row.bears = (
        model.halted,
        model.down,
        model.foes != 0,
        is_bearer(model),
    )
    row.moves[0], row.moves[2] = profile.walk / SCALE, profile.run / SCALE
    row.moves[1] = (profile.charge + reach_of(model)) / SCALE
    for place, value in enumerate((own_mind(model), reflex_roll(model, 0)[2], combat(model), defence(model))):
        row.attributes[place] = value / ATTRIBUTE
    row.damage, row.tough = profile.damage[1] / DAMAGE, toughness(state, index) / DAMAGE
    row.weapon_range, row.concentration = profile.weapon_range / SCALE, model.concentration / AP
    row.components = (model.components + model.stones / 2) / STONES


@kernel
def link(state: State, setup: Setup, command: Command) -> tuple[int, int]:
    kind, index, target = command.kind, command.actor, command.target
    actor = row_of(state.to_move, index) if is_shown(state, index) else NOBODY
    if is_shown(state, target):
        return actor, row_of(state.to_move, target)
    if kind == Order.LAY_TOKEN:
        return actor, FIRST_PIECE + command.option
    number = NOBODY
    if kind in (Order.WALK, Order.RUN):
        spot = base(command.points[0, 0], command.points[0, 1], state.bodies.radius[index])
        number = loose_pebble_at(state, spot)
    elif kind == Order.CATCH:
        number = state.stray.pebble
    elif kind == Order.DROP:
        number = state.models[index].pebble
    return actor, NOBODY if number == NOBODY else FIRST_PEBBLE + number


ENTITIES = Entities(row=Row, count=FIRST_PIECE + PIECES, fill=fill, link=link)
