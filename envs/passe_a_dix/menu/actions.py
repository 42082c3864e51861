"""The menu that bots choose from, at each kind of decision."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.menu import Command, Menu, offer
from wargym.envs.ground.bodies import base_of
from wargym.envs.ground.destinations import away_from, cover_spot
from wargym.envs.ground.geometry import Base, along, base, gap
from wargym.envs.ground.lanes import members
from wargym.envs.passe_a_dix.codes import Order, Phase, Refusal
from wargym.envs.passe_a_dix.menu.declarations import describe_melee, offer_actions
from wargym.envs.passe_a_dix.menu.destinations import nearest_pebble
from wargym.envs.passe_a_dix.menu.drops import offer_drops
from wargym.envs.passe_a_dix.menu.features import (
    AP,
    DAMAGE,
    POINTS,
    Features,
    Threats,
    describe_model,
    describe_spot,
    describe_spot_among,
    describe_target,
    list_threats,
    locate,
    mark_target,
    within_charge,
    would_win,
)
from wargym.envs.passe_a_dix.menu.forecasts import (
    Duel,
    expected_exchange,
    expected_in_leaving,
    expected_shot,
    opposed_chance,
    weigh_duel,
)
from wargym.envs.passe_a_dix.menu.places import behind_terrain
from wargym.envs.passe_a_dix.menu.prospects import (
    Stakes,
    best_points_now,
    interception_stake,
    weigh_stakes,
)
from wargym.envs.passe_a_dix.menu.set_up import offer_sides, offer_terrain, offer_tokens
from wargym.envs.passe_a_dix.rules.activation import REACTIVATION, activation_refusal, current_order
from wargym.envs.passe_a_dix.rules.alchemy import upgrade_refusal
from wargym.envs.passe_a_dix.rules.deployment import spot_refusal, waiting
from wargym.envs.passe_a_dix.rules.field import COMPASS, PEBBLE_RADIUS, PEBBLES, ZONE, as_seen_by
from wargym.envs.passe_a_dix.rules.melee import WEIGHT, choosing, is_attack, is_paid, may_play
from wargym.envs.passe_a_dix.rules.models import (
    among,
    band_of,
    first_of,
    is_bearer,
    present,
    reflex_roll,
    seat_of,
)
from wargym.envs.passe_a_dix.rules.pebbles import pebble_base
from wargym.envs.passe_a_dix.rules.profile import CARDS, FORMULAS, MAX_BAND, Card
from wargym.envs.passe_a_dix.rules.reactions import reaction_refusal
from wargym.envs.passe_a_dix.rules.shooting import in_range, is_armed
from wargym.envs.passe_a_dix.rules.throws import landing_refusal, may_catch, nearest_catcher, throw_worth
from wargym.envs.passe_a_dix.state import MODELS, Setup, State

LANES, LANE_WIDTH = 11, 2.0
SHUFFLE = 0.25  # the step by which a model looks for room in its lane
SHOOT_BACK, ENGAGE, STAY_IN_COVER, TO_COVER, OUT_OF_SIGHT, OUT_OF_RANGE = range(1, 7)


@kernel
def list_actions(state: State, setup: Setup, menu: Menu[Features]) -> None:
    phase = state.phase
    if phase == Phase.DECLARE:
        offer_actions(state, setup, menu)
    elif phase == Phase.DEPLOY:
        offer_lanes(state, setup, menu)
    elif phase in (Phase.ATTACK, Phase.DEFEND):
        offer_cards(state, setup, menu)
    elif phase == Phase.DROP:
        offer_drops(state, setup, menu)
    elif phase == Phase.LAY_TERRAIN:
        offer_terrain(state, setup, menu)
    elif phase == Phase.LAY_TOKEN:
        offer_tokens(state, menu)
    else:
        if phase != Phase.ACTIVATE or not state.must_activate:
            offer(menu, 0, Order.PASS, NOBODY, NOBODY)
            menu.features[0].idle = 1.0
        if phase == Phase.ACTIVATE:
            offer_activations(state, setup, menu)
        elif phase == Phase.REACT:
            offer_reactions(state, setup, menu)
        elif phase == Phase.PLACE:
            offer_landings(state, setup, menu)
        elif phase == Phase.CATCH:
            offer_catch(state, setup, menu)
        elif phase == Phase.UPGRADE:
            offer_upgrades(state, setup, menu)
        elif phase == Phase.CHOOSE_SIDE:
            offer_sides(state, setup, menu)
        else:
            offer(menu, 1, Order.GO_FIRST, NOBODY, NOBODY)
            menu.features[1].activate = 1.0


@kernel
def offer_lanes(state: State, setup: Setup, menu: Menu[Features]) -> None:
    """The next model of the list, as far forward as it can stand in each lane."""
    index = first_of(waiting(state, state.to_move, state.deploying))
    threats, covered = local(Threats), pebbles_in_a_run(state, state.to_move)
    list_threats(threats, state, index)
    for lane in range(LANES):
        found, spot = room_in_lane(state, setup, index, (lane + 1) * LANE_WIDTH)
        if found:
            command, row = offer(menu, lane, Order.DEPLOY, index, NOBODY), menu.features[lane]
            command.points[0, 0], command.points[0, 1] = spot[0], spot[1]
            describe_spot_among(row, state, threats, index, spot)
            row.activate, row.ap_left = 1.0, state.models[index].profile.ap / AP
            row.shoot, row.takes_pebble = (
                is_armed(state.models[index]),
                is_first_in_line(state, index, spot, covered),
            )


@kernel
def room_in_lane(state: State, setup: Setup, index: int, middle: float) -> tuple[bool, Base]:
    seat, radius = seat_of(index), state.bodies.radius[index]
    for back in range(int((ZONE - 2 * radius) / SHUFFLE)):
        for aside in (0.0, -LANE_WIDTH / 2, LANE_WIDTH / 2):
            x, y = as_seen_by(seat, middle + aside), as_seen_by(seat, ZONE - radius - 0.01 - back * SHUFFLE)
            if spot_refusal(state, setup, index, x, y) == Refusal.NONE:
                return True, base(x, y, radius)
    return False, base(0.0, 0.0, radius)


@kernel
def pebbles_in_a_run(state: State, seat: int) -> int:
    """The set of those that a run of one of the seat's models would reach."""
    pebbles = 0
    for index in members(present(state, seat)):
        for number in range(PEBBLES):
            inches = gap(base_of(state.bodies, index), pebble_base(state.pebbles[number]))
            pebbles |= int(inches < state.models[index].profile.run) << number
    return pebbles


