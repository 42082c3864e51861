"""What a game is set up with. It names only entries of the lists that are offered, so never a path."""

import secrets
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints

from wargym.envs.core.state import MAX_SEATS
from wargym.web.levels import OwnBot
from wargym.web.section import Form
from wargym.web.store import Json

MOST_DEALS, MOST_SEEDS = 10**6, 2**53

Key = Annotated[str, StringConstraints(pattern=r"^[a-z0-9-]{0,40}$")]
Player = Literal["person", "easy", "normal", "hard", "champion"] | OwnBot
Rules = Literal["v0", "v1"]
HouseRules = dict[Annotated[str, Field(max_length=40)], bool | int | float]
LibraryKey = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{16}$")]
Standing = Literal["ask", "always", "never", "bot"]


class Seat(Form):
    player: Player = "normal"
    force: Key = ""
    standing: dict[Key, Standing] = {}  # by topic


class Plan(Form):
    game: Key
    game_version: int = 0
    rules: Rules = "v1"
    exact: bool = False
    settings: dict[Key, Key] = {}
    house_rules: HouseRules = {}
    files: dict[LibraryKey, Json] = {}  # copies of the library's, for the settings and forces that name them
    seats: Annotated[list[Seat], Field(max_length=MAX_SEATS)] = []
    deal: int = Field(default_factory=lambda: secrets.randbelow(MOST_DEALS), ge=0, lt=MOST_DEALS)
    # With it the bots' secret choices could be worked out, so it never leaves the server.
    bot_seed: int = Field(default_factory=lambda: secrets.randbelow(MOST_SEEDS), ge=0, lt=MOST_SEEDS)

    @classmethod
    def as_stored(cls, body: Json) -> Self:
        """A game that names no rules began under the first ones, when the page measured for people."""
        return cls.model_validate({"rules": "v0", "exact": True, **body})

    @property
    def people(self) -> list[int]:
        return [number for number, seat in enumerate(self.seats) if seat.player == "person"]

    @property
    def levels(self) -> list[str]:
        return sorted({seat.player for seat in self.seats} - {"person"})
