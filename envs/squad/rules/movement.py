"""Moves, rough ground, jumps and heaps of bodies."""

from wargym.envs.core.events import NOBODY, emit
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.menu import MAX_POINTS, Command
from wargym.envs.ground.bodies import base_of, gap_between
from wargym.envs.ground.geometry import FAR, TOUCH, Base, base, clamp, gap
from wargym.envs.ground.lanes import members
from wargym.envs.ground.routes import (
    Route,
    begin,
    cut_short,
    first_entry,
    follow,
    piece_along,
    point_at,
    route_end,
    route_length,
)
from wargym.envs.ground.walking import Obstacle, check_walk, walk_to_contact, walk_toward
from wargym.envs.squad.codes import Act, EventKind, Going
from wargym.envs.squad.rules.rolls import pass_chance, passes, two_dice
from wargym.envs.squad.state import Battle, Setup, alive, enemies_near, peers_of, squad_of

KEEP_OFF = 0.25  # only an assault comes this near an enemy
DISPERSAL = 1.0
PENALTY_PER_GRADE = 2  # −2 on moderate ground, −4 on hard, −6 on very hard
HEAP_BODIES, HEAP_REACH, HEAP_TOLL = 3, 1.0, 4.0

_HEAP_PACE = 0.25  # between looks for a heap underfoot


@kernel
def allowance_of(setup: Setup, kind: int, model: int, gait: int) -> float:
    move = setup.profiles[model].move
    if kind == Act.MOVE:
        return move * gait
    if kind == Act.DISPERSE:
        return DISPERSAL
    return move / 2 if kind in (Act.STEP, Act.REGROUP) else move


@kernel
def in_contact(state: Battle, setup: Setup, model: int) -> bool:
    bodies = state.bodies
    for enemy in members(enemies_near(state, model, TOUCH)):
        reach = bodies.radius[model] + bodies.radius[enemy] + TOUCH
        apart = (bodies.x[enemy] - bodies.x[model]) ** 2 + (bodies.y[enemy] - bodies.y[model]) ** 2
        if apart <= reach * reach:
            return True
    return False


@kernel
def set_out(route: Route, state: Battle, model: int, allowance: float) -> None:
    begin(route, state.bodies, model, allowance)
    route.keep_off, route.through_friends = KEEP_OFF, True


@kernel
def point_count(command: Command) -> int:
    return int(clamp(command.amount, 1, MAX_POINTS)) if command.kind == Act.MOVE else 1


@kernel
def obstacle_to(route: Route, state: Battle, setup: Setup, command: Command) -> int:
    """What forbids a move along a command's points. If nothing does, `route` is that move."""
    set_out(route, state, command.actor, allowance_of(setup, command.kind, command.actor, command.option))
    return check_walk(setup.ground, state.bodies, route, command.points, point_count(command))


@kernel
def move(state: Battle, setup: Setup, command: Command) -> None:
    """A bot's move goes as far as it can, and so does a person's that a reaction has blocked."""
    route, last = local(Route), point_count(command) - 1
    if command.by_eye or obstacle_to(route, state, setup, command) != Obstacle.NONE:
        allowance = allowance_of(setup, command.kind, command.actor, command.option)
        head_for(state, setup, command.actor, allowance, command.points[last, 0], command.points[last, 1])
    else:
        travel(state, setup, route)


@kernel
def head_for(state: Battle, setup: Setup, model: int, allowance: float, x: float, y: float) -> None:
    route = local(Route)
    set_out(route, state, model, allowance)
    walk_toward(setup.ground, state.bodies, route, x, y)
    travel(state, setup, route)


@kernel
def close_with(state: Battle, setup: Setup, model: int, allowance: float, other: int, apart: float) -> bool:
    """Move toward a spot so far from another model. True if it gets there."""
    route = local(Route)
    set_out(route, state, model, allowance)
    walk_to_contact(setup.ground, state.bodies, route, other, apart)
    travel(state, setup, route)
    return route.arrived


