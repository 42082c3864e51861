"""The menu: the candidate commands of each phase, and their features."""

import math

from wargym.envs.chariot.codes import TEAM, Order, Pace, Part, Phase, Refusal, Status
from wargym.envs.chariot.menu.crowding import crowd_ahead, describe_position
from wargym.envs.chariot.menu.features import EDGE_SCALE, LEAD_SCALE, MOVE_SCALE, WOUND_SCALE, Features
from wargym.envs.chariot.menu.forecast import Forecast, Plans, foresee, plan_routes, set_off, worth
from wargym.envs.chariot.menu.odds import (
    GAINS_A_POINT,
    cannon_distance,
    chance,
    impact_odds,
    melee_odds,
    shot_odds,
)
from wargym.envs.chariot.menu.paces import pace_prospect, pace_reach, prospects_around
from wargym.envs.chariot.menu.styles import STYLE_COUNT
from wargym.envs.chariot.menu.tactics import TACTICS, Tactic, follower, plan_tactic, rival_ahead
from wargym.envs.chariot.rules.builds import CANNON, COSTS, UPGRADES, Upgrade, fill_profile, may_buy
from wargym.envs.chariot.rules.collisions import CHARGE, RECOIL_HITS
from wargym.envs.chariot.rules.combat import STRIKE_REACH, is_target, may_split, shot_refusal
from wargym.envs.chariot.rules.damage import living_mounts, may_repair, team_wounds, wounds_to_wreck
from wargym.envs.chariot.rules.geometry import (
    FAR,
    Traffic,
    clamp,
    find_traffic,
    run_to_base,
    run_to_edge,
    run_to_traffic,
    slide,
    within,
)
from wargym.envs.chariot.rules.placing import in_the_race
from wargym.envs.chariot.rules.sweeps import SWEEP_REACH, answer_attacks
from wargym.envs.chariot.rules.turn import exchange
from wargym.envs.chariot.state import LONGEST_MOVE, PARTS, Chariot, Profile, Race, Route, Setup
from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local, unset
from wargym.envs.core.menu import Menu, offer
from wargym.envs.core.vectors import WIDTH, at, copy_each, elements, greater, lesser, vector_of

ACTIONS = 22  # holding fire, and three attacks on each of seven rivals
_LONGEST_THROW = 6.0


@kernel
def list_actions(state: Race, setup: Setup, menu: Menu[Features]) -> None:
    if state.phase == Phase.ROUTE:
        _list_routes(state, setup, menu)
    elif state.phase == Phase.PACE:
        _list_paces(state, setup, menu)
    elif state.phase == Phase.INITIATIVE:
        _list_signs(state, setup, menu)
    else:
        _add(state, menu, Order.PASS, NOBODY, 0).declines = 1
        if state.phase == Phase.ATTACK:
            _list_attacks(state, menu)
        elif state.phase == Phase.SWEEP:
            _list_sweeps(state, setup, menu)
        elif state.phase == Phase.ANSWER:
            _list_splits(state, menu, Order.ANSWER)
        elif state.phase == Phase.BUILD:
            _list_upgrades(state, setup, menu)
        elif state.phase == Phase.REPAIR:
            _list_repairs(state, menu)
        else:
            _list_rejoining(state, setup, menu)


@kernel
def _add(state: Race, menu: Menu[Features], kind: int, target: int, option: int) -> Features:
    """Offer a command as the next action, and return its features to be filled in."""
    action = menu.count
    offer(menu, action, kind, state.to_move, target).option = option
    return menu.features[action]


@kernel
def _compare_edges(menu: Menu[Features]) -> None:
    """Each `edge` holds its candidate's worth in inches: make it relative to the best."""
    best, end, left = -FAR, 0, int(menu.count)
    while left:
        if menu.legal[end]:
            best, left = max(best, menu.features[end].edge), left - 1
        end += 1
    for action in range(end):
        if menu.legal[action]:
            menu.features[action].edge = max((menu.features[action].edge - best) / EDGE_SCALE, -3.0)


@kernel
def _describe_target(state: Race, target: int, features: Features) -> None:
    rival = state.chariots[target]
    lead = rival.progress - state.chariots[state.to_move].progress
    features.target_lead = clamp(lead / LEAD_SCALE, -3.0, 3.0)
    features.target_waiting = not rival.has_moved
    features.target_frailty = 1 / max(wounds_to_wreck(rival), 1)


@kernel
def _whipped(speed: int, mounts: int) -> float:
    return pace_reach(Pace.WHIP, speed, mounts, FAR)[0]


