"""The game's named numbers."""

from wargym.envs.core.records import Codes


class Phase(Codes):
    MOVE = "move"
    SHOOT = "shoot"
    ASSAULT = "assault"
    REGROUP = "regroup or disperse"
    HOLD = "hold position"


class Act(Codes):
    PASS = "`actor` does no more in this phase; or, in the enemy's turn, nobody reacts"
    END_PHASE = "go on to the next phase"
    MOVE = (
        "`actor` goes by way of the first `amount` points (at least one); `option` is 1, 2 or 3 for the gait"
    )
    SHOOT = "`actor` shoots at `target`, estimated `amount` inches away; `option` is 0 to wound, 1 to kill"
    BOLT = "as a shot, with the power"
    DREAD = "`actor` uses the power on `target`"
    ASSAULT = "`actor` closes with `target` and strikes; `option` is 0 to wound, 1 to kill"
    REGROUP = "`actor`, which is cut off, goes toward its squad"
    DISPERSE = "`actor` shifts to the first point"
    ORDER = "the officer `actor` gives `target` 1 AP"
    DEFEND = "in reaction, `actor` uses its defence"
    STEP = "in reaction, `actor` steps away to the first point"
    DEPLOY = "`actor` deploys at the first point, and its unit forms up round it"
    STAY = "the unit of `actor` deploys where it stands"
    DECLINE = "after a reaction, nobody else reacts"
    DEFER = "for bots: the menu is to list the other models that could act"
    SELECT = "for bots: the menu is to be about `actor`"


class Pick(Codes):
    """How far a bot is in choosing another model than the one that its menu is about."""

    OPEN = "it may ask to"
    ASKED = "it has asked to"
    MADE = "it has chosen one"


class Gait(Codes):
    """Its number is both its price in AP and the multiple of Move that it covers."""

    STAND = "stands"
    WALK = "walks"
    TROT = "trots"
    RUN = "runs"


class Aim(Codes):
    WOUND = "to wound"
    KILL = "to kill"


class Cover(Codes):
    NONE = "no cover"
    SLIGHT = "slight cover"
    PARTIAL = "partial cover"
    HEAVY = "heavy cover"
    TOTAL = "total cover"


class Going(Codes):
    OPEN = "open ground"
    MODERATE = "moderate ground"
    HARD = "hard ground"
    VERY_HARD = "very hard ground"
    JUMP = "a jump"


class ReactionRule(Codes):
    AUTOMATIC = "it may always react"
    TEST = "it must roll under its Activation"
    PERCENT = "its chance is its Activation × 10%"
    COMMAND = "it must roll under its Command"


class ColdBlood(Codes):
    NO = ""
    ALWAYS = "cold blood"
    WHILE_STRONG = "cold blood while the army has half its points"


class Fright(Codes):
    NONE = ""
    FLIGHT = "flees"
    PARALYSIS = "is paralysed"


class Goal(Codes):
    HOLD = "hold the objectives"
    BREAK_THROUGH = "break through"
    KILL_COMMANDER = "kill the commander"


class Outcome(Codes):
    FAILURE = "failure"
    PARTIAL = "partial success"
    SUCCESS = "success"


class Refusal(Codes):
    NONE = ""
    NOT_NOW = "that cannot be done at this point of the turn"
    NOT_YOURS = "the actor is not one of your models on the table"
    BAD_TARGET = "that cannot be the target"
    BAD_OPTION = "the option or the amount makes no sense for that command"
    STUNNED = "the model can do nothing this turn"
    NO_POINTS = "the model has too few AP, and its officers too few command points"
    WOUNDED = "a wounded model cannot move"
    HAS_MOVED = "the model has had its move in this phase"
    MUST_REJOIN = "the model must move toward its squad"
    IN_COHESION = "the model is not cut off"
    IN_CONTACT = "the model is in contact with an enemy"
    UNARMED = "the model has no such attack, or no Power left"
    OUT_OF_RANGE = "the target is out of range"
    OUT_OF_SIGHT = "the target is out of sight"
    TOO_SLOW = "its Activation is too low, and no officer can pay the difference"
    NOT_THREATENED = "the enemy's action does not threaten that model"
    NOT_AWAY = "a step must end farther from the enemy that is acting"
    # In the order of `Obstacle`.
    OFF_TABLE = "the base would not be wholly on the table"
    IN_TERRAIN = "the base would be in terrain that it cannot enter"
    ON_A_BASE = "the base would be on another"
    NEAR_ENEMY = "only an assault may end so near an enemy"
    TOO_FAR = "there is no way there within the move"
    # Since v1.
    HAS_REACTED = "the model has had its reaction to this action"
    UNSEEN = "the model does not see the enemy that is acting"
    DEPLOYED = "that unit has deployed"
    OUT_OF_ZONE = "the spot is not in your deployment zone"
    NO_ROOM = "the unit has no room there"


class EventKind(Codes):
    TURN = "side `actor` begins turn `value`"
    ORDERED = "`actor` gives `target` an AP for `value` command points"
    URGED = "`actor` pays `value` command points for `target` to react"
    HESITATED = "`actor` fails to react"
    STOPPED = "`actor` fails its test for the going `value`"
    ATTACKED = "`actor` makes the attack `value` on `target`"
    MISJUDGED = "`actor` misjudges the range to `target`"
    FOILED = "the action of `actor` is no longer possible"
    FELL_SHORT = "`actor` does not reach `target`"
    MISSED = "`actor` misses `target`"
    COVER_SAVED = "cover saves `target`"
    ARMOUR_SAVED = "armour saves `target`"
    UNHARMED = "`target` is hit, and unharmed"
    WOUNDED = "`target` is wounded"
    MAIMED = "`target` loses a wound, and has `value` left"
    KILLED = "`target` is killed"
    RECOVERED = "`actor` can move again"
    DISORIENTED = "`actor` is cut off, and fails its test"
    RECALLED = "`actor` is cut off, and must rejoin"
    LEADERLESS = "`actor`, the last of its squad, does nothing"
    STOOD_FIRM = "`actor` passes its morale test"
    DAUNTED = "`actor` fails its morale test"
    FRIGHTENED = "`actor` suffers the fright `value`"
    SCORED = "side `actor` holds `value` objectives"
    ENDED = "side `actor` ends with the outcome `value`"
