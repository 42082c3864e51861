"""The chariot race."""

import cmath
from collections.abc import Sequence
from typing import Any

from wargym.envs.chariot.menu.features import MOVE_SCALE, WOUND_SCALE
from wargym.envs.chariot.menu.odds import impact_odds
from wargym.envs.chariot.narration import PLACES, name_of
from wargym.envs.chariot.rules.builds import COSTS, Upgrade, points_left, upgrades_in
from wargym.envs.chariot.rules.collisions import CHARGE
from wargym.envs.chariot.rules.geometry import HALF_LENGTH, HALF_WIDTH
from wargym.envs.chariot.rules.movement import STRAIGHT, pivots_allowed
from wargym.envs.chariot.state import MAX_CHARIOTS, EventKind, Pace, Part, Phase
from wargym.envs.chariot.state import Order as Kind
from wargym.envs.core.events import MOVED, Event
from wargym.envs.core.language import figure, percent, plural, say, sentence
from wargym.envs.core.table import Table
from wargym.envs.render.scene import Line, Point, Polygon, Shape, rectangle
from wargym.web.history import Order
from wargym.web.solo.games.steering import route_along
from wargym.web.solo.host import (
    GENERATED,
    PENCIL,
    WARNING,
    Card,
    Choices,
    Host,
    Preview,
    Question,
    Setting,
    features_of,
    offered,
    shipped,
)
from wargym.web.solo.plan import Plan

_BUILDS = {
    "swift": "speed + third-mount",
    "armoured": "chariot-defence + chariot-wounds + speed",
    "scythed": "scythes + chariot-defence",
}
_TOPICS: dict[int, str] = {Phase.SWEEP: "sweep", Phase.ANSWER: "answer", Phase.REPAIR: "repair"}


