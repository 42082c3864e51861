"""A game as the page is shown it. It is built from scenes and sentences alone, so it holds no secret."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from operator import eq

from wargym.envs.core.table import Table
from wargym.envs.render.scene import Scene
from wargym.web.levels import level_name
from wargym.web.solo.prompt import Touch, prompt
from wargym.web.solo.saved_game import SavedGame, is_concealed
from wargym.web.store import Json

LOG_LINES = 80
MOST_FRAMES, MOST_SCENES = 40, 8


def view(saved: SavedGame, table: Table, asks: bool, since: int | None, mover: int | None = None) -> Json:
    """`since` is the moment that the page showed last: it gets a frame for each that it should animate.

    `mover` is the seat whose move this answers, and so is known to be the one at the screen.
    """
    host, scene = saved.host, _scene(saved, saved.moments[-1], table)
    unseen = [] if since is None else saved.moments[since + 1 :]
    seats = [
        {"name": host.seat_name(number), "colour": host.seat_colour(number), **seat.model_dump()}
        | {"level": None if seat.player == "person" else level_name(saved.store, seat.player)}
        for number, seat in enumerate(saved.plan.seats)
    ]
    return {
        "revision": saved.document.revision,
        "moment": len(saved.moments) - 1,
        "title": host.title(),
        "plan": saved.plan.model_dump(exclude={"deal", "bot_seed"}),
        "seats": seats,
        "judged_by_eye": host.judged_by_eye,
        "topics": [*host.topics().items()],
        "chores": [*host.chores().items()],
        "topic": host.topic(table) if asks else None,
        "status": host.status(table, int(table.to_move[0]) if asks else saved.plan.people[0]),
        "scene": scene,
        "frames": _frames(saved, unseen, scene),
        "log": _log(saved, saved.moments),
        "mover": int(table.to_move[0]) if asks else None,
        "prompt": prompt(host, table, scene, Touch()) if asks else None,
        "curtain": asks and _others_must_look_away(saved, table, mover),
        "may_undo": bool(saved.decisions),
        "verdicts": [(seat, host.verdict(table, seat)) for seat in saved.plan.people] if table.over else None,
    }


def _others_must_look_away(saved: SavedGame, table: Table, mover: int | None) -> bool:
    last = saved.steps[-1]
    already_do = is_concealed(last) and last.seat == mover == table.to_move[0]
    return len(saved.plan.people) > 1 and bool(table.choosing_in_secret()[0]) and not already_do


def moment(saved: SavedGame, index: int) -> Json:
    """One moment of the replay."""
    number = saved.moments[index]
    return {
        "scene": _scene(saved, number, saved.table(number)),
        "moves": saved.steps[number].moves(),
        "lines": _lines(saved, number),
        "log": _log(saved, saved.moments[: index + 1]),
    }


def _scene(saved: SavedGame, number: int, table: Table) -> Scene:
    try:
        return saved.host.scene(table, saved.steps[number].told_events())
    except (LookupError, ValueError):  # the events of an older file, which these rules tell differently
        return saved.host.scene(table)


def _frames(saved: SavedGame, unseen: Sequence[int], final: Scene) -> list[Json]:
    """Scenes are slow to make, so a long run of steps gets one only every so often."""
    eventful = [number for number in unseen if saved.steps[number].events][-MOST_FRAMES:]
    telling = [number for number in eventful if len(saved.steps[number].lines) > 1]
    staged = telling[:: -1 - len(telling) // MOST_SCENES]
    return [
        {
            "moves": saved.steps[number].moves(),
            "lines": _lines(saved, number),
            **(_staging(saved, number, final) if number in staged else {}),
        }
        for number in eventful
    ]


def _staging(saved: SavedGame, number: int, final: Scene) -> Json:
    """The scene's ground leaves out its first `shared` shapes, which the final scene has too."""
    scene = final if number == saved.moments[-1] else _scene(saved, number, saved.table(number))
    shared = sum(1 for _ in takewhile(bool, map(eq, scene.ground, final.ground)))
    return {"scene": replace(scene, ground=scene.ground[shared:], panel=()), "shared": shared}


def _lines(saved: SavedGame, number: int) -> list[Json]:
    """What was ordered, in the seat's colour, and what came of it."""
    step = saved.steps[number]
    lines = [line.shown() for line in step.lines]
    for line in lines[:1]:
        line["colour"] = saved.host.seat_colour(step.seat)
    return [line for line in lines if line["text"]]


def _log(saved: SavedGame, moments: Sequence[int]) -> list[Json]:
    """The latest step first."""
    log: list[Json] = []
    for number in reversed(moments):
        log += reversed(_lines(saved, number))
        if len(log) >= LOG_LINES:
            break
    return log
