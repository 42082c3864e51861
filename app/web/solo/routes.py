"""Solo play's routes."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from wargym.envs.core.errors import InputError
from wargym.envs.core.language import language, say
from wargym.web import compiling
from wargym.web.history import Order
from wargym.web.jobs import Job, Jobs
from wargym.web.section import Change, Section, TheJobs, TheStore, reply
from wargym.web.solo import bots, lobby, review, view
from wargym.web.solo.games import host_of
from wargym.web.solo.plan import Key, Plan, Standing
from wargym.web.solo.prompt import Touch, prompt
from wargym.web.solo.sitting import KIND, PERSON, Sitting, take_step
from wargym.web.speech import speaking_of
from wargym.web.store import MissingError, Store

_QUICK_SECONDS = 0.1  # bots that answer this fast do so in the reply to the move

router = APIRouter()


class Move(Change):
    order: Order
    since: int | None = None


class Consideration(Change, Touch):
    pass


class StandingOrder(Change):
    seat: int
    topic: Key
    standing: Standing


@router.post("/rules/{game}")
def prepare(jobs: TheJobs, game: str) -> Response:
    """Compile a game. Every other route would wait for that, without a word."""
    return reply(_preparing(jobs, game).report())


def _preparing(jobs: Jobs, game: str) -> Job:
    host = host_of(game)
    return jobs.start(("solo", game), lambda progress: lobby.prepare(host, progress), compiling.TIME_LIMIT)


@router.get("/rules/{game}")
def choices(game: str) -> Response:
    with speaking_of(host_of(game).game):
        return reply(lobby.choices(host_of(game)))


@router.post("/tables")
def preview(plan: Plan) -> Response:
    with speaking_of(host_of(plan.game).game):
        return reply(host_of(plan.game).scene(lobby.deal(lobby.completed(plan))))


@router.post("/games")
def create(store: TheStore, plan: Plan) -> Response:
    with speaking_of(host_of(plan.game).game):
        return reply({"id": Sitting.create(store, plan).id})


@router.post("/games/{id}/rules")
def prepare_stored(store: TheStore, jobs: TheJobs, id: str) -> Response:
    return reply(_preparing(jobs, store.get(id, KIND.name).body["game"]).report())


@router.get("/games/{id}")
def show(
    store: TheStore, jobs: TheJobs, id: str, since: Annotated[int | None, Query(ge=0)] = None
) -> Response:
    return _shown(store, jobs, Sitting.open(store, id), since)


def _shown(store: Store, jobs: Jobs, sitting: Sitting, since: int | None = None) -> Response:
    """Looking at a game is what sets its bots thinking, so they take up again after a restart."""
    table = sitting.table()
    with speaking_of(table.game):
        asks = bots.is_persons_turn(sitting, table)
        shown = view.view(sitting, table, asks, since)
    return reply({**shown, "job": None if asks or table.over else _thinking(store, jobs, sitting).report()})


def _thinking(store: Store, jobs: Jobs, sitting: Sitting) -> Job:
    key = (sitting.document.id, sitting.document.revision)
    return jobs.start(key, lambda _: bots.play_on(store, sitting))


def _at(store: Store, id: str, change: Change) -> Sitting:
    sitting = Sitting.open(store, id)
    sitting.document.expect(change.revision)
    return sitting


def _asking(store: Store, id: str, change: Change) -> Sitting:
    sitting = _at(store, id, change)
    if sitting.table().to_move[0] not in sitting.plan.people:
        raise InputError(say("It is not your turn."))
    return sitting


@router.post("/games/{id}/touch")
def consider(store: TheStore, id: str, touch: Consideration) -> Response:
    sitting = _asking(store, id, touch)
    table = sitting.table()
    with speaking_of(table.game):
        return reply(prompt(sitting.host, table, sitting.host.scene(table), touch))


@router.post("/games/{id}/moves")
def play(store: TheStore, jobs: TheJobs, id: str, move: Move) -> Response:
    sitting = _asking(store, id, move)
    table = sitting.table()
    with speaking_of(table.game):
        sitting = sitting.save(store, take_step(table, move.order, PERSON))
        is_waiting = not table.over and not bots.is_persons_turn(sitting, table)
    if is_waiting:
        _thinking(store, jobs, sitting).finished.wait(_QUICK_SECONDS)
    return _shown(store, jobs, Sitting.open(store, id), move.since)


@router.post("/games/{id}/undo")
def undo(store: TheStore, jobs: TheJobs, id: str, change: Change) -> Response:
    return _shown(store, jobs, _at(store, id, change).undo(store))


@router.put("/games/{id}/standing")
def set_standing(store: TheStore, jobs: TheJobs, id: str, order: StandingOrder) -> Response:
    sitting = _at(store, id, order)
    if order.seat not in sitting.plan.people:
        raise InputError(say("That seat is not a person's."))
    plan = sitting.plan.model_copy(deep=True)
    plan.seats[order.seat].standing[order.topic] = order.standing
    return _shown(store, jobs, sitting.save(store, plan=lobby.completed(plan)))


@router.post("/games/{id}/hint")
def hint(store: TheStore, jobs: TheJobs, id: str, change: Change) -> Response:
    sitting = _asking(store, id, change)
    return reply(jobs.start((id, change.revision, "hint"), lambda _: bots.hint(sitting)).report())


@router.get("/games/{id}/moments/{index}")
def moment(store: TheStore, id: str, index: int) -> Response:
    sitting = Sitting.open(store, id)
    if not 0 <= index < len(sitting.moments):
        raise MissingError(say("The game has no such moment."))
    with speaking_of(sitting.host.game):
        return reply(view.moment(sitting, index))


@router.post("/games/{id}/review")
def costliest(store: TheStore, jobs: TheJobs, id: str) -> Response:
    sitting = Sitting.open(store, id)
    key = (id, sitting.document.revision, "review", language())
    return reply(jobs.start(key, lambda progress: review.costliest(sitting, progress)).report())


SECTION = Section(router, [KIND])
