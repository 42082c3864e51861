"""The entity view: a row for the game itself, then models, tokens, caches, entrances and terrain."""

from wargym.envs.core.entities import Entities
from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.menu import Command
from wargym.envs.core.records import Array, Float32
from wargym.envs.cqb.codes import Goal, Injury, Order
from wargym.envs.cqb.menu.features import feet
from wargym.envs.cqb.observation import allegiance
from wargym.envs.cqb.rules.activation import may_act
from wargym.envs.cqb.rules.injury import softened
from wargym.envs.cqb.rules.kit import holds, range_of, weapon_of
from wargym.envs.cqb.rules.measure import cache_base, is_engaged, marker_at, on_table, way_out
from wargym.envs.cqb.rules.profile import ENTRANCES_PER_BAND, MAX_ENTRANCES
from wargym.envs.cqb.rules.relics import relics_out
from wargym.envs.cqb.rules.tokens import is_waiting, spare_tokens
from wargym.envs.cqb.state import HORDE, MAX_CACHES, MAX_MARKERS, MAX_MODELS, TOKENS, Crawl, Phase, Setup
from wargym.envs.ground.bodies import base_of
from wargym.envs.ground.entities import Facing, GroundEntity, fill_disc, fill_terrain
from wargym.envs.ground.geometry import Base, base

FIRST_MODEL = 1
FIRST_TOKEN = FIRST_MODEL + MAX_MODELS
FIRST_CACHE = FIRST_TOKEN + TOKENS
FIRST_ENTRANCE = FIRST_CACHE + MAX_CACHES
FIRST_PIECE = FIRST_ENTRANCE + MAX_ENTRANCES
PIECES = 80  # of terrain; a map with more shows those nearest to the acting model


class Thing(GroundEntity):
    game: Float32  # 1 for the first row, which holds the next six fields
    turns_left: Float32  # after this one, in fours
    relics_needed: Float32  # still to be carried off in co-op, in threes
    steal_chance: Float32  # between two of the bands' activations
    spare_tokens: Float32  # off the table, in twenties
    spare_standard: Float32  # the Horde's standard models that have yet to appear, in twenties
    spare_elites: Float32  # its elites that have yet to, in tens
    model: Float32  # 1 for a model
    token: Float32  # 1 for a token
    cache: Float32  # 1 for a crate or a dropped relic
    entrance: Float32  # 1 for an entrance
    ours: Float32  # 1 for a model, token or entrance of the viewer's team, and -1 for another's
    own_seat: Float32  # 1 for a model or an entrance of the viewer's own seat
    relics: Float32  # that it holds
    exit_distance: Float32  # feet on foot to the nearest entrance
    deploying: Float32  # 1 for a band's model that has yet to be placed; its x and y are 0
    acting: Float32  # 1 for a model in its activation, or the token that is to creep
    ready: Float32  # 1 if the model has yet to activate this turn
    engaged: Float32  # 1 if it is within 1 inch of an enemy
    down: Float32  # 1 if it is Down
    shaken: Float32  # 1 if its force is Shaken
    blood: Float32  # markers, in sixes
    infection: Float32  # markers, in sixes
    blessings: Float32  # markers, in sixes
    elite: Float32  # 1 for one of the Horde's elites
    tough: Float32  # 1 if it would survive its next Out of Action
    movement: Float32  # in feet
    ranged: Float32  # its DICE, in threes
    melee: Float32  # its DICE, in threes
    armour: Float32  # its injury modifier, in threes
    reach: Float32  # feet: the range of its longest weapon
    hope: Float32  # roughly, the chance that it brings a relic out


@kernel
def fill(state: Crawl, setup: Setup, seat: int, rows: Array[Thing]) -> None:
    facing = facing_of(setup, seat)
    show_game(rows[0], state, setup)
    for model in range(setup.end[HORDE]):
        row = rows[FIRST_MODEL + model]
        if on_table(state, model):
            show_place(row, setup, facing, base_of(state.bodies, model))
            row.engaged = is_engaged(state, model)
        elif is_deploying(state, setup, model):
            row.present = row.deploying = 1.0
        if row.present:
            show_model(row, state, setup, seat, model)
    for number in range(TOKENS):
        token, row = state.tokens[number], rows[FIRST_TOKEN + number]
        if token.on_table:
            show_place(row, setup, facing, marker_at(token.x, token.y))
            row.token, row.ours = 1.0, 1.0 if seat == HORDE else -1.0
            row.acting = state.phase == Phase.CREEP and state.creeping == number
    for cache in range(state.cache_count):
        row = rows[FIRST_CACHE + cache]
        if cache < setup.crate_count or state.caches[cache].relics > 0:
            show_place(row, setup, facing, cache_base(state, cache))
            row.cache, row.relics = 1.0, state.caches[cache].relics
    for entrance in range(setup.entrance_count):
        door, row = setup.entrances[entrance], rows[FIRST_ENTRANCE + entrance]
        band = 1 + entrance // ENTRANCES_PER_BAND
        fill_disc(row, setup.ground, facing, base(door.x, door.y, 0.0))
        row.entrance, row.own_seat = 1.0, band == seat
        row.ours = 1.0 if state.team[band] == state.team[seat] else -1.0
    focus = base(setup.ground.width / 2, setup.ground.depth / 2, 0.0)
    if on_table(state, state.active):
        focus = base_of(state.bodies, state.active)
    fill_terrain(rows, FIRST_PIECE, setup.ground, facing, focus)


