"""What a spot is worth to a model: the mission, its squad, and the fire that it would give and take."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import clear
from wargym.envs.core.records import Array, Bool, Float32, Int8, Record, sized
from wargym.envs.ground.bodies import base_of, gap_between
from wargym.envs.ground.geometry import FAR, TOUCH, Base, gap
from wargym.envs.ground.lanes import count_bits
from wargym.envs.ground.sight import sees
from wargym.envs.squad.codes import Act, Cover, Fright, Goal, Phase
from wargym.envs.squad.menu.features import MOST, Features, bounded, stake_at
from wargym.envs.squad.menu.forecasts import expected_kills, risk_ahead, wound_worth
from wargym.envs.squad.rules.attacks import cover_against, cover_at, cover_save, estimate_chance, is_armed
from wargym.envs.squad.rules.missions import (
    HORIZON,
    gap_to_objective,
    is_hunted,
    lead_among,
    on_objective,
    way_to_score,
)
from wargym.envs.squad.rules.morale import COHESION, has_cold_blood, threat_at
from wargym.envs.squad.rules.movement import allowance_of
from wargym.envs.squad.rules.officers import action_points
from wargym.envs.squad.rules.rolls import chance_of, pass_chance
from wargym.envs.squad.state import (
    MAX_OBJECTIVES,
    MAX_UNITS,
    MODEL_HEIGHT,
    Battle,
    Setup,
    alive,
    as_set,
    deploying,
    is_undeployed,
    members_of,
    numbers,
    squad_of,
)


class Foe(Record):
    """An enemy unit, taken to stand where its nearest model does. Fire is what it would be in the open."""

    model: Int8
    matters: Bool  # it stands where it scores, or has the commander to be killed
    reach: Float32
    fire: Float32  # wounds lost to a turn of the whole unit's shots
    blows: Float32  # harm from its assault
    is_aimed_at: Bool  # whether `shot` has been worked out, which waits until a spot has it in range
    shot: Float32  # harm of one shot at it, in its cover
    blow: Float32


class Outlook(Record):
    """What one model weighs up when it compares spots."""

    model: Int8
    foe_count: Int8
    nearest: Int8  # enemy model
    follows: Bool  # whether a mate has decided before it
    nearness: Float32  # to its best goal, where it stands
    leads: Array[Float32] = sized(MAX_OBJECTIVES)  # without this model; an enemy a walk away counts a third
    stakes: Array[Float32] = sized(MAX_OBJECTIVES)
    foes: Array[Foe] = sized(MAX_UNITS)


@kernel
def look_around(outlook: Outlook, state: Battle, setup: Setup, model: int) -> None:
    clear(outlook)
    outlook.model, least, helpers = model, FAR, 0
    for unit in numbers(setup.armies[1 - setup.profiles[model].side].units):
        foe = outlook.foes[outlook.foe_count]
        inches = _size_up(foe, state, setup, model, unit)
        outlook.foe_count += inches < FAR
        if inches < least:
            outlook.nearest, least = foe.model, inches
    for mate in squad_of(setup, model):
        is_mate = (mate != model) & alive(state, mate)
        outlook.follows |= is_mate & state.models[mate].done
        helpers += is_mate & (not state.models[mate].done)
    for objective in range(setup.mission.objective_count):
        outlook.leads[objective] = _expected_lead(state, setup, model, objective)
        outlook.stakes[objective] = stake_at(outlook.leads[objective], helpers)
    outlook.nearness = _best_goal(outlook, state, setup, base_of(state.bodies, model))[0]


@kernel
def _size_up(foe: Foe, state: Battle, setup: Setup, model: int, unit: int) -> float:
    """Returns the distance to the unit, or FAR if it is no more."""
    nearest, least, count, has_hunted = 0, FAR, 0, False
    for enemy in members_of(setup, unit):  # with no branch to guess
        inches = gap_between(state.bodies, model, enemy) + 2 * FAR * (not alive(state, enemy))
        count, has_hunted = (
            count + alive(state, enemy),
            has_hunted | (alive(state, enemy) & is_hunted(setup, enemy)),
        )
        nearest, least = (enemy, inches) if inches < least else (nearest, least)
    if count:
        foe.model = enemy = nearest
        profile = setup.profiles[enemy]
        ap, worth = action_points(profile), wound_worth(setup, enemy)
        foe.matters = has_hunted or way_to_score(state, setup, enemy, base_of(state.bodies, enemy)) == 0
        if is_armed(state, setup, enemy, Act.SHOOT):
            foe.reach, shots = profile.weapon.range, count * ap / profile.weapon.ap
            foe.fire = shots * expected_kills(state, setup, Act.SHOOT, enemy, model, Cover.NONE, False)
        if is_armed(state, setup, enemy, Act.ASSAULT):
            kills = expected_kills(state, setup, Act.ASSAULT, enemy, model, Cover.NONE, False)
            foe.blows = bounded(ap * kills * wound_worth(setup, model))
        if is_armed(state, setup, model, Act.ASSAULT):
            foe.blow = bounded(
                worth * expected_kills(state, setup, Act.ASSAULT, model, enemy, Cover.NONE, False)
            )
    return least


@kernel
def _shot_at(foe: Foe, state: Battle, setup: Setup, model: int) -> float:
    if not foe.is_aimed_at and is_armed(state, setup, model, Act.SHOOT):
        cover = cover_against(state, setup, model, foe.model)
        kills = expected_kills(state, setup, Act.SHOOT, model, foe.model, cover, False)
        foe.is_aimed_at, foe.shot = True, bounded(wound_worth(setup, foe.model) * kills)
    return foe.shot


@kernel
def _expected_lead(state: Battle, setup: Setup, model: int, objective: int) -> float:
    if deploying(state):
        return _lead_facing(state, setup, objective)
    side, there = setup.profiles[model].side, on_objective(state, setup, objective, 0.0)
    coming = on_objective(state, setup, objective, 1.0) & ~there & as_set(setup.armies[1 - side].models)
    return lead_among(setup, there & ~(1 << model), side) - count_bits(coming) / 3


@kernel
def _lead_facing(state: Battle, setup: Setup, objective: int) -> float:
    """Among the deployed models to which it is the nearest objective."""
    lead = 0.0
    for model in range(setup.model_count):
        here = base_of(state.bodies, model)
        faces = gap_to_objective(setup, objective, here) <= way_to_score(state, setup, model, here)
        if faces and not is_undeployed(state, setup, model):
            lead += 1 if setup.profiles[model].side == state.to_move else -1 / 3
    return lead


@kernel
def best_objective(outlook: Outlook, state: Battle, setup: Setup) -> int:
    return _best_goal(outlook, state, setup, base_of(state.bodies, outlook.model))[1]


@kernel
def pull_of(outlook: Outlook, setup: Setup, objective: int, spot: Base) -> float:
    """An objective's stake, faded by distance."""
    return outlook.stakes[objective] - max(gap_to_objective(setup, objective, spot), 0.0) / HORIZON


