"""The desk's routes. A change answers with its revision alone, and the page then asks for what it shows."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from fastapi import APIRouter, Response
from pydantic import Field

from wargym.agents.pairing import Draft
from wargym.envs.core.errors import InputError
from wargym.envs.core.language import language, say
from wargym.envs.pairing.codes import MAX_NOISE
from wargym.envs.pairing.config import build_match
from wargym.envs.pairing.game import GAME
from wargym.web import compiling
from wargym.web.captain import editing, offline, positions
from wargym.web.captain.importing import Import, QuestionError, read_matches
from wargym.web.captain.model import (
    KIND,
    VERSION,
    Event,
    Mode,
    Move,
    Moves,
    Outlook,
    SavedMatch,
    Side,
    Step,
    moves_of,
)
from wargym.web.captain.solvers import Solver, compile_bots, compile_solver, solver_of
from wargym.web.jobs import Job, Jobs
from wargym.web.levels import OwnBot, load_level, own_bots
from wargym.web.section import Change, Form, Kind, Name, Section, TheJobs, TheStore, reply
from wargym.web.speech import speaking_of
from wargym.web.store import Document, Json, MissingError, Store

_PATIENCE = 0.8  # seconds that a request waits for advice, before the page shows its progress instead
_PRICING = 30.0  # and for the price of a blacklist, which is asked only once

router = APIRouter()


class TitleChange(Change):
    title: Annotated[Name, Field(min_length=1)]


class Pick(Change):
    moves: Moves  # a side that is left out keeps its pick


class Undo(Change):
    keep: int = Field(ge=0)


class BotChange(Change):
    bot: OwnBot | None


class Doubt(Form):
    error: float = Field(ge=0.5, le=MAX_NOISE)  # in points


@router.get("/ready")
def ready(jobs: TheJobs, bots: bool = False) -> Response:
    work = compile_bots if bots else compile_solver
    return reply(jobs.start(work, work, compiling.TIME_LIMIT).report())


@router.post("/events")
def create(store: TheStore, request: Import) -> Response:
    """A question, or a file that cannot be read, is an ordinary answer here."""
    try:
        with speaking_of(GAME):
            event = Event(matches=read_matches(request))
    except QuestionError as error:
        return reply({"question": error.question})
    except InputError as error:
        return reply({"refusal": str(error)})
    return reply({"id": store.create(KIND, request.title, event.model_dump()).id})


@router.get("/events/{id}")
def overview(store: TheStore, id: str) -> Response:
    document, event = _load(store, id)
    matches = [
        {
            **_summary(match),
            "outlook": match.outlook if match.outlook and match.outlook.digest == match.live_digest else None,
        }
        for match in event.matches
    ]
    return reply({"revision": document.revision, "title": document.title, "matches": matches})


@router.post("/events/{id}/title")
def retitle(store: TheStore, id: str, change: TitleChange) -> Response:
    _, event = _load(store, id)
    if len(event.matches) == 1:
        event.matches[0].title = change.title
    store.save(id, change.revision, title=change.title, body=event.model_dump())
    return _saved(change)


@router.post("/events/{id}/rules")
def change_all_rules(store: TheStore, id: str, change: editing.RulesChange) -> Response:
    with _changing(store, id, change.revision) as event:
        for match in _some(event, change):
            editing.change_rules(match, change)
    return _saved(change)


@router.post("/events/{id}/restore")
def restore(store: TheStore, id: str, change: editing.SomeMatches) -> Response:
    """Undo a change of rules that started drafts again."""
    with _changing(store, id, change.revision) as event:
        for match in _some(event, change):
            editing.restore(match)
    return _saved(change)


@router.get("/events/{id}/{number}")
def show(store: TheStore, jobs: TheJobs, id: str, number: int, mode: Mode | None = None) -> Response:
    """A match, and with a `mode` its draft. In practice the advice is kept back until we have moved."""
    document, event = _load(store, id)
    match = _match(event, number)
    view = {**_page_of(match), "revision": document.revision, "is_event": len(event.matches) > 1}
    if mode is not None:
        line, solver = match.line(mode), solver_of((id, number), match)
        drafts = positions.replay(solver.start, line.steps)
        steps = line.steps[: len(drafts) - 1]
        job = _advice(jobs, solver, drafts[-1], steps)
        job.finished.wait(_PATIENCE)
        report = job.report()
        advice = report["result"] if report["done"] else None
        if advice and mode == "practice":
            advice = {**advice, "options": None}
        view["history"] = positions.history(drafts, steps)
        view |= {"bots": own_bots(store, GAME.name, 1), "bot": match.bot}
        view["position"] = positions.position(drafts[-1], line.picked)
        view |= {"mode": mode, "advice": advice, "job": None if advice else {**report, "result": None}}
    return reply(view)


@router.post("/events/{id}/{number}/cell")
def edit_cell(store: TheStore, id: str, number: int, change: editing.CellChange) -> Response:
    with _changing(store, id, change.revision) as event:
        editing.edit_cell(_match(event, number), change)
    return _saved(change)


@router.post("/events/{id}/{number}/name")
def rename(store: TheStore, id: str, number: int, change: editing.NameChange) -> Response:
    with _changing(store, id, change.revision) as event:
        editing.rename(_match(event, number), change)
    return _saved(change)


@router.post("/events/{id}/{number}/rules")
def change_rules(store: TheStore, id: str, number: int, change: editing.RulesChange) -> Response:
    with _changing(store, id, change.revision) as event:
        editing.change_rules(_match(event, number), change)
    return _saved(change)


@router.post("/events/{id}/{number}/bot")
def choose_bot(store: TheStore, id: str, number: int, change: BotChange) -> Response:
    with _changing(store, id, change.revision) as event:
        _match(event, number).bot = change.bot
    return _saved(change)


@router.post("/events/{id}/{number}/robustness")
def robustness(store: TheStore, jobs: TheJobs, id: str, number: int, doubt: Doubt) -> Response:
    """The job that tries the real draft's advice on sheets that are wrong by this much."""
    match = _match(_load(store, id)[1], number)
    solver = solver_of((id, number), match)
    draft = positions.replay(solver.start, match.live.steps)[-1]
    return reply(solver.ask_robustness(jobs, match.live_digest, draft, doubt.error).report())


