"""`greedy` and `scripted`. Both put a value on each row of the menu, and take the best."""

import numpy as np

from wargym.envs.core.dice import Dice
from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.menu import Menu, best_by
from wargym.envs.core.records import Float32, Record
from wargym.envs.ground.bodies import base_of
from wargym.envs.ground.geometry import FAR
from wargym.envs.squad.codes import Act, Goal, Phase
from wargym.envs.squad.menu.features import Features
from wargym.envs.squad.menu.forecasts import wound_worth
from wargym.envs.squad.menu.outlook import Outlook, judge_spot, look_around
from wargym.envs.squad.observation import pace_needed, quickness
from wargym.envs.squad.rules.missions import is_hunted
from wargym.envs.squad.rules.refusals import may_act
from wargym.envs.squad.state import Battle, Setup, deploying, reacting, squad_of


@kernel
def _gain(state: Battle, setup: Setup, menu: Menu[Features], action: int, dice: Dice) -> float:
    """The most harm or the most progress now, whatever it costs and wherever it leaves the model."""
    row = menu.features[action]
    gain = row.harm * (1 + row.target_matters) + row.saves + (0.0 if row.assaults else row.progress)
    return 0.0 if row.passes else (1 - row.risk) * gain


greedy = best_by(_gain)


class Plan(Record):
    """What things are worth to `scripted`, in tenths of the enemy's army."""

    progress: Float32  # 12 inches toward the goal
    haste: Float32  # more, for each walk a turn that it needs to get there
    stake: Float32  # standing where the score hangs on it
    last_stake: Float32  # more, in the last turn
    fire: Float32  # the harm that it could do from a spot
    key_fire: Float32  # more, on a target that matters
    exposure: Float32  # the points that it could lose there
    cover: Float32
    menace: Float32
    fear: Float32
    cohesion: Float32
    rough: Float32  # being stopped by the ground
    command_point: Float32
    key_harm: Float32  # more for harm to a target on which the score hangs
    stop: Float32  # pinning a model that has yet to get there
    late_stop: Float32  # more, if it has no turn to spare
    dread: Float32
    charge: Float32  # the harm of an assault, against that of a shot now
    contact: Float32  # keeping the target from shooting, and being kept
    reserve: Float32  # a last AP, kept for a reaction
    save: Float32  # the points that a reaction saves
    own_life: Float32  # how many times its points the hunted commander is worth


# For each goal: hold, break through, kill the commander.
_WEIGHTS = {
    "progress": (0.56, 0.18, 0.24),
    "haste": (0.3, 0.5, 0.11),
    "stake": (2.9, 0.22, 0.11),
    "last_stake": (0.5, 3.0, 0.1),
    "fire": (2.7, 3.0, 3.7),
    "key_fire": (0.62, 0.44, 2.5),
    "exposure": (0.15, 0.14, 0.18),
    "cover": (0.053, 0.039, 0.069),
    "menace": (0.077, 0.13, 0.1),
    "fear": (0.19, 0.4, 0.38),
    "cohesion": (0.5, 0.35, 0.35),
    "rough": (0.21, 0.19, 0.069),
    "command_point": (0.036, 0.034, 0.042),
    "key_harm": (0.57, 0.58, 4.1),
    "stop": (0.2, 0.086, 0.059),
    "late_stop": (0.26, 0.15, 0.054),
    "dread": (0.39, 0.38, 0.5),
    "charge": (0.76, 1.2, 1.1),
    "contact": (0.091, 0.05, 0.052),
    "reserve": (0.19, 0.082, 0.074),
    "save": (1.5, 1.0, 0.82),
    "own_life": (0.92, 1.0, 30.0),
}
PLANS = np.array(list(zip(*(_WEIGHTS[name] for name in Plan.fields), strict=True)), Plan.dtype)
_WORTH_THE_TROUBLE = 0.02  # what a second move or a dispersal must gain


@kernel
def scripted(state: Battle, setup: Setup, menu: Menu[Features], dice: Dice) -> int:
    """Advance as a squad from cover to cover at the pace that the mission needs, and keep AP to react."""
    return follow_plan(PLANS[setup.mission.goal], state, setup, menu)


@kernel
def follow_plan(plan: Plan, state: Battle, setup: Setup, menu: Menu[Features]) -> int:
    return _best_for_plan(state, setup, menu, plan)


@kernel
def _value(state: Battle, setup: Setup, menu: Menu[Features], action: int, plan: Plan) -> float:
    row, kind, model = menu.features[action], menu.commands[action].kind, menu.commands[action].actor
    if kind == Act.DEFER:
        return FAR if _had_better_wait(state, setup, state.actor) else -FAR
    if kind == Act.SELECT:
        return row.cohesion - is_hunted(setup, model) - 2 * state.models[model].done
    if kind == Act.END_PHASE:
        return _WORTH_THE_TROUBLE
    if reacting(state):
        value = _reaction_value(plan, state, setup, row)
    elif model != state.actor:
        value = _improvement(plan, state, setup, model, row)
    elif state.phase in (Phase.MOVE, Phase.REGROUP):
        value = _spot_value(plan, state, setup, model, row, menu.features[0])
    else:
        value = _attack_value(plan, state, setup, row)
    return value - 3 * row.command_cost * plan.command_point * (_turns_left(state, setup) > 1)


