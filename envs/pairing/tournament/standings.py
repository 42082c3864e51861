"""Tournament points, and the play, painting and overall rankings."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple, Self, TypeVar

from wargym.envs.core.errors import InputError
from wargym.envs.pairing.codes import BATTLE_POINTS, MAX_PLAYERS, MIN_PLAYERS

MAX_TEAMS, ROUNDS, TEAM_SIZE = 28, 5, 6
WIN_TOTALS = {3: 32, 4: 43, 5: 53, 6: 64, 7: 75, 8: 86, 9: 96, 10: 107}  # under `wtc`, by the size of a team
ROUND_TOTAL, BANDS, BYE_SCORE = 120, (55, 61, 66), 66  # for teams of six

Name = TypeVar("Name")


class Scoring(NamedTuple):
    """How a match between teams of one size is scored."""

    players: int = TEAM_SIZE
    bands: tuple[int, ...] = BANDS  # each total is worth one more tournament point

    @classmethod
    def of(cls, players: int, bands: Sequence[int] | None = None) -> Self:
        """Without `bands`, teams of six have the Inter-région's, and others 1 for a draw and 2 for a win."""
        if players not in WIN_TOTALS:
            raise InputError(f"a team has {MIN_PLAYERS} to {MAX_PLAYERS} players, not {players}")
        total, win = cls(players).total, WIN_TOTALS[players]
        bands = bands or (BANDS if players == TEAM_SIZE else (total - win + 1, win))
        if any(low >= high for low, high in pairwise((0, *bands, total + 1))):
            raise InputError(f"the bands for teams of {players} must rise, from 1 to at most {total}")
        return cls(players, tuple(bands))

    @property
    def total(self) -> int:
        return self.players * int(BATTLE_POINTS)

    @property
    def bye(self) -> int:
        return self.bands[-1]


SIX_A_SIDE = Scoring()


class Result(NamedTuple):
    round: int
    team: str
    opponent: str | None  # None for a bye
    score: int  # the first team's; the other has the rest of the total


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

    def add(self, score: int, opponent: str | None, bands: Sequence[int] = BANDS) -> None:
        self.tournament_points += tournament_points(score, bands)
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


def tournament_points(total: int, bands: Sequence[int] = BANDS) -> int:
    return bisect_right(bands, total)


def record(tallies: Mapping[str, Tally], matches: Iterable[Result], scoring: Scoring = SIX_A_SIDE) -> None:
    for match in matches:
        tallies[match.team].add(match.score, match.opponent, scoring.bands)
        if match.opponent is not None:
            tallies[match.opponent].add(scoring.total - match.score, match.team, scoring.bands)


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
