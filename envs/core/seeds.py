"""Seeds as arrays: game ids, and the randomness of agents written in NumPy."""

import secrets
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wargym.envs.core.dice import mix
from wargym.envs.core.errors import InputError
from wargym.envs.core.kernel import kernel


def checked_seed(seed: int | None) -> int:
    """The seed as a 64-bit number, or a fresh one for None."""
    if seed is None:
        return secrets.randbits(63)
    if isinstance(seed, bool) or not isinstance(seed, int | np.integer):
        raise TypeError(f"a seed is an integer, not {type(seed).__name__}")
    if not 0 <= seed < 2**64:
        raise InputError(f"a seed is between 0 and 2**64 - 1, not {seed}")
    return int(seed)


def mixed(first: ArrayLike, second: ArrayLike) -> NDArray[np.uint64]:
    """`dice.mix` over arrays, broadcast together."""
    firsts, seconds = np.broadcast_arrays(np.asarray(first, np.uint64), np.asarray(second, np.uint64))
    seeds = firsts.flatten()
    _mix_all(seeds, seconds.flatten())
    return seeds.reshape(firsts.shape)


def decision_uniforms(seed: int, state: Any) -> NDArray[np.float64]:
    """A number in [0, 1) for each game that depends only on the seed, the game and the decision."""
    return (mixed(mixed(seed, state["game_id"]), state["decisions"]) >> np.uint64(11)) * 2.0**-53


@kernel
def _mix_all(seeds: Any, others: Any) -> None:
    for index in range(len(seeds)):
        seeds[index] = mix(seeds[index], others[index])
