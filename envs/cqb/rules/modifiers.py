"""What the clauses in play add to a roll, allow or forbid. Rules and odds both ask here."""

from wargym.envs.core.events import NOBODY, emit
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.cqb.codes import EventKind, Order
from wargym.envs.cqb.rules.clauses import Effect, Trigger
from wargym.envs.cqb.rules.conditions import amount_of, can_afford, pay_for, source_of
from wargym.envs.cqb.rules.kit import weapon_of
from wargym.envs.cqb.state import Crawl, Setup, Task


@kernel
def in_play(setup: Setup, effect: int) -> bool:
    return (setup.clauses.effects >> effect) & 1 == 1


@kernel
def parties_to(task: Task, trigger: int) -> tuple[int, int]:
    """The model that a trigger is about, and the other party or NOBODY."""
    target = NOBODY if task.order == Order.TAKE else int(task.target)
    passive = trigger in (
        Trigger.IS_TARGETED,
        Trigger.IS_INJURED,
        Trigger.IS_HIT,
        Trigger.IS_MISSED,
        Trigger.FALLS,
    )
    return (target, int(task.actor)) if passive else (int(task.actor), target)


@kernel
def _combined(
    state: Crawl, setup: Setup, trigger: int, effect: int, task: Task, keywords: int, using: bool
) -> int:
    """Amounts add up, keywords join, and the first result or limit stands. `using` pays for them."""
    model, other = parties_to(task, trigger)
    total = owed = 0
    for index in range(setup.clauses.used if model != NOBODY else 0):
        clause = setup.clauses.rows[index]
        if clause.effect != effect or clause.trigger != trigger:
            continue
        source = source_of(state, setup, clause, model, other, task, keywords)
        if source == NOBODY or not can_afford(state, setup, clause, source, owed):
            continue
        amount = amount_of(state, clause, model, other, task)
        if not using:
            owed += clause.cost
        elif clause.cost > 0 or clause.once != 0:
            pay_for(state, setup, clause, source)
            emit(state.log, EventKind.ABILITY, source, NOBODY, index)
        if effect == Effect.RESULT or effect == Effect.MARKER_LIMIT:
            return amount
        total = total | amount if effect == Effect.KEYWORDS else total + amount
    return total


@kernel
def _granted(state: Crawl, setup: Setup, task: Task, injury: bool) -> int:
    """A bit for each keyword that an attack has besides its weapon's."""
    keywords = task.keywords
    if in_play(setup, Effect.KEYWORDS):
        for trigger in _triggers(task, injury):
            keywords |= _combined(state, setup, trigger, Effect.KEYWORDS, task, task.keywords, False)
    return keywords


@kernel
def _triggers(task: Task, injury: bool) -> tuple[int, int]:
    """Of the actor, and of the target. The target of a special action has no say in its roll."""
    if injury:
        return Trigger.INJURES, Trigger.IS_INJURED
    return Trigger.ROLLS, NOBODY if task.order == Order.USE else Trigger.IS_TARGETED


@kernel
def has_keyword(state: Crawl, setup: Setup, task: Task, keyword: int) -> bool:
    """Of an injury roll: by its weapon, or by an ability."""
    own = weapon_of(setup, task.actor, task.option).has[keyword]
    return own or (_granted(state, setup, task, True) >> keyword) & 1 == 1


@kernel
def _of_both(
    state: Crawl, setup: Setup, effect: int, task: Task, injury: bool, using: bool
) -> tuple[int, int]:
    (active, passive), keywords = _triggers(task, injury), _granted(state, setup, task, injury)
    own = _combined(state, setup, active, effect, task, keywords, using)
    return own, _combined(state, setup, passive, effect, task, keywords, using)


@kernel
def on_roll(state: Crawl, setup: Setup, effect: int, task: Task, using: bool) -> int:
    """What the actor's and the target's abilities do to a success roll."""
    if not in_play(setup, effect):
        return 0
    own, theirs = _of_both(state, setup, effect, task, False, using)
    return own | theirs if effect == Effect.KEYWORDS else own + theirs


@kernel
def on_injury(state: Crawl, setup: Setup, effect: int, task: Task, using: bool) -> tuple[int, int]:
    """What the attacker's abilities do to an injury roll, and what the victim's do."""
    return _of_both(state, setup, effect, task, True, using) if in_play(setup, effect) else (0, 0)


@kernel
def _standing(state: Crawl, setup: Setup, effect: int, model: int, other: int, using: bool) -> int:
    task = local(Task)
    task.actor, task.target = model, other
    return _combined(state, setup, Trigger.ALWAYS, effect, task, 0, using)


@kernel
def standing(state: Crawl, setup: Setup, effect: int, model: int, other: int) -> int:
    """The amount of a standing effect on a model, with regard to another or to NOBODY."""
    return _standing(state, setup, effect, model, other, False) if in_play(setup, effect) else 0


@kernel
def call_on(state: Crawl, setup: Setup, effect: int, model: int) -> bool:
    """Whether a standing effect holds, which is then paid for."""
    return in_play(setup, effect) and _standing(state, setup, effect, model, NOBODY, True) > 0


@kernel
def is_forbidden(state: Crawl, setup: Setup, order: int, model: int, target: int, slot: int) -> bool:
    """Whether an ability rules out an attack or a charge."""
    if not in_play(setup, Effect.FORBID):
        return False
    task = local(Task)
    task.order, task.actor, task.target, task.option = order, model, target, slot
    return on_roll(state, setup, Effect.FORBID, task, False) > 0
