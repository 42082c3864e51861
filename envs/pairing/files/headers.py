"""The header of a table that has a line for each battle, result or team: which column holds what."""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass

from wargym.envs.core.language import say
from wargym.envs.pairing.files.cells import Cell, Tab, column_letters, name_in, words_of
from wargym.envs.pairing.files.problems import Problem

_MOST_ROWS_ABOVE = 40
_LINKS = {"a", "b", "d", "de", "du", "l", "la", "le", "of", "s", "the"}
_VAGUE = {"name", "nom"}  # of anything: a team, its captain, an army


@dataclass(frozen=True)
class Header:
    """A title that holds a keyword is a candidate for its meaning. The one that says least else is taken."""

    tab: Tab
    row: int
    candidates: dict[str, list[int]]
    plain: Container[str]  # the words that say nothing else

    def distance(self, column: int) -> int:
        words = title_words(self.tab.rows[self.row][column])
        return sum(1 if word in _VAGUE else 2 for word in words if word not in self.plain and word.isalpha())

    def column(self, meaning: str, fits: Callable[[int], bool] = lambda _: True, remedy: str = "") -> int:
        """The one column with this meaning. If two are as likely, the reader asks."""
        candidates = list(filter(fits, self.candidates[meaning])) or self.candidates[meaning]
        first, *others = sorted(candidates, key=self.distance)
        if others and self.distance(others[0]) == self.distance(first):
            names = [name_in(self.tab.cell(self.row, column)) for column in (first, others[0])]
            one, other = (
                f"{column_letters(at)} ({name})" for at, name in zip((first, others[0]), names, strict=True)
            )
            cause = say(
                "columns {one} and {other} may both be the {meaning}. Rename the one that is not{remedy}",
                one=one,
                other=other,
                meaning=meaning,
                remedy=remedy,
            )
            raise self.tab.cell(self.row, others[0]).error(Problem.AMBIGUOUS_COLUMN, cause, "drop", names)
        return first

    def unused(self, used: Iterable[int | None]) -> dict[int, Cell]:
        """The title of each other column that holds anything."""
        filled = {at for row in self.tab.rows[self.row + 1 :] for at, text in enumerate(row) if text}
        return {column: self.tab.cell(self.row, column) for column in sorted(filled.difference(used))}


def title_words(title: str) -> set[str]:
    return set(words_of(re.sub(r"(?<=\D)(?=\d)", " ", title)))


def headers(
    tab: Tab, meanings: Callable[[list[str]], Iterable[str]], plain: Iterable[str]
) -> Iterator[Header]:
    """Each of the first rows as a header. `meanings` gives that of each title in a row, or "" for none."""
    known = _LINKS.union(plain) - _VAGUE
    for number, row in enumerate(tab.rows[:_MOST_ROWS_ABOVE]):
        candidates: dict[str, list[int]] = {}
        for column, meaning in enumerate(meanings(row)):
            if meaning:
                candidates.setdefault(meaning, []).append(column)
        yield Header(tab, number, candidates, known)
