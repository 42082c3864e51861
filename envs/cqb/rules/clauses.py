"""Abilities as data. Each is a few clauses, and a clause is a trigger, conditions and an effect."""

from wargym.envs.core.records import Array, Bool, Codes, Float32, Int8, Int64, Record, UInt8, sized
from wargym.envs.cqb.rules.profile import MAX_MODELS

MAX_CLAUSES = 255  # in one game; models that have the same ability share its clauses
MAX_MARKS = 63
FIRST_ACTION = 64  # USE takes the action that clause `option - FIRST_ACTION` begins
ANY_SLOT = 255


class Trigger(Codes):
    """When a clause applies. The first five take modifiers; the others are events."""

    ALWAYS = "at all times"
    ROLLS = "it makes a success roll, or picks the target of an attack or a charge"
    IS_TARGETED = "it is the target of an attack or a charge"
    INJURES = "it causes an injury roll"
    IS_INJURED = "an injury roll is made against it"

    STARTS = "the game starts"
    ACTIVATES = "its activation begins"
    FINISHES = "its activation ends"
    MOVES = "it ends any move"
    SHOOTS = "it shoots"
    HITS = "after an injury roll that its attack caused"
    IS_HIT = "after an attack's injury roll against it"
    IS_MISSED = "an attack misses it"
    FALLS = "it is taken Out of Action"
    ACTION = "it takes this as an action, once in an activation"
    THEN = "the action above has succeeded"


class Effect(Codes):
    """Modifiers, then from BLOOD what an event does."""

    DICE = "`amount` more DICE"
    CRITICAL_SOONER = "a critical needs `amount` less"
    REROLL = "a failure is rolled again, and any 1 then fails and puts it Down"
    PERSIST = "a risky failure does not end the activation"
    MARKER_LIMIT = "no more than `amount` markers hinder the roll"
    FORBID = "the attack or the charge is not allowed"
    KEYWORDS = "the attack has `keywords`"
    INJURY_DICE = "`amount` more INJURY DICE"
    INJURY_MODIFIER = "`amount` more to the total"
    KEPT_DICE = "`amount` more dice are summed"
    RESULT = "the injury is `result` instead"
    MOVEMENT = "`amount` more inches of Movement"
    CHEAPER_BLOODBATH = "its Bloodbaths cost `amount` less"
    MORALE_DICE = "`amount` more DICE to its force's morale"
    NO_MORALE = "its force does not test morale"
    NO_LOSS = "its fall does not count for morale"
    NO_DASH = "it cannot Dash"
    NO_RETREAT = "it cannot Retreat"
    NO_STANDING = "it cannot stand up"
    NO_HEALING = "no friend can remove its blood"
    KEEP_INFECTION = "its infection is spent only on Bloodbaths"
    NO_PARTING_BLOW = "the other does not strike it as it retreats"
    DASH_CLEAR = "its Dash may leave a melee"
    BEST_CHARGE_DIE = "its charge die is the better of two"
    CHARGE_UNSEEN = "it may charge the other without seeing it"
    STRIKE_FRIENDS = "it may fight the other, a friend"
    GUARDED = "the other, a friend, may take its hits"
    JOIN = "it may activate together with the other, a friend"
    FORWARD = "it may deploy within `amount` inches of its entrances"
    ANY_ENTRANCE = "it may deploy at any entrance"
    LOOKOUT = "no enemy infiltrates within `amount` inches"
    DEFUSE = "a risky roll clears an enemy's mine that it touches"
    IGNORE_MINES = "mines do not hurt it"

    BLOOD = "`amount` blood markers"
    INFECTION = "`amount` infection markers"
    BLESSING = "`amount` blessing markers"
    HEAL = "removes `amount` blood markers"
    CURE = "removes `amount` markers, blood first and then infection"
    MARK = "gives it the `mark`, which conditions can ask for"
    UNMARK = "takes the `mark` away"
    DIG_IN = "it has cover until it moves"
    ZEAL = "`amount` more DICE to its force's next morale test"
    STAND_UP = "it stands up"
    KNOCK_DOWN = "it goes Down"
    TAKE_OUT = "it is taken Out of Action"
    RELEASE = "it leaves play, and is no loss"
    INJURY = "an injury roll with `amount` INJURY DICE, `keywords`, and `kept` more dice summed"
    STRIKE = "it strikes the other once, with its best weapon; if it is the other, the nearest enemy"
    SHOOT = "it shoots once at the nearest enemy that it can, outside a melee"
    CHARGE = "it charges the nearest enemy within `range` that meets the conditions"
    PUSH = "it goes `amount` inches straight away from the attack; toward it, if less than 0"
    MOVE = "its player may move it `amount` inches, out of any melee"
    JUMP = "it is set down within `amount` inches, through walls"
    JUMP_TO_TERRAIN = "the same, ending against terrain"
    JUMP_TO_OTHER = "it is set down beside the other"
    SWAP = "it changes places with the other"
    SWALLOW = "the model swallows it: it bleeds as that one activates, and comes out if that one falls"
    DISGORGE = "it lets out the one that it swallowed"
    MINE = "it mines the terrain that it touches"
    ACTIVATE = "it is the next to activate"
    FINISH = "its activation ends"
    NOTHING = "for the clause that begins an action"


