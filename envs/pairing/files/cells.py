"""Tabs of text, and their cells as a spreadsheet names them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, Self

from wargym.envs.core.errors import InputError, fault
from wargym.envs.core.language import say
from wargym.envs.pairing.files.problems import Problem, SheetError

MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 5_000, 256, 200_000
_LONGEST_TEXT = 200  # the rest of a long note is of no use
_MOST_LISTED = 12
_PLACEHOLDERS = {"a renseigner", "tbd", "?"}

_ADDRESS = re.compile(r"\$?([A-Z]{1,3})\$?([1-9][0-9]{0,6})", re.IGNORECASE | re.ASCII)
_FORMULA_GUARD = re.compile(r"""^'(?=[-+=@])|^="(.*)"$""")  # how people keep `++` from being a formula


class Cell(NamedTuple):
    text: str
    source: str = ""  # the file
    address: str = ""  # such as B4 or Round 2!B4; empty for a cell that the file lacks

    @property
    def place(self) -> str:
        return (
            say("{source}: cell {address}", source=self.source, address=self.address)
            if self.address
            else self.source
        )

    def error(self, problem: Problem, cause: str, option: str, choices: Sequence[str] = ()) -> SheetError:
        return SheetError(f"{self.place}: {cause}", problem, option, self.address, choices)

    def retype(self, example: str) -> str:
        """The option that replaces this cell's text."""
        return f"--cell {quoted(f'{self.address}={example}')}"


@dataclass(frozen=True)
class Tab:
    """A rectangle of trimmed text: a whole text file, or one tab of a workbook."""

    source: str
    name: str
    rows: list[list[str]]
    prefix: str = ""  # what sets its addresses apart from those of other tabs

    @classmethod
    def of(cls, source: str, name: str, rows: Iterable[Sequence[str]], prefix: str = "") -> Self:
        kept: dict[int, list[str]] = {}
        empty, width = cls(source, name, [], prefix), 0
        for number, row in enumerate(rows):
            texts = [text and _tidy(text) for text in row]
            if length := max((at + 1 for at, text in enumerate(texts) if text), default=0):
                width = max(width, length)
                if cause := past_the_limit(number + 1, width):
                    raise empty.refusal(cause)
                kept[number] = texts[:length]
        padded = [
            (kept.get(number, []) + [""] * width)[:width] for number in range(max(kept, default=-1) + 1)
        ]
        return replace(empty, rows=padded)

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.rows[0]) if self.rows else 0

    def cell(self, row: int, column: int) -> Cell:
        inside = 0 <= row < self.height and 0 <= column < self.width
        address = f"{self.prefix}{column_letters(column)}{row + 1}"
        return Cell(self.rows[row][column] if inside else "", self.source, address)

    def row(self, row: int) -> list[Cell]:
        return [self.cell(row, column) for column in range(self.width)]

    def refusal(self, cause: str) -> InputError:
        if self.prefix:
            return fault(
                "{source}: tab {name!r}: {cause}; hide it, or choose one with --tab",
                source=self.source,
                name=self.name,
                cause=cause,
            )
        return fault("{source}: {cause}; copy the grid to a new file", source=self.source, cause=cause)

    def left_out(self, rows: Mapping[int, Cell], columns: Mapping[int, Cell]) -> list[str]:
        """The note, if one is needed, that these lines are not read. Each comes with its label."""
        lines = [(say("row {row}", row=row + 1), label) for row, label in rows.items()]
        lines += [(say("column {column}", column=column_letters(at)), label) for at, label in columns.items()]
        named = [f"{line} ({name_in(label)[:40]})" if label.text else line for line, label in lines]
        listed = ", ".join(named[:_MOST_LISTED]) + ", …" * (len(named) > _MOST_LISTED)
        of_tab = say("Left out of {tab}: {lines}.", tab=self.name, lines=listed)
        return [of_tab if self.prefix else say("Left out: {lines}.", lines=listed)] if lines else []

    def retyped(self, address: str, text: str) -> Self:
        row, column = position(address)
        if cause := past_the_limit(row + 1, column + 1):
            raise self.refusal(cause)
        width = max(self.width, column + 1)
        rows = [line + [""] * (width - len(line)) for line in self.rows + [[]] * (row + 1 - self.height)]
        rows[row][column] = text
        return self.of(self.source, self.name, rows, self.prefix)

    def cropped(self, area: str) -> Self:
        """Only the cells of an area such as B2:H8, at their old addresses."""
        first, _, last = area.partition(":")
        (top, bottom), (left, right) = (
            sorted(ends) for ends in zip(position(first), position(last), strict=True)
        )
        rows = [[""] * min(left, self.width) + line[left : right + 1] for line in self.rows[top : bottom + 1]]
        return self.of(self.source, self.name, [[]] * min(top, self.height) + rows, self.prefix)


def past_the_limit(rows: int, columns: int) -> str:
    """Why a tab this large is refused, or nothing."""
    if rows <= MAX_ROWS and columns <= MAX_COLUMNS and rows * columns <= MAX_CELLS:
        return ""
    limit = say(
        "{rows:,} rows, {columns} columns and {cells:,} cells",
        rows=MAX_ROWS,
        columns=MAX_COLUMNS,
        cells=MAX_CELLS,
    )
    return say(
        "reaches cell {column}{row}, past the limit of {limit}",
        column=column_letters(columns - 1),
        row=rows,
        limit=limit,
    )


def check_extent(source: str, rows: int, columns: int) -> None:
    if cause := past_the_limit(rows, columns):
        raise InputError(f"{source}: {cause}")


def name_in(cell: Cell) -> str:
    """A name on one line. Templates leave a placeholder on the second."""
    first, *others = cell.text.split("\n")
    others = [line for line in others if folded(line) not in _PLACEHOLDERS]
    return f"{first} ({', '.join(others)})" if others else first


def column_letters(column: int) -> str:
    before, letter = divmod(column, 26)
    return (column_letters(before - 1) if before > 0 else "") + chr(ord("A") + letter)


def position(address: str) -> tuple[int, int]:
    """The row and column, from 0, of an address such as B4."""
    match = _ADDRESS.fullmatch(address.strip())
    if not match:
        raise fault(
            "{address!r} is not the address of a cell, such as B4; an area is written B2:H8", address=address
        )
    column = 0
    for letter in match[1].upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(match[2]) - 1, column - 1


@lru_cache(maxsize=4096)
def folded(text: str) -> str:
    """Text without its case, accents and extra spaces, for comparing."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("’", "'"))
    return " ".join("".join(sign for sign in letters if not unicodedata.combining(sign)).split())


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", folded(text))


def quoted(value: str) -> str:
    """An option's value as it is typed at a prompt."""
    return value if re.fullmatch(r"[\w=.:+-]+", value) else repr(value)


def _tidy(text: str) -> str:
    """Trimmed text without control characters. Line breaks stay: names are often written on two lines."""
    if text.isascii() and text.isalnum():
        return text[:_LONGEST_TEXT]
    lines = (" ".join(line.split()) for line in unicodedata.normalize("NFC", text).split("\n"))
    visible = (
        "".join(s for s in line[:_LONGEST_TEXT] if unicodedata.category(s)[0] != "C") for line in lines
    )
    text = "\n".join(filter(None, map(str.strip, visible)))[:_LONGEST_TEXT]
    return _FORMULA_GUARD.sub(lambda match: match[1] or "", text)
