"""Playing one game where it can be seen."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from wargym.envs.core.agent import Agent
from wargym.envs.core.errors import InputError
from wargym.envs.core.files import write_atomically
from wargym.envs.core.lineup import legal_actions, teammates
from wargym.envs.core.table import Table
from wargym.envs.render.film import Shot, to_gif
from wargym.envs.render.picture import to_png

PICTURE_SUFFIXES = (".gif", ".png")


def play_shots(
    table: Table, agent: Agent, against: Agent, seat: int, *, orders: bool = False
) -> Iterator[Shot]:
    """The table at the start and after each command. `agent` plays the team of `seat`.

    With `orders`, each caption begins with what was ordered, and by which seat.
    """
    ours = teammates(table, np.array([seat]))[0]
    yield Shot(table.scene())
    while not table.over:
        offers, mover = table.offers(), agent if ours[table.to_move[0]] else against
        action = next(iter(offers)) if len(offers) == 1 else legal_actions(mover, table, table.playing())[0]
        lines = [f"Seat {table.to_move[0]}: {table.describe(offers[action])}"] if orders else []
        events = table.play(offers[action])
        yield Shot(table.scene(events), events, " ".join(map(_sentence, lines + table.narrate(events))))


def check_picture_path(path: Path) -> None:
    if path.suffix.lower() not in PICTURE_SUFFIXES:
        raise InputError(f"{path}: give a name that ends in .gif (the whole game) or .png (one moment)")


def save_shots(path: Path, shots: Iterable[Shot], moment: float = 1.0) -> None:
    """Write the whole game as a GIF, or as a PNG the table after that share of its commands."""
    check_picture_path(path)
    shots = list(shots)
    if path.suffix.lower() == ".gif":
        write_atomically(path, to_gif(shots))
    else:
        shot = shots[round(moment * (len(shots) - 1))]
        write_atomically(path, to_png(shot.scene, shot.caption))


def _sentence(line: str) -> str:
    return line if line.endswith((".", "!", "?", ":")) else f"{line}."
