"""Hold the Hill: a whole wargame in one file.

Two sides of three companies face each other along a road with a hill in the middle. Each round both
give one secret order, to march a company or to fire it, and the orders are carried out together.
A side alone on the hill scores a point. After the last round, most points wins.
"""

from typing import Any

import numpy as np
from pydantic import Field

from wargym.envs.core.config import GameConfig
from wargym.envs.core.dice import Dice, d6, pick
from wargym.envs.core.events import NOBODY, Event, emit, emit_move
from wargym.envs.core.game import Game
from wargym.envs.core.kernel import kernel
from wargym.envs.core.menu import ActionFeatures, Command, Menu, offer
from wargym.envs.core.records import Array, Codes, Float32, Int8, Record, sized
from wargym.envs.core.state import GameState, finish
from wargym.envs.render.scene import SEAT_COLOURS, Disc, Label, Piece, Polygon, Row, Scene, rectangle

COMPANIES, HILL, STRENGTH = 3, 3, 2


class Order(Codes):
    WAIT = "waits"
    MARCH = "marches"
    FIRE = "fires"


class Refusal(Codes):
    NONE = ""
    CANNOT = "that company cannot do that"


class Happening(Codes):
    HIT = "a company is hit"


class Config(GameConfig):
    rounds: int = Field(12, ge=4, le=100, description="The length of the battle.")


class Setup(Record):
    rounds: Int8


class Side(Record):
    points: Int8
    order: Int8
    ordered: Int8  # which company has the order
    marched: Array[Int8] = sized(COMPANIES)  # it stands on the hill at HILL
    strength: Array[Int8] = sized(COMPANIES)


class Battle(GameState):
    rounds_played: Int8
    sides: Array[Side] = sized(2)


class View(Record):
    time: Float32  # the share of the rounds that are over
    lead: Float32  # own points less the enemy's, over the rounds
    marched: Array[Float32] = sized(2, COMPANIES)  # own side first
    strength: Array[Float32] = sized(2, COMPANIES)  # own side first


class Features(ActionFeatures):
    progress: Float32  # how far a march leaves the company, 1 on the hill
    hit_chance: Float32  # of a volley


def build_setups(config: Config) -> Any:
    setups = Setup.zeros(1)
    setups.rounds = config.rounds
    return setups


@kernel
def start(state: Battle, setup: Setup) -> None:
    for seat in range(2):
        state.team[seat] = seat
        state.sides[seat].strength[:] = STRENGTH


@kernel
def may(side: Side, order: int, company: int) -> bool:
    if not 0 <= company < COMPANIES or side.strength[company] == 0:
        return order == Order.WAIT
    return order in (Order.WAIT, Order.FIRE) or (order == Order.MARCH and side.marched[company] < HILL)


@kernel
def refusal(state: Battle, setup: Setup, command: Command) -> int:
    return Refusal.NONE if may(state.sides[state.to_move], command.kind, command.actor) else Refusal.CANNOT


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
def roll_needed(side: Side, company: int) -> int:
    return 6 - side.marched[company]


@kernel
def apply(state: Battle, setup: Setup, command: Command) -> None:
    side = state.sides[state.to_move]
    side.order, side.ordered = command.kind, command.actor
    state.to_move = 1 - state.to_move
    if state.to_move == 0:
        carry_out_orders(state)
        end_round(state, setup)


@kernel
def carry_out_orders(state: Battle) -> None:
    targets = foremost(state.sides[1]), foremost(state.sides[0])
    for seat in range(2):
        side, target = state.sides[seat], targets[seat]
        if side.order == Order.MARCH:
            side.marched[side.ordered] += 1
            x = 7.0 + (2 * seat - 1) * (6.5 - 2 * side.marched[side.ordered])
            emit_move(state.log, seat * COMPANIES + side.ordered, x, 1.5 + 1.5 * side.ordered, 0.0)
        elif (
            side.order == Order.FIRE
            and target != NOBODY
            and d6(state.dice) >= roll_needed(side, side.ordered)
        ):
            state.sides[1 - seat].strength[target] -= 1
            emit(state.log, Happening.HIT, seat, target, 1)
        side.order, side.ordered = Order.WAIT, 0


