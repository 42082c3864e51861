"""The tape measure: who is near whom, who sees whom, and how far it is to a relic or a way out."""

import math

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.cqb.rules.verdicts import as_ruled
from wargym.envs.cqb.state import HORDE, MAX_MODELS, Claim, Crawl, Fate, Setup
from wargym.envs.ground.bodies import NO_SIDE, all_but, around, base_of, gap_between
from wargym.envs.ground.distances import signed_distance, walking_distance
from wargym.envs.ground.geometry import TOUCH, Base, along, base, gap
from wargym.envs.ground.lanes import Set, members
from wargym.envs.ground.layout import gap_to_edge, nearest_on
from wargym.envs.ground.sight import cover_from, sees

ENGAGED = 1.0  # inches
TOUCHING = 0.25  # what counts as contact with a crate, a doorway or cover
MARKER_RADIUS = 0.5  # of a token or a dropped relic
CRATE_RADIUS = 1.0  # a crate stands on a 50 mm base
MODEL_HEIGHT = 1.25  # terrain any higher blocks sight
BEYOND = 200.0  # further than anything on a table


@kernel
def on_table(state: Crawl, model: int) -> bool:
    """Safe for any number."""
    return 0 <= model < MAX_MODELS and state.bodies.on_table[model]


@kernel
def headcount(state: Crawl, setup: Setup, seat: int) -> tuple[int, int, int, int]:
    """A force's models on the table, those of them that are Down, its losses, and those yet to activate."""
    present = down = lost = ready = 0
    for number in range(setup.first[seat], setup.end[seat]):
        model = state.models[number]
        present, down = present + state.bodies.on_table[number], down + model.down
        ready += state.bodies.on_table[number] & (not model.deeds.activated)
        lost += (
            (model.fate == Fate.OUT_OF_ACTION) | (model.fate == Fate.FLED) | (model.fate == Fate.SWALLOWED)
        )
    return present, down, lost, ready


@kernel
def is_on_floor(setup: Setup, x: float, y: float) -> bool:
    return 0.0 <= x <= setup.ground.width and 0.0 <= y <= setup.ground.depth


@kernel
def are_enemies(state: Crawl, model: int, other: int) -> bool:
    """Whether `other` is on the table, and an enemy of `model`."""
    return state.bodies.on_table[other] and state.bodies.side[other] != state.bodies.side[model]


@kernel
def are_friends(state: Crawl, model: int, other: int) -> bool:
    """Whether `other` is another model on the table, of the same band or of an allied one."""
    return state.bodies.on_table[other] and other != model and not are_enemies(state, model, other)


@kernel
def within(state: Crawl, model: int, other: int, inches: float) -> bool:
    bodies = state.bodies
    across, down = bodies.x[model] - bodies.x[other], bodies.y[model] - bodies.y[other]
    reach = inches + bodies.radius[model] + bodies.radius[other]
    return across * across + down * down <= reach * reach


@kernel
def models_near(state: Crawl, spot: Base, inches: float) -> Set:
    """Those worth measuring to: all within so many inches, and any that are a hair further."""
    return around(state.bodies, spot, inches, NO_SIDE)


@kernel
def enemies_near(state: Crawl, model: int, inches: float) -> Set:
    return around(state.bodies, base_of(state.bodies, model), inches, state.bodies.side[model])


@kernel
def enemies_of(state: Crawl, model: int) -> Set:
    return all_but(state.bodies, state.bodies.side[model])


@kernel
def is_engaged(state: Crawl, model: int) -> bool:
    for enemy in members(enemies_near(state, model, ENGAGED)):
        if within(state, model, enemy, ENGAGED):
            return True
    return False


@kernel
def nearest_enemy(state: Crawl, model: int) -> tuple[int, float]:
    """It and the gap to it, or NOBODY."""
    nearest, least = NOBODY, BEYOND
    for enemy in members(enemies_of(state, model)):
        apart = gap_between(state.bodies, model, enemy)
        nearest, least = enemy if apart <= least else nearest, min(apart, least)
    return nearest, least


