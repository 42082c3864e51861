"""The options of a draft and of the environment, and how they are packed for the kernels."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import cycle
from pathlib import Path
from typing import Any, ClassVar, Literal, Self, cast

import numpy as np
from pydantic import Field, ValidationInfo, field_validator, model_validator

from wargym.envs.core.config import Section, Source, VersionedConfig, expanded, is_path, validate
from wargym.envs.core.errors import InputError, fault
from wargym.envs.core.language import say
from wargym.envs.pairing.codes import (
    EVEN_SCORE,
    KEPT,
    MAX_NOISE,
    MAX_PLAYERS,
    MIDDLE,
    MIN_PLAYERS,
    SCENARIOS,
    Family,
    Objective,
)
from wargym.envs.pairing.files import SheetOptions, read_sheet
from wargym.envs.pairing.files.procedures import (
    Bands,
    ObjectiveName,
    Procedure,
    check_totals,
    load_procedure,
    procedure_of,
    shipped_procedures,
)
from wargym.envs.pairing.files.sheet import MAX_SPREAD, Sheet
from wargym.envs.pairing.rules.cells import read_cells, write_cells
from wargym.envs.pairing.state import NAME_BYTES, Match, Setup
from wargym.envs.pairing.tournament.standings import BANDS, WIN_TOTALS

MAX_ADVANTAGE = 100
TEAM_SIZES = {name: procedure.players for name, procedure in shipped_procedures().items()}
USUAL_TEAM = {name: procedure.usual_team for name, procedure in shipped_procedures().items()}
INTER_REGION_WIN = procedure_of("inter-region").win_total


class Rules(Section):
    """How the captains draft, and what they draft for."""

    reads_files: ClassVar[bool] = False  # so rules that come from a browser can name no path

    procedure: str | Procedure = Field(
        "inter-region", description="How the draft is run: a shipped procedure's name, or a file's path."
    )
    objective: ObjectiveName = Field(
        cast(Any, None), description="What each captain wants most of. By default the procedure's: `points`."
    )
    spread: float = Field(
        4.0, ge=0, le=MAX_SPREAD, description="The standard deviation of a battle whose cell gives none."
    )
    advantage: int | None = Field(
        None,
        ge=-MAX_ADVANTAGE,
        le=MAX_ADVANTAGE,
        description="Our advantage points for blacklists, negative if they hold them. "
        "If left out: none on a given sheet, and drawn with each fresh one.",
    )
    reroll_worth: float = Field(
        0.5, ge=0, le=20, description="The round points that an unspent advantage point moves to its holder."
    )
    win_total: float | None = Field(
        None, description="The lowest total that wins. By default, the usual one for the procedure and size."
    )
    bands: Bands | None = Field(
        None, description="The rising totals that each earn a tournament point. For six players: 55, 61, 66."
    )
    team_b: Literal["us", "them"] = Field(
        "us", description="Who is team B, which shows first in open rounds."
    )

    @property
    def plan(self) -> Procedure:
        """The procedure itself, even if it was given by name."""
        return procedure_of(self.procedure)

    @property
    def is_chance(self) -> bool:
        """Whether the objective is the chance of a win."""
        return self.objective in ("win", "majority")

    @field_validator("procedure", mode="before")
    @classmethod
    def _is_a_procedure(cls, given: Any, info: ValidationInfo) -> Any:
        """A file is read here, so that a stored run or game keeps the procedure that it began with."""
        if cls.reads_files and _is_file(given):
            return load_procedure((info.context or {}).get("folder", Path()) / expanded(given))
        if isinstance(given, Mapping):
            return validate(Procedure, given, say("its table"))
        procedure_of(given if isinstance(given, Procedure) else str(given))
        return given

    @field_validator("objective", mode="before")
    @classmethod
    def _or_the_procedures(cls, given: Any, info: ValidationInfo) -> Any:
        return procedure_of(info.data.get("procedure", "wtc")).objective if given is None else given

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.advantage and not self.plan.blacklists:
            raise fault(
                "advantage points belong to the procedure inter-region, or another with blacklists, "
                "not {procedure}",
                procedure=self.procedure,
            )
        return self


def load_rules(keys: Mapping[str, Any], source: object = "rules") -> Rules:
    """Rules whose procedure may also be a file's path."""
    if _is_file(keys.get("procedure")):
        keys = {**keys, "procedure": load_procedure(keys["procedure"])}
    return validate(Rules, keys, source)


def _is_file(given: object) -> bool:
    return isinstance(given, Path) or (isinstance(given, str) and is_path(given))


