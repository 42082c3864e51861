"""Working through the tasks of an action, and stopping for each question that they raise."""

from wargym.envs.core.dice import d3
from wargym.envs.core.events import NOBODY, emit, emit_at
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import copy_into, local
from wargym.envs.cqb.codes import EventKind, Order
from wargym.envs.cqb.rules.attacks import is_guarded, land
from wargym.envs.cqb.rules.charge import charge_move, may_evade
from wargym.envs.cqb.rules.clauses import Effect, Trigger
from wargym.envs.cqb.rules.effects import fire
from wargym.envs.cqb.rules.injury import interrupt, knock_down, roll_injury
from wargym.envs.cqb.rules.markers import beside_bloodbath, opponent_in, spendable, subject_of
from wargym.envs.cqb.rules.measure import ENGAGED, within
from wargym.envs.cqb.rules.mines import trip_mine
from wargym.envs.cqb.rules.modifiers import in_play, on_roll, standing
from wargym.envs.cqb.rules.relics import take_relic
from wargym.envs.cqb.rules.rolls import KEPT, SUCCESS, roll_and_keep, roll_unless_one
from wargym.envs.cqb.rules.specials import perform
from wargym.envs.cqb.rules.success import critical_from, is_risky, needs_roll, success_dice
from wargym.envs.cqb.rules.tasks import in_hand, push
from wargym.envs.cqb.state import Crawl, Phase, Setup, Step, Stride, Task


@kernel
def resolve_tasks(state: Crawl, setup: Setup) -> bool:
    """False if a question must be answered first."""
    task = local(Task)
    while state.task_count > 0:
        if is_moot(state, in_hand(state)):
            state.task_count -= 1
            continue
        if asks_question(state, setup, in_hand(state)):
            return False
        copy_into(task, in_hand(state))  # what it leads to will take its place on the stack
        state.task_count -= 1
        if task.step == Step.SUCCESS_ROLL:
            roll_success(state, setup, task)
        elif task.step == Step.INJURY_ROLL:
            note_hit(state, task)
            roll_injury(state, setup, task)
        elif task.step == Step.CHARGE_MOVE:
            charge_move(state, setup, task.actor, task.target)
        elif task.step == Step.EVENT:
            fire(state, setup, task)
            if task.trigger == Trigger.MOVES and in_play(setup, Effect.MINE):
                trip_mine(state, setup, task.actor)
    return True


@kernel
def is_moot(state: Crawl, task: Task) -> bool:
    """A blow or a charge, by or at a model that has since been removed or has got away."""
    present = state.bodies.on_table
    if task.step == Step.SUCCESS_ROLL and task.order == Order.FIGHT:
        return not (
            present[task.actor] and present[task.target] and within(state, task.actor, task.target, ENGAGED)
        )
    if task.step == Step.CHARGE_MOVE:
        return not (present[task.actor] and present[task.target])
    return (task.step == Step.INJURY_ROLL or task.step == Step.FREE_MOVE) and not present[task.target]


@kernel
def asks_question(state: Crawl, setup: Setup, task: Task) -> bool:
    for phase in range(max(task.asked + 1, Phase.EVADE), Phase.HELP + 1):
        seat = seat_asked(state, setup, task, phase)
        if seat != NOBODY:
            task.asked, state.phase, state.to_move = phase, phase, seat
            if task.step == Step.CHARGE_MOVE:
                task.option = d3(state.dice)  # the inches that it may move
            return True
    return False


@kernel
def seat_asked(state: Crawl, setup: Setup, task: Task, phase: int) -> int:
    """Who has a choice of that kind to make about a task, or NOBODY."""
    if phase == Phase.EVADE:
        evades = task.step == Step.CHARGE_MOVE and may_evade(state, setup, task.target)
        evades |= task.step == Step.FREE_MOVE and not state.models[task.target].down
        return state.models[task.target].seat if evades else NOBODY
    if phase == Phase.GUARD:
        guarded = task.step == Step.INJURY_ROLL and is_guarded(state, setup, task)
        return state.models[task.target].seat if guarded else NOBODY
    rolled = task.step == Step.INJURY_ROLL or (task.step == Step.SUCCESS_ROLL and needs_roll(setup, task))
    bathes = (
        task.step == Step.INJURY_ROLL and phase == Phase.HINDER and beside_bloodbath(state, setup, task) >= 0
    )
    if not rolled or not (bathes or spendable(state, setup, task, phase) > 0):
        return NOBODY
    return opponent_in(state, task) if phase == Phase.HINDER else state.models[subject_of(task)].seat


@kernel
def roll_success(state: Crawl, setup: Setup, task: Task) -> None:
    total, acting = SUCCESS, task.actor == state.active or task.actor == state.partner
    if not (acting or task.reaction):
        emit(state.log, EventKind.PARTING_BLOW, task.actor, task.target, task.option)
    if needs_roll(setup, task):
        total = roll_dice(state, setup, task)
    fumbled = total < SUCCESS and is_risky(state, setup, task)
    if fumbled and acting and not on_roll(state, setup, Effect.PERSIST, task, True):
        interrupt(state, setup, task.actor)
    if task.repeats > 0 and not fumbled:
        again = push(state, Step.SUCCESS_ROLL, task.order, task.actor, task.target, task.option)
        again.repeats, again.ordinal = task.repeats - 1, task.ordinal + 1
    if task.order == Order.SHOOT or task.order == Order.FIGHT:
        land(state, setup, task, total)
    elif total >= SUCCESS:
        succeed(state, setup, task)


@kernel
def roll_dice(state: Crawl, setup: Setup, task: Task) -> int:
    net = success_dice(state, setup, task)
    on_roll(state, setup, Effect.DICE, task, True)
    total = roll_and_keep(state.dice, KEPT, net)
    note_total(state, setup, task, total)
    if total < SUCCESS and on_roll(state, setup, Effect.REROLL, task, True):
        total = roll_unless_one(state.dice, net)
        note_total(state, setup, task, total)
        if total == 0:
            knock_down(state, setup, task.actor, task.actor)
    return total


@kernel
def note_total(state: Crawl, setup: Setup, task: Task, total: int) -> None:
    task.critical = total >= critical_from(state, setup, task)
    emit_at(state.log, EventKind.ROLL, task.actor, task.order, total, 1.0 if task.critical else 0.0, 0.0)


@kernel
def succeed(state: Crawl, setup: Setup, task: Task) -> None:
    if task.order == Order.DASH:
        clear = standing(state, setup, Effect.DASH_CLEAR, task.actor, NOBODY)
        state.models[task.actor].deeds.stride = Stride.RETREAT if clear else Stride.DASH
    elif task.order == Order.TAKE:
        take_relic(state, task.actor, task.target)
    else:
        perform(state, setup, task)


@kernel
def note_hit(state: Crawl, task: Task) -> None:
    """A FIRETEAM remembers which of its members hit a model first."""
    in_fireteam = state.partner != NOBODY and (task.actor == state.active or task.actor == state.partner)
    if in_fireteam and state.models[task.target].hit_by == NOBODY:
        state.models[task.target].hit_by = task.actor
