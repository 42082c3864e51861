"""The injury roll, and what it does to a model."""

from wargym.envs.core.dice import d6
from wargym.envs.core.events import NOBODY, emit
from wargym.envs.core.kernel import kernel
from wargym.envs.cqb.codes import EventKind, Injury, Order
from wargym.envs.cqb.rules.kit import has, weapon_of
from wargym.envs.cqb.rules.markers import bleed, bless, heal, infect
from wargym.envs.cqb.rules.measure import BEYOND, are_friends
from wargym.envs.cqb.rules.profile import Ability, Keyword, Profile, Weapon
from wargym.envs.cqb.rules.relics import remove
from wargym.envs.cqb.rules.rolls import KEPT, roll_and_keep
from wargym.envs.cqb.rules.success import is_long_shot
from wargym.envs.cqb.state import Crawl, Fate, Model, Setup, Task
from wargym.envs.ground.bodies import gap_between

MINOR_FROM, DOWN_FROM, OUT_FROM = 2, 7, 9
LOWEST_MODIFIER = -3


@kernel
def injury_dice(state: Crawl, setup: Setup, task: Task) -> int:
    weapon, victim = weapon_of(setup, task.actor, task.option), setup.profiles[task.target]
    net = task.marker_dice + weapon.injury_dice + resilience(victim, weapon)
    if task.critical:
        net += 2 if weapon.has[Keyword.CRITICAL] else 1
    if task.order == Order.SHOOT:
        net += int(weapon.blast > 0 and not setup.summed_blast_die)
        net -= int(weapon.has[Keyword.SHOTGUN] and is_long_shot(state, task, weapon))
    elif state.models[task.target].down:
        unholy = victim.has[Ability.BLACK_GRAIL] or victim.has[Ability.DEMONIC]
        net += 1 + int(has(setup, task.actor, Ability.FINISH_THE_FALLEN) and not unholy)
    return net


@kernel
def resilience(victim: Profile, weapon: Weapon) -> int:
    """The INJURY DICE that the victim's own abilities give."""
    net = int(victim.injury_dice)
    net -= int(victim.has[Ability.UNDEAD_FORTITUDE] and not weapon.has[Keyword.FIRE])
    net -= int(victim.has[Ability.BLAST_SUIT] and weapon.has[Keyword.SHRAPNEL])
    net -= int(victim.has[Ability.SEALED] and weapon.has[Keyword.GAS])
    return net


@kernel
def injury_modifier(state: Crawl, setup: Setup, task: Task) -> int:
    weapon, victim = weapon_of(setup, task.actor, task.option), setup.profiles[task.target]
    armour = int(victim.armour)
    if (
        weapon.has[Keyword.IGNORE_ARMOUR]
        or (weapon.has[Keyword.CRITICAL_IGNORES_ARMOUR] and task.critical)
        or (weapon.has[Keyword.MERCY] and state.models[task.target].down)
    ):
        armour = victim.impervious
    elif weapon.has[Keyword.ARMOUR_PIERCING]:
        armour = min(armour + 1, victim.impervious)
    return max(armour + min(weapon.injury_modifier, 0), LOWEST_MODIFIER) + max(weapon.injury_modifier, 0)


@kernel
def dice_kept(setup: Setup, task: Task) -> int:
    return KEPT + int(weapon_of(setup, task.actor, task.option).has[Keyword.DEADLY]) + int(task.bloodbath)


@kernel
def adds_a_die(setup: Setup, task: Task) -> bool:
    blast = task.order == Order.SHOOT and weapon_of(setup, task.actor, task.option).blast > 0
    return blast and setup.summed_blast_die


@kernel
def injury_table(total: int) -> int:
    return int(total >= MINOR_FROM) + int(total >= DOWN_FROM) + int(total >= OUT_FROM)


