"""The DICE of a success roll, and whether it is risky."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.cqb.codes import Order
from wargym.envs.cqb.rules.clauses import FIRST_ACTION, Clause, Effect, Roll
from wargym.envs.cqb.rules.kit import (
    AURA,
    carries,
    has,
    ignores_fear,
    is_near_enemy_with,
    range_of,
    weapon_of,
)
from wargym.envs.cqb.rules.measure import are_friends, has_cover, models_near, within
from wargym.envs.cqb.rules.modifiers import on_roll
from wargym.envs.cqb.rules.profile import Ability, Keyword, Weapon
from wargym.envs.cqb.rules.rolls import CRITICAL, SUCCESS
from wargym.envs.cqb.rules.verdicts import as_ruled
from wargym.envs.cqb.state import Claim, Crawl, Setup, Task
from wargym.envs.ground.bodies import base_of
from wargym.envs.ground.geometry import Base, base, gap
from wargym.envs.ground.lanes import members

CROWD = 3.0  # the inches within which friends help an Overwhelming Horde


@kernel
def success_dice(state: Crawl, setup: Setup, task: Task) -> int:
    actor = task.actor
    hears_hymns = is_near_enemy_with(state, setup, actor, Ability.UNHOLY_HYMNS, AURA)
    net = task.marker_dice - int(state.models[actor].down) - int(hears_hymns)
    net += on_roll(state, setup, Effect.DICE, task, False)
    if task.order == Order.SHOOT:
        net += shooting_dice(state, setup, task)
    elif task.order == Order.FIGHT:
        net += fighting_dice(state, setup, task)
    elif task.order == Order.DASH:
        net += setup.profiles[actor].dash_dice
    elif task.order == Order.USE:
        net += special_dice(setup, actor, task.option)
    return net


@kernel
def shooting_dice(state: Crawl, setup: Setup, task: Task) -> int:
    actor, target, weapon = task.actor, task.target, weapon_of(setup, task.actor, task.option)
    net = setup.profiles[actor].ranged + weapon.dice + 2 * int(state.models[actor].deeds.aimed)
    net -= int(is_long_shot(state, task, weapon) and not weapon.has[Keyword.SHOTGUN])
    if target != NOBODY:
        net -= int(not weapon.has[Keyword.IGNORE_COVER] and has_cover(state, setup, target, actor))
        net += int(weapon.has[Keyword.SILENCED] and has_cover(state, setup, actor, target))
    return net


@kernel
def aimed_at(state: Crawl, task: Task) -> Base:
    return base(task.x, task.y, 0.0) if task.target == NOBODY else base_of(state.bodies, task.target)


@kernel
def is_long_shot(state: Crawl, task: Task, weapon: Weapon) -> bool:
    if weapon.has[Keyword.IGNORE_LONG_RANGE]:
        return False
    far = gap(base_of(state.bodies, task.actor), aimed_at(state, task)) > range_of(weapon) / 2
    return as_ruled(state, Claim.LONG_RANGE, task.actor, task.target, far)


@kernel
def fighting_dice(state: Crawl, setup: Setup, task: Task) -> int:
    actor, target, weapon = task.actor, task.target, weapon_of(setup, task.actor, task.option)
    profile = setup.profiles[actor]
    net = int(max(profile.melee, profile.ranged) if weapon.has[Keyword.PISTOL] else profile.melee)
    if not (task.off_hand and weapon.has[Keyword.MAIN_HAND_BONUS]):
        net += weapon.dice
    if weapon.has[Keyword.OVERWHELMING]:
        net += friends_nearby(state, actor)
    net -= int(task.off_hand and not (weapon.has[Keyword.IGNORE_OFF_HAND] or weapon.has[Keyword.SEPARATE]))
    net -= int(not weapon.has[Keyword.IGNORE_COVER] and has_cover(state, setup, target, actor))
    net -= int(has(setup, target, Ability.FEAR) and not ignores_fear(state, setup, actor))
    net -= int(state.models[actor].deeds.charged and carries(setup.profiles[target], Keyword.BLOCK))
    return net


@kernel
def friends_nearby(state: Crawl, model: int) -> int:
    friends = 0
    for other in members(models_near(state, base_of(state.bodies, model), CROWD)):
        friends += int(are_friends(state, model, other) and within(state, model, other, CROWD))
    return friends


@kernel
def critical_from(state: Crawl, setup: Setup, task: Task) -> int:
    return min(
        max(CRITICAL - on_roll(state, setup, Effect.CRITICAL_SOONER, task, False), SUCCESS), CRITICAL + 1
    )


@kernel
def action_of(setup: Setup, option: int) -> Clause:
    """The clause that begins a special action from FIRST_ACTION on."""
    return setup.clauses.rows[option - FIRST_ACTION]


@kernel
def special_dice(setup: Setup, model: int, ability: int) -> int:
    if ability >= FIRST_ACTION:
        return action_of(setup, ability).amount
    if ability == Ability.MEDI_KIT:
        return 2 if has(setup, model, Ability.EXPERT_MEDIC) else 0
    if ability == Ability.AIM or ability == Ability.LOUDSPEAKERS:
        return 2
    return 1 if ability == Ability.ORTHODOXY else 0


@kernel
def is_risky(state: Crawl, setup: Setup, task: Task) -> bool:
    if state.forces[state.models[task.actor].seat].shaken or task.order == Order.DASH:
        return True
    if (on_roll(state, setup, Effect.KEYWORDS, task, False) >> Keyword.RISKY) & 1:
        return True
    if task.order == Order.USE and task.option >= FIRST_ACTION:
        return action_of(setup, task.option).roll == Roll.RISKY
    if task.order == Order.USE:
        return task.option != Ability.LAY_ON_HANDS
    return task.order != Order.TAKE and weapon_of(setup, task.actor, task.option).has[Keyword.RISKY]


@kernel
def needs_roll(setup: Setup, task: Task) -> bool:
    if task.order == Order.SHOOT:
        return not weapon_of(setup, task.actor, task.option).has[Keyword.FLAMETHROWER]
    if task.order == Order.USE and task.option >= FIRST_ACTION:
        return action_of(setup, task.option).roll != Roll.NONE
    return not (task.order == Order.USE and task.option == Ability.HOLD_YOUR_FIRE)
