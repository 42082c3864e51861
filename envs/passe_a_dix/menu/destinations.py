"""The walks and runs on a model's menu: to pebbles, to where throws pay, at the enemy and away from it."""

import math

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.menu import Menu, offer
from wargym.envs.core.records import Bool, Float64, Int64, Record
from wargym.envs.ground.bodies import base_of, gap_between
from wargym.envs.ground.destinations import Found, away_from
from wargym.envs.ground.distances import Course, course_to, stride_along
from wargym.envs.ground.geometry import Base, along, base, gap, length
from wargym.envs.ground.lanes import members
from wargym.envs.ground.routes import Route, route_end
from wargym.envs.ground.walking import walk_toward
from wargym.envs.passe_a_dix.codes import Order
from wargym.envs.passe_a_dix.menu.features import (
    AP,
    DAMAGE,
    POINTS,
    Features,
    Threats,
    describe_spot_among,
    describe_target,
    mark_target,
)
from wargym.envs.passe_a_dix.menu.places import (
    HOMES,
    POSTS,
    bonus_place,
    longest_throw,
    nearest_post,
    screening_place,
)
from wargym.envs.passe_a_dix.menu.prospects import (
    Outlook,
    Stakes,
    best_station,
    interception_stake,
    list_partners,
    prospect_at,
)
from wargym.envs.passe_a_dix.rules.activation import cost_of
from wargym.envs.passe_a_dix.rules.field import MIDLINE, PEBBLE_RADIUS, PEBBLES, TOKENS, as_seen_by
from wargym.envs.passe_a_dix.rules.models import (
    among,
    enemies_of,
    is_bearer,
    only,
    present,
    seat_of,
)
from wargym.envs.passe_a_dix.rules.movement import set_out
from wargym.envs.passe_a_dix.rules.pebbles import loose_pebble_at, pebble_base
from wargym.envs.passe_a_dix.rules.terrain import token_base, token_of
from wargym.envs.passe_a_dix.state import Pebble, Setup, State

# Slots of the menu. Where a walk has a run to the same goal, the run is in the next one.
PEBBLE, NEXT_PEBBLE, PAST_PEBBLE, STATION, HUNT, POST, RETREAT, COMPONENTS = 17, 19, 21, 23, 25, 27, 29, 30
ADVANCE, HOME, MARK = 31, 32, 33
LONGEST, BONUS, SCREEN = POST, ADVANCE, 2  # in v1. A model that screens has no throws to list there.

OVERLAP = 0.1  # how far onto a pebble a model walks, to be sure of touching it
STANDOFF = 1.5  # between a hunter and its quarry
WORTHWHILE = 0.3  # points, for a change of station


class Mover(Record):
    """What all of one model's moves have in common."""

    index: Int64
    ap: Int64
    may_run: Bool
    harm: Float64  # expected in disengaging
    prospect: Float64  # where it stands
    outlook: Outlook
    stakes: Stakes
    threats: Threats


@kernel
def offer_moves(state: State, setup: Setup, menu: Menu[Features], mover: Mover) -> None:
    index, model = mover.index, state.models[mover.index]
    own = base_of(state.bodies, index)
    offer_stations(state, setup, menu, mover)
    if not is_bearer(model):
        offer_pebbles(state, setup, menu, mover)
        offer_hunt(state, setup, menu, mover)
        offer_marking(state, setup, menu, mover)
    if setup.v1:
        offer_places(state, setup, menu, mover)
    else:
        offer_posts(state, setup, menu, mover)
    enemy = nearest_enemy(state, index) if is_bearer(model) or menu.features[0].threat > 0 else NOBODY
    if enemy != NOBODY:
        x, y = away_from(setup.ground, own, state.bodies.x[enemy], state.bodies.y[enemy], model.profile.walk)
        offer_move(state, setup, menu, mover, RETREAT, Order.WALK, x, y)
    if model.components < model.profile.capacity and not model.harvested:
        offer_components(state, setup, menu, mover)


