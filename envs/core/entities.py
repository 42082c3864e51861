"""The entity view: each model, piece of terrain, objective or army as a row, for attention or a graph."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel, specialise
from wargym.envs.core.menu import Command
from wargym.envs.core.records import Float32, Record
from wargym.envs.core.state import EMPTY_SEAT


class Entity(Record):
    """What a network sees of one thing. A game adds its own fields, all Float32."""

    present: Float32  # 1 if the row is in use; otherwise the whole row is 0


@dataclass(frozen=True, eq=False, kw_only=True)
class Entities:
    """A game's entity view. Its kernels are compiled and run only for those who ask for it."""

    row: type[Entity]  # each field within ±OBSERVATION_BOUND
    count: int
    fill: Callable[[Any, Any, int, Any], None]  # (state, setup, seat, blank rows): what that seat sees
    link: Callable[[Any, Any, Command], tuple[int, int]]  # the mover's rows of its actor and target, or -1

    @property
    def size(self) -> int:
        return self.row.dtype.itemsize // 4

    def observe(
        self, states: Any, setups: Any, outputs: Any, games: NDArray[Any], seats: NDArray[Any], actions: int
    ) -> dict[str, NDArray[Any]]:
        """The rows that each of `games` shows to its seat, and for a mover each action's actor and target."""
        records = np.zeros((len(games), self.count), self.row.dtype)
        links = np.full((len(games), actions, 2), NOBODY, np.int64)
        self._kernel(states, setups, outputs, games, seats, records, links)
        rows = records.view(np.float32).reshape(len(games), self.count, self.size)
        return {"entities": rows, "entity_mask": rows[..., 0].astype(np.int8), "action_entities": links}

    @cached_property
    def _kernel(self) -> Callable[..., None]:
        return specialise(_observe, fill=self.fill, link=self.link)


fill: Any = None  # bound by `Entities`
link: Any = None


@kernel
def _observe(states: Any, setups: Any, outputs: Any, games: Any, seats: Any, rows: Any, links: Any) -> None:
    for index in range(len(games)):
        game = games[index]
        state, menu, seat = states[game], outputs[game].menu, seats[game]
        setup = setups[state.setup]
        if state.team[seat] != EMPTY_SEAT:
            fill(state, setup, seat, rows[index])
        for action in range(len(menu.legal)):
            if seat == state.to_move and menu.legal[action]:
                links[index, action, 0], links[index, action, 1] = link(state, setup, menu.commands[action])
