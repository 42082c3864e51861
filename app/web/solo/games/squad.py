"""The squad skirmish."""

from collections.abc import Sequence
from typing import Any

from wargym.envs.core.language import figure, percent, say
from wargym.envs.core.table import Table
from wargym.envs.render.scene import Point, Shape
from wargym.envs.squad.codes import Act, Aim, Gait, Phase, Refusal
from wargym.envs.squad.narration import model_name
from wargym.envs.squad.odds import odds_of
from wargym.envs.squad.referee import able_models, awaits_reaction
from wargym.web.history import Order
from wargym.web.solo.games import foot
from wargym.web.solo.host import Card, Choices, Host, Preview, Question, Setting, offered, shipped
from wargym.web.solo.legality import legal
from wargym.web.solo.plan import Plan

_GAITS = (Gait.WALK, Gait.TROT, Gait.RUN)
_ATTACKS = (Act.SHOOT, Act.BOLT, Act.DREAD, Act.ASSAULT)


class Skirmish(Host):
    name = "squad"
    own_seat = 1
    declining = (Act.PASS, Act.END_PHASE)
    beside_the_point = (Refusal.NOT_NOW, Refusal.BAD_TARGET)

    def title(self) -> str:
        return say("Squad skirmish")

    def settings(self) -> list[Setting]:
        tests = {"automatic": say("Automatic"), "test": say("On a test")}
        return [
            Setting("mission", say("Mission"), shipped("squad/missions", "hold")),
            Setting("reactions", say("Reactions"), tests),
        ]

    def forces(self, seat: int) -> Choices:
        return shipped("squad/armies", ("reavers", "wardens")[seat])

    def config(self, plan: Plan) -> dict[str, Any]:
        return {
            "armies": [seat.force for seat in plan.seats],
            "maps": 1,
            "map_seed": plan.deal,
            **plan.settings,
        }

    def seat_of(self, table: Table, piece: int) -> int:
        return int(table.setup.profiles[piece].side)

    def piece_name(self, table: Table, piece: int) -> str:
        return model_name(table.setup, piece)

    def card(self, table: Table, piece: int) -> Card:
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

    def question(self, table: Table) -> Question:
        if _is_reacting(table):
            name = model_name(table.setup, table.position.declared.actor)
            return Question(
                say("React to {name}?", name=name), say("One ringed model may shoot, defend or step away.")
            )
        return {
            Phase.MOVE: Question(
                say("Move phase"), say("Tap a model, then a spot. The deepest blue is a walk.")
            ),
            Phase.SHOOT: Question(say("Shooting phase"), say("Tap a model, then a ringed enemy.")),
            Phase.ASSAULT: Question(say("Assault phase"), say("Tap a model, then a ringed enemy.")),
            Phase.REGROUP: Question(
                say("Regroup or disperse"), say("Each model may shift a little, for free.")
            ),
        }[table.position.phase]

    def actors(self, table: Table) -> list[int]:
        return able_models(table.position, table.setup)

    def in_hand(self, table: Table, actors: Sequence[int]) -> int | None:
        return next((order.actor for order in offered(table) if order.actor in actors), None)

    def orders(self, table: Table, actor: int | None) -> list[Order]:
        state = table.position
        stop = Order(kind=Act.PASS if _is_reacting(table) else Act.END_PHASE)
        if actor is None:
            return [stop]
        if _is_reacting(table):
            return [
                Order(kind=Act.DEFEND, actor=actor),
                *self.at_piece(table, actor, state.declared.actor),
                stop,
            ]
        if state.phase != Phase.REGROUP:
            return [Order(kind=Act.PASS, actor=actor), stop]
        urging = [Order(kind=Act.ORDER, actor=officer, target=actor) for officer in range(state.bodies.count)]
        return [Order(kind=Act.REGROUP, actor=actor), *legal(table, urging)[:1], stop]

    def at_piece(self, table: Table, actor: int, piece: int) -> list[Order]:
        kinds = [
            Act.SHOOT,
            Act.ASSAULT,
            *((Act.BOLT, Act.DREAD) if table.position.models[actor].power else ()),
        ]
        aims = [(kind, aim) for kind in kinds for aim in (Aim.KILL, Aim.WOUND) if kind != Act.DREAD or aim]
        return [Order(kind=kind, actor=actor, target=piece, option=aim, by_eye=True) for kind, aim in aims]

    def along(self, table: Table, actor: int, path: Sequence[Point]) -> list[Order]:
        plain = [order.model_copy(update={"points": [path[-1]]}) for order in self.reach(table, actor)]
        drawn = {"points": (points := foot.waypoints(path)), "amount": len(points)}
        exact = [order.model_copy(update=drawn) if order.kind == Act.MOVE else order for order in plain]
        return foot.moves_to(table, exact, plain)

    def reach(self, table: Table, actor: int) -> list[Order]:
        moves = [Order(kind=Act.MOVE, actor=actor, option=gait) for gait in _GAITS]
        return [*moves, *(Order(kind=kind, actor=actor) for kind in (Act.STEP, Act.DISPERSE))]

    def guides(self, table: Table) -> list[Shape]:
        """What the enemy has declared."""
        if not _is_reacting(table):
            return []
        order = Order.of(table.position.declared)
        return [
            foot.arrow(foot.spot_of(table, order.actor), point) for point in order.points[-1:]
        ] or foot.aim(table, order)

    def label(self, table: Table, order: Order) -> str:
        kills = order.option == Aim.KILL
        match order.kind:
            case Act.MOVE:
                return foot.toward([say("Walk"), say("Trot"), say("Run")][_GAITS.index(order.option)], order)
            case Act.STEP | Act.DISPERSE:
                return foot.toward(say("Step"), order)
            case Act.PASS:
                return say("Nobody reacts") if _is_reacting(table) else say("This model waits")
        return {
            Act.END_PHASE: say("End the phase"),
            Act.SHOOT: say("Shoot to kill") if kills else say("Shoot to wound"),
            Act.BOLT: say("Bolt, to kill") if kills else say("Bolt, to wound"),
            Act.ASSAULT: say("Assault to kill") if kills else say("Assault to wound"),
            Act.DREAD: say("Dread"),
            Act.REGROUP: say("Regroup"),
            Act.ORDER: say("Have an officer give it 1 AP"),
            Act.DEFEND: say("Defend"),
        }[Act.of(order.kind)]

    def preview(self, table: Table, order: Order) -> Preview:
        odds = odds_of(table.position, table.setup, order.command())
        slow = say("{chance} too slow", chance=percent(odds.too_slow)) if odds.too_slow else ""
        if order.kind in (Act.MOVE, Act.STEP, Act.DISPERSE, Act.REGROUP):
            inches, sketch = foot.walk(table, order)
            cost = [say("{n} AP", n=odds.ap)] if odds.ap else []
            stopped = say("{chance} to be stopped", chance=percent(odds.stopped)) if odds.stopped else ""
            return Preview([inches, *cost], stopped or slow, sketch)
        if order.kind == Act.DEFEND:
            return Preview([say("saves {n} wounds on average", n=figure(odds.wounds, 2))], slow)
        if order.kind not in _ATTACKS:
            return Preview()
        if order.kind == Act.DREAD or order.option == Aim.WOUND:
            text = say("{chance} to succeed", chance=percent(odds.stops))
        elif odds.kills:
            text = say("{chance} to kill", chance=percent(odds.kills))
        else:
            text = say("{n} wounds on average", n=figure(odds.wounds, 2))
        return Preview([text], slow, foot.aim(table, order), bool(odds.needs_estimate))

    def topics(self) -> Choices:
        return {"react": say("React in the enemy's turn"), "regroup": say("Regroup")}

    def topic(self, table: Table) -> str | None:
        return (
            "react" if _is_reacting(table) else "regroup" if table.position.phase == Phase.REGROUP else None
        )


def _is_reacting(table: Table) -> bool:
    return awaits_reaction(table.position)


HOST = Skirmish()