@kernel
def _ratings(build: int) -> tuple[float, float, float]:
    """A build's whipped move, its mean wounds in one attack of each kind, and the hits that it can bear."""
    profile, toughness = local(Profile), 0.0
    fill_profile(profile, build)
    volley = 1.0 if profile.cannon else profile.attacks * chance(profile.shoot)
    harm = volley * chance(4 - profile.piercing) * min(profile.reach, 30) / 18
    harm += profile.attacks * chance(profile.melee) * chance(4 - profile.guard_crushing)
    harm += (2 + profile.scythes) * chance(4 - profile.chariot_crushing)
    for part in range(PARTS):
        share_of_shots = 3 / 6 if part == Part.CHARIOT else 1 / 6
        toughness += share_of_shots * profile.wounds[part] / chance(profile.defence[part])
    return _whipped(profile.speed, 2 + int(profile.wounds[Part.THIRD_MOUNT] > 0)), harm, toughness


@kernel
def _list_upgrades(state: Race, setup: Setup, menu: Menu[Features]) -> None:
    build = state.chariots[state.to_move].build
    speed, harm, toughness = _ratings(build)
    for upgrade in range(UPGRADES):
        if may_buy(build, upgrade, setup.build_points):
            features, after = _add(state, menu, Order.BUY, NOBODY, upgrade), _ratings(build | 1 << upgrade)
            features.is_build, features.is_initiative = 1, upgrade == Upgrade.INITIATIVE
            features.choice = COSTS[upgrade] / 3
            features.progress = (after[0] - speed) / MOVE_SCALE
            features.edge = GAINS_A_POINT[upgrade] / 2
            features.dealt = (after[1] - harm) / WOUND_SCALE
            features.taken = (toughness - after[2]) / WOUND_SCALE
    _compare_edges(menu)


@kernel
def _room_ahead(state: Race, inches: float) -> float:
    """How much of a straight run of the chariot to move is free of others."""
    traffic, chariot = unset(Traffic), state.chariots[state.to_move]
    find_traffic(state, state.to_move, inches, traffic)
    return run_to_traffic(traffic, chariot.pose, inches, 0)[0]


@kernel
def _list_signs(state: Race, setup: Setup, menu: Menu[Features]) -> None:
    seat, rivals, is_followed = state.to_move, 0, False
    chariot, plus = state.chariots[seat], _add(state, menu, Order.INITIATIVE, NOBODY, 1)
    for other in range(state.players):
        rival = state.chariots[other]
        if other != seat and in_the_race(rival):
            rivals += 1
            is_followed |= rival.status == Status.RACING and run_to_base(rival.pose, chariot.pose, 0)[0] < 8
    plus.is_initiative = plus.choice = 1
    if rivals == 0:
        return
    minus = _add(state, menu, Order.INITIATIVE, NOBODY, -1)
    minus.is_initiative, minus.choice, minus.sheltered = 1, -1, chariot.status == Status.WRECKED
    speed, to_go = chariot.profile.speed, state.goal - chariot.progress
    if to_go <= LONGEST_MOVE:
        plus.finishes = pace_reach(Pace.WHIP, speed, living_mounts(chariot), to_go)[1]
    if state.turn == 1:  # nobody has a place on the grid yet
        return
    plus.crowd = crowd_ahead(state)
    describe_position(state, chariot.pose, chariot.progress, minus)
    if not chariot.must_restart:
        plus.blocked = 1 - _room_ahead(state, LONGEST_MOVE) / LONGEST_MOVE
        if is_followed:
            minus.taken = 1 / WOUND_SCALE
            minus.accident = (
                1 - run_to_edge(setup.track, chariot.pose, _LONGEST_THROW, 1.0)[0] / _LONGEST_THROW
            )


@kernel
def _list_repairs(state: Race, menu: Menu[Features]) -> None:
    chariot = state.chariots[state.to_move]
    crew, mounts = chariot.wounds[Part.DRIVER] + chariot.wounds[Part.GUARD], living_mounts(chariot)
    for part in range(PARTS):
        if may_repair(chariot, part):
            features, left = _add(state, menu, Order.REPAIR, NOBODY, part), chariot.wounds[part]
            pooled = left if part == Part.CHARIOT else crew if part < TEAM else team_wounds(chariot)
            features.is_repair, features.wrecks = 1, -int(pooled == 0)
            features.taken = -1 / ((1 + pooled) * WOUND_SCALE)
            features.edge = MOVE_SCALE * (pooled == 0)
            if part >= TEAM and left == 0 and mounts > 0:
                features.progress = (_whipped(0, mounts + 1) - _whipped(0, mounts)) / MOVE_SCALE
    _compare_edges(menu)


