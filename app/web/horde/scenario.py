"""What an evening is played with: the group's choices, the files that they name, and the table."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, Field

from wargym.agents.loading import load_agent
from wargym.envs.core.agent import Agent
from wargym.envs.core.config import validate
from wargym.envs.core.language import say
from wargym.envs.core.table import Table
from wargym.envs.cqb.config import Config
from wargym.envs.cqb.files.forces.force import Force, read_force
from wargym.envs.cqb.game import GAME
from wargym.envs.cqb.rules.profile import MAX_BANDS
from wargym.envs.cqb.state import HORDE
from wargym.web.levels import OwnBot, load_level, own_bots
from wargym.web.section import Form, Name
from wargym.web.store import Json, Store

ShippedLevel = Literal["rulebook", "easy", "normal", "hard", "champion"]
Level = ShippedLevel | OwnBot
LEVELS: tuple[Level, ...] = get_args(ShippedLevel)

THINKING_SECONDS = 0.05  # for each decision of a Horde that searches
STAND_IN = "scripted"  # plays the bands in simulations, and suggests where they deploy

HOUSE_RULES = ("turns", "relics_to_win", "steal_on", "tokens", "range_cap", "sight_reveals")


def _within_limits(rules: dict[str, float]) -> dict[str, float]:
    config = validate(Config, rules, say("House rules"))
    return {key: getattr(config, key) for key in rules}


HouseRules = Annotated[dict[Literal[HOUSE_RULES], bool | int | float], AfterValidator(_within_limits)]  # type: ignore[valid-type]


class Choices(Form):
    """The set-up screen. A map or a force is a shipped name, or the id of one of the group's own."""

    map: Name = "castle"
    bands: Annotated[list[Name], Field(min_length=1, max_length=MAX_BANDS)] = ["antioch", "pilgrims"]
    horde: Name = "grail"
    level: Level = "rulebook"
    leftovers_act: bool = False
    own_dice: bool = False
    own_spawns: bool = False  # with their own dice, the players roll for new tokens too
    house_rules: HouseRules = {}


class Scenario(Form):
    """Copies of the files, so that editing a band later changes no evening that has begun."""

    map: Json
    bands: Annotated[list[Json], Field(min_length=1, max_length=MAX_BANDS)]
    horde: Json
    leftovers_act: bool = False
    rules: Literal["v0", "v1"] = "v0"  # as the release, which stored none
    house_rules: HouseRules = {}

    def config(self) -> Json:
        return self.model_dump(exclude={"house_rules"}) | self.house_rules

    def table(self) -> Table:
        return _lay(self.model_dump_json()).table.copy()

    def forces(self) -> list[Force]:
        """The bands and then the Horde, which is the order of the models' numbers."""
        return _lay(self.model_dump_json()).forces


@dataclass(frozen=True)
class _Laid:
    table: Table
    forces: list[Force]


@lru_cache(maxsize=8)
def _lay(text: str) -> _Laid:
    scenario = Scenario.model_validate_json(text)
    forces = [*(read_force(band, "band") for band in scenario.bands), read_force(scenario.horde, "horde")]
    return _Laid(Table(GAME, scenario.config()), forces)


def horde_agent(level: Level, games: int = 1, store: Store | None = None) -> Agent:
    """One that is asked about several games at once gets the time of them all."""
    seconds = THINKING_SECONDS * games
    if store is None:
        return load_agent(GAME, level, seconds=seconds)
    return load_level(store, GAME.name, level, seconds, HORDE)


def levels_in(store: Store | None) -> Json:
    """For the page: the levels, and the names of those that are the group's own bots."""
    bots = own_bots(store, GAME.name, HORDE) if store else {}
    return {"levels": [*LEVELS, *bots], "bots": bots}
