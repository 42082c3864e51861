"""What a league, a study or a sweep found, as plain data."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from wargym.envs.core.config import GameConfig
from wargym.envs.core.files import csv_text
from wargym.envs.core.game import Game
from wargym.evaluation.intervals import Estimate
from wargym.evaluation.versions import versions

FORMAT = {"format": "wargym report", "version": 1}

Cell = str | int | float | Estimate | None
Row = dict[str, Any]  # of cells


@dataclass(frozen=True)
class Bars:
    """A plot of one column's intervals, each named by the text in its row."""

    value: str
    par: float | None = None  # where a line is drawn


@dataclass(frozen=True)
class Grid:
    """A table that is read as a square: one column's values, by two others."""

    row: str
    column: str
    value: str
    par: float


@dataclass(frozen=True)
class Curves:
    """A plot of one column's intervals against another, with a line for each value of `series`."""

    x: str
    value: str
    series: str


@dataclass(frozen=True)
class Table:
    name: str  # of its CSV file, and its key in JSON
    title: str
    rows: list[Row]
    note: str = ""
    plot: Bars | Grid | Curves | None = None

    def shown(self) -> tuple[list[str], list[list[Cell]]]:
        """The headings and the lines that people read."""
        if not isinstance(grid := self.plot, Grid):
            return [name.replace("_", " ") for name in self.rows[0]], [[*row.values()] for row in self.rows]
        cells = {(row[grid.row], row[grid.column]): row[grid.value] for row in self.rows}
        rows, columns = (list(dict.fromkeys(names)) for names in zip(*cells, strict=True))
        columns = rows if set(rows) == set(columns) else columns
        lines = [[row, *(cells.get((row, column)) for column in columns)] for row in rows]
        return [f"{grid.row} \\ {grid.column}", *map(str, columns)], lines

    def flat_rows(self) -> list[Row]:
        """An estimate NAME becomes NAME, NAME_low and NAME_high."""
        estimated = {name for row in self.rows for name, cell in row.items() if isinstance(cell, Estimate)}
        return [dict(_flat(row, estimated)) for row in self.rows]


@dataclass(frozen=True)
class Report:
    title: str
    facts: dict[str, Any]  # what was played, and with which versions
    tables: Sequence[Table]
    findings: Sequence[str] = ()

    def to_json(self) -> dict[str, Any]:
        tables = {table.name: table.flat_rows() for table in self.tables}
        return {**FORMAT, "title": self.title, **self.facts, "findings": list(self.findings), **tables}


def played_with(game: Game, agents: Iterable[str], config: GameConfig, seed: int) -> dict[str, Any]:
    changed = config.model_dump(mode="json", exclude_defaults=True, by_alias=True)
    return {**versions(game, agents, config), "config": changed, "seed": seed}


def spell(cell: object) -> str:
    """A cell or a fact, as people read it."""
    if isinstance(cell, dict):
        return ", ".join(f"{key} {spell(value)}" for key, value in cell.items()) or "the default"
    if isinstance(cell, list | tuple):
        return " + ".join(map(spell, cell))
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, int):
        return f"{cell:,}"
    return "" if cell is None else f"{cell:.4g}" if isinstance(cell, float) else str(cell)


def rows_to_csv(rows: Sequence[Row], facts: dict[str, Any]) -> bytes:
    """Every line ends with the versions, so that it still has them when it is pasted elsewhere."""
    stamp = {
        name: spell(fact) for name, fact in facts.items() if name in ("game", "rules") or "version" in name
    }
    lines = ({**row, **stamp}.values() for row in rows)
    rounded = ([round(cell, 6) if isinstance(cell, float) else cell for cell in line] for line in lines)
    return csv_text([list({**rows[0], **stamp}), *rounded]).encode()


def _flat(row: Row, estimated: set[str]) -> Iterator[tuple[str, Any]]:
    for name, cell in row.items():
        if name in estimated:
            yield name, cell and cell.mean
            yield f"{name}_low", cell and cell.low
            yield f"{name}_high", cell and cell.high
        else:
            yield name, cell