@kernel
def offer_places(state: State, setup: Setup, menu: Menu[Features], mover: Mover) -> None:
    """For the longest throw, for the bonus of the enemy's zone, and to screen a bearer."""
    index, pebble = mover.index, base(0.0, 0.0, 0.0)
    number = nearest_pebble(state, base_of(state.bodies, index), 0)
    if number != NOBODY and not mover.outlook.throwing:
        pebble = pebble_base(state.pebbles[number])
    offer_place(state, setup, menu, mover, LONGEST, longest_throw(state, setup, mover.outlook, pebble))
    offer_place(state, setup, menu, mover, BONUS, bonus_place(state, setup, mover.outlook))
    if not mover.outlook.throwing:
        offer_place(state, setup, menu, mover, SCREEN, screening_place(state, index))


@kernel
def offer_place(
    state: State, setup: Setup, menu: Menu[Features], mover: Mover, slot: int, place: tuple[int, Found]
) -> None:
    """The command's target is the friend that the place is chosen for."""
    friend, (found, x, y) = place
    if found:
        offer_goal(state, setup, menu, mover, slot, x, y)
        for action in (slot, slot + 1):
            if menu.legal[action]:
                menu.commands[action].target = friend
                if slot == SCREEN:
                    describe_target(menu.features[action], state.models[friend])


@kernel
def offer_posts(state: State, setup: Setup, menu: Menu[Features], mover: Mover) -> None:
    index, own = mover.index, base_of(state.bodies, mover.index)
    x, y = nearest_post(state, index, POSTS)
    offer_goal(state, setup, menu, mover, POST, x, y)
    if as_seen_by(seat_of(index), own[1]) < MIDLINE:
        x, y = nearest_post(state, index, HOMES)
        offer_move(state, setup, menu, mover, HOME, Order.WALK, x, y)
    y = own[1] + state.models[index].profile.walk * (1 - 2 * seat_of(index))
    offer_move(state, setup, menu, mover, ADVANCE, Order.WALK, own[0], y)


@kernel
def offer_goal(
    state: State, setup: Setup, menu: Menu[Features], mover: Mover, slot: int, x: float, y: float
) -> None:
    """A walk toward the point, and a run if a walk would not get there."""
    course = course_to(setup.ground, base_of(state.bodies, mover.index), x, y)
    inches = offer_course(state, setup, menu, mover, slot, Order.WALK, course)
    if mover.may_run and inches > state.models[mover.index].profile.walk:
        offer_course(state, setup, menu, mover, slot + 1, Order.RUN, course)


@kernel
def offer_move(
    state: State, setup: Setup, menu: Menu[Features], mover: Mover, slot: int, kind: int, x: float, y: float
) -> float:
    course = course_to(setup.ground, base_of(state.bodies, mover.index), x, y)
    return offer_course(state, setup, menu, mover, slot, kind, course)


@kernel
def offer_course(
    state: State, setup: Setup, menu: Menu[Features], mover: Mover, slot: int, kind: int, course: Course
) -> float:
    """Returns the length of the whole way. A move that would achieve nothing is left out."""
    index, model, own = mover.index, state.models[mover.index], base_of(state.bodies, mover.index)
    allowance = model.profile.run if kind == Order.RUN else model.profile.walk
    if state.laid.pieces:
        x, y, inches = walk_round_pieces(state, setup, index, course[1], course[2], allowance)
    else:
        x, y, inches = stride_along(setup.ground, own, course, allowance, 0.0)
    spot = base(x, y, own[2])
    number = NOBODY if is_bearer(model) else loose_pebble_at(state, spot)
    takes = number != NOBODY and not among(claimed_pebbles(state), number)
    if length(x - own[0], y - own[1]) < OVERLAP and not takes:
        return inches
    command, row = offer(menu, slot, kind, index, NOBODY), menu.features[slot]
    command.points[0, 0], command.points[0, 1] = x, y
    describe_spot_among(row, state, mover.threats, index, spot)
    row.move, row.halts, row.takes_pebble, row.harm = 1.0, kind == Order.RUN, takes, mover.harm / DAMAGE
    row.cost, row.ap_left = cost_of(kind) / AP, (mover.ap - cost_of(kind)) / AP
    row.intercepts = interception_stake(state, mover.stakes, index, spot) / POINTS
    prospect = (
        prospect_as_bearer(state, setup, index, spot)
        if takes
        else prospect_at(state, setup, mover.outlook, spot)
    )
    row.prospect, row.prospect_gain = prospect / POINTS, (prospect - mover.prospect) / POINTS
    return inches


