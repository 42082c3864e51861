"""What the desk stores. One document holds an event's matches, and a lone sheet is an event of one.

Armies and scenarios are numbers here, so a name can change in mid-draft.
"""

import hashlib
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Base64Bytes, Field, PlainSerializer, StringConstraints, model_validator

from wargym.envs.core.errors import fault
from wargym.envs.core.language import language
from wargym.envs.pairing.codes import BATTLE_POINTS, MAX_PLAYERS, SCENARIOS
from wargym.envs.pairing.config import Rules, build_match
from wargym.envs.pairing.files import Upload
from wargym.envs.pairing.files.sheet import MAX_SPREAD, Sheet
from wargym.web.levels import OwnBot
from wargym.web.section import Form, Name

KIND = "captain"
MAX_MATCHES = 40
VERSION = 2  # 1 had no procedure files, maps, majority, `before` or `bot`

Side = Literal["us", "them"]
Mode = Literal["live", "practice"]
Index = Annotated[int, Field(ge=0, lt=MAX_PLAYERS)]
Score = Annotated[float, Field(ge=0, le=BATTLE_POINTS)]
Spread = Annotated[float, Field(ge=0, le=MAX_SPREAD)]
Text = Annotated[str, StringConstraints(min_length=1, max_length=2000)]

Move = Annotated[list[Index] | list[tuple[Index, Index]], Field(max_length=MAX_PLAYERS * len(SCENARIOS))]
"""The armies thrown, clicked or chosen, or the scenarios drawn, or the (army, scenario) of each ban."""


class File(Form):
    name: Name  # for messages, and for a procedure that has none of its own
    data: Base64Bytes

    def upload(self) -> Upload:
        return Upload(self.name, self.data)


class Estimates(Form):
    """A `Sheet`. Each table is indexed [scenario, our army, their army]."""

    us: list[Text]
    them: list[Text]
    scenarios: list[Text]
    score: list[list[list[Score]]]
    best: list[list[list[Score]]]
    worst: list[list[list[Score]]]
    spread: list[list[list[Spread | None]]]

    @classmethod
    def of(cls, sheet: Sheet) -> Self:
        tables = {name: getattr(sheet, name).tolist() for name in ("score", "best", "worst")}
        spread = np.where(np.isnan(sheet.spread), np.array(None), sheet.spread).tolist()
        return cls(
            us=list(sheet.us), them=list(sheet.them), scenarios=list(sheet.scenarios), spread=spread, **tables
        )

    def numbered(self) -> Sheet:
        """The sheet for the solver, in which each army's name is its number."""
        us, them = ([str(army) for army in range(len(team))] for team in (self.us, self.them))
        spread = [[[np.nan if x is None else x for x in line] for line in grid] for grid in self.spread]
        scenarios = SCENARIOS[: len(self.scenarios)]
        return Sheet.of(
            self.score, us, them, scenarios=scenarios, best=self.best, worst=self.worst, spread=spread
        )

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        grids, players = max(len(self.scenarios), 1), len(self.us)
        for table in (self.score, self.best, self.worst, self.spread):
            sizes = {len(part) for grid in table for part in (grid, *grid)}
            if len(table) != grids or sizes != {players} or grids > len(SCENARIOS):
                raise fault("the tables do not fit the names")
        return self


class Moves(Form):
    us: Move | None = None
    them: Move | None = None


class Review(Form):
    """The advice as it stood when a step was played."""

    chance: float
    cost: float | None  # of our move, in the objective's units
    advised: list[tuple[Move, float]] = Field(max_length=100)


class Step(Moves):
    review: Review | None = None


def moves_of(steps: list[Step]) -> str:
    return repr([(step.us, step.them) for step in steps])


class Line(Form):
    steps: list[Step] = Field([], max_length=20)
    picked: Moves = Moves()  # for the next step, and not yet shown
    is_over: bool = False  # for the front page, which replays nothing


class Outlook(Form):
    """How the real draft stands. It holds while the match's `live_digest` is this one."""

    digest: Name
    value: float
    chance: float


class Before(Form):
    """What a change of rules that started the drafts again has replaced."""

    rules: Rules
    live: Line
    practice: Line


class Remarks(Form):
    """How a sheet was read."""

    scale: str = Field("", max_length=2000)
    notes: list[Text] = Field([], max_length=200)


class SavedMatch(Remarks):
    """Its own remarks are in the language of the page that brought the sheet."""

    title: Name
    sheet: Estimates
    rules: Rules
    translations: dict[Name, Remarks] = Field({}, max_length=8)  # by language
    live: Line = Line()
    practice: Line = Line()
    outlook: Outlook | None = None
    before: Before | None = None
    bot: OwnBot | None = None  # the opponent in practice, if not the perfect one

    @property
    def digest(self) -> str:
        """Equal for matches that have the same solution. Raises InputError if the rules do not fit."""
        return hashlib.sha256(build_match(self.sheet.numbered(), self.rules).tobytes()).hexdigest()

    @property
    def live_digest(self) -> str:
        """The same, for the position that the real draft has reached."""
        return hashlib.sha256(f"{self.digest}{moves_of(self.live.steps)}".encode()).hexdigest()

    def remarks(self) -> Remarks:
        """In the reader's language, if it has them."""
        return self.translations.get(language(), self)

    def line(self, mode: Mode) -> Line:
        return self.live if mode == "live" else self.practice


class Event(Form):
    version: Annotated[Literal[1, 2], PlainSerializer(lambda _: VERSION)] = 2
    matches: list[SavedMatch] = Field(min_length=1, max_length=MAX_MATCHES)
