"""The choices offered between activations: where to deploy, whom to activate, where a token creeps."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.menu import Menu
from wargym.envs.core.records import Array, Float64, Int8, Record, sized
from wargym.envs.cqb.codes import Goal, Order, Refusal
from wargym.envs.cqb.menu.errands import (
    LONGEST_TRIP,
    Errands,
    best_errand_from,
    has_errand,
    next_leg,
    share_out,
)
from wargym.envs.cqb.menu.features import (
    FOOT,
    Features,
    add,
    aim_last,
    feet,
    has_room,
    show_bearings,
    show_goal,
    show_model,
    spare_feet,
    worth,
)
from wargym.envs.cqb.menu.moves import nearest_relics
from wargym.envs.cqb.rules.activation import activation_refusal, is_ready, partner_of
from wargym.envs.cqb.rules.attacks import best_blade
from wargym.envs.cqb.rules.chances import attack_chances, imagine
from wargym.envs.cqb.rules.charge import charge_chance
from wargym.envs.cqb.rules.deployment import (
    entrances_for,
    infiltration_refusal,
    may_start_ahead,
    next_to_deploy,
)
from wargym.envs.cqb.rules.kit import range_of, weapon_of
from wargym.envs.cqb.rules.measure import (
    BEYOND,
    ENGAGED,
    can_see,
    distance,
    marker_at,
    nearest_band_model,
    nearest_enemy,
    nearest_exit,
)
from wargym.envs.cqb.rules.rolls import chance_of_success
from wargym.envs.cqb.rules.tokens import creep_toward, creeping_token, is_watched
from wargym.envs.cqb.state import HORDE, MAX_MODELS, Crawl, Setup, Task
from wargym.envs.ground.bodies import base_of, gap_between
from wargym.envs.ground.distances import stride, walking_distance
from wargym.envs.ground.geometry import Base, base
from wargym.envs.ground.lanes import lowest_bit


@kernel
def list_deployments(state: Crawl, setup: Setup, menu: Menu[Features]) -> None:
    model, errands = next_to_deploy(state, setup, state.to_move), local(Errands)
    share_out(errands, state, setup, state.team[state.to_move])
    first, end = entrances_for(state, setup, model)
    for entrance in range(first, end):
        door = setup.entrances[entrance]
        row = add(menu, Order.DEPLOY, model, entrance, 0)
        cache = show_start(row, errands, state, setup, model, door.x, door.y)
        if cache != NOBODY and may_start_ahead(state, setup, model):
            start, goal = base(door.x, door.y, state.bodies.radius[model]), state.caches[cache]
            for inches in range(int(2 * FOOT), 1, -2):
                x, y, _ = stride(setup.ground, start, goal.x, goal.y, inches)
                if infiltration_refusal(state, setup, model, x, y) == Refusal.NONE:
                    show_start(add(menu, Order.DEPLOY, model, NOBODY, 0), errands, state, setup, model, x, y)
                    aim_last(menu, x, y)
                    break


@kernel
def show_start(
    row: Features, errands: Errands, state: Crawl, setup: Setup, model: int, x: float, y: float
) -> int:
    """Returns the cache that a model starting there should make for, allowing for those already placed."""
    cache, cost = best_errand_from(errands, state, setup, model, x, y, BEYOND)
    row.progress = feet(LONGEST_TRIP - cost)
    if cache != NOBODY:
        row.slack = spare_feet(state, setup, model, cache, next_leg(state, setup, model, cache, x, y))
        row.assigned = errands.takers[cache] < state.caches[cache].relics
    return cache


class _Neighbours(Record):
    """Each ready model's nearest enemy, and the gap to it."""

    enemy: Array[Int8] = sized(MAX_MODELS)
    apart: Array[Float64] = sized(MAX_MODELS)


@kernel
def list_ready_models(state: Crawl, setup: Setup, menu: Menu[Features]) -> None:
    """The nearest to an enemy heads the menu, so it is never left off."""
    first, end, near = setup.first[state.to_move], setup.end[state.to_move], local(_Neighbours)
    foremost, ready = NOBODY, 0  # a bit for each, from the first
    for model in range(first, end):
        if activation_refusal(state, setup, model, NOBODY) == Refusal.NONE:
            ready |= 1 << (model - first)
            near.enemy[model], near.apart[model] = nearest_enemy(state, model)
            if foremost == NOBODY or near.apart[model] < near.apart[foremost]:
                foremost = model
    offer_model(state, setup, menu, near, foremost, NOBODY)
    while ready:
        model, ready = first + lowest_bit(ready), ready & (ready - 1)
        if model != foremost and has_room(menu):
            offer_model(state, setup, menu, near, model, NOBODY)
        if partner_of(state, setup, model) != NOBODY and has_room(menu):
            offer_model(state, setup, menu, near, model, partner_of(state, setup, model))


