"""Team pairing. The sheet is the board, and each army's heading is a piece."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from wargym.envs.core.events import Event
from wargym.envs.core.language import figure, percent, say
from wargym.envs.core.table import Table
from wargym.envs.pairing.codes import BATTLE_POINTS, MAX_PLAYERS, Step
from wargym.envs.pairing.codes import Order as Kind
from wargym.envs.pairing.narration import army_name, scenario_name, split
from wargym.envs.pairing.odds import average_score
from wargym.envs.pairing.referee import scenarios_in_play, side_asked
from wargym.envs.pairing.scene import CELL_HEIGHT, CELL_WIDTH, LEFT, TOP
from wargym.envs.pairing.state import State
from wargym.envs.render.scene import Disc, Piece, Point, Polygon, Scene, Shape, rectangle
from wargym.web.history import Order
from wargym.web.solo.host import PENCIL, Choices, Host, Preview, Question, Setting, offered
from wargym.web.solo.plan import Plan

_HEADING_RADIUS = 1.05


class Draft(Host):
    name = "pairing"

    def title(self) -> str:
        return say("Team pairing")

    def settings(self) -> list[Setting]:
        procedures = {
            "inter-region-6": say("Inter-région, 6 a side"),
            "wtc-4": say("WTC, {n} a side", n=4),
            "wtc-6": say("WTC, {n} a side", n=6),
            "wtc-8": say("WTC, {n} a side", n=8),
            "crossed-6": say("Crossed, 6 a side"),
            "maps-4": say("Maps in order, {n} a side", n=4),
            "maps-8": say("Maps in order, {n} a side", n=8),
            "warmachine-3": say("Warmachine, {n} a side", n=3),
            "warmachine-5": say("Warmachine, {n} a side", n=5),
        }
        advantage = {"0": say("No points"), "2": say("2 for Red"), "-2": say("2 for Blue")}
        return [
            Setting("procedure", say("Procedure"), procedures),
            Setting("advantage", say("Advantage, in Inter-région"), advantage),
        ]

    def house_rules(self) -> Choices:
        return {"reroll_worth": say("Points that an unspent advantage point is worth")}

    def config(self, plan: Plan) -> dict[str, Any]:
        """The captains draft for points: solving for the chance of a win can take minutes."""
        procedure, _, players = plan.settings["procedure"].rpartition("-")
        advantage = int(plan.settings["advantage"]) if procedure == "inter-region" else None
        return {"procedure": procedure, "players": int(players), "advantage": advantage}

    def scene(self, table: Table[State], events: Sequence[Event] = ()) -> Scene:
        armies = [_piece(side, army) for side in (0, 1) for army in range(table.position.match.players)]
        pieces = [Piece(piece, *_heading(piece), 0.0, [Disc(0, 0, _HEADING_RADIUS)]) for piece in armies]
        made, players = table.position.battles.count, int(table.position.match.players)
        title = say("Battles: {n} of {total}", n=made, total=players)
        if table.over:
            total = split(float(table.position.draft.expected), players * BATTLE_POINTS)
            title = say("Red {score} Blue", score=total)
        return replace(table.scene(events), title=title, pieces=pieces)

    def seat_of(self, table: Table[State], piece: int) -> int:
        return piece // MAX_PLAYERS

    def piece_name(self, table: Table[State], piece: int) -> str:
        return army_name(table.setup, *divmod(piece, MAX_PLAYERS))

    def status(self, table: Table[State], seat: int) -> list[str]:
        points = BATTLE_POINTS * int(table.position.battles.count)
        return [
            say("Red {score} Blue", score=split(float(table.position.draft.expected), points)),
            say("{n} points win", n=figure(table.position.match.win_total)),
        ]

    def verdict(self, table: Table[State], seat: int) -> str:
        return say("{chance} to win the round", chance=percent(table.position.outcome[seat]))

    def question(self, table: Table[State]) -> Question:
        return {
            Step.BLACKLIST: Question(say("Blacklist"), say("Tap an enemy army to bar it from a scenario.")),
            Step.THROW: Question(say("Throw an army"), say("Tap one of yours. The cells are Red's scores.")),
            Step.CLICK: Question(
                say("Click two armies"), say("Tap two of yours, to face their thrown army.")
            ),
            Step.CHOOSE: Question(say("Choose your opponent"), say("Tap one of the two that they clicked.")),
        }[Step.of(table.position.draft.step)]

    def actors(self, table: Table[State]) -> list[int]:
        armies = {army for order in offered(table) for army in (order.actor, order.target) if army >= 0}
        return [_piece(side_asked(table.position), army) for army in sorted(armies)]

    def orders(self, table: Table[State], actor: int | None) -> list[Order]:
        step, stop = table.position.draft.step, [order for order in offered(table) if order.kind == Kind.PASS]
        if actor is None or actor // MAX_PLAYERS != side_asked(table.position):
            return stop
        army = actor % MAX_PLAYERS
        if step == Step.BLACKLIST:
            drawn = sorted(scenarios_in_play(table.position))
            return [Order(kind=Kind.BAR, actor=army, option=each) for each in drawn] + stop
        return [] if step == Step.CLICK else [Order(kind=Kind[Step.of(step).name], actor=army)]

    def at_piece(self, table: Table[State], actor: int, piece: int) -> list[Order]:
        if (
            table.position.draft.step != Step.CLICK
            or piece == actor
            or piece // MAX_PLAYERS != side_asked(table.position)
        ):
            return []
        first, second = sorted((actor % MAX_PLAYERS, piece % MAX_PLAYERS))
        return [Order(kind=Kind.CLICK, actor=first, target=second)]

    def actor_of(self, table: Table[State], order: Order) -> int:
        return _piece(side_asked(table.position), order.actor) if order.actor >= 0 else order.actor

    def piece_at(self, table: Table[State], spot: Point) -> int | None:
        """A cell stands for its row or its column, whichever is being asked for."""
        side = side_asked(table.position)
        army = int((spot[0] - LEFT) // CELL_WIDTH if side else (spot[1] - TOP) // CELL_HEIGHT)
        return _piece(side, army) if 0 <= army < table.position.match.players else None

    def label(self, table: Table[State], order: Order) -> str:
        if order.kind == Kind.BAR:
            return say("Bar from {scenario}", scenario=scenario_name(table.setup, order.option))
        return table.describe(order.command())

    def preview(self, table: Table[State], order: Order) -> Preview:
        if order.kind == Kind.PASS:
            return Preview()
        mean, side = figure(average_score(table.position, order.command())), side_asked(table.position)
        odds = [say("you would score {n} of 20 on average", n=mean)]
        if order.kind == Kind.BAR:
            odds = [say("rules out battles worth {n} of 20 to you", n=mean)]
        armies = [army for army in (order.actor, order.target) if army >= 0]
        return Preview(odds, sketch=[_band(table, side, army) for army in armies])


def _piece(side: int, army: int) -> int:
    return side * MAX_PLAYERS + army


def _heading(piece: int) -> Point:
    side, army = divmod(piece, MAX_PLAYERS)
    return (
        (LEFT + (army + 0.5) * CELL_WIDTH, TOP / 2) if side else (LEFT / 2, TOP + (army + 0.5) * CELL_HEIGHT)
    )


def _band(table: Table[State], side: int, army: int) -> Shape:
    """A frame round an army's row or column."""
    players = int(table.position.match.players)
    first, last = ((army, 0), (army + 1, players)) if side else ((0, army), (players, army + 1))
    corners = [
        at for column, row in (first, last) for at in (LEFT + column * CELL_WIDTH, TOP + row * CELL_HEIGHT)
    ]
    return Polygon(rectangle(*corners), None, PENCIL, 0.2)


HOST = Draft()
