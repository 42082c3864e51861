"""Finding grids of scores in a tab, wherever they lie among titles, totals, legends and notes."""

from collections.abc import Callable, Container, Iterator
from itertools import product, takewhile

from wargym.envs.pairing.sheet import MAX_PLAYERS, MIN_PLAYERS
from wargym.envs.pairing.sheets.axes import Axis, Naming, Part
from wargym.envs.pairing.sheets.cells import Cell, Tab, column_letters, folded
from wargym.envs.pairing.sheets.layers import (
    Find,
    Layer,
    Titles,
    check_names,
    check_team_size,
    name_in,
    unequal_teams,
)
from wargym.envs.pairing.sheets.marks import NO_ESTIMATE, word_of
from wargym.envs.pairing.sheets.problems import Problem, SheetError
from wargym.envs.pairing.sheets.vocabulary import is_about_scenarios

BLANK, MARK, TEXT = " ", "m", "t"
_MOST_STRIPS = 4
_MOST_LINES = 40 * MAX_PLAYERS


class GridFinder:
    """Each cell is a mark, text or blank. Grids are where marks prevail, and names are the text beside them."""

    def __init__(self, tab: Tab, is_mark: Callable[[str], bool], dropped: Container[str]) -> None:
        self.tab, self.is_mark, self.dropped = tab, is_mark, dropped
        self.kinds = ["".join(map(self._kind, row)) for row in tab.rows]

    def finds(self) -> Iterator[Find]:
        for rows in self._bands():
            for columns in self._runs(rows):
                block = _Block(self.tab, *self._axes(rows, columns), self.dropped)
                yield block.read(sum(self._across(row, columns).count(MARK) for row in rows))

    def _kind(self, text: str) -> str:
        return BLANK if not text or word_of(text) in NO_ESTIMATE else MARK if self.is_mark(text) else TEXT

    def _across(self, row: int, columns: list[int]) -> str:
        return "".join(self.kinds[row][column] for column in columns)

    def _down(self, column: int, rows: list[int]) -> str:
        return "".join(self.kinds[row][column] for row in rows)

    def _has_scores(self, row: int) -> bool:
        span = self.kinds[row].strip(BLANK + TEXT)
        return span.count(MARK) > max(span.count(TEXT), 1)

    def _bands(self) -> Iterator[list[int]]:
        """The rows of scores between one header and the next."""
        band: list[int] = []
        for row, kinds in enumerate(self.kinds):
            if self._has_scores(row):
                band.append(row)
            elif (
                band
                and sum(pair == (MARK, TEXT) for pair in zip(self.kinds[band[-1]], kinds, strict=True)) > 1
            ):
                yield band
                band = []
        yield band

    def _runs(self, rows: list[int]) -> Iterator[list[int]]:
        """The columns of scores between one column of text and the next."""
        run: list[int] = []
        for column in range(self.tab.width + 1):
            kinds = self._down(column, rows) if column < self.tab.width else TEXT * 2
            if kinds.count(MARK) > kinds.count(TEXT):
                run.append(column)
            elif kinds.count(TEXT) > 1:
                if len(run) > 1 and sum(MARK in self._across(row, run) for row in rows) > 1:
                    yield run
                run = []

    def _axes(self, band: list[int], columns: list[int]) -> tuple[Axis, Axis]:
        rows = [
            row
            for row in range(band[0], band[-1] + 1)
            if self._across(row, columns).count(MARK) > (row not in band)
        ]
        headers, labels = self._headers(rows[0], columns), self._labels(columns[0], rows)

        def is_idle_row(row: int) -> bool:
            return (
                any(self.tab.rows[row])
                and not self._has_scores(row)
                and row not in headers
                and self._across(row, columns).count(TEXT) < 2
            )

        def is_idle_column(column: int) -> bool:
            return column not in labels and len(self._down(column, rows).replace(BLANK, "")) < 2

        idle_rows = _around(rows, self.tab.height, is_idle_row)
        idle_rows = [row for row in idle_rows if row > max(headers, default=rows[0])]
        idle_columns = _around(columns, self.tab.width, is_idle_column)
        down = Axis(self.tab.cell, self.is_mark, rows, idle_rows, labels, columns, headers)
        across = Axis(
            lambda c, r: self.tab.cell(r, c), self.is_mark, columns, idle_columns, headers, rows, labels
        )
        for axis, strips in ((down, headers), (across, labels)):
            if not strips and axis.has_an_index():
                strips.append(axis.filled[0])
        return down, across

    def _headers(self, top: int, columns: list[int]) -> list[int]:
        """The rows of text above the scores, the nearest first."""
        above = range(top - 1, max(top - 1 - MAX_PLAYERS, -1), -1)
        clear = takewhile(lambda row: not self._has_scores(row), above)
        return [row for row in clear if len(self._across(row, columns).replace(BLANK, "")) > 1][:_MOST_STRIPS]

    def _labels(self, left: int, rows: list[int]) -> list[int]:
        """The columns of text before the scores, from the left."""
        before = {column: self._down(column, rows) for column in range(left - 1, -1, -1)}
        clear = takewhile(lambda column: before[column].count(MARK) <= before[column].count(TEXT), before)
        return [column for column in clear if before[column].count(TEXT) > 1][:_MOST_STRIPS][::-1]


