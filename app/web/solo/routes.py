"""Solo play's routes."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from wargym.envs.core.errors import InputError
from wargym.envs.core.language import language, say
from wargym.web.history import Order
from wargym.web.jobs import Job, Jobs
from wargym.web.section import Change, Section, TheJobs, TheStore, reply
from wargym.web.solo import bots, lobby, record, review, training, view
from wargym.web.solo.games import host_of
from wargym.web.solo.plan import Key, Plan, Standing
from wargym.web.solo.prompt import Touch, prompt
from wargym.web.solo.saved_game import KIND, PERSON, SavedGame, take_step
from wargym.web.speech import speaking_of
from wargym.web.store import MissingError, Store

_QUICK_SECONDS = 0.1  # bots that answer this fast do so in the reply to the move

router = APIRouter()
router.include_router(training.router)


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
    return reply(lobby.preparing(jobs, game).report())


@router.get("/rules/{game}")
def choices(store: TheStore, game: str) -> Response:
    with speaking_of(host_of(game).game):
        return reply(lobby.choices(host_of(game), store))


@router.post("/tables")
def preview(store: TheStore, plan: Plan) -> Response:
    with speaking_of(host_of(plan.game).game):
        return reply(host_of(plan.game).scene(lobby.deal(lobby.from_library(store, plan))))


@router.get("/record")
def results(store: TheStore) -> Response:
    return reply(record.record(store))


@router.post("/games")
def create(store: TheStore, plan: Plan) -> Response:
    with speaking_of(host_of(plan.game).game):
        return reply({"id": SavedGame.create(store, plan).id})


@router.post("/games/{id}/rules")
def prepare_stored(store: TheStore, jobs: TheJobs, id: str) -> Response:
    return reply(lobby.preparing(jobs, store.get(id, KIND.name).body["game"]).report())


@router.get("/games/{id}")
def show(
    store: TheStore, jobs: TheJobs, id: str, since: Annotated[int | None, Query(ge=0)] = None
) -> Response:
    return _shown(store, jobs, SavedGame.open(store, id), since)


def _shown(
    store: Store, jobs: Jobs, saved: SavedGame, since: int | None = None, mover: int | None = None
) -> Response:
    """Looking at a game is what sets its bots thinking, so they take up again after a restart."""
    table = saved.table()
    with speaking_of(table.game):
        asks = bots.is_persons_turn(saved, table)
        shown = view.view(saved, table, asks, since, mover)
    return reply({**shown, "job": None if asks or table.over else _thinking(store, jobs, saved).report()})


def _thinking(store: Store, jobs: Jobs, saved: SavedGame) -> Job:
    key = (saved.document.id, saved.document.revision)
    return jobs.start(key, lambda _: bots.play_on(store, saved))


def _at(store: Store, id: str, change: Change) -> SavedGame:
    saved = SavedGame.open(store, id)
    saved.document.expect(change.revision)
    return saved


def _asking(store: Store, id: str, change: Change) -> SavedGame:
    saved = _at(store, id, change)
    if saved.table().to_move[0] not in saved.plan.people:
        raise InputError(say("It is not your turn."))
    return saved


@router.post("/games/{id}/touch")
def consider(store: TheStore, id: str, touch: Consideration) -> Response:
    saved = _asking(store, id, touch)
    table = saved.table()
    with speaking_of(table.game):
        return reply(prompt(saved.host, table, saved.host.scene(table), touch))


@router.post("/games/{id}/moves")
def play(store: TheStore, jobs: TheJobs, id: str, move: Move) -> Response:
    saved = _asking(store, id, move)
    table = saved.table()
    with speaking_of(table.game):
        saved = saved.save(store, take_step(table, saved.host.as_played(table, move.order), PERSON))
        is_waiting = not table.over and not bots.is_persons_turn(saved, table)
    if is_waiting:
        _thinking(store, jobs, saved).finished.wait(_QUICK_SECONDS)
    return _shown(store, jobs, SavedGame.open(store, id), move.since, saved.steps[-1].seat)


@router.post("/games/{id}/undo")
def undo(store: TheStore, jobs: TheJobs, id: str, change: Change) -> Response:
    return _shown(store, jobs, _at(store, id, change).undo(store))


@router.put("/games/{id}/standing")
def set_standing(store: TheStore, jobs: TheJobs, id: str, order: StandingOrder) -> Response:
    saved = _at(store, id, order)
    if order.seat not in saved.plan.people:
        raise InputError(say("That seat is not a person's."))
    plan = saved.plan.model_copy(deep=True)
    plan.seats[order.seat].standing[order.topic] = order.standing
    return _shown(store, jobs, saved.save(store, plan=lobby.completed(plan)))


@router.post("/games/{id}/hint")
def hint(store: TheStore, jobs: TheJobs, id: str, change: Change) -> Response:
    saved = _asking(store, id, change)
    return reply(jobs.start((id, change.revision, "hint"), lambda _: bots.hint(saved)).report())


@router.get("/games/{id}/moments/{index}")
def moment(store: TheStore, id: str, index: int) -> Response:
    saved = SavedGame.open(store, id)
    if not 0 <= index < len(saved.moments):
        raise MissingError(say("The game has no such moment."))
    with speaking_of(saved.host.game):
        return reply(view.moment(saved, index))


@router.post("/games/{id}/review")
def costliest(store: TheStore, jobs: TheJobs, id: str) -> Response:
    saved = SavedGame.open(store, id)
    key = (id, saved.document.revision, "review", language())
    return reply(jobs.start(key, lambda progress: review.costliest(saved, progress)).report())


SECTION = Section(router, [KIND, record.KIND, training.KIND], training.resume, lobby.prepare_all)
