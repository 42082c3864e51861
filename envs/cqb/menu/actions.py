"""What the active model is offered to do."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.menu import Menu
from wargym.envs.cqb.codes import Order, Refusal
from wargym.envs.cqb.menu.errands import has_errand, next_leg
from wargym.envs.cqb.menu.features import (
    Features,
    Outlook,
    add,
    feet,
    has_room,
    look_around,
    show_attack,
    show_bearings,
    show_model,
    show_spot,
    spare_feet,
    worth,
)
from wargym.envs.cqb.menu.memo import Run, forget_if_moved, run_at
from wargym.envs.cqb.menu.moves import list_moves, offer_shuffle, shuffle_to_cache
from wargym.envs.cqb.menu.screens import list_screens, offer_way_home
from wargym.envs.cqb.menu.specials import list_specials
from wargym.envs.cqb.rules.activation import acting_model
from wargym.envs.cqb.rules.attacks import (
    best_blade,
    blade_refusal,
    fight_refusal,
    gun_refusal,
    is_off_hand,
    reach_refusal,
    retreat_chances,
)
from wargym.envs.cqb.rules.chances import imagine, success_chances
from wargym.envs.cqb.rules.charge import (
    LONGEST_CHARGE,
    charge_chance,
    charge_distance,
    charger_refusal,
    quarry_refusal,
)
from wargym.envs.cqb.rules.kit import holds, is_heavy, weapon_of
from wargym.envs.cqb.rules.measure import BEYOND, ENGAGED, TOUCHING, can_see
from wargym.envs.cqb.rules.movement import dash_refusal, is_held, move_refusal, movement_of, retreat_refusal
from wargym.envs.cqb.rules.profile import Keyword
from wargym.envs.cqb.rules.relics import take_refusal
from wargym.envs.cqb.rules.success import is_risky
from wargym.envs.cqb.state import RELIC, Crawl, Setup, Stride, Task
from wargym.envs.ground.bodies import base_of
from wargym.envs.ground.geometry import along

TARGETS = 2  # the nearest that can be attacked; bearers are offered besides, up to twice as many
EVERY_FOE = -1  # as a set of ranks, one bit for each
_NOWHERE = False, 0.0, 0.0


@kernel
def list_model_actions(state: Crawl, setup: Setup, menu: Menu[Features]) -> None:
    model, outlook = acting_model(state), local(Outlook)
    actor = state.models[model]
    look_around(outlook, state, setup, model)
    forget_if_moved(menu.memo, state, model)
    may_move = move_refusal(state, setup, model) == Refusal.NONE
    may_dash = dash_refusal(state, setup, model) == Refusal.NONE

    stay = add(menu, Order.PASS, model, NOBODY, 0)
    held, charges, blows, shots = is_held(state, model), 0, 0, 0
    shuffles, x, y = shuffle_to_cache(state, setup, outlook) if held and (may_move or may_dash) else _NOWHERE
    if may_move and not held:
        list_moves(state, setup, menu, outlook)
    elif may_move and shuffles:
        offer_shuffle(state, setup, menu, outlook, x, y)
    if actor.deeds.stride == Stride.MOVE:  # a move that has been earned comes before anything else
        if may_dash and (not held or shuffles):
            offer_dash(state, setup, menu, outlook)
        if held and retreat_refusal(state, setup, model) == Refusal.NONE:
            offer_retreat(state, setup, menu, outlook)
        offer_take(state, setup, menu, model)
        charges = list_charges(state, setup, menu, outlook, EVERY_FOE)
        blows = list_attacks(state, setup, menu, outlook, Order.FIGHT, EVERY_FOE)
        shots = list_attacks(state, setup, menu, outlook, Order.SHOOT, EVERY_FOE)
        list_specials(state, setup, menu, outlook)
    if setup.v1:  # last, so that these crowd nothing else off the menu
        if may_move and not held:
            list_screens(state, setup, menu, outlook)
            offer_way_home(state, setup, menu, outlook)
        list_attacks(state, setup, menu, outlook, Order.FIGHT, blows)
        list_charges(state, setup, menu, outlook, charges)
        list_attacks(state, setup, menu, outlook, Order.SHOOT, shots)
    if menu.count > 1:  # otherwise there is nothing to choose, and nobody looks
        show_model(stay, state, model)
        show_spot(stay, state, setup, outlook, base_of(state.bodies, model), menu.brief)


@kernel
def show_roll(row: Features, state: Crawl, setup: Setup, order: int, model: int) -> None:
    task = imagine(local(Task), order, model, NOBODY, 0)
    show_model(row, state, model)
    row.chance = success_chances(state, setup, task)[0]
    row.risk = (1 - row.chance) * is_risky(state, setup, task)


@kernel
def show_next_move(row: Features, state: Crawl, setup: Setup, outlook: Outlook) -> None:
    """What a move would gain, for an action that earns one with the row's chance."""
    model, cache = outlook.model, state.models[outlook.model].errand
    here = base_of(state.bodies, model)
    leg = outlook.gaps[0] - ENGAGED - TOUCHING if outlook.foe_count > 0 else 0.0
    if has_errand(state, model, cache):
        leg = outlook.leg
        row.slack, row.assigned = spare_feet(state, setup, model, cache, leg), 1.0
    row.progress = row.chance * feet(min(max(leg, 0.0), movement_of(state, setup, model)))
    row.arrives = leg <= movement_of(state, setup, model)
    row.enemy_distance = feet(outlook.gaps[0]) if outlook.foe_count > 0 else feet(1e3)
    show_bearings(row, state, setup, here, outlook.bearer)


