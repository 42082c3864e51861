"""What an attack is likely to bring, and what may stop a move."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.ground.bodies import base_of, gap_between
from wargym.envs.ground.geometry import TOUCH, length
from wargym.envs.ground.lanes import members
from wargym.envs.ground.layout import is_all_alike, piece_at
from wargym.envs.squad.codes import Act, Aim, Cover, Fright, Going, Refusal
from wargym.envs.squad.menu.features import TENTHS, Features, bounded, stake_at
from wargym.envs.squad.rules.attacks import (
    Attack,
    cover_against,
    estimate_chance,
    harm_chance,
    is_armed,
    plan_attack,
)
from wargym.envs.squad.rules.missions import (
    HORIZON,
    full_wounds,
    is_hunted,
    lead_among,
    on_objective,
    way_to_score,
)
from wargym.envs.squad.rules.morale import has_cold_blood
from wargym.envs.squad.rules.movement import crossing_chance, penalty_of
from wargym.envs.squad.rules.reactions import slowness
from wargym.envs.squad.rules.refusals import attack_refusal
from wargym.envs.squad.rules.rolls import chance_of, pass_chance
from wargym.envs.squad.state import Battle, Setup, alive, enemies_near, reacting

_STEP = 0.5  # between looks at the ground ahead


@kernel
def worth_of(setup: Setup, model: int) -> float:
    profile = setup.profiles[model]
    return TENTHS * profile.cost / setup.armies[profile.side].cost


@kernel
def wound_worth(setup: Setup, model: int) -> float:
    return worth_of(setup, model) / full_wounds(setup.profiles[model])


@kernel
def expected_kills(
    state: Battle, setup: Setup, kind: int, attacker: int, target: int, cover: int, defends: bool
) -> float:
    attack = local(Attack)
    plan_attack(attack, state, setup, kind, attacker, target, cover, defends)
    return attack.dice * harm_chance(attack, Aim.KILL)


@kernel
def best_assault(state: Battle, setup: Setup, model: int) -> float:
    """The harm of the best assault that a model could make from where it stands."""
    best, (x, y, radius) = 0.0, base_of(state.bodies, model)
    for enemy in members(enemies_near(state, model, setup.profiles[model].move)):
        reach = setup.profiles[model].move + radius + state.bodies.radius[enemy]
        is_near = (state.bodies.x[enemy] - x) ** 2 + (state.bodies.y[enemy] - y) ** 2 <= reach * reach
        if is_near & alive(state, enemy) and is_armed(state, setup, model, Act.ASSAULT):
            kills = expected_kills(state, setup, Act.ASSAULT, model, enemy, Cover.NONE, False)
            harm = kills * wound_worth(setup, enemy)
            if harm > best and attack_refusal(state, setup, Act.ASSAULT, model, enemy) == Refusal.NONE:
                best = harm
    return bounded(best)


@kernel
def judge_attack(
    row: Features, state: Battle, setup: Setup, kind: int, model: int, target: int, aim: int
) -> None:
    """The odds of any attack, on the menu or not."""
    attack = local(Attack)
    plan_attack(attack, state, setup, kind, model, target, cover_against(state, setup, model, target), False)
    judge_target(row, state, setup, kind, model, target)
    judge_aim(row, attack, state, setup, kind, model, target, aim)


@kernel
def judge_target(row: Features, state: Battle, setup: Setup, kind: int, model: int, target: int) -> None:
    """The features of an attack that do not depend on its aim."""
    row.shoots = kind in (Act.SHOOT, Act.BOLT)
    row.dreads, row.assaults = kind == Act.DREAD, kind == Act.ASSAULT
    row.power_cost = kind in (Act.BOLT, Act.DREAD)
    row.enemy_distance = bounded(gap_between(state.bodies, model, target) / 24)
    row.target_worth = bounded(worth_of(setup, target))
    if not reacting(state):
        row.target_ready = (state.models[target].ap > 0) & (slowness(setup, target, model) == 0)
    way = way_to_score(state, setup, target, base_of(state.bodies, target))
    row.way, row.target_matters = min(way / HORIZON, 1.0), way == 0 or is_hunted(setup, target)
    row.stake = row.target_matters
    for objective in range(setup.mission.objective_count if way == 0 else 0):
        models = on_objective(state, setup, objective, 0.0)
        if (models >> target) & 1:
            lead = lead_among(setup, models, setup.profiles[model].side)
            row.stake, row.margin = stake_at(lead, 0), lead / 4


@kernel
def judge_aim(
    row: Features, attack: Attack, state: Battle, setup: Setup, kind: int, model: int, target: int, aim: int
) -> None:
    victim = state.models[target]
    if kind == Act.DREAD:
        if victim.dread == Fright.NONE and not has_cold_blood(state, setup, target):
            row.stops = chance_of(attack.hit) * (
                1 - pass_chance(state, target, setup.profiles[target].morale)
            )
        return
    per_die, judged = harm_chance(attack, aim), estimate_chance(setup, model, kind, 24 * row.enemy_distance)
    at_least_once = judged * (1 - (1 - per_die) ** attack.dice)
    if aim == Aim.WOUND:
        row.stops = at_least_once * (not victim.wounded)
    elif victim.wounds == 1:
        row.kills, row.harm = at_least_once, bounded(at_least_once * wound_worth(setup, target))
    else:
        row.harm = bounded(judged * min(attack.dice * per_die, victim.wounds) * wound_worth(setup, target))
    if reacting(state) and state.declared.kind != Act.MOVE:
        is_charge = state.declared.kind == Act.ASSAULT and (
            gap_between(state.bodies, target, state.declared.target) > TOUCH
        )
        row.saves = (row.kills + row.stops * is_charge) * declared_harm(state, setup, Cover.NONE, False)


@kernel
def risk_ahead(state: Battle, setup: Setup, model: int, to_x: float, to_y: float) -> float:
    """The chance that rough ground or a jump stops a straight move."""
    x, y, _ = base_of(state.bodies, model)
    if is_all_alike(setup.ground, x, y, to_x, to_y):
        return 0.0
    steps = int(length(to_x - x, to_y - y) / _STEP) + 1
    dx, dy = (to_x - x) / steps, (to_y - y) / steps
    underfoot, penalty, rough, jump = piece_at(setup.ground, x, y), 0, 1.0, 1.0
    for step in range(1, steps + 1):
        piece = piece_at(setup.ground, x + step * dx, y + step * dy)
        if piece != NOBODY and piece != underfoot:
            going, underfoot = setup.ground.pieces[piece].roughness, piece
            penalty += penalty_of(going)
            if going == Going.JUMP:
                jump = crossing_chance(state, setup, model, going, penalty)
            elif going != Going.OPEN:
                rough = crossing_chance(state, setup, model, going, penalty)
    return 1 - rough * jump


@kernel
def declared_harm(state: Battle, setup: Setup, cover: int, defends: bool) -> float:
    """What the declared attack would destroy, were it to kill."""
    command = state.declared
    kills = expected_kills(state, setup, command.kind, command.actor, command.target, cover, defends)
    return bounded(kills * wound_worth(setup, command.target))