def _around(lines: list[int], end: int, is_idle: Callable[[int], bool]) -> list[int]:
    """The idle lines among these, and those that carry on from them at either end."""
    among = [line for line in set(range(lines[0], lines[-1])).difference(lines) if is_idle(line)]
    before, after = range(lines[0] - 1, -1, -1), range(lines[-1] + 1, end)
    return sorted([*takewhile(is_idle, before), *among, *takewhile(is_idle, after)])


class _Block:
    """A rectangle of marks, to be cut into square layers."""

    def __init__(self, tab: Tab, down: Axis, across: Axis, dropped: Container[str]) -> None:
        self.tab, self.down, self.across = tab, down, across
        self.first = tab.cell(down.filled[0], across.filled[0])
        self.notes: list[str] = []
        down.drop(dropped)
        across.drop(dropped)

    def read(self, marks: int) -> Find:
        labels = frozenset(folded(self.across.label(line).text) for line in self.across.filled) - {""}
        try:
            return Find(self.first, marks, self._layers(), self.notes, labels=labels)
        except SheetError as error:
            return Find(self.first, marks, error=error, labels=labels)

    def _layers(self) -> list[Layer]:
        shape = len(self.down.filled), len(self.across.filled)
        if min(shape) < MIN_PLAYERS - 1 or max(shape) > _MOST_LINES or min(shape) > 4 * MAX_PLAYERS:
            cause = f"the grid that starts here is {shape[0]} by {shape[1]}, and a team has {MIN_PLAYERS} to {MAX_PLAYERS} players"
            raise self.first.error(Problem.TEAM_SIZE, cause, "range")
        down, across = (list(dict.fromkeys(map(tuple, axis.choices()))) for axis in (self.down, self.across))
        errors = []
        for rows, columns in product(map(list, down), map(list, across)):
            for size in range(min(len(rows), len(columns)), 0, -1):
                try:
                    if layers := self._cut(rows, columns, size):
                        self._note_what_is_left(rows, columns, layers[0])
                        return layers
                except SheetError as error:
                    errors.append(error)
        raise errors[0] if errors else self._unequal()

    def _cut(self, rows: list[int], columns: list[int], size: int) -> list[Layer]:
        if layers := self._by_scenario(rows, columns):
            return layers
        if len(rows) % size or len(columns) % size or size < min(MIN_PLAYERS, len(rows), len(columns)):
            return []
        rosters = self._rosters(rows, size) if len(columns) == size else None
        ours = self.down.naming(rows, size)
        theirs = Naming(rosters[1], [Part(columns)]) if rosters else self.across.naming(columns, size)
        if not ours or not theirs:
            return []
        check_team_size(self.first, size)
        us = rosters[0] if rosters else ours.names
        halves = [_is_in_halves(naming) for naming in (ours, theirs)]
        ours, theirs = (
            _titled(naming) if half else naming for naming, half in zip((ours, theirs), halves, strict=True)
        )
        return [
            Layer(
                us,
                theirs.names,
                [[self.tab.cell(row, column) for column in right.lines] for row in left.lines],
                Titles(right.title, left.title, theirs.corner, self._heading(left, right), self.tab.name),
                any(halves),
            )
            for left, right in product(ours.parts, theirs.parts)
        ]

    def _rosters(self, rows: list[int], size: int) -> tuple[list[Cell], list[Cell]] | None:
        """Above a grid whose rows have no labels, a line of our names and then a line of theirs."""
        if self.down.strips_of(rows, size):
            return None
        lines = [[cell for cell in self.tab.row(row) if cell.text] for row in self.across.strips[:2]]
        if len(lines) < 2 or any(len(line) not in (size, size + 1) for line in lines):
            return None
        them, us = (line[-size:] for line in lines)
        check_names(us)
        check_names(them)
        return us, them

    def _by_scenario(self, rows: list[int], columns: list[int]) -> list[Layer]:
        """A grid of our armies by scenario, which scores each army the same against every opponent."""
        strips = self.across.strips_of(columns, len(columns))
        for strip in strips:
            named = sum(is_about_scenarios(cell.text) for cell in strip.cells) * 2 > len(columns)
            if not named and not ("\\" in strip.corner and is_about_scenarios(strip.corner.split("\\")[-1])):
                return []
        if not strips or not (ours := self.down.naming(rows, len(rows))):
            return []
        check_team_size(self.first, len(rows))
        self.notes.append("The columns are scenarios, so each army scores the same against every opponent.")
        return [
            Layer(
                ours.names,
                [],
                [[self.tab.cell(row, column)] * len(rows) for row in rows],
                Titles(name_in(title)),
            )
            for column, title in zip(columns, strips[0].cells, strict=True)
        ]

    def _heading(self, left: Part, right: Part) -> str:
        """The text that stands alone above a layer, or above its header."""
        start = min(self.down.strips, default=right.lines[0])
        for row in range(left.lines[0] - 1, max(left.lines[0] - 2 * _MOST_STRIPS, -1), -1):
            texts = [text for text in self.tab.rows[row][start : right.lines[-1] + 1] if text]
            if texts and row not in self.across.strips:
                return " ".join(texts) if len(texts) <= 2 else ""
            if len(texts) == 2:
                return " ".join(texts)
        return ""

    def _note_what_is_left(self, rows: list[int], columns: list[int], layer: Layer) -> None:
        left = [
            f"{where} ({name_in(label)})" if label.text else where
            for axis, kept, place in ((self.down, rows, _row_name), (self.across, columns, _column_name))
            for line in sorted(axis.filled + axis.unfilled)
            if line not in kept and line not in axis.corners and (label := axis.label(line)) not in layer.them
            if line in axis.filled
            or (axis is self.across and label.text)
            or (label.text and kept[0] < line < kept[-1] == kept[0] + len(layer.cells))
            if (where := place(line))
        ]
        if left:
            self.notes.append(
                f"Left out{f' of {self.tab.name}' if self.tab.prefix else ''}: {', '.join(left)}."
            )

    def _unequal(self) -> SheetError:
        teams = []
        for axis in (self.down, self.across):
            labels = [axis.label(line) for line in min(list(axis.choices())[:2], key=len)]
            named = {folded(cell.text): cell for cell in labels if cell.text}
            shares = len(labels) / len(named) if named else 0
            teams.append(list(named.values()) if shares > 1 and shares.is_integer() else labels)
        return unequal_teams(self.first, *teams)


