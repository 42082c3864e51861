"""Where a model is offered to move."""

import math

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.menu import Command, Menu
from wargym.envs.cqb.codes import Goal, Order, Refusal
from wargym.envs.cqb.menu.errands import has_errand, inches_at_least, inches_home, inches_to_cache, next_leg
from wargym.envs.cqb.menu.features import (
    FOOT,
    Features,
    Outlook,
    add,
    aim_last,
    feet,
    show_goal,
    show_model,
    show_spot,
    spare_feet,
)
from wargym.envs.cqb.menu.memo import shelter_from
from wargym.envs.cqb.rules.measure import (
    BEYOND,
    ENGAGED,
    TOUCHING,
    distance,
    nearest_exit,
)
from wargym.envs.cqb.rules.movement import DOORWAY, allowance_of, melee_refusal, trace_exit, trace_move
from wargym.envs.cqb.rules.relics import touches_cache
from wargym.envs.cqb.state import HORDE, Crawl, Setup
from wargym.envs.ground.bodies import base_of, is_free
from wargym.envs.ground.destinations import away_from
from wargym.envs.ground.distances import (
    course_to,
    prefetch_sign,
    signed_distance,
    signed_stride,
    stride,
    stride_along,
)
from wargym.envs.ground.geometry import Base, base
from wargym.envs.ground.routes import Route

LEAST_MOVE = 0.2  # inches; anything shorter is not worth offering
RING = 12  # spots tried round a cache
STAND_OFF = 2.0  # from a cache that is wholly guarded
SHUFFLE = 4.0  # no move within a melee is longer
NEARLY_THERE = 2.5  # inches past a move's end, within which it might yet touch its goal
HEAD_START = 3.0  # how far ahead of a bearer the Horde tries to stand


@kernel
def list_moves(state: Crawl, setup: Setup, menu: Menu[Features], outlook: Outlook) -> None:
    """At most eight."""
    model, bearer = outlook.model, outlook.bearer
    nearest = outlook.foes[0] if outlook.foe_count > 0 else NOBODY
    if state.models[model].seat == HORDE:
        list_ambushes(state, setup, menu, outlook)
    elif state.models[model].relic:
        list_exits(state, setup, menu, outlook)
    else:
        list_caches(state, setup, menu, outlook)
    if nearest != NOBODY and not state.models[model].relic:
        offer_approach(state, setup, menu, outlook, nearest)
    if bearer != NOBODY and bearer != nearest and not state.models[model].relic:
        offer_approach(state, setup, menu, outlook, bearer)
    if nearest != NOBODY and outlook.gaps[0] <= FOOT:
        list_shelters(state, setup, menu, outlook, nearest)


@kernel
def offer_move(
    state: Crawl,
    setup: Setup,
    menu: Menu[Features],
    outlook: Outlook,
    goal: int,
    target: int,
    x: float,
    y: float,
) -> Features:
    """A move that ends at a point, or as near to it as other models allow."""
    model, errand = outlook.model, state.models[outlook.model].errand
    cache = target if goal == Goal.CACHE else errand
    if 0 <= cache < setup.crate_count:
        prefetch_sign(setup.crates[cache].signs, x, y)
    row = add(menu, Order.MOVE, model, target, goal)
    aim_last(menu, x, y)
    show_model(row, state, target if goal == Goal.ENEMY or goal == Goal.CUT_OFF else model)
    assigned = goal == Goal.EXIT or (goal == Goal.CACHE and cache == errand)
    brief = menu.brief and not assigned  # `scripted` minds its exposure only on an errand
    show_spot(row, state, setup, outlook, base(x, y, state.bodies.radius[model]), brief)
    show_goal(row, goal)
    if state.models[model].seat != HORDE and has_errand(state, model, cache):
        leg = next_leg(state, setup, model, cache, x, y)
        here = base_of(state.bodies, model)
        before = outlook.leg if cache == errand else next_leg(state, setup, model, cache, here[0], here[1])
        row.progress = feet(before - leg)
        row.slack = spare_feet(state, setup, model, cache, leg + allowance_of(state, setup, model))
        row.assigned = assigned
    return row


@kernel
def offer_stride(
    state: Crawl,
    setup: Setup,
    menu: Menu[Features],
    outlook: Outlook,
    goal: int,
    target: int,
    to: Base,
) -> None:
    """A move toward the point `to`, which stops short of it by its third number."""
    model, here = outlook.model, base_of(state.bodies, outlook.model)
    allowance = allowance_of(state, setup, model)
    x, y, whole = foresee_stride(setup, here, goal, target, to, allowance)
    inches = min(whole - to[2], allowance)
    if inches < LEAST_MOVE or whole > BEYOND:
        return
    row = offer_move(state, setup, menu, outlook, goal, target, x, y)
    row.arrives = inches < allowance and (goal != Goal.CACHE or to[2] == 0)
    if inches == allowance:  # the walk itself then finds its way round other models
        aim_last(menu, to[0], to[1])
    if state.models[model].seat == HORDE:
        row.progress = feet(inches)


