"""What a game is set up with. It names only entries of the lists that its host offers, so never a file."""

import secrets
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from wargym.envs.core.state import MAX_SEATS
from wargym.web.section import Form

MOST_DEALS, MOST_SEEDS = 10**6, 2**53

Key = Annotated[str, StringConstraints(pattern=r"^[a-z0-9-]{0,40}$")]
Player = Literal["person", "easy", "normal", "hard", "champion"]
Standing = Literal["ask", "always", "never", "bot"]


class Seat(Form):
    player: Player = "normal"
    force: Key = ""
    standing: dict[Key, Standing] = {}  # by topic


class Plan(Form):
    game: Key
    game_version: int = 0
    settings: dict[Key, Key] = {}
    seats: Annotated[list[Seat], Field(max_length=MAX_SEATS)] = []
    deal: int = Field(default_factory=lambda: secrets.randbelow(MOST_DEALS), ge=0, lt=MOST_DEALS)
    # With it the bots' secret choices could be worked out, so it never leaves the server.
    bot_seed: int = Field(default_factory=lambda: secrets.randbelow(MOST_SEEDS), ge=0, lt=MOST_SEEDS)

    @property
    def people(self) -> list[int]:
        return [number for number, seat in enumerate(self.seats) if seat.player == "person"]
