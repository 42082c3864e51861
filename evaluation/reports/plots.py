"""Plots as SVG, written here so that the base install needs no plotting library."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from wargym.envs.render.scene import INK, SEAT_COLOURS
from wargym.evaluation.intervals import Estimate
from wargym.evaluation.reports.report import Bars, Curves, Row

WIDTH = 720
_LINE, _LETTER, _MARGIN = 24, 7, 28  # pixels
_LONGEST_NAME = 44
_RULE = "#d9dce1"
_COLOURS = (SEAT_COLOURS[1], SEAT_COLOURS[0], *SEAT_COLOURS[2:])


@dataclass(frozen=True)
class _Axis:
    """Round values that cover some figures, laid between two pixels."""

    ticks: list[float]
    start: float
    end: float

    @classmethod
    def over(cls, figures: Sequence[float], start: float, end: float) -> "_Axis":
        low, high = min(figures), max(figures)
        rough = (high - low or 1.0) / 6
        step = min(s for m in (1, 2, 5, 10) if (s := m * 10.0 ** math.floor(math.log10(rough))) >= rough)
        first = math.floor(low / step)
        return cls([n * step for n in range(first, max(first + 1, math.ceil(high / step)) + 1)], start, end)

    def __call__(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + share * (self.end - self.start), 1)


def bars(rows: Sequence[Row], plot: Bars) -> str:
    rows = [row for row in rows if row[plot.value] is not None]
    names = [", ".join(cell for cell in row.values() if isinstance(cell, str)) for row in rows]
    values: list[Estimate] = [row[plot.value] for row in rows]
    left, bottom = _LETTER * min(_LONGEST_NAME, max(map(len, names))) + _MARGIN, _LINE * (len(rows) + 0.5)
    x = _Axis.over([*_ends(values), *([] if plot.par is None else [plot.par])], left, WIDTH - _MARGIN)
    shapes = [_text((left + WIDTH) / 2, bottom + 38, plot.value.replace("_", " "))]
    for tick in x.ticks:
        shapes += [_line(x(tick), 0, x(tick), bottom), _text(x(tick), bottom + 16, _tick(tick, values[0]))]
    if plot.par is not None:
        shapes.append(_line(x(plot.par), 0, x(plot.par), bottom, INK))
    for number, (name, value) in enumerate(zip(names, values, strict=True)):
        y = _LINE * (number + 0.75)
        shapes += [
            _text(left - 12, y + 4, name, "end"),
            _line(x(value.low), y, x(value.high), y, _COLOURS[0], 2),
            _dot(x(value.mean), y, _COLOURS[0], f"{name}: {value}"),
        ]
    return _svg(bottom + 48, shapes, plot.value)


def curves(rows: Sequence[Row], plot: Curves) -> str:
    names, values = list(dict.fromkeys(row[plot.series] for row in rows)), [row[plot.value] for row in rows]
    left, top, bottom = 56, 28, 300
    x = _Axis.over([row[plot.x] for row in rows], left, WIDTH - _MARGIN)
    y = _Axis.over(_ends(values), bottom, top)
    shapes = [_text(4, 14, plot.value.replace("_", " "), "start")]
    shapes.append(_text((left + WIDTH) / 2, bottom + 38, plot.x.replace("_", " ")))
    for tick in x.ticks:
        shapes += [_line(x(tick), top, x(tick), bottom), _text(x(tick), bottom + 16, f"{tick:,.10g}")]
    for tick in y.ticks:
        shapes += [_line(left, y(tick), x.end, y(tick))]
        shapes += [_text(left - 6, y(tick) + 4, _tick(tick, values[0]), "end")]
    for number, name in enumerate(names):
        colour, level = _COLOURS[number % len(_COLOURS)], bottom + 56 + 18 * number
        own = [(x(row[plot.x]), row[plot.value]) for row in rows if row[plot.series] == name]
        band = [*(f"{at},{y(v.low)}" for at, v in own), *(f"{at},{y(v.high)}" for at, v in reversed(own))]
        line = " ".join(f"{at},{y(value.mean)}" for at, value in own)
        shapes += [
            f'<polygon points="{" ".join(band)}" fill="{colour}" opacity="0.15"/>',
            f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>',
            *(_dot(at, y(value.mean), colour, f"{name}: {value}") for at, value in own),
            _dot(left, level - 4, colour, str(name)),
            _text(left + 10, level, str(name), "start", longest=2 * _LONGEST_NAME),
        ]
    return _svg(bottom + 50 + 18 * len(names), shapes, plot.value)


def _ends(values: Sequence[Estimate]) -> list[float]:
    return [end for value in values for end in (value.low, value.high)]


def _tick(value: float, like: Estimate) -> str:
    return f"{100 * value:.6g}%" if like.style.endswith("%") else f"{value:.6g}"


def _line(x1: float, y1: float, x2: float, y2: float, colour: str = _RULE, width: int = 1) -> str:
    return f'<line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}" stroke="{colour}" stroke-width="{width}"/>'


def _dot(x: float, y: float, colour: str, hint: str) -> str:
    return f'<circle cx="{x}" cy="{y}" r="3.5" fill="{colour}"><title>{escape(hint)}</title></circle>'


def _text(x: float, y: float, text: str, anchor: str = "middle", longest: int = _LONGEST_NAME) -> str:
    half = longest // 2
    text = text if len(text) <= longest else f"{text[: half - 1]}…{text[-half:]}"
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'


def _svg(height: float, shapes: Sequence[str], label: str) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" role="img" '
        f'aria-label="A plot of {escape(label)}, with 95% intervals" font-family="sans-serif" font-size="12" '
        f'fill="{INK}"><rect width="100%" height="100%" fill="#fff"/>{"".join(shapes)}</svg>'
    )