@kernel
def facing_of(setup: Setup, seat: int) -> Facing:
    """A band looks in from the edge of its first entrance, and the Horde from the top of the map."""
    if seat == HORDE or (seat - 1) * ENTRANCES_PER_BAND >= setup.entrance_count:
        return 0.0, 1.0
    door = setup.entrances[(seat - 1) * ENTRANCES_PER_BAND]
    east, south = 0.5 - door.x / setup.ground.width, 0.5 - door.y / setup.ground.depth
    if abs(east) > abs(south):
        return 1.0 if east > 0 else -1.0, 0.0
    return 0.0, 1.0 if south > 0 else -1.0


@kernel
def is_deploying(state: Crawl, setup: Setup, model: int) -> bool:
    return state.phase == Phase.DEPLOY and 0 <= model < setup.first[HORDE] and is_waiting(state, model)


@kernel
def show_game(row: Thing, state: Crawl, setup: Setup) -> None:
    row.present = row.game = 1.0
    row.turns_left, row.steal_chance = (setup.turns - state.turn) / 4, (7 - setup.steal_on) / 6
    row.relics_needed = 0.0 if setup.opposed else (setup.relics_to_win - relics_out(state)) / 3
    row.spare_tokens = (spare_tokens(state) - (TOKENS - setup.tokens)) / 20
    for model in range(setup.first[HORDE], setup.end[HORDE]):
        if is_waiting(state, model) and model < setup.first_elite:
            row.spare_standard += 1 / 20
        elif is_waiting(state, model):
            row.spare_elites += 1 / 10


@kernel
def show_place(row: Thing, setup: Setup, facing: Facing, spot: Base) -> None:
    fill_disc(row, setup.ground, facing, spot)
    row.exit_distance = feet(way_out(setup, spot[0], spot[1]))


@kernel
def show_model(row: Thing, state: Crawl, setup: Setup, seat: int, number: int) -> None:
    model, profile = state.models[number], setup.profiles[number]
    row.model, row.ours, row.own_seat = 1.0, allegiance(state, seat, number), model.seat == seat
    row.acting, row.ready, row.down = may_act(state, number), not model.deeds.activated, model.down
    row.relics, row.hope, row.shaken = model.relic, model.hope, state.forces[model.seat].shaken
    row.blood, row.infection = model.blood / MAX_MARKERS, model.infection / MAX_MARKERS
    row.blessings, row.elite = model.blessings / MAX_MARKERS, number >= setup.first_elite
    row.tough = softened(state, setup, number, Injury.OUT_OF_ACTION) != Injury.OUT_OF_ACTION
    row.movement, row.armour = feet(profile.movement), profile.armour / 3
    row.ranged, row.melee = profile.ranged / 3, profile.melee / 3
    for slot in range(profile.weapon_count):
        if holds(state, setup, number, slot):
            row.reach = max(row.reach, feet(range_of(weapon_of(setup, number, slot))))


@kernel
def link(state: Crawl, setup: Setup, command: Command) -> tuple[int, int]:
    order, target = command.kind, int(command.target)
    goal = command.option if order == Order.MOVE or order == Order.CREEP else NOBODY
    actor = FIRST_TOKEN + state.creeping
    if state.phase != Phase.CREEP:
        actor = row_of_model(state, setup, command.actor)
    if target == NOBODY:
        return actor, NOBODY
    if order == Order.DEPLOY or order == Order.LEAVE or goal in (Goal.EXIT, Goal.SCREEN_EXIT):
        return actor, FIRST_ENTRANCE + target
    if order == Order.TAKE or goal in (Goal.CACHE, Goal.SCREEN_CACHE):
        shown = target < setup.crate_count or state.caches[target].relics > 0
        return actor, FIRST_CACHE + target if shown else NOBODY
    return actor, row_of_model(state, setup, target)


@kernel
def row_of_model(state: Crawl, setup: Setup, model: int) -> int:
    return FIRST_MODEL + model if on_table(state, model) or is_deploying(state, setup, model) else NOBODY


ENTITIES = Entities(row=Thing, count=FIRST_PIECE + PIECES, fill=fill, link=link)