@router.post("/events/{id}/{number}/outlook")
def solve_opening(store: TheStore, jobs: TheJobs, id: str, number: int) -> Response:
    """The job that solves a match as it stands. Asking again once it is done stores it for the overview."""
    match = _match(_load(store, id)[1], number)
    solver = solver_of((id, number), match)
    *earlier, draft = positions.replay(solver.start, match.live.steps)
    report = _advice(jobs, solver, draft, match.live.steps[: len(earlier)]).report()
    if report["done"] and (advice := report["result"]):
        document, event = _load(store, id)
        outlook = Outlook(digest=match.live_digest, value=advice["value"], chance=advice["chance"])
        if event.matches[number].outlook != outlook:
            event.matches[number].outlook = outlook
            store.save(id, document.revision, body=event.model_dump())
    return reply(report)


@router.post("/events/{id}/{number}/book")
def export(store: TheStore, jobs: TheJobs, id: str, number: int, as_page: bool = False) -> Response:
    """The job that makes the solved draft's data, for the crib, or with `as_page` the offline file."""
    match = _match(_load(store, id)[1], number)
    if len(match.sheet.us) > offline.MAX_PLAYERS:
        raise InputError(
            say("Only a draft of up to {n} players can be taken offline.", n=offline.MAX_PLAYERS)
        )
    solver, page = solver_of((id, number), match), _page_of(match)
    drafts = positions.replay(solver.start, match.live.steps)
    picked = positions.position(drafts[-1], match.live.picked)["picked"]
    page["line"] = {"steps": positions.history(drafts, match.live.steps), "picked": picked}

    def make() -> Any:
        draft = {**page, "key": f"{id}-{number}-{match.live_digest}", "book": solver.start.book()}
        return offline.offline_page(draft) if as_page else draft

    key = "book", id, number, repr(page), as_page, language()
    return reply(solver.ask(jobs, key, make).report())


@router.post("/events/{id}/{number}/{mode}/pick")
def pick(store: TheStore, id: str, number: int, mode: Mode, change: Pick) -> Response:
    with _changing(store, id, change.revision) as event:
        line = (match := _match(event, number)).line(mode)
        draft = positions.replay(solver_of((id, number), match).start, line.steps)[-1]
        side: Side
        for side in ("us", "them"):
            if side in change.moves.model_fields_set:
                _check_pick(draft, mode, side, getattr(change.moves, side))
                setattr(line.picked, side, getattr(change.moves, side))
    return _saved(change)


@router.post("/events/{id}/{number}/{mode}/play")
def play(store: TheStore, jobs: TheJobs, id: str, number: int, mode: Mode, change: Change) -> Response:
    """Show the moves that were picked."""
    with _changing(store, id, change.revision) as event:
        line, solver = (match := _match(event, number)).line(mode), solver_of((id, number), match)
        *earlier, draft = positions.replay(solver.start, line.steps)
        steps, moves = line.steps[: len(earlier)], line.picked
        advice = _awaited(_advice(jobs, solver, draft, steps))
        if mode == "practice":
            if advice is None:
                raise InputError(say("The draft is still being solved. Try again in a moment."))
            is_here = match.bot in own_bots(store, GAME.name, 1)
            bot = load_level(store, GAME.name, match.bot) if match.bot and is_here else None
            moves = positions.with_sparring_move(draft, advice, moves.us, bot)
        if draft.step == "blacklist":
            moves = Moves(**{side: getattr(moves, side) or [] for side in draft.movers})
        later, step = positions.after(draft, moves), Step(**dict(moves))
        if advice is not None:
            next_advice = None
            if draft.step == "blacklist":
                next_advice = _awaited(_advice(jobs, solver, later, [*steps, step]), _PRICING)
            step.review = positions.review(advice, moves.us, next_advice and next_advice["value"])
        line.steps, line.picked, line.is_over = [*steps, step], Moves(), later.step == "over"
        if mode == "live" or (match.before and not match.before.live.steps):
            match.before = None
    return _saved(change)


