"""The Charge."""

from wargym.envs.core.dice import d6
from wargym.envs.core.events import NOBODY, emit
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.cqb.codes import EventKind, Order, Refusal
from wargym.envs.cqb.rules.attacks import shooting_allows
from wargym.envs.cqb.rules.clauses import Effect
from wargym.envs.cqb.rules.kit import has, is_burdened
from wargym.envs.cqb.rules.measure import BEYOND, ENGAGED, are_enemies, can_see, is_engaged, on_table, within
from wargym.envs.cqb.rules.modifiers import is_forbidden, standing
from wargym.envs.cqb.rules.movement import arrive, copy_body, movement_of, set_out, stir_refusal, travel
from wargym.envs.cqb.rules.profile import Ability
from wargym.envs.cqb.rules.tasks import push
from wargym.envs.cqb.rules.verdicts import as_ruled
from wargym.envs.cqb.state import Claim, Crawl, Setup, Step
from wargym.envs.ground.bodies import Bodies
from wargym.envs.ground.detours import Crowd, first_met, gather
from wargym.envs.ground.geometry import TOUCH
from wargym.envs.ground.routes import Route, cut_short, follow
from wargym.envs.ground.walking import walk_to_contact

LONGEST_CHARGE = 12.0
NO_ROLL_IS_ENOUGH = 7


@kernel
def charger_refusal(state: Crawl, setup: Setup, model: int) -> int:
    """Why a model may not charge, whatever the target."""
    done = state.models[model].deeds.moved or not shooting_allows(state, setup, model, Order.CHARGE)
    refusal = stir_refusal(state, setup, model, done)
    return Refusal.ENGAGED if not refusal and is_engaged(state, model) else refusal


@kernel
def trace_charge(route: Route, state: Crawl, setup: Setup, model: int, target: int) -> int:
    """Fill in the shortest route to within 1 inch of a target, and say why the charge is refused."""
    return quarry_refusal(state, setup, model, target) or trace_run(route, state, setup, model, target)


@kernel
def quarry_refusal(state: Crawl, setup: Setup, model: int, target: int) -> int:
    """Why a model may not charge that target, whatever the route."""
    if not (on_table(state, target) and are_enemies(state, model, target)):
        return Refusal.NO_TARGET
    if not as_ruled(state, Claim.CHARGE_RANGE, model, target, within(state, model, target, LONGEST_CHARGE)):
        return Refusal.OUT_OF_RANGE
    if not (
        can_see(state, setup, model, target) or standing(state, setup, Effect.CHARGE_UNSEEN, model, target)
    ):
        return Refusal.OUT_OF_SIGHT
    return Refusal.FORBIDDEN if is_forbidden(state, setup, Order.CHARGE, model, target, 0) else Refusal.NONE


@kernel
def trace_run(route: Route, state: Crawl, setup: Setup, model: int, target: int) -> int:
    """The part of `trace_charge` that depends only on where the bases stand."""
    set_out(route, state, model, LONGEST_CHARGE, 0.0)
    approach(route, state, setup, target, ENGAGED - TOUCH)
    return Refusal.SCREENED if is_screened(route, state, setup) else Refusal.NONE


@kernel
def approach(route: Route, state: Crawl, setup: Setup, target: int, gap: float) -> None:
    if has(setup, route.body, Ability.FLYING):
        sky = local(Bodies)
        copy_body(sky, state.bodies, route.body)
        copy_body(sky, state.bodies, target)
        walk_to_contact(setup.ground, sky, route, target, gap)
        cut_short(setup.ground, state.bodies, route, route.allowance)
    else:
        walk_to_contact(setup.ground, state.bodies, route, target, gap)


@kernel
def is_screened(route: Route, state: Crawl, setup: Setup) -> bool:
    """Whether a route comes within 1 inch of another enemy before it reaches the one that it spares."""
    if has(setup, route.body, Ability.FLYING):
        return False
    crowd, keep_off = local(Crowd), route.keep_off
    route.keep_off = ENGAGED - 4 * TOUCH
    gather(crowd, state.bodies, route)
    route.keep_off = keep_off
    for leg in range(route.count - 1):
        if first_met(crowd, route.x[leg], route.y[leg], route.x[leg + 1], route.y[leg + 1]) != NOBODY:
            return True
    return False


