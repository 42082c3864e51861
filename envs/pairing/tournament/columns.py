"""Finding the lines and columns of an organiser's two tables. Whatever is not read is put in `notes`."""

from collections.abc import Iterator

from wargym.envs.core.errors import InputError
from wargym.envs.pairing.codes import BATTLE_POINTS
from wargym.envs.pairing.files.cells import Cell, Tab, words_of
from wargym.envs.pairing.files.headers import Header, headers, title_words
from wargym.envs.pairing.files.marks import read_mark
from wargym.envs.pairing.files.vocabulary import THEM

RESULTS_HEADER = ("round", "team", "opponent", "score", "opponent score")

# A title may mean the first of these that shares a word with it.
_KEYWORDS = {
    "painting": {"painting", "paint", "peinture", "modelisme", "pcm"},
    "penalty": {"penalty", "penalties", "penalite", "penalites"},
    "withdrawn": {"withdrawn", "dropped", "abandon"},
    "score": {"score", "points", "pts", "result", "resultat", "pr", "rp", "bp"},
    "round": {"round", "ronde", "rd"},
    "opponent": THEM | {"away"},
    "team": {"team", "teams", "equipe", "equipes", "region", "home", "name", "nom", "participants"},
    "club": {"club", "clubs", "association"},
}
_PLAIN = {"battle", "bataille"}.union(*_KEYWORDS.values()) - {"result", "resultat", "region", "home", "vs"}
_SECOND = THEM | {"b", "2", "away"}  # as in "team B" or "opponent score"
_ADDED_UP = ("painting", "penalty", "withdrawn")  # these may have several columns
_TOTALS = {"total", "totals", "totaux", "grand total", "subtotal", "sum", "somme", "average", "moyenne"}

Line = dict[str, list[Cell]]


def result_lines(tabs: list[Tab], notes: list[str]) -> list[Line]:
    needed = RESULTS_HEADER[:4]
    found = [[header for header in _headers(tab) if header.candidates.keys() >= {*needed}] for tab in tabs]
    if not any(found):
        raise InputError(f"{tabs[0].source}: found no header with the columns {', '.join(needed)}")
    return list(_lines(tabs, found, RESULTS_HEADER, notes))


def team_lines(tabs: list[Tab], notes: list[str]) -> list[Line]:
    found = [list(filter(_is_of_teams, _headers(tab))) for tab in tabs]
    filled = {column for row in tabs[0].rows for column, text in enumerate(row) if text}
    if not any(found) and len(filled) == 1:  # a list needs no header, and an empty line sets off its title
        first = next(number for number, row in enumerate(tabs[0].rows) if any(row))
        gaps = [any(row) for row in tabs[0].rows[first + 1 :]]
        has_title = sum(gaps) > 1 and not gaps[0] and all(gaps[gaps.index(True) :])
        found[0] = [Header(tabs[0], first if has_title else -1, {"team": [*filled]}, ())]
        notes.append("The list of teams has no header, so each line is a team.")
    if lines := list(_lines(tabs, found, ("team", "club", *_ADDED_UP), notes)):
        return lines
    raise InputError(
        f"{tabs[0].source}: found no teams: give one a line, under a header such as team,painting"
    )


def _headers(tab: Tab) -> Iterator[Header]:
    return headers(tab, _meanings, _PLAIN)


def _meanings(row: list[str]) -> Iterator[str]:
    for column, title in enumerate(row):
        words = title_words(title)
        meaning = next((meaning for meaning, known in _KEYWORDS.items() if words & known), "")
        if len(words) > 4 or (meaning == "score" and words & {"tournament", "tournoi"}):
            meaning = ""
        elif meaning in ("team", "score") and (words & _SECOND or title in row[:column]):
            meaning = {"team": "opponent", "score": "opponent score"}[meaning]
        yield meaning


def _is_of_teams(header: Header) -> bool:
    """With no other known title beside it, "Team name" is a header, but "Team 1" is a team."""
    found = header.candidates
    titles = [title_words(header.tab.rows[header.row][at]) for at in found.get("team", ())]
    is_plain = any(words <= _KEYWORDS["team"] - {"home"} | {"de", "l"} for words in titles)
    return bool(titles) and "round" not in found and (is_plain or len(found.keys() - {"club"}) > 1)


def _lines(
    tabs: list[Tab], found: list[list[Header]], wanted: tuple[str, ...], notes: list[str]
) -> Iterator[Line]:
    """The cells under each tab's fullest header."""
    for tab, candidates in zip(tabs, found, strict=True):
        if not candidates:
            notes.append(f"Left out: the tab {tab.name}, which has no such header.")
            continue
        header = max(candidates, key=_fullness)
        columns = {meaning: _columns(header, meaning) for meaning in wanted if meaning in header.candidates}
        skipped = {}
        for row in range(tab.height):
            line = {meaning: [tab.cell(row, at) for at in places] for meaning, places in columns.items()}
            first = next((tab.cell(row, at) for at, text in enumerate(tab.rows[row]) if text), None)
            if not first or (header.plain and tab.rows[row] == tab.rows[header.row]):  # it may be repeated
                continue
            if row <= header.row or _is_a_remark(line, first):
                skipped[row] = first
            else:
                yield line
        notes += tab.left_out(skipped, header.unused(at for places in columns.values() for at in places))


def _fullness(header: Header) -> tuple[int, ...]:
    """Of two lone titles, the first is the page's."""
    filled = sum(map(bool, header.tab.rows[header.row]))
    return len(header.candidates), filled, header.row * (filled == 1)


def _columns(header: Header, meaning: str) -> list[int]:
    def holds_totals(column: int) -> bool:
        """Round points pass 20, and tournament points do not."""
        marks = (read_mark(row[column], ()) for row in header.tab.rows[header.row + 1 :])
        return any((term.number or 0) > BATTLE_POINTS for mark in marks if mark for term in mark.terms)

    if meaning in _ADDED_UP:
        columns, titles = header.candidates[meaning], header.tab.rows[header.row]
        return [at for at in columns if "total" not in words_of(titles[at])] or columns[:1]
    return [header.column(meaning, holds_totals) if "score" in meaning else header.column(meaning)]


def _is_a_remark(line: Line, first: Cell) -> bool:
    """A comment, a total, or a line that names nobody and gives no figure of a team's."""
    filled = {meaning for meaning, cells in line.items() if any(cell.text for cell in cells)}
    is_a_total = " ".join(words_of(first.text)) in _TOTALS and "opponent" not in filled
    return is_a_total or first.text.partition(" ")[0] == "#" or filled <= {"round"}
