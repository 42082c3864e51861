"""What clauses do when their event comes. Whatever needs dice or a choice is left on the stack."""

from wargym.envs.core.dice import d3, d6
from wargym.envs.core.events import NOBODY, emit, emit_at, emit_move
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.cqb.codes import EventKind, Order, Refusal
from wargym.envs.cqb.rules.attacks import best_blade, blow_refusal, is_in_melee, shot_refusal
from wargym.envs.cqb.rules.charge import charger_refusal, declare_charge, trace_charge
from wargym.envs.cqb.rules.clauses import FIRST_ACTION, Clause, Effect, Trigger, Whom
from wargym.envs.cqb.rules.conditions import (
    amount_of,
    can_afford,
    is_among,
    is_attack,
    is_direct_hit,
    pay_for,
    source_of,
)
from wargym.envs.cqb.rules.injury import interrupt, knock_down, stand_up, take_out
from wargym.envs.cqb.rules.kit import weapon_of
from wargym.envs.cqb.rules.markers import bleed, bless, infect, treat
from wargym.envs.cqb.rules.measure import (
    BEYOND,
    TOUCHING,
    distance,
    is_engaged,
    is_on_floor,
    nearest_enemy,
    nearest_terrain,
    on_table,
    within,
)
from wargym.envs.cqb.rules.mines import set_mine
from wargym.envs.cqb.rules.modifiers import parties_to
from wargym.envs.cqb.rules.movement import arrive, shove
from wargym.envs.cqb.rules.profile import Keyword
from wargym.envs.cqb.rules.relics import remove
from wargym.envs.cqb.rules.swallowing import disgorge, swallow
from wargym.envs.cqb.rules.tasks import push, push_injury, stack_has_room
from wargym.envs.cqb.state import MAX_MARKERS, Crawl, Fate, Setup, Step, Task
from wargym.envs.ground.bodies import base_of, gap_between, is_free, nearest_free, place
from wargym.envs.ground.geometry import TOUCH, along, base
from wargym.envs.ground.routes import Route

TERRAIN_SOUGHT = 6.0  # inches from the point of a jump that must end against terrain


@kernel
def follows(clause: Clause, event: Task) -> bool:
    same_action = clause.trigger != Trigger.THEN or clause.action == event.option - FIRST_ACTION
    return clause.trigger == event.trigger and same_action


@kernel
def fire(state: Crawl, setup: Setup, event: Task) -> None:
    """Carry out each clause that waits on an event, in the order in which they were written."""
    model, other = parties_to(event, event.trigger)
    for index in range(setup.clauses.used):
        clause = setup.clauses.rows[index]
        if not follows(clause, event):
            continue
        if clause.effect == Effect.CHARGE:
            enact(state, setup, index, event, model, nearest_prey(state, setup, clause, event, model), True)
        elif clause.on < Whom.FRIENDS:
            enact(state, setup, index, event, model, other, True)
        else:
            paid = False
            for each in range(state.bodies.count - 1, -1, -1):  # so that the lowest number's roll comes first
                if is_reached(state, clause, model, each):
                    paid |= enact(state, setup, index, event, model, each, not paid)


@kernel
def is_reached(state: Crawl, clause: Clause, model: int, other: int) -> bool:
    near = state.bodies.on_table[other] and within(state, model, other, clause.inches)
    return near and is_among(state, model, other, clause.on)


@kernel
def recipient_of(clause: Clause, source: int, model: int, other: int) -> int:
    return model if clause.on == Whom.SELF else source if clause.on == Whom.SOURCE else other


@kernel
def enact(state: Crawl, setup: Setup, index: int, event: Task, model: int, other: int, paying: bool) -> bool:
    """One clause for one other party. True if it applied."""
    clause = setup.clauses.rows[index]
    source = source_of(state, setup, clause, model, other, event, event.keywords)
    if source == NOBODY or (paying and not can_afford(state, setup, clause, source, 0)):
        return False
    recipient = recipient_of(clause, source, model, other)
    if recipient == NOBODY or not (state.bodies.on_table[recipient] or event.trigger == Trigger.STARTS):
        return False
    if paying:
        pay_for(state, setup, clause, source)
    amount = amount_of(state, clause, model, other, event)
    if clause.die > 0:
        amount *= d3(state.dice) if clause.die == 3 else d6(state.dice)
    told = event.trigger == Trigger.THEN or clause.effect in (Effect.MARK, Effect.UNMARK)
    if amount != 0 and (clause.die > 0 or not told):
        emit(state.log, EventKind.ABILITY, source, NOBODY if recipient == source else recipient, index)
    if clause.effect <= Effect.ZEAL:
        change_markers(state, setup, clause.effect, recipient, amount)
    elif Effect.PUSH <= clause.effect <= Effect.SWAP:
        displace(state, setup, clause, event, source, recipient, other, amount)
    elif clause.effect == Effect.INJURY:
        if stack_has_room(state):
            injury = push_injury(state, source, recipient, clause.keywords)
            injury.marker_dice, injury.kept = amount, clause.kept
    else:
        compel(state, setup, clause.effect, event, source, recipient, other)
    return True


