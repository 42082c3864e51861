"""A league's procedure, as its TOML file gives it."""

from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from pathlib import Path, PurePath
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from wargym.envs.core.config import ONE_OR_MANY, Document, Section, find_file, shipped_names, validate
from wargym.envs.core.errors import check_known, fault
from wargym.envs.core.files import parse_toml, read_bytes
from wargym.envs.core.language import plural, say
from wargym.envs.core.names import Name
from wargym.envs.pairing.codes import (
    BATTLE_POINTS,
    EVEN_SCORE,
    LAST_HAND,
    MAX_BANDS,
    MAX_CELLS,
    MAX_PLAYERS,
    MIN_PLAYERS,
    SCENARIO_COUNT,
    SCENARIOS,
    Family,
)
from wargym.envs.pairing.files.sheet import map_names

MAX_STEPWISE_PLAYERS = 8  # beyond this, a draft that is not solved a round at a time outgrows the memory

_FOLDER = "pairing/procedures"


def _rising(bands: tuple[float, ...]) -> tuple[float, ...]:
    if any(low >= high for low, high in pairwise(bands)):
        raise fault("bands must rise, as in 55, 61, 66")
    return bands


ObjectiveName = Literal["points", "win", "standing", "majority"]
Picker = Literal["defender", "attacker", "team-a", "team-b", "nobody"]
Size = Annotated[int, Field(ge=MIN_PLAYERS, le=MAX_PLAYERS)]
Bands = Annotated[tuple[float, ...], Field(min_length=1, max_length=MAX_BANDS), AfterValidator(_rising)]


class Tables(Section):
    """Who picks the table. The defender is the team of the thrown army, or of the kept one."""

    rounds: Annotated[tuple[Picker, ...], ONE_OR_MANY] = ("defender",)  # for all, or for each
    refused: Picker = "nobody"
    leftovers: Literal["team-a", "team-b", "nobody"] = "nobody"