@kernel
def foresee_stride(
    setup: Setup, here: Base, goal: int, target: int, to: Base, allowance: float
) -> tuple[float, float, float]:
    """Where a move would end, and the whole way's length. A far landmark's is read from its signs."""
    if goal == Goal.EXIT or (goal == Goal.CACHE and target < setup.crate_count):
        landmark = setup.entrances[target] if goal == Goal.EXIT else setup.crates[target]
        whole = signed_distance(landmark.signs, here[0], here[1])
        if whole > allowance + to[2] + NEARLY_THERE:
            x, y = signed_stride(setup.ground, landmark.signs, here[0], here[1], allowance)
            return x, y, whole
    return stride_along(setup.ground, here, course_to(setup.ground, here, to[0], to[1]), allowance, to[2])


@kernel
def offer_approach(state: Crawl, setup: Setup, menu: Menu[Features], outlook: Outlook, other: int) -> None:
    x, y, radius = base_of(state.bodies, other)
    hostile = state.bodies.side[other] != state.bodies.side[outlook.model]
    short = radius + state.bodies.radius[outlook.model] + ENGAGED + TOUCHING
    offer_stride(
        state, setup, menu, outlook, Goal.ENEMY if hostile else Goal.FRIEND, other, base(x, y, short)
    )


@kernel
def offer_cache(
    state: Crawl, setup: Setup, menu: Menu[Features], outlook: Outlook, cache: int, leg: float
) -> None:
    """Toward a cache `leg` inches off, and at last to a spot that touches it, if its guards leave one."""
    model, here = outlook.model, base_of(state.bodies, outlook.model)
    if cache == NOBODY or touches_cache(state, here, cache):
        return
    x, y, inches = state.caches[cache].x, state.caches[cache].y, allowance_of(state, setup, model)
    if leg > inches:
        offer_stride(state, setup, menu, outlook, Goal.CACHE, cache, base(x, y, 0.0))
        return
    found, spot_x, spot_y = spot_at_cache(state, setup, model, cache, False)
    if found:
        offer_stride(state, setup, menu, outlook, Goal.CACHE, cache, base(spot_x, spot_y, 0.0))
    else:
        offer_stride(state, setup, menu, outlook, Goal.CACHE, cache, base(x, y, here[2] + STAND_OFF))