class Config(Rules, VersionedConfig):
    reads_files: ClassVar[bool] = True

    players: int | None = Field(
        None,
        ge=MIN_PLAYERS,
        le=MAX_PLAYERS,
        description="The size of a team. By default the sheet's, or else the procedure's usual one.",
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
    noise: float = Field(
        0.0,
        ge=0,
        le=MAX_NOISE,
        description="The deviation, in points, of each seat's own errors about the hidden true sheet.",
    )
    random_steps: int = Field(
        0,
        ge=0,
        le=30,
        description="Steps that both captains play at random before an episode, so that training meets "
        "every position. The last choice is always left.",
    )

    @model_validator(mode="after")
    def _has_its_sheet(self) -> Self:
        if self.sheet is None and (self.worst_sheet or self.sheet_options.model_dump(exclude_defaults=True)):
            raise ValueError("worst_sheet and sheet_options need a `sheet`")
        return self


def build_match(sheet: Sheet, rules: Rules) -> Any:
    """An array of one `Match`."""
    plan, players = rules.plan, sheet.players
    _check_fit(sheet, plan)
    matches = Match.zeros(1)
    matches.view(np.uint8)[:] = _match_of(plan, players, int(rules.team_b == "them"))
    match, bands = matches[0], _bands(players, rules)
    match.objective, match.advantage = Objective[rules.objective.upper()], rules.advantage or 0
    match.reroll_worth = 0.0 if rules.objective == "majority" else rules.reroll_worth
    match.win_total = plan.win_total or WIN_TOTALS[players] if rules.win_total is None else rules.win_total
    check_totals(players, match.win_total, bands)
    match.band_count, match.bands[: len(bands)] = len(bands), bands
    match.grid_size, match.grids = players**2 if sheet.scenarios else 0, len(sheet.scenarios)
    variance = np.where(np.isnan(sheet.spread), rules.spread, sheet.spread) ** 2
    write_cells(match, np.stack([sheet.best, sheet.worst, sheet.score, variance], axis=-1))
    return matches


@lru_cache
def _match_of(plan: Procedure, players: int, team_b: int) -> Any:
    """The bytes of a match that has only its procedure."""
    matches, tables = Match.zeros(1), plan.tables
    match = matches[0]
    match.procedure, match.players, match.team_b = plan.family, players, team_b
    match.other_refusal = (plan.refused == "stay-out") != (plan.rounds == "open")

    def stored(picker: str, place: int) -> int:
        sides = {"defender": place % 2, "attacker": 1 - place % 2, "team-a": 1 - team_b, "team-b": team_b}
        return 1 + sides.get(picker, MIDDLE)  # a side's own table has its number

    # Each round is written for all smaller hands too, and later rounds then write over that.
    for hand, picker in zip(plan.hands(players), cycle(tables.rounds)):
        match.tables[: hand + 1, :KEPT] = [stored(picker, place) for place in range(KEPT)]
    match.tables[:, KEPT] = stored(tables.leftovers if plan.family == Family.WTC else tables.refused, KEPT)
    match.tables[:, KEPT + 1] = stored(tables.refused, KEPT + 1)
    if plan.has_maps:
        order = [number - 1 for number in plan.map_order(players)]
        match.maps[0] = order[-1]
        for number, hand in enumerate(plan.hands(players)):
            match.maps[1 : hand + 1] = order[number]
            match.maps_left[: hand + 1] = sum({1 << later for later in order[number:]})
    return matches.view(np.uint8)


def sheet_of(match: Any) -> Sheet:
    """The sheet that a game is played on, such as `batch.state.match[0]`, without its names."""
    best, worst, score, variance = np.moveaxis(read_cells(match), -1, 0)
    return Sheet.of(score, best=best, worst=worst, spread=np.sqrt(variance))


def build_setups(config: Config) -> Any:
    sheet = _blank_sheet(config) if config.sheet is None else _read_sheet(config.sheet, config)
    setups = Setup.zeros(1)
    setups["match"] = build_match(sheet, config)
    setup = setups[0]
    setup.fresh_sheets = config.sheet is None
    setup.fresh_advantage = setup.fresh_sheets and config.advantage is None and config.plan.blacklists
    if config.sheet is not None:
        setup.names[:, : sheet.players] = _encoded(sheet.us), _encoded(sheet.them)
    if scenarios := sheet.scenarios or config.plan.scenario_names(sheet.players):
        setup.scenario_count, setup.scenario_names[: len(scenarios)] = len(scenarios), _encoded(scenarios)
    setup.noise, setup.procedure_name[:] = config.noise, _encoded([config.plan.name])[0]
    setup.random_steps = config.random_steps
    return setups


def _blank_sheet(config: Config) -> Sheet:
    players = config.players or config.plan.usual_team
    check_size(players, config.plan)
    grids = len(config.plan.scenario_names(players)) or 1
    return Sheet.of(np.full((grids, players, players), EVEN_SCORE))


def _read_sheet(path: str, config: Config) -> Sheet:
    worst = Path(config.worst_sheet) if config.worst_sheet else None
    sheet = read_sheet(Path(path), config.procedure, worst=worst, **config.sheet_options.model_dump())
    if config.players not in (None, sheet.players):
        raise InputError(f"{path}: the sheet has {sheet.players} a side, but `players` is {config.players}")
    return sheet


def _encoded(names: Sequence[str]) -> Any:
    return np.array([name.encode() for name in names], f"S{NAME_BYTES}")[:, None].view(np.uint8)


def check_size(players: int, plan: Procedure) -> None:
    if players not in plan.players:
        sizes = ", ".join(map(str, plan.players))
        raise fault(
            "the procedure {plan} is for teams of {sizes}, not {players}",
            plan=plan,
            sizes=sizes,
            players=players,
        )


def _check_fit(sheet: Sheet, plan: Procedure) -> None:
    check_size(sheet.players, plan)
    given, wanted = len(sheet.scenarios), len(plan.scenario_names(sheet.players))
    if given and not wanted:
        raise fault(
            "the sheet has a grid for each scenario, and {plan} draws none: give one grid, "
            "or use the procedure inter-region or maps",
            plan=plan,
        )
    if given not in (0, wanted):
        raise fault(
            "the sheet has {given} grids, and under {plan} {players} players play on {wanted} {grounds}: "
            "give a grid for each, or one for all",
            given=given,
            plan=plan,
            players=sheet.players,
            wanted=wanted,
            grounds=say("maps") if plan.has_maps else say("scenarios"),
        )


def _bands(players: int, rules: Rules) -> tuple[float, ...]:
    if bands := rules.bands or rules.plan.bands:
        return bands
    if rules.objective == "standing" and players != len(SCENARIOS):
        raise fault(
            "the objective standing needs bands for {players} players: "
            "the totals that each earn one more tournament point",
            players=players,
        )
    return BANDS if players == len(SCENARIOS) else ()
