"""A scene as coloured text for a terminal."""

from itertools import groupby

import numpy as np
from PIL import Image, ImageColor

from wargym.envs.render.picture import draw_shapes, placed_shapes
from wargym.envs.render.scene import Label, Row, Scene

_MOST_COLUMNS, _MOST_LINES, _SMOOTHING = 100, 36, 4
_RESET = "\x1b[0m"

Colour = tuple[int, ...]
Cell = tuple[str, Colour, Colour]  # its character, ink and paper


def to_ansi(scene: Scene) -> str:
    """Each character is two pixels, one above the other, unless a label stands there."""
    scale = min(_MOST_COLUMNS / scene.width, 2 * _MOST_LINES / scene.height)
    columns, lines = max(1, round(scene.width * scale)), max(1, round(scene.height * scale / 2))
    shapes = [*scene.ground, *placed_shapes(scene.pieces), *scene.marks]
    image = Image.new("RGB", (columns * _SMOOTHING, 2 * lines * _SMOOTHING), scene.background)
    draw_shapes(image, (shape for shape in shapes if not isinstance(shape, Label)), scale * _SMOOTHING)
    pixels = [[tuple(pixel) for pixel in row] for row in np.asarray(image.reduce(_SMOOTHING)).tolist()]
    cells: list[list[Cell]] = [
        [("▀", ink, paper) for ink, paper in zip(upper, lower, strict=True)]
        for upper, lower in zip(pixels[::2], pixels[1::2], strict=True)
    ]
    for shape in shapes:
        if isinstance(shape, Label):
            _put(cells, shape, scale)
    return "\n".join([_plain(scene.title), *map(_line, cells), *map(_entry, scene.panel)]) + "\n"


def _put(cells: list[list[Cell]], label: Label, scale: float) -> None:
    text, line = _plain(label.text), int(label.y * scale / 2)
    first = int(label.x * scale) - {"left": 0, "middle": len(text) // 2, "right": len(text)}[label.anchor]
    for column, character in enumerate(text, first):
        if 0 <= line < len(cells) and 0 <= column < len(cells[line]):
            cells[line][column] = character, ImageColor.getrgb(label.colour)[:3], cells[line][column][2]


def _line(cells: list[Cell]) -> str:
    runs = groupby(cells, key=lambda cell: cell[1:])
    painted = (_ink(ink) + _ink(paper, 48) + "".join(cell[0] for cell in run) for (ink, paper), run in runs)
    return "".join(painted) + _RESET


def _entry(row: Row) -> str:
    gauges = (f"{name} {remaining}/{full}" for name, remaining, full in row.gauges)
    text = "  ".join(filter(None, (row.title, row.text, *gauges)))
    return f"{_ink(ImageColor.getrgb(row.colour)[:3])}■{_RESET} {_plain(text)}"


def _ink(colour: Colour, layer: int = 38) -> str:
    return f"\x1b[{layer};2;{';'.join(map(str, colour))}m"


def _plain(text: str) -> str:
    """Names come from users' files, and must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
