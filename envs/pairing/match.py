"""Rules and a sheet, checked against each other and packed for the kernels."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from wargym.envs.core.errors import InputError
from wargym.envs.pairing.config import Config, Rules
from wargym.envs.pairing.files import read_sheet
from wargym.envs.pairing.sheet import BATTLE_POINTS, MAX_PLAYERS, MIN_PLAYERS, SCENARIOS, Sheet
from wargym.envs.pairing.state import EVEN_SCORE, KEPT, NAME_BYTES, Battle, Match, Objective, Procedure, Setup
from wargym.envs.pairing.tournament.standings import BANDS

TEAM_SIZES: dict[str, Sequence[int]] = {
    "inter-region": (6,),
    "wtc": range(MIN_PLAYERS, MAX_PLAYERS + 1),
    "crossed": (4, 6, 8, 10),
    "warmachine": (5,),
}
USUAL_TEAM = {"inter-region": 6, "wtc": 8, "crossed": 8, "warmachine": 5}
WIN_TOTALS = {3: 32, 4: 43, 5: 53, 6: 64, 7: 75, 8: 86, 9: 96, 10: 107}
INTER_REGION_WIN = 61


def build_match(sheet: Sheet, rules: Rules) -> Any:
    """An array of one `Match`."""
    _check_procedure(sheet, rules.procedure)
    matches = Match.zeros(1)
    match, bands = matches[0], _bands(sheet.players, rules)
    match.procedure = [procedure.text for procedure in Procedure].index(rules.procedure)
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


def cell_scores(match: Any, scenario: int, ours: int, theirs: int) -> Any:
    """A cell's best, worst and middle scores, for Python code."""
    return match.cells["scores"][
        int(scenario) * int(match.grid_size) + int(ours) * int(match.players) + int(theirs)
    ]


def battle_score(match: Any, battle: Battle) -> float:
    return float(cell_scores(match, battle.scenario, battle.ours, battle.theirs)[min(battle.place, KEPT)])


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
