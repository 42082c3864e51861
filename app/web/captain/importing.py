"""From an uploaded file to matches, or to the one question that stands in the way."""

import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import Field

from wargym.envs.core.config import validate
from wargym.envs.core.errors import InputError
from wargym.envs.core.language import LANGUAGES, language, say
from wargym.envs.pairing.config import Rules
from wargym.envs.pairing.files import Problem, Reading, SheetError, SheetOptions, interpret
from wargym.envs.pairing.files.cells import Tab, column_letters, position, words_of
from wargym.envs.pairing.files.files import read_tabs
from wargym.envs.pairing.files.procedures import Procedure, procedure_of
from wargym.envs.pairing.files.scenarios import AVERAGE, DEFENDER_PICKS
from wargym.envs.pairing.game import GAME
from wargym.web.captain.editing import check_fit, procedures_for, rules_in
from wargym.web.captain.model import MAX_MATCHES, Estimates, File, Remarks, SavedMatch
from wargym.web.section import Form, Name
from wargym.web.speech import speaking_of
from wargym.web.store import Json

_SECONDS = 30.0
_ROWS, _COLUMNS = 12, 12  # of the file, shown beside a question


class Import(Form):
    title: Name
    file: File
    second: File | None = None
    second_role: Literal["worst", "importance"] = "worst"
    options: SheetOptions = SheetOptions.model_validate({})
    procedure: Name | File | None = None  # by default, the first that fits the sheet
    event: bool = False  # each tab is the sheet against one team
    by_tab: dict[str, SheetOptions | None] = Field({}, max_length=MAX_MATCHES)  # None leaves a tab out


@dataclass
class QuestionError(Exception):
    """The reader needs an answer before it can go on."""

    question: Json


def read_matches(request: Import) -> list[SavedMatch]:
    """The file is read once in each language, since any phone may follow the draft."""
    matches = _matches(request)
    for code in {*LANGUAGES} - {language()}:
        with speaking_of(GAME, code):
            for match, other in zip(matches, _matches(request), strict=True):
                match.translations[code] = Remarks(scale=other.scale, notes=other.notes)
    return matches


def _matches(request: Import) -> list[SavedMatch]:
    if not request.event:
        return [_match(request, None)]
    tabs, deadline = read_tabs(request.file.upload()), time.monotonic() + _SECONDS
    if len(tabs) > MAX_MATCHES:
        raise InputError(say("An event's workbook has at most {n} tabs.", n=MAX_MATCHES))
    matches, unread = [], []
    for tab in tabs:
        if time.monotonic() > deadline:
            raise InputError(say("This took too long, and was stopped."))
        if request.by_tab.get(tab.name, request.options) is not None:
            try:
                matches.append(_match(request, tab.name))
            except QuestionError as error:
                if error.question["problem"] != Problem.NO_GRID or error.question["choices"]:
                    raise
                unread.append(error)
    if not matches:
        raise unread[0] if unread else InputError(say("Every tab was left out."))
    if unread:
        names = ", ".join(error.question["tab"] for error in unread)
        matches[0].notes.insert(0, say("Tabs with no scores were left out: {names}.", names=names[:1000]))
    return matches


def _match(request: Import, tab: str | None) -> SavedMatch:
    rules: dict[str, Any] = {"objective": "win"}
    if isinstance(request.procedure, File):
        rules |= rules_in(request.procedure)
    elif request.procedure:
        rules["procedure"] = request.procedure
    reading = _read(request, tab, procedure_of(rules["procedure"]) if request.procedure else None)
    rules.setdefault("procedure", "inter-region" if reading.sheet.scenarios else "wtc")
    match = _stored((tab or request.title)[:80], reading, rules)
    check_fit(match)
    return match


def _stored(title: str, reading: Reading, rules: dict[str, Any]) -> SavedMatch:
    return SavedMatch(
        title=title,
        sheet=Estimates.of(reading.sheet),
        rules=validate(Rules, rules, title),
        scale=reading.scale[:2000],
        notes=[note[:2000] for note in reading.notes[:100]],
    )


def _read(request: Import, tab: str | None, procedure: Procedure | None) -> Reading:
    options = request.options.model_dump()
    if tab and (own := request.by_tab.get(tab)):
        options |= own.model_dump(exclude_unset=True)
    if request.second:
        options[request.second_role] = request.second.upload()
    options["tab"] = tab or options["tab"]

    def maps() -> tuple[str, ...]:
        """The sheet's grids, if they could as well be maps in a known order."""
        with suppress(InputError):
            if procedure is None and options["scenario"] is None:
                other = interpret(request.file.upload(), "maps", **options)
                return other.sheet.scenarios * ("maps" in procedures_for(_stored("", other, {})))
        return ()

    try:
        reading = interpret(request.file.upload(), procedure, **options)
        if (reading.sheet.best != reading.sheet.worst).any() and {"map", "carte"} & {
            *words_of(" ".join(maps()))
        }:
            cause = say(
                "{name}: the grids may be maps in a known order, or tables to pick from",
                name=request.file.name,
            )
            raise SheetError(cause, Problem.SEVERAL_SCENARIOS, "scenario", "", [DEFENDER_PICKS, AVERAGE])
        return reading
    except SheetError as error:
        question = {**error.as_dict(), "tab": tab, **_excerpt(request, error.cell, options["tab"])}
        question["may_be_maps"] = error.problem == Problem.SEVERAL_SCENARIOS and bool(maps())
        raise QuestionError(question) from None


def _excerpt(request: Import, address: str, tab_name: str | None) -> Json:
    """The part of the file about a cell, as it was saved."""
    prefix, _, place = address.rpartition("!")
    role, _, inner = prefix.partition(":")
    in_second = request.second is not None and role == request.second_role
    wanted = inner if in_second else prefix or tab_name
    tabs = read_tabs((request.second if request.second and in_second else request.file).upload(), only=wanted)
    tab: Tab = next((tab for tab in tabs if wanted in (tab.name, tab.prefix[:-1])), tabs[0])
    row, column = position(place) if place else (0, 0)
    top, left = max(row + 3 - _ROWS, 0), max(column + 3 - _COLUMNS, 0)
    rows, columns = range(top, min(top + _ROWS, tab.height)), range(left, min(left + _COLUMNS, tab.width))
    return {
        "text": tab.cell(row, column).text if place else "",
        "place": place,
        "columns": [column_letters(at) for at in columns],
        "rows": [[at + 1, *(tab.rows[at][each][:30] for each in columns)] for at in rows],
    }
