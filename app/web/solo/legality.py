"""Asking a game's own `refusal` about many orders at once, such as a move to every spot of the table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wargym.envs.core.game import Game
from wargym.envs.core.kernel import kernel, specialise
from wargym.envs.core.menu import Command
from wargym.envs.core.table import Table
from wargym.web.history import Order

_SCOUTING_STEP = 1.0  # inches
_CELLS = 72  # along the longer side of an area
_FINEST = 0.1

game_refusal: Any = None  # bound by `_sweep_of`


@kernel
def _sweep(states: Any, setups: Any, commands: Any, codes: Any) -> None:
    state = states[0]
    for index in range(len(commands)):
        codes[index] = game_refusal(state, setups[state.setup], commands[index])


@cache
def _sweep_of(game: Game) -> Callable[..., None]:
    return specialise(_sweep, game_refusal=game.refusal)


def _refusals(table: Table, commands: NDArray[Any]) -> NDArray[np.int64]:
    codes = np.zeros(len(commands), np.int64)
    _sweep_of(table.game)(np.asarray(table.copy_states()), np.asarray(table.setups), commands, codes)
    return codes


def _commands(orders: Sequence[Order]) -> NDArray[Any]:
    commands = np.zeros(len(orders), Command.dtype)
    for name in Order.model_fields.keys() - {"points"}:
        commands[name] = [getattr(order, name) for order in orders]
    for index, order in enumerate(orders):
        if order.points:
            commands["points"][index, : len(order.points)] = order.points
    return commands


def refusals(table: Table, orders: Sequence[Order]) -> list[int]:
    return _refusals(table, _commands(orders)).tolist()


def legal(table: Table, orders: Sequence[Order]) -> list[Order]:
    return [order for order, code in zip(orders, refusals(table, orders), strict=True) if not code]


@dataclass(frozen=True)
class Area:
    cell: float  # inches
    runs: list[list[float]]  # of legal cells in a row: left, right, and the y of their centres


def area_of(table: Table, order: Order, width: float, height: float) -> Area | None:
    """Where the order's one point may lie."""
    xs, ys, allowed = _grid(table, order, (0, 0), (width, height), _SCOUTING_STEP)
    if not allowed.any():
        return None
    xs, ys = xs[allowed.any(axis=0)], ys[allowed.any(axis=1)]
    low, high = np.array([xs[0], ys[0]]) - _SCOUTING_STEP, np.array([xs[-1], ys[-1]]) + _SCOUTING_STEP
    cell = max(float((high - low).max()) / _CELLS, _FINEST)
    xs, ys, allowed = _grid(table, order, low, high, cell)
    rows, columns = np.nonzero(np.diff(allowed, axis=1, prepend=False, append=False))
    edges = xs[0] + cell * (columns - 0.5)
    return Area(cell, np.column_stack([edges[::2], edges[1::2], ys[rows[::2]]]).round(2).tolist())


def _grid(table: Table, order: Order, low: Any, high: Any, cell: float) -> tuple[Any, Any, Any]:
    xs, ys = (np.arange(start + cell / 2, end, cell) for start, end in zip(low, high, strict=True))
    commands = _commands([order]).repeat(len(xs) * len(ys))
    commands["points"][:, 0] = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    return xs, ys, _refusals(table, commands).reshape(len(ys), len(xs)) == 0
