"""What a side sees. Nothing is hidden. The table is turned so that it always deployed at the top."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.records import Array, Float32, Record, sized
from wargym.envs.ground.bodies import base_of
from wargym.envs.squad.codes import Act, Aim, Goal
from wargym.envs.squad.menu.features import MOST
from wargym.envs.squad.menu.forecasts import worth_of
from wargym.envs.squad.rules.missions import full_wounds, is_hunted, lead_on, way_to_score
from wargym.envs.squad.rules.reactions import slowness
from wargym.envs.squad.state import (
    MAX_OBJECTIVES,
    MAX_UNITS,
    SIDES,
    Battle,
    Setup,
    alive,
    deploying,
    enemies_of,
    members_of,
    numbers,
    reacting,
)

_DECIDED_PHASES = 4  # holding position takes no decision
_GOALS = len(Goal)


class SideView(Record):
    score: Float32  # in the mission, over what a success takes
    outcome: Float32  # if the battle ended now: 0, 0.5 or 1
    left: Float32  # the share of its points that still stands
    nearness: Float32  # of its points to where they score, from 0 to 1, as this turn began
    command_points: Float32  # of all its officers, over 6
    commander: Float32  # the share of its commander's wounds that are left


class UnitView(Record):
    worth: Float32  # the share of its army's points that it has on the table; 0 for no unit
    models: Float32  # on the table, over 5
    range: Float32  # of its last model's weapon, over 24
    x: Float32  # of its middle, from −1 to 1
    y: Float32  # of its middle, from −1 at the viewer's edge to 1
    ap: Float32  # of all its models, over 10
    hampered: Float32  # the share of its models that are wounded, stunned or disoriented


class ObjectiveView(Record):
    x: Float32  # as for a unit
    y: Float32  # as for a unit
    lead: Float32  # own models on it less the enemy's, over 4


class ActorView(Record):
    x: Float32  # as for a unit
    y: Float32  # as for a unit
    worth: Float32  # in tenths of its army
    wounds: Float32  # left, over 2
    ap: Float32  # over 3
    rank: Float32  # over 2
    pace: Float32  # the walks a turn that it needs to score by the end
    hunted: Float32  # 1 if it is the commander to be killed
    range: Float32  # of its weapon, over 24
    shot_price: Float32  # in AP, over 3
    power: Float32  # left, over 4
    quickness: Float32  # the share of the enemies that it can react to without an officer
    squad: Float32  # its mates on the table, over 4
    undecided: Float32  # those of them that are still to decide in this phase, over 4


class View(Record):
    time: Float32  # the share of the turns that are over
    last_turn: Float32  # 1 in the last turn
    first: Float32  # 1 if the viewer begins each turn
    reacting: Float32  # 1 in the enemy's turn
    phase: Array[Float32] = sized(_DECIDED_PHASES)  # one-hot: move (or deploy), shoot, assault, regroup
    goal: Array[Float32] = sized(_GOALS)  # one-hot: hold, break through, kill the commander
    declared_move: Float32  # the gait of a move that awaits a reaction, over 3
    declared_kill: Float32  # 1 if an attack that awaits one is to kill
    declared_on_quarry: Float32  # 1 if it is on the commander to be killed
    sides: Array[SideView] = sized(SIDES)  # the viewer's first
    actor: ActorView  # the model that the menu is about, or the enemy that awaits a reaction
    objectives: Array[ObjectiveView] = sized(MAX_OBJECTIVES)  # zeros for those that the mission lacks
    units: Array[UnitView] = sized(SIDES * MAX_UNITS)  # five places for the viewer's, then the enemy's


@kernel
def _turned(setup: Setup, seat: int, x: float, y: float) -> tuple[float, float]:
    sign = 1 - 2 * seat
    return sign * (2 * x / setup.ground.width - 1), sign * (2 * y / setup.ground.depth - 1)


@kernel
def observe(state: Battle, setup: Setup, seat: int, view: View) -> None:
    mission = setup.mission
    view.time, view.last_turn = state.turn / mission.turns, state.turn == mission.turns - 1
    view.first, view.reacting = state.first == seat, state.active != seat and not deploying(state)
    view.phase[min(state.phase, _DECIDED_PHASES - 1)] = view.goal[mission.goal] = 1.0
    if reacting(state):
        command = state.declared
        if command.kind == Act.MOVE:
            view.declared_move = command.option / 3
        else:
            view.declared_kill = command.option == Aim.KILL
            view.declared_on_quarry = is_hunted(setup, command.target)
        _observe_actor(state, setup, seat, command.actor, view.actor)
    elif state.actor != NOBODY:
        _observe_actor(state, setup, seat, state.actor, view.actor)
    for whose in range(SIDES):
        _observe_side(state, setup, seat, whose, view)
    for index in range(mission.objective_count):
        seen = view.objectives[mission.objective_count - 1 - index if seat else index]
        seen.x, seen.y = _turned(setup, seat, mission.objectives[index, 0], mission.objectives[index, 1])
        seen.lead = lead_on(state, setup, index, seat) / 4


@kernel
def _observe_side(state: Battle, setup: Setup, seat: int, whose: int, view: View) -> None:
    side, army, seen = state.sides[seat ^ whose], setup.armies[seat ^ whose], view.sides[whose]
    seen.score, seen.left = min(side.progress, MOST), side.left
    seen.outcome, seen.nearness = side.outcome / 2, side.nearness
    seen.commander = state.models[army.commander].wounds / full_wounds(setup.profiles[army.commander])
    points = 0
    for unit in numbers(army.units):
        count, cost, ap, hampered, x, y = 0, 0, 0, 0, 0.0, 0.0
        for index in members_of(setup, unit):
            model, stands = (
                state.models[index],
                int(alive(state, index)),
            )  # a factor, and not a branch to guess
            count, cost, ap = (
                count + stands,
                cost + stands * setup.profiles[index].cost,
                ap + stands * model.ap,
            )
            hampered += stands * (model.wounded | model.stunned | model.disoriented)
            x, y = x + stands * state.bodies.x[index], y + stands * state.bodies.y[index]
            points += stands * model.command_points
        if count:
            place = view.units[whose * MAX_UNITS + unit - army.units.first]
            place.worth, place.ap, place.hampered = cost / army.cost, min(ap / 10, MOST), hampered / count
            place.models, place.range = count / 5, setup.profiles[setup.units[unit].end - 1].weapon.range / 24
            place.x, place.y = _turned(setup, seat, x / count, y / count)
    seen.command_points = min(points / 6, MOST)


@kernel
def _observe_actor(state: Battle, setup: Setup, seat: int, index: int, seen: ActorView) -> None:
    model, profile = state.models[index], setup.profiles[index]
    seen.x, seen.y = _turned(setup, seat, state.bodies.x[index], state.bodies.y[index])
    seen.worth = worth_of(setup, index)
    seen.wounds, seen.ap, seen.rank = model.wounds / 2, min(model.ap / 3, MOST), profile.rank / 2
    seen.range, seen.shot_price = profile.weapon.range / 24, profile.weapon.ap / 3
    seen.power = model.power / 4
    seen.hunted, seen.quickness = is_hunted(setup, index), quickness(state, setup, index)
    seen.pace = pace_needed(state, setup, index)
    mates = undecided = 0
    for mate in members_of(setup, profile.unit):
        is_mate = (mate != index) & alive(state, mate)
        mates, undecided = mates + is_mate, undecided + (is_mate & (not state.models[mate].done))
    seen.squad, seen.undecided = mates / 4, undecided / 4


@kernel
def pace_needed(state: Battle, setup: Setup, model: int) -> float:
    way = way_to_score(state, setup, model, base_of(state.bodies, model))
    return min(way / (max(setup.mission.turns - state.turn, 1) * setup.profiles[model].move), MOST)


@kernel
def quickness(state: Battle, setup: Setup, model: int) -> float:
    slower, count = 0, 0
    for enemy in enemies_of(setup, model):
        count += alive(state, enemy)
        slower += alive(state, enemy) & (slowness(setup, model, enemy) == 0)
    return slower / max(count, 1)
