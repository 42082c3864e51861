"""A fair fight: the fewest changes that give these bands, on this map, the win chance that they ask for.

Each single change is played first. Their effects add up, roughly, on the log-odds, which says what to try
among the settings of two changes, then of three, and so on. A setting is proposed only on its own games.
"""

import math
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import product
from typing import Any, Literal

import numpy as np

from wargym.agents.loading import load_agent
from wargym.envs.core.agent import Agent
from wargym.envs.core.errors import InputError
from wargym.envs.core.language import plural, say
from wargym.envs.core.lineup import Lineup
from wargym.envs.cqb.game import GAME
from wargym.envs.cqb.state import HORDE, RELICS_PER_CRATE
from wargym.evaluation.intervals import wilson
from wargym.evaluation.match import Dealer
from wargym.web.horde.scenario import STAND_IN, Level, Scenario, horde_agent
from wargym.web.jobs import Progress
from wargym.web.store import Json

Group = Literal["new", "seasoned"]
STAND_INS: dict[Group, str] = {"new": "easy", "seasoned": STAND_IN}

TOLERANCE = 0.05  # a proposal's whole 95% interval lies this near to the chance asked for
LEAST_GAMES = 1200  # for a proposal, since a setting is picked because its first games looked right
ENOUGH_GAMES = 3000  # for one setting

# Each from the kindest to the harshest. `champion` searches, so too few of its games would end in time.
DIALS: dict[str, tuple[Any, ...]] = {
    "level": ("rulebook", "easy", "normal", "hard"),
    "leftovers_act": (False, True),
    "steal_on": (6, 5, 4, 3, 2, 1),
    "tokens": (4, 8, 12, 16, 20),
    "relics_to_win": (1, 2, 3, 4, 5, 6),
}
_BATCH = 150
_TRIES = 6  # settings for each number of changes
_LATE = 0.5  # of the time, after which a sure fit matters more than the fewest changes
_PROMISING = 0.1  # how far off a setting may be expected, and still be tried
_HOPELESS = 0.025  # how far off it is, less a standard error, when it is given up

Setting = tuple[Any, ...]  # a value for each dial


@dataclass
class Trial:
    setting: Setting
    games: int = 0
    wins: int = 0  # of the bands

    @property
    def interval(self) -> tuple[float, float]:
        return wilson(self.wins / self.games, self.games) if self.games else (0.0, 1.0)

    def likely_miss(self, wanted: float) -> float:
        """The root mean square distance of its chance from the wanted one, under a uniform prior."""
        mean = (self.wins + 1) / (self.games + 2)
        return math.sqrt((mean - wanted) ** 2 + mean * (1 - mean) / (self.games + 3))

    def fits(self, wanted: float) -> bool:
        return self.games >= LEAST_GAMES and all(abs(end - wanted) <= TOLERANCE for end in self.interval)

    def is_open(self, wanted: float) -> bool:
        """Whether more games might show that it fits."""
        low, high = self.interval
        miss, error = abs((low + high) / 2 - wanted), (high - low) / 4
        return not self.games or (self.games < ENOUGH_GAMES and miss - error < _HOPELESS)


def fair_fight(
    scenario: Scenario,
    wanted: float,
    seconds: float,
    progress: Progress,
    agent_of: Callable[[Level, int], Agent] = horde_agent,
    level: Level = "rulebook",
    group: Group = "seasoned",
) -> Json:
    """The answer comes within `seconds`, however slow the games are. `best` is the fit, or else the nearest.

    The search runs in a thread of its own, which is not waited for past that time, and then ends by itself.
    """
    began, answers = time.monotonic(), list[Json]()

    def share() -> float:
        return (time.monotonic() - began) / seconds

    def search() -> bool:
        """Whether it came to its end."""
        now, settings = _settings(scenario, level)
        trials, bands = dict[Setting, Trial](), load_agent(GAME, STAND_INS[group])
        dealer_of = lru_cache(maxsize=1)(partial(_dealer, scenario))
        for trial in _search(settings, trials, wanted, lambda: share() > _LATE):
            if share() >= 1:
                return False
            progress(share())
            horde, numbers = trial.setting[0], range(trial.games, trial.games + _BATCH)
            trial.wins += _wins(dealer_of(trial.setting[1:]), numbers, bands, agent_of(horde, _BATCH))
            trial.games += _BATCH
            answers[:] = [_answer(trials, wanted, now)]
        return True

    pool = ThreadPoolExecutor(1)
    searching = pool.submit(copy_context().run, search)
    pool.shutdown(wait=False)
    try:
        finished = searching.result(seconds)
    except TimeoutError:
        finished = False
    if not answers:
        raise InputError(say("This took too long, and was stopped."))
    return {**answers[0], "finished": finished}


