"""The rows, or the columns, of a block of scores: which are players, and what they are called.

A *line* is a row or a column of scores. A *strip* is a run of labels across the lines, such as a header.
"""

from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean, median
from typing import NamedTuple

from wargym.envs.pairing.codes import BATTLE_POINTS, MIN_PLAYERS
from wargym.envs.pairing.files.cells import Cell, folded, name_in
from wargym.envs.pairing.files.layers import check_names
from wargym.envs.pairing.files.marks import plain_number
from wargym.envs.pairing.files.vocabulary import (
    MAYBE_SUMMARY,
    SUMMARY,
    Role,
    is_about_scenarios,
    role_in,
    says,
)

_LONGEST_NAME = 40
_TO_UNITS, _TO_TENTHS = 0.51, 0.051  # how far rounding can move a total
_SUMMARIES: tuple[Callable[[list[float]], float], ...] = (sum, fmean, median, min, max)


class Strip(NamedTuple):
    cells: list[Cell]
    corner: str = ""  # what the sheet calls these labels


class Part(NamedTuple):
    """One line for each player. An axis has several where it holds several scenarios or tables."""

    lines: list[int]
    title: str = ""


class Naming(NamedTuple):
    names: list[Cell]
    parts: list[Part]
    corner: str = ""


@dataclass
class Axis:
    cell: Callable[[int, int], Cell]  # at a line, and a place along it
    is_mark: Callable[[str], bool]
    filled: list[int]  # the lines that hold scores
    unfilled: list[int]  # lines among them, or next to them, that hold none
    strips: list[int]  # where labels may be, the likeliest first
    along: list[int] = field(default_factory=list)  # the other axis's filled lines
    corners: list[int] = field(default_factory=list)  # the other axis's strips

    def label(self, line: int) -> Cell:
        cells = [self.cell(line, strip) for strip in self.strips]
        return next((cell for cell in cells if cell.text), cells[0] if cells else Cell(""))

    def texts(self, line: int) -> list[str]:
        return [self.cell(line, place).text for place in self.along]

    def has_an_index(self) -> bool:
        """Whether the first line only numbers the others' cells: 1, 2, 3..."""
        numbers = self._numbers(self.filled[0])
        counts = len(numbers) >= MIN_PLAYERS and numbers[0] in (0, 1)
        return counts and all(later == earlier + 1 for earlier, later in pairwise(numbers))

    def drop(self, names: Container[str]) -> None:
        """Forget the lines of players whom the captain leaves out, by name or by the name's address."""

        def stays(line: int) -> bool:
            cells = [self.cell(line, strip) for strip in self.strips]
            return not any(folded(text) in names for c in cells if c.text for text in (name_in(c), c.address))

        self.filled, self.unfilled = list(filter(stays, self.filled)), list(filter(stays, self.unfilled))

    def choices(self) -> Iterator[list[int]]:
        """The sets of lines that may be the players, the likeliest first."""
        lines = [line for line in self.filled if not self._is_called(line, SUMMARY)]
        lines = self._without_other_figures(lines)
        without_sums = self._without_sums(lines)
        waiting = [line for line in self.unfilled if self._may_be_a_player(line)]
        bodies = [without_sums[1:], without_sums] if self.has_an_index() else [without_sums]
        for body in bodies:
            yield sorted(body + waiting)
            yield body
        yield lines
        if lines:  # a summary does not stand among the players, but "The Count" may
            yield [line for line in self.filled if lines[0] <= line <= lines[-1]]
        for body in bodies:
            yield from self._without_a_tail(body)

    def left_out(self, kept: list[int], used: Container[str]) -> list[int]:
        """The lines that are not kept, though they hold scores or a name that is not `used` otherwise."""
        named = [
            line
            for line in self.unfilled
            if self._may_be_a_player(line) and self.label(line).text not in used
        ]
        return sorted({*self.filled, *named}.difference(kept, self.corners))

    def naming(self, lines: list[int], size: int) -> Naming | None:
        """The names of `size` players who have these lines between them, in equal shares."""
        strips = self.strips_of(lines, size)
        if len(lines) == size:
            if not strips:
                return Naming([], [Part(lines)])
            names = self._unshifted(strips[0], lines)
            check_names(names.cells)
            return Naming(names.cells, [Part(lines)], names.corner)
        if not strips:
            parts = [Part(lines[start : start + size]) for start in range(0, len(lines), size)]
            apart = all(later.lines[0] > earlier.lines[-1] + 1 for earlier, later in pairwise(parts))
            return Naming([], parts) if apart else None
        labels = [half for strip in self.strips_of(lines, 0) for half in _halves(_carried_on(strip.cells))]
        return next(filter(None, (_shared_out(lines, names, labels, size) for names in labels)), None)

    def strips_of(self, lines: list[int], size: int) -> list[Strip]:
        """The strips with labels for most of `size` players, those that look most like names first."""
        strips = [
            Strip([self.cell(line, strip) for line in lines], self._corner(strip))
            for strip in self.strips
            if strip not in self.along or self.corners
        ]
        return sorted((s for s in strips if sum(bool(c.text) for c in s.cells) * 2 > size), key=_unlike_names)

    def _corner(self, strip: int) -> str:
        return next(filter(None, (self.cell(line, strip).text for line in self.corners)), "")

    def _unshifted(self, strip: Strip, lines: list[int]) -> Strip:
        """A header that lost its empty corner, as pasted text does, starts one cell early."""
        *others, last = strip.cells
        is_a_corner = any(sign in strip.corner for sign in "\\/") or says(
            strip.corner, frozenset({"vs", "player"})
        )
        if last.text or not strip.corner or is_a_corner or self.corners != [lines[0] - 1]:
            return strip
        place = next(place for place in self.strips if self.cell(lines[-1], place) == last)
        return Strip([self.cell(self.corners[0], place), *others])

    def _is_called(self, line: int, meaning: frozenset[str]) -> bool:
        return any(says(self.cell(line, strip).text, meaning) for strip in self.strips)

    def _may_be_a_player(self, line: int) -> bool:
        label = self.label(line).text
        is_a_note = len(label) > _LONGEST_NAME or ":" in label or label.startswith("#")
        return bool(label) and not is_a_note and not self._is_called(line, SUMMARY | MAYBE_SUMMARY)

    def _numbers(self, line: int) -> list[float]:
        return [number for number in map(plain_number, self.texts(line)) if number is not None]

    def _without_other_figures(self, lines: list[int]) -> list[int]:
        """Without a few lines of figures too large to be scores, or a nameless first one of units."""
        large = [line for line in lines if min(self._numbers(line), default=0) > BATTLE_POINTS]
        small = [line for line in lines if max(self._numbers(line), default=0) <= BATTLE_POINTS]
        strays = large if len(small) >= max(len(large) + 1, MIN_PLAYERS) else []
        if len(lines) > MIN_PLAYERS and not self.label(lines[0]).text and self.label(lines[1]).text:
            strays += lines[:1] if len(set(self.texts(lines[0]))) == 1 else []
        return [line for line in lines if line not in strays]

    def _without_sums(self, lines: list[int]) -> list[int]:
        """Without the last lines, if they only sum up the others."""
        has_names = sum(bool(self.label(line).text) for line in lines) >= MIN_PLAYERS
        for end in range(max(MIN_PLAYERS, len(lines) - len(_SUMMARIES)), len(lines)):
            if all(self._sums_up(line, lines[:end], has_names) for line in lines[end:]):
                return lines[:end]
        return lines

    def _sums_up(self, line: int, others: list[int], has_names: bool) -> bool:
        """A line with what may be a player's name is only taken for a summary on evidence beyond chance."""
        numbers = self._numbers(line)
        if len(numbers) < max(len(self.along) - 1, MIN_PLAYERS):
            return False
        nameless = (has_names and not self.label(line).text) or self._is_called(line, MAYBE_SUMMARY)
        checks = []
        for place in self.along:
            figures = [plain_number(self.cell(other, place).text) for other in (line, *others)]
            if None not in figures:
                checks.append([figure for figure in figures if figure is not None])
        if len(checks) * 2 < len(numbers):  # the scores are words, and these are not even brackets
            return nameless or (not checks and not set(numbers) <= {0, BATTLE_POINTS / 2, BATTLE_POINTS})

        def agree(summary: Callable[[list[float]], float], rounding: float) -> bool:
            matches = sum(abs(summary(terms) - result) < rounding for result, *terms in checks)
            return matches >= max(len(checks) - 1, MIN_PLAYERS)

        if nameless:
            return any(agree(summary, _TO_UNITS) for summary in _SUMMARIES)
        if len(set(numbers)) == 1 or any(len(set(terms)) == 1 for _, *terms in checks[:-1]):
            return False
        have_decimals = sum(number % 1 > 0 for number in numbers) > 1
        return (have_decimals and agree(fmean, _TO_TENTHS)) or (all(numbers) and agree(sum, _TO_TENTHS))

    def _without_a_tail(self, lines: list[int]) -> Iterator[list[int]]:
        """Without what follows a gap, or without last lines that are mostly empty: a legend, often."""
        for end in range(len(lines) - 1, MIN_PLAYERS - 1, -1):
            after_a_gap = (
                not any(self.texts(lines[end] - 1)) and lines[end] - lines[end - 1] > lines[1] - lines[0]
            )
            if after_a_gap or all(self._is_a_legend(line) for line in lines[end:]):
                yield lines[:end]

    def _is_a_legend(self, line: int) -> bool:
        label = self.label(line).text
        return bool(label) and sum(map(self.is_mark, self.texts(line))) * 2 < len(self.along)