@kernel
def change_markers(state: Crawl, setup: Setup, effect: int, model: int, amount: int) -> None:
    record = state.models[model]
    if effect == Effect.BLOOD:
        bleed(record, amount)
    elif effect == Effect.INFECTION:
        infect(record, amount)
    elif effect == Effect.BLESSING:
        bless(record, amount)
    elif effect == Effect.HEAL:
        treat(state, setup, model, amount)
    elif effect == Effect.CURE:
        record.infection -= min(int(record.infection), amount - treat(state, setup, model, amount))
    elif effect == Effect.MARK:
        state.marks[model] |= amount
    elif effect == Effect.UNMARK:
        state.marks[model] &= ~amount
    elif effect == Effect.DIG_IN:
        record.dug_in = True
    else:
        force = state.forces[record.seat]
        force.zeal = min(force.zeal + amount, MAX_MARKERS)


@kernel
def compel(state: Crawl, setup: Setup, effect: int, event: Task, source: int, model: int, other: int) -> None:
    if effect == Effect.STAND_UP:
        stand_up(state, setup, model)
    elif effect == Effect.KNOCK_DOWN:
        knock_down(state, setup, source, model)
    elif effect == Effect.TAKE_OUT:
        take_out(state, setup, source, model)
    elif effect == Effect.RELEASE:
        remove(state, setup, model, Fate.FREED)
    elif effect == Effect.STRIKE or effect == Effect.SHOOT:
        if not event.reaction:  # or two models could answer each other for ever
            attack_at_once(state, setup, effect, model, other)
    elif effect == Effect.SWALLOW:
        swallow(state, setup, source, model)
    elif effect == Effect.DISGORGE:
        disgorge(state, setup, model)
    elif effect == Effect.CHARGE:
        if other != NOBODY and not charger_refusal(state, setup, model) and stack_has_room(state):
            declare_charge(state, model, other)
    elif effect == Effect.MINE:
        set_mine(state, setup, model)
    elif effect == Effect.ACTIVATE:
        state.called = model + 1
    elif effect == Effect.FINISH:
        interrupt(state, setup, model)


@kernel
def attack_at_once(state: Crawl, setup: Setup, effect: int, model: int, other: int) -> None:
    """Outside the model's own actions."""
    target, slot = chosen_attack(state, setup, effect, model, other)
    if slot != NOBODY and stack_has_room(state):
        strikes, (x, y, _) = effect == Effect.STRIKE, base_of(state.bodies, target)
        emit_at(state.log, EventKind.STRUCK if strikes else EventKind.SHOT, model, target, slot, x, y)
        blow = push(state, Step.SUCCESS_ROLL, Order.FIGHT if strikes else Order.SHOOT, model, target, slot)
        blow.reaction, blow.ordinal = True, 1


@kernel
def chosen_attack(state: Crawl, setup: Setup, effect: int, model: int, other: int) -> tuple[int, int]:
    """The target and the weapon of a STRIKE or a SHOOT. The weapon is NOBODY if there can be no attack."""
    if effect == Effect.STRIKE:
        target = nearest_enemy(state, model)[0] if other == model else other
        able = blow_refusal(state, setup, model, target) == Refusal.NONE
        return target, best_blade(state, setup, model, target)[0] if able else NOBODY
    target, gun, least = NOBODY, NOBODY, BEYOND
    for slot in range(0 if is_engaged(state, model) else setup.profiles[model].weapon_count):
        weapon = weapon_of(setup, model, slot)
        free = weapon.range > 0 and weapon.cost == 0 and not weapon.has[Keyword.ONE_USE]
        for enemy in range(state.bodies.count * free):
            apart = gap_between(state.bodies, model, enemy)
            if apart < least and not (
                shot_refusal(state, setup, model, slot, enemy) or is_in_melee(state, model, enemy)
            ):
                target, gun, least = enemy, slot, apart
    return target, gun