@kernel
def is_first_in_line(state: State, index: int, spot: Base, covered: int) -> bool:
    """Whether a run from there would reach a pebble that is not in the set `covered`."""
    number = nearest_pebble(state, spot, 0)
    in_reach = gap(spot, pebble_base(state.pebbles[number])) < state.models[index].profile.run
    return in_reach and not among(covered, number)


@kernel
def offer_activations(state: State, setup: Setup, menu: Menu[Features]) -> None:
    stakes, hopes, threats = local(Stakes), local(Stakes), local(Threats)
    list_threats(threats, state, state.player * MAX_BAND)
    weigh_stakes(stakes, state, setup, state.player)
    weigh_stakes(hopes, state, setup, 1 - state.player)
    for index in members(present(state, state.player)):
        if activation_refusal(state, index) == Refusal.NONE:
            slot, model = 1 + index % MAX_BAND, state.models[index]
            offer(menu, slot, Order.ACTIVATE, index, NOBODY)
            row, cost = menu.features[slot], REACTIVATION * model.activated
            describe_spot_among(row, state, threats, index, base_of(state.bodies, index))
            row.activate, row.cost, row.ap_left, row.halts = (
                1.0,
                cost / AP,
                (model.ap - cost) / AP,
                model.halted,
            )
            row.melee, row.shoot = model.foes != 0, is_armed(model) and not model.foes
            row.prospect = hopes.points[index] / POINTS
            row.intercepts = interception_stake(state, stakes, index, base_of(state.bodies, index)) / POINTS
            if is_bearer(model):
                row.points = best_points_now(state, setup, index) / POINTS
            elif not model.halted:
                describe_reach(row, state, stakes, index, model.ap - cost)


@kernel
def describe_reach(row: Features, state: State, stakes: Stakes, index: int, ap: int) -> None:
    """The pebble that the model could fetch with so many AP, and the enemies that it could charge."""
    own, profile = base_of(state.bodies, index), state.models[index].profile
    number, inches = (
        nearest_pebble(state, own, 0),
        profile.walk * (ap - 2) + profile.run if ap > 1 else profile.walk,
    )
    row.takes_pebble = number != NOBODY and gap(own, pebble_base(state.pebbles[number])) < inches
    for enemy in members(within_charge(state, index)):
        row.target_bears = max(row.target_bears, is_bearer(state.models[enemy]))
        row.stake = max(row.stake, stakes.points[enemy] / POINTS)


