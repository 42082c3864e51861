"""Pairing's ready study: what drafting exactly gains, on a true sheet and on a wrong one."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wargym.agents.loading import load_agent
from wargym.agents.pairing.nodes import opening
from wargym.agents.pairing.solver import Solver
from wargym.envs.core.agent import Agent
from wargym.envs.core.batch import Batch
from wargym.envs.core.errors import InputError
from wargym.envs.core.kernel import kernel
from wargym.envs.pairing.codes import BATTLE_POINTS, TABLES
from wargym.envs.pairing.game import GAME
from wargym.envs.pairing.menu.outlook import take_survey
from wargym.envs.pairing.rules.cells import read_cells, write_cells
from wargym.evaluation.intervals import mean_of
from wargym.evaluation.match import Dealer, Fixture, Progress, in_parts, play_all
from wargym.evaluation.reports.report import Bars, Report, Row, Table, played_with
from wargym.evaluation.studies.study import Terms
from wargym.evaluation.tournament import GROUPS, Simulation
from wargym.evaluation.workers import Workers

EXACT, SCRIPTED = "exact", "scripted"
ERRORS = (0, 1, 2, 4)  # standard deviations, in points
MOST_ADVANTAGE = 3
_EVENTS_A_SHEET = 5
_SHEETS_FOR_ONE_VALUED = 10  # a value has no luck in it but the sheet's, so far fewer are needed


@dataclass(frozen=True)
class Misled:
    """Drafts from a sheet on which each matchup is misjudged by a normal error, the same all game long."""

    agent: Agent
    error: float

    def act(self, batch: Batch, where: ArrayLike | None = None) -> NDArray[np.integer]:
        believed, states = batch.copy(), batch.copy_states()
        for row in np.flatnonzero(batch.playing(where)):
            match = states.match[row]
            cells = read_cells(match)
            errors = np.random.default_rng(states.game_id[row]).normal(0, self.error, (*cells.shape[1:3], 1))
            cells[..., :TABLES] = np.clip(cells[..., :TABLES] + errors, 0, BATTLE_POINTS)
            write_cells(match, cells)
        _survey_again(np.asarray(states), batch.playing(where))
        believed.restore(states, hold=True)
        return self.agent.act(believed, where)


@kernel
def _survey_again(states: Any, rows: Any) -> None:
    for row in range(len(states)):
        if rows[row]:
            take_survey(states[row])


class Gains:
    """On fresh Inter-région sheets."""

    game = GAME

    def __init__(self, terms: Terms) -> None:
        self.agents, self.games, self.seed = [EXACT, SCRIPTED], terms.games or 400, terms.seed
        if terms.agents or terms.against or terms.config or terms.changes:
            raise InputError("this study has its own agents and rules: it takes only --games and --seed")
        if self.games < GROUPS:
            raise InputError(f"this study needs at least {GROUPS} games")

    def run(self, workers: Workers, progress: Progress) -> Report:
        tables = [self._in_events(workers)]
        progress(0.3)
        tables.append(self._advantage(workers))
        tables.append(self._misjudged(workers, lambda share: progress(0.5 + share / 2)))
        facts = played_with(GAME, self.agents, GAME.load_config(), self.seed) | {"games": self.games}
        return Report("What exact drafting gains", facts, tables)

    def _in_events(self, workers: Workers) -> Table:
        simulation = Simulation(SCRIPTED, _EVENTS_A_SHEET * self.games, self.games, seed=self.seed)
        (worths,) = workers.run([(simulation.run, [EXACT])])
        columns = "strategy", "round_points", "place", "places_gained"
        rows = [{name: getattr(worth, name) for name in columns} for worth in worths]
        note = (
            f"One team among {simulation.teams} whose captains are `scripted`, in {simulation.events:,} "
            f"events of {simulation.rounds} rounds, drawn from {self.games:,} drafts. An even round is 60."
        )
        return Table("events", "In round points and final places", rows, note, Bars("places_gained", 0.0))

    def _advantage(self, workers: Workers) -> Table:
        sheets = max(2, self.games // _SHEETS_FOR_ONE_VALUED)
        work = partial(_values, Dealer(GAME, {"advantage": 0, "reroll_worth": 0}, self.seed))
        values = np.concatenate(list(workers.run((work, part) for part in in_parts(range(sheets), 4)))).T
        rows: list[Row] = [
            {
                "advantage": str(points),
                "worth": mean_of(values[points] - values[0], "+.2f"),
                "of_the_last_point": mean_of(values[points] - values[points - 1], "+.2f"),
            }
            for points in range(1, MOST_ADVANTAGE + 1)
        ]
        note = f"The round points that they add to the draft's exact value, on {sheets:,} sheets. "
        note += "Only bans count here: a reroll is taken to be worth nothing."
        return Table("advantage", "Advantage points", rows, note, Bars("worth", 0.0))

    def _misjudged(self, workers: Workers, progress: Progress) -> Table:
        exact, scripted = (load_agent(GAME, name, self.seed) for name in self.agents)
        fixtures = [
            Fixture(GAME, Misled(agent, error), scripted, self.games, self.seed, config={"advantage": 0})
            for error in ERRORS
            for agent in (exact, scripted)
        ]
        totals = np.array([match.statistics["total"] for match in play_all(fixtures, workers, progress)])
        rows: list[Row] = [
            {
                "error": str(error),
                EXACT: mean_of(own),
                SCRIPTED: mean_of(other),
                "gain": mean_of(own - other, "+.2f"),
            }
            for error, own, other in zip(ERRORS, totals[0::2], totals[1::2], strict=True)
        ]
        note = f"True round points in {self.games:,} drafts with no advantage, when our sheet misjudges each "
        note += "matchup with that standard deviation, against a `scripted` captain who has the true sheet."
        return Table("noise", "On a wrong sheet", rows, note, Bars("gain", 0.0))


def _values(dealer: Dealer, numbers: range) -> NDArray[np.float64]:
    """(sheets, advantages): the exact value of each draft."""
    matches = np.array(dealer.deal(numbers).state["match"])
    values = np.zeros((len(numbers), MOST_ADVANTAGE + 1))
    for row, points in np.ndindex(*values.shape):
        match = matches[row : row + 1].copy()
        match["advantage"] = points
        values[row, points] = Solver(match).values(opening(match))[0]
    return values
