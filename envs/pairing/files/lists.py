"""The long layout: one line for each battle, with our player, theirs, perhaps a scenario, and the score."""

from collections import Counter
from collections.abc import Callable, Container, Iterable
from typing import NamedTuple

from wargym.envs.core.language import say
from wargym.envs.pairing.codes import MIN_PLAYERS
from wargym.envs.pairing.files.cells import Cell, Tab, folded, name_in
from wargym.envs.pairing.files.headers import Header, headers, title_words
from wargym.envs.pairing.files.layers import Candidate, Layer, Titles, check_team_size, unequal_teams
from wargym.envs.pairing.files.problems import Problem, SheetError
from wargym.envs.pairing.files.vocabulary import SCENARIO, SUMMARY, THEM, US, Role, role_in, says

_FEWEST_LINES = MIN_PLAYERS**2 - 1
_PLAIN = US.union(THEM, SCENARIO, *(role.value for role in Role)) - {"army", "armee", "note", "result"}


class _Columns(NamedTuple):
    top: int  # the first line after the header
    us: int
    them: int
    scenario: int | None
    scores: dict[Role, int]


def find_list(tab: Tab, is_mark: Callable[[str], bool], dropped: Container[str]) -> Candidate | None:
    def meanings(row: list[str]) -> list[str]:
        return ["" if folded(title) in dropped else _meaning(title) for title in row]

    header = next(filter(_is_of_a_list, headers(tab, meanings, _PLAIN)), None)
    first = tab.cell(header.row if header else 0, 0)
    try:
        columns = _by_header(header) if header else _by_shape(tab, is_mark)
        lines, skipped = _lines(tab, columns, is_mark, dropped) if columns else ([], {})
        if not columns or len(lines) < _FEWEST_LINES:
            return None
        used = [columns.us, columns.them, columns.scenario, *columns.scores.values()]
        notes, first = tab.left_out(skipped, header.unused(used) if header else {}), lines[0][columns.us]
        return Candidate(first, len(lines), _layers(tab, lines, columns), notes)
    except SheetError as error:
        return Candidate(first, tab.height, error=error) if tab.height >= _FEWEST_LINES else None


def _lines(
    tab: Tab, columns: _Columns, is_mark: Callable[[str], bool], dropped: Container[str]
) -> tuple[list[list[Cell]], dict[int, Cell]]:
    """The battles, and the first cell of each total or note among them."""
    lines, skipped, uses = [], {}, Counter(row[columns.us] for row in tab.rows)
    for row in range(columns.top, tab.height):
        line = tab.row(row)
        names = [line[columns.us], line[columns.them]]
        is_header = columns.top and names[0].text == tab.rows[columns.top - 1][columns.us]
        has_score = any(is_mark(line[column].text) for column in columns.scores.values())
        if any(folded(name_in(cell)) in dropped for cell in names) or (is_header and not has_score):
            continue
        is_unscored = names[1].text and uses[names[0].text] > 1
        if (has_score or is_unscored) and not any(says(cell.text, SUMMARY) for cell in names):
            lines.append(line)
        elif filled := [cell for cell in line if cell.text]:
            skipped[row] = filled[0]
    return lines, skipped


def _is_of_a_list(header: Header) -> bool:
    found = header.candidates.keys()
    return found >= {"player", "opponent"} and not found.isdisjoint({"score", "best"})


def _by_header(header: Header) -> _Columns:
    found = {
        name: header.column(name, remedy=say(", or leave it out with --drop NAME"))
        for name in header.candidates
    }
    scores = {role: found[role.name.lower()] for role in Role if role.name.lower() in found}
    return _Columns(header.row + 1, found["player"], found["opponent"], found.get("scenario"), scores)


