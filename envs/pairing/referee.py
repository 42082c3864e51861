"""What callers may ask of a draft, and putting given sheets into the games of a batch."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from wargym.envs.core.batch import Batch
from wargym.envs.core.errors import InputError
from wargym.envs.pairing.codes import Step
from wargym.envs.pairing.config import MAX_ADVANTAGE, Config, build_match
from wargym.envs.pairing.files.sheet import Sheet
from wargym.envs.pairing.menu.upkeep import begin_all, believe_all
from wargym.envs.pairing.rules.procedure import places_in_play
from wargym.envs.pairing.state import Match, State


def deal(batch: Batch, sheets: Sequence[Sheet], advantages: ArrayLike | None = None) -> None:
    """Begin game i afresh on `sheets[i]`, under the batch's config. A game that restarts leaves its sheet.

    Seat 0 has the rows. `advantages` gives its advantage points in each game, negative if seat 1 holds them.
    """
    config = cast(Config, batch.config)
    if len(sheets) != len(batch):
        raise InputError(f"a batch of {len(batch)} games needs as many sheets, not {len(sheets)}")
    points = np.asarray(config.advantage or 0 if advantages is None else advantages)
    if points.dtype.kind not in "iu" or points.shape not in ((), (len(batch),)):
        raise InputError("advantages must be one whole number, or one for each game")
    if (abs(points) > (MAX_ADVANTAGE if config.plan.blacklists else 0)).any():
        raise InputError(
            f"advantage points number at most {MAX_ADVANTAGE}, and only in a procedure with blacklists"
        )
    numbers = {sheet: number for number, sheet in enumerate(dict.fromkeys(sheets))}
    matches = np.frombuffer(
        bytearray().join(build_match(sheet, config).tobytes() for sheet in numbers), Match.dtype
    )
    states = np.asarray(batch.state).copy()
    which = np.array([numbers[sheet] for sheet in sheets])
    begin_all(
        states, np.asarray(batch.setups), matches, which, np.broadcast_to(points, len(batch)).astype(np.int64)
    )
    batch.restore(states)


def believed_states(batch: Batch, where: ArrayLike | None = None) -> Any:
    """The batch's states, each with the sheet that its mover believes. Without noise that is the true one."""
    if not cast(Config, batch.config).noise:
        return batch.state
    states = batch.copy_states()
    believe_all(np.asarray(states), np.flatnonzero(batch.playing(where)))
    return states


def side_asked(state: State) -> int:
    """Whose armies the mover picks from."""
    return int(state.to_move) ^ int(state.draft.step in (Step.BLACKLIST, Step.CHOOSE))


def scenarios_in_play(state: State) -> list[int]:
    """This round's scenarios, by place."""
    return [int(state.draft.scenarios[place]) for place in range(places_in_play(state.draft))]
