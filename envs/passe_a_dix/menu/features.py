"""What a network, or a scripted bot, is told of each action on the menu."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.menu import ActionFeatures
from wargym.envs.core.records import Array, Float32, Int64, Record, sized
from wargym.envs.ground.bodies import base_of
from wargym.envs.ground.geometry import Base, gap
from wargym.envs.ground.lanes import LANES, Set, as_bits, count_bits, members, root, wide
from wargym.envs.passe_a_dix.menu.prospects import Stakes
from wargym.envs.passe_a_dix.rules.activation import REACTIVATION
from wargym.envs.passe_a_dix.rules.field import PEBBLES, TABLE, from_centre
from wargym.envs.passe_a_dix.rules.models import (
    combat,
    health,
    is_bearer,
    is_enemy,
    life_left,
    models_near,
    present,
    reach_of,
    seat_of,
)
from wargym.envs.passe_a_dix.rules.pebbles import pebble_base
from wargym.envs.passe_a_dix.state import Model, Setup, State

ACTIONS = 35

# What 1 stands for in a feature or an observation.
POINTS = 15.0
DAMAGE = 4.0
AP = 4.0
CHARGERS = 3.0
LIFE = 10.0
ATTRIBUTE = 10.0
MIGHTY = 20.0


class Features(ActionFeatures):
    idle: Float32  # 1 to pass, stop, decline or play Inactive
    activate: Float32  # 1 to activate or deploy a model, to go first, to stand up, or to use Authority
    move: Float32  # 1 to walk, run, catch, or place a stray pebble
    throw: Float32  # 1 to throw a pebble, and −1 to drop one
    melee: Float32  # 1 to charge, engage, fight or play an attack card; to activate, 1 if it is in combat
    shoot: Float32  # 1 to shoot; to activate, 1 if it could
    alchemy: Float32  # 1 to cast or upgrade, 0.5 to concentrate; to move, 1 if it makes for components
    parry: Float32  # 1 to play Parry
    weight: Float32  # −1 for Quick and 1 for Brutal; for a formula or a kind of terrain, its number over 3
    cost: Float32  # in AP, over 4
    ap_left: Float32  # afterwards, over 4
    halts: Float32  # 1 if the model cannot move again this turn
    across: Float32  # where the model or the pebble ends, from −1 to 1 across the table
    forward: Float32  # and from −1 at its own edge to 1 at the enemy's
    points: Float32  # expected gain in score at once, over 15; negative if the opponent's
    chance: Float32  # of a right estimate, of a charge or formula succeeding, or of striking first
    prospect: Float32  # expected points, over 15, of the best throw from there, or what it adds as a catcher
    prospect_gain: Float32  # the same, less its value where the model stands
    takes_pebble: Float32  # 1 if it gains a pebble, or could this go; negative, the chance of losing one
    to_pebble: Float32  # how near it ends to a pebble on the ground, from 0 to 1
    to_bearer: Float32  # how near it ends to an enemy with a pebble, from 0 to 1
    damage: Float32  # expected damage dealt, over 4
    harm: Float32  # expected damage taken, over 4
    threat: Float32  # enemies that could charge it there, over 3
    danger: Float32  # enemies that have the AP to come and charge it there this turn, over 3
    intercepts: Float32  # expected points, over 15, of the enemy's throw whose strays it could catch there
    wins: Float32  # 1 if the throw or catch would bring the score to `points_to_win`
    armed: Float32  # 1 if the model has a ranged weapon
    life: Float32  # the model's boxes left, over 10
    combat: Float32  # its Combat, over 10
    bears: Float32  # 1 if the model has a pebble
    target_bears: Float32  # 1 if the target has a pebble; to activate, if such an enemy is within a charge
    stake: Float32  # expected points, over 15, of the enemy's throw that the target would make or catch
    target_life: Float32  # the target's boxes left, over 10
    target_frailty: Float32  # 1 over the damage that would change its colour, and so shorten its throws
    target_might: Float32  # its Combat × its full AP, over 20
    target_ap: Float32  # the target's AP left, over 4


class Threats(Record):
    """The enemies on the table, field by field."""

    count: Int64
    x: Array[Float32] = sized(2 * LANES)
    y: Array[Float32] = sized(2 * LANES)
    radius: Array[Float32] = sized(2 * LANES)
    charge: Array[Float32] = sized(2 * LANES)  # with any Reach
    coming: Array[Float32] = sized(2 * LANES)  # and with the walks that it could still make this turn


@kernel
def locate(row: Features, seat: int, spot: Base) -> None:
    row.across = from_centre(seat, spot[0])
    row.forward = from_centre(seat, spot[1])


@kernel
def list_threats(threats: Threats, state: State, index: int) -> None:
    for enemy in members(present(state, 1 - seat_of(index))):
        model, place = state.models[enemy], threats.count
        walks, charge = model.ap - REACTIVATION * model.activated - 1, model.profile.charge + reach_of(model)
        free = (walks >= 0) & (model.foes == 0) & (not model.halted)  # `and` would be a branch to guess
        threats.x[place], threats.y[place], threats.radius[place] = base_of(state.bodies, enemy)
        threats.charge[place], threats.coming[place] = (
            charge,
            charge + walks * model.profile.walk if free else -TABLE,
        )
        threats.count += 1


@kernel
def describe_spot(row: Features, state: State, index: int, spot: Base) -> None:
    """What the model would have around it there."""
    threats = local(Threats)
    list_threats(threats, state, index)
    describe_spot_among(row, state, threats, index, spot)


@kernel
def describe_spot_among(row: Features, state: State, threats: Threats, index: int, spot: Base) -> None:
    """The same, for a menu of many spots, which lists the threats once."""
    locate(row, seat_of(index), spot)
    describe_model(row, state.models[index])
    to_pebble = to_bearer = TABLE
    for number in range(PEBBLES):
        pebble = state.pebbles[number]
        if pebble.bearer == NOBODY:
            to_pebble = min(to_pebble, gap(spot, pebble_base(pebble)))
        elif is_enemy(state, index, pebble.bearer):
            to_bearer = min(to_bearer, gap(spot, base_of(state.bodies, pebble.bearer)))
    row.to_pebble, row.to_bearer = 1 - to_pebble / TABLE, 1 - to_bearer / TABLE
    near, coming, listed = 0, 0, (1 << threats.count) - 1
    for first in range(0, threats.count, LANES):
        dx, dy = spot[0] - wide(threats.x, first), spot[1] - wide(threats.y, first)
        inches = root(dx * dx + dy * dy) - wide(threats.radius, first) - spot[2]
        near |= as_bits(inches <= wide(threats.charge, first)) << first
        coming |= as_bits(inches <= wide(threats.coming, first)) << first
    row.threat, row.danger = count_bits(near & listed) / CHARGERS, count_bits(coming & listed) / CHARGERS


@kernel
def describe_model(row: Features, model: Model) -> None:
    row.armed = model.profile.weapon_range > 0
    row.bears, row.life, row.combat = is_bearer(model), life_left(model) / LIFE, combat(model) / ATTRIBUTE


@kernel
def describe_target(row: Features, target: Model) -> None:
    row.target_bears, row.target_life, row.target_ap = (
        is_bearer(target),
        life_left(target) / LIFE,
        target.ap / AP,
    )
    row.target_might = min(target.profile.combat * target.profile.ap / MIGHTY, 2.0)
    boxes = -target.damage
    for colour in range(health(target) + 1):
        boxes += target.profile.life[colour]
    row.target_frailty = 1 / max(boxes, 1)


@kernel
def mark_target(row: Features, state: State, stakes: Stakes, target: int) -> None:
    describe_target(row, state.models[target])
    row.stake = stakes.points[target] / POINTS


@kernel
def would_win(state: State, setup: Setup, seat: int, gain: int) -> bool:
    return 0 < setup.points_to_win - state.scores[seat] <= gain


@kernel
def within_charge(state: State, index: int) -> Set:
    """The enemies that are, as the crow flies."""
    own, model, enemies = base_of(state.bodies, index), state.models[index], 0
    inches = model.profile.charge + reach_of(model)
    for enemy in members(models_near(state, own, inches, seat_of(index))):
        enemies |= int(gap(own, base_of(state.bodies, enemy)) <= inches) << enemy
    return enemies, 0
