"""The squad skirmish."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from wargym.envs.core.events import Event
from wargym.envs.core.language import figure, percent, say
from wargym.envs.core.table import Table
from wargym.envs.render.scene import Point, Scene, Shape
from wargym.envs.squad.codes import Act, Aim, Gait, Goal, Refusal
from wargym.envs.squad.narration import model_name
from wargym.envs.squad.odds import odds_of
from wargym.envs.squad.referee import Decision, able_models, decision
from wargym.envs.squad.state import Battle
from wargym.web.history import Order
from wargym.web.solo.games import foot
from wargym.web.solo.host import Card, Choices, Host, Preview, Question, Setting, offered, shipped
from wargym.web.solo.legality import legal
from wargym.web.solo.plan import Plan

_GAITS = (Gait.WALK, Gait.TROT, Gait.RUN)
_TOPICS = {
    Decision.DEPLOY: "deploy",
    Decision.REACT: "react",
    Decision.MOVE_AGAIN: "again",
    Decision.REGROUP: "regroup",
}
_ATTACKS = (Act.SHOOT, Act.BOLT, Act.DREAD, Act.ASSAULT)


class Skirmish(Host):
    name = "squad"
    own_seat = 1
    declining = (Act.PASS, Act.END_PHASE, Act.DECLINE, Act.DEFER, Act.SELECT)
    preliminary = (Act.DEFER, Act.SELECT)
    beside_the_point = (Refusal.NOT_NOW, Refusal.BAD_TARGET)

    def title(self) -> str:
        return say("Squad skirmish")

    def settings(self) -> list[Setting]:
        tests = {"automatic": say("Automatic"), "test": say("On a test")}
        return [
            Setting("mission", say("Mission"), shipped("squad/missions", "hold")),
            Setting("reactions", say("Reactions"), tests),
        ]

    def house_rules(self) -> Choices:
        return {"estimate_error": say("Error of a model's eye"), "break_ties": say("Break ties")}

    def forces(self, seat: int) -> Choices:
        return shipped("squad/armies", ("reavers", "wardens")[seat])

    def config(self, plan: Plan) -> dict[str, Any]:
        return {
            "armies": [seat.force for seat in plan.seats],
            "maps": 1,
            "map_seed": plan.deal,
            **plan.settings,
        }

    def scene(self, table: Table[Battle], events: Sequence[Event] = ()) -> Scene:
        """The panel lists the mover's army first."""
        scene, colour = table.scene(events), self.seat_colour(max(int(table.to_move[0]), 0))
        return replace(scene, panel=sorted(scene.panel, key=lambda row: row.colour != colour))

    def seat_of(self, table: Table[Battle], piece: int) -> int:
        return int(table.setup.profiles[piece].side)

    def piece_name(self, table: Table[Battle], piece: int) -> str:
        return model_name(table.setup, piece)

    def card(self, table: Table[Battle], piece: int) -> Card:
        profile, model = table.setup.profiles[piece], table.position.models[piece]
        figures = [
            (say("AP"), model.ap),
            (say("Wounds"), model.wounds),
            (say("Movement"), f"{profile.move}″"),
            (say("Shoot"), profile.shoot.attack),
            (say("Melee"), profile.melee.attack),
            (say("Armour"), profile.armour),
            (say("Activation"), profile.activation.attack),
        ]
        notes = [
            (profile.weapon.range, say("Shoots up to {inches}″", inches=figure(profile.weapon.range))),
            (model.command_points, say("Command points: {n}", n=model.command_points)),
            (model.power, say("Power: {n}", n=model.power)),
        ]
        return Card(figures, [note for amount, note in notes if amount])

    def status(self, table: Table[Battle], seat: int) -> list[str]:
        state, mission = table.position, table.setup.mission
        own, other = state.sides[seat].score, state.sides[1 - seat].score
        goal = {
            Goal.HOLD: say("Hold objectives: {n} for a success", n=mission.success),
            Goal.BREAK_THROUGH: say("Get {n}% of your army into the far zone", n=mission.success),
            Goal.KILL_COMMANDER: say("Kill the enemy with the gold ring"),
        }
        return [
            say("Turn {turn} of {turns}", turn=min(state.turn + 1, mission.turns), turns=mission.turns),
            say("Score: you {own}, they {other}", own=own, other=other),
            goal[Goal.of(mission.goal)],
        ]

    def question(self, table: Table[Battle]) -> Question:
        state, aim = table.position, say("Tap a model, then a ringed enemy.")
        return {
            Decision.DEPLOY: Question(
                say("Deploy a unit"), say("Tap a pale model, then a spot in your zone.")
            ),
            Decision.MOVE: Question(
                say("Move phase"), say("Tap a model, then a spot. The deepest blue is a walk.")
            ),
            Decision.MOVE_AGAIN: Question(
                say("Order a second move?"), say("An officer pays for it in command points.")
            ),
            Decision.SHOOT: Question(say("Shooting phase"), aim),
            Decision.ASSAULT: Question(say("Assault phase"), aim),
            Decision.REGROUP: Question(
                say("Regroup or disperse"), say("Each model may shift a little, for free.")
            ),
            Decision.REACT: Question(
                say("React to {name}?", name=model_name(table.setup, state.declared.actor)),
                say("Each ringed model may shoot, defend or step away, once.")
                if table.setup.v1
                else say("One ringed model may shoot, defend or step away."),
            ),
        }[decision(state)]

    def actors(self, table: Table[Battle]) -> list[int]:
        return able_models(table.position, table.setup)

    def in_hand(self, table: Table[Battle], actors: Sequence[int]) -> int | None:
        return next((order.actor for order in offered(table) if order.actor in actors), None)

    def orders(self, table: Table[Battle], actor: int | None) -> list[Order]:
        state = table.position
        if decision(state) == Decision.DEPLOY:
            return [] if actor is None else [Order(kind=Act.STAY, actor=actor)]
        stop = Order(
            kind=(Act.DECLINE if state.reacted else Act.PASS) if _is_reacting(table) else Act.END_PHASE
        )
        if actor is None:
            return [stop]
        if _is_reacting(table):
            return [
                Order(kind=Act.DEFEND, actor=actor),
                *self.at_piece(table, actor, state.declared.actor),
                stop,
            ]
        if decision(state) != Decision.REGROUP:
            return [Order(kind=Act.PASS, actor=actor), stop]
        urging = [Order(kind=Act.ORDER, actor=officer, target=actor) for officer in range(state.bodies.count)]
        return [Order(kind=Act.REGROUP, actor=actor), *legal(table, urging)[:1], stop]

    def at_piece(self, table: Table[Battle], actor: int, piece: int) -> list[Order]:
        kinds = [
            Act.SHOOT,
            Act.ASSAULT,
            *((Act.BOLT, Act.DREAD) if table.position.models[actor].power else ()),
        ]
        aims = [(kind, aim) for kind in kinds for aim in (Aim.KILL, Aim.WOUND) if kind != Act.DREAD or aim]
        return [Order(kind=kind, actor=actor, target=piece, option=aim, by_eye=True) for kind, aim in aims]

    def along(self, table: Table[Battle], actor: int, path: Sequence[Point]) -> list[Order]:
        plain = [order.model_copy(update={"points": [path[-1]]}) for order in self.reach(table, actor)]
        if decision(table.position) == Decision.DEPLOY:
            return plain
        drawn = {"points": (points := foot.waypoints(path)), "amount": len(points)}
        exact = [order.model_copy(update=drawn) if order.kind == Act.MOVE else order for order in plain]
        return foot.moves_to(table, exact, plain)

    def reach(self, table: Table[Battle], actor: int) -> list[Order]:
        if decision(table.position) == Decision.DEPLOY:
            return [Order(kind=Act.DEPLOY, actor=actor)]
        moves = [Order(kind=Act.MOVE, actor=actor, option=gait) for gait in _GAITS]
        return [*moves, *(Order(kind=kind, actor=actor) for kind in (Act.STEP, Act.DISPERSE))]

    def guides(self, table: Table[Battle]) -> list[Shape]:
        """What the enemy has declared."""
        if not _is_reacting(table):
            return []
        order = Order.of(table.position.declared)
        return [
            foot.arrow(foot.spot_of(table, order.actor), point) for point in order.points[-1:]
        ] or foot.aim(table, order)

    def label(self, table: Table[Battle], order: Order) -> str:
        kills = order.option == Aim.KILL
        match order.kind:
            case Act.MOVE:
                return foot.toward([say("Walk"), say("Trot"), say("Run")][_GAITS.index(order.option)], order)
            case Act.STEP | Act.DISPERSE:
                return foot.toward(say("Step"), order)
            case Act.PASS:
                return say("Nobody reacts") if _is_reacting(table) else say("This model waits")
            case Act.DECLINE | Act.DEFER | Act.SELECT:
                return table.describe(order.command())
        return {
            Act.END_PHASE: say("End the phase"),
            Act.SHOOT: say("Shoot to kill") if kills else say("Shoot to wound"),
            Act.BOLT: say("Bolt, to kill") if kills else say("Bolt, to wound"),
            Act.ASSAULT: say("Assault to kill") if kills else say("Assault to wound"),
            Act.DEPLOY: say("Deploy here"),
            Act.STAY: say("Leave it where it is"),
            Act.DREAD: say("Dread"),
            Act.REGROUP: say("Regroup"),
            Act.ORDER: say("Have an officer give it 1 AP"),
            Act.DEFEND: say("Defend"),
        }[Act.of(order.kind)]

    def preview(self, table: Table[Battle], order: Order) -> Preview:
        if order.kind == Act.DEPLOY:
            return Preview(sketch=_formation(table, order))
        odds = odds_of(table.position, table.setup, order.command())
        slow = say("{chance} too slow", chance=percent(odds.too_slow)) if odds.too_slow else ""
        cost = [say("{n} AP", n=odds.ap)] if odds.ap and order.kind == Act.MOVE else []
        cost += [say("{n} CP", n=odds.command_points)] if odds.command_points else []
        if order.kind in (Act.MOVE, Act.STEP, Act.DISPERSE, Act.REGROUP):
            inches, sketch = foot.walk(table, order)
            stopped = say("{chance} to be stopped", chance=percent(odds.stopped)) if odds.stopped else ""
            return Preview([inches, *cost], stopped or slow, sketch)
        if order.kind == Act.DEFEND:
            return Preview([say("saves {n} wounds on average", n=figure(odds.wounds, 2)), *cost], slow)
        if order.kind not in _ATTACKS:
            return Preview()
        if order.kind == Act.DREAD or order.option == Aim.WOUND:
            text = say("{chance} to succeed", chance=percent(odds.stops))
        elif odds.kills:
            text = say("{chance} to kill", chance=percent(odds.kills))
        else:
            text = say("{n} wounds on average", n=figure(odds.wounds, 2))
        return Preview([text, *cost], slow, foot.aim(table, order), bool(odds.needs_estimate))

    def topics(self) -> Choices:
        return {
            "react": say("React in the enemy's turn"),
            "step": say("Step away when nobody can do more"),
            "again": say("Order second moves"),
            "regroup": say("Regroup"),
        }

    def chores(self) -> Choices:
        return {"deploy": say("Deploy the units")}

    def topic(self, table: Table[Battle]) -> str | None:
        topic = _TOPICS.get(decision(table.position))
        is_idle = all(order.kind in self.declining for order in offered(table))
        return "step" if topic == "react" and is_idle else topic

    def utmost(self, table: Table[Battle], advised: int) -> int:
        """Only a step is worth asking for another model, and dispersing is not regrouping."""
        unwanted = () if self.topic(table) == "step" else (Act.DEFER, Act.DISPERSE)
        wanted = (action for action, order in table.offers().items() if action and order.kind not in unwanted)
        return advised or next(wanted, 0)


def _is_reacting(table: Table[Battle]) -> bool:
    return decision(table.position) == Decision.REACT


def _formation(table: Table[Battle], order: Order) -> list[Shape]:
    """Where a unit would stand."""
    trial, profiles = table.sample(table.to_move, 0), table.setup.profiles
    trial.play(order.command())
    unit = table.setup.units[profiles[order.actor].unit]
    return [foot.ghost(table, model, foot.spot_of(trial, model)) for model in range(unit.first, unit.end)]


HOST = Skirmish()
