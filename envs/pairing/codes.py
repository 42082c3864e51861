"""The draft's limits, steps, commands, refusals and events."""

from wargym.envs.core.records import Codes

MIN_PLAYERS, MAX_PLAYERS = 3, 10
BATTLE_POINTS = 20.0  # the two scores of a battle add up to this
SCENARIOS = (
    "Every Life Counts",
    "Rout Them",
    "Protect the Weak",
    "Powers of Chaos",
    "Collapse",
    "Treasure Hunt",
)
EVEN_SCORE = BATTLE_POINTS / 2
SCENARIO_COUNT = len(SCENARIOS)
MAX_BANDS = 8
MAX_CELLS = 5 * MAX_PLAYERS**2  # ten players on five maps
CELL_SLOTS = 256  # eight players on four maps; a larger sheet packs two cells into each
MAX_NOISE = 10.0
MAX_MOVES = 36  # the pairs among nine armies
LAST_HAND = 4  # a round that begins with no more armies than this pairs them all

# The places of a round's battles: THROWN + side for that side's thrown army, KEPT + side for its kept one.
THROWN, KEPT, PLACES = 0, 2, 4

# A cell's scores: on the table that side 0 picks, on side 1's, and where neither picks.
BEST, WORST, MIDDLE, TABLES = 0, 1, 2, 3


class Family(Codes):
    """The shipped procedure whose rounds and ending a procedure has."""

    INTER_REGION = "inter-region"
    WTC = "wtc"
    CROSSED = "crossed"
    WARMACHINE = "warmachine"


class Objective(Codes):
    POINTS = "points"
    WIN = "win"
    STANDING = "standing"
    MAJORITY = "majority"


class Step(Codes):
    DRAW = "draw"
    BLACKLIST = "blacklist"
    THROW = "throw"
    CLICK = "click"
    CHOOSE = "choose"
    OVER = "over"


class Order(Codes):
    PASS = "End the blacklist, keeping the other advantage points as rerolls."
    BAR = "Bar the enemy army `actor` from the scenario `option`."
    THROW = "Throw the army `actor`."
    CLICK = "Click the armies `actor` and `target` against the enemy's thrown army."
    CHOOSE = "Choose the clicked enemy army `actor` to play the thrown one."


class Refusal(Codes):
    NONE = ""
    WRONG_STEP = "the draft is at another step"
    NOT_IN_HAND = "that army is not in the hand"
    NOT_CLICKED = "that army was not clicked"
    NOT_DRAWN = "that scenario is not drawn for this round"
    ALREADY_BARRED = "that army is already barred from that scenario"
    NO_WAY_OUT = "the ban would leave the enemy no legal way to finish the round"
    BARRED = "the blacklist forbids it, or would leave no legal way to finish the round"


class EventKind(Codes):
    DREW = "side `actor` drew the scenario `value` for the place `target`"
    BARRED = "side `actor` barred the enemy army `target` from the scenario `value`"
    THREW = "side `actor` threw the set of armies `value`"
    CLICKED = "side `actor` clicked the set of armies `value`"
    PAIRED = "battle number `value` was made"