@kernel
def walk_round_pieces(
    state: State, setup: Setup, index: int, x: float, y: float, allowance: float
) -> tuple[float, float, float]:
    """As `stride`, whose tables know nothing of the terrain that players lay."""
    route = local(Route)
    set_out(state, route, index, allowance)
    walk_toward(setup.ground, state.bodies, route, x, y)
    end_x, end_y = route_end(route)
    return end_x, end_y, route.cost + length(x - end_x, y - end_y)


@kernel
def prospect_as_bearer(state: State, setup: Setup, index: int, spot: Base) -> float:
    outlook = local(Outlook)
    list_partners(outlook, state, setup, index, True)
    return prospect_at(state, setup, outlook, spot)


@kernel
def offer_stations(state: State, setup: Setup, menu: Menu[Features], mover: Mover) -> None:
    profile, to_beat = state.models[mover.index].profile, mover.prospect + WORTHWHILE
    found, x, y = best_station(state, setup, mover.outlook, profile.walk, to_beat)
    if found:
        offer_move(state, setup, menu, mover, STATION, Order.WALK, x, y)
        to_beat = max(to_beat, menu.features[STATION].prospect * POINTS + WORTHWHILE)
    if mover.may_run:
        found, x, y = best_station(state, setup, mover.outlook, profile.run, to_beat)
        if found:
            offer_move(state, setup, menu, mover, STATION + 1, Order.RUN, x, y)


@kernel
def offer_pebbles(state: State, setup: Setup, menu: Menu[Features], mover: Mover) -> None:
    """The two nearest on the ground, and the nearest from across the midline, to throw it back."""
    own, profile = base_of(state.bodies, mover.index), state.models[mover.index].profile
    claimed = claimed_pebbles(state)
    nearest = nearest_pebble(state, own, claimed)
    next_nearest = NOBODY if nearest == NOBODY else nearest_pebble(state, own, claimed | only(nearest))
    for slot, number in ((PEBBLE, nearest), (NEXT_PEBBLE, next_nearest)):
        if number != NOBODY:
            x, y = beside(state.pebbles[number], own, own[1] - state.pebbles[number].y)
            offer_goal(state, setup, menu, mover, slot, x, y)
    if nearest != NOBODY and abs(state.pebbles[nearest].y - MIDLINE) < PEBBLE_RADIUS:
        x, y = beside(state.pebbles[nearest], own, state.pebbles[nearest].y - own[1])
        inches = length(x - own[0], y - own[1])
        if inches <= profile.walk:
            offer_move(state, setup, menu, mover, PAST_PEBBLE, Order.WALK, x, y)
        elif inches <= profile.run and mover.may_run:
            offer_move(state, setup, menu, mover, PAST_PEBBLE + 1, Order.RUN, x, y)


@kernel
def claimed_pebbles(state: State) -> int:
    """The set of those that another model of the card has just declared a move onto."""
    claimed = 0
    for place in range(state.activation.declared):
        order = state.activation.orders[place]
        if order.kind in (Order.WALK, Order.RUN) and not is_bearer(state.models[order.actor]):
            x, y = order.points[order.option, 0], order.points[order.option, 1]
            number = loose_pebble_at(state, base(x, y, state.bodies.radius[order.actor]))
            claimed |= 0 if number == NOBODY else only(number)
    return claimed


