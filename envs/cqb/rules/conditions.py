"""Whether a clause applies to a model, and whether it can be paid for."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.cqb.codes import Injury, Order
from wargym.envs.cqb.rules.clauses import ANY_SLOT, Clause, Count, Fact, Whom
from wargym.envs.cqb.rules.kit import has, range_of, weapon_of
from wargym.envs.cqb.rules.measure import (
    BEYOND,
    ENGAGED,
    TOUCHING,
    are_friends,
    can_see,
    has_cover,
    is_engaged,
    nearest_terrain,
    within,
)
from wargym.envs.cqb.rules.profile import Ability
from wargym.envs.cqb.state import HORDE, MAX_MARKERS, Crawl, Setup, Stride, Task
from wargym.envs.ground.bodies import base_of, gap_between
from wargym.envs.ground.geometry import base, gap
from wargym.envs.ground.lanes import lowest_bit
from wargym.envs.ground.sight import cover_from


@kernel
def source_of(
    state: Crawl, setup: Setup, clause: Clause, model: int, other: int, task: Task, keywords: int
) -> int:
    """The model whose clause applies to `model`: itself, or the first whose aura it is in; or NOBODY."""
    if clause.aura == Whom.SELF:
        slots = clause.slots[model]
        wielded = is_attack(task) and task.actor == model and (slots >> task.option) & 1 == 1
        met = (slots == ANY_SLOT or wielded) and is_met(
            state, setup, clause, model, model, other, task, keywords
        )
        return model if met else NOBODY
    for source in range(setup.end[HORDE]):
        if (
            clause.slots[source] > 0
            and state.bodies.on_table[source]
            and is_among(state, source, model, clause.aura)
            and (clause.aura != Whom.FRIENDS or state.models[source].seat == state.models[model].seat)
            and within(state, source, model, clause.within)
            and is_met(state, setup, clause, source, model, other, task, keywords)
        ):
            return source
    return NOBODY


@kernel
def is_attack(task: Task) -> bool:
    return task.order == Order.SHOOT or task.order == Order.FIGHT


@kernel
def is_among(state: Crawl, model: int, other: int, whom: int) -> bool:
    """Whether `other` is among the model's FRIENDS, its ENEMIES or all the OTHERS."""
    if whom == Whom.OTHERS:
        return other != model
    return (state.bodies.side[other] == state.bodies.side[model]) == (whom == Whom.FRIENDS)


@kernel
def is_met(
    state: Crawl, setup: Setup, clause: Clause, source: int, model: int, other: int, task: Task, keywords: int
) -> bool:
    marks = state.marks[model]
    if not clause.selves[model] or clause.marks & ~marks or clause.banned_marks & marks:
        return False
    if clause.about_other and (other == NOBODY or not fits_other(state, clause, model, other)):
        return False
    if is_attack(task):
        keywords |= weapon_of(setup, task.actor, task.option).keywords
    if clause.banned_keywords & keywords or (
        clause.any_keywords != 0 and clause.any_keywords & keywords == 0
    ):
        return False
    asked = clause.facts | clause.banned_facts
    while asked:
        fact, asked = lowest_bit(asked), asked & (asked - 1)
        if fact < Fact.DOWN:
            holds = holds_of_roll(state, setup, fact, task)
        elif fact < Fact.OTHER_DOWN:
            holds = holds_of_model(state, setup, fact, source, model)
        else:
            holds = holds_of_other(state, fact, source, model, other)
        if holds != ((clause.facts >> fact) & 1 == 1):
            return False
    return True


@kernel
def fits_other(state: Crawl, clause: Clause, model: int, other: int) -> bool:
    return clause.others[other] and clause.further < gap_between(state.bodies, model, other) <= clause.nearer


@kernel
def holds_of_roll(state: Crawl, setup: Setup, fact: int, task: Task) -> bool:
    if fact <= Fact.DASH:
        return task.order == (Order.FIGHT, Order.SHOOT, Order.CHARGE, Order.DASH)[fact]
    if fact <= Fact.BLOODBATH:
        return task.critical if fact == Fact.CRITICAL else task.bloodbath
    if fact >= Fact.MINOR_RESULT:
        rolled = Injury.MINOR + fact - Fact.MINOR_RESULT
        return task.markers > 0 if fact == Fact.MARKERS_PLACED else task.result == rolled
    if not is_attack(task):
        return False
    if fact >= Fact.SECOND_ATTACK:
        return ordinal_of(state, task) == 2 + fact - Fact.SECOND_ATTACK
    if task.target == NOBODY:
        return False
    if fact == Fact.LONG_RANGE:
        half = range_of(weapon_of(setup, task.actor, task.option)) / 2
        return task.order == Order.SHOOT and not within(state, task.actor, task.target, half)
    if fact == Fact.COVER:
        return has_cover(state, setup, task.target, task.actor)
    if fact == Fact.DIRECT_HIT:
        return is_direct_hit(state, task, task.target)
    point, victim = base(task.x, task.y, 0.0), base_of(state.bodies, task.target)
    return gap(point, victim) > 0 and cover_from(setup.ground, point, victim, TOUCHING) != NOBODY


