"""Each thing that can be done to an evening's position. One that waits for dice is stored, and done again."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from wargym.envs.core.events import NOBODY, Event
from wargym.envs.core.language import say
from wargym.envs.core.menu import Command, make_command
from wargym.envs.cqb import codes
from wargym.envs.cqb.codes import Injury
from wargym.envs.cqb.narration import force_name, headline, model_name, the, whereabouts
from wargym.envs.cqb.referee import Referee
from wargym.envs.cqb.rules.profile import MAX_BANDS, MAX_CRATES
from wargym.envs.cqb.state import (
    HORDE,
    MAX_CACHES,
    MAX_MARKERS,
    MAX_MODELS,
    MAX_TURNS,
    RELICS_PER_CRATE,
    TOKENS,
    Claim,
)
from wargym.web.history import Inches, Order
from wargym.web.section import Form

Model = Annotated[int, Field(ge=0, lt=MAX_MODELS)]
Token = Annotated[int, Field(ge=0, lt=TOKENS)]
Markers = Annotated[int, Field(ge=0, le=MAX_MARKERS)]
Relics = Annotated[int, Field(ge=0, le=MAX_CRATES * RELICS_PER_CRATE)]
Spot = tuple[Inches, Inches]


class Play(Form):
    """A command of the rules: the Horde's, or the players' answer to a question."""

    do: Literal["play"] = "play"
    order: Order

    def run(self, referee: Referee, dice: Sequence[int] | None) -> list[Event]:
        return referee.table.play(self.order.command(), dice)


class Report(Form):
    """Something that the players say is so."""

    def run(self, referee: Referee, dice: Sequence[int] | None) -> list[Event]:
        return referee.report(lambda: self.change(referee), dice)

    def change(self, referee: Referee) -> None:
        raise NotImplementedError

    def told(self, referee: Referee) -> str:
        """Its line in the log, once it is done."""
        return ""


class Begin(Report):
    do: Literal["begin"] = "begin"

    def change(self, referee: Referee) -> None:
        referee.begin()


class Activate(Report):
    do: Literal["activate"] = "activate"
    model: Model

    def change(self, referee: Referee) -> None:
        referee.activate(self.model)

    def told(self, referee: Referee) -> str:
        return say("{actor} activates", actor=the(referee.setup, self.model))


class Stand(Report):
    do: Literal["stand"] = "stand"
    model: Model
    to: Spot

    def change(self, referee: Referee) -> None:
        referee.stand(self.model, *self.to)

    def told(self, referee: Referee) -> str:
        place = whereabouts(referee.state, referee.setup, self.model)
        return say("{actor} now stands {place}", actor=the(referee.setup, self.model), place=place)


class Part(Report):
    """Two models that the map has in melee are further apart than that."""

    do: Literal["part"] = "part"
    model: Model

    def change(self, referee: Referee) -> None:
        referee.disengage(self.model)

    def told(self, referee: Referee) -> str:
        return say("{actor} is not in melee", actor=the(referee.setup, self.model))


class EndMove(Report):
    do: Literal["end-move"] = "end-move"
    model: Model

    def change(self, referee: Referee) -> None:
        referee.end_move(self.model)


class Done(Report):
    do: Literal["done"] = "done"

    def change(self, referee: Referee) -> None:
        referee.end_activation()


class Injure(Report):
    """A line of the injury table, or a miss. With a weapon, its own effects and its bearer's follow too."""

    do: Literal["injure"] = "injure"
    model: Model
    injury: Literal["MISS", "NO_EFFECT", "MINOR", "DOWN", "OUT_OF_ACTION"]
    weapon: tuple[Model, int] | None = None  # the attacker, and its slot

    def change(self, referee: Referee) -> None:
        referee.injure(self.model, None if self.injury == "MISS" else Injury[self.injury], self.weapon)

    def told(self, referee: Referee) -> str:
        missed = self.injury == "MISS"
        return say("the attack misses {target}", target=the(referee.setup, self.model)) if missed else ""


class Use(Report):
    """A band's model has passed the roll, if any, of a special action."""

    do: Literal["use"] = "use"
    model: Model
    option: Annotated[int, Field(ge=0, lt=128)]
    target: Annotated[int, Field(ge=NOBODY, lt=MAX_MODELS)] = NOBODY
    to: Spot | None = None
    critical: bool = False

    def command(self) -> Command:
        points = [self.to] if self.to else []
        return make_command(codes.Order.USE, self.model, self.target, option=self.option, points=points)

    def change(self, referee: Referee) -> None:
        referee.use(self.command(), self.critical)

    def told(self, referee: Referee) -> str:
        return headline(referee.state, referee.setup, self.command())


class Spend(Report):
    """The Horde has spent the markers of a band's model on a roll that the players made."""

    do: Literal["spend"] = "spend"
    model: Model

    def change(self, referee: Referee) -> None:
        referee.markers_against(self.model, spent=True)


