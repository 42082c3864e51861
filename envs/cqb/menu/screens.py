"""The moves that only v1 offers: standing in an enemy's way, and leaving with no relic."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.menu import Menu
from wargym.envs.cqb.codes import Goal
from wargym.envs.cqb.menu.features import Features, Outlook, feet, has_room
from wargym.envs.cqb.menu.moves import (
    LEAST_MOVE,
    nearest_relics,
    offer_exit,
    offer_leaving,
    offer_move,
)
from wargym.envs.cqb.rules.markers import wounds
from wargym.envs.cqb.rules.measure import (
    BEYOND,
    ENGAGED,
    TOUCHING,
    cache_base,
    distance,
    marker_at,
    nearest_exit,
)
from wargym.envs.cqb.rules.movement import allowance_of
from wargym.envs.cqb.state import HORDE, Crawl, Setup
from wargym.envs.ground.bodies import base_of, is_free
from wargym.envs.ground.distances import stride, walking_distance
from wargym.envs.ground.geometry import Base, base, gap

THREAT = 14.0  # inches: what has no enemy this near needs no screen
IN_FRONT = 1.0  # inches between a screen and what it covers


@kernel
def list_screens(state: Crawl, setup: Setup, menu: Menu[Features], outlook: Outlook) -> None:
    """In front of a friendly bearer, of the nearest bearer's way out, and of the nearest relics."""
    model, bearer = outlook.model, outlook.bearer
    if state.models[model].relic or outlook.foe_count == 0:
        return
    if bearer != NOBODY:
        runner = base_of(state.bodies, bearer)
        if state.bodies.side[bearer] == state.bodies.side[model]:
            offer_screen(state, setup, menu, outlook, Goal.SCREEN_BEARER, bearer, runner)
        entrance = nearest_exit(setup, runner[0], runner[1], NOBODY)[0]
        door = marker_at(setup.entrances[entrance].x, setup.entrances[entrance].y)
        offer_screen(state, setup, menu, outlook, Goal.SCREEN_EXIT, entrance, door)
    cache = nearest_relics(state, state.bodies.x[model], state.bodies.y[model])
    if cache != NOBODY:
        offer_screen(state, setup, menu, outlook, Goal.SCREEN_CACHE, cache, cache_base(state, cache))


@kernel
def offer_screen(
    state: Crawl, setup: Setup, menu: Menu[Features], outlook: Outlook, goal: int, target: int, ward: Base
) -> None:
    """A spot that this move reaches, on the way to `ward` of the enemy that is nearest to it."""
    model, here = outlook.model, base_of(state.bodies, outlook.model)
    allowance, out = allowance_of(state, setup, model), ward[2] + IN_FRONT + here[2]
    if not has_room(menu) or distance(here[0], here[1], ward[0], ward[1]) > allowance + out:
        return
    threat, least = here, BEYOND
    for rank in range(outlook.foe_count):
        foe = base_of(state.bodies, outlook.foes[rank])
        if gap(ward, foe) < least:
            threat, least = foe, gap(ward, foe)
    if least > THREAT:
        return
    x, y, _ = stride(setup.ground, base(ward[0], ward[1], here[2]), threat[0], threat[1], out)
    near = distance(here[0], here[1], x, y) <= allowance + TOUCHING  # quicker to ask than the walk
    if near and is_free(setup.ground, state.bodies, model, x, y, ENGAGED):
        inches = walking_distance(setup.ground, here, x, y)
        if LEAST_MOVE <= inches <= allowance:
            row = offer_move(state, setup, menu, outlook, goal, target, x, y)
            row.arrives = 1.0
            if state.models[model].seat == HORDE:
                row.progress = feet(inches)


@kernel
def offer_way_home(state: Crawl, setup: Setup, menu: Menu[Features], outlook: Outlook) -> None:
    """A model with no relic in reach may make for the way out. One that is hurt may give up its errand."""
    model = state.models[outlook.model]
    idle = model.errand == NOBODY
    if model.seat == HORDE or model.relic or not has_room(menu) or not (idle or wounds(model) > 0):
        return
    x, y, _ = base_of(state.bodies, outlook.model)
    entrance, walk = nearest_exit(setup, x, y, NOBODY)
    if not offer_leaving(state, setup, menu, outlook.model, entrance, walk) and idle:
        offer_exit(state, setup, menu, outlook, entrance)
