"""Painting a scene with Pillow."""

import io
import math
import pickle
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import Any

from cachetools import LRUCache, cached
from PIL import Image, ImageDraw, ImageFont

from wargym.envs.render.scene import INK, PAPER, Disc, Label, Line, Piece, Point, Polygon, Row, Scene, Shape

# Pixels. Every picture of a table has one size, whatever its panel holds, as video recorders expect.
TABLE_WIDTH, TABLE_HEIGHT, PANEL_WIDTH, BAR_HEIGHT, LEAST_HEIGHT = 800, 640, 256, 32, 448
_SMOOTHING = 2  # drawn this much larger and then reduced, since Pillow does not smooth edges
_FAINT, _TRACK = "#a9adb5", "#454a54"
_ANCHORS = {"middle": "mm", "left": "lm", "right": "rm"}


def paint(scene: Scene, caption: str = "") -> Image.Image:
    return Painter().paint(scene, caption)


def to_png(scene: Scene, caption: str = "") -> bytes:
    paint(scene, caption).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


class Painter:
    """Paints frames, and keeps the ground and the panel for as long as they do not change."""

    def __init__(self) -> None:
        # A scene may hold arrays and lists, which can be pickled but not hashed.
        latest = partial(cached, key=lambda *arguments: pickle.dumps(arguments))
        self._ground, self._panel = latest(LRUCache(1))(_paint_ground), latest(LRUCache(1))(_paint_panel)

    def paint(self, scene: Scene, caption: str = "") -> Image.Image:
        scale = min(TABLE_WIDTH / scene.width, TABLE_HEIGHT / scene.height) * _SMOOTHING
        table = self._ground((scene.width, scene.height), scene.background, scene.ground, scale).copy()
        draw_shapes(table, [*placed_shapes(scene.pieces), *scene.marks], scale)
        table = table.reduce(_SMOOTHING)
        height = max(table.height, LEAST_HEIGHT)
        picture = Image.new("RGB", (table.width + PANEL_WIDTH, height + 2 * BAR_HEIGHT), INK)
        picture.paste(table, (0, BAR_HEIGHT + (height - table.height) // 2))
        picture.paste(self._panel(scene.panel, height), (table.width, BAR_HEIGHT))
        pen = ImageDraw.Draw(picture)
        _write(pen, (10, BAR_HEIGHT / 2), scene.title, PAPER, 17, picture.width - 20)
        _write(pen, (10, picture.height - BAR_HEIGHT / 2), caption, PAPER, 14, picture.width - 20)
        return picture


def _paint_ground(size: Point, background: str, shapes: Sequence[Shape], scale: float) -> Image.Image:
    step = 2 * _SMOOTHING  # video needs even sides
    width, height = (step * round(side * scale / step) for side in size)
    ground = Image.new("RGB", (width, height), background)
    draw_shapes(ground, shapes, scale)
    return ground


def placed_shapes(pieces: Iterable[Piece]) -> list[Shape]:
    """The pieces' shapes, moved from about their centres to the table."""
    return [_placed(shape, piece) for piece in pieces for shape in piece.shapes]


def _placed(shape: Shape, piece: Piece) -> Shape:
    cos, sin = math.cos(piece.angle), math.sin(piece.angle)

    def move(x: float, y: float) -> Point:
        return piece.x + x * cos - y * sin, piece.y + x * sin + y * cos

    if isinstance(shape, Polygon | Line):
        return replace(shape, points=[move(x, y) for x, y in shape.points])
    x, y = move(shape.x, shape.y)
    return replace(shape, x=x, y=y)


def draw_shapes(image: Image.Image, shapes: Iterable[Shape], scale: float) -> None:
    pen = ImageDraw.Draw(image, "RGBA")
    for shape in shapes:
        if isinstance(shape, Label):
            font = _font(max(1, round(shape.height * scale)))
            text = " ".join(shape.text.splitlines())
            pen.text((shape.x * scale, shape.y * scale), text, shape.colour, font, _ANCHORS[shape.anchor])
            continue
        width = max(1, round(shape.width * scale))
        if isinstance(shape, Disc):
            x, y, radius = shape.x * scale, shape.y * scale, abs(shape.radius) * scale
            box = x - radius, y - radius, x + radius, y + radius
            if shape.fill or shape.outline:
                pen.ellipse(box, shape.fill, shape.outline, width)
            continue
        points = [(float(x) * scale, float(y) * scale) for x, y in shape.points]
        if len(points) < 2:
            continue
        if isinstance(shape, Line):
            pen.line(points, shape.colour, width, "curve")
            if shape.arrow:
                pen.polygon(_arrow_head(points[-2], points[-1], 4.0 * width), shape.colour)
            continue
        if shape.fill:
            pen.polygon(points, shape.fill)
        if shape.outline:
            pen.line([*points, points[0]], shape.outline, width, "curve")


def _arrow_head(tail: Point, tip: Point, length: float) -> list[Point]:
    heading = math.atan2(tip[1] - tail[1], tip[0] - tail[0])
    turns = (0.0, 2.3, -2.3)
    return [
        (tip[0] + 0.6 * length * math.cos(heading + t), tip[1] + 0.6 * length * math.sin(heading + t))
        for t in turns
    ]


def _paint_panel(rows: Sequence[Row], height: int) -> Image.Image:
    wanted = [24 + 16 * bool(row.text) + 22 * bool(row.gauges) for row in rows]
    panel = Image.new("RGB", (PANEL_WIDTH, max(height, sum(wanted))), INK)
    pen, top, left, room = ImageDraw.Draw(panel), 0, 26, PANEL_WIDTH - 34
    for row, row_height in zip(rows, wanted, strict=True):
        pen.rounded_rectangle((10, top + 3, 17, top + row_height - 5), 3, row.colour)
        _write(pen, (left, top + 10), row.title, PAPER, 14, room)
        _write(pen, (left, top + 27), row.text, _FAINT, 11, room)
        for index, (name, remaining, full) in enumerate(row.gauges):
            width = room / len(row.gauges)
            x, y = left + index * width, top + row_height - 10
            _write(pen, (x, y - 8), name, _FAINT, 10, width - 2)
            pen.rectangle((x, y, x + width - 5, y + 4), _TRACK)
            if remaining > 0 and full > 0:
                pen.rectangle((x, y, x + (width - 5) * min(1, remaining / full), y + 4), row.colour)
        top += row_height
    if panel.height > height:
        return panel.resize((PANEL_WIDTH * height // panel.height, height), Image.Resampling.LANCZOS)
    return panel


def _write(pen: ImageDraw.ImageDraw, at: Point, text: str, colour: str, size: int, room: float) -> None:
    """One line of text, cut short if it does not fit."""
    text, font = " ".join(text.split())[:400], _font(size)
    while len(text) > 4 and (length := font.getlength(text)) > room:
        text = text[: min(len(text) - 4, int(len(text) * room / length))] + "..."
    pen.text(at, text, colour, font, "lm")


@cache
def _font(size: int) -> Any:
    for name in ("DejaVuSans.ttf", "arial.ttf", "Arial.ttf"):  # Pillow's own font has few accents
        with suppress(OSError):
            return ImageFont.truetype(name, size)
    return ImageFont.load_default(size)
