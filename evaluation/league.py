"""A round robin, on the same games for every pair."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import NamedTuple

import networkx as nx
import numpy as np

from wargym.agents.loading import agent_names, load_agent
from wargym.agents.matrix_game import solve_matrix_game
from wargym.envs.core.batch import Batch
from wargym.envs.core.driver import driver_of
from wargym.envs.core.errors import InputError
from wargym.envs.core.game import ConfigSource, Game
from wargym.envs.core.lineup import rival_teams
from wargym.evaluation.intervals import share_of
from wargym.evaluation.match import Fixture, Progress, play_all
from wargym.evaluation.ratings import Meeting, Ratings, fit_ratings
from wargym.evaluation.reports.report import Bars, Grid, Report, Row, Table, played_with
from wargym.evaluation.workers import HERE, Workers

MAX_AGENTS = 64
ANCHOR = "scripted"


class Entrant(NamedTuple):
    agent: str
    side: str | None  # in a game of unequal sides, an agent is rated on each apart


@dataclass(frozen=True)
class League:
    """`agents` are names, paths or addresses. In a game with two sides, "AGENT@SIDE" plays only that one."""

    game: Game
    agents: Sequence[str] = ()
    games: int = 400
    seed: int = 0
    config: ConfigSource = None
    trust: bool = False

    def entrants(self) -> list[Entrant]:
        """By default, the agents that do not search."""
        game = self.game
        sides: list[str | None] = [*game.sides] or [None]
        if len(sides) > 2:
            raise InputError(f"a league rates one or two sides, and {game.name} has {len(sides)}")
        usual = [*driver_of(game).bots, *{"policy"}.intersection(agent_names(game))]
        entrants = []
        for entry in self.agents or usual:
            agent, _, side = entry.rpartition("@")
            entrants += [Entrant(agent, side)] if side in sides else [Entrant(entry, each) for each in sides]
        entrants = sorted(dict.fromkeys(entrants), key=lambda entrant: sides.index(entrant.side))
        if not 2 <= len(entrants) <= MAX_AGENTS * len(sides) or {side for _, side in entrants} != {*sides}:
            raise InputError(f"a league needs 2 to {MAX_AGENTS} different agents, and one for every side")
        return entrants

    def play(self, workers: Workers = HERE, progress: Progress = lambda _: None) -> Report:
        game, config, entrants = self.game, self.game.load_config(self.config), self.entrants()
        agents = {name: load_agent(game, name, self.seed, trust=self.trust) for name, _ in entrants}
        rivals = rival_teams(Batch(game, 1, self.seed, config))
        if not rivals:
            raise InputError(f"this config of {game.name} has only one team, so nobody can be played against")
        facts = played_with(game, agents, config, self.seed) | {"games": self.games}
        pairs = _pairs(entrants, rivals)
        fixtures = [
            Fixture(game, agents[one.agent], agents[other.agent], self.games, self.seed, one.side, config)
            for one, other in pairs
        ]
        meetings = [
            Meeting(entrants.index(one), entrants.index(other), match.scores, rivals)
            for (one, other), match in zip(pairs, play_all(fixtures, workers, progress), strict=True)
        ]
        ratings = fit_ratings(len(entrants), meetings)
        order = sorted(range(len(entrants)), key=lambda player: -ratings.strengths[player])
        tables = [_ratings(entrants, meetings, order, ratings), _cross_table(entrants, meetings, order)]
        tables.append(equilibrium_table(entrants, meetings))
        return Report(f"A league at {game.name}", facts, tables, cycles_in(entrants, meetings))


def _pairs(entrants: list[Entrant], rivals: int) -> list[tuple[Entrant, Entrant]]:
    """One against three is not three against one, so with several rivals both are played."""
    first_side = [entrant for entrant in entrants if entrant.side == entrants[0].side]
    if len(first_side) < len(entrants):
        return list(product(first_side, entrants[len(first_side) :]))
    pairs = list(combinations(entrants, 2))
    return pairs if rivals == 1 else [*pairs, *((other, one) for one, other in pairs)]


def _ratings(entrants: list[Entrant], meetings: list[Meeting], order: list[int], ratings: Ratings) -> Table:
    rows, anchors = [], []
    for side in dict.fromkeys(side for _, side in entrants):
        players = [player for player in order if entrants[player].side == side]
        anchor = next((player for player in players if entrants[player].agent == ANCHOR), min(players))
        anchors.append(entrants[anchor].agent + (f" as {side}" if side else ""))
        for player in players:
            row: Row = {"side": side} if side else {}
            played = sum(len(meeting.scores) for meeting in meetings if player in meeting[:2])
            rows.append(
                row
                | {"agent": entrants[player].agent, "rating": ratings.lead(player, anchor), "games": played}
            )
    note = f"Elo points above {' or '.join(anchors)}, with 95% intervals."
    return Table("ratings", "Ratings", rows, note, Bars("rating", 0.0))


def _cross_table(entrants: list[Entrant], meetings: list[Meeting], order: list[int]) -> Table:
    rivals, first, last = meetings[0].rivals, entrants[0].side, entrants[-1].side
    scores = {(meeting.first, meeting.second): meeting.scores for meeting in meetings}
    if first == last and rivals == 1:
        scores |= {(other, one): 1 - own for (one, other), own in scores.items()}
    rows: list[Row] = [
        {
            "agent": entrants[one].agent,
            "against": entrants[other].agent,
            "games": len(own),
            "score": share_of(own),
        }
        for one, other in product(order, order)
        if (own := scores.get((one, other))) is not None
    ]
    note = "The row's share of the wins against the column"
    note += f", with the row as {first} and the column as {last}." if first != last else "."
    if rivals > 1:
        note += f" The column plays {rivals} teams, so par is {1 / (1 + rivals):.0%}."
    return Table("matches", "Cross table", rows, note, Grid("agent", "against", "score", 1 / (1 + rivals)))


def equilibrium_table(entrants: list[Entrant], meetings: list[Meeting]) -> Table:
    """The mixture of agents that no single one of them beats, if the cross table is taken as exact."""
    leads = np.zeros((len(entrants), len(entrants)))
    for first, second, scores, _ in meetings:
        leads[first, second] += scores.mean() - 1 / (1 + meetings[0].rivals)
    leads, rows = leads - leads.T, []
    for side in dict.fromkeys(side for _, side in entrants):
        own = [player for player, entrant in enumerate(entrants) if entrant.side == side]
        others = [player for player in range(len(entrants)) if player not in own] or own
        weights = solve_matrix_game(leads[np.ix_(own, others)])[1]
        for weight, player in sorted(zip(weights.tolist(), own, strict=True), key=lambda each: -each[0]):
            rows.append(
                ({"side": side} if side else {}) | {"agent": entrants[player].agent, "weight": weight}
            )
    return Table(
        "equilibrium", "Equilibrium", rows, "How often to field each agent, against a rival who knows it."
    )


def cycles_in(entrants: list[Entrant], meetings: list[Meeting]) -> list[str]:
    """Rings of agents in which each beats the next by more than the interval."""
    beats = nx.DiGraph()
    for first, second, scores, rivals in meetings:
        share, par = share_of(scores), 1 / (1 + rivals)
        if entrants[first].side is None and share.low > par:
            beats.add_edge(first, second)
        elif entrants[first].side is None and share.high < par:
            beats.add_edge(second, first)
    groups = (beats.subgraph(group) for group in nx.strongly_connected_components(beats) if len(group) > 1)
    rings = ([entrants[one].agent for one, _ in nx.find_cycle(group)] for group in groups)
    return [f"A cycle that the ratings hide: {' beats '.join([*ring, ring[0]])}." for ring in rings]
