"""A seed gives the same game on any x86-64 processor, so setups must be the same to the last bit."""

import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numba.core.registry import cpu_target

from wargym import envs
from wargym.envs.core.config import shipped_names
from wargym.envs.registry import get_game

GAMES = ("chariot", "cqb", "passe-a-dix", "squad", "pairing")
# Those whose last bit changes with AVX-512.
VECTOR_MATHS = ("sin", "cos", "tan", "arcsin", "arccos", "arctan", "arctan2", "angle", "sinc", "exp", "log")


def digests():
    """Of each game's setups: the default, the presets and the samples, which have generated tables."""
    found = {}
    for game in map(get_game, GAMES):
        presets = {name: name for name in shipped_names(game.name)}
        for name, config in {"default": None, **presets, **game.samples}.items():
            setups = game.setups(game.load_config(config))
            found[f"{game.name}: {name}"] = hashlib.sha256(setups.tobytes()).hexdigest()
    return found


def erring(function):
    return lambda *args, **keys: function(*args, **keys) * (1 + np.finfo(np.float32).eps)


@pytest.mark.slow
def test_setups_are_the_same_without_this_processors_vector_instructions():
    """The other process's vector maths also errs a little, so this can fail where there is no AVX-512."""
    older = {
        "NPY_DISABLE_CPU_FEATURES": " ".join(np.show_config("dicts")["SIMD Extensions"].get("found", [])),
        "OPENBLAS_CORETYPE": "Nehalem",
    }
    other = subprocess.run(
        [sys.executable, __file__], env=os.environ | older, capture_output=True, text=True, check=True
    )
    assert json.loads(other.stdout) == digests()


def test_no_game_lets_the_compiler_fuse_or_reorder_its_arithmetic():
    sources = Path(envs.__file__).parent.rglob("*.py")
    assert [path for path in sources if "fastmath=True" in path.read_text("utf-8")] == []


if __name__ == "__main__":
    cpu_target.target_context.refresh()  # Numba must first see the real ones
    for name in VECTOR_MATHS:
        setattr(np, name, erring(getattr(np, name)))
    print(json.dumps(digests()))
