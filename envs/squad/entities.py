"""The entity view: the viewer's models, the enemy's, the objectives, the two zones, and the terrain."""

from wargym.envs.core.entities import Entities
from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.menu import Command
from wargym.envs.core.records import Array, Float32
from wargym.envs.ground.bodies import base_of
from wargym.envs.ground.entities import SCALE, GroundEntity, fill_disc, fill_terrain
from wargym.envs.ground.geometry import base
from wargym.envs.squad.codes import Act, Going, Pick
from wargym.envs.squad.menu.features import bounded
from wargym.envs.squad.menu.forecasts import worth_of
from wargym.envs.squad.rules.deployment import from_own_edge
from wargym.envs.squad.rules.missions import is_hunted, lead_on
from wargym.envs.squad.rules.movement import HEAP_TOLL, point_count
from wargym.envs.squad.rules.reactions import is_attacked
from wargym.envs.squad.state import (
    MAX_ARMY,
    MAX_MODELS,
    MAX_OBJECTIVES,
    SIDES,
    Battle,
    Profile,
    Setup,
    alive,
    is_undeployed,
    reacting,
)

ROWS = 64
_ZONES = MAX_MODELS + MAX_OBJECTIVES
_DESTINATION = _ZONES + SIDES
_TERRAIN = _DESTINATION + 1


class Thing(GroundEntity):
    model: Float32  # 1 for a model; a body in a heap is terrain
    objective: Float32  # 1 for an objective
    zone: Float32  # 1 for a deployment zone
    destination: Float32  # 1 for the end of a move that awaits a reaction
    own: Float32  # 1 for the viewer's model or zone
    lead: Float32  # the viewer's models on the objective less the enemy's, over 4
    unit: Float32  # the number of the model's unit in its army, over 4
    in_hand: Float32  # 1 if the menu is about it
    acting: Float32  # 1 if its action awaits a reaction
    attacked: Float32  # 1 if it is that action's target, and 2 if it defends
    reacted: Float32  # 1 if it has had its reaction to that action
    picking: Float32  # 1 if its side is choosing which model acts
    undeployed: Float32  # 1 if its unit has yet to deploy
    done: Float32  # 1 if it has had its turn in this phase
    may_move_again: Float32  # 1 if an officer could order it to, given the points
    moved: Float32  # in its last turn, over its Maximum Move
    wounds: Float32  # left, over 2
    ap: Float32  # over 3
    command_points: Float32  # over 3
    power: Float32  # left, over 4
    wounded: Float32  # 1 if it cannot move
    stunned: Float32  # 1 if it can do nothing
    daunted: Float32  # 0.5 if it will flee, 1 if it will be paralysed
    disoriented: Float32  # 1 if it is at −1
    cut_off: Float32  # 1 if it was, when that was last measured
    holding: Float32  # 1 if it holds position
    hunted: Float32  # 1 for a commander to be killed
    worth: Float32  # in tenths of its army
    rank: Float32  # over 2
    initiative: Float32  # over 6, as are the next ten
    move: Float32  # in inches
    shoot: Float32  # its attack value
    melee: Float32  # its attack value
    strength: Float32  # its attack value
    endurance: Float32  # its attack value
    activation: Float32  # its attack value
    reflexes: Float32  # its defence value of Activation
    armour: Float32  # as its profile gives it
    threat: Float32  # as its profile gives it
    morale: Float32  # as its profile gives it
    range: Float32  # of its weapon, over 24 inches
    dice: Float32  # of a shot, for each AP, over 2
    weapon_strength: Float32  # over 6
    penetration: Float32  # over 6


@kernel
def _row_of(setup: Setup, seat: int, model: int) -> int:
    if model == NOBODY:
        return NOBODY
    side = setup.profiles[model].side
    return MAX_ARMY * (side != seat) + model - setup.armies[side].models.first


@kernel
def link(state: Battle, setup: Setup, command: Command) -> tuple[int, int]:
    target = state.declared.actor if command.kind in (Act.DEFEND, Act.STEP) else command.target
    return _row_of(setup, state.to_move, command.actor), _row_of(setup, state.to_move, target)


