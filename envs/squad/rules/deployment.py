"""Deployment. Chance lines the units up, and the players then move them to where they want them."""

from wargym.envs.core.dice import pick, uniform
from wargym.envs.core.events import emit_move
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import copy_into, local
from wargym.envs.core.menu import Command
from wargym.envs.ground.bodies import Bodies, base_of, is_free, nearest_free, place
from wargym.envs.ground.geometry import FAR, TOUCH, clamp, length
from wargym.envs.ground.layout import clear_run
from wargym.envs.squad.codes import Act, Refusal
from wargym.envs.squad.rules.morale import COHESION
from wargym.envs.squad.rules.movement import KEEP_OFF
from wargym.envs.squad.state import Battle, Setup, is_undeployed, members_of, numbers, squad_of

FRONTAGE = 3  # models abreast, as chance lines a squad up

_SPACING = COHESION / 4
_PACE, _PACES = 0.5, 12  # how a model whose spot is taken looks round for another
_HEXAGON = ((1.0, 0.0), (-1.0, 0.0), (0.5, 0.866), (-0.5, 0.866), (0.5, -0.866), (-0.5, -0.866))


@kernel
def from_own_edge(setup: Setup, side: int, inches: float) -> float:
    """Turns a distance from a side's edge into y, and back."""
    return inches if side == 0 else setup.ground.depth - inches


@kernel
def line_up(state: Battle, setup: Setup, side: int) -> None:
    """Each unit takes a stretch of the front of the zone, in an order that chance rotates or reverses."""
    units = numbers(setup.armies[side].units)
    turned, reverses = pick(state.dice, len(units)), pick(state.dice, 2)
    for unit in units:
        share = ((unit + turned) % len(units) + 0.25 + uniform(state.dice) / 2) / len(units)
        _line_up_unit(state, setup, side, unit, setup.ground.width * (1 - share if reverses else share))


@kernel
def _line_up_unit(state: Battle, setup: Setup, side: int, unit: int, middle: float) -> None:
    ground, first = setup.ground, setup.units[unit].first
    for model in members_of(setup, unit):
        radius = setup.profiles[model].radius
        rank, file = divmod(model - first, FRONTAGE)
        x = middle + ((file + 1) % FRONTAGE - 1) * (2 * radius + _SPACING)
        back = setup.mission.zone - radius - rank * (2 * radius + _SPACING)
        y = from_own_edge(setup, side, back)
        found, x, y = nearest_free(ground, state.bodies, model, x, y, KEEP_OFF)
        while not found:  # the mission's check has made sure that there is room somewhere
            x, y = ground.width * uniform(state.dice), y + setup.mission.zone * (uniform(state.dice) - 0.5)
            found, x, y = nearest_free(ground, state.bodies, model, x, y, KEEP_OFF)
        place(state.bodies, model, x, y)


@kernel
def is_in_zone(setup: Setup, model: int, y: float) -> bool:
    """Whether a model's whole base would be."""
    profile = setup.profiles[model]
    return from_own_edge(setup, profile.side, y) + profile.radius <= setup.mission.zone + TOUCH


@kernel
def deployment_refusal(state: Battle, setup: Setup, command: Command) -> int:
    if not is_undeployed(state, setup, command.actor):
        return Refusal.DEPLOYED
    if command.kind != Act.DEPLOY:
        return Refusal.NONE
    x, back = command.points[0, 0], from_own_edge(setup, state.to_move, command.points[0, 1])
    if not (0 <= x <= setup.ground.width and 0 <= back <= setup.mission.zone):
        return Refusal.OUT_OF_ZONE
    return Refusal.NONE if command.by_eye or _plan(local(Bodies), state, setup, command) else Refusal.NO_ROOM


@kernel
def deploy(state: Battle, setup: Setup, command: Command) -> None:
    """A bot's unit that finds no room stays where it stands."""
    bodies = local(Bodies)
    if _plan(bodies, state, setup, command):
        for model in range(bodies.count):
            if base_of(bodies, model) != base_of(state.bodies, model):
                emit_move(state.log, model, bodies.x[model], bodies.y[model], 0.0)
        copy_into(state.bodies, bodies)


@kernel
def _plan(bodies: Bodies, state: Battle, setup: Setup, command: Command) -> bool:
    """Where everybody would stand, if there is room. Friends that have yet to deploy make way."""
    army = setup.armies[state.to_move]
    copy_into(bodies, state.bodies)
    for model in numbers(army.models):
        bodies.on_table[model] &= not is_undeployed(state, setup, model)
    has_room = _form_up(bodies, setup, command.actor, command.points[0, 0], command.points[0, 1])
    for unit in numbers(army.units):
        first = setup.units[unit].first
        if has_room and not bodies.on_table[first] and not _put_back(bodies, setup, unit):
            has_room = _form_up(bodies, setup, first, bodies.x[first], bodies.y[first])
    return has_room


@kernel
def _put_back(bodies: Bodies, setup: Setup, unit: int) -> bool:
    for model in members_of(setup, unit):
        if not is_free(setup.ground, bodies, model, bodies.x[model], bodies.y[model], 0.0):
            return False
    for model in members_of(setup, unit):
        bodies.on_table[model] = True
    return True


@kernel
def _form_up(bodies: Bodies, setup: Setup, model: int, x: float, y: float) -> bool:
    """A model takes the free spot of its zone that is nearest to a point, and its mates close up on it."""
    profile, least = setup.profiles[model], FAR
    x, radius = clamp(x, profile.radius, setup.ground.width - profile.radius), profile.radius
    back = clamp(from_own_edge(setup, profile.side, y), radius, setup.mission.zone - radius)
    y = from_own_edge(setup, profile.side, back)
    paces = 0 if _may_stand(bodies, setup, model, x, y) else _PACES
    for across in range(-paces, paces + 1):
        for down in range(-paces, paces + 1):
            to_x, to_y, inches = x + across * _PACE, y + down * _PACE, length(across, down)
            if inches < least and _may_stand(bodies, setup, model, to_x, to_y):
                bodies.x[model], bodies.y[model], least = to_x, to_y, inches
    has_room = bodies.on_table[model] = least < FAR
    for mate in squad_of(setup, model):
        if has_room and mate != model:
            has_room = _close_up(bodies, setup, mate, bodies.x[model], bodies.y[model])
    return has_room


@kernel
def _close_up(bodies: Bodies, setup: Setup, model: int, x: float, y: float) -> bool:
    """A model takes the free spot beside a mate that is nearest to a point."""
    least = FAR
    for mate in squad_of(setup, model):
        mate_x, mate_y, radius = base_of(bodies, mate)
        apart = radius + bodies.radius[model] + _SPACING
        for side in range(len(_HEXAGON) if bodies.on_table[mate] else 0):
            to_x, to_y = mate_x + apart * _HEXAGON[side][0], mate_y + apart * _HEXAGON[side][1]
            inches = length(to_x - x, to_y - y)
            is_better = inches < least - TOUCH and _may_stand(bodies, setup, model, to_x, to_y)
            if is_better and clear_run(setup.ground, (mate_x, mate_y, TOUCH), to_x, to_y):
                bodies.x[model], bodies.y[model], least = to_x, to_y, inches
    bodies.on_table[model] = least < FAR
    return least < FAR


@kernel
def _may_stand(bodies: Bodies, setup: Setup, model: int, x: float, y: float) -> bool:
    return is_in_zone(setup, model, y) and is_free(setup.ground, bodies, model, x, y, KEEP_OFF)
