"""The injury roll, and what it does to a model."""

from wargym.envs.core.dice import d6
from wargym.envs.core.events import NOBODY, emit, emit_at
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import copy_into, local
from wargym.envs.cqb.codes import EventKind, Injury, Order
from wargym.envs.cqb.rules.clauses import Effect, Trigger
from wargym.envs.cqb.rules.conditions import is_attack
from wargym.envs.cqb.rules.kit import has, weapon_of
from wargym.envs.cqb.rules.markers import bleed, bless, heal, infect
from wargym.envs.cqb.rules.measure import BEYOND, are_friends
from wargym.envs.cqb.rules.modifiers import has_keyword, in_play, on_injury, standing
from wargym.envs.cqb.rules.profile import Ability, Keyword
from wargym.envs.cqb.rules.relics import remove
from wargym.envs.cqb.rules.rolls import KEPT, MOST_KEPT, roll_and_keep
from wargym.envs.cqb.rules.success import is_long_shot
from wargym.envs.cqb.rules.swallowing import disgorge
from wargym.envs.cqb.rules.tasks import announce, announce_outcome
from wargym.envs.cqb.state import Crawl, Fate, Model, Setup, Task
from wargym.envs.ground.bodies import gap_between

MINOR_FROM, DOWN_FROM, OUT_FROM = 2, 7, 9
LOWEST_MODIFIER = -3


@kernel
def injury_dice(state: Crawl, setup: Setup, task: Task) -> int:
    weapon, victim = weapon_of(setup, task.actor, task.option), setup.profiles[task.target]
    own, theirs = on_injury(state, setup, Effect.INJURY_DICE, task, False)
    net = task.marker_dice + weapon.injury_dice + victim.injury_dice + own + theirs
    net -= int(victim.has[Ability.UNDEAD_FORTITUDE] and not has_keyword(state, setup, task, Keyword.FIRE))
    if task.critical:
        net += 2 if has_keyword(state, setup, task, Keyword.CRITICAL) else 1
    if task.order == Order.SHOOT:
        net += int(weapon.blast > 0 and not setup.summed_blast_die)
        net -= int(weapon.has[Keyword.SHOTGUN] and is_long_shot(state, task, weapon))
    return net + int(task.order == Order.FIGHT and state.models[task.target].down)


@kernel
def injury_modifier(state: Crawl, setup: Setup, task: Task) -> int:
    weapon, victim = weapon_of(setup, task.actor, task.option), setup.profiles[task.target]
    armour = int(victim.armour)
    if (
        has_keyword(state, setup, task, Keyword.IGNORE_ARMOUR)
        or (weapon.has[Keyword.CRITICAL_IGNORES_ARMOUR] and task.critical)
        or (weapon.has[Keyword.MERCY] and state.models[task.target].down)
    ):
        armour = victim.impervious
    elif has_keyword(state, setup, task, Keyword.ARMOUR_PIERCING):
        armour = min(armour + 1, victim.impervious)
    own, theirs = on_injury(state, setup, Effect.INJURY_MODIFIER, task, False)
    own += weapon.injury_modifier
    return max(armour + min(own, 0) + min(theirs, 0), LOWEST_MODIFIER) + max(own, 0) + max(theirs, 0)


@kernel
def dice_kept(state: Crawl, setup: Setup, task: Task) -> int:
    own, theirs = on_injury(state, setup, Effect.KEPT_DICE, task, False)
    deadly = has_keyword(state, setup, task, Keyword.DEADLY)
    return min(max(KEPT + int(deadly) + int(task.bloodbath) + task.kept + own + theirs, 1), MOST_KEPT)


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
def _replaced(state: Crawl, setup: Setup, task: Task, injury: int, using: bool) -> int:
    """What a clause makes of a result, or NOBODY. The victim's has the last word."""
    rolled = local(Task)
    copy_into(rolled, task)
    rolled.result = injury
    own, theirs = on_injury(state, setup, Effect.RESULT, rolled, using)
    return (theirs or own) - 1


@kernel
def result_of(state: Crawl, setup: Setup, task: Task, rolled: int, using: bool) -> int:
    """A result after all abilities."""
    injury = softened(state, setup, task.target, rolled)
    reprieve = injury != rolled
    if in_play(setup, Effect.RESULT):
        injury, reprieve = _after_clauses(state, setup, task, rolled, injury, using)
    if using and reprieve and rolled == Injury.OUT_OF_ACTION:
        state.models[task.target].reprieved = True
    return injury


