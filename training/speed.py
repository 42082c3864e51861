"""How fast training runs, for `wargym bench`."""

import tempfile
import time
from pathlib import Path

from wargym.envs.core.game import Game
from wargym.evaluation.bench.timing import Stopwatch
from wargym.training.folder import RunFolder
from wargym.training.recipe import build_recipe
from wargym.training.run import Run
from wargym.training.sb3.learner import Sb3Learner
from wargym.training.train import make_learner

_STEPS = 160_000


def measure(game: Game, algo: str) -> dict[str, float]:
    """Steps a second with the game's shipped recipe, and for SB3 the environment's share of the time."""
    keys = {"algo": algo, "steps": _STEPS, "checkpoints": 1, "validation_games": 1}
    with tempfile.TemporaryDirectory() as folder:
        run = Run(RunFolder(Path(folder), game, build_recipe(game, [("the benchmark", keys)])))
        learner, times = make_learner(run), []
        stepping = Stopwatch(learner.model.env, "step_wait") if isinstance(learner, Sb3Learner) else None
        run.train(learner, lambda _: times.append(time.perf_counter()))
    seconds = times[-1] - times[0]
    share = {"environment_share": stepping.seconds / seconds} if stepping else {}
    return {"steps_per_second": run.steps / seconds, **share}
