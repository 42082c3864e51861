"""The answers offered to a question in the middle of an action."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import copy_into, local
from wargym.envs.core.menu import Menu
from wargym.envs.cqb.codes import Order
from wargym.envs.cqb.menu.features import (
    Features,
    Outlook,
    add,
    attack_value,
    has_room,
    look_around,
    show_model,
    show_spot,
    worth_to,
)
from wargym.envs.cqb.menu.memo import forget_if_moved
from wargym.envs.cqb.menu.moves import list_moves, list_shelters
from wargym.envs.cqb.rules.attacks import can_guard
from wargym.envs.cqb.rules.chances import injury_chances, success_chances
from wargym.envs.cqb.rules.markers import add_markers, beside_bloodbath, bloodbath_cost, spendable, subject_of
from wargym.envs.cqb.rules.success import is_risky
from wargym.envs.cqb.rules.tasks import in_hand
from wargym.envs.cqb.state import MAX_MARKERS, Crawl, Phase, Setup, Step, Task
from wargym.envs.ground.bodies import base_of

# What a success is worth to the model that rolls, as a share of that model's worth.
TAKING, DASHING, OTHER = 1.0, 0.5, 0.1


@kernel
def list_spending(state: Crawl, setup: Setup, menu: Menu[Features]) -> None:
    task = in_hand(state)
    markers = spendable(state, setup, task, state.phase)
    for count in range(markers + 1):
        offer_spending(state, setup, menu, Order.SPEND if count else Order.PASS, count, count)
    if task.step == Step.INJURY_ROLL and state.phase == Phase.HINDER:
        cost = bloodbath_cost(state, setup, task.actor, task.target)
        for count in range(beside_bloodbath(state, setup, task) + 1):
            offer_spending(state, setup, menu, Order.BLOODBATH, count, count + cost)


@kernel
def offer_spending(
    state: Crawl, setup: Setup, menu: Menu[Features], order: int, count: int, cost: int
) -> None:
    task = local(Task)
    copy_into(task, in_hand(state))
    add_markers(task, state.phase, count, order == Order.BLOODBATH)
    row = add(menu, order, subject_of(task), NOBODY, count)
    row.cost = cost / MAX_MARKERS
    show_task(row, state, setup, task)


@kernel
def show_task(row: Features, state: Crawl, setup: Setup, task: Task) -> None:
    """The odds of a roll, and what the deciding seat stands to gain by it."""
    show_model(row, state, subject_of(task))
    gain = worth_to(state, setup, state.to_move, subject_of(task))
    if task.step == Step.INJURY_ROLL:
        row.kill, severity = injury_chances(state, setup, task)
        row.harm = severity * gain
        return
    if task.order == Order.SHOOT or task.order == Order.FIGHT:
        row.chance, row.kill, harm = attack_value(state, setup, task)
        row.harm = -harm if gain > 0 else harm
    else:
        row.chance = success_chances(state, setup, task)[0]
        stake = TAKING if task.order == Order.TAKE else DASHING if task.order == Order.DASH else OTHER
        row.harm = -row.chance * stake * gain
    row.risk = (1 - row.chance) * is_risky(state, setup, task)


@kernel
def list_bodyguards(state: Crawl, setup: Setup, menu: Menu[Features]) -> None:
    hit, taken = in_hand(state), local(Task)
    show_task(add(menu, Order.PASS, hit.target, NOBODY, 0), state, setup, hit)
    copy_into(taken, hit)
    for guard in range(setup.first[state.to_move], setup.end[state.to_move]):
        if can_guard(state, setup, guard, hit) and has_room(menu):
            taken.target = guard
            show_task(add(menu, Order.GUARD, guard, hit.target, 0), state, setup, taken)


@kernel
def list_evasions(state: Crawl, setup: Setup, menu: Menu[Features]) -> None:
    charge, outlook = in_hand(state), local(Outlook)
    look_around(outlook, state, setup, charge.target)
    forget_if_moved(menu.memo, state, charge.target)
    stay = add(menu, Order.PASS, charge.target, NOBODY, 0)
    show_spot(stay, state, setup, outlook, base_of(state.bodies, charge.target), menu.brief)
    if charge.step == Step.FREE_MOVE:
        list_moves(state, setup, menu, outlook)
    else:
        list_shelters(state, setup, menu, outlook, charge.actor)
