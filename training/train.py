"""Starting and resuming runs."""

from pathlib import Path

import torch
from threadpoolctl import threadpool_limits

from wargym.envs.core.errors import InputError
from wargym.envs.core.game import Game
from wargym.envs.core.own_code import refuse_untrusted
from wargym.evaluation.match import Match
from wargym.training.folder import RunFolder
from wargym.training.recipe import Recipe
from wargym.training.report import write_report
from wargym.training.run import Learner, Listener, Run
from wargym.training.sb3.learner import Sb3Learner
from wargym.training.selfplay import SelfPlayLearner


def start(game: Game, recipe: Recipe, path: Path, listener: Listener = lambda _: None) -> Match:
    """Train into a new folder, and return the bot's final match."""
    folder = RunFolder(path, game, recipe)
    folder.check_is_free()
    run = Run(folder)
    learner = make_learner(run)  # before the folder is made, so that a bad recipe leaves nothing behind
    folder.create()
    return _train(run, learner, listener)


def resume(path: Path, listener: Listener = lambda _: None, *, trust: bool = False) -> Match:
    """Go on from the folder's last checkpoint."""
    folder = RunFolder.open(path)
    refuse_untrusted(folder.recipe.own_code(), path, trust)
    run = Run(folder)
    return _train(run, make_learner(run), listener)


def make_learner(run: Run) -> Learner:
    recipe = run.recipe
    try:
        torch.zeros(1, device=recipe.device).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"device {recipe.device!r} cannot be used: {str(error).splitlines()[0]}") from None
    torch.set_num_threads(recipe.threads)
    return SelfPlayLearner(run) if recipe.algo == "selfplay" else Sb3Learner(run)


def _train(run: Run, learner: Learner, listener: Listener) -> Match:
    with threadpool_limits(run.recipe.threads, "blas"):
        run.train(learner, listener)
        return write_report(run)
