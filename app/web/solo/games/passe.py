"""Passe à Dix."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from wargym.envs.core.events import NOBODY, Event
from wargym.envs.core.language import figure, percent, plural, say, sentence
from wargym.envs.core.table import Table
from wargym.envs.passe_a_dix import referee
from wargym.envs.passe_a_dix.codes import Order as Kind
from wargym.envs.passe_a_dix.codes import Phase, Refusal
from wargym.envs.passe_a_dix.narration import model_name
from wargym.envs.passe_a_dix.odds import Forecast, forecast
from wargym.envs.passe_a_dix.rules.activation import cost_of
from wargym.envs.passe_a_dix.rules.field import LAID_KINDS, MIDLINE, PEBBLE_RADIUS
from wargym.envs.passe_a_dix.rules.models import life_left
from wargym.envs.passe_a_dix.rules.profile import FORMULAS, MAX_BAND, Formula, Skill
from wargym.envs.passe_a_dix.rules.profile import Card as CombatCard
from wargym.envs.passe_a_dix.rules.terrain import LAID_RADIUS
from wargym.envs.passe_a_dix.scene import TOKEN, TOKEN_RADIUS
from wargym.envs.render.scene import Disc, Point, Scene, Shape
from wargym.web.history import Order
from wargym.web.solo.games import foot
from wargym.web.solo.host import (
    GENERATED,
    PENCIL,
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

_TOPICS: dict[int, str] = {
    Phase.REACT: "react",
    Phase.CATCH: "catch",
    Phase.UPGRADE: "upgrade",
    Phase.DROP: "drop",
    Phase.DEPLOY: "deploy",
    **dict.fromkeys((Phase.CHOOSE_SIDE, Phase.LAY_TERRAIN, Phase.LAY_TOKEN), "set-up"),
}
_SPOT_ORDERS: dict[int, int] = {
    Phase.DEPLOY: Kind.DEPLOY,
    Phase.PLACE: Kind.PLACE,
    Phase.DROP: Kind.DROP,
    Phase.LAY_TERRAIN: Kind.LAY_TERRAIN,
    Phase.LAY_TOKEN: Kind.LAY_TOKEN,
}
_JUDGED = (Kind.THROW, Kind.SHOOT, Kind.CHARGE)
_SURE = 0.995  # a chance that is not worth telling
_LAID = "laid"
_IN_THE_BOX = 2 * MAX_BAND  # stands for the piece of terrain or the token that is to be laid


class PasseADix(Host):
    name = "passe-a-dix"
    own_seat = 1
    judged_by_eye = True
    declining = (Kind.PASS, Kind.KEEP)
    beside_the_point = (Refusal.NOT_NOW, Refusal.WRONG_TARGET, Refusal.UNSKILLED, Refusal.NO_PEBBLE)

    def title(self) -> str:
        return say("Passe à Dix")

    def settings(self) -> list[Setting]:
        lengths = {str(turns): plural(turns, "{n} turn", "{n} turns") for turns in (6, 4, 2)}
        maps = {**shipped("passe-a-dix/maps"), GENERATED: say("A new one"), _LAID: say("Laid by the players")}
        return [Setting("map", say("Map"), maps), Setting("turns", say("Length"), lengths)]

    def house_rules(self) -> Choices:
        return {
            "points_to_win": say("Points to win"),
            "break_draws": say("Break draws"),
            "choose_sides": say("Toss for the choice of sides"),
        }

    def forces(self, seat: int) -> Choices:
        return shipped("passe-a-dix/lists", ("triad", "avalon")[seat])

    def config(self, plan: Plan) -> dict[str, Any]:
        where = plan.settings["map"]
        tables: dict[str, dict[str, Any]] = {
            GENERATED: {"maps": 1, "map_seed": plan.deal},
            _LAID: {"lay_terrain": True},
        }
        return {
            "red": plan.seats[0].force,
            "blue": plan.seats[1].force,
            "turns": int(plan.settings["turns"]),
            **tables.get(where, {"map": where}),
        }

    def scene(self, table: Table, events: Sequence[Event] = ()) -> Scene:
        """The panel lists the mover's band first."""
        scene, colour = table.scene(events), self.seat_colour(max(int(table.to_move[0]), 0))
        first = next(at for at, row in enumerate(scene.panel) if row.gauges and row.colour == colour)
        return replace(scene, panel=[*scene.panel[first:], *scene.panel[:first]])

    def seat_of(self, table: Table, piece: int) -> int:
        return piece // MAX_BAND

    def piece_name(self, table: Table, piece: int) -> str:
        return model_name(table.position, table.setup, piece)

    def card(self, table: Table, piece: int) -> Card:
        if piece == _IN_THE_BOX:
            return Card()
        model = table.position.models[piece]
        profile = model.profile
        figures = [
            (say("AP"), f"{model.ap}/{profile.ap}"),
            (say("Life"), f"{life_left(model)}/{profile.life.sum()}"),
            (say("Movement"), f"{profile.walk}/{profile.charge}/{profile.run}"),
            (say("Mind"), profile.mind),
            (say("Reflexes"), profile.reflexes),
            (say("Combat"), profile.combat),
            (say("Defence"), profile.defence),
        ]
        weapon = [say("Shoots up to {inches}″", inches=profile.weapon_range)] if profile.weapon_range else []
        return Card(figures, weapon + [say(skill.text) for skill in Skill if profile.skills[skill]])

    def status(self, table: Table, seat: int) -> list[str]:
        scores = table.position.scores
        return [
            say("You {own}, them {other}", own=scores[seat], other=scores[1 - seat]),
            say("{points} to win", points=table.setup.points_to_win),
        ]

    def question(self, table: Table) -> Question:
        shaded, secret = say("Tap a spot in the blue area."), say("Both cards are shown together.")
        return {
            Phase.DEPLOY: Question(say("Deploy a model"), shaded),
            Phase.INITIATIVE: Question(say("You won the initiative")),
            Phase.ACTIVATE: Question(
                say("Activate a card, or pass"), say("Tap a ringed model, and again to confirm.")
            ),
            Phase.DECLARE: Question(
                say("Declare an action"), say("Tap a spot, or a ringed friend or enemy.")
            ),
            Phase.REACT: Question(
                say("React?"), say("Shoot back, or tap a sheltered spot in the blue area.")
            ),
            Phase.ATTACK: Question(say("Pick a card to attack"), secret),
            Phase.DEFEND: Question(say("Pick a card to defend"), secret),
            Phase.PLACE: Question(say("Their throw strays: place the pebble"), shaded),
            Phase.CATCH: Question(say("Catch the stray pebble?")),
            Phase.UPGRADE: Question(say("Spend stones on the formula?")),
            Phase.CHOOSE_SIDE: Question(say("You won the toss: choose your side")),
            Phase.LAY_TERRAIN: Question(say("Lay a piece of terrain"), shaded),
            Phase.LAY_TOKEN: Question(say("Lay a component token"), shaded),
            Phase.DROP: Question(
                say("Your bearer is attacked: drop the pebble?"), say("Tap the side on which to drop it.")
            ),
        }[table.position.phase]

    def actor_of(self, table: Table, order: Order) -> int:
        return _IN_THE_BOX if order.kind in (Kind.LAY_TERRAIN, Kind.LAY_TOKEN) else order.actor

    def actors(self, table: Table) -> list[int]:
        is_laying = table.position.phase in (Phase.LAY_TERRAIN, Phase.LAY_TOKEN)
        return [_IN_THE_BOX] if is_laying else referee.actors(table.position)

    def in_hand(self, table: Table, actors: Sequence[int]) -> int | None:
        return actors[0] if actors and table.position.phase != Phase.ACTIVATE else None

    def orders(self, table: Table, actor: int | None) -> list[Order]:
        phase = table.position.phase
        if phase == Phase.ACTIVATE:
            return [
                Order(kind=Kind.ACTIVATE, actor=NOBODY if actor is None else actor),
                Order(kind=Kind.PASS),
            ]
        if phase == Phase.DECLARE and actor is not None:
            return [
                *(Order(kind=kind, actor=actor) for kind in (Kind.STAND, Kind.CONCENTRATE, Kind.PASS)),
                Order(kind=Kind.DROP, actor=actor, points=[(MIDLINE, MIDLINE)]),
            ]
        if phase == Phase.DROP:
            return offered(table)[1::-1]
        return [order for order in offered(table) if order.kind not in (Kind.WALK, *_SPOT_ORDERS.values())]

    def at_piece(self, table: Table, actor: int, piece: int) -> list[Order]:
        if table.position.phase not in (Phase.DECLARE, Phase.REACT):
            return []
        is_friend, known = (
            actor // MAX_BAND == piece // MAX_BAND,
            table.position.models[actor].profile.formulas,
        )
        kinds = (
            (Kind.THROW, Kind.COMMAND) if is_friend else (Kind.FIGHT, Kind.ENGAGE, Kind.SHOOT, Kind.CHARGE)
        )
        choices = [(kind, 0) for kind in kinds if piece != actor]
        choices += [(Kind.CAST, formula) for formula in range(FORMULAS) if known[formula]]
        orders = (
            Order(kind=kind, actor=actor, target=piece, option=option, by_eye=kind in _JUDGED)
            for kind, option in choices
        )
        return [self.as_played(table, order) for order in orders]

    def as_played(self, table: Table, order: Order) -> Order:
        if order.kind not in _JUDGED:
            return order
        if not self.exact:
            return order.model_copy(update={"by_eye": True})
        if not order.by_eye or table.refusal(order.command()):
            return order
        amount = referee.exact_estimate(table.position, order.command())
        return order.model_copy(update={"by_eye": False, "amount": amount})

    def is_hopeless(self, table: Table, order: Order) -> bool:
        return table.position.phase == Phase.DECLARE and not _odds(table, order).chance

    def along(self, table: Table, actor: int, path: Sequence[Point]) -> list[Order]:
        if kind := _SPOT_ORDERS.get(table.position.phase):
            options = range(len(LAID_KINDS) if kind == Kind.LAY_TERRAIN else 1)
            return [Order(kind=kind, actor=actor, option=option, points=[path[-1]]) for option in options]
        plain = [order.model_copy(update={"points": [path[-1]]}) for order in self.reach(table, actor)]
        points = foot.waypoints(path)
        exact = [order.model_copy(update={"points": points, "option": len(points) - 1}) for order in plain]
        return foot.moves_to(table, exact, plain)

    def reach(self, table: Table, actor: int) -> list[Order]:
        kind = _SPOT_ORDERS.get(table.position.phase)
        kinds = [] if kind == Kind.DROP else [kind] if kind else [Kind.WALK, Kind.RUN]
        return [Order(kind=kind, actor=actor) for kind in kinds]

    def guides(self, table: Table) -> list[Shape]:
        pending = [Order.of(command) for command in referee.pending(table.position)]
        return [shape for order in pending for shape in _declared(table, order)]

    def label(self, table: Table, order: Order) -> str:
        match order.kind:
            case Kind.WALK | Kind.RUN:
                return foot.toward(say("Walk") if order.kind == Kind.WALK else say("Run"), order)
            case Kind.PLAY_CARD:
                return say(CombatCard.of(order.option).text)
            case Kind.CAST:
                return say(Formula.of(order.option).text)
            case Kind.ACTIVATE:
                return say("Activate {name}", name=self.piece_name(table, order.actor))
            case Kind.LAY_TERRAIN:
                return sentence(say(LAID_KINDS[order.option % len(LAID_KINDS)].name))
            case Kind.PASS | Kind.EXTEND | Kind.STRENGTHEN | Kind.GO_FIRST | Kind.SWAP_SIDES:
                return table.describe(order.command())
        return {
            Kind.DEPLOY: say("Deploy here"),
            Kind.CHARGE: say("Charge"),
            Kind.ENGAGE: say("Engage"),
            Kind.FIGHT: say("Fight"),
            Kind.SHOOT: say("Fire"),
            Kind.THROW: say("Throw the pebble"),
            Kind.DROP: say("Drop the pebble"),
            Kind.STAND: say("Stand up"),
            Kind.CONCENTRATE: say("Concentrate"),
            Kind.COMMAND: say("Give it a free action"),
            Kind.PLACE: say("Put it here"),
            Kind.CATCH: say("Catch it"),
            Kind.KEEP: say("Keep the pebble"),
            Kind.LAY_TOKEN: say("Put it here"),
        }[Kind.of(order.kind)]

    def preview(self, table: Table, order: Order) -> Preview:
        cost = [say("{n} AP", n=cost_of(order.kind))]
        match order.kind:
            case Kind.DEPLOY:
                return Preview(sketch=[foot.ghost(table, order.actor, order.points[0])])
            case Kind.PLACE:
                return Preview(sketch=[Disc(*order.points[0], PEBBLE_RADIUS, "#ff7a1ab0", PENCIL)])
            case Kind.LAY_TERRAIN:
                return Preview(
                    sketch=[
                        Disc(*order.points[0], LAID_RADIUS, f"{LAID_KINDS[order.option].colour}b0", PENCIL)
                    ]
                )
            case Kind.LAY_TOKEN:
                return Preview(sketch=[Disc(*order.points[0], TOKEN_RADIUS, TOKEN, PENCIL)])
            case Kind.KEEP | Kind.DROP if table.position.phase == Phase.DROP:
                return Preview([_harm(_odds(table, order).harm)])
            case Kind.WALK | Kind.RUN | Kind.CATCH:
                inches, sketch = foot.walk(table, order)
                leaves = table.position.models[order.actor].foes
                return Preview([inches, *cost], say("must disengage") if leaves else "", sketch)
            case Kind.PLAY_CARD:
                odds = _odds(table, order)
                return Preview([_damage(odds.damage), _harm(odds.harm)])
            case Kind.THROW | Kind.SHOOT | Kind.CAST | Kind.CHARGE | Kind.ENGAGE | Kind.FIGHT:
                figures, warning = _attack(order, _odds(table, order))
                estimate = order.kind in (Kind.THROW, Kind.SHOOT) and table.position.phase == Phase.DECLARE
                inches = figure(referee.distance(table.position, order.command()))
                lengths = [say("{inches}″", inches=inches)] * (order.kind in _JUDGED)
                return Preview(
                    lengths + figures + cost, warning, foot.aim(table, order), estimate and order.by_eye
                )
        return Preview()

    def topics(self) -> Choices:
        return {
            "react": say("React to a shot or a charge"),
            "catch": say("Catch a stray pebble"),
            "upgrade": say("Spend stones on a formula"),
            "drop": say("Drop the pebble when attacked"),
        }

    def chores(self) -> Choices:
        return {"deploy": say("Deploy the models"), "set-up": say("Choose sides, and lay terrain and tokens")}

    def topic(self, table: Table) -> str | None:
        return _TOPICS.get(table.position.phase)


def _declared(table: Table, order: Order) -> list[Shape]:
    if order.kind in (Kind.WALK, Kind.RUN):
        return [foot.ghost(table, order.actor, order.points[-1])] if order.points else []
    return foot.aim(table, order)


def _damage(points: float) -> str:
    return say("deals {n} on average", n=figure(points))


def _harm(points: float) -> str:
    return say("takes {n} on average", n=figure(points))


def _odds(table: Table, order: Order) -> Forecast:
    return forecast(table.position, table.setup, order.command())


def _attack(order: Order, odds: Forecast) -> tuple[list[str], str]:
    """Its odds in words, and a warning."""
    if order.kind == Kind.THROW:
        judged = say("{chance} to judge it right", chance=percent(odds.chance))
        if not odds.points:
            return [judged], say("scores nothing")
        return [judged, say("scores {n} on average", n=figure(odds.points))], ""
    doubt = [say("{chance} to succeed", chance=percent(odds.chance))] if odds.chance < _SURE else []
    if order.kind == Kind.CAST:
        return doubt, ""
    if not odds.chance:
        return [], say("would fall short") if order.kind == Kind.CHARGE else say("out of range")
    return [*doubt, _damage(odds.damage)], ""


HOST = PasseADix()
