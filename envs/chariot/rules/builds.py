"""The profile, and the points that change it."""

from collections.abc import Iterable

import numpy as np

from wargym.envs.chariot.codes import TEAM, Part
from wargym.envs.chariot.state import PARTS, Profile
from wargym.envs.core.dice import Dice, pick
from wargym.envs.core.kernel import kernel
from wargym.envs.core.records import Codes

POINTS, MOST_POINTS = 3, 12  # up to that many, any build can be finished with upgrades of one point
SPEED = 8
BOW, LONGBOW, ARQUEBUS, CANNON = 18, 24, 30, 48  # their reach


class Upgrade(Codes):
    SPEED = "+1 Speed"
    INITIATIVE = "+1 Initiative"
    ATTACKS = "+1 Attack for the guard"
    MELEE = "−1 to the guard's Melee"
    SHOOT = "−1 to the guard's Shoot"
    CHARIOT_WOUNDS = "+1 Wound for the chariot"
    DRIVER_WOUNDS = "+1 Wound for the driver"
    GUARD_WOUNDS = "+1 Wound for the guard"
    MOUNT_WOUNDS = "+1 Wound for one mount"
    CHARIOT_DEFENCE = "+1 Defence for the chariot"
    DRIVER_DEFENCE = "+1 Defence for the driver"
    GUARD_DEFENCE = "+1 Defence for the guard"
    MOUNT_DEFENCE = "+1 Defence for the mounts"
    CHARIOT_CRUSHING = "Crushing (1) for the chariot"
    GUARD_CRUSHING = "Crushing (1) for the guard"
    SCYTHES = "better scythes"
    THIRD_MOUNT = "a third mount"
    LONGBOW = "a longbow"
    ARQUEBUS = "an arquebus"
    CANNON = "a cannon"


UPGRADES = len(Upgrade)
_DEARER = {
    Upgrade.MOUNT_DEFENCE: 2,
    Upgrade.CHARIOT_CRUSHING: 2,
    Upgrade.GUARD_CRUSHING: 2,
    Upgrade.SCYTHES: 2,
    Upgrade.THIRD_MOUNT: 2,
    Upgrade.ARQUEBUS: 2,
    Upgrade.CANNON: 3,
}
COSTS = np.array([_DEARER.get(upgrade, 1) for upgrade in Upgrade])


def build_of(upgrades: Iterable[int]) -> int:
    return sum(1 << upgrade for upgrade in upgrades)


def upgrades_in(build: int) -> list[Upgrade]:
    return [upgrade for upgrade in Upgrade if int(build) >> upgrade & 1]


WEAPONS = build_of([Upgrade.LONGBOW, Upgrade.ARQUEBUS, Upgrade.CANNON])


@kernel
def has(build: int, upgrade: int) -> int:
    return (build >> upgrade) & 1


@kernel
def points_left(build: int, points: int = POINTS) -> int:
    for upgrade in range(UPGRADES):
        points -= has(build, upgrade) * COSTS[upgrade]
    return points


@kernel
def may_buy(build: int, upgrade: int, points: int = POINTS) -> bool:
    second_weapon = has(WEAPONS, upgrade) == 1 and build & WEAPONS != 0
    return not has(build, upgrade) and not second_weapon and COSTS[upgrade] <= points_left(build, points)


@kernel
def random_build(dice: Dice, points: int = POINTS) -> int:
    build = 0
    while points_left(build, points) > 0:
        upgrade = pick(dice, UPGRADES)
        build |= int(may_buy(build, upgrade, points)) << upgrade
    return build


@kernel
def fill_profile(profile: Profile, build: int) -> None:
    profile.speed = SPEED + has(build, Upgrade.SPEED)
    profile.initiative = 4 + has(build, Upgrade.INITIATIVE)
    profile.attacks = 3 + has(build, Upgrade.ATTACKS)
    profile.melee = 4 - has(build, Upgrade.MELEE)
    profile.shoot = 5 - has(build, Upgrade.SHOOT)
    profile.chariot_crushing = has(build, Upgrade.CHARIOT_CRUSHING)
    profile.guard_crushing = has(build, Upgrade.GUARD_CRUSHING)
    profile.scythes = has(build, Upgrade.SCYTHES)
    profile.reach, profile.piercing = _weapon(build)
    profile.cannon = has(build, Upgrade.CANNON) == 1
    wounds, defence = profile.wounds, profile.defence
    wounds[Part.CHARIOT] = 5 + has(build, Upgrade.CHARIOT_WOUNDS)
    wounds[Part.DRIVER] = 3 + has(build, Upgrade.DRIVER_WOUNDS)
    wounds[Part.GUARD] = 4 + has(build, Upgrade.GUARD_WOUNDS)
    wounds[Part.FIRST_MOUNT] = 2 + has(build, Upgrade.MOUNT_WOUNDS)
    wounds[Part.SECOND_MOUNT] = 2
    wounds[Part.THIRD_MOUNT] = 2 * has(build, Upgrade.THIRD_MOUNT)
    defence[Part.CHARIOT] = 4 + has(build, Upgrade.CHARIOT_DEFENCE)
    defence[Part.DRIVER] = 4 + has(build, Upgrade.DRIVER_DEFENCE)
    defence[Part.GUARD] = 4 + has(build, Upgrade.GUARD_DEFENCE)
    for mount in range(TEAM, PARTS):
        defence[mount] = 3 + has(build, Upgrade.MOUNT_DEFENCE)


@kernel
def _weapon(build: int) -> tuple[int, int]:
    """Its reach and its Piercing."""
    if has(build, Upgrade.CANNON):
        return CANNON, 3
    if has(build, Upgrade.ARQUEBUS):
        return ARQUEBUS, 1
    return (LONGBOW if has(build, Upgrade.LONGBOW) else BOW), 0