@kernel
def offer_dash(state: Crawl, setup: Setup, menu: Menu[Features], outlook: Outlook) -> None:
    row = add(menu, Order.DASH, outlook.model, NOBODY, 0)
    show_roll(row, state, setup, Order.DASH, outlook.model)
    show_next_move(row, state, setup, outlook)


@kernel
def offer_retreat(state: Crawl, setup: Setup, menu: Menu[Features], outlook: Outlook) -> None:
    row = add(menu, Order.RETREAT, outlook.model, NOBODY, 0)
    survives, severity = retreat_chances(state, setup, outlook.model)
    show_model(row, state, outlook.model)
    row.chance, row.risk, row.kill = 1 - severity, severity, 1 - survives
    row.harm = -severity * worth(state, setup, outlook.model)
    show_next_move(row, state, setup, outlook)


@kernel
def offer_take(state: Crawl, setup: Setup, menu: Menu[Features], model: int) -> None:
    for cache in range(state.cache_count):
        if take_refusal(state, model, cache) == Refusal.NONE:
            show_roll(add(menu, Order.TAKE, model, cache, 0), state, setup, Order.TAKE, model)
            return


@kernel
def must_wait(state: Crawl, target: int, offered: int, ranks: int) -> bool:
    """Whether a target is left for a second pass, in which `ranks` names those that were."""
    return ranks == EVERY_FOE and offered >= (2 * TARGETS if state.models[target].relic else TARGETS)