@kernel
def is_direct_hit(state: Crawl, task: Task, model: int) -> bool:
    return gap(base(task.x, task.y, 0.0), base_of(state.bodies, model)) <= 0


@kernel
def ordinal_of(state: Crawl, task: Task) -> int:
    """Which of its weapon's attacks it is, or would be if it is only being weighed."""
    deeds = state.models[task.actor].deeds
    if task.ordinal > 0:
        return task.ordinal
    return 1 + deeds.attacks_made * (deeds.attacking == task.order and deeds.weapon == task.option)


@kernel
def holds_of_model(state: Crawl, setup: Setup, fact: int, source: int, model: int) -> bool:
    deeds = state.models[model].deeds
    if fact == Fact.ENGAGED:
        return is_engaged(state, model)
    if fact == Fact.STRUCK_FRIEND:
        last = deeds.targets[max(deeds.attacks_made - 1, 0)]
        return deeds.fought and last != NOBODY and is_among(state, model, last, Whom.FRIENDS)
    if fact == Fact.BY_TERRAIN:
        return nearest_terrain(setup, base_of(state.bodies, model), TOUCHING, BEYOND)[0] != NOBODY
    if fact == Fact.BLOOD_NEARBY:
        blood = 0
        for friend in range(state.bodies.count):
            blood += state.models[friend].blood * (
                are_friends(state, model, friend) and within(state, model, friend, 4.0)
            )
        return blood >= 3
    if fact == Fact.SEES_SOURCE:
        return can_see(state, setup, model, source)
    return (
        (fact == Fact.DOWN and state.models[model].down)
        or (fact == Fact.CHARGED and deeds.charged)
        or (fact == Fact.CHARGED_FIRST and deeds.charged_first)
        or (fact == Fact.FOUGHT and deeds.fought)
        or (fact == Fact.DASHING and deeds.stride == Stride.DASH)
        or (fact == Fact.BLED_OUT and state.models[model].blood == MAX_MARKERS)
        or (fact == Fact.FULL and state.swallowed[model] > 0)
        or (fact == Fact.FIRST_TURN and state.turn == 1)
        or (fact == Fact.SOURCE_DOWN and state.models[source].down)
    )


@kernel
def holds_of_other(state: Crawl, fact: int, source: int, model: int, other: int) -> bool:
    if fact == Fact.OTHER_ACCOMPANIED:
        for friend in range(state.bodies.count):
            if are_friends(state, other, friend) and within(state, other, friend, ENGAGED):
                return True
    return (
        (fact == Fact.OTHER_DOWN and state.models[other].down)
        or (fact == Fact.OTHER_GONE and not state.bodies.on_table[other])
        or (fact == Fact.OTHER_ACTIVATED and state.models[other].deeds.activated)
        or (fact == Fact.OTHER_BLEEDING and state.models[other].blood > 0)
        or (fact == Fact.OTHER_ENGAGED and is_engaged(state, other))
        or (fact == Fact.OTHER_FRIEND and is_among(state, model, other, Whom.FRIENDS))
        or (fact == Fact.OTHER_IS_SOURCE and other == source)
    )


@kernel
def amount_of(state: Crawl, clause: Clause, model: int, other: int, task: Task) -> int:
    if clause.per == Count.ONE:
        return clause.amount
    if clause.per == Count.MARKERS_PLACED:
        return clause.amount * task.markers
    return clause.amount * state.models[model if clause.per == Count.BLOOD else other].blood


@kernel
def feeds_spells(state: Crawl, setup: Setup, model: int) -> bool:
    unholy = has(setup, model, Ability.DEMONIC) or has(setup, model, Ability.BLACK_GRAIL)
    return state.bodies.on_table[model] and not unholy


@kernel
def has_blood_for(state: Crawl, setup: Setup, cost: int) -> bool:
    """A spell is paid for with the blood on any mortals, of either side."""
    for model in range(state.bodies.count if cost > 0 else 0):
        cost -= state.models[model].blood * feeds_spells(state, setup, model)
    return cost <= 0


@kernel
def shed_blood(state: Crawl, setup: Setup, caster: int, cost: int) -> None:
    """The caster's own side pays first, since it is glad to be rid of its blood."""
    for whom in (Whom.FRIENDS, Whom.ENEMIES):
        for model in range(state.bodies.count if cost > 0 else 0):
            if feeds_spells(state, setup, model) and is_among(state, caster, model, whom):
                paid = min(cost, int(state.models[model].blood))
                state.models[model].blood -= paid
                cost -= paid


@kernel
def can_afford(state: Crawl, setup: Setup, clause: Clause, source: int, owed: int) -> bool:
    return state.marks[source] & clause.once == 0 and has_blood_for(state, setup, owed + clause.cost)


@kernel
def pay_for(state: Crawl, setup: Setup, clause: Clause, source: int) -> None:
    state.marks[source] |= clause.once
    shed_blood(state, setup, source, clause.cost)
