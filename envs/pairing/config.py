"""The options of a draft and of the environment, and how they are packed for the kernels."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from wargym.envs.core.config import Section, Source, VersionedConfig
from wargym.envs.core.errors import InputError
from wargym.envs.pairing.codes import (
    BATTLE_POINTS,
    EVEN_SCORE,
    MAX_BANDS,
    MAX_PLAYERS,
    MIN_PLAYERS,
    SCENARIOS,
    Family,
    Objective,
)
from wargym.envs.pairing.files import SheetOptions, read_sheet
from wargym.envs.pairing.files.sheet import MAX_SPREAD, Sheet
from wargym.envs.pairing.state import NAME_BYTES, Match, Setup
from wargym.envs.pairing.tournament.standings import BANDS

MAX_ADVANTAGE = 100
TEAM_SIZES: dict[str, Sequence[int]] = {
    "inter-region": (6,),
    "wtc": range(MIN_PLAYERS, MAX_PLAYERS + 1),
    "crossed": (4, 6, 8, 10),
    "warmachine": (5,),
}
USUAL_TEAM = {"inter-region": 6, "wtc": 8, "crossed": 8, "warmachine": 5}
WIN_TOTALS = {3: 32, 4: 43, 5: 53, 6: 64, 7: 75, 8: 86, 9: 96, 10: 107}
INTER_REGION_WIN = 61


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


def build_match(sheet: Sheet, rules: Rules) -> Any:
    """An array of one `Match`."""
    _check_procedure(sheet, rules.procedure)
    matches = Match.zeros(1)
    match, bands = matches[0], _bands(sheet.players, rules)
    match.procedure = [procedure.text for procedure in Family].index(rules.procedure)
    match.objective = [objective.text for objective in Objective].index(rules.objective)
    match.players, match.team_b = sheet.players, rules.team_b == "them"
    match.advantage, match.reroll_worth = rules.advantage or 0, rules.reroll_worth
    match.win_total = _win_total(sheet.players, rules)
    match.band_count, match.bands[: len(bands)] = len(bands), bands
    match.grid_size = sheet.players**2 if sheet.scenarios else 0
    cells = match.cells[: sheet.score.size]
    cells["scores"] = np.stack([sheet.best, sheet.worst, sheet.score], axis=-1).reshape(len(cells), -1)
    cells["variance"] = np.where(np.isnan(sheet.spread), rules.spread, sheet.spread).ravel() ** 2
    return matches


def sheet_of(match: Any) -> Sheet:
    """The sheet that a game is played on, such as `batch.state.match[0]`, without its names."""
    shape = (len(SCENARIOS) if match.grid_size else 1, int(match.players), int(match.players))
    cells = match.cells[: np.prod(shape)].reshape(shape)
    best, worst, score = np.moveaxis(cells["scores"], -1, 0)
    return Sheet.of(score, best=best, worst=worst, spread=np.sqrt(cells["variance"]))


def build_setups(config: Config) -> Any:
    sheet = _blank_sheet(config) if config.sheet is None else _read_sheet(config.sheet, config)
    setups = Setup.zeros(1)
    setups["match"] = build_match(sheet, config)
    setup = setups[0]
    setup.fresh_sheets = config.sheet is None
    setup.fresh_advantage = setup.fresh_sheets and config.advantage is None and bool(sheet.scenarios)
    if config.sheet is not None:
        setup.names[:, : sheet.players] = _encoded(sheet.us), _encoded(sheet.them)
    setup.scenario_names[:] = _encoded(sheet.scenarios or SCENARIOS)
    return setups


def _blank_sheet(config: Config) -> Sheet:
    players = config.players or USUAL_TEAM[config.procedure]
    grids = len(SCENARIOS) if config.procedure == "inter-region" else 1
    return Sheet.of(np.full((grids, players, players), EVEN_SCORE))


def _read_sheet(path: str, config: Config) -> Sheet:
    worst = Path(config.worst_sheet) if config.worst_sheet else None
    sheet = read_sheet(Path(path), config.procedure, worst=worst, **config.sheet_options.model_dump())
    if config.players not in (None, sheet.players):
        raise InputError(f"{path}: the sheet has {sheet.players} a side, but `players` is {config.players}")
    return sheet


def _encoded(names: Sequence[str]) -> Any:
    return np.array([name.encode() for name in names], f"S{NAME_BYTES}")[:, None].view(np.uint8)


def _check_procedure(sheet: Sheet, procedure: str) -> None:
    if sheet.players not in TEAM_SIZES[procedure]:
        sizes = ", ".join(map(str, TEAM_SIZES[procedure]))
        raise InputError(f"the procedure {procedure} is for teams of {sizes}, not {sheet.players}")
    if sheet.scenarios and procedure != "inter-region":
        raise InputError(
            f"the sheet has a grid for each scenario, and {procedure} draws none: "
            "give one grid, or use the procedure inter-region"
        )


def _win_total(players: int, rules: Rules) -> float:
    if rules.win_total is None:
        return INTER_REGION_WIN if rules.procedure == "inter-region" else WIN_TOTALS[players]
    if not players * EVEN_SCORE < rules.win_total <= players * BATTLE_POINTS:
        limits = f"above {players * EVEN_SCORE:g} and at most {players * BATTLE_POINTS:g}"
        raise InputError(f"the total that wins for {players} players is {limits}, not {rules.win_total:g}")
    return rules.win_total


def _bands(players: int, rules: Rules) -> Sequence[float]:
    if rules.bands is not None:
        if not 0 < rules.bands[0] <= rules.bands[-1] <= players * BATTLE_POINTS:
            raise InputError(f"bands for {players} players lie between 1 and {players * BATTLE_POINTS:g}")
        return rules.bands
    if rules.objective == "standing" and players != len(SCENARIOS):
        raise InputError(
            f"the objective standing needs bands for {players} players: "
            "the totals that each earn one more tournament point"
        )
    return BANDS if players == len(SCENARIOS) else ()
