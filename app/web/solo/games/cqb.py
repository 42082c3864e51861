"""CQB: the bands against the Horde."""

from collections.abc import Sequence
from dataclasses import replace
from math import dist
from typing import Any

from wargym.envs.core.events import NOBODY, Event
from wargym.envs.core.language import figure, plural, say, sentence
from wargym.envs.core.table import Table
from wargym.envs.cqb.codes import Order as Kind
from wargym.envs.cqb.codes import Refusal
from wargym.envs.cqb.files.forces.names import translated
from wargym.envs.cqb.narration import abilities_of, cautions, headline, model_name, odds_of, weapon_name
from wargym.envs.cqb.odds import foresee
from wargym.envs.cqb.referee import playable_models, special_actions
from wargym.envs.cqb.rules.clauses import FIRST_ACTION
from wargym.envs.cqb.rules.measure import MARKER_RADIUS
from wargym.envs.cqb.rules.profile import Ability
from wargym.envs.cqb.rules.relics import relics_held
from wargym.envs.cqb.rules.specials import is_aimed
from wargym.envs.cqb.scene import seat_colour
from wargym.envs.cqb.state import HORDE, MAX_MODELS, RELIC, SEATS, Phase
from wargym.envs.render.scene import Disc, Piece, Point, Scene, Shape
from wargym.web.history import Order
from wargym.web.solo.games import foot
from wargym.web.solo.host import (
    GENERATED,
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
from wargym.web.solo.legality import legal
from wargym.web.solo.plan import Plan

_TOKEN = MAX_MODELS  # the piece that stands for the token that is to creep
_BANDS = ("antioch", "pilgrims", "heretics", "grail")
_NEAR = 1.5  # inches from an entrance or a cache within which a tap means it
_AIMED = (Kind.SHOOT, Kind.FIGHT, Kind.CHARGE, Kind.USE)
_TOPICS: dict[int, str] = {
    Phase.DEPLOY: "deploy",
    Phase.HINDER: "blood",
    Phase.HELP: "blessings",
    Phase.GUARD: "guard",
    Phase.EVADE: "evade",
    Phase.CREEP: "creep",
}


class Crawl(Host):
    name = "cqb"
    seats = range(2, SEATS + 1)
    usual_seats, own_seat = 3, 1
    beside_the_point = (Refusal.NOT_NOW, Refusal.NO_WEAPON, Refusal.NO_ABILITY, Refusal.NO_TARGET)

    def title(self) -> str:
        return say("CQB")

    def settings(self) -> list[Setting]:
        return [
            Setting("map", say("Map"), {**shipped("cqb/maps", "castle"), GENERATED: say("A new one")}),
            Setting("mode", say("The bands are"), {"co-op": say("Allies"), "opposed": say("Rivals")}),
        ]

    def house_rules(self) -> Choices:
        return {
            "turns": say("Turns"),
            "relics_to_win": say("Relics to win"),
            "steal_on": say("The Horde steals on"),
            "tokens": say("Tokens"),
            "range_cap": say("Longest range, in inches"),
            "leftovers_act": say("Relentless: idle Horde models act at the turn's end"),
            "sight_reveals": say("Sight reveals tokens"),
        }

    def forces(self, seat: int) -> Choices:
        return shipped("cqb/bands", _BANDS[seat - 1]) if seat != HORDE else shipped("cqb/hordes")

    def seat_name(self, seat: int) -> str:
        return say("Band {n}", n=seat) if seat != HORDE else say("Horde")

    def seat_colour(self, seat: int) -> str:
        return seat_colour(seat)

    def config(self, plan: Plan) -> dict[str, Any]:
        (horde, *bands), where = (seat.force for seat in plan.seats), plan.settings["map"]
        where = f"generated-{plan.deal}" if where == GENERATED else where
        return {"mode": plan.settings["mode"], "horde": horde, "bands": bands, "map": where}

    def scene(self, table: Table, events: Sequence[Event] = ()) -> Scene:
        scene = table.scene(events)
        if table.over or table.position.phase != Phase.CREEP:
            return scene
        token = Piece(_TOKEN, *_token(table), 0.0, [Disc(0, 0, MARKER_RADIUS)])
        return replace(scene, pieces=[*scene.pieces, token])

    def seat_of(self, table: Table, piece: int) -> int:
        return HORDE if piece == _TOKEN else int(table.position.models[piece].seat)

    def piece_name(self, table: Table, piece: int) -> str:
        return (
            say("Token {n}", n=table.position.creeping + 1)
            if piece == _TOKEN
            else model_name(table.setup, piece)
        )

    def card(self, table: Table, piece: int) -> Card:
        if piece == _TOKEN:
            return Card()
        profile, model = table.setup.profiles[piece], table.position.models[piece]
        figures = [
            (say("Movement"), f"{figure(profile.movement)}″"),
            (say("Ranged"), _signed(profile.ranged)),
            (say("Melee"), _signed(profile.melee)),
            (say("Armour"), _signed(profile.armour)),
            (say("Blood"), model.blood + model.infection),
            (say("Blessings"), model.blessings),
        ]
        weapons = [weapon_name(table.setup, piece, slot) for slot in range(profile.weapon_count)]
        abilities = [_ability(ability) for ability in Ability if profile.has[ability]]
        return Card(figures, weapons + list(dict.fromkeys(abilities + abilities_of(table.setup, piece))))

    def status(self, table: Table, seat: int) -> list[str]:
        state, setup = table.position, table.setup
        if setup.opposed and seat != HORDE:
            return [plural(relics_held(state, setup, seat), "{n} relic held", "{n} relics held")]
        out = say(
            "{n} of {needed} relics out", n=state.forces["relics_out"].sum(), needed=setup.relics_to_win
        )
        return [] if setup.opposed else [out]

    def question(self, table: Table) -> Question:
        phase = Phase.of(table.position.phase)
        match phase:
            case Phase.DEPLOY:
                return Question(say("Deploy a model"), say("Tap one of your ringed entrances."))
            case Phase.CHOOSE:
                return Question(
                    say("Choose a model to activate"), say("Tap a ringed model, and again to confirm.")
                )
            case Phase.ACT:
                return Question(say("Move or attack"), say("Tap a spot, a crate or a ringed target."))
            case Phase.CREEP:
                return Question(say("A token may creep"), say("Tap a spot in the blue area."))
            case Phase.EVADE:
                return Question(say("Evade the charge?"), say("Tap a spot in the blue area."))
            case Phase.GUARD:
                return Question(say("Let a bodyguard take the hit?"))
        odds = foresee(table.position, table.setup, offered(table)[0].command())
        name = model_name(table.setup, odds.subject)
        roll = (
            say("On the injury roll against {name}.", name=name)
            if odds.injures
            else say("On the roll of {name}.", name=name)
        )
        return Question(
            say("Spend blood markers?") if phase == Phase.HINDER else say("Spend blessings?"), roll
        )

    def actors(self, table: Table) -> list[int]:
        if table.position.phase == Phase.CREEP:
            return [_TOKEN]
        return playable_models(table.position, table.setup) or [offered(table)[0].actor]

    def in_hand(self, table: Table, actors: Sequence[int]) -> int | None:
        is_open = table.position.phase == Phase.CHOOSE and len(actors) > 1
        return (
            None
            if is_open
            else table.position.active.item()
            if table.position.active in actors
            else actors[0]
        )

    def actor_of(self, table: Table, order: Order) -> int:
        return _TOKEN if table.position.phase == Phase.CREEP else order.actor

    def orders(self, table: Table, actor: int | None) -> list[Order]:
        if actor is None:
            return []
        match table.position.phase:
            case Phase.DEPLOY:
                return [Order(kind=Kind.DEPLOY, actor=actor, target=door) for door in _doors(table)]
            case Phase.CHOOSE:
                partners = (NOBODY, *range(table.setup.end[HORDE]))
                pairs = [Order(kind=Kind.ACTIVATE, actor=actor, target=partner) for partner in partners]
                return legal(table, pairs) or pairs[:1]
            case Phase.ACT:
                return [
                    *(Order(kind=Kind.TAKE, actor=actor, target=cache) for cache in _caches(table)),
                    *(
                        Order(kind=Kind.LEAVE, actor=actor, target=door)
                        for door in _doors(table)
                        if table.position.models[actor].relic
                    ),
                    *(Order(kind=kind, actor=actor) for kind in (Kind.DASH, Kind.RETREAT)),
                    *(
                        Order(kind=Kind.USE, actor=actor, option=special)
                        for special in _specials(table, actor)
                    ),
                    Order(kind=Kind.PASS, actor=actor),
                ]
        return [order for order in offered(table) if order.kind not in (Kind.MOVE, Kind.CREEP)]

    def at_piece(self, table: Table, actor: int, piece: int) -> list[Order]:
        if table.position.phase != Phase.ACT:
            return []
        slots = [*range(table.setup.profiles[actor].weapon_count), RELIC]
        deeds = [(kind, slot) for kind in (Kind.FIGHT, Kind.SHOOT) for slot in slots] + [(Kind.CHARGE, 0)]
        if table.position.bodies.side[actor] == table.position.bodies.side[piece]:
            blows = [Order(kind=Kind.FIGHT, actor=actor, target=piece, option=slot) for slot in slots]
            deeds = [(Kind.FIGHT, blow.option) for blow in legal(table, blows)]  # some may strike a friend
        deeds += [(Kind.USE, special) for special in _specials(table, actor)]
        pulled = [foot.spot_of(table, actor)]
        return [
            Order(
                kind=kind, actor=actor, target=piece, option=option, points=pulled if kind == Kind.USE else []
            )
            for kind, option in deeds
        ]

    def along(self, table: Table, actor: int, path: Sequence[Point]) -> list[Order]:
        state, spot = table.position, path[-1]
        doors = [door for door, at in _doors(table).items() if dist(at, spot) < _NEAR]
        if state.phase == Phase.DEPLOY:
            entering = [Order(kind=Kind.DEPLOY, actor=actor, target=door) for door in doors]
            return legal(table, entering) or [Order(kind=Kind.DEPLOY, actor=actor, points=[spot])]
        if state.phase == Phase.CREEP:
            creep = [Order(kind=Kind.CREEP, actor=state.creeping, points=[spot])]
            return foot.moves_to(table, creep, creep)
        points = foot.waypoints(path)
        move = Order(kind=Kind.MOVE, actor=actor, points=[spot])
        caches = [cache for cache, at in _caches(table).items() if dist(at, spot) < _NEAR]
        blasts = [
            Order(kind=Kind.SHOOT, actor=actor, option=slot, points=[spot]) for slot in range(RELIC + 1)
        ] + [
            Order(kind=Kind.USE, actor=actor, option=jump, points=[spot])
            for jump in _specials(table, actor, jumps=True)
        ]
        return [
            *legal(table, [Order(kind=Kind.TAKE, actor=actor, target=cache) for cache in caches]),
            *foot.moves_to(
                table, [move.model_copy(update={"points": points, "amount": len(points)})], [move]
            ),
            *(Order(kind=Kind.LEAVE, actor=actor, target=door) for door in doors),
            *legal(table, blasts if len(path) == 1 else []),
        ]

    def reach(self, table: Table, actor: int) -> list[Order]:
        kind = {Phase.DEPLOY: Kind.DEPLOY, Phase.CREEP: Kind.CREEP}.get(table.position.phase, Kind.MOVE)
        return [Order(kind=kind, actor=table.position.creeping if actor == _TOKEN else actor)]

    def guides(self, table: Table) -> list[Shape]:
        doors = [order.target for order in offered(table) if order.kind == Kind.DEPLOY and order.target >= 0]
        return [Disc(*_doors(table)[door], _NEAR, "#ffffff50", "#ffffff", 0.15) for door in doors]

    def label(self, table: Table, order: Order) -> str:
        label = headline(table.position, table.setup, order.command(), named=False)
        return foot.toward(label, order) if order.kind in (Kind.MOVE, Kind.CREEP) else label

    def preview(self, table: Table, order: Order) -> Preview:
        odds = foresee(table.position, table.setup, order.command())
        match order.kind:
            case Kind.DEPLOY:
                spot = _doors(table)[order.target] if order.target >= 0 else order.points[0]
                return Preview(sketch=[foot.ghost(table, order.actor, spot)])
            case Kind.MOVE | Kind.LEAVE:
                inches, sketch = foot.walk(table, order)
                return Preview([inches], sketch=sketch)
            case Kind.CREEP:
                return Preview(sketch=[foot.arrow(_token(table), (odds.x, odds.y))])
        sketch = foot.aim(table, order) if order.kind in _AIMED else []
        if odds.blast:
            spot = foot.spot_of(table, order.target) if order.target >= 0 else order.points[0]
            sketch.append(Disc(*spot, float(odds.blast), f"{WARNING}30", WARNING))
        return Preview(odds_of(order.command(), odds), "; ".join(cautions(odds)), sketch)

    def topics(self) -> Choices:
        return {
            "blood": say("Spend the enemy's blood markers"),
            "blessings": say("Spend blessings"),
            "guard": say("Let a bodyguard take a hit"),
            "evade": say("Evade a charge"),
            "creep": say("As the Horde, creep with tokens"),
        }

    def chores(self) -> Choices:
        return {"deploy": say("Deploy the models")}

    def topic(self, table: Table) -> str | None:
        return _TOPICS.get(table.position.phase)

    def utmost(self, table: Table, advised: int) -> int:
        if table.position.phase in (Phase.HINDER, Phase.HELP):
            return max(table.offers())  # the menu goes from spending nothing to spending most
        return super().utmost(table, advised)


def _signed(number: int) -> str:
    return f"+{number}" if number > 0 else figure(number)


def _specials(table: Table, actor: int, jumps: bool = False) -> list[int]:
    """A model's special actions. A jump is offered at the spot that is tapped."""
    own = special_actions(table.setup, actor)
    return [option for option in own if (option >= FIRST_ACTION and is_aimed(table.setup, option)) == jumps]


def _ability(ability: Ability) -> str:
    return say(translated(sentence(ability.name.lower().replace("_", " "))))


def _token(table: Table) -> Point:
    token = table.position.tokens[table.position.creeping]
    return float(token.x), float(token.y)


def _doors(table: Table) -> dict[int, Point]:
    doors = table.setup.entrances
    return {door: (float(doors[door].x), float(doors[door].y)) for door in range(table.setup.entrance_count)}


def _caches(table: Table) -> dict[int, Point]:
    caches = table.position.caches
    return {
        cache: (float(caches[cache].x), float(caches[cache].y)) for cache in range(table.position.cache_count)
    }


HOST = Crawl()
