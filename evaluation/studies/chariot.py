"""The race's ready studies: which builds hold their own, and what a place on the grid is worth."""

from contextlib import suppress
from functools import partial
from itertools import combinations
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from wargym.agents.loading import load_agent
from wargym.envs.chariot.codes import Order, Phase
from wargym.envs.chariot.config import FREE_CHOICE, UPGRADE_NAMES, Config, parse_build
from wargym.envs.chariot.game import GAME
from wargym.envs.chariot.rules.builds import COSTS, POINTS
from wargym.envs.core.agent import Agent
from wargym.envs.core.errors import InputError
from wargym.envs.core.lineup import legal_actions, play_out
from wargym.evaluation.intervals import mean_of, share_of
from wargym.evaluation.match import Dealer, Progress, in_parts
from wargym.evaluation.reports.report import Bars, Report, Row, Table, played_with
from wargym.evaluation.studies.study import Terms
from wargym.evaluation.workers import Workers

Numbers = NDArray[Any]

GENERATIONS = 45
_SETTLING = 30  # the generations that are left out of the mean
_CAUTION = 10.0  # wins at par added to each build's, so that one unlucky generation kills none off
_LEAST_SHARE, _FEWEST_KEPT = 0.01, 8  # rarer builds leave the mix, so long as that many stay
_SIEVES = (60, 12, 4)  # the builds kept after each round of the hunt for a better reply
_SIEVE_COST, _FINAL_COST = 8, 2  # in generations' worth of races: for each sieve, and for each finalist
_RACES_AT_ONCE = 500
_MOST_POINTS = 4


def legal_builds(points: int = POINTS) -> dict[str, int]:
    """Every way to spend all the points, by name."""
    builds = {}
    for count in range(1, points + 1):
        for names in combinations(UPGRADE_NAMES, count):
            if COSTS[[UPGRADE_NAMES[name] for name in names]].sum() == points:
                with suppress(ValueError):
                    builds[" + ".join(names)] = parse_build(" + ".join(names), points)
    return builds


class _RaceStudy:
    """One agent drives every chariot."""

    game = GAME
    usual_games: int

    def __init__(self, terms: Terms) -> None:
        self.agents, self.seed = list(terms.agents) or ["scripted"], terms.seed
        self.games, self.config = terms.games or self.usual_games, cast(Config, terms.rules(GAME))
        if len(self.agents) > 1 or terms.against:
            raise InputError(
                "in this study one agent drives every chariot: give one --agent, and no --against"
            )
        if self.config.players < 2:
            raise InputError("this study needs at least 2 players")
        self.driver = load_agent(GAME, self.agents[0], terms.seed, trust=terms.trust)

    def facts(self) -> dict[str, Any]:
        return played_with(GAME, self.agents, self.config, self.seed)


