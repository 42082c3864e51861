"""Hold the Hill: a whole wargame in one file. docs/own-game.md walks through it.

Two sides of three companies face each other across a hill. Each round both give one secret order, to march
a company or to fire it. A side alone on the hill scores a point, and most points wins.
"""

from typing import Annotated

from pydantic import Field

from wargym.envs.core.config import GameConfig
from wargym.envs.core.dice import Dice, d6, pick
from wargym.envs.core.entities import Entities, Entity
from wargym.envs.core.events import NOBODY, Event, emit
from wargym.envs.core.game import Game
from wargym.envs.core.kernel import kernel
from wargym.envs.core.menu import ActionFeatures, Command, Menu, offer
from wargym.envs.core.records import Array, Codes, Float32, Int8, Record, sized
from wargym.envs.core.state import GameState, finish
from wargym.envs.render.scene import SEAT_COLOURS, Disc, Label, Piece, Row, Scene

COMPANIES, HILL, STRENGTH = 3, 3, 2  # the hill is three marches away


class Order(Codes):
    WAIT = "waits"
    MARCH = "marches"
    FIRE = "fires"


class EventKind(Codes):
    HIT = "a company is hit"


class Config(GameConfig):
    rounds: int = Field(12, ge=4, le=100, description="The length of the battle.")


class Side(Record):
    points: Int8
    order: Annotated[Int8, Order]
    ordered: Annotated[Int8, range(COMPANIES)]  # which company has the order
    marched: Array[Int8] = sized(COMPANIES)
    strength: Array[Int8] = sized(COMPANIES)


class Battle(GameState):
    rounds_played: Int8
    sides: Array[Side] = sized(2)


class View(Record):
    time: Float32  # the share of the rounds that are over
    lead: Float32  # own points less the enemy's, over the rounds
    marched: Array[Float32] = sized(2, COMPANIES)  # own side first
    strength: Array[Float32] = sized(2, COMPANIES)


class Company(Entity):
    own: Float32
    marched: Float32
    strength: Float32


class Features(ActionFeatures):
    progress: Float32  # how far a march leaves the company, 1 on the hill
    hit_chance: Float32  # of a volley


@kernel
def start(state: Battle, setup: Config) -> None:
    for seat in range(2):
        state.team[seat] = seat
        state.sides[seat].strength[:] = STRENGTH


@kernel
def foremost(side: Side) -> int:
    """The company that draws all fire."""
    best = NOBODY
    for company in range(COMPANIES):
        if side.strength[company] > 0 and (best == NOBODY or side.marched[company] > side.marched[best]):
            best = company
    return best


@kernel
def holds_hill(side: Side) -> bool:
    return foremost(side) != NOBODY and side.marched[foremost(side)] == HILL


@kernel
def apply(state: Battle, setup: Config, command: Command) -> None:
    side = state.sides[state.to_move]
    side.order, side.ordered = command.kind, command.actor
    state.to_move = 1 - state.to_move
    if state.to_move == 0:
        carry_out_orders(state)
        end_round(state, setup)


@kernel
def carry_out_orders(state: Battle) -> None:
    """A volley hits on a 6, and each march that the company has made adds 1 to the roll."""
    targets = foremost(state.sides[1]), foremost(state.sides[0])
    for seat in range(2):
        side, target = state.sides[seat], targets[seat]
        bonus = side.marched[side.ordered]
        side.marched[side.ordered] += side.order == Order.MARCH
        if side.order == Order.FIRE and target != NOBODY and d6(state.dice) + bonus >= 6:
            state.sides[1 - seat].strength[target] -= 1
            emit(state.log, EventKind.HIT, seat, target, 1)


@kernel
def end_round(state: Battle, setup: Config) -> None:
    for seat in range(2):
        state.sides[seat].points += holds_hill(state.sides[seat]) and not holds_hill(state.sides[1 - seat])
    state.rounds_played += 1
    if state.rounds_played == setup.rounds:
        lead = state.sides[0].points - state.sides[1].points
        finish(state, 0b01 if lead > 0 else 0b10 if lead < 0 else 0b11)


