"""The actions that clauses give, on the menu: each once, where its effects would do the most good."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.menu import Menu
from wargym.envs.cqb.codes import Injury, Order, Refusal
from wargym.envs.cqb.menu.errands import has_errand, next_leg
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
    worth_to,
)
from wargym.envs.cqb.rules.attacks import best_blade
from wargym.envs.cqb.rules.chances import SEVERITY, imagine, injury_chances, success_chances
from wargym.envs.cqb.rules.clauses import FIRST_ACTION, Clause, Effect, Trigger, Whom
from wargym.envs.cqb.rules.conditions import source_of
from wargym.envs.cqb.rules.effects import chosen_attack, follows, is_reached, landing, recipient_of
from wargym.envs.cqb.rules.markers import wounds
from wargym.envs.cqb.rules.measure import distance, nearest_exit
from wargym.envs.cqb.rules.mines import piece_to_mine
from wargym.envs.cqb.rules.specials import is_aimed, special_refusal, special_target_refusal
from wargym.envs.cqb.rules.success import action_of, is_risky
from wargym.envs.cqb.state import MAX_MARKERS, NO_WEAPON, Crawl, Setup, Task
from wargym.envs.ground.bodies import base_of, gap_between

MARKER, RAISING = SEVERITY[Injury.MINOR], SEVERITY[Injury.DOWN] - SEVERITY[Injury.MINOR]


@kernel
def list_ability_actions(state: Crawl, setup: Setup, menu: Menu[Features], outlook: Outlook) -> None:
    model = outlook.model
    for option in range(FIRST_ACTION, FIRST_ACTION + setup.clauses.actions):
        if special_refusal(state, setup, model, option) != Refusal.NONE or not has_room(menu):
            continue
        task, best, most, ends = imagine(local(Task), Order.USE, model, NOBODY, option), NOBODY, 0.0, False
        task.trigger, (task.x, task.y) = Trigger.THEN, goal_of(state, setup, outlook)
        for target in range(NOBODY, 0 if action_of(setup, option).on == Whom.SELF else state.bodies.count):
            if special_target_refusal(state, setup, model, option, target) == Refusal.NONE:
                task.target = target
                good, ends = weigh_action(state, setup, outlook, task)
                if good > most:
                    best, most = target, good
        if most > 0:
            row, task.target = add(menu, Order.USE, model, best, option), best
            if is_aimed(setup, option):
                aim_last(menu, task.x, task.y)
            show_model(row, state, model if best == NOBODY else best)
            row.chance = success_chances(state, setup, task)[0]
            row.risk = 1.0 if ends else (1 - row.chance) * is_risky(state, setup, task)
            row.harm = row.chance * most


@kernel
def goal_of(state: Crawl, setup: Setup, outlook: Outlook) -> tuple[float, float]:
    """Where a jump should head: the way out, the model's cache, or the nearest enemy."""
    walker, (x, y, _) = state.models[outlook.model], base_of(state.bodies, outlook.model)
    if walker.relic:
        door = setup.entrances[nearest_exit(setup, x, y, NOBODY)[0]]
        x, y = door.x, door.y
    elif walker.errand != NOBODY:
        x, y = state.caches[walker.errand].x, state.caches[walker.errand].y
    elif outlook.foe_count > 0:
        x, y, _ = base_of(state.bodies, outlook.foes[0])
    return x, y


@kernel
def weigh_action(state: Crawl, setup: Setup, outlook: Outlook, task: Task) -> tuple[float, bool]:
    """A rough worth of its success, on the scale of `harm`; and whether it may end the activation."""
    model, good, ends = outlook.model, 0.0, False
    for index in range(setup.clauses.actions, setup.clauses.used):
        clause = setup.clauses.rows[index]
        if not follows(clause, task):
            continue
        ends |= clause.on == Whom.SELF and clause.effect in (Effect.FINISH, Effect.INJURY)
        for other in range(NOBODY, state.bodies.count):
            named = (
                other == task.target
                if clause.on < Whom.FRIENDS
                else other != NOBODY and is_reached(state, clause, model, other)
            )
            recipient = recipient_of(clause, model, model, other)
            if (
                named
                and recipient != NOBODY
                and source_of(state, setup, clause, model, other, task, 0) != NOBODY
            ):
                loss = loss_to(state, setup, outlook, clause, recipient)
                good += loss * worth_to(state, setup, state.models[model].seat, recipient)
                good += gain_by_moving(state, setup, outlook, clause, task, other)
    return good, ends


