"""From an uploaded file to matches, or to the one question that stands in the way."""

import time
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import Base64Bytes, Field

from wargym.envs.core.errors import InputError
from wargym.envs.core.language import say
from wargym.envs.pairing.config import Rules
from wargym.envs.pairing.files import Problem, Reading, SheetError, SheetOptions, Upload, interpret
from wargym.envs.pairing.files.cells import Tab, column_letters, position
from wargym.envs.pairing.files.files import read_tabs
from wargym.web.captain.model import MAX_MATCHES, Estimates, Match
from wargym.web.section import Form, Name
from wargym.web.store import Json

_SECONDS = 30.0
_ROWS, _COLUMNS = 12, 12  # of the file, shown beside a question


class File(Form):
    name: Name  # for messages alone
    data: Base64Bytes

    def upload(self) -> Upload:
        return Upload(self.name, self.data)


class Import(Form):
    title: Name
    file: File
    second: File | None = None
    second_role: Literal["worst", "importance"] = "worst"
    options: SheetOptions = SheetOptions.model_validate({})
    event: bool = False  # each tab is the sheet against one team
    by_tab: dict[str, SheetOptions | None] = Field({}, max_length=MAX_MATCHES)  # None leaves a tab out


@dataclass
class QuestionError(Exception):
    """The reader needs an answer before it can go on."""

    question: Json


def read_matches(request: Import) -> list[Match]:
    if not request.event:
        return [_match(request.title, _read(request, None))]
    tabs, deadline = read_tabs(request.file.upload()), time.monotonic() + _SECONDS
    if len(tabs) > MAX_MATCHES:
        raise InputError(say("An event's workbook has at most {n} tabs.", n=MAX_MATCHES))
    matches, unread = [], []
    for tab in tabs:
        if time.monotonic() > deadline:
            raise InputError(say("This took too long, and was stopped."))
        if request.by_tab.get(tab.name, request.options) is not None:
            try:
                matches.append(_match(tab.name or request.title, _read(request, tab.name)))
            except QuestionError as error:
                if error.question["problem"] != Problem.NO_GRID:
                    raise
                unread.append(error)
    if not matches:
        raise unread[0] if unread else InputError(say("Every tab was left out."))
    if unread:
        names = ", ".join(error.question["tab"] for error in unread)
        matches[0].notes.insert(0, say("Tabs with no scores were left out: {names}.", names=names[:1000]))
    return matches


def _read(request: Import, tab: str | None) -> Reading:
    options = request.options.model_dump()
    if tab and (own := request.by_tab.get(tab)):
        options |= own.model_dump(exclude_unset=True)
    if request.second:
        options[request.second_role] = request.second.upload()
    try:
        return interpret(request.file.upload(), **options | {"tab": tab or options["tab"]})
    except SheetError as error:
        excerpt = _excerpt(request, error.cell, tab or options["tab"])
        raise QuestionError({**error.as_dict(), "tab": tab, **excerpt}) from None


def _excerpt(request: Import, address: str, tab_name: str | None) -> Json:
    """The part of the file about a cell, as it was saved."""
    prefix, _, place = address.rpartition("!")
    role, _, inner = prefix.partition(":")
    in_second = request.second is not None and role == request.second_role
    tabs = read_tabs((request.second if request.second and in_second else request.file).upload())
    wanted = inner if in_second else prefix or tab_name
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


def _match(title: str, reading: Reading) -> Match:
    rules: dict[str, Any] = {"procedure": "inter-region" if reading.sheet.scenarios else "wtc"}
    return Match(
        title=title[:80],
        sheet=Estimates.of(reading.sheet),
        rules=Rules(objective="win", **rules),
        scale=reading.scale[:2000],
        notes=[note[:2000] for note in reading.notes[:100]],
    )