def _row_name(row: int) -> str:
    return f"row {row + 1}"


def _column_name(column: int) -> str:
    return f"column {column_letters(column)}"


def _is_in_halves(naming: Naming) -> bool:
    """Whether each player has two untitled lines, side by side."""
    if len(naming.parts) != 2 or any(part.title for part in naming.parts):
        return False
    return all(
        second == first + 1 for first, second in zip(*(part.lines for part in naming.parts), strict=True)
    )


def _titled(naming: Naming) -> Naming:
    best, worst = naming.parts
    return naming._replace(parts=[Part(best.lines, "best"), Part(worst.lines, "worst")])


def find_echoes(
    tab: Tab, model: Layer, taken: Container[Cell], is_mark: Callable[[str], bool]
) -> Iterator[Layer]:
    """Grids with the names of `model` but too few scores to have been found: a scenario's exceptions."""
    us, them = ([folded(cell.text) for cell in names] for names in (model.us, model.them))
    for top in range(tab.height - len(us)) if us and them else ():
        header = [folded(text) for text in tab.rows[top]]
        if not set(them) <= set(header) or (left := header.index(them[0]) - 1) < 0:
            continue
        rows = range(top + 1, top + 1 + len(us))
        cells = [[tab.cell(row, header.index(name)) for name in them] for row in rows]
        filled = [cell for line in cells for cell in line if cell.text]
        is_new = not any(cell in taken for line in cells for cell in line)
        if (
            is_new
            and [folded(tab.rows[row][left]) for row in rows] == us
            and all(is_mark(c.text) for c in filled)
        ):
            titles = Titles("", "", tab.rows[top][left], tab.cell(top - 1, left).text, tab.name)
            yield Layer(model.us, model.them, cells, titles)
