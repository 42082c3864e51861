"""What a game of CQB is made of: the fixed `Setup`, and the `Crawl` that play changes."""

from typing import Annotated, Any

from wargym.envs.core.kernel import kernel
from wargym.envs.core.limits import Below
from wargym.envs.core.memory import prefetch, size_of
from wargym.envs.core.menu import Inches
from wargym.envs.core.records import Array, Bool, Codes, Float32, Int8, Int32, Int64, Record, UInt8, sized
from wargym.envs.core.state import GameState, Relations
from wargym.envs.cqb.codes import Injury, Order
from wargym.envs.cqb.rules.clauses import MAX_CLAUSES, Clauses, Trigger
from wargym.envs.cqb.rules.profile import (
    MAX_ATTACKS,
    MAX_BANDS,
    MAX_CRATES,
    MAX_ENTRANCES,
    MAX_WEAPONS,
    Profile,
    Weapon,
)
from wargym.envs.cqb.rules.profile import MAX_MODELS as MAX_MODELS
from wargym.envs.ground.bodies import Bodies
from wargym.envs.ground.distances import Signposts
from wargym.envs.ground.layout import MAX_PIECES, Ground

HORDE = 0  # its seat and its team; the bands sit from 1
SEATS = 1 + MAX_BANDS

TURNS, RELICS_TO_WIN, STEALS_FROM, MAX_RANGE = 4, 3, 4, 8.0  # by the book; the setup has those in play
MAX_TURNS = 12
TOKENS = 20  # by the book, and at most
RELICS_PER_CRATE = 2
MAX_CACHES = MAX_CRATES * (1 + RELICS_PER_CRATE)  # every crate, and every relic dropped
MAX_MARKERS = 6  # of each kind
RELIC = MAX_WEAPONS  # the weapon slot that names a relic thrown as a grenade
NO_WEAPON = RELIC + 1  # and that of an injury that an ability causes
NAME_BYTES = 48
MAX_VERDICTS = 8
MAX_TASKS = MAX_MODELS + 1  # enough for a blast that strikes everyone

_FETCHED_MODELS = 20  # the bands', and the first of the Horde's

Number = Annotated[Int8, range(MAX_MODELS)]  # of a model
NumberOrNobody = Annotated[Int8, range(-1, MAX_MODELS)]
NumberFromOne = Annotated[Int8, range(MAX_MODELS + 1)]  # 0 is nobody
Slot = Annotated[Int8, range(RELIC + 1)]
Markers = Annotated[Int8, range(MAX_MARKERS + 1)]


class Phase(Codes):
    """The question that the seat to move must answer."""

    DEPLOY = "deploy a model"
    CHOOSE = "choose a model to activate"
    ACT = "take an action, or end the activation"
    CREEP = "move a token"
    # Asked in this order, in the middle of an action.
    EVADE = "move a charged skirmisher, or a model that an ability lets move"
    GUARD = "let a bodyguard take the hit"
    HINDER = "spend blood markers"
    HELP = "spend blessing markers"


class Fate(Codes):
    NONE = "is on the table, or has yet to appear"
    OUT_OF_ACTION = "is Out of Action"
    LEFT = "has left the table"
    FLED = "has fled"
    FREED = "has earned its freedom"
    SWALLOWED = "is inside another model"


LOST = (Fate.OUT_OF_ACTION, Fate.FLED, Fate.SWALLOWED)


class Step(Codes):
    SUCCESS_ROLL = "a success roll"
    INJURY_ROLL = "an injury roll"
    CHARGE_MOVE = "a charge that has been declared"
    EVENT = "an event that abilities may answer"
    FREE_MOVE = "a move that an ability allows"


class Stride(Codes):
    """What a model's next move would be."""

    MOVE = "its Move action"
    DASH = "the move that a Dash has earned"
    RETREAT = "the move that ends a Retreat"


class Claim(Codes):
    """What players at a real table may overrule."""

    SIGHT = "the attacker sees the target"
    COVER = "the target has cover from the attacker"
    IN_RANGE = "the target is within range of the attacker's shots"
    LONG_RANGE = "the target is at long range"
    CHARGE_RANGE = "the target is near enough to be charged"