@kernel
def travel(state: Battle, setup: Setup, route: Route) -> None:
    _cross_the_ground(state, setup, route)
    model, (x, y) = state.models[route.body], route_end(route)
    if route_length(route) > TOUCH:
        model.shift_x, model.shift_y = x - route.x[0], y - route.y[0]
        model.moved, model.holding = model.moved + route_length(route), False
    follow(state.bodies, route, state.log)


@kernel
def _cross_the_ground(state: Battle, setup: Setup, route: Route) -> None:
    """Test for each jump and patch of rough ground that a route enters, and end it at the first failure."""
    ground, model = setup.ground, route.body
    passed, penalty, heap = 0.0, 0, _heap_entry(state, route)
    starts_on = piece_along(ground, route, 0.0)
    going: int
    while True:
        piece, inches = first_entry(ground, route, passed)
        if heap <= inches:
            going, inches, heap = Going.HARD, heap, FAR
            cut_short(ground, state.bodies, route, max(route.allowance - HEAP_TOLL, inches))
        elif piece == NOBODY:
            return
        else:
            going, passed = Going.OPEN if piece == starts_on else ground.pieces[piece].roughness, inches
        penalty += penalty_of(going)
        if going != Going.OPEN and not _gets_across(state, setup, model, going, penalty):
            cut_short(ground, state.bodies, route, inches - state.bodies.radius[model])
            emit(state.log, EventKind.STOPPED, model, NOBODY, going)
            return


@kernel
def penalty_of(going: int) -> int:
    return 0 if going == Going.JUMP else PENALTY_PER_GRADE * going


@kernel
def _test_for(state: Battle, setup: Setup, model: int, going: int, penalty: int) -> tuple[int, int]:
    """The roll that its group has made this turn, or 0, and the number that it must be under."""
    profile = setup.profiles[model]
    if going == Going.JUMP:
        return state.models[model].jump_roll + 0, profile.move + 0
    double_one = 2 + state.models[model].disoriented  # which always passes
    return state.models[model].rough_roll + 0, max(profile.maximum_move - penalty, double_one)


@kernel
def crossing_chance(state: Battle, setup: Setup, model: int, going: int, penalty: int) -> float:
    total, under = _test_for(state, setup, model, going, penalty)
    return 1.0 * passes(state, model, total, under) if total else pass_chance(state, model, under)


@kernel
def _gets_across(state: Battle, setup: Setup, model: int, going: int, penalty: int) -> bool:
    total, under = _test_for(state, setup, model, going, penalty)
    if total == 0:
        total = two_dice(state)
        if going == Going.JUMP:
            for mate in squad_of(setup, model):
                if setup.profiles[mate].move == setup.profiles[model].move:
                    state.models[mate].jump_roll = total
        else:
            for peer in peers_of(setup, model):
                state.models[peer].rough_roll = total
    return passes(state, model, total, under)


@kernel
def pile_up(state: Battle) -> None:
    """A body with two more within an inch of it makes a heap of all three."""
    dead = 0
    for model in range(state.bodies.count):
        dead |= (not alive(state, model)) << model
    for model in range(state.bodies.count):
        near, count = 0, 0
        for other in range(state.bodies.count if (dead >> model) & 1 else 0):
            if (dead >> other) & 1 and gap_between(state.bodies, model, other) <= HEAP_REACH:
                near, count = near | 1 << other, count + 1
        state.has_heaps |= count >= HEAP_BODIES
        for other in range(state.bodies.count if count >= HEAP_BODIES else 0):
            state.models[other].heaped |= (near >> other) & 1 == 1


@kernel
def _is_on_a_heap(state: Battle, spot: Base) -> bool:
    for fallen in range(state.bodies.count):
        if state.models[fallen].heaped and gap(spot, base_of(state.bodies, fallen)) < 0:
            return True
    return False


@kernel
def _heap_entry(state: Battle, route: Route) -> float:
    """How far along a route its base first comes onto a heap, or FAR. Leaving one needs no test."""
    inches, was_on = 0.0, True
    while state.has_heaps and inches <= route_length(route):
        x, y = point_at(route, inches)
        is_on = _is_on_a_heap(state, base(x, y, state.bodies.radius[route.body]))
        if is_on and not was_on:
            return inches
        inches, was_on = inches + _HEAP_PACE, is_on
    return FAR
