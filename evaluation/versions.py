"""What a result was measured with, so that two results can be known to be comparable."""

import hashlib
import inspect
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from typing import Any

import numpy as np

from wargym.agents.loading import SEARCH, agent_names, bot_path, is_address_of_code
from wargym.agents.named import specs_of
from wargym.envs.core.agent import CompiledBot
from wargym.envs.core.batch import Batch
from wargym.envs.core.config import SHIPPED
from wargym.envs.core.driver import driver_of
from wargym.envs.core.game import ConfigSource, Game
from wargym.envs.core.lineup import play_out
from wargym.envs.core.own_code import import_own

WARGYM_VERSION = version("wargym")
_TELLING_GAMES = 32


def versions(game: Game, agents: Iterable[str], config: ConfigSource = None) -> dict[str, Any]:
    """The keys that every result has. `agents` are names, paths or addresses that have been loaded."""
    rules = getattr(game.load_config(config), "rules", None)
    return {
        "wargym_version": WARGYM_VERSION,
        "game": game.name,
        "game_version": game.version,
        **({"rules": rules} if rules else {}),
        "agent_versions": {agent: agent_version(game, agent, rules) for agent in agents},
    }


def agent_version(game: Game, agent: str, rules: str | None = None) -> str:
    """A digest: of a compiled bot's play, of a shipped agent's parts, or of any other agent's file."""
    if agent in driver_of(game).bots:
        return _digest_of_play(game, agent, rules)
    if agent in game.agents:
        return _digest_of_source(game.agents[agent])
    if spec := specs_of(game).get(agent):
        if spec.under_v0 and rules == "v0":
            return agent_version(game, spec.under_v0, rules)
        also = (
            name for search in (spec.search, *spec.side_search.values()) if search for name in search.also
        )
        leans_on = (name for name in (spec.plays, spec.lapses_into, *also) if name in agent_names(game))
        names = {spec.network_for(side) for side in game.sides or [""]} if spec.network else ()
        networks = (SHIPPED / game.name / "bots" / f"{name}.safetensors" for name in names)
        return _digest(
            spec.model_dump_json(exclude_defaults=True).encode(),
            *(agent_version(game, name, rules).encode() for name in leans_on if name != agent),
            *(path.read_bytes() for path in sorted(networks)),
        )
    if is_address_of_code(agent, game):
        return _digest_of_source(agent)
    if agent.startswith(SEARCH):
        return _digest(SEARCH.encode(), agent_version(game, agent.removeprefix(SEARCH), rules).encode())
    return _digest(bot_path(agent).read_bytes())


@cache
def _digest_of_play(game: Game, bot: str, rules: str | None) -> str:
    """Unlike a number raised by hand, this cannot be forgotten, and it follows a corrected rule too."""
    batch = Batch(game, _TELLING_GAMES, config=game.config_under(rules, None), autoreset=False)
    play_out(batch, CompiledBot(game, bot))
    ends = batch.state["decisions"], batch.state["dice"]["stream"], np.round(batch.state["result"], 3)
    return _digest(*(repr(end.tolist()).encode() for end in ends))


def _digest_of_source(address: str) -> str:
    try:
        return _digest(inspect.getsource(import_own(address.partition(":")[0])).encode())
    except (OSError, TypeError):
        return "unknown"


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()[:8]
