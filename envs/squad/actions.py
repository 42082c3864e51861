"""The menu: what the model in hand can do in this phase, or how its side can react."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.menu import Menu, offer
from wargym.envs.core.records import Array, Float32, Int8, Record, sized
from wargym.envs.ground.bodies import base_of, gap_between
from wargym.envs.ground.destinations import away_from, cover_spot, hiding_spot
from wargym.envs.ground.distances import stride
from wargym.envs.ground.geometry import FAR, along, base, clamp, gap, length
from wargym.envs.ground.sight import sees
from wargym.envs.squad.codes import Act, Aim, Gait, Goal, Phase, Refusal
from wargym.envs.squad.prospects import (
    MOST,
    Features,
    Outlook,
    declared_harm,
    is_quarry,
    judge_attack,
    judge_spot,
    look_around,
    risk_ahead,
)
from wargym.envs.squad.rules.attacks import cover_against, cover_at, range_of
from wargym.envs.squad.rules.missions import gap_to_objective
from wargym.envs.squad.rules.morale import COHESION, nearest_in_squad
from wargym.envs.squad.rules.movement import allowance_of
from wargym.envs.squad.rules.officers import action_points, can_pay, shortfall_price
from wargym.envs.squad.rules.reactions import (
    is_attacked,
    is_ready,
    reaction_chance,
    reaction_price,
    reaction_refusal,
)
from wargym.envs.squad.rules.refusals import ability_refusal, ap_price, attack_refusal, direction_refusal
from wargym.envs.squad.state import MODEL_HEIGHT, Battle, Setup, alive, enemies_of, reacting, squad_of

ACTIONS = 16

_SHORTLIST = 4  # targets, or models that shoot in reaction
_GOALS = 3  # objectives that a squad may head for
_SAME_SPOT = 0.5  # destinations no farther apart than this are offered once


class Shortlist(Record):
    """The models with the lowest keys so far, lowest first."""

    count: Int8
    models: Array[Int8] = sized(_SHORTLIST + 1)
    keys: Array[Float32] = sized(_SHORTLIST + 1)


@kernel
def _consider(shortlist: Shortlist, model: int, key: float) -> None:
    place = shortlist.count + 0
    while place > 0 and shortlist.keys[place - 1] > key:
        shortlist.models[place], shortlist.keys[place] = (
            shortlist.models[place - 1],
            shortlist.keys[place - 1],
        )
        place -= 1
    shortlist.models[place], shortlist.keys[place] = model, key
    shortlist.count = min(shortlist.count + 1, _SHORTLIST)


@kernel
def list_actions(state: Battle, setup: Setup, menu: Menu[Features]) -> None:
    model = state.actor
    if reacting(state):
        _offer_pass(menu, Act.PASS, NOBODY)
        _offer_reactions(state, setup, menu)
    elif model == NOBODY or not alive(state, model):
        _offer_pass(menu, Act.END_PHASE, NOBODY)
    else:
        _offer_pass(menu, Act.PASS, model)
        menu.features[0].ap_left = min(state.models[model].ap / 3, MOST)
        if state.phase == Phase.MOVE:
            _offer_moves(state, setup, menu, model)
        elif state.phase == Phase.REGROUP:
            _offer_regrouping(state, setup, menu, model)
        elif state.phase == Phase.ASSAULT:
            _offer_attacks(state, setup, menu, Act.ASSAULT, model, _SHORTLIST)
        else:
            _offer_attacks(state, setup, menu, Act.SHOOT, model, _SHORTLIST)
            _offer_attacks(state, setup, menu, Act.BOLT, model, 2)
            _offer_attacks(state, setup, menu, Act.DREAD, model, 3)


@kernel
def _offer_pass(menu: Menu[Features], kind: int, model: int) -> None:
    offer(menu, 0, kind, model, NOBODY)
    menu.features[0].passes = 1.0


@kernel
def _add(
    state: Battle, setup: Setup, menu: Menu[Features], kind: int, model: int, target: int, option: int
) -> int:
    """Offer a command as the next action, with what it costs."""
    action = menu.count + 0
    offer(menu, action, kind, model, target).option = option
    row, ap = menu.features[action], 1 if reacting(state) else ap_price(setup, kind, model, option)
    price = (
        reaction_price(state, setup, model) if reacting(state) else shortfall_price(state, setup, model, ap)
    )
    row.ap_left, row.command_cost = clamp((state.models[model].ap - ap) / 3, 0, MOST), min(price / 3, MOST)
    if reacting(state):
        row.risk = 1 - reaction_chance(state, setup, model)
    return action


@kernel
def _offer_attacks(
    state: Battle, setup: Setup, menu: Menu[Features], kind: int, model: int, most: int
) -> None:
    """On the commander to be killed, and on the nearest and least covered of the rest."""
    if ability_refusal(state, setup, kind, model, 0) != Refusal.NONE:
        return
    targets = local(Shortlist)
    for enemy in enemies_of(setup, model):
        if alive(state, enemy) and attack_refusal(state, setup, kind, model, enemy) == Refusal.NONE:
            cover = cover_against(state, setup, model, enemy) if kind == Act.SHOOT else 0
            key = gap_between(state.bodies, model, enemy) + 6 * cover + 3 * setup.profiles[enemy].armour
            _consider(targets, enemy, -FAR if is_quarry(setup, enemy) else key)
    for index in range(min(targets.count, most)):
        _offer_aims(state, setup, menu, kind, model, targets.models[index])


@kernel
def _offer_aims(
    state: Battle, setup: Setup, menu: Menu[Features], kind: int, model: int, target: int
) -> None:
    for aim in (Aim.KILL, Aim.WOUND):
        if aim == Aim.KILL or not (kind == Act.DREAD or state.models[target].wounded):
            action = _add(state, setup, menu, kind, model, target, aim)
            judge_attack(menu.features[action], state, setup, kind, model, target, aim)


@kernel
def _offer_moves(state: Battle, setup: Setup, menu: Menu[Features], model: int) -> None:
    if ability_refusal(state, setup, Act.MOVE, model, Gait.WALK) != Refusal.NONE:
        return
    outlook, here = local(Outlook), base_of(state.bodies, model)
    look_around(outlook, state, setup, model)
    judge_spot(menu.features[0], outlook, state, setup, here, True)
    if outlook.follows:
        _offer_following(state, setup, menu, outlook)
    _offer_advances(state, setup, menu, outlook)
    threat, inches = base_of(state.bodies, outlook.nearest), setup.profiles[model].move
    found, x, y = cover_spot(setup.ground, here, threat, inches, MODEL_HEIGHT)
    if found:
        _offer_spot(state, setup, menu, outlook, Act.MOVE, Gait.WALK, x, y)
    if not outlook.follows:
        x, y = _refuge(state, setup, model, outlook.nearest, inches)
        _offer_spot(state, setup, menu, outlook, Act.MOVE, Gait.WALK, x, y)


@kernel
def _refuge(state: Battle, setup: Setup, model: int, enemy: int, inches: float) -> tuple[float, float]:
    """A spot out of an enemy's sight or, failing that, away from it."""
    here, threat = base_of(state.bodies, model), base_of(state.bodies, enemy)
    found, x, y = hiding_spot(setup.ground, here, threat, inches, MODEL_HEIGHT)
    return (x, y) if found else away_from(setup.ground, here, threat[0], threat[1], inches)