@kernel
def offer_model(
    state: Crawl, setup: Setup, menu: Menu[Features], near: _Neighbours, model: int, partner: int
) -> None:
    row, here = add(menu, Order.ACTIVATE, model, partner, 0), base_of(state.bodies, model)
    enemy, apart = near.enemy[model], near.apart[model]
    bearer, errand = nearest_band_model(state, setup, here, True)[0], state.models[model].errand
    show_model(row, state, model)
    show_bearings(row, state, setup, here, NOBODY if bearer == model else bearer)
    row.enemy_distance, row.uses = feet(apart), partner != NOBODY
    if state.models[model].seat == HORDE:
        show_prospect(row, state, setup, model, enemy)
        if bearer != NOBODY and bearer != enemy:
            show_prospect(row, state, setup, model, bearer)
    elif has_errand(state, model, errand):
        leg = next_leg(state, setup, model, errand, here[0], here[1])
        row.slack, row.assigned = spare_feet(state, setup, model, errand, leg), 1.0
        row.arrives = leg <= setup.profiles[model].movement


@kernel
def show_prospect(row: Features, state: Crawl, setup: Setup, model: int, target: int) -> None:
    """Roughly what a model could do to a target in one activation, if that beats what the row shows."""
    movement = setup.profiles[model].movement * (0.5 if state.models[model].down else 1.0)
    apart = gap_between(state.bodies, model, target)
    if apart > 2 * movement + 7:
        return
    seen = can_see(state, setup, model, target)
    if not seen:
        x, y, radius = base_of(state.bodies, target)
        apart = walking_distance(setup.ground, base_of(state.bodies, model), x, y) - 2 * radius
    dash = chance_of_success(setup.profiles[model].dash_dice)
    closes = dash * charge_chance(state, setup, model, apart - ENGAGED - movement)
    if seen:
        closes = max(closes, charge_chance(state, setup, model, apart - ENGAGED))
    if closes > 0:
        _, kill, severity = best_blade(state, setup, model, target)
        show_if_better(row, state, setup, target, closes, kill, severity)
    for slot in range(setup.profiles[model].weapon_count):
        reach = range_of(weapon_of(setup, model, slot))
        if reach > 0 and apart > ENGAGED and apart <= movement + (reach if seen else reach / 2):
            shot = imagine(local(Task), Order.SHOOT, model, target, slot)
            _, kill, severity = attack_chances(state, setup, shot)
            show_if_better(row, state, setup, target, 1.0, kill, severity)


@kernel
def show_if_better(
    row: Features, state: Crawl, setup: Setup, target: int, chance: float, kill: float, severity: float
) -> None:
    harm = chance * severity * worth(state, setup, target)
    if harm > row.harm:
        row.chance, row.kill, row.harm = chance, chance * kill, harm
        row.bearer, row.arrives = state.models[target].relic, chance == 1
        row.ready, row.hope = is_ready(state, target), state.models[target].hope


@kernel
def list_creeps(state: Crawl, setup: Setup, menu: Menu[Features]) -> None:
    """Toward the nearest band model, as the book has it; the nearest bearer's exit; the nearest relics."""
    token = creeping_token(state)
    watched = is_watched(state, setup, token)
    nearest, bearer = (
        nearest_band_model(state, setup, token, False)[0],
        nearest_band_model(state, setup, token, True)[0],
    )
    show_lair(add(menu, Order.PASS, state.creeping, NOBODY, 0), state, setup, token, bearer)
    offer_creep(state, setup, menu, Goal.ENEMY, nearest, base_of(state.bodies, nearest), watched, bearer)
    runner = nearest if bearer == NOBODY else bearer
    entrance = nearest_exit(setup, state.bodies.x[runner], state.bodies.y[runner], NOBODY)[0]
    door = marker_at(setup.entrances[entrance].x, setup.entrances[entrance].y)
    offer_creep(state, setup, menu, Goal.EXIT, entrance, door, watched, bearer)
    cache = nearest_relics(state, state.bodies.x[nearest], state.bodies.y[nearest])
    if cache != NOBODY:
        relics = marker_at(state.caches[cache].x, state.caches[cache].y)
        offer_creep(state, setup, menu, Goal.CACHE, cache, relics, watched, bearer)


@kernel
def offer_creep(
    state: Crawl,
    setup: Setup,
    menu: Menu[Features],
    goal: int,
    target: int,
    to: Base,
    watched: bool,
    bearer: int,
) -> None:
    token = creeping_token(state)
    spot = creep_toward(state, setup, token, to[0], to[1], watched)
    inches = distance(token[0], token[1], spot[0], spot[1])
    if inches > 0:
        row = add(menu, Order.CREEP, state.creeping, target, goal)
        aim_last(menu, to[0], to[1])
        show_lair(row, state, setup, spot, bearer)
        show_goal(row, goal)
        row.progress = feet(inches)


@kernel
def show_lair(row: Features, state: Crawl, setup: Setup, spot: Base, bearer: int) -> None:
    show_bearings(row, state, setup, spot, bearer)
    row.enemy_distance = feet(nearest_band_model(state, setup, spot, False)[1])
