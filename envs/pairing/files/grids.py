"""Cutting a block of scores into square layers with names."""

from collections.abc import Callable, Container, Iterator
from itertools import product

from wargym.envs.core.language import say
from wargym.envs.pairing.codes import MAX_PLAYERS, MIN_PLAYERS
from wargym.envs.pairing.files.axes import Axis, Naming, Part
from wargym.envs.pairing.files.blocks import MOST_STRIPS, BlockFinder
from wargym.envs.pairing.files.cells import Cell, Tab, folded, name_in
from wargym.envs.pairing.files.layers import (
    Candidate,
    Layer,
    Titles,
    check_names,
    check_team_size,
    unequal_teams,
)
from wargym.envs.pairing.files.problems import Problem, SheetError
from wargym.envs.pairing.files.vocabulary import is_about_scenarios

_MOST_LINES = 40 * MAX_PLAYERS


def find_grids(tab: Tab, is_mark: Callable[[str], bool], dropped: Container[str]) -> list[Candidate]:
    return [_Block(tab, down, across, dropped).read() for down, across in BlockFinder(tab, is_mark).blocks()]


class _Block:
    """A rectangle of marks, to be cut into square layers."""

    def __init__(self, tab: Tab, down: Axis, across: Axis, dropped: Container[str]) -> None:
        self.tab, self.down, self.across = tab, down, across
        self.first = tab.cell(down.filled[0], across.filled[0])
        self.notes: list[str] = []
        down.drop(dropped)
        across.drop(dropped)

    def read(self) -> Candidate:
        marks = len(self.down.filled) * len(self.across.filled)
        labels = frozenset(folded(self.across.label(line).text) for line in self.across.filled) - {""}
        try:
            return Candidate(self.first, marks, self._layers(), self.notes, labels=labels)
        except SheetError as error:
            return Candidate(self.first, marks, error=error, labels=labels)

    def _layers(self) -> list[Layer]:
        shape = len(self.down.filled), len(self.across.filled)
        if min(shape) < MIN_PLAYERS - 1 or max(shape) > _MOST_LINES or min(shape) > 4 * MAX_PLAYERS:
            cause = say(
                "the grid that starts here is {rows} by {columns}, and a team has {least} to {most} players",
                rows=shape[0],
                columns=shape[1],
                least=MIN_PLAYERS,
                most=MAX_PLAYERS,
            )
            raise self.first.error(Problem.TEAM_SIZE, cause, "range")
        down, across = (list(dict.fromkeys(map(tuple, axis.choices()))) for axis in (self.down, self.across))
        errors = []
        for rows, columns in product(map(list, down), map(list, across)):
            for size in range(min(len(rows), len(columns)), 0, -1):
                try:
                    if layers := self._cut(rows, columns, size):
                        self._note_what_is_left(rows, columns, layers)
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
        is_half = _is_in_halves(ours) or _is_in_halves(theirs)
        return [
            Layer(
                us,
                theirs.names,
                [[self.tab.cell(row, column) for column in right.lines] for row in left.lines],
                Titles(right.title, left.title, theirs.corner, self._heading(left, right), self.tab.name),
                is_half,
            )
            for left, right in product(_parts(ours), _parts(theirs))
        ]

    def _rosters(self, rows: list[int], size: int) -> tuple[list[Cell], list[Cell]] | None:
        """Above a grid whose rows have no labels, a line of our names and then a line of theirs."""
        if self.down.strips_of(rows, size):
            return None
        lines = [[cell for cell in self.tab.row(row) if cell.text] for row in self.across.strips[:2]]
        if len(lines) < 2 or any(abs(len(line) - size) > 1 for line in lines):
            return None
        them, us = lines
        if len(us) != len(them):
            raise unequal_teams(self.first, us, them)
        if len(us) < size:
            return None
        us, them = us[-size:], them[-size:]  # each may start with its team's name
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
        self.notes.append(
            say("The columns are scenarios, so each army scores the same against every opponent.")
        )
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
        for row in range(left.lines[0] - 1, max(left.lines[0] - 2 * MOST_STRIPS, -1), -1):
            texts = [text for text in self.tab.rows[row][start : right.lines[-1] + 1] if text]
            if texts and row not in self.across.strips:
                return " ".join(texts) if len(texts) <= 2 else ""
            if len(texts) == 2:
                return " ".join(texts)
        return ""

    def _note_what_is_left(self, rows: list[int], columns: list[int], layers: list[Layer]) -> None:
        used = {cell.text for cell in layers[0].them} | {layer.titles.heading for layer in layers}
        lines = (
            {line: axis.label(line) for line in axis.left_out(kept, used)}
            for axis, kept in ((self.down, rows), (self.across, columns))
        )
        self.notes += self.tab.left_out(*lines)

    def _unequal(self) -> SheetError:
        teams = []
        for axis in (self.down, self.across):
            labels = [axis.label(line) for line in min(list(axis.choices())[:2], key=len)]
            named = {folded(cell.text): cell for cell in labels if cell.text}
            in_shares = named and len(labels) % len(named) == 0
            teams.append(list(named.values()) if in_shares else labels)
        return unequal_teams(self.first, *teams)


def _is_in_halves(naming: Naming) -> bool:
    """Whether each player has two untitled lines, side by side."""
    if len(naming.parts) != 2 or any(part.title for part in naming.parts):
        return False
    return all(
        second == first + 1 for first, second in zip(*(part.lines for part in naming.parts), strict=True)
    )


def _parts(naming: Naming) -> list[Part]:
    if not _is_in_halves(naming):
        return naming.parts
    return [Part(naming.parts[0].lines, "best"), Part(naming.parts[1].lines, "worst")]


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
            and sum(is_mark(c.text) for c in filled) * 2 >= len(filled)
        ):
            titles = Titles("", "", tab.rows[top][left], tab.cell(top - 1, left).text, tab.name)
            yield Layer(model.us, model.them, cells, titles)