class Verdict(Record):
    """The players' word on a claim. It stands until either model moves."""

    claim: Annotated[Int8, Claim]
    holds: Bool
    attacker: Number
    target: NumberOrNobody
    spots: Array[Float32] = sized(2, 2)  # where the two stood


class ActionsTaken(Record):
    """What a model has done this turn. The order of the fields keeps a `Model` to 64 bytes."""

    activated: Bool
    over: Bool  # its activation has ended
    slowed: Bool  # it had to stand up
    moved: Bool  # by a Move, a Charge or a Retreat
    charged: Bool
    dashed: Bool
    stride: Annotated[Int8, Stride]
    tried_relic: Bool
    aimed: Bool
    own_actions: UInt8  # a bit for each SEPARATE weapon that it has used
    fight_left: Bool  # it has fought only with SEPARATE weapons
    charged_first: Bool  # a Charge was its first action
    finished: Bool  # abilities have answered the end of its activation
    specials: Int64  # a bit for each Ability used as an action
    shoot_actions: Int8
    gun: Slot  # the weapon slot that it shot with
    fought: Bool
    reloading: Bool
    # The Shoot or Fight action in hand, which may hold several attacks.
    attacking: Int8  # its Order, or PASS
    weapon: Slot
    off_hand: Bool
    attacks_made: Annotated[Int8, range(MAX_ATTACKS + 1)]  # with this weapon
    targets: Array[NumberOrNobody] = sized(MAX_ATTACKS)


class Model(Record):
    """A model's condition. Its place is in `Crawl.bodies` and its profile in the setup, at the same index."""

    seat: Annotated[Int8, range(SEATS)]
    fate: Annotated[Int8, Fate]
    down: Bool
    blood: Markers
    infection: Markers
    blessings: Markers
    relic: Bool
    reprieved: Bool  # TOUGH or its like has been used
    dug_in: Bool  # it has cover in the open until it moves
    used_up: UInt8  # a bit for each ONE_USE weapon that is gone
    hit_by: NumberOrNobody  # the member of the acting fireteam that has hit it, or NOBODY
    # Advice for menus, views and shaping, which `errands.py` keeps. No rule reads it.
    errand: Annotated[Int8, range(-1, MAX_CACHES)]  # the cache that it should make for, or NOBODY
    trip: Float32  # inches left to walk to bring a relic out
    hope: Float32  # roughly, the chance that it will
    leeway: Float32  # inches to its nearest enemy, if it has an errand
    deeds: ActionsTaken  # the name of this field is stored in saved games


class Force(Record):
    """A band, or the Horde."""

    shaken: Bool
    relics_out: Int8
    named: NumberOrNobody  # the model that it must activate next, or NOBODY
    zeal: Markers  # DICE for its next morale test


class Token(Record):
    on_table: Bool
    x: Inches
    y: Inches


class Cache(Record):
    """A crate, or a spot where a relic was dropped."""

    relics: Int8
    x: Inches
    y: Inches
    radius: Inches


class Task(Record):
    """A part of an action that is still to be resolved. It waits here while questions are asked."""

    step: Annotated[Int8, Step]
    order: Annotated[Int8, Order]  # the action that it belongs to
    actor: Number
    target: NumberOrNobody
    option: Annotated[Int8, range(128)]  # the weapon slot, or the Ability
    off_hand: Bool
    critical: Bool
    repeats: Annotated[Int8, range(MAX_ATTACKS)]  # further blows of a CLEAVE at a retreating model
    asked: Annotated[Int8, Phase]  # the Phase of the last question about it
    marker_dice: Int8  # what the markers spent on it add
    bloodbath: Bool
    x: Inches  # where it is aimed, or where it hit
    y: Inches
    ordinal: Int8  # among its weapon's attacks in one action, from 1
    reaction: Bool  # an ability made this attack
    trigger: Annotated[Int8, Trigger]  # of an EVENT
    result: Annotated[Int8, Injury]  # as rolled
    markers: Annotated[Int8, range(2 * MAX_MARKERS)]  # that the injury placed
    kept: Annotated[Int8, range(3)]  # more dice to sum
    keywords: Int64  # a bit for each Keyword that it has besides its weapon's


