"""A sweep: a run for each setting and seed. Its whole state is its folder, so it resumes from any moment."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import Field

from wargym.agents.array_file import Card
from wargym.envs.core.config import Section, validate
from wargym.envs.core.errors import InputError
from wargym.envs.core.files import read_json, write_atomically
from wargym.envs.core.game import Game
from wargym.envs.core.own_code import refuse_untrusted
from wargym.envs.registry import get_game
from wargym.evaluation.intervals import Estimate, share_over_seeds
from wargym.evaluation.match import Progress
from wargym.evaluation.reports.report import Bars, Curves, Report, Row, Table
from wargym.evaluation.variations import MAX_CASES
from wargym.evaluation.versions import versions
from wargym.evaluation.workers import Workers
from wargym.training.folder import CurvePoint, RunFolder, refuse_to_overwrite
from wargym.training.recipe import Recipe
from wargym.training.trial import train_trial

RUNGS = (0.25, 0.5)  # the shares of its budget at which a trial is judged
MAX_SEEDS = 100
RESULT = "result.json"
_RECORD, _STOPPED = "sweep.json", "stopped"
_RECORD_LIMIT = 16 << 20


class Setting(Section):
    labels: dict[str, str]
    recipe: Recipe  # with the first seed


class SweepRecord(Card):
    format: str = "wargym sweep"
    settings: list[Setting] = Field(min_length=1, max_length=MAX_CASES)
    seeds: int = Field(ge=1, le=MAX_SEEDS)
    stop_early: bool


@dataclass(frozen=True)
class Trial:
    setting: int
    folder: RunFolder

    @property
    def stopped(self) -> bool:
        return (self.folder.path / _STOPPED).exists()

    @property
    def finished(self) -> bool:
        return (self.folder.path / RESULT).exists()

    def curve(self) -> list[CurvePoint]:
        curve = self.folder.read_checkpoint()[0].curve
        return [point for point in curve if point.against == self.folder.recipe.opponent]

    def spent(self, point: CurvePoint) -> float:
        return self.folder.recipe.spent(point.steps, point.minutes)

    def point_at(self, rung: float) -> CurvePoint | None:
        return next((point for point in self.curve() if self.spent(point) >= rung), None)


@dataclass(frozen=True)
class Sweep:
    path: Path
    game: Game
    record: SweepRecord

    @classmethod
    def plan(cls, path: Path, game: Game, settings: Sequence[Setting], seeds: int, stop_early: bool) -> Self:
        refuse_to_overwrite(path, "sweep", _RECORD)
        keys = {"game": game.name, "game_version": game.version, "seeds": seeds, "stop_early": stop_early}
        return cls(path, game, validate(SweepRecord, keys | {"settings": settings}, "the sweep"))

    def save(self) -> None:
        write_atomically(self.path / _RECORD, self.record.model_dump_json(indent=2) + "\n")

    @classmethod
    def open(cls, path: Path, *, trust: bool = False) -> Self:
        if not (file := path / _RECORD).is_file():
            raise InputError(f"{path}: not a sweep's folder: it has no {_RECORD}")
        record = validate(SweepRecord, read_json(file, _RECORD_LIMIT), file)
        record.check_is_for(game := get_game(record.game), file)
        settings = [
            Setting(labels=each.labels, recipe=each.recipe.as_stored(game)) for each in record.settings
        ]
        sweep = cls(path, game, record.model_copy(update={"settings": settings}))
        refuse_untrusted(sweep.own_code(), path, trust)
        return sweep

    def own_code(self) -> list[str]:
        return sorted({address for setting in self.record.settings for address in setting.recipe.own_code()})

    def trials(self) -> list[Trial]:
        """Every setting's first seed comes first, so that later trials have all the settings to face."""
        trials = []
        for offset in range(self.record.seeds):
            for number, setting in enumerate(self.record.settings):
                recipe = setting.recipe.model_copy(update={"seed": (setting.recipe.seed + offset) % 2**32})
                path = self.path / "trials" / f"{number + 1}-seed-{recipe.seed}"
                trials.append(Trial(number, RunFolder(path, self.game, recipe)))
        return trials

    def unfinished(self) -> list[Trial]:
        return [trial for trial in self.trials() if not trial.finished and not trial.stopped]

    def stop_if_poor(self, trial: Trial) -> bool:
        """Judge a trial whose last validation passed a rung, and mark it as stopped if it is poor.

        Settings are judged, by their seeds' mean: to drop single unlucky seeds would flatter the rest.
        One is poor if, at that rung, the median of the others leads it by more than both intervals allow.
        """
        spent = [0.0, *map(trial.spent, trial.curve())][-2:]
        rung = next((rung for rung in reversed(RUNGS) if spent[0] < rung <= spent[-1] < 1), None)
        if rung is None or not self.record.stop_early:
            return False
        points: dict[int, dict[int, CurvePoint]] = {}
        for each in self.trials():
            if point := each.point_at(rung):
                points.setdefault(each.setting, {})[each.folder.recipe.seed] = point
        own = points.pop(trial.setting)
        # Early on, seeds differ more than settings do, so two settings meet only on the seeds that both have.
        leads = [
            statistics.mean(other[seed].low - own[seed].high for seed in shared)
            for other in points.values()
            if (shared := other.keys() & own.keys())
        ]
        if not leads or statistics.median(leads) <= 0:
            return False
        write_atomically(
            trial.folder.path / _STOPPED, f"At {rung:.0%} of its budget, it trailed the others.\n"
        )
        return True

    def run_locally(self, workers: Workers, progress: Progress) -> None:
        trials = self.unfinished()
        for done, _ in enumerate(workers.run((self._train, trial) for trial in trials), 1):
            progress(done / len(trials))

    def _train(self, trial: Trial) -> None:
        train_trial(trial.folder, lambda _: not self.stop_if_poor(trial))

    def report(self) -> Report:
        settings, trials = self.record.settings, self.trials()
        names = [", ".join(f"{key}={text}" for key, text in each.labels.items()) for each in settings]
        rows: list[Row] = []
        for number, name in enumerate(names):
            own = [trial for trial in trials if trial.setting == number]
            results = [read_json(trial.folder.path / RESULT) for trial in own if trial.finished]
            row = {"setting": f"{number + 1}: {name or 'as given'}", "score": _score(results)}
            rows.append(row | {"finished": len(results), "stopped": sum(trial.stopped for trial in own)})
        rows.sort(key=lambda row: -row["score"].mean if row["score"] else 1)
        curves: list[Row] = [
            {
                "trial": f"{trial.folder.path.name} {names[trial.setting]}".strip(),
                "steps": point.steps,
                "score": Estimate(point.score, point.low, point.high, ".1%"),
            }
            for trial in trials
            for point in trial.curve()
        ]
        note = "The final score of the trials that finished, with a 95% interval over their seeds, or for "
        note += (
            "a single seed over its games. The best was picked on these games, so score it again on others."
        )
        tables = [
            Table("settings", "Settings", rows, note, Bars("score")),
            Table("curves", "Validation", curves, "", Curves("steps", "score", "trial")),
        ]
        opponents = dict.fromkeys(setting.recipe.opponent for setting in settings)
        return Report(
            f"A sweep at {self.game.name}", versions(self.game, opponents, settings[0].recipe.config), tables
        )


def _score(results: list[dict[str, Any]]) -> Estimate | None:
    scores = np.array([result["score"] for result in results])
    return share_over_seeds(scores, results[0]["games"]) if results else None