@kernel
def spot_at_cache(
    state: Crawl, setup: Setup, model: int, cache: int, held: bool
) -> tuple[bool, float, float]:
    """The nearest of a ring of spots that touch a cache where a model may end a move."""
    x, y, radius = base_of(state.bodies, model)
    box = state.caches[cache]
    out = radius + box.radius + 0.8 * TOUCHING
    bearing = math.atan2(y - box.y, x - box.x)
    for spot in range(RING):
        angle = bearing + math.tau / RING * ((spot + 1) // 2) * (1 if spot % 2 else -1)
        to_x, to_y = box.x + out * math.cos(angle), box.y + out * math.sin(angle)
        free = is_free(setup.ground, state.bodies, model, to_x, to_y, 0.0 if held else ENGAGED)
        if free and not (held and melee_refusal(state, model, to_x, to_y)):
            return True, to_x, to_y
    return False, x, y


@kernel
def offer_shuffle(
    state: Crawl, setup: Setup, menu: Menu[Features], outlook: Outlook, x: float, y: float
) -> None:
    """A move within a melee, round an enemy to the cache that it guards."""
    cache = state.models[outlook.model].errand
    offer_move(state, setup, menu, outlook, Goal.CACHE, cache, x, y).arrives = 1.0
    menu.commands[menu.count - 1].by_eye = False


@kernel
def shuffle_to_cache(state: Crawl, setup: Setup, outlook: Outlook) -> tuple[bool, float, float]:
    model, here = outlook.model, base_of(state.bodies, outlook.model)
    cache = NOBODY if state.models[model].relic else state.models[model].errand
    if cache == NOBODY or not 0 < outlook.leg < SHUFFLE:
        return False, here[0], here[1]
    command = local(Command)
    found, command.points[0, 0], command.points[0, 1] = spot_at_cache(state, setup, model, cache, True)
    command.actor = model
    legal = found and trace_move(local(Route), state, setup, command) == Refusal.NONE
    return legal, command.points[0, 0], command.points[0, 1]


@kernel
def list_caches(state: Crawl, setup: Setup, menu: Menu[Features], outlook: Outlook) -> None:
    """The model's own errand, and the shortest other trip."""
    model, other, its_leg, least = outlook.model, NOBODY, BEYOND, BEYOND
    errand = state.models[model].errand
    for cache in range(state.cache_count):
        if state.caches[cache].relics > 0 and cache != errand:
            home = inches_home(state, setup, cache)
            if cache < setup.crate_count or inches_at_least(state, model, cache) + home < least:
                leg = inches_to_cache(
                    state, setup, model, cache, state.bodies.x[model], state.bodies.y[model]
                )
                other, its_leg, least = (
                    (cache, leg, leg + home) if leg + home < least else (other, its_leg, least)
                )
    offer_cache(state, setup, menu, outlook, errand, outlook.leg)
    offer_cache(state, setup, menu, outlook, other, its_leg)


@kernel
def list_exits(state: Crawl, setup: Setup, menu: Menu[Features], outlook: Outlook) -> None:
    """The two nearest entrances: off the table if the move is long enough, and otherwise toward them."""
    model, entrance = outlook.model, NOBODY
    for _ in range(2):
        entrance, walk = nearest_exit(setup, state.bodies.x[model], state.bodies.y[model], entrance)
        if offer_leaving(state, setup, menu, model, entrance, walk):
            return
        offer_exit(state, setup, menu, outlook, entrance)


@kernel
def offer_leaving(
    state: Crawl, setup: Setup, menu: Menu[Features], model: int, entrance: int, walk: float
) -> bool:
    """False if the move is too short for the `walk` to the entrance."""
    near = walk - state.bodies.radius[model] - DOORWAY <= allowance_of(state, setup, model) + TOUCHING
    if not near or trace_exit(local(Route), state, setup, model, entrance) != Refusal.NONE:
        return False
    row = add(menu, Order.LEAVE, model, entrance, 0)
    show_model(row, state, model)
    if state.models[model].relic:
        row.progress, row.arrives, row.assigned = feet(walk), 1.0, 1.0
    return True


@kernel
def offer_exit(state: Crawl, setup: Setup, menu: Menu[Features], outlook: Outlook, entrance: int) -> None:
    door, radius = setup.entrances[entrance], state.bodies.radius[outlook.model]
    offer_stride(state, setup, menu, outlook, Goal.EXIT, entrance, base(door.x, door.y, radius))


@kernel
def list_ambushes(state: Crawl, setup: Setup, menu: Menu[Features], outlook: Outlook) -> None:
    """For the Horde: ahead of the nearest bearer, in its doorway, or on the nearest relics."""
    model, bearer = outlook.model, outlook.bearer
    if bearer != NOBODY:
        runner = base_of(state.bodies, bearer)
        entrance = nearest_exit(setup, runner[0], runner[1], NOBODY)[0]
        door = setup.entrances[entrance]
        x, y, _ = stride(setup.ground, runner, door.x, door.y, HEAD_START)
        offer_stride(state, setup, menu, outlook, Goal.CUT_OFF, bearer, base(x, y, 0.0))
        offer_stride(state, setup, menu, outlook, Goal.EXIT, entrance, base(door.x, door.y, 1.0))
    cache = nearest_relics(state, state.bodies.x[model], state.bodies.y[model])
    if cache != NOBODY:
        to = base(state.caches[cache].x, state.caches[cache].y, 0.0)
        offer_stride(state, setup, menu, outlook, Goal.CACHE, cache, to)


@kernel
def nearest_relics(state: Crawl, x: float, y: float) -> int:
    nearest, least = NOBODY, BEYOND
    for cache in range(state.cache_count):
        apart = distance(x, y, state.caches[cache].x, state.caches[cache].y)
        if state.caches[cache].relics > 0 and apart < least:
            nearest, least = cache, apart
    return nearest


@kernel
def list_shelters(state: Crawl, setup: Setup, menu: Menu[Features], outlook: Outlook, foe: int) -> None:
    """Shelter from an enemy, and the spot furthest from it."""
    here, threat = base_of(state.bodies, outlook.model), base_of(state.bodies, foe)
    allowance = allowance_of(state, setup, outlook.model)
    spot = shelter_from(menu.memo, state, setup, outlook.model, foe, allowance)
    if spot.found and distance(here[0], here[1], spot.x, spot.y) >= LEAST_MOVE:
        offer_move(state, setup, menu, outlook, spot.goal, foe, spot.x, spot.y)
    x, y = away_from(setup.ground, here, threat[0], threat[1], allowance)
    if distance(here[0], here[1], x, y) >= LEAST_MOVE:
        offer_move(state, setup, menu, outlook, Goal.AWAY, foe, x, y)
