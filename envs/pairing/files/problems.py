"""What stops a sheet from being read, as a question that a terminal or a page can put to the captain."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from wargym.envs.core.errors import InputError


class Problem(StrEnum):
    NO_GRID = "no-grid"
    BLANK_CELL = "blank-cell"
    BAD_CELL = "bad-cell"
    AMBIGUOUS_SCALE = "ambiguous-scale"
    AMBIGUOUS_PAIRS = "ambiguous-pairs"
    AMBIGUOUS_COLUMN = "ambiguous-column"
    MISSING_NAME = "missing-name"
    REPEATED_NAME = "repeated-name"
    UNKNOWN_NAME = "unknown-name"
    UNEQUAL_TEAMS = "unequal-teams"
    TEAM_SIZE = "team-size"
    SEVERAL_SHEETS = "several-sheets"
    SEVERAL_SCENARIOS = "several-scenarios"


class SheetError(InputError):
    """`option` is the field of `SheetOptions` that settles it, and `choices` are values to offer for it."""

    def __init__(
        self, message: str, problem: Problem, option: str, cell: str = "", choices: Sequence[str] = ()
    ) -> None:
        super().__init__(message)
        self.problem, self.option, self.cell, self.choices = problem, option, cell, tuple(choices)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.problem, self.option, self.cell, self.choices)

    def as_dict(self) -> dict[str, Any]:
        return {
            "message": str(self),
            "problem": str(self.problem),
            "option": self.option,
            "cell": self.cell or None,
            "choices": list(self.choices),
        }
