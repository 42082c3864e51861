"""What an attack or an upgrade is likely to do. Bots and features use these; no rule does."""

import numpy as np

from wargym.envs.chariot.codes import TEAM, Part
from wargym.envs.chariot.rules.builds import CANNON, COSTS, Upgrade
from wargym.envs.chariot.rules.combat import CANNON_MINIMUM, line_of_fire, melee_needed, muzzle
from wargym.envs.chariot.rules.damage import lowest_success, team_wounds
from wargym.envs.chariot.rules.geometry import centres_apart, clamp
from wargym.envs.chariot.state import Chariot, Pose, Profile
from wargym.envs.core.kernel import kernel

_MEAN_CARRY = 5.5  # from the distance named to the middle of the bounce

# The inches that each upgrade gains on stock chariots, in a lap of the arena between four scripted drivers.
_GAINS = {
    Upgrade.CHARIOT_DEFENCE: 20,
    Upgrade.SPEED: 9,
    Upgrade.INITIATIVE: 8,
    Upgrade.THIRD_MOUNT: 8,
    Upgrade.CHARIOT_WOUNDS: 5,
    Upgrade.SCYTHES: 4,
}
_LESSER_GAIN = 2  # the others gain from 0 to 3
GAINS_A_POINT = np.array([_GAINS.get(upgrade, _LESSER_GAIN) for upgrade in Upgrade]) / COSTS


@kernel
def chance(needed: int) -> float:
    return (7 - lowest_success(needed)) / 6


@kernel
def _none_of(dice: int, each: float) -> float:
    product = 1.0
    for _ in range(dice):
        product *= 1 - each
    return product


@kernel
def at_least(successes: int, dice: int, each: float) -> float:
    """The chance of that many successes or more, where `each` is less than 1."""
    if successes > dice:
        return 0.0
    exactly, fewer = _none_of(dice, each), 0.0
    for count in range(successes):
        fewer += exactly
        exactly *= (dice - count) * each / ((count + 1) * (1 - each))
    return 1 - fewer


@kernel
def impact_odds(attacker: Profile, target: Chariot, extra_hits: int) -> tuple[float, float, float]:
    """For D3 + `extra_hits` hits on a chariot: the mean wounds, the chance of a wreck, and of no wound."""
    each = chance(target.profile.defence[Part.CHARIOT] - attacker.chariot_crushing)
    wreck = harmless = 0.0
    all_fail = _none_of(extra_hits, each)
    for hits in range(1 + extra_hits, 4 + extra_hits):
        all_fail *= 1 - each
        harmless += all_fail / 3
        if hits >= target.wounds[Part.CHARIOT]:
            wreck += at_least(target.wounds[Part.CHARIOT], hits, each) / 3
    return (2 + extra_hits) * each, wreck, harmless


@kernel
def melee_odds(
    attacker: Chariot, target: Chariot, attacks: int, at_driver: int
) -> tuple[float, float, float]:
    """The mean wounds, the chance of killing the whole crew, and the chance of wounding the guard."""
    on_driver, on_guard = _blow(attacker, target, Part.DRIVER), _blow(attacker, target, Part.GUARD)
    at_guard = attacks - at_driver
    wreck = at_least(target.wounds[Part.DRIVER], at_driver, on_driver)
    wreck *= at_least(target.wounds[Part.GUARD], at_guard, on_guard)
    return at_driver * on_driver + at_guard * on_guard, wreck, at_least(1, at_guard, on_guard)


@kernel
def _blow(attacker: Chariot, target: Chariot, part: int) -> float:
    wounding = chance(target.profile.defence[part] - attacker.profile.guard_crushing)
    return chance(melee_needed(attacker, target, part)) * wounding


@kernel
def located_odds(target: Chariot, dice: int, to_hit: float, piercing: int) -> tuple[float, float]:
    """For dice whose hits are located: the mean wounds, and about the chance of a wreck."""
    defence, wounds = target.profile.defence, target.wounds
    face = to_hit / 6
    on_team = face * chance(defence[TEAM] - piercing)
    on_driver = face * chance(defence[Part.DRIVER] - piercing) * (wounds[Part.DRIVER] > 0)
    on_guard = face * chance(defence[Part.GUARD] - piercing) * (wounds[Part.GUARD] > 0)
    chariot_faces = 3 + int(wounds[Part.DRIVER] == 0) + int(wounds[Part.GUARD] == 0)
    on_chariot = chariot_faces * face * chance(defence[Part.CHARIOT] - piercing)
    wreck = at_least(wounds[Part.CHARIOT], dice, on_chariot) + at_least(team_wounds(target), dice, on_team)
    wreck += at_least(wounds[Part.DRIVER] + wounds[Part.GUARD], dice, on_driver + on_guard)
    return dice * (on_team + on_driver + on_guard + on_chariot), wreck


@kernel
def cannon_distance(gun: Pose, aim: Pose) -> float:
    """The distance to name, for the bounce to straddle the target."""
    return clamp(centres_apart(gun, aim) - muzzle(gun, aim) - _MEAN_CARRY, CANNON_MINIMUM, CANNON)


@kernel
def shot_odds(shooter: Chariot, target: Chariot) -> tuple[float, float]:
    """The mean wounds and about the chance of a wreck. A cannon is taken to be ranged without error."""
    profile = shooter.profile
    if not profile.cannon:
        return located_odds(target, profile.attacks, chance(profile.shoot), profile.piercing)
    gun, aim = shooter.pose, target.pose
    enters, leaves = line_of_fire(gun, aim, aim)
    named, to_hit = muzzle(gun, aim) + cannon_distance(gun, aim), 0.0
    for overshoot in range(2, 7):
        for bounce in range(1, 7):
            to_hit += (named + overshoot <= leaves and named + overshoot + bounce >= enters) / 36
    wounds, wreck = located_odds(target, 3, 2 / 3, profile.piercing)  # D3 hits, near enough
    return to_hit * wounds, to_hit * wreck