@kernel
def nearest_prey(state: Crawl, setup: Setup, clause: Clause, event: Task, model: int) -> int:
    """The nearest enemy that meets a clause's conditions and can be charged, or NOBODY."""
    nearest, least = NOBODY, float(clause.inches)
    for enemy in range(state.bodies.count):
        if (
            state.bodies.on_table[enemy]
            and within(state, model, enemy, least)
            and source_of(state, setup, clause, model, enemy, event, 0) != NOBODY
            and trace_charge(local(Route), state, setup, model, enemy) == Refusal.NONE
        ):
            nearest, least = enemy, gap_between(state.bodies, model, enemy)
    return nearest


@kernel
def displace(
    state: Crawl, setup: Setup, clause: Clause, event: Task, source: int, model: int, other: int, inches: int
) -> None:
    x, y, _ = base_of(state.bodies, model)
    if clause.effect == Effect.PUSH:
        from_x, from_y, _ = base_of(state.bodies, source)
        if event.trigger == Trigger.HITS and is_attack(event) and not is_direct_hit(state, event, model):
            from_x, from_y = event.x, event.y
        to_x, to_y = along(x, y, from_x, from_y, -inches)
        shove(state, setup, model, to_x, to_y, abs(inches))
    elif clause.effect == Effect.MOVE:
        if stack_has_room(state):
            push(state, Step.FREE_MOVE, Order.MOVE, source, model, inches)
    elif clause.effect == Effect.SWAP:
        if on_table(state, other):
            swap(state, setup, model, other)
    else:
        found, x, y = landing(state, setup, clause, model, other, event.x, event.y)
        if found:
            set_down(state, setup, model, x, y)


@kernel
def landing(
    state: Crawl, setup: Setup, clause: Clause, model: int, other: int, to_x: float, to_y: float
) -> tuple[bool, float, float]:
    """Where a jump toward a point would end, if it can be made."""
    x, y, radius = base_of(state.bodies, model)
    if clause.effect == Effect.JUMP_TO_OTHER and on_table(state, other):
        other_x, other_y, its_radius = base_of(state.bodies, other)
        to_x, to_y = along(other_x, other_y, x, y, radius + its_radius + TOUCHING)
        return nearest_free(setup.ground, state.bodies, model, to_x, to_y, 0.0)
    if clause.effect == Effect.JUMP_TO_OTHER or not is_on_floor(setup, to_x, to_y):
        return False, x, y
    to_x, to_y = along(x, y, to_x, to_y, min(distance(x, y, to_x, to_y), clause.amount))
    against_terrain = clause.effect == Effect.JUMP_TO_TERRAIN
    if against_terrain:
        _, to_x, to_y = nearest_terrain(setup, base(to_x, to_y, radius), TERRAIN_SOUGHT, BEYOND)
    found, to_x, to_y = nearest_free(setup.ground, state.bodies, model, to_x, to_y, 1.0 * against_terrain)
    if against_terrain and nearest_terrain(setup, base(to_x, to_y, radius), TOUCHING, BEYOND)[0] == NOBODY:
        return False, x, y
    return found and distance(x, y, to_x, to_y) <= clause.amount + TOUCH, to_x, to_y


@kernel
def set_down(state: Crawl, setup: Setup, model: int, x: float, y: float) -> None:
    place(state.bodies, model, x, y)
    emit_move(state.log, model, x, y, 0.0)
    arrive(state, setup, model)


@kernel
def swap(state: Crawl, setup: Setup, model: int, other: int) -> None:
    """Centre for centre, or not at all."""
    bodies = state.bodies
    (x, y, _), (other_x, other_y, _) = base_of(bodies, model), base_of(bodies, other)
    place(bodies, model, other_x, other_y)
    place(bodies, other, x, y)
    if is_free(setup.ground, bodies, model, other_x, other_y, 0.0) and is_free(
        setup.ground, bodies, other, x, y, 0.0
    ):
        set_down(state, setup, model, other_x, other_y)
        set_down(state, setup, other, x, y)
    else:
        place(bodies, model, x, y)
        place(bodies, other, other_x, other_y)