@kernel
def fill(state: Battle, setup: Setup, seat: int, rows: Array[Thing]) -> None:
    ground, mission, facing = setup.ground, setup.mission, (0.0, 1.0 - 2 * seat)
    for model in range(setup.model_count):
        row = rows[_row_of(setup, seat, model)]
        if alive(state, model):
            fill_disc(row, ground, facing, base_of(state.bodies, model))
            _fill_model(row, state, setup, seat, model)
        elif state.models[model].heaped:
            fill_disc(row, ground, facing, base_of(state.bodies, model))
            row.terrain, row.roughness, row.slows = 1.0, Going.HARD / 4, HEAP_TOLL / 4
    for index in range(mission.objective_count):
        row = rows[MAX_MODELS + (mission.objective_count - 1 - index if seat else index)]
        x, y = mission.objectives[index, 0], mission.objectives[index, 1]
        fill_disc(row, ground, facing, base(x, y, mission.objective_radius))
        row.objective, row.lead = 1.0, lead_on(state, setup, index, seat) / 4
    for whose in range(SIDES):
        row, y = rows[_ZONES + whose], from_own_edge(setup, seat ^ whose, mission.zone / 2)
        fill_disc(row, ground, facing, base(ground.width / 2, y, mission.zone / 2))
        row.zone, row.own, row.axis_cos, row.half_length = 1.0, whose == 0, 1.0, ground.width / 2 / SCALE
    if reacting(state) and state.declared.kind == Act.MOVE:
        points, last = state.declared.points, point_count(state.declared) - 1
        fill_disc(rows[_DESTINATION], ground, facing, base(points[last, 0], points[last, 1], 0))
        rows[_DESTINATION].destination = 1.0
    middle = base(ground.width / 2, ground.depth / 2, 0)
    focus = middle if state.actor == NOBODY else base_of(state.bodies, state.actor)
    fill_terrain(rows, _TERRAIN, ground, facing, focus)


@kernel
def _fill_model(row: Thing, state: Battle, setup: Setup, seat: int, index: int) -> None:
    model, profile = state.models[index], setup.profiles[index]
    row.model, row.own = 1.0, profile.side == seat
    row.unit = (profile.unit - setup.armies[profile.side].units.first) / 4
    if reacting(state):
        row.acting, row.reacted = index == state.declared.actor, (state.reacted >> index) & 1
        row.attacked = is_attacked(state, index) * (1 + state.defends)
    if profile.side == state.to_move:
        row.in_hand, row.picking = index == state.actor, state.pick == Pick.ASKED
    row.undeployed, row.done = is_undeployed(state, setup, index), model.done
    row.may_move_again, row.moved = model.may_move_again, bounded(model.moved / profile.maximum_move)
    row.wounds, row.ap, row.power = model.wounds / 2, bounded(model.ap / 3), model.power / 4
    row.command_points, row.daunted = bounded(model.command_points / 3), model.dread / 2
    row.wounded, row.stunned, row.disoriented = model.wounded, model.stunned, model.disoriented
    row.cut_off, row.holding = model.cut_off, model.holding
    row.hunted, row.worth = is_hunted(setup, index), worth_of(setup, index)
    _fill_profile(row, profile)


@kernel
def _fill_profile(row: Thing, profile: Profile) -> None:
    row.rank, row.initiative, row.move = profile.rank / 2, profile.initiative / 6, profile.move / 6
    row.shoot, row.melee = profile.shoot.attack / 6, profile.melee.attack / 6
    row.strength, row.endurance = profile.strength.attack / 6, profile.endurance.attack / 6
    row.activation, row.reflexes = profile.activation.attack / 6, profile.activation.defence / 6
    row.armour, row.threat, row.morale = profile.armour / 6, profile.threat / 6, profile.morale / 6
    weapon = profile.weapon
    row.range, row.dice = weapon.range / SCALE, weapon.dice / max(weapon.ap, 1) / 2
    row.weapon_strength, row.penetration = weapon.strength / 6, weapon.penetration / 6


ENTITIES = Entities(row=Thing, count=ROWS, fill=fill, link=link)