@kernel
def _offer_following(state: Battle, setup: Setup, menu: Menu[Features], outlook: Outlook) -> None:
    """To keep its place in the formation, or to take either end of the line of those that have moved."""
    model, bodies = outlook.model, state.bodies
    lead = left = right = NOBODY
    for mate in squad_of(setup, model):
        if mate != model and alive(state, mate) and state.models[mate].done:
            lead = mate if lead == NOBODY else lead
            left = mate if left == NOBODY or bodies.x[mate] < bodies.x[left] else left
            right = mate if right == NOBODY or bodies.x[mate] > bodies.x[right] else right
    x, y = bodies.x[model] + state.models[lead].shift_x, bodies.y[model] + state.models[lead].shift_y
    _offer_to_reach(state, setup, menu, outlook, x, y)
    for mate, way in ((left, -1), (right, 1)):
        apart = bodies.radius[model] + bodies.radius[mate] + COHESION / 4
        _offer_to_reach(state, setup, menu, outlook, bodies.x[mate] + way * apart, bodies.y[mate])


@kernel
def _offer_to_reach(
    state: Battle, setup: Setup, menu: Menu[Features], outlook: Outlook, x: float, y: float
) -> None:
    """At the slowest gait that all but gets there, or else the fastest that it can pay for."""
    model = outlook.model
    inches, gait = length(x - state.bodies.x[model], y - state.bodies.y[model]), Gait.WALK
    while (
        gait < Gait.RUN
        and gait * setup.profiles[model].move < inches - 2
        and can_pay(state, setup, model, gait + 1)
    ):
        gait += 1
    _offer_toward(state, setup, menu, outlook, gait, x, y)


