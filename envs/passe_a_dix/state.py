"""The state of one game, and the setup that it is played on."""

from typing import Annotated, Any

import numpy as np

from wargym.envs.core.events import NOBODY
from wargym.envs.core.menu import Command, Inches
from wargym.envs.core.records import Array, Bool, Float32, Int8, Int16, Int32, Record, sized
from wargym.envs.core.state import GameState, Relations
from wargym.envs.ground.bodies import Bodies
from wargym.envs.ground.layout import Ground
from wargym.envs.passe_a_dix.codes import Ending, Order, Phase
from wargym.envs.passe_a_dix.rules.field import LAID_KINDS, PEBBLES, PIECES, TOKENS
from wargym.envs.passe_a_dix.rules.profile import FORMULAS, MAX_BAND, MAX_PER_CARD, Band, Card, Profile
from wargym.envs.passe_a_dix.rules.rolls import Odds

MODELS = 2 * MAX_BAND  # red's are numbered from 0 and blue's from MAX_BAND; a set of them is a bit each
MAX_LISTS = 8
EYE_STEPS = 8  # entries of `Setup.accuracy` to the inch
EYE_RANGE = 36
ATTACKER, DEFENDER = 0, 1

_AIMED = (Order.CHARGE, Order.ENGAGE, Order.FIGHT, Order.SHOOT, Order.THROW, Order.CAST)

Side = Annotated[Int8, range(2)]
ModelNumber = Annotated[Int8, range(NOBODY, MODELS)]
Models = Annotated[Int32, range(1 << MODELS)]
PebbleNumber = Annotated[Int8, range(NOBODY, PEBBLES)]
OrderCount = Annotated[Int8, range(MAX_PER_CARD + 1)]


class Token(Record):
    x: Inches
    y: Inches
    seat: Side


class Setup(Record):
    v1: Bool
    choose_sides: Bool
    lay_terrain: Bool  # the players do, so `ground` is bare
    other_side: Int16  # the setup that has this table turned half round
    points_to_win: Int16
    turns: Int8
    break_draws: Bool
    eye_error: Float32
    accuracy: Array[Float32] = sized(EYE_RANGE * EYE_STEPS)  # a bot's chance of a right estimate, by distance
    odds: Odds
    tokens: Array[Token] = sized(TOKENS)
    list_counts: Array[Int8] = sized(2)
    lists: Array[Band] = sized(2, MAX_LISTS)  # those that each seat may draw
    ground: Ground


class Model(Record):
    profile: Profile
    foes: Models  # the set of enemies that it is in combat with
    damage: Int8
    ap: Int8
    height: Int8  # its size for sight
    pebble: PebbleNumber  # the one that it carries, or NOBODY
    down: Bool

    # Until the turn ends.
    activated: Bool
    halted: Bool  # it ran or charged
    stumbled: Bool  # its charge failed
    buffeted: Bool  # by Wind's Influence
    harvested: Bool
    commanded: Bool  # it has used Authority
    cast: Array[Bool] = sized(FORMULAS)

    concentration: Int8
    components: Int8
    stones: Int8
    aura: Int8  # the radius of its Stone Prayer, or 0
    thorns: Int8  # the damage of the Bramble Litany on it, or 0
    thorns_fading: Bool


class Pebble(Record):
    x: Inches  # where it lies, when nobody has it
    y: Inches
    bearer: ModelNumber
    best: Array[Int8] = sized(2)  # each seat's best throw with it this turn


class Activation(Record):
    """A card's models act in rounds: all declare an action, then the actions are carried out in order."""

    active: Models  # the set of models that have not stopped
    undeclared: Models  # the set that has yet to declare this round
    wary: Int32  # the set that reacted to a shot this round, against which no shot is aimed
    arrived: Annotated[
        Int8, range(1 << MAX_PER_CARD)
    ]  # a bit for each of `orders` that has charged home and has yet to attack
    favoured: Bool  # this round is one free action, granted by Authority
    declared: OrderCount
    begun: OrderCount  # how many of the orders have been taken up
    finishing: ModelNumber  # the model whose action is under way, or NOBODY
    orders: Array[Command] = sized(MAX_PER_CARD)
    dodge: Command  # a reaction move or engagement that waits for the shots to land, or PASS


