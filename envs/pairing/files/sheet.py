"""A team's estimates of every battle that a draft could give it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wargym.envs.core.errors import InputError, fault
from wargym.envs.core.language import say
from wargym.envs.pairing.codes import BATTLE_POINTS, MAX_PLAYERS, MIN_PLAYERS, SCENARIOS

MAX_SPREAD = 20.0

Grid = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Sheet:
    """Our expected scores out of 20. Build one with `Sheet.of`.

    Each table is read-only and indexed [scenario, our army, their army]. A sheet that names no scenarios
    has one grid, which stands for them all.
    """

    us: tuple[str, ...]
    them: tuple[str, ...]
    scenarios: tuple[str, ...]
    score: Grid  # when neither team picks the table
    best: Grid  # when we do
    worst: Grid  # when they do
    spread: Grid  # the standard deviation of the battle; NaN leaves it to the rules' `spread`

    @classmethod
    def of(
        cls,
        score: ArrayLike | None = None,
        us: Sequence[str] | None = None,
        them: Sequence[str] | None = None,
        *,
        scenarios: Sequence[str] | None = None,
        best: ArrayLike | None = None,
        worst: ArrayLike | None = None,
        spread: ArrayLike = np.nan,
    ) -> Self:
        """A sheet from one grid, or one for each scenario. `score` defaults to midway from worst to best."""
        if (best is None) != (worst is None) or (score is None and best is None):
            raise InputError("a sheet needs `score`, or both `best` and `worst`")
        high = _grids("best", best) if best is not None else _grids("score", score)
        low = _grids("worst", worst, high.shape) if worst is not None else high
        middle = _grids("score", (high + low) / 2 if score is None else score, high.shape)
        grids, players, _ = high.shape
        return cls(
            tuple(us) if us is not None else tuple(f"Us {number + 1}" for number in range(players)),
            tuple(them) if them is not None else tuple(f"Them {number + 1}" for number in range(players)),
            tuple(scenarios) if scenarios is not None else _usual_names(grids),
            middle,
            high,
            low,
            _grids("spread", spread, high.shape),
        )

    def __post_init__(self) -> None:
        if len(self.us) != len(self.them):
            raise fault(
                "the teams are unequal: {us} of us and {them} of them", us=len(self.us), them=len(self.them)
            )
        if not MIN_PLAYERS <= self.players <= MAX_PLAYERS:
            raise fault(
                "a team has {least} to {most} players, not {players}",
                least=MIN_PLAYERS,
                most=MAX_PLAYERS,
                players=self.players,
            )
        if len(self.scenarios) not in (0, *range(2, len(SCENARIOS) + 1)):
            raise fault(
                "a sheet names no scenarios or 2 to {most}, not {n}",
                most=len(SCENARIOS),
                n=len(self.scenarios),
            )
        for whose, names in (("our", self.us), ("their", self.them), ("the scenarios'", self.scenarios)):
            if repeated := [name for name in names if names.count(name) > 1]:
                raise fault("{name!r} is repeated among {whose} names", name=repeated[0], whose=whose)
        for name in ("score", "best", "worst"):
            self._check(name, getattr(self, name), BATTLE_POINTS)
        self._check("spread", np.where(np.isnan(self.spread), 0.0, self.spread), MAX_SPREAD)

    def _check(self, name: str, table: Grid, most: float) -> None:
        shape = (max(len(self.scenarios), 1), self.players, self.players)
        if table.shape != shape:
            raise InputError(f"the names call for a {name} table of shape {shape}, not {table.shape}")
        for scenario, ours, theirs in np.argwhere(~((table >= 0) & (table <= most))):
            where = self.scenarios[scenario] if self.scenarios else ""
            raise fault(
                "{battle}: {name} {value:g} is outside 0 to {most:g}",
                battle=battle_name(self.us[ours], self.them[theirs], where),
                name=name,
                value=table[scenario, ours, theirs],
                most=most,
            )

    @property
    def players(self) -> int:
        return len(self.us)

    def flipped(self) -> Self:
        """The same estimates as the other team would write them."""
        score, best, worst = (BATTLE_POINTS - table.mT for table in (self.score, self.worst, self.best))
        return self.of(
            score, self.them, self.us, scenarios=self.scenarios, best=best, worst=worst, spread=self.spread.mT
        )

    def shifted(self, errors: ArrayLike) -> Self:
        """With `errors`, [our army, their army], added to each matchup's scores, as far as 0 and 20 allow."""
        score, best, worst = (
            np.clip(table + np.asarray(errors), 0, BATTLE_POINTS)
            for table in (self.score, self.best, self.worst)
        )
        return self.of(
            score, self.us, self.them, scenarios=self.scenarios, best=best, worst=worst, spread=self.spread
        )

    def aligned_with(self, other: "Sheet") -> Self:
        """These estimates in the order of another sheet, and from its side, wherever the names tell how."""
        if self.players != other.players:
            raise InputError(f"one sheet has {other.players} players a side, and the other {self.players}")
        if set(self.us) == set(other.them) != set(other.us):
            return self.flipped().aligned_with(other) if set(self.them) != set(self.us) else self
        axes = ((self.scenarios, other.scenarios), (self.us, other.us), (self.them, other.them))
        orders = [wanted if set(names) == set(wanted) else names for names, wanted in axes]
        cells = np.ix_(
            *([names.index(n) for n in order] or [0] for (names, _), order in zip(axes, orders, strict=True))
        )
        score, best, worst, spread = (
            table[cells] for table in (self.score, self.best, self.worst, self.spread)
        )
        scenarios, us, them = orders
        return self.of(score, us, them, scenarios=scenarios, best=best, worst=worst, spread=spread)


def map_names(count: int) -> tuple[str, ...]:
    return tuple(f"Map {number + 1}" for number in range(count))


def _usual_names(grids: int) -> tuple[str, ...]:
    return () if grids == 1 else SCENARIOS if grids == len(SCENARIOS) else map_names(grids)


def _grids(name: str, values: ArrayLike | None, shape: tuple[int, ...] | None = None) -> Grid:
    try:
        table = np.array(values, np.float64)
        table = np.broadcast_to(table, shape or (*(table.shape[:-2] or (1,)), *table.shape[-2:])).copy()
    except (TypeError, ValueError):
        raise InputError(f"{name} must be a grid of numbers, of the same shape as the others") from None
    if table.ndim != 3:
        raise InputError(f"{name} must be a grid, or one for each scenario, not of shape {np.shape(table)}")
    if table.shape[1] != table.shape[2]:
        raise InputError(f"the teams are unequal: {table.shape[1]} of us and {table.shape[2]} of them")
    table.flags.writeable = False
    return table


def battle_name(ours: str, theirs: str, scenario: str) -> str:
    battle = say("{ours} against {theirs}", ours=ours, theirs=theirs)
    return say("{battle} in {scenario}", battle=battle, scenario=say(scenario)) if scenario else battle