@kernel
def inches_needed(route: Route) -> float:
    return route.cost if route.arrived else BEYOND


@kernel
def charge_distance(state: Crawl, setup: Setup, model: int, face: int) -> float:
    """How far a model charges if its D6 shows `face`."""
    bonus = (face + 1) // 2 if has(setup, model, Ability.MACHINE_ARMOUR) else face
    if is_burdened(state, setup, model):
        bonus = 0
    halved = 0.5 if state.models[model].deeds.slowed else 1.0
    return min(LONGEST_CHARGE, movement_of(state, setup, model) + halved * bonus)


@kernel
def roll_needed(state: Crawl, setup: Setup, model: int, inches: float) -> int:
    face = 1
    while face < NO_ROLL_IS_ENOUGH and charge_distance(state, setup, model, face) + 2 * TOUCH < inches:
        face += 1
    return face


@kernel
def rolls_twice(state: Crawl, setup: Setup, model: int) -> bool:
    return (
        has(setup, model, Ability.SHOCK_CHARGE)
        or standing(state, setup, Effect.BEST_CHARGE_DIE, model, NOBODY) > 0
    )


@kernel
def charge_chance(state: Crawl, setup: Setup, model: int, inches: float) -> float:
    falls_short = (roll_needed(state, setup, model, inches) - 1) / 6
    return 1 - (falls_short**2 if rolls_twice(state, setup, model) else falls_short)


@kernel
def roll_charge_die(state: Crawl, setup: Setup, model: int) -> int:
    if is_burdened(state, setup, model):
        return 0
    face = d6(state.dice)
    return max(face, d6(state.dice)) if rolls_twice(state, setup, model) else face


@kernel
def declare_charge(state: Crawl, model: int, target: int) -> None:
    deeds = state.models[model].deeds
    deeds.charged_first = not (
        deeds.dashed or deeds.fought or deeds.tried_relic or deeds.shoot_actions > 0 or deeds.specials != 0
    )
    deeds.moved = deeds.charged = True
    push(state, Step.CHARGE_MOVE, Order.CHARGE, model, target, 0)


@kernel
def charge_move(state: Crawl, setup: Setup, model: int, target: int) -> None:
    allowance = charge_distance(state, setup, model, roll_charge_die(state, setup, model))
    arrived = rush(state, setup, model, target, allowance)
    emit(state.log, EventKind.CHARGED, model, target, int(arrived))


@kernel
def rush(state: Crawl, setup: Setup, model: int, target: int, allowance: float) -> bool:
    """Go by the shortest route to within 1 inch of an enemy, and on into contact. True if it gets there."""
    route = local(Route)
    set_out(route, state, model, LONGEST_CHARGE, 0.0)
    approach(route, state, setup, target, ENGAGED - TOUCH)
    if is_screened(route, state, setup):  # the target has evaded, or this is no charge: go round
        set_out(route, state, model, LONGEST_CHARGE, ENGAGED)
        approach(route, state, setup, target, ENGAGED - TOUCH)
    spare = allowance + 2 * TOUCH - inches_needed(route)
    if spare < 0:
        cut_short(setup.ground, state.bodies, route, allowance)
    elif spare > 4 * TOUCH:
        follow(state.bodies, route, state.log)
        moved = route.count > 1
        state.models[model].dug_in = False
        close_in(route, state, setup, target, spare - 2 * TOUCH)
        if moved and route.count == 1:
            arrive(state, setup, model)
    travel(state, setup, route)
    return spare >= 0


@kernel
def close_in(route: Route, state: Crawl, setup: Setup, target: int, allowance: float) -> None:
    """The last inch. A model with no clear way to contact stays where it is engaged."""
    set_out(route, state, route.body, allowance, 0.0)
    walk_to_contact(setup.ground, state.bodies, route, target, 0.0)
    if route.count > 2 and not route.arrived:
        route.count = 1


@kernel
def may_evade(state: Crawl, setup: Setup, model: int) -> bool:
    """A SKIRMISHER that is charged."""
    return has(setup, model, Ability.SKIRMISHER) and not (
        state.models[model].down or is_engaged(state, model)
    )
