"""The changes that a captain makes to a match: its cells, its names and its rules."""

from contextlib import suppress
from typing import Annotated, Any

from pydantic import Field, StringConstraints

from wargym.envs.core.config import validate
from wargym.envs.core.errors import InputError, errors_at
from wargym.envs.core.language import say
from wargym.envs.pairing.config import Rules, build_match
from wargym.envs.pairing.files.cells import folded
from wargym.envs.pairing.files.procedures import parse_procedure, shipped_procedures
from wargym.web.captain.model import MAX_MATCHES, Before, File, Index, Line, SavedMatch, Score, Side, Spread
from wargym.web.section import Change, Name

_SHAPE = ("procedure", "advantage", "team_b")  # the rules that decide which moves are legal


class CellChange(Change):
    scenario: Index | None = None  # None for all of them
    us: Index
    them: Index
    best: Score
    worst: Score
    spread: Spread | None = None


class NameChange(Change):
    side: Side
    army: Index
    name: Annotated[Name, StringConstraints(min_length=1)]


class SomeMatches(Change):
    matches: list[int] | None = Field(None, max_length=MAX_MATCHES)  # None for all of an event's


class RulesChange(SomeMatches):
    rules: dict[str, Any] = Field({}, max_length=len(Rules.model_fields))
    procedure_file: File | None = None
    restart: bool = False  # the captain has agreed to lose the steps played


def edit_cell(match: SavedMatch, change: CellChange) -> None:
    sheet, us, them = match.sheet, change.us, change.them
    if max(us, them) >= len(sheet.us) or (change.scenario or 0) >= len(sheet.score):
        raise InputError(say("The sheet has no such cell."))
    for grid in range(len(sheet.score)) if change.scenario is None else [change.scenario]:
        if (sheet.best[grid][us][them], sheet.worst[grid][us][them]) != (change.best, change.worst):
            sheet.score[grid][us][them] = (change.best + change.worst) / 2
        sheet.best[grid][us][them], sheet.worst[grid][us][them] = change.best, change.worst
        sheet.spread[grid][us][them] = change.spread


def rename(match: SavedMatch, change: NameChange) -> None:
    names: list[str] = getattr(match.sheet, change.side)
    if change.army >= len(names):
        raise InputError(say("The sheet has no such cell."))
    if folded(change.name) in [folded(name) for army, name in enumerate(names) if army != change.army]:
        raise InputError(say("That team already has “{name}”.", name=change.name))
    names[change.army] = change.name


def procedures_for(match: SavedMatch) -> list[str]:
    """The shipped procedures that fit the sheet."""
    sheet, names = match.sheet.numbered(), []
    for name in sorted(shipped_procedures(), key=lambda name: name != "wtc"):
        with suppress(InputError):
            build_match(sheet, validate(Rules, {"procedure": name}, name))
            names.append(name)
    return names


def rules_in(file: File) -> dict[str, Any]:
    """A procedure file as a change of rules. What the file sets is no longer the captain's choice."""
    procedure = parse_procedure(file.data, file.name)
    own = procedure.model_fields_set & {"objective", "win_total", "bands"}
    return {"procedure": procedure, **dict.fromkeys(own)}


def change_rules(match: SavedMatch, change: RulesChange) -> None:
    before = Before(rules=match.rules, live=match.live, practice=match.practice)
    changes = change.rules | (rules_in(change.procedure_file) if change.procedure_file else {})
    match.rules = validate(Rules, dict(match.rules) | {"advantage": None} | changes, match.title)
    if match.rules.plan.blacklists and "advantage" not in changes:
        match.rules = match.rules.model_copy(update={"advantage": before.rules.advantage})
    check_fit(match)
    if any((getattr(before.rules, name) or None) != (getattr(match.rules, name) or None) for name in _SHAPE):
        if (match.live.steps or match.practice.steps) and not change.restart:
            raise InputError(say("That would start the draft again."))
        match.before = before if change.restart else match.before
        match.live, match.practice = Line(), Line()


def restore(match: SavedMatch) -> None:
    if before := match.before:
        match.rules, match.live, match.practice = before.rules, before.live, before.practice
        match.before = None
        check_fit(match)


def check_fit(match: SavedMatch) -> None:
    with errors_at(match.title):
        _ = match.digest
