"""The routes of an evening at a real table. Those of the group's maps and forces are in `library.py`."""

import secrets
import warnings
from typing import Annotated, Literal

from fastapi import APIRouter, Response
from pydantic import Field

from wargym.envs.core.errors import InputError
from wargym.envs.core.language import language, say
from wargym.envs.cqb.game import GAME
from wargym.envs.cqb.state import HORDE
from wargym.web import compiling
from wargym.web.history import Outline, check_imported, seal
from wargym.web.horde import library, photos
from wargym.web.horde.advice import hint_for, odds_for, specials_for
from wargym.web.horde.fair import Group, fair_fight, notch
from wargym.web.horde.files import checked
from wargym.web.horde.scenario import Choices
from wargym.web.horde.session import Session
from wargym.web.horde.steps import Body, Tap
from wargym.web.horde.taps import Request, respond
from wargym.web.horde.view import log_of, view_of
from wargym.web.horde.walk import on_screen, pages_left
from wargym.web.horde.warmup import warm_up
from wargym.web.jobs import Job, Jobs, Progress
from wargym.web.section import Change, Contents, Form, Kind, Section, TheJobs, TheStore, reply
from wargym.web.speech import speaking_of, translated_title
from wargym.web.store import Document, Json, Store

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
    seconds: Annotated[float, Field(ge=1, le=LONGEST_TRIAL)] = 50
    group: Group = "seasoned"


class Rematch(Form):
    difficulty: Literal["easier", "same", "harder"]


def _open(store: Store, document: Document, steps: list[Json]) -> Session:
    return Session.open(Body(**document.body).scenario, steps, store)


def _get_ready(store: Store, jobs: Jobs) -> Job:
    def work(progress: Progress) -> None:
        warnings.filterwarnings("ignore", module="wargym.envs.cqb.config")  # the page shows what it warns of
        compiling.compile_game(GAME, progress, lambda _table: warm_up(library.scenario_of(store, Choices())))

    return jobs.start("horde-ready", work, compiling.TIME_LIMIT)


@router.post("/ready")
def ready(store: TheStore, jobs: TheJobs) -> Response:
    return reply(_get_ready(store, jobs).report())


@router.post("/fair")
def fair(store: TheStore, jobs: TheJobs, wish: Wish) -> Response:
    scenario = library.scenario_of(store, wish.choices)

    def work(progress: Progress) -> Json:
        with speaking_of(GAME):
            return fair_fight(
                scenario, wish.chance, wish.seconds, progress, level=wish.choices.level, group=wish.group
            )

    return reply(
        jobs.start(
            ("horde-fair", scenario.model_dump_json(), wish.model_dump_json(), language()), work
        ).report()
    )


@router.post("/evenings")
def start(store: TheStore, start: Start) -> Response:
    choices, seed = start.choices, secrets.randbits(32) if start.seed is None else start.seed
    body = Body(
        muster=library.scenario_of(store, choices), photo=library.kept(store, "map", choices.map).photo
    )
    return _create(store, body, choices, seed)


@router.post("/evenings/{id}/rematch")
def rematch(store: TheStore, id: str, wish: Rematch) -> Response:
    """The same table and forces, as the evening ended with them."""
    document, steps = store.read(id, EVENING)
    session = _open(store, document, steps)
    change = {} if wish.difficulty == "same" else notch(session.scenario, wish.difficulty == "harder")
    scenario = session.scenario.model_copy(update={"house_rules": session.scenario.house_rules | change})
    body = Body(muster=scenario, photo=document.body.get("photo"))
    return _create(store, body, session, secrets.randbits(32))


def _create(store: Store, body: Body, like: Choices | Session, seed: int) -> Response:
    with speaking_of(GAME):
        first = Session.new(body.scenario, like.level, like.own_dice, seed, like.own_spawns).step()
    title = " · ".join(file["name"] for file in (body.scenario.map, body.scenario.horde))[:80]
    return reply({"id": store.create(EVENING, title, body.model_dump(by_alias=True), [first.stored()]).id})


@router.get("/evenings/{id}")
def show(store: TheStore, id: str) -> Response:
    document, steps = store.read(id, EVENING)
    return reply(view_of(document, steps, _open(store, document, steps)))


@router.post("/evenings/{id}")
def tap(store: TheStore, id: str, tapped: Tapped) -> Response:
    document, steps = store.read(id, EVENING)
    document.expect(tapped.revision)
    session = _open(store, document, steps)
    with speaking_of(GAME):
        unread = len(pages_left(session.table, on_screen(steps))) > 1
        step = respond(session, tapped.request, unread).stored()
    return reply(view_of(store.save(id, tapped.revision, append=[step]), [*steps, step], session))


@router.post("/evenings/{id}/undo")
def undo(store: TheStore, id: str, change: Change) -> Response:
    document, steps = store.read(id, EVENING)
    document.expect(change.revision)
    if len(steps) == 1:
        raise InputError(say("There is nothing to undo."))
    document = store.save(id, change.revision, keep=len(steps) - 1)
    return reply(view_of(document, steps[:-1], _open(store, document, steps[:-1])))


@router.get("/evenings/{id}/odds")
def odds(store: TheStore, id: str, model: int, target: int) -> Response:
    with speaking_of(GAME):
        return reply(odds_for(_open(store, *store.read(id, EVENING)).table, model, target))


@router.get("/evenings/{id}/specials")
def specials(store: TheStore, id: str, model: int) -> Response:
    with speaking_of(GAME):
        return reply(specials_for(_open(store, *store.read(id, EVENING)).table, model))


@router.get("/evenings/{id}/hint")
def hint(store: TheStore, id: str) -> Response:
    with speaking_of(GAME):
        return reply(hint_for(_open(store, *store.read(id, EVENING))))


@router.get("/evenings/{id}/log")
def log(store: TheStore, id: str) -> Response:
    return reply(log_of(store.read(id, EVENING)[1]))


@router.get("/evenings/{id}/map")
def drawn_map(store: TheStore, id: str) -> Response:
    document, steps = store.read(id, EVENING)
    file = _open(store, document, steps).scenario.map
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


def _describe(store: Store, document: Document) -> Json:
    outline = Outline.of(store.read(document.id)[1])
    state = say("Turn {n}", n=outline.turn) if outline.turn else say("Deployment")
    if outline.over:
        state = say("The Horde wins") if outline.outcomes[HORDE] else say("The relics are saved")
    return {"title": translated_title(GAME, document.title), "state": state, "over": outline.over}


_EVENINGS = Kind(EVENING, _admit, _publish, "#/horde/evening/{id}", _describe)
SECTION = Section(router, [_EVENINGS, *library.KINDS], precompile=_get_ready)
