"""What a way of drafting is worth in final places, over many simulated events.

A draft costs far more than an event does, so each strategy drafts a stock of fresh sheets once, and every
match of every event draws one of those drafts. The events are split into groups that share no sheet.
Intervals come from the differences between groups, so they cover the luck of the sheets and of the dice.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wargym.agents.loading import load_agent
from wargym.envs.core.agent import Agent
from wargym.envs.core.batch import Batch
from wargym.envs.core.errors import InputError
from wargym.envs.core.lineup import Lineup
from wargym.envs.pairing.tournament.standings import (
    MAX_TEAMS,
    ROUNDS,
    TEAM_SIZE,
    Result,
    Scoring,
    Tally,
    record,
)
from wargym.envs.pairing.tournament.swiss import pair_round
from wargym.envs.registry import get_game
from wargym.evaluation.intervals import Estimate, mean_of
from wargym.evaluation.match import Progress

GROUPS = 20
US = "0"
PODIUM = 3
MEASURES = ("round_points", "place", "first", "podium")

Numbers = NDArray[np.float64]


class Drafts(NamedTuple):
    """The mean and the standard deviation of the first team's total, after each of some drafts."""

    expected: Numbers
    spread: Numbers


@dataclass(frozen=True)
class StrategyResult:
    """How a team does with a strategy. `places_gained` compares it, event by event, with the field's own."""

    strategy: str
    round_points: Estimate  # expected in one match against an equal team
    place: Estimate
    places_gained: Estimate
    first: Estimate
    podium: Estimate


@dataclass(frozen=True)
class Simulation:
    """Our team is drawn like any other, so with the field's strategy its mean place is the middle one."""

    field: str = "scripted"
    events: int = 2000
    drafts: int = 400
    teams: int = MAX_TEAMS
    rounds: int = ROUNDS
    skill: float = 4.0  # the standard deviation of a team's lasting edge, in round points a match
    seed: int = 0
    players: int = TEAM_SIZE  # six draft by `inter-region`, and other sizes by `wtc`

    def __post_init__(self) -> None:
        if self.events < GROUPS or self.drafts < GROUPS:
            raise InputError(f"an interval needs at least {GROUPS} events and {GROUPS} drafts")
        if not 2 <= self.teams <= MAX_TEAMS or self.rounds < 1:
            raise InputError(f"an event has 2 to {MAX_TEAMS} teams and at least one round")
        if not 0 <= self.skill <= (even := self.scoring.total / 2):
            raise InputError(f"skill must be between 0 and {even:g}, not {self.skill}")

    @property
    def scoring(self) -> Scoring:
        return Scoring.of(self.players)

    def run(self, strategies: Sequence[str], progress: Progress = lambda _: None) -> list[StrategyResult]:
        """The worth of the field's own strategy, and then of each other."""
        names = list(dict.fromkeys([self.field, *strategies]))
        agents = [load_agent("pairing", name, self.seed + 1) for name in names]
        field = load_agent("pairing", self.field, self.seed)
        means = np.zeros((len(names), len(MEASURES), GROUPS))
        for group in range(GROUPS):
            drafts = [self._draft(agent, field, _share(self.drafts, group)) for agent in agents]
            # By symmetry the field is even against itself: any gap is the luck of the sheets.
            luck = drafts[0].expected.mean() - self.scoring.total / 2
            drafts = [Drafts(own.expected - luck, own.spread) for own in drafts]
            for number, own in enumerate(drafts):
                results = [self.play_event(own, drafts[0], event) for event in _share(self.events, group)]
                means[number, :, group] = own.expected.mean(), *np.mean(results, axis=0)
            progress((group + 1) / GROUPS)
        return [
            StrategyResult(
                name,
                mean_of(points),
                mean_of(place),
                mean_of(means[0, 1] - place),
                _chance(first),
                _chance(podium),
            )
            for name, (points, place, first, podium) in zip(names, means, strict=True)
        ]

    def play_event(self, ours: Drafts, others: Drafts, event: int) -> tuple[float, float, float]:
        """Our place, and our shares of first place and of the podium. Level teams share places."""
        luck, scoring = Random(f"{self.seed} {event}"), self.scoring
        tallies = {str(team): Tally() for team in range(self.teams)}
        edges = {team: luck.gauss(0, self.skill) for team in tallies}
        for number in range(1, self.rounds + 1):
            # Dice belong to teams, not to tables, so that strategies are compared on the same luck.
            dice = {team: (luck.randrange(len(ours.expected)), luck.gauss(0, 1)) for team in tallies}
            tables, bye, _ = pair_round(tallies, luck)
            matches = [Result(number, bye, None, scoring.bye)] if bye else []
            for team, opponent in map(sorted, tables):
                drafts, (draft, roll) = ours if team == US else others, dice[team]
                total = drafts.expected[draft] + edges[team] - edges[opponent] + roll * drafts.spread[draft]
                matches.append(Result(number, team, opponent, min(max(round(total), 0), scoring.total)))
            record(tallies, matches, scoring)
        merits = [tally.merit for tally in tallies.values()]
        above, level = sum(merit > tallies[US].merit for merit in merits), merits.count(tallies[US].merit)
        places = range(above + 1, above + level + 1)
        return sum(places) / level, (1 in places) / level, sum(place <= PODIUM for place in places) / level

    def _draft(self, agent: Agent, field: Agent, games: range) -> Drafts:
        game = get_game("pairing")
        config = game.load_config(
            {} if self.players == TEAM_SIZE else {"procedure": "wtc", "players": self.players}
        )
        batch = Batch(game, len(games), self.seed, config=config, autoreset=False, first_game=games.start)
        lineup = Lineup(batch, [agent, field])
        lineup.seating[:] = (0, 1)
        lineup.play(batch.playing())
        return Drafts(
            np.array(batch.state.draft.expected, float), np.sqrt(batch.state.draft.variance, dtype=float)
        )


def _share(count: int, group: int) -> range:
    return range(count * group // GROUPS, count * (group + 1) // GROUPS)


def _chance(groups: Numbers) -> Estimate:
    share = mean_of(groups)
    return Estimate(share.mean, max(share.low, 0.0), min(share.high, 1.0))
