"""The stack of what is left to resolve of an action."""

from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import clear
from wargym.envs.cqb.state import Crawl, Task


@kernel
def push(state: Crawl, step: int, order: int, actor: int, target: int, option: int) -> Task:
    """Add a task, to be resolved before those already there. The caller may fill in its other fields."""
    task = state.tasks[state.task_count]
    state.task_count += 1
    clear(task)
    task.step, task.order, task.actor, task.target, task.option = step, order, actor, target, option
    return task


@kernel
def in_hand(state: Crawl) -> Task:
    return state.tasks[state.task_count - 1]
