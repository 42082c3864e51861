"""Fine-tuning the shipped bot on one table: `wargym train` in a worker, then a fair comparison."""

import logging
import math
import secrets
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import tomli_w
from fastapi import APIRouter, Response
from pydantic import Field

from wargym.agents.array_file import SIZE_LIMIT
from wargym.agents.loading import RUN_BOT, load_agent
from wargym.envs.core.errors import InputError
from wargym.envs.core.extras import require
from wargym.envs.core.files import read_bytes, write_atomically
from wargym.envs.core.language import say
from wargym.evaluation.intervals import margin
from wargym.evaluation.match import Fixture, play_all
from wargym.training.folder import RunFolder
from wargym.web import levels
from wargym.web.jobs import Job, Jobs, Progress
from wargym.web.process import worker
from wargym.web.section import Contents, Form, Kind, TheJobs, TheStore, reply
from wargym.web.solo import lobby
from wargym.web.solo.games import host_of
from wargym.web.solo.plan import Plan
from wargym.web.speech import speaking_of
from wargym.web.store import Document, Json, MissingError, StaleError, Store

SHIPPED = "policy"
MOST_MINUTES = 240

_GAMES_A_MINUTE, _FEWEST_GAMES, _MOST_GAMES = 1000, 200, 4000  # of the comparison, for each bot
_LOOK_SECONDS = 0.5
_INTERRUPTED = (130, -signal.SIGTERM)  # with the server, so it goes on at the next start

_log = logging.getLogger(__name__)

router = APIRouter(prefix="/trainings")


class Order(Form):
    plan: Plan
    minutes: Annotated[float, Field(gt=0, le=MOST_MINUTES)]


class Point(Form):
    minutes: float
    score: float
    low: float
    high: float


class Comparison(Form):
    """Each bot played the same fresh games against the shipped one."""

    games: int
    trained: float
    shipped: float
    margin: float  # of their difference, at 95%

    @property
    def is_better(self) -> bool:
        return self.trained - self.shipped > self.margin


class Training(Order):
    """The body of its document."""

    state: Literal["training", "comparing", "over"] = "training"
    curve: list[Point] = []
    comparison: Comparison | None = None
    bot: levels.OwnBot | None = None
    error: str = ""

    @property
    def side(self) -> str | None:
        """The first that a bot sits on."""
        bots = set(range(len(self.plan.seats))) - set(self.plan.people)
        sides = host_of(self.plan.game).game.sides
        return next((side for side, seats in sides.items() if bots & set(seats)), None)


@router.get("")
def limits() -> Response:
    try:
        require("train", "Training")
    except InputError:
        return reply({"possible": False})
    return reply({"possible": True, "most_minutes": MOST_MINUTES})


@router.post("")
def start(store: TheStore, jobs: TheJobs, order: Order) -> Response:
    require("train", "Training")
    if any(document.body["state"] != "over" for document in store.all(KIND.name)):
        raise InputError(say("Another bot is being trained. Wait for it, or stop it from the front page."))
    with speaking_of(host_of(order.plan.game).game):
        plan = lobby.from_library(store, order.plan)
        if len(plan.seats) < 2 or not plan.levels:
            raise InputError(say("Training needs two seats or more, and a bot in one of them."))
        lobby.deal(plan)
    document = store.create(KIND.name, _title(plan), Training(plan=plan, minutes=order.minutes).model_dump())
    _running(store, jobs, document.id)
    return reply({"id": document.id})


@router.get("/{id}")
def show(store: TheStore, jobs: TheJobs, id: str) -> Response:
    training = Training(**store.get(id, KIND.name).body)
    share = 1.0 if training.state == "over" else _running(store, jobs, id).share
    return reply(
        {
            **training.model_dump(exclude={"plan": {"bot_seed"}}),
            "title": _title(training.plan),
            "error": training.error and say("Training failed: {cause}", cause=training.error),
            "share": share,
            "curve": training.curve or _standing(store, id)[1],
            "curve_games": _curve_games(training),
            "is_better": training.comparison is not None and training.comparison.is_better,
            "bot": training.bot if training.bot and store.revision(training.bot) else None,
            "may_keep": (_folder(store, id) / RUN_BOT).is_file(),
        }
    )


@router.post("/{id}/stop")
def stop(store: TheStore, id: str) -> Response:
    """What has been learnt so far is compared."""
    if store.get(id, KIND.name).body["state"] == "training":
        _change(store, id, state="comparing")
    return reply({})


@router.post("/{id}/keep")
def keep(store: TheStore, id: str) -> Response:
    """Offer the new bot as a level, though it was no better."""
    bot = store.get(id, KIND.name).body["bot"]
    if not (bot and store.revision(bot)):
        _change(store, id, bot=_shelve(store, id))
    return reply({})


def resume(store: Store, jobs: Jobs) -> None:
    """Go on after a restart, and clear away the runs of trainings that were deleted."""
    documents = store.all(KIND.name)
    for folder in _folder(store, "").glob("[0-9a-f]" * 16):
        if folder.name not in [document.id for document in documents]:
            shutil.rmtree(folder, ignore_errors=True)
    for document in documents:
        if document.body["state"] != "over":
            _running(store, jobs, document.id)


