"""What an action is likely to bring: the row of features behind each entry of the menu."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.menu import ActionFeatures
from wargym.envs.core.records import Array, Bool, Float32, Int8, Record, sized
from wargym.envs.ground.bodies import base_of, gap_between
from wargym.envs.ground.geometry import FAR, Base, gap, length
from wargym.envs.ground.layout import piece_at
from wargym.envs.ground.sight import sees
from wargym.envs.squad.codes import Act, Aim, Cover, Fright, Goal, Going
from wargym.envs.squad.rules.attacks import (
    Attack,
    cover_against,
    cover_at,
    cover_save,
    estimate_chance,
    harm_chance,
    is_armed,
    plan_attack,
)
from wargym.envs.squad.rules.missions import full_wounds, gap_to_enemy_zone, gap_to_objective
from wargym.envs.squad.rules.morale import COHESION, has_cold_blood, threat_at
from wargym.envs.squad.rules.movement import allowance_of, crossing_chance, penalty_of
from wargym.envs.squad.rules.officers import action_points
from wargym.envs.squad.rules.rolls import chance_of, pass_chance
from wargym.envs.squad.state import (
    MAX_OBJECTIVES,
    MAX_UNITS,
    MODEL_HEIGHT,
    Battle,
    Setup,
    alive,
    friends_of,
    members_of,
    numbers,
    squad_of,
)

TENTHS = 10.0  # harm is counted in tenths of an army
HORIZON = 36.0  # inches, over which a goal's pull fades
MOST = 4.0  # that any feature may be

_HELD_WORTH = 0.4  # of an objective that another unit already stands on
_STEP = 0.5  # between looks at the ground ahead


class Features(ActionFeatures):
    passes: Float32  # 1 if it does nothing; its spot is where the model stands
    moves: Float32  # 1 for a move, a regrouping or a step
    shoots: Float32  # 1 for a shot or a bolt
    dreads: Float32  # 1 for a dread
    assaults: Float32  # 1 for an assault
    defends: Float32  # 1 for a defence
    ap_left: Float32  # the model's AP afterwards, over 3
    command_cost: Float32  # the command points that it takes, over 3
    power_cost: Float32  # 1 if it takes a point of Power
    harm: Float32  # the points that it is expected to destroy, in tenths of the enemy's army
    stops: Float32  # the chance that it newly wounds or frightens the target
    saves: Float32  # the points that a reaction is expected to save, in tenths of the army
    target_matters: Float32  # 1 if the target is the commander to be killed, or stands where it scores
    target_way: Float32  # the share of the way that the target has still to go to score
    risk: Float32  # the chance that the ground stops the move, or that the reaction fails
    progress: Float32  # the gain in nearness to the model's best goal, 1 for 12 inches
    scores: Float32  # 1 if the spot is on an objective or in the zone to be reached
    cohesion: Float32  # 1 if the spot is with the mates that have moved, 0.5 if it could regroup
    cover: Float32  # the spot's cover from the nearest enemy unit, over 4
    exposure: Float32  # the wounds that it would lose there to a turn of all the enemy's fire
    firepower: Float32  # the harm of its best shot from there
    melee: Float32  # the harm of its best assault from there
    menace: Float32  # the harm that the best assault on it there would do
    fear: Float32  # the chance of failing a test of threat there
    enemy_distance: Float32  # from the spot to the nearest enemy unit, over 24 inches


class Foe(Record):
    """An enemy unit, taken to stand where its nearest model does. Fire is what it would be in the open."""

    model: Int8
    reach: Float32
    fire: Float32  # wounds lost to a turn of the whole unit's shots
    blows: Float32  # harm from its assault
    shot: Float32  # harm of one shot at it, in its cover
    blow: Float32


class Outlook(Record):
    """What one model weighs up when it compares spots."""

    model: Int8
    foe_count: Int8
    nearest: Int8  # enemy model
    follows: Bool  # whether a mate has decided before it
    nearness: Float32  # to its best goal, where it stands
    worth: Array[Float32] = sized(MAX_OBJECTIVES)
    foes: Array[Foe] = sized(MAX_UNITS)


@kernel
def wound_worth(setup: Setup, model: int) -> float:
    profile = setup.profiles[model]
    return TENTHS * profile.cost / (setup.armies[profile.side].cost * full_wounds(profile))


@kernel
def expected_kills(
    state: Battle, setup: Setup, kind: int, attacker: int, target: int, cover: int, defends: bool
) -> float:
    attack = local(Attack)
    plan_attack(attack, state, setup, kind, attacker, target, cover, defends)
    return attack.dice * harm_chance(attack, Aim.KILL)


@kernel
def look_around(outlook: Outlook, state: Battle, setup: Setup, model: int) -> None:
    outlook.model, least = model, FAR
    for unit in numbers(setup.armies[1 - setup.profiles[model].side].units):
        foe = outlook.foes[outlook.foe_count]
        inches = _size_up(foe, state, setup, model, unit)
        outlook.foe_count += inches < FAR
        if inches < least:
            outlook.nearest, least = foe.model, inches
    for mate in squad_of(setup, model):
        outlook.follows |= mate != model and alive(state, mate) and state.models[mate].done
    for objective in range(setup.mission.objective_count):
        outlook.worth[objective] = _objective_worth(state, setup, model, objective)
    outlook.nearness = _nearness(outlook, state, setup, base_of(state.bodies, model))


@kernel
def _size_up(foe: Foe, state: Battle, setup: Setup, model: int, unit: int) -> float:
    """Returns the distance to the unit, or FAR if it is no more."""
    least, count = FAR, 0
    for enemy in members_of(setup, unit):
        if alive(state, enemy):
            inches, count = gap_between(state.bodies, model, enemy), count + 1
            if inches < least:
                foe.model, least = enemy, inches
    if count:
        enemy, profile = foe.model, setup.profiles[foe.model]
        ap, worth = action_points(profile), wound_worth(setup, enemy)
        if is_armed(state, setup, enemy, Act.SHOOT):
            foe.reach, shots = profile.weapon.range, count * ap / profile.weapon.ap
            foe.fire = shots * expected_kills(state, setup, Act.SHOOT, enemy, model, Cover.NONE, False)
        if is_armed(state, setup, enemy, Act.ASSAULT):
            kills = expected_kills(state, setup, Act.ASSAULT, enemy, model, Cover.NONE, False)
            foe.blows = ap * kills * wound_worth(setup, model)
        if is_armed(state, setup, model, Act.SHOOT):
            cover = cover_against(state, setup, model, enemy)
            foe.shot = worth * expected_kills(state, setup, Act.SHOOT, model, enemy, cover, False)
        if is_armed(state, setup, model, Act.ASSAULT):
            foe.blow = worth * expected_kills(state, setup, Act.ASSAULT, model, enemy, Cover.NONE, False)
    return least


@kernel
def _objective_worth(state: Battle, setup: Setup, model: int, objective: int) -> float:
    for friend in friends_of(setup, model):
        is_other = alive(state, friend) and setup.profiles[friend].unit != setup.profiles[model].unit
        if is_other and gap_to_objective(setup, objective, base_of(state.bodies, friend)) <= 0:
            return _HELD_WORTH
    return 1.0


@kernel
def way_to_score(state: Battle, setup: Setup, model: int, spot: Base) -> float:
    """Inches from a spot to where a model scores, or to the commander that it hunts."""
    side = setup.profiles[model].side
    if setup.mission.goal == Goal.BREAK_THROUGH:
        return max(gap_to_enemy_zone(setup, side, spot[1]), 0.0)
    if setup.mission.goal == Goal.KILL_COMMANDER:
        quarry = setup.armies[1 - side].commander
        hunts = alive(state, quarry) and model != setup.armies[side].commander
        return max(gap(spot, base_of(state.bodies, quarry)), 1.0) if hunts else HORIZON
    least = HORIZON
    for objective in range(setup.mission.objective_count):
        least = min(least, gap_to_objective(setup, objective, spot))
    return max(least, 0.0)


@kernel
def _nearness(outlook: Outlook, state: Battle, setup: Setup, spot: Base) -> float:
    if setup.mission.goal != Goal.HOLD:
        return 1 - way_to_score(state, setup, outlook.model, spot) / HORIZON
    best = -MOST
    for objective in range(setup.mission.objective_count):
        inches = max(gap_to_objective(setup, objective, spot), 0.0)
        best = max(best, outlook.worth[objective] - inches / HORIZON)
    return best


@kernel
def judge_spot(row: Features, outlook: Outlook, state: Battle, setup: Setup, spot: Base, stays: bool) -> None:
    model = outlook.model
    row.progress = _bounded((_nearness(outlook, state, setup, spot) - outlook.nearness) * HORIZON / 12)
    row.scores = way_to_score(state, setup, model, spot) == 0
    row.cohesion = _cohesion(outlook, state, setup, spot)
    row.enemy_distance = MOST
    for index in range(outlook.foe_count):
        _face(row, outlook.foes[index], state, setup, model, spot, stays)
    if row.enemy_distance < 0.5 and not has_cold_blood(state, setup, model):
        is_steadied = setup.profiles[model].all_for_one and row.cohesion == 1
        if not is_steadied and threat_at(state, setup, model, spot)[0] != Fright.NONE:
            row.fear = 1 - pass_chance(state, model, setup.profiles[model].morale)


@kernel
def _face(row: Features, foe: Foe, state: Battle, setup: Setup, model: int, spot: Base, holds: bool) -> None:
    there, profile = base_of(state.bodies, foe.model), setup.profiles[model]
    inches, their_move = gap(spot, there), setup.profiles[foe.model].move
    in_sight = sees(setup.ground, there, spot, MODEL_HEIGHT)
    cover = cover_at(setup, there, spot, holds)
    if inches / 24 < row.enemy_distance:
        row.enemy_distance, row.cover = inches / 24, cover / Cover.TOTAL
    if in_sight and inches <= foe.reach + their_move:
        share = 1.0 if inches <= foe.reach else 0.5  # it would have to walk first
        row.exposure = _bounded(row.exposure + share * foe.fire * (1 - chance_of(cover_save(cover))))
    if in_sight and inches <= profile.weapon.range:
        row.firepower = max(row.firepower, _bounded(foe.shot))
    if in_sight and inches <= profile.move:
        row.melee = max(row.melee, _bounded(foe.blow))
    if inches <= 2 * their_move:
        row.menace = max(row.menace, _bounded(foe.blows))


@kernel
def _cohesion(outlook: Outlook, state: Battle, setup: Setup, spot: Base) -> float:
    """The first of a squad to decide is in cohesion anywhere, since the rest can follow."""
    if not outlook.follows:
        return 1.0
    least = FAR
    for mate in squad_of(setup, outlook.model):
        if mate != outlook.model and alive(state, mate) and state.models[mate].done:
            least = min(least, gap(spot, base_of(state.bodies, mate)))
    if least <= COHESION:
        return 1.0
    return 0.5 if least <= COHESION + allowance_of(setup, Act.REGROUP, outlook.model, 0) else 0.0


@kernel
def risk_ahead(state: Battle, setup: Setup, model: int, to_x: float, to_y: float) -> float:
    """The chance that rough ground or a jump stops a straight move."""
    x, y, _ = base_of(state.bodies, model)
    steps = int(length(to_x - x, to_y - y) / _STEP) + 1
    dx, dy = (to_x - x) / steps, (to_y - y) / steps
    underfoot, penalty, rough, jump = piece_at(setup.ground, x, y), 0, 1.0, 1.0
    for step in range(1, steps + 1):
        piece = piece_at(setup.ground, x + step * dx, y + step * dy)
        if piece not in (NOBODY, underfoot):
            going, underfoot = setup.ground.pieces[piece].roughness, piece
            penalty += penalty_of(going)
            if going == Going.JUMP:
                jump = crossing_chance(state, setup, model, going, penalty)
            elif going != Going.OPEN:
                rough = crossing_chance(state, setup, model, going, penalty)
    return 1 - rough * jump


@kernel
def judge_attack(
    row: Features, state: Battle, setup: Setup, kind: int, model: int, target: int, aim: int
) -> None:
    attack, victim = local(Attack), state.models[target]
    cover = cover_against(state, setup, model, target) if kind == Act.SHOOT else Cover.NONE
    plan_attack(attack, state, setup, kind, model, target, cover, False)
    judged = estimate_chance(setup, model, kind, gap_between(state.bodies, model, target))
    if kind == Act.DREAD:
        is_open = victim.dread == Fright.NONE and not has_cold_blood(state, setup, target)
        row.stops = (
            is_open * chance_of(attack.hit) * (1 - pass_chance(state, target, setup.profiles[target].morale))
        )
    else:
        per_die = harm_chance(attack, aim)
        at_least_once = 1 - (1 - per_die) ** attack.dice
        if aim == Aim.WOUND:
            row.stops = judged * at_least_once * (not victim.wounded)
        else:
            kills = at_least_once if victim.wounds == 1 else min(attack.dice * per_die, victim.wounds)
            row.harm = _bounded(judged * kills * wound_worth(setup, target))
    row.shoots, row.dreads, row.assaults = (
        kind in (Act.SHOOT, Act.BOLT),
        kind == Act.DREAD,
        kind == Act.ASSAULT,
    )
    row.power_cost = kind in (Act.BOLT, Act.DREAD)
    way = way_to_score(state, setup, target, base_of(state.bodies, target))
    row.target_way, row.target_matters = min(way / HORIZON, 1.0), way == 0 or is_quarry(setup, target)


@kernel
def is_quarry(setup: Setup, model: int) -> bool:
    is_commander = model == setup.armies[setup.profiles[model].side].commander
    return is_commander and setup.mission.goal == Goal.KILL_COMMANDER


@kernel
def declared_harm(state: Battle, setup: Setup, cover: int, defends: bool) -> float:
    """What the declared attack would destroy, were it to kill."""
    command = state.declared
    kills = expected_kills(state, setup, command.kind, command.actor, command.target, cover, defends)
    return _bounded(kills * wound_worth(setup, command.target))


@kernel
def _bounded(value: float) -> float:
    return min(max(value, -MOST), MOST)
