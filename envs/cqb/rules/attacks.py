"""Shoot and Fight: when a model may attack, and how an attack is made."""

from wargym.envs.core.dice import d6
from wargym.envs.core.events import NOBODY, emit, emit_at
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.cqb.codes import EventKind, Order, Refusal
from wargym.envs.cqb.rules.blast import explode, scatter, strikes_many
from wargym.envs.cqb.rules.chances import attack_chances, imagine
from wargym.envs.cqb.rules.clauses import Effect, Trigger
from wargym.envs.cqb.rules.conditions import has_blood_for, shed_blood
from wargym.envs.cqb.rules.kit import anyone_has, can_wield_both, has, holds, is_heavy, range_of, weapon_of
from wargym.envs.cqb.rules.measure import (
    BEYOND,
    ENGAGED,
    are_enemies,
    are_friends,
    can_see,
    enemies_near,
    in_sight,
    is_engaged,
    is_on_floor,
    models_near,
    on_table,
    within,
)
from wargym.envs.cqb.rules.modifiers import call_on, in_play, is_forbidden, standing
from wargym.envs.cqb.rules.profile import Ability, Keyword, Weapon
from wargym.envs.cqb.rules.rolls import SUCCESS
from wargym.envs.cqb.rules.success import aimed_at
from wargym.envs.cqb.rules.tasks import announce, announce_outcome, push
from wargym.envs.cqb.rules.verdicts import as_ruled
from wargym.envs.cqb.state import RELIC, ActionsTaken, Claim, Crawl, Setup, Step, Task
from wargym.envs.ground.bodies import base_of, gap_between
from wargym.envs.ground.geometry import base, gap
from wargym.envs.ground.lanes import members

BURST_SPREAD = 6.0
STRAYS_UP_TO = 3  # on a D6, when shooting into melee


@kernel
def continues(deeds: ActionsTaken, order: int, slot: int, weapon: Weapon) -> bool:
    """Whether this attack is one more of the action in hand, by AUTOMATIC or CLEAVE."""
    attacks = weapon.automatic if order == Order.SHOOT else weapon.cleave
    return deeds.attacking == order and deeds.weapon == slot and deeds.attacks_made < attacks


@kernel
def is_used(deeds: ActionsTaken, slot: int) -> bool:
    """Of a SEPARATE weapon."""
    return (deeds.own_actions >> slot) & 1 == 1


@kernel
def mixes_with(gun: Weapon, order: int) -> bool:
    """Whether shooting it may share an activation with a Charge, or with a Fight."""
    return gun.has[Keyword.ASSAULT] or (order == Order.FIGHT and gun.has[Keyword.PISTOL])


@kernel
def shooting_allows(state: Crawl, setup: Setup, model: int, order: int) -> bool:
    deeds = state.models[model].deeds
    return deeds.shoot_actions == 0 or mixes_with(weapon_of(setup, model, deeds.gun), order)


@kernel
def gun_refusal(state: Crawl, setup: Setup, model: int, slot: int) -> int:
    """Why a model may not shoot a weapon, whatever the target."""
    if not holds(state, setup, model, slot) or weapon_of(setup, model, slot).range == 0:
        return Refusal.NO_WEAPON
    deeds, gun = state.models[model].deeds, weapon_of(setup, model, slot)
    if not continues(deeds, Order.SHOOT, slot, gun):
        second_burst = deeds.shoot_actions == 1 and deeds.gun == slot and gun.has[Keyword.TWO_BURSTS]
        spent = deeds.shoot_actions > 0 and not second_burst
        if deeds.reloading or (is_used(deeds, slot) if gun.has[Keyword.SEPARATE] else spent):
            return Refusal.ALREADY_DONE
    if not has_blood_for(state, setup, gun.cost):
        return Refusal.TOO_FEW_MARKERS
    if (deeds.charged and not mixes_with(gun, Order.CHARGE)) or (
        deeds.fought and not mixes_with(gun, Order.FIGHT)
    ):
        return Refusal.ALREADY_DONE
    if (deeds.moved or deeds.dashed) and is_heavy(setup.profiles[model], gun):
        return Refusal.HEAVY
    return Refusal.ENGAGED if slot != RELIC and is_engaged(state, model) else Refusal.NONE