class Procedure(Document):
    name: Name = Field("custom", max_length=100)
    players: Annotated[tuple[Size, ...], ONE_OR_MANY] = Field(max_length=MAX_PLAYERS)
    usual_players: Size | None = None
    rounds: Literal["secret", "open"] = "secret"
    refused: Literal["return", "stay-out"] = "return"
    ending: Literal["straight", "crossed"] | None = None
    scenarios: Literal["none", "drawn", "in-order"] = "none"
    maps: tuple[Annotated[int, Field(ge=1, le=SCENARIO_COUNT)], ...] | None = None
    blacklists: bool = False
    tables: Tables = Tables()
    objective: ObjectiveName = "points"
    win_total: float | None = None
    bands: Bands | None = None

    def __str__(self) -> str:
        return self.name

    @property
    def family(self) -> Family:
        if self.rounds == "open":
            return Family.WARMACHINE
        if self.ending != "crossed":
            return Family.WTC
        return Family.INTER_REGION if self.draws_scenarios else Family.CROSSED

    @property
    def usual_team(self) -> int:
        return self.usual_players or max(self.players)

    @property
    def draws_scenarios(self) -> bool:
        return self.scenarios == "drawn"

    @property
    def has_maps(self) -> bool:
        return self.scenarios == "in-order"

    @property
    def has_team_b(self) -> bool:
        """Whether it matters which team is B."""
        pickers = {*self.tables.rounds, self.tables.refused, self.tables.leftovers}
        return self.rounds == "open" or not pickers.isdisjoint(("team-a", "team-b"))

    def hands(self, players: int) -> range:
        """The armies in each hand at the start of each round."""
        return range(players, 1, -1) if self.rounds == "open" else range(players, LAST_HAND - 2, -2)

    def map_order(self, players: int) -> tuple[int, ...]:
        """The number, from 1, of each round's map, and then that of the last battles."""
        return self.maps or tuple(range(1, len(self.hands(players)) + 2))

    def scenario_names(self, players: int) -> tuple[str, ...]:
        """A name for each grid that a sheet may have."""
        if self.has_maps:
            return map_names(max(self.map_order(players)))
        return SCENARIOS if self.draws_scenarios else ()

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        is_plain = self.rounds == "secret" and self.refused == "return"
        faults = {
            "players: give at least one size of team": not self.players,
            "usual_players must be one of `players`": self.usual_players not in (None, *self.players),
            'an open round refuses only one army, which plays the leftover: ending cannot be "straight"': (
                self.rounds == "open" and self.ending == "straight"
            ),
            'scenarios = "drawn" shares six scenarios out in two rounds, so it needs players = 6, '
            'rounds = "secret", refused = "return" and ending = "crossed"': self.draws_scenarios
            and not (is_plain and self.ending == "crossed" and {*self.players} == {SCENARIO_COUNT}),
            'blacklists bar armies from scenarios, so they need scenarios = "drawn"': (
                self.blacklists and not self.draws_scenarios
            ),
            '`maps` is the order of the maps, so it needs scenarios = "in-order"': (
                self.maps is not None and not self.has_maps
            ),
            "tables.refused: two refused armies meet, so neither is the defender or the attacker": (
                self.family == Family.WTC and self.tables.refused in ("defender", "attacker")
            ),
            "tables.leftovers: the leftovers play the refused armies here, so set tables.refused": (
                self.family != Family.WTC and self.tables.leftovers != "nobody"
            ),
            "win_total and bands are totals for one size of team: give one size in `players`": (
                len({*self.players}) > 1 and (self.win_total, self.bands) != (None, None)
            ),
            "with open rounds, or refused armies that stay out, a draft of more than {most} "
            "players is too large to solve": not is_plain
            and max(self.players, default=0) > MAX_STEPWISE_PLAYERS,
        }
        for cause, holds in faults.items():
            if holds:
                raise fault(cause, most=MAX_STEPWISE_PLAYERS)
        for players in self.players:
            self._check_size(players)
        return self

    def _check_size(self, players: int) -> None:
        rounds, order = len(self.hands(players)), self.map_order(players)
        drafted = plural(
            rounds,
            "{players} players draft in {n} round",
            "{players} players draft in {n} rounds",
            players=players,
        )
        if self.rounds == "secret" and self.ending == "crossed" and players % 2:
            raise fault(
                "{players} players cannot finish: no leftover remains for a crossed ending", players=players
            )
        if len(self.tables.rounds) not in (1, rounds):
            raise fault(
                "tables.rounds: {drafted}, so give one picker, or one for each round", drafted=drafted
            )
        if self.has_maps and len(order) != rounds + 1:
            raise fault(
                "maps: {drafted}, so list {n}: each round's, then the last battles'",
                drafted=drafted,
                n=rounds + 1,
            )
        if self.has_maps and max(order) > (most := min(SCENARIO_COUNT, MAX_CELLS // players**2)):
            raise fault(
                "{players} players may have at most {most} maps: give their order in `maps`",
                players=players,
                most=most,
            )
        check_totals(players, self.win_total, self.bands)


def check_totals(players: int, win_total: float | None, bands: tuple[float, ...] | None) -> None:
    even, most = players * EVEN_SCORE, players * BATTLE_POINTS
    if win_total is not None and not even < win_total <= most:
        limits = say("above {even:g} and at most {most:g}", even=even, most=most)
        raise fault(
            "the total that wins for {players} players is {limits}, not {total:g}",
            players=players,
            limits=limits,
            total=win_total,
        )
    if bands and not 0 < bands[0] <= bands[-1] <= most:
        raise fault("bands for {players} players lie between 1 and {most:g}", players=players, most=most)


def parse_procedure(data: bytes, source: str | Path) -> Procedure:
    """The procedure in a file's bytes. Unless it gives a name, it has the file's."""
    return validate(Procedure, {"name": PurePath(source).stem[:100], **parse_toml(data, source)}, source)


def load_procedure(source: str | Path) -> Procedure:
    """A shipped procedure by its name, or the one in a file."""
    path = find_file(source, _FOLDER, "procedure")
    return parse_procedure(read_bytes(path), path)


@cache
def shipped_procedures() -> Mapping[str, Procedure]:
    return {name: load_procedure(name) for name in shipped_names(_FOLDER)}


def procedure_of(given: str | Procedure) -> Procedure:
    """A procedure, or the shipped one of that name. No other file is read."""
    if isinstance(given, Procedure):
        return given
    check_known("procedure", given, shipped_procedures())
    return shipped_procedures()[given]
