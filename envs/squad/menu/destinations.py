"""The menu's moves. The spots themselves come from `ground.destinations`."""

import math

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.menu import Menu
from wargym.envs.ground.bodies import base_of
from wargym.envs.ground.destinations import away_from, cover_spot, hiding_spot
from wargym.envs.ground.distances import Course, course_to, stride_along
from wargym.envs.ground.geometry import along, base, clamp, gap, length
from wargym.envs.squad.codes import Act, Gait, Goal, Refusal
from wargym.envs.squad.menu.features import Features
from wargym.envs.squad.menu.offers import Shortlist, add, consider, room_on
from wargym.envs.squad.menu.outlook import (
    Outlook,
    best_objective,
    judge_move,
    judge_spot,
    look_around,
    pull_of,
)
from wargym.envs.squad.rules.missions import gap_to_objective, way_to_score
from wargym.envs.squad.rules.morale import COHESION
from wargym.envs.squad.rules.movement import allowance_of
from wargym.envs.squad.rules.officers import action_points
from wargym.envs.squad.rules.refusals import can_afford, direction_refusal, may_act
from wargym.envs.squad.state import MODEL_HEIGHT, Battle, Setup, alive, army_of, squad_of

_GOALS = 3  # objectives that a squad may head for
_SECOND_MOVES = 3
_NEAR_ENOUGH = 2.0  # inches short of a spot, which are not worth a faster gait
_SAME_SPOT = 0.5  # destinations no farther apart than this are offered once


@kernel
def offer_moves(state: Battle, setup: Setup, menu: Menu[Features], model: int) -> None:
    if not may_act(state, setup, Act.MOVE, model):
        return
    outlook, here = local(Outlook), base_of(state.bodies, model)
    look_around(outlook, state, setup, model)
    judge_spot(menu.features[0], outlook, state, setup, here, state.models[model].moved == 0)
    if outlook.follows:
        _offer_following(state, setup, menu, outlook)
    _offer_advances(state, setup, menu, outlook)
    threat, inches = base_of(state.bodies, outlook.nearest), setup.profiles[model].move
    found, x, y = cover_spot(setup.ground, here, threat, inches, MODEL_HEIGHT)
    if found:
        offer_spot(state, setup, menu, outlook, Act.MOVE, Gait.WALK, x, y)
    if not outlook.follows:
        x, y = refuge(state, setup, model, outlook.nearest, inches)
        offer_spot(state, setup, menu, outlook, Act.MOVE, Gait.WALK, x, y)


@kernel
def offer_second_moves(state: Battle, setup: Setup, menu: Menu[Features]) -> None:
    """Once all have moved: on toward their goals, for the few that are nearest to scoring."""
    models, outlook = local(Shortlist), local(Outlook)
    for model in army_of(setup, state.active):
        if may_act(state, setup, Act.MOVE, model):
            way = way_to_score(state, setup, model, base_of(state.bodies, model))
            if way > 0:
                consider(models, model, way)
    for index in range(min(models.count, _SECOND_MOVES)):
        look_around(outlook, state, setup, models.entries[index])
        objective = best_objective(outlook, state, setup)
        x, y = goal_point(state, setup, outlook, objective)
        _offer_breaking_away(state, setup, menu, outlook, objective, x, y)


@kernel
def refuge(state: Battle, setup: Setup, model: int, enemy: int, inches: float) -> tuple[float, float]:
    """A spot out of an enemy's sight or, failing that, away from it."""
    here, threat = base_of(state.bodies, model), base_of(state.bodies, enemy)
    found, x, y = hiding_spot(setup.ground, here, threat, inches, MODEL_HEIGHT)
    return (x, y) if found else away_from(setup.ground, here, threat[0], threat[1], inches)


