"""An organiser's two tables, the teams and the results, read from any file that a sheet can be."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from random import Random

from wargym.envs.core.errors import InputError, unknown
from wargym.envs.pairing.files.cells import Cell, Tab, folded, words_of
from wargym.envs.pairing.files.files import FileLike, read_tabs
from wargym.envs.pairing.files.layers import name_in
from wargym.envs.pairing.files.marks import plain_number, read_mark
from wargym.envs.pairing.files.vocabulary import SUMMARY, THEM, says
from wargym.envs.pairing.tournament.standings import (
    BYE_SCORE,
    MAX_TEAMS,
    ROUND_TOTAL,
    TEAM_SIZE,
    Result,
    Tally,
    record,
)
from wargym.envs.pairing.tournament.swiss import Round, pair_round

MAX_ROUNDS = 50
RESULTS_HEADER = ("round", "team", "opponent", "score", "opponent score")
BYE = "bye"

# A header means the first of these that shares a word with it.
_HEADERS = {
    "painting": {"painting", "paint", "peinture", "modelisme", "pcm"},
    "penalty": {"penalty", "penalties", "penalite", "penalites"},
    "withdrawn": {"withdrawn", "dropped", "abandon"},
    "score": {"score", "points", "result", "resultat", "pr"},
    "round": {"round", "ronde", "rd"},
    "opponent": THEM | {"away"},
    "team": {"team", "teams", "equipe", "equipes", "region", "home", "name", "nom"},
}
_SECOND = THEM | {"b", "2", "away"}  # as in "team B" or "opponent score"
_NO_OPPONENT = {"", BYE, "exempt", "-"}
_COMMENT = re.compile(r"#(?!N/A$|[A-Z/0]+[!?]$)")  # and not a spreadsheet's error, such as #REF!
_NO = {"", "-", "n", "no", "non", "n/a", "false", "faux", "0", "☐"}

Line = dict[str, list[Cell]]


@dataclass
class Tournament:
    teams: list[str] = field(default_factory=list)
    matches: list[Result] = field(default_factory=list)
    painting: dict[str, float] = field(default_factory=dict)
    penalties: dict[str, float] = field(default_factory=dict)
    withdrawn: set[str] = field(default_factory=set)

    @property
    def rounds_played(self) -> int:
        return max((match.round for match in self.matches), default=0)

    def tallies(self) -> dict[str, Tally]:
        tallies = {team: Tally() for team in self.teams}
        record(tallies, self.matches)
        return tallies

    def next_round(self, seed: int) -> Round:
        playing = {
            team: tally for team, tally in sorted(self.tallies().items()) if team not in self.withdrawn
        }
        if len(playing) < 2:
            raise InputError(f"a round needs at least 2 teams, not {len(playing)}")
        return pair_round(playing, Random(f"{seed} {self.rounds_played}"))

    def absentees(self) -> dict[int, list[str]]:
        """For each round that lacks any, the teams still in the event that have no result in it."""
        present = {(match.round, team) for match in self.matches for team in (match.team, match.opponent)}
        playing = [team for team in self.teams if team not in self.withdrawn]
        rounds = range(1, self.rounds_played + 1)
        absent = {number: [team for team in playing if (number, team) not in present] for number in rounds}
        return {number: teams for number, teams in absent.items() if teams}

    def results_with(self, round: Round) -> Iterator[tuple[object, ...]]:
        """The lines of a results file: those so far, and a new round's with its scores left to fill in."""
        yield RESULTS_HEADER
        for number, team, opponent, score in self.matches:
            yield number, team, opponent or BYE, score, ROUND_TOTAL - score if opponent else ""
        for table in round.tables:
            yield self.rounds_played + 1, *table, "", ""
        if round.bye:
            yield self.rounds_played + 1, round.bye, BYE, BYE_SCORE, ""


def read_event(results: FileLike | None = None, teams: FileLike | None = None) -> Tournament:
    """Without a teams file, the teams are those that the results name."""
    event = _read_teams(teams) if teams else Tournament()
    if results:
        _read_results(results, event, closed=bool(teams))
    if len(event.teams) > MAX_TEAMS:
        raise InputError(
            f"{teams or results}: {len(event.teams)} teams is more than the limit of {MAX_TEAMS}"
        )
    return event