def _settings(scenario: Scenario, level: Level) -> tuple[Setting, list[Setting]]:
    """The group's own setting, and all that may be tried. The first is the nearest to their own."""
    setup = scenario.table().setup
    now = (level, *(setup[name].item() for name in list(DIALS)[1:]))
    start = (level if level in DIALS["level"] else DIALS["level"][-1], *now[1:])
    relics = max(RELICS_PER_CRATE * int(setup.crate_count), int(start[-1]))
    dials = [dict.fromkeys([own, *values]) for own, values in zip(start, DIALS.values(), strict=True)]
    return now, [setting for setting in product(*dials) if int(setting[-1]) <= relics]


def _dealer(scenario: Scenario, rules: Setting) -> Dealer:
    return Dealer(GAME, scenario.config() | dict(zip(list(DIALS)[1:], rules, strict=True)), 0)


def _wins(dealer: Dealer, numbers: range, bands: Agent, horde: Agent) -> int:
    """All in one batch: `evaluate` would cut them into small ones for `easy`, and take twice as long."""
    batch = dealer.deal(numbers)
    lineup = Lineup(batch, [bands, horde])
    lineup.seating[:] = np.arange(GAME.seats) == HORDE
    lineup.play(batch.playing())
    return int((batch.state["outcome"][:, HORDE] == 0).sum())


def _answer(trials: dict[Setting, Trial], wanted: float, now: Setting) -> Json:
    played = sorted(trials.values(), key=lambda trial: (not trial.fits(wanted), trial.likely_miss(wanted)))
    return {"trials": [_report(trial, now) for trial in played], "best": 0, "found": played[0].fits(wanted)}


def _search(
    settings: list[Setting], trials: dict[Setting, Trial], wanted: float, is_late: Callable[[], bool]
) -> Iterator[Trial]:
    """Yields the trial that is to play the next batch, until one fits. The first setting changes nothing.

    Once it is late, the likeliest setting is tried next, however many changes it has.
    """
    start = settings[0]
    columns = dict.fromkeys((dial, value) for setting in settings for dial, value in enumerate(setting))
    changed = np.array(
        [[setting[dial] == value != start[dial] for dial, value in columns] for setting in settings]
    )
    changes, terms = changed.sum(axis=1), np.column_stack([np.ones(len(settings)), changed])
    rows = {setting: row for row, setting in enumerate(settings)}
    for most in (*range(len(DIALS) + 1), len(DIALS)):
        for row in np.flatnonzero(changes == most) if most <= 1 else ():
            yield trials.setdefault(settings[row], Trial(settings[row]))
        for _ in range(_TRIES):
            misses = np.abs(_predict(terms, rows, trials) - wanted) + (changes > most) * (not is_late())
            for setting, trial in trials.items():
                misses[rows[setting]] += not trial.is_open(wanted)
            if misses.min() > (_PROMISING if most < len(DIALS) else 1):
                break
            trial = trials.setdefault(setting := settings[int(misses.argmin())], Trial(setting))
            while trial.is_open(wanted):
                yield trial
                if trial.fits(wanted):
                    return


def _predict(terms: Any, rows: dict[Setting, int], trials: dict[Setting, Trial]) -> Any:
    """Each setting's chance, by weighted least squares on the log-odds of those that were played."""
    wins, losses = np.array(
        [(trial.wins + 0.5, trial.games - trial.wins + 0.5) for trial in trials.values()]
    ).T
    weights, seen = np.sqrt(wins * losses / (wins + losses)), terms[[rows[setting] for setting in trials]]
    effects = np.linalg.lstsq(seen * weights[:, None], np.log(wins / losses) * weights)[0]
    return 1 / (1 + np.exp(-terms @ effects))


def _report(trial: Trial, now: Setting) -> Json:
    values, (low, high) = dict(zip(DIALS, trial.setting, strict=True)), trial.interval
    changes = [
        in_words(dial, value) for (dial, value), old in zip(values.items(), now, strict=True) if value != old
    ]
    return {**values, "changes": changes, "games": trial.games, "wins": trial.wins, "low": low, "high": high}


def in_words(dial: str, value: Any) -> str:
    match dial:
        case "level":
            return say("The Horde plays at level {level}.", level=say(value.capitalize()))
        case "leftovers_act" if value:
            return say("The Horde's models that no steal activated act at the end of each turn.")
        case "leftovers_act":
            return say("The Horde acts only when it steals.")
        case "steal_on":
            return say("The Horde steals on {n}+.", n=value)
        case "tokens":
            return plural(value, "The Horde has {n} token.", "The Horde has {n} tokens.")
    return plural(value, "You need {n} relic.", "You need {n} relics.")


def notch(scenario: Scenario, harder: bool) -> dict[str, Any]:
    """The house rule of a rematch that is a little harder or easier. Empty at the end of every dial."""
    setup = scenario.table().setup
    for dial, harsher in (("steal_on", -1), ("tokens", 4), ("relics_to_win", 1)):
        value = int(setup[dial]) + (harsher if harder else -harsher)
        most = RELICS_PER_CRATE * int(setup.crate_count) if dial == "relics_to_win" else max(DIALS[dial])
        if min(DIALS[dial]) <= value <= most:
            return {dial: value}
    return {}
