"""What throws would be worth, and where to stand for them."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.records import Array, Bool, Float32, Float64, Int8, Int64, Record, sized
from wargym.envs.ground.bodies import base_of
from wargym.envs.ground.geometry import Base, along, base, clamp, gap, length
from wargym.envs.ground.lanes import LANES, as_bits, members, wide
from wargym.envs.passe_a_dix.codes import Refusal
from wargym.envs.passe_a_dix.menu.forecasts import right_chance
from wargym.envs.passe_a_dix.rules.estimates import rounded_up
from wargym.envs.passe_a_dix.rules.field import (
    COMPASS,
    MIDLINE,
    PEBBLE_RADIUS,
    PEBBLES,
    TABLE,
    half_of,
    touches_zone,
)
from wargym.envs.passe_a_dix.rules.models import (
    enemies_of,
    is_bearer,
    present,
    seat_of,
)
from wargym.envs.passe_a_dix.rules.profile import MAX_BAND
from wargym.envs.passe_a_dix.rules.sight import in_sight, seen_at
from wargym.envs.passe_a_dix.rules.terrain import has_room
from wargym.envs.passe_a_dix.rules.throws import arm_of, may_catch, throw_refusal, throw_worth
from wargym.envs.passe_a_dix.state import MODELS, Setup, State

LATER_RECOVERY = 0.6  # the chance that a catcher will be free to fetch a stray, when it is too soon to know
HINDERED = 0.4  # what a partner is worth while it is in combat or knocked down
MARKING = 3.0  # a model this near a catcher can be the nearer to a pebble that strays 1"
WITHIN_ARM = 0.3  # the best throw is this much short of the limit


class Partner(Record):
    index: Int64
    half: Int64  # 0 if no throw with it could score
    arm: Float64  # of whichever of the two throws
    weight: Float64
    rival: Float64  # what a bearer can already expect with another catcher


class Outlook(Record):
    """The friends that one model could throw to, or catch from."""

    index: Int64
    throwing: Bool
    count: Int64
    partners: Array[Partner] = sized(MAX_BAND)


class Stakes(Record):
    points: Array[Float32] = sized(MODELS)  # of the next throw that each enemy would make or catch
    catchers: Array[Int8] = sized(PEBBLES)  # the enemy that each pebble would be thrown to, or NOBODY


@kernel
def likely_spread(distance: float, arm: float) -> int:
    return max(1, rounded_up(distance - arm))


@kernel
def expected_points(
    setup: Setup, seat: int, thrower: Base, catcher: Base, arm: float, recovery: float, to_beat: int
) -> float:
    """Beyond the turn's best, `to_beat`. The opponent brings a stray nearer, or back over the midline."""
    worth = throw_worth(seat, thrower, catcher, catcher)
    if worth <= to_beat:
        return 0.0
    distance = gap(thrower, catcher)
    right, shift = right_chance(setup, distance, arm), likely_spread(distance, arm) + 2 * PEBBLE_RADIUS
    still_scores = shift < min(abs(catcher[1] - MIDLINE) - PEBBLE_RADIUS, 4.0)
    strayed = max(0.0, distance - shift - to_beat) * still_scores
    return right * (worth - to_beat) + (1 - right) * recovery * strayed


@kernel
def recovery_chance(state: State, index: int, target: int) -> float:
    """That the target would be the one to catch a stray now, rather than an enemy or nobody."""
    if not may_catch(state.models[target]):
        return 0.0
    catcher = base_of(state.bodies, target)
    spread = likely_spread(gap(base_of(state.bodies, index), catcher), arm_of(state.models[index]))
    for enemy in enemies_of(index):
        if may_catch(state.models[enemy]) and gap(catcher, base_of(state.bodies, enemy)) < MARKING + 2 * (
            spread - 1
        ):
            return 0.1
    return 0.9


@kernel
def banked(state: State, index: int) -> int:
    """Its side's best throw this turn with the pebble that it carries."""
    model = state.models[index]
    return state.pebbles[model.pebble].best[seat_of(index)] if is_bearer(model) else 0


@kernel
def points_now(state: State, setup: Setup, index: int, target: int) -> float:
    model, seat = state.models[index], seat_of(index)
    thrower, catcher = base_of(state.bodies, index), base_of(state.bodies, target)
    if throw_worth(seat, thrower, catcher, catcher) == 0:
        return 0.0
    recovery = recovery_chance(state, index, target)
    return expected_points(setup, seat, thrower, catcher, arm_of(model), recovery, banked(state, index))


@kernel
def best_points_now(state: State, setup: Setup, index: int) -> float:
    best = 0.0
    if is_bearer(state.models[index]):
        for friend in members((friends_across(state, index, base_of(state.bodies, index)), 0)):
            points = points_now(state, setup, index, friend)
            if points > best and throw_refusal(state, setup, index, friend) == Refusal.NONE:
                best = points
    return best


@kernel
def readiness(state: State, index: int) -> float:
    return HINDERED if state.models[index].foes or state.models[index].down else 1.0


@kernel
def friends_across(state: State, index: int, spot: Base) -> int:
    """The set of those across the midline from the spot, found with no branch. No other throw can score."""
    first, half, friends = seat_of(index) * MAX_BAND, half_of(spot), 0
    for block in (first, first + LANES):
        y, radius = wide(state.bodies.y, block), wide(state.bodies.radius, block)
        in_blues, in_reds = as_bits(y - radius >= MIDLINE), as_bits(y + radius <= MIDLINE)
        friends |= (in_blues * (half < 0) | in_reds * (half > 0)) << block
    return friends & present(state, seat_of(index))[0]


