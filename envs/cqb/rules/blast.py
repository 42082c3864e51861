"""Whom a blast strikes, and where one scatters."""

import math

from wargym.envs.core.events import NOBODY, emit_at
from wargym.envs.core.kernel import kernel
from wargym.envs.cqb.codes import EventKind, Order
from wargym.envs.cqb.rules.kit import weapon_of
from wargym.envs.cqb.rules.measure import (
    ENGAGED,
    MODEL_HEIGHT,
    are_enemies,
    enemies_near,
    in_sight,
    is_on_floor,
    within,
)
from wargym.envs.cqb.rules.profile import Keyword, Weapon
from wargym.envs.cqb.rules.success import aimed_at
from wargym.envs.cqb.rules.tasks import push
from wargym.envs.cqb.state import MAX_TASKS, Crawl, Setup, Step, Task
from wargym.envs.ground.bodies import base_of
from wargym.envs.ground.geometry import base, clamp, gap, heading
from wargym.envs.ground.lanes import members
from wargym.envs.ground.sight import sees

SCATTER_DIRECTIONS = 8


@kernel
def is_under_blast(state: Crawl, setup: Setup, model: int, x: float, y: float, radius: float) -> bool:
    centre = base(x, y, 0.0)
    return gap(base_of(state.bodies, model), centre) <= radius and in_sight(state, setup, model, centre)


@kernel
def is_on_line(state: Crawl, shooter: int, model: int, x: float, y: float) -> bool:
    (from_x, from_y, _), spot = base_of(state.bodies, shooter), base_of(state.bodies, model)
    east, south, span = heading(x - from_x, y - from_y)
    inches = clamp((spot[0] - from_x) * east + (spot[1] - from_y) * south, 0.0, span)
    return gap(spot, base(from_x + inches * east, from_y + inches * south, 0.0)) <= 0


@kernel
def strikes_many(weapon: Weapon) -> bool:
    return weapon.blast > 0 or weapon.has[Keyword.LINE]


@kernel
def is_struck(state: Crawl, setup: Setup, attack: Task, model: int, x: float, y: float) -> bool:
    """Those under the blast are struck, and the attacker's friends who are fighting one of them."""
    if not state.bodies.on_table[model]:
        return False
    if weapon_of(setup, attack.actor, attack.option).has[Keyword.LINE]:
        return model != attack.actor and is_on_line(state, attack.actor, model, x, y)
    radius = weapon_of(setup, attack.actor, attack.option).blast
    if is_under_blast(state, setup, model, x, y, radius):
        return True
    if are_enemies(state, attack.actor, model):
        return False
    for enemy in members(enemies_near(state, model, ENGAGED)):
        fighting = within(state, model, enemy, ENGAGED)
        if fighting and is_under_blast(state, setup, enemy, x, y, radius):
            return True
    return False


@kernel
def explode(state: Crawl, setup: Setup, attack: Task, x: float, y: float) -> None:
    """One injury roll for each model struck, in the order of their numbers."""
    radius = weapon_of(setup, attack.actor, attack.option).blast
    emit_at(state.log, EventKind.BLAST, attack.actor, NOBODY, int(10 * radius), x, y)
    for model in range(state.bodies.count - 1, -1, -1):
        if is_struck(state, setup, attack, model, x, y) and state.task_count < MAX_TASKS:
            blow = push(state, Step.INJURY_ROLL, Order.SHOOT, attack.actor, model, attack.option)
            blow.critical = attack.critical and model == attack.target
            blow.x, blow.y, blow.ordinal = x, y, attack.ordinal


@kernel
def scatter(state: Crawl, setup: Setup, attack: Task, inches: int) -> tuple[float, float]:
    """The opponent's choice is made for it: of eight directions, the worst for the thrower's side."""
    x, y, _ = aimed_at(state, attack)
    best_x, best_y, most = x, y, -math.inf
    for direction in range(SCATTER_DIRECTIONS):
        angle = math.tau * direction / SCATTER_DIRECTIONS
        to_x, to_y = x + inches * math.cos(angle), y + inches * math.sin(angle)
        landing = base(to_x, to_y, 0.0)
        if is_on_floor(setup, to_x, to_y) and sees(setup.ground, base(x, y, 0.0), landing, MODEL_HEIGHT):
            gain = 0.0
            for model in range(state.bodies.count):
                if is_struck(state, setup, attack, model, to_x, to_y):
                    gain += -1.0 if are_enemies(state, attack.actor, model) else 1.0
            if gain > most:
                best_x, best_y, most = to_x, to_y, gain
    return best_x, best_y
