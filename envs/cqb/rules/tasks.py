"""The stack of what is left to resolve of an action."""

from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import clear, copy_into
from wargym.envs.cqb.codes import Order
from wargym.envs.cqb.state import MAX_TASKS, NO_WEAPON, Crawl, Setup, Step, Task


@kernel
def push(state: Crawl, step: int, order: int, actor: int, target: int, option: int) -> Task:
    """Add a task, to be resolved before those already there. The caller may fill in its other fields."""
    state.task_count = min(state.task_count + 1, MAX_TASKS)  # only an edited state can fill the stack
    task = in_hand(state)
    clear(task)
    task.step, task.order, task.actor, task.target, task.option = step, order, actor, target, option
    return task


@kernel
def in_hand(state: Crawl) -> Task:
    return state.tasks[state.task_count - 1]


@kernel
def stack_has_room(state: Crawl) -> bool:
    """For what an ability adds, and the roll that that may lead to."""
    return state.task_count < MAX_TASKS - 1


@kernel
def push_injury(state: Crawl, source: int, victim: int, keywords: int) -> Task:
    """An injury roll that no attack caused."""
    injury = push(state, Step.INJURY_ROLL, Order.USE, source, victim, NO_WEAPON)
    injury.keywords = keywords
    return injury


@kernel
def is_awaited(state: Crawl, setup: Setup, trigger: int) -> bool:
    return (setup.clauses.triggers >> trigger) & 1 == 1 and stack_has_room(state)


@kernel
def announce(state: Crawl, setup: Setup, trigger: int, actor: int, target: int) -> None:
    """Leave an event on the stack, if any ability waits for its kind."""
    if is_awaited(state, setup, trigger):
        push(state, Step.EVENT, Order.PASS, actor, target, 0).trigger = trigger


@kernel
def announce_outcome(state: Crawl, setup: Setup, trigger: int, task: Task) -> None:
    """The same, with all that is known of the roll that led to it."""
    if is_awaited(state, setup, trigger):
        event = push(state, Step.EVENT, task.order, task.actor, task.target, task.option)
        copy_into(event, task)
        event.step, event.trigger = Step.EVENT, trigger