@kernel
def _list_rejoining(state: Race, setup: Setup, menu: Menu[Features]) -> None:
    features, speed = _add(state, menu, Order.REJOIN, NOBODY, 0), state.chariots[state.to_move].profile.speed
    features.is_repair, features.progress, features.edge = 1, speed / MOVE_SCALE, speed
    features.crowd, menu.features[0].sheltered = crowd_ahead(state), 1
    chariot = state.chariots[state.to_move]
    if setup.v1:  # staying brings a repair, and rejoining the rivals' attentions
        menu.features[0].taken = -1 / ((1 + wounds_to_wreck(chariot)) * WOUND_SCALE)
        describe_position(state, chariot.pose, chariot.progress, features)
    _compare_edges(menu)


@kernel
def _list_paces(state: Race, setup: Setup, menu: Menu[Features]) -> None:
    chariot = state.chariots[state.to_move]
    speed, mounts, to_go = chariot.profile.speed, living_mounts(chariot), state.goal - chariot.progress
    room, crowd = _room_ahead(state, LONGEST_MOVE), crowd_ahead(state)
    around, weights = prospects_around(setup, chariot.pose)
    for pace in range(Pace.WHIP + 1):
        features = _add(state, menu, Order.PACE, NOBODY, pace)
        value, features.accident = pace_prospect(around, weights, pace, speed, mounts)
        distance, features.finishes = pace_reach(pace, speed, mounts, to_go)
        features.is_pace, features.choice = 1, int(pace == Pace.WHIP) - int(pace == Pace.REINS)
        features.progress, features.outlook = distance / MOVE_SCALE, (value - distance) / MOVE_SCALE
        features.blocked, features.crowd = max(1 - room / distance, 0.0), crowd * (pace == Pace.WHIP)
        features.edge = value if to_go > LONGEST_MOVE else distance  # nothing counts beyond the line
    _compare_edges(menu)


@kernel
def _describe_forecast(state: Race, forecast: Forecast, features: Features) -> None:
    chariot = state.chariots[state.to_move]
    features.progress = (forecast.progress - chariot.progress) / MOVE_SCALE
    if forecast.progress >= state.goal:
        features.finishes = 1
        features.edge = MOVE_SCALE + forecast.progress - chariot.progress
        return
    features.outlook, features.accident = forecast.outlook / MOVE_SCALE, forecast.risk
    features.edge, features.blocked = worth(forecast, chariot.progress), forecast.met != NOBODY


@kernel
def _list_routes(state: Race, setup: Setup, menu: Menu[Features]) -> None:
    move, chariot = state.move, state.chariots[state.to_move]
    traffic, plans = unset(Traffic), unset(Plans)
    find_traffic(state, move.seat, move.distance, traffic)
    plan_routes(setup, traffic, chariot.pose, move.distance, move.free_pivot, plans)
    for style in range(plans.count):
        _add_route(state, menu, style, NOBODY, plans.routes[style], plans.forecasts[style])
    for last in range(-1 if menu.brief else plans.count - 1, -1, -WIDTH):
        styles = greater(last - elements(), 0)
        forecasts = at(plans.forecasts, styles)
        describe_position(state, forecasts.end, forecasts.progress, at(menu.features, styles))
    if setup.v1:
        _list_tactics(state, setup, menu, traffic)
    _compare_edges(menu)


@kernel
def _list_tactics(state: Race, setup: Setup, menu: Menu[Features], traffic: Traffic) -> None:
    """Each has its own action: the five against the nearest rival, then all but blocking against the next."""
    route, forecast, nearest = local(Route), local(Forecast), rival_ahead(state, NOBODY)
    rivals = nearest, rival_ahead(state, nearest)
    for action in range(STYLE_COUNT, ACTIONS):
        rank, tactic = divmod(action - STYLE_COUNT, TACTICS)
        target = follower(state) if tactic == Tactic.BLOCK else rivals[rank]
        if target != NOBODY and plan_tactic(state, setup, traffic, tactic, target, route, forecast):
            if tactic == Tactic.SWEEP:
                forecast.passed = 1 << target
            _add_route(state, menu, action, target, route, forecast)
            if not menu.brief:
                describe_position(state, forecast.end, forecast.progress, menu.features[action])


@kernel
def _add_route(
    state: Race, menu: Menu[Features], action: int, target: int, route: Route, forecast: Forecast
) -> None:
    command, features = offer(menu, action, Order.ROUTE, state.to_move, target), menu.features[action]
    command.option, command.amount = route.legs - 2, math.degrees(route.pivot[0])
    for leg in range(1, route.legs - 1):
        command.points[leg - 1, 0] = route.straight[leg]
        command.points[leg - 1, 1] = math.degrees(route.pivot[leg])
    _describe_forecast(state, forecast, features)
    features.is_route, features.choice = 1, forecast.lane
    _describe_contact(state, forecast, features)