@kernel
def nearest_band_model(state: Crawl, setup: Setup, spot: Base, bearing: bool) -> tuple[int, float]:
    """It and the gap to it, or NOBODY. With `bearing`, only those that carry a relic count."""
    nearest, least = NOBODY, BEYOND
    for model in range(setup.first[HORDE]):
        if state.bodies.on_table[model] and (state.models[model].relic or not bearing):
            apart = gap(spot, base_of(state.bodies, model))
            if apart < least:
                nearest, least = model, apart
    return nearest, least


@kernel
def in_sight(state: Crawl, setup: Setup, model: int, spot: Base) -> bool:
    return sees(setup.ground, base_of(state.bodies, model), spot, MODEL_HEIGHT)


@kernel
def can_see(state: Crawl, setup: Setup, model: int, other: int) -> bool:
    seen = in_sight(state, setup, model, base_of(state.bodies, other))
    return as_ruled(state, Claim.SIGHT, model, other, seen)


@kernel
def has_cover(state: Crawl, setup: Setup, target: int, attacker: int) -> bool:
    attacking, hiding = base_of(state.bodies, attacker), base_of(state.bodies, target)
    covered = state.models[target].dug_in or cover_from(setup.ground, attacking, hiding, TOUCHING) != NOBODY
    return as_ruled(state, Claim.COVER, attacker, target, covered)


@kernel
def nearest_terrain(setup: Setup, spot: Base, inches: float, largest: float) -> tuple[int, float, float]:
    """The nearest piece in reach with no side over `largest`, or NOBODY; and where a base touches it."""
    nearest, x, y = NOBODY, spot[0], spot[1]
    for number in range(setup.ground.piece_count):
        piece, longest = setup.ground.pieces[number], 0.0
        for side in range(piece.first_edge, piece.first_edge + piece.edge_count):
            longest = max(longest, setup.ground.edges[side].span)
        for side in range(piece.first_edge, piece.first_edge + piece.edge_count * (longest <= largest)):
            edge = setup.ground.edges[side]
            if gap_to_edge(edge, spot) <= inches:
                nearest, inches, (x, y) = number, gap_to_edge(edge, spot), nearest_on(edge, spot[0], spot[1])
                x, y = along(x, y, spot[0], spot[1], edge.half + spot[2] + 4 * TOUCH)
    return nearest, x, y


@kernel
def marker_at(x: float, y: float) -> Base:
    return base(x, y, MARKER_RADIUS)


@kernel
def cache_base(state: Crawl, cache: int) -> Base:
    return base(state.caches[cache].x, state.caches[cache].y, state.caches[cache].radius)


@kernel
def distance(x: float, y: float, to_x: float, to_y: float) -> float:
    return math.sqrt((to_x - x) ** 2 + (to_y - y) ** 2)


@kernel
def nearest_exit(setup: Setup, x: float, y: float, other_than: int) -> tuple[int, float]:
    """An entrance and the walk to it, round walls but not models."""
    nearest, least = 0, BEYOND
    for entrance in range(setup.entrance_count):
        walk = signed_distance(setup.entrances[entrance].signs, x, y)
        if walk < least and entrance != other_than:
            nearest, least = entrance, walk
    return nearest, least


@kernel
def way_out(setup: Setup, x: float, y: float) -> float:
    return min(signed_distance(setup.exits, x, y), BEYOND)


@kernel
def way_to_crate(setup: Setup, crate: int, x: float, y: float) -> float:
    return min(signed_distance(setup.crates[crate].signs, x, y), BEYOND)


@kernel
def way_to_cache(state: Crawl, setup: Setup, cache: int, x: float, y: float) -> float:
    if cache < setup.crate_count:
        return way_to_crate(setup, cache, x, y)
    dropped = state.caches[cache]
    return min(walking_distance(setup.ground, marker_at(x, y), dropped.x, dropped.y), BEYOND)