class Race(Host):
    name = "chariot"
    seats = range(1, MAX_CHARIOTS + 1)
    usual_seats = 4

    def title(self) -> str:
        return say("Chariot race")

    def settings(self) -> list[Setting]:
        tracks = {**shipped("chariot/tracks", "arena"), GENERATED: say("A new one")}
        lengths = {str(laps): plural(laps, "{n} lap", "{n} laps") for laps in (1, 2, 3)}
        return [
            Setting("track", say("Track"), tracks),
            Setting("length", say("Length"), {**lengths, "sprint": say("Five turns")}),
        ]

    def forces(self, seat: int) -> Choices:
        return {
            "choose": say("Built in secret"),
            "stock": say("Stock chariot"),
            "swift": say("Swift"),
            "armoured": say("Armoured"),
            "scythed": say("Scythed"),
            "cannon": say("Cannon"),
        }

    def seat_name(self, seat: int) -> str:
        return name_of(seat)

    def config(self, plan: Plan) -> dict[str, Any]:
        track, length = plan.settings["track"], plan.settings["length"]
        return {
            "players": len(plan.seats),
            "builds": [_BUILDS.get(seat.force, seat.force) for seat in plan.seats],
            **({"generated": {"count": 1, "seed": plan.deal}} if track == GENERATED else {"tracks": track}),
            **({"turn_limit": 5} if length == "sprint" else {"laps": int(length)}),
        }

    def seat_of(self, table: Table, piece: int) -> int:
        return piece

    def piece_name(self, table: Table, piece: int) -> str:
        return name_of(piece)

    def card(self, table: Table, piece: int) -> Card:
        chariot = table.position.chariots[piece]
        profile = chariot.profile
        if not table.position.turn:  # builds are still secret
            return Card()
        figures = [
            (say("Speed"), profile.speed),
            (say("Initiative"), profile.initiative),
            (say("Attacks"), profile.attacks),
            (say("Melee"), f"{profile.melee}+"),
            (say("Shoot"), f"{profile.shoot}+"),
            (say("Range"), f"{profile.reach}″"),
        ]
        return Card(figures, [sentence(say(upgrade.text)) for upgrade in upgrades_in(chariot.build)])

    def verdict(self, table: Table, seat: int) -> str:
        place = table.position.chariots[seat].place
        return say("Victory") if place == 1 else say("{place} place", place=say(PLACES[place - 1]))

    def question(self, table: Table) -> Question:
        state = table.position
        title = sentence(say(Phase.of(state.phase).text))
        match state.phase:
            case Phase.BUILD:
                left = points_left(state.chariots[state.to_move].build)
                return Question(title, plural(left, "{n} point left to spend.", "{n} points left to spend."))
            case Phase.INITIATIVE:
                return Question(title, say("The highest score moves first."))
            case Phase.ROUTE:
                pivots = plural(pivots_allowed(state.move.distance), "{n} pivot", "{n} pivots")
                return Question(
                    say("Drive {inches}″, with up to {pivots}", inches=state.move.distance, pivots=pivots),
                    say("Draw the route from your chariot, or tap where to head."),
                )
            case Phase.SWEEP | Phase.ANSWER:
                return Question(title, say("Share your guard's attacks between their guard and driver."))
            case Phase.ATTACK:
                return Question(title, say("Tap a ringed chariot."))
        return Question(title)

    def actors(self, table: Table) -> list[int]:
        return [int(table.to_move[0])]

    def orders(self, table: Table, actor: int | None) -> list[Order]:
        if table.position.phase == Phase.ROUTE:
            return [Order(kind=Kind.ROUTE, actor=int(table.to_move[0]))]
        return [order for order in offered(table) if order.kind not in (Kind.SHOOT, Kind.STRIKE)]

    def at_piece(self, table: Table, actor: int, piece: int) -> list[Order]:
        aimed = [order for order in offered(table) if order.target == piece]
        if table.position.phase != Phase.ATTACK or piece == actor:
            return aimed
        others = [(Kind.SHOOT, 0), (Kind.STRIKE, 0), (Kind.STRIKE, 1)]
        others = [other for other in others if other not in [(order.kind, order.option) for order in aimed]]
        return aimed + [Order(kind=kind, actor=actor, target=piece, option=option) for kind, option in others]

    def along(self, table: Table, actor: int, path: Sequence[Point]) -> list[Order]:
        state = table.position
        if state.phase != Phase.ROUTE:
            return []
        pose = state.chariots[actor].pose
        seen = [(complex(*point) - complex(pose.x, pose.y)) / complex(pose.dx, pose.dy) for point in path]
        free, pivots = route_along(seen, int(state.move.distance), bool(state.move.free_pivot))
        return [Order(kind=Kind.ROUTE, actor=actor, option=len(pivots), amount=free, points=pivots)]

    def guides(self, table: Table) -> list[Shape]:
        """Some routes, to show how far the move goes."""
        routes = [self.adopt(order) for order in offered(table) if order.kind == Kind.ROUTE]
        return [Line(_trace(table, _driven(table, route)[0]), f"{PENCIL}38", 0.14) for route in routes]

    def label(self, table: Table, order: Order) -> str:
        match order.kind:
            case Kind.BUY:
                return sentence(say(Upgrade.of(order.option).text))
            case Kind.INITIATIVE:
                return say("Plus") if order.option > 0 else say("Minus")
            case Kind.REPAIR:
                return say("Repair: {part}", part=say(Part.of(order.option).text))
            case Kind.REJOIN:
                return say("Rejoin the race")
            case Kind.PACE:
                return [say("Steady"), say("Reins"), say("Whip")][order.option]
            case Kind.ROUTE:
                turns = order.amount or any(degrees for _, degrees in order.points)
                return say("Drive this route") if turns else say("Drive straight on")
            case Kind.SWEEP:
                return say("Sweep, {n} at the driver", n=order.option)
            case Kind.ANSWER:
                return say("Answer, {n} at the driver", n=order.option)
            case Kind.SHOOT:
                return say("Shoot at {name}", name=name_of(order.target))
            case Kind.STRIKE:
                return say("Strike the driver") if order.option else say("Strike the guard")
        declined = {Phase.BUILD: say("Buy nothing more"), Phase.SWEEP: say("Drive on")}
        return declined.get(table.position.phase, say("Do nothing"))

    def preview(self, table: Table, order: Order) -> Preview:
        chariot, row = table.position.chariots[table.to_move[0]], features_of(table, order)
        if order.kind == Kind.ROUTE:
            return _route_preview(table, order)
        if order.kind == Kind.BUY:
            return Preview([plural(COSTS[order.option], "{n} point", "{n} points")])
        if order.kind == Kind.INITIATIVE:
            return Preview([say("2D6") + f" {'+' if order.option > 0 else '−'} {chariot.profile.initiative}"])
        if row is None:
            return Preview()
        crash = say("{chance} to crash", chance=percent(row.accident)) if row.accident >= 0.05 else ""
        if order.kind == Kind.PACE:
            mean = say("{inches}″ on average", inches=figure(row.progress * MOVE_SCALE))
            return Preview([say(Pace.of(order.option).text), mean], crash)
        if order.target < 0:
            return Preview(warning=crash)
        ends = [(float(pose.x), float(pose.y)) for pose in (chariot.pose, _pose(table, order.target))]
        is_cannon = order.kind == Kind.SHOOT and bool(chariot.profile.cannon)
        odds = _damage(row.dealt * WOUND_SCALE, row.wrecks)
        return Preview(odds, crash, [Line(ends, WARNING, 0.2, arrow=True)], estimate=is_cannon)

    def adopt(self, order: Order) -> Order:
        return order.model_copy(update={"by_eye": False}) if order.kind == Kind.ROUTE else order

    def topics(self) -> Choices:
        return {
            "sweep": say("Sweep a rival"),
            "answer": say("Answer a sweep"),
            "repair": say("Repair a wreck"),
        }

    def topic(self, table: Table) -> str | None:
        return _TOPICS.get(table.position.phase)


