"""Move, Dash and Retreat, and leaving the table."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.menu import MAX_POINTS, Command
from wargym.envs.cqb.codes import Refusal
from wargym.envs.cqb.rules.clauses import Effect, Trigger
from wargym.envs.cqb.rules.kit import has, is_heavy, weapon_of
from wargym.envs.cqb.rules.measure import ENGAGED, are_enemies, is_engaged, is_on_floor, within
from wargym.envs.cqb.rules.modifiers import standing
from wargym.envs.cqb.rules.profile import Ability
from wargym.envs.cqb.rules.relics import remove
from wargym.envs.cqb.rules.tasks import announce, in_hand
from wargym.envs.cqb.rules.tokens import reveal_near
from wargym.envs.cqb.state import HORDE, Crawl, Fate, Phase, Setup, Step, Stride
from wargym.envs.ground.bodies import Bodies, base_of, is_free, place
from wargym.envs.ground.geometry import TOUCH, along, base, gap
from wargym.envs.ground.routes import Route, begin, cut_short, follow, route_end
from wargym.envs.ground.walking import Obstacle, check_walk, walk_toward

DOORWAY = 0.5  # a model that brings its base this near to an entrance steps out
_SHOVE_STEP = 0.25


@kernel
def movement_of(state: Crawl, setup: Setup, model: int) -> float:
    inches = max(
        setup.profiles[model].movement + float(standing(state, setup, Effect.MOVEMENT, model, NOBODY)), 0.0
    )
    return inches * (0.5 if state.models[model].deeds.slowed else 1.0)


@kernel
def allowance_of(state: Crawl, setup: Setup, model: int) -> float:
    """How far the move that is being asked for may go."""
    return float(in_hand(state).option) if state.phase == Phase.EVADE else movement_of(state, setup, model)


@kernel
def stir_refusal(state: Crawl, setup: Setup, model: int, done: bool) -> int:
    """Why a model may not begin an action that moves it, given whether it is `done` with that action."""
    deeds = state.models[model].deeds
    if done or deeds.reloading:
        return Refusal.ALREADY_DONE
    pinned = deeds.shoot_actions > 0 and is_heavy(setup.profiles[model], weapon_of(setup, model, deeds.gun))
    return Refusal.HEAVY if pinned else Refusal.NONE


@kernel
def move_refusal(state: Crawl, setup: Setup, model: int) -> int:
    """Why a model may not move, wherever to."""
    deeds = state.models[model].deeds
    return stir_refusal(state, setup, model, deeds.moved and deeds.stride == Stride.MOVE)


@kernel
def dash_refusal(state: Crawl, setup: Setup, model: int) -> int:
    if standing(state, setup, Effect.NO_DASH, model, NOBODY):
        return Refusal.FORBIDDEN
    return stir_refusal(state, setup, model, state.models[model].deeds.dashed)


@kernel
def retreat_refusal(state: Crawl, setup: Setup, model: int) -> int:
    if standing(state, setup, Effect.NO_RETREAT, model, NOBODY):
        return Refusal.FORBIDDEN
    refusal = stir_refusal(state, setup, model, state.models[model].deeds.moved)
    return refusal if refusal or is_engaged(state, model) else Refusal.NOT_ENGAGED


@kernel
def is_held(state: Crawl, model: int) -> bool:
    """An engaged model stays within 1 inch of its enemies, unless it has retreated."""
    clear = state.models[model].deeds.stride == Stride.RETREAT or is_free_move(state)
    return not clear and is_engaged(state, model)


@kernel
def is_free_move(state: Crawl) -> bool:
    """Whether the move that is being asked for is one that an ability allows."""
    return state.phase == Phase.EVADE and in_hand(state).step == Step.FREE_MOVE


@kernel
def set_out(route: Route, state: Crawl, model: int, allowance: float, keep_off: float) -> None:
    begin(route, state.bodies, model, allowance)
    route.keep_off, route.through_friends = keep_off, True


@kernel
def copy_body(target: Bodies, source: Bodies, body: int) -> None:
    """A FLYING model is routed across a copy of the table that lacks the models it passes over."""
    place(target, body, source.x[body], source.y[body])
    target.radius[body], target.side[body] = source.radius[body], source.side[body]


@kernel
def plan_move(route: Route, state: Crawl, setup: Setup, model: int, x: float, y: float) -> None:
    """Fill in the route of a move that goes as far as it can toward a point."""
    set_out(route, state, model, allowance_of(state, setup, model), ENGAGED)
    if has(setup, model, Ability.FLYING):
        sky = local(Bodies)
        copy_body(sky, state.bodies, model)
        walk_toward(setup.ground, sky, route, x, y)
        cut_short(setup.ground, state.bodies, route, route.allowance)
    else:
        walk_toward(setup.ground, state.bodies, route, x, y)


@kernel
def ends_clear(route: Route, state: Crawl, setup: Setup) -> bool:
    x, y = route_end(route)
    return is_free(setup.ground, state.bodies, route.body, x, y, ENGAGED - 2 * TOUCH)


@kernel
def trace_move(route: Route, state: Crawl, setup: Setup, command: Command) -> int:
    """Fill in the route of a MOVE, and say why it is refused. One by eye goes as far as it can."""
    model, count = command.actor, int(min(max(command.amount, 1.0), MAX_POINTS))
    for index in range(count):
        if not is_on_floor(setup, command.points[index, 0], command.points[index, 1]):
            return Refusal.OFF_TABLE
    held = is_held(state, model)
    if command.by_eye:
        if held:
            return Refusal.ENGAGED
        plan_move(route, state, setup, model, command.points[0, 0], command.points[0, 1])
        return Refusal.NONE
    set_out(route, state, model, allowance_of(state, setup, model), 0.0 if held else ENGAGED)
    bodies: Bodies = state.bodies
    if has(setup, model, Ability.FLYING) and not held:
        bodies = local(Bodies)
        copy_body(bodies, state.bodies, model)
    obstacle = check_walk(setup.ground, bodies, route, command.points, count)
    if obstacle != Obstacle.NONE:
        return _refusal_for(obstacle)
    if not held:
        return Refusal.NONE if ends_clear(route, state, setup) else Refusal.NEAR_ENEMY
    refusal: int = Refusal.NONE
    for index in range(1, route.count):
        refusal = refusal or melee_refusal(state, model, route.x[index], route.y[index])
    return refusal


@kernel
def _refusal_for(obstacle: int) -> int:
    if obstacle == Obstacle.TOO_FAR:
        return Refusal.TOO_FAR
    if obstacle == Obstacle.NEAR_ENEMY:
        return Refusal.NEAR_ENEMY
    return Refusal.OFF_TABLE if obstacle == Obstacle.OFF_TABLE else Refusal.BLOCKED


@kernel
def melee_refusal(state: Crawl, model: int, x: float, y: float) -> int:
    """A move within a melee passes no point at which it would leave an enemy, or join another."""
    spot = base(x, y, state.bodies.radius[model])
    for enemy in range(state.bodies.count):
        if are_enemies(state, model, enemy):
            engaged = within(state, model, enemy, ENGAGED)
            if (gap(spot, base_of(state.bodies, enemy)) <= ENGAGED) != engaged:
                return Refusal.ENGAGED if engaged else Refusal.NEAR_ENEMY
    return Refusal.NONE


@kernel
def trace_exit(route: Route, state: Crawl, setup: Setup, model: int, entrance: int) -> int:
    """Fill in the route of a LEAVE, and say why it is refused."""
    if not 0 <= entrance < setup.entrance_count or state.models[model].seat == HORDE:
        return Refusal.NO_TARGET
    if is_held(state, model):
        return Refusal.ENGAGED
    door = setup.entrances[entrance]
    plan_move(route, state, setup, model, door.x, door.y)
    x, y = route_end(route)
    if gap(base(x, y, state.bodies.radius[model]), base(door.x, door.y, 0.0)) > DOORWAY:
        return Refusal.TOO_FAR
    return Refusal.NONE if ends_clear(route, state, setup) else Refusal.NEAR_ENEMY


@kernel
def travel(state: Crawl, setup: Setup, route: Route) -> None:
    """Every move on foot ends here, whatever caused it."""
    follow(state.bodies, route, state.log)
    if route.count > 1:
        arrive(state, setup, route.body)
    else:
        reveal_near(state, setup, route.body)


@kernel
def arrive(state: Crawl, setup: Setup, model: int) -> None:
    state.models[model].dug_in = False
    reveal_near(state, setup, model)
    announce(state, setup, Trigger.MOVES, model, NOBODY)


@kernel
def shove(state: Crawl, setup: Setup, model: int, x: float, y: float, inches: float) -> None:
    """So many inches in a straight line toward a point, stopping short of a wall or a base."""
    route = local(Route)
    while inches > 0:
        set_out(route, state, model, inches + _SHOVE_STEP, 0.0)
        to_x, to_y = along(route.x[0], route.y[0], x, y, inches)
        walk_toward(setup.ground, state.bodies, route, to_x, to_y)
        if route.arrived and route.count == 2:
            travel(state, setup, route)
            return
        inches -= _SHOVE_STEP


@kernel
def use_stride(state: Crawl, model: int) -> None:
    deeds = state.models[model].deeds
    deeds.moved |= deeds.stride == Stride.MOVE
    deeds.stride = Stride.MOVE


@kernel
def move(state: Crawl, setup: Setup, command: Command) -> None:
    route = local(Route)
    trace_move(route, state, setup, command)
    if command.by_eye and not ends_clear(route, state, setup):
        route.count = 1  # a retreat that cannot get clear does not move
    travel(state, setup, route)


@kernel
def leave(state: Crawl, setup: Setup, model: int, entrance: int) -> None:
    """The move ends off the table, so it reveals nothing."""
    route = local(Route)
    trace_exit(route, state, setup, model, entrance)
    follow(state.bodies, route, state.log)
    remove(state, setup, model, Fate.LEFT)