@kernel
def end_round(state: Battle, setup: Setup) -> None:
    for seat in range(2):
        state.sides[seat].points += holds_hill(state.sides[seat]) and not holds_hill(state.sides[1 - seat])
    state.rounds_played += 1
    if state.rounds_played == setup.rounds:
        lead = state.sides[0].points - state.sides[1].points
        finish(state, 0b01 if lead > 0 else 0b10 if lead < 0 else 0b11)


@kernel
def list_actions(state: Battle, setup: Setup, menu: Menu[Features]) -> None:
    side = state.sides[state.to_move]
    offer(menu, 0, Order.WAIT, 0, NOBODY)
    for company in range(COMPANIES):
        if may(side, Order.MARCH, company):
            offer(menu, 1 + company, Order.MARCH, company, NOBODY)
            menu.features[1 + company].progress = (side.marched[company] + 1) / HILL
        if may(side, Order.FIRE, company):
            offer(menu, 1 + COMPANIES + company, Order.FIRE, company, NOBODY)
            menu.features[1 + COMPANIES + company].hit_chance = (7 - roll_needed(side, company)) / 6


@kernel
def observe(state: Battle, setup: Setup, seat: int, view: View) -> None:
    view.time = state.rounds_played / setup.rounds
    view.lead = (state.sides[seat].points - state.sides[1 - seat].points) / setup.rounds
    for whose in range(2):
        for company in range(COMPANIES):
            view.marched[whose, company] = state.sides[seat ^ whose].marched[company] / HILL
            view.strength[whose, company] = state.sides[seat ^ whose].strength[company] / STRENGTH


@kernel
def redraw(state: Battle, setup: Setup, seat: int) -> None:
    """The first side's order is a secret until the second has given its own."""
    side = state.sides[0]
    if seat == 1 and state.to_move == 1:
        order, company = pick(state.dice, 3), pick(state.dice, COMPANIES)
        side.order, side.ordered = (order, company) if may(side, order, company) else (Order.WAIT, 0)


@kernel
def greedy(state: Battle, setup: Setup, menu: Menu[Features], dice: Dice) -> int:
    return 1 + COMPANIES + foremost(state.sides[state.to_move])


@kernel
def scripted(state: Battle, setup: Setup, menu: Menu[Features], dice: Dice) -> int:
    """Rush the foremost company up the hill, then fire with it."""
    company = foremost(state.sides[state.to_move])
    return 1 + company if menu.legal[1 + company] else 1 + COMPANIES + company


def scene(state: Battle, setup: Setup, events: list[Event]) -> Scene:
    pieces = [
        Piece(
            seat * COMPANIES + company,
            7.0 + (2 * seat - 1) * (6.5 - 2 * side.marched[company]),
            1.5 + 1.5 * company,
            0.0,
            [Disc(0, 0, 0.45, SEAT_COLOURS[seat]), Label(0, 0, str(side.strength[company]), "#ffffff", 0.5)],
        )
        for seat, side in enumerate(state.sides)
        for company in range(COMPANIES)
        if side.strength[company]
    ]
    panel = [Row(SEAT_COLOURS[seat], f"{side.points} points") for seat, side in enumerate(state.sides)]
    hill = Polygon(rectangle(5.8, 0.5, 8.2, 5.5), "#a08c5a")
    return Scene(14, 6, "#7fa35b", f"Round {state.rounds_played}", [hill], pieces, panel=panel)


def check(states: Any, setups: Any) -> None:
    assert (states.sides.strength >= 0).all()
    assert (states.sides.points.sum(axis=1) <= states.rounds_played).all()


def points(states: Any) -> Any:
    """Points scored."""
    return np.asarray(states.sides.points)


GAME = Game(
    name="hill",
    seats=2,
    actions=1 + 2 * COMPANIES,
    max_decisions=200,
    state=Battle,
    view=View,
    features=Features,
    commands=Order,
    refusals=Refusal,
    events=Happening,
    config=Config,
    build_setups=build_setups,
    start=start,
    list_actions=list_actions,
    refusal=refusal,
    apply=apply,
    observe=observe,
    redraw=redraw,
    bots={"greedy": greedy, "scripted": scripted},
    secret_commands=tuple(Order),
    scene=scene,
    describe=lambda state, setup, command: f"Company {command.actor + 1} {Order.of(command.kind).text}",
    narrate=lambda state, setup, event: f"Side {event.actor + 1} hits company {event.target + 1}",
    check=check,
    terms={"points": points},
    statistics={"points": points},
)
