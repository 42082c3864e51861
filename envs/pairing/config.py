"""The options of a draft, and of the environment."""

from itertools import pairwise
from typing import Literal, Self

from pydantic import Field, model_validator

from wargym.envs.core.config import Section, Source, VersionedConfig
from wargym.envs.pairing.files import SheetOptions
from wargym.envs.pairing.sheet import MAX_PLAYERS, MAX_SPREAD, MIN_PLAYERS
from wargym.envs.pairing.state import MAX_BANDS

MAX_ADVANTAGE = 100


class Rules(Section):
    """How the captains draft, and what they draft for."""

    procedure: Literal["inter-region", "wtc", "crossed", "warmachine"] = Field(
        "inter-region", description="How the draft is run."
    )
    objective: Literal["points", "win", "standing"] = Field(
        "points", description="What each captain wants most of."
    )
    spread: float = Field(
        4.0, ge=0, le=MAX_SPREAD, description="The standard deviation of a battle whose cell gives none."
    )
    advantage: int | None = Field(
        None,
        ge=-MAX_ADVANTAGE,
        le=MAX_ADVANTAGE,
        description="Our advantage points under `inter-region`, negative if they hold them. "
        "If left out: none on a given sheet, and drawn with each fresh one.",
    )
    reroll_worth: float = Field(
        0.5, ge=0, le=20, description="The round points that an unspent advantage point moves to its holder."
    )
    win_total: float | None = Field(
        None, description="The lowest total that wins. By default, the usual one for the procedure and size."
    )
    bands: tuple[float, ...] | None = Field(
        None,
        min_length=1,
        max_length=MAX_BANDS,
        description="The rising totals that each earn a tournament point. For six players: 55, 61, 66.",
    )
    team_b: Literal["us", "them"] = Field("us", description="Who shows a player first under `warmachine`.")

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.advantage and self.procedure != "inter-region":
            raise ValueError(f"advantage points belong to the procedure inter-region, not {self.procedure}")
        if any(low >= high for low, high in pairwise(self.bands or ())):
            raise ValueError("bands must rise, as in 55, 61, 66")
        return self


class Config(Rules, VersionedConfig):
    players: int | None = Field(
        None,
        ge=MIN_PLAYERS,
        le=MAX_PLAYERS,
        description="The size of a team. By default the sheet's, or else 6 for `inter-region`, "
        "5 for `warmachine` and 8 for the others.",
    )
    sheet: Source | None = Field(
        None, description="The path of a sheet, whose rows are seat 0. By default each episode draws its own."
    )
    worst_sheet: Source | None = Field(
        None, description="The path of the scores on the worst table, if `sheet` has those on the best."
    )
    sheet_options: SheetOptions = Field(
        SheetOptions.model_validate({}), description="How to read the sheet, as in `wargym pair`."
    )

    @model_validator(mode="after")
    def _has_its_sheet(self) -> Self:
        if self.sheet is None and (self.worst_sheet or self.sheet_options.model_dump(exclude_defaults=True)):
            raise ValueError("worst_sheet and sheet_options need a `sheet`")
        return self