@kernel
def _offer_following(state: Battle, setup: Setup, menu: Menu[Features], outlook: Outlook) -> None:
    """To keep its place in the formation, or to take the nearer end of the line of those that have moved."""
    model, bodies = outlook.model, state.bodies
    lead = left = right = NOBODY
    for mate in squad_of(setup, model):
        if mate != model and alive(state, mate) and state.models[mate].done:
            lead = mate if lead == NOBODY else lead
            left = mate if left == NOBODY or bodies.x[mate] < bodies.x[left] else left
            right = mate if right == NOBODY or bodies.x[mate] > bodies.x[right] else right
    x, y = bodies.x[model] + state.models[lead].shift_x, bodies.y[model] + state.models[lead].shift_y
    _offer_to_reach(state, setup, menu, outlook, x, y)
    mate, way = (left, -1) if 2 * x < bodies.x[left] + bodies.x[right] else (right, 1)
    apart = bodies.radius[model] + bodies.radius[mate] + COHESION / 4
    _offer_to_reach(state, setup, menu, outlook, bodies.x[mate] + way * apart, bodies.y[mate])


@kernel
def _offer_to_reach(
    state: Battle, setup: Setup, menu: Menu[Features], outlook: Outlook, x: float, y: float
) -> None:
    """At the slowest gait that all but gets there, or else the fastest that it can pay for."""
    model = outlook.model
    inches = length(x - state.bodies.x[model], y - state.bodies.y[model])
    gait = min(max(math.ceil((inches - _NEAR_ENOUGH) / setup.profiles[model].move), Gait.WALK), Gait.RUN)
    while gait > Gait.WALK and not can_afford(state, setup, Act.MOVE, model, gait):
        gait -= 1
    _offer_toward(state, setup, menu, outlook, gait, _course(state, setup, outlook, x, y))


@kernel
def _course(state: Battle, setup: Setup, outlook: Outlook, x: float, y: float) -> Course:
    return course_to(setup.ground, base_of(state.bodies, outlook.model), x, y)


@kernel
def _offer_toward(
    state: Battle, setup: Setup, menu: Menu[Features], outlook: Outlook, gait: int, course: Course
) -> bool:
    """Returns whether that gait gets there."""
    allowance = allowance_of(setup, Act.MOVE, outlook.model, gait)
    x, y, whole = stride_along(setup.ground, base_of(state.bodies, outlook.model), course, allowance, 0.0)
    offer_spot(state, setup, menu, outlook, Act.MOVE, gait, x, y)
    return whole <= allowance


@kernel
def _offer_advances(state: Battle, setup: Setup, menu: Menu[Features], outlook: Outlook) -> None:
    model, here = outlook.model, base_of(state.bodies, outlook.model)
    threat, goals = base_of(state.bodies, outlook.nearest), local(Shortlist)
    for objective in range(setup.mission.objective_count):
        consider(goals, objective, -pull_of(outlook, setup, objective, here))
    x, y = goal_point(state, setup, outlook, goals.entries[0])
    if outlook.follows:
        _offer_breaking_away(state, setup, menu, outlook, goals.entries[0], x, y)
    else:
        course = _course(state, setup, outlook, x, y)
        _offer_gaits(state, setup, menu, outlook, Gait.RUN, course)
        _offer_cover_ahead(state, setup, menu, outlook, course)
        fastest = min(action_points(setup.profiles[model]), Gait.TROT)
        for rank in range(1, min(goals.count, _GOALS)):
            x, y = goal_point(state, setup, outlook, goals.entries[rank])
            _offer_gaits(state, setup, menu, outlook, fastest, _course(state, setup, outlook, x, y))
    if not outlook.follows or gap(here, threat) < 2 * setup.profiles[model].move:
        x, y = along(threat[0], threat[1], here[0], here[1], threat[2] + here[2] + 1)
        _offer_toward(state, setup, menu, outlook, Gait.WALK, _course(state, setup, outlook, x, y))


@kernel
def _offer_gaits(
    state: Battle, setup: Setup, menu: Menu[Features], outlook: Outlook, fastest: int, course: Course
) -> None:
    """Each gait that it can pay for, up to the first that gets there."""
    for gait in range(Gait.WALK, fastest + 1):
        is_too_dear = not can_afford(state, setup, Act.MOVE, outlook.model, gait)
        if is_too_dear or _offer_toward(state, setup, menu, outlook, gait, course):
            return


