"""The race's records. Lengths are inches, and y grows downward: a turn to the right is positive."""

from typing import Annotated

from wargym.envs.chariot.codes import Phase, Status
from wargym.envs.core.limits import Below
from wargym.envs.core.records import Array, Bool, Float32, Float64, Int8, Int16, Int32, Record, sized
from wargym.envs.core.state import GameState

MAX_CHARIOTS = 8
MAX_PIVOTS = 3
SHORTEST_MOVE, LONGEST_MOVE = 2, 15
DISTANCES = LONGEST_MOVE - SHORTEST_MOVE + 1
PARTS = 6
TRAIL = 8
STATIONS = 512  # a power of two, so that a mask wraps them round the lap
ROWS, LANES, HEADINGS = 128, 7, 13  # the poses of the pace table
CHOSEN_IN_PLAY = -1

Seat = Annotated[Int8, Below("players", start=0)]
Count = Annotated[Int8, Below("players", start=0, spare=1)]  # of chariots
Legs = Annotated[Int8, range(MAX_PIVOTS + 3)]
Figure = Annotated[Int8, range(10)]


class Station(Record):
    """A point of the centre line."""

    x: Float64
    y: Float64
    dx: Float64  # the unit vector along the track
    dy: Float64
    half_width: Float64
    curvature: Float64  # radians an inch


class Track(Record):
    """Station 0 is on the finish line."""

    table: Array[Float64] = sized(2)
    length: Float64
    spacing: Float64  # inches between stations
    density: Float64  # stations in an inch
    abreast: Int8  # chariots in a row of the grid
    pole_side: Int8  # the inside of the first bend: 1 on the right, −1 on the left
    stations: Array[Station] = sized(STATIONS)


class Prospect(Record):
    """The best route of each length from one pose, on an empty track, in the units of menu/paces.py."""

    worth: Array[Int8] = sized(DISTANCES)
    risk: Array[Int8] = sized(DISTANCES)


class PaceTable(Record):
    """What a driver who has walked the track knows of it. No rule reads this."""

    outlook: Array[Float32] = sized(ROWS * LANES * HEADINGS)  # inches that later moves will gain or lose
    prospects: Array[Prospect] = sized(ROWS * LANES * HEADINGS)


class Setup(Record):
    players: Int8
    laps: Int8
    play_out: Bool
    turn_limit: Int16
    error: Float64
    builds: Array[Int32] = sized(MAX_CHARIOTS)  # or CHOSEN_IN_PLAY
    track: Track
    paces: PaceTable
    v1: Bool
    build_points: Int8


class Pose(Record):
    """Where a base stands."""

    x: Float64
    y: Float64
    dx: Float64  # the unit vector that it faces
    dy: Float64
    station: Int32  # the nearest, counted on from lap to lap: it tells the arms of a crossing apart


class Route(Record):
    """Straight legs, each ending in a pivot. The first has no length: it holds a restart's free pivot."""

    legs: Legs
    straight: Array[Float64] = sized(MAX_PIVOTS + 2)
    pivot: Array[Float64] = sized(MAX_PIVOTS + 2)  # radians


class Profile(Record):
    speed: Figure
    initiative: Figure
    melee: Figure
    shoot: Figure
    attacks: Figure
    reach: Int8  # of the guard's missile weapon
    piercing: Int8
    cannon: Bool
    chariot_crushing: Int8
    guard_crushing: Int8
    scythes: Figure  # extra hits in a sweep
    defence: Array[Figure] = sized(PARTS)
    wounds: Array[Figure] = sized(PARTS)


class Tally(Record):
    accidents: Int16
    wrecks: Int16
    rams: Int16
    sweeps: Int16
    whips: Int16
    wounds_dealt: Int16
    wounds_taken: Int16


class Chariot(Record):
    pose: Pose
    progress: Float64  # inches of centre line past the start; negative on the grid
    contested: Float32  # its progress until the race was won
    status: Annotated[Int8, Status]
    place: Count  # from 1, once it is settled
    sign: Annotated[Int8, range(-1, 2)]  # the secret choice of initiative, or 0 before it is made
    must_restart: Bool
    has_moved: Bool  # this turn
    wounds: Array[Figure] = sized(PARTS)  # left
    profile: Profile
    build: Int32  # a bit for each upgrade
    wrecked_on: Int16  # turns, like the next two
    left_on: Int16
    silent_until: Int16  # the cannon cannot fire up to and including this turn
    tally: Tally
    trail_length: Int16  # points ever added: `trail` keeps the latest
    trail: Array[Float32] = sized(TRAIL, 2)


class Move(Record):
    """The move in hand."""

    seat: Seat
    distance: Annotated[Int8, range(LONGEST_MOVE + 1)]
    free_pivot: Bool
    crashed: Bool
    leg: Legs  # the one being driven; its `straight` shrinks on the way
    passed: Int16  # a bit for each chariot that can no longer be swept
    alongside: Annotated[Int8, Below("players")]  # the chariot that may be swept now, or just was
    slide: Float64  # how far to the right that takes
    began_at: Float64
    route: Route


class Race(GameState):
    phase: Annotated[Int8, Phase]
    players: Count
    finishers: Count
    turn: Int16
    goal: Float64  # the progress at which a chariot finishes
    order: Array[Seat] = sized(MAX_CHARIOTS)  # the seats in this turn's order
    in_order: Count  # how many those are
    called: Count  # how many of them have been called to move
    move: Move
    chariots: Array[Chariot] = sized(MAX_CHARIOTS)