class Exchange(Record):
    fighters: Array[ModelNumber] = sized(2)  # ATTACKER and DEFENDER
    cards: Array[Annotated[Int8, Card]] = sized(2)
    charged: Bool
    paid: Bool  # for the attacker's card


class Stray(Record):
    """A badly estimated throw."""

    pebble: PebbleNumber
    thrower: ModelNumber
    target: ModelNumber
    spread: Annotated[Int8, range(128)]  # how far from the target it may land
    catcher: ModelNumber  # who is being asked
    asked: Int32  # the set of those who have had their chance


class Casting(Record):
    targets: Int32  # a set
    stones: Int8  # spent on upgrades


class Laid(Record):
    """What the players have laid. The pieces of terrain are the bodies that follow the models."""

    first: Side  # the seat that laid the first piece
    pieces: Annotated[Int8, range(PIECES + 1)]
    kinds: Array[Annotated[Int8, range(len(LAID_KINDS))]] = sized(PIECES)
    token: Annotated[Int8, range(TOKENS + 1)]  # the next to be laid
    tokens: Array[Token] = sized(TOKENS)
    any_half: Bool  # the half that the next token is owed to has no room


class State(GameState):
    phase: Annotated[Int8, Phase]
    turn: Int8
    player: Side  # whose go it is
    passes: Int8  # in a row
    must_activate: Bool
    ending: Annotated[Int8, Ending]
    tallest: Int8  # the largest size in either list
    lists: Array[Annotated[Int8, range(MAX_LISTS)]] = sized(2)  # which of `Setup.lists` each seat drew
    scores: Array[Int16] = sized(2)
    throws: Array[Int16] = sized(2)
    interceptions: Array[Int16] = sized(2)
    undeployed: Models  # a set
    deploying: Int8  # the card that is partly deployed, or NOBODY
    tokens_left: Array[Bool] = sized(TOKENS)
    pebbles: Array[Pebble] = sized(PEBBLES)
    models: Array[Model] = sized(MODELS)
    activation: Activation
    exchange: Exchange
    stray: Stray
    casting: Casting
    bodies: Bodies
    laid: Laid

    @staticmethod
    def relations(states: Any, setups: Any) -> Relations:
        phase, activation, laid, rows = states.phase, states.activation, states.laid, np.arange(len(states))
        yield "a decision is in hand", phase != Phase.RESOLVE
        yield "a piece is left to lay", (phase != Phase.LAY_TERRAIN) | (laid.pieces < PIECES)
        yield "a token is left to lay", (phase != Phase.LAY_TOKEN) | (laid.token < TOKENS)

        in_play = states.bodies.on_table[:, :MODELS] | _members(states.undeployed)
        cards = states.models.profile.card.reshape(-1, 2, MAX_BAND)
        mates = (cards[..., None] == cards[:, :, None]) & in_play.reshape(-1, 2, 1, MAX_BAND)
        yield f"a card has at most {MAX_PER_CARD} models", mates.sum(axis=3) <= MAX_PER_CARD
        active, undeclared = _members(activation.active), _members(activation.undeclared)
        acting = np.maximum(active.sum(axis=1), activation.declared + undeclared.sum(axis=1))
        yield "one card is active", acting <= MAX_PER_CARD

        orders, declared = activation.orders, np.arange(MAX_PER_CARD) < activation.declared[:, None]
        aimed = np.isin(orders.kind, _AIMED)
        whole = np.isin(orders.actor, range(MODELS)) & (np.isin(orders.target, range(MODELS)) | ~aimed)
        whole &= np.isin(orders.option, range(FORMULAS)) | (orders.kind != Order.CAST)
        yield "an order names its models and its formula", whole | ~declared
        yield "only declared orders have begun", activation.begun <= activation.declared
        charges = declared & (orders.kind == Order.CHARGE)
        yield "only charges have arrived", charges | ~_members(activation.arrived, MAX_PER_CARD)
        kind = np.where(activation.begun > 0, orders.kind[rows, activation.begun - 1], Order.PASS)
        yield "a reaction is to an attack", ~np.isin(phase, (Phase.REACT, Phase.DROP)) | np.isin(kind, _AIMED)
        yield "an upgrade is of a formula", (phase != Phase.UPGRADE) | (kind == Order.CAST)


def _members(sets: Any, count: int = MODELS) -> Any:
    return sets[:, None] >> np.arange(count) & 1 == 1
