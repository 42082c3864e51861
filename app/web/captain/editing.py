"""The changes that a captain makes to a match: its cells, its names and its rules."""

from typing import Annotated, Any

from pydantic import Field, StringConstraints

from wargym.envs.core.config import validate
from wargym.envs.core.errors import InputError
from wargym.envs.core.language import say
from wargym.envs.pairing.config import TEAM_SIZES, Rules
from wargym.envs.pairing.files.cells import folded
from wargym.web.captain.model import Index, Line, Match, Score, Side, Spread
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


class RulesChange(Change):
    rules: dict[str, Any] = Field(max_length=len(Rules.model_fields))
    restart: bool = False  # the captain has agreed to lose the steps played


def edit_cell(match: Match, change: CellChange) -> None:
    sheet, us, them = match.sheet, change.us, change.them
    if max(us, them) >= len(sheet.us) or (change.scenario or 0) >= len(sheet.score):
        raise InputError(say("The sheet has no such cell."))
    for grid in range(len(sheet.score)) if change.scenario is None else [change.scenario]:
        if (sheet.best[grid][us][them], sheet.worst[grid][us][them]) != (change.best, change.worst):
            sheet.score[grid][us][them] = (change.best + change.worst) / 2
        sheet.best[grid][us][them], sheet.worst[grid][us][them] = change.best, change.worst
        sheet.spread[grid][us][them] = change.spread


def rename(match: Match, change: NameChange) -> None:
    names: list[str] = getattr(match.sheet, change.side)
    if change.army >= len(names):
        raise InputError(say("The sheet has no such cell."))
    if folded(change.name) in [folded(name) for army, name in enumerate(names) if army != change.army]:
        raise InputError(say("That team already has “{name}”.", name=change.name))
    names[change.army] = change.name


def procedures_for(match: Match) -> list[str]:
    if match.sheet.scenarios:
        return ["inter-region"]
    return [
        name
        for name in ("wtc", "crossed", "inter-region", "warmachine")
        if len(match.sheet.us) in TEAM_SIZES[name]
    ]


def change_rules(match: Match, change: RulesChange) -> None:
    before = match.rules.model_dump()
    rules = before | change.rules
    if rules["procedure"] != "inter-region" and "advantage" not in change.rules:
        rules["advantage"] = None
    match.rules = validate(Rules, rules, match.title)
    try:
        _ = match.digest
    except InputError as error:
        raise InputError(f"{match.title}: {error}") from None
    if any((before[name] or None) != (getattr(match.rules, name) or None) for name in _SHAPE):
        if (match.live.steps or match.practice.steps) and not change.restart:
            raise InputError(say("That would start the draft again."))
        match.live, match.practice = Line(), Line()