@kernel
def _had_better_wait(state: Battle, setup: Setup, model: int) -> bool:
    """A hunted commander lets others draw the reactions, and a straggler does not lead its squad."""
    if model == NOBODY or reacting(state) or deploying(state):
        return False
    if state.phase != Phase.MOVE:
        return state.phase != Phase.REGROUP and is_hunted(setup, model)
    for mate in squad_of(setup, model) if state.models[model].cut_off else range(0):
        could_lead = not (state.models[mate].cut_off or state.models[mate].done)
        if could_lead and may_act(state, setup, Act.MOVE, mate):
            return True
    return False


@kernel
def _improvement(plan: Plan, state: Battle, setup: Setup, model: int, row: Features) -> float:
    """Of a second move or a dispersal, over staying."""
    outlook, here, stays = local(Outlook), local(Features), state.models[model].moved == 0
    look_around(outlook, state, setup, model)
    judge_spot(here, outlook, state, setup, base_of(state.bodies, model), stays)
    here.ap_left = row.ap_left
    return _spot_value(plan, state, setup, model, row, here) - _spot_value(
        plan, state, setup, model, here, here
    )


@kernel
def _turns_left(state: Battle, setup: Setup) -> int:
    return setup.mission.turns - state.turn


@kernel
def _has_last_word(state: Battle, setup: Setup) -> bool:
    """Whether the battle ends with this side's turn."""
    return _turns_left(state, setup) == 1 and state.active != state.first


@kernel
def _life(plan: Plan, setup: Setup, model: int) -> float:
    return plan.own_life if is_hunted(setup, model) else 1.0


@kernel
def _stake_value(plan: Plan, state: Battle, setup: Setup) -> float:
    if state.turn + 1 < setup.mission.scores_from:
        return 0.0
    return plan.stake + plan.last_stake * (_turns_left(state, setup) == 1)


@kernel
def _spot_value(plan: Plan, state: Battle, setup: Setup, model: int, row: Features, here: Features) -> float:
    is_last = _turns_left(state, setup) == 1
    urgency = plan.progress + plan.haste * min(pace_needed(state, setup, model), 2.0) ** 2
    stake = (1 - row.risk) * row.stake + row.risk * here.stake
    value = (1 - row.risk) * row.progress * urgency + stake * _stake_value(plan, state, setup)
    ap = round(3 * row.ap_left) * (state.phase == Phase.MOVE)
    shots = ap // max(setup.profiles[model].weapon.ap, 1)
    value += plan.fire * max(row.firepower * shots, row.melee * ap) + plan.key_fire * row.key_harm * shots
    if not _has_last_word(state, setup):
        danger = plan.exposure * row.exposure * wound_worth(setup, model) + plan.menace * row.menace
        value += plan.cover * row.cover - danger * _life(plan, setup, model)
    if not is_last:
        value += plan.cohesion * row.cohesion - plan.fear * row.fear
    return value - plan.rough * row.risk


@kernel
def _harm_value(plan: Plan, state: Battle, setup: Setup, row: Features) -> float:
    value = row.harm * (1 + plan.key_harm * row.stake)
    # The turns that the target has left to move in, this one too if it is moving now.
    turns = _turns_left(state, setup) - (not reacting(state) and state.active != state.first)
    if turns > 0:
        value += row.stops * row.target_worth * plan.dread * row.dreads
        walks = 6 * row.way
        if setup.mission.goal == Goal.KILL_COMMANDER or 0 < walks <= 3 * turns:
            value += row.stops * row.target_worth * (plan.stop + plan.late_stop * (walks > 2 * (turns - 2)))
    return value


@kernel
def _attack_value(plan: Plan, state: Battle, setup: Setup, row: Features) -> float:
    """AP are kept back from a poor shot for an assault, or for a reaction if the model is quick enough."""
    model = state.actor
    if row.passes:
        keeps = state.models[model].ap == 1 and not _has_last_word(state, setup)
        return max(plan.reserve * quickness(state, setup, model) * keeps, plan.charge * row.melee)
    value = _harm_value(plan, state, setup, row)
    if row.assaults and row.moves:
        leaves = pace_needed(state, setup, model) == 0
        value += plan.progress * row.progress + (row.scores - leaves) * _stake_value(plan, state, setup)
        value += plan.contact * (2 - _life(plan, setup, model))
    return (1 - row.risk) * value


@kernel
def _reaction_value(plan: Plan, state: Battle, setup: Setup, row: Features) -> float:
    if row.passes:
        return plan.reserve / 3
    value = _harm_value(plan, state, setup, row)
    if state.declared.kind != Act.MOVE:
        value += plan.save * row.saves * _life(plan, setup, state.declared.target)
    if row.moves:
        value += plan.progress * min(row.progress, 0.0) - plan.cohesion * (1 - row.cohesion) / 5
    return (1 - row.risk) * value


_best_for_plan = best_by(_value)