@kernel
def _describe_contact(state: Race, forecast: Forecast, features: Features) -> None:
    """A route's ram if it has one, and otherwise its chance to sweep the frailest chariot that it passes."""
    profile, target = state.chariots[state.to_move].profile, forecast.met
    features.may_sweep = forecast.passed != 0
    if target == NOBODY:
        for other in range(state.players if forecast.passed else 0):
            left = state.chariots[other].wounds[Part.CHARIOT]
            if (forecast.passed >> other) & 1 and (
                target == NOBODY or left < state.chariots[target].wounds[Part.CHARIOT]
            ):
                target = other
    if target != NOBODY:
        extra_hits = int(state.move.distance >= CHARGE) if features.blocked else int(profile.scythes)
        wounds, features.wrecks, fails = impact_odds(profile, state.chariots[target], extra_hits)
        features.dealt = wounds / WOUND_SCALE
        features.taken = features.blocked * fails * RECOIL_HITS * chance(profile.defence[TEAM]) / WOUND_SCALE
        _describe_target(state, target, features)


@kernel
def _list_splits(state: Race, menu: Menu[Features], kind: int) -> None:
    target, attacks = exchange(state)
    chariot, rival = state.chariots[state.to_move], state.chariots[target]
    for at_driver in range(attacks + 1):
        if may_split(rival, attacks, at_driver):
            features = _add(state, menu, kind, target, at_driver)
            wounds, features.wrecks, silenced = melee_odds(chariot, rival, attacks, at_driver)
            features.is_sweep, features.choice = 1, at_driver / max(attacks, 1)
            features.dealt = wounds / WOUND_SCALE
            if kind == Order.SWEEP:
                features.taken = (1 - silenced) * _answer_wounds(rival, chariot) / WOUND_SCALE
            _describe_target(state, target, features)


@kernel
def _answer_wounds(swept: Chariot, sweeper: Chariot) -> float:
    return melee_odds(swept, sweeper, answer_attacks(swept), 0)[0]


@kernel
def _list_sweeps(state: Race, setup: Setup, menu: Menu[Features]) -> None:
    move, chariot = state.move, state.chariots[state.to_move]
    traffic, both, ways = unset(Traffic), vector_of(Forecast), unset(Plans).forecasts
    find_traffic(state, move.seat, move.distance + SWEEP_REACH, traffic)
    wounds, wreck, _ = impact_odds(chariot.profile, state.chariots[move.alongside], chariot.profile.scythes)
    _list_splits(state, menu, Order.SWEEP)
    sweeps = lesser(elements(), 1)  # every split of the attacks goes on by the same slid route
    set_off(both, chariot.pose)
    slide(both.end, sweeps * move.slide)
    foresee(setup, traffic, move.route, move.leg, both)
    copy_each(at(ways, sweeps), both)
    for action in range(menu.count):
        features, forecast = menu.features[action], ways[min(action, 1)]
        _describe_forecast(state, forecast, features)
        if not menu.brief:
            describe_position(state, forecast.end, forecast.progress, features)
        if action > 0:
            features.dealt += wounds / WOUND_SCALE
            features.wrecks += (1 - features.wrecks) * wreck
            features.taken *= 1 - wreck
    _compare_edges(menu)


@kernel
def _list_attacks(state: Race, menu: Menu[Features]) -> None:
    seat, chariot = state.to_move, state.chariots[state.to_move]
    for target in range(state.players):
        if not is_target(state, seat, target):
            continue
        rival = state.chariots[target]
        if shot_refusal(state, seat, target, CANNON) == Refusal.NONE:
            features = _add(state, menu, Order.SHOOT, target, 0)
            if chariot.profile.cannon:
                menu.commands[menu.count - 1].amount = cannon_distance(chariot.pose, rival.pose)
            wounds, features.wrecks = shot_odds(chariot, rival)
            features.is_shot, features.dealt = 1, wounds / WOUND_SCALE
            _describe_target(state, target, features)
        for at_driver in range(2 if within(chariot.pose, rival.pose, STRIKE_REACH) else 0):
            if may_split(rival, 1, at_driver):
                features = _add(state, menu, Order.STRIKE, target, at_driver)
                wounds, features.wrecks, _ = melee_odds(chariot, rival, 1, at_driver)
                features.is_strike, features.choice, features.dealt = 1, at_driver, wounds / WOUND_SCALE
                _describe_target(state, target, features)
