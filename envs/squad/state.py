"""What a battle is played with (`Setup`), and how it stands (`Battle`).

Models are numbered through the first army and on through the second, unit by unit.
"""

from typing import Annotated, Any

from wargym.envs.core.kernel import kernel
from wargym.envs.core.limits import Below
from wargym.envs.core.memory import prefetch, size_of
from wargym.envs.core.menu import Command
from wargym.envs.core.records import Array, Bool, Float32, Int8, Int16, Int32, Int64, Record, UInt8, sized
from wargym.envs.core.state import GameState, Relations
from wargym.envs.ground.bodies import Bodies, around, base_of
from wargym.envs.ground.lanes import Set
from wargym.envs.ground.layout import Ground
from wargym.envs.squad.codes import Fright, Outcome, Phase, Pick

SIDES = 2
MAX_ARMY = 16
MAX_UNITS = 5  # in one army
MAX_MODELS = SIDES * MAX_ARMY
MAX_OBJECTIVES = 5
MAX_TURNS = 12
NAME_LETTERS = 32
LONGEST_RANGE = 72
MODEL_HEIGHT = 1.5  # terrain higher than this blocks sight

_PAST_BODIES = 64  # bytes, for the fields that follow them


class Span(Record):
    """The numbers from `first` up to, but without, `end`."""

    first: Int8
    end: Int8


class Pair(Record):
    attack: Int8
    defence: Int8


class Weapon(Record):
    range: Float32
    dice: Int8
    ap: Int8
    strength: Int8
    penetration: Int8
    rangefinder: Bool


class Profile(Record):
    side: Int8
    unit: Int8  # among `Setup.units`
    peers: Span  # the models of its unit that are identical to it, and itself
    cost: Int16
    radius: Float32
    initiative: Int8
    move: Int8
    maximum_move: Int8
    shoot: Pair
    melee: Pair
    power: Pair
    strength: Pair
    endurance: Pair
    activation: Pair
    armour: Int8
    threat: Int8
    morale: Int8
    command: Int8
    rank: Int8
    command_points: Int8
    reserve: Int8
    cold_blood: Int8
    all_for_one: Bool
    weapon: Weapon
    blade_dice: Int8
    blade_penetration: Int8


class Army(Record):
    models: Span
    units: Span
    commander: Int8
    officer_count: Int8
    officers: Array[Int8] = sized(MAX_ARMY)  # the most junior first
    cost: Int32


class Mission(Record):
    goal: Int8
    turns: Int8
    scores_from: Int8  # the first turn, counted from 1, in which objectives score
    partial: Int16  # the score that each outcome takes
    success: Int16
    zone: Float32  # the depth of each deployment zone; the first side's is at the top
    objective_radius: Float32
    objective_count: Int8
    objectives: Array[Float32] = sized(MAX_OBJECTIVES, 2)


class Setup(Record):
    v1: Bool
    model_count: Int8
    reaction_rule: Int8
    armour_out_of_20: Bool
    breaks_ties: Bool
    estimate_error: Float32
    estimate_odds: Array[Float32] = sized(LONGEST_RANGE + 1)  # of a bot's judging each whole range well
    mission: Mission
    armies: Array[Army] = sized(SIDES)
    units: Array[Span] = sized(SIDES * MAX_UNITS)  # their models
    profiles: Array[Profile] = sized(MAX_MODELS)
    moves: Array[Float32] = sized(MAX_MODELS)  # each profile's Move again, to be read eight at a time
    mission_name: Array[UInt8] = sized(4 * NAME_LETTERS)
    army_names: Array[UInt8] = sized(SIDES, 4 * NAME_LETTERS)
    model_names: Array[UInt8] = sized(MAX_MODELS, 4 * NAME_LETTERS)
    ground: Ground


class Model(Record):
    wounds: Int8  # left; 0 once it is down for good
    ap: Int16
    command_points: Int8
    power: Int8
    wounded: Bool  # it cannot move
    may_recover: Bool  # it began this turn wounded
    holding: Bool
    dread: Annotated[Int8, Fright]  # what awaits its next turn
    heaped: Bool  # it lies in a heap of bodies
    # From here on, renewed at the start of its side's turn.
    stunned: Bool  # it fled, froze or lacks orders
    cut_off: Bool
    disoriented: Bool
    must_rejoin: Bool
    moved: Float32  # inches
    forced_orders: Int8  # AP ordered past its Maximum Move
    rough_roll: Int8  # rolls that serve its whole group; 0 until made
    jump_roll: Int8
    morale_roll: Int8
    done: Bool  # in this phase
    shift_x: Float32  # what its move in this turn came to
    shift_y: Float32
    ordered: Int16  # how many of its AP an officer gave it
    may_move_again: Bool  # on ordered AP, in this phase


