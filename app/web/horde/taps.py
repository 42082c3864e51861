"""What the page may ask of an evening, and what each request means at each stage."""

import math
from typing import Annotated, Literal

from pydantic import Field

from wargym.envs.core.dice import MAX_GIVEN
from wargym.envs.core.errors import InputError
from wargym.envs.core.language import say
from wargym.envs.cqb.narration import crate_letter, the
from wargym.envs.cqb.referee import Referee
from wargym.web.history import Order
from wargym.web.horde.files import checked
from wargym.web.horde.scenario import Level
from wargym.web.horde.session import Session, Stage, luck
from wargym.web.horde.steps import Roll, Tap
from wargym.web.horde.updates import (
    Activate,
    Begin,
    Carry,
    Correction,
    Done,
    EndMove,
    Model,
    Play,
    Spot,
    Stand,
    Update,
)
from wargym.web.section import Form
from wargym.web.store import Json

_NUDGE = 2.0  # inches; out of turn, a shorter drag is a correction and a longer one a move


class Drag(Form):
    """A model's move if it could be making one, and otherwise a correction."""

    do: Literal["drag"]
    model: Model
    to: Spot


class Go(Form):
    """The order is carried out, or the roll is made: by the app, unless its result or its dice are given."""

    do: Literal["go"]
    dice: Annotated[list[Annotated[int, Field(ge=1, le=6)]], Field(max_length=MAX_GIVEN)] = []
    result: int | None = None
    strike: bool = False  # the app also rolls the blows that follow a charge


class End(Form):
    """The activation is over. Players who roll their own dice give the steal's result with it."""

    do: Literal["done"]
    result: int | None = None


class Next(Form):
    """The players have done what is on the screen, or agree that the game is over."""

    do: Literal["next"]


class Answer(Form):
    """To a question that comes with an order, it also carries out the order."""

    do: Literal["answer"]
    action: int


class Settings(Form):
    do: Literal["settings"]
    level: Level
    own_dice: bool
    own_spawns: bool | None = None


class Redraw(Form):
    do: Literal["redraw"]
    file: Json


Request = Annotated[
    Drag | Go | End | Next | Answer | Settings | Redraw | Begin | Activate | Correction,
    Field(discriminator="do"),
]


def respond(session: Session, request: Request, unread: bool = False) -> Tap:
    """Change the evening, and return the step to store. With `unread`, what was told has pages to come."""
    if isinstance(request, Next):
        return session.step(aside=True, turned=True, unconfirmed=unread and session.table.over)
    if session.stage == "over":
        raise InputError(say("The game is over. Undo to change it."))
    aside = _act(session, request)
    return session.step(aside or (unread and isinstance(request, Drag)), unconfirmed=session.table.over)


def _act(session: Session, request: Request) -> bool:
    """Whether it was an aside, which leaves what was told on the screen."""
    stage = session.stage
    match request:
        case Drag():
            return _drag(session, request)
        case Go():
            _expect(stage, "order", "roll")
            card = session.prompt.card
            session.resume(_dice(session, session.prompt.roll, request.result, request.dice))
            if request.strike and card and not session.own_dice:
                session.strike(card)
            return stage == "roll"
        case End():
            _expect(stage, "act")
            roll = None if request.result is None else session.first_roll([Done()])
            session.carry_out([Done()], _dice(session, roll, request.result, []))
            return False
        case Begin():
            _expect(stage, "deploy")
            session.carry_out([request])
            return False
        case Activate():
            _expect(stage, "choose", "act")
            _activate(session, request.model, [], [])
            return False
        case Answer():
            asking = session.asking()
            if asking is None or (command := asking.offers().get(request.action)) is None:
                raise InputError(say("That cannot be done now."))
            session.carry_out([*session.prompt.todo, Play(order=Order.of(command))])
            return stage == "question"
        case Settings():
            session.level, session.own_dice = request.level, request.own_dice
            if request.own_spawns is not None:
                session.own_spawns = request.own_spawns
            (session.resume if stage == "roll" else session.correct)()
        case Redraw():
            session.redraw(checked("map", request.file, say("Untitled")))
        case _ if not isinstance(request, Next):
            if session.table.position.turn == 0 and not isinstance(request, Stand):
                raise InputError(say("That cannot be done now."))
            if isinstance(request, Carry) and request.relic:
                _guess_crate(session, request.model)
            session.correct(request)
    return True


