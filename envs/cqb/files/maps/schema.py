"""The TOML of a map."""

import unicodedata
from statistics import mode
from typing import Annotated, Self

import tomli_w
from pydantic import Field, field_validator, model_validator

from wargym.envs.core.config import Document, Section
from wargym.envs.core.errors import fault
from wargym.envs.core.language import say
from wargym.envs.cqb.files.forces.names import Name
from wargym.envs.cqb.rules.profile import MAX_CRATES
from wargym.envs.ground.layout import LONG_SIDE, MAX_PIECES, SHORT_SIDE

FLOOR, WALL, OBSTACLE, CRATE, ANY_ENTRANCE = ".#oCE"
BAND_ENTRANCES = "1234"
LEGEND = "# wall, . floor, o low obstacle, C crate, 1 to 4 a band's entrance, E any entrance"

_OTHER_SPELLINGS = str.maketrans(" Oce", FLOOR + OBSTACLE + CRATE + ANY_ENTRANCE)

Colour = Annotated[str, Field(pattern="^#[0-9a-fA-F]{6}$")]


class Colours(Section):
    floor: Colour = "#d8d2c4"
    wall: Colour = "#4a4641"
    obstacle: Colour = "#a89574"


class AngledWall(Section):
    points: list[tuple[float, float]] = Field(
        min_length=1, max_length=MAX_PIECES, description="Its bends, in inches. One point makes a pillar."
    )
    thickness: float = Field(default=0.5, ge=0.1, le=12, description="Inches.")
    low: bool = Field(default=False, description="It is a low obstacle: it gives cover and blocks nothing.")


class MapFile(Document):
    name: Name | None = Field(default=None, description="Its name; the file's by default.")
    square: float = Field(
        default=1.0, ge=0.5, le=6, description="The side of one character of the grid, in inches."
    )
    grid: str = Field(description=f"The table from above: {LEGEND}.")
    walls: list[AngledWall] = Field(default=[], max_length=MAX_PIECES, description="Walls at any angle.")
    lettering: list[tuple[float, float]] | None = Field(
        default=None,
        max_length=MAX_CRATES,
        description="Roughly where crates A, B and so on stand. By default A is nearest the centre.",
    )
    colours: Colours = Field(default=Colours(), description="Of its floor, walls and obstacles in pictures.")

    @property
    def rows(self) -> list[str]:
        return self.grid.split("\n")

    @property
    def size(self) -> tuple[float, float]:
        """The table's width and depth."""
        return len(self.rows[0]) * self.square, len(self.rows) * self.square

    def as_toml(self) -> str:
        tables = self.model_dump(exclude_defaults=True) | {"grid": f"{self.grid}\n"}
        return f"# In the grid: {LEGEND}.\n" + tomli_w.dumps(
            {"version": self.version, **tables}, multiline_strings=True
        )

    @field_validator("grid")
    @classmethod
    def _is_a_rectangle(cls, grid: str) -> str:
        lines = unicodedata.normalize("NFKC", grid).splitlines()  # undoes a word processor's "…"
        rows = [line.strip().translate(_OTHER_SPELLINGS) for line in lines if line.strip()]
        if not rows:
            raise fault("it is empty. Draw with: {legend}", legend=say(LEGEND))
        known = FLOOR + WALL + OBSTACLE + CRATE + ANY_ENTRANCE + BAND_ENTRANCES
        usual = mode(map(len, rows))
        for number, row in enumerate(rows, 1):
            if stray := next((mark for mark in row if mark not in known), None):
                place = say("row {number}, column {column}", number=number, column=row.index(stray) + 1)
                raise fault(
                    "{place}: unknown character {stray!r}. Draw with: {legend}",
                    place=place,
                    stray=stray,
                    legend=say(LEGEND),
                )
            if len(row) != usual:
                raise fault(
                    "row {number} has {n} characters, not {usual}; draw floor as '.'",
                    number=number,
                    n=len(row),
                    usual=usual,
                )
        return "\n".join(rows)

    @model_validator(mode="after")
    def _fits_a_table(self) -> Self:
        width, depth = self.size
        size = say("{width:g} × {depth:g} inches", width=width, depth=depth)
        if min(self.size) > SHORT_SIDE or max(self.size) > LONG_SIDE:
            raise fault(
                "the table is {size}; the limit is {short} × {long}",
                size=size,
                short=SHORT_SIDE,
                long=LONG_SIDE,
            )
        for number, wall in enumerate(self.walls, 1):
            for x, y in wall.points:
                if not (0 <= x <= width and 0 <= y <= depth):
                    raise fault(
                        "walls[{number}]: [{x:g}, {y:g}] is off the table, which is {size}",
                        number=number,
                        x=x,
                        y=y,
                        size=size,
                    )
        return self
