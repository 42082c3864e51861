"""A fair fight: which setting of the Horde gives these bands, on this map, the win chance that they ask for.

Nothing is assumed of the settings' order or speed. They share the time equally, and the one that has had
least goes next. Games count only once their whole batch has ended, so that short games are not favoured.
"""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from wargym.agents.loading import load_agent
from wargym.envs.core.agent import Agent, CompiledBot
from wargym.envs.core.lineup import OPEN_SEAT, Lineup
from wargym.envs.core.table import Table
from wargym.envs.cqb.game import GAME
from wargym.envs.cqb.state import HORDE
from wargym.evaluation.intervals import wilson
from wargym.web.horde.scenario import LEVELS, STAND_IN, Level, Scenario, horde_agent
from wargym.web.jobs import Progress
from wargym.web.store import Json

ENOUGH_GAMES = 400  # within 5 points, 19 times in 20

_LEAST_GAMES = 60  # before a setting may be ruled out
_LARGEST_BATCH = 64
_TURNS = 50  # that the time is cut into
_QUICK = 0.25  # seconds; a batch that took less is doubled


@dataclass
class Trial:
    level: Level
    leftovers_act: bool
    games: int = 0
    wins: int = 0  # of the bands
    seconds: float = 0.0

    @property
    def interval(self) -> tuple[float, float]:
        return wilson(self.wins / self.games, self.games) if self.games else (0.0, 1.0)

    def likely_miss(self, wanted: float) -> float:
        """The root mean square distance of its chance from the wanted one, under a uniform prior."""
        mean = (self.wins + 1) / (self.games + 2)
        return math.sqrt((mean - wanted) ** 2 + mean * (1 - mean) / (self.games + 3))

    def report(self) -> Json:
        low, high = self.interval
        setting = {"level": self.level, "leftovers_act": self.leftovers_act}
        return setting | {"games": self.games, "wins": self.wins, "low": low, "high": high}


def fair_fight(
    scenario: Scenario,
    wanted: float,
    seconds: float,
    progress: Progress,
    agent_of: Callable[[Level, int], Agent] = horde_agent,
) -> Json:
    """It runs past `seconds` only to end a decision, or until some game has ended."""
    tables = {act: scenario.model_copy(update={"leftovers_act": act}).table() for act in (False, True)}
    trials = [Trial(level, act) for act in tables for level in LEVELS]
    runs = {id(trial): _play(trial, tables[trial.leftovers_act], agent_of) for trial in trials}
    began = time.monotonic()
    while racing := _still_racing(trials, wanted):
        progress(share := (time.monotonic() - began) / seconds)
        if share >= 1 and any(trial.games for trial in trials):
            break
        trial = min(racing, key=lambda trial: trial.seconds)
        until = trial.seconds + seconds / _TURNS
        while trial.seconds < until and trial.games < ENOUGH_GAMES:
            started = time.monotonic()
            next(runs[id(trial)])
            trial.seconds += time.monotonic() - started
    best = min((trial for trial in trials if trial.games), key=lambda trial: trial.likely_miss(wanted))
    return {"trials": [trial.report() for trial in trials], "best": trials.index(best)}


def _still_racing(trials: Sequence[Trial], wanted: float) -> list[Trial]:
    """Those that need more games, less any that is surely further from the wanted chance than another."""
    surely_within = min(max(abs(end - wanted) for end in trial.interval) for trial in trials)

    def may_be_nearest(trial: Trial) -> bool:
        low, high = trial.interval
        return trial.games < _LEAST_GAMES or max(low - wanted, wanted - high) <= surely_within

    return [trial for trial in trials if trial.games < ENOUGH_GAMES and may_be_nearest(trial)]


def _play(trial: Trial, table: Table, agent_of: Callable[[Level, int], Agent]) -> Iterator[None]:
    """Plays batches for ever, and pauses after each of the Horde's decisions that Python makes."""
    size, horde = 1, agent_of(trial.level, 1)
    while True:
        batch, spent = table.take(np.zeros(size, int)), trial.seconds
        batch.reset(trial.games)
        lineup = Lineup(batch, [load_agent(GAME, STAND_IN), horde])
        lineup.seating[:], lineup.seating[:, HORDE] = 0, 1 if isinstance(horde, CompiledBot) else OPEN_SEAT
        lineup.play(batch.playing())
        while (rows := batch.playing()).any():
            yield
            lineup.play(
                rows, batch.checked_actions(agent_of(trial.level, int(rows.sum())).act(batch, rows), rows)
            )
        trial.games += size
        trial.wins += int((batch.state["outcome"][:, HORDE] == 0).sum())
        yield
        if trial.seconds - spent < _QUICK:
            size = min(2 * size, _LARGEST_BATCH)