class Side(Record):
    held: Int16  # objectives, summed over the turns
    score: Int16  # in the mission, if the battle ended now
    progress: Float32  # that score, over what a success takes
    outcome: Annotated[Int8, Outcome]
    left: Float32  # the share of its army's points that still stands
    nearness: Float32  # of its points to where they score, from 0 to 1, as the last turn began
    reactions: Int16


class Declared(Command):
    actor: Annotated[Int16, Below("model_count")]
    target: Annotated[Int16, Below("model_count")]


class Bases(Bodies):
    count: Annotated[Int32, Below("model_count", 0, 1)]


class Battle(GameState):
    turn: Annotated[Int8, range(MAX_TURNS + 1)]  # from 0; each side plays once in a turn
    first: Annotated[Int8, range(SIDES)]  # the side that begins every turn
    active: Annotated[Int8, range(SIDES)]  # whose turn it is; the other moves only to react or deploy
    phase: Annotated[Int8, Phase]  # MOVE while the sides deploy
    actor: Annotated[Int8, Below("model_count")]  # the model that the menu is about, or NOBODY
    has_heaps: Bool
    well_judged: Bool  # the declared shot's estimate
    declared: Declared  # the action that waits for a reaction
    sides: Array[Side] = sized(SIDES)
    models: Array[Model] = sized(MAX_MODELS)
    bodies: Bases
    undeployed: Annotated[Int16, range(1 << SIDES * MAX_UNITS)]  # a bit for each unit
    pick: Annotated[Int8, Pick]
    defends: Bool  # the declared attack's target does
    reacted: Int64  # a bit for each model that has had its reaction to the declared action

    @staticmethod
    def relations(states: Any, setups: Any) -> Relations:
        yield "the phase has a decision", states.phase != Phase.HOLD


@kernel
def prefetch_battle(state: Battle) -> None:
    """The driver fetches only the start of a state ahead of time."""
    prefetch(state.bodies, size_of(state.bodies) + _PAST_BODIES)


@kernel
def alive(state: Battle, model: int) -> bool:
    return state.models[model].wounds > 0


@kernel
def numbers(span: Span) -> range:
    return _between(span.first, span.end)


@kernel
def _between(first: int, end: int) -> range:
    return range(max(first, 0), end)  # then no index needs a test for its sign


@kernel
def as_set(span: Span) -> int:
    return _below(span.end) - _below(span.first)


@kernel
def _below(number: int) -> int:
    return (1 << number) - 1


@kernel
def enemies_near(state: Battle, model: int, inches: float) -> Set:
    """Those on the table that may be within so many inches, which the caller then measures."""
    bodies = state.bodies
    return around(bodies, base_of(bodies, model), inches, bodies.side[model])[0] & _below(bodies.count), 0


@kernel
def army_of(setup: Setup, side: int) -> range:
    return numbers(setup.armies[side].models)


@kernel
def friends_of(setup: Setup, model: int) -> range:
    """Its whole army, the dead and itself too."""
    return army_of(setup, setup.profiles[model].side)


@kernel
def enemies_of(setup: Setup, model: int) -> range:
    return army_of(setup, 1 - setup.profiles[model].side)


@kernel
def members_of(setup: Setup, unit: int) -> range:
    return numbers(setup.units[unit])


@kernel
def squad_of(setup: Setup, model: int) -> range:
    return members_of(setup, setup.profiles[model].unit)


@kernel
def peers_of(setup: Setup, model: int) -> range:
    return numbers(setup.profiles[model].peers)


@kernel
def deploying(state: Battle) -> bool:
    return state.undeployed != 0


@kernel
def is_undeployed(state: Battle, setup: Setup, model: int) -> bool:
    return (state.undeployed >> setup.profiles[model].unit) & 1 == 1


@kernel
def reacting(state: Battle) -> bool:
    return (state.to_move == 1 - state.active) & (state.undeployed == 0)
