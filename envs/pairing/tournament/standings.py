"""Tournament points, and the play, painting and overall rankings."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

MAX_TEAMS, ROUNDS, TEAM_SIZE = 28, 5, 6
ROUND_TOTAL = 120
BANDS = (55, 61, 66)  # each total is worth one more tournament point
BYE_SCORE = 66

Name = TypeVar("Name")


class Result(NamedTuple):
    round: int
    team: str
    opponent: str | None  # None for a bye
    score: int  # the first team's; the other has the rest of 120


@dataclass
class Tally:
    """A team's results so far."""

    tournament_points: int = 0
    round_points: int = 0
    byes: int = 0
    opponents: list[str] = field(default_factory=list)

    @property
    def merit(self) -> tuple[int, int]:
        return self.tournament_points, self.round_points

    def add(self, score: int, opponent: str | None) -> None:
        self.tournament_points += tournament_points(score)
        self.round_points += score
        if opponent is None:
            self.byes += 1
        else:
            self.opponents.append(opponent)


class Standing(NamedTuple):
    team: str
    tournament_points: int
    round_points: int
    play_rank: int
    painting: float | None = None
    painting_rank: int | None = None
    penalty: float = 0
    overall_rank: int | None = None


def tournament_points(total: int) -> int:
    return bisect_right(BANDS, total)


def record(tallies: Mapping[str, Tally], matches: Iterable[Result]) -> None:
    for match in matches:
        tallies[match.team].add(match.score, match.opponent)
        if match.opponent is not None:
            tallies[match.opponent].add(ROUND_TOTAL - match.score, match.team)


def ranks(merits: Mapping[Name, Any]) -> dict[Name, int]:
    """The greatest merit ranks first. Equals share a rank, and the next is skipped: 1, 2, 2, 4."""
    rising = sorted(merits.values())
    return {name: len(rising) - bisect_right(rising, merit) + 1 for name, merit in merits.items()}


def standings(
    tallies: Mapping[str, Tally], painting: Mapping[str, float], penalties: Mapping[str, float]
) -> list[Standing]:
    """In overall order if the painting has been marked, and otherwise in the order of play."""
    play = ranks({team: tally.merit for team, tally in tallies.items()})
    painted = ranks(painting)
    overall = ranks(
        {team: (-(play[team] + painted[team] + penalties.get(team, 0)), -play[team]) for team in painted}
    )
    table = [
        Standing(
            team,
            *tally.merit,
            play[team],
            painting.get(team),
            painted.get(team),
            penalties.get(team, 0),
            overall.get(team),
        )
        for team, tally in tallies.items()
    ]
    return sorted(table, key=lambda line: line.overall_rank or line.play_rank)