@kernel
def softened(state: Crawl, setup: Setup, model: int, injury: int) -> int:
    """The result after TOUGH and its like. Replacements chain."""
    if injury == Injury.OUT_OF_ACTION and not state.models[model].reprieved:
        if has(setup, model, Ability.MEMENTO_MORI):
            injury = Injury.NO_EFFECT
        elif has(setup, model, Ability.TOUGH):
            injury = Injury.DOWN
    return Injury.MINOR if injury == Injury.DOWN and has(setup, model, Ability.MACHINE_ARMOUR) else injury


@kernel
def roll_injury(state: Crawl, setup: Setup, task: Task) -> None:
    total = roll_and_keep(state.dice, dice_kept(setup, task), injury_dice(state, setup, task))
    if adds_a_die(setup, task):
        total += d6(state.dice)
    rolled = injury_table(total + injury_modifier(state, setup, task))
    injury = softened(state, setup, task.target, rolled)
    emit(state.log, EventKind.INJURY, task.actor, task.target, injury)
    if injury == Injury.OUT_OF_ACTION:
        take_out(state, setup, task.actor, task.target)
    else:
        state.models[task.target].reprieved |= rolled == Injury.OUT_OF_ACTION
        wound(state, setup, task, injury)


@kernel
def wound(state: Crawl, setup: Setup, task: Task, injury: int) -> None:
    victim, weapon = state.models[task.target], weapon_of(setup, task.actor, task.option)
    markers = injury_markers(victim, injury) + extra_markers(setup.profiles[task.target], weapon)
    if weapon.has[Keyword.INFECTION_MARKERS]:
        infect(victim, markers)
    else:
        bleed(victim, markers)
    if injury == Injury.DOWN:
        victim.down = True
        if task.target == state.active or task.target == state.partner:
            end_at_once(state)
    if markers > 0 and task.order == Order.FIGHT:
        infect(victim, int(has(setup, task.actor, Ability.CONTAGION)))
        if has(setup, task.actor, Ability.PARASITE):
            heal(state.models[task.actor], 1)


@kernel
def injury_markers(victim: Model, injury: int) -> int:
    return int(injury != Injury.NO_EFFECT) + int(injury == Injury.DOWN and victim.down)


@kernel
def extra_markers(victim: Profile, weapon: Weapon) -> int:
    fire = weapon.has[Keyword.FIRE] and not (victim.has[Ability.NEGATE_FIRE] or victim.has[Ability.DEMONIC])
    gas = weapon.has[Keyword.GAS] and not victim.has[Ability.NEGATE_GAS]
    shrapnel = weapon.has[Keyword.SHRAPNEL] and not victim.has[Ability.NEGATE_SHRAPNEL]
    return int(fire) + int(gas) + int(shrapnel)


@kernel
def take_out(state: Crawl, setup: Setup, attacker: int, victim: int) -> None:
    remove(state, setup, victim, Fate.OUT_OF_ACTION)
    if victim == state.active or victim == state.partner:
        end_at_once(state)
    if has(setup, victim, Ability.DARK_BLESSING):
        bless_nearest_elite(state, setup, victim)
    hostile = state.bodies.side[attacker] != state.bodies.side[victim]
    earned = hostile and has(setup, attacker, Ability.EARNS_FREEDOM) and has(setup, victim, Ability.ELITE)
    if earned and state.bodies.on_table[attacker]:
        remove(state, setup, attacker, Fate.FREED)


@kernel
def bless_nearest_elite(state: Crawl, setup: Setup, fallen: int) -> None:
    nearest, least, seat = NOBODY, BEYOND, state.models[fallen].seat
    for friend in range(setup.first[seat], setup.end[seat]):
        apart = gap_between(state.bodies, fallen, friend)
        if are_friends(state, fallen, friend) and has(setup, friend, Ability.ELITE) and apart < least:
            nearest, least = friend, apart
    if nearest != NOBODY:
        bless(state.models[nearest], 1)


@kernel
def end_at_once(state: Crawl) -> None:
    """End the activation at once, for both members of a fireteam."""
    state.models[state.active].deeds.over = True
    if state.partner != NOBODY:
        state.models[state.partner].deeds.over = True