class Bases(Bodies):
    count: Annotated[Int32, range(MAX_MODELS + 1)]


class Crawl(GameState):
    turn: Annotated[Int8, Below("turns", 0, 1)]  # from 1; 0 while deploying
    phase: Annotated[Int8, Phase]
    band: Annotated[Int8, range(SEATS)]  # the band that deployed or activated last
    active: NumberOrNobody  # the model that is acting, or NOBODY
    partner: NumberOrNobody  # the other member of its fireteam, if they act together; or NOBODY
    creeping: Annotated[Int8, range(TOKENS)]  # the token to be moved
    cache_count: Annotated[Int8, range(MAX_CACHES + 1)]
    task_count: Annotated[Int8, range(MAX_TASKS + 1)]
    verdict_count: Annotated[Int8, range(MAX_VERDICTS + 1)]
    called: NumberFromOne  # the model that an ability has made the next to activate
    forces: Array[Force] = sized(SEATS)
    bodies: Bases  # early, since the driver fetches only the start of a state ahead of time
    tokens: Array[Token] = sized(TOKENS)
    caches: Array[Cache] = sized(MAX_CACHES)  # the crates come first
    models: Array[Model] = sized(MAX_MODELS)
    tasks: Array[Task] = sized(MAX_TASKS)  # a stack
    verdicts: Array[Verdict] = sized(MAX_VERDICTS)
    marks: Array[Int64] = sized(MAX_MODELS)  # a bit for each mark that abilities have put on a model
    swallowed: Array[NumberFromOne] = sized(MAX_MODELS)  # the model that is inside each
    mines: Array[NumberFromOne] = sized(MAX_PIECES)  # who mined each piece of terrain

    @staticmethod
    def relations(states: Any, setups: Any) -> Relations:
        tasks = states.tasks
        takes = (tasks.step == Step.SUCCESS_ROLL) & (tasks.order == Order.TAKE)
        yield "a relic is taken from a cache", ~takes | (tasks.target < MAX_CACHES)
        yield "a question is about a task", (states.phase < Phase.EVADE) | (states.task_count > 0)


@kernel
def prefetch_crawl(state: Crawl) -> None:
    """What every step reads, beyond the start of the state."""
    prefetch(state.caches[0], (state.cache_count + 2) * size_of(state.caches[0]))
    prefetch(state.tasks[0], 2 * size_of(state.tasks[0]))
    prefetch(state.models[0], min(state.bodies.count, _FETCHED_MODELS) * size_of(state.models[0]))


class Landmark(Record):
    """A crate or an entrance, with the walking distance to it from everywhere."""

    x: Float32
    y: Float32
    signs: Signposts


class Names(Record):
    """UTF-8, for narration."""

    forces: Array[UInt8] = sized(SEATS, NAME_BYTES)
    models: Array[UInt8] = sized(MAX_MODELS, NAME_BYTES)
    weapons: Array[UInt8] = sized(MAX_MODELS, MAX_WEAPONS, NAME_BYTES)
    clauses: Array[UInt8] = sized(MAX_CLAUSES, NAME_BYTES)


class Setup(Record):
    v1: Bool
    turns: Int8
    relics_to_win: Int8
    steal_on: Int8
    tokens: Int8
    range_cap: Float32
    opposed: Bool
    leftovers_act: Bool
    sight_reveals: Bool
    summed_blast_die: Bool
    bands: Int8
    # Models are numbered band by band, then the Horde's standard ones, then its elites.
    first: Array[Int8] = sized(SEATS)  # each seat's first model
    end: Array[Int8] = sized(SEATS)  # one past its last
    first_elite: Int8
    in_play: Int64  # a bit for each Ability that any model has, so that absent auras cost nothing
    entrance_count: Int8
    crate_count: Int8
    relic_grenade: Weapon
    no_weapon: Weapon
    clauses: Clauses
    profiles: Array[Profile] = sized(MAX_MODELS)
    names: Names
    entrances: Array[Landmark] = sized(MAX_ENTRANCES)
    crates: Array[Landmark] = sized(MAX_CRATES)
    exits: Signposts  # each sign is that of the nearest entrance: good for distances only
    floor_colour: Int64
    ground: Ground