@kernel
def _after_clauses(
    state: Crawl, setup: Setup, task: Task, rolled: int, soft: int, using: bool
) -> tuple[int, bool]:
    """A clause comes before TOUGH and its like, and again after them. Also says whether those were used."""
    replaced = _replaced(state, setup, task, rolled, using)
    reprieve = replaced == NOBODY and soft != rolled
    if reprieve:
        replaced = _replaced(state, setup, task, soft, using)
    return soft if replaced == NOBODY else replaced, reprieve


@kernel
def roll_injury(state: Crawl, setup: Setup, task: Task) -> None:
    keep, net = dice_kept(state, setup, task), injury_dice(state, setup, task)
    modifier = injury_modifier(state, setup, task)
    on_injury(state, setup, Effect.INJURY_DICE, task, True)
    on_injury(state, setup, Effect.INJURY_MODIFIER, task, True)
    total = roll_and_keep(state.dice, keep, net)
    if adds_a_die(setup, task):
        total += d6(state.dice)
    rolled = injury_table(total + modifier)
    emit_at(state.log, EventKind.INJURY_ROLL, task.actor, task.target, total, float(rolled), 0.0)
    inflict(state, setup, task, rolled)


@kernel
def inflict(state: Crawl, setup: Setup, task: Task, rolled: int) -> None:
    """All that follows from the result that the dice gave."""
    injury = result_of(state, setup, task, rolled, False)
    emit(state.log, EventKind.INJURY, task.actor, task.target, injury)
    result_of(state, setup, task, rolled, True)
    task.result = rolled
    if injury == Injury.OUT_OF_ACTION:
        take_out(state, setup, task.actor, task.target)
    else:
        wound(state, setup, task, injury)
    if is_attack(task):
        announce_outcome(state, setup, Trigger.IS_HIT, task)
        announce_outcome(state, setup, Trigger.HITS, task)


@kernel
def wound(state: Crawl, setup: Setup, task: Task, injury: int) -> None:
    victim = state.models[task.target]
    task.markers = injury_markers(victim, injury) + extra_markers(state, setup, task)
    if has_keyword(state, setup, task, Keyword.INFECTION_MARKERS):
        infect(victim, task.markers)
    else:
        bleed(victim, task.markers)
    if injury == Injury.DOWN:
        victim.down = True
        interrupt(state, setup, task.target)
    if task.markers > 0 and task.order == Order.FIGHT:
        infect(victim, int(has(setup, task.actor, Ability.CONTAGION)))
        if has(setup, task.actor, Ability.PARASITE):
            heal(state.models[task.actor], 1)


@kernel
def injury_markers(victim: Model, injury: int) -> int:
    return int(injury != Injury.NO_EFFECT) + int(injury == Injury.DOWN and victim.down)


@kernel
def extra_markers(state: Crawl, setup: Setup, task: Task) -> int:
    negates = setup.profiles[task.target].has
    fire = has_keyword(state, setup, task, Keyword.FIRE) and not (
        negates[Ability.NEGATE_FIRE] or negates[Ability.DEMONIC]
    )
    gas = has_keyword(state, setup, task, Keyword.GAS) and not negates[Ability.NEGATE_GAS]
    shrapnel = has_keyword(state, setup, task, Keyword.SHRAPNEL) and not negates[Ability.NEGATE_SHRAPNEL]
    return int(fire) + int(gas) + int(shrapnel)


@kernel
def knock_down(state: Crawl, setup: Setup, source: int, model: int) -> None:
    """With no roll. Whatever puts a model Down gives it the marker too."""
    victim = state.models[model]
    emit(state.log, EventKind.INJURY, source, model, Injury.DOWN)
    bleed(victim, injury_markers(victim, Injury.DOWN))
    victim.down = True
    interrupt(state, setup, model)


@kernel
def stand_up(state: Crawl, setup: Setup, model: int) -> None:
    if state.models[model].down and not standing(state, setup, Effect.NO_STANDING, model, NOBODY):
        state.models[model].down = False
        emit(state.log, EventKind.STOOD_UP, model, NOBODY, 0)


@kernel
def take_out(state: Crawl, setup: Setup, attacker: int, victim: int) -> None:
    remove(state, setup, victim, Fate.OUT_OF_ACTION)
    interrupt(state, setup, victim)
    if in_play(setup, Effect.SWALLOW):
        disgorge(state, setup, victim)
    announce(state, setup, Trigger.FALLS, attacker, victim)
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
def interrupt(state: Crawl, setup: Setup, model: int) -> None:
    """End a model's activation, if it is acting. A partner that is not of its fireteam goes on."""
    if model == state.active or model == state.partner:
        state.models[model].deeds.over = True
        other, fireteam = state.active + state.partner - model, setup.profiles[model].fireteam
        if state.partner != NOBODY and fireteam > 0 and setup.profiles[other].fireteam == fireteam:
            state.models[other].deeds.over = True