@kernel
def _best_goal(outlook: Outlook, state: Battle, setup: Setup, spot: Base) -> tuple[float, int]:
    """A spot's nearness to the goal that pulls it most, and which objective that is, if any."""
    if setup.mission.goal != Goal.HOLD:
        return 1 - way_to_score(state, setup, outlook.model, spot) / HORIZON, NOBODY
    most, best = -MOST, 0
    for objective in range(setup.mission.objective_count):
        pull = pull_of(outlook, setup, objective, spot)
        most, best = (pull, objective) if pull > most else (most, best)
    return most, best


@kernel
def judge_spot(row: Features, outlook: Outlook, state: Battle, setup: Setup, spot: Base, stays: bool) -> None:
    model = outlook.model
    _judge_mission(row, outlook, state, setup, spot)
    row.cohesion = _cohesion(outlook, state, setup, spot)
    row.enemy_distance, row.cover, watched_from = MOST, 1.0, FAR
    for index in range(outlook.foe_count):
        watched_from = _face(row, outlook.foes[index], state, setup, model, spot, stays, watched_from)
    if row.enemy_distance < 0.5 and not has_cold_blood(state, setup, model):
        is_steadied = setup.profiles[model].all_for_one and row.cohesion == 1
        if not is_steadied and threat_at(state, setup, model, spot)[0] != Fright.NONE:
            row.fear = 1 - pass_chance(state, model, setup.profiles[model].morale)


