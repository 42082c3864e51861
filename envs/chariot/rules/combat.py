"""What guards do: melee, bows and the cannon."""

from wargym.envs.chariot.codes import EventKind, Part, Refusal, Status
from wargym.envs.chariot.rules.builds import CANNON
from wargym.envs.chariot.rules.damage import (
    deal_hits,
    deal_located_hits,
    has_guard,
    report,
    successes,
    wreck_if_disabled,
)
from wargym.envs.chariot.rules.geometry import (
    HALF_LENGTH,
    HALF_WIDTH,
    centres_apart,
    crossing,
    in_frame,
    within,
)
from wargym.envs.chariot.state import Chariot, Pose, Race
from wargym.envs.core.dice import d3, d6
from wargym.envs.core.events import NOBODY, emit_at
from wargym.envs.core.kernel import kernel

STRIKE_REACH = 1.0
CANNON_MINIMUM = 12
FOR_EVER = 30_000


@kernel
def is_target(state: Race, seat: int, target: int) -> bool:
    return 0 <= target < state.players and target != seat and state.chariots[target].status == Status.RACING


@kernel
def may_split(target: Chariot, attacks: int, at_driver: int) -> bool:
    """Whether that many attacks can go at the driver and the rest at the guard: none may go at the dead."""
    return (
        0 <= at_driver <= attacks
        and (at_driver == 0 or target.wounds[Part.DRIVER] > 0)
        and (at_driver == attacks or target.wounds[Part.GUARD] > 0)
    )


@kernel
def melee_needed(attacker: Chariot, target: Chariot, part: int) -> int:
    return attacker.profile.melee + int(part == Part.DRIVER and has_guard(target))


@kernel
def fight(state: Race, seat: int, target: int, attacks: int, at_driver: int) -> bool:
    """Make melee attacks, all at once, rolling first at the guard. Returns whether the guard is hurt."""
    attacker, defender = state.chariots[seat], state.chariots[target]
    crushing, needed = attacker.profile.guard_crushing, melee_needed(attacker, defender, Part.DRIVER)
    report(state, EventKind.STRIKE, seat, target, attacks)
    hits = successes(state.dice, attacks - at_driver, melee_needed(attacker, defender, Part.GUARD))
    guard_wounds = deal_hits(state, seat, target, Part.GUARD, hits, crushing)
    deal_hits(state, seat, target, Part.DRIVER, successes(state.dice, at_driver, needed), crushing)
    wreck_if_disabled(state, target)
    return guard_wounds > 0


@kernel
def strike_refusal(state: Race, seat: int, target: int, at_driver: int) -> int:
    if not is_target(state, seat, target):
        return Refusal.BAD_TARGET
    if not within(state.chariots[seat].pose, state.chariots[target].pose, STRIKE_REACH):
        return Refusal.OUT_OF_RANGE
    return Refusal.NONE if may_split(state.chariots[target], 1, at_driver) else Refusal.BAD_SPLIT


@kernel
def shot_refusal(state: Race, seat: int, target: int, named: float) -> int:
    """A cannon is aimed without measuring, so it may name a chariot that it cannot reach."""
    shooter = state.chariots[seat]
    if not is_target(state, seat, target):
        return Refusal.BAD_TARGET
    if not shooter.profile.cannon:
        in_range = within(shooter.pose, state.chariots[target].pose, shooter.profile.reach)
        return Refusal.NONE if in_range else Refusal.OUT_OF_RANGE
    if state.turn <= shooter.silent_until:
        return Refusal.CANNOT_FIRE
    return Refusal.NONE if CANNON_MINIMUM <= named <= CANNON else Refusal.BAD_DISTANCE


@kernel
def has_attack(state: Race, seat: int) -> bool:
    """Whether the guard of the chariot that has just moved can shoot or strike anyone."""
    chariot = state.chariots[seat]
    if chariot.status != Status.RACING or state.move.crashed or not has_guard(chariot):
        return False
    for target in range(state.players):
        if is_target(state, seat, target) and (
            shot_refusal(state, seat, target, CANNON) == Refusal.NONE
            or within(chariot.pose, state.chariots[target].pose, STRIKE_REACH)
        ):
            return True
    return False


@kernel
def shoot(state: Race, seat: int, target: int) -> None:
    profile = state.chariots[seat].profile
    hits = successes(state.dice, profile.attacks, profile.shoot)
    report(state, EventKind.SHOT, seat, target, hits)
    deal_located_hits(state, seat, target, hits, profile.piercing)


@kernel
def line_of_fire(gun: Pose, aim: Pose, base: Pose) -> tuple[float, float]:
    """Between which distances from the gun's centre a line through the centre of `aim` is over `base`."""
    start_ahead, start_right = in_frame(base, gun.x, gun.y)
    aim_ahead, aim_right = in_frame(base, aim.x, aim.y)
    length = centres_apart(gun, aim)
    enters_ends, leaves_ends = crossing(start_ahead, (aim_ahead - start_ahead) / length, HALF_LENGTH)
    enters_flanks, leaves_flanks = crossing(start_right, (aim_right - start_right) / length, HALF_WIDTH)
    return max(enters_ends, enters_flanks), min(leaves_ends, leaves_flanks)


@kernel
def muzzle(gun: Pose, aim: Pose) -> float:
    """A cannon's distances are measured from the edge of its base, which is this far from its centre."""
    return line_of_fire(gun, aim, gun)[1]


@kernel
def fire_cannon(state: Race, seat: int, target: int, named: float) -> None:
    firer = state.chariots[seat]
    overshoot = d6(state.dice)
    if overshoot == 1 and not _survives_misfire(state, seat):
        return
    gun, aim = firer.pose, state.chariots[target].pose
    lands = muzzle(gun, aim) + named + overshoot
    stops = lands + d6(state.dice)
    for kind, inches in ((EventKind.BALL_LANDS, lands), (EventKind.BALL_STOPS, stops)):
        share = inches / centres_apart(gun, aim)
        x, y = gun.x + share * (aim.x - gun.x), gun.y + share * (aim.y - gun.y)
        emit_at(state.log, kind, seat, target, 0, x, y)
    for victim in range(state.players):
        if is_target(state, seat, victim):
            enters, leaves = line_of_fire(gun, aim, state.chariots[victim].pose)
            if max(enters, lands) <= min(leaves, stops):
                hits = 1 if overshoot == 1 else d3(state.dice)
                deal_located_hits(state, seat, victim, hits, firer.profile.piercing)


@kernel
def _survives_misfire(state: Race, seat: int) -> bool:
    """Roll for a misfire. Returns whether the shot still goes off."""
    firer, face = state.chariots[seat], d6(state.dice)
    report(state, EventKind.MISFIRE, seat, NOBODY, face)
    if face == 1:
        firer.silent_until = FOR_EVER
        deal_located_hits(state, NOBODY, seat, d3(state.dice), firer.profile.piercing)
    elif face <= 3:
        firer.silent_until = state.turn + 1
    return face >= 4
