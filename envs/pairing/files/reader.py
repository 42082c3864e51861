"""The reader from end to end: files, tabs, layers, scenarios, scores, and at last a `Sheet`."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from wargym.envs.core.config import validate
from wargym.envs.core.language import say
from wargym.envs.pairing.codes import BATTLE_POINTS
from wargym.envs.pairing.files.cells import Cell, name_in
from wargym.envs.pairing.files.files import FileLike, read_tabs
from wargym.envs.pairing.files.layers import Layer
from wargym.envs.pairing.files.layouts import find_layers
from wargym.envs.pairing.files.marks import accident_in, plain_number, read_mark
from wargym.envs.pairing.files.options import SheetOptions
from wargym.envs.pairing.files.problems import Problem
from wargym.envs.pairing.files.procedures import Procedure, load_procedure
from wargym.envs.pairing.files.scales import Scale, parse_estimate
from wargym.envs.pairing.files.scenarios import AVERAGE, Grids, Scenarios, by_scenario, choose
from wargym.envs.pairing.files.scores import Scorer, is_blank
from wargym.envs.pairing.files.sheet import MAX_SPREAD, Grid, Sheet, battle_name
from wargym.envs.pairing.files.vocabulary import Role

_SCORED = (Role.SCORE, Role.BEST, Role.WORST)


@dataclass(frozen=True)
class Reading:
    """A sheet, with all that was assumed in reading it. Show both to the captain."""

    sheet: Sheet
    scale: str
    notes: tuple[str, ...]


def read_sheet(file: FileLike, procedure: str | Procedure | None = None, **options: Any) -> Sheet:
    """The sheet in a file. The arguments are those of `interpret`."""
    return interpret(file, procedure, **options).sheet


def interpret(
    file: FileLike,
    procedure: str | Procedure | None = None,
    *,
    worst: FileLike | None = None,
    importance: FileLike | None = None,
    **options: Any,
) -> Reading:
    """Read a path, an `Upload`, or "-" for standard input. `options` are the fields of `SheetOptions`.

    `worst` holds our scores on the worst table, and makes `file` those on the best. `importance` holds what
    the best table adds and the worst takes away. A `procedure` without scenarios gets one grid.
    A question for the captain is raised as a `SheetError`, and any other fault as an `InputError`.
    """
    chosen = validate(SheetOptions, options, say("the sheet's options"))
    scale, notes = Scale.parse(chosen.scale), list[str]()
    blank = None if chosen.blank is None else parse_estimate(str(chosen.blank), "--blank")
    companions = {
        role: extra for role, extra in ((Role.WORST, worst), (Role.IMPORTANCE, importance)) if extra
    }
    scenarios, model = _gather(file, companions, chosen, scale, notes)
    plan = load_procedure(procedure) if isinstance(procedure, str) else procedure
    scenarios, combination = choose(scenarios, chosen.scenario, plan, notes)
    us, them = _team(model, model.us, "Us", notes), _team(model, model.them, "Them", notes)
    battles = dict(_battles(scenarios, us, them))
    scorer = Scorer(battles, scale, blank, chosen.pairs)
    if blank and (blanks := sum(map(is_blank, battles))):
        notes.append(say("Blank cells ({blanks}) score {score:g}.", blanks=blanks, score=blank.score))
    for cell in [cell for cell in battles if _is_a_share(cell, scorer)][:1]:
        notes.append(
            say("{cell} is {text} out of 20. A percentage needs its %.", cell=cell.address, text=cell.text)
        )
    score, best, worst_table, spread = np.stack(
        [_tables(grids, scorer, notes) for grids in scenarios.values()], 1
    )
    if combination:
        score, best, worst_table, spread = _combined(combination, score, best, worst_table, spread)
    names = list(scenarios) if len(score) > 1 else None
    sheet = Sheet.of(score, us, them, scenarios=names, best=best, worst=worst_table, spread=spread)
    return Reading(sheet, scorer.description, tuple(dict.fromkeys(notes)))


def _gather(
    file: FileLike, companions: dict[Role, FileLike], options: SheetOptions, scale: Scale, notes: list[str]
) -> tuple[Scenarios, Layer]:
    """The layers of every file by scenario, and the first of them, whose names they all share."""
    files = [options.narrowed(read_tabs(file, only=options.tab))]
    for role, companion in companions.items():
        name, tabs = role.name.lower(), read_tabs(companion)
        files.append([replace(t, prefix=f"{name}:{t.prefix}" if t.prefix else f"{name}!") for t in tabs])
    files = options.retyped(files)
    words, dropped = scale.known_words(), options.dropped_from(files[0])
    is_mark = cache(lambda text: bool(read_mark(text, words) or accident_in(text)))
    main, *others = (find_layers(tabs, is_mark, dropped, notes) for tabs in files)
    if options.transpose:
        main, *others = ([layer.transposed() for layer in layers] for layers in (main, *others))
    scenarios = by_scenario(main, notes)
    for role, layers in zip(companions, others, strict=True):
        extra = by_scenario([layer.in_the_order_of(main[0], notes) for layer in layers], notes)
        for name, grids in scenarios.items():
            partner = extra.get(name if len(extra) > 1 else next(iter(extra)), {})
            if len(partner) != 1 or role in grids:
                cause = say(
                    "--{option} needs one grid for each of the sheet's that lacks its own",
                    option=role.name.lower(),
                )
                raise layers[0].first.error(Problem.SEVERAL_SCENARIOS, cause, "scenario")
            grids[role] = replace(*partner.values(), is_half=role is Role.WORST)
    return scenarios, main[0]


def _is_a_share(cell: Cell, scorer: Scorer) -> bool:
    """Whether a score looks like 60% saved without its format."""
    return 0 < (number := plain_number(cell.text) or 0) < 1 and math.isclose(scorer.scores(cell).best, number)


def _team(layer: Layer, names: Sequence[Cell], stand_in: str, notes: list[str]) -> list[str]:
    if names:
        return [name_in(cell) for cell in names]
    notes.append(say("The file gives no names for {team}, so they are numbered.", team=say(stand_in).lower()))
    return [f"{say(stand_in)} {number + 1}" for number in range(len(layer.cells))]


def _battles(scenarios: Scenarios, us: list[str], them: list[str]) -> Iterator[tuple[Cell, str]]:
    """Each cell that holds a score, with words for the battle that it is about."""
    for name, grids in scenarios.items():
        where = name if len(scenarios) > 1 else ""
        for layer in (grids[role] for role in _SCORED if role in grids):
            for ours, line in zip(us, layer.cells, strict=True):
                yield from (
                    (cell, battle_name(ours, theirs, where)) for theirs, cell in zip(them, line, strict=True)
                )


def _tables(grids: Grids, scorer: Scorer, notes: list[str]) -> Grid:
    """One scenario's score, best, worst and spread."""
    read = {
        role: np.array([[scorer.scores(cell) for cell in line] for line in grids[role].cells]).transpose(
            2, 0, 1
        )
        for role in _SCORED
        if role in grids
    }
    upper, lower = (read.get(role, read.get(Role.SCORE)) for role in (Role.BEST, Role.WORST))
    if upper is None or lower is None:
        role, layer = next(iter(grids.items()))
        cause = say(
            "this grid is titled {role!r}, but the scores that go with it were not found. Read one grid "
            "alone with --tab or --range",
            role=role.name.lower(),
        )
        raise layer.first.error(Problem.NO_GRID, cause, "range")
    best, worst, spread = upper[0], lower[1], np.fmax(upper[2], lower[2])
    if Role.WORST in grids:
        _check_order(grids[Role.WORST], best, worst, notes)
    if Role.IMPORTANCE in grids:
        importance = np.nan_to_num(_numbers(grids[Role.IMPORTANCE], BATTLE_POINTS))
        best, worst = np.minimum(best + importance, BATTLE_POINTS), np.maximum(worst - importance, 0)
        notes.append(say("A table's importance is added on our best table and taken away on our worst."))
    if Role.SPREAD in grids:
        given = _numbers(grids[Role.SPREAD], MAX_SPREAD)
        spread = np.where(np.isnan(given), spread, given)
    score = read[Role.SCORE][:2].mean(axis=0) if len(read) == len(_SCORED) else (best + worst) / 2
    return np.array([score, best, worst, spread])


