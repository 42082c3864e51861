"""One run among many, as a sweep or the benchmark makes it: it may be stopped early, and taken up again."""

import shutil
from collections.abc import Callable
from contextlib import suppress

from wargym.envs.core.errors import InputError
from wargym.training.folder import RunFolder


class _Stopped(Exception):
    pass


def train_trial(folder: RunFolder, goes_on: Callable[[bool], bool]) -> None:
    """Start the run, or resume it. After each validation `goes_on` is told whether that was the last."""
    from wargym.training import train
    from wargym.training.run import Run

    validations = len(folder.read_checkpoint()[0].curve)

    def listen(run: Run) -> None:
        nonlocal validations
        if len(run.curve) > validations:
            validations = len(run.curve)
            if not goes_on(run.finished):
                raise _Stopped

    with suppress(_Stopped):
        if validations:
            check_is_the_same(folder)
        else:
            if (folder.path / "checkpoints").is_dir():  # a run that was killed before it had saved anything
                shutil.rmtree(folder.path)
            folder.check_is_free()
        train.train_in(folder, listen, is_new=not validations, trust=True)


def check_is_the_same(folder: RunFolder) -> None:
    if RunFolder.open(folder.path).recipe != folder.recipe:
        raise InputError(f"{folder.path}: holds a run with another recipe. Choose another --out")