def _guess_crate(session: Session, model: int) -> None:
    """A model that has moved on since it took a relic is given the nearest."""
    referee = Referee(session.table)
    cache = referee.nearest_relics(referee.present(model))[0]
    if 0 <= cache < referee.setup.crate_count and not referee.is_at_relics(model):
        session.assume(lambda: say("Assumed: the relic is from crate {letter}.", letter=crate_letter(cache)))


def _expect(stage: Stage, *allowed: str) -> None:
    if stage not in allowed:
        raise InputError(say("That cannot be done now."))


def _dice(session: Session, roll: Roll | None, result: int | None, typed: list[int]) -> list[int]:
    count = roll.count if roll else 0
    chance = luck(session.table, [*session.prompt.dice, 0])  # apart from any die that the app rolls first
    if len(typed) not in (0, count):
        raise InputError(say("This roll takes {n} dice.", n=count))
    if result is None:
        return typed or [chance.randint(1, 6) for _ in range(count)]
    if not (roll and 0 <= result < len(roll.results)):
        raise InputError(say("That cannot be done now."))
    session.made_up, dice = True, roll.results[result].dice
    # The players say how many of the tokens are elites, and not which.
    return chance.sample(dice, count) if roll.reveals else dice


def _activate(session: Session, model: int, stand: list[Update], after: list[Update]) -> None:
    """If another model is acting, its activation has ended, and any steal comes first."""
    referee, setup, active = Referee(session.table), session.table.setup, int(session.table.position.active)
    if session.stage == "choose" or referee.may_activate(model) or not (stand or referee.is_ready(model)):
        session.carry_out([Activate(model=model), *stand, *after])
        return
    if not session.ends_quietly():
        session.assume(lambda: say("Assumed: {name} had ended its activation.", name=the(setup, active)))
    session.held = [Activate(model=model), *after]
    session.carry_out([*stand, Done()])


def _drag(session: Session, drag: Drag) -> bool:
    """Whether it was an aside."""
    referee, stage, card = Referee(session.table), session.stage, session.prompt.card
    state, setup, model = referee.state, referee.setup, referee.present(drag.model)
    stand, settle = Stand(model=model, to=drag.to), EndMove(model=model)
    is_far = math.dist(drag.to, (state.bodies.x[model], state.bodies.y[model])) > _NUDGE
    is_ready, moving = (
        referee.is_ready(model),
        card if card and stage == "order" and card.kind == "MOVE" else None,
    )
    if stage == "deploy":
        session.correct(stand)
    elif (stage == "act" and model in (state.active, state.partner)) or model == referee.evader():
        session.carry_out([stand, settle])
    elif stage in ("choose", "act") and (
        is_ready or (stage == "act" and is_far and referee.opens_next_turn(model))
    ):
        is_partner = stage == "act" and referee.may_activate(model)
        _activate(session, model, [stand], [settle])
        return is_partner
    elif moving and moving.actor == model:
        session.carry_out([*session.prompt.todo, stand])
        return False
    elif moving and is_ready and is_far:
        session.assume(lambda: say("Assumed: {name} has moved as ordered.", name=the(setup, moving.actor)))
        session.held = [Activate(model=model), settle]
        session.carry_out([*session.prompt.todo, stand])
        return False
    elif is_ready and is_far:
        session.assume(
            lambda: say("Assumed: {name} activates next, once this is settled.", name=the(setup, model))
        )
        session.held = [Activate(model=model), settle]
        session.correct(stand)
    else:
        session.assume(
            lambda: say("Assumed: a correction. {name} does not activate.", name=the(setup, model))
        )
        session.correct(stand)
    return True