def _read_teams(file: FileLike) -> Tournament:
    """One line for each team, or for each player, whose painting marks are then added up."""
    tabs, event = read_tabs(file, spaces=False), Tournament()
    lines = _bare_list(tabs[0]) if tabs[0].width == 1 else _lines(tabs, {"team"}, without="round")
    if not lines:
        raise InputError(
            f"{tabs[0].source}: found no teams: give one a line, under a header such as team,painting"
        )
    by_team = sorted(lines, key=lambda line: folded(_name(line["team"][0])))
    for _, group in groupby(by_team, key=lambda line: folded(_name(line["team"][0]))):
        own = list(group)
        team = _name(own[0]["team"][0])
        if len(own) > 1 and (len(own) != TEAM_SIZE or "painting" not in own[0]):
            cause = f"{team!r} has {len(own)} lines: give it one, or {TEAM_SIZE} with painting marks"
            raise InputError(f"{own[1]['team'][0].place}: {cause}")
        event.teams.append(team)
        event.penalties[team] = _sum([cell for cell in _cells(own, "penalty") if cell.text])
        if any(folded(cell.text) not in _NO for cell in _cells(own, "withdrawn")):
            event.withdrawn.add(team)
        if any(cell.text for cell in _cells(lines, "painting")):
            event.painting[team] = _sum(_cells(own, "painting"))
    return event


def _bare_list(tab: Tab) -> list[Line]:
    cells = [tab.cell(row, 0) for row in range(tab.height) if tab.rows[row][0]]
    headers = (at for at, cell in enumerate(cells) if set(words_of(cell.text) or [""]) <= _HEADERS["team"])
    header = max(headers, default=-1)
    return [{"team": [cell]} for cell in cells[header + 1 :]]


def _read_results(file: FileLike, event: Tournament, closed: bool) -> None:
    tabs = read_tabs(file)
    lines = _lines(tabs, {"round", "team", "opponent", "score"})
    if lines is None:
        raise InputError(
            f"{tabs[0].source}: found no header with the columns {', '.join(RESULTS_HEADER[:4])}"
        )
    names = {folded(team): team for team in event.teams}
    played: dict[tuple[int, str], tuple[Cell, str | None, int]] = {}

    def team_in(cell: Cell) -> str:
        if closed and folded(_name(cell)) not in names:
            raise InputError(f"{cell.place}: {unknown('team', name_in(cell), event.teams)}")
        return names.setdefault(folded(_name(cell)), name_in(cell))

    number = Cell("")
    for line in lines:
        number = line["round"][0] if line["round"][0].text or not number.text else number  # a merged cell
        home, away = line["team"][0], line["opponent"][0]
        team, opponent = team_in(home), None if folded(away.text) in _NO_OPPONENT else team_in(away)
        if team == opponent:
            raise InputError(f"{away.place}: {team} cannot play itself")
        match = Result(_round(number), team, opponent, _score(line, opponent))
        if played.get((match.round, team), ())[1:] == (opponent, match.score):
            continue  # the same match again, often from the other team's side
        for cell, one, other, score in (
            (home, team, opponent, match.score),
            (away, opponent, team, ROUND_TOTAL - match.score),
        ):
            if one and (earlier := played.setdefault((match.round, one), (cell, other, score))[0]) != cell:
                raise InputError(
                    f"{cell.place}: {one} has another result in round {match.round}, in {earlier.address}"
                )
        event.matches.append(match)
    event.teams = list(names.values())


def _lines(tabs: list[Tab], needed: set[str], without: str = "") -> list[Line] | None:
    """The cells under each known header, line by line, from every tab that has the needed ones."""
    lines: list[Line] | None = None
    for tab in tabs:
        headers = (_columns(row) for row in tab.rows)
        fitting = [
            (top, found)
            for top, found in enumerate(headers)
            if needed <= found.keys() and without not in found
        ]
        if not fitting:
            continue
        top, columns = max(fitting, key=lambda pair: len(pair[1]))
        lines = lines or []
        for row in range(top + 1, tab.height):
            line = {key: [tab.cell(row, column) for column in places] for key, places in columns.items()}
            if tab.rows[row] != tab.rows[top] and not _is_a_remark(line, tab.rows[row], len(needed)):
                lines.append(line)
    return lines


