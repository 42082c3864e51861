"""The squad skirmish."""

from collections.abc import Sequence
from typing import Any

from wargym.envs.core.language import figure, percent, say
from wargym.envs.core.table import Table
from wargym.envs.render.scene import Point, Shape
from wargym.envs.squad.codes import Act, Aim, Gait, Phase, Refusal
from wargym.envs.squad.menu.features import Features
from wargym.envs.squad.menu.prospects import judge_attack, risk_ahead, wound_worth
from wargym.envs.squad.narration import model_name
from wargym.web.history import Order
from wargym.web.solo.games import foot
from wargym.web.solo.host import (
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
        own, enemies = (_army(table, side) for side in (table.to_move[0], 1 - table.to_move[0]))
        probes = [
            order
            for model in own
            for order in self.orders(table, model)
            if order.kind not in (*self.declining, Act.ORDER)
        ]
        probes += [
            order for model in own for enemy in enemies for order in self.at_piece(table, model, enemy)
        ]
        probes += [
            order.model_copy(update={"by_eye": True}) for model in own for order in self.reach(table, model)
        ]
        return foot.able(table, probes, (Refusal.MUST_REJOIN, Refusal.NOT_AWAY))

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
        urging = [
            Order(kind=Act.ORDER, actor=officer, target=actor) for officer in _army(table, state.active)
        ]
        return [Order(kind=Act.REGROUP, actor=actor), *legal(table, urging)[:1], stop]

    def at_piece(self, table: Table, actor: int, piece: int) -> list[Order]:
        state = table.position
        kinds = {Phase.SHOOT: [Act.SHOOT], Phase.ASSAULT: [Act.ASSAULT]}.get(state.phase, [])
        if _is_reacting(table):
            kinds = [Act.SHOOT]
        elif state.phase == Phase.SHOOT and state.models[actor].power:
            kinds += [Act.BOLT, Act.DREAD]
        aims = [(kind, aim) for kind in kinds for aim in (Aim.KILL, Aim.WOUND) if kind != Act.DREAD or aim]
        return [Order(kind=kind, actor=actor, target=piece, option=aim, by_eye=True) for kind, aim in aims]

    def along(self, table: Table, actor: int, path: Sequence[Point]) -> list[Order]:
        exact = plain = [
            order.model_copy(update={"points": [path[-1]]}) for order in self.reach(table, actor)
        ]
        if plain and plain[0].kind == Act.MOVE:
            points = foot.waypoints(path)
            exact = [order.model_copy(update={"points": points, "amount": len(points)}) for order in plain]
        return foot.moves_to(table, exact, plain)

    def reach(self, table: Table, actor: int) -> list[Order]:
        if _is_reacting(table):
            return [Order(kind=Act.STEP, actor=actor)]
        if table.position.phase == Phase.MOVE:
            return [Order(kind=Act.MOVE, actor=actor, option=gait) for gait in _GAITS]
        return [Order(kind=Act.DISPERSE, actor=actor)] if table.position.phase == Phase.REGROUP else []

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
        state, setup = table.position, table.setup
        listed = features_of(table, order) if _is_reacting(table) else None
        fails = (
            say("{chance} too slow", chance=percent(listed.risk))
            if listed is not None and listed.risk
            else ""
        )
        if order.kind in (Act.MOVE, Act.STEP, Act.DISPERSE, Act.REGROUP):
            inches, sketch = foot.walk(table, order)
            end = order.points[-1] if order.points else foot.spot_of(table, order.actor)
            risk = risk_ahead(state, setup, order.actor, *end)
            cost = [say("{n} AP", n=order.option)] if order.kind == Act.MOVE else []
            return Preview(
                [inches, *cost], say("{chance} to be stopped", chance=percent(risk)) if risk else "", sketch
            )
        if order.kind == Act.DEFEND and listed is not None:
            saved = listed.saves / wound_worth(setup, order.actor)
            return Preview([say("saves {n} wounds on average", n=figure(saved, 2))], fails)
        if order.kind not in _ATTACKS:
            return Preview()
        row = Features.blank()
        judge_attack(row, state, setup, order.kind, order.actor, order.target, order.option)
        harm = row.harm / wound_worth(setup, order.target)
        if order.kind == Act.DREAD or order.option == Aim.WOUND:
            odds = say("{chance} to succeed", chance=percent(row.stops))
        elif state.models[order.target].wounds == 1:
            odds = say("{chance} to kill", chance=percent(harm))
        else:
            odds = say("{n} wounds on average", n=figure(harm, 2))
        estimate = order.kind in (Act.SHOOT, Act.BOLT) and not setup.profiles[order.actor].weapon.rangefinder
        return Preview([odds], fails, foot.aim(table, order), estimate)

    def topics(self) -> Choices:
        return {"react": say("React in the enemy's turn"), "regroup": say("Regroup")}

    def topic(self, table: Table) -> str | None:
        return (
            "react" if _is_reacting(table) else "regroup" if table.position.phase == Phase.REGROUP else None
        )


def _is_reacting(table: Table) -> bool:
    return bool(table.to_move[0] != table.position.active)


def _army(table: Table, side: int) -> list[int]:
    """Its models that are standing."""
    span, wounds = table.setup.armies[side].models, table.state.models.wounds[0]
    return [model for model in range(span.first, span.end) if wounds[model]]


HOST = Skirmish()