@kernel
def _offer_breaking_away(
    state: Battle, setup: Setup, menu: Menu[Features], outlook: Outlook, objective: int, x: float, y: float
) -> None:
    """A follower's one way of its own to the goal: the slowest gait that scores, or else a walk."""
    model, here = outlook.model, base_of(state.bodies, outlook.model)
    is_hold = setup.mission.goal == Goal.HOLD
    way = gap_to_objective(setup, objective, here) if is_hold else way_to_score(state, setup, model, here)
    gait = max(math.ceil(way / setup.profiles[model].move), Gait.WALK)
    scores = setup.mission.goal != Goal.KILL_COMMANDER and gait <= Gait.RUN
    scores = scores and can_afford(state, setup, Act.MOVE, model, gait)
    course = _course(state, setup, outlook, x, y)
    _offer_toward(state, setup, menu, outlook, gait if scores else Gait.WALK, course)


@kernel
def goal_point(state: Battle, setup: Setup, outlook: Outlook, objective: int) -> tuple[float, float]:
    mission, side = setup.mission, setup.profiles[outlook.model].side
    if mission.goal == Goal.HOLD:
        return base(mission.objectives[objective, 0], mission.objectives[objective, 1], 0)[:2]
    if mission.goal == Goal.BREAK_THROUGH:
        back = max(mission.zone - 2.5, mission.zone / 2)  # room for those behind it
        return base(state.bodies.x[outlook.model], setup.ground.depth - back if side == 0 else back, 0)[:2]
    hunted = setup.armies[1 - side].commander
    return base_of(state.bodies, hunted if alive(state, hunted) else outlook.nearest)[:2]


@kernel
def _offer_cover_ahead(
    state: Battle, setup: Setup, menu: Menu[Features], outlook: Outlook, course: Course
) -> None:
    """Cover near where one walk, or two, toward a goal would end."""
    here, inches = base_of(state.bodies, outlook.model), setup.profiles[outlook.model].move
    for gait in (Gait.WALK, Gait.TROT):
        ahead_x, ahead_y, _ = stride_along(setup.ground, here, course, (gait - 0.3) * inches, 0.0)
        threat = base_of(state.bodies, outlook.nearest)
        found, to_x, to_y = cover_spot(
            setup.ground, (ahead_x, ahead_y, here[2]), threat, 0.7 * inches, MODEL_HEIGHT
        )
        if found:
            _offer_to_reach(state, setup, menu, outlook, to_x, to_y)


@kernel
def _is_new(state: Battle, menu: Menu[Features], model: int, x: float, y: float) -> bool:
    for action in range(1, menu.count):
        actor, points = menu.commands[action].actor, menu.commands[action].points
        if actor == model and abs(points[0, 0] - x) + abs(points[0, 1] - y) <= _SAME_SPOT:
            return False
    return abs(state.bodies.x[model] - x) + abs(state.bodies.y[model] - y) > _SAME_SPOT


@kernel
def offer_spot(
    state: Battle,
    setup: Setup,
    menu: Menu[Features],
    outlook: Outlook,
    kind: int,
    gait: int,
    x: float,
    y: float,
) -> bool:
    """Returns whether it was offered."""
    model = outlook.model
    x, y, radius = base(
        clamp(x, 0, setup.ground.width), clamp(y, 0, setup.ground.depth), state.bodies.radius[model]
    )
    if room_on(menu, setup) == 0 or not _is_new(state, menu, model, x, y):
        return False
    points = menu.commands[menu.count].points
    points[0, 0], points[0, 1] = x, y  # the rules will judge the point as it is stored
    if direction_refusal(state, setup, kind, model, points[0, 0], points[0, 1]) != Refusal.NONE:
        points[0, 0] = points[0, 1] = 0.0
        return False
    row = add(state, setup, menu, kind, model, NOBODY, gait)
    judge_move(row, outlook, state, setup, (x, y, radius))
    return True
