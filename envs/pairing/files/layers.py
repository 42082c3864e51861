"""One square of cells with the names of its rows and columns: what every layout is reduced to."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from wargym.envs.core.errors import nearest
from wargym.envs.core.language import say
from wargym.envs.pairing.codes import MAX_PLAYERS, MIN_PLAYERS
from wargym.envs.pairing.files.cells import Cell, folded, name_in, quoted
from wargym.envs.pairing.files.problems import Problem, SheetError


class Titles(NamedTuple):
    """Everything that may say which scenario or table a layer is about, the most particular first."""

    column: str = ""
    row: str = ""
    corner: str = ""
    heading: str = ""
    tab: str = ""


@dataclass(frozen=True)
class Layer:
    us: Sequence[Cell]  # empty where the file gives no names
    them: Sequence[Cell]
    cells: Sequence[Sequence[Cell]]
    titles: Titles
    is_half: bool = False  # one of two untitled cells for each battle, taken for its best and worst scores

    @property
    def first(self) -> Cell:
        return self.cells[0][0]

    def transposed(self) -> Self:
        return replace(self, us=self.them, them=self.us, cells=list(zip(*self.cells, strict=True)))

    def has_the_teams_of(self, other: "Layer") -> bool:
        """Whether they are about the same two teams, give or take a slip in a name."""
        sides = (self.us, other.us), (self.them, other.them)
        strangers = [_keys(names) - _keys(known) for names, known in sides if known]
        return len(self.cells) == len(other.cells) and all(len(names) <= 1 for names in strangers)

    def in_the_order_of(self, other: "Layer", notes: list[str]) -> Self:
        if len(self.cells) != len(other.cells):
            cause = say(
                "the grid that starts here has {n} players a side, and the first has {first}. Leave someone"
                " out with --drop NAME",
                n=len(self.cells),
                first=len(other.cells),
            )
            raise self.first.error(Problem.UNEQUAL_TEAMS, cause, "drop")
        rows, columns = (
            _order(*pair, len(self.cells), notes) for pair in ((self.us, other.us), (self.them, other.them))
        )
        cells = [[self.cells[row][column] for column in columns] for row in rows]
        return replace(self, us=other.us, them=other.them, cells=cells)


@dataclass
class Candidate:
    """A block of cells that looks like scores: its layers, or else why it has none."""

    first: Cell
    marks: int
    layers: list[Layer] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    error: SheetError | None = None
    labels: frozenset[str] = frozenset()  # folded


def check_names(names: Sequence[Cell]) -> None:
    seen: dict[str, Cell] = {}
    for cell in names:
        if not cell.text:
            cause = say(
                "a name is missing. Give one with {option}, or the grid's area with --range",
                option=cell.retype("NAME"),
            )
            raise cell.error(Problem.MISSING_NAME, cause, "cells")
        if (earlier := seen.setdefault(folded(cell.text), cell)) is not cell:
            rename = cell.retype(f"{name_in(cell)} 2")
            cause = say(
                "the name {name!r} is repeated from {cell}. Rename it with {option}",
                name=name_in(cell),
                cell=earlier.address,
                option=rename,
            )
            raise cell.error(Problem.REPEATED_NAME, cause, "cells")


def check_team_size(first: Cell, players: int) -> None:
    if not MIN_PLAYERS <= players <= MAX_PLAYERS:
        cause = say(
            "the grid that starts here has {n} players a side, and the limit is {least} to {most}",
            n=players,
            least=MIN_PLAYERS,
            most=MAX_PLAYERS,
        )
        raise first.error(Problem.TEAM_SIZE, cause, "range")


def unequal_teams(first: Cell, us: Sequence[Cell], them: Sequence[Cell]) -> SheetError:
    larger = max(us, them, key=len)
    last = larger[-1] if larger[-1].address else first
    example = quoted(name_in(last)) if last.text and last is not first else "NAME"
    cause = say(
        "the teams are unequal: {us} of us and {them} of them. Leave someone out, as with --drop {example},"
        " or give the area of the grid and its names with --range",
        us=len(us),
        them=len(them),
        example=example,
    )
    return last.error(Problem.UNEQUAL_TEAMS, cause, "drop", [name_in(cell) for cell in larger if cell.text])


def _keys(names: Sequence[Cell]) -> set[str]:
    return {folded(cell.text) for cell in names}


def _order(names: Sequence[Cell], wanted: Sequence[Cell], size: int, notes: list[str]) -> list[int]:
    """Where each wanted name is. One that is missing is matched with the one that is left over."""
    if not names or not wanted:
        return list(range(size))
    places = {folded(cell.text): at for at, cell in enumerate(names)}
    strangers = [cell for cell in names if folded(cell.text) not in _keys(wanted)]
    missing = [cell for cell in wanted if folded(cell.text) not in places]
    if len(strangers) > 1:
        cell, choices = strangers[0], [cell.text for cell in missing]
        rename = cell.retype(nearest(cell.text, choices) or choices[0])
        cause = say(
            "{name!r} is not a name of the first grid. Rename it with {option}",
            name=name_in(cell),
            option=rename,
        )
        raise cell.error(Problem.UNKNOWN_NAME, cause, "cells", choices)
    for stranger, cell in zip(strangers, missing, strict=True):
        places[folded(cell.text)] = places[folded(stranger.text)]
        words = {"stranger": name_in(stranger), "cell": stranger.address, "name": name_in(cell)}
        notes.append(say("{stranger!r} in {cell} is taken for {name!r}, the one name left.", **words))
    return [places[folded(cell.text)] for cell in wanted]