@kernel
def offer_cards(state: State, setup: Setup, menu: Menu[Features]) -> None:
    role = choosing(state)
    index, other = state.exchange.fighters[role], state.exchange.fighters[1 - role]
    model, enemy, duel = state.models[index], state.models[other], local(Duel)
    weigh_duel(duel, state)
    for card in range(CARDS):
        if may_play(state, role, card):
            offer(menu, card, Order.PLAY_CARD, index, other).option = card
            row, cost = menu.features[card], card != Card.INACTIVE and not is_paid(state, role)
            row.idle, row.parry, row.melee = card == Card.INACTIVE, card == Card.PARRY, is_attack(card)
            row.weight, row.cost, row.ap_left = WEIGHT[card], cost / AP, (model.ap - cost) / AP
            describe_model(row, model)
            describe_target(row, enemy)
            if is_attack(card):
                row.chance = opposed_chance(setup, reflex_roll(model, -WEIGHT[card]), reflex_roll(enemy, 0))
            damage, harm = expected_exchange(duel, state, setup, role, card)
            row.damage, row.harm = damage / DAMAGE, harm / DAMAGE


@kernel
def offer_reactions(state: State, setup: Setup, menu: Menu[Features]) -> None:
    order = current_order(state)
    index, enemy, model = order.target, order.actor, state.models[order.target]
    own, threat, walk = base_of(state.bodies, index), base_of(state.bodies, enemy), model.profile.walk
    describe_spot(menu.features[0], state, index, own)
    menu.features[0].ap_left = model.ap / AP
    reaches = order.kind == Order.CHARGE or in_range(state, index, enemy)
    if reaches and offer_reaction(state, setup, menu, SHOOT_BACK, Order.SHOOT, own[0], own[1]):
        row = menu.features[SHOOT_BACK]
        row.shoot, row.damage = 1.0, expected_shot(state, setup, index, enemy, 0.0, 0) / DAMAGE
    if order.kind == Order.CHARGE or model.halted:
        return
    if gap(own, threat) <= walk and offer_reaction(state, setup, menu, ENGAGE, Order.ENGAGE, own[0], own[1]):
        describe_melee(menu.features[ENGAGE], state, setup, index, enemy, 0)
    if not offer_reaction(state, setup, menu, STAY_IN_COVER, Order.WALK, own[0], own[1]):
        found, x, y = cover_spot(setup.ground, own, threat, walk, model.height)
        if found:
            offer_reaction(state, setup, menu, TO_COVER, Order.WALK, x, y)
    found, x, y = behind_terrain(state, setup, index, threat)
    if found:
        offer_reaction(state, setup, menu, OUT_OF_SIGHT, Order.WALK, x, y)
    if gap(own, threat) + walk > state.models[enemy].profile.weapon_range:
        x, y = away_from(setup.ground, own, threat[0], threat[1], walk)
        offer_reaction(state, setup, menu, OUT_OF_RANGE, Order.WALK, x, y)


@kernel
def offer_reaction(
    state: State, setup: Setup, menu: Menu[Features], slot: int, kind: int, x: float, y: float
) -> bool:
    """If it is legal, which it returns."""
    order, trial = current_order(state), local(Command)
    trial.kind, trial.actor, trial.target, trial.by_eye = kind, order.target, order.actor, True
    trial.points[0, 0], trial.points[0, 1] = x, y
    if reaction_refusal(state, setup, trial) != Refusal.NONE:
        return False
    index, command, row = trial.actor, offer(menu, slot, kind, trial.actor, trial.target), menu.features[slot]
    command.points[0, 0], command.points[0, 1] = x, y
    describe_spot(row, state, index, base(x, y, state.bodies.radius[index]))
    row.cost, row.ap_left = 1 / AP, (state.models[index].ap - 1) / AP
    describe_target(row, state.models[trial.target])
    if kind == Order.WALK:
        row.move, row.harm = 1.0, expected_in_leaving(state, setup, index, 0) / DAMAGE
    return True


