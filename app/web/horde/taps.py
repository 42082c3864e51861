"""What the page may ask of an evening, and what each request means at each stage."""

from typing import Annotated, Literal

from pydantic import Field

from wargym.envs.core.dice import MAX_GIVEN
from wargym.envs.core.errors import InputError
from wargym.envs.core.language import say
from wargym.envs.cqb.referee import Referee
from wargym.envs.cqb.state import Phase
from wargym.web.history import Order
from wargym.web.horde.files import checked
from wargym.web.horde.scenario import Level
from wargym.web.horde.session import Session, Stage, thrown
from wargym.web.horde.steps import Tap
from wargym.web.horde.updates import (
    Activate,
    Begin,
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


class Drag(Form):
    """A model's move if it could be making one, and otherwise a correction."""

    do: Literal["drag"]
    model: Model
    to: Spot


class Go(Form):
    """The order is carried out, or the roll is made: by the app, unless its dice are given."""

    do: Literal["go"]
    dice: Annotated[list[Annotated[int, Field(ge=1, le=6)]], Field(max_length=MAX_GIVEN)] = []


class Answer(Form):
    do: Literal["answer"]
    action: int


class Settings(Form):
    do: Literal["settings"]
    level: Level
    own_dice: bool


class Redraw(Form):
    do: Literal["redraw"]
    file: Json


Request = Annotated[
    Drag | Go | Answer | Settings | Redraw | Begin | Activate | Done | Correction, Field(discriminator="do")
]


def respond(session: Session, request: Request) -> Tap:
    """Change the evening, and return the step to store."""
    stage, prompt, aside = session.stage, session.prompt, True
    if stage == "over":
        raise InputError(say("The game is over. Undo to change it."))
    match request:
        case Drag():
            aside = _drag(session, request)
        case Go():
            _expect(stage, "order", "roll")
            count = prompt.roll.count if prompt.roll else 0
            if len(request.dice) not in (0, count):
                raise InputError(say("This roll takes {n} dice.", n=count))
            dice = request.dice or [thrown() for _ in range(count)]
            session.carry_out(prompt.todo, [*prompt.dice, *dice], prompt.card)
            aside = stage == "roll"
        case Answer():
            _expect(stage, "question")
            if (command := session.table.offers().get(request.action)) is None:
                raise InputError(say("That cannot be done now."))
            session.carry_out([Play(order=Order.of(command))])
        case Settings():
            session.level, session.own_dice = request.level, request.own_dice
            if stage == "roll":
                session.carry_out(prompt.todo, prompt.dice, prompt.card)
            else:
                session.correct()
        case Redraw():
            session.redraw(checked("map", request.file, say("Untitled")))
        case Begin() | Activate() | Done():
            _expect(stage, *{"begin": ["deploy"], "activate": ["choose", "act"], "done": ["act"]}[request.do])
            session.carry_out([request])
            aside = False
        case _:
            if session.table.position.turn == 0 and not isinstance(request, Stand):
                raise InputError(say("That cannot be done now."))
            session.correct(request)
    return session.step(aside)


def _expect(stage: Stage, *allowed: str) -> None:
    if stage not in allowed:
        raise InputError(say("That cannot be done now."))


def _drag(session: Session, drag: Drag) -> bool:
    """Whether it was an aside."""
    state, stage, card = session.table.position, session.stage, session.prompt.card
    referee = Referee(session.table)
    model = referee.present(drag.model)
    move: list[Update] = [Stand(model=model, to=drag.to), EndMove(model=model)]
    evades = (
        stage == "question"
        and state.phase == Phase.EVADE
        and model == state.tasks[state.task_count - 1].target
    )
    if stage in ("choose", "act") and referee.may_activate(model):
        session.carry_out([Activate(model=model), *move])
        return stage == "act"
    if stage == "order" and card and card.kind == "MOVE" and card.actor == model:
        session.carry_out([*session.prompt.todo, move[0]])
        return False
    if evades or (stage == "act" and model in (state.active, state.partner)):
        session.carry_out(move)
    else:
        session.correct(move[0])
    return True