@kernel
def judge_move(row: Features, outlook: Outlook, state: Battle, setup: Setup, spot: Base) -> None:
    stopped = 0.0 if deploying(state) else risk_ahead(state, setup, outlook.model, spot[0], spot[1])
    row.moves, row.risk = 1.0, 1 - (1 - row.risk) * (1 - stopped)
    judge_spot(row, outlook, state, setup, spot, False)


@kernel
def _judge_mission(row: Features, outlook: Outlook, state: Battle, setup: Setup, spot: Base) -> None:
    nearness, best = _best_goal(outlook, state, setup, spot)
    way = way_to_score(state, setup, outlook.model, spot)
    row.progress = bounded((nearness - outlook.nearness) * HORIZON / 12)
    row.way = min(way / HORIZON, 1.0)
    row.scores = row.stake = way == 0
    for objective in range(setup.mission.objective_count if way == 0 else 0):
        if gap_to_objective(setup, objective, spot) <= 0:
            row.stake, best = outlook.stakes[objective], objective
    if best != NOBODY:
        row.margin = outlook.leads[best] / 4


@kernel
def _face(
    row: Features,
    foe: Foe,
    state: Battle,
    setup: Setup,
    model: int,
    spot: Base,
    holds: bool,
    watched_from: float,
) -> float:
    """Weigh one more foe. Returns the distance to the nearest so far that sees the spot."""
    there, profile = base_of(state.bodies, foe.model), setup.profiles[model]
    inches, their_move = gap(spot, there), setup.profiles[foe.model].move
    row.enemy_distance = min(row.enemy_distance, inches / 24)
    row.menace = max(row.menace, foe.blows * (inches <= 2 * their_move))
    is_in_reach = inches <= foe.reach + their_move
    if not (is_in_reach or inches <= max(profile.weapon.range, profile.move)):
        return watched_from
    if not sees(setup.ground, there, spot, MODEL_HEIGHT):
        return watched_from
    shot = 0.0
    if inches <= profile.weapon.range:
        shot = _shot_at(foe, state, setup, model) * estimate_chance(setup, model, Act.SHOOT, inches)
    blow = foe.blow * (inches <= profile.move)
    row.firepower, row.melee = max(row.firepower, shot), max(row.melee, blow)
    row.key_harm = max(row.key_harm, max(shot, blow) * foe.matters)
    if not is_in_reach:
        return watched_from
    cover = cover_at(setup, there, spot, holds)
    share = 1.0 if inches <= foe.reach else 0.5  # it would have to walk first
    share *= estimate_chance(setup, foe.model, Act.SHOOT, inches) * (1 - chance_of(cover_save(cover)))
    row.exposure = bounded(row.exposure + share * foe.fire)
    if inches < watched_from:
        row.cover = cover / Cover.TOTAL
    return min(inches, watched_from)


@kernel
def _cohesion(outlook: Outlook, state: Battle, setup: Setup, spot: Base) -> float:
    """The first of a squad to decide is in cohesion anywhere, since the rest can follow."""
    if setup.v1 and state.phase == Phase.REGROUP:
        return _cohesion_after_dispersing(state, setup, outlook.model, spot)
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
def _cohesion_after_dispersing(state: Battle, setup: Setup, model: int, spot: Base) -> float:
    """1 if it stays with every mate that it is with, since one of them may hang on it; 0.5 if with some."""
    mates = links = broken = 0
    for mate in squad_of(setup, model):
        if mate != model and alive(state, mate):
            is_linked = gap(spot, base_of(state.bodies, mate)) <= COHESION + TOUCH
            mates, links = mates + 1, links + (is_linked and not state.models[mate].cut_off)
            broken += not is_linked and gap_between(state.bodies, model, mate) <= COHESION + TOUCH
    return 0.0 if mates and not links else 0.5 if broken else 1.0