def _pose(table: Table, seat: int) -> Any:
    return table.position.chariots[seat].pose


def _damage(wounds: float, wreck: float) -> list[str]:
    mean = say("{n} wounds on average", n=figure(wounds))
    return [mean, say("{chance} to wreck", chance=percent(wreck))] if wreck > 0 else [mean]


def _driven(table: Table, route: Order) -> tuple[list[Event], Table, list[int]]:
    """The route on a copy, with no sweep: the mover's events, the copy, and whom it could have swept."""
    seat, passed = int(table.to_move[0]), []
    trial = table.sample(seat, 0)
    events = trial.play(route.command())
    while not trial.over and trial.position.phase == Phase.SWEEP:
        passed.append(int(trial.position.move.alongside))
        events += trial.play(Order(kind=Kind.PASS).command())
    return [event for event in events if event.actor == seat], trial, passed


def _trace(table: Table, events: Sequence[Event]) -> list[Point]:
    start = _pose(table, table.to_move[0])
    return [(float(at.x), float(at.y)) for at in (start, *(event for event in events if event.kind == MOVED))]


def _route_preview(table: Table, route: Order) -> Preview:
    state, seat = table.position, int(table.to_move[0])
    events, trial, passed = _driven(table, route)
    happened = {int(event.kind): event for event in reversed(events)}
    gained = trial.position.chariots[seat].progress - state.chariots[seat].progress
    odds, warning = [say("gains {inches}″", inches=figure(gained))], ""
    if EventKind.FINISH in happened:
        odds = [say("crosses the line")]
    odds += [say("may sweep {name}", name=name_of(other)) for other in passed]
    if EventKind.RAM in happened:
        rammed, charges = int(happened[EventKind.RAM].target), int(state.move.distance >= CHARGE)
        odds += _damage(*impact_odds(state.chariots[seat].profile, state.chariots[rammed], charges)[:2])
        warning = say("rams {name}", name=name_of(rammed))
    elif EventKind.ACCIDENT in happened:
        warning = say("crashes into the edge")
    elif EventKind.REMOVAL in happened:
        warning = say("goes the wrong way")
    trace, colour = _trace(table, events), WARNING if warning else PENCIL
    end, heading = complex(*trace[-1]), cmath.rect(1, happened[MOVED].angle if MOVED in happened else 0)

    def placed(points: Sequence[Point]) -> list[Point]:
        return [(at.real, at.imag) for at in (end + heading * complex(*point) for point in points)]

    base = Polygon(placed(rectangle(-HALF_LENGTH, -HALF_WIDTH, HALF_LENGTH, HALF_WIDTH)), "#ffffff80", colour)
    onward = Line(placed([(HALF_LENGTH, 0), (HALF_LENGTH + STRAIGHT, 0)]), f"{colour}70", 0.16, arrow=True)
    return Preview(odds, warning, [Line(trace, colour, 0.26), base, onward])


HOST = Race()
