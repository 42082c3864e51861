"""Finding where the scores lie in a tab, among titles, totals, legends and notes."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from wargym.envs.pairing.codes import MAX_PLAYERS
from wargym.envs.pairing.files.axes import Axis
from wargym.envs.pairing.files.cells import Tab
from wargym.envs.pairing.files.marks import NO_ESTIMATE, word_of

BLANK, MARK, TEXT = " ", "m", "t"
MOST_STRIPS = 4
_LONGEST_STRAY = 8


class BlockFinder:
    """Each cell is a mark, text or blank. A block is where marks prevail, and its labels lie beside it."""

    def __init__(self, tab: Tab, is_mark: Callable[[str], bool]) -> None:
        self.tab, self.is_mark = tab, is_mark
        marks = Counter(text for row in tab.rows for text in row if is_mark(text))
        words = Counter({text: count for text, count in marks.items() if text[0].isalpha()})
        # A, D and G are grades, but also players. A few lone letters among numbers are taken for names.
        are_names = words.total() * 3 <= marks.total() and all(len(w) == 1 and words[w] <= 2 for w in words)
        self._marks = marks.keys() - words.keys() if are_names else set(marks)
        self._lead = 0 if are_names else 1  # by how many marks must outnumber text
        self.kinds = ["".join(map(self._kind, row)) for row in tab.rows]

    def blocks(self) -> Iterator[tuple[Axis, Axis]]:
        """The rows and the columns of each block."""
        for band in self._bands():
            for columns in self._runs(band):
                between = range(band[0], band[-1] + 1)
                rows = [row for row in between if self._across(row, columns).count(MARK) > (row not in band)]
                while self._has_a_spoilt_edge(rows, columns):
                    rows, columns = [*rows, rows[-1] + 1], [*columns, columns[-1] + 1]
                yield self._axes(rows, columns)

    def _has_a_spoilt_edge(self, rows: list[int], columns: list[int]) -> bool:
        """Whether the next row and column are both full, as a last player's are when no cell is a score."""
        row, column = rows[-1] + 1, columns[-1] + 1
        if row == self.tab.height or column == self.tab.width:
            return False
        is_a_header = row + 1 < self.tab.height and self._has_scores(row + 1)
        return not is_a_header and BLANK not in self._across(row, [*columns, column]) + self._down(
            column, rows
        )

    def _kind(self, text: str) -> str:
        return BLANK if not text or word_of(text) in NO_ESTIMATE else MARK if text in self._marks else TEXT

    def _across(self, row: int, columns: Sequence[int]) -> str:
        return "".join(self.kinds[row][column] for column in columns)

    def _down(self, column: int, rows: Sequence[int]) -> str:
        return "".join(self.kinds[row][column] for row in rows)

    def _prevail(self, kinds: str) -> bool:
        return MARK in kinds and kinds.count(MARK) >= kinds.count(TEXT) + self._lead

    def _has_scores(self, row: int) -> bool:
        return self.kinds[row].count(MARK) > 1 and self._prevail(self.kinds[row].strip(BLANK + TEXT))

    def _are_labels(self, rows: Sequence[int], columns: Sequence[int]) -> bool:
        """Whether a line is mostly text, and not just one stray word, such as x, over and over."""
        cells = [(self.kinds[row][column], self.tab.rows[row][column]) for row in rows for column in columns]
        texts = [text for kind, text in cells if kind == TEXT]
        if len(texts) < 2 or self._prevail("".join(kind for kind, _ in cells)):
            return False
        return len(set(texts)) > 1 or len(texts[0]) > _LONGEST_STRAY

    def _bands(self) -> Iterator[list[int]]:
        """The rows of scores between one header, or one change of shape, and the next."""
        band: list[int] = []
        marked: list[int] = []
        for row, kinds in enumerate(self.kinds):
            scored = self._has_scores(row)
            if band and (self._starts_anew(row, band) if scored else self._are_labels([row], marked)):
                yield band
                band = []
            if scored:
                band.append(row)
                marked = [column for column, kind in enumerate(kinds) if kind == MARK]
        yield band

    def _starts_anew(self, row: int, band: list[int]) -> bool:
        """After an empty row, marks that are far fewer or reach further right are a legend or the like."""
        if all(kinds.strip() for kinds in self.kinds[band[-1] + 1 : row]):
            return False
        top = self.kinds[max(band[0] - 2, 0) : band[0] + 1]
        reaches_further = self.kinds[row].rindex(MARK) >= max(len(kinds.rstrip()) for kinds in top)
        marks, last = self.kinds[row].count(MARK), self.kinds[band[-1]].count(MARK)
        is_under_the_names = self.kinds[row].index(MARK) < min(self.kinds[each].index(MARK) for each in band)
        return reaches_further or marks * 2 <= last or (marks < last and is_under_the_names)

    def _runs(self, rows: list[int]) -> Iterator[list[int]]:
        """The columns of scores between one column of labels and the next."""
        run: list[int] = []
        for column in range(self.tab.width + 1):
            if column == self.tab.width or self._are_labels(rows, [column]):
                if len(run) > 1 and sum(MARK in self._across(row, run) for row in rows) > 1:
                    yield run
                run = []
            elif self._prevail(self._down(column, rows)):
                run.append(column)

    def _axes(self, rows: list[int], columns: list[int]) -> tuple[Axis, Axis]:
        headers = self._headers(rows[0], columns)
        labels = self._labels(range(columns[0] - 1, -1, -1), rows)[::-1]
        if not labels and len(headers) == 1:
            labels = self._labels(range(columns[-1] + 1, self.tab.width), rows)

        def is_idle_row(row: int) -> bool:
            is_below = row > max(headers, default=rows[0]) and any(self.tab.rows[row])
            return is_below and not self._has_scores(row) and not self._are_labels([row], columns)

        def is_idle_column(column: int) -> bool:
            is_spoken_for = column in labels or self._prevail(self._down(column, rows))
            return not is_spoken_for and not self._are_labels(rows, [column])

        idle_rows = _around(rows, self.tab.height, is_idle_row)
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
        return [row for row in clear if len(self._across(row, columns).replace(BLANK, "")) > 1][:MOST_STRIPS]

    def _labels(self, columns: range, rows: list[int]) -> list[int]:
        """Those of these columns that hold text, up to the first that holds scores."""
        clear = takewhile(lambda column: not self._prevail(self._down(column, rows)), columns)
        return [column for column in clear if self._down(column, rows).count(TEXT) > 1][:MOST_STRIPS]


def _around(lines: list[int], end: int, is_idle: Callable[[int], bool]) -> list[int]:
    """The idle lines among these, and those that carry on from them at either end."""
    among = [line for line in set(range(lines[0], lines[-1])).difference(lines) if is_idle(line)]
    before, after = range(lines[0] - 1, -1, -1), range(lines[-1] + 1, end)
    return sorted([*takewhile(is_idle, before), *among, *takewhile(is_idle, after)])