@kernel
def _offer_toward(
    state: Battle, setup: Setup, menu: Menu[Features], outlook: Outlook, gait: int, x: float, y: float
) -> bool:
    """Returns whether that gait gets there."""
    allowance = allowance_of(setup, Act.MOVE, outlook.model, gait)
    x, y, whole = stride(setup.ground, base_of(state.bodies, outlook.model), x, y, allowance)
    _offer_spot(state, setup, menu, outlook, Act.MOVE, gait, x, y)
    return whole <= allowance


@kernel
def _offer_advances(state: Battle, setup: Setup, menu: Menu[Features], outlook: Outlook) -> None:
    """A model that follows its squad has fewer ways of its own to choose from."""
    model, here = outlook.model, base_of(state.bodies, outlook.model)
    threat, goals = base_of(state.bodies, outlook.nearest), local(Shortlist)
    for objective in range(setup.mission.objective_count):
        _consider(goals, objective, gap_to_objective(setup, objective, here) - 12 * outlook.worth[objective])
    for rank in range(1 if outlook.follows else min(max(goals.count, 1), _GOALS)):
        x, y = _goal_point(state, setup, outlook, goals.models[rank])
        fastest = Gait.RUN if rank == 0 else min(action_points(setup.profiles[model]), Gait.TROT)
        for gait in range(Gait.WALK, fastest + 1):
            if not can_pay(state, setup, model, gait) or _offer_toward(
                state, setup, menu, outlook, gait, x, y
            ):
                break
        if rank == 0 and not outlook.follows:
            _offer_cover_ahead(state, setup, menu, outlook, x, y)
    if not outlook.follows or gap(here, threat) < 2 * setup.profiles[model].move:
        x, y = along(threat[0], threat[1], here[0], here[1], threat[2] + here[2] + 1)
        _offer_toward(state, setup, menu, outlook, Gait.WALK, x, y)


@kernel
def _goal_point(state: Battle, setup: Setup, outlook: Outlook, objective: int) -> tuple[float, float]:
    mission, side = setup.mission, setup.profiles[outlook.model].side
    if mission.goal == Goal.HOLD:
        return base(mission.objectives[objective, 0], mission.objectives[objective, 1], 0)[:2]
    if mission.goal == Goal.BREAK_THROUGH:
        back = max(mission.zone - 2.5, mission.zone / 2)  # room for those behind it
        return base(state.bodies.x[outlook.model], setup.ground.depth - back if side == 0 else back, 0)[:2]
    quarry = setup.armies[1 - side].commander
    return base_of(state.bodies, quarry if alive(state, quarry) else outlook.nearest)[:2]


@kernel
def _offer_cover_ahead(
    state: Battle, setup: Setup, menu: Menu[Features], outlook: Outlook, x: float, y: float
) -> None:
    """Cover near where one walk, or two, toward a goal would end."""
    here, inches = base_of(state.bodies, outlook.model), setup.profiles[outlook.model].move
    for gait in (Gait.WALK, Gait.TROT):
        ahead_x, ahead_y, _ = stride(setup.ground, here, x, y, (gait - 0.3) * inches)
        threat = base_of(state.bodies, outlook.nearest)
        found, to_x, to_y = cover_spot(
            setup.ground, (ahead_x, ahead_y, here[2]), threat, 0.7 * inches, MODEL_HEIGHT
        )
        if found:
            _offer_to_reach(state, setup, menu, outlook, to_x, to_y)


@kernel
def _is_new(state: Battle, menu: Menu[Features], model: int, x: float, y: float) -> bool:
    for action in range(1, menu.count):
        points = menu.commands[action].points
        if abs(points[0, 0] - x) + abs(points[0, 1] - y) <= _SAME_SPOT:
            return False
    return abs(state.bodies.x[model] - x) + abs(state.bodies.y[model] - y) > _SAME_SPOT