@kernel
def list_charges(state: Crawl, setup: Setup, menu: Menu[Features], outlook: Outlook, ranks: int) -> int:
    """Those that a 6 would complete. Returns the ranks of the foes that must wait."""
    model, offered, waiting = outlook.model, 0, 0
    if ranks == 0 or outlook.foe_count == 0 or outlook.gaps[0] > LONGEST_CHARGE:
        return 0
    if charger_refusal(state, setup, model):
        return 0
    reach = charge_distance(state, setup, model, 6) + ENGAGED + TOUCHING
    for rank in range(outlook.foe_count):
        target = outlook.foes[rank]
        if outlook.gaps[rank] > reach or not (ranks >> rank) & 1 or not has_room(menu):
            continue
        if must_wait(state, target, offered, ranks):
            waiting |= 1 << rank
        elif quarry_refusal(state, setup, model, target) == Refusal.NONE:
            run = run_at(menu.memo, state, setup, outlook, rank)
            chance = charge_chance(state, setup, model, run.inches)
            if chance > 0:
                row, offered = add(menu, Order.CHARGE, model, target, 0), offered + 1
                _, kill, severity = best_blade(state, setup, model, target)
                show_model(row, state, target)
                show_bearings(row, state, setup, base_of(state.bodies, target), outlook.bearer)
                row.chance, row.kill, row.enemy_distance = chance, chance * kill, feet(outlook.gaps[rank])
                row.harm = chance * severity * worth(state, setup, target)
                show_charge_errand(row, state, setup, outlook, run, target)
    return waiting


@kernel
def show_charge_errand(
    row: Features, state: Crawl, setup: Setup, outlook: Outlook, run: Run, target: int
) -> None:
    """A charge is also a long move, and the only way to a cache that is wholly guarded."""
    model, cache = outlook.model, state.models[outlook.model].errand
    if has_errand(state, model, cache):
        x, y = along(run.x, run.y, state.bodies.x[target], state.bodies.y[target], ENGAGED)
        leg = next_leg(state, setup, model, cache, x, y)
        row.progress = row.chance * feet(outlook.leg - leg)
        row.arrives, row.assigned = leg == 0, leg < ENGAGED


@kernel
def list_attacks(
    state: Crawl, setup: Setup, menu: Menu[Features], outlook: Outlook, order: int, ranks: int
) -> int:
    """Every weapon at each target, but a relic only at the nearest. Returns as `list_charges` does."""
    model, shooting, offered, waiting = outlook.model, order == Order.SHOOT, 0, 0
    reach = setup.range_cap if shooting else ENGAGED
    if shooting and state.verdict_count > 0:  # the players may have found a target in range
        reach = BEYOND
    if ranks == 0 or outlook.foe_count == 0 or outlook.gaps[0] > reach + TOUCHING:
        return 0
    usable = 0  # a bit for each slot
    for slot in range(RELIC + 1):
        if not holds(state, setup, model, slot):  # most slots are empty, and this is quick to ask
            continue
        refusal = (
            gun_refusal(state, setup, model, slot) if shooting else blade_refusal(state, setup, model, slot)
        )
        usable |= int(refusal == Refusal.NONE) << slot
    for rank in range(outlook.foe_count if usable else 0):
        target, before = outlook.foes[rank], menu.count
        if outlook.gaps[rank] > reach + TOUCHING or not (ranks >> rank) & 1:
            continue
        if must_wait(state, target, offered, ranks):
            waiting |= 1 << rank
        elif can_see(state, setup, model, target):
            for slot in range(RELIC + int(offered == 0 and ranks == EVERY_FOE)):
                if (usable >> slot) & 1 and has_room(menu):
                    offer_attack(state, setup, menu, imagine(local(Task), order, model, target, slot))
            offered += int(menu.count > before)
    return waiting


@kernel
def offer_attack(state: Crawl, setup: Setup, menu: Menu[Features], attack: Task) -> None:
    """At a target that is in sight."""
    model, target, slot = attack.actor, attack.target, attack.option
    shooting, weapon = attack.order == Order.SHOOT, weapon_of(setup, model, slot)
    if (
        reach_refusal(state, setup, model, slot, target)
        if shooting
        else fight_refusal(state, setup, model, slot, target)
    ):
        return
    row = add(menu, attack.order, model, target, slot)
    attack.off_hand = is_off_hand(state.models[model].deeds, attack.order, slot)
    show_attack(row, state, setup, attack)
    row.cost = slot == RELIC
    if weapon.has[Keyword.RELOAD] or (shooting and is_heavy(setup.profiles[model], weapon)):
        row.risk = 1.0