def _is_a_remark(line: Line, row: list[str], needed: int) -> bool:
    texts = [text for text in row if text]
    is_bare = not any(cell.text for cells in line.values() for cell in cells)
    is_a_title = needed > 1 and len(texts) == 1 and not line["team"][0].text
    return is_bare or is_a_title or bool(_COMMENT.match(texts[0])) or says(texts[0], SUMMARY)


def _columns(header: list[str]) -> Mapping[str, list[int]]:
    columns: dict[str, list[int]] = {}
    for column, text in enumerate(header):
        words = set(words_of(re.sub(r"(?<=\D)(?=\d)", " ", text)))
        key = next((key for key, known in _HEADERS.items() if words & known), None)
        if key is None or len(words) > 3 or (key == "score" and words & {"tournament", "tournoi"}):
            continue
        if key in ("team", "score") and (
            words & _SECOND or (key in columns and text == header[columns[key][0]])
        ):
            key = {"team": "opponent", "score": "opponent score"}[key]
        columns.setdefault(key, []).append(column)
    if len(painting := columns.get("painting", [])) > 1:  # a total beside the six marks
        columns["painting"] = [column for column in painting if "total" not in words_of(header[column])]
    return columns


def _cells(lines: list[Line], key: str) -> list[Cell]:
    return [cell for line in lines for cell in line.get(key, [])]


def _name(cell: Cell) -> str:
    if folded(cell.text) in _NO_OPPONENT:
        raise InputError(f"{cell.place}: a team's name is missing")
    return name_in(cell)


def _shown(cell: Cell) -> str:
    return repr(cell.text) if cell.text else "a blank"


def _sum(cells: list[Cell]) -> float:
    total = 0.0
    for cell in cells:
        if (number := plain_number(cell.text)) is None or number < 0:
            raise InputError(f"{cell.place}: expected a number of 0 or more, not {_shown(cell)}")
        total += number
    return round(total, 6)  # so that equal marks tie, in whatever order they were added


def _round(cell: Cell) -> int:
    number = plain_number(re.sub(r"^(round|ronde|rd|r) ?", "", folded(cell.text)))
    if number is None or number % 1 or not 1 <= number <= MAX_ROUNDS:
        raise InputError(f"{cell.place}: expected a round's number, not {_shown(cell)}")
    return int(number)


def _score(line: Line, opponent: str | None) -> int:
    """The first team's round points. They may be written 70, 70-50, or 70 and 50 in two columns."""
    cell, theirs = line["score"][0], line.get("opponent score", [Cell("")])[0]
    if opponent is None:
        if cell.text and plain_number(cell.text) != BYE_SCORE:
            raise InputError(
                f"{cell.place}: with no opponent this is a bye, which scores {BYE_SCORE}, not {cell.text}"
            )
        return BYE_SCORE
    if not cell.text:
        raise InputError(
            f"{cell.place}: the score of {name_in(line['team'][0])} against {opponent} is missing"
        )
    scores = _totals(cell)
    if theirs.text:
        scores = scores[:1] + _totals(theirs)[:1]
    if len(scores) > 1 and sum(scores) != ROUND_TOTAL:
        raise InputError(f"{cell.place}: {scores[0]} and {scores[1]} do not add up to {ROUND_TOTAL}")
    return scores[0]


def _totals(cell: Cell) -> list[int]:
    mark = read_mark(cell.text, ())
    numbers = (
        [term.number or 0.0 for term in mark.terms if not term.percent] if mark and not mark.spread else []
    )
    if not numbers or any(number % 1 or not 0 <= number <= ROUND_TOTAL for number in numbers):
        raise InputError(f"{cell.place}: expected a whole score from 0 to {ROUND_TOTAL}, not {cell.text!r}")
    return [int(number) for number in numbers]