@kernel
def shot_refusal(state: Crawl, setup: Setup, model: int, slot: int, target: int) -> int:
    """Why a weapon that may be shot may not be shot at this model."""
    refusal = reach_refusal(state, setup, model, slot, target)
    return refusal if refusal or can_see(state, setup, model, target) else Refusal.OUT_OF_SIGHT


@kernel
def reach_refusal(state: Crawl, setup: Setup, model: int, slot: int, target: int) -> int:
    """The same, sight aside."""
    gun, deeds = weapon_of(setup, model, slot), state.models[model].deeds
    if not (on_table(state, target) and are_enemies(state, model, target)):
        return Refusal.NO_TARGET
    if not as_ruled(state, Claim.IN_RANGE, model, target, within(state, model, target, range_of(gun))):
        return Refusal.OUT_OF_RANGE
    if is_forbidden(state, setup, Order.SHOOT, model, target, slot):
        return Refusal.FORBIDDEN
    if continues(deeds, Order.SHOOT, slot, gun):
        for shot in range(deeds.attacks_made):
            earlier = deeds.targets[shot]
            another = earlier != NOBODY and earlier != target
            if another and (gun.has[Keyword.ONE_TARGET] or not within(state, earlier, target, BURST_SPREAD)):
                return Refusal.SPREAD
    return Refusal.NONE


@kernel
def lob_refusal(state: Crawl, setup: Setup, model: int, slot: int, x: float, y: float) -> int:
    """Why a weapon that may be shot may not be aimed at this point."""
    gun, point = weapon_of(setup, model, slot), base(x, y, 0.0)
    if gun.blast == 0:
        return Refusal.NO_TARGET
    if not is_on_floor(setup, x, y):
        return Refusal.OFF_TABLE
    if gap(base_of(state.bodies, model), point) > range_of(gun):
        return Refusal.OUT_OF_RANGE
    return Refusal.NONE if in_sight(state, setup, model, point) else Refusal.OUT_OF_SIGHT


@kernel
def blade_refusal(state: Crawl, setup: Setup, model: int, slot: int) -> int:
    """Why a model may not fight with a weapon, whatever the target."""
    if not (holds(state, setup, model, slot) and weapon_of(setup, model, slot).melee):
        return Refusal.NO_WEAPON
    deeds, blade = state.models[model].deeds, weapon_of(setup, model, slot)
    if deeds.attacking == Order.FIGHT and slot == deeds.weapon:
        return Refusal.NONE if continues(deeds, Order.FIGHT, slot, blade) else Refusal.ALREADY_DONE
    if deeds.attacking != Order.FIGHT or blade.has[Keyword.SEPARATE] or is_used(deeds, deeds.weapon):
        spent = is_used(deeds, slot) if blade.has[Keyword.SEPARATE] else deeds.fought and not deeds.fight_left
        fresh = not (spent or deeds.reloading) and shooting_allows(state, setup, model, Order.FIGHT)
        return Refusal.NONE if fresh else Refusal.ALREADY_DONE
    paired = can_wield_both(setup.profiles[model], weapon_of(setup, model, deeds.weapon), blade)
    return Refusal.NONE if paired and not deeds.off_hand else Refusal.ALREADY_DONE


@kernel
def blow_refusal(state: Crawl, setup: Setup, model: int, target: int) -> int:
    if not (on_table(state, target) and are_enemies(state, model, target)):
        return Refusal.NO_TARGET
    return arms_length_refusal(state, setup, model, target)


@kernel
def arms_length_refusal(state: Crawl, setup: Setup, model: int, target: int) -> int:
    if not within(state, model, target, ENGAGED):
        return Refusal.OUT_OF_RANGE
    return Refusal.NONE if can_see(state, setup, model, target) else Refusal.OUT_OF_SIGHT


@kernel
def fight_refusal(state: Crawl, setup: Setup, model: int, slot: int, target: int) -> int:
    """Why a weapon that may fight may not strike this model."""
    if not on_table(state, target) or target == model:
        return Refusal.NO_TARGET
    if not (
        are_enemies(state, model, target) or standing(state, setup, Effect.STRIKE_FRIENDS, model, target)
    ):
        return Refusal.NO_TARGET
    deeds, blade = state.models[model].deeds, weapon_of(setup, model, slot)
    if blade.has[Keyword.EACH_ENEMY] and continues(deeds, Order.FIGHT, slot, blade):
        for blow in range(deeds.attacks_made):
            if deeds.targets[blow] == target:
                return Refusal.ALREADY_DONE
    if is_forbidden(state, setup, Order.FIGHT, model, target, slot):
        return Refusal.FORBIDDEN
    return arms_length_refusal(state, setup, model, target)


