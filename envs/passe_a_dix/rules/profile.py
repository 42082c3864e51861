"""What is printed on a profile card, as the rules read it."""

from typing import Annotated

from wargym.envs.core.kernel import kernel
from wargym.envs.core.records import Array, Bool, Codes, Float32, Int8, Record, UInt8, sized

MAX_BAND = 10
MAX_PER_CARD = 3
MAX_NAME = 40
COLUMNS = 6


class Skill(Codes):
    LEADER = "Leader"
    REACH = "Reach"
    FOLLOW_UP = "Follow-up"
    ARMOUR_PIERCING = "Armour-piercing"
    FLAWLESS = "Flawless"
    AUTHORITY = "Authority"
    MASTERY = "Mastery"


class Card(Codes):
    INACTIVE = "Inactive"
    PARRY = "Parry"
    QUICK = "Quick"
    NORMAL = "Normal"
    BRUTAL = "Brutal"


class Formula(Codes):
    STONE_PRAYER = "Stone Prayer"
    BRAMBLE_LITANY = "Bramble Litany"
    WIND_INFLUENCE = "Wind's Influence"
    VIOLENT_GUST = "Violent Gust"


class Element(Codes):
    AIR = "air"
    EARTH = "earth"
    WATER = "water"
    FIRE = "fire"


class Circle(Codes):
    NONE = "no alchemist"
    OUTER = "Outer Circle"
    INNER = "Inner Circle"


SKILLS, CARDS, FORMULAS = len(Skill), len(Card), len(Formula)


class Profile(Record):
    radius: Float32
    card: Int8  # models of a band with the same number are activated together
    hero: Bool
    stature: Annotated[Int8, range(4)]  # the rulebook's size
    ap: Int8
    mind: Int8
    reflexes: Int8
    combat: Int8
    defence: Int8
    life: Array[Int8] = sized(3)  # white, yellow and red boxes
    walk: Int8
    charge: Int8
    run: Int8
    damage: Array[Int8] = sized(COLUMNS)
    weapon_skill: Int8
    weapon_range: Int8  # 0 without a ranged weapon
    weapon_damage: Array[Int8] = sized(COLUMNS)
    skills: Array[Bool] = sized(SKILLS)
    tough: Int8
    expert: Int8  # a Card; Inactive, which rolls nothing, stands for none
    circle: Annotated[Int8, Circle]
    stones: Int8
    capacity: Int8  # of components
    formulas: Array[Bool] = sized(FORMULAS)


class Band(Record):
    """A list, ready to be put on the table."""

    count: Int8
    cards: Int8
    element: Int8
    profiles: Array[Profile] = sized(MAX_BAND)
    title: Array[UInt8] = sized(4 * MAX_NAME)
    names: Array[UInt8] = sized(MAX_BAND, 4 * MAX_NAME)


@kernel
def total_life(profile: Profile) -> int:
    return profile.life[0] + profile.life[1] + profile.life[2]
