"""Blood, infection and blessing markers, and who may spend them on which roll."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.cqb.codes import Order
from wargym.envs.cqb.rules.clauses import Effect
from wargym.envs.cqb.rules.kit import has
from wargym.envs.cqb.rules.modifiers import on_roll, standing
from wargym.envs.cqb.rules.profile import Ability
from wargym.envs.cqb.state import HORDE, MAX_MARKERS, Crawl, Model, Phase, Setup, Step, Task

BLOODBATH_COST, CHEAP_BLOODBATH_COST = 6, 3


@kernel
def wounds(model: Model) -> int:
    """Infection is spent like blood, and may be mixed with it."""
    return model.blood + model.infection


@kernel
def bleed(model: Model, markers: int) -> None:
    model.blood = min(model.blood + markers, MAX_MARKERS)


@kernel
def infect(model: Model, markers: int) -> None:
    model.infection = min(model.infection + markers, MAX_MARKERS)


@kernel
def bless(model: Model, markers: int) -> None:
    model.blessings = min(model.blessings + markers, MAX_MARKERS)


@kernel
def heal(model: Model, markers: int) -> int:
    """Returns how much blood was removed."""
    healed = min(int(model.blood), markers)
    model.blood -= healed
    return healed


@kernel
def treat(state: Crawl, setup: Setup, model: int, markers: int) -> int:
    """`heal`, for a model that can be healed."""
    return (
        0 if standing(state, setup, Effect.NO_HEALING, model, NOBODY) else heal(state.models[model], markers)
    )


@kernel
def remove_wounds(model: Model, markers: int) -> None:
    """Blood goes first: infection that stays will spread."""
    model.infection -= markers - heal(model, markers)


@kernel
def subject_of(task: Task) -> int:
    """The model whose markers bear on a roll."""
    return task.target if task.step == Step.INJURY_ROLL else task.actor


@kernel
def opponent_in(state: Crawl, task: Task) -> int:
    """The seat that spends the subject's blood: the other party's if it is an enemy, else the other side."""
    subject = subject_of(task)
    other = task.actor if task.step == Step.INJURY_ROLL else task.target
    attacking = task.step == Step.INJURY_ROLL or task.order == Order.SHOOT or task.order == Order.FIGHT
    if attacking and other != NOBODY and state.bodies.side[other] != state.bodies.side[subject]:
        return state.models[other].seat
    return state.band if state.models[subject].seat == HORDE else HORDE


@kernel
def spendable(state: Crawl, setup: Setup, task: Task, phase: int) -> int:
    """How many markers may hinder, or help, the subject of a roll."""
    model = state.models[subject_of(task)]
    if phase == Phase.HELP:
        return model.blessings
    kept = model.infection if standing(state, setup, Effect.KEEP_INFECTION, subject_of(task), NOBODY) else 0
    markers = (model.infection if is_faithful(setup, task) else wounds(model)) - kept
    limit = on_roll(state, setup, Effect.MARKER_LIMIT, task, False) if task.step == Step.SUCCESS_ROLL else 0
    return min(markers, limit - 1) if limit else markers


@kernel
def is_faithful(setup: Setup, task: Task) -> bool:
    """Whether only infection can hinder a roll."""
    shooting = task.step == Step.SUCCESS_ROLL and task.order == Order.SHOOT
    return shooting and has(setup, task.actor, Ability.ABSOLUTE_FAITH)


@kernel
def bloodbath_cost(state: Crawl, setup: Setup, attacker: int, target: int) -> int:
    """Cheaper against a model that is Down, or that the attacker's fireteam partner has just hit."""
    victim = state.models[target]
    in_fireteam = attacker == state.active or attacker == state.partner
    concentrated = in_fireteam and victim.hit_by != NOBODY and victim.hit_by != attacker
    cost = CHEAP_BLOODBATH_COST if victim.down or concentrated else BLOODBATH_COST
    return max(cost - standing(state, setup, Effect.CHEAPER_BLOODBATH, attacker, target), 1)


@kernel
def beside_bloodbath(state: Crawl, setup: Setup, injury: Task) -> int:
    """How many more markers may be spent with a Bloodbath; less than 0 if there are too few for one."""
    left = wounds(state.models[injury.target]) - bloodbath_cost(state, setup, injury.actor, injury.target)
    return min(left, spendable(state, setup, injury, Phase.HINDER))


@kernel
def add_markers(task: Task, phase: int, markers: int, bloodbath: bool) -> None:
    """Blood makes a success roll worse and an injury roll higher; a blessing does the opposite."""
    task.marker_dice += markers if (task.step == Step.INJURY_ROLL) == (phase == Phase.HINDER) else -markers
    task.bloodbath |= bloodbath


@kernel
def spend(state: Crawl, setup: Setup, task: Task, markers: int, bloodbath: bool) -> None:
    model = state.models[subject_of(task)]
    add_markers(task, state.phase, markers, bloodbath)
    if state.phase == Phase.HELP:
        model.blessings -= markers
    elif is_faithful(setup, task):
        model.infection -= markers
    else:
        remove_wounds(
            model, markers + (bloodbath_cost(state, setup, task.actor, task.target) if bloodbath else 0)
        )