@kernel
def list_actions(state: Battle, setup: Config, menu: Menu[Features]) -> None:
    side = state.sides[state.to_move]
    offer(menu, 0, Order.WAIT, 0, NOBODY)
    for company in range(COMPANIES):
        if side.strength[company] > 0:
            offer(menu, 1 + COMPANIES + company, Order.FIRE, company, NOBODY)
            menu.features[1 + COMPANIES + company].hit_chance = (side.marched[company] + 1) / 6
            if side.marched[company] < HILL:
                offer(menu, 1 + company, Order.MARCH, company, NOBODY)
                menu.features[1 + company].progress = (side.marched[company] + 1) / HILL


@kernel
def observe(state: Battle, setup: Config, seat: int, view: View) -> None:
    view.time = state.rounds_played / setup.rounds
    view.lead = (state.sides[seat].points - state.sides[1 - seat].points) / setup.rounds
    for whose in range(2):
        for company in range(COMPANIES):
            view.marched[whose, company] = state.sides[seat ^ whose].marched[company] / HILL
            view.strength[whose, company] = state.sides[seat ^ whose].strength[company] / STRENGTH


@kernel
def fill_entities(state: Battle, setup: Config, seat: int, rows: Array[Company]) -> None:
    for whose in range(2):
        for company in range(COMPANIES):
            side, row = state.sides[seat ^ whose], rows[whose * COMPANIES + company]
            if side.strength[company] > 0:
                row.present, row.own = 1.0, whose == 0
                row.marched, row.strength = side.marched[company] / HILL, side.strength[company] / STRENGTH


@kernel
def link(state: Battle, setup: Config, command: Command) -> tuple[int, int]:
    target = foremost(state.sides[1 - state.to_move]) if command.kind == Order.FIRE else NOBODY
    actor = NOBODY if command.kind == Order.WAIT else int(command.actor)
    return actor, NOBODY if target == NOBODY else COMPANIES + target


@kernel
def redraw(state: Battle, setup: Config, seat: int) -> None:
    """The first side's order is a secret until the second has given its own."""
    side = state.sides[0]
    if seat == 1 and state.to_move == 1:
        side.order, side.ordered = pick(state.dice, 3), pick(state.dice, COMPANIES)
        past_the_hill = side.order == Order.MARCH and side.marched[side.ordered] == HILL
        if past_the_hill or side.strength[side.ordered] == 0:
            side.order = Order.WAIT


@kernel
def greedy(state: Battle, setup: Config, menu: Menu[Features], dice: Dice) -> int:
    return 1 + COMPANIES + foremost(state.sides[state.to_move])


@kernel
def scripted(state: Battle, setup: Config, menu: Menu[Features], dice: Dice) -> int:
    """Rush the foremost company up the hill, then fire with it."""
    company = foremost(state.sides[state.to_move])
    return 1 + company if menu.legal[1 + company] else 1 + COMPANIES + company


def scene(state: Battle, setup: Config, events: list[Event]) -> Scene:
    pieces, hill = [], Disc(7, 3, 1.8, "#a08c5a")
    for seat, side in enumerate(state.sides):
        for company, (marched, strength) in enumerate(zip(side.marched, side.strength, strict=True)):
            shapes = [Disc(0, 0, 0.45, SEAT_COLOURS[seat]), Label(0, 0, str(strength), "#ffffff", 0.5)]
            x, y = 7 + (2 * seat - 1) * (6.5 - 2 * marched), 2 + company
            pieces += [Piece(seat * COMPANIES + company, x, y, 0, shapes)] if strength else []
    panel = [Row(SEAT_COLOURS[seat], f"{side.points} points") for seat, side in enumerate(state.sides)]
    return Scene(14, 6, "#7fa35b", f"Round {state.rounds_played}", [hill], pieces, panel=panel)


GAME = Game(
    name="hill",
    seats=2,
    actions=1 + 2 * COMPANIES,
    state=Battle,
    view=View,
    features=Features,
    entities=Entities(row=Company, count=2 * COMPANIES, fill=fill_entities, link=link),
    commands=Order,
    secret_commands=tuple(Order),
    events=EventKind,
    config=Config,
    start=start,
    list_actions=list_actions,
    apply=apply,
    observe=observe,
    redraw=redraw,
    bots={"greedy": greedy, "scripted": scripted},
    scene=scene,
    describe=lambda state, setup, command: f"Company {command.actor + 1} {Order.of(command.kind).text}",
    narrate=lambda state, setup, event: f"Side {event.actor + 1} hits company {event.target + 1}",
    terms={"points": lambda states: states.sides.points},
    statistics={"points": lambda states: states.sides.points},
)
