"""The chariot race."""

import cmath
from collections.abc import Sequence
from typing import Any

from wargym.envs.chariot.codes import EventKind, Pace, Part, Phase
from wargym.envs.chariot.codes import Order as Kind
from wargym.envs.chariot.narration import PLACES, TACTIC_NAMES, name_of
from wargym.envs.chariot.odds import Odds, course_of, odds_of, ram_odds
from wargym.envs.chariot.referee import attacks_on, choices, points_to_spend, tactic_of
from wargym.envs.chariot.rules.builds import COSTS, Upgrade, upgrades_in
from wargym.envs.chariot.rules.combat import CANNON_MINIMUM
from wargym.envs.chariot.rules.geometry import HALF_LENGTH, HALF_WIDTH
from wargym.envs.chariot.rules.movement import STRAIGHT, pivots_allowed
from wargym.envs.chariot.rules.placing import standing
from wargym.envs.chariot.scene import situation
from wargym.envs.chariot.state import MAX_CHARIOTS, Race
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
    offered,
    shipped,
)
from wargym.web.solo.plan import Plan

_BUILDS = {
    "swift": "speed + third-mount",
    "armoured": "chariot-defence + chariot-wounds + speed",
    "scythed": "scythes + chariot-defence",
}
_NOTABLE = 0.01  # the least chance that is worth a warning


class RaceHost(Host):
    name = "chariot"
    seats = range(1, MAX_CHARIOTS + 1)
    usual_seats = 4
    judged_by_eye = True

    def title(self) -> str:
        return say("Chariot race")

    def settings(self) -> list[Setting]:
        tracks = {**shipped("chariot/tracks", "arena"), GENERATED: say("A new one")}
        lengths = {str(laps): plural(laps, "{n} lap", "{n} laps") for laps in (1, 2, 3)}
        return [
            Setting("track", say("Track"), tracks),
            Setting("length", say("Length"), {**lengths, "sprint": say("Five turns")}),
        ]

    def house_rules(self) -> Choices:
        return {"build_points": say("Build points")}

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

    def seat_of(self, table: Table[Race], piece: int) -> int:
        return piece

    def piece_name(self, table: Table[Race], piece: int) -> str:
        return name_of(piece)

    def card(self, table: Table[Race], piece: int) -> Card:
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

    def status(self, table: Table[Race], seat: int) -> list[str]:
        state = table.position
        return [say(PLACES[standing(state, seat) - 1]), situation(state, seat)] if state.turn else []

    def verdict(self, table: Table[Race], seat: int) -> str:
        place = table.position.chariots[seat].place
        return say("Victory") if place == 1 else say("{place} place", place=say(PLACES[place - 1]))

    def question(self, table: Table[Race]) -> Question:
        state = table.position
        title = sentence(say(Phase.of(state.phase).text))
        match state.phase:
            case Phase.BUILD:
                left = points_to_spend(table)
                return Question(title, plural(left, "{n} point left to spend.", "{n} points left to spend."))
            case Phase.INITIATIVE:
                return Question(title, say("The highest score moves first."))
            case Phase.ROUTE:
                pivots = plural(pivots_allowed(state.move.distance), "{n} pivot", "{n} pivots")
                return Question(
                    say("Drive {inches}″, with up to {pivots}", inches=state.move.distance, pivots=pivots),
                    say("Draw the route from your chariot, tap where to head, or pick a rival's name."),
                )
            case Phase.REPAIR | Phase.REJOIN if table.setup.v1:
                return Question(title, say("A turn beside the track is a repair or a restart, never both."))
            case Phase.SWEEP | Phase.ANSWER:
                return Question(title, say("Share your guard's attacks between their guard and driver."))
            case Phase.ATTACK:
                return Question(title, say("Tap a ringed chariot."))
        return Question(title)

    def actors(self, table: Table[Race]) -> list[int]:
        return [int(table.to_move[0])]

    def orders(self, table: Table[Race], actor: int | None) -> list[Order]:
        return [Order.of(command) for command in choices(table)]

    def at_piece(self, table: Table[Race], actor: int, piece: int) -> list[Order]:
        if table.position.phase == Phase.ATTACK and piece != actor:
            return [Order.of(command) for command in attacks_on(table, piece)]
        return [order for order in offered(table) if order.target == piece]

    def along(self, table: Table[Race], actor: int, path: Sequence[Point]) -> list[Order]:
        state = table.position
        if state.phase != Phase.ROUTE:
            return []
        pose = state.chariots[actor].pose
        seen = [(complex(*point) - complex(pose.x, pose.y)) / complex(pose.dx, pose.dy) for point in path]
        free, pivots = route_along(seen, int(state.move.distance), bool(state.move.free_pivot))
        return [Order(kind=Kind.ROUTE, actor=actor, option=len(pivots), amount=free, points=pivots)]

    def guides(self, table: Table[Race]) -> list[Shape]:
        """Some routes, to show how far the move goes."""
        routes = [offer for offer in table.offers().values() if offer.kind == Kind.ROUTE and offer.target < 0]
        return [Line(course_of(table, route).trace, f"{PENCIL}38", 0.14) for route in routes]

    def label(self, table: Table[Race], order: Order) -> str:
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
            case Kind.ROUTE if (tactic := tactic_of(table, order.command())) is not None:
                return say(TACTIC_NAMES[tactic], name=name_of(order.target))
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
        declined = {
            Phase.BUILD: say("Buy nothing more"),
            Phase.SWEEP: say("Drive on"),
            Phase.REJOIN: say("Stay beside the track"),
        }
        return declined.get(Phase.of(table.position.phase), say("Do nothing"))

    def preview(self, table: Table[Race], order: Order) -> Preview:
        chariot = table.position.chariots[table.to_move[0]]
        if order.kind == Kind.ROUTE:
            return _route_preview(table, self.as_played(table, order))
        if order.kind == Kind.BUY:
            return Preview([plural(COSTS[order.option], "{n} point", "{n} points")])
        if order.kind == Kind.INITIATIVE:
            return Preview([say("2D6") + f" {'+' if order.option > 0 else '−'} {chariot.profile.initiative}"])
        odds = odds_of(table, order.command())
        crash = say("{chance} to crash", chance=percent(odds.crash)) if odds.crash >= 0.05 else ""
        if order.kind == Kind.PACE:
            mean = say("{inches}″ on average", inches=figure(odds.inches))
            return Preview([say(Pace.of(order.option).text), mean], crash)
        if order.target < 0:
            return Preview(warning=crash)
        rival = table.position.chariots[order.target]
        ends = [(float(pose.x), float(pose.y)) for pose in (chariot.pose, rival.pose)]
        is_cannon = order.kind == Kind.SHOOT and bool(chariot.profile.cannon)
        if odds.is_too_close:
            crash = say("too close: a cannon names at least {inches}″", inches=CANNON_MINIMUM)
        return Preview(_damage(odds), crash, [Line(ends, WARNING, 0.2, arrow=True)], estimate=is_cannon)

    def as_played(self, table: Table[Race], order: Order) -> Order:
        return self.adopt(order)

    def adopt(self, order: Order) -> Order:
        """A cannon's distance that the player typed is their own judgement, and gets no more error."""
        by_eye = not self.exact and (order.kind == Kind.ROUTE or order.by_eye)
        return order.model_copy(update={"by_eye": by_eye})

    def topics(self) -> Choices:
        return {
            "sweep": say("Sweep a rival"),
            "answer": say("Answer a sweep"),
            "repair": say("Repair a wreck"),
        }

    def chores(self) -> Choices:
        return {"rejoin": say("Rejoin or stay to repair")}

    def topic(self, table: Table[Race]) -> str | None:
        name = Phase.of(table.position.phase).name.lower()
        return name if name in {*self.topics(), *self.chores()} else None


