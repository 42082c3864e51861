"""What a network, and the scripted bots, see of each action on the menu."""

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel
from wargym.envs.core.memory import local
from wargym.envs.core.menu import ActionFeatures, Command, Menu, offer
from wargym.envs.core.records import Array, Float32, Float64, Int8, Int64, Record, sized
from wargym.envs.cqb.codes import Goal, Order
from wargym.envs.cqb.menu.errands import expected_inches, has_errand, last_leg, next_leg
from wargym.envs.cqb.rules.attacks import friend_in_the_way, is_in_melee
from wargym.envs.cqb.rules.blast import is_struck, strikes_many
from wargym.envs.cqb.rules.chances import attack_chances, hit_chances
from wargym.envs.cqb.rules.kit import weapon_of
from wargym.envs.cqb.rules.markers import wounds
from wargym.envs.cqb.rules.measure import (
    BEYOND,
    MARKER_RADIUS,
    distance,
    enemies_of,
    in_sight,
    models_near,
    way_out,
    within,
)
from wargym.envs.cqb.rules.success import aimed_at, is_risky
from wargym.envs.cqb.rules.tokens import REVEAL
from wargym.envs.cqb.state import HORDE, MAX_MARKERS, MAX_MODELS, TOKENS, Crawl, Setup, Task
from wargym.envs.ground.bodies import base_of, gap_between
from wargym.envs.ground.distances import prefetch_sign
from wargym.envs.ground.geometry import FAR, Base, gap
from wargym.envs.ground.lanes import LANES, as_bits, members, root, smallest, wide

ACTIONS = 24
FOOT = 12.0  # distances are given in feet
FURTHEST = 3.0  # feet
NEAREST_FOES = LANES
WATCHERS = 3  # of the nearest enemies, for exposure
_MELEE_SPAN = 6.0  # more than the widest base, and the inch to one that is fighting it


class Features(ActionFeatures):
    passes: Float32  # 1 for PASS
    moves: Float32  # 1 for MOVE, DEPLOY, ACTIVATE and CREEP, which the view's phase tells apart
    leaves: Float32  # 1 for LEAVE
    dashes: Float32  # 1 for DASH
    charges: Float32  # 1 for CHARGE
    retreats: Float32  # 1 for RETREAT
    shoots: Float32  # 1 for SHOOT
    fights: Float32  # 1 for FIGHT
    takes: Float32  # 1 for TAKE
    uses: Float32  # 1 for USE, SPEND, BLOODBATH and GUARD
    approaches: Float32  # 1 for a move or a creep toward another model
    guards: Float32  # 1 for one toward a cache
    shelters: Float32  # 1 for a move into cover or hiding, or away from an enemy
    chance: Float32  # that the roll succeeds, the charge arrives or the retreat gets away
    risk: Float32  # that it ends the activation, or pins the model where it is
    kill: Float32  # the chance that it, or the attack that it leads to, takes its target Out of Action
    harm: Float32  # the damage expected to enemies less that to friends; removing a bearer is about 1
    cost: Float32  # markers spent, in sixes; 1 for a relic thrown
    bearer: Float32  # 1 if the target, or the model that moves or is chosen, carries a relic
    down: Float32  # 1 if that model is Down
    wounds: Float32  # its blood and infection markers, in sixes
    ready: Float32  # 1 if it has yet to activate this turn
    hope: Float32  # roughly, the chance that it brings a relic out; if the Horde chooses, its victim's
    progress: Float32  # feet gained: by a band toward a relic or the way out, by the Horde toward its goal
    arrives: Float32  # 1 if it gets there with this move, or with the next if it is only being chosen
    slack: Float32  # the feet that a band's model should have to spare once its relic is out
    assigned: Float32  # 1 if this serves the errand that sharing out the caches gives it, or a bearer's exit
    blocks: Float32  # how squarely the spot lies on the nearest bearer's way out
    exit_distance: Float32  # feet from the spot to the nearest entrance, on foot
    enemy_distance: Float32  # feet from the spot to the nearest enemy
    bearer_distance: Float32  # feet from the spot to the nearest other model that carries a relic
    exposure: Float32  # the share of the three nearest enemies that see the spot from within a foot
    wakes: Float32  # tokens that a band's model would reveal there, in threes