@kernel
def is_off_hand(deeds: ActionsTaken, order: int, slot: int) -> bool:
    second = order == Order.FIGHT and deeds.attacking == Order.FIGHT and not is_used(deeds, deeds.weapon)
    return second and (deeds.off_hand or slot != deeds.weapon)


@kernel
def attack(state: Crawl, setup: Setup, model: int, order: int, slot: int, target: int) -> Task:
    """Count one shot or blow against the model's actions, and make its hit roll the task in hand."""
    attacker, weapon = state.models[model], weapon_of(setup, model, slot)
    deeds = attacker.deeds
    if not continues(deeds, order, slot, weapon):
        deeds.off_hand = is_off_hand(deeds, order, slot)
        deeds.attacking, deeds.weapon, deeds.attacks_made = order, slot, 0
        if order == Order.SHOOT:
            deeds.shoot_actions += 1
            deeds.gun = slot
    deeds.targets[deeds.attacks_made] = target
    deeds.attacks_made += 1
    if order == Order.FIGHT:
        deeds.fight_left = weapon.has[Keyword.SEPARATE] and (deeds.fight_left or not deeds.fought)
        deeds.fought = True
    deeds.own_actions |= int(weapon.has[Keyword.SEPARATE]) << slot
    shed_blood(state, setup, model, weapon.cost)
    deeds.reloading |= weapon.has[Keyword.RELOAD]
    if slot == RELIC:
        attacker.relic = False
    elif weapon.has[Keyword.ONE_USE]:
        attacker.used_up |= 1 << slot
    task = push(state, Step.SUCCESS_ROLL, order, model, target, slot)
    task.off_hand, task.ordinal = deeds.off_hand, deeds.attacks_made
    return task


@kernel
def fight(state: Crawl, setup: Setup, model: int, slot: int, target: int) -> None:
    emit(state.log, EventKind.STRUCK, model, target, slot)
    attack(state, setup, model, Order.FIGHT, slot, target)


@kernel
def shoot(state: Crawl, setup: Setup, model: int, slot: int, target: int, x: float, y: float) -> None:
    announce(state, setup, Trigger.SHOOTS, model, NOBODY)
    task = attack(state, setup, model, Order.SHOOT, slot, target)
    task.x, task.y = x, y
    aim_x, aim_y, _ = aimed_at(state, task)
    emit_at(state.log, EventKind.SHOT, model, target, slot, aim_x, aim_y)
    if target != NOBODY and is_in_melee(state, model, target) and d6(state.dice) <= STRAYS_UP_TO:
        task.target = friend_in_the_way(state, setup, model, slot, target)
        emit(state.log, EventKind.STRAYED, model, task.target, 0)
        if task.target == NOBODY:
            state.task_count -= 1


@kernel
def is_in_melee(state: Crawl, shooter: int, target: int) -> bool:
    for friend in members(enemies_near(state, target, ENGAGED)):
        if are_friends(state, shooter, friend) and within(state, friend, target, ENGAGED):
            return True
    return False


@kernel
def friend_in_the_way(state: Crawl, setup: Setup, shooter: int, slot: int, target: int) -> int:
    """The nearest friend in the target's melee that is in range and in sight, or NOBODY."""
    nearest, least = NOBODY, BEYOND
    for friend in members(enemies_near(state, target, ENGAGED)):
        if are_friends(state, shooter, friend) and within(state, friend, target, ENGAGED):
            apart = gap_between(state.bodies, shooter, friend)
            in_range = apart <= range_of(weapon_of(setup, shooter, slot))
            if in_range and apart < least and can_see(state, setup, shooter, friend):
                nearest, least = friend, apart
    return nearest