def _meaning(title: str) -> str:
    role, rest = role_in(title)
    words = title_words(title)
    if role is not Role.SCORE:
        return "" if rest else role.name.lower()
    if any(word.isdigit() for word in words - {"0", "20"}):  # "Opponent 1" is a name
        return ""
    if words & SCENARIO:
        return "scenario"
    if words & Role.SCORE.value:
        return "" if words & THEM else "score"
    return "opponent" if words & THEM else "player" if words & US else ""


def _by_shape(tab: Tab, is_mark: Callable[[str], bool]) -> _Columns | None:
    """Under any other header, or none: two or three columns of names that repeat, and then one of scores."""
    shapes = [
        "".join("m" if is_mark(text) else "t" if text else " " for text in row).rstrip() for row in tab.rows
    ]
    shape, count = Counter(filter(None, shapes)).most_common(1)[0]
    if shape.lstrip() not in ("ttm", "tttm") or count < _FEWEST_LINES:
        return None
    us, them, *scenario, score = range(shape.index("t"), len(shape))
    rows = [row for row, other in zip(tab.rows, shapes, strict=True) if other == shape]
    if any(len({row[column] for row in rows}) * 2 > count for column in (us, them)):
        return None
    top = shapes.index(shape)
    while top and tab.rows[top - 1][us] in {row[us] for row in rows}:  # it starts with blanks or slips
        top -= 1
    return _Columns(top, us, them, scenario[0] if scenario else None, {Role.SCORE: score})


def _layers(tab: Tab, lines: list[list[Cell]], columns: _Columns) -> list[Layer]:
    us: dict[str, Cell] = {}
    them: dict[str, Cell] = {}
    scenarios: dict[str, str] = {}
    battles: dict[tuple[str, str, str], list[Cell]] = {}
    player = Cell("")
    for line in lines:
        player = line[columns.us] if line[columns.us].text or not player.text else player  # a merged cell
        opponent = line[columns.them]
        scenario = "" if columns.scenario is None else line[columns.scenario].text
        for cell in (player, opponent):
            if not cell.text:
                cause = say("a name is missing. Give one with {option}", option=cell.retype("NAME"))
                raise cell.error(Problem.MISSING_NAME, cause, "cells")
        key = folded(scenario), folded(player.text), folded(opponent.text)
        scenarios.setdefault(key[0], scenario if scenario.strip("*") else "base")
        us.setdefault(key[1], player)
        them.setdefault(key[2], opponent)
        _check_repeat(battles.setdefault(key, line), line, columns)
    first = lines[0][columns.us]
    if len(us) != len(them):
        raise unequal_teams(first, _rarest_last(us, battles, 1), _rarest_last(them, battles, 2))
    check_team_size(first, len(us))

    def cell_at(key: tuple[str, str, str], column: int) -> Cell:
        return battles[key][column] if key in battles else Cell("", tab.source)

    return [
        Layer(
            list(us.values()),
            list(them.values()),
            [[cell_at((scenario, ours, theirs), column) for theirs in them] for ours in us],
            Titles("" if role is Role.SCORE else role.name, title, tab=tab.name),
        )
        for scenario, title in scenarios.items()
        for role, column in columns.scores.items()
    ]


def _check_repeat(earlier: list[Cell], line: list[Cell], columns: _Columns) -> None:
    for column in columns.scores.values():
        if earlier[column].text != line[column].text:
            cell, ours, theirs = line[column], name_in(earlier[columns.us]), name_in(line[columns.them])
            cause = say(
                "{ours} against {theirs} is repeated, and {cell} says otherwise. Make them agree with "
                "{option}",
                ours=ours,
                theirs=theirs,
                cell=earlier[column].address,
                option=cell.retype(earlier[column].text),
            )
            raise cell.error(Problem.REPEATED_NAME, cause, "cells")


def _rarest_last(names: dict[str, Cell], battles: Iterable[tuple[str, ...]], side: int) -> list[Cell]:
    """A misspelt name is the one to point at."""
    return [names[key] for key, _ in Counter(battle[side] for battle in battles).most_common()]