def _damage(odds: Odds) -> list[str]:
    mean = say("{n} wounds on average", n=figure(odds.wounds))
    return [mean, say("{chance} to wreck", chance=percent(odds.wreck))] if odds.wreck > 0 else [mean]


def _route_preview(table: Table[Race], route: Order) -> Preview:
    course, risks = course_of(table, route.command()), odds_of(table, route.command())
    odds, warning = [say("gains {inches}″", inches=figure(course.inches))], ""
    if EventKind.FINISH in course.events:
        odds = [say("crosses the line")]
    odds += [say("may sweep {name}", name=name_of(other)) for other in course.may_sweep]
    if course.rammed is not None:
        odds += _damage(ram_odds(table, course.rammed))
        warning = say("rams {name}", name=name_of(course.rammed))
    elif EventKind.ACCIDENT in course.events:
        warning = say("crashes into the edge")
    elif EventKind.REMOVAL in course.events:
        warning = say("goes the wrong way")
    if _NOTABLE <= risks.crash < 1:
        odds.append(say("{chance} to crash", chance=percent(risks.crash)))
    if _NOTABLE <= risks.ram < 1:
        odds.append(say("{chance} to ram", chance=percent(risks.ram)))
    trace, colour = course.trace, WARNING if warning else PENCIL
    end, heading = complex(*trace[-1]), cmath.rect(1, course.heading)

    def placed(points: Sequence[Point]) -> list[Point]:
        return [(at.real, at.imag) for at in (end + heading * complex(*point) for point in points)]

    base = Polygon(placed(rectangle(-HALF_LENGTH, -HALF_WIDTH, HALF_LENGTH, HALF_WIDTH)), "#ffffff80", colour)
    onward = Line(placed([(HALF_LENGTH, 0), (HALF_LENGTH + STRAIGHT, 0)]), f"{colour}70", 0.16, arrow=True)
    return Preview(odds, warning, [Line(trace, colour, 0.26), base, onward])


HOST = RaceHost()