def _unlike_names(strip: Strip) -> tuple[bool, ...]:
    texts = [folded(cell.text) for cell in strip.cells if cell.text]
    about_scenarios = sum(map(is_about_scenarios, texts)) * 2 > len(texts) or is_about_scenarios(strip.corner)
    counters = all(len(text) == 1 or text.isdigit() for text in texts)
    gaps_or_repeats = len(set(texts)) < len(strip.cells)
    return len(set(texts)) == 1, counters, about_scenarios, gaps_or_repeats, not strip.corner


def _carried_on(cells: Sequence[Cell]) -> list[Cell]:
    """A label stands for the blanks after it, which is how a merged cell is saved."""
    carried = list(cells[:1])
    for cell in cells[1:]:
        carried.append(cell if cell.text else carried[-1])
    return carried


def _halves(cells: list[Cell]) -> list[list[Cell]]:
    """Labels such as "Orks best" and "Orks worst" are two strips in one."""
    roles, rests = zip(*(role_in(cell.text) for cell in cells), strict=True)
    if Role.SCORE in roles or not all(rests):
        return [cells]
    return [
        [cell._replace(text=rest) for cell, rest in zip(cells, rests, strict=True)],
        [Cell(r.name) for r in roles],
    ]


def _shared_out(lines: list[int], names: list[Cell], strips: list[list[Cell]], size: int) -> Naming | None:
    """Each player's first line makes the first part, and so on, unless another strip titles the parts."""
    keys = [folded(cell.text) for cell in names]
    count = len(lines) // size
    if "" in keys or set(Counter(keys).values()) != {count}:
        return None
    players = {key: names[keys.index(key)] for key in keys}
    for strip in strips:
        titles = [folded(cell.text) for cell in strip]
        line_of = dict(zip(zip(titles, keys, strict=True), lines, strict=True))
        if len(set(titles)) == count and len(line_of) == len(lines):
            spellings = {title: strip[titles.index(title)].text for title in titles}
            parts = [
                Part([line_of[title, key] for key in players], text) for title, text in spellings.items()
            ]
            return Naming(list(players.values()), parts)
    shares = [[line for line, key in zip(lines, keys, strict=True) if key == player] for player in players]
    return Naming(list(players.values()), [Part(list(part)) for part in zip(*shares, strict=True)])
