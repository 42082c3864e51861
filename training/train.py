"""Starting and resuming runs."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import torch
from threadpoolctl import threadpool_limits

from wargym.agents.array_file import SIZE_LIMIT
from wargym.agents.network import Weights
from wargym.envs.core.errors import InputError
from wargym.envs.core.game import Game
from wargym.envs.core.own_code import refuse_untrusted
from wargym.evaluation.match import MatchResult
from wargym.training.expert_iteration import ExpertIterationLearner
from wargym.training.folder import RunFolder
from wargym.training.population import STAGES
from wargym.training.recipe import Recipe, SelfPlay
from wargym.training.report import write_report
from wargym.training.run import Learner, Listener, Run
from wargym.training.sb3.learner import Sb3Learner
from wargym.training.selfplay import SelfPlayLearner

_LEARNERS: dict[str, Callable[[Run], Learner]] = {
    "selfplay": SelfPlayLearner,
    "expert-iteration": ExpertIterationLearner,
}
_CORES = min(2, torch.get_num_threads())


def start(
    game: Game, recipe: Recipe, path: Path, listener: Listener = lambda _: None, *, trust: bool = False
) -> MatchResult:
    """Train into a new folder, and return the bot's final match."""
    RunFolder(path, game, recipe).check_is_free()
    return train_in(RunFolder(path, game, recipe), listener, is_new=True, trust=trust)


def resume(
    path: Path, listener: Listener = lambda _: None, *, trust: bool = False, device: str | None = None
) -> MatchResult:
    """Go on from the folder's last checkpoint, on the run's own device unless another is given."""
    folder = RunFolder.open(path)
    if device:
        folder = replace(folder, recipe=folder.recipe.model_copy(update={"device": device}))
    refuse_untrusted(folder.recipe.own_code(), path, trust)
    return train_in(folder, listener, is_new=False, trust=trust)


def train_in(folder: RunFolder, listener: Listener, *, is_new: bool, trust: bool) -> MatchResult:
    run = Run(folder, trust=trust)
    learner = make_learner(run)  # before the folder is made, so that a bad recipe leaves nothing behind
    if is_new:
        folder.create()
    with threadpool_limits(torch.get_num_threads(), "blas"):
        run.train(learner, listener)
        return write_report(run)


def on_two_cores(recipe: Recipe) -> Recipe:
    """A lone run of self-play takes a second core, unless its recipe or OMP_NUM_THREADS says otherwise."""
    if recipe.algo not in _LEARNERS or "threads" in recipe.model_fields_set:
        return recipe
    # Torch's own threads gain little on a small network, and spin when another program wants a core.
    overlap = _CORES > 1 and not recipe.network.is_own
    selfplay = SelfPlay.model_validate({"overlap": overlap, **recipe.selfplay.model_dump(exclude_unset=True)})
    return recipe.model_copy(update={"threads": _CORES, "selfplay": selfplay})


def make_learner(run: Run) -> Learner:
    recipe = run.recipe
    if recipe.device.startswith("mps"):
        raise InputError("device 'mps' lacks float64 and eigh, which training needs: use cpu or cuda")
    try:
        torch.zeros(1, device=recipe.device).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"device {recipe.device!r} cannot be used: {str(error).splitlines()[0]}") from None
    torch.set_num_threads(1 if recipe.selfplay.overlap else recipe.threads)
    learner = _LEARNERS.get(recipe.algo, Sb3Learner)(run)
    _check_size(recipe, learner.playing_weights())
    return learner


def _check_size(recipe: Recipe, weights: Weights) -> None:
    """A checkpoint holds the network, its optimiser's moments and its old selves, and must be readable."""
    copies, axes, mix = 6, 0, recipe.selfplay.opponents  # SB3 keeps two networks for `mlp` and for DQN
    if recipe.algo in _LEARNERS:
        copies = 3 + STAGES * bool(mix.old_selves) * (1 + bool(mix.exploiters))
        if recipe.selfplay.optimiser == "soap":
            axes = sum(8 * side**2 for array in weights.values() for side in array.shape)
    if (size := axes + copies * sum(array.nbytes for array in weights.values())) > SIZE_LIMIT:
        raise InputError(
            f"network: its checkpoints would take {size >> 20} MiB; the limit is {SIZE_LIMIT >> 20}"
        )
