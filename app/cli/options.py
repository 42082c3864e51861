"""Arguments that several commands share."""

import tomllib
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wargym.envs.core.errors import InputError
from wargym.envs.registry import REGISTRY

if TYPE_CHECKING:
    from wargym.envs.core.config import GameConfig
    from wargym.envs.core.game import Game

_AGENT = "A name (random, greedy, scripted, ...), a run's folder, a bot file or module:Class."

GameName = Annotated[str, typer.Argument(metavar="GAME", help=f"One of {', '.join(REGISTRY)}.")]
AgentName = Annotated[str, typer.Option("--agent", help=_AGENT)]
AgainstName = Annotated[str, typer.Option("--against", help="The agent that plays every other team.")]
Config = Annotated[
    str | None, typer.Option("--config", help="The game's config: a preset's name or a TOML file.")
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change one key, as in --set players=6."),
]
Seed = Annotated[int, typer.Option("--seed", min=0, max=2**32 - 1, help="Fixes the games and the agents.")]
Side = Annotated[str | None, typer.Option("--side", help="The agent's side, in a game that has sides.")]
Trust = Annotated[
    bool, typer.Option("--trust", help="Let an agent's file run code: an SB3 zip, or a custom observation.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def parse_settings(settings: list[str] | None) -> dict[str, Any]:
    """`--set a.b=1` as nested tables. A value is read as TOML, or failing that as text."""
    from wargym.envs.core.config import merge

    changes: dict[str, Any] = {}
    for setting in settings or ():
        key, equals, text = (part.strip() for part in setting.partition("="))
        if not key or not equals:
            raise InputError(f"--set {setting}: expected KEY=VALUE")
        try:
            value = tomllib.loads(f"value = {text}")["value"]
        except tomllib.TOMLDecodeError:
            value = text
        for name in reversed(key.split(".")):
            value = {name: value}
        changes = merge(changes, value)
    return changes


def game_config(game: "Game", source: str | None, settings: list[str] | None) -> "GameConfig":
    from wargym.envs.core.config import merge

    config = game.load_config(source)
    if not settings:
        return config
    given = config.model_dump(exclude_unset=True, by_alias=True)
    return game.validate_config(merge(given, parse_settings(settings)), "--set")
