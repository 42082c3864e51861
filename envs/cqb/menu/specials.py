"""Special actions on the menu: each once, where it would do the most good."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.menu import Menu
from wargym.envs.cqb.codes import Order, Refusal
from wargym.envs.cqb.menu.abilities import MARKER, RAISING, list_ability_actions
from wargym.envs.cqb.menu.features import (
    FOOT,
    Features,
    Outlook,
    add,
    aim_last,
    feet,
    has_room,
    show_model,
    worth,
)
from wargym.envs.cqb.rules.chances import imagine, success_chances
from wargym.envs.cqb.rules.kit import has
from wargym.envs.cqb.rules.measure import are_enemies, nearest_exit
from wargym.envs.cqb.rules.profile import Ability
from wargym.envs.cqb.rules.specials import (
    FIRST_SPECIAL,
    LAST_SPECIAL,
    answers_call,
    is_targeted,
    special_refusal,
    special_target_refusal,
)
from wargym.envs.cqb.rules.success import is_risky
from wargym.envs.cqb.state import MAX_MARKERS, Crawl, Setup, Task
from wargym.envs.ground.bodies import base_of, gap_between
from wargym.envs.ground.distances import stride


@kernel
def list_specials(state: Crawl, setup: Setup, menu: Menu[Features], outlook: Outlook) -> None:
    model = outlook.model
    for ability in range(FIRST_SPECIAL, LAST_SPECIAL + 1):
        if not (has(setup, model, ability) and has_room(menu)) or special_refusal(
            state, setup, model, ability
        ):
            continue
        target, good = NOBODY, 0.0
        if is_targeted(ability):
            target, good = best_target(state, setup, model, ability)
        else:
            good = good_of_action(state, setup, outlook, ability)
        if good > 0:
            row = add(menu, Order.USE, model, target, ability)
            task = imagine(local(Task), Order.USE, model, target, ability)
            show_model(row, state, model if target == NOBODY else target)
            row.chance = success_chances(state, setup, task)[0]
            row.risk = (
                1.0 if ability == Ability.HOLD_YOUR_FIRE else (1 - row.chance) * is_risky(state, setup, task)
            )
            row.harm = row.chance * good
            if ability == Ability.PUPPET_MASTER:
                x, y = puppet_heading(state, setup, model, target)
                aim_last(menu, x, y)
    if setup.clauses.actions > 0:
        list_ability_actions(state, setup, menu, outlook)


@kernel
def best_target(state: Crawl, setup: Setup, model: int, ability: int) -> tuple[int, float]:
    best, most = NOBODY, 0.0
    for target in range(state.bodies.count):
        good = good_to_target(state, setup, model, ability, target) if state.bodies.on_table[target] else 0.0
        if good > most and special_target_refusal(state, setup, model, ability, target) == Refusal.NONE:
            best, most = target, good
    return best, most


@kernel
def good_to_target(state: Crawl, setup: Setup, model: int, ability: int, target: int) -> float:
    """A rough worth, on the scale of `harm`."""
    subject, hostile = state.models[target], are_enemies(state, model, target)
    if ability == Ability.HOLD_YOUR_FIRE:  # the further off, the more harmless
        return hostile * MARKER * feet(gap_between(state.bodies, model, target)) / 4
    if ability == Ability.PUPPET_MASTER:
        return RAISING if subject.relic else hostile * MARKER / (1 + gap_between(state.bodies, model, target))
    if hostile:
        return 0.0
    if ability == Ability.MEDI_KIT and subject.down:
        return RAISING * worth(state, setup, target)
    helps = subject.blessings < MAX_MARKERS if ability == Ability.BLESS else subject.blood > 0
    return helps * MARKER * worth(state, setup, target)


@kernel
def good_of_action(state: Crawl, setup: Setup, outlook: Outlook, ability: int) -> float:
    actor = state.models[outlook.model]
    if ability == Ability.ORTHODOXY:
        good = 0.0
        for friend in range(setup.first[actor.seat], setup.end[actor.seat]):
            good += (
                answers_call(state, outlook.model, ability, friend) * RAISING * worth(state, setup, friend)
            )
        return good
    if outlook.foe_count == 0 or outlook.gaps[0] > (setup.range_cap if ability == Ability.AIM else FOOT):
        return 0.0
    if ability == Ability.AIM:
        return MARKER * (actor.deeds.shoot_actions == 0)
    return MARKER / 4 * (ability == Ability.LOUDSPEAKERS or not actor.dug_in)


@kernel
def puppet_heading(state: Crawl, setup: Setup, master: int, puppet: int) -> tuple[float, float]:
    """A friendly bearer is sent toward the way out, a hostile one away from it, and anyone else away."""
    here = base_of(state.bodies, puppet)
    x, y, _ = base_of(state.bodies, master)
    if state.models[puppet].relic:
        door = setup.entrances[nearest_exit(setup, here[0], here[1], NOBODY)[0]]
        x, y, _ = stride(setup.ground, here, door.x, door.y, 3.0)
    return (2 * here[0] - x, 2 * here[1] - y) if are_enemies(state, master, puppet) else (x, y)
