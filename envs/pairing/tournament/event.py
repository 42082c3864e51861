"""An organiser's two tables, the teams and the results, read from any file that a sheet can be."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from random import Random

from wargym.envs.core.errors import InputError, unknown
from wargym.envs.pairing.codes import BATTLE_POINTS
from wargym.envs.pairing.files.cells import Cell, folded, name_in
from wargym.envs.pairing.files.files import FileLike, read_tabs
from wargym.envs.pairing.files.marks import plain_number, read_mark
from wargym.envs.pairing.tournament.columns import RESULTS_HEADER, Line, result_lines, team_lines
from wargym.envs.pairing.tournament.standings import (
    MAX_TEAMS,
    SIX_A_SIDE,
    TEAM_SIZE,
    WIN_TOTALS,
    Result,
    Scoring,
    Tally,
    record,
)
from wargym.envs.pairing.tournament.swiss import Round, pair_round

MAX_ROUNDS = 50
BYE = "bye"

_NOTHING = {"", "-", "–", "—", "none", "aucun", "aucune", "n/a"}
_NO_OPPONENT = {"", "-", "–", "—", BYE, "exempt"}
_NO = _NOTHING | {"n", "no", "non", "false", "faux", "0", "☐", "active", "actif", "playing"}
_YES = re.compile(
    r"[xy✓✔☑✅]|yes|oui|true|vrai|withdrawn|drop(ped)?|abandon|forfait|(.*\b(round|ronde|rd|r) ?)?[1-9]\d?"
)


@dataclass
class Tournament:
    teams: list[str] = field(default_factory=list)
    matches: list[Result] = field(default_factory=list)
    painting: dict[str, float] = field(default_factory=dict)
    penalties: dict[str, float] = field(default_factory=dict)
    withdrawn: set[str] = field(default_factory=set)
    clubs: dict[str, str] = field(default_factory=dict)
    scoring: Scoring = SIX_A_SIDE
    notes: list[str] = field(default_factory=list)  # what was assumed or left out in reading the files

    @property
    def rounds_played(self) -> int:
        return max((match.round for match in self.matches), default=0)

    def tallies(self) -> dict[str, Tally]:
        tallies = {team: Tally() for team in self.teams}
        record(tallies, self.matches, self.scoring)
        return tallies

    def next_round(self, seed: int) -> Round:
        playing = {
            team: tally for team, tally in sorted(self.tallies().items()) if team not in self.withdrawn
        }
        if len(playing) < 2:
            raise InputError(f"a round needs at least 2 teams, not {len(playing)}")
        lots = Random(f"{seed} {self.rounds_played}")
        if self.matches:
            return pair_round(playing, lots)
        # Clubmates are kept apart as if they had met.
        as_if_met = {team: Tally(opponents=self.clubmates(team)) for team in playing}
        return pair_round(as_if_met, lots)._replace(rematches=[])

    def clubmates(self, team: str) -> list[str]:
        return [other for other, club in self.clubs.items() if club == self.clubs.get(team) and other != team]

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
            yield number, team, opponent or BYE, score, self.scoring.total - score if opponent else ""
        for table in round.tables:
            yield self.rounds_played + 1, *table, "", ""
        if round.bye:
            yield self.rounds_played + 1, round.bye, BYE, self.scoring.bye, ""


def read_event(
    results: FileLike | None = None,
    teams: FileLike | None = None,
    players: int | None = None,
    bands: Sequence[int] | None = None,
) -> Tournament:
    """Without a teams file, the teams are those that the results name.

    Without `players`, the size of a team is what the scores that give both sides add up to, or else six.
    """
    event = Tournament()
    entries = team_lines(read_tabs(teams, spaces=False), event.notes) if teams else []
    lines = result_lines(read_tabs(results), event.notes) if results else []
    event.scoring = Scoring.of(_team_size(lines, event.notes) if players is None else players, bands)
    _enter_teams(event, entries)
    _enter_results(event, lines, closed=bool(teams))
    return event


def _team_size(lines: list[Line], notes: list[str]) -> int:
    both_sides = (_scores(line) for line in lines if "/" not in line["score"][0].text)  # 60/120 is one side
    sizes = Counter(sum(scores) / BATTLE_POINTS for scores in both_sides if len(scores) == 2)
    players = next((int(size) for size, _ in sizes.most_common() if size in WIN_TOTALS), None)
    if players is None:
        notes.append("Assumed teams of six, with 120 points a match. For another size, give --players.")
    elif players != TEAM_SIZE:
        notes.append(f"Teams of {players}, as the scores add up to {Scoring(players).total}.")
    return players or TEAM_SIZE


def _enter_teams(event: Tournament, lines: list[Line]) -> None:
    """One line for each team, or for each player, whose painting marks are then added up."""
    by_team: dict[str, list[Line]] = {}
    for line in lines:
        by_team.setdefault(_key(_name(line["team"][0])), []).append(line)
        _check_count(len(by_team), line["team"][0])
    is_painted, players = any(cell.text for cell in _cells(lines, "painting")), event.scoring.players
    for _, own in sorted(by_team.items()):
        team = _name(own[0]["team"][0])
        if len(own) > 1 and (len(own) != players or "painting" not in own[0]):
            remedy = f"give it one, or one for each of its {players} players (--players) with painting marks"
            raise InputError(f"{own[1]['team'][0].place}: {team!r} has {len(own)} lines: {remedy}")
        event.teams.append(team)
        event.penalties[team] = _sum([c for c in _cells(own, "penalty") if folded(c.text) not in _NOTHING])
        if any(map(_says_yes, _cells(own, "withdrawn"))):
            event.withdrawn.add(team)
        if clubs := [_key(cell.text) for cell in _cells(own, "club") if folded(cell.text) not in _NOTHING]:
            event.clubs[team] = clubs[0]
        if is_painted:
            event.painting[team] = _sum(_cells(own, "painting"))


def _enter_results(event: Tournament, lines: list[Line], closed: bool) -> None:
    names = {_key(team): team for team in event.teams}
    played: dict[tuple[int, str], tuple[Cell, str | None, int]] = {}

    def team_in(cell: Cell) -> str:
        if closed and _key(_name(cell)) not in names:
            raise InputError(f"{cell.place}: {unknown('team', name_in(cell), event.teams)}")
        team = names.setdefault(_key(_name(cell)), name_in(cell))
        _check_count(len(names), cell)
        return team

    number = Cell("")
    for line in lines:
        number = line["round"][0] if line["round"][0].text or not number.text else number  # a merged cell
        home, away = line["team"][0], line["opponent"][0]
        team, opponent = team_in(home), None if folded(away.text) in _NO_OPPONENT else team_in(away)
        if team == opponent:
            raise InputError(f"{away.place}: {team} cannot play itself")
        match = Result(_round(number), team, opponent, _score(line, opponent, event.scoring))
        if played.get((match.round, team), ())[1:] == (opponent, match.score):
            continue  # the same match again, often from the other team's side
        for cell, one, other, score in (
            (home, team, opponent, match.score),
            (away, opponent, team, event.scoring.total - match.score),
        ):
            if one and (earlier := played.setdefault((match.round, one), (cell, other, score))[0]) != cell:
                cause = f"{one} has another result in round {match.round}, in {earlier.address}"
                raise _size_error(cell, cause, event.scoring)
        event.matches.append(match)
    event.teams = list(names.values())
    if (scores := [m.score for m in event.matches if m.opponent]) and max(scores) <= BATTLE_POINTS:
        event.notes.append(
            f"No score is above 20. Each is read as round points out of {event.scoring.total}."
        )


def _check_count(teams: int, cell: Cell) -> None:
    if teams > MAX_TEAMS:
        raise InputError(f"{cell.place}: {name_in(cell)!r} is one team more than the limit of {MAX_TEAMS}")


def _says_yes(cell: Cell) -> bool:
    if folded(cell.text) not in _NO and not _YES.fullmatch(folded(cell.text)):
        raise InputError(
            f"{cell.place}: does {cell.text!r} mean that the team has withdrawn? Write yes or no"
        )
    return folded(cell.text) not in _NO


def _cells(lines: list[Line], key: str) -> list[Cell]:
    return [cell for line in lines for cell in line.get(key, [])]


def _name(cell: Cell) -> str:
    if folded(cell.text) in _NO_OPPONENT:
        raise InputError(f"{cell.place}: a team's name is missing")
    return name_in(cell)


def _key(name: str) -> str:
    return folded(name).rstrip(".")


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


def _score(line: Line, opponent: str | None, scoring: Scoring) -> int:
    """The first team's round points."""
    cell, scores = line["score"][0], _scores(line)
    if opponent is None:
        if cell.text and plain_number(cell.text) != scoring.bye:
            cause = f"with no opponent this is a bye, which scores {scoring.bye}, not {cell.text}"
            raise _size_error(cell, cause, scoring)
        return scoring.bye
    if not cell.text:
        raise InputError(
            f"{cell.place}: the score of {name_in(line['team'][0])} against {opponent} is missing"
        )
    for own in (cell, *_cells([line], "opponent score")):
        numbers = _numbers(own)
        if own.text and (not numbers or any(n % 1 or not 0 <= n <= scoring.total for n in numbers)):
            raise _size_error(
                own, f"expected a whole score from 0 to {scoring.total}, not {own.text!r}", scoring
            )
    if len(scores) > 1 and sum(scores) != scoring.total:
        raise _size_error(cell, f"{scores[0]:g} and {scores[1]:g} do not add up to {scoring.total}", scoring)
    return int(scores[0])


def _scores(line: Line) -> list[float]:
    """They may be written 70, 70-50, or 70 and 50 in two columns."""
    ours, theirs = _numbers(line["score"][0]), _numbers(line.get("opponent score", [Cell("")])[0])
    return ours[:1] + theirs[:1] if theirs else ours


def _numbers(cell: Cell) -> list[float]:
    mark = read_mark(cell.text, ())
    return [term.number or 0.0 for term in mark.terms if not term.percent] if mark and not mark.spread else []


def _size_error(cell: Cell, cause: str, scoring: Scoring) -> InputError:
    return InputError(f"{cell.place}: {cause} (for teams of {scoring.players}; --players gives another size)")
