"""The race's phases, commands, refusals and events."""

from wargym.envs.core.records import Codes


class Phase(Codes):
    BUILD = "choose a build"
    INITIATIVE = "choose plus or minus"
    REPAIR = "repair a wound"
    REJOIN = "rejoin or stay"
    PACE = "set the pace"
    ROUTE = "announce the route"
    SWEEP = "sweep or drive on"
    ANSWER = "answer the sweep"
    ATTACK = "shoot or strike"


class Order(Codes):
    PASS = "Decline: keep the points, stay beside the track, drive on, or make no attack."
    BUY = "Add the upgrade `option` to the build."
    INITIATIVE = "Add Initiative to the roll (`option` 1) or subtract it (−1)."
    REPAIR = "Repair one wound on the part `option`."
    REJOIN = "Return to the track and move."
    PACE = "Set the pace `option`: steady, reins or whip."
    ROUTE = (
        "Announce `option` pivots, each point being (inches, degrees); `amount` is a restart's free pivot."
    )
    SWEEP = "Sweep `target`. The guard aims `option` attacks at its driver and the rest at its guard."
    ANSWER = "Answer the sweeper `target`, with `option` attacks at its driver and the rest at its guard."
    SHOOT = "Shoot at `target`. For a cannon, `amount` is the distance named."
    STRIKE = "Strike the driver (`option` 1) or the guard (0) of `target`."


class Pace(Codes):
    STEADY = "Speed"
    REINS = "Speed − D6"
    WHIP = "Speed + D6"


class Part(Codes):
    CHARIOT = "chariot"
    DRIVER = "driver"
    GUARD = "guard"
    FIRST_MOUNT = "first mount"
    SECOND_MOUNT = "second mount"
    THIRD_MOUNT = "third mount"


TEAM = int(Part.FIRST_MOUNT)  # as the target of a hit: whichever mount is most hurt


class Status(Codes):
    ABSENT = "absent"
    RACING = "racing"
    WRECKED = "wrecked"
    FINISHED = "finished"
    REMOVED = "removed"


class Refusal(Codes):
    NONE = ""
    WRONG_PHASE = "that is not the decision at hand"
    NO_SUCH_OPTION = "there is no such option"
    CANNOT_BUY = "that upgrade costs too much, is already bought, or is a second weapon"
    UNHURT = "that part has no wound to repair"
    TOO_MANY_PIVOTS = "a move of this length does not allow so many pivots"
    PIVOT_TOO_SOON = "each pivot needs at least 3 inches straight before it"
    PIVOT_TOO_SHARP = "a pivot is at most 45 degrees"
    ROUTE_TOO_LONG = "the route is longer than the move"
    NO_FREE_PIVOT = "only a restart allows a pivot before moving"
    BAD_TARGET = "that chariot cannot be attacked"
    BAD_SPLIT = "the attacks cannot be split that way"
    OUT_OF_RANGE = "the target is out of range"
    CANNOT_FIRE = "the cannon cannot fire"
    BAD_DISTANCE = "a cannon's distance is from 12 to 48 inches"


class EventKind(Codes):
    BUILT = "a build is shown"
    INITIATIVE = "initiative is scored"
    PACE = "the pace is rolled"
    RESTART = "a chariot restarts from the centre line"
    SWEEP = "a chariot sweeps another"
    RAM = "a chariot rams another"
    THROWN = "a chariot is thrown forward"
    ACCIDENT = "a chariot meets a track edge"
    STRIKE = "a guard strikes"
    SHOT = "a guard shoots"
    BALL_LANDS = "a cannonball lands"
    BALL_STOPS = "a cannonball ends its bounce"
    MISFIRE = "a cannon misfires"
    WOUND = "a part is wounded"
    WRECK = "a chariot is wrecked"
    REPAIR = "a wound is repaired"
    FINISH = "a chariot finishes"
    REMOVAL = "a chariot is removed for driving the wrong way"
    MISJUDGED = "a length announced by eye is measured"