@kernel
def loss_to(state: Crawl, setup: Setup, outlook: Outlook, clause: Clause, model: int) -> float:
    """How much of a model an effect takes away, as SEVERITY has it. A help is less than 0."""
    effect, subject = clause.effect, state.models[model]
    amount = clause.amount * (clause.die + 1) / 2 if clause.die > 0 else float(clause.amount)
    threatened = outlook.foe_count > 0 and outlook.gaps[0] <= FOOT
    if effect == Effect.BLOOD or effect == Effect.INFECTION:
        return MARKER * min(
            amount, MAX_MARKERS - (subject.blood if effect == Effect.BLOOD else subject.infection)
        )
    if effect == Effect.BLESSING:
        return -MARKER * min(amount, MAX_MARKERS - subject.blessings)
    if effect == Effect.HEAL or effect == Effect.CURE:
        return -MARKER * min(amount, subject.blood if effect == Effect.HEAL else wounds(subject))
    if effect == Effect.STAND_UP or effect == Effect.KNOCK_DOWN:
        return -RAISING * subject.down if effect == Effect.STAND_UP else RAISING * (not subject.down)
    if effect == Effect.TAKE_OUT or effect == Effect.RELEASE or effect == Effect.SWALLOW:
        return 1.0
    if model != outlook.model and (effect == Effect.STRIKE or effect == Effect.SHOOT):
        return -RAISING * (chosen_attack(state, setup, effect, model, model)[1] != NOBODY)
    if model != outlook.model and effect == Effect.MOVE:
        return -MARKER * (not subject.down)
    if effect == Effect.INJURY:
        injury = imagine(local(Task), Order.USE, outlook.model, model, NO_WEAPON)
        injury.marker_dice, injury.kept, injury.keywords = clause.amount, clause.kept, clause.keywords
        return injury_chances(state, setup, injury)[1]
    if effect == Effect.ACTIVATE:  # an enemy's activation is wasted if it is far from the fight
        return MARKER * feet(gap_between(state.bodies, outlook.model, model)) / 4
    if effect == Effect.PUSH:
        return MARKER * (1 + subject.relic) / 2
    prepares = (
        (effect == Effect.MARK and state.marks[model] & clause.amount == 0)
        or (effect == Effect.DIG_IN and not subject.dug_in)
        or (effect == Effect.MINE and piece_to_mine(state, setup, model) != NOBODY)
    )
    return -MARKER / 2 * (prepares and threatened)


@kernel
def gain_by_moving(
    state: Crawl, setup: Setup, outlook: Outlook, clause: Clause, task: Task, other: int
) -> float:
    """What the acting model gains by a blow, or by getting nearer to its goal."""
    model, effect = outlook.model, clause.effect
    here_x, here_y, _ = base_of(state.bodies, model)
    if clause.on != Whom.SELF:
        return 0.0
    if effect == Effect.STRIKE and other != NOBODY:
        return best_blade(state, setup, model, other)[2] * worth(state, setup, other)
    if effect == Effect.MOVE:
        return MARKER * feet(min(distance(here_x, here_y, task.x, task.y), clause.amount))
    if effect == Effect.SWAP and other != NOBODY:
        found, x, y = True, float(state.bodies.x[other]), float(state.bodies.y[other])
    elif effect == Effect.JUMP or effect == Effect.JUMP_TO_TERRAIN:
        found, x, y = landing(state, setup, clause, model, other, task.x, task.y)
    else:
        return 0.0
    errand, inches = state.models[model].errand, 0.0
    if found and has_errand(state, model, errand):
        inches = outlook.leg - next_leg(state, setup, model, errand, x, y)
    elif found:
        inches = distance(here_x, here_y, task.x, task.y) - distance(x, y, task.x, task.y)
    return RAISING * feet(inches - 1)