class Fact(Codes):
    """What a condition may ask: of the roll, from DOWN of the model, and from OTHER_DOWN of the other."""

    MELEE = "a melee attack"
    RANGED = "a ranged attack"
    CHARGE = "a charge"
    DASH = "the roll for a Dash"
    CRITICAL = "a critical"
    BLOODBATH = "a Bloodbath"
    LONG_RANGE = "beyond half the weapon's range"
    COVER = "the target has cover from the attacker"
    DIRECT_HIT = "the target is under the point that was hit"
    SHELTERED = "the target has cover from that point"
    SECOND_ATTACK = "the weapon's second attack in one action"
    THIRD_ATTACK = "its third"
    MINOR_RESULT = "the injury roll gave a minor hit"
    DOWN_RESULT = "it gave Down"
    OUT_RESULT = "it gave Out of Action"
    MARKERS_PLACED = "it placed markers"

    DOWN = "it is Down"
    ENGAGED = "it is within 1 inch of an enemy"
    CHARGED = "it has charged this turn"
    CHARGED_FIRST = "that was its first action"
    FOUGHT = "it has fought this turn"
    STRUCK_FRIEND = "its last blow this turn was at a friend"
    DASHING = "it is making the move of a Dash"
    BY_TERRAIN = "it touches terrain"
    BLED_OUT = "it has 6 blood markers"
    BLOOD_NEARBY = "its friends within 4 inches have 3 blood markers between them"
    FULL = "it has swallowed a model"
    FIRST_TURN = "it is turn 1"
    SOURCE_DOWN = "the model whose aura this is, is Down"
    SEES_SOURCE = "it sees that model"

    OTHER_DOWN = "the other is Down"
    OTHER_GONE = "the other is off the table"
    OTHER_ACTIVATED = "the other has activated this turn"
    OTHER_BLEEDING = "the other has blood markers"
    OTHER_ENGAGED = "the other is within 1 inch of an enemy"
    OTHER_FRIEND = "the other is on its side"
    OTHER_ACCOMPANIED = "the other is within 1 inch of one of its own side"
    OTHER_IS_SOURCE = "the other is the model whose aura this is"


class Whom(Codes):
    SELF = "the model"
    OTHER = "the other party: the target, or the attacker"
    SOURCE = "the model whose aura this is"
    FRIENDS = "its side, itself included"
    ENEMIES = "its enemies"
    OTHERS = "everyone else"


class Count(Codes):
    """What an amount is multiplied by."""

    ONE = "1"
    BLOOD = "the model's blood markers"
    OTHER_BLOOD = "the other's blood markers"
    MARKERS_PLACED = "the markers that the injury roll placed"


class Roll(Codes):
    NONE = "the action needs no roll"
    PLAIN = "a success roll"
    RISKY = "a risky success roll"


class Clause(Record):
    """Conditions that cannot change in play are worked out with the setup, into `selves` and `others`."""

    trigger: Int8
    effect: Int8
    aura: Int8  # Whom it applies to, `within` so many inches of a model that has it; or SELF
    on: Int8  # Whom an event's effect falls on; several, within `inches`. For an action, its possible targets
    per: Int8
    die: Int8  # the sides of a die that is rolled for the amount
    kept: Int8
    cost: Int8  # blood markers, as a spell
    roll: Int8
    action: Int8  # for THEN, the clause that begins its action
    sight: Bool  # an action's target must be seen
    about_other: Bool  # a condition needs there to be another party
    within: Float32
    inches: Float32
    nearer: Float32  # the other must be within so many inches
    further: Float32  # and beyond so many
    amount: Int64  # a number, or bits for keywords and marks
    keywords: Int64
    once: Int64  # the bit of the mark that says that it has been used
    facts: Int64  # a bit for each Fact that must hold
    banned_facts: Int64
    any_keywords: Int64  # the attack must have one of these
    banned_keywords: Int64
    marks: Int64
    banned_marks: Int64
    slots: Array[UInt8] = sized(MAX_MODELS)  # of each model, a bit for each weapon that has it; or ANY_SLOT
    selves: Array[Bool] = sized(MAX_MODELS)
    others: Array[Bool] = sized(MAX_MODELS)


class Clauses(Record):
    """All those in play, the actions first. What no model has costs only a look at one bit."""

    effects: Int64  # a bit for each Effect
    triggers: Int64
    used: Int64
    actions: Int64
    turn_marks: Int64  # the marks that are lost at the end of a turn
    activation_marks: Int64  # and at the end of the marked model's activation
    rows: Array[Clause] = sized(MAX_CLAUSES)
