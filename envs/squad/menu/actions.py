"""The menu: what the model in hand can do in this phase, or how its side can react."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import copy_into, local
from wargym.envs.core.menu import Menu, offer
from wargym.envs.core.records import Array, Float64, Int8, Int64, Record, sized
from wargym.envs.ground.bodies import base_of, gap_between
from wargym.envs.ground.geometry import FAR, TOUCH, along, base, gap
from wargym.envs.ground.lanes import lowest_bit, members
from wargym.envs.ground.sight import sees
from wargym.envs.squad.codes import Act, Aim, Cover, Phase, Pick, Refusal
from wargym.envs.squad.menu.destinations import offer_moves, offer_second_moves, offer_spot, refuge
from wargym.envs.squad.menu.features import MOST, Features, bounded
from wargym.envs.squad.menu.forecasts import best_assault, declared_harm, judge_aim, judge_target, risk_ahead
from wargym.envs.squad.menu.formations import offer_deployments, offer_regrouping, offer_useful_shifts
from wargym.envs.squad.menu.offers import SHORTLIST, Shortlist, add, consider, room_on
from wargym.envs.squad.menu.outlook import Outlook, look_around
from wargym.envs.squad.menu.picks import offer_deferring, offer_picks
from wargym.envs.squad.rules.attacks import Attack, cover_against, cover_at, in_reach, plan_attack, range_of
from wargym.envs.squad.rules.missions import is_hunted, on_objective, way_to_score
from wargym.envs.squad.rules.morale import COHESION, nearest_in_squad
from wargym.envs.squad.rules.movement import allowance_of
from wargym.envs.squad.rules.reactions import is_attacked, is_ready, reaction_price, reaction_refusal
from wargym.envs.squad.rules.refusals import ability_refusal, attack_refusal
from wargym.envs.squad.state import (
    MAX_MODELS,
    MODEL_HEIGHT,
    Battle,
    Setup,
    alive,
    as_set,
    deploying,
    enemies_of,
    reacting,
)

# Targets are ranked in inches: each of these counts as so much more distance.
_PER_COVER, _PER_ARMOUR, _WOUNDED, _ON_OBJECTIVE = 6.0, 3.0, 4.0, -8.0
_MUCH_BETTER = 3.0  # what it takes for one target to displace an identical one
_SHOOTERS = 3  # whose reactions are offered at once


class Targets(Record):
    """The enemies that one kind of attack may reach. Sight and cover are looked at once, when needed."""

    models: Int64  # a set, less those that have been refused
    allowed: Int64  # the set of those that have not, whose cover is then known
    offered: Int64
    difficulty: Array[Float64] = sized(MAX_MODELS)
    cover: Array[Int8] = sized(MAX_MODELS)


@kernel
def list_actions(state: Battle, setup: Setup, menu: Menu[Features]) -> None:
    if state.pick == Pick.ASKED:
        offer_picks(state, setup, menu)
    if menu.count == 0:
        _offer_actions(state, setup, menu, state.actor)
        if setup.v1 and state.pick == Pick.OPEN:
            offer_deferring(state, setup, menu)


@kernel
def _offer_actions(state: Battle, setup: Setup, menu: Menu[Features], model: int) -> None:
    if reacting(state):
        _offer_pass(menu, Act.DECLINE if state.reacted else Act.PASS, NOBODY)
        _offer_reactions(state, setup, menu)
    elif model == NOBODY or not alive(state, model):
        _offer_pass(menu, Act.END_PHASE, NOBODY)
        if setup.v1 and state.phase == Phase.MOVE:
            offer_second_moves(state, setup, menu)
        elif setup.v1 and state.phase == Phase.REGROUP:
            offer_useful_shifts(state, setup, menu)
    else:
        _offer_pass(menu, Act.STAY if deploying(state) else Act.PASS, model)
        menu.features[0].ap_left = min(state.models[model].ap / 3, MOST)
        if deploying(state):
            offer_deployments(state, setup, menu, model)
        elif state.phase == Phase.MOVE:
            offer_moves(state, setup, menu, model)
        elif state.phase == Phase.REGROUP:
            offer_regrouping(state, setup, menu, model)
        elif state.phase == Phase.ASSAULT:
            blows = local(Targets)
            _offer_attacks(blows, state, setup, menu, Act.ASSAULT, model, SHORTLIST)
            _offer_other_targets(blows, state, setup, menu, Act.ASSAULT, model)
        else:
            _offer_shooting(state, setup, menu, model)


@kernel
def _offer_shooting(state: Battle, setup: Setup, menu: Menu[Features], model: int) -> None:
    menu.features[0].melee = best_assault(state, setup, model)
    shots, bolts, dreads = local(Targets), local(Targets), local(Targets)
    _offer_attacks(shots, state, setup, menu, Act.SHOOT, model, SHORTLIST)
    _offer_attacks(bolts, state, setup, menu, Act.BOLT, model, 2)
    _offer_attacks(dreads, state, setup, menu, Act.DREAD, model, 3)
    _offer_other_targets(shots, state, setup, menu, Act.SHOOT, model)
    _offer_other_targets(bolts, state, setup, menu, Act.BOLT, model)
    _offer_other_targets(dreads, state, setup, menu, Act.DREAD, model)


@kernel
def _offer_pass(menu: Menu[Features], kind: int, model: int) -> None:
    offer(menu, 0, kind, model, NOBODY)
    menu.features[0].passes = 1.0


@kernel
def _offer_attacks(
    near: Targets, state: Battle, setup: Setup, menu: Menu[Features], kind: int, model: int, most: int
) -> None:
    """On the commander to be killed and the easiest of the rest, but on only one of identical models."""
    if ability_refusal(state, setup, kind, model, 0) != Refusal.NONE:
        return
    _list_targets(near, state, setup, kind, model)
    targets, left = local(Shortlist), near.models
    while left:
        peers = left & as_set(setup.profiles[lowest_bit(left)].peers)
        left &= ~peers
        target, key = _easiest_peer(near, state, setup, kind, model, peers)
        if target != NOBODY:
            consider(targets, target, key + _PER_ARMOUR * setup.profiles[target].armour)
    for index in range(min(targets.count, most, room_on(menu, setup))):
        target = targets.entries[index]
        near.offered |= 1 << int(target)
        _offer_aims(state, setup, menu, kind, model, target, near.cover[target], True)


@kernel
def _offer_other_targets(
    near: Targets, state: Battle, setup: Setup, menu: Menu[Features], kind: int, model: int
) -> None:
    """In v1 the rest fill the menu, the easiest first. To wound is offered where there are rows to spare."""
    if not (setup.v1 and near.offered and room_on(menu, setup) > 0):
        return
    others = local(Shortlist)
    for enemy in members((near.models & ~near.offered, 0)):
        if _is_allowed(near, state, setup, kind, model, enemy):
            consider(others, enemy, near.difficulty[enemy])
    for index in range(min(others.count, room_on(menu, setup))):
        target, has_spare = others.entries[index], room_on(menu, setup) > others.count - index
        _offer_aims(state, setup, menu, kind, model, target, near.cover[target], has_spare)


@kernel
def _is_allowed(near: Targets, state: Battle, setup: Setup, kind: int, model: int, enemy: int) -> bool:
    if (near.allowed >> enemy) & 1:
        return True
    if attack_refusal(state, setup, kind, model, enemy) != Refusal.NONE:
        near.models &= ~(1 << enemy)
        return False
    near.allowed |= 1 << enemy
    near.cover[enemy] = cover_against(state, setup, model, enemy) if kind == Act.SHOOT else 0
    return True


@kernel
def _list_targets(near: Targets, state: Battle, setup: Setup, kind: int, model: int) -> None:
    near.models = in_reach(state, setup, kind, model)[0]
    for enemy in members((near.models, 0)):
        key = gap_between(state.bodies, model, enemy) + _WOUNDED * state.models[enemy].wounded
        near.difficulty[enemy] = key - FAR * is_hunted(setup, enemy)
    for objective in range(setup.mission.objective_count):
        for enemy in members((near.models & on_objective(state, setup, objective, 0.0), 0)):
            near.difficulty[enemy] += _ON_OBJECTIVE


@kernel
def _easiest_peer(
    near: Targets, state: Battle, setup: Setup, kind: int, model: int, peers: int
) -> tuple[int, float]:
    """The best target in a set of identical models, or NOBODY, and its rank."""
    best, least = NOBODY, FAR
    for enemy in members((peers, 0)):
        key = near.difficulty[enemy]
        if key < least - _MUCH_BETTER and _is_allowed(near, state, setup, kind, model, enemy):
            key += _PER_COVER * near.cover[enemy]
            best, least = (enemy, key) if key < least else (best, least)
    return best, least


@kernel
def _offer_aims(
    state: Battle,
    setup: Setup,
    menu: Menu[Features],
    kind: int,
    model: int,
    target: int,
    cover: int,
    both: bool,
) -> None:
    """To kill and, with `both` and where it would do something, to wound."""
    attack, to_kill = local(Attack), add(state, setup, menu, kind, model, target, Aim.KILL)
    plan_attack(attack, state, setup, kind, model, target, cover, False)
    judge_target(to_kill, state, setup, kind, model, target)
    to_kill.cover = cover / Cover.TOTAL
    if kind == Act.ASSAULT:
        _judge_charge(to_kill, state, setup, model, target)
    if both and kind != Act.DREAD and not state.models[target].wounded:
        to_wound = add(state, setup, menu, kind, model, target, Aim.WOUND)
        copy_into(to_wound, to_kill)
        judge_aim(to_wound, attack, state, setup, kind, model, target, Aim.WOUND)
    judge_aim(to_kill, attack, state, setup, kind, model, target, Aim.KILL)


@kernel
def _judge_charge(row: Features, state: Battle, setup: Setup, model: int, target: int) -> None:
    """An assault is also a move."""
    here, there = base_of(state.bodies, model), base_of(state.bodies, target)
    x, y = along(here[0], here[1], there[0], there[1], gap(here, there))
    way = way_to_score(state, setup, model, (x, y, here[2]))
    row.scores, row.progress = way == 0, bounded((way_to_score(state, setup, model, here) - way) / 12)
    if gap(here, there) > TOUCH:
        row.moves, row.risk = 1.0, risk_ahead(state, setup, model, x, y)


@kernel
def _offer_reactions(state: Battle, setup: Setup, menu: Menu[Features]) -> None:
    """Those of the target and the best shooters, or all those of the model that was picked."""
    enemy, shooters, is_picked = state.declared.actor, local(Shortlist), state.pick == Pick.MADE
    for model in enemies_of(setup, enemy):
        if (model == state.actor or not is_picked) and is_ready(state, setup, model):
            if is_picked or is_attacked(state, model):
                _offer_evasion(state, setup, menu, model)
            if reaction_refusal(state, setup, Act.SHOOT, model) == Refusal.NONE:
                key = 10 * reaction_price(state, setup, model) - 8 * setup.profiles[model].weapon.dice
                consider(shooters, model, key + gap_between(state.bodies, model, enemy))
    for index in range(min(shooters.count, _SHOOTERS)):
        model = shooters.entries[index]
        cover = cover_against(state, setup, model, enemy)
        _offer_aims(state, setup, menu, Act.SHOOT, model, enemy, cover, True)


@kernel
def _offer_evasion(state: Battle, setup: Setup, menu: Menu[Features], model: int) -> None:
    """A defence, and a step if that saves something or the model was picked."""
    kind, enemy, harm = state.declared.kind, state.declared.actor, 0.0
    if is_attacked(state, model):
        cover = cover_against(state, setup, enemy, model)
        harm = declared_harm(state, setup, cover, False)
        row = add(state, setup, menu, Act.DEFEND, model, NOBODY, 0)
        row.defends, row.saves = 1.0, harm - declared_harm(state, setup, cover, True)
    if reaction_refusal(state, setup, Act.STEP, model) != Refusal.NONE:
        return
    outlook, threat, saves = local(Outlook), base_of(state.bodies, enemy), harm
    x, y = refuge(state, setup, model, enemy, allowance_of(setup, Act.STEP, model, 0))
    spot = base(x, y, state.bodies.radius[model])
    is_in_range = harm > 0 and gap(threat, spot) <= range_of(setup.profiles[enemy], kind)
    if is_in_range and (kind == Act.ASSAULT or sees(setup.ground, threat, spot, MODEL_HEIGHT)):
        saves -= declared_harm(state, setup, cover_at(setup, threat, spot, False), False)
    if saves > 0 or state.pick == Pick.MADE:
        look_around(outlook, state, setup, model)
        if offer_spot(state, setup, menu, outlook, Act.STEP, 0, x, y):
            row = menu.features[menu.count - 1]
            row.saves, row.cohesion = saves, nearest_in_squad(state, setup, model, spot)[1] <= COHESION