class Outlook(Record):
    """Who matters to the model whose actions are being listed."""

    model: Int8
    bearer: Int8  # the nearest other model that carries a relic, or NOBODY
    leg: Float64  # inches to its cache or its way out, if it has an errand
    foe_count: Int8
    foes: Array[Int8] = sized(NEAREST_FOES)  # the nearest first
    gaps: Array[Float32] = sized(NEAREST_FOES)
    x: Array[Float32] = sized(NEAREST_FOES)  # of their bases. Where a foe is lacking, it is far away
    y: Array[Float32] = sized(NEAREST_FOES)
    radius: Array[Float32] = sized(NEAREST_FOES)


class _Ranking(Record):
    """A gap and a model in each whole number, so that sorting needs no branch."""

    keys: Array[Int64] = sized(NEAREST_FOES)


@kernel
def look_around(outlook: Outlook, state: Crawl, setup: Setup, model: int) -> None:
    outlook.model, outlook.bearer = model, NOBODY
    errand, (x, y, _) = state.models[model].errand, base_of(state.bodies, model)
    if has_errand(state, model, errand):
        outlook.leg = next_leg(state, setup, model, errand, x, y)
    to_bearer, ranking, foes = BEYOND, local(_Ranking), 0
    for other in range(setup.first[HORDE]):
        if state.models[other].relic and other != model and within(state, model, other, to_bearer):
            outlook.bearer, to_bearer = other, gap_between(state.bodies, model, other)
    for enemy in members(enemies_of(state, model)):
        below_zero = gap_between(state.bodies, model, enemy) - 2 * BEYOND  # so that blank keys come last
        key = int(below_zero * 2**20) * MAX_MODELS + enemy
        for rank in range(NEAREST_FOES):
            ranking.keys[rank], key = min(ranking.keys[rank], key), max(ranking.keys[rank], key)
        foes += 1
    outlook.foe_count = min(foes, NEAREST_FOES)
    for rank in range(NEAREST_FOES):
        foe = outlook.foes[rank] = ranking.keys[rank] % MAX_MODELS
        outlook.gaps[rank] = gap_between(state.bodies, model, foe)
        x, outlook.y[rank], outlook.radius[rank] = base_of(state.bodies, foe)
        outlook.x[rank] = x if rank < foes else FAR


@kernel
def feet(inches: float) -> float:
    return min(max(inches / FOOT, -FURTHEST), FURTHEST)


@kernel
def has_room(menu: Menu[Features]) -> bool:
    return menu.count < ACTIONS


@kernel
def add(menu: Menu[Features], order: int, actor: int, target: int, option: int) -> Features:
    """Put a command at the end of the menu, and return its features for the caller to complete."""
    row = menu.features[menu.count]
    offer(menu, menu.count, order, actor, target).option = option
    row.passes, row.leaves, row.dashes = order == Order.PASS, order == Order.LEAVE, order == Order.DASH
    row.moves = order in (Order.MOVE, Order.DEPLOY, Order.ACTIVATE, Order.CREEP)
    row.charges, row.retreats, row.takes = order == Order.CHARGE, order == Order.RETREAT, order == Order.TAKE
    row.shoots, row.fights, row.uses = (
        order == Order.SHOOT,
        order == Order.FIGHT,
        Order.USE <= order <= Order.GUARD,
    )
    return row


@kernel
def aim_last(menu: Menu[Features], x: float, y: float) -> None:
    """Give a point to the command that was added last."""
    command: Command = menu.commands[menu.count - 1]
    command.points[0, 0], command.points[0, 1] = x, y


@kernel
def show_model(row: Features, state: Crawl, model: int) -> None:
    subject = state.models[model]
    row.bearer, row.down, row.wounds = subject.relic, subject.down, wounds(subject) / MAX_MARKERS
    row.ready, row.hope = not subject.deeds.activated, subject.hope


@kernel
def show_goal(row: Features, goal: int) -> None:
    row.approaches = goal in (Goal.ENEMY, Goal.FRIEND, Goal.SCREEN_BEARER)
    row.guards = goal in (Goal.CACHE, Goal.SCREEN_CACHE)
    row.shelters = goal in (Goal.COVER, Goal.HIDING, Goal.AWAY)


@kernel
def show_bearings(row: Features, state: Crawl, setup: Setup, spot: Base, bearer: int) -> None:
    to_exit = way_out(setup, spot[0], spot[1])
    row.exit_distance, row.bearer_distance = feet(to_exit), FURTHEST
    if bearer != NOBODY:
        x, y, _ = base_of(state.bodies, bearer)
        row.bearer_distance = feet(gap(spot, base_of(state.bodies, bearer)))
        detour = distance(x, y, spot[0], spot[1]) + to_exit - way_out(setup, x, y)
        row.blocks = max(1 - abs(detour) / 4, 0.0)