@kernel
def best_catcher(state: State, setup: Setup, index: int, excluded: int) -> tuple[int, float]:
    """The friend that a bearer would do best to throw to, now or next turn, and the expected points."""
    thrower, arm, catcher, best = base_of(state.bodies, index), arm_of(state.models[index]), NOBODY, 0.0
    for friend in members((friends_across(state, index, thrower), 0)):
        if friend != excluded and not is_bearer(state.models[friend]):
            spot = base_of(state.bodies, friend)
            points = expected_points(setup, seat_of(index), thrower, spot, arm, LATER_RECOVERY, 0)
            points *= readiness(state, friend)
            if points > best and in_sight(state, setup, index, friend):
                catcher, best = friend, points
    return catcher, best


@kernel
def weigh_stakes(stakes: Stakes, state: State, setup: Setup, seat: int) -> None:
    for number in range(PEBBLES):
        bearer, stakes.catchers[number] = state.pebbles[number].bearer, NOBODY
        if bearer != NOBODY and seat_of(bearer) != seat:
            catcher, points = best_catcher(state, setup, bearer, NOBODY)
            if catcher != NOBODY:
                stakes.points[bearer], stakes.points[catcher] = points, max(points, stakes.points[catcher])
                stakes.catchers[number] = catcher


@kernel
def interception_stake(state: State, stakes: Stakes, index: int, spot: Base) -> float:
    """The most at stake in an enemy's throw whose stray the model could catch from there."""
    best, model = 0.0, state.models[index]
    for catcher in stakes.catchers:
        if catcher != NOBODY and not is_bearer(model):
            inches = MARKING if may_catch(state.models[catcher]) else model.profile.walk + MARKING - 1
            if gap(spot, base_of(state.bodies, catcher)) < inches:
                best = max(best, stakes.points[catcher])
    return best


@kernel
def list_partners(outlook: Outlook, state: State, setup: Setup, index: int, throwing: bool) -> None:
    outlook.index, outlook.throwing, outlook.count = index, throwing, 0
    for friend in members(present(state, seat_of(index))):
        if friend != index and is_bearer(state.models[friend]) != throwing:
            partner, spot = outlook.partners[outlook.count], base_of(state.bodies, friend)
            partner.index, partner.arm = friend, arm_of(state.models[index if throwing else friend])
            partner.half = half_of(spot) * (not touches_zone(seat_of(index), spot))
            partner.weight = readiness(state, friend) if throwing else 1.0
            partner.rival = 0.0 if throwing else best_catcher(state, setup, friend, index)[1]
            outlook.count += 1


@kernel
def worth_with(state: State, setup: Setup, outlook: Outlook, partner: Partner, spot: Base) -> float:
    """Sight aside."""
    other = base_of(state.bodies, partner.index)
    thrower, catcher = (spot, other) if outlook.throwing else (other, spot)
    points = expected_points(setup, seat_of(outlook.index), thrower, catcher, partner.arm, LATER_RECOVERY, 0)
    return points * partner.weight - partner.rival


@kernel
def prospect_at(state: State, setup: Setup, outlook: Outlook, spot: Base) -> float:
    """The points that the model would add to its side's next throws by standing there."""
    best, half = 0.0, half_of(spot)
    for place in range(outlook.count):
        partner = outlook.partners[place]
        if half * partner.half < 0:
            worth = worth_with(state, setup, outlook, partner, spot)
            if worth > best and seen_at(state, setup, partner.index, outlook.index, spot):
                best = worth
    return best


@kernel
def best_station(
    state: State, setup: Setup, outlook: Outlook, allowance: float, to_beat: float
) -> tuple[bool, float, float]:
    """The spot within a move that has the best prospect, if any has a better one than `to_beat`."""
    own, found, best_x, best_y = base_of(state.bodies, outlook.index), False, 0.0, 0.0
    for place in range(outlook.count):
        partner = outlook.partners[place]
        if partner.half * (own[1] - partner.half * allowance - MIDLINE) >= 0:
            continue  # not even the straightest move would take it across from the partner
        for east, south in COMPASS:
            if partner.half * (own[1] + south * allowance - MIDLINE) >= 0:
                continue  # no throw between the two would cross the midline
            spot = station_toward(state, partner, own, east * allowance, south * allowance)
            worth = worth_with(state, setup, outlook, partner, spot)
            if (
                worth > to_beat
                and length(spot[0] - own[0], spot[1] - own[1]) <= allowance + 0.1
                and has_room(state, setup, spot)
                and seen_at(state, setup, partner.index, outlook.index, spot)
            ):
                found, best_x, best_y, to_beat = True, spot[0], spot[1], worth
    return found, best_x, best_y


@kernel
def station_toward(state: State, partner: Partner, own: Base, east: float, south: float) -> Base:
    """The end of a straight move, kept on the table and drawn in to within a throw of the partner."""
    x, y = clamp(own[0] + east, own[2], TABLE - own[2]), clamp(own[1] + south, own[2], TABLE - own[2])
    other = base_of(state.bodies, partner.index)
    tether = partner.arm - WITHIN_ARM + own[2] + other[2]
    if (x - other[0]) ** 2 + (y - other[1]) ** 2 > tether**2:
        x, y = along(other[0], other[1], x, y, tether)
    return base(x, y, own[2])