@kernel
def offer_landings(state: State, setup: Setup, menu: Menu[Features]) -> None:
    """As far from the target as may be: all round it, toward the thrower, and toward each interceptor."""
    stray, seat = state.stray, state.to_move
    target, thrower = base_of(state.bodies, stray.target), base_of(state.bodies, stray.thrower)
    describe_landing(menu.features[0], state, pebble_base(state.pebbles[stray.pebble]))
    offer_landing(state, setup, menu, 1, thrower[0], thrower[1])
    for point, (east, south) in enumerate(COMPASS):
        turn = 1 - 2 * seat
        offer_landing(state, setup, menu, 2 + point, target[0] + turn * east, target[1] + turn * south)
    for index in band_of(seat):
        own, model = base_of(state.bodies, index), state.models[index]
        if may_catch(model) and gap(own, target) < stray.spread + model.profile.walk + 2 * PEBBLE_RADIUS:
            offer_landing(state, setup, menu, 2 + len(COMPASS) + index % MAX_BAND, own[0], own[1])


@kernel
def offer_landing(state: State, setup: Setup, menu: Menu[Features], slot: int, x: float, y: float) -> None:
    """In the direction of the point, an inch nearer at a time until there is room."""
    target = base_of(state.bodies, state.stray.target)
    for inches in range(state.stray.spread, -1, -1):
        to_x, to_y = along(target[0], target[1], x, y, target[2] + inches + PEBBLE_RADIUS)
        if landing_refusal(state, setup, to_x, to_y) == Refusal.NONE:
            command = offer(menu, slot, Order.PLACE, NOBODY, state.stray.target)
            command.points[0, 0], command.points[0, 1] = to_x, to_y
            menu.features[slot].move = 1.0
            describe_landing(menu.features[slot], state, base(to_x, to_y, PEBBLE_RADIUS))
            return


@kernel
def describe_landing(row: Features, state: State, spot: Base) -> None:
    """Supposing that the nearest model that may catch it does."""
    seat, catcher = state.to_move, nearest_catcher(state, spot, 0)
    locate(row, seat, spot)
    for index in members(present(state, seat)):
        if not is_bearer(state.models[index]):
            row.to_pebble = max(row.to_pebble, 1 / (2 + gap(spot, base_of(state.bodies, index))))
    if catcher != NOBODY:
        row.takes_pebble = 1.0 if seat_of(catcher) == seat else -1.0
        row.points = -catch_gain(state, catcher, spot) / POINTS


@kernel
def catch_gain(state: State, catcher: int, spot: Base) -> int:
    seat, thrower = seat_of(state.stray.thrower), base_of(state.bodies, state.stray.thrower)
    worth = throw_worth(seat, thrower, spot, spot) if seat_of(catcher) == seat else 0
    return max(0, worth - state.pebbles[state.stray.pebble].best[seat])


@kernel
def offer_catch(state: State, setup: Setup, menu: Menu[Features]) -> None:
    index, spot, row = state.stray.catcher, pebble_base(state.pebbles[state.stray.pebble]), menu.features[1]
    offer(menu, 1, Order.CATCH, index, NOBODY)
    describe_spot(row, state, index, spot)
    row.move, row.takes_pebble, row.points = 1.0, 1.0, catch_gain(state, index, spot) / POINTS
    row.cost, row.ap_left = 1 / AP, (state.models[index].ap - 1) / AP
    row.harm = expected_in_leaving(state, setup, index, 0) / DAMAGE
    row.wins = would_win(state, setup, state.to_move, catch_gain(state, index, spot))


@kernel
def offer_upgrades(state: State, setup: Setup, menu: Menu[Features]) -> None:
    order, stakes = current_order(state), local(Stakes)
    weigh_stakes(stakes, state, setup, state.to_move)
    for target in range(NOBODY, MODELS):
        kind, slot = (Order.STRENGTHEN, 1) if target == NOBODY else (Order.EXTEND, 2 + target % MAX_BAND)
        if upgrade_refusal(state, setup, kind, target) == Refusal.NONE:
            offer(menu, slot, kind, order.actor, target)
            row = menu.features[slot]
            row.alchemy, row.weight, row.chance = 1.0, order.option / (FORMULAS - 1), 1.0
            if target != NOBODY:
                mark_target(row, state, stakes, target)
                row.melee = state.models[target].foes != 0