def _check_order(layer: Layer, best: Grid, worst: Grid, notes: list[str]) -> None:
    for row, column in np.argwhere(worst > best)[:1]:
        cell = layer.cells[row][column]
        scores = {"worst": worst[row, column], "best": best[row, column]}
        fault = say("{worst:g} on the worst table is more than {best:g} on the best", **scores)
        if layer.is_half:
            cause = say(
                "{fault}, which must come first. Swap them, or replace this one with {option}",
                fault=fault,
                option=cell.retype("SCORE"),
            )
            raise cell.error(Problem.BAD_CELL, cause, "cells")
        notes.append(say("In {cell}, {fault}; it is kept as written.", cell=cell.address, fault=fault))


def _numbers(layer: Layer, most: float) -> Grid:
    """A grid of plain numbers, with NaN for blanks."""

    def number_in(cell: Cell) -> float:
        number = plain_number(cell.text)
        if not is_blank(cell) and (number is None or not 0 <= number <= most):
            cause = say(
                "{text!r} is not a number from 0 to {most:g}. Replace it with {option}",
                text=cell.text,
                most=most,
                option=cell.retype("2"),
            )
            raise cell.error(Problem.BAD_CELL, cause, "cells")
        return math.nan if number is None else number

    return np.array([[number_in(cell) for cell in line] for line in layer.cells])


def _combined(how: str, score: Grid, best: Grid, worst: Grid, spread: Grid) -> Grid:
    widest = np.fmax.reduce(spread)
    if how == AVERAGE:
        return np.array([score.mean(0), best.mean(0), worst.mean(0), widest])[:, None]
    return np.array([(best.max(0) + worst.min(0)) / 2, best.max(0), worst.min(0), widest])[:, None]
