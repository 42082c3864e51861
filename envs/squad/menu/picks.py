"""Choosing which model acts next: one row asks for another, and the next menu lists them all."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.menu import Menu, offer
from wargym.envs.ground.bodies import base_of, gap_between
from wargym.envs.squad.codes import Act, Phase
from wargym.envs.squad.menu.features import MOST, Features, bounded
from wargym.envs.squad.menu.forecasts import best_assault
from wargym.envs.squad.rules.missions import HORIZON, way_to_score
from wargym.envs.squad.rules.morale import nearest_enemy
from wargym.envs.squad.rules.refusals import is_able
from wargym.envs.squad.state import Battle, Setup, army_of, deploying, reacting


@kernel
def _is_another(state: Battle, setup: Setup, model: int) -> bool:
    """One model stands for a unit that is to deploy, and one that has stopped attacking is left out."""
    if deploying(state):
        unit = setup.profiles[model].unit
        is_new = model == setup.units[unit].first and unit != setup.profiles[state.actor].unit
    else:
        is_waiting = reacting(state) or state.phase == Phase.MOVE or not state.models[model].done
        is_new = model != state.actor and is_waiting
    return is_new and is_able(state, setup, model)


@kernel
def offer_deferring(state: Battle, setup: Setup, menu: Menu[Features]) -> None:
    for model in army_of(setup, state.to_move):
        if _is_another(state, setup, model):
            offer(menu, menu.count, Act.DEFER, NOBODY, NOBODY)
            return


@kernel
def offer_picks(state: Battle, setup: Setup, menu: Menu[Features]) -> None:
    for model in army_of(setup, state.to_move):
        if _is_another(state, setup, model):
            offer(menu, menu.count, Act.SELECT, model, NOBODY)
            row, here = menu.features[menu.count - 1], base_of(state.bodies, model)
            way, enemy = way_to_score(state, setup, model, here), nearest_enemy(state, setup, model, here)
            row.way, row.scores = min(way / HORIZON, 1.0), way == 0
            row.ap_left, row.cohesion = min(state.models[model].ap / 3, MOST), not state.models[model].cut_off
            row.enemy_distance = bounded(gap_between(state.bodies, model, enemy) / 24)
            row.melee = best_assault(state, setup, model)
