"""Plots, laid out once as shapes and written as SVG or PNG, so the base install needs no plotting library."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from PIL import Image

from wargym.envs.render.picture import draw_shapes
from wargym.envs.render.scene import INK, SEAT_COLOURS, Disc, Label, Line, Point, Polygon, Shape
from wargym.evaluation.intervals import Estimate
from wargym.evaluation.reports.report import Bars, Curves, Row

WIDTH = 720
_LINE, _LETTER, _MARGIN = 24, 7, 28  # pixels
_LONGEST_NAME = 44
_RULE = "#d9dce1"
_COLOURS = (SEAT_COLOURS[1], SEAT_COLOURS[0], *SEAT_COLOURS[2:])
_ANCHORS = {"middle": "middle", "left": "start", "right": "end"}


@dataclass(frozen=True)
class _Dot(Disc):
    hint: str = ""  # what a browser shows over it


@dataclass(frozen=True)
class _Axis:
    """Round values that cover some figures, laid between two pixels."""

    ticks: list[float]
    start: float
    end: float
    log: bool = False

    @classmethod
    def over(cls, figures: Sequence[float], start: float, end: float, log: bool = False) -> "_Axis":
        low, high = (math.log10(each) if log else each for each in (min(figures), max(figures)))
        rough = 1.0 if log else (high - low or 1.0) / 6
        step = min(s for m in (1, 2, 5, 10) if (s := m * 10.0 ** math.floor(math.log10(rough))) >= rough)
        first = math.floor(low / step)
        ticks = [n * step for n in range(first, max(first + 1, math.ceil(high / step)) + 1)]
        return cls([10**tick for tick in ticks] if log else ticks, start, end, log)

    def __call__(self, value: float) -> float:
        at, low, high = (math.log(v) if self.log else v for v in (value, self.ticks[0], self.ticks[-1]))
        return round(self.start + (at - low) / (high - low) * (self.end - self.start), 1)


def bars(rows: Sequence[Row], plot: Bars) -> str:
    rows = [row for row in rows if row[plot.value] is not None]
    names = [", ".join(cell for cell in row.values() if isinstance(cell, str)) for row in rows]
    values: list[Estimate] = [row[plot.value] for row in rows]
    left, bottom = _LETTER * min(_LONGEST_NAME, max(map(len, names))) + _MARGIN, _LINE * (len(rows) + 0.5)
    x = _Axis.over([*_ends(values), *([] if plot.par is None else [plot.par])], left, WIDTH - _MARGIN)
    shapes: list[Shape] = [_text((left + WIDTH) / 2, bottom + 34, plot.value.replace("_", " "))]
    for tick in x.ticks:
        shapes += [_line(x(tick), 0, x(tick), bottom), _text(x(tick), bottom + 12, _tick(tick, values[0]))]
    if plot.par is not None:
        shapes.append(_line(x(plot.par), 0, x(plot.par), bottom, INK))
    for number, (name, value) in enumerate(zip(names, values, strict=True)):
        y = _LINE * (number + 0.75)
        shapes += [
            _text(left - 12, y, name, "right"),
            _line(x(value.low), y, x(value.high), y, _COLOURS[0], 2),
            _Dot(x(value.mean), y, 3.5, _COLOURS[0], hint=f"{name}: {value}"),
        ]
    return _svg(bottom + 48, shapes, plot.value)


def curves(rows: Sequence[Row], plot: Curves) -> str:
    return _svg(*_lay_out_curves(rows, plot, log=False), plot.value)


def curves_png(rows: Sequence[Row], plot: Curves, title: str, *, log: bool = False) -> bytes:
    """With `log`, both axes are logarithmic."""
    height, shapes = _lay_out_curves(rows, plot, log)
    image, file = Image.new("RGB", (4 * WIDTH, 4 * height), "#fff"), io.BytesIO()
    draw_shapes(image, [*shapes, _text(WIDTH - _MARGIN, 10, title, "right")], 4)
    image.reduce(2).save(file, "PNG")  # Pillow does not smooth edges
    return file.getvalue()


def _lay_out_curves(rows: Sequence[Row], plot: Curves, log: bool) -> tuple[int, list[Shape]]:
    names, values = list(dict.fromkeys(row[plot.series] for row in rows)), [row[plot.value] for row in rows]
    left, top, bottom = 84 if log else 56, 28, 300
    x = _Axis.over([row[plot.x] for row in rows], left, WIDTH - _MARGIN, log)
    y = _Axis.over(_ends(values), bottom, top, log)
    shapes: list[Shape] = [_text(4, 10, plot.value.replace("_", " "), "left")]
    shapes.append(_text((left + WIDTH) / 2, bottom + 34, plot.x.replace("_", " ")))
    for tick in x.ticks:
        shapes += [_line(x(tick), top, x(tick), bottom), _text(x(tick), bottom + 12, f"{tick:,.10g}")]
    for tick in y.ticks:
        shapes += [_line(left, y(tick), x.end, y(tick))]
        shapes += [_text(left - 6, y(tick), _tick(tick, values[0]), "right")]
    for number, name in enumerate(names):
        colour, level = _COLOURS[number % len(_COLOURS)], bottom + 52 + 18 * number
        own = [(x(row[plot.x]), row[plot.value]) for row in rows if row[plot.series] == name]
        band = [*((at, y(v.low)) for at, v in own), *((at, y(v.high)) for at, v in reversed(own))]
        shapes += [
            Polygon(band, f"{colour}26"),
            Line([(at, y(value.mean)) for at, value in own], colour, 2),
            *(_Dot(at, y(value.mean), 3.5, colour, hint=f"{name}: {value}") for at, value in own),
            _Dot(left, level, 3.5, colour, hint=str(name)),
            _text(left + 10, level, str(name), "left", longest=2 * _LONGEST_NAME),
        ]
    return bottom + 50 + 18 * len(names), shapes


def _ends(values: Sequence[Estimate]) -> list[float]:
    return [end for value in values for end in (value.low, value.high)]


def _tick(value: float, like: Estimate) -> str:
    return f"{100 * value:.6g}%" if like.style.endswith("%") else f"{value:,.10g}"


def _line(x1: float, y1: float, x2: float, y2: float, colour: str = _RULE, width: int = 1) -> Line:
    return Line([(x1, y1), (x2, y2)], colour, width)


def _text(x: float, y: float, text: str, anchor: str = "middle", longest: int = _LONGEST_NAME) -> Label:
    half = longest // 2
    text = text if len(text) <= longest else f"{text[: half - 1]}…{text[-half:]}"
    return Label(x, y, text, INK, 12, anchor)


def _svg(height: float, shapes: Sequence[Shape], label: str) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" role="img" '
        f'aria-label="A plot of {escape(label)}, with 95% intervals" font-family="sans-serif" font-size="12" '
        f'fill="{INK}"><rect width="100%" height="100%" fill="#fff"/>{"".join(map(_element, shapes))}</svg>'
    )


def _element(shape: Shape) -> str:
    match shape:
        case Label(x, y, text):
            return f'<text x="{x}" y="{y + 4}" text-anchor="{_ANCHORS[shape.anchor]}">{escape(text)}</text>'
        case _Dot(x, y, r, fill, hint=hint):
            return f'<circle cx="{x}" cy="{y}" r="{r}" fill="{fill}"><title>{escape(hint)}</title></circle>'
        case Line(points, ink, width):
            return f'<polyline points="{_path(points)}" fill="none" stroke="{ink}" stroke-width="{width}"/>'
    assert isinstance(shape, Polygon)
    return f'<polygon points="{_path(shape.points)}" fill="{shape.fill}"/>'


def _path(points: Sequence[Point]) -> str:
    return " ".join(f"{x},{y}" for x, y in points)