@kernel
def land(state: Crawl, setup: Setup, task: Task, total: int) -> None:
    """What a hit roll leads to."""
    weapon = weapon_of(setup, task.actor, task.option)
    x, y, _ = aimed_at(state, task)
    if total < SUCCESS and task.target != NOBODY:
        announce_outcome(state, setup, Trigger.IS_MISSED, task)
    if task.order == Order.SHOOT and strikes_many(weapon):
        if total >= SUCCESS:
            explode(state, setup, task, x, y)
        elif weapon.has[Keyword.SCATTER]:
            x, y = scatter(state, setup, task, SUCCESS - total)
            explode(state, setup, task, x, y)
    elif total >= SUCCESS:
        hit = push(state, Step.INJURY_ROLL, task.order, task.actor, task.target, task.option)
        hit.critical, hit.ordinal, hit.reaction, hit.x, hit.y = (
            task.critical,
            task.ordinal,
            task.reaction,
            x,
            y,
        )


@kernel
def can_guard(state: Crawl, setup: Setup, guard: int, hit: Task) -> bool:
    if hit.order == Order.USE or (
        hit.order == Order.SHOOT and weapon_of(setup, hit.actor, hit.option).blast > 0
    ):
        return False
    same_force = state.models[guard].seat == state.models[hit.target].seat
    if not (same_force and are_friends(state, hit.target, guard)) or guard == hit.actor:
        return False
    beside = has(setup, guard, Ability.BODYGUARD) and within(state, guard, hit.target, ENGAGED)
    return beside or standing(state, setup, Effect.GUARDED, hit.target, guard) > 0


@kernel
def is_guarded(state: Crawl, setup: Setup, hit: Task) -> bool:
    if anyone_has(setup, Ability.BODYGUARD) or in_play(setup, Effect.GUARDED):
        inches = BEYOND if in_play(setup, Effect.GUARDED) else ENGAGED
        for guard in members(models_near(state, base_of(state.bodies, hit.target), inches)):
            if can_guard(state, setup, guard, hit):
                return True
    return False


@kernel
def blows_at_one(weapon: Weapon) -> int:
    return 1 if weapon.has[Keyword.EACH_ENEMY] else max(weapon.cleave, 1)


@kernel
def best_blade(state: Crawl, setup: Setup, model: int, target: int) -> tuple[int, float, float]:
    """The slot of the melee weapon that would hurt most, or NOBODY; its chance to kill, and its severity."""
    best, best_kill, most = NOBODY, 0.0, 0.0
    for slot in range(setup.profiles[model].weapon_count):
        weapon = weapon_of(setup, model, slot)
        if (
            weapon.melee
            and holds(state, setup, model, slot)
            and not is_forbidden(state, setup, Order.FIGHT, model, target, slot)
        ):
            blow = imagine(local(Task), Order.FIGHT, model, target, slot)
            _, kill, severity = attack_chances(state, setup, blow)
            severity *= blows_at_one(weapon)
            if best == NOBODY or severity > most:
                best, best_kill, most = slot, kill, severity
    return best, best_kill, most


@kernel
def strikes_as_it_goes(state: Crawl, setup: Setup, enemy: int, model: int) -> bool:
    in_reach = on_table(state, enemy) and blow_refusal(state, setup, enemy, model) == Refusal.NONE
    return in_reach and not standing(state, setup, Effect.NO_PARTING_BLOW, model, enemy)


@kernel
def parting_blows(state: Crawl, setup: Setup, model: int) -> None:
    """Each enemy within 1 inch of a retreating model strikes with its best weapon, lowest number first."""
    if call_on(state, setup, Effect.NO_PARTING_BLOW, model):
        return
    for enemy in range(state.bodies.count - 1, -1, -1):
        if strikes_as_it_goes(state, setup, enemy, model):
            slot = best_blade(state, setup, enemy, model)[0]
            if slot != NOBODY:
                blow = push(state, Step.SUCCESS_ROLL, Order.FIGHT, enemy, model, slot)
                blow.repeats, blow.ordinal = blows_at_one(weapon_of(setup, enemy, slot)) - 1, 1


@kernel
def retreat_chances(state: Crawl, setup: Setup, model: int) -> tuple[float, float]:
    """Roughly: the chance to survive the parting blows, and their severity."""
    survives, severity = 1.0, 0.0
    for enemy in members(enemies_near(state, model, ENGAGED)):
        if strikes_as_it_goes(state, setup, enemy, model):
            _, kill, hurt = best_blade(state, setup, enemy, model)
            survives, severity = survives * (1 - kill), severity + hurt
    return survives, min(severity, 1.0)
