"""The answers that a captain can give to the reader's questions."""

from collections.abc import Sequence

from pydantic import Field

from wargym.envs.core.config import Section
from wargym.envs.core.errors import InputError, fault, unknown
from wargym.envs.pairing.files.cells import Tab, folded, name_in, quoted
from wargym.envs.pairing.files.scores import Pairs


class SheetOptions(Section):
    scale: str | None = Field(None, description="What the cells mean, such as 1-5, symbols or good=14,bad=6.")
    pairs: Pairs | None = Field(None, description="What two numbers in one cell are.")
    blank: str | float | None = Field(None, description="The score, out of 20, of every blank cell.")
    cells: dict[str, str | int | float] = Field({}, description="New text for cells, by address.")
    drop: tuple[str, ...] = Field((), description="Rows and columns to leave out, by name.")
    tab: str | None = Field(None, description="The only tab to read.")
    range: str | None = Field(None, description="The only area to read, names included, such as B2:H8.")
    scenario: str | None = Field(None, description="The grid to keep, or average, or defender-picks.")
    transpose: bool = Field(False, description="Our players are the columns. The scores are still ours.")

    def narrowed(self, tabs: list[Tab]) -> list[Tab]:
        """The main file's tabs, cut down to `tab` and `range`."""
        if self.tab is not None:
            chosen = [tab for tab in tabs if folded(tab.name) == folded(self.tab)]
            if not chosen:
                raise InputError(
                    f"{tabs[0].source}: {unknown('tab', self.tab, filter(None, (t.name for t in tabs)))}"
                )
            tabs = chosen
        return [tab.cropped(self.range) for tab in tabs] if self.range else tabs

    def retyped(self, files: Sequence[list[Tab]]) -> list[list[Tab]]:
        """The files, the main one first, with `cells` typed over them."""
        edited = [list(tabs) for tabs in files]
        for address, text in self.cells.items():
            prefix, bang, place = address.rpartition("!")
            homes = [
                (tabs, at)
                for tabs in (edited if bang else edited[:1])
                for at, tab in enumerate(tabs)
                if not bang or folded(prefix.strip("'")) in (folded(tab.prefix[:-1]), folded(tab.name))
            ]
            if not homes or (len(homes) > 1 and not bang):
                example = quoted(f"{files[0][0].prefix}{place}={text}")
                raise fault(
                    "--cell {address}: which tab is that in? Write it as in --cell {example}",
                    address=address,
                    example=example,
                )
            tabs, at = homes[0]
            tabs[at] = tabs[at].retyped(place, str(text))
        return edited

    def dropped_from(self, tabs: Sequence[Tab]) -> frozenset[str]:
        """`drop`, folded. Each must be in the file."""
        if self.drop:
            cells = [cell for tab in tabs for row in range(tab.height) for cell in tab.row(row) if cell.text]
            known = {folded(text) for cell in cells for text in (name_in(cell), cell.address)}
            for name in self.drop:
                if folded(name) not in known:
                    names = dict.fromkeys(name_in(cell) for cell in cells if any(map(str.isalpha, cell.text)))
                    raise InputError(f"{tabs[0].source}: --drop: {unknown('name', name, names)}")
        return frozenset(map(folded, self.drop))
