"""Arguments that several commands share."""

import tomllib
from collections.abc import Callable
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
Algorithm = Annotated[
    str | None, typer.Option("--algo", help="selfplay, expert-iteration, maskable-ppo, ppo, a2c or dqn.")
]
RecipeName = Annotated[
    str | None, typer.Option("--recipe", help="A recipe's name or TOML file, laid over the algorithm's.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def parse_settings(settings: list[str] | None) -> dict[str, Any]:
    """`--set a.b=1` as nested tables. A value is read as TOML, or failing that as text."""
    return _nested("--set", settings, _value)


def parse_variations(settings: list[str] | None) -> dict[str, Any]:
    """`--vary a.b=1,2` as nested tables of lists."""
    return _nested("--vary", settings, _values)


def _value(text: str) -> Any:
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        return text


def _values(text: str) -> list[Any]:
    values = _value(f"[{text}]")
    return values if isinstance(values, list) else [_value(part.strip()) for part in text.split(",")]


def _nested(flag: str, settings: list[str] | None, read: Callable[[str], Any]) -> dict[str, Any]:
    from wargym.envs.core.config import merge

    changes: dict[str, Any] = {}
    for setting in settings or ():
        key, equals, text = (part.strip() for part in setting.partition("="))
        if not key or not equals:
            raise InputError(f"{flag} {setting}: expected KEY=VALUE")
        value = read(text)
        for name in reversed(key.split(".")):
            value = {name: value}
        changes = merge(changes, value)
    return changes


def game_config(game: "Game", source: str | None, settings: list[str] | None) -> "GameConfig":
    return game.changed_config(game.load_config(source), parse_settings(settings), "--set")
