"""The menu's places outside the move phase: where to deploy, to regroup and to disperse."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.menu import Menu
from wargym.envs.ground.bodies import base_of, is_free
from wargym.envs.ground.destinations import cover_spot, hiding_spot
from wargym.envs.ground.distances import settle
from wargym.envs.ground.geometry import along
from wargym.envs.squad.codes import Act, Cover
from wargym.envs.squad.menu.destinations import goal_point, offer_spot
from wargym.envs.squad.menu.features import Features
from wargym.envs.squad.menu.offers import add
from wargym.envs.squad.menu.outlook import Outlook, best_objective, judge_move, judge_spot, look_around
from wargym.envs.squad.rules.attacks import cover_against
from wargym.envs.squad.rules.deployment import from_own_edge, is_in_zone
from wargym.envs.squad.rules.missions import way_to_score
from wargym.envs.squad.rules.morale import COHESION, nearest_enemy, nearest_in_squad
from wargym.envs.squad.rules.movement import DISPERSAL, KEEP_OFF, allowance_of
from wargym.envs.squad.rules.refusals import may_act
from wargym.envs.squad.state import MODEL_HEIGHT, Battle, Setup, army_of

_FRONT_SPOTS, _BACK_SPOTS = 9, 3  # across a deployment zone
_SHELTER_REACH = 12.0  # inches from where a unit stands
_SLANT = 0.5**0.5
_COMPASS = ((0.0, 1.0), (_SLANT, _SLANT), (1.0, 0.0), (_SLANT, -_SLANT))  # and their opposites


@kernel
def offer_deployments(state: Battle, setup: Setup, menu: Menu[Features], model: int) -> None:
    """Along the front of the zone and along its back; in cover; and out of sight."""
    outlook, here, side = local(Outlook), base_of(state.bodies, model), state.to_move
    look_around(outlook, state, setup, model)
    judge_spot(menu.features[0], outlook, state, setup, here, False)
    for count, back in ((_FRONT_SPOTS, setup.mission.zone - here[2]), (_BACK_SPOTS, here[2])):
        for index in range(count):
            x = setup.ground.width * ((count - index - 0.5 if side else index + 0.5) / count)
            x, y = settle(setup.ground, (x, from_own_edge(setup, side, back), here[2]))
            _offer_deployment(state, setup, menu, outlook, (True, x, y))
    threat = base_of(state.bodies, outlook.nearest)
    cover = cover_spot(setup.ground, here, threat, _SHELTER_REACH, MODEL_HEIGHT)
    for shelter in (cover, hiding_spot(setup.ground, here, threat, _SHELTER_REACH, MODEL_HEIGHT)):
        _offer_deployment(state, setup, menu, outlook, shelter)


@kernel
def _offer_deployment(
    state: Battle, setup: Setup, menu: Menu[Features], outlook: Outlook, spot: tuple[bool, float, float]
) -> None:
    if spot[0] and is_in_zone(setup, outlook.model, spot[2]):
        offer_spot(state, setup, menu, outlook, Act.DEPLOY, 0, spot[1], spot[2])


@kernel
def offer_regrouping(state: Battle, setup: Setup, menu: Menu[Features], model: int) -> None:
    """To regroup and, in v1, to disperse toward its goal, into cover, or toward any point of the compass."""
    if not may_act(state, setup, Act.DISPERSE, model):
        return
    outlook, here = local(Outlook), base_of(state.bodies, model)
    mate, inches = nearest_in_squad(state, setup, model, here)
    look_around(outlook, state, setup, model)
    judge_spot(menu.features[0], outlook, state, setup, here, state.models[model].moved == 0)
    if mate != NOBODY and state.models[model].cut_off:
        allowance, (x, y, _) = allowance_of(setup, Act.REGROUP, model, 0), base_of(state.bodies, mate)
        x, y = along(here[0], here[1], x, y, min(inches - COHESION / 2, allowance))
        row = add(state, setup, menu, Act.REGROUP, model, NOBODY, 0)
        judge_move(row, outlook, state, setup, (x, y, here[2]))
        menu.features[0].cohesion, row.cohesion = 0.0, 1.0 if inches - allowance <= COHESION else 0.5
    if setup.v1:
        _offer_shift_to_goal(state, setup, menu, outlook)
        _, x, y = _cover_nearby(state, setup, model)
        _offer_shift(state, setup, menu, outlook, x, y)
        for east, south in _COMPASS:
            for inches in (DISPERSAL, -DISPERSAL):
                _offer_shift(state, setup, menu, outlook, here[0] + inches * east, here[1] + inches * south)


@kernel
def offer_useful_shifts(state: Battle, setup: Setup, menu: Menu[Features]) -> None:
    """Once all have regrouped: the dispersals that take a model to where it scores, or into cover."""
    outlook = local(Outlook)
    for model in army_of(setup, state.active):
        if may_act(state, setup, Act.DISPERSE, model):
            could_score = 0 < way_to_score(state, setup, model, base_of(state.bodies, model)) < DISPERSAL
            could_shelter, x, y = _cover_nearby(state, setup, model)
            if could_score or could_shelter:
                look_around(outlook, state, setup, model)
                _offer_shift(state, setup, menu, outlook, x, y)
            if could_score:
                _offer_shift_to_goal(state, setup, menu, outlook)


@kernel
def _cover_nearby(state: Battle, setup: Setup, model: int) -> tuple[bool, float, float]:
    """A spot to disperse to, for a model that has no cover from the nearest enemy; or where it stands."""
    here = base_of(state.bodies, model)
    enemy = nearest_enemy(state, setup, model, here)
    if cover_against(state, setup, enemy, model) > Cover.SLIGHT:
        return False, here[0], here[1]
    return cover_spot(setup.ground, here, base_of(state.bodies, enemy), DISPERSAL, MODEL_HEIGHT)


@kernel
def _offer_shift_to_goal(state: Battle, setup: Setup, menu: Menu[Features], outlook: Outlook) -> None:
    x, y = goal_point(state, setup, outlook, best_objective(outlook, state, setup))
    x, y = along(state.bodies.x[outlook.model], state.bodies.y[outlook.model], x, y, DISPERSAL)
    _offer_shift(state, setup, menu, outlook, x, y)


@kernel
def _offer_shift(
    state: Battle, setup: Setup, menu: Menu[Features], outlook: Outlook, x: float, y: float
) -> None:
    if is_free(setup.ground, state.bodies, outlook.model, x, y, KEEP_OFF):
        offer_spot(state, setup, menu, outlook, Act.DISPERSE, 0, x, y)
