"""The three missions' scores, and who wins."""

from wargym.envs.core.events import NOBODY, emit
from wargym.envs.core.kernel import kernel
from wargym.envs.core.state import finish
from wargym.envs.ground.bodies import base_of
from wargym.envs.ground.geometry import Base, base, gap
from wargym.envs.ground.lanes import LANES, as_bits, count_bits, lanes, wide
from wargym.envs.squad.codes import EventKind, Goal, Outcome
from wargym.envs.squad.state import SIDES, Battle, Profile, Setup, alive, army_of, as_set

HORIZON = 36.0  # inches, beyond which all spots are as far from scoring


@kernel
def full_wounds(profile: Profile) -> int:
    return max((profile.strength.attack + profile.endurance.attack) // 2 // 4, 1)


@kernel
def gap_to_objective(setup: Setup, objective: int, spot: Base) -> float:
    """A model is on an objective when this is 0 or less."""
    mission = setup.mission
    return gap(
        spot,
        base(mission.objectives[objective, 0], mission.objectives[objective, 1], mission.objective_radius),
    )


@kernel
def on_objective(state: Battle, setup: Setup, objective: int, walks: float) -> int:
    """The set of the models that stand on an objective, or within so many walks of it."""
    mission, bodies, models = setup.mission, state.bodies, 0
    for first in range(0, bodies.count, LANES):
        dx = wide(bodies.x, first) - mission.objectives[objective, 0]
        dy = wide(bodies.y, first) - mission.objectives[objective, 1]
        reach = mission.objective_radius + wide(bodies.radius, first) + walks * wide(setup.moves, first)
        models |= as_bits((dx * dx + dy * dy <= reach * reach) & (lanes(bodies.on_table, first) > 0)) << first
    return models


@kernel
def lead_among(setup: Setup, models: int, side: int) -> int:
    return 2 * count_bits(models & as_set(setup.armies[side].models)) - count_bits(models)


@kernel
def lead_on(state: Battle, setup: Setup, objective: int, side: int) -> int:
    """A side holds an objective where it has more models than the enemy."""
    return lead_among(setup, on_objective(state, setup, objective, 0.0), side)


@kernel
def score_objectives(state: Battle, setup: Setup, side: int) -> None:
    count = 0
    for objective in range(setup.mission.objective_count):
        count += lead_on(state, setup, objective, side) > 0
    if count:
        state.sides[side].held += count
        emit(state.log, EventKind.SCORED, side, NOBODY, count)


@kernel
def gap_to_enemy_zone(setup: Setup, side: int, y: float) -> float:
    """A model has broken through when this is 0 or less for its centre."""
    return (setup.ground.depth - y if side == 0 else y) - setup.mission.zone


@kernel
def is_hunted(setup: Setup, model: int) -> bool:
    is_commander = model == setup.armies[setup.profiles[model].side].commander
    return is_commander and setup.mission.goal == Goal.KILL_COMMANDER


@kernel
def way_to_score(state: Battle, setup: Setup, model: int, spot: Base) -> float:
    """Inches from a spot to where a model scores, or to the commander that it hunts."""
    side = setup.profiles[model].side
    if setup.mission.goal == Goal.BREAK_THROUGH:
        return max(gap_to_enemy_zone(setup, side, spot[1]), 0.0)
    if setup.mission.goal == Goal.KILL_COMMANDER:
        hunted = setup.armies[1 - side].commander
        hunts = alive(state, hunted) and model != setup.armies[side].commander
        return max(gap(spot, base_of(state.bodies, hunted)), 1.0) if hunts else HORIZON
    least = HORIZON
    for objective in range(setup.mission.objective_count):
        least = min(least, gap_to_objective(setup, objective, spot))
    return max(least, 0.0)


@kernel
def measure_nearness(state: Battle, setup: Setup, side: int) -> None:
    total = 0.0
    for model in army_of(setup, side):
        if alive(state, model):
            way = way_to_score(state, setup, model, base_of(state.bodies, model))
            total += setup.profiles[model].cost * max(1 - way / HORIZON, 0.0)
    state.sides[side].nearness = total / setup.armies[side].cost


@kernel
def _score(state: Battle, setup: Setup, side: int) -> int:
    if setup.mission.goal == Goal.HOLD:
        return state.sides[side].held
    if setup.mission.goal == Goal.KILL_COMMANDER:
        commander = setup.armies[1 - side].commander
        wounds = full_wounds(setup.profiles[commander])
        return 100 * (wounds - state.models[commander].wounds) // wounds
    through = 0
    for model in army_of(setup, side):
        if alive(state, model) and gap_to_enemy_zone(setup, side, state.bodies.y[model]) <= 0:
            through += setup.profiles[model].cost
    return 100 * through // setup.armies[side].cost


@kernel
def update_scores(state: Battle, setup: Setup) -> None:
    """Bring each side's strength, score and outcome up to date."""
    for index in range(SIDES):
        side, standing = state.sides[index], 0
        for model in army_of(setup, index):
            standing += setup.profiles[model].cost * alive(state, model)
        side.left, side.score = standing / setup.armies[index].cost, _score(state, setup, index)
        side.progress = side.score / setup.mission.success
        side.outcome = (side.score >= setup.mission.partial) + (side.score >= setup.mission.success)


@kernel
def is_wiped_out(state: Battle) -> bool:
    return state.sides[0].left == 0 or state.sides[1].left == 0


@kernel
def end_battle(state: Battle, setup: Setup) -> None:
    """The better outcome wins; then, if ties are broken, the higher score, and then the stronger army."""
    first, second = state.sides[0], state.sides[1]
    for index in range(SIDES):
        if is_wiped_out(state):
            state.sides[index].outcome = Outcome.SUCCESS if state.sides[index].left else Outcome.FAILURE
        emit(state.log, EventKind.ENDED, index, NOBODY, state.sides[index].outcome)
    lead = 1.0 * (first.outcome - second.outcome)
    if lead == 0 and setup.breaks_ties:
        lead = first.score - second.score if first.score != second.score else first.left - second.left
    finish(state, 0b01 if lead > 0 else 0b10 if lead < 0 else 0b11)
