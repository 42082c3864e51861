"""`greedy` and `scripted`. Both put a value on each row of the menu, and take the best."""

from wargym.envs.core.dice import Dice
from wargym.envs.core.kernel import kernel
from wargym.envs.core.menu import Menu
from wargym.envs.ground.bodies import base_of
from wargym.envs.squad.codes import Act, Goal, Phase
from wargym.envs.squad.observation import quickness
from wargym.envs.squad.prospects import HORIZON, Features, is_quarry, way_to_score, wound_worth
from wargym.envs.squad.state import Battle, Setup, reacting


@kernel
def greedy(state: Battle, setup: Setup, menu: Menu[Features], dice: Dice) -> int:
    """The most harm or the most progress now, whatever it costs and wherever it leaves the model."""
    best, most = 0, 0.0
    for action in range(1, menu.count):
        row = menu.features[action]
        gain = (1 - row.risk) * (row.harm * (1 + row.target_matters) + row.saves + row.progress)
        if gain > most:
            best, most = action, gain
    return best


@kernel
def scripted(state: Battle, setup: Setup, menu: Menu[Features], dice: Dice) -> int:
    """Advance as a squad from cover to cover at the pace that the mission needs, and keep AP to react."""
    best, most = 0, -1e9
    for action in range(menu.count):
        row = menu.features[action]
        if reacting(state):
            value = _reaction_value(state, setup, row)
        elif state.phase in (Phase.MOVE, Phase.REGROUP):
            value = _spot_value(state, setup, row)
        else:
            value = _attack_value(state, setup, row)
        if value > most:
            best, most = action, value
    return best


# Values are in tenths of an army.
_COMMAND_POINT = 0.03
_QUARRY = 5.0  # the commander to be killed is worth so many times its points


@kernel
def _turns_left(state: Battle, setup: Setup) -> int:
    return setup.mission.turns - state.turn


@kernel
def _urgency(state: Battle, setup: Setup, model: int) -> float:
    """The value of 12 inches of progress."""
    if setup.mission.goal == Goal.HOLD:
        return 1.0
    if setup.mission.goal == Goal.KILL_COMMANDER:
        return 0.3
    way = way_to_score(state, setup, model, base_of(state.bodies, model))
    pace = way / (_turns_left(state, setup) * setup.profiles[model].move)  # in walks a turn
    return 2.0 if pace > 1 else 0.3


@kernel
def _spot_value(state: Battle, setup: Setup, row: Features) -> float:
    model = state.actor
    worth = wound_worth(setup, model) * (_QUARRY if is_quarry(setup, model) else 1.0)
    ap = 3 * row.ap_left * (state.phase == Phase.MOVE)
    attack = max(row.firepower * (ap // max(setup.profiles[model].weapon.ap, 1)), row.melee * ap)
    is_last = _turns_left(state, setup) == 1
    scoring = 0.3 if setup.mission.goal == Goal.HOLD else 2.0 * is_last
    mission = (1 - row.risk) * (_urgency(state, setup, model) * row.progress + scoring * row.scores)
    mission += row.risk * scoring * (way_to_score(state, setup, model, base_of(state.bodies, model)) == 0)
    danger = 0.12 * row.exposure * worth + 0.1 * row.menace + 0.3 * row.fear
    return (
        mission + attack + 0.3 * row.cohesion * (not is_last) - danger - 3 * _COMMAND_POINT * row.command_cost
    )


@kernel
def _harm_value(state: Battle, setup: Setup, row: Features) -> float:
    bonus = _QUARRY - 1 if setup.mission.goal == Goal.KILL_COMMANDER else 0.5
    value = row.harm * (1 + bonus * row.target_matters) + 0.4 * row.dreads * row.stops
    if setup.mission.goal == Goal.BREAK_THROUGH and row.target_way > 0:
        # A wound costs it a turn and often more, which is as good as a kill if it has none to spare.
        turns_needed = row.target_way * HORIZON / 12
        return value + row.stops * (0.8 if turns_needed > _turns_left(state, setup) - 2.5 else 0.3)
    if setup.mission.goal == Goal.HOLD and row.target_way > 0:
        return value + 0.3 * row.stops
    return value


@kernel
def _attack_value(state: Battle, setup: Setup, row: Features) -> float:
    """A last AP is kept back from a poor shot, if the model is quick enough to use it."""
    if row.passes:
        is_last_word = _turns_left(state, setup) == 1 and state.active != state.first
        keeps = state.models[state.actor].ap == 1 and not is_last_word
        return 0.06 * quickness(state, setup, state.actor) if keeps else 0.0
    value = _harm_value(state, setup, row) - 3 * _COMMAND_POINT * row.command_cost - 0.02 * row.power_cost
    if row.assaults and is_quarry(setup, state.actor):
        value -= 0.3
    return value


@kernel
def _reaction_value(state: Battle, setup: Setup, row: Features) -> float:
    if row.passes:
        return 0.02
    saves = row.saves
    if state.declared.kind != Act.MOVE and is_quarry(setup, state.declared.target):
        saves *= _QUARRY
    value = _harm_value(state, setup, row) + saves
    if row.moves:
        value += 0.3 * min(row.progress, 0.0) - 0.05 * (1 - row.cohesion)
    return (1 - row.risk) * value - 3 * _COMMAND_POINT * row.command_cost
