"""What the rules read of a model: its profile, weapons, keywords and abilities, and the game's limits."""

from wargym.envs.core.records import Array, Bool, Codes, Float32, Int8, Int64, Record, sized

MAX_BANDS = 4
MAX_BAND_MODELS = 56  # in all the bands together; 350 ducats buy 14 at most
MAX_HORDE_MODELS = 40
MAX_MODELS = MAX_BAND_MODELS + MAX_HORDE_MODELS
MAX_WEAPONS = 6  # grenades and unarmed attacks included
MAX_ATTACKS = 6  # the largest X of AUTOMATIC and CLEAVE
MAX_DICE = 6  # the largest bonus or penalty on a profile or a weapon
ENTRANCES_PER_BAND = 3
MAX_ENTRANCES = MAX_BANDS * ENTRANCES_PER_BAND
MAX_CRATES = 8


class Keyword(Codes):
    """A weapon's keywords, then the rules that single weapons have."""

    ARMOUR_PIERCING = "the target's armour is 1 weaker"
    ASSAULT = "may be shot in an activation with a charge or a fight"
    BLOCK = "a model that charged this turn fights the bearer at -1 DICE"
    CRITICAL = "a critical gives +2 INJURY DICE"
    CUMBERSOME = "takes two hands even when STRONG"
    DEADLY = "the injury roll sums one more die"
    FIRE = "one more blood marker"
    GAS = "one more blood marker"
    SHRAPNEL = "one more blood marker"
    FLAMETHROWER = "hits with no roll"
    HEAVY = "no die on a charge; may not be shot in an activation with any movement"
    IGNORE_ARMOUR = "armour does not count, unless IMPERVIOUS"
    IGNORE_COVER = "cover does not count"
    IGNORE_LONG_RANGE = "long range does not count"
    IGNORE_OFF_HAND = "no penalty as the second melee weapon"
    INFECTION_MARKERS = "places infection in place of blood"
    PISTOL = "shoots and fights, both in one activation"
    RELOAD = "the activation ends after the attack"
    RISKY = "a miss ends the activation"
    SCATTER = "a missed blast lands elsewhere"
    SHOTGUN = "long range gives -1 INJURY DICE in place of -1 DICE"

    ONE_TARGET = "all its shots go at one target (Automatic Rifle)"
    TWO_BURSTS = "may be shot in two Shoot actions (Submachine Gun)"
    ONE_USE = "is gone once used (Satchel Charge)"
    CRITICAL_IGNORES_ARMOUR = "a critical ignores armour (Sniper Rifle, Incendiary Grenades, Molotov)"
    MERCY = "ignores the armour of a Down target (Misericordia)"
    MAIN_HAND_BONUS = "loses its +DICE as the second melee weapon (Flail)"
    SILENCED = "+1 DICE when shot from cover (Silenced Pistol)"
    OVERWHELMING = "+1 DICE for each other friend within 3 inches (a Thrall's unarmed attack)"
    SEPARATE = "attacks in an action of its own, once in an activation (Trample)"
    EACH_ENEMY = "no two of its blows go at one enemy (Tenderizer Maul)"
    LINE = "strikes every model between the shooter and its target too (Flame Cannon)"