@kernel
def _offer_spot(
    state: Battle,
    setup: Setup,
    menu: Menu[Features],
    outlook: Outlook,
    kind: int,
    gait: int,
    x: float,
    y: float,
) -> bool:
    """Returns whether it was offered."""
    model = outlook.model
    x, y, radius = base(
        clamp(x, 0, setup.ground.width), clamp(y, 0, setup.ground.depth), state.bodies.radius[model]
    )
    if menu.count == ACTIONS or not _is_new(state, menu, model, x, y):
        return False
    points = menu.commands[menu.count].points
    points[0, 0], points[0, 1] = x, y  # the rules will judge the point as it is stored
    if direction_refusal(state, setup, kind, model, points[0, 0], points[0, 1]) != Refusal.NONE:
        points[0, 0] = points[0, 1] = 0.0
        return False
    row = menu.features[_add(state, setup, menu, kind, model, NOBODY, gait)]
    row.moves, row.risk = 1.0, 1 - (1 - row.risk) * (1 - risk_ahead(state, setup, model, x, y))
    judge_spot(row, outlook, state, setup, (x, y, radius), False)
    return True


@kernel
def _offer_regrouping(state: Battle, setup: Setup, menu: Menu[Features], model: int) -> None:
    outlook, here = local(Outlook), base_of(state.bodies, model)
    mate, inches = nearest_in_squad(state, setup, model, here)
    if mate == NOBODY or ability_refusal(state, setup, Act.REGROUP, model, 0) != Refusal.NONE:
        return
    look_around(outlook, state, setup, model)
    judge_spot(menu.features[0], outlook, state, setup, here, state.models[model].moved == 0)
    allowance = allowance_of(setup, Act.REGROUP, model, 0)
    x, y = along(
        here[0], here[1], state.bodies.x[mate], state.bodies.y[mate], min(inches - COHESION / 2, allowance)
    )
    row = menu.features[_add(state, setup, menu, Act.REGROUP, model, NOBODY, 0)]
    judge_spot(row, outlook, state, setup, (x, y, here[2]), False)
    row.moves, row.risk = 1.0, risk_ahead(state, setup, model, x, y)
    menu.features[0].cohesion, row.cohesion = 0.0, 1.0 if inches - allowance <= COHESION else 0.5


@kernel
def _offer_reactions(state: Battle, setup: Setup, menu: Menu[Features]) -> None:
    enemy, shooters = state.declared.actor, local(Shortlist)
    for model in enemies_of(setup, enemy):
        if is_ready(state, setup, model):
            if is_attacked(state, model):
                _offer_evasion(state, setup, menu, model)
            if reaction_refusal(state, setup, Act.SHOOT, model) == Refusal.NONE:
                key = 10 * reaction_price(state, setup, model) - 8 * setup.profiles[model].weapon.dice
                _consider(shooters, model, key + gap_between(state.bodies, model, enemy))
    for index in range(min(shooters.count, _SHORTLIST - 1)):
        _offer_aims(state, setup, menu, Act.SHOOT, shooters.models[index], enemy)


@kernel
def _offer_evasion(state: Battle, setup: Setup, menu: Menu[Features], model: int) -> None:
    """The defence and the step of the model that is attacked."""
    kind, enemy = state.declared.kind, state.declared.actor
    cover = cover_against(state, setup, enemy, model)
    harm = declared_harm(state, setup, cover, False)
    row = menu.features[_add(state, setup, menu, Act.DEFEND, model, NOBODY, 0)]
    row.defends, row.saves = 1.0, harm - declared_harm(state, setup, cover, True)
    if reaction_refusal(state, setup, Act.STEP, model) != Refusal.NONE:
        return
    outlook, threat = local(Outlook), base_of(state.bodies, enemy)
    x, y = _refuge(state, setup, model, enemy, allowance_of(setup, Act.STEP, model, 0))
    spot = base(x, y, state.bodies.radius[model])
    escapes = gap(threat, spot) > range_of(setup.profiles[enemy], kind)
    escapes = escapes or (kind != Act.ASSAULT and not sees(setup.ground, threat, spot, MODEL_HEIGHT))
    saves = (
        harm if escapes else harm - declared_harm(state, setup, cover_at(setup, threat, spot, False), False)
    )
    if saves > 0:
        look_around(outlook, state, setup, model)
        if _offer_spot(state, setup, menu, outlook, Act.STEP, 0, x, y):
            row = menu.features[menu.count - 1]
            row.saves, row.cohesion = saves, nearest_in_squad(state, setup, model, spot)[1] <= COHESION