@router.post("/events/{id}/{number}/{mode}/undo")
def undo(store: TheStore, id: str, number: int, mode: Mode, change: Undo) -> Response:
    with _changing(store, id, change.revision) as event:
        line = _match(event, number).line(mode)
        line.is_over &= change.keep >= len(line.steps)
        line.steps, line.picked = line.steps[: change.keep], Moves()
    return _saved(change)


def _check_pick(draft: Draft, mode: Mode, side: Side, move: Move | None) -> None:
    is_ours_to_make = mode == "live" or (side == "us" and draft.step != "draw")
    if move is not None and not (is_ours_to_make and positions.is_legal(draft, side, move)):
        raise InputError(say("That move is not legal here."))


def _advice(jobs: Jobs, solver: Solver, draft: Draft, steps: list[Step]) -> Job:
    return solver.ask(jobs, moves_of(steps), lambda: positions.advise(draft))


def _awaited(job: Job, seconds: float = _PATIENCE) -> Any:
    return job.result if job.finished.wait(seconds) else None


def _summary(match: SavedMatch) -> Json:
    """The rules are given with their defaults worked out."""
    packed = build_match(match.sheet.numbered(), match.rules)[0]
    rules = match.rules.model_dump() | {"advantage": match.rules.advantage or 0}
    rules |= {"procedure": str(match.rules.procedure), "is_chance": match.rules.is_chance}
    rules |= {name: getattr(match.rules.plan, name) for name in ("blacklists", "has_team_b")}
    rules["is_from_file"] = not isinstance(match.rules.procedure, str)
    rules |= {"win_total": float(packed.win_total), "bands": packed.bands[: packed.band_count].tolist()}
    return {
        "title": match.title,
        "rules": rules,
        "players": len(match.sheet.us),
        "procedures": editing.procedures_for(match),
        "notes": match.remarks().notes,
        "scale": match.remarks().scale,
        "has_begun": bool(match.live.steps or match.practice.steps),
        "can_restore": match.before is not None,
    }


def _page_of(match: SavedMatch) -> Json:
    with speaking_of(GAME):
        names = match.sheet.scenarios or match.rules.plan.scenario_names(len(match.sheet.us))
        scenarios = [say(name) for name in names]
        scale = say(match.remarks().scale)
    can_export = len(match.sheet.us) <= offline.MAX_PLAYERS
    sheet = match.sheet.model_dump() | {"scenarios": scenarios}
    return {**_summary(match), "sheet": sheet, "scale": scale, "can_export": can_export}


def _load(store: Store, id: str) -> tuple[Document, Event]:
    document = store.get(id, KIND)
    return document, Event.model_validate(document.body)


def _match(event: Event, number: int) -> SavedMatch:
    if not 0 <= number < len(event.matches):
        raise MissingError(say("This is no longer here. It may have been deleted."))
    return event.matches[number]


def _some(event: Event, change: editing.SomeMatches) -> list[SavedMatch]:
    return event.matches if change.matches is None else [_match(event, number) for number in change.matches]


@contextmanager
def _changing(store: Store, id: str, revision: int) -> Iterator[Event]:
    document, event = _load(store, id)
    document.expect(revision)
    with speaking_of(GAME):
        yield event
    store.save(id, revision, body=event.model_dump())


def _saved(change: Change) -> Response:
    return reply({"revision": change.revision + 1})


def _admit(body: Json, _steps: list[Json]) -> tuple[Json, list[Json]]:
    if isinstance(body.get("version"), int) and body["version"] > VERSION:
        raise InputError(say("This file comes from a newer wargym. Upgrade to open it."))
    event = Event.model_validate(body)
    for match in event.matches:
        _ = match.digest
    return event.model_dump(), []


def _describe(_store: Store, document: Document) -> Json:
    drafts = [match.live for match in Event.model_validate(document.body).matches]
    done = sum(draft.is_over for draft in drafts)
    if len(drafts) > 1:
        state = say("{done} of {n} drafts are over", done=done, n=len(drafts))
    else:
        state = say("The draft is over") if done else say("At step {n}", n=len(drafts[0].steps) + 1)
    return {"state": state, "over": done == len(drafts)}


SECTION = Section(
    router,
    [Kind(KIND, _admit, page="#/captain/{id}", describe=_describe)],
    precompile=lambda _, jobs: jobs.start(
        compile_solver, compile_solver, compiling.TIME_LIMIT
    ).finished.wait(),
)