class Mark(Report):
    """What is left out stays as it is."""

    do: Literal["mark"] = "mark"
    model: Model
    blood: Markers | None = None
    infection: Markers | None = None
    blessings: Markers | None = None
    down: bool | None = None
    reprieved: bool | None = None
    dug_in: bool | None = None
    activated: bool | None = None

    def change(self, referee: Referee) -> None:
        referee.mark(self.model, **self.model_dump(exclude={"do", "model"}, exclude_none=True))

    def told(self, referee: Referee) -> str:
        if (self.down, self.reprieved, self.dug_in, self.activated) == (None,) * 4:
            return ""  # a change of markers is told anyway
        return say("corrected: {name}", name=model_name(referee.setup, self.model))


class Carry(Report):
    """A model takes a relic, or no longer has it."""

    do: Literal["carry"] = "carry"
    model: Model
    relic: bool

    def change(self, referee: Referee) -> None:
        if self.relic:
            referee.take_relic(self.model)
        else:
            referee.mark(self.model, relic=False)

    def told(self, referee: Referee) -> str:
        return (
            "" if self.relic else say("{actor} has used up its relic", actor=the(referee.setup, self.model))
        )


class Leave(Report):
    """A band's model walks out. One of the Horde's goes back in the box, and may be revealed again."""

    do: Literal["leave"] = "leave"
    model: Model

    def change(self, referee: Referee) -> None:
        referee.leave(self.model)

    def told(self, referee: Referee) -> str:
        boxed = referee.state.models[self.model].seat == HORDE
        return say("{actor} goes back in the box", actor=the(referee.setup, self.model)) if boxed else ""


class PutToken(Report):
    """With no spot, the token is taken away."""

    do: Literal["token"] = "token"
    token: Token
    to: Spot | None = None

    def change(self, referee: Referee) -> None:
        if self.to is None:
            referee.remove_token(self.token)
        else:
            referee.put_token(self.token, *referee.on_floor(*self.to))

    def told(self, referee: Referee) -> str:
        return say("corrected: token {n}", n=self.token + 1)


class Reveal(Report):
    do: Literal["reveal"] = "reveal"
    token: Token

    def change(self, referee: Referee) -> None:
        referee.reveal(self.token)


class Stock(Report):
    """The relics in a crate or on the floor. With no cache, one is laid at the spot."""

    do: Literal["stock"] = "stock"
    cache: Annotated[int, Field(ge=0, lt=MAX_CACHES)] | None = None
    relics: Relics = 1
    to: Spot | None = None

    def change(self, referee: Referee) -> None:
        referee.stock(self.cache, self.relics, self.to)

    def told(self, referee: Referee) -> str:
        return say("corrected: the relics")


class SetForce(Report):
    """A force's morale, and the relics that it has brought out."""

    do: Literal["force"] = "force"
    seat: Annotated[int, Field(ge=0, le=MAX_BANDS)]
    shaken: bool
    relics_out: Relics

    def change(self, referee: Referee) -> None:
        referee.set_force(self.seat, self.shaken, self.relics_out)

    def told(self, referee: Referee) -> str:
        return say("corrected: {name}", name=force_name(referee.setup, self.seat))


class Turn(Report):
    """Who acts next; or with "end", nobody else this turn. A `turn` begins that one afresh."""

    do: Literal["turn"] = "turn"
    next: Literal["bands", "horde", "end"]
    turn: Annotated[int, Field(ge=1, le=MAX_TURNS)] | None = None

    def change(self, referee: Referee) -> None:
        if self.turn:
            referee.new_turn(self.turn)
        referee.hand_over(self.next)

    def told(self, referee: Referee) -> str:
        return say("corrected: the order of play")


class Overrule(Report):
    do: Literal["overrule"] = "overrule"
    claim: Literal["SIGHT", "COVER", "IN_RANGE", "LONG_RANGE", "CHARGE_RANGE"]
    model: Model
    target: Model
    holds: bool

    def change(self, referee: Referee) -> None:
        referee.overrule(Claim[self.claim], self.model, self.target, self.holds)

    def told(self, referee: Referee) -> str:
        names = {"actor": the(referee.setup, self.model), "target": the(referee.setup, self.target)}
        no, yes = {
            "SIGHT": (say("{actor} cannot see {target}"), say("{actor} can see {target}")),
            "COVER": (say("{target} has no cover from {actor}"), say("{target} has cover from {actor}")),
            "IN_RANGE": (say("{target} is out of range of {actor}"), say("{target} is in range of {actor}")),
            "LONG_RANGE": (
                say("{target} is at short range from {actor}"),
                say("{target} is at long range from {actor}"),
            ),
            "CHARGE_RANGE": (
                say("{target} is too far for {actor} to charge"),
                say("{target} is near enough for {actor} to charge"),
            ),
        }[self.claim]
        return say("you rule that {verdict}", verdict=(yes if self.holds else no).format(**names))


Correction = (
    Stand
    | Part
    | Injure
    | Use
    | Spend
    | Mark
    | Carry
    | Leave
    | PutToken
    | Reveal
    | Stock
    | SetForce
    | Turn
    | Overrule
)
Update = Annotated[Play | Begin | Activate | EndMove | Done | Correction, Field(discriminator="do")]