def _title(plan: Plan) -> str:
    with speaking_of(host_of(plan.game).game):
        return say("Trained for {table}", table=lobby.table_name(plan))[:80]


def _folder(store: Store, id: str) -> Path:
    return store.path.with_name("trainings") / id


def _running(store: Store, jobs: Jobs, id: str) -> Job:
    def work(progress: Progress) -> None:
        try:
            if store.get(id).body["state"] != "training" or _train(store, id, progress):
                _change(store, id, state="comparing", curve=_standing(store, id)[1])
                _compare(store, id, progress)
            else:
                raise MissingError(say("The server was restarted. Try again."))
        except (InputError, OSError) as error:
            _log.error("training failed: %s", error)  # a page in another language points here
            _change(store, id, state="over", error=str(error))

    return jobs.start((KIND.name, id), work, math.inf)


def _change(store: Store, id: str, **changes: object) -> None:
    while True:
        document = store.get(id)
        with suppress(StaleError):
            store.save(id, document.revision, body=Training(**document.body | changes).model_dump())
            return


def _standing(store: Store, id: str) -> tuple[float, list[Point]]:
    """The minutes trained by the last checkpoint, and the scores against the shipped bot."""
    try:
        checkpoint = RunFolder.open(_folder(store, id)).read_checkpoint()[0]
    except InputError:
        return 0.0, []
    points = (point for point in checkpoint.curve if point.against == SHIPPED)
    return checkpoint.minutes, [
        Point(**point.model_dump(include=set(Point.model_fields))) for point in points
    ]


def _curve_games(training: Training) -> int:
    return min(max(round(100 * training.minutes), 32), 1000)


def _arguments(training: Training, folder: Path) -> list[str]:
    if (folder / "run.json").is_file():
        return ["--resume", str(folder)]
    shutil.rmtree(folder, ignore_errors=True)
    recipe = {
        "minutes": training.minutes,
        "opponent": SHIPPED,
        "threads": 1,  # which leaves a core for the pages
        "checkpoints": min(max(round(3 * training.minutes), 3), 40),
        "validation_games": _curve_games(training),
        "test_games": 1,  # the comparison takes their place
        "config": {key: value for key, value in lobby.config_of(training.plan).items() if value is not None},
        **({"side": training.side} if training.side else {}),
    }
    write_atomically(path := folder.with_name("recipe.toml"), tomli_w.dumps(recipe))
    return [training.plan.game, "--init", SHIPPED, "--recipe", str(path), "--out", str(folder)]


def _train(store: Store, id: str, progress: Progress) -> bool:
    """Until its time is up or it is stopped. False if it was interrupted, and is to go on later."""
    training, folder = Training(**store.get(id).body), _folder(store, id)
    arguments, log = _arguments(training, folder), folder.with_name("training.log")
    with (
        log.open("wb") as output,
        worker("wargym.cli.main:main", "train", *arguments, stdout=output, stderr=output) as process,
    ):
        while process.poll() is None:
            if store.get(id).body["state"] != "training":
                return True
            progress(_standing(store, id)[0] / training.minutes)
            with suppress(subprocess.TimeoutExpired):
                process.wait(_LOOK_SECONDS)
    if process.returncode not in (0, *_INTERRUPTED):
        last = log.read_text(errors="replace").strip().rpartition("\n")[2]
        raise InputError(last.removeprefix("error: ") or f"wargym train ended with {process.returncode}")
    return process.returncode == 0


def _compare(store: Store, id: str, progress: Progress) -> None:
    training, path = Training(**store.get(id).body), _folder(store, id) / RUN_BOT
    if not path.is_file():
        return _change(store, id, state="over")
    progress(0.0)
    game, config, seed = (
        host_of(training.plan.game).game,
        lobby.config_of(training.plan),
        secrets.randbits(32),
    )
    games = min(max(round(_GAMES_A_MINUTE * training.minutes), _FEWEST_GAMES), _MOST_GAMES)
    bots = [load_agent(game, source, seed) for source in (path, SHIPPED)]
    fixtures = [Fixture(game, bot, bots[1], games, seed, training.side, config) for bot in bots]
    new, old = play_all(fixtures, progress=progress)
    comparison = Comparison(
        games=games, trained=new.score, shipped=old.score, margin=margin(new.scores - old.scores)
    )
    bot = _shelve(store, id) if comparison.is_better else None
    return _change(store, id, state="over", comparison=comparison, bot=bot)


def _shelve(store: Store, id: str) -> str:
    return levels.add_bot(store, store.get(id).title, read_bytes(_folder(store, id) / RUN_BOT, SIZE_LIMIT))


def _describe(_store: Store, document: Document) -> Json:
    is_over = document.body["state"] == "over"
    state = say("Training is over") if is_over else say("Training…")
    return {"title": _title(Training(**document.body).plan), "state": state, "over": is_over}


def _admit(body: Json, _steps: list[Json]) -> Contents:
    """Its run stays behind, so it cannot go on."""
    training = Training(**body | {"state": "over"})
    training.plan = lobby.completed(training.plan)
    return training.model_dump(), []


KIND = Kind("training", _admit, page="#/solo/training/{id}", describe=_describe)
