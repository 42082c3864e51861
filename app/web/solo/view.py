"""A game as the page is shown it. It is built from scenes and sentences alone, so it holds no secret."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from operator import eq

from wargym.envs.core.table import Table
from wargym.envs.render.scene import Scene
from wargym.web.solo.prompt import Touch, prompt
from wargym.web.solo.sitting import Sitting, is_concealed
from wargym.web.store import Json

LOG_LINES = 80
MOST_FRAMES, MOST_SCENES = 40, 8


def view(sitting: Sitting, table: Table, asks: bool, since: int | None) -> Json:
    """`since` is the moment that the page showed last: it gets a frame for each that it should animate."""
    host, scene = sitting.host, _scene(sitting, sitting.moments[-1], table)
    unseen = [] if since is None else sitting.moments[since + 1 :]
    seats = [
        {"name": host.seat_name(number), "colour": host.seat_colour(number), **seat.model_dump()}
        for number, seat in enumerate(sitting.plan.seats)
    ]
    return {
        "revision": sitting.document.revision,
        "moment": len(sitting.moments) - 1,
        "title": host.title(),
        "plan": sitting.plan.model_dump(include={"game", "settings", "seats"}),
        "seats": seats,
        "topics": [*host.topics().items()],
        "scene": scene,
        "frames": _frames(sitting, unseen, scene),
        "log": _log(sitting, sitting.moments),
        "mover": int(table.to_move[0]) if asks else None,
        "prompt": prompt(host, table, scene, Touch()) if asks else None,
        "curtain": asks and _others_must_look_away(sitting, table),
        "may_undo": bool(sitting.decisions),
        "verdicts": [(seat, host.verdict(table, seat)) for seat in sitting.plan.people]
        if table.over
        else None,
    }


def _others_must_look_away(sitting: Sitting, table: Table) -> bool:
    last = sitting.steps[-1]
    already_do = is_concealed(last) and last.seat == table.to_move[0]
    return len(sitting.plan.people) > 1 and bool(table.choosing_in_secret()[0]) and not already_do


def moment(sitting: Sitting, index: int) -> Json:
    """One moment of the replay."""
    number = sitting.moments[index]
    return {
        "scene": _scene(sitting, number, sitting.table(number)),
        "moves": sitting.steps[number].moves(),
        "lines": _lines(sitting, number),
        "log": _log(sitting, sitting.moments[: index + 1]),
    }


def _scene(sitting: Sitting, number: int, table: Table) -> Scene:
    try:
        return sitting.host.scene(table, sitting.steps[number].told_events())
    except (LookupError, ValueError):  # the events of an older file, which these rules tell differently
        return sitting.host.scene(table)


def _frames(sitting: Sitting, unseen: Sequence[int], final: Scene) -> list[Json]:
    """Scenes are slow to make, so a long run of steps gets one only every so often."""
    eventful = [number for number in unseen if sitting.steps[number].events][-MOST_FRAMES:]
    telling = [number for number in eventful if len(sitting.steps[number].lines) > 1]
    staged = telling[:: -1 - len(telling) // MOST_SCENES]
    return [
        {
            "moves": sitting.steps[number].moves(),
            "lines": _lines(sitting, number),
            **(_staging(sitting, number, final) if number in staged else {}),
        }
        for number in eventful
    ]


def _staging(sitting: Sitting, number: int, final: Scene) -> Json:
    """The scene's ground leaves out its first `shared` shapes, which the final scene has too."""
    scene = final if number == sitting.moments[-1] else _scene(sitting, number, sitting.table(number))
    shared = sum(1 for _ in takewhile(bool, map(eq, scene.ground, final.ground)))
    return {"scene": replace(scene, ground=scene.ground[shared:], panel=()), "shared": shared}


def _lines(sitting: Sitting, number: int) -> list[Json]:
    """What was ordered, in the seat's colour, and what came of it."""
    step = sitting.steps[number]
    lines = [line.shown() for line in step.lines]
    for line in lines[:1]:
        line["colour"] = sitting.host.seat_colour(step.seat)
    return [line for line in lines if line["text"]]


def _log(sitting: Sitting, moments: Sequence[int]) -> list[Json]:
    """The latest step first."""
    log: list[Json] = []
    for number in reversed(moments):
        log += reversed(_lines(sitting, number))
        if len(log) >= LOG_LINES:
            break
    return log
