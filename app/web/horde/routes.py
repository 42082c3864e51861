"""The routes of an evening at a real table. Those of the group's maps and forces are in `library.py`."""

import secrets
import warnings
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import Field

from wargym.envs.core.errors import InputError
from wargym.envs.core.language import say
from wargym.envs.cqb.game import GAME
from wargym.web import compiling
from wargym.web.history import check_imported, seal
from wargym.web.horde import library, photos
from wargym.web.horde.fair import fair_fight
from wargym.web.horde.files import checked
from wargym.web.horde.scenario import Choices
from wargym.web.horde.session import Session
from wargym.web.horde.steps import Body, Tap
from wargym.web.horde.taps import Request, respond
from wargym.web.horde.view import log_of, view_of
from wargym.web.horde.warmup import warm_up
from wargym.web.jobs import Progress
from wargym.web.section import Change, Contents, Form, Kind, Section, TheJobs, TheStore, reply
from wargym.web.speech import speaking_of
from wargym.web.store import Document, Json

EVENING = "horde-evening"
LONGEST_TRIAL = 180  # seconds

router = APIRouter()
router.include_router(library.router)


class Start(Form):
    choices: Choices
    seed: Annotated[int, Field(ge=0, lt=2**32)] | None = None


class Tapped(Change):
    request: Request


class Wish(Form):
    choices: Choices
    chance: Annotated[float, Field(ge=0, le=1)]
    seconds: Annotated[float, Field(ge=1, le=LONGEST_TRIAL)]


def _open(document: Document, steps: list[Json]) -> Session:
    return Session.open(Body(**document.body).scenario, steps)


@router.post("/ready")
def ready(store: TheStore, jobs: TheJobs) -> Response:
    def work(progress: Progress) -> None:
        warnings.filterwarnings("ignore", module="wargym.envs.cqb.config")  # the page shows what it warns of
        compiling.compile_game(GAME, progress, lambda _table: warm_up(library.scenario_of(store, Choices())))

    return reply(jobs.start("horde-ready", work, compiling.TIME_LIMIT).report())


@router.post("/fair")
def fair(store: TheStore, jobs: TheJobs, wish: Wish) -> Response:
    scenario = library.scenario_of(store, wish.choices)

    def work(progress: Progress) -> Json:
        with speaking_of(GAME):
            return fair_fight(scenario, wish.chance, wish.seconds, progress)

    return reply(
        jobs.start(("horde-fair", scenario.model_dump_json(), wish.chance, wish.seconds), work).report()
    )


@router.post("/evenings")
def start(store: TheStore, start: Start) -> Response:
    choices, seed = start.choices, secrets.randbits(32) if start.seed is None else start.seed
    body = Body(
        muster=library.scenario_of(store, choices), photo=library.kept(store, "map", choices.map).photo
    )
    with speaking_of(GAME):
        first = Session.new(body.scenario, choices.level, choices.own_dice, seed).step()
    title = " · ".join(file["name"] for file in (body.scenario.map, body.scenario.horde))[:80]
    return reply({"id": store.create(EVENING, title, body.model_dump(by_alias=True), [first.stored()]).id})


@router.get("/evenings/{id}")
def show(store: TheStore, id: str) -> Response:
    document, steps = store.read(id, EVENING)
    return reply(view_of(document, steps, _open(document, steps)))


@router.post("/evenings/{id}")
def tap(store: TheStore, id: str, tapped: Tapped) -> Response:
    document, steps = store.read(id, EVENING)
    document.expect(tapped.revision)
    session = _open(document, steps)
    with speaking_of(GAME):
        step = respond(session, tapped.request).stored()
    return reply(view_of(store.save(id, tapped.revision, append=[step]), [*steps, step], session))


@router.post("/evenings/{id}/undo")
def undo(store: TheStore, id: str, change: Change) -> Response:
    document, steps = store.read(id, EVENING)
    document.expect(change.revision)
    if len(steps) == 1:
        raise InputError(say("There is nothing to undo."))
    document = store.save(id, change.revision, keep=len(steps) - 1)
    return reply(view_of(document, steps[:-1], _open(document, steps[:-1])))


@router.get("/evenings/{id}/log")
def log(store: TheStore, id: str) -> Response:
    return reply(log_of(store.read(id, EVENING)[1]))


@router.get("/evenings/{id}/map")
def drawn_map(store: TheStore, id: str) -> Response:
    document, steps = store.read(id, EVENING)
    file = _open(document, steps).scenario.map
    return reply({"revision": document.revision, "file": file, "photo": bool(document.body.get("photo"))})


def _publish(body: Json, steps: list[Json]) -> Contents:
    return {**body, "seal": seal(Tap(**step) for step in steps)}, steps


def _admit(given: Json, steps: list[Json]) -> Contents:
    body, taps, name = Body(**given), [Tap(**step) for step in steps], say("The file")
    scenario = body.scenario
    scenario.map, scenario.horde = checked("map", scenario.map, name), checked("horde", scenario.horde, name)
    scenario.bands = [checked("band", band, name) for band in scenario.bands]
    check_imported(scenario.table(), taps, body.seal)
    for tap in taps:
        if tap.map is not None:
            tap.map = checked("map", tap.map, name)
            scenario.model_copy(update={"map": tap.map}).table()
    body.photo, body.seal = body.photo and photos.as_stored(photos.as_jpeg(body.photo)), None
    return body.model_dump(by_alias=True), [tap.stored() for tap in taps]


SECTION = Section(router, [Kind(EVENING, _admit, _publish, "#/horde/evening/{id}"), *library.KINDS])