@kernel
def show_spot(row: Features, state: Crawl, setup: Setup, outlook: Outlook, spot: Base, brief: bool) -> None:
    prefetch_sign(setup.exits, spot[0], spot[1])
    dx, dy = wide(outlook.x, 0) - spot[0], wide(outlook.y, 0) - spot[1]
    gaps = root(dx * dx + dy * dy) - spot[2] - wide(outlook.radius, 0)
    row.enemy_distance, watchers = feet(smallest(gaps)), 0
    for rank in members((0 if brief else as_bits(gaps <= FOOT) & ((1 << WATCHERS) - 1), 0)):
        watchers += int(in_sight(state, setup, outlook.foes[rank], spot))
    row.exposure = watchers / WATCHERS
    if state.models[outlook.model].seat != HORDE and not brief:
        woken, reach = 0, REVEAL + spot[2] + MARKER_RADIUS
        for number in range(TOKENS):
            token = state.tokens[number]
            woken += int(token.on_table & ((token.x - spot[0]) ** 2 + (token.y - spot[1]) ** 2 <= reach**2))
        row.wakes = woken / 3
    show_bearings(row, state, setup, spot, outlook.bearer)


@kernel
def spare_feet(state: Crawl, setup: Setup, model: int, cache: int, leg: float) -> float:
    """What a model should have to spare, with `leg` inches to go to its cache or to the way out."""
    return feet(expected_inches(state, setup, model) - leg - last_leg(state, setup, model, cache))


@kernel
def worth(state: Crawl, setup: Setup, model: int) -> float:
    """What it would mean to the game to lose a model."""
    if state.models[model].seat != HORDE:
        return 1.0 if state.models[model].relic else 0.4
    value = 0.3 if model >= setup.first_elite else 0.2
    for other in range(setup.first[HORDE]):
        if state.models[other].relic and within(state, model, other, REVEAL):
            return 2 * value
    return value


@kernel
def worth_to(state: Crawl, setup: Setup, seat: int, model: int) -> float:
    """The gain to a seat if a model is lost."""
    return worth(state, setup, model) * (-1.0 if state.bodies.side[model] == state.team[seat] else 1.0)


@kernel
def attack_value(state: Crawl, setup: Setup, attack: Task) -> tuple[float, float, float]:
    """The chance to hit, the chance to kill and the harm, with everyone that a blast strikes."""
    hit, kill, severity = attack_chances(state, setup, attack)
    seat, harm = state.models[attack.actor].seat, 0.0
    if attack.target != NOBODY:
        harm = severity * worth_to(state, setup, seat, attack.target)
    if attack.order == Order.SHOOT and strikes_many(weapon_of(setup, attack.actor, attack.option)):
        x, y, _ = aimed_at(state, attack)
        weapon = weapon_of(setup, attack.actor, attack.option)
        reach = (weapon.blast if weapon.blast > 0 else weapon.reach) + _MELEE_SPAN
        for model in members(models_near(state, (x, y, 0.0), reach)):
            if model != attack.target and is_struck(state, setup, attack, model, x, y):
                harm += (
                    hit
                    * hit_chances(state, setup, attack, model, False)[1]
                    * worth_to(state, setup, seat, model)
                )
    return hit, kill, harm


@kernel
def show_attack(row: Features, state: Crawl, setup: Setup, attack: Task) -> None:
    show_model(row, state, attack.target)
    row.chance, row.kill, row.harm = attack_value(state, setup, attack)
    row.risk = (1 - row.chance) * is_risky(state, setup, attack)
    row.enemy_distance = feet(gap_between(state.bodies, attack.actor, attack.target))
    row.exit_distance = feet(way_out(setup, state.bodies.x[attack.target], state.bodies.y[attack.target]))
    if attack.order == Order.SHOOT and is_in_melee(state, attack.actor, attack.target):
        attack.target = friend_in_the_way(state, setup, attack.actor, attack.option, attack.target)
        astray = 0.0 if attack.target == NOBODY else attack_value(state, setup, attack)[2]
        row.chance, row.kill, row.harm = row.chance / 2, row.kill / 2, (row.harm + astray) / 2