class Builds(_RaceStudy):
    """Builds breed in proportion to their wins until the mix settles. Then every build is tried against it.

    No race is played twice, so the figures that are given owe nothing to the luck that chose the builds.
    """

    usual_games = 2000  # races in a generation

    def run(self, workers: Workers, progress: Progress) -> Report:
        if not 1 <= self.config.build_points <= _MOST_POINTS:
            raise InputError(
                f"this study tries every build, so build_points must be from 1 to {_MOST_POINTS}"
            )
        names, bits = zip(*legal_builds(self.config.build_points).items(), strict=True)
        config = GAME.changed_config(self.config, {"builds": [FREE_CHOICE], "play_out": False}, "--set")
        self._work = partial(race_builds, Dealer(GAME, config, self.seed), self.driver)
        self._workers, self._progress, self._bits = workers, progress, np.array(bits)
        self._random, self._raced = np.random.default_rng(self.seed), 0
        mix = self._breed()
        challengers = np.arange(len(mix))
        for kept in _SIEVES:
            scores = self._try(challengers, mix, max(2, _SIEVE_COST * self.games // len(challengers)))
            challengers = challengers[np.argsort(-scores.mean(axis=1), kind="stable")[:kept]]
        finalists = np.union1d(challengers, np.flatnonzero(mix))
        scores = self._try(finalists, mix, _FINAL_COST * self.games)
        rows: list[Row] = [
            {"build": names[build], "share_of_mix": round(float(mix[build]), 3), "score": share_of(own)}
            for build, own in zip(finalists, scores, strict=True)
        ]
        rows.sort(key=lambda row: (-row["share_of_mix"], -row["score"].mean))
        par, best = 1 / self.config.players, max(rows, key=lambda row: row["score"].mean)
        note = f"Each build's share of the wins in {scores.shape[1]:,} fresh races against rivals drawn from "
        note += "the mix. Those with no share are the strongest of the others."
        findings = [
            f"{(mix >= _LEAST_SHARE).sum()} of the {len(mix)} builds have {_LEAST_SHARE:.0%} or more "
            "of the mix. The best reply found to it is "
            f"{best['build']}, which wins {best['score']}; at an exact equilibrium none would pass {par:.0%}."
        ]
        table = Table("builds", "The mix, and its challengers", rows, note, Bars("score", par))
        return Report(
            "The equilibrium among builds", self.facts() | {"games": self._raced}, [table], findings
        )

    def _breed(self) -> Numbers:
        count, players = len(self._bits), self.config.players
        mixes = [np.full(count, 1 / count)]
        for _ in range(GENERATIONS):
            field = self._random.choice(count, (self.games, players), p=mixes[-1])
            wins = np.bincount(field.ravel(), self._race(field).ravel(), count)
            due = np.bincount(field.ravel(), minlength=count) / players
            bred = mixes[-1] * ((wins + _CAUTION) / (due + _CAUTION)) ** 2
            mixes.append(bred / bred.sum())
        mix = np.mean(mixes[_SETTLING + 1 :], axis=0)
        mix[mix < min(_LEAST_SHARE, np.sort(mix)[-_FEWEST_KEPT])] = 0
        return mix / mix.sum()

    def _try(self, builds: Numbers, mix: Numbers, races: int) -> Numbers:
        """(builds, races): each one's share of the win, against rivals drawn from the mix."""
        field = self._random.choice(len(mix), (len(builds) * races, self.config.players), p=mix)
        rows = np.arange(len(field))
        seats = rows % self.config.players
        field[rows, seats] = builds.repeat(races)
        return self._race(field)[rows, seats].reshape(len(builds), races)

    def _race(self, field: Numbers) -> Numbers:
        first, builds = self._raced, self._bits[field]
        parts = in_parts(range(first, first + len(field)), _RACES_AT_ONCE)
        tasks = ((self._work, (part, builds[part.start - first : part.stop - first])) for part in parts)
        outcomes = np.concatenate(list(self._workers.run(tasks)))
        self._raced += len(field)
        planned = GENERATIONS + _SIEVE_COST * len(_SIEVES) + _FINAL_COST * 2 * _SIEVES[-1]
        self._progress(min(1.0, self._raced / (planned * self.games)))
        return outcomes


def race_builds(dealer: Dealer, driver: Agent, part: tuple[range, Numbers]) -> Numbers:
    """Each seat's share of the win, in races where it buys the given build from the menu."""
    numbers, builds = part
    batch, rows = dealer.deal(numbers), np.arange(len(numbers))
    while (buying := batch.playing(batch.state["phase"] == Phase.BUILD)).any():
        commands, wanted = batch.menu["commands"], builds[rows, batch.to_move * buying][:, None]
        fits = (commands["kind"] == Order.BUY) & (wanted >> np.maximum(commands["option"], 0) & 1 == 1)
        batch.step((fits & batch.action_mask).argmax(axis=1), buying)
    assert np.array_equal(batch.state["chariots"]["build"][:, : builds.shape[1]], builds)
    play_out(batch, driver)
    return batch.state["outcome"][:, : builds.shape[1]].astype(float)


class GridPlaces(_RaceStudy):
    """The first roll for initiative sets the grid. Between equal drivers it is a lottery, so a fair trial."""

    usual_games = 8000

    def run(self, workers: Workers, progress: Progress) -> Report:
        work = partial(_race_from_grid, Dealer(GAME, self.config, self.seed), self.driver)
        parts, results = in_parts(range(self.games), _RACES_AT_ONCE), []
        for result in workers.run((work, part) for part in parts):
            results.append(result)
            progress(len(results) / len(parts))
        wins, places = np.concatenate(results, axis=2)
        rows: list[Row] = [
            {"grid": f"place {rank}", "score": share_of(won), "final_place": mean_of(place)}
            for rank, (won, place) in enumerate(zip(wins, places, strict=True), 1)
        ]
        lead = mean_of(wins[0] - wins[-1], "+.1%")
        note = f"The share of the wins from each place, in {self.games:,} races, with 95% intervals."
        table = Table("grid", "By place on the grid", rows, note, Bars("score", 1 / len(rows)))
        findings = [f"The first place on the grid, less the last, is worth {lead} of the wins."]
        return Report("What the grid is worth", self.facts() | {"games": self.games}, [table], findings)


def _race_from_grid(dealer: Dealer, driver: Agent, numbers: range) -> Numbers:
    """(2, places on the grid, races): the share of the win, and the final place."""
    batch = dealer.deal(numbers)
    state = batch.state
    while (early := np.isin(state["phase"], (Phase.BUILD, Phase.INITIATIVE)) & (state["turn"] <= 1)).any():
        batch.step(legal_actions(driver, batch, early), early)
    grid = state["order"][:, : state["players"][0]].astype(int)
    play_out(batch, driver)
    results = state["outcome"], state["chariots"]["place"]
    return np.array([np.take_along_axis(result, grid, axis=1).T for result in results], float)
