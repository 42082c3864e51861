"""The entity view: each model, piece of terrain, objective or army as a row, for attention or a graph."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wargym.envs.core.events import NOBODY
from wargym.envs.core.kernel import kernel, specialise
from wargym.envs.core.memory import local
from wargym.envs.core.menu import Command
from wargym.envs.core.network import as_int, network_action
from wargym.envs.core.records import Array, Float32, Record, sized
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

    def player(self, actions: int) -> Callable[..., int]:
        """A kernel in which the network at an address looks at this view, and chooses."""

        class Seen(Record):  # laid out as in `Batch.observe_as_row`
            rows: Array[self.row] = sized(self.count)  # type: ignore[name-defined]
            mask: Array[Float32] = sized(self.count)
            links: Array[Float32] = sized(actions, 2)

        return specialise(_choose, fill=self.fill, link=self.link, Seen=Seen)

    @cached_property
    def _kernel(self) -> Callable[..., None]:
        return specialise(_observe, fill=self.fill, link=self.link)


fill: Any = None  # bound by `Entities`
link: Any = None
Seen: Any = None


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


@kernel
def _choose(address: Any, state: Any, setup: Any, menu: Any) -> int:
    seen = local(Seen)
    fill(state, setup, state.to_move, seen.rows)
    for action in range(len(menu.legal)):
        if menu.legal[action]:
            seen.links[action, 0], seen.links[action, 1] = link(state, setup, menu.commands[action])
    return network_action(address, state, menu, as_int(seen.rows.ctypes.data))