@kernel
def nearest_pebble(state: State, own: Base, excluded: int) -> int:
    """Of those on the ground, leaving out the set `excluded`."""
    found, nearest = NOBODY, math.inf
    for number in range(PEBBLES):
        pebble = state.pebbles[number]
        if (
            pebble.bearer == NOBODY
            and not among(excluded, number)
            and gap(own, pebble_base(pebble)) < nearest
        ):
            found, nearest = number, gap(own, pebble_base(pebble))
    return found


@kernel
def beside(pebble: Pebble, own: Base, side: float) -> tuple[float, float]:
    """Where to stand to pick it up: the nearest spot, or by the midline one clear of it, above or below."""
    apart = own[2] + PEBBLE_RADIUS - OVERLAP
    if abs(pebble.y - MIDLINE) < PEBBLE_RADIUS:
        return float(pebble.x), pebble.y + math.copysign(apart, side)
    return along(pebble.x, pebble.y, own[0], own[1], apart)


@kernel
def nearest_enemy(state: State, index: int) -> int:
    found, nearest = NOBODY, math.inf
    for enemy in members(present(state, 1 - seat_of(index))):
        inches = gap_between(state.bodies, index, enemy)
        found, nearest = (enemy, inches) if inches < nearest else (found, nearest)
    return found


@kernel
def offer_hunt(state: State, setup: Setup, menu: Menu[Features], mover: Mover) -> None:
    """Toward the nearest enemy with a pebble, or if none has one the nearest of all."""
    quarry, nearest = NOBODY, math.inf
    for enemy in enemies_of(mover.index):
        if is_bearer(state.models[enemy]) and gap_between(state.bodies, mover.index, enemy) < nearest:
            quarry, nearest = enemy, gap_between(state.bodies, mover.index, enemy)
    if quarry == NOBODY:
        quarry = nearest_enemy(state, mover.index)
    offer_approach(state, setup, menu, mover, HUNT, quarry, mover.index)


@kernel
def offer_marking(state: State, setup: Setup, menu: Menu[Features], mover: Mover) -> None:
    """Toward the nearest enemy that a pebble is likely to be thrown to: in v1, on the thrower's side."""
    quarry, side, nearest = NOBODY, mover.index, math.inf
    for number in range(PEBBLES):
        catcher = mover.stakes.catchers[number]
        if catcher != NOBODY and gap_between(state.bodies, mover.index, catcher) < nearest:
            quarry, nearest = catcher, gap_between(state.bodies, mover.index, catcher)
            side = state.pebbles[number].bearer if setup.v1 else side
    offer_approach(state, setup, menu, mover, MARK, quarry, side)


@kernel
def offer_approach(
    state: State, setup: Setup, menu: Menu[Features], mover: Mover, slot: int, quarry: int, side: int
) -> None:
    """To just short of the quarry, where it faces the model `side`."""
    if quarry == NOBODY or gap_between(state.bodies, mover.index, quarry) <= STANDOFF:
        return
    own, (x, y, radius) = base_of(state.bodies, mover.index), base_of(state.bodies, quarry)
    x, y = along(x, y, state.bodies.x[side], state.bodies.y[side], radius + own[2] + STANDOFF)
    offer_goal(state, setup, menu, mover, slot, x, y)
    for action in (slot, slot + 1):
        if menu.legal[action]:
            mark_target(menu.features[action], state, mover.stakes, quarry)
            menu.commands[action].target = quarry if setup.v1 else NOBODY


@kernel
def offer_components(state: State, setup: Setup, menu: Menu[Features], mover: Mover) -> None:
    own, best, nearest = base_of(state.bodies, mover.index), base(0.0, 0.0, 0.0), math.inf
    for number in range(TOKENS):
        token = token_base(token_of(state, setup, number))
        if state.tokens_left[number] and gap(own, token) < nearest:
            best, nearest = token, gap(own, token)
    if nearest < math.inf:
        x, y = along(best[0], best[1], own[0], own[1], 2 * own[2])
        offer_move(state, setup, menu, mover, COMPONENTS, Order.WALK, x, y)
        menu.features[COMPONENTS].alchemy = menu.legal[COMPONENTS]
