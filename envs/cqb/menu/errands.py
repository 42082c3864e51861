"""How far the bands have to go, and which model should fetch which relic. Advice, not rules."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.menu import Command
from wargym.envs.core.records import Array, Float32, Float64, Int8, Record, sized
from wargym.envs.cqb.rules.commands import apply
from wargym.envs.cqb.rules.measure import (
    BEYOND,
    MARKER_RADIUS,
    TOUCHING,
    distance,
    nearest_enemy,
    way_out,
    way_to_cache,
    way_to_crate,
)
from wargym.envs.cqb.rules.movement import DOORWAY, movement_of
from wargym.envs.cqb.rules.rolls import chance_of_success
from wargym.envs.cqb.state import HORDE, MAX_CACHES, MAX_MODELS, Crawl, Phase, Setup, Stride
from wargym.envs.ground.geometry import clamp

QUEUE = 5.0  # the inches that a model would walk rather than share a cache with more takers than relics
LONGEST_TRIP = 48.0
LUCK = 8.0  # with so many inches to spare a trip is as good as made, and with so many too few it is lost
BEARER_HOPE, SEEKER_HOPE = 0.9, 0.55  # at the best, since the Horde has a say
_NEAREST_TOUCH = 2.0  # a base of up to 60 mm touches a dropped relic from no further


class Errands(Record):
    cache: Array[Int8] = sized(MAX_MODELS)  # where each model should go, or NOBODY
    takers: Array[Int8] = sized(MAX_CACHES)
    homeward: Array[Float32] = sized(MAX_CACHES)
    urgency: Array[Float32] = sized(MAX_MODELS)  # the shortest trip of each model that has no errand yet


class _Ways(Record):
    inches: Array[Float64] = sized(MAX_CACHES)


@kernel
def inches_to_leave(state: Crawl, setup: Setup, model: int, x: float, y: float) -> float:
    return max(way_out(setup, x, y) - state.bodies.radius[model] - DOORWAY, 0.0)


@kernel
def inches_to_cache(state: Crawl, setup: Setup, model: int, cache: int, x: float, y: float) -> float:
    return inches_to_touch(state, model, cache, way_to_cache(state, setup, cache, x, y))


@kernel
def inches_to_touch(state: Crawl, model: int, cache: int, way: float) -> float:
    reach = state.bodies.radius[model] + state.caches[cache].radius + TOUCHING
    return max(way - reach, 0.0)


@kernel
def inches_at_least(state: Crawl, model: int, cache: int) -> float:
    """Quicker to find than the way to a dropped relic, which is never shorter, even as tables round it."""
    straight = distance(
        state.bodies.x[model], state.bodies.y[model], state.caches[cache].x, state.caches[cache].y
    )
    return inches_to_touch(state, model, cache, straight - TOUCHING)


@kernel
def has_errand(state: Crawl, model: int, cache: int) -> bool:
    return state.models[model].relic or cache != NOBODY


@kernel
def next_leg(state: Crawl, setup: Setup, model: int, cache: int, x: float, y: float) -> float:
    """The inches from a point to the way out if the model carries a relic, and otherwise to a cache."""
    if state.models[model].relic:
        return inches_to_leave(state, setup, model, x, y)
    return inches_to_cache(state, setup, model, cache, x, y)


@kernel
def last_leg(state: Crawl, setup: Setup, model: int, cache: int) -> float:
    """What is left to walk after `next_leg`."""
    return 0.0 if state.models[model].relic else inches_home(state, setup, cache)


@kernel
def inches_home(state: Crawl, setup: Setup, cache: int) -> float:
    """From a cache to safety. Against rivals a relic counts where it is."""
    saved = state.caches[cache].radius + 2 * MARKER_RADIUS + DOORWAY  # by stopping short at both ends
    return 0.0 if setup.opposed else way_out(setup, state.caches[cache].x, state.caches[cache].y) - saved


@kernel
def inches_left(state: Crawl, setup: Setup, model: int, dash_chance: float) -> float:
    """How far a model may yet move in the game, if that share of its dashes succeed."""
    deeds, later = state.models[model].deeds, setup.turns - max(state.turn, 1)
    moves = 0.0
    if not deeds.over:
        moves = int(not deeds.moved) + int(deeds.stride != Stride.MOVE) + dash_chance * (not deeds.dashed)
    now = movement_of(state, setup, model) * (0.5 if state.models[model].down else 1.0)
    return moves * now + later * setup.profiles[model].movement * (1 + dash_chance)


@kernel
def expected_inches(state: Crawl, setup: Setup, model: int) -> float:
    return inches_left(state, setup, model, chance_of_success(setup.profiles[model].dash_dice))


@kernel
def share_out(errands: Errands, state: Crawl, setup: Setup, team: int) -> None:
    """Send each empty-handed model of a team to a cache, those with the shortest trips choosing first."""
    models = setup.first[HORDE]
    for cache in range(state.cache_count):
        errands.homeward[cache] = inches_home(state, setup, cache)
    for model in range(models):
        errands.cache[model], errands.urgency[model] = NOBODY, BEYOND
        if (
            state.bodies.on_table[model]
            and state.bodies.side[model] == team
            and not state.models[model].relic
        ):
            errands.cache[model], errands.urgency[model] = best_errand(errands, state, setup, model)
    for _ in range(models):
        first = 0
        for model in range(models):
            first = model if errands.urgency[model] < errands.urgency[first] else first
        if errands.urgency[first] >= BEYOND:
            return
        cache = errands.cache[first]
        if errands.takers[cache] >= state.caches[cache].relics:
            cache = errands.cache[first] = best_errand(errands, state, setup, first)[0]
        errands.takers[cache] += 1
        errands.urgency[first] = BEYOND


@kernel
def best_errand(errands: Errands, state: Crawl, setup: Setup, model: int) -> tuple[int, float]:
    """The best cache that a model could still bring a relic from, or NOBODY; and what the trip costs."""
    reach = inches_left(state, setup, model, 1.0)
    return best_errand_from(errands, state, setup, model, state.bodies.x[model], state.bodies.y[model], reach)


@kernel
def best_errand_from(
    errands: Errands, state: Crawl, setup: Setup, model: int, x: float, y: float, reach: float
) -> tuple[int, float]:
    best, least, ways = NOBODY, BEYOND, local(_Ways)
    for crate in range(setup.crate_count):  # in a loop with no branch, the signs are fetched together
        ways.inches[crate] = way_to_crate(setup, crate, x, y)
    for cache in range(state.cache_count):
        relics = state.caches[cache].relics
        if relics == 0:
            continue
        queue = QUEUE * max(errands.takers[cache] + 1 - relics, 0)
        if cache >= setup.crate_count:  # no signs lead to a dropped relic, so the way there is slow to find
            straight = distance(x, y, state.caches[cache].x, state.caches[cache].y) - _NEAREST_TOUCH
            if straight + errands.homeward[cache] > min(reach, least - queue):
                continue
            ways.inches[cache] = way_to_cache(state, setup, cache, x, y)
        trip = inches_to_touch(state, model, cache, ways.inches[cache]) + errands.homeward[cache]
        if trip <= reach and trip + queue < least:
            best, least = cache, trip + queue
    return best, least


@kernel
def plan_errands(state: Crawl, setup: Setup) -> None:
    """Share the caches out afresh in each team of bands."""
    for team in range(1, setup.bands + 1 if setup.opposed else 2):
        errands = local(Errands)
        share_out(errands, state, setup, team)
        for model in range(setup.first[HORDE]):
            if state.bodies.side[model] == team:
                state.models[model].errand = errands.cache[model]
                note_trip(state, setup, model)


@kernel
def note_trip(state: Crawl, setup: Setup, model: int) -> None:
    walker, x, y = state.models[model], state.bodies.x[model], state.bodies.y[model]
    walker.trip, walker.hope = LONGEST_TRIP, 0.0
    if state.bodies.on_table[model] and has_errand(state, model, walker.errand):
        trip = next_leg(state, setup, model, walker.errand, x, y) + last_leg(
            state, setup, model, walker.errand
        )
        in_time = clamp(0.5 + (expected_inches(state, setup, model) - trip) / (2 * LUCK), 0.0, 1.0)
        walker.trip, walker.hope = min(trip, LONGEST_TRIP), SEEKER_HOPE * in_time
        walker.leeway = nearest_enemy(state, model)[1]
        if walker.relic:
            walker.hope = BEARER_HOPE * (1.0 if setup.opposed else in_time)


@kernel
def advise(state: Crawl, setup: Setup, actor: int, partner: int) -> None:
    """Bring the advice up to date, after a command of these models or of NOBODY."""
    for model in (actor, partner):
        if model != NOBODY and state.task_count == 0:
            note_trip(state, setup, model)
    if state.phase == Phase.CHOOSE and state.to_move > HORDE:
        plan_errands(state, setup)


@kernel
def apply_and_advise(state: Crawl, setup: Setup, command: Command) -> None:
    chosen = state.phase == Phase.CHOOSE
    actor, partner = command.actor if chosen else state.active, command.target if chosen else state.partner
    apply(state, setup, command)
    advise(state, setup, actor, partner)