class Ability(Codes):
    """A model's keywords, then its abilities, then the special actions that it may take.

    Most abilities are not here: they are clauses, written in `configs/cqb/catalogue/abilities.toml`.
    """

    ELITE = "a tag"
    BLACK_GRAIL = "enemies test morale at -1 DICE"
    COURT = "tests morale against the Black Grail with no penalty"
    DEMONIC = "has NEGATE FIRE"
    FEAR = "is fought at -1 DICE, and ignores FEAR"
    FLYING = "moves over other models, though not through walls"
    INFILTRATOR = "deploys last, out of the enemy's sight and beyond 8 inches"
    LEADER = "+1 DICE to morale while standing"
    NEGATE_FEAR = "ignores FEAR"
    NEGATE_FIRE = "takes no marker from FIRE"
    NEGATE_GAS = "takes no marker from GAS"
    NEGATE_SHRAPNEL = "takes no marker from SHRAPNEL"
    NEGATE_HEAVY = "ignores HEAVY"
    SKIRMISHER = "may move D3 inches when charged"
    STRONG = "ignores HEAVY, and holds one two-handed melee weapon in one hand"
    TOUGH = "its first Out of Action becomes Down"

    UNDEAD_FORTITUDE = "-1 INJURY DICE against it, except from FIRE"
    MACHINE_ARMOUR = "Down becomes a minor hit, and its charge die is a D3"
    BLAST_SUIT = "-1 INJURY DICE against it from SHRAPNEL (Combat Engineer)"
    SEALED = "-1 INJURY DICE against it from GAS (Artillery Witch)"
    MEMENTO_MORI = "its first Out of Action has no effect (War Prophet)"
    SHOCK_CHARGE = "its charge die is the better of two (Shock Trooper)"
    ABSOLUTE_FAITH = "its blood markers cannot hinder its shots (Sniper Priest)"
    FEARLESS_AURA = "its band's models within 8 inches ignore FEAR (Trench Cleric)"
    FINISH_THE_FALLEN = "+1 INJURY DICE in melee on the Down, unless Black Grail or DEMONIC (Combat Medic)"
    BODYGUARD = "may take a hit, other than a blast, for a friend within 1 inch"
    STIGMATA = "blood that it regenerates becomes a blessing (Stigmatic Nun)"
    STEALTH = "is shot at -1 DICE (Death Commando)"
    UNHOLY_HYMNS = "enemies within 8 inches roll at -1 DICE (Chorister)"
    CONTAGION = "a melee attack that places markers adds an infection marker (Lord of Tumours)"
    PARASITE = "a melee attack that places markers heals one of its own (Corpse Guard)"
    QUICK_TO_RISE = "stands up at full Movement (Hound)"
    DISEASE_CARRIER = "an enemy that activates within 1 inch gains an infection marker (Hound)"
    DARK_BLESSING = "when it falls, the nearest ELITE friend gains a blessing (Wretched)"
    EARNS_FREEDOM = "leaves play when it takes an ELITE Out of Action (Wretched)"
    SHOVEL = "has cover until it first moves"
    EXPERT_MEDIC = "+2 DICE with a Medi-kit (Combat Medic)"

    AIM = "risky action at +2 DICE: +2 DICE to its shots this activation (Sniper Priest)"
    BLESS = "risky action: a blessing for a friend within 6 inches (Trench Cleric)"
    FORTIFY = "risky action: has cover until it moves (Combat Engineer)"
    HOLD_YOUR_FIRE = "action: ends its activation and names a visible enemy to activate next (Lieutenant)"
    LAY_ON_HANDS = "action: removes 1 blood marker within 6 inches, 3 on a critical (War Prophet)"
    LOUDSPEAKERS = "risky action at +2 DICE: friends within 8 inches advance 3 on the enemy (War Prophet)"
    MEDI_KIT = "risky action: within 1 inch, stands a friend up or removes a blood marker"
    ORTHODOXY = "risky action at +1 DICE: Down friends within 8 inches stand up (Castigator)"
    PUPPET_MASTER = "risky action: moves a visible model within 12 inches by D6 inches (Heretic Priest)"


class Weapon(Record):
    """A weapon as printed. CQB's own changes, to range and blasts, are made by the rules."""

    range: Float32  # inches; 0 if it cannot shoot
    reach: Float32  # what the game's cap leaves of its range; filled in with the setup
    blast: Float32  # the X of BLAST; 0 without
    melee: Bool  # it can fight, as a PISTOL can
    hands: Int8  # 0 for grenades and unarmed attacks, which are never paired with a second weapon
    dice: Int8
    injury_dice: Int8
    injury_modifier: Int8
    automatic: Int8  # shots in one Shoot action; 0 counts as 1
    cleave: Int8  # attacks in one Fight action; 0 counts as 1
    cost: Int8  # the X of GOETIC: the blood markers that each attack takes
    has: Array[Bool] = sized(len(Keyword))
    keywords: Int64  # the same as bits; filled in with the setup


class Profile(Record):
    """One model with all its kit."""

    movement: Float32  # inches
    radius: Float32  # of its base, in inches
    ranged: Int8  # DICE; a model with "-" is given no weapon of that kind
    melee: Int8
    armour: Int8  # the injury modifier of its profile, armour and shield together: 0 or less
    impervious: Int8  # the part of `armour` that nothing ignores or pierces
    injury_dice: Int8  # on every injury roll against it, as a Martyr Penitent's -1
    dash_dice: Int8
    regenerate: Int8  # the X of REGENERATE
    fireteam: Int8  # the two models of a band that share a number above 0 are a FIRETEAM
    shield: Bool  # it holds a shield, so it fights with one weapon
    has: Array[Bool] = sized(len(Ability))
    weapon_count: Int8
    weapons: Array[Weapon] = sized(MAX_WEAPONS)
