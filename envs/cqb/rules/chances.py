"""The exact chances of an attack, from the same dice that the rules would roll."""

import numpy as np

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import copy_into, local
from wargym.envs.cqb.codes import Injury
from wargym.envs.cqb.rules.clauses import Effect
from wargym.envs.cqb.rules.injury import (
    DOWN_FROM,
    MINOR_FROM,
    OUT_FROM,
    adds_a_die,
    dice_kept,
    injury_dice,
    injury_modifier,
    result_of,
)
from wargym.envs.cqb.rules.markers import beside_bloodbath, spendable
from wargym.envs.cqb.rules.modifiers import on_roll
from wargym.envs.cqb.rules.rolls import (
    KEPT,
    SUCCESS,
    chance_of_success,
    chance_of_total,
    chance_unless_one,
)
from wargym.envs.cqb.rules.success import aimed_at, critical_from, needs_roll, success_dice
from wargym.envs.cqb.state import Crawl, Phase, Setup, Step, Task

# How much of a model each Injury is thought to take away. Only bots and features use it.
SEVERITY = np.array([0.0, 0.12, 0.45, 1.0])


@kernel
def imagine(task: Task, order: int, actor: int, target: int, option: int) -> Task:
    """Fill in a blank task for an action that is only being weighed."""
    task.order, task.actor, task.target, task.option = order, actor, target, option
    return task


@kernel
def success_chances(state: Crawl, setup: Setup, task: Task) -> tuple[float, float]:
    """Of a success, criticals included, and of a critical."""
    if not needs_roll(setup, task):
        return 1.0, 0.0
    net = success_dice(state, setup, task)
    needed = critical_from(state, setup, task)
    success, critical = chance_of_success(net), chance_of_total(needed, KEPT, net, False)
    if on_roll(state, setup, Effect.REROLL, task, False):
        again = 1 - success
        return success + again * chance_unless_one(SUCCESS, net), critical + again * chance_unless_one(
            needed, net
        )
    return success, critical


@kernel
def injury_chances(state: Crawl, setup: Setup, task: Task) -> tuple[float, float]:
    """The chance that an injury roll takes its target Out of Action, and its expected severity."""
    keep, net, extra = dice_kept(state, setup, task), injury_dice(state, setup, task), adds_a_die(setup, task)
    modifier = injury_modifier(state, setup, task)
    kill = severity = worse = 0.0
    for rolled, least in (
        (Injury.OUT_OF_ACTION, OUT_FROM),
        (Injury.DOWN, DOWN_FROM),
        (Injury.MINOR, MINOR_FROM),
    ):
        chance = chance_of_total(least - modifier, keep, net, extra) - worse
        injury = result_of(state, setup, task, rolled, False)
        kill, severity = (
            kill + chance * (injury == Injury.OUT_OF_ACTION),
            severity + chance * SEVERITY[injury],
        )
        worse += chance
    unhurt = result_of(state, setup, task, Injury.NO_EFFECT, False)
    return kill + (1 - worse) * (unhurt == Injury.OUT_OF_ACTION), severity + (1 - worse) * SEVERITY[unhurt]


@kernel
def _imagine_hit(blow: Task, state: Crawl, setup: Setup, attack: Task, victim: int) -> Task:
    """With all the victim's blood spent, on a Bloodbath if there is enough."""
    copy_into(blow, attack)
    blow.x, blow.y, _ = aimed_at(state, attack)
    blow.step, blow.target, blow.critical = Step.INJURY_ROLL, victim, False
    spare = beside_bloodbath(state, setup, blow)
    blow.bloodbath = spare >= 0
    blow.marker_dice = spare if spare >= 0 else spendable(state, setup, blow, Phase.HINDER)
    return blow


@kernel
def hit_chances(state: Crawl, setup: Setup, attack: Task, victim: int, critical: bool) -> tuple[float, float]:
    """`injury_chances` of one hit."""
    blow = _imagine_hit(local(Task), state, setup, attack, victim)
    blow.critical = critical
    return injury_chances(state, setup, blow)


@kernel
def attack_chances(state: Crawl, setup: Setup, attack: Task) -> tuple[float, float, float]:
    """The chances that an attack hits and that it takes its target out, and its expected severity."""
    hit, critical = success_chances(state, setup, attack)
    if attack.target == NOBODY:
        return hit, 0.0, 0.0
    blow = _imagine_hit(local(Task), state, setup, attack, attack.target)
    kill, severity = injury_chances(state, setup, blow)
    blow.critical = True
    critical_kill, critical_severity = injury_chances(state, setup, blow)
    plain = hit - critical
    return hit, plain * kill + critical * critical_kill, plain * severity + critical * critical_severity
