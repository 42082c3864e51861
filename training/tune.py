"""A sweep on Ray Tune. Each trial trains in a scratch folder and sends its files home."""

import os
import pickle
import sys
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import ray
from ray import tune
from ray.tune.schedulers import FIFOScheduler

from wargym.agents.loading import agent_names, bot_path
from wargym.envs.core.errors import InputError
from wargym.envs.core.files import write_atomically
from wargym.evaluation.cluster import RETRIES, live_nodes, on_node
from wargym.evaluation.match import Progress
from wargym.evaluation.workers import Parcel, do_part, pack
from wargym.training.folder import RunFolder
from wargym.training.sweep import RESULT, Sweep, Trial
from wargym.training.trial import train_trial

Files = list[tuple[str, bytes]]


def run_on_tune(sweep: Sweep, progress: Progress) -> None:
    """Train the unfinished trials on the cluster that this process has joined."""
    if not (trials := sweep.unfinished()):
        return
    os.environ.setdefault("TUNE_DISABLE_AUTO_CALLBACK_LOGGERS", "1")  # each run keeps its own logs
    home = ray.get_runtime_context().get_node_id()
    starts = [(pack(_Away(trial.folder)), pickle.dumps(home)) for trial in trials]
    cores = max(trial.folder.recipe.threads for trial in trials)
    gpus = any(trial.folder.recipe.device.startswith("cuda") for trial in trials)
    sizes = (node["Resources"] for node in live_nodes())
    if not any(size.get("CPU", 0) >= cores and size.get("GPU", 0) >= gpus for size in sizes):
        raise InputError(f"--ray: no node has the {cores} cores{' and the GPU' * gpus} that a trial needs")
    judge = _Judge(sweep, trials)
    with TemporaryDirectory() as scratch, redirect_stdout(sys.stderr):
        tune.Tuner(
            tune.with_resources(
                tune.with_parameters(_trainable, starts=starts), {"cpu": cores, "gpu": int(gpus)}
            ),
            param_space={"trial": tune.grid_search(range(len(trials)))},
            tune_config=tune.TuneConfig(scheduler=judge),
            run_config=tune.RunConfig(
                storage_path=scratch,
                verbose=0,
                callbacks=[_Counter(len(trials), progress)],
                failure_config=tune.FailureConfig(max_failures=RETRIES),
            ),
        ).fit()
    if judge.refusal:
        raise InputError(judge.refusal)
    if left := sweep.unfinished():
        raise InputError(f"{len(left)} trials did not end. To go on: wargym sweep --resume {sweep.path}")


def _trainable(config: dict[str, int], starts: list[tuple[Parcel, bytes]]) -> None:
    do_part(*starts[config["trial"]])


class _Away:
    """It carries the bots that its recipe names, and fetches its files at each start, so a retry resumes."""

    def __init__(self, folder: RunFolder) -> None:
        self.folder = replace(folder, path=folder.path.absolute())
        named = (name for name in folder.recipe.agents() if name not in agent_names(folder.game))
        self.bots = {name: path.read_bytes() for name in named if (path := bot_path(name)).is_file()}

    def __call__(self, home: str) -> None:
        with TemporaryDirectory() as scratch:
            path, sent = Path(scratch) / "run", dict[Path, int]()
            _write_files(path, on_node(home, _saved_files, self.folder.path))
            copies = {
                name: Path(scratch, f"{at}{bot_path(name).suffix}") for at, name in enumerate(self.bots)
            }
            for name, copy in copies.items():
                copy.write_bytes(self.bots[name])

            def send(_last: bool) -> bool:
                tune.report({"files": _changed_files(path, sent)})
                return True

            try:
                train_trial(replace(self.folder, path=path, copies=copies), send)
            except InputError as error:  # trying again would not mend it
                tune.report({"files": [], "refusal": str(error)})
            else:
                send(True)


class _Judge(FIFOScheduler):
    """Keeps what each trial sends, and stops it by the sweep's own rule."""

    def __init__(self, sweep: Sweep, trials: list[Trial]) -> None:
        super().__init__()
        self._sweep, self._trials, self.refusal = sweep, trials, ""

    def on_trial_result(self, tune_controller: Any, trial: Any, result: dict[str, Any]) -> str:
        own = self._trials[trial.config["trial"]]
        _write_files(own.folder.path, result["files"])
        self.refusal = result.get("refusal", self.refusal)
        return self.STOP if self._sweep.stop_if_poor(own) else self.CONTINUE


class _Counter(tune.Callback):
    def __init__(self, trials: int, progress: Progress) -> None:
        self._trials, self._done, self._progress = trials, 0, progress

    def on_trial_complete(self, *_: Any, **__: Any) -> None:
        self._done += 1
        self._progress(self._done / self._trials)

    def __reduce__(self) -> tuple[Any, ...]:
        return tune.Callback, ()  # Tune pickles its callbacks, which a progress bar cannot survive


def _saved_files(folder: Path) -> Files:
    """What a trial left before its first checkpoint would only be in the way of a fresh start."""
    return _changed_files(folder, {}) if any(folder.glob("checkpoint.*")) else []


def _changed_files(folder: Path, sent: dict[Path, int]) -> Files:
    """The checkpoint and the result come last, since each vouches for the files before it."""
    stamps = {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}
    changed = [path for path, stamp in stamps.items() if sent.get(path) != stamp]
    changed.sort(key=lambda path: (path.name == RESULT, path.stem == "checkpoint"))
    sent.update(stamps)
    return [(path.relative_to(folder).as_posix(), path.read_bytes()) for path in changed]


def _write_files(folder: Path, files: Files) -> None:
    for name, data in files:
        write_atomically(folder / name, data)
