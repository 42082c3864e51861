"""An evening as it is stored: one step for each tap, which ends in what the players are asked next."""

from collections.abc import Callable, Mapping
from typing import Annotated, Literal, TypeVar

from pydantic import Field

from wargym.envs.core.dice import MAX_GIVEN
from wargym.envs.core.language import ENGLISH, LANGUAGES, language
from wargym.envs.cqb.game import GAME
from wargym.web.history import Line, Step
from wargym.web.horde.scenario import Level, Scenario
from wargym.web.horde.updates import Spot, Update
from wargym.web.section import Form
from wargym.web.speech import speaking_of
from wargym.web.store import Json

Words = TypeVar("Words")
_Spoken = Field(min_length=1)


def in_every_language(tell: Callable[[], Words]) -> dict[str, Words]:
    told = {}
    for code in LANGUAGES:
        with speaking_of(GAME, code):
            told[code] = tell()
    return told


def in_own_language(told: Mapping[str, Words]) -> Words:
    return told.get(language()) or told.get(ENGLISH) or next(iter(told.values()))


class Wording(Form):
    title: str
    details: list[str] = []
    dice: str = ""
    why: str = ""


class Card(Form):
    """An order of the Horde's, which the players have yet to carry out."""

    kind: str  # the name of its Order
    actor: int
    target: int
    arrow: list[Spot]
    rolls: bool
    cover: bool = False  # as the odds assume
    long_range: bool = False
    words: Annotated[dict[str, Wording], _Spoken]


class Result(Form):
    """A line of a roll's table."""

    label: Annotated[dict[str, str], _Spoken]
    span: str = ""  # the totals that give it, such as "7–11"
    dice: list[Annotated[int, Field(ge=1, le=6)]]  # faces that do


class Roll(Form):
    """The D6s that the players must roll next."""

    count: Annotated[int, Field(ge=1, le=MAX_GIVEN)]
    purpose: Annotated[dict[str, str], _Spoken]
    handful: dict[str, str] = {}  # the dice to pick up
    results: list[Result] = []  # the release stored none
    so_far: list[Line] = []
    steal: bool = False
    reveals: bool = False  # each die is for one token

    def shown(self) -> Json:
        return {
            "count": self.count,
            "purpose": in_own_language(self.purpose),
            "handful": in_own_language(self.handful) if self.handful else f"{self.count}D6",
            "results": [{"label": in_own_language(each.label), "span": each.span} for each in self.results],
            "so_far": [line.shown() for line in self.so_far],
        }


class Prompt(Form):
    todo: list[Update] = []
    dice: list[int] = []  # given so far for the first of them
    made_up: bool = False  # some stand for results that the players tapped
    card: Card | None = None
    roll: Roll | None = None


class Chore(Form):
    """The part that a line of the log has in the end of a turn."""

    topic: Literal["creep", "far", "spawn", "arrival", "morale", "nothing"]
    crate: int | None = None
    to: Spot | None = None


class Trail(Form):
    """The way that a model or a token went. One point alone marks where something appeared."""

    points: list[Spot]
    model: int | None = None


class Tap(Step):
    level: Level
    own_dice: bool
    own_spawns: bool = True  # they roll for new tokens too, as in every evening stored without this
    prompt: Prompt = Prompt()
    trails: list[Trail] = []
    echoes: list[int] = []  # lines that only repeat a move on the board, and are left to the log
    aside: bool = False  # what the step before it told stays on the screen
    map: Json | None = None  # if it was redrawn
    chores: dict[int, Chore] = {}  # by line
    turned: bool = False  # the players went on to the next page of what was told
    held: list[Update] = []  # an activation that they began too early
    assumed: dict[str, str] = {}  # what the tap was taken to mean, in each language
    unconfirmed: bool = False  # it ends the game, if the players agree

    def stored(self) -> Json:
        """With its defaults, since each update is known by one."""
        return self.model_dump(mode="json", exclude_none=True)


class Body(Form):
    scenario: Scenario = Field(alias="muster")
    photo: str | None = None
    seal: str | None = None  # only in an exported file
